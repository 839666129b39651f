//! Where a part is worn, and its layout as the whole figure has it.

use glam::{Affine3A, Quat, Vec3};

use super::{Bone, Layout, Tube};
use crate::draft::outfit::ROOT;
use crate::knob::name;

/// A frame in a figure's space.
#[derive(Clone, Copy)]
pub struct Placement {
    pub position_m: Vec3,
    pub turn: Quat,
    pub scale: f32,
}

/// A socket, a bone or a landmark.
pub struct Anchor {
    pub frame: Placement,
    /// A bone's length, or else the frame's scale.
    pub size: f32,
    pub bone: usize,
}

impl Placement {
    pub const ORIGIN: Self = Self { position_m: Vec3::ZERO, turn: Quat::IDENTITY, scale: 1.0 };

    pub fn outward(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(
            Vec3::splat(self.scale),
            self.turn,
            self.position_m,
        )
    }

    /// `inner` is within this one.
    pub fn of(&self, inner: &Self) -> Self {
        let position_m = self.outward().transform_point3(inner.position_m);
        Self {
            position_m,
            turn: (self.turn * inner.turn).normalize(),
            scale: self.scale * inner.scale,
        }
    }

    pub fn inverse(&self) -> Self {
        let turn = self.turn.inverse();
        Self { position_m: turn * -self.position_m / self.scale, turn, scale: self.scale.recip() }
    }

    /// A part's bone, as one of its wearer's.
    pub fn carry_bone(&self, bone: &Bone, part: &str, parent: usize) -> Bone {
        let Self { position_m, turn, .. } =
            self.of(&Self { position_m: bone.position_m, turn: bone.turn, scale: 1.0 });
        Bone {
            // Engines read a dot in a name as a path.
            name: format!("{}_{}", part.replace('.', "_"), bone.name),
            parent: Some(parent),
            position_m,
            turn,
            length_m: bone.length_m * self.scale,
            is_worn: true,
        }
    }

    /// Its rest pose is only scaled.
    pub fn carry(&self, mut tube: Tube, piece: usize) -> Tube {
        (tube.piece, tube.blend_m) = (piece as u32, tube.blend_m * self.scale);
        for station in &mut tube.stations {
            station.position_m = self.outward().transform_point3(station.position_m);
            [station.wide_m, station.deep_m] =
                [station.wide_m, station.deep_m].map(|m| m * self.scale);
            [station.side, station.normal, station.tangent] =
                [station.side, station.normal, station.tangent].map(|way| self.turn * way);
            station.rest_m *= self.scale;
            station.rest_from_pose *= self.turn.inverse();
        }
        tube
    }
}

impl Layout {
    /// Its sockets, its bones and its landmarks, which is the order in which they are looked through.
    pub fn anchors(&self) -> impl Iterator<Item = (&str, Anchor)> {
        let (bones, frame) =
            (&self.skeleton.bones, |position_m, turn, scale| Placement { position_m, turn, scale });
        let sockets = self.skeleton.sockets.iter().map(move |it| {
            (
                it.name.as_str(),
                Anchor {
                    frame: frame(it.position_m, it.turn, it.scale),
                    size: it.scale,
                    bone: it.bone,
                },
            )
        });
        let on_bones = bones.iter().enumerate().skip(1).map(move |(bone, it)| {
            (
                it.name.as_str(),
                Anchor { frame: frame(it.position_m, it.turn, 1.0), size: it.length_m, bone },
            )
        });
        let landmarks = self.landmarks_m.iter().filter(|(_, at_m)| at_m.is_finite()).map(
            move |(name, &at_m)| {
                (
                    name.as_str(),
                    Anchor {
                        frame: frame(at_m, Quat::IDENTITY, 1.0),
                        size: 1.0,
                        bone: self.skeleton.nearest_bone(at_m),
                    },
                )
            },
        );
        sockets
            .chain(on_bones)
            .chain(landmarks)
            .chain([(ROOT, Anchor { frame: Placement::ORIGIN, size: 1.0, bone: 0 })])
    }

    pub fn anchor(&self, written: &str) -> Option<Anchor> {
        let exact = self.anchors().find(|(name, _)| *name == written);
        Some(exact.or_else(|| self.anchors().find(|(own, _)| name::same(own, written)))?.1)
    }
}
