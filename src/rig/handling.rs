//! Makes the pose that follows from dragging a handle, or from turning one bone, within the joints' limits.
//! The feet that are not being moved stay planted.

use glam::{Quat, Vec3};

use super::posing::{MOST_BEND_DEG, arc};
use super::{Limb, Poser, Skeleton};
use crate::knob::pose::Pose;
use crate::knob::posing::{JointLimit, PosingSettings};

/// The first bone below the root, which carries all the others.
pub(super) const HIPS: usize = 1;
/// A girdle takes this share of its limb's swing.
const GIRDLE_SHARE: f32 = 0.16;
/// Where the left elbow points when nothing else decides it: outward, down and back.
const ELBOW_WAY: Vec3 = Vec3::new(0.62, -0.55, -0.56);
const BENDING_ROUNDS: usize = 40;

/// What an artist can drag.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PoseHandle {
    /// A hand, a foot, the head, or the tip of a tail.
    End(Limb),
    /// An elbow or a knee, which swings round while its limb's end holds still.
    Hinge(Limb),
    Hips,
    /// The whole figure, with its feet.
    Whole,
}

/// A figure in the pose from which a gesture starts.
pub struct HandPosing<'a> {
    pub poser: Poser<'a>,
    pub(super) posing: &'a PosingSettings,
    pub start: Skeleton,
}

impl PoseHandle {
    /// Returns the bone whose rings a click on the handle shows.
    pub fn bone(self) -> usize {
        match self {
            Self::End(limb) => limb.end,
            Self::Hinge(limb) => limb.hinge.unwrap_or(limb.end),
            Self::Hips | Self::Whole => HIPS,
        }
    }

    pub fn point_m(self, skeleton: &Skeleton) -> Vec3 {
        let bone = &skeleton.bones[self.bone()];
        match self {
            Self::End(limb) if limb.hinge.is_some() => limb.reach_m(skeleton),
            Self::End(_) => bone.position_m.lerp(bone.tip_m(), 0.7),
            Self::Hinge(_) | Self::Hips => bone.position_m,
            Self::Whole => {
                let heights_m = skeleton.bones[HIPS..].iter().map(|it| it.tip_m().y.max(0.0));
                bone.position_m.with_y(heights_m.fold(bone.position_m.y, f32::min))
            }
        }
    }
}

impl<'a> HandPosing<'a> {
    /// `base` must have a bone besides its root.
    pub fn new(base: &'a Skeleton, posing: &'a PosingSettings, pose: &Pose) -> Self {
        let poser = Poser::new(base, posing);
        Self { start: poser.posed(pose), poser, posing }
    }

    pub fn handles(&self) -> Vec<PoseHandle> {
        let ends = self.poser.limbs.iter().copied().map(PoseHandle::End);
        let hinges =
            self.poser.hinged().filter(|limb| limb.has_free_end()).copied().map(PoseHandle::Hinge);
        ends.chain([PoseHandle::Hips, PoseHandle::Whole]).chain(hinges).collect()
    }

    /// Returns the bones that can be turned by hand.
    pub fn joints(&self) -> impl Iterator<Item = usize> {
        (HIPS..self.start.bones.len()).filter(|&bone| self.limit(bone).is_some())
    }

    fn limit(&self, bone: usize) -> Option<JointLimit> {
        self.posing.limit(&self.start.bones[bone].name)
    }

    /// Returns the limb that bends at this bone, if the bone can do nothing else.
    fn hinged_at(&self, bone: usize) -> Option<&Limb> {
        let is_plain = self.limit(bone).is_some_and(|JointLimit(_, twist_deg)| twist_deg == 0);
        self.poser.hinged().find(|limb| is_plain && limb.hinge == Some(bone))
    }

    /// Returns the axes about which a bone can turn, in the figure's space: its own x, y and z.
    pub fn ring_axes(&self, bone: usize) -> [Option<Vec3>; 3] {
        if let Some(limb) = self.hinged_at(bone) {
            return [Some(self.poser.hinge_axis(&self.start, limb)), None, None];
        }
        let twists = self.limit(bone).is_some_and(|JointLimit(_, twist_deg)| twist_deg > 0);
        Vec3::AXES
            .map(|axis| (twists || axis != Vec3::Y).then(|| self.start.bones[bone].rotation * axis))
    }

