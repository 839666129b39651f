//! Draws the Pose tool's handles, joints and rings, and finds the one that is under the pointer.

use egui::{Color32, Pos2, Vec2, vec2};
use glam::Vec3;

use super::handles::{RING_POINTS, RING_REACH_POINTS, RingPoint};
use crate::knob::name::place_label;
use crate::rig::{HandPosing, PoseHandle, Skeleton};
use crate::studio::pages::figure::overlays::{AXES, Overlay};
use crate::studio::widgets::theme;

/// The pointer takes what is within this distance.
const REACH_POINTS: f32 = 13.0;
/// The handle of the whole figure lies this far below the lowest bone, clear of the feet.
const BELOW_POINTS: Vec2 = vec2(0.0, 30.0);
const RING_NAMES: [&str; 3] = ["Bend", "Twist", "Tilt"];

/// What the pointer can be on.
#[derive(Clone, Copy, PartialEq)]
pub enum PoseTarget {
    Handle(PoseHandle),
    /// The joint of a bone that has no handle.
    Joint(usize),
    /// One of a bone's rings. A drag by `per_rad` turns the bone by one radian.
    Ring {
        bone: usize,
        index: usize,
        axis: Vec3,
        per_rad: Vec2,
    },
}

impl PoseTarget {
    pub fn bone(self) -> usize {
        match self {
            Self::Handle(handle) => handle.bone(),
            Self::Joint(bone) | Self::Ring { bone, .. } => bone,
        }
    }

    fn label(self, skeleton: &Skeleton) -> String {
        let bone = place_label(&skeleton.bones[self.bone()].name);
        match self {
            Self::Handle(PoseHandle::Whole) => "The whole figure".into(),
            Self::Ring { index, .. } => {
                format!("{} the {}", RING_NAMES[index], bone.to_lowercase())
            }
            _ => bone,
        }
    }
}

/// The targets of one frame, each with its place on the screen. A ring has one for each of its steps.
pub struct PoseTargets<'a> {
    overlay: &'a Overlay<'a>,
    skeleton: &'a Skeleton,
    points: Vec<(PoseTarget, Pos2)>,
    rings: Vec<Vec<(PoseTarget, Pos2)>>,
}

impl<'a> PoseTargets<'a> {
    /// `selected` is the bone whose rings are shown.
    pub fn new(overlay: &'a Overlay, posing: &'a HandPosing, selected: Option<usize>) -> Self {
        let (skeleton, handles) = (&posing.start, posing.handles());
        let handle = |&handle: &PoseHandle| {
            let below = if handle == PoseHandle::Whole { BELOW_POINTS } else { Vec2::ZERO };
            (PoseTarget::Handle(handle), overlay.on_screen(handle.point_m(skeleton)) + below)
        };
        let joints = posing.joints().filter(|&bone| handles.iter().all(|it| it.bone() != bone));
        let joints = joints.map(|bone| {
            (PoseTarget::Joint(bone), overlay.on_screen(skeleton.bones[bone].position_m))
        });
        let points = handles.iter().map(handle).chain(joints).collect();
        let rings = selected.into_iter().flat_map(|bone| {
            let middle_m = skeleton.bones[bone].position_m;
            let ring = move |(index, axis): (usize, Option<Vec3>)| {
                let axis = axis?;
                let target = |RingPoint { at, per_rad }| {
                    (PoseTarget::Ring { bone, index, axis, per_rad }, at)
                };
                Some(overlay.ring(middle_m, axis, RING_POINTS).into_iter().map(target).collect())
            };
            posing.ring_axes(bone).into_iter().enumerate().filter_map(ring)
        });
        Self { overlay, skeleton, points, rings: rings.collect() }
    }

    /// Returns what the pointer is on. A handle wins over a joint that is about as near.
    pub fn at(&self, pointer: Pos2) -> Option<PoseTarget> {
        let share_of_reach = |&(target, at): &(PoseTarget, Pos2)| {
            let reach = match target {
                PoseTarget::Handle(PoseHandle::Hinge(_)) | PoseTarget::Joint(_) => {
                    0.7 * REACH_POINTS
                }
                PoseTarget::Handle(_) => REACH_POINTS,
                PoseTarget::Ring { .. } => RING_REACH_POINTS,
            };
            (target, at.distance(pointer) / reach)
        };
        let all = self.points.iter().chain(self.rings.iter().flatten()).map(share_of_reach);
        all.filter(|it| it.1 < 1.0).min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    }

    /// Draws them all. `hot` is the one that is pointed at or dragged.
    pub fn show(&self, hot: Option<PoseTarget>) {
        let name = |target: PoseTarget, at: Pos2| {
            self.overlay.name_handle(at, &target.label(self.skeleton))
        };
        for ring in &self.rings {
            let PoseTarget::Ring { index, .. } = ring[0].0 else { continue };
            let is_hot = matches!(hot, Some(PoseTarget::Ring { index: own, .. }) if own == index);
            self.overlay.handle_line(
                ring.iter().map(|it| it.1).collect(),
                if is_hot { 4.0 } else { 2.0 },
                AXES[index],
            );
            let (target, at) = ring[ring.len() / 8];
            name(target, at);
        }
        for &(target, at) in self.points.iter().rev() {
            let color = if hot == Some(target) { Color32::WHITE } else { theme::GRAB };
            match target {
                PoseTarget::Handle(PoseHandle::Whole) => {
                    let corners =
                        [vec2(0.0, -8.0), vec2(12.0, 0.0), vec2(0.0, 8.0), vec2(-12.0, 0.0)];
                    self.overlay.handle_polygon(at, &corners, color);
                }
                PoseTarget::Handle(PoseHandle::Hinge(_)) => self.overlay.dot(at, 4.5, color),
                PoseTarget::Handle(_) => self.overlay.dot(at, 7.5, color),
                _ => self.overlay.dot(at, if hot == Some(target) { 4.5 } else { 3.0 }, theme::TEXT),
            }
            name(target, at);
        }
        hot.into_iter().for_each(|target| self.overlay.label_pointer(&target.label(self.skeleton)));
    }
}
