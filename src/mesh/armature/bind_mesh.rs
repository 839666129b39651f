//! A mesh in the bind pose, with the adjacency and the symmetry that fitting skin weights needs.

use std::collections::{BTreeMap, HashMap};

use glam::Vec3;

use crate::mesh::surface::{Surface, area_vector};
use crate::rig::Skeleton;

pub struct BindMesh<'a> {
    pub surface: &'a Surface,
    pub height_m: f32,
    pub vertices: Vec<BindVertex>,
    /// The index of the mirror image of each vertex, and then of each bone. It is `None` unless
    /// every one of them has one.
    mirrors: Option<[Vec<usize>; 2]>,
}

#[derive(Clone, Default)]
pub struct BindVertex {
    pub normal: Vec3,
    /// A third of the area of the triangles round the vertex.
    pub area_m2: f32,
    /// The field's value at the vertex. The simplifier puts vertices a little off the surface, so
    /// that their flat triangles straddle it.
    pub offset_m: f32,
    /// Each adjacent vertex, with the edge's cotangent weight in the Laplacian.
    pub neighbours: Vec<(usize, f32)>,
    pub triangles: Vec<usize>,
}

fn mirrors(surface: &Surface, bind: &Skeleton, height_m: f32) -> Option<[Vec<usize>; 2]> {
    let flipped = |at_m: Vec3| at_m.with_x(-at_m.x);
    // Adding 0 turns -0 into 0, so that points on the mirror plane match themselves.
    let key = |at_m: Vec3| (at_m + 0.0).to_array().map(f32::to_bits);
    let by_position: HashMap<_, _> =
        surface.positions_m.iter().map(|&at_m| key(at_m)).zip(0..).collect();
    let vertices =
        surface.positions_m.iter().map(|&at_m| by_position.get(&key(flipped(at_m))).copied());
    let ends_m = Vec::from_iter(bind.bones.iter().map(|bone| [bone.position_m, bone.tip_m()]));
    let bone = |own: usize| {
        let is_mirror = |&other: &usize| {
            let gap_m = |end: usize| ends_m[other][end].distance(flipped(ends_m[own][end]));
            (0..2).all(|end| gap_m(end) < 1e-3 * height_m)
        };
        [own].into_iter().chain(0..ends_m.len()).find(is_mirror)
    };
    Some([vertices.collect::<Option<_>>()?, (0..ends_m.len()).map(bone).collect::<Option<_>>()?])
}

impl<'a> BindMesh<'a> {
    pub fn new(surface: &'a Surface, offsets_m: &[f32], bind: &Skeleton) -> Self {
        let vertex = |&offset_m| BindVertex { offset_m, ..BindVertex::default() };
        let (mut vertices, mut edges) =
            (Vec::from_iter(offsets_m.iter().map(vertex)), BTreeMap::new());
        for (index, triangle) in surface.triangles.iter().enumerate() {
            let area = area_vector(surface.face_m(triangle));
            for at in 0..3 {
                let [own, a, b] = [0, 1, 2].map(|step| triangle[(at + step) % 3] as usize);
                vertices[own].normal += area;
                vertices[own].area_m2 += area.length() / 3.0;
                vertices[own].triangles.push(index);
                let [to_a, to_b] =
                    [a, b].map(|end| surface.positions_m[end] - surface.positions_m[own]);
                *edges.entry([a.min(b), a.max(b)]).or_insert(0.0) +=
                    to_a.dot(to_b) / (4.0 * area.length()).max(1e-12);
            }
        }
        for ([a, b], weight) in edges {
            vertices[a].neighbours.push((b, weight.clamp(0.05, 8.0)));
            vertices[b].neighbours.push((a, weight.clamp(0.05, 8.0)));
        }
        vertices.iter_mut().for_each(|vertex| vertex.normal = vertex.normal.normalize_or(Vec3::Y));
        let height_m = surface.height_m();
        Self { surface, height_m, vertices, mirrors: mirrors(surface, bind, height_m) }
    }

    /// Averages mirrored entries of `rows`, which has a number for each vertex and bone. A
    /// symmetric figure then bends alike on both sides, whichever arm its clips favour.
    pub fn symmetrize(&self, rows: &mut [Vec<f32>]) {
        let Some([vertices, bones]) = &self.mirrors else { return };
        for (own, &mirror) in vertices.iter().enumerate().filter(|(own, mirror)| own <= mirror) {
            for (bone, &other) in bones.iter().enumerate() {
                let mean = rows[own][bone].midpoint(rows[mirror][other]);
                (rows[own][bone], rows[mirror][other]) = (mean, mean);
            }
        }
    }
}
