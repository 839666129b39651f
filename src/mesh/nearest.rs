//! Finds the nearest point on a mesh, so that its vertex attributes can be transferred to other
//! points.

use std::collections::HashMap;

use glam::{IVec3, Vec3};
use rayon::prelude::*;

use super::narrow_band::cube;
use super::surface::{Surface, area_vector, interpolate, sample_triangle};

/// The side of a cell of the search grid, as a share of the mesh's height.
const CELL: f32 = 0.012;

/// A point on a triangle of a mesh.
#[derive(Clone, Copy)]
pub struct SurfacePoint {
    pub triangle: [u32; 3],
    pub barycentric: Vec3,
}

/// Projects a point onto a triangle's plane, and clamps its barycentric coordinates. The result is
/// close to the triangle's nearest point, though not exactly that.
fn clamped_barycentric([a, b, c]: [Vec3; 3], point_m: Vec3) -> Vec3 {
    let normal = area_vector([a, b, c]);
    let areas = [[point_m, b, c], [a, point_m, c], [a, b, point_m]]
        .map(|part| area_vector(part).dot(normal));
    let barycentric = Vec3::from(areas).max(Vec3::splat(1e-30));
    barycentric / barycentric.element_sum()
}

/// Returns the nearest point on `surface` to each of `points_m`, or `None` if it has no triangles.
pub fn nearest_points(points_m: &[Vec3], surface: &Surface) -> Vec<Option<SurfacePoint>> {
    let cell_m = CELL * surface.height_m();
    let cell = |at_m: Vec3| (at_m / cell_m).floor().as_ivec3();
    let mut grid: HashMap<IVec3, Vec<usize>> = HashMap::new();
    for (triangle, face_m) in surface.faces_m().enumerate() {
        for (_, sample_m) in sample_triangle(face_m, cell_m / 2.0) {
            let known = grid.entry(cell(sample_m)).or_default();
            known.extend((known.last() != Some(&triangle)).then_some(triangle));
        }
    }
    let nearest_to = |&point_m: &Vec3| {
        let candidate = |index: usize| {
            let triangle = surface.triangles[index];
            let barycentric = clamped_barycentric(surface.face_m(&triangle), point_m);
            let on_mesh_m = interpolate(&surface.positions_m, triangle, barycentric);
            (point_m.distance_squared(on_mesh_m), SurfacePoint { triangle, barycentric })
        };
        let around = cube(3).filter_map(|by| grid.get(&(cell(point_m) + by - 1))).flatten();
        let by_distance = |a: &(f32, _), b: &(f32, _)| a.0.total_cmp(&b.0);
        let nearest = around.copied().map(candidate).min_by(by_distance);
        let search_all = || (0..surface.triangles.len()).map(candidate).min_by(by_distance);
        nearest.or_else(search_all).map(|(_, point)| point)
    };
    points_m.par_iter().map(nearest_to).collect()
}
