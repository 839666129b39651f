//! Samples the field's surface, and finds how far each sample is from a mesh that should cover it.

use std::collections::HashMap;

use glam::{IVec3, Vec3};

use crate::mesh::field::FieldProbe;
use crate::mesh::narrow_band::{cube, near_blocks};
use crate::mesh::surface::{Surface, sample_triangle};
use crate::render::Stop;
use crate::view::Bounds;

/// The distance between samples, as a share of the height.
pub const SPACING: f32 = 0.008;

/// A point on the field's surface, and its gap from the mesh.
pub struct CoverageSample {
    pub at_m: Vec3,
    /// `None` if no triangle is within one or two times `SPACING`.
    pub gap: Option<CoverageGap>,
}

/// The offset from the nearest point on the mesh to a sample of the surface.
#[derive(Clone, Copy)]
pub struct CoverageGap {
    /// The vertex that is nearest to that point.
    pub vertex: usize,
    pub offset_m: Vec3,
}

/// Spreads samples over the field's surface in `bounds`, and finds each one's gap from `surface`.
pub fn samples(
    field: &mut FieldProbe,
    surface: &Surface,
    bounds: Bounds,
    height_m: f32,
) -> Result<Vec<CoverageSample>, Stop> {
    let cell_m = SPACING * height_m;
    let cell = |at_m: Vec3| (at_m / cell_m).floor().as_ivec3();
    let cells = near_blocks(field, bounds, cell_m, 0.5, 1 << 20)?.unwrap_or_default();
    let centres_m = Vec::from_iter(cells.iter().map(|cell| (cell.as_vec3() + 0.5) * cell_m));
    let mut grid: HashMap<IVec3, Vec<(usize, Vec3)>> = HashMap::new();
    for (triangle, face_m) in surface.triangles.iter().zip(surface.faces_m()) {
        for (barycentric, at_m) in sample_triangle(face_m, cell_m / 2.0) {
            let vertex = triangle[barycentric.max_position()] as usize;
            grid.entry(cell(at_m)).or_default().push((vertex, at_m));
        }
    }
    let nearest = |at_m: Vec3, side: i32| {
        let near = cube(side).filter_map(|by| grid.get(&(cell(at_m) + by - side / 2))).flatten();
        let gaps =
            near.map(|&(vertex, on_mesh_m)| CoverageGap { vertex, offset_m: at_m - on_mesh_m });
        gaps.min_by(|a, b| a.offset_m.length_squared().total_cmp(&b.offset_m.length_squared()))
    };
    let gradients = field.gradients(centres_m.iter().copied(), height_m)?;
    let samples = centres_m.iter().zip(gradients).map(|(centre_m, gradient)| {
        let at_m = centre_m - gradient.outward * gradient.distance_m;
        // Nearly every sample has the mesh close by in its own cell, which saves the wider search.
        let close = nearest(at_m, 1).filter(|gap| gap.offset_m.length() < 0.6 * cell_m);
        CoverageSample { at_m, gap: close.or_else(|| nearest(at_m, 3)) }
    });
    Ok(samples.collect())
}
