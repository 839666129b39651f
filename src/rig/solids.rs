//! A *solid* is what the field measures of a shape: the shape itself, or one straight piece of a stroke. The
//! distances here are those of `shaders/lib/sculpt.wgsl`.

use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::PlacedShape;
use crate::knob::shape::ShapeKind;

/// The edges of a box and a cylinder are rounded by this share of their least size.
const ROUNDING_SHARE: f32 = 0.12;

#[derive(Clone, Copy)]
pub struct Solid {
    pub kind: ShapeKind,
    /// The transform from the figure's space to the solid's. It keeps lengths.
    pub inward: Affine3A,
    /// Its half extents. A piece of a stroke has its first radius, its length up the y axis, and its last radius.
    pub size_m: Vec3,
}

impl PlacedShape {
    pub fn solids(&self) -> Vec<Solid> {
        let (kind, inward, scale) = (self.shape.kind, self.outward().inverse(), self.frame.scale);
        if kind != ShapeKind::Stroke {
            return vec![Solid { kind, inward, size_m: self.shape.size_m * scale }];
        }
        let piece = |ends: &[Vec4]| {
            let [from, to] = [ends[0] * scale, ends[1] * scale];
            let along_m = (to - from).truncate();
            let turn = Quat::from_rotation_arc(Vec3::Y, along_m.normalize_or(Vec3::Y));
            let inward =
                Affine3A::from_rotation_translation(turn, from.truncate()).inverse() * inward;
            Solid { kind, inward, size_m: Vec3::new(from.w, along_m.length().max(1e-6), to.w) }
        };
        self.shape.path_m().windows(2).map(piece).collect()
    }
}

fn to_ellipsoid_m(point_m: Vec3, radii_m: Vec3) -> f32 {
    let unit = (point_m.abs() + 1e-7) / radii_m;
    unit.length() * (unit.length() - 1.0) / (unit / radii_m).length()
}

fn to_corner_m(past_m: Vec3) -> f32 {
    past_m.max(Vec3::ZERO).length() + past_m.max_element().min(0.0)
}

impl Solid {
    /// Returns a ball that holds the solid: its middle and its radius.
    pub fn ball_m(&self) -> (Vec3, f32) {
        (
            self.inward.inverse().translation.into(),
            self.size_m.length()
                + self.size_m.x.max(self.size_m.z) * f32::from(self.kind == ShapeKind::Stroke),
        )
    }

    pub fn distance_m(&self, point_m: Vec3) -> f32 {
        let (p, size) = (self.inward.transform_point3(point_m), self.size_m);
        let (rounding, narrow) = (ROUNDING_SHARE * size.min_element(), size.x.min(size.z));
        let to_rim = || to_ellipsoid_m(p.with_y(0.0), size);
        match self.kind {
            ShapeKind::Ball => to_ellipsoid_m(p, size),
            ShapeKind::Box | ShapeKind::Picture => {
                to_corner_m(p.abs() - size + rounding) - rounding
            }
            ShapeKind::Cylinder => {
                to_corner_m(Vec3::new(to_rim(), p.y.abs() - size.y, -1e9) + rounding) - rounding
            }
            ShapeKind::Ring => {
                let tube = size.y.min(narrow);
                Vec2::new(to_rim() + tube, (p.y.abs() - size.y + tube).max(0.0)).length() - tube
            }
            ShapeKind::Cone => {
                let at = Vec2::new((p.xz() / size.xz()).length() * narrow - narrow, p.y + size.y);
                let flank = Vec2::new(-narrow, 2.0 * size.y);
                let to_flank =
                    at.distance(flank * (at.dot(flank) / flank.length_squared()).clamp(0.0, 1.0));
                let is_inside = at.y > 0.0 && at.perp_dot(flank) < 0.0;
                to_flank.min(at.with_x(at.x.max(0.0)).length()) * if is_inside { -1.0 } else { 1.0 }
            }
            ShapeKind::Stroke => {
                let (aside, lean) = (p.xz().length(), (size.z - size.x) / size.y);
                let nearest = (p.y + (aside + 1e-5) * lean / (1.0 - lean * lean).max(1e-12).sqrt())
                    .clamp(0.0, size.y);
                aside.hypot(p.y - nearest) - size.x - lean * nearest
            }
        }
    }
}
