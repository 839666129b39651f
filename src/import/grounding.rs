//! Keeps a retargeted figure on the ground, where its proportions differ from those of the file's figure.

use glam::{Quat, Vec3};

use crate::rig::{Limb, Poser, Skeleton};

/// The hips of a figure that lies on the ground are this high.
const LYING_LEGS: f32 = 0.15;
/// The end of a limb keeps this far above the ground.
const CLEARANCE_LEGS: f32 = 0.04;

/// One frame: the skeleton as its turns leave it, and where each leg should reach.
pub struct RetargetedFrame {
    pub skeleton: Skeleton,
    pub goals_m: Vec<(Limb, Vec3)>,
}

/// Lowers the frames in which a biped is lying, which a thicker body in the file would leave in the air.
pub fn lay_down(poser: &Poser, frames: &mut [RetargetedFrame]) {
    let flatness = |frame: &RetargetedFrame| {
        ((0.8 - (poser.bone_turn(&frame.skeleton, 1) * Vec3::Y).y.abs()) / 0.4).clamp(0.0, 1.0)
    };
    let flat = frames.iter().filter(|frame| flatness(frame) > 0.9);
    let lowest_m = flat.map(|frame| frame.skeleton.bones[1].position_m.y).reduce(f32::min);
    // A figure that is never lower than it stands is diving, or turning over in the air.
    let Some(lowest_m) = lowest_m.filter(|&it| it < poser.leg_m) else { return };
    for frame in frames {
        let sunk_m = flatness(frame) * (lowest_m - LYING_LEGS * poser.leg_m).max(0.0);
        frame.skeleton.bones[1..].iter_mut().for_each(|bone| bone.position_m.y -= sunk_m);
        frame.goals_m.iter_mut().for_each(|(_, goal_m)| goal_m.y -= sunk_m);
    }
}

/// Swings up each arm, neck and tail whose end is under the ground.
pub fn lift_ends(poser: &Poser, skeleton: &mut Skeleton) {
    for limb in poser.limbs.iter().filter(|limb| !limb.is_leg) {
        let top_m = skeleton.bones[limb.top].position_m;
        let floor_m = (CLEARANCE_LEGS * poser.leg_m).min(poser.base.bones[limb.end].tip_m().y);
        let out_m = skeleton.bones[limb.end].tip_m() - top_m;
        let slope_rad = |rise_m: f32| (rise_m / out_m.length().max(1e-6)).clamp(-1.0, 1.0).asin();
        let lacking_rad = slope_rad(floor_m - top_m.y) - slope_rad(out_m.y);
        if let Some(axis) = out_m.cross(Vec3::Y).try_normalize().filter(|_| lacking_rad > 0.0) {
            skeleton.turn_branch(limb.top, Quat::from_axis_angle(axis, lacking_rad));
        }
    }
}
