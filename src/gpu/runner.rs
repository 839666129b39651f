//! Compiles kernels and runs them: many in one submit, or in slices where one would take too long.

use std::time::{Duration, Instant};

use bytemuck::Pod;
use indexmap::IndexMap;

use super::device::{Extent, Gpu, Store};
use super::frame::{Counts, Frame};
use super::pacing::Pacing;
use super::pipelines::Pipelines;
use crate::diagnostic::Diagnostic;
use crate::draft::Draft;
use crate::limits;
use crate::program::Program;
use crate::program::kernel::Kernel;
use crate::render::Stop;

const COMPILE_POLL: Duration = Duration::from_micros(500);

/// What comes next, which decides how long a child may be silent and what is then to blame.
#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Activity {
    ReadingCode,
    Compiling { is_enormous: bool },
    Drawing,
}

/// Hears what comes next, or `None` if nothing has moved on, and may stop the job.
pub type Overseer<'a> = &'a dyn Fn(Option<Activity>) -> Result<(), Stop>;

pub struct Runner<'a> {
    pub gpu: &'a mut Gpu,
    pub program: &'a Program,
    pub draft: &'a Draft,
    pub frame: Frame,
    /// Spent so far in the driver's compiler.
    pub compiling: Duration,
    pub pacing: &'a mut Pacing,
    pipelines: &'a mut Pipelines,
    overseer: Overseer<'a>,
    /// The items of each kernel that have been recorded and not waited for.
    pending: IndexMap<Kernel, u32>,
    /// The one whose items the device is to count.
    pending_live: Option<Kernel>,
    counts: Counts,
}

impl<'a> Runner<'a> {
    pub fn new(
        gpu: &'a mut Gpu,
        program: &'a Program,
        pipelines: &'a mut Pipelines,
        pacing: &'a mut Pacing,
        draft: &'a Draft,
        overseer: Overseer<'a>,
    ) -> Self {
        gpu.begin_job(pacing.loop_work_allowed());
        let (compiling, pending, pending_live, counts) = Default::default();
        let frame = Frame {
            occlusion_reach_m: draft.figure.settings.occlusion_reach_m(),
            canary: 3,
            size_px: glam::UVec2::ONE,
            ground_side: 1,
            ..Frame::default()
        };
        Self {
            gpu,
            program,
            draft,
            frame,
            compiling,
            pacing,
            pipelines,
            overseer,
            pending,
            pending_live,
            counts,
        }
    }

    pub fn hurry(&mut self) {
        self.pacing.hurry(self.gpu.is_software);
    }

    /// Whether it can run with no wait for a compiler.
    pub fn is_ready(&mut self, kernel: Kernel) -> bool {
        self.pipelines.has_run(kernel) || (!self.gpu.is_software && self.pipelines.is_built(kernel))
    }

    pub fn begin_compiling(&mut self, kernel: Kernel) {
        let compiler = self.gpu.compiler.clone();
        self.pipelines_for(kernel).build(&compiler, kernel);
    }

    /// Side by side. If the job is stopped, they go on in the background.
    pub fn compile(&mut self, kernels: &[Kernel]) -> Result<(), Stop> {
        let (compiler, is_enormous) = (self.gpu.compiler.clone(), self.program.is_enormous);
        let mut waiting = kernels.to_vec();
        waiting.retain(|&kernel| !self.pipelines_for(kernel).has_run(kernel));
        if waiting.is_empty() {
            return Ok(());
        }
        self.wait()?;
        let started = Instant::now();
        (self.overseer)(Some(Activity::Compiling { is_enormous }))?;
        while !waiting.is_empty() {
            let build = |kernel: &mut Kernel| self.pipelines_for(*kernel).build(&compiler, *kernel);
            for kernel in waiting.extract_if(.., build).collect::<Vec<_>>() {
                (self.overseer)(Some(Activity::Compiling { is_enormous }))?;
                self.record(kernel, 0..0, Extent::AsFramed);
                self.fetch::<u8>(Store::Counts, 0)?;
                self.pipelines_for(kernel).get(kernel).has_run = true;
            }
            // One that may never end is not left running: the parent ends it with this process.
            if !waiting.is_empty() {
                (self.overseer)(None)
                    .or_else(|stop| if is_enormous { Ok(()) } else { Err(stop) })?;
                std::thread::sleep(COMPILE_POLL);
            }
        }
        self.compiling += started.elapsed();
        Ok(())
    }

