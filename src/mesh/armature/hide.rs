//! A mesh with no seams, in the bind pose, and what the weights need to know of it.

use std::collections::{BTreeMap, HashMap};

use glam::Vec3;

use crate::mesh::surface::{Surface, area_vector};
use crate::rig::Skeleton;

pub struct Hide<'a> {
    pub surface: &'a Surface,
    pub height_m: f32,
    pub corners: Vec<Corner>,
    /// The mirror image of each corner, and of each bone, if all have one.
    twins: Option<[Vec<usize>; 2]>,
}

#[derive(Clone, Default)]
pub struct Corner {
    pub normal: Vec3,
    pub area_m2: f32,
    /// The field there. Corners lie a little off it, so that their triangles lie on it.
    pub offset_m: f32,
    /// Each with the edge's weight in the Laplacian.
    pub neighbours: Vec<(usize, f32)>,
    pub triangles: Vec<usize>,
}

fn twins(surface: &Surface, bind: &Skeleton, height_m: f32) -> Option<[Vec<usize>; 2]> {
    let flipped = |at_m: Vec3| at_m.with_x(-at_m.x);
    let key = |at_m: Vec3| (at_m + 0.0).to_array().map(f32::to_bits);
    let places: HashMap<_, _> =
        surface.positions_m.iter().map(|&at_m| key(at_m)).zip(0..).collect();
    let corners = surface.positions_m.iter().map(|&at_m| places.get(&key(flipped(at_m))).copied());
    let ends_m = Vec::from_iter(bind.bones.iter().map(|bone| [bone.position_m, bone.tip_m()]));
    let bone = |own: usize| {
        let is_twin = |&other: &usize| {
            (0..2)
                .all(|end| ends_m[other][end].distance(flipped(ends_m[own][end])) < 1e-3 * height_m)
        };
        [own].into_iter().chain(0..ends_m.len()).find(is_twin)
    };
    Some([corners.collect::<Option<_>>()?, (0..ends_m.len()).map(bone).collect::<Option<_>>()?])
}

impl<'a> Hide<'a> {
    pub fn of(surface: &'a Surface, offsets_m: &[f32], bind: &Skeleton) -> Self {
        let corner = |&offset_m| Corner { offset_m, ..Corner::default() };
        let (mut corners, mut edges) =
            (Vec::from_iter(offsets_m.iter().map(corner)), BTreeMap::new());
        for (index, triangle) in surface.triangles.iter().enumerate() {
            let area = area_vector(surface.corners_m(triangle));
            for at in 0..3 {
                let [own, a, b] = [0, 1, 2].map(|step| triangle[(at + step) % 3] as usize);
                corners[own].normal += area;
                corners[own].area_m2 += area.length() / 3.0;
                corners[own].triangles.push(index);
                let [to_a, to_b] =
                    [a, b].map(|end| surface.positions_m[end] - surface.positions_m[own]);
                *edges.entry([a.min(b), a.max(b)]).or_insert(0.0) +=
                    to_a.dot(to_b) / (4.0 * area.length()).max(1e-12);
            }
        }
        for ([a, b], weight) in edges {
            corners[a].neighbours.push((b, weight.clamp(0.05, 8.0)));
            corners[b].neighbours.push((a, weight.clamp(0.05, 8.0)));
        }
        corners.iter_mut().for_each(|corner| corner.normal = corner.normal.normalize_or(Vec3::Y));
        let height_m = surface.height_m();
        Self { surface, height_m, corners, twins: twins(surface, bind, height_m) }
    }

    /// A symmetric figure bends alike on both sides, whichever arm its clips favour. `table` has a
    /// number for each corner and bone.
    pub fn even_out(&self, table: &mut [Vec<f32>]) {
        let Some([corners, bones]) = &self.twins else { return };
        for (own, &twin) in corners.iter().enumerate().filter(|(own, twin)| own <= twin) {
            for (bone, &other) in bones.iter().enumerate() {
                let mean = table[own][bone].midpoint(table[twin][other]);
                (table[own][bone], table[twin][other]) = (mean, mean);
            }
        }
    }
}
