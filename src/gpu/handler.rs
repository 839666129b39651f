//! Does each kind of job with one cached program, and fills in the report.

use std::sync::Arc;

use glam::Vec3;
use serde_bytes::ByteBuf;

use super::device::LazyGpu;
use super::draw::{DrawJob, PictureKind};
use super::pipelines::Pipelines;
use super::poses::SurveyedPose;
use super::program_cache::CachedProgram;
use super::runner::{Activity, OnProgress, Runner};
use super::tracer::Tracer;
use super::tube_grid::GridDetail;
use super::uniforms::Counters;
use crate::draft::Draft;
use crate::picture::Picture;
use crate::program::{CompilePlan, GlyphCanvas, Language, MadeLines, SpotTrace, Stroke, translate};
use crate::render::{
    Answer, BaselineFrame, ChangedField, JobHandler, KernelSet, KnobOverride, Method, Plots,
    Product, Quality, Report, Request, Sampling, Shot, Stop, WorkCounts,
};
use crate::rig::RigLayout;
use crate::view::Measure;

/// What one try at one request works with.
pub struct GpuHandler<'a> {
    gpu: &'a mut LazyGpu,
    cached: &'a mut CachedProgram,
    draft: &'a Draft,
    method: Method,
    progress: OnProgress<'a>,
    report: Report,
}

impl<'a> GpuHandler<'a> {
    pub fn answer(
        gpu: &'a mut LazyGpu,
        cached: &'a mut CachedProgram,
        Request { draft, method, job }: &'a Request,
        progress: OnProgress<'a>,
    ) -> Result<Answer<Product>, Stop> {
        let build_time = cached.unreported_build_time.take();
        let report = Report {
            warnings: cached.program.warnings_for(draft),
            pinned_knobs: cached.program.pinned_knobs.clone(),
            new_program: build_time.is_some(),
            compiling: build_time.unwrap_or_default(),
            ..Report::default()
        };
        let mut handler = Self { gpu, cached, draft, method: *method, progress, report };
        let product = job.clone().run(&mut handler);
        if build_time.is_some() && matches!(product, Err(Stop::Cancelled)) {
            handler.cached.unreported_build_time = Some(handler.report.compiling);
        }
        Ok(Answer { product: product?, report: handler.report })
    }

    /// Runs `work` on the GPU. If the GPU abandons a submit for too much loop work, `work` runs a
    /// second time, in small slices.
    fn on_gpu<T>(
        &mut self,
        phase: f32,
        work: impl Fn(&mut Tracer) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        // On Windows, opening a GPU compiles a test kernel, so it gets the timeout of a compile.
        if cfg!(windows) && self.gpu.open.is_none() {
            (self.progress)(Some(Activity::Compiling { is_enormous: false }))?;
        }
        let is_plain = self.is_plain();
        let (gpu, report) = (self.gpu.get_or_open()?, &mut self.report);
        (report.adapter, report.is_software) = (gpu.adapter_name.clone(), gpu.is_software);
        let (compiled_before, waits_before) = (gpu.compiler.compiled_count(), gpu.queue.waits);
        let CachedProgram { program, pipelines, pacing, poses, .. } = self.cached;
        pacing.begin_job(self.draft);
        let result = loop {
            let is_second_try = pacing.has_abandoned_a_submit;
            let runner = Runner::new(gpu, program, pipelines, pacing, self.draft, self.progress);
            let mut tracer = Tracer::new(runner, poses, phase, is_plain);
            let result = work(&mut tracer);
            report.reused_geometry = tracer.has_reused_geometry;
            report.has_all_kernels = tracer.is_tuned_ready();
            if is_second_try || !pacing.has_abandoned_a_submit {
                break result;
            }
            log::debug!("The figure's loops run longer than before, so its slices start anew.");
        };
        report.kernels_compiled = gpu.compiler.compiled_count() - compiled_before;
        report.compiling += std::mem::take(&mut gpu.compile_time);
        report.waits = gpu.queue.waits - waits_before;
        result
    }

    /// Runs `work` on the GPU, after the rig has been laid out and the figure surveyed.
    fn after_survey<T>(
        &mut self,
        phase: f32,
        is_interactive: bool,
        work: impl Fn(&mut Tracer, &SurveyedPose) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let (result, pose) = self.on_gpu(phase, |tracer| {
            let pose = tracer.survey(is_interactive)?;
            Ok((work(tracer, &pose)?, pose))
        })?;
        let (report, survey) = (&mut self.report, pose.survey);
        (report.layout, report.loose_bounds) = (pose.layout, survey.loose_bounds());
        (report.is_endless, report.correction) = (survey.is_endless(), survey.correction());
        Ok(result)
    }

    fn draw_picture(&mut self, shot: Shot, kind: PictureKind) -> Result<Picture, Stop> {
        let job = DrawJob { shot, kind };
        let is_interactive = shot.quality == Quality::Interactive;
        self.after_survey(shot.phase, is_interactive, |tracer, pose| tracer.draw(pose, &job))
    }

    fn is_plain(&self) -> bool {
        matches!(self.method, Method::Plain | Method::PlainLive)
    }
}

