//! Draws the frames of a drag. Each keeps its records, and reuses what still holds of the last one's.

use super::drawing::{Drawing, LARGE_TILE_PX, SMALL_TILE_PX};
use super::marching::AFTER_PREPASS;
use super::sampling::{SampleCount, Traced};
use crate::gpu::kept_frames::{FrameContents, FrameKey, Reuse};
use crate::gpu::uniforms::{SampleParams, TileList};
use crate::picture::Picture;
use crate::program::kernel::{Kernel, WalkTask};
use crate::render::Stop;

const KEPT_SAMPLING: SampleParams = SampleParams { is_kept: 1, ..AFTER_PREPASS };

impl Drawing<'_, '_> {
    /// Draws a frame into the buffers of the last one of its size, and keeps those.
    pub fn draw_and_keep(&mut self, inputs: FrameKey, reuse: Reuse) -> Result<Picture, Stop> {
        let gpu = &mut *self.runner.gpu;
        let (last, own) = gpu.kept_frames.take(self.shot.size_px, &gpu.queue.buffers);
        let shared = own.exchange(&mut gpu.queue.buffers);
        let kept_pixels = last.as_ref().map_or(0, |last| last.active_pixels);
        let drawn = self.draw_reusing(reuse, kept_pixels);
        let own = shared.exchange(&mut self.runner.gpu.queue.buffers);
        let (picture, counters) = (drawn?, self.runner.wait()?);
        let [active, changed] =
            [TileList::Active, TileList::Changed].map(|list| counters.pixels(list));
        let contents = FrameContents::following(last, inputs, reuse, active, changed);
        self.runner.gpu.kept_frames.keep(contents, own);
        Ok(picture)
    }

    fn draw_reusing(&mut self, reuse: Reuse, kept_pixels: u32) -> Result<Picture, Stop> {
        self.begin(&[Kernel::WALK, Kernel::Painting])?;
        let active = match reuse {
            Reuse::Records | Reuse::Geometry => SampleCount::Known(kept_pixels),
            Reuse::UnchangedTiles | Reuse::Nothing => {
                self.run_prepass()?;
                SampleCount::Listed(TileList::Active)
            }
        };
        match reuse {
            Reuse::Records => {}
            Reuse::Geometry => self.trace_pixels(KEPT_SAMPLING, active, Traced::Light)?,
            Reuse::UnchangedTiles => self.trace_changed_tiles()?,
            Reuse::Nothing => {
                self.reserve_records(self.tiled_pixels());
                self.clear_lattice();
                self.trace_pixels(KEPT_SAMPLING, active, Traced::Everything)?;
            }
        }
        self.paint_samples(KEPT_SAMPLING, active)?;
        if reuse != Reuse::Records {
            self.trace_ground()?;
        }
        self.finish()
    }

    fn trace_changed_tiles(&mut self) -> Result<(), Stop> {
        let (task, tiles) = (WalkTask::Sentinels, 16 * self.tiles(LARGE_TILE_PX).element_product());
        self.runner.run(
            Kernel::Walk(task),
            self.walk_params(task, KEPT_SAMPLING, Traced::Everything),
            tiles,
        )?;
        self.runner.run(Kernel::ListChanges, (), tiles)?;
        let sampling =
            SampleParams { tiles_at: self.tiles(SMALL_TILE_PX).element_product(), ..KEPT_SAMPLING };
        self.trace_pixels(sampling, SampleCount::Listed(TileList::Changed), Traced::Everything)
    }

    fn trace_pixels(
        &mut self,
        sampling: SampleParams,
        pixels: SampleCount,
        traced: Traced,
    ) -> Result<(), Stop> {
        self.trace_lattice(sampling, pixels, traced)?;
        self.trace_samples(sampling, pixels, traced)
    }
}
