//! The poses that the weights are fitted to.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::clips::{Clip, Playing};
use crate::draft::{Draft, Figure};
use crate::mesh::field::Field;
use crate::render::{Renderer, Stop};
use crate::rig::Skeleton;

/// Beside the still ones.
const MOVING: usize = 44;

pub struct Example<'a> {
    clip: &'a Clip,
    phase: f32,
    /// For each bone, from the bind pose.
    pub moves: Vec<Affine3A>,
}

/// The figure's field, in any pose.
pub struct Prober<'a> {
    pub renderer: &'a mut Renderer,
    /// A clip's own, or that with only one piece drawn.
    pub figure: Arc<Figure>,
    /// What makes a fair distance of it.
    pub scale: f32,
}

impl<'a> Prober<'a> {
    pub fn of(field: &'a mut Field, scale: f32) -> Self {
        Self { figure: field.draft.figure.clone(), renderer: field.renderer, scale }
    }

    pub fn distances_m(
        &mut self,
        example: &Example,
        points_m: Vec<Vec3>,
    ) -> Result<Vec<f32>, Stop> {
        let draft =
            Draft::from_parts(self.figure.clone(), example.clip.draft.clone().into_parts().1);
        let probed = self.renderer.rough_probe(&draft, example.phase, points_m)?;
        let fair = |m: f32| if m.is_nan() { 1e3 } else { (m * self.scale).clamp(-1e3, 1e3) };
        Ok(probed.into_iter().map(fair).collect())
    }
}

impl<'a> Example<'a> {
    pub fn of(clip: &'a Clip, bind: &Skeleton, phase: f32) -> Self {
        Self { clip, phase, moves: clip.moves(bind, phase) }
    }

    /// Every still pose, and the moving ones that are least alike. The least alike come first.
    pub fn varied(clips: &'a [Clip], bind: &Skeleton, height_m: f32) -> Vec<Self> {
        let steps = |clip: &'a Clip| {
            let count = if clip.playing == Playing::Still { 1 } else { clip.steps.len() };
            (0..count).map(move |step| Self::of(clip, bind, clip.phase_of(step)))
        };
        // Only what a bone does against its parent bends the skin.
        let bends = |moves: &[Affine3A]| -> Vec<f32> {
            let bones = bind.bones.iter().zip(moves);
            let jointed = bones
                .filter_map(|(bone, own)| Some((bone, own, bone.parent.filter(|&at| at > 0)?)));
            let bend = jointed.map(|(bone, own, parent)| {
                let against = moves[parent].inverse() * *own;
                let slide =
                    10.0 * (against.transform_point3(bone.position_m) - bone.position_m) / height_m;
                [against.x_axis.into(), against.y_axis.into(), against.z_axis.into(), slide]
            });
            bend.flatten().flat_map(|axis: Vec3| axis.to_array()).collect()
        };
        let mut left =
            Vec::from_iter(clips.iter().flat_map(steps).map(|it| (bends(&it.moves), f32::MAX, it)));
        let (mut chosen, mut last) =
            (Vec::new(), bends(&vec![Affine3A::IDENTITY; bind.bones.len()]));
        while chosen.len() < MOVING {
            for (own, gap, _) in &mut left {
                *gap = gap.min(own.iter().zip(&last).map(|(a, b)| (a - b) * (a - b)).sum());
            }
            let Some(at) = (0..left.len()).max_by(|&a, &b| left[a].1.total_cmp(&left[b].1)) else {
                break;
            };
            let (own, _, example) = left.swap_remove(at);
            chosen.push(example);
            last = own;
        }
        chosen.extend(
            left.into_iter().map(|(_, _, it)| it).filter(|it| it.clip.playing == Playing::Still),
        );
        chosen
    }
}
