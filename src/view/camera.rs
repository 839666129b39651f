//! A pinhole camera in the figure's own space, where y is up. In its pictures, y is down.

use glam::{IVec2, UVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{Bounds, Measure};
use crate::limits;
use crate::picture::PixelBox;

/// The direction from which a figure is seen.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Angles {
    /// At 0 the figure faces the camera, and at 90 its nose points to the right.
    pub yaw_deg: f32,
    /// At 0 the camera is level, and above 0 it looks down.
    pub pitch_deg: f32,
}

/// A camera. `right`, `up` and `forward` are perpendicular unit vectors.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    pub eye_m: Vec3,
    pub right: Vec3,
    pub up: Vec3,
    pub forward: Vec3,
    /// The focal length: pixels per metre, at one metre from the camera.
    pub focal_px: f32,
    /// Where in the picture `forward` points.
    pub center_px: Vec2,
}

impl Camera {
    /// A camera that frames a figure stands this many of its radii away, as for a portrait lens.
    const DISTANCE_RADII: f32 = 4.5;

    /// A camera that looks at `target_m`, which lands on pixel (0, 0).
    pub fn orbiting(target_m: Vec3, angles: Angles, distance_m: f32, focal_px: f32) -> Self {
        let (sin_yaw, cos_yaw) = angles.yaw_deg.to_radians().sin_cos();
        let (sin_pitch, cos_pitch) = angles.pitch_deg.to_radians().sin_cos();
        let back = Vec3::new(-sin_yaw * cos_pitch, sin_pitch, cos_yaw * cos_pitch);
        let right = Vec3::new(cos_yaw, 0.0, sin_yaw);
        Self {
            eye_m: target_m + back * distance_m,
            right,
            up: back.cross(right),
            forward: -back,
            focal_px,
            center_px: Vec2::ZERO,
        }
    }

    /// The board's camera. It aims at the point above the origin that is level with the figure's
    /// middle.
    pub fn on_board(measure: &Measure, angles: Angles, distance_m: f32, focal_px: f32) -> Self {
        let target_m = Vec3::Y * measure.framed_bounds().middle_m().y;
        Self::orbiting(target_m, angles, distance_m, focal_px)
    }

    /// A camera at `angles`, zoomed so that the figure fills its picture but for a small margin.
    pub fn fitted(measure: &Measure, angles: Angles, size_px: UVec2) -> Self {
        let distance_m = measure.radius_m() * Self::DISTANCE_RADII;
        let unit = Self::orbiting(measure.framed_bounds().middle_m(), angles, distance_m, 1.0);
        let [min, max] = unit.projected_bounds_px(measure);
        let focal_px = 0.95 * (size_px.as_vec2() / (max - min)).min_element();
        Self { focal_px, center_px: (size_px.as_vec2() - (min + max) * focal_px) / 2.0, ..unit }
    }

    /// A camera that leaves room for the figure from every side, so that its size stays as it
    /// turns.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn turntable(measure: &Measure, angles: Angles, size_px: UVec2, pan_m: Vec3) -> Self {
        let bounds = measure.framed_bounds();
        let middle_m = bounds.middle_m();
        let across = |point: &Vec3| (*point - middle_m).with_y(0.0).length();
        let width_m = 2.0 * measure.hull_m.iter().map(across).fold(0.0, f32::max);
        let room_m = Vec2::new(width_m * 1.2, measure.radius_m() * 2.5).max(Vec2::splat(1e-4));
        let distance_m = measure.radius_m() * Self::DISTANCE_RADII;
        let focal_px = (size_px.as_vec2() / room_m).min_element() * distance_m;
        let camera = Self::orbiting(middle_m + pan_m, angles, distance_m, focal_px);
        Self { center_px: size_px.as_vec2() / 2.0, ..camera }
    }

    /// Returns the same view of `target_m` through a lens so long that perspective changes no scale
    /// by more than 0.4% within `radius_m` of it.
    pub fn orthographic(self, target_m: Vec3, radius_m: f32) -> Self {
        let (depth_m, far_m) = (self.depth_m(target_m), 250.0 * radius_m);
        Self {
            eye_m: self.eye_m - self.forward * (far_m - depth_m),
            focal_px: self.focal_px * far_m / depth_m,
            ..self
        }
    }

    /// An orthographic camera that puts the origin, where the feet are, on pixel (0, 0).
    pub fn for_sprite(angles: Angles, px_per_m: f32, bounds: Bounds) -> Self {
        let radius_m = bounds.min_m.abs().max(bounds.max_m.abs()).length().max(1e-3);
        Self::orbiting(Vec3::ZERO, angles, 1.0, px_per_m).orthographic(Vec3::ZERO, radius_m)
    }

    /// Returns the camera for a crop of the picture that starts at `corner_px`.
    pub fn cropped(self, corner_px: IVec2) -> Self {
        Self { center_px: self.center_px - corner_px.as_vec2(), ..self }
    }

    /// Returns the camera for the same picture at `factor` times the resolution.
    pub fn scaled(self, factor: f32) -> Self {
        Self { focal_px: self.focal_px * factor, center_px: self.center_px * factor, ..self }
    }

    /// How far in front of the lens a point is. One at or behind the lens counts as just in front.
    pub fn depth_m(&self, point_m: Vec3) -> f32 {
        (point_m - self.eye_m).dot(self.forward).max(1e-5)
    }

    /// The position in the picture at which a point is seen.
    pub fn project_px(&self, point_m: Vec3) -> Vec2 {
        let offset = point_m - self.eye_m;
        let across = Vec2::new(offset.dot(self.right), -offset.dot(self.up));
        self.center_px + across * self.focal_px / self.depth_m(point_m)
    }

    /// The point that is seen at `at_px`, and lies `depth_m` in front of the lens.
    pub fn point_m(&self, at_px: Vec2, depth_m: f32) -> Vec3 {
        let across = (at_px - self.center_px) / self.focal_px;
        self.eye_m + depth_m * (self.forward + across.x * self.right - across.y * self.up)
    }

    /// The pixels that the figure can touch, cut off at [`limits::CELL_REACH_PX`].
    pub fn covered_by(&self, measure: &Measure) -> PixelBox {
        let limit = Vec2::splat(limits::CELL_REACH_PX);
        let [min, max] =
            self.projected_bounds_px(measure).map(|corner| corner.clamp(-limit, limit));
        PixelBox { min: min.floor().as_ivec2(), max: max.ceil().as_ivec2() }
    }

    /// Whether the figure comes so near the lens that [`Self::covered_by`] cuts it off.
    pub fn is_too_close_to(&self, measure: &Measure) -> bool {
        self.projected_bounds_px(measure)
            .iter()
            .any(|corner| corner.abs().max_element() > limits::CELL_REACH_PX)
    }

    /// The least and the greatest pixel coordinates that the figure can have.
    fn projected_bounds_px(&self, measure: &Measure) -> [Vec2; 2] {
        measure.hull_m.iter().fold([Vec2::INFINITY, Vec2::NEG_INFINITY], |[min, max], &point_m| {
            let at_px = self.project_px(point_m);
            let slack_px = measure.hull_slack_m * self.focal_px / self.depth_m(point_m);
            [min.min(at_px - slack_px), max.max(at_px + slack_px)]
        })
    }
}
