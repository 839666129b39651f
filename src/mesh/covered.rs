//! Drops the triangles of a piece that lie under another piece in every clip and every morph.

use super::field::FieldProbe;
use super::piece::{DensePiece, MeshPlan};
use super::surface::{COVERED_DEPTH, gather};
use crate::render::Stop;

/// `outfit` is the field of all the pieces together.
pub fn drop_covered(
    outfit: &mut FieldProbe,
    plan: &MeshPlan,
    piece: &mut DensePiece,
) -> Result<(), Stop> {
    let DensePiece { dense, weights, guide, .. } = piece;
    let depth_m = COVERED_DEPTH * outfit.measure()?.product.framed_bounds().size_m().y;
    let points_m = &dense.surface.positions_m;
    let mut is_covered = vec![true; points_m.len()];
    let mut require_depth = |distances_m: Vec<f32>| {
        is_covered.iter_mut().zip(distances_m).for_each(|(it, m)| *it &= m < -depth_m);
    };
    // Half of a symmetric piece stands for both, so it must be covered on both sides.
    for flip in [1.0, -1.0].into_iter().take(1 + usize::from(dense.is_symmetric)) {
        let side_m = Vec::from_iter(points_m.iter().map(|at_m| at_m.with_x(flip * at_m.x)));
        require_depth(outfit.distances_m(side_m.iter().copied())?);
        for (end, morphed_m) in plan.morph_ends.iter().zip(guide.morph_points(&side_m)) {
            let (at_end, morphed_m) =
                (end.apply(outfit.draft), morphed_m.as_ref().unwrap_or(&side_m));
            require_depth(outfit.live(&at_end).distances_m(morphed_m.iter().copied())?);
        }
    }
    if let Some(armature) = &plan.armature {
        armature.retain_covered(outfit, points_m, weights, depth_m, &mut is_covered)?;
    }
    dense.surface.triangles.retain(|it| !it.iter().all(|&vertex| is_covered[vertex as usize]));
    let kept = dense.surface.compact();
    dense.samples = gather(&dense.samples, &kept);
    if !weights.is_empty() {
        *weights = gather(weights, &kept);
    }
    Ok(())
}
