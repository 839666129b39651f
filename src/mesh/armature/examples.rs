//! Chooses the example poses that skin weights are fitted to, and queries the field in them.

use glam::{Affine3A, Vec3};

use super::clips::{Clip, ClipPlayback};
use crate::draft::Draft;
use crate::mesh::field::FieldProbe;
use crate::mesh::surface::gather;
use crate::render::Stop;
use crate::rig::Skeleton;

/// This many poses are chosen for their variety. The pose of every still clip is used too.
const VARIED_POSES: usize = 44;

/// One clip at one phase.
pub struct ExamplePose<'a> {
    clip: &'a Clip,
    phase: f32,
    /// The factor that turns the field's values into true distances.
    field_scale: f32,
    pub bone_transforms: Vec<Affine3A>,
}

/// Describes a pose by each joint's rotation and slide relative to its parent, since only that
/// bends the surface. The root and its children are left out. Poses that bend alike have
/// descriptions that are close together.
fn joint_bends(bind: &Skeleton, transforms: &[Affine3A], height_m: f32) -> Vec<f32> {
    let bends = bind.bones.iter().zip(transforms).filter_map(|(bone, own)| {
        let local = transforms[bone.parent.filter(|&parent| parent > 0)?].inverse() * *own;
        let slide = 10.0 * (local.transform_point3(bone.position_m) - bone.position_m) / height_m;
        Some([local.x_axis.into(), local.y_axis.into(), local.z_axis.into(), slide])
    });
    bends.flatten().flat_map(|axis: Vec3| axis.to_array()).collect()
}

impl<'a> ExamplePose<'a> {
    pub fn new(clip: &'a Clip, bind: &Skeleton, phase: f32, field_scale: f32) -> Self {
        Self { clip, phase, field_scale, bone_transforms: clip.bone_transforms(bind, phase) }
    }

    /// Evaluates the figure of `field`, which may be one shell of an outfit, in this pose.
    pub fn distances_m(
        &self,
        field: &mut FieldProbe,
        points_m: impl Iterator<Item = Vec3>,
    ) -> Result<Vec<f32>, Stop> {
        let values = self.clip.draft.clone().into_parts().1;
        let draft = Draft::from_parts(field.draft.figure.clone(), values);
        let mut field = field.with(&draft);
        field.phase = self.phase;
        let probed = field.raw_values(&Vec::from_iter(points_m))?;
        Ok(probed.into_iter().map(|value| value * self.field_scale).collect())
    }

    /// Picks among the clips' frames by farthest-point sampling: each next pose is the one least
    /// like the bind pose and all those before it. Only `bones` count, and the poses have only their
    /// transforms.
    pub fn most_varied(
        clips: &'a [Clip],
        whole: &Skeleton,
        bones: &[usize],
        height_m: f32,
        field_scale: f32,
    ) -> Vec<Self> {
        let (bind, kept) =
            (&whole.subset(bones), Vec::from_iter(bones.iter().map(|&it| it as u32)));
        // Each candidate has its bends, and their least squared distance from a chosen pose's.
        let mut candidates = Vec::new();
        for clip in clips {
            for frame in 0..if clip.playback == ClipPlayback::Still { 1 } else { clip.frames.len() }
            {
                let mut pose = Self::new(clip, whole, clip.frame_phase(frame), field_scale);
                pose.bone_transforms = gather(&pose.bone_transforms, &kept);
                let bends = joint_bends(bind, &pose.bone_transforms, height_m);
                candidates.push((bends, f32::MAX, pose));
            }
        }
        let mut last = joint_bends(bind, &vec![Affine3A::IDENTITY; bind.bones.len()], height_m);
        let mut chosen = Vec::new();
        while chosen.len() < VARIED_POSES {
            for (bends, gap, _) in &mut candidates {
                *gap = gap.min(bends.iter().zip(&last).map(|(a, b)| (a - b) * (a - b)).sum());
            }
            let by_gap = |a: &usize, b: &usize| candidates[*a].1.total_cmp(&candidates[*b].1);
            let Some(furthest) = (0..candidates.len()).max_by(by_gap) else { break };
            let (bends, _, pose) = candidates.swap_remove(furthest);
            chosen.push(pose);
            last = bends;
        }
        let left = candidates.into_iter().map(|(_, _, pose)| pose);
        chosen.extend(left.filter(|pose| pose.clip.playback == ClipPlayback::Still));
        chosen
    }
}
