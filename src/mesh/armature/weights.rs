//! How much each bone carries each corner.

use glam::{Affine3A, Vec3, Vec3A};

use crate::mesh::surface::{Surface, area_vector};

/// The most that an engine takes for one corner.
pub const INFLUENCES: usize = 4;

/// The heaviest first. They add up to 1, and one that is not used is the root's, and 0.
#[derive(Clone, Copy, Default)]
pub struct Weights {
    pub bones: [u8; INFLUENCES],
    pub shares: [f32; INFLUENCES],
}

/// The bones with the largest shares, heaviest first. `shares` has one for every bone.
pub fn heaviest(shares: &[f32], count: usize, least: f32) -> Vec<usize> {
    let mut bones = Vec::from_iter((0..shares.len()).filter(|&bone| shares[bone] >= least));
    bones.sort_by(|&a, &b| shares[b].total_cmp(&shares[a]));
    bones.truncate(count);
    bones
}

impl Weights {
    pub fn of(shares: &[f32]) -> Self {
        let (bones, mut weights) = (heaviest(shares, INFLUENCES, 1e-3), Self::default());
        let sum: f32 = bones.iter().map(|&bone| shares[bone]).sum();
        for (at, bone) in bones.into_iter().enumerate() {
            (weights.bones[at], weights.shares[at]) = (bone as u8, shares[bone] / sum);
        }
        weights
    }

    pub fn only(bone: usize) -> Self {
        Self { bones: [bone as u8, 0, 0, 0], shares: [1.0, 0.0, 0.0, 0.0] }
    }

    pub fn each(&self) -> impl Iterator<Item = (usize, f32)> {
        self.bones.into_iter().map(usize::from).zip(self.shares)
    }

    pub fn blend(&self, moves: &[Affine3A]) -> Affine3A {
        blend(self.each(), moves)
    }
}

pub fn blend(shares: impl Iterator<Item = (usize, f32)>, moves: &[Affine3A]) -> Affine3A {
    let mut sum = Affine3A::ZERO;
    for (bone, share) in shares {
        sum.matrix3 += moves[bone].matrix3 * share;
        sum.translation += moves[bone].translation * share;
    }
    sum
}

/// `blends` has one for each corner.
pub fn moved(surface: &Surface, blends: &[Affine3A]) -> Surface {
    let corners = surface.positions_m.iter().zip(blends);
    let positions_m = corners.map(|(&at_m, blend)| blend.transform_point3(at_m)).collect();
    Surface { positions_m, triangles: surface.triangles.clone() }
}

/// The way that a triangle should face: its own normal, turned as its corners' bones turn it.
pub fn facing(normal: Vec3, triangle: &[u32; 3], blends: &[Affine3A]) -> Vec3A {
    let turned = triangle.map(|corner| blends[corner as usize].matrix3 * Vec3A::from(normal));
    (turned[0] + turned[1] + turned[2]).normalize_or_zero()
}

/// How many triangles face the other way.
pub fn folded(surface: &Surface, blends: &[Affine3A]) -> usize {
    let posed = moved(surface, blends);
    let is_folded = |triangle: &&[u32; 3]| {
        let wanted = facing(area_vector(surface.corners_m(triangle)), triangle, blends);
        area_vector(posed.corners_m(triangle)).dot(wanted.into()) < 0.0
    };
    surface.triangles.iter().filter(is_folded).count()
}
