//! Poses a figure's skeleton as its partners are in each frame of an animation.
//!
//! Each bone turns as its partner has turned from its rest. The arms and legs of a figure that stands on two
//! legs are first aimed as their partners rest, so a T pose and an A pose give the same result. The hips and
//! the feet go where their partners do, at the scale of the legs, and the legs bend to reach the feet.

use glam::{Mat3, Quat, Vec2, Vec3};

use super::grounding::{self, RetargetedFrame};
use super::source::{AnimationFile, NodePlace};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::rig::{Limb, Poser, arc};

pub struct Retargeter<'a> {
    poser: &'a Poser<'a>,
    partners: &'a [Option<usize>],
    /// The rotation from the file's axes to the figure's, and the figure's metres in each of the file's units.
    axes: Quat,
    scale: f32,
    /// The nodes at rest, in the figure's axes and metres.
    rest: Vec<NodePlace>,
    rests_on_ground: bool,
    legs: Vec<MatchedLeg>,
    /// For each bone, the rotation that aims it as its partner rests.
    aims: Vec<Quat>,
}

/// A leg, with the partners of its top and its end.
struct MatchedLeg {
    limb: Limb,
    top: usize,
    end: usize,
    /// Its length in the file's units.
    length: f32,
}

/// Returns the axis that is nearest to `direction`. Every tool keeps a rest pose square to its axes.
fn nearest_axis(direction: Vec3) -> Vec3 {
    let axis = Vec3::AXES[direction.abs().max_position()];
    axis * axis.dot(direction).signum()
}

impl<'a> Retargeter<'a> {
    pub fn new(
        file: &AnimationFile,
        poser: &'a Poser,
        partners: &'a [Option<usize>],
    ) -> Fallible<Self> {
        let (base, rest) = (poser.base, file.rest());
        let leg = |limb: &Limb| {
            let [top, hinge, end] = [limb.top, limb.hinge?, limb.end].map(|it| partners[it]);
            let [top_at, hinge_at, end_at] = [top?, hinge?, end?].map(|it| rest[it].position);
            let length = top_at.distance(hinge_at) + hinge_at.distance(end_at);
            (limb.is_leg && limb.has_free_end() && length > 0.0).then_some(MatchedLeg {
                limb: *limb,
                top: top?,
                end: end?,
                length,
            })
        };
        let legs = Vec::from_iter(poser.hinged().filter_map(leg));
        let pairs = Vec::from_iter(
            (1..base.bones.len())
                .filter_map(|it| Some((base.bones[it].position_m, rest[partners[it]?].position))),
        );
        if pairs.len() < 2.min(base.bones.len() - 1) {
            return Err(Diagnostic::error(
                "Hardly any of this file's bones match the figure's. Say which are partners.",
            ));
        }
        let (ours, theirs) =
            pairs.iter().fold((Vec3::ZERO, Vec3::ZERO), |sum, it| (sum.0 + it.0, sum.1 + it.1));
        let centred = Vec::from_iter(
            pairs
                .iter()
                .map(|it| (it.0 - ours / pairs.len() as f32, it.1 - theirs / pairs.len() as f32)),
        );
        // Each of these is the file's direction in which the partners spread as the bones do along one axis.
        let along = |axis: Vec3| {
            centred.iter().map(|(ours, theirs)| ours.dot(axis) * *theirs).sum::<Vec3>()
        };
        let by_legs: Vec3 =
            legs.iter().map(|leg| rest[leg.top].position - rest[leg.end].position).sum();
        let up = nearest_axis(
            by_legs.try_normalize().or(along(Vec3::Y).try_normalize()).unwrap_or(Vec3::Y),
        );
        let level = |direction: Vec3| direction.reject_from_normalized(up);
        let left = (level(along(Vec3::X)) + up.cross(level(along(Vec3::Z)))).try_normalize();
        let left = left.map_or(up.any_orthonormal_vector(), nearest_axis);
        let axes = Quat::from_mat3(&Mat3::from_cols(left, up, left.cross(up))).inverse();
        let spread = centred
            .iter()
            .fold((0.0, 0.0), |sum, it| (sum.0 + it.0.length(), sum.1 + it.1.length()));
        let by_legs = legs.iter().fold((0.0, 0.0), |sum, it| {
            (sum.0 + it.limb.lengths_m(base).iter().sum::<f32>(), sum.1 + it.length)
        });
        let (ours_m, theirs) = if legs.is_empty() { spread } else { by_legs };
        let scale = if theirs > 0.0 { ours_m / theirs } else { 1.0 };
        let (rests_on_ground, aims) = (file.rests_on_ground, Vec::new());
        let mut this =
            Self { poser, partners, axes, scale, rest: Vec::new(), rests_on_ground, legs, aims };
        this.rest = this.converted(&rest);
        this.aims = this.aims_at_rest();
        Ok(this)
    }

    fn converted(&self, places: &[NodePlace]) -> Vec<NodePlace> {
        let place = |it: &NodePlace| NodePlace {
            position: self.axes * it.position * self.scale,
            rotation: self.axes * it.rotation,
        };
        places.iter().map(place).collect()
    }

    fn is_biped(&self) -> bool {
        self.legs.len() == 2
    }

