//! Draws a cut through the field, as the author wrote it and with no correction. The inside is blue
//! and the outside sand, with contour lines and a white line at 0. The field is red where it
//! overshoots the true distance, and magenta where it is NaN.

use glam::{IVec2, Vec2, Vec3};

use crate::color::Rgb;
use crate::gpu::survey::FieldFn;
use crate::picture::{Picture, Pixel, PixelBox};
use crate::render::{Shot, Stop};
use crate::view::{Bounds, DistanceCorrection};

const INSIDE: Rgb = Rgb([0x4d, 0x86, 0xc6]);
const OUTSIDE: Rgb = Rgb([0xd9, 0xc9, 0xa3]);
const OVERSHOT: Rgb = Rgb([0xe0, 0x30, 0x28]);
const NOT_A_NUMBER: Rgb = Rgb([0xff, 0x00, 0xff]);
/// How far the cut reaches round the figure, as a share of the figure's length.
const MARGIN_SHARE: f32 = 0.25;
/// About how many contour lines there are across the figure.
const CONTOUR_LINES: f32 = 22.0;
const PROBES_PER_BATCH: usize = 1 << 18;

pub fn draw(
    field: &mut impl FieldFn,
    shot: &Shot,
    bounds: Bounds,
    correction: Option<DistanceCorrection>,
) -> Result<Picture, Stop> {
    let (camera, length_m) = (shot.camera, bounds.size_m().max_element());
    let thickness_m = bounds.size_m().dot(camera.forward.abs());
    let depth_m = (camera.depth_m(bounds.middle_m()) - shot.slice * thickness_m / 2.0).max(1e-4);
    let (pixel_m, middle_px) = (depth_m / camera.focal_px, camera.project_px(bounds.middle_m()));
    let half_m = [camera.right, camera.up].map(|axis| bounds.size_m().dot(axis.abs()) / 2.0);
    let half_px = ((Vec2::from(half_m) + MARGIN_SHARE * length_m) / pixel_m).min(Vec2::splat(1e6));
    let whole = PixelBox::at(IVec2::ZERO, shot.size_px);
    let shown =
        PixelBox { min: (middle_px - half_px).as_ivec2(), max: (middle_px + half_px).as_ivec2() };
    // One more pixel is probed on each side, for the slope.
    let probed = shown.intersection(whole).grown(1);

    let points_m: Vec<Vec3> =
        probed.points().map(|at| camera.point_m(at.as_vec2() + 0.5, depth_m)).collect();
    let mut values_m = Vec::new();
    for batch in points_m.chunks(PROBES_PER_BATCH) {
        values_m.extend(field.distances_m(batch)?);
    }
    let spacing_m = length_m / CONTOUR_LINES / correction.unwrap_or(DistanceCorrection::NONE).scale;
    let pixel = |at: IVec2| {
        let value_m = |at| Some(values_m[probed.index_of(at)?]);
        let here_m = value_m(at).filter(|_| shown.index_of(at).is_some())?;
        let rise_m = |step: IVec2| Some((value_m(at + step)? - value_m(at - step)?) / 2.0);
        let per_px = Vec2::new(rise_m(IVec2::X)?, rise_m(IVec2::Y)?).length();
        Some(Pixel::opaque(color(here_m, per_px, per_px / pixel_m, spacing_m)))
    };
    let outside_cut = shot.ground.map_or(Pixel::CLEAR, |color| Pixel { color, alpha: 0 });
    Ok(Picture::from_fn(shot.size_px, |at| pixel(at).unwrap_or(outside_cut)))
}

/// Returns the colour for a value of the field. `slope` is 1 for a true distance, and `spacing_m`
/// is the difference in value between two contour lines.
fn color(value_m: f32, rise_per_px_m: f32, slope: f32, spacing_m: f32) -> Rgb {
    if value_m.is_nan() {
        return NOT_A_NUMBER;
    }
    if !value_m.is_finite() || !slope.is_finite() {
        return OVERSHOT;
    }
    let overshot = if value_m > 0.0 { ((slope - 1.17) * 2.0).clamp(0.0, 1.0) } else { 0.0 };
    let fill = if value_m < 0.0 { INSIDE } else { OUTSIDE.mixed(OVERSHOT, overshot) };
    let coverage = |off_m: f32, width_px: f32| {
        (width_px - off_m.abs() / rise_per_px_m.max(1e-20)).clamp(0.0, 1.0)
    };
    let off_line_m = value_m - (value_m / spacing_m).round() * spacing_m;
    // Lines that would crowd together fade.
    let visibility = (spacing_m / rise_per_px_m.max(1e-20) / 4.0 - 0.5).clamp(0.0, 1.0);
    let lined = fill.mixed(Rgb([0x20; 3]), 0.6 * visibility * coverage(off_line_m, 1.0));
    lined.mixed(Rgb([0xff; 3]), coverage(value_m, 1.6) * f32::from(rise_per_px_m > 0.0))
}
