//! Estimates the colour that the paper has at each pixel, or would have if nothing covered it.
//!
//! A background that was made on a computer has one colour. In a photograph the light varies, so
//! the paper is followed inward from the border, in small square cells, for as far as it changes
//! smoothly. Colours and their distances are in Oklab.

use glam::{IVec2, UVec2, Vec2, Vec3, Vec4};

use super::raster::{Mask, Raster, SIDES, quantile};

const CELL_PX: i32 = 4;
/// A border that stays this near its median colour is evenly lit.
const EVEN_SPREAD: f32 = 0.008;
/// The bounds on the step in lightness, from one cell to the next, that still counts as smooth.
const SMOOTH_STEPS: [f32; 2] = [0.012, 0.04];
/// The factors by which a shadow or a lamp can change the paper's lightness.
const SHADE_LIGHTNESS: std::ops::Range<f32> = 0.45..1.8;
/// How far a shadow may shift the paper's chroma, divided by its lightness.
const SHADE_TINT: f32 = 0.04;

/// Whether paper could take on `color` in another light.
pub fn could_be_shaded_paper(color: Vec3, paper: Vec3) -> bool {
    SHADE_LIGHTNESS.contains(&(color.x / paper.x))
        && (color / color.x).distance(paper / paper.x) < SHADE_TINT
}

/// Returns the paper's colour at every pixel. `border` lists the pixels on the edge of `page`.
pub fn paper_colors(oklab: &Raster<Vec3>, page: &Mask, border: &[IVec2]) -> Raster<Vec3> {
    let middle = |axis: usize| quantile(border.iter().map(|&at| oklab.at(at)[axis]), 0.5);
    let median = Vec3::from(std::array::from_fn(middle));
    let spread = quantile(border.iter().map(|&at| oklab.at(at).distance(median)), 0.9);
    if spread < EVEN_SPREAD {
        return oklab.map(|_| median);
    }
    let cells = Raster::from_fn(page.size_px() / CELL_PX as u32, |cell| {
        let pixels = (0..CELL_PX * CELL_PX)
            .map(|index| cell * CELL_PX + IVec2::new(index % CELL_PX, index / CELL_PX));
        let sum: Vec3 = pixels.clone().map(|at| oklab.at(at)).sum();
        pixels.into_iter().all(|at| page.at(at)).then(|| sum / (CELL_PX * CELL_PX) as f32)
    });
    let bare = bare_cells(&cells, median, spread);
    if bare.count() == 0 {
        return oklab.map(|_| median);
    }
    let known = cells.zip_with(&bare, |color, is_bare| {
        color.filter(|_| is_bare).map_or(Vec4::ZERO, |color| color.extend(1.0))
    });
    let whole = inpaint(&known);
    Raster::from_fn(page.size_px(), |at| sample_enlarged(&whole, at, CELL_PX as f32).truncate())
}

/// Returns the cells that show nothing but paper. In `cells`, one that is off the page is `None`.
fn bare_cells(cells: &Raster<Option<Vec3>>, median: Vec3, spread: f32) -> Mask {
    let on_page = cells.map(|color| color.is_some());
    if on_page.count() == 0 {
        return on_page;
    }
    // Thin lines are closed over, so that the paper is followed into a drawing.
    let lightness = cells.map(|color| color.map_or(0.0, |color| color.x));
    let without_lines = lightness.max_filter(1).min_filter(1);
    let step = (spread / 2.0).clamp(SMOOTH_STEPS[0], SMOOTH_STEPS[1]);
    let smooth = Mask::from_fn(cells.size_px(), |at| {
        let is_alike = |near| {
            !on_page.at(near) || (without_lines.at(near) - without_lines.at(at)).abs() < step
        };
        on_page.at(at) && SIDES.iter().all(|&side| is_alike(at + side))
    });
    let is_near_median = |color: Vec3| color.distance(median) < (1.5 * spread).min(0.1);
    let is_seed = |&at: &IVec2| on_page.is_on_rim(at) && cells.at(at).is_some_and(is_near_median);
    let mut bare = on_page.map(|_| false);
    for blob in smooth.blobs().iter().filter(|blob| blob.points.iter().any(is_seed)) {
        for &at in &blob.points {
            let is_paper = |color: Vec3| {
                without_lines.at(at) - color.x < step / 2.0
                    && (could_be_shaded_paper(color, median) || color.distance(median) < step)
            };
            bare.put(at, cells.at(at).is_some_and(is_paper));
        }
    }
    bare
}

/// Fills unknown cells with the colours round them, from a pyramid of averages. A known cell holds
/// its colour and 1, and an unknown one holds zeros.
fn inpaint(known: &Raster<Vec4>) -> Raster<Vec4> {
    if known.size_px().max_element() <= 1 {
        return known.clone();
    }
    let halved = Raster::from_fn((known.size_px() + 1) / 2, |at| {
        let corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];
        let sum: Vec4 = corners.iter().map(|&corner| known.at(2 * at + corner)).sum();
        sum / sum.w.max(1.0)
    });
    let coarse = inpaint(&halved);
    let value =
        |at| if known.at(at).w > 0.0 { known.at(at) } else { sample_enlarged(&coarse, at, 2.0) };
    Raster::from_fn(known.size_px(), value)
}

/// Returns a pixel of `small` enlarged by the factor `times`, by bilinear interpolation.
fn sample_enlarged(small: &Raster<Vec4>, at: IVec2, times: f32) -> Vec4 {
    let last = (small.size_px() - UVec2::ONE).as_vec2();
    let place = ((at.as_vec2() + 0.5) / times - 0.5).clamp(Vec2::ZERO, last);
    let (corner, share) = (place.as_ivec2(), place - place.as_ivec2().as_vec2());
    let row = |start: IVec2| small.at(start).lerp(small.at(start + IVec2::X), share.x);
    row(corner).lerp(row(corner + IVec2::Y), share.y)
}
