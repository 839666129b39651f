//! Finds the nearest place on a mesh, so that what is known at its corners can be given to other points.

use std::collections::HashMap;

use glam::{IVec3, Vec3};

use super::shell::cube;
use super::surface::{Surface, area_vector, dots};

/// The side of a cell of the search grid, as a share of the mesh's height.
const CELL: f32 = 0.012;

/// A place on a triangle.
#[derive(Clone, Copy)]
pub struct SurfacePlace {
    pub corners: [usize; 3],
    /// The barycentric coordinates.
    pub shares: Vec3,
}

impl SurfacePlace {
    /// The value here of something that is given for each corner of the mesh.
    pub fn interpolate(&self, at_corners: &[Vec3]) -> Vec3 {
        glam::Mat3::from_cols_array_2d(&self.corners.map(|at| at_corners[at].into())) * self.shares
    }
}

/// The corners' shares of the place on a triangle that is nearly the nearest to a point.
fn shares_on([a, b, c]: [Vec3; 3], point_m: Vec3) -> Vec3 {
    let normal = area_vector([a, b, c]);
    let areas = [[point_m, b, c], [a, point_m, c], [a, b, point_m]]
        .map(|part| area_vector(part).dot(normal));
    let shares = Vec3::from(areas).max(Vec3::splat(1e-30));
    shares / shares.element_sum()
}

/// The place on `surface` for each point. `None` only if it has no triangles.
pub fn places(points_m: &[Vec3], surface: &Surface) -> Vec<Option<SurfacePlace>> {
    let cell_m = CELL * surface.height_m();
    let cell = |at_m: Vec3| (at_m / cell_m).floor().as_ivec3();
    let mut near: HashMap<IVec3, Vec<usize>> = HashMap::new();
    for (triangle, face_m) in surface.faces_m().enumerate() {
        for (_, dot_m) in dots(face_m, cell_m / 2.0) {
            let known = near.entry(cell(dot_m)).or_default();
            known.extend((known.last() != Some(&triangle)).then_some(triangle));
        }
    }
    let own = |&point_m: &Vec3| {
        let place = |triangle: usize| {
            let face_m @ [a, b, c] = surface.corners_m(&surface.triangles[triangle]);
            let shares = shares_on(face_m, point_m);
            (point_m.distance_squared(a * shares.x + b * shares.y + c * shares.z), triangle, shares)
        };
        let around = cube(3).filter_map(|by| near.get(&(cell(point_m) + by - 1))).flatten();
        let by_distance = |a: &(f32, _, _), b: &(f32, _, _)| a.0.total_cmp(&b.0);
        let nearest = around.copied().map(place).min_by(by_distance);
        let (_, triangle, shares) =
            nearest.or_else(|| (0..surface.triangles.len()).map(place).min_by(by_distance))?;
        Some(SurfacePlace { corners: surface.triangles[triangle].map(|at| at as usize), shares })
    };
    points_m.iter().map(own).collect()
}
