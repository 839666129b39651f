//! Gives any points the weights of the nearest place on a coarser mesh.

use glam::Vec3;

use super::weights::Weights;
use crate::mesh::nearest::{self, SurfacePlace};
use crate::mesh::surface::Surface;

pub fn weights_at(
    points_m: &[Vec3],
    coarse: &Surface,
    weights: &[Weights],
    bones: usize,
) -> Vec<Weights> {
    let own = |place: Option<SurfacePlace>| {
        let mut sums = vec![0.0; bones];
        if let Some(SurfacePlace { corners, shares }) = place {
            for (corner, share) in corners.into_iter().zip(shares.to_array()) {
                weights[corner].each().for_each(|(bone, own)| sums[bone] += share * own);
            }
        }
        Weights::of(&sums)
    };
    nearest::places(points_m, coarse).into_iter().map(own).collect()
}
