//! Draws one picture of a surveyed pose.
//!
//! [`Tracer::draw`] chooses a [`DrawPath`], and each path then runs its own kernels:
//!
//! - `marching` has the tuned renderer and the plain one. `sampling` takes the tuned one's samples.
//! - `kept` draws the frames of a drag, each of which reuses what it can of the last.
//! - `sketch` draws the first picture of new code.
//! - `redraw` draws only what differs from a baseline frame.
//! - `cross_section` draws a cut through the field.
//!
//! `drawing` has the steps that they share, such as standing the figure on its ground.

mod cross_section;
mod drawing;
mod kept;
mod marching;
mod redraw;
mod sampling;
mod sketch;

use std::sync::Arc;

use super::hoisting::SkipRequest;
use super::kept_frames::{FrameKey, FrameView, Reuse};
use super::poses::SurveyedPose;
use super::queue::BATCH_SAMPLES;
use super::tracer::Tracer;
use super::tube_grid::GridDetail;
use crate::picture::{Picture, Pixel};
use crate::program::kernel::{Kernel, WalkTask};
use crate::render::{BaselineFrame, KernelSet, PixelData, Quality, Sampling, Shot, Stop};
use crate::rig::{RigLayout, Tube};
use crate::view::{Bounds, Lighting, Pass};
use drawing::{Drawing, SMALL_TILE_PX};

/// The tuned renderer's kernels that call the figure.
const TUNED_KERNELS: [Kernel; 2] = [Kernel::WALK, Kernel::Painting];
/// A tube that is this thick covers a pixel in every row or column that it crosses.
const LEAST_COARSE_RADIUS_PX: f32 = 0.6;
/// A figure that is shorter on the screen has hardly a smooth quad.
const MIN_LATTICE_SPAN_PX: u32 = 200;
/// The lattice of a larger picture, with its records, would not fit the buffer of every GPU.
const MAX_LATTICE_PIXELS: u32 = 9_000_000;

/// What a job asks to have drawn.
#[derive(Clone, Copy)]
pub enum PictureKind<'a> {
    /// Every pixel, in lit colours.
    Lit,
    /// Every pixel, as the data that a [`Sampling`] asks for.
    Data(&'a Sampling),
    /// The pixels that differ from a baseline frame, or all of them if there is none.
    Changes(Option<&'a BaselineFrame>),
}

/// One picture to draw.
pub struct DrawJob<'a> {
    pub shot: Shot,
    pub kind: PictureKind<'a>,
}

/// How a picture is drawn.
enum DrawPath<'a> {
    /// The figure has no surface, so only its ground is drawn.
    GroundOnly,
    /// The figure has no surface, and a redraw has no ground.
    Blank,
    CrossSection(Bounds),
    Redraw(Option<&'a BaselineFrame>),
    Plain,
    Sketch,
    Tuned,
    /// The tuned renderer, for an interactive frame whose records are kept.
    Kept(Box<FrameKey>, Reuse),
}

