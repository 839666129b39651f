//! Seeds the skin weights.
//!
//! Each vertex is *owned* by the bone that best keeps it on the surface in every example pose, and
//! among equal bones by the nearest. Ownership is then diffused over about the limb's thickness, as
//! in bone-heat weighting.

use super::bind_mesh::BindMesh;
use super::examples::ExamplePose;
use crate::mesh::field::FieldProbe;
use crate::mesh::weights::heaviest;
use crate::render::Stop;
use crate::rig::{Skeleton, twin_names};

const MAX_EXAMPLES: usize = 24;
/// An error counts for no more than this share of the figure's height.
const MAX_ERROR: f32 = 0.02;
/// A point is in the air if it is this share of the height outside the surface.
const AIR_DISTANCE: f32 = 0.004;
/// A bone seems this share of the height further away if air lies between it and the vertex.
const DETOUR: f32 = 0.12;
/// The costs of a bone's distance, and of the most that it lifts the vertex off the surface. The
/// vertex's mean error costs 1.
const DISTANCE_COST: f32 = 0.025;
const LIFT_OFF_COST: f32 = 0.4;
/// The owner pulls a vertex's weights with this strength, times its area over its squared distance.
const OWNER_STRENGTH: f32 = 5.0;
/// A bone leaves a vertex to its twin on the other side, if that is at most this share as far from it.
const TWIN_DISTANCE: f32 = 0.45;
/// A vertex that is over `FAR_SIDE` of the way from a bone to its twin has at most this weight on the bone.
const FAR_SIDE_WEIGHT: f32 = 0.08;
const FAR_SIDE: f32 = 0.8;
const DIFFUSION_PASSES: usize = 60;

/// Returns a row of weights for each vertex. One that has a bone in `rigid` goes with that alone.
pub fn seed_weights(
    field: &mut FieldProbe,
    mesh: &BindMesh,
    bind: &Skeleton,
    examples: &[ExamplePose],
    rigid: &[Option<usize>],
) -> Result<Vec<Vec<f32>>, Stop> {
    let (positions_m, bones) = (&mesh.surface.positions_m, &bind.bones);
    let pairs =
        || positions_m.iter().flat_map(|&at_m| (0..bones.len()).map(move |bone| (at_m, bone)));
    let paths_m = pairs().flat_map(|(at_m, bone)| {
        [0.15, 0.4, 0.7].map(|share| at_m.lerp(bones[bone].nearest_m(at_m), share))
    });
    let on_paths_m = field.distances_m(paths_m)?;
    let cost = |((at_m, bone), path_m): ((glam::Vec3, usize), &[f32])| {
        let is_across_air = path_m.iter().any(|&m| m > AIR_DISTANCE * mesh.height_m);
        let away = at_m.distance(bones[bone].nearest_m(at_m)) / mesh.height_m;
        // The root has a fixed, high cost, so that it owns only what no other bone moves well.
        DISTANCE_COST * if bone == 0 { 1.0 } else { away + DETOUR * f32::from(is_across_air) }
    };
    let costs = Vec::from_iter(pairs().zip(on_paths_m.chunks(3)).map(cost));
    let mut costs = Vec::from_iter(costs.chunks(bones.len()).map(<[f32]>::to_vec));
    let examples = &examples[..examples.len().min(MAX_EXAMPLES)];
    // A vertex may be pressed into another limb, but its true bone never leaves it in the air.
    let mut lift_off = vec![vec![0.0_f32; bones.len()]; positions_m.len()];
    for example in examples {
        let posed_m =
            |(at_m, bone): (_, usize)| example.bone_transforms[bone].transform_point3(at_m);
        let distances_m = example.distances_m(field, pairs().map(posed_m))?;
        for (at, by_bone_m) in distances_m.chunks(bones.len()).enumerate() {
            for (bone, distance_m) in by_bone_m.iter().enumerate() {
                let error = (distance_m - mesh.vertices[at].offset_m) / mesh.height_m;
                costs[at][bone] += error.abs().min(MAX_ERROR) / examples.len() as f32;
                lift_off[at][bone] = lift_off[at][bone].max(error.min(MAX_ERROR));
            }
        }
    }
    for (cost, error) in costs.iter_mut().flatten().zip(lift_off.iter().flatten()) {
        *cost += LIFT_OFF_COST * error;
    }
    mesh.symmetrize(&mut costs);
    // A wrongly moved vertex may land on another limb by chance, but its neighbours will not.
    let voted = |at: usize, bone: usize| {
        let neighbours = &mesh.vertices[at].neighbours;
        let sum: f32 = neighbours.iter().map(|&(other, _)| costs[other][bone]).sum();
        costs[at][bone] + sum / neighbours.len().max(1) as f32
    };
    let owner = |at: usize| {
        (0..bones.len()).min_by(|&a, &b| voted(at, a).total_cmp(&voted(at, b))).unwrap_or(0)
    };
    let owners =
        Vec::from_iter((0..positions_m.len()).map(|at| rigid[at].unwrap_or_else(|| owner(at))));

    let mut weights = vec![vec![0.0; bones.len()]; owners.len()];
    weights.iter_mut().zip(&owners).for_each(|(row, &owner)| row[owner] = 1.0_f32);
    for _ in 0..DIFFUSION_PASSES {
        for (at, vertex) in mesh.vertices.iter().enumerate().filter(|(at, _)| rigid[*at].is_none())
        {
            let away_m = positions_m[at].distance(bones[owners[at]].nearest_m(positions_m[at]));
            let away_m = away_m.clamp(0.005 * mesh.height_m, 0.08 * mesh.height_m);
            let mut own = vec![0.0; bones.len()];
            own[owners[at]] = OWNER_STRENGTH * vertex.area_m2 / (away_m * away_m) + 1e-9;
            for &(other, weight) in &vertex.neighbours {
                own.iter_mut().zip(&weights[other]).for_each(|(own, it)| *own += weight * it);
            }
            let sum: f32 = own.iter().sum();
            own.iter_mut().for_each(|weight| *weight /= sum);
            weights[at] = own;
        }
    }
    mesh.symmetrize(&mut weights);
    Ok(weights)
}

