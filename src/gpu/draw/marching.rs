//! Runs the kernels that march rays and antialias edges.
//!
//! The tuned renderer runs the prepass, and takes one sample in the middle of each active pixel. To
//! antialias, it measures *curvature*: the second difference of the colour, which is 0 on an even
//! gradient. A pixel with high curvature between its neighbours is an *edge*, and gets four corner
//! samples. An edge with high curvature between those is a *hard edge*, and gets 12 more.

use std::ops::Range;

use super::drawing::{Drawing, LARGE_TILE_PX, SMALL_TILE_PX};
use super::sampling::{SampleCount, Traced};
use crate::gpu::buffers::BufferId;
use crate::gpu::uniforms::{AverageParams, EdgeParams, SampleParams, TileList, WalkParams};
use crate::program::kernel::{Kernel, WalkTask};
use crate::render::Stop;

const ALL_SAMPLES: u32 = 16;
const CORNER_SAMPLES: u32 = 4;
/// Pixels are antialiased this many at a time, which bounds the room that their samples take.
const BATCH_PIXELS: u32 = 1 << 15;
/// The curvature, out of 255, above which a pixel is an edge, and an edge is a hard one.
pub const EDGE_CURVATURE: f32 = 27.0;
const HARD_CURVATURE: f32 = 40.0;

/// One sample in the middle of each pixel of the tiles that the prepass has listed.
pub const AFTER_PREPASS: SampleParams =
    SampleParams { samples: 1, uses_prepass: 1, ..SampleParams::ZERO };
const WITHOUT_PREPASS: SampleParams = SampleParams { uses_prepass: 0, ..AFTER_PREPASS };

impl Drawing<'_, '_> {
    /// Draws with the plain renderer, which antialiases by taking all 16 samples of every pixel.
    pub fn march_plain(&mut self) -> Result<(), Stop> {
        if !self.shot.is_antialiased() {
            return self.runner.run(Kernel::Plain, WITHOUT_PREPASS, self.tiled_pixels());
        }
        let sampling = SampleParams { samples: ALL_SAMPLES, ..WITHOUT_PREPASS };
        batches(self.pixel_count())
            .try_for_each(|batch| self.supersample(sampling, batch, f32::MAX))
    }

    pub fn march_tuned(&mut self) -> Result<(), Stop> {
        self.run_prepass()?;
        let active_pixels = self.runner.wait()?.pixels(TileList::Active);
        let edges = if self.shot.is_antialiased() { active_pixels.min(BATCH_PIXELS) } else { 0 };
        self.reserve_records(active_pixels.max(edges * (ALL_SAMPLES - CORNER_SAMPLES)));
        self.clear_lattice();
        self.trace_lattice(AFTER_PREPASS, SampleCount::Known(active_pixels), Traced::Everything)?;
        self.take_samples(AFTER_PREPASS, active_pixels)?;
        if !self.shot.is_antialiased() {
            return Ok(());
        }
        // A small figure is all detail and cheap to antialias whole, so the thresholds fall from
        // their full values at 512 px to 0 at 192 px.
        let share = (self.shot.span_px as f32 / 320.0 - 0.6).min(1.0);
        let [edge_curvature, hard] = [EDGE_CURVATURE, HARD_CURVATURE].map(|it| it * share / 255.0);
        let max_edges = active_pixels.min(self.pixel_count());
        self.runner.reserve(BufferId::PixelList, max_edges);
        self.runner.run(Kernel::FindEdges, EdgeParams { edge_curvature }, active_pixels)?;
        for batch in batches(self.runner.wait()?.edges) {
            self.runner.gpu.queue.reset_lists();
            self.sample_corners(batch, hard)?;
            let hard_edges = self.runner.wait()?.hard_edges;
            let rest = SampleParams { samples: ALL_SAMPLES - CORNER_SAMPLES, ..AFTER_PREPASS };
            self.supersample(rest, 0..hard_edges, f32::MAX)?;
        }
        Ok(())
    }

    /// Lists the active tiles, and finds the depth at which each one's rays may start.
    pub fn run_prepass(&mut self) -> Result<(), Stop> {
        let (small, large) =
            [SMALL_TILE_PX, LARGE_TILE_PX].map(|side| self.tiles(side).element_product()).into();
        self.runner.reserve(BufferId::RayStarts, small + large);
        self.runner.reserve(BufferId::Lists, small + small.max(BATCH_PIXELS));
        // Each large tile is cut into 16 small ones, even where it overhangs the picture.
        [(LARGE_TILE_PX, large), (SMALL_TILE_PX, large * 16)].into_iter().try_for_each(
            |(tile_px, tiles)| {
                let params = WalkParams { tile_px, ..WalkParams::new(WalkTask::Cones) };
                self.runner.run(Kernel::Walk(WalkTask::Cones), params, tiles)
            },
        )
    }

    /// Gives a batch of the listed edges their corner samples, and lists those that are hard.
    pub fn sample_corners(&mut self, edges: Range<u32>, hard_curvature: f32) -> Result<(), Stop> {
        let sampling = SampleParams { samples: CORNER_SAMPLES, ..AFTER_PREPASS };
        self.supersample(sampling, edges, hard_curvature)
    }

    /// Takes more samples of a batch of pixels, and averages them into the picture.
    fn supersample(
        &mut self,
        sampling: SampleParams,
        batch: Range<u32>,
        hard_curvature: f32,
    ) -> Result<(), Stop> {
        self.runner.reserve(BufferId::Scratch, BATCH_PIXELS * ALL_SAMPLES);
        let sampling = SampleParams { first_edge: batch.start, ..sampling };
        let pixels = batch.end - batch.start;
        let samples = pixels * sampling.samples;
        if sampling.uses_prepass == 0 {
            self.runner.run(Kernel::Plain, sampling, samples)?;
        } else {
            self.reserve_records(samples);
            self.take_samples(sampling, samples)?;
        }
        self.runner.run(Kernel::Average, AverageParams { sampling, hard_curvature }, pixels)
    }
}

/// Cuts a list of pixels into batches for antialiasing.
pub fn batches(pixels: u32) -> impl Iterator<Item = Range<u32>> {
    let firsts = (0..pixels).step_by(BATCH_PIXELS as usize);
    firsts.map(move |first| first..pixels.min(first + BATCH_PIXELS))
}
