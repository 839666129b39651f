//! Runs the kernels that march rays and antialias edges.
//!
//! The tuned renderer runs the prepass, and takes one sample in the middle of each active pixel. To
//! antialias, it measures *curvature*: the second difference of the colour, which is 0 on an even
//! gradient. A pixel with high curvature between its neighbours is an *edge*, and gets four corner
//! samples. An edge with high curvature between those is a *hard edge*, and gets 12 more.
//!
//! A few edges are first sampled both with the tuned march and with the plain one. If the two
//! disagree, the field is *rough*: it has detail finer than a pixel. Every edge is then marched plainly.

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
/// The test for roughness looks at the edges among about so many active pixels, and at no more than
/// one edge in [`MIN_SPARSENESS`].
const TESTED_PIXELS: u32 = 2048;
const MIN_SPARSENESS: u32 = 16;
/// A field is rough if the two marches' corner samples differ by more than this, as a mean square
/// of their bytes over all the active pixels. Below it, pictures are within 50 dB without that.
const MAX_DISAGREEMENT: u64 = 3;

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
        let marches_plainly = self.is_rough(edge_curvature, active_pixels)?.into();
        let of_edges = |samples| SampleParams { samples, marches_plainly, ..AFTER_PREPASS };
        let every_edge = EdgeParams { edge_curvature, sparseness: 1 };
        self.runner.run(Kernel::FindEdges, every_edge, active_pixels)?;
        for batch in batches(self.runner.wait()?.edges) {
            self.runner.gpu.queue.reset_lists();
            self.supersample(of_edges(CORNER_SAMPLES), batch, hard)?;
            let hard_edges = self.runner.wait()?.hard_edges;
            self.supersample(of_edges(ALL_SAMPLES - CORNER_SAMPLES), 0..hard_edges, f32::MAX)?;
        }
        Ok(())
    }

    /// Tests a few edges with both marches. Which edges depends only on the picture, so the answer does too.
    fn is_rough(&mut self, edge_curvature: f32, active_pixels: u32) -> Result<bool, Stop> {
        let sparseness = (active_pixels / TESTED_PIXELS).max(MIN_SPARSENESS);
        let few_edges = EdgeParams { edge_curvature, sparseness };
        self.runner.run(Kernel::FindEdges, few_edges, active_pixels)?;
        let count = CORNER_SAMPLES * self.runner.wait()?.edges;
        self.runner.gpu.queue.reset_lists();
        if count == 0 {
            return Ok(false);
        }
        self.runner.reserve(BufferId::Scratch, count);
        let [tuned, plain] = [0, 1].map(|marches_plainly| {
            let samples = CORNER_SAMPLES;
            self.take_samples(SampleParams { samples, marches_plainly, ..AFTER_PREPASS }, count)?;
            self.runner.read::<u8>(BufferId::Scratch, 4 * count as usize)
        });
        let squares = tuned?.into_iter().zip(plain?).map(|(a, b)| u64::from(a.abs_diff(b)).pow(2));
        let of_all_edges = squares.sum::<u64>() * u64::from(sparseness);
        let disagreement = of_all_edges / u64::from(4 * CORNER_SAMPLES) / u64::from(active_pixels);
        log::debug!("The tuned and the plain march disagree by {disagreement}.");
        Ok(disagreement > MAX_DISAGREEMENT)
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