    /// Turns a bone back as far as its limit needs. A turn that the gesture started with may stay.
    fn keep_within_limit(&self, posed: &mut Skeleton, bone: usize) {
        let JointLimit(swing_deg, twist_deg) = self.limit(bone).unwrap_or(JointLimit(0, 0));
        let base = &self.poser.base.bones[bone];
        let unturned =
            |it: &Skeleton| self.poser.bone_turn(it, base.parent.unwrap_or(0)) * base.rotation;
        let split = |it: &Skeleton| {
            let turn = unturned(it).inverse() * it.bones[bone].rotation;
            let swing = arc(Vec3::Y, turn * Vec3::Y);
            [swing, swing.inverse() * turn]
                .map(|it| if it.w < 0.0 { -it } else { it }.to_scaled_axis())
        };
        let (now, at_start) = (split(posed), split(&self.start));
        let within = |at: usize, most_deg: u8| {
            let most_rad = f32::from(most_deg).to_radians().max(at_start[at].length());
            Quat::from_scaled_axis(now[at].clamp_length_max(most_rad))
        };
        posed.turn_to(bone, unturned(posed) * within(0, swing_deg) * within(1, twist_deg));
    }

    /// Returns the skeleton with one bone turned about one of its [`Self::ring_axes`].
    pub fn turned(&self, bone: usize, axis: Vec3, angle_rad: f32) -> Skeleton {
        let mut posed = self.start.clone();
        if let Some(limb) = self.hinged_at(bone) {
            let [top_m, hinge_m] = [limb.top, bone].map(|it| posed.bones[it].position_m);
            let bend_rad = (hinge_m - top_m).angle_between(limb.reach_m(&posed) - hinge_m);
            let angle_rad =
                (bend_rad + angle_rad).max(0.0).min(MOST_BEND_DEG.to_radians()) - bend_rad;
            posed.turn_branch(
                bone,
                Quat::from_axis_angle(axis, if angle_rad.is_finite() { angle_rad } else { 0.0 }),
            );
        } else {
            posed.turn_branch(bone, Quat::from_axis_angle(axis, angle_rad));
            self.keep_within_limit(&mut posed, bone);
        }
        self.replanted(posed, bone)
    }

    /// Returns the skeleton with one bone swung, so that its tip goes toward a point `moved_m` from where it is.
    pub fn aimed(&self, bone: usize, moved_m: Vec3) -> Skeleton {
        let along_m = self.start.bones[bone].tip_m() - self.start.bones[bone].position_m;
        let (axis, angle_rad) = arc(along_m, along_m + moved_m).to_axis_angle();
        self.turned(bone, axis, angle_rad)
    }

    /// Returns the skeleton with a handle moved by `moved_m`, or as far that way as it goes.
    pub fn dragged(&self, handle: PoseHandle, moved_m: Vec3) -> Skeleton {
        let (mut posed, goal_m) = (self.start.clone(), handle.point_m(&self.start) + moved_m);
        let shift = |posed: &mut Skeleton, by_m: Vec3| {
            posed.bones[HIPS..].iter_mut().for_each(|bone| bone.position_m += by_m);
        };
        match handle {
            PoseHandle::Whole => {
                shift(&mut posed, moved_m.with_y(moved_m.y.max(-self.lift_m())));
                return posed;
            }
            PoseHandle::Hips => shift(&mut posed, self.within_the_legs_reach(moved_m)),
            PoseHandle::Hinge(limb) => {
                self.swivel(&mut posed, &limb, goal_m - self.start.bones[limb.top].position_m, 1.0);
                self.keep_within_limit(&mut posed, limb.top);
            }
            PoseHandle::End(limb) if limb.hinge.is_none() => self.bend(&mut posed, &limb, goal_m),
            PoseHandle::End(limb) => self.stretch(&mut posed, &limb, goal_m),
        }
        if let PoseHandle::End(limb) | PoseHandle::Hinge(limb) = handle
            && limb.is_leg
            && limb.has_free_end()
        {
            posed.turn_to(limb.end, self.start.bones[limb.end].rotation);
            self.keep_within_limit(&mut posed, limb.end);
        }
        self.replanted(posed, handle.bone())
    }

    fn legs(&self) -> impl Iterator<Item = &Limb> {
        self.poser.hinged().filter(|limb| limb.is_leg)
    }

    /// Returns how far the lowest foot is above where the rig put it.
    fn lift_m(&self) -> f32 {
        let lift_m = |leg: &Limb| leg.reach_m(&self.start).y - leg.reach_m(self.poser.base).y;
        self.legs().map(lift_m).reduce(f32::min).map_or(f32::INFINITY, |it| it.max(0.0))
    }