impl Tracer<'_> {
    /// Compiles kernels before they are needed.
    pub fn prepare(&mut self, kernels: KernelSet) -> Result<(), Stop> {
        match kernels {
            KernelSet::First if self.is_tuned_ready() => Ok(()),
            KernelSet::First if !self.runner.program.can_sketch() => {
                self.runner.compile(&TUNED_KERNELS)
            }
            KernelSet::First => {
                // A real GPU's first picture is of full size, and so has too many hits for the CPU
                // to paint. It will need the painter's kernel.
                if !self.runner.gpu.is_software {
                    self.runner.start_build(Kernel::SketchPaint);
                }
                self.runner.compile(&sketch::KERNELS)
            }
            KernelSet::All => {
                let shared =
                    [Kernel::Classify, Kernel::ListChanges, Kernel::FindEdges, Kernel::Average];
                let on_lattice = [WalkTask::Lattice, WalkTask::Guess].map(Kernel::Walk);
                self.runner.compile(&[&TUNED_KERNELS[..], &on_lattice, &shared].concat())
            }
        }
    }

    /// Returns whether the tuned renderer can draw with no wait for a compiler.
    pub fn is_tuned_ready(&mut self) -> bool {
        TUNED_KERNELS.into_iter().all(|kernel| self.runner.is_ready(kernel))
    }

    pub fn draw(&mut self, pose: &SurveyedPose, job: &DrawJob) -> Result<Picture, Stop> {
        let (shot, has_lattice) = (&job.shot, has_lattice(pose, job));
        let path = self.choose_path(pose, job);
        let detail = match path {
            DrawPath::Redraw(_) => GridDetail::Fine,
            // Most of the rays are spared.
            DrawPath::Kept(_, Reuse::UnchangedTiles | Reuse::Records) => {
                GridDetail::for_rays(rays(shot) / 4)
            }
            _ => GridDetail::for_rays(rays(shot)),
        };
        self.set_up_scene(pose, job, detail)?;
        self.has_reused_geometry =
            matches!(path, DrawPath::Kept(_, Reuse::Records | Reuse::Geometry));
        let is_as_written =
            matches!(path, DrawPath::Sketch) || (self.is_plain && shot.ground.is_none());
        if !is_as_written {
            let is_interactive = shot.quality == Quality::Interactive;
            let skips = SkipRequest::for_rays(&pose.survey, rays(shot)).filter(|_| !self.is_plain);
            self.upload_hoisted(skips.map(|it| SkipRequest { is_interactive, ..it }));
        }
        let mut drawing = Drawing { runner: &mut self.runner, shot, has_lattice };
        match path {
            DrawPath::GroundOnly => drawing.with_ground(&[], |_| Ok(())),
            DrawPath::Blank => Ok(Picture::filled(shot.size_px, Pixel::CLEAR)),
            DrawPath::CrossSection(bounds) => {
                cross_section::draw(self, shot, bounds, pose.survey.correction())
            }
            DrawPath::Redraw(baseline) => drawing.redraw(baseline),
            DrawPath::Plain => drawing.with_ground(&[Kernel::Plain], Drawing::march_plain),
            DrawPath::Sketch => drawing.sketch(pose.layout.as_deref()),
            DrawPath::Tuned => drawing.with_ground(&TUNED_KERNELS, Drawing::march_tuned),
            DrawPath::Kept(key, reuse) => drawing.draw_and_keep(*key, reuse),
        }
    }

    /// Decides how a picture is drawn. Nothing else does.
    fn choose_path<'a>(&mut self, pose: &SurveyedPose, job: &DrawJob<'a>) -> DrawPath<'a> {
        use PictureKind::{Changes, Lit};
        let (shot, is_section) = (&job.shot, job.shot.pass == Pass::Slice);
        let may_sketch = shot.quality == Quality::Interactive
            && self.runner.program.can_sketch()
            && !shows_the_march(shot);
        let field = match (pose.survey.loose_bounds(), job.kind, &pose.field) {
            (None, Changes(_), _) => return DrawPath::Blank,
            (None, ..) => return DrawPath::GroundOnly,
            (Some(bounds), Lit | Changes(_), _) if is_section => {
                return DrawPath::CrossSection(bounds);
            }
            (_, Changes(baseline), _) => return DrawPath::Redraw(baseline),
            _ if self.is_plain => return DrawPath::Plain,
            _ if may_sketch && !self.is_tuned_ready() => return DrawPath::Sketch,
            (_, Lit, Some(field)) if fits_one_batch(shot) => field.clone(),
            _ => return DrawPath::Tuned,
        };
        let view = FrameView {
            camera: shot.camera,
            size_px: shot.size_px,
            pass: shot.pass,
            occlusion_reach_m: self.runner.frame.shading.occlusion_reach_m,
            is_coarse: shot.is_coarse,
            has_ground: shot.ground.is_some(),
            has_lattice: has_lattice(pose, job),
            // The occlusion of a repaired field needs its slope, which the records do not keep.
            can_relight: pose.survey.correction().is_none() && !shows_the_march(shot),
        };
        let (program, pose) = (Arc::downgrade(&self.runner.program.module), self.key.clone());
        let Lighting { to_sun, penumbra, .. } = shot.lighting;
        let key = FrameKey { program, view, pose, field, to_sun, penumbra };
        let reuse = self.runner.gpu.kept_frames.reuse_for(&key);
        DrawPath::Kept(key.into(), reuse)
    }

    /// Uploads the rig, and sets the uniforms that all of a picture's kernels share.
    fn set_up_scene(
        &mut self,
        pose: &SurveyedPose,
        job: &DrawJob,
        detail: GridDetail,
    ) -> Result<(), Stop> {
        let Shot { camera: view, lighting, size_px, pass, .. } = job.shot;
        let sampling =
            if let PictureKind::Data(sampling) = job.kind { Some(sampling) } else { None };
        let omitted = sampling.map_or(&[][..], |sampling| &sampling.omitted_parts);
        self.upload_rig(&pose.layout.clone().map(|layout| without_parts(layout, omitted)), detail)?;
        self.set_field_uniforms(&pose.survey);
        if let Some(bounds) = pose.survey.loose_bounds().filter(|_| job.shot.is_coarse) {
            // The radius is rounded, so that it stays the same from frame to frame of a drag.
            let pixel_m = view.depth_m(bounds.middle_m()).max(1e-4) / view.focal_px;
            self.runner.frame.field.least_radius_m =
                LEAST_COARSE_RADIUS_PX * ((4.0 * pixel_m.log2()).round() / 4.0).exp2();
        }

        let (camera, shading) = (&mut self.runner.frame.camera, &mut self.runner.frame.shading);
        (camera.eye_m, camera.focal_px) = (view.eye_m, view.focal_px);
        (camera.right, camera.up, camera.forward) = (view.right, view.up, view.forward);
        (camera.center_px, camera.size_px) = (view.center_px, size_px);
        (shading.to_sun, shading.penumbra) = (lighting.to_sun, lighting.penumbra);
        (shading.sun, shading.sky) = (lighting.sun, lighting.sky);
        (shading.shown_pass, shading.wire_m) = match sampling.map(|sampling| sampling.data) {
            None => (pass as u32, 1.0),
            Some(PixelData::Normals) => (Pass::Normals as u32, 1.0),
            Some(PixelData::Swatches) => (Pass::SWATCHES, 1.0),
            Some(PixelData::Inks { wire_m }) => (Pass::INKS, wire_m),
        };
        Ok(())
    }
}

