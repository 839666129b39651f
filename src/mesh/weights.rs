//! Skin weights, and linear blend skinning by them.
//!
//! While weights are being fitted, each vertex has a *row*: one weight for every bone.

use glam::{Affine3A, Vec3, Vec3A};

use super::nearest::SurfacePoint;
use super::surface::{Surface, area_vector};

/// The most bones that game engines take for one vertex.
pub const INFLUENCES: usize = 4;

/// The bones that move one vertex, heaviest first. The weights add up to 1. An unused slot has the
/// root bone, with a weight of 0.
#[derive(Clone, Copy, Default)]
pub struct SkinWeights {
    pub bones: [u8; INFLUENCES],
    pub weights: [f32; INFLUENCES],
}

/// Returns up to `count` bones with the largest weights in a row, heaviest first.
pub fn heaviest(row: &[f32], count: usize, min_weight: f32) -> Vec<usize> {
    let mut bones = Vec::from_iter((0..row.len()).filter(|&bone| row[bone] >= min_weight));
    bones.sort_by(|&a, &b| row[b].total_cmp(&row[a]));
    bones.truncate(count);
    bones
}

impl SkinWeights {
    /// Keeps the heaviest bones of a row, and normalizes their weights.
    pub fn from_row(row: &[f32]) -> Self {
        let (bones, mut kept) = (heaviest(row, INFLUENCES, 1e-3), Self::default());
        let sum: f32 = bones.iter().map(|&bone| row[bone]).sum();
        for (at, bone) in bones.into_iter().enumerate() {
            (kept.bones[at], kept.weights[at]) = (bone as u8, row[bone] / sum);
        }
        kept
    }

    /// Blends the weights of a triangle's vertices. A point that is on no triangle goes with the root.
    pub fn at(point: Option<SurfacePoint>, of_vertices: &[Self]) -> Self {
        let Some(SurfacePoint { triangle, barycentric }) = point else { return Self::rigid(0) };
        let mut row = Vec::new();
        for (vertex, share) in triangle.into_iter().zip(barycentric.to_array()) {
            for (bone, weight) in of_vertices[vertex as usize].iter() {
                row.resize(row.len().max(bone + 1), 0.0);
                row[bone] += share * weight;
            }
        }
        Self::from_row(&row)
    }

    pub fn rigid(bone: usize) -> Self {
        Self { bones: [bone as u8, 0, 0, 0], weights: [1.0, 0.0, 0.0, 0.0] }
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, f32)> {
        self.bones.into_iter().map(usize::from).zip(self.weights)
    }

    /// Returns the vertex transform, given each bone's transform.
    pub fn transform(&self, bones: &[Affine3A]) -> Affine3A {
        blend(self.iter(), bones)
    }
}

/// Returns the sum of the bones' transforms, each times its weight.
pub fn blend(weights: impl Iterator<Item = (usize, f32)>, bones: &[Affine3A]) -> Affine3A {
    let mut sum = Affine3A::ZERO;
    for (bone, weight) in weights {
        sum.matrix3 += bones[bone].matrix3 * weight;
        sum.translation += bones[bone].translation * weight;
    }
    sum
}

/// Returns the surface with each vertex moved by its own transform.
pub fn skinned(surface: &Surface, transforms: &[Affine3A]) -> Surface {
    let vertices = surface.positions_m.iter().zip(transforms);
    let positions_m = vertices.map(|(&at_m, own)| own.transform_point3(at_m)).collect();
    Surface { positions_m, triangles: surface.triangles.clone() }
}

/// Returns the way that a posed triangle should face: its bind `normal`, rotated as its vertices
/// are.
pub fn expected_normal(normal: Vec3, triangle: &[u32; 3], transforms: &[Affine3A]) -> Vec3A {
    let rotated = triangle.map(|vertex| transforms[vertex as usize].matrix3 * Vec3A::from(normal));
    (rotated[0] + rotated[1] + rotated[2]).normalize_or_zero()
}

/// Counts the triangles that face against their expected normals once they are posed.
pub fn count_folded(surface: &Surface, transforms: &[Affine3A]) -> usize {
    let posed = skinned(surface, transforms);
    let is_folded = |triangle: &&[u32; 3]| {
        let wanted = expected_normal(area_vector(surface.face_m(triangle)), triangle, transforms);
        area_vector(posed.face_m(triangle)).dot(wanted.into()) < 0.0
    };
    surface.triangles.iter().filter(is_folded).count()
}
