//! Applies a pose to the skeleton that a rig has made, and finds the pose that gives a skeleton.

use glam::{Affine3A, Quat, Vec3, Vec3Swizzles};

use super::{Limb, Skeleton};
use crate::knob::pose::{Pose, rotation_of, turn_deg_of};
use crate::knob::posing::PosingSettings;

/// A limb is straightened to this share of its length, where its hinge does not yet snap.
const STRAIGHTEST: f32 = 0.9995;
/// A hinge folds by at most this much.
pub(super) const MOST_BEND_DEG: f32 = 155.0;
/// A foot that is raised by this share of a leg no longer holds the hips down.
const LIFTED_LEGS: f32 = 0.08;
const MOST_SINKING_LEGS: f32 = 0.3;

/// A skeleton as its rig made it, ready to be posed.
pub struct Poser<'a> {
    pub base: &'a Skeleton,
    pub limbs: Vec<Limb>,
    pub leg_m: f32,
}

impl<'a> Poser<'a> {
    pub fn new(base: &'a Skeleton, posing: &PosingSettings) -> Self {
        let limbs = base.limbs(posing);
        Self { leg_m: base.leg_length_m(&limbs), base, limbs }
    }

    /// Returns the limbs that can be pinned, which are those with a hinge.
    pub fn hinged(&self) -> impl Iterator<Item = &Limb> {
        self.limbs.iter().filter(|limb| limb.hinge.is_some())
    }

    /// Returns the skeleton in `pose`. The hips sink as far as a planted foot needs, and no pinned foot goes
    /// through the ground, so a pose that was made on one body holds on another.
    pub fn posed(&self, pose: &Pose) -> Skeleton {
        let (base, mut posed) = (self.base, self.base.clone());
        let move_of =
            |bone: usize| pose.moves_legs.get(&base.bones[bone].name).map(|it| *it * self.leg_m);
        let turned = |bone: usize| {
            let turn_deg = pose.turns_deg.get(&base.bones[bone].name).copied().unwrap_or_default();
            base.bones[bone].rotation * rotation_of(turn_deg)
        };
        for (index, bone) in base.bones.iter().enumerate() {
            let Some(parent) = bone.parent else { continue };
            let (carried, is_pinned) =
                (self.bone_move(&posed, parent), self.hinged().any(|limb| limb.end == index));
            let moved_m = move_of(index).filter(|_| !is_pinned).unwrap_or_default();
            posed.bones[index].position_m = carried.transform_point3(bone.position_m) + moved_m;
            posed.bones[index].rotation =
                (self.bone_turn(&posed, parent) * turned(index)).normalize();
        }
        let mut pins = Vec::new();
        for limb in self.hinged() {
            let Some(mut moved_m) = move_of(limb.end) else { continue };
            let turn = turned(limb.end) * base.bones[limb.end].rotation.inverse();
            if limb.is_leg {
                moved_m.y = moved_m.y.max(self.least_lift_m(limb, turn));
            }
            pins.push((limb, limb.reach_m(base) + moved_m, moved_m.y));
        }
        let sinking = |&(limb, goal_m, lift_m): &(&Limb, Vec3, f32)| {
            let planted = (1.0 - lift_m / (LIFTED_LEGS * self.leg_m)).clamp(0.0, 1.0);
            let (leg_m, span_m) = (posed.bones[limb.top].position_m - goal_m, self.span_m(limb));
            let height_m = (span_m * span_m - leg_m.xz().length_squared()).max(0.0).sqrt();
            f32::from(limb.is_leg) * planted * (leg_m.y - height_m)
        };
        let sunk_m =
            pins.iter().map(sinking).fold(0.0, f32::max).min(MOST_SINKING_LEGS * self.leg_m);
        posed.bones.iter_mut().skip(1).for_each(|bone| bone.position_m.y -= sunk_m);
        for (limb, goal_m, _) in pins {
            self.reach(&mut posed, limb, goal_m);
            if limb.has_free_end() {
                posed.turn_to(limb.end, turned(limb.end));
            }
        }
        for (index, socket) in base.sockets.iter().enumerate() {
            let (moved, turn) =
                (self.bone_move(&posed, socket.bone), self.bone_turn(&posed, socket.bone));
            posed.sockets[index].position_m = moved.transform_point3(socket.position_m);
            posed.sockets[index].rotation = (turn * socket.rotation).normalize();
        }
        posed
    }

    /// Returns the rotation that takes a bone from where the rig made it to where it is in `posed`.
    pub fn bone_turn(&self, posed: &Skeleton, bone: usize) -> Quat {
        posed.bones[bone].rotation * self.base.bones[bone].rotation.inverse()
    }

    /// Returns the whole transform that does so.
    pub fn bone_move(&self, posed: &Skeleton, bone: usize) -> Affine3A {
        posed.bones[bone].frame() * self.base.bones[bone].frame().inverse()
    }

    /// Returns how far a leg reaches, which is at least as far as it does where the rig made it.
    pub(super) fn span_m(&self, limb: &Limb) -> f32 {
        let now_m = self.base.bones[limb.top].position_m.distance(limb.reach_m(self.base));
        now_m.max(STRAIGHTEST * limb.lengths_m(self.base).iter().sum::<f32>())
    }

