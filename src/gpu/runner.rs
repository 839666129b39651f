//! Compiles kernels and runs them. Dispatches are gathered into one submit, unless a kernel has so
//! many items that they must be cut into slices.

use std::time::{Duration, Instant};

use bytemuck::Pod;
use indexmap::IndexMap;

use super::buffers::BufferId;
use super::device::Gpu;
use super::pacing::Pacing;
use super::pipelines::{Pipeline, Pipelines};
use super::queue::{CountedItems, ItemRange};
use super::uniforms::{Counters, FrameUniforms};
use crate::diagnostic::Diagnostic;
use crate::draft::Draft;
use crate::limits;
use crate::program::Program;
use crate::program::kernel::{Kernel, KernelBuild};
use crate::render::Stop;

const COMPILE_POLL_INTERVAL: Duration = Duration::from_micros(500);

/// What a job does next. It decides how long a child process may be silent, and what is blamed if
/// it is silent for longer. An enormous program is one that a driver may never finish compiling.
#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Activity {
    ReadingCode,
    Compiling { is_enormous: bool },
    Drawing,
}

/// A callback that is told the next activity, or `None` if the job has made no progress. It stops
/// the job by returning an error.
pub type OnProgress<'a> = &'a dyn Fn(Option<Activity>) -> Result<(), Stop>;

/// Runs one program's kernels for one try at a job.
pub struct Runner<'a> {
    pub gpu: &'a mut Gpu,
    pub program: &'a Program,
    pub draft: &'a Draft,
    /// The shared uniforms that the next dispatch will get.
    pub frame: FrameUniforms,
    pub pacing: &'a mut Pacing,
    pipelines: &'a mut Pipelines,
    progress: OnProgress<'a>,
    pending: PendingItems,
    /// The counters as they were last read back.
    counters: Counters,
}

/// The work that has been recorded and not yet waited for.
#[derive(Default)]
struct PendingItems {
    by_kernel: IndexMap<Kernel, u32>,
    /// The kernels whose items the GPU has yet to count.
    indirect: Vec<(Kernel, CountedItems)>,
}

impl<'a> Runner<'a> {
    pub fn new(
        gpu: &'a mut Gpu,
        program: &'a Program,
        pipelines: &'a mut Pipelines,
        pacing: &'a mut Pacing,
        draft: &'a Draft,
        progress: OnProgress<'a>,
    ) -> Self {
        if gpu.queue.begin_job(pacing.loop_work_allowed()) {
            // The commands that were dropped may have been building the tubes' grid.
            gpu.uploaded_tubes = None;
        }
        let (pending, counters) = Default::default();
        let mut frame = FrameUniforms { three: 3, ..FrameUniforms::default() };
        frame.shading.occlusion_reach_m = draft.figure.settings.occlusion_reach_m();
        frame.camera.size_px = glam::UVec2::ONE;
        Self { gpu, program, draft, frame, pacing, pipelines, progress, pending, counters }
    }

    /// Makes room in a buffer for so many words. What it held is lost if it has to grow.
    pub fn reserve(&mut self, id: BufferId, words: u32) {
        self.gpu.queue.buffers.reserve(id, words);
    }

    /// Returns whether a kernel can run with no wait for a compiler. A software adapter compiles at
    /// the first dispatch, so there it must have run.
    pub fn is_ready(&mut self, kernel: Kernel) -> bool {
        let build = self.build_of(kernel);
        self.pipelines.has_run(build) || (!self.gpu.is_software && self.pipelines.is_built(build))
    }

    /// Starts compiling a kernel in the background, unless that has begun. Returns whether it is
    /// built.
    pub fn start_build(&mut self, kernel: Kernel) -> bool {
        let (compiler, build) = (self.gpu.compiler.clone(), self.build_of(kernel));
        let module = if kernel.calls_the_figure() {
            self.program.module_for(kernel, self.gpu.untaken_branches)
        } else {
            self.gpu.shared_module.clone()
        };
        self.pipelines_for(kernel).start_build(&compiler, module, build)
    }

    /// Compiles kernels side by side, and waits for them. If the job is stopped, they go on
    /// compiling in the background.
    pub fn compile(&mut self, kernels: &[Kernel]) -> Result<(), Stop> {
        let is_enormous = self.program.is_enormous;
        let mut waiting = kernels.to_vec();
        waiting.retain(|&kernel| {
            let build = self.build_of(kernel);
            !self.pipelines_for(kernel).has_run(build)
        });
        if waiting.is_empty() {
            return Ok(());
        }
        self.wait()?;
        let started = Instant::now();
        (self.progress)(Some(Activity::Compiling { is_enormous }))?;
        while !waiting.is_empty() {
            for kernel in Vec::from_iter(waiting.extract_if(.., |it| self.start_build(*it))) {
                (self.progress)(Some(Activity::Compiling { is_enormous }))?;
                // Some drivers compile at the first dispatch, so an empty one is run now.
                self.record(kernel, (), ItemRange::Known(0, 0));
                self.fetch::<u8>(BufferId::Counters, 0)?;
                self.pipeline(kernel).has_run = true;
            }
            // An enormous program's compile may never end, so it is not left running in the
            // background. Its job ignores a cancellation, and the parent ends the process.
            if !waiting.is_empty() {
                (self.progress)(None)
                    .or_else(|stop| if is_enormous { Ok(()) } else { Err(stop) })?;
                std::thread::sleep(COMPILE_POLL_INTERVAL);
            }
        }
        self.gpu.compile_time += started.elapsed();
        Ok(())
    }

