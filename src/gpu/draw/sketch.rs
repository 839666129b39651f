//! Draws the first picture of new code, which needs only one small kernel to be compiled.
//!
//! That kernel, `Sketch`, answers one *query* about the field for each item. The rest of the engine
//! is in kernels that call no figure and so are compiled once. They run between the queries: each
//! *step* takes the last answer and writes the next query. `shaders/engine/sketch_queries.wgsl`
//! describes how they share the scratch buffer.
//!
//! `SketchRays` finds the pixels that hit the figure, and `SketchHits` each hit's normal, occlusion
//! and shadow. `SketchPlaces` prepares the painter's input, `SketchPaint` or the CPU runs the
//! painter, and `Tint` lights the result. `SketchGround` makes the ground's shadow map.

use std::time::{Duration, Instant};

use bytemuck::Pod;

use super::drawing::Drawing;
use crate::gpu::buffers::BufferId;
use crate::gpu::runner::Runner;
use crate::gpu::uniforms::{SketchGroundParams, SketchParams};
use crate::picture::Picture;
use crate::program::PaintRecord;
use crate::program::kernel::Kernel;
use crate::render::Stop;
use crate::rig::RigLayout;

/// The kernels that every sketch needs. `SketchPaint` is left out, since the CPU may stand in for
/// it.
pub const KERNELS: [Kernel; 6] = [Sketch, SketchRays, SketchHits, SketchPlaces, Tint, SketchGround];
/// The size of an item's four registers, which hold its query and its state in the scratch buffer.
const REGISTER_BYTES: usize = 64;
/// The CPU paints only so many hits, and for only so long. Otherwise the picture waits for the
/// driver to compile the painter.
const MAX_CPU_HITS: u32 = 20_000;
const MAX_CPU_TIME: Duration = Duration::from_secs(1);
/// Pixels are sketched this many at a time, which bounds the scratch buffer and a submit's time.
const BATCH_PIXELS: u32 = 1 << 17;

/// The `mq_query_` constants, in the same order.
#[derive(Clone, Copy)]
enum SketchQuery {
    Probe,
    March,
    Shadow,
    Shape,
}

use Kernel::{Sketch, SketchGround, SketchHits, SketchPaint, SketchPlaces, SketchRays, Tint};
use SketchQuery::{March, Probe, Shadow, Shape};

/// A hit needs one probe at its point, three for its normal and three for its occlusion. A shadow
/// ray follows, and then the distance without the tubes, which tells whether the hit is on a tube.
const HIT_QUERIES: [SketchQuery; 9] =
    [Probe, Probe, Probe, Probe, Probe, Probe, Probe, Shadow, Shape];
/// A texel of the ground's shadow map needs five probes for its occlusion, and a shadow ray.
const GROUND_QUERIES: [SketchQuery; 6] = [Probe, Probe, Probe, Probe, Probe, Shadow];

impl Drawing<'_, '_> {
    pub fn sketch(&mut self, layout: Option<&RigLayout>) -> Result<Picture, Stop> {
        self.begin(&KERNELS)?;
        let pixels = self.tiled_pixels();
        for first_pixel in (0..pixels).step_by(BATCH_PIXELS as usize) {
            let items = BATCH_PIXELS.min(pixels - first_pixel);
            self.runner.reserve(BufferId::PixelList, 2 * items);
            self.runner.gpu.queue.reset_lists();
            let in_batch = |params| SketchParams { first_pixel, ..params };
            let marched = self.run_queries(&[March], SketchRays, items, in_batch)?;
            self.runner.run(SketchRays, in_batch(marched), items)?;

            let hits = self.runner.wait()?.sketch_hits;
            let params = self.run_queries(&HIT_QUERIES, SketchHits, hits, |it| it)?;
            self.runner.run(SketchPlaces, params, hits)?;
            if pixels > BATCH_PIXELS || !self.try_painting_on_cpu(hits, layout)? {
                self.runner.run(SketchPaint, params, hits)?;
            }
            self.runner.run(Tint, params, hits)?;
        }
        if let Some(background) = self.shot.ground {
            let ground = self.shadow_map();
            let (kernel, texels) = (SketchGround, ground.side_texels.pow(2));
            let on_ground = |sketch| SketchGroundParams { sketch, ground };
            let next = self.run_queries(&GROUND_QUERIES, kernel, texels, on_ground)?;
            // One more step takes the shadow ray's answer, and the last writes the map.
            for step in [next.step, next.step + 1] {
                self.runner.run(kernel, on_ground(SketchParams { step, ..next }), texels)?;
            }
            self.paint_backdrop(ground, background)?;
        }
        self.read_picture()
    }

    /// For each query, has `step_kernel` write it and the `Sketch` kernel answer it. `step_params`
    /// makes the parameters of `step_kernel`. Returns those of the step that takes the last answer.
    fn run_queries<P: Pod>(
        &mut self,
        queries: &[SketchQuery],
        step_kernel: Kernel,
        items: u32,
        step_params: impl Fn(SketchParams) -> P,
    ) -> Result<SketchParams, Stop> {
        let item_words = (REGISTER_BYTES + size_of::<PaintRecord>()) as u32 / 4;
        self.runner.reserve(BufferId::Scratch, items * item_words);
        let mut params = SketchParams { capacity: items, ..SketchParams::default() };
        for &query in queries {
            params.query = query as u32;
            self.runner.run(step_kernel, step_params(params), items)?;
            self.runner.run(Sketch, params, items)?;
            params.step += 1;
        }
        Ok(params)
    }

    /// Paints the hits in the interpreter, if that is sooner than compiling. Returns whether it
    /// did.
    fn try_painting_on_cpu(&mut self, hits: u32, layout: Option<&RigLayout>) -> Result<bool, Stop> {
        let Runner { program, draft, frame, .. } = *self.runner;
        if hits > MAX_CPU_HITS || !program.can_paint() || self.runner.is_ready(SketchPaint) {
            return Ok(false);
        }
        let records_at = hits as usize * REGISTER_BYTES;
        let end = records_at + hits as usize * size_of::<PaintRecord>();
        let scratch: Vec<u8> = self.runner.read(BufferId::Scratch, end)?;
        let records = bytemuck::pod_collect_to_vec(&scratch[records_at..]);
        let painted =
            program.paint(draft, frame.phase, layout, records, Instant::now() + MAX_CPU_TIME);
        Ok(painted
            .map(|it| self.runner.gpu.queue.write_at(BufferId::Scratch, records_at, &it))
            .is_some())
    }
}
