//! What the handles of several tools share: rings to turn things by, and names for a screen reader.

use std::f32::consts::TAU;

use egui::{Align2, Color32, Pos2, Rect, Vec2, vec2};
use glam::{Quat, Vec3};

use crate::studio::pages::figure::overlays::Overlay;
use crate::studio::widgets::controls::{badge, describe};
use crate::studio::widgets::theme;

pub const RING_POINTS: f32 = 54.0;
pub const RING_REACH_POINTS: f32 = 7.0;
const RING_STEPS: u16 = 96;

/// One point of a ring. A drag from there by `per_rad` turns by one radian.
#[derive(Clone, Copy)]
pub struct RingPoint {
    pub at: Pos2,
    pub per_rad: Vec2,
}

/// Returns the angle by which a drag on a ring turns.
pub fn turned_rad(per_rad: Vec2, dragged: Vec2) -> f32 {
    dragged.dot(per_rad) / per_rad.length_sq().max(1.0)
}

impl Overlay<'_> {
    /// Returns how many metres one point of the screen covers there.
    pub fn m_per_point(&self, point_m: Vec3) -> f32 {
        self.camera.depth_m(point_m) / self.camera.focal_px * self.ui.pixels_per_point()
    }

    /// Returns how far a drag across the screen moves something that is as far away as `point_m`.
    pub fn dragged_m(&self, point_m: Vec3, from: Pos2, to: Pos2) -> Vec3 {
        let [from_m, to_m] = [from, to]
            .map(|at| self.camera.point_m(self.pixel_at(at), self.camera.depth_m(point_m)));
        to_m - from_m
    }

    pub fn ring(&self, middle_m: Vec3, axis: Vec3, radius_points: f32) -> Vec<RingPoint> {
        let spoke_m = axis.any_orthonormal_vector() * radius_points * self.m_per_point(middle_m);
        let at = |angle_rad: f32| {
            self.on_screen(middle_m + Quat::from_axis_angle(axis, angle_rad) * spoke_m)
        };
        let step = |step: u16| {
            let angle_rad = TAU * f32::from(step) / f32::from(RING_STEPS);
            let per_rad =
                (at(angle_rad + 0.05) - at(angle_rad - 0.05)).normalized() * 1.5 * radius_points;
            RingPoint { at: at(angle_rad), per_rad }
        };
        (0..=RING_STEPS).map(step).collect()
    }

    /// Draws a line with a dark edge.
    pub fn handle_line(&self, line: Vec<Pos2>, width: f32, color: Color32) {
        self.painter().line(line.clone(), (width + 2.0, theme::WINDOW.gamma_multiply(0.6)));
        self.painter().line(line, (width, color));
    }

    /// Draws a convex shape with a dark edge.
    pub fn handle_polygon(&self, at: Pos2, corners: &[Vec2], color: Color32) {
        let corners = corners.iter().map(|&corner| at + corner).collect();
        self.painter().add(egui::Shape::convex_polygon(corners, color, (1.0, theme::WINDOW)));
    }

    pub fn name_handle(&self, at: Pos2, label: &str) {
        let (rect, id) = (
            Rect::from_center_size(at, Vec2::splat(4.0)),
            self.ui.scope_id().with(("handle", label)),
        );
        describe(
            &self.ui.interact(rect, id, egui::Sense::hover()),
            egui::Role::Button,
            format!("Handle: {label}"),
        );
    }

    pub fn label_pointer(&self, text: &str) {
        if let Some(at) = self.ui.ctx().pointer_latest_pos() {
            badge(self.ui, self.rect, Align2::LEFT_TOP, at + vec2(16.0, 14.0), text, theme::GRAB);
        }
    }
}
