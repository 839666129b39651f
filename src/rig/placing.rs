//! Finds the places at which a part can be worn, and moves a part's bones and tubes to its place.

use glam::{Affine3A, Quat, Vec3};

use super::{Bone, Layout, Tube};
use crate::draft::outfit::ROOT;
use crate::knob::name;

/// A translation, a rotation and a uniform scale, from a part's space to its wearer's.
#[derive(Clone, Copy)]
// RENAME Placement Transform
pub struct Placement {
    pub position_m: Vec3,
    // RENAME turn rotation
    pub turn: Quat,
    pub scale: f32,
}

/// A place at which a part can be worn: a socket, a bone or a landmark.
// RENAME Anchor WearAnchor
pub struct Anchor {
    pub frame: Placement,
    /// The length of a bone, the scale of a socket, or 1 for a landmark.
    pub size: f32,
    /// The index of the bone with which it moves.
    pub bone: usize,
}

impl Placement {
    // RENAME ORIGIN IDENTITY
    pub const ORIGIN: Self = Self { position_m: Vec3::ZERO, turn: Quat::IDENTITY, scale: 1.0 };

    // RENAME outward affine
    pub fn outward(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(
            Vec3::splat(self.scale),
            self.turn,
            self.position_m,
        )
    }

    /// Returns the transform that applies `inner` first, and then this one.
    // RENAME of compose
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

    /// Turns a bone of `part` into one of its wearer's, as a child of the bone `parent`.
    // RENAME carry_bone apply_to_bone
    pub fn carry_bone(&self, bone: &Bone, part: &str, parent: usize) -> Bone {
        let Self { position_m, turn, .. } =
            self.of(&Self { position_m: bone.position_m, turn: bone.turn, scale: 1.0 });
        Bone {
            // Game engines read a dot in a bone's name as a path separator.
            name: format!("{}_{}", part.replace('.', "_"), bone.name),
            parent: Some(parent),
            position_m,
            turn,
            length_m: bone.length_m * self.scale,
            is_worn: true,
        }
    }

    /// Moves a tube of the part `piece` into its wearer's space. The tube's rest positions, which
    /// the painter reads, are only scaled, so that its paint does not slide when the wearer moves.
    // RENAME carry apply_to_tube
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
    /// Lists the sockets, the bones, the landmarks and the root. Where two have the same name, the
    /// first is the one that is meant.
    pub fn anchors(&self) -> impl Iterator<Item = (&str, Anchor)> {
        let skeleton = &self.skeleton;
        let sockets = skeleton.sockets.iter().map(|it| {
            let frame = Placement { position_m: it.position_m, turn: it.turn, scale: it.scale };
            (it.name.as_str(), Anchor { frame, size: it.scale, bone: it.bone })
        });
        let bones = skeleton.bones.iter().enumerate().skip(1).map(|(bone, it)| {
            let frame = Placement { position_m: it.position_m, turn: it.turn, scale: 1.0 };
            (it.name.as_str(), Anchor { frame, size: it.length_m, bone })
        });
        let landmarks = self.landmarks_m.iter().filter(|(_, at_m)| at_m.is_finite());
        let landmarks = landmarks.map(|(name, &position_m)| {
            let frame = Placement { position_m, ..Placement::ORIGIN };
            (name.as_str(), Anchor { frame, size: 1.0, bone: skeleton.nearest_bone(position_m) })
        });
        let root = (ROOT, Anchor { frame: Placement::ORIGIN, size: 1.0, bone: 0 });
        sockets.chain(bones).chain(landmarks).chain([root])
    }

    /// Finds an anchor by its exact name, or else by a loose spelling of it.
    pub fn anchor(&self, written: &str) -> Option<Anchor> {
        let exact = self.anchors().find(|(name, _)| *name == written);
        Some(exact.or_else(|| self.anchors().find(|(own, _)| name::same(own, written)))?.1)
    }
}
