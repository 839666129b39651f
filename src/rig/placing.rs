//! Finds the places at which a part can be worn, and moves a part's bones and tubes to its place.

use glam::{Affine3A, Quat, Vec3};

use super::{Bone, RigLayout, Tube};
use crate::draft::outfit::ROOT;
use crate::knob::name;

/// A translation, a rotation and a uniform scale, from a part's space to its wearer's.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Transform {
    pub position_m: Vec3,
    pub rotation: Quat,
    pub scale: f32,
}

/// A place at which a part can be worn: a socket, a bone or a landmark.
pub struct WearAnchor {
    pub frame: Transform,
    /// The length of a bone, the scale of a socket, or 1 for a landmark.
    pub size: f32,
    /// The index of the bone with which it moves.
    pub bone: usize,
}

impl Transform {
    pub const IDENTITY: Self =
        Self { position_m: Vec3::ZERO, rotation: Quat::IDENTITY, scale: 1.0 };

    pub fn affine(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(
            Vec3::splat(self.scale),
            self.rotation,
            self.position_m,
        )
    }

    /// Returns the transform that applies `inner` first, and then this one.
    pub fn compose(&self, inner: &Self) -> Self {
        let position_m = self.affine().transform_point3(inner.position_m);
        let rotation = (self.rotation * inner.rotation).normalize();
        Self { position_m, rotation, scale: self.scale * inner.scale }
    }

    pub fn inverse(&self) -> Self {
        let rotation = self.rotation.inverse();
        let position_m = rotation * -self.position_m / self.scale;
        Self { position_m, rotation, scale: self.scale.recip() }
    }

    /// Turns a bone of `part` into one of its wearer's, as a child of the bone `parent`.
    pub fn apply_to_bone(&self, bone: &Bone, part: &str, parent: usize) -> Bone {
        let own = Self { position_m: bone.position_m, rotation: bone.rotation, scale: 1.0 };
        let Self { position_m, rotation, .. } = self.compose(&own);
        Bone {
            // Game engines read a dot in a bone's name as a path separator.
            name: format!("{}_{}", part.replace('.', "_"), bone.name),
            parent: Some(parent),
            position_m,
            rotation,
            length_m: bone.length_m * self.scale,
            is_worn: true,
        }
    }

    /// Moves a tube of the part `piece` into its wearer's space. The tube's rest positions, which
    /// the painter reads, are only scaled, so that its paint does not slide when the wearer moves.
    pub fn apply_to_tube(&self, mut tube: Tube, piece: usize) -> Tube {
        (tube.piece, tube.blend_m) = (piece as u32, tube.blend_m * self.scale);
        for station in &mut tube.stations {
            station.position_m = self.affine().transform_point3(station.position_m);
            [station.wide_m, station.deep_m] =
                [station.wide_m, station.deep_m].map(|m| m * self.scale);
            [station.side, station.normal, station.tangent] =
                [station.side, station.normal, station.tangent].map(|axis| self.rotation * axis);
            station.rest_m *= self.scale;
            station.rest_from_pose *= self.rotation.inverse();
        }
        tube
    }
}

impl RigLayout {
    /// Lists the sockets, the bones, the landmarks and the root. Where two have the same name, the
    /// first is the one that is meant.
    pub fn anchors(&self) -> impl Iterator<Item = (&str, WearAnchor)> {
        let skeleton = &self.skeleton;
        let sockets = skeleton.sockets.iter().map(|it| {
            let frame =
                Transform { position_m: it.position_m, rotation: it.rotation, scale: it.scale };
            (it.name.as_str(), WearAnchor { frame, size: it.scale, bone: it.bone })
        });
        let bones = skeleton.bones.iter().enumerate().skip(1).map(|(bone, it)| {
            let frame = Transform { position_m: it.position_m, rotation: it.rotation, scale: 1.0 };
            (it.name.as_str(), WearAnchor { frame, size: it.length_m, bone })
        });
        let landmarks = self.landmarks_m.iter().filter(|(_, at_m)| at_m.is_finite());
        let landmarks = landmarks.map(|(name, &position_m)| {
            let frame = Transform { position_m, ..Transform::IDENTITY };
            let bone = skeleton.nearest_bone(position_m);
            (name.as_str(), WearAnchor { frame, size: 1.0, bone })
        });
        let root = (ROOT, WearAnchor { frame: Transform::IDENTITY, size: 1.0, bone: 0 });
        sockets.chain(bones).chain(landmarks).chain([root])
    }

    /// Finds an anchor by its exact name, or else by a loose spelling of it.
    pub fn anchor(&self, written: &str) -> Option<WearAnchor> {
        let exact = self.anchors().find(|(name, _)| *name == written);
        Some(exact.or_else(|| self.anchors().find(|(own, _)| name::same(own, written)))?.1)
    }
}
