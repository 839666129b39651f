//! Answers requests on a device of this process's own, and keeps recent programs compiled.

use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::{Duration, Instant};

use lru::LruCache;

use super::adapter::PreferredApi;
use super::device::Gpu;
use super::pacing::Pacing;
use super::pipelines::{Pipelines, STACK_BYTES};
use super::runner::{Activity, Overseer, Runner};
use super::survey::Field;
use super::tracer::{Memo, Tracer};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::Draft;
use crate::program::{Mode, Plan, Program, translate};
use crate::render::{Answer, Executor, Job, Method, Product, Quality, Report, Request, Stop};

/// How often a request is tried, if its device or its child is lost through no fault of its own.
pub const TRIES: u32 = 3;
/// Enough for some undoing, a few takes and a few figures to be gone back to without compiling.
const PROGRAMS_KEPT: NonZero<usize> = NonZero::new(8).unwrap();
const SURVEYS_KEPT: NonZero<usize> = NonZero::new(8).unwrap();

pub struct InProcess {
    gpu: Option<Gpu>,
    /// Whether the last request found no device. A driver that is being reset gives none for a while.
    has_failed_to_open: bool,
    preferred_api: PreferredApi,
    /// By the order in which they were made.
    programs: LruCache<u64, Kept>,
    made: u64,
}

struct Kept {
    program: Program,
    pipelines: Pipelines,
    pacing: Pacing,
    memo: Memo,
    /// What building it has cost, until an answer has told of that. A cancelled job gives none.
    untold_build: Option<Duration>,
}

impl Default for InProcess {
    fn default() -> Self {
        Self {
            gpu: None,
            has_failed_to_open: false,
            preferred_api: PreferredApi::default(),
            programs: LruCache::new(PROGRAMS_KEPT),
            made: 0,
        }
    }
}

impl Executor for InProcess {
    fn answer(&mut self, request: Request) -> Result<Answer<Product>, Stop> {
        let answered = std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
            let work = || {
                let mut answer = self.answer_in_slices(&request, &|_| Ok(()));
                for _ in 1..TRIES {
                    if answer.is_err() && self.has_lost_its_device() {
                        answer = self.answer_in_slices(&request, &|_| Ok(()));
                    }
                }
                answer
            };
            thread.spawn_scoped(scope, work).map(|thread| thread.join())
        });
        answered.map_err(Diagnostic::error)?.unwrap_or_else(|_| {
            self.close_device();
            let place = request.draft.figure.main_source();
            Err(place.error("The shader compiler crashed on this figure.").into())
        })
    }
}

impl Drop for InProcess {
    fn drop(&mut self) {
        self.close_device();
    }
}

impl InProcess {
    pub fn has_lost_its_device(&self) -> bool {
        self.has_failed_to_open || self.gpu.as_ref().is_some_and(Gpu::is_lost)
    }

    /// From the next device on, Vulkan is tried before Direct3D.
    pub fn prefer_vulkan(&mut self) {
        self.preferred_api = PreferredApi::Vulkan;
    }

    /// This needs [`STACK_BYTES`].
    pub fn answer_in_slices(
        &mut self,
        request: &Request,
        overseer: Overseer,
    ) -> Result<Answer<Product>, Stop> {
        let answer = self.answer_on_a_sound_device(request, overseer);
        let is_refused_by_direct3d =
            |gpu: &Gpu| gpu.backend == wgpu::Backend::Dx12 && gpu.has_failed() && !gpu.is_lost();
        if matches!(answer, Err(Stop::Failed(_)))
            && self.preferred_api == PreferredApi::Direct3d
            && self.gpu.as_ref().is_some_and(is_refused_by_direct3d)
        {
            log::warn!("Direct3D 12 has refused a figure, so Vulkan is tried.");
            self.prefer_vulkan();
            let second = self.answer_on_a_sound_device(request, overseer);
            // If both refuse it, the fault is the figure's.
            if self.gpu.as_ref().is_none_or(Gpu::has_failed) {
                self.preferred_api = PreferredApi::Direct3d;
            }
            return second;
        }
        answer
    }

    /// Replaces a device that has failed. Any call of wgpu may panic once the device is lost, and
    /// that is reported as the loss.
    fn answer_on_a_sound_device(
        &mut self,
        request: &Request,
        overseer: Overseer,
    ) -> Result<Answer<Product>, Stop> {
        if self.gpu.as_ref().is_some_and(Gpu::has_failed) {
            self.close_device();
        }
        self.has_failed_to_open = false;
        let answer = AssertUnwindSafe(|| self.answer_with_a_kept_program(request, overseer));
        catch_unwind(answer).unwrap_or_else(|panic| {
            let loss = self.gpu.as_ref().filter(|gpu| gpu.is_lost()).and_then(Gpu::error);
            Err(loss.unwrap_or_else(|| resume_unwind(panic)).into())
        })
    }