/// Returns about how many rays a picture costs as much as. An antialiased pixel counts as eight.
fn rays(shot: &Shot) -> usize {
    shot.size_px.element_product() as usize
        * if shot.quality == Quality::Antialiased { 8 } else { 1 }
}

fn fits_one_batch(shot: &Shot) -> bool {
    (shot.size_px + SMALL_TILE_PX).element_product() <= BATCH_SAMPLES
}

/// Returns whether the pass shows the tuned march's steps or the field's slope, which only a whole
/// ray measures.
fn shows_the_march(shot: &Shot) -> bool {
    matches!(shot.pass, Pass::Steps | Pass::Overshoot)
}

/// Returns whether a picture's samples may be interpolated. Those that hold data never are, nor are
/// those of a repaired field, whose values cannot check a guess.
fn has_lattice(pose: &SurveyedPose, DrawJob { shot, kind }: &DrawJob) -> bool {
    matches!(kind, PictureKind::Lit)
        && !shows_the_march(shot)
        && pose.survey.correction().is_none()
        && shot.span_px.min(shot.size_px.max_element()) >= MIN_LATTICE_SPAN_PX
        && shot.size_px.element_product() <= MAX_LATTICE_PIXELS
}

/// Returns the layout without those of the wearer's tubes whose `part` is one of `parts`.
fn without_parts(mut layout: Arc<RigLayout>, parts: &[u32]) -> Arc<RigLayout> {
    let is_omitted = |tube: &Tube| tube.piece == 0 && parts.contains(&tube.part);
    if layout.tubes.iter().any(is_omitted) {
        Arc::make_mut(&mut layout).tubes.retain(|tube| !is_omitted(tube));
    }
    layout
}
