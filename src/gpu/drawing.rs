//! Which kernels make one picture of a posed figure, and in what order.

use std::ops::Range;
use std::sync::Arc;

use glam::{Vec2, Vec3Swizzles};

use super::device::Store;
use super::frame::Frame;
use super::sketch;
use super::tracer::{MANY_RAYS, Posed, Tracer};
use super::tube_grid::Fineness;
use crate::color::Rgb;
use crate::picture::Picture;
use crate::program::kernel::Kernel;
use crate::render::{Kernels, Method, Quality, Sampled, Sampling, Shot, Stop};
use crate::view::{Correction, Pass};

pub const SMALL_TILE_PX: u32 = 4;
const LARGE_TILE_PX: u32 = 16;
pub const TILE_PIXELS: u32 = SMALL_TILE_PX * SMALL_TILE_PX;
const ALL_SAMPLES: u32 = 16;
const CORNER_SAMPLES: u32 = 4;
/// Pixels are refined this many at a time, which bounds the room that their samples take.
const BATCH_PIXELS: u32 = 1 << 15;
/// How far the colour may bend, out of 255: between a pixel's neighbours before its corners are
/// sampled, and between its corners before the rest of it is.
pub const EDGE_BENDS: Vec2 = Vec2::new(27.0, 40.0);
/// A picture of up to this many pixels is not worth compiling the prepass for.
const FEW_RAYS: u32 = 150_000;

const TUNED: [Kernel; 4] = [Kernel::Trace, Kernel::Cones, Kernel::Probe, Kernel::Ground];

