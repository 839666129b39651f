//! Draws the Pose tool's handles, joints and rings, and finds the one that is under the pointer.

use std::f32::consts::TAU;

use egui::{Align2, Color32, Pos2, Rect, Stroke, Vec2, vec2};
use glam::{Quat, Vec3};

use crate::knob::name::place_label;
use crate::rig::{HandPosing, PoseHandle, Skeleton};
use crate::studio::pages::figure::overlays::{AXES, Overlay};
use crate::studio::widgets::controls::{badge, describe};
use crate::studio::widgets::theme;

const RING_POINTS: f32 = 54.0;
const RING_STEPS: u16 = 64;
/// The pointer takes what is within this distance.
const REACH_POINTS: f32 = 13.0;
const RING_REACH_POINTS: f32 = 7.0;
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
            let m_per_point = overlay.camera.depth_m(middle_m) / overlay.camera.focal_px
                * overlay.ui.pixels_per_point();
            let ring = move |(index, axis): (usize, Option<Vec3>)| {
                let axis = axis?;
                let spoke_m = axis.any_orthonormal_vector() * RING_POINTS * m_per_point;
                let at = |angle_rad: f32| {
                    overlay.on_screen(middle_m + Quat::from_axis_angle(axis, angle_rad) * spoke_m)
                };
                let step = |step: u16| {
                    let angle_rad = TAU * f32::from(step) / f32::from(RING_STEPS);
                    let per_rad = (at(angle_rad + 0.05) - at(angle_rad - 0.05)).normalized()
                        * 1.5
                        * RING_POINTS;
                    (PoseTarget::Ring { bone, index, axis, per_rad }, at(angle_rad))
                };
                Some((0..=RING_STEPS).map(step).collect())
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
        let (ui, painter) = (self.overlay.ui, self.overlay.painter());
        let name = |target: PoseTarget, at: Pos2| {
            let (rect, label) =
                (Rect::from_center_size(at, Vec2::splat(4.0)), target.label(self.skeleton));
            let response =
                ui.interact(rect, ui.scope_id().with(("handle", &label)), egui::Sense::hover());
            describe(&response, egui::Role::Button, format!("Handle: {label}"));
        };
        for ring in &self.rings {
            let PoseTarget::Ring { index, .. } = ring[0].0 else { continue };
            let is_hot = matches!(hot, Some(PoseTarget::Ring { index: own, .. }) if own == index);
            let line = Vec::from_iter(ring.iter().map(|it| it.1));
            painter.line(line.clone(), (4.0, theme::WINDOW.gamma_multiply(0.6)));
            painter.line(line, (if is_hot { 4.0 } else { 2.0 }, AXES[index]));
            let (target, at) = ring[ring.len() / 8];
            name(target, at);
        }
        for &(target, at) in self.points.iter().rev() {
            let color = if hot == Some(target) { Color32::WHITE } else { theme::GRAB };
            match target {
                PoseTarget::Handle(PoseHandle::Whole) => {
                    let corners =
                        [vec2(0.0, -8.0), vec2(12.0, 0.0), vec2(0.0, 8.0), vec2(-12.0, 0.0)];
                    let edge = Stroke::new(1.0, theme::WINDOW);
                    painter.add(egui::Shape::convex_polygon(
                        corners.map(|it| at + it).into(),
                        color,
                        edge,
                    ));
                }
                PoseTarget::Handle(PoseHandle::Hinge(_)) => self.overlay.dot(at, 4.5, color),
                PoseTarget::Handle(_) => self.overlay.dot(at, 7.5, color),
                _ => self.overlay.dot(at, if hot == Some(target) { 4.5 } else { 3.0 }, theme::TEXT),
            }
            name(target, at);
        }
        if let Some((target, at)) = hot.zip(ui.ctx().pointer_latest_pos()) {
            let label = target.label(self.skeleton);
            badge(
                ui,
                self.overlay.rect,
                Align2::LEFT_TOP,
                at + vec2(16.0, 14.0),
                &label,
                theme::GRAB,
            );
        }
    }
}