/// If nearly all of a vertex's weight lies within one limb, moves the weights of bones on other
/// branches to that limb's first bone. Refining would grow those small weights wherever the limbs
/// touch, and a loincloth would drag with a thigh.
pub fn keep_to_its_limb(weights: &mut [f32], bind: &Skeleton) {
    let Some(&owner) = heaviest(weights, 1, 0.0).first() else { return };
    let ancestry = |bone: usize| std::iter::successors(Some(bone), |&bone| bind.bones[bone].parent);
    let is_within = |bone: usize, top: usize| ancestry(bone).any(|it| it == top);
    let subtree_weight = |top: usize| -> f32 {
        (0..weights.len()).filter(|&bone| is_within(bone, top)).map(|bone| weights[bone]).sum()
    };
    let is_well_out =
        |&top: &usize| subtree_weight(top) > 0.88 && subtree_weight(top) - weights[top] > 0.025;
    let Some(top) = ancestry(owner).find(is_well_out) else { return };
    for bone in (0..weights.len()).filter(|&bone| !is_within(bone, top) && !is_within(top, bone)) {
        weights[top] += std::mem::take(&mut weights[bone]);
    }
}

/// Returns each bone that has a twin on the other side, with that twin.
fn twins(bind: &Skeleton) -> impl Iterator<Item = [usize; 2]> {
    let find = |name: String| bind.bones.iter().position(|it| it.name == name);
    (0..bind.bones.len())
        .filter_map(move |own| Some([own, twin_names(&bind.bones[own].name).find_map(find)?]))
}

/// Moves each bone's weights to its twin on the other side, where that is far nearer. Otherwise one
/// thigh would drag the kilt on the other.
pub fn keep_to_its_side(rows: &mut [Vec<f32>], mesh: &BindMesh, bind: &Skeleton) {
    for [own, twin] in twins(bind) {
        for (row, &at_m) in rows.iter_mut().zip(&mesh.surface.positions_m) {
            let [own_m, twins_m] =
                [own, twin].map(|it| bind.bones[it].nearest_m(at_m).distance(at_m));
            if twins_m < TWIN_DISTANCE * own_m && row[own] < 0.5 {
                row[twin] += std::mem::take(&mut row[own]);
            }
        }
    }
}

/// Limits the weight that refining may have given a bone on cloth that lies in front of its twin.
pub fn limit_far_side(rows: &mut [Vec<f32>], mesh: &BindMesh, bind: &Skeleton) {
    for [own, twin] in twins(bind) {
        for (row, &at_m) in rows.iter_mut().zip(&mesh.surface.positions_m) {
            let [from_m, to_m] = [own, twin].map(|it| bind.bones[it].nearest_m(at_m));
            let is_far =
                (at_m - from_m).dot(to_m - from_m) > FAR_SIDE * from_m.distance_squared(to_m);
            if is_far && (FAR_SIDE_WEIGHT..0.5).contains(&row[own]) {
                (row[own], row[twin]) = (FAR_SIDE_WEIGHT, row[twin] + row[own] - FAR_SIDE_WEIGHT);
            }
        }
    }
}

/// Frees a vertex that refining has left between two limbs, as where a loincloth touches a thigh. If
/// about half of its weight is well out along one limb, a large weight on another goes to the first
/// limb's top bone. Twin limbs are spared, since a skirt hangs between them.
pub fn untie_limbs(weights: &mut [f32], bind: &Skeleton) {
    let Some(&owner) = heaviest(weights, 1, 0.45).first() else { return };
    let ancestry = |bone: usize| std::iter::successors(Some(bone), |&bone| bind.bones[bone].parent);
    for other in heaviest(weights, 3, 0.2) {
        let branch = |own: usize, other: usize| {
            ancestry(own).take_while(|it| !ancestry(other).any(|up| up == *it)).last()
        };
        if let Some((top, others)) = branch(owner, other).zip(branch(other, owner))
            && top != owner
            && !twin_names(&bind.bones[top].name).any(|name| name == bind.bones[others].name)
        {
            weights[top] += std::mem::take(&mut weights[other]);
        }
    }
}