    fn aims_at_rest(&self) -> Vec<Quat> {
        let (base, mut aimed) = (self.poser.base, self.poser.base.clone());
        for limb in self.poser.hinged().filter(|_| self.is_biped()) {
            let hinge = limb.hinge.unwrap_or(limb.end);
            for (bone, next) in [(limb.top, hinge), (hinge, limb.end)] {
                let Some((from, to)) = self.partners[bone].zip(self.partners[next]) else {
                    continue;
                };
                let own_m = aimed.bones[next].position_m - aimed.bones[bone].position_m;
                aimed.turn_branch(
                    bone,
                    arc(own_m, self.rest[to].position - self.rest[from].position),
                );
            }
            if limb.is_leg {
                aimed.turn_to(limb.end, base.bones[limb.end].rotation);
            }
        }
        (0..base.bones.len()).map(|bone| self.poser.bone_turn(&aimed, bone)).collect()
    }

    /// Returns where a leg's top and its end would be in the file, if the figure there stood as this one does.
    /// `ankle_m` is the height of an ankle that stands on the file's ground.
    fn standing_m(&self, leg: &MatchedLeg, ankle_m: f32) -> [Vec3; 2] {
        let [top_m, end_m] = [leg.top, leg.end].map(|it| self.rest[it].position);
        if !self.is_biped() {
            return [top_m, end_m].map(|it| it + Vec3::Y * (ankle_m - end_m.y));
        }
        let own_m =
            self.poser.base.bones[leg.limb.top].position_m - leg.limb.reach_m(self.poser.base);
        [top_m.with_y(ankle_m + own_m.y), top_m.with_y(ankle_m) - own_m.with_y(0.0)]
    }

    pub fn motion(&self, frames: &[Vec<NodePlace>]) -> Vec<RetargetedFrame> {
        let mut frames = Vec::from_iter(frames.iter().map(|frame| self.converted(frame)));
        let mut lowest_m = None;
        if !self.rests_on_ground {
            self.start_at_rest(&mut frames);
            let lower_ankle = |frame: &Vec<NodePlace>| {
                self.legs.iter().map(|it| frame[it.end].position.y).fold(f32::INFINITY, f32::min)
            };
            let mut ankles_m = Vec::from_iter(frames.iter().map(lower_ankle));
            ankles_m.sort_by(f32::total_cmp);
            lowest_m = Some(ankles_m[ankles_m.len() / 4]);
        }
        let standing = |leg: &MatchedLeg| {
            self.standing_m(leg, lowest_m.unwrap_or(self.rest[leg.end].position.y))
        };
        let standing_m = Vec::from_iter(self.legs.iter().map(standing));
        let mut frames = Vec::from_iter(frames.iter().map(|frame| self.frame(frame, &standing_m)));
        if self.is_biped() && self.is_stockier() {
            grounding::lay_down(self.poser, &mut frames);
        }
        frames.iter_mut().for_each(|frame| grounding::lift_ends(self.poser, &mut frame.skeleton));
        frames
    }

    /// Whether the file's figure has far more trunk for its legs than this one has.
    fn is_stockier(&self) -> bool {
        let pairs = self.partners.iter().zip(&self.poser.base.bones);
        let heights_m = pairs.filter_map(|(node, bone)| {
            Some(Vec2::new(bone.position_m.y, self.rest[(*node)?].position.y))
        });
        let highest_m = heights_m.fold(Vec2::ZERO, Vec2::max);
        highest_m.y > 1.25 * highest_m.x
    }

    /// Moves and turns a captured take, so that it starts over the rest pose and faces forward on the whole.
    fn start_at_rest(&self, frames: &mut [Vec<NodePlace>]) {
        let Some(top) = self.partners.iter().flatten().copied().next() else { return };
        let facing = |frame: &Vec<NodePlace>| {
            frame[top].rotation * self.rest[top].rotation.inverse() * Vec3::Z
        };
        let facing: Vec3 = frames.iter().map(facing).sum();
        let (turn, start_m) =
            (Quat::from_rotation_y(-facing.x.atan2(facing.z)), frames[0][top].position.with_y(0.0));
        for place in frames.iter_mut().flatten() {
            place.position =
                turn * (place.position - start_m) + self.rest[top].position.with_y(0.0);
            place.rotation = turn * place.rotation;
        }
    }

    fn frame(&self, nodes: &[NodePlace], standing_m: &[[Vec3; 2]]) -> RetargetedFrame {
        let (base, mut skeleton) = (self.poser.base, self.poser.base.clone());
        for (bone, partner) in self.partners.iter().enumerate().skip(1) {
            let Some(node) = *partner else { continue };
            let turn = nodes[node].rotation * self.rest[node].rotation.inverse();
            skeleton.turn_to(bone, turn * self.aims[bone] * base.bones[bone].rotation);
        }
        // The tops of the legs go where their partners' are, on average.
        let legs = self.legs.iter().zip(standing_m);
        let miss_m = |(leg, [top_m, _]): (&MatchedLeg, &[Vec3; 2])| {
            let own_m =
                skeleton.bones[leg.limb.top].position_m - base.bones[leg.limb.top].position_m;
            nodes[leg.top].position - *top_m - own_m
        };
        let shift_m = match self.partners[1].filter(|_| self.legs.is_empty()) {
            Some(top) => nodes[top].position - self.rest[top].position,
            None => legs.clone().map(miss_m).sum::<Vec3>() / self.legs.len().max(1) as f32,
        };
        skeleton.bones.iter_mut().skip(1).for_each(|bone| bone.position_m += shift_m);
        let goal = |(leg, [_, end_m]): (&MatchedLeg, &[Vec3; 2])| {
            (leg.limb, leg.limb.reach_m(base) + nodes[leg.end].position - *end_m)
        };
        RetargetedFrame { skeleton, goals_m: legs.map(goal).collect() }
    }
}
