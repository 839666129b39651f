//! The first weights. A corner belongs to the bone that keeps it on the skin in every pose, and among
//! bones that do so equally, to the nearest. That is then spread over about the limb's thickness.

use super::examples::{Example, Prober};
use super::hide::Hide;
use super::weights::heaviest;
use crate::mesh::field::Field;
use crate::render::Stop;
use crate::rig::Skeleton;

const EXAMPLES: usize = 24;
/// These are shares of the figure's height.
const WORST_STRAY: f32 = 0.02;
const IN_THE_AIR: f32 = 0.004;
/// How much further a bone seems if air lies between.
const DETOUR: f32 = 0.12;
/// What a bone's distance costs, against the corner's straying.
const DISTANCE_COST: f32 = 0.025;
const AFLOAT_COST: f32 = 0.4;
/// A corner's own bone holds it this firmly, over the square of the distance between them.
const GRIP: f32 = 5.0;
const SPREADINGS: usize = 60;

/// A share for each corner and bone.
pub fn shares(
    field: &mut Field,
    scale: f32,
    hide: &Hide,
    bind: &Skeleton,
    examples: &[Example],
) -> Result<Vec<Vec<f32>>, Stop> {
    let (corners_m, bones) = (&hide.surface.positions_m, &bind.bones);
    let pairs =
        || corners_m.iter().flat_map(|&at_m| (0..bones.len()).map(move |bone| (at_m, bone)));
    let ways_m = pairs().flat_map(|(at_m, bone)| {
        [0.15, 0.4, 0.7].map(|share| at_m.lerp(bones[bone].nearest_m(at_m), share))
    });
    let on_the_way_m = field.distances_m(ways_m)?;
    let cost = |((at_m, bone), way_m): ((glam::Vec3, usize), &[f32])| {
        let is_across_air = way_m.iter().any(|&m| m > IN_THE_AIR * hide.height_m);
        let away = at_m.distance(bones[bone].nearest_m(at_m)) / hide.height_m;
        // The root is for what no bone moves.
        DISTANCE_COST * if bone == 0 { 1.0 } else { away + DETOUR * f32::from(is_across_air) }
    };
    let costs = Vec::from_iter(pairs().zip(on_the_way_m.chunks(3)).map(cost));
    let mut costs = Vec::from_iter(costs.chunks(bones.len()).map(<[f32]>::to_vec));
    let (examples, mut prober) =
        (&examples[..examples.len().min(EXAMPLES)], Prober::of(field, scale));
    // Skin may be pressed into another limb, but its own bone never leaves it in the air.
    let mut afloat = vec![vec![0.0_f32; bones.len()]; corners_m.len()];
    for example in examples {
        let carried_m = pairs().map(|(at_m, bone)| example.moves[bone].transform_point3(at_m));
        let distances_m = prober.distances_m(example, carried_m.collect())?;
        for (at, own_m) in distances_m.chunks(bones.len()).enumerate() {
            for (bone, there_m) in own_m.iter().enumerate() {
                let stray = (there_m - hide.corners[at].offset_m) / hide.height_m;
                costs[at][bone] += stray.abs().min(WORST_STRAY) / examples.len() as f32;
                afloat[at][bone] = afloat[at][bone].max(stray.min(WORST_STRAY));
            }
        }
    }
    for (cost, stray) in costs.iter_mut().flatten().zip(afloat.iter().flatten()) {
        *cost += AFLOAT_COST * stray;
    }
    hide.even_out(&mut costs);
    // A stray corner may happen to lie on another limb's skin, but its neighbours will not.
    let voted = |at: usize, bone: usize| {
        let neighbours = &hide.corners[at].neighbours;
        costs[at][bone]
            + neighbours.iter().map(|&(other, _)| costs[other][bone]).sum::<f32>()
                / neighbours.len().max(1) as f32
    };
    let owner = |at: usize| {
        (0..bones.len()).min_by(|&a, &b| voted(at, a).total_cmp(&voted(at, b))).unwrap_or(0)
    };
    let owners = Vec::from_iter((0..corners_m.len()).map(owner));

    let alone =
        |&owner: &usize| Vec::from_iter((0..bones.len()).map(|bone| f32::from(bone == owner)));
    let mut shares = Vec::from_iter(owners.iter().map(alone));
    for _ in 0..SPREADINGS {
        for (at, corner) in hide.corners.iter().enumerate() {
            let away_m = corners_m[at].distance(bones[owners[at]].nearest_m(corners_m[at]));
            let away_m = away_m.clamp(0.005 * hide.height_m, 0.08 * hide.height_m);
            let mut own = vec![0.0; bones.len()];
            own[owners[at]] = GRIP * corner.area_m2 / (away_m * away_m) + 1e-9;
            for &(other, weight) in &corner.neighbours {
                own.iter_mut()
                    .zip(&shares[other])
                    .for_each(|(own, theirs)| *own += weight * theirs);
            }
            let sum: f32 = own.iter().sum();
            own.iter_mut().for_each(|share| *share /= sum);
            shares[at] = own;
        }
    }
    hide.even_out(&mut shares);
    Ok(shares)
}

/// A corner that is well out along a limb keeps no trace of the limb beside it. The fit would grow
/// that trace wherever the two touch, and a loincloth would drag with a thigh.
pub fn keep_to_its_limb(shares: &mut [f32], bind: &Skeleton) {
    let Some(&owner) = heaviest(shares, 1, 0.0).first() else { return };
    let line = |bone: usize| std::iter::successors(Some(bone), |&bone| bind.bones[bone].parent);
    let is_within = |bone: usize, top: usize| line(bone).any(|it| it == top);
    let share_within = |top: usize| -> f32 {
        (0..shares.len()).filter(|&bone| is_within(bone, top)).map(|bone| shares[bone]).sum()
    };
    let is_well_out =
        |&top: &usize| share_within(top) > 0.88 && share_within(top) - shares[top] > 0.025;
    let Some(top) = line(owner).find(is_well_out) else { return };
    for bone in (0..shares.len()).filter(|&bone| !is_within(bone, top) && !is_within(top, bone)) {
        shares[top] += std::mem::take(&mut shares[bone]);
    }
}
