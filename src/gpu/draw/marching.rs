//! Runs the kernels that march rays and antialias edges.
//!
//! The tuned renderer runs the prepass, and takes one sample in the middle of each active pixel. To
//! antialias, it measures *curvature*: the second difference of the colour, which is 0 on an even
//! gradient. A pixel with high curvature between its neighbours is an *edge*, and gets four corner
//! samples. An edge with high curvature between those is a *hard edge*, and gets 12 more.

use std::ops::Range;

use super::drawing::Drawing;
use crate::gpu::buffers::BufferId;
use crate::gpu::uniforms::{AverageParams, ConeParams, EdgeParams, SampleParams};
use crate::program::kernel::Kernel;
use crate::render::Stop;

/// The prepass marches large tiles first, and then the small tiles within them.
pub const SMALL_TILE_PX: u32 = 4;
const LARGE_TILE_PX: u32 = 16;
pub const SMALL_TILE_PIXELS: u32 = SMALL_TILE_PX * SMALL_TILE_PX;
const ALL_SAMPLES: u32 = 16;
const CORNER_SAMPLES: u32 = 4;
/// Pixels are antialiased this many at a time, which bounds the room that their samples take.
const BATCH_PIXELS: u32 = 1 << 15;
/// The curvature, out of 255, above which a pixel is an edge, and an edge is a hard one.
pub const EDGE_CURVATURE: f32 = 27.0;
const HARD_CURVATURE: f32 = 40.0;

/// One sample in the middle of each pixel of the tiles that the prepass has listed.
pub const AFTER_PREPASS: SampleParams =
    SampleParams { samples: 1, first_edge: 0, uses_prepass: 1, sparse_pixels: 0 };
const WITHOUT_PREPASS: SampleParams = SampleParams { uses_prepass: 0, ..AFTER_PREPASS };

impl Drawing<'_, '_> {
    /// Returns how many tiles with this side cover the picture.
    fn tile_count(&self, tile_px: u32) -> u32 {
        self.shot.size_px.map(|side| side.div_ceil(tile_px)).element_product()
    }

    /// Returns how many items cover the picture, in whole small tiles.
    pub fn tiled_pixels(&self) -> u32 {
        self.tile_count(SMALL_TILE_PX) * SMALL_TILE_PIXELS
    }

    /// Takes one sample of every pixel, with no prepass.
    pub fn march_all(&mut self, kernel: Kernel) -> Result<(), Stop> {
        self.runner.run(kernel, WITHOUT_PREPASS, self.tiled_pixels())
    }

    /// Draws with the plain renderer, which antialiases by taking all 16 samples of every pixel.
    pub fn march_plain(&mut self) -> Result<(), Stop> {
        if !self.shot.is_antialiased() {
            return self.march_all(Kernel::Plain);
        }
        let sampling = SampleParams { samples: ALL_SAMPLES, ..WITHOUT_PREPASS };
        batches(self.pixel_count())
            .try_for_each(|batch| self.supersample(Kernel::Plain, sampling, batch, f32::MAX))
    }

    pub fn march_tuned(&mut self) -> Result<(), Stop> {
        self.run_prepass()?;
        self.runner.run_indirect(Kernel::Trace, AFTER_PREPASS, self.tiled_pixels())?;
        if !self.shot.is_antialiased() {
            return Ok(());
        }
        let active_pixels = self.runner.wait()?.active_pixels;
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
            self.supersample(Kernel::Trace, rest, 0..hard_edges, f32::MAX)?;
        }
        Ok(())
    }

    /// Lists the active tiles, and finds the depth at which each one's rays may start.
    pub fn run_prepass(&mut self) -> Result<(), Stop> {
        let (small, large) = (self.tile_count(SMALL_TILE_PX), self.tile_count(LARGE_TILE_PX));
        self.runner.reserve(BufferId::RayStarts, small + large);
        self.runner.reserve(BufferId::Lists, small + BATCH_PIXELS);
        self.runner.run(Kernel::Cones, ConeParams { tile_px: LARGE_TILE_PX }, large)?;
        // Each large tile is cut into 16 small ones, even where it overhangs the picture.
        self.runner.run(Kernel::Cones, ConeParams { tile_px: SMALL_TILE_PX }, large * 16)
    }

    /// Gives a batch of the listed edges their corner samples, and lists those that are hard.
    pub fn sample_corners(&mut self, edges: Range<u32>, hard_curvature: f32) -> Result<(), Stop> {
        let sampling = SampleParams { samples: CORNER_SAMPLES, ..AFTER_PREPASS };
        self.supersample(Kernel::Trace, sampling, edges, hard_curvature)
    }

    /// Takes more samples of a batch of pixels, and averages them into the picture.
    fn supersample(
        &mut self,
        kernel: Kernel,
        sampling: SampleParams,
        batch: Range<u32>,
        hard_curvature: f32,
    ) -> Result<(), Stop> {
        self.runner.reserve(BufferId::Scratch, BATCH_PIXELS * ALL_SAMPLES);
        let sampling = SampleParams { first_edge: batch.start, ..sampling };
        let pixels = batch.end - batch.start;
        self.runner.run(kernel, sampling, pixels * sampling.samples)?;
        self.runner.run(Kernel::Average, AverageParams { sampling, hard_curvature }, pixels)
    }
}

/// Cuts a list of pixels into batches for antialiasing.
pub fn batches(pixels: u32) -> impl Iterator<Item = Range<u32>> {
    let firsts = (0..pixels).step_by(BATCH_PIXELS as usize);
    firsts.map(move |first| first..pixels.min(first + BATCH_PIXELS))
}