    /// Records a kernel over so many items, with its `...Params` struct, or `()` if it has none. It
    /// has run by the end of the next wait or read.
    pub fn run(&mut self, kernel: Kernel, params: impl Pod, items: u32) -> Result<(), Stop> {
        self.compile(&[kernel])?;
        if items > self.room_for(kernel) {
            self.wait()?;
        }
        let mut done = 0;
        while done < items {
            let count = self.room_for(kernel).min(items - done);
            self.record(kernel, params, ItemRange::Known(done, done + count));
            *self.pending.by_kernel.entry(kernel).or_default() += count;
            done += count;
            if count < items {
                self.wait()?;
            }
        }
        Ok(())
    }

    /// Records a kernel over items that the prepass counts, of which there are at most `max`. It waits
    /// for their number only if that many would not fit the pending submit.
    pub fn run_counted(
        &mut self,
        kernel: Kernel,
        params: impl Pod,
        items: CountedItems,
        max: u32,
    ) -> Result<(), Stop> {
        self.compile(&[kernel])?;
        if self.pending.by_kernel.is_empty() || max > self.room_for(kernel) {
            let [count, _] = items.counts(&self.wait()?);
            return self.run(kernel, params, count);
        }
        self.record(kernel, params, ItemRange::Counted(items));
        self.pending.indirect.push((kernel, items));
        Ok(())
    }

    /// Runs what is pending, and returns the counters.
    pub fn wait(&mut self) -> Result<Counters, Stop> {
        if !self.pending.by_kernel.is_empty() {
            self.read::<u8>(BufferId::Counters, 0)?;
        }
        Ok(self.counters)
    }

    /// Runs what is pending, and returns the first `count` items of a buffer. The time that this
    /// takes sizes later slices.
    pub fn read<T: Pod>(&mut self, id: BufferId, count: usize) -> Result<Vec<T>, Stop> {
        (self.progress)(Some(Activity::Drawing))?;
        let started = Instant::now();
        let items = self.fetch(id, count)?;
        let PendingItems { by_kernel: mut ran, indirect } = std::mem::take(&mut self.pending);
        ran.extend(
            indirect.into_iter().map(|(kernel, items)| (kernel, items.counts(&self.counters)[0])),
        );
        self.pacing.learn(ran, self.counters.loop_work, started.elapsed());
        self.gpu.queue.allow_loop_work(self.pacing.loop_work_allowed());
        Ok(items)
    }

    /// Submits and reads back, and turns a kernel's stop code into an error. After an abandoned
    /// submit, the caller is to start the job again.
    fn fetch<T: Pod>(&mut self, id: BufferId, count: usize) -> Result<Vec<T>, Stop> {
        let fetched = self.gpu.queue.read(id, count).and_then(|(items, counters)| {
            self.counters = counters;
            match counters.stop_code {
                0 => Ok(items),
                Counters::ABANDONED => {
                    self.pacing.abandon_submit();
                    Err(Diagnostic::error("This figure's loops turn too often for it to be drawn."))
                }
                code => Err(self.overrun_error(code - 1)),
            }
        });
        fetched.map_err(|error| {
            self.gpu.uploaded_tubes = None;
            let place = self.draft.figure.main_source();
            if self.gpu.is_lost() { error } else { error.or_at(&place) }.into()
        })
    }

    /// Returns how many more of a kernel's items fit the pending submit.
    fn room_for(&mut self, kernel: Kernel) -> u32 {
        let pending = self.pending.by_kernel.get(&kernel).copied().unwrap_or(0);
        self.pacing.items_per_submit(kernel).saturating_sub(pending)
    }

    fn record(&mut self, kernel: Kernel, params: impl Pod, items: ItemRange) {
        let compiled = self.pipeline(kernel).compiled.clone();
        self.gpu.queue.dispatch(&compiled, self.frame, params, items);
    }

    fn build_of(&self, kernel: Kernel) -> KernelBuild {
        kernel.build(self.gpu.untaken_branches)
    }

    fn pipeline(&mut self, kernel: Kernel) -> &mut Pipeline {
        let build = self.build_of(kernel);
        self.pipelines_for(kernel).get(build)
    }

    fn pipelines_for(&mut self, kernel: Kernel) -> &mut Pipelines {
        if kernel.calls_the_figure() { self.pipelines } else { &mut self.gpu.shared_kernels }
    }

    /// Returns the error for a loop that ran out of iterations. If the loop is not the author's,
    /// the driver has cut one of the engine's own short.
    fn overrun_error(&self, loop_number: u32) -> Diagnostic {
        match self.program.place_of_loop(loop_number) {
            Some(place) => place.error(format!(
                "This loop never ends, or turns too often. All of a figure's loops together may \
                 turn {} times in one call, and {} times for one pixel ({0} in Mesa's software \
                 driver).",
                limits::ITERATIONS_PER_CALL,
                limits::ITERATIONS_PER_PIXEL
            )),
            None => Diagnostic::error(
                "This driver stops a pixel after about 65,000 steps, and so many tubes lie close \
                 together here that a pixel needs more. Use fewer stations, or draw it on a GPU.",
            ),
        }
    }
}
