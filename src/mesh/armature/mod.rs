//! Makes a mesh a character: its bones, the skin weights that bind it to them, and their clips.
//!
//! A figure does not say which bone moves which part of it. But its field is known in every pose,
//! so the weights are found from that, in these stages:
//!
//! 1. `clips` samples each animation's bones, and `examples` picks the poses that differ most.
//! 2. `seed` gives each vertex to one bone, and diffuses that over the mesh.
//! 3. `refine` optimizes the weights, so that the posed mesh stays on the field in each example.
//!
//! A *bone transform* takes a point from the bind pose to where one bone would carry it. A *vertex
//! transform* is the blend of those by the vertex's weights (linear blend skinning).

mod bind_mesh;
mod clips;
mod examples;
mod refine;
mod seed;
mod weights;

use glam::{Affine3A, Vec3};

use super::field::{FieldProbe, percentile_98};
use super::nearest::{SurfacePoint, nearest_points};
use super::surface::Surface;
use crate::diagnostic::Diagnostic;
use crate::render::Stop;
use crate::rig::Skeleton;
use bind_mesh::BindMesh;
#[cfg(feature = "window")]
pub use clips::clip_options;
pub use clips::{BoneKey, Clip, ClipPlayback, bind_pose, chosen_clips};
use examples::ExamplePose;
pub use weights::{SkinWeights, skinned};

/// A moving clip is measured at this many phases. The number is prime, so that nearly all of them
/// fall between keys.
const MEASURED_PHASES: usize = 13;
/// A clip gets a warning if its 98th percentile of error is over this share of the height.
const WARNING_ERROR: f32 = 0.04;

/// The skeleton and the clips, with the skin weights of one piece.
#[derive(Clone)]
pub struct Armature {
    /// The bones in the bind pose.
    pub bind: Skeleton,
    /// The skin weights of each vertex.
    pub weights: Vec<SkinWeights>,
    pub clips: Vec<Clip>,
    /// The error of each clip. It is measured for the wearer only.
    pub clip_errors: Vec<ClipError>,
    /// The mesh's height at the start of the default clip. `fit_weights` sets it.
    pub height_m: f32,
    /// The factor that turns the field's raw values into true distances. The example poses need it,
    /// since they are probed without the renderer's correction.
    field_scale: f32,
}

/// How far the skinned mesh is from the field in one clip, measured at the vertices and the
/// triangles' centroids. Each number is the worst over the clip's phases.
#[derive(Clone, Copy, Default)]
pub struct ClipError {
    pub mean_m: f32,
    pub p98_m: f32,
    /// The number of triangles that are turned over.
    pub folded: usize,
}

impl Armature {
    /// Samples every clip. The armature has no weights until `fit_weights` is called.
    pub fn new(
        field: &mut FieldProbe,
        bind: &Skeleton,
        chosen: &[String],
        field_scale: f32,
    ) -> Result<Self, Stop> {
        let figure = &field.draft.figure;
        if !bind.has_bones() {
            return Err(Stop::from(figure.main_source().error(format!(
                "`{}` has no bones, so its mesh cannot be animated. Make them in `rig` with \
                 `mq_bone(parent, position, tip, side)`, and keep each in a member of the struct \
                 that it returns. The fox in docs/rigs.md shows how.",
                figure.name
            ))));
        }
        let clips = Clip::sample_all(field, bind, chosen)?;
        let (bind, weights, clip_errors) = (bind.clone(), Vec::new(), Vec::new());
        Ok(Self { bind, weights, clips, clip_errors, height_m: 0.0, field_scale })
    }

    /// Finds the weights of `surface`, which must not yet be cut along UV seams. They suit every
    /// clip, whichever are exported. Without `refines`, they are only seeded.
    pub fn fit_weights(
        &mut self,
        field: &mut FieldProbe,
        surface: &Surface,
        refines: bool,
    ) -> Result<(), Stop> {
        let offsets_m = field.distances_m(surface.positions_m.iter().copied())?;
        let own_bones = self.bind.without_parts();
        let mesh = BindMesh::new(surface, &offsets_m, &own_bones);
        let examples = self.example_poses(mesh.height_m);
        let mut weights = seed::seed_weights(field, &mesh, &own_bones, &examples)?;
        if refines {
            weights.iter_mut().for_each(|row| seed::keep_to_its_limb(row, &self.bind));
            weights = refine::refine_weights(field, &mesh, &examples, weights)?;
        }
        self.weights = weights.iter().map(|row| SkinWeights::from_row(row)).collect();
        let default = self.clips.iter().position(Clip::is_default).unwrap_or(0);
        self.height_m = skinned(surface, &self.vertex_transforms(default, 0.0)).height_m();
        Ok(())
    }

