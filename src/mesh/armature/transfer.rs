//! Gives any points the weights of the nearest place on a coarser mesh.

use std::collections::HashMap;

use glam::{IVec3, Vec3};

use super::weights::Weights;
use crate::mesh::shell::cube;
use crate::mesh::surface::{Surface, area_vector};

/// Of the figure's height.
const CELL: f32 = 0.012;

/// The corners' shares of the place on a triangle that is nearly the nearest to a point.
fn place_on([a, b, c]: [Vec3; 3], point_m: Vec3) -> Vec3 {
    let normal = area_vector([a, b, c]);
    let areas = [[point_m, b, c], [a, point_m, c], [a, b, point_m]]
        .map(|part| area_vector(part).dot(normal));
    let shares = Vec3::from(areas).max(Vec3::splat(1e-30));
    shares / shares.element_sum()
}

pub fn weights_at(
    points_m: &[Vec3],
    coarse: &Surface,
    weights: &[Weights],
    bones: usize,
) -> Vec<Weights> {
    let cell_m = CELL * coarse.height_m();
    let cell = |at_m: Vec3| (at_m / cell_m).floor().as_ivec3();
    let mut near: HashMap<IVec3, Vec<usize>> = HashMap::new();
    for (triangle, face_m) in coarse.faces_m().enumerate() {
        for (_, dot_m) in crate::mesh::surface::dots(face_m, cell_m / 2.0) {
            let known = near.entry(cell(dot_m)).or_default();
            known.extend((known.last() != Some(&triangle)).then_some(triangle));
        }
    }
    let own = |&point_m: &Vec3| {
        let place = |triangle: usize| {
            let face_m @ [a, b, c] = coarse.corners_m(&coarse.triangles[triangle]);
            let shares = place_on(face_m, point_m);
            (point_m.distance_squared(a * shares.x + b * shares.y + c * shares.z), triangle, shares)
        };
        let around = cube(3).filter_map(|by| near.get(&(cell(point_m) + by - 1))).flatten();
        let by_distance = |a: &(f32, _, _), b: &(f32, _, _)| a.0.total_cmp(&b.0);
        let nearest = around.copied().map(place).min_by(by_distance);
        let nearest =
            nearest.or_else(|| (0..coarse.triangles.len()).map(place).min_by(by_distance));
        let mut sums = vec![0.0; bones];
        if let Some((_, triangle, shares)) = nearest {
            for (corner, share) in coarse.triangles[triangle].into_iter().zip(shares.to_array()) {
                weights[corner as usize].each().for_each(|(bone, own)| sums[bone] += share * own);
            }
        }
        Weights::of(&sums)
    };
    points_m.iter().map(own).collect()
}