    /// Returns the least move upward at which a foot that is turned by `turn` stays out of the ground.
    fn least_lift_m(&self, leg: &Limb, turn: Quat) -> f32 {
        let (bones, ankle_m) = (&self.base.bones, leg.reach_m(self.base));
        let foot = if leg.has_free_end() { self.base.branch(leg.end) } else { Vec::new() };
        let points_m = foot.iter().map(|&it| bones[it].tip_m() - ankle_m).chain([Vec3::ZERO]);
        let lowest_m = |turn: Quat| points_m.clone().map(|it| (turn * it).y).fold(0.0, f32::min);
        // A foot that the rig has lifted may come down.
        let room_m = (ankle_m.y + lowest_m(Quat::IDENTITY) - 0.04 * self.leg_m).max(0.0);
        lowest_m(Quat::IDENTITY) - lowest_m(turn) - room_m
    }

    /// Returns the axis about which a limb's hinge bends further, in `posed`.
    pub fn hinge_axis(&self, posed: &Skeleton, limb: &Limb) -> Vec3 {
        let hinge = limb.hinge.unwrap_or(limb.end);
        let normal = |skeleton: &Skeleton| {
            let [top_m, hinge_m] = [limb.top, hinge].map(|it| skeleton.bones[it].position_m);
            let lower_m = limb.reach_m(skeleton) - hinge_m;
            (hinge_m - top_m).normalize_or_zero().cross(lower_m.normalize_or_zero())
        };
        // A straight leg bends its knee forward, and a straight arm its elbow back.
        let if_straight =
            self.base.bones[hinge].rotation * if limb.is_leg { Vec3::X } else { -Vec3::X };
        let usual = Some(normal(self.base)).filter(|it| it.length() > 0.03).unwrap_or(if_straight);
        let usual =
            self.bone_turn(posed, self.base.bones[hinge].parent.unwrap_or(0)) * usual.normalize();
        Some(normal(posed)).filter(|it| it.dot(usual) > 0.03).map_or(usual, Vec3::normalize)
    }

    /// Bends a limb's hinge, and swings its top, so that it comes as near to `goal_m` as it can.
    pub fn reach(&self, posed: &mut Skeleton, limb: &Limb, goal_m: Vec3) {
        let Some(hinge) = limb.hinge else { return };
        let [top_m, hinge_m] = [limb.top, hinge].map(|it| posed.bones[it].position_m);
        let [upper_m, lower_m] = limb.lengths_m(posed).map(|length_m| length_m.max(1e-6));
        let span_m = top_m.distance(goal_m).min(self.span_m(limb));
        let cosine =
            (span_m.powi(2) - upper_m.powi(2) - lower_m.powi(2)) / (2.0 * upper_m * lower_m);
        let bend_rad = cosine.clamp(-1.0, 1.0).acos().min(MOST_BEND_DEG.to_radians());
        let upper = (hinge_m - top_m).normalize_or(Vec3::NEG_Y);
        let across = self.hinge_axis(posed, limb).cross(upper).normalize_or_zero();
        let lower = upper * bend_rad.cos() + across * bend_rad.sin();
        posed.turn_branch(hinge, arc(limb.reach_m(posed) - hinge_m, lower));
        posed.turn_branch(limb.top, arc(limb.reach_m(posed) - top_m, goal_m - top_m));
    }

    /// Returns the pose that gives `posed`, with every leg pinned.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn pose_of(&self, posed: &Skeleton) -> Pose {
        let (mut pose, base) = (Pose::default(), self.base);
        for (index, bone) in base.bones.iter().enumerate().filter(|(_, it)| !it.is_worn) {
            let Some(parent) = bone.parent else { continue };
            let (own, leg) =
                (&posed.bones[index], self.hinged().find(|it| it.is_leg && it.end == index));
            let carried = match leg {
                Some(leg) if leg.has_free_end() => bone.rotation,
                _ => self.bone_turn(posed, parent) * bone.rotation,
            };
            pose.turns_deg.insert(bone.name.clone(), turn_deg_of(carried.inverse() * own.rotation));
            let moved_m = match leg {
                Some(leg) => leg.reach_m(posed) - leg.reach_m(base),
                None => {
                    own.position_m - self.bone_move(posed, parent).transform_point3(bone.position_m)
                }
            };
            if leg.is_some() || moved_m.length() > 1e-3 * self.leg_m {
                pose.moves_legs.insert(bone.name.clone(), moved_m / self.leg_m);
            }
        }
        pose.rounded()
    }
}

/// Returns the least rotation that takes the direction of `from` to that of `to`.
pub fn arc(from: Vec3, to: Vec3) -> Quat {
    let Some((from, to)) = from.try_normalize().zip(to.try_normalize()) else {
        return Quat::IDENTITY;
    };
    // glam's own arc rounds angles under about a twentieth of a degree to none, which lets a foot slide.
    let (axis, rest) = (from.cross(to), 1.0 + from.dot(to));
    if rest > 1e-4 {
        Quat::from_vec4(axis.extend(rest)).normalize()
    } else {
        Quat::from_rotation_arc(from, to)
    }
}

impl Skeleton {
    /// Turns a bone, and all that are below it, about its joint. `turn` is in the figure's axes.
    pub fn turn_branch(&mut self, top: usize, turn: Quat) {
        let pivot_m = self.bones[top].position_m;
        for index in self.branch(top) {
            let bone = &mut self.bones[index];
            bone.position_m = pivot_m + turn * (bone.position_m - pivot_m);
            bone.rotation = (turn * bone.rotation).normalize();
        }
    }

    /// Does the same, so that the bone has this rotation.
    pub fn turn_to(&mut self, top: usize, rotation: Quat) {
        self.turn_branch(top, rotation * self.bones[top].rotation.inverse());
    }
}