    /// Returns the move of the hips that is nearest to `moved_m`, and that leaves every foot where it is.
    fn within_the_legs_reach(&self, mut moved_m: Vec3) -> Vec3 {
        let lowest_m = 0.12 * self.poser.leg_m - self.start.bones[HIPS].position_m.y;
        moved_m.y = moved_m.y.max(lowest_m.min(0.0));
        for leg in (0..8).flat_map(|_| self.legs()) {
            let leg_m = self.start.bones[leg.top].position_m - leg.reach_m(&self.start);
            moved_m = (leg_m + moved_m)
                .clamp_length_max(self.poser.span_m(leg).max(leg_m.length()))
                - leg_m;
        }
        moved_m
    }

    /// Puts back the foot of each leg that `moved` is no part of.
    fn replanted(&self, mut posed: Skeleton, moved: usize) -> Skeleton {
        let is_other =
            |leg: &&Limb| !self.start.branch(leg.girdle.unwrap_or(leg.top)).contains(&moved);
        let planted = Vec::from_iter(self.legs().filter(is_other));
        let over_m = |leg: &&Limb| {
            posed.bones[leg.top].position_m.distance(leg.reach_m(&self.start))
                - self.poser.span_m(leg)
        };
        // The hips sink, if a leg would otherwise be too short.
        let sunk_m = planted.iter().map(over_m).fold(0.0, f32::max);
        posed.bones[HIPS..].iter_mut().for_each(|bone| bone.position_m.y -= 1.05 * sunk_m);
        planted.into_iter().for_each(|leg| self.plant(&mut posed, leg, &self.start));
        posed
    }

    /// Bends a leg so that its foot is as it is in `model`.
    pub(super) fn plant(&self, posed: &mut Skeleton, leg: &Limb, model: &Skeleton) {
        self.poser.reach(posed, leg, leg.reach_m(model));
        if leg.has_free_end() {
            posed.turn_to(leg.end, model.bones[leg.end].rotation);
        }
    }

    /// Swings a limb about the line through its ends, `share` of the way until its hinge points along `way`.
    fn swivel(&self, posed: &mut Skeleton, limb: &Limb, way: Vec3, share: f32) {
        let axis = (limb.reach_m(posed) - posed.bones[limb.top].position_m).normalize_or(Vec3::Y);
        let (from, to) =
            (axis.cross(self.poser.hinge_axis(posed, limb)), way.reject_from_normalized(axis));
        let angle_rad = from.cross(to).dot(axis).atan2(from.dot(to));
        posed.turn_branch(limb.top, Quat::from_axis_angle(axis, share * angle_rad));
    }

    /// Moves the end of a limb that has a hinge.
    fn stretch(&self, posed: &mut Skeleton, limb: &Limb, goal_m: Vec3) {
        let (top_m, from_m) = (posed.bones[limb.top].position_m, limb.reach_m(posed));
        if let Some(girdle) = limb.girdle {
            let swing = arc(from_m - top_m, goal_m - top_m);
            posed.turn_branch(girdle, Quat::IDENTITY.slerp(swing, GIRDLE_SHARE));
            self.keep_within_limit(posed, girdle);
        }
        self.poser.reach(posed, limb, goal_m);
        if !limb.is_leg {
            // The further the hand goes, the more the elbow gives up the way in which it pointed.
            let (base, share) =
                (&self.poser.base.bones, from_m.distance(goal_m) / self.poser.span_m(limb));
            let trunk = self
                .poser
                .bone_turn(posed, base[limb.girdle.unwrap_or(limb.top)].parent.unwrap_or(0));
            let way =
                trunk * (ELBOW_WAY * Vec3::new(base[limb.top].position_m.x.signum(), 1.0, 1.0));
            self.swivel(posed, limb, way, share.min(1.0));
        }
        self.keep_within_limit(posed, limb.top);
    }

    /// Bends a limb all along, a little at each joint in turn, toward `goal_m`.
    fn bend(&self, posed: &mut Skeleton, limb: &Limb, goal_m: Vec3) {
        let row = Vec::from_iter(posed.ancestry(limb.end).take_while(|&bone| bone >= limb.top));
        let span_m = posed.bones[limb.top]
            .position_m
            .distance(PoseHandle::End(*limb).point_m(posed))
            .max(1e-6);
        for &bone in (0..BENDING_ROUNDS).flat_map(|_| &row) {
            let (joint_m, end_m) =
                (posed.bones[bone].position_m, PoseHandle::End(*limb).point_m(posed));
            // A joint that is near the end would have to turn far to do little, so it takes less.
            let share = 0.25 * (joint_m.distance(end_m) / span_m).min(1.0).powi(3);
            posed.turn_branch(
                bone,
                Quat::IDENTITY.slerp(arc(end_m - joint_m, goal_m - joint_m), share),
            );
            self.keep_within_limit(posed, bone);
        }
    }
}