impl Tracer<'_> {
    pub fn prepare(&mut self, kernels: Kernels) -> Result<(), Stop> {
        match kernels {
            Kernels::First if self.is_tuned_ready() => Ok(()),
            Kernels::First if !self.runner.program.can_sketch() => {
                self.runner.compile(&[Kernel::Trace, Kernel::Probe])
            }
            Kernels::First => {
                // A GPU's first picture is of full size, and so is painted there.
                if !self.runner.gpu.is_software {
                    self.runner.begin_compiling(Kernel::SketchPaint);
                }
                self.runner.compile(&sketch::KERNELS)
            }
            Kernels::All => {
                self.runner.compile(&[&TUNED[..], &[Kernel::FindEdges, Kernel::Average]].concat())
            }
        }
    }

    pub fn draw(
        &mut self,
        posed: &Posed,
        shot: &Shot,
        sampling: Option<&Sampling>,
        method: Method,
    ) -> Result<Picture, Stop> {
        let rays_a_pixel = if shot.quality == Quality::Antialiased { 8 } else { 1 };
        let is_large = shot.size_px.element_product() * rays_a_pixel > MANY_RAYS;
        if let Some(mut layout) = posed.layout.clone() {
            if let Some(Sampling { omitted_parts: parts, .. }) = sampling
                && layout.tubes.iter().any(|tube| tube.piece == 0 && parts.contains(&tube.part))
            {
                Arc::make_mut(&mut layout)
                    .tubes
                    .retain(|tube| tube.piece > 0 || !parts.contains(&tube.part));
            }
            self.stage(
                &layout,
                if is_large { Fineness::ForManyRays } else { Fineness::ForFewRays },
            )?;
        }
        let bounds = posed.loose_bounds();
        if let (Pass::Slice, None, Some(bounds)) = (shot.pass, sampling, bounds) {
            return super::slice::slice(
                self,
                shot,
                bounds,
                posed.correction().unwrap_or(Correction::NONE),
            );
        }
        self.aim(shot, posed);
        match sampling.map(|sampling| sampling.what) {
            None => {}
            Some(Sampled::Normals) => self.runner.frame.shown_pass = Pass::Normals as u32,
            Some(Sampled::Swatches) => self.runner.frame.shown_pass = Pass::SWATCHES,
            Some(Sampled::Inks { wire_m }) => {
                (self.runner.frame.shown_pass, self.runner.frame.wire_m) = (Pass::INKS, wire_m)
            }
        }
        let pixels = shot.size_px.element_product();
        let tiled_pixels = self.tiles(SMALL_TILE_PX) * TILE_PIXELS;
        let antialiased = shot.is_antialiased();
        let is_plain = matches!(method, Method::Plain | Method::PlainLive);
        let is_sketch = shot.quality == Quality::Glimpse
            && !is_plain
            && self.runner.program.can_sketch()
            && !matches!(shot.pass, Pass::Steps | Pass::Overshoot)
            && !self.is_tuned_ready();
        let skips_cones = !antialiased
            && pixels <= FEW_RAYS
            && sampling.is_none()
            && !self.runner.is_ready(Kernel::Cones);
        let mut kernels = match bounds {
            None => Vec::new(),
            _ if is_plain => vec![Kernel::Plain],
            _ if is_sketch => sketch::KERNELS.into(),
            _ if skips_cones => vec![Kernel::Trace],
            _ => vec![Kernel::Trace, Kernel::Cones],
        };
        kernels.extend(shot.ground.filter(|_| !is_sketch).map(|_| Kernel::Ground));
        self.runner.compile(&kernels)?;
        self.runner.gpu.clear(Store::Pixels, u64::from(pixels) * 4);
        match bounds {
            None => {}
            _ if is_plain && antialiased => {
                for batch in batches(pixels) {
                    self.refine(Kernel::Plain, batch, ALL_SAMPLES)?;
                }
            }
            _ if is_plain => self.runner.run(Kernel::Plain, tiled_pixels)?,
            _ if is_sketch => self.runner.sketch_picture(tiled_pixels, posed.layout.as_deref())?,
            _ if skips_cones => self.runner.run(Kernel::Trace, tiled_pixels)?,
            _ => self.trace(antialiased, shot.span_px)?,
        }
        if let Some(background) = shot.ground {
            self.stand_on_ground(background, shot.quality, is_sketch)?;
        }
        self.picture()
    }

    pub fn picture(&mut self) -> Result<Picture, Stop> {
        let size_px = self.runner.frame.size_px;
        let bytes = self.runner.read(Store::Pixels, size_px.element_product() as usize * 4)?;
        Ok(Picture::from_bytes(size_px, bytes))
    }

    pub fn aim(&mut self, shot: &Shot, posed: &Posed) {
        self.frame_the_field(posed);
        let Shot { camera, lighting, .. } = shot;
        self.runner.frame = Frame {
            eye_m: camera.eye_m,
            right: camera.right,
            up: camera.up,
            forward: camera.forward,
            focal_px: camera.focal_px,
            center_px: camera.center_px,
            size_px: shot.size_px,
            shown_pass: shot.pass as u32,
            wire_m: 1.0,
            to_sun: lighting.to_sun,
            sun: lighting.sun,
            sky: lighting.sky,
            penumbra: lighting.penumbra,
            samples: 1,
            ..self.runner.frame
        };
    }

    fn tiles(&self, tile_px: u32) -> u32 {
        self.runner.frame.size_px.map(|side| side.div_ceil(tile_px)).element_product()
    }

    /// Lists the live tiles, and where their rays may start.
    pub fn march_cones(&mut self) -> Result<(), Stop> {
        let (small, large) = (self.tiles(SMALL_TILE_PX), self.tiles(LARGE_TILE_PX));
        self.runner.gpu.reserve(Store::Starts, u64::from(small + large) * 4);
        self.runner.gpu.reserve(Store::Lists, u64::from(small + BATCH_PIXELS) * 4);
        self.runner.frame.tile_px = LARGE_TILE_PX;
        self.runner.run(Kernel::Cones, large)?;
        self.runner.frame.tile_px = SMALL_TILE_PX;
        self.runner.run(Kernel::Cones, large * 16)?;
        self.runner.frame.listed = 1;
        Ok(())
    }

    /// Gives each pixel that is listed as an edge its four corners, and no more.
    pub fn add_corners(&mut self, edges: u32) -> Result<(), Stop> {
        self.runner.frame.edge_bends = Vec2::MAX;
        batches(edges).try_for_each(|batch| self.refine(Kernel::Trace, batch, CORNER_SAMPLES))
    }

    fn trace(&mut self, antialiased: bool, span_px: u32) -> Result<(), Stop> {
        self.march_cones()?;
        self.runner.run_on_live_pixels(Kernel::Trace, self.tiles(SMALL_TILE_PX) * TILE_PIXELS)?;
        if antialiased {
            let live_pixels = self.runner.wait()?.live_pixels;
            // A small figure is all detail, and cheap to refine whole.
            let share = (span_px as f32 / 320.0 - 0.6).min(1.0);
            self.runner.frame.edge_bends = EDGE_BENDS * share / 255.0;
            let most_edges = live_pixels.min(self.runner.frame.size_px.element_product());
            self.runner.gpu.reserve(Store::Edges, u64::from(most_edges) * 4);
            self.runner.run(Kernel::FindEdges, live_pixels)?;
            for batch in batches(self.runner.wait()?.edges) {
                self.runner.gpu.reset_counts();
                self.refine(Kernel::Trace, batch, CORNER_SAMPLES)?;
                let hard = self.runner.wait()?.hard_edges;
                self.refine(Kernel::Trace, 0..hard, ALL_SAMPLES - CORNER_SAMPLES)?;
            }
        }
        Ok(())
    }

    fn refine(&mut self, kernel: Kernel, edges: Range<u32>, samples: u32) -> Result<(), Stop> {
        self.runner.gpu.reserve(Store::Scratch, u64::from(BATCH_PIXELS * ALL_SAMPLES) * 4);
        (self.runner.frame.samples, self.runner.frame.first_edge) = (samples, edges.start);
        let count = edges.end - edges.start;
        self.runner.run(kernel, count * samples)?;
        self.runner.run(Kernel::Average, count)
    }

    fn stand_on_ground(
        &mut self,
        background: Rgb,
        quality: Quality,
        is_sketch: bool,
    ) -> Result<(), Stop> {
        let Frame { min_m, max_m, to_sun, .. } = self.runner.frame;
        // A low sun's shadow is faded out before it ends, so that the map keeps its detail.
        let cast_m = (-to_sun.xz() / to_sun.y).clamp_length_max(2.5) * max_m.y.max(0.0);
        let margin_m = 0.3 * (max_m - min_m).max_element() + 0.15 * cast_m.length();
        let low_m = min_m.xz().min(min_m.xz() + cast_m) - margin_m;
        self.runner.frame.ground_min_m = low_m;
        self.runner.frame.ground_size_m = max_m.xz().max(max_m.xz() + cast_m) + margin_m - low_m;
        self.runner.frame.ground_side = if quality == Quality::Antialiased { 192 } else { 56 };
        self.runner.frame.background = background.linear();
        let texels = self.runner.frame.ground_side.pow(2);
        self.runner.gpu.reserve(Store::Scratch, u64::from(texels) * 4);
        if is_sketch {
            self.runner.sketch_ground(texels)?;
        } else {
            self.runner.run(Kernel::Ground, texels)?;
        }
        self.runner.run(Kernel::Backdrop, self.runner.frame.size_px.element_product())
    }

    pub fn is_tuned_ready(&mut self) -> bool {
        TUNED.into_iter().all(|kernel| self.runner.is_ready(kernel))
    }
}

fn batches(pixels: u32) -> impl Iterator<Item = Range<u32>> {
    (0..pixels)
        .step_by(BATCH_PIXELS as usize)
        .map(move |first| first..pixels.min(first + BATCH_PIXELS))
}
