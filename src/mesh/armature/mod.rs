//! Makes a mesh a character: its bones, the skin weights that bind it to them, and their clips.
//!
//! A figure does not say which bone moves which part of it. But its field is known in every pose,
//! so the weights are found from that, in these stages:
//!
//! 1. `clips` samples each animation's bones, and `examples` picks the poses that differ most.
//! 2. `seed` gives each vertex to one bone, and diffuses that over the mesh.
//! 3. `refine` optimizes the weights, so that the posed mesh stays on the field in each example.
//! 4. `correctives` makes morph targets of the motion that no bone carries.
//!
//! A *bone transform* takes a point from the bind pose to where one bone would carry it. A *vertex
//! transform* is the blend of those by the vertex's weights (linear blend skinning).

mod bind_mesh;
mod clips;
mod correctives;
mod examples;
mod refine;
mod seed;

use glam::Affine3A;

use super::field::{FieldProbe, percentile_98};
use super::geometry::Geometry;
use super::surface::Surface;
use super::weights::{SkinWeights, count_folded, skinned};
use crate::diagnostic::Diagnostic;
use crate::draft::Draft;
use crate::limits;
use crate::render::Stop;
use crate::rig::Skeleton;
use bind_mesh::BindMesh;
#[cfg(feature = "window")]
pub use clips::clip_options;
pub use clips::{BoneKey, Clip, ClipPlayback, bind_pose, chosen_clips};
use examples::ExamplePose;

/// A moving clip is measured at this many phases. The number is prime, so that nearly all of them
/// fall between keys.
const MEASURED_PHASES: usize = 13;
/// A clip gets a warning if its 98th percentile of error is over this share of the height.
const WARNING_ERROR: f32 = 0.04;

/// The skeleton and the clips.
#[derive(Clone)]
pub struct Armature {
    /// The bones in the bind pose.
    pub bind: Skeleton,
    pub clips: Vec<Clip>,
    /// The error of each clip, once `measure_clips` has been called.
    pub clip_errors: Vec<ClipError>,
    /// The height of the wearer's shell at the start of the default clip, once `measure_height` has
    /// been called.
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
    /// Samples every clip.
    pub fn new(
        field: &mut FieldProbe,
        skeleton: &Skeleton,
        chosen: &[String],
        field_scale: f32,
    ) -> Result<Self, Stop> {
        let figure = &field.draft.figure;
        if !skeleton.has_bones() {
            return Err(Stop::from(figure.main_source().error(format!(
                "`{}` has no bones, so its mesh cannot be animated. Make them in `rig` with \
                 `mq_bone(parent, position, tip, side)`, and keep each in a member of the struct \
                 that it returns. The fox in docs/rigs.md shows how.",
                figure.name
            ))));
        }
        if skeleton.bones.len() > limits::BONES + 1 {
            return Err(Stop::from(figure.place().error(format!(
                "With its parts, this figure has {} bones. A skinned mesh may have at most {}.",
                skeleton.bones.len() - 1,
                limits::BONES
            ))));
        }
        // A cape's bones hang from the nearest of its wearer's, so that a borrowed clip carries it.
        let mut bind = skeleton.clone();
        for bone in bind.bones.iter_mut().filter(|bone| bone.is_worn && bone.parent == Some(0)) {
            bone.parent = Some(skeleton.nearest_bone(bone.position_m));
        }
        let clips = Clip::sample_all(field, &bind, chosen)?;
        Ok(Self { bind, clips, clip_errors: Vec::new(), height_m: 0.0, field_scale })
    }

    /// Finds weights for `surface`, which must not yet be cut along UV seams. They use only `bones`,
    /// and suit every clip, whichever are exported. `rigid` has, for each vertex, any bone that alone
    /// may move it. Without `refines`, the weights are only seeded.
    pub fn fit_weights(
        &self,
        field: &mut FieldProbe,
        surface: &Surface,
        bones: &[usize],
        rigid: &[Option<usize>],
        refines: bool,
    ) -> Result<Vec<SkinWeights>, Stop> {
        let offsets_m = field.distances_m(surface.positions_m.iter().copied())?;
        let own = self.bind.subset(bones);
        let rigid = Vec::from_iter(rigid.iter().map(|&bone| bones.binary_search(&bone?).ok()));
        let mesh = BindMesh::new(surface, &offsets_m, &own);
        let examples = ExamplePose::most_varied(
            &self.clips,
            &self.bind,
            bones,
            mesh.height_m,
            self.field_scale,
        );
        let mut rows = seed::seed_weights(field, &mesh, &own, &examples, &rigid)?;
        if refines {
            seed::keep_to_its_side(&mut rows, &mesh, &own);
            rows.iter_mut().for_each(|row| seed::keep_to_its_limb(row, &own));
            rows = refine::refine_weights(field, &mesh, &examples, rows)?;
            rows.iter_mut().for_each(|row| seed::untie_limbs(row, &own));
            seed::limit_far_side(&mut rows, &mesh, &own);
        }
        let in_whole = |row: &Vec<f32>| {
            let weights = SkinWeights::from_row(row);
            SkinWeights {
                bones: weights.bones.map(|bone| bones[usize::from(bone)] as u8),
                ..weights
            }
        };
        Ok(rows.iter().map(in_whole).collect())
    }

