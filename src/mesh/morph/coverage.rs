//! Samples of the field's skin, each with the way to it from a mesh that should cover it.

use std::collections::HashMap;

use glam::{IVec3, Vec3};

use crate::mesh::field::Field;
use crate::mesh::shell::{cube, near_blocks};
use crate::mesh::surface::{Surface, dots};
use crate::render::Stop;
use crate::view::Bounds;

/// How far apart the samples are, as a share of the height.
pub const SPACING: f32 = 0.008;

pub struct SkinSample {
    pub at_m: Vec3,
    /// `None` if no triangle is within a cell or two.
    pub gap: Option<UncoveredSkin>,
}

/// From the nearest place on the mesh to a sample of the skin.
#[derive(Clone, Copy)]
pub struct UncoveredSkin {
    /// The corner that is nearest to that place.
    pub corner: usize,
    pub across_m: Vec3,
}

pub fn samples(
    field: &mut Field,
    surface: &Surface,
    bounds: Bounds,
    height_m: f32,
) -> Result<Vec<SkinSample>, Stop> {
    let cell_m = SPACING * height_m;
    let cell = |at_m: Vec3| (at_m / cell_m).floor().as_ivec3();
    let cells = near_blocks(field, bounds, cell_m, 0.5, 1 << 20)?.unwrap_or_default();
    let middles_m = Vec::from_iter(cells.iter().map(|cell| (cell.as_vec3() + 0.5) * cell_m));
    let mut dotted: HashMap<IVec3, Vec<(usize, Vec3)>> = HashMap::new();
    for (triangle, face_m) in surface.triangles.iter().zip(surface.faces_m()) {
        for (shares, at_m) in dots(face_m, cell_m / 2.0) {
            let corner = triangle[shares.max_position()] as usize;
            dotted.entry(cell(at_m)).or_default().push((corner, at_m));
        }
    }
    let nearest = |at_m: Vec3, side: i32| {
        let near = cube(side).filter_map(|by| dotted.get(&(cell(at_m) + by - side / 2))).flatten();
        let gaps = near.map(|&(corner, dot_m)| UncoveredSkin { corner, across_m: at_m - dot_m });
        gaps.min_by(|a, b| a.across_m.length_squared().total_cmp(&b.across_m.length_squared()))
    };
    let slopes = field.slopes(&middles_m, height_m)?;
    let samples = middles_m.iter().zip(slopes).map(|(middle_m, slope)| {
        let at_m = middle_m - slope.outward * slope.distance_m;
        // Nearly every sample has the mesh close by in its own cell.
        let close = nearest(at_m, 1).filter(|gap| gap.across_m.length() < 0.6 * cell_m);
        SkinSample { at_m, gap: close.or_else(|| nearest(at_m, 3)) }
    });
    Ok(samples.collect())
}
