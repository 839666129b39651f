//! Runs the tuned renderer's kernels on samples: traces them into records, and paints those.
//!
//! With a lattice, only a quarter of the pixels are traced at first. Other samples are interpolated
//! from those where the figure is smooth, and traced where it is not. `shaders/engine/lattice.wgsl`
//! has the details.

use bytemuck::Pod;

use super::drawing::{Drawing, SMALL_TILE_PX};
use crate::gpu::buffers::BufferId;
use crate::gpu::queue::{BATCH_SAMPLES, BUCKET_COUNTER_WORDS, BUCKET_SAMPLES, CountedItems};
use crate::gpu::uniforms::{ClassifyParams, Counters, SampleParams, TileList, WalkParams};
use crate::program::kernel::{Kernel, WalkTask};
use crate::render::Stop;
use crate::view::Pass;

const RECORD_WORDS: u32 = 3;
const LATTICE_POINT_WORDS: u32 = 4;
/// How much the normal and the light may bend across a quad that is interpolated.
const MAX_CURVATURE: [f32; 2] = [0.25, 0.2];
/// An antialiased picture is final, and allows only this share of that.
const FINAL_CURVATURE_SHARE: f32 = 0.42;

/// How many samples there are to take.
#[derive(Clone, Copy)]
pub enum SampleCount {
    Known(u32),
    /// One for each pixel of a list of tiles, which the GPU has yet to count. They fit one batch.
    Listed(TileList),
}

/// What of its records a picture works out anew.
#[derive(Clone, Copy, PartialEq)]
pub enum Traced {
    Everything,
    /// The occlusion and the shadows.
    Light,
}

impl Drawing<'_, '_> {
    /// Returns the size of the lattice, with the word that each tile has after it.
    fn lattice_words(&self) -> u32 {
        let tiles = self.tiles(SMALL_TILE_PX);
        let words =
            LATTICE_POINT_WORDS * (2 * tiles + 3).element_product() + tiles.element_product();
        if self.has_lattice { words } else { 0 }
    }

    /// Makes room for the lattice and for a batch of up to so many samples. It must come before the
    /// lattice is traced.
    pub fn reserve_records(&mut self, samples: u32) {
        let samples = samples.min(BATCH_SAMPLES).next_multiple_of(BUCKET_SAMPLES);
        let words = self.lattice_words() + (RECORD_WORDS + u32::from(self.has_lattice)) * samples;
        self.runner.reserve(BufferId::Records, words);
    }

    pub fn clear_lattice(&mut self) {
        let bytes = 4 * self.lattice_words() as usize;
        if bytes > 0 {
            self.runner.gpu.queue.clear(BufferId::Records, 0, bytes);
        }
    }

    /// Traces the lattice points of the tiles that `sampling` names, and finds which of their quads are
    /// smooth.
    pub fn trace_lattice(
        &mut self,
        sampling: SampleParams,
        pixels: SampleCount,
        traced: Traced,
    ) -> Result<(), Stop> {
        if !self.has_lattice {
            return Ok(());
        }
        let params = self.walk_params(WalkTask::Lattice, sampling, traced);
        self.run_on_lattice(Kernel::Walk(WalkTask::Lattice), params, pixels)?;
        let share = if self.shot.is_antialiased() { FINAL_CURVATURE_SHARE } else { 1.0 };
        let [normal_curvature, light_curvature] = MAX_CURVATURE.map(|most| most * share);
        self.run_on_lattice(
            Kernel::Classify,
            ClassifyParams { sampling, normal_curvature, light_curvature },
            pixels,
        )
    }

    /// Traces and paints samples, in as many batches as they need.
    pub fn take_samples(&mut self, sampling: SampleParams, count: u32) -> Result<(), Stop> {
        (0..count).step_by(BATCH_SAMPLES as usize).try_for_each(|first_sample| {
            let batch = SampleCount::Known(BATCH_SAMPLES.min(count - first_sample));
            let sampling = SampleParams { first_sample, ..sampling };
            self.trace_samples(sampling, batch, Traced::Everything)?;
            self.paint_samples(sampling, batch)
        })
    }

    /// Writes the records of one batch of samples.
    pub fn trace_samples(
        &mut self,
        sampling: SampleParams,
        count: SampleCount,
        traced: Traced,
    ) -> Result<(), Stop> {
        let tasks: &[WalkTask] = if self.has_lattice {
            let buckets = self.record_count(sampling, count).div_ceil(BUCKET_SAMPLES);
            let bytes = 4 * (buckets * BUCKET_COUNTER_WORDS) as usize;
            self.runner.gpu.queue.clear(BufferId::Counters, size_of::<Counters>(), bytes);
            &[WalkTask::Guess, WalkTask::Refine]
        } else {
            &[WalkTask::Trace]
        };
        tasks.iter().try_for_each(|&task| {
            let params = self.walk_params(task, self.with_places(sampling, count), traced);
            self.run_on_samples(Kernel::Walk(task), params, count)
        })
    }

    pub fn paint_samples(
        &mut self,
        sampling: SampleParams,
        count: SampleCount,
    ) -> Result<(), Stop> {
        self.run_on_samples(Kernel::Painting, self.with_places(sampling, count), count)
    }

    pub fn walk_params(
        &self,
        task: WalkTask,
        sampling: SampleParams,
        traced: Traced,
    ) -> WalkParams {
        let lit_passes = [Pass::Shaded as u32, Pass::Clay as u32, Pass::Grey as u32, Pass::INKS];
        let has_shadows = lit_passes.contains(&self.runner.frame.shading.shown_pass);
        let keeps_geometry = traced == Traced::Light;
        let stages = task.stages(keeps_geometry, has_shadows);
        WalkParams {
            sampling,
            stages,
            keeps_geometry: keeps_geometry.into(),
            ..WalkParams::new(task)
        }
    }

    /// Returns how many records a batch has room for.
    fn record_count(&self, sampling: SampleParams, count: SampleCount) -> u32 {
        match count {
            SampleCount::Known(count) if sampling.is_kept == 0 => count,
            _ => self.tiled_pixels(),
        }
    }

    /// Fills in where a batch's records and lists lie.
    fn with_places(&self, sampling: SampleParams, count: SampleCount) -> SampleParams {
        let records_at = self.lattice_words();
        SampleParams {
            records_at,
            lists_at: records_at + RECORD_WORDS * self.record_count(sampling, count),
            ..sampling
        }
    }

    fn run_on_samples(
        &mut self,
        kernel: Kernel,
        params: impl Pod,
        count: SampleCount,
    ) -> Result<(), Stop> {
        match count {
            SampleCount::Known(count) => self.runner.run(kernel, params, count),
            SampleCount::Listed(list) => self.runner.run_counted(
                kernel,
                params,
                CountedItems::Pixels(list),
                self.tiled_pixels(),
            ),
        }
    }

    fn run_on_lattice(
        &mut self,
        kernel: Kernel,
        params: impl Pod,
        pixels: SampleCount,
    ) -> Result<(), Stop> {
        match pixels {
            SampleCount::Known(count) => self.runner.run(kernel, params, count / 4),
            SampleCount::Listed(list) => self.runner.run_counted(
                kernel,
                params,
                CountedItems::LatticePoints(list),
                self.tiled_pixels() / 4,
            ),
        }
    }
}