    pub fn measure_height(&mut self, wearer: &Geometry) {
        let default = self.clips.iter().position(Clip::is_default).unwrap_or(0);
        self.height_m =
            skinned(&wearer.surface, &self.vertex_transforms(wearer, default, 0.0)).height_m();
    }

    /// Keeps the chosen clips. With none chosen, it keeps all but a bind pose that stands still.
    pub fn keep_clips(&mut self, chosen: &[String]) {
        self.clips.retain(|clip| match chosen {
            [] => !clip.is_only_for_binding(),
            _ => chosen.contains(&clip.option),
        });
    }

    /// Returns each vertex's transform at one phase of the clip with this index.
    pub fn vertex_transforms(&self, geometry: &Geometry, clip: usize, phase: f32) -> Vec<Affine3A> {
        let bone_transforms = self.clips[clip].bone_transforms(&self.bind, phase);
        geometry.weights.iter().map(|own| own.transform(&bone_transforms)).collect()
    }

    /// Gives a shell morph targets for what moves in the clips without a bone.
    pub fn add_correctives(
        &mut self,
        field: &mut FieldProbe,
        geometry: &mut Geometry,
    ) -> Result<(), Stop> {
        let Self { bind, clips, height_m, field_scale, .. } = self;
        correctives::add(field, geometry, clips, bind, *height_m, *field_scale)
    }

    /// Plays each clip as a game would, and records its error. Each of the `shells` is compared with
    /// its own draft.
    pub fn measure_clips(
        &mut self,
        field: &mut FieldProbe,
        shells: &[(&Draft, &Geometry)],
    ) -> Result<(), Stop> {
        // A fine mesh is measured at only some of its points.
        let stride = shells.iter().map(|(_, it)| it.tags.len()).sum::<usize>().div_ceil(20_000);
        self.clip_errors.clear();
        for (index, clip) in self.clips.iter().enumerate() {
            let mut worst = ClipError::default();
            let count = if clip.playback == ClipPlayback::Still { 1 } else { MEASURED_PHASES };
            for phase in (0..count).map(|step| (step as f32 + 0.5) / count as f32) {
                let example = ExamplePose::new(clip, &self.bind, phase, self.field_scale);
                let (mut errors_m, mut folded) = (Vec::new(), 0);
                for (draft, geometry) in shells {
                    let transforms = self.vertex_transforms(geometry, index, phase);
                    let (surface, _) = geometry.morphed(|target| clip.morph_weight(target, phase));
                    let posed = skinned(&surface, &transforms);
                    let points_m = posed.centroids_m().chain(posed.positions_m.iter().copied());
                    let distances_m =
                        example.distances_m(&mut field.with(draft), points_m.step_by(stride))?;
                    errors_m.extend(distances_m.iter().map(|m| m.abs()));
                    folded += count_folded(&surface, &transforms);
                }
                worst.p98_m = worst.p98_m.max(percentile_98(&mut errors_m));
                let mean_m = errors_m.iter().sum::<f32>() / errors_m.len() as f32;
                worst.mean_m = worst.mean_m.max(mean_m);
                worst.folded = worst.folded.max(folded);
            }
            self.clip_errors.push(worst);
        }
        Ok(())
    }

    /// Warns of each loop that does not close, and of the worst clip if it is plainly not what the
    /// studio shows.
    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        let jumps = self.clips.iter().filter(|clip| clip.jumps).map(|Clip { option, .. }| {
            Diagnostic::warning(format!(
                "The clip `{option}` is not marked as a loop, since it does not end as it starts. If \
                 that is meant, add `clips: (once: [\"{option}\"])` to the knob file."
            ))
        });
        let worst =
            self.clips.iter().zip(&self.clip_errors).max_by(|a, b| a.1.p98_m.total_cmp(&b.1.p98_m));
        let strays = worst.filter(|(_, error)| error.p98_m > WARNING_ERROR * self.height_m);
        jumps.chain(strays.map(|(clip, error)| {
            Diagnostic::warning(format!(
                "In the clip `{}` the mesh strays from the figure by {:.0}% of its height. Whatever \
                 travels or turns needs a bone, and a bone must move as its part of the figure does.",
                clip.option,
                100.0 * error.p98_m / self.height_m
            ))
        }))
    }
}