    fn close_device(&mut self) {
        let is_lost = self.gpu.as_ref().is_some_and(Gpu::is_lost);
        let programs = std::mem::replace(&mut self.programs, LruCache::new(PROGRAMS_KEPT));
        let held = (programs, self.gpu.take());
        // wgpu's destructors can panic on a lost device, or wait for it for ever.
        if is_lost {
            std::mem::forget(held);
        }
    }

    fn answer_with_a_kept_program(
        &mut self,
        request: &Request,
        overseer: Overseer,
    ) -> Result<Answer<Product>, Stop> {
        let (draft, mode) = (&request.draft, request.method.mode());
        let serving = self.programs.iter().find(|(_, kept)| kept.program.serves(draft, mode));
        let key = serving.map(|(&key, _)| key).map_or_else(|| self.make(draft, mode), Ok)?;
        let answer = self.answer_with(key, request, overseer);
        // A program knows only the lines of the text that it was made from.
        let is_of_other_text =
            |kept: &Kept| kept.program.draft.figure.sources != draft.figure.sources;
        if matches!(answer, Err(Stop::Failed(_)))
            && !self.gpu.as_ref().is_some_and(Gpu::has_failed)
            && self.programs.peek(&key).is_some_and(is_of_other_text)
        {
            let fresh = self.make(draft, mode)?;
            self.programs.pop(&key);
            return self.answer_with(fresh, request, overseer);
        }
        answer
    }

    fn make(&mut self, draft: &Draft, mode: Mode) -> Fallible<u64> {
        let started = Instant::now();
        let mut plan = Plan::new(draft, mode)?;
        let last = self.programs.iter().map(|(_, kept)| &kept.program).find(|last| {
            [mode, last.mode] == [Mode::Live; 2] && last.draft.figure.name == draft.figure.name
        });
        if let Some(last) = last {
            plan = plan.following(last);
        }
        let program = plan.compile()?;
        let (pipelines, memo) = (Pipelines::new(program.module.clone()), Memo::new(SURVEYS_KEPT));
        self.made += 1;
        let (pacing, untold_build) = (Pacing::default(), Some(started.elapsed()));
        self.programs.put(self.made, Kept { program, pipelines, pacing, memo, untold_build });
        Ok(self.made)
    }

    fn answer_with(
        &mut self,
        key: u64,
        request: &Request,
        overseer: Overseer,
    ) -> Result<Answer<Product>, Stop> {
        let Request { draft, method, job } = request;
        let kept = self.programs.get_mut(&key).expect("a program that is kept");
        let (pinned_knobs, warnings) =
            (kept.program.pinned_knobs.clone(), kept.program.warnings_for(draft));
        let mut report = Report { pinned_knobs, warnings, ..Report::default() };
        if let Some(cost) = kept.untold_build.take() {
            (report.new_program, report.compiling) = (true, cost);
        }
        let phase = match job {
            Job::Listing { phase, language } => {
                let layout = kept.program.lay_out(draft, *phase)?;
                let plan = Plan::new(draft, method.mode())?;
                let listing = plan.standalone(&kept.program, *phase, layout.as_ref())?;
                let text = translate(listing, &draft.figure.title, *language)
                    .map_err(|error| error.or_at(&draft.figure.main_source()))?;
                return Ok(Answer { product: Product::Listing(text), report });
            }
            Job::BackEnds => {
                overseer(Some(Activity::Compiling { is_enormous: kept.program.is_enormous }))?;
                let (place, faults) = (draft.figure.main_source(), kept.program.back_end_faults());
                report.warnings = faults.into_iter().map(|fault| place.warning(fault)).collect();
                return Ok(Answer { product: Product::Nothing, report });
            }
            Job::LayOut { phase } => {
                report.layout = kept.program.lay_out(draft, *phase)?.map(Into::into);
                return Ok(Answer { product: Product::Nothing, report });
            }
            Job::Measure { phase }
            | Job::RoughProbe { phase, .. }
            | Job::RoughMeasure { phase }
            | Job::Probe { phase, .. }
            | Job::Sway { phase, .. }
            | Job::Inspect { phase, .. } => *phase,
            Job::Draw(shot, _) | Job::Redraw(shot, _) => shot.phase,
            Job::Land(_) | Job::Prepare(_) => 0.0,
            Job::Glyph(canvas) => canvas.phase,
        };

        let gpu = match &mut self.gpu {
            Some(gpu) => gpu,
            none => {
                // On Windows, opening a device tries its compiler.
                if cfg!(windows) {
                    overseer(Some(Activity::Compiling { is_enormous: false }))?;
                }
                let opened = Gpu::open(self.preferred_api);
                self.has_failed_to_open = opened.is_err();
                none.insert(opened?)
            }
        };
        (report.adapter, report.is_software) = (gpu.adapter_name.clone(), gpu.is_software);
        let (compiled_before, waits_before) = (gpu.compiler.compiled(), gpu.waits);
        let Kept { program, pipelines, pacing, memo, .. } = kept;
        pacing.begin_job(draft);
        let product = loop {
            let (is_second_try, warnings) =
                (pacing.has_abandoned_a_submit(), report.warnings.len());
            let runner = Runner::new(gpu, program, pipelines, pacing, draft, overseer);
            let mut tracer = Tracer::new(runner, phase);
            let product = carry_out(&mut tracer, memo, request, &mut report);
            report.compiling += tracer.runner.compiling;
            report.has_all_kernels = tracer.is_tuned_ready();
            if is_second_try || !pacing.has_abandoned_a_submit() {
                break product;
            }
            log::debug!(
                "The figure's loops turn more often than before, so its slices start anew."
            );
            report.warnings.truncate(warnings);
        };
        report.kernels_compiled = gpu.compiler.compiled() - compiled_before;
        report.waits = gpu.waits - waits_before;
        if report.new_program && matches!(product, Err(Stop::Cancelled)) {
            kept.untold_build = Some(report.compiling);
        }
        Ok(Answer { product: product?, report })
    }
}

