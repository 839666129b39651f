//! What makes a mesh a character: its bones, the weights that bind it to them, and their clips.
//!
//! No figure says which bone carries what. The field is known in every pose, so the weights are
//! seeded from it and then fitted to it.

mod clips;
mod examples;
mod hide;
mod refine;
mod seed;
mod transfer;
mod weights;

use glam::{Affine3A, Vec3};

use super::field::Field;
use super::surface::{Surface, middle};
use crate::diagnostic::Diagnostic;
use crate::draft::Draft;
use crate::render::{Renderer, Stop};
use crate::rig::Skeleton;
pub use clips::{Clip, Key, Playing, options as clip_options};
use examples::{Example, Prober};
use hide::Hide;
pub use weights::{Weights, moved};

/// Of each moving clip. They fall between its keys.
const JUDGED_PHASES: usize = 13;

#[derive(Clone)]
pub struct Armature {
    pub bind: Skeleton,
    /// For each corner.
    pub weights: Vec<Weights>,
    pub clips: Vec<Clip>,
    /// For each clip.
    pub likenesses: Vec<ClipLikeness>,
    /// In the animation knob's default pose, which the bind pose may not reach.
    pub height_m: f32,
    /// What makes a fair distance of the field.
    scale: f32,
}

/// How well the skinned mesh stands for the field: each at the clip's worst phase.
#[derive(Clone, Copy, Default)]
pub struct ClipLikeness {
    /// Of the corners and the triangles' centres.
    pub mean_m: f32,
    pub p98_m: f32,
    pub folded: usize,
}

impl Armature {
    /// For a clip that is plainly not what the studio shows.
    pub fn warning(&self) -> Option<Diagnostic> {
        const FAR_ASTRAY: f32 = 0.04;
        let each = self.clips.iter().zip(&self.likenesses);
        let (clip, worst) = each.max_by(|a, b| a.1.p98_m.total_cmp(&b.1.p98_m))?;
        (worst.p98_m > FAR_ASTRAY * self.height_m).then(|| {
            Diagnostic::warning(format!(
                "In the clip `{}` the mesh strays from the figure by {:.0}% of its height. Only bones \
                 move a mesh: whatever moves needs a bone, and a bone must move as its skin does.",
                clip.option,
                100.0 * worst.p98_m / self.height_m
            ))
        })
    }
}

/// The pose in which to make a skinned mesh, at phase 0.
pub fn bind_pose(draft: &Draft) -> Draft {
    let named = draft
        .figure
        .settings
        .clips
        .bind
        .as_ref()
        .and_then(|typed| clips::option(draft, typed).ok());
    named.map_or(draft.clone(), |option| clips::in_clip(draft, &option))
}

/// The options that were asked for by these names.
pub fn chosen_clips(draft: &Draft, typed: &[String]) -> Result<Vec<String>, Stop> {
    Ok(typed.iter().map(|typed| clips::option(draft, typed)).collect::<Result<_, _>>()?)
}

impl Armature {
    /// With every clip, and no weights yet.
    pub fn of(
        renderer: &mut Renderer,
        draft: &Draft,
        bind: &Skeleton,
        scale: f32,
    ) -> Result<Self, Stop> {
        if !bind.has_bones() {
            return Err(Stop::from(draft.figure.main_source().error(format!(
                "`{}` has no bones, so its mesh can have no skin. Make them in `rig` with \
                 `mq_bone(parent, position, tip, side)`, and keep each in a member of the struct that it \
                 returns. The fox in docs/rigs.md shows how.",
                draft.figure.name
            ))));
        }
        let clips = Clip::all_of(renderer, draft, bind)?;
        Ok(Self {
            bind: bind.clone(),
            weights: Vec::new(),
            clips,
            likenesses: Vec::new(),
            height_m: 0.0,
            scale,
        })
    }