    fn example_poses(&self, height_m: f32) -> Vec<ExamplePose<'_>> {
        ExamplePose::most_varied(&self.clips, &self.bind, height_m, self.field_scale)
    }

    /// Gives each point the weights of the nearest point on `fitted`, the mesh that was last fitted.
    pub fn transfer_weights(&self, fitted: &Surface, points_m: &[Vec3]) -> Vec<SkinWeights> {
        let blend = |nearest: Option<SurfacePoint>| {
            let mut row = vec![0.0; self.bind.bones.len()];
            if let Some(SurfacePoint { triangle, barycentric }) = nearest {
                for (vertex, share) in triangle.into_iter().zip(barycentric.to_array()) {
                    let weights = self.weights[vertex as usize].iter();
                    weights.for_each(|(bone, weight)| row[bone] += share * weight);
                }
            }
            SkinWeights::from_row(&row)
        };
        nearest_points(points_m, fitted).into_iter().map(blend).collect()
    }

    /// Clears `is_covered` for each point that lies less than `depth_m` inside the field in any
    /// example pose.
    pub fn retain_covered(
        &self,
        field: &mut FieldProbe,
        points_m: &[Vec3],
        weights: &[SkinWeights],
        depth_m: f32,
        is_covered: &mut [bool],
    ) -> Result<(), Stop> {
        for example in self.example_poses(self.height_m) {
            let covered = Vec::from_iter((0..points_m.len()).filter(|&at| is_covered[at]));
            if covered.is_empty() {
                break;
            }
            let posed_m = |&at: &usize| weights[at].skin(&example.bone_transforms, points_m[at]);
            let distances_m = example.distances_m(field, covered.iter().map(posed_m))?;
            covered.iter().zip(distances_m).for_each(|(&at, m)| is_covered[at] = m < -depth_m);
        }
        Ok(())
    }

    /// Keeps the chosen clips. With none chosen, it keeps all but a bind pose that stands still.
    pub fn keep_clips(&mut self, chosen: &[String]) {
        self.clips.retain(|clip| match chosen {
            [] => !clip.is_only_for_binding(),
            _ => chosen.contains(&clip.option),
        });
    }

    /// Returns each vertex's transform at one phase of the clip with this index.
    pub fn vertex_transforms(&self, clip: usize, phase: f32) -> Vec<Affine3A> {
        let bone_transforms = self.clips[clip].bone_transforms(&self.bind, phase);
        self.weights.iter().map(|own| weights::blend(own.iter(), &bone_transforms)).collect()
    }

    /// Plays each clip as a game would, and records its error.
    pub fn measure_clips(&mut self, field: &mut FieldProbe, surface: &Surface) -> Result<(), Stop> {
        // A fine mesh is measured at only some of its points.
        let stride = surface.triangles.len().div_ceil(20_000);
        self.clip_errors.clear();
        for (index, clip) in self.clips.iter().enumerate() {
            let mut worst = ClipError::default();
            let count = if clip.playback == ClipPlayback::Still { 1 } else { MEASURED_PHASES };
            for phase in (0..count).map(|step| (step as f32 + 0.5) / count as f32) {
                let transforms = self.vertex_transforms(index, phase);
                let posed = skinned(surface, &transforms);
                let points_m = posed.centroids_m().chain(posed.positions_m.iter().copied());
                let example = ExamplePose::new(clip, &self.bind, phase, self.field_scale);
                let mut errors_m = example.distances_m(field, points_m.step_by(stride))?;
                errors_m.iter_mut().for_each(|m| *m = m.abs());
                worst.p98_m = worst.p98_m.max(percentile_98(&mut errors_m));
                let mean_m = errors_m.iter().sum::<f32>() / errors_m.len() as f32;
                worst.mean_m = worst.mean_m.max(mean_m);
                worst.folded = worst.folded.max(weights::count_folded(surface, &transforms));
            }
            self.clip_errors.push(worst);
        }
        Ok(())
    }

    /// Warns of the worst clip, if it is plainly not what the studio shows.
    pub fn warning(&self) -> Option<Diagnostic> {
        let each = self.clips.iter().zip(&self.clip_errors);
        let (clip, worst) = each.max_by(|a, b| a.1.p98_m.total_cmp(&b.1.p98_m))?;
        (worst.p98_m > WARNING_ERROR * self.height_m).then(|| {
            Diagnostic::warning(format!(
                "In the clip `{}` the mesh strays from the figure by {:.0}% of its height. Only \
                 bones move a mesh: whatever moves needs a bone, and a bone must move as its part \
                 of the figure does.",
                clip.option,
                100.0 * worst.p98_m / self.height_m
            ))
        })
    }
}
