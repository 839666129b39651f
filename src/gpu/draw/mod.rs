//! Draws one picture of a surveyed pose.
//!
//! [`Tracer::draw`] chooses a [`DrawPath`], and each path then runs its own kernels:
//!
//! - `marching` has the tuned renderer, with and without its prepass, and the plain renderer.
//! - `sketch` draws the first picture of new code.
//! - `redraw` draws only what differs from a baseline frame.
//! - `cross_section` draws a cut through the field.
//!
//! `drawing` has the steps that they share, such as standing the figure on its ground.

mod cross_section;
mod drawing;
mod marching;
mod redraw;
mod sketch;

use std::sync::Arc;

use super::tracer::{SurveyedPose, Tracer};
use super::tube_grid::GridDetail;
use crate::picture::{Picture, Pixel};
use crate::program::kernel::Kernel;
use crate::render::{BaselineFrame, KernelSet, PixelData, Quality, Sampling, Shot, Stop};
use crate::rig::{RigLayout, Tube};
use crate::view::{Bounds, Pass};
use drawing::Drawing;

/// The tuned renderer's kernels that call the figure.
const TUNED_KERNELS: [Kernel; 4] = [Kernel::Trace, Kernel::Cones, Kernel::Probe, Kernel::Ground];
/// A picture of up to this many pixels is not worth compiling the prepass for.
const MAX_PIXELS_WITHOUT_PREPASS: u32 = 150_000;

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
    /// Whether the plain renderer is asked for, instead of the tuned one.
    pub is_plain: bool,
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
    /// The tuned renderer, for a small picture when the prepass has not been compiled.
    NoPrepass,
    Tuned,
}

impl Tracer<'_> {
    /// Compiles kernels before they are needed.
    pub fn prepare(&mut self, kernels: KernelSet) -> Result<(), Stop> {
        match kernels {
            KernelSet::First if self.is_tuned_ready() => Ok(()),
            KernelSet::First if !self.runner.program.can_sketch() => {
                self.runner.compile(&[Kernel::Trace, Kernel::Probe])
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
                let antialiasing = [Kernel::FindEdges, Kernel::Average];
                self.runner.compile(&[&TUNED_KERNELS[..], &antialiasing].concat())
            }
        }
    }

    /// Returns whether the tuned renderer can draw with no wait for a compiler.
    pub fn is_tuned_ready(&mut self) -> bool {
        TUNED_KERNELS.into_iter().all(|kernel| self.runner.is_ready(kernel))
    }

    pub fn draw(&mut self, pose: &SurveyedPose, job: &DrawJob) -> Result<Picture, Stop> {
        use Kernel::{Cones, Plain, Trace};
        self.set_up_scene(pose, job)?;
        let (path, shot) = (self.choose_path(pose, job), &job.shot);
        let mut drawing = Drawing { runner: &mut self.runner, shot };
        match path {
            DrawPath::GroundOnly => drawing.with_ground(&[], |_| Ok(())),
            DrawPath::Blank => Ok(Picture::filled(shot.size_px, Pixel::CLEAR)),
            DrawPath::CrossSection(bounds) => {
                cross_section::draw(self, shot, bounds, pose.survey.correction())
            }
            DrawPath::Redraw(baseline) => drawing.redraw(baseline),
            DrawPath::Plain => drawing.with_ground(&[Plain], Drawing::march_plain),
            DrawPath::Sketch => drawing.sketch(pose.layout.as_deref()),
            DrawPath::NoPrepass => drawing.with_ground(&[Trace], |it| it.march_all(Trace)),
            DrawPath::Tuned => drawing.with_ground(&[Trace, Cones], Drawing::march_tuned),
        }
    }

    /// Decides how a picture is drawn. Nothing else does.
    fn choose_path<'a>(&mut self, pose: &SurveyedPose, job: &DrawJob<'a>) -> DrawPath<'a> {
        use PictureKind::{Changes, Lit};
        let (shot, is_section) = (&job.shot, job.shot.pass == Pass::Slice);
        // The sketch measures neither the tuned march's steps nor the field's slope.
        let may_sketch = shot.quality == Quality::Interactive
            && self.runner.program.can_sketch()
            && !matches!(shot.pass, Pass::Steps | Pass::Overshoot);
        let is_small =
            !shot.is_antialiased() && shot.size_px.element_product() <= MAX_PIXELS_WITHOUT_PREPASS;
        match (pose.survey.loose_bounds(), job.kind) {
            (None, Changes(_)) => DrawPath::Blank,
            (None, _) => DrawPath::GroundOnly,
            (Some(bounds), Lit | Changes(_)) if is_section => DrawPath::CrossSection(bounds),
            (_, Changes(baseline)) => DrawPath::Redraw(baseline),
            _ if job.is_plain => DrawPath::Plain,
            _ if may_sketch && !self.is_tuned_ready() => DrawPath::Sketch,
            (_, Lit) if is_small && !self.runner.is_ready(Kernel::Cones) => DrawPath::NoPrepass,
            _ => DrawPath::Tuned,
        }
    }

    /// Uploads the rig, and sets the uniforms that all of a picture's kernels share.
    fn set_up_scene(&mut self, pose: &SurveyedPose, job: &DrawJob) -> Result<(), Stop> {
        let Shot { camera: view, lighting, size_px, pass, quality, .. } = job.shot;
        // With antialiasing, a pixel costs about as much as eight rays.
        let rays_per_pixel = if quality == Quality::Antialiased { 8 } else { 1 };
        let detail = GridDetail::for_rays(size_px.element_product() as usize * rays_per_pixel);
        let (sampling, detail) = match job.kind {
            PictureKind::Lit => (None, detail),
            PictureKind::Data(sampling) => (Some(sampling), detail),
            PictureKind::Changes(_) => (None, GridDetail::Fine),
        };
        let omitted = sampling.map_or(&[][..], |sampling| &sampling.omitted_parts);
        self.upload_rig(&pose.layout.clone().map(|layout| without_parts(layout, omitted)), detail)?;
        self.set_field_uniforms(&pose.survey);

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

/// Returns the layout without those of the wearer's tubes whose `part` is one of `parts`.
fn without_parts(mut layout: Arc<RigLayout>, parts: &[u32]) -> Arc<RigLayout> {
    let is_omitted = |tube: &Tube| tube.piece == 0 && parts.contains(&tube.part);
    if layout.tubes.iter().any(is_omitted) {
        Arc::make_mut(&mut layout).tubes.retain(|tube| !is_omitted(tube));
    }
    layout
}