    /// It has run by the next wait or read.
    pub fn run(&mut self, kernel: Kernel, items: u32) -> Result<(), Stop> {
        self.compile(&[kernel])?;
        if items > self.room_for(kernel) {
            self.wait()?;
        }
        let mut done = 0;
        while done < items {
            let count = self.room_for(kernel).min(items - done);
            self.record(kernel, done..done + count, Extent::AsFramed);
            *self.pending.entry(kernel).or_default() += count;
            done += count;
            if count < items {
                self.wait()?;
            }
        }
        Ok(())
    }

    /// Over the pixels that the cones list, of `most`. It waits to count them only if all would be
    /// too many for one submit.
    pub fn run_on_live_pixels(&mut self, kernel: Kernel, most: u32) -> Result<(), Stop> {
        self.compile(&[kernel])?;
        if self.pending.is_empty() || most > self.room_for(kernel) {
            let items = self.wait()?.live_pixels;
            return self.run(kernel, items);
        }
        self.record(kernel, 0..0, Extent::LivePixels);
        self.pending_live = Some(kernel);
        Ok(())
    }

    pub fn wait(&mut self) -> Result<Counts, Stop> {
        if !self.pending.is_empty() {
            self.read::<u8>(Store::Counts, 0)?;
        }
        Ok(self.counts)
    }

    /// Runs what is pending, and learns from its time how much of each kernel fits a slice.
    pub fn read<T: Pod>(&mut self, store: Store, count: usize) -> Result<Vec<T>, Stop> {
        (self.overseer)(Some(Activity::Drawing))?;
        let started = Instant::now();
        let items = self.fetch(store, count)?;
        let mut ran = std::mem::take(&mut self.pending);
        ran.extend(self.pending_live.take().map(|kernel| (kernel, self.counts.live_pixels)));
        self.pacing.learn(ran, self.counts.loop_work, started.elapsed());
        self.gpu.allow_loop_work(self.pacing.loop_work_allowed());
        Ok(items)
    }

    /// If the device has abandoned the submit, the job fails and is to be started again.
    fn fetch<T: Pod>(&mut self, store: Store, count: usize) -> Result<Vec<T>, Stop> {
        let fetched = self.gpu.read(store, count).and_then(|(items, counts)| {
            self.counts = counts;
            match counts.cut_short {
                0 => Ok(items),
                Counts::ABANDONED => {
                    self.pacing.abandon_submit();
                    Err(Diagnostic::error("This figure's loops turn too often for it to be drawn."))
                }
                after_loop => Err(self.overrun(after_loop - 1)),
            }
        });
        fetched.map_err(|error| {
            self.gpu.resident = None;
            let place = self.draft.figure.main_source();
            if self.gpu.is_lost() { error } else { error.or_at(&place) }.into()
        })
    }

    fn room_for(&mut self, kernel: Kernel) -> u32 {
        let pending = self.pending.get(&kernel).copied().unwrap_or(0);
        self.pacing.items_a_submit(kernel).saturating_sub(pending)
    }

    fn record(&mut self, kernel: Kernel, items: std::ops::Range<u32>, extent: Extent) {
        let compiled = self.pipelines_for(kernel).get(kernel).compiled.clone();
        let frame = Frame { first_item: items.start, end_item: items.end, ..self.frame };
        self.gpu.dispatch(&compiled, &frame, extent);
    }

    fn pipelines_for(&mut self, kernel: Kernel) -> &mut Pipelines {
        if kernel.calls_the_figure() { self.pipelines } else { &mut self.gpu.picture_kernels }
    }

    /// With no loop of the author's to blame, the driver has cut the engine's own short.
    fn overrun(&self, loop_number: u32) -> Diagnostic {
        match self.program.place_of_loop(loop_number) {
            Some(place) => place.error(format!(
                "This loop never ends, or turns too often. All of a figure's loops together may \
                 turn {} times in one call, and {} times for one pixel ({0} in Mesa's software \
                 driver).",
                limits::TURNS_A_CALL,
                limits::TURNS_A_PIXEL
            )),
            None => Diagnostic::error(
                "This driver stops a pixel after about 65,000 steps, and so many tubes lie close \
                 together here that a pixel needs more. Use fewer stations, or draw it on a GPU.",
            ),
        }
    }
}
