//! Plots a curve knob's before and after in one box, for a comparison.

use glam::{UVec2, Vec2};

use crate::color::Rgb;
use crate::knob::curve::Curve;
use crate::picture::{Picture, Pixel};

const BACKGROUND: Rgb = Rgb([0x29, 0x2c, 0x31]);
const MARGIN_SHARE: f32 = 0.1;

/// Scales the plot to just hold both curves. The second is drawn over the first.
pub fn plot(curves: [(&Curve, Rgb); 2], size_px: UVec2) -> Picture {
    let points = || {
        let all = curves.iter().flat_map(|(curve, _)| curve.points());
        all.map(|point| Vec2::new(point.x as f32, point.y as f32))
    };
    let (min, max) = (points().fold(Vec2::MAX, Vec2::min), points().fold(Vec2::MIN, Vec2::max));
    let inner_px = size_px.as_vec2() - 2.0 * MARGIN_SHARE * size_px.y as f32;
    let per_px = (max - min).max(Vec2::splat(1e-6)) / inner_px;
    let (middle, middle_px) = ((min + max) / 2.0, size_px.as_vec2() / 2.0);
    let half_width_px = size_px.x as f32 / 330.0;
    let mut picture = Picture::filled(size_px, Pixel::opaque(BACKGROUND));
    for (curve, color) in curves {
        let row = |column: f32| {
            let y = curve.at((middle.x + (column - middle_px.x) * per_px.x).into()) as f32;
            middle_px.y - (y - middle.y) / per_px.y
        };
        let first = (middle_px.x - inner_px.x / 2.0) as i32;
        for column in first..size_px.x as i32 - first {
            let [left, right] = [0.0, 1.0].map(|side| row(column as f32 + side));
            for y in 0..size_px.y as i32 {
                let away_px =
                    (y as f32 + 0.5 - (left + right) / 2.0).abs() / (right - left).hypot(1.0);
                let alpha = (255.0 * (half_width_px + 0.5 - away_px).clamp(0.0, 1.0)) as u8;
                picture.blend(glam::IVec2::new(column, y), Pixel { color, alpha });
            }
        }
    }
    picture
}