impl JobHandler for GpuHandler<'_> {
    fn listing(&mut self, phase: f32, language: Language) -> Result<String, Stop> {
        let (program, figure) = (&self.cached.program, &self.draft.figure);
        let layout = program.lay_out(self.draft, phase)?;
        let plan = CompilePlan::new(self.draft, self.method.mode())?;
        let listing = plan.standalone(program, phase, layout.as_ref())?;
        let text = translate(listing, &figure.title, language);
        Ok(text.map_err(|error| error.or_at(&figure.main_source()))?)
    }

    fn check_back_ends(&mut self) -> Result<(), Stop> {
        let (program, place) = (&self.cached.program, self.draft.figure.main_source());
        (self.progress)(Some(Activity::Compiling { is_enormous: program.is_enormous }))?;
        let errors = program.back_end_errors().into_iter();
        self.report.warnings = errors.map(|error| place.warning(error)).collect();
        Ok(())
    }

    fn lay_out(&mut self, phase: f32) -> Result<Option<Arc<RigLayout>>, Stop> {
        Ok(self.cached.program.lay_out(self.draft, phase)?.map(Arc::new))
    }

    fn trace_spot(&mut self, phase: f32, point_m: Vec3, pixel_m: f32) -> Result<SpotTrace, Stop> {
        let (tracer, program) = self.cached.tracer(self.draft)?;
        Ok(tracer.trace(program, self.draft, phase, point_m, pixel_m)?)
    }

    fn trace_lines(
        &mut self,
        phase: f32,
        points_m: Vec<Vec3>,
        pixel_m: f32,
    ) -> Result<MadeLines, Stop> {
        let (tracer, program) = self.cached.tracer(self.draft)?;
        Ok(tracer.made_lines(program, self.draft, phase, &points_m, pixel_m)?)
    }

    fn prepare(&mut self, kernels: KernelSet) -> Result<(), Stop> {
        self.on_gpu(0.0, |tracer| if tracer.is_plain { Ok(()) } else { tracer.prepare(kernels) })
    }

    fn rough_probe(&mut self, phase: f32, points_m: Vec<Vec3>) -> Result<Vec<f32>, Stop> {
        self.on_gpu(phase, |tracer| tracer.probe_roughly(&points_m))
    }

    fn paint_ground(&mut self, plots: Plots) -> Result<ByteBuf, Stop> {
        self.on_gpu(0.0, |tracer| tracer.paint_ground(&plots).map(ByteBuf::from))
    }

    fn measure(&mut self, phase: f32) -> Result<Measure, Stop> {
        let (measure, pose) = self.after_survey(phase, false, |tracer, pose| {
            tracer.upload_rig(&pose.layout, GridDetail::Coarse)?;
            Ok((pose.survey.measure(tracer)?, pose.clone()))
        })?;
        let (warnings, place) = (&mut self.report.warnings, self.draft.figure.main_source());
        // A figure with no code is empty until it gets its first shape, and that is no fault.
        let has_code = !self.draft.figure.sources.is_empty();
        warnings.extend(
            pose.survey.warnings().into_iter().filter(|_| has_code).map(|text| place.warning(text)),
        );
        warnings.extend(self.draft.unknown_names(pose.layout.as_deref()));
        warnings.extend(pose.layout.iter().flat_map(|layout| layout.warnings.clone()));
        Ok(measure)
    }

    fn rough_measure(&mut self, phase: f32) -> Result<Measure, Stop> {
        self.after_survey(phase, false, |_, pose| Ok(pose.survey.rough_measure()))
    }

    fn probe(&mut self, phase: f32, points_m: Vec<Vec3>) -> Result<Vec<f32>, Stop> {
        self.after_survey(phase, false, |tracer, pose| tracer.probe_pose(pose, &points_m))
    }

    fn probe_changes(
        &mut self,
        phase: f32,
        points_m: Vec<Vec3>,
        changes: Vec<KnobOverride>,
    ) -> Result<Vec<Option<ChangedField>>, Stop> {
        self.after_survey(phase, false, |tracer, pose| {
            tracer.probe_changes(&pose.survey, &changes, &points_m)
        })
    }

    fn inspect(&mut self, phase: f32, samples: ByteBuf) -> Result<ByteBuf, Stop> {
        self.after_survey(phase, false, |tracer, pose| Ok(tracer.inspect(pose, &samples)?.into()))
    }

    fn draw(&mut self, shot: Shot, sampling: Option<Sampling>) -> Result<Picture, Stop> {
        self.draw_picture(shot, sampling.as_ref().map_or(PictureKind::Lit, PictureKind::Data))
    }

    fn count_work(&mut self, shot: Shot) -> Result<WorkCounts, Stop> {
        // The counting kernels take the place of the others for this job, which starts from no pose.
        let mut counting = [(); 2].map(|()| Pipelines::counting_work());
        let mut exchange = |this: &mut Self| -> Result<(), Stop> {
            let gpu = this.gpu.get_or_open()?;
            std::mem::swap(&mut this.cached.pipelines, &mut counting[0]);
            std::mem::swap(&mut gpu.shared_kernels, &mut counting[1]);
            gpu.uploaded_tubes = None;
            Ok(())
        };
        exchange(self)?;
        let job = DrawJob { shot, kind: PictureKind::Lit };
        let counted = self.after_survey(shot.phase, false, |tracer, pose| {
            tracer.draw(pose, &job)?;
            let Counters { field_calls, operations: [low, high], .. } = tracer.runner.wait()?;
            Ok(WorkCounts { field_calls, operations: u64::from(high) << 32 | u64::from(low) })
        });
        exchange(self).and(counted)
    }

    fn redraw(&mut self, shot: Shot, baseline: Option<BaselineFrame>) -> Result<Picture, Stop> {
        self.draw_picture(shot, PictureKind::Changes(baseline.as_ref()))
    }

    fn glyph(&mut self, canvas: GlyphCanvas) -> Result<Vec<Stroke>, Stop> {
        self.after_survey(canvas.phase, false, |tracer, pose| {
            Ok(tracer.runner.program.glyph(tracer.runner.draft, pose.layout.as_deref(), &canvas)?)
        })
    }
}
