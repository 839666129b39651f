//! A picture that is being drawn, and the steps that most paths share: clearing it, standing the
//! figure on its ground, and reading it back.

use glam::{UVec2, Vec3Swizzles};

use crate::color::Rgb;
use crate::gpu::buffers::BufferId;
use crate::gpu::runner::Runner;
use crate::gpu::uniforms::{BackdropParams, FieldUniforms, GroundParams, WalkParams};
use crate::picture::Picture;
use crate::program::kernel::{Kernel, WalkTask};
use crate::render::{Quality, Shot, Stop};

/// The prepass marches large tiles first, and then the small tiles within them.
pub const LARGE_TILE_PX: u32 = 16;
pub const SMALL_TILE_PX: u32 = 4;
pub const SMALL_TILE_PIXELS: u32 = SMALL_TILE_PX * SMALL_TILE_PX;

/// One shot, and a runner whose uniforms are set up for it.
pub struct Drawing<'a, 'job> {
    pub runner: &'a mut Runner<'job>,
    pub shot: &'a Shot,
    /// Whether most samples are interpolated from a lattice of rays.
    pub has_lattice: bool,
}

impl Drawing<'_, '_> {
    /// Draws a whole picture: the figure by `draw_figure`, which runs `kernels`, and then the
    /// ground if the shot has one.
    pub fn with_ground(
        &mut self,
        kernels: &[Kernel],
        draw_figure: fn(&mut Self) -> Result<(), Stop>,
    ) -> Result<Picture, Stop> {
        self.begin(&[kernels, self.shot.ground.map(|_| Kernel::WALK).as_slice()].concat())?;
        draw_figure(self)?;
        self.trace_ground()?;
        self.finish()
    }

    /// Makes the ground's shadow map, if the shot has a ground.
    pub fn trace_ground(&mut self) -> Result<(), Stop> {
        let ground = self.shadow_map();
        let texels =
            if self.shot.ground.is_some() { ground.side_texels.pow(2) } else { return Ok(()) };
        self.runner.reserve(BufferId::Scratch, texels);
        let params = WalkParams { ground, ..WalkParams::new(WalkTask::Ground) };
        self.runner.run(Kernel::Walk(WalkTask::Ground), params, texels)
    }

    /// Paints any ground from its shadow map, and returns the picture.
    pub fn finish(&mut self) -> Result<Picture, Stop> {
        if let Some(background) = self.shot.ground {
            self.paint_backdrop(self.shadow_map(), background)?;
        }
        self.read_picture()
    }

    /// Compiles the picture's kernels side by side, and clears its pixels.
    pub fn begin(&mut self, kernels: &[Kernel]) -> Result<(), Stop> {
        self.runner.compile(kernels)?;
        self.runner.gpu.queue.clear(BufferId::Pixels, 0, 4 * self.pixel_count() as usize);
        Ok(())
    }

    pub fn read_picture(&mut self) -> Result<Picture, Stop> {
        let bytes = self.runner.read(BufferId::Pixels, 4 * self.pixel_count() as usize)?;
        Ok(Picture::from_bytes(self.shot.size_px, bytes))
    }

    pub fn pixel_count(&self) -> u32 {
        self.shot.size_px.element_product()
    }

    /// Returns how many tiles with this side cover the picture, across and down.
    pub fn tiles(&self, tile_px: u32) -> UVec2 {
        self.shot.size_px.map(|side| side.div_ceil(tile_px))
    }

    /// Returns how many items cover the picture, in whole small tiles.
    pub fn tiled_pixels(&self) -> u32 {
        self.tiles(SMALL_TILE_PX).element_product() * SMALL_TILE_PIXELS
    }

    /// Places the map of the figure's shadow, so that it covers the figure's box and the shadow of
    /// that box.
    pub fn shadow_map(&self) -> GroundParams {
        let FieldUniforms { min_m, max_m, .. } = self.runner.frame.field;
        let to_sun = self.shot.lighting.to_sun;
        // A low sun's shadow is faded out before it ends, so that the map keeps its detail.
        let cast_m = (-to_sun.xz() / to_sun.y).clamp_length_max(2.5) * max_m.y.max(0.0);
        let margin_m = 0.3 * (max_m - min_m).max_element() + 0.15 * cast_m.length();
        let min_m = min_m.xz().min(min_m.xz() + cast_m) - margin_m;
        let size_m = max_m.xz().max(max_m.xz() + cast_m) + margin_m - min_m;
        let side_texels = if self.shot.quality == Quality::Antialiased { 192 } else { 56 };
        GroundParams { min_m, size_m, side_texels }
    }

    /// Paints the ground and the background behind the figure, once the shadow map has been made.
    pub fn paint_backdrop(&mut self, ground: GroundParams, background: Rgb) -> Result<(), Stop> {
        let params = BackdropParams { background: background.linear(), _padding: 0, ground };
        self.runner.run(Kernel::Backdrop, params, self.pixel_count())
    }
}
