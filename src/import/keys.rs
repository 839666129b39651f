//! Makes a keyed clip of retargeted frames: finds whether it loops and how far it travels, takes that travel
//! out, and drops the keys that their neighbours imply.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::grounding::RetargetedFrame;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::knob::keyed_clip::{ClipKey, Ease, KeyedClip};
use crate::knob::pose::{Pose, rotation_of};
use crate::limits;
use crate::rig::{Poser, Skeleton};

/// A clip loops if no bone ends further than this from how it began.
const LOOP_SLACK_DEG: f32 = 12.0;
/// A clip that plays once keeps a shorter move than this, as a stagger or a fall does.
const LEAST_TRAVEL_LEGS: f32 = 2.0;
/// A foot that is within this height of its lowest is on the ground.
const PLANTED_LEGS: f32 = 0.02;
/// A key is dropped if the pose without it is within these.
const SLACK_DEG: f32 = 0.6;
const SLACK_LEGS: f32 = 0.002;
const LONGEST_GAP_FRAMES: usize = 30;

pub fn keyed(
    empty: KeyedClip,
    poser: &Poser,
    frames: &[RetargetedFrame],
    length_s: f32,
) -> Fallible<KeyedClip> {
    let (first, last) = (&frames[0].skeleton, &frames[frames.len() - 1].skeleton);
    let (gap_deg, spans) = (turn_between_deg(last, first), (frames.len() - 1).max(1) as f32);
    let steps =
        frames.windows(2).map(|pair| turn_between_deg(&pair[0].skeleton, &pair[1].skeleton));
    let step_deg = steps.clone().take(2).chain(steps.rev().take(2)).fold(0.0, f32::max);
    let moved_m = last.bones[1].position_m - first.bones[1].position_m;
    let loops =
        gap_deg < LOOP_SLACK_DEG.max(1.8 * step_deg) && moved_m.y.abs() < 0.15 * poser.leg_m;
    // Some tools leave out the last frame of a loop, since it is the first again.
    let intervals = spans + f32::from(loops && gap_deg > 2.0 && gap_deg > 0.6 * step_deg);
    let length_s = length_s * intervals / spans;
    let is_travel = loops || moved_m.xz().length() > LEAST_TRAVEL_LEGS * poser.leg_m;
    let drift_m = if is_travel { moved_m.with_y(0.0) * intervals / spans } else { Vec3::ZERO };
    let pose = |(index, frame): (usize, &RetargetedFrame)| {
        let (back_m, mut skeleton) = (drift_m * index as f32 / intervals, frame.skeleton.clone());
        skeleton.bones.iter_mut().skip(1).for_each(|bone| bone.position_m -= back_m);
        let mut pose = poser.pose_of(&skeleton);
        for (leg, goal_m) in &frame.goals_m {
            let move_legs = (*goal_m - back_m - leg.reach_m(poser.base)) / poser.leg_m;
            pose.moves_legs.insert(poser.base.bones[leg.end].name.clone(), move_legs);
        }
        pose.rounded()
    };
    let poses = Vec::from_iter(frames.iter().enumerate().map(pose));
    let mut numbers =
        poses.iter().flat_map(|pose| pose.turns_deg.values().chain(pose.moves_legs.values()));
    if !numbers.all(|it| it.abs().cmplt(Vec3::splat(1e5)).all()) {
        return Err(Diagnostic::error(format!(
            "`{}` is damaged: it flings a bone far away.",
            empty.name
        )));
    }
    let stays = drift_m.length() < 0.05 * poser.leg_m;
    let travel_m =
        if stays && loops { intervals * step_in_place_m(poser, frames) } else { drift_m.xz() };
    let length_s = ((length_s * 1000.0).round() / 1000.0)
        .clamp(*limits::CLIP_LENGTHS_S.start(), *limits::CLIP_LENGTHS_S.end());
    let key = |index: usize| {
        let at_s = ((length_s * index as f32 / intervals * 1e4).round() / 1e4).min(length_s);
        ClipKey { at_s, ease: Ease::Linear, pose: poses[index].clone(), ..ClipKey::default() }
    };
    let keys = Vec::from_iter(needed(&poses).into_iter().map(key));
    let travel_legs = (travel_m / poser.leg_m * 1000.0).round() / 1000.0 + 0.0;
    Ok(KeyedClip {
        length_s: (keys.len() > 1).then_some(length_s),
        loops,
        travel_legs,
        keys,
        ..empty
    })
}

/// Returns the most that any bone is turned from one skeleton to the other.
fn turn_between_deg(from: &Skeleton, to: &Skeleton) -> f32 {
    let turns = from.bones.iter().zip(&to.bones).map(|(a, b)| a.rotation.angle_between(b.rotation));
    turns.fold(0.0, f32::max).to_degrees()
}

/// Returns how far a clip that is played on the spot should travel in each frame. Its planted feet must mostly
/// move one way, and keep moving, as they do in a walk and not in a lunge.
fn step_in_place_m(poser: &Poser, frames: &[RetargetedFrame]) -> Vec2 {
    let mut steps_m = Vec::new();
    for leg in 0..frames[0].goals_m.len() {
        let path_m = Vec::from_iter(frames.iter().map(|frame| frame.goals_m[leg].1));
        let mut heights_m = Vec::from_iter(path_m.iter().map(|it| it.y));
        heights_m.sort_by(f32::total_cmp);
        let planted_m = heights_m[heights_m.len() / 6] + PLANTED_LEGS * poser.leg_m;
        let planted = path_m.windows(2).filter(|pair| pair[0].y.max(pair[1].y) <= planted_m);
        steps_m.extend(planted.map(|pair| (pair[0] - pair[1]).xz()));
    }
    let median = |axis: usize| {
        let mut all = Vec::from_iter(steps_m.iter().map(|it| it[axis]));
        all.sort_by(f32::total_cmp);
        all.get(all.len() / 2).copied().unwrap_or(0.0)
    };
    let step_m = Vec2::new(median(0), median(1));
    let steady = steps_m.iter().filter(|it| it.dot(step_m) > 0.3 * step_m.length_squared()).count();
    let is_far = step_m.length() * frames.len() as f32 > 0.5 * poser.leg_m;
    if is_far && 10 * steady >= 7 * steps_m.len() { step_m } else { Vec2::ZERO }
}

fn is_near(a: &Pose, b: &Pose) -> bool {
    let is_near_in = |name: &String| {
        let [a_turn, b_turn] =
            [a, b].map(|it| rotation_of(it.turns_deg.get(name).copied().unwrap_or_default()));
        let [a_move, b_move] =
            [a, b].map(|it| it.moves_legs.get(name).copied().unwrap_or_default());
        2.0 * (a_turn.inverse() * b_turn).xyz().length() < SLACK_DEG.to_radians()
            && a_move.distance(b_move) < SLACK_LEGS
    };
    a.bones().chain(b.bones()).all(is_near_in)
}

/// Returns the indexes of the poses that must be keys.
fn needed(poses: &[Pose]) -> Vec<usize> {
    if poses.iter().all(|pose| is_near(pose, &poses[0])) {
        return vec![0];
    }
    let mut kept = vec![0];
    for end in 2..poses.len() {
        let start = kept[kept.len() - 1];
        let is_implied = |at: usize| {
            is_near(
                &poses[start].blended(&poses[end], (at - start) as f32 / (end - start) as f32),
                &poses[at],
            )
        };
        kept.extend(
            (end - start > LONGEST_GAP_FRAMES || !(start + 1..end).all(is_implied))
                .then_some(end - 1),
        );
    }
    kept.into_iter().chain([poses.len() - 1]).collect()
}
