//! The caller's end of the render interface: one method for each kind of job.

use std::sync::Arc;

use glam::Vec3;

use super::job::{TypedJob, WorkCounts};
use super::{
    Answer, BaselineFrame, ChangedField, Job, KernelSet, KnobOverride, Method, Plots, Product,
    Request, Sampling, Shot, Stop, SurfaceSample,
};
use crate::diagnostic::Diagnostic;
use crate::draft::Draft;
use crate::picture::{self, Picture};
use crate::program::{GlyphCanvas, Language, MadeLines, SpotTrace, Stroke};
use crate::rig::RigLayout;
use crate::view::Measure;

/// Answers requests, in this process or in another.
pub trait Executor: Send {
    fn answer(&mut self, request: Request) -> Result<Answer<Product>, Stop>;
}

/// Draws and measures drafts, through an [`Executor`].
pub struct Renderer {
    executor: Box<dyn Executor>,
    /// How many programs have been compiled for this renderer's requests.
    pub programs_compiled: u32,
    /// How many kernels that call a figure have been compiled for this renderer's requests.
    pub kernels_compiled: u32,
}

type Answered<T> = Result<Answer<T>, Stop>;

impl Renderer {
    pub fn new(executor: impl Executor + 'static) -> Self {
        Self { executor: Box::new(executor), programs_compiled: 0, kernels_compiled: 0 }
    }

    /// Returns the figure as the text of a standalone shader, with its knobs as constants. This
    /// needs no GPU.
    pub fn listing(&mut self, draft: &Draft, phase: f32, language: Language) -> Answered<String> {
        self.ask(draft, Method::Folded, Job::listing(phase, language))
    }

