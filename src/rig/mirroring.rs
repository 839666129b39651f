//! Mirrors a pose: the whole of it, or one limb onto its twin.

use glam::{Quat, Vec3};

use super::Skeleton;
use super::bones::twin_names;
use super::handling::{HIPS, HandPosing};

const MIRROR: Vec3 = Vec3::new(-1.0, 1.0, 1.0);

fn mirrored(rotation: Quat) -> Quat {
    Quat::from_xyzw(rotation.x, -rotation.y, -rotation.z, rotation.w)
}

impl HandPosing<'_> {
    /// Returns the bone of the same name on the other side, or else the bone itself.
    fn twin(&self, bone: usize) -> usize {
        let base = self.poser.base;
        twin_names(&base.bones[bone].name).find_map(|name| base.find(&name)).unwrap_or(bone)
    }

    /// Returns `posed` as a mirror shows it, with each bone in its twin's place.
    fn reflection(&self, posed: &Skeleton) -> Skeleton {
        let (mut seen, base) = (posed.clone(), &self.poser.base.bones);
        for (index, bone) in seen.bones.iter_mut().enumerate().skip(HIPS) {
            let twin = self.twin(index);
            // A rig may give twins the same side, or opposite ones.
            let is_opposite = (mirrored(base[twin].rotation) * Vec3::X)
                .dot(base[index].rotation * Vec3::X)
                < -0.8;
            let twist = Quat::from_rotation_y(if is_opposite { std::f32::consts::PI } else { 0.0 });
            bone.rotation = mirrored(posed.bones[twin].rotation) * twist;
            bone.position_m = MIRROR * posed.bones[twin].position_m;
        }
        seen
    }

    /// Returns the skeleton with its left and its right swapped.
    pub fn flipped(&self) -> Skeleton {
        let (mut posed, seen) = (self.start.clone(), self.reflection(&self.start));
        let moved_m = seen.bones[HIPS].position_m - posed.bones[HIPS].position_m;
        posed.bones[HIPS..].iter_mut().for_each(|bone| bone.position_m += moved_m);
        self.joints().for_each(|bone| posed.turn_to(bone, seen.bones[bone].rotation));
        posed
    }

    /// Gives the twin of the limb that has `bone` that limb's shape. A bone of no limb does so alone.
    pub fn with_twin_alike(&self, mut posed: Skeleton, bone: usize) -> Skeleton {
        let tops = self.poser.hinged().map(|limb| limb.girdle.unwrap_or(limb.top));
        let top = tops.into_iter().find(|&top| posed.branch(top).contains(&bone)).unwrap_or(bone);
        let (twin, seen) = (self.twin(top), self.reflection(&posed));
        let Some(parent) = posed.bones[twin].parent.filter(|_| twin != top) else { return posed };
        let with_trunk = posed.bones[parent].rotation * seen.bones[parent].rotation.inverse();
        let branch = posed.branch(twin);
        for bone in self.joints().filter(|bone| branch.contains(bone)) {
            posed.turn_to(bone, with_trunk * seen.bones[bone].rotation);
        }
        posed
    }
}