    /// To every clip, whichever are then kept. `surface` has no seams.
    pub fn fit(
        &mut self,
        field: &mut Field,
        surface: &Surface,
        is_final: bool,
    ) -> Result<(), Stop> {
        let offsets_m = field.distances_m(surface.positions_m.iter().copied())?;
        let own_bones = self.bind.without_parts();
        let hide = Hide::of(surface, &offsets_m, &own_bones);
        let examples = Example::varied(&self.clips, &self.bind, hide.height_m);
        let mut shares = seed::shares(field, self.scale, &hide, &own_bones, &examples)?;
        if is_final {
            let prober = &mut Prober::of(field, self.scale);
            shares.iter_mut().for_each(|own| seed::keep_to_its_limb(own, &self.bind));
            shares = refine::shares(prober, &hide, &examples, shares)?;
        }
        self.weights = shares.iter().map(|own| Weights::of(own)).collect();
        let usual = self.clips.iter().find(|clip| clip.is_the_default()).unwrap_or(&self.clips[0]);
        self.height_m = moved(surface, &self.blends(usual, 0.0)).height_m();
        Ok(())
    }

    /// `fitted` is the surface that its weights are of.
    pub fn weights_at(&self, points_m: &[Vec3], fitted: &Surface) -> Vec<Weights> {
        transfer::weights_at(points_m, fitted, &self.weights, self.bind.bones.len())
    }

    /// Leaves `is_buried` true only of the points that lie deeper than `depth_m` in the field in every
    /// one of the poses that differ most.
    pub fn unbury(
        &self,
        field: &mut Field,
        points_m: &[Vec3],
        weights: &[Weights],
        depth_m: f32,
        is_buried: &mut [bool],
    ) -> Result<(), Stop> {
        let prober = &mut Prober::of(field, self.scale);
        for example in Example::varied(&self.clips, &self.bind, self.height_m) {
            let buried = Vec::from_iter((0..points_m.len()).filter(|&at| is_buried[at]));
            if buried.is_empty() {
                break;
            }
            let moved_m = buried
                .iter()
                .map(|&at| weights[at].blend(&example.moves).transform_point3(points_m[at]));
            for (&at, there_m) in
                buried.iter().zip(prober.distances_m(&example, moved_m.collect())?)
            {
                is_buried[at] = there_m < -depth_m;
            }
        }
        Ok(())
    }

    /// With none chosen, it keeps all but a bind pose that stands still.
    pub fn keep_clips(&mut self, chosen: &[String]) {
        let is_only_for_binding = |clip: &Clip| {
            let bind = clip
                .draft
                .figure
                .settings
                .clips
                .bind
                .as_ref()
                .and_then(|typed| clips::option(&clip.draft, typed).ok());
            clip.playing == Playing::Still && bind.as_ref() == Some(&clip.option)
        };
        self.clips.retain(|clip| {
            if chosen.is_empty() {
                !is_only_for_binding(clip)
            } else {
                chosen.contains(&clip.option)
            }
        });
    }

    /// What moves each corner.
    pub fn blends(&self, clip: &Clip, phase: f32) -> Vec<Affine3A> {
        let moves = clip.moves(&self.bind, phase);
        self.weights.iter().map(|weights| weights.blend(&moves)).collect()
    }

    pub fn judge(&mut self, field: &mut Field, surface: &Surface) -> Result<(), Stop> {
        let prober = &mut Prober::of(field, self.scale);
        // A fine mesh is judged by some of its points.
        let stride = surface.triangles.len().div_ceil(20_000);
        for clip in &self.clips {
            let mut worst = ClipLikeness::default();
            let count = if clip.playing == Playing::Still { 1 } else { JUDGED_PHASES };
            for phase in (0..count).map(|step| (step as f32 + 0.5) / count as f32) {
                let blends = self.blends(clip, phase);
                let posed = moved(surface, &blends);
                let points_m = posed.faces_m().map(middle).chain(posed.positions_m.iter().copied());
                let example = Example::of(clip, &self.bind, phase);
                let mut strays_m =
                    prober.distances_m(&example, points_m.step_by(stride).collect())?;
                strays_m.iter_mut().for_each(|m| *m = m.abs());
                strays_m.sort_by(f32::total_cmp);
                worst.mean_m =
                    worst.mean_m.max(strays_m.iter().sum::<f32>() / strays_m.len() as f32);
                worst.p98_m = worst.p98_m.max(strays_m[strays_m.len() * 98 / 100]);
                worst.folded = worst.folded.max(weights::folded(surface, &blends));
            }
            self.likenesses.push(worst);
        }
        Ok(())
    }
}