/// The jobs that need a device.
fn carry_out(
    tracer: &mut Tracer,
    memo: &mut Memo,
    request: &Request,
    report: &mut Report,
) -> Result<Product, Stop> {
    let is_glimpse = match (&request.job, request.method) {
        (Job::Land(plots), _) => return Ok(Product::Bytes(tracer.land(plots)?.into())),
        (Job::RoughProbe { points_m, .. }, _) => {
            return tracer.probe_unsurveyed(points_m).map(Product::Distances);
        }
        (Job::Prepare(_), Method::Plain | Method::PlainLive) => return Ok(Product::Nothing),
        (Job::Prepare(kernels), _) => return tracer.prepare(*kernels).map(|()| Product::Nothing),
        (job, _) => matches!(job, Job::Draw(shot, _) if shot.quality == Quality::Glimpse),
    };
    if is_glimpse {
        tracer.runner.hurry();
    }
    let (posed, program) = (tracer.pose(memo, is_glimpse)?, tracer.runner.program);
    report.layout.clone_from(&posed.layout);
    (report.loose_bounds, report.is_endless) = (posed.loose_bounds(), posed.is_endless());
    report.correction = posed.correction();
    Ok(match &request.job {
        Job::Draw(shot, sampling) => {
            Product::Picture(tracer.draw(&posed, shot, sampling.as_ref(), request.method)?)
        }
        Job::Redraw(shot, precedent) => {
            Product::Picture(tracer.redraw(&posed, shot, precedent.as_ref())?)
        }
        Job::RoughMeasure { .. } => Product::Measure(posed.rough_measure()),
        Job::Glyph(canvas) => {
            Product::Strokes(program.glyph(&request.draft, posed.layout.as_deref(), canvas)?)
        }
        Job::Inspect { samples, .. } => Product::Bytes(tracer.inspect(&posed, samples)?.into()),
        Job::Probe { points_m, .. } => {
            tracer.stage_for(&posed, points_m.len())?;
            let mut distances_m = tracer.distances_m(points_m)?;
            posed.correct(points_m, &mut distances_m);
            Product::Distances(distances_m)
        }
        Job::Sway { points_m, turns, .. } => {
            let mut swayed = tracer.sway(turns, points_m)?;
            swayed
                .iter_mut()
                .flatten()
                .for_each(|each| posed.correct(points_m, &mut each.distances_m));
            Product::Swayed(swayed)
        }
        Job::Measure { .. }
        | Job::Listing { .. }
        | Job::BackEnds
        | Job::LayOut { .. }
        | Job::RoughProbe { .. }
        | Job::Land(_)
        | Job::Prepare(_) => Product::Measure(tracer.measure(&posed, &mut report.warnings)?),
    })
}