    /// Translates the kernels for each graphics API. The report has a warning for each one that
    /// would refuse them, and no other warnings. This needs no GPU.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn check_back_ends(&mut self, draft: &Draft, method: Method) -> Answered<()> {
        self.ask(draft, method, Job::check_back_ends())
    }

    /// Runs the figure's rig. The layout is empty if it has none. This needs no GPU.
    pub fn lay_out(&mut self, draft: &Draft, phase: f32) -> Result<Arc<RigLayout>, Stop> {
        Ok(self.ask(draft, Method::Live, Job::lay_out(phase))?.product.unwrap_or_default())
    }

    /// Says what code makes the surface nearest to a point. The painter is told that a pixel is `pixel_m` wide. This
    /// needs no GPU.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn trace_spot(
        &mut self,
        draft: &Draft,
        phase: f32,
        point_m: Vec3,
        pixel_m: f32,
    ) -> Answered<SpotTrace> {
        self.ask(draft, Method::Live, Job::trace_spot(phase, point_m, pixel_m))
    }

    /// Returns the lines of code that have a part in each of some points of the surface. This needs no GPU.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn trace_lines(
        &mut self,
        draft: &Draft,
        phase: f32,
        points_m: Vec<Vec3>,
        pixel_m: f32,
    ) -> Result<MadeLines, Stop> {
        Ok(self.ask(draft, Method::Live, Job::trace_lines(phase, points_m, pixel_m))?.product)
    }

    /// Compiles the figure and runs its rig, and returns the warnings of that. This needs no GPU.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn code_warnings(&mut self, draft: &Draft) -> Result<Vec<Diagnostic>, Stop> {
        let Answer { product, mut report } = self.ask(draft, Method::Folded, Job::lay_out(0.0))?;
        report.warnings.extend(product.iter().flat_map(|layout| layout.warnings.clone()));
        Ok(report.warnings)
    }

    /// Compiles kernels now, so that a later picture need not wait for them.
    pub fn prepare(&mut self, draft: &Draft, method: Method, kernels: KernelSet) -> Answered<()> {
        self.ask(draft, method, Job::prepare(kernels))
    }

    /// Returns the figure's tight bounds and points of its convex hull. The report warns of faults
    /// in its field.
    pub fn measure(&mut self, draft: &Draft, method: Method, phase: f32) -> Answered<Measure> {
        self.ask(draft, method, Job::measure(phase))
    }

    /// Returns bounds that hold the figure with room to spare, quickly, from the live program.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn rough_measure(&mut self, draft: &Draft, phase: f32) -> Answered<Measure> {
        self.ask(draft, Method::Live, Job::rough_measure(phase))
    }

    /// Returns the field at each point, corrected if the survey finds that it is no true distance.
    pub fn probe(
        &mut self,
        draft: &Draft,
        method: Method,
        phase: f32,
        points_m: Vec<Vec3>,
    ) -> Answered<Vec<f32>> {
        self.ask(draft, method, Job::probe(phase, points_m))
    }

    /// Returns the live program's uncorrected field at each point. It needs no survey, so it is
    /// quick in a new pose.
    pub fn rough_probe(
        &mut self,
        draft: &Draft,
        phase: f32,
        points_m: Vec<Vec3>,
    ) -> Result<Vec<f32>, Stop> {
        Ok(self.ask(draft, Method::Live, Job::rough_probe(phase, points_m))?.product)
    }

    /// Makes each knob change alone, and probes the live program's field after it. The result is
    /// `None` for a change that would need another program.
    pub fn probe_changes(
        &mut self,
        draft: &Draft,
        phase: f32,
        points_m: Vec<Vec3>,
        changes: Vec<KnobOverride>,
    ) -> Result<Vec<Option<ChangedField>>, Stop> {
        Ok(self.ask(draft, Method::Live, Job::probe_changes(phase, points_m, changes))?.product)
    }

    /// Draws the picture that `shot` describes.
    pub fn draw(&mut self, draft: &Draft, method: Method, shot: &Shot) -> Answered<Picture> {
        picture::check_size(shot.size_px)?;
        self.ask(draft, method, Job::draw(*shot, None))
    }

    /// Draws a picture with kernels that count their work, and returns the counts.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn count_work(
        &mut self,
        draft: &Draft,
        method: Method,
        shot: &Shot,
    ) -> Result<WorkCounts, Stop> {
        picture::check_size(shot.size_px)?;
        Ok(self.ask(draft, method, Job::count_work(*shot))?.product)
    }

    /// Draws with the live program and no ground, and only where the picture differs from
    /// `baseline`. In an antialiased shot, an edge pixel gets five samples instead of up to 16.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn redraw(
        &mut self,
        draft: &Draft,
        shot: &Shot,
        baseline: Option<BaselineFrame>,
    ) -> Result<Picture, Stop> {
        picture::check_size(shot.size_px)?;
        Ok(self.ask(draft, Method::Live, Job::redraw(*shot, baseline))?.product)
    }

    /// Draws a picture whose pixels hold the data that `sampling` asks for, instead of lit colours.
    pub fn sample(
        &mut self,
        draft: &Draft,
        method: Method,
        shot: &Shot,
        sampling: Sampling,
    ) -> Result<Picture, Stop> {
        picture::check_size(shot.size_px)?;
        Ok(self.ask(draft, method, Job::draw(*shot, Some(sampling)))?.product)
    }

    /// Moves each sample onto the figure's surface, and fills in the normal and paint there.
    pub fn inspect(
        &mut self,
        draft: &Draft,
        method: Method,
        phase: f32,
        samples: &[SurfaceSample],
    ) -> Result<Vec<SurfaceSample>, Stop> {
        let job = Job::inspect(phase, bytemuck::cast_slice(samples).to_vec().into());
        Ok(bytemuck::pod_collect_to_vec(&self.ask(draft, method, job)?.product))
    }

    /// Paints plots of the meadow with `ground`, a figure whose code paints terrain. Returns each
    /// pixel's palette index, one plot after another.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn paint_ground(&mut self, ground: &Draft, plots: Plots) -> Result<Vec<u8>, Stop> {
        Ok(self.ask(ground, Method::Folded, Job::paint_ground(plots))?.product.into_vec())
    }

    /// Runs the figure's `glyph` function, which draws its smallest sprites as pixel art, and
    /// returns the strokes that it drew.
    pub fn glyph(
        &mut self,
        draft: &Draft,
        method: Method,
        canvas: GlyphCanvas,
    ) -> Answered<Vec<Stroke>> {
        self.ask(draft, method, Job::glyph(canvas))
    }

    fn ask<T>(&mut self, draft: &Draft, method: Method, typed: TypedJob<T>) -> Answered<T> {
        let tracked = draft.with_tracks_at(typed.job.phase());
        // A folded program would be compiled anew for each frame of a clip that sets knobs.
        let is_live = tracked.is_some() && !matches!(typed.job, Job::Listing { .. });
        let method = match method {
            Method::Folded if is_live => Method::Live,
            Method::Plain if is_live => Method::PlainLive,
            method => method,
        };
        let request =
            Request { draft: tracked.unwrap_or_else(|| draft.clone()), method, job: typed.job };
        let Answer { product, report } = self.executor.answer(request)?;
        self.programs_compiled += u32::from(report.new_program);
        self.kernels_compiled += report.kernels_compiled;
        // Only damaged bytes from a child process can hold the result of another kind of job.
        let damaged = || Diagnostic::error("The renderer's answer was damaged.");
        Ok(Answer { product: (typed.unpack)(product).ok_or_else(damaged)?, report })
    }
}
