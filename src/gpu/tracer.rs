//! Which kernels make one picture or one measurement, and in what order.

use std::ops::Range;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};
use lru::LruCache;

use super::device::Store;
use super::frame::Frame;
use super::runner::Runner;
use super::sketch;
use super::survey::{Field, Survey};
use super::tube_grid::{self, Fineness};
use crate::color::Rgb;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits;
use crate::picture::Picture;
use crate::program::fold::{RIG_SLOT, Slot};
use crate::program::kernel::Kernel;
use crate::render::{
    CHUNK_PX, Kernels, Method, Plots, Quality, Sampled, Sampling, Shot, Stop, SurfaceSample,
    Swayed, Turn,
};
use crate::rig::Layout;
use crate::view::{Bounds, Correction, Measure, Pass};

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
/// From about this many, the finest tube grid saves more time than it takes to build.
const MANY_RAYS: u32 = 100_000;

const TUNED: [Kernel; 4] = [Kernel::Trace, Kernel::Cones, Kernel::Probe, Kernel::Ground];

/// What a program has worked out for recent knob values.
pub type Memo = LruCache<Pose, Posed>;

/// What is known of one pose before any picture of it.
#[derive(Clone)]
pub struct Posed {
    pub layout: Option<Arc<Layout>>,
    survey: Arc<Survey>,
    /// Whether it was only looked for round where it last was.
    is_glimpsed: bool,
}

impl Posed {
    pub fn is_endless(&self) -> bool {
        self.survey.extent_m() < limits::SEARCH_EXTENT_M
    }

    pub fn loose_bounds(&self) -> Option<Bounds> {
        self.survey.loose_bounds()
    }

    pub fn correction(&self) -> Option<Correction> {
        let remedy = self.survey.remedy?;
        Some(Correction { scale: 1.0 / remedy.steepness.factor, swell_m: remedy.swell_m })
    }

    /// Makes fair distances of what the field gave at these points.
    pub fn correct(&self, points_m: &[Vec3], distances_m: &mut [f32]) {
        if let Some((remedy, bounds)) = self.survey.remedy.zip(self.loose_bounds()) {
            for (distance_m, &point_m) in distances_m.iter_mut().zip(points_m) {
                *distance_m = remedy.distance_m(*distance_m, point_m, bounds);
            }
        }
    }

    pub fn rough_measure(&self) -> Measure {
        self.survey.rough_measure()
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Pose {
    knobs: Vec<Slot>,
    phase_bits: u32,
    alone: Option<usize>,
}

pub struct Tracer<'a> {
    pub runner: Runner<'a>,
    pose: Pose,
}

impl<'a> Tracer<'a> {
    pub fn new(mut runner: Runner<'a>, phase: f32) -> Self {
        runner.frame.phase = phase.rem_euclid(1.0);
        let knobs = runner.program.slots(runner.draft);
        runner.gpu.write(Store::Knobs, &knobs);
        Self {
            pose: Pose {
                knobs,
                phase_bits: runner.frame.phase.to_bits(),
                alone: runner.draft.figure.outfit.alone,
            },
            runner,
        }
    }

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

    /// Lays out the rig and finds the figure, or remembers having done so. Call this first.
    /// For a glimpse, it looks only round where the figure last was.
    pub fn pose(&mut self, memo: &mut Memo, is_glimpse: bool) -> Result<Posed, Stop> {
        let known = memo.get(&self.pose).cloned();
        if let Some(known) = known.clone().filter(|known| is_glimpse || !known.is_glimpsed) {
            return Ok(known);
        }
        let Runner { program, draft, frame, .. } = self.runner;
        let layout = match known {
            Some(known) => known.layout,
            None => program.lay_out(draft, frame.phase)?.map(Arc::new),
        };
        layout.iter().try_for_each(|layout| self.stage(layout, Fineness::ForFewRays))?;
        let last = memo.peek_mru().filter(|_| is_glimpse).map(|(_, last)| last.survey.clone());
        let glimpsed = last.map_or(Ok(None), |last| last.again(self))?;
        let is_glimpsed = glimpsed.is_some();
        let mut survey = glimpsed.map_or_else(|| Survey::of(self), Ok)?;
        if let Some(remedy) = survey.remedy.as_mut().filter(|_| self.pose.alone.is_some()) {
            remedy.steepness.factor = self.steepness_of_the_outfit()?;
            layout.iter().try_for_each(|layout| self.stage(layout, Fineness::ForFewRays))?;
        }
        let posed = Posed { layout, survey: survey.into(), is_glimpsed };
        memo.put(self.pose.clone(), posed.clone());
        Ok(posed)
    }

    /// A garment's field may jump where its wearer hides that. Dividing it by so steep a slope, when it
    /// is drawn alone, would swell its mesh. This leaves the whole outfit on the device.
    fn steepness_of_the_outfit(&mut self) -> Result<f32, Stop> {
        self.lay_out_and_stage(&self.runner.draft.showing_all())?;
        Ok(Survey::of(self)?.remedy.map_or(1.0, |remedy| remedy.steepness.factor))
    }

    /// The field as the figure gives it, with no survey to find a remedy for it.
    pub fn probe_unsurveyed(&mut self, points_m: &[Vec3]) -> Result<Vec<f32>, Stop> {
        self.lay_out_and_stage(self.runner.draft)?;
        self.distances_m(points_m)
    }

    fn lay_out_and_stage(&mut self, draft: &crate::draft::Draft) -> Result<(), Stop> {
        let layout = self.runner.program.lay_out(draft, self.runner.frame.phase)?.map(Arc::new);
        layout.iter().try_for_each(|layout| self.stage(layout, Fineness::ForFewRays))
    }

    /// It leaves turned knobs on the device, so nothing may follow it.
    pub fn sway(&mut self, turns: &[Turn], points_m: &[Vec3]) -> Result<Vec<Option<Swayed>>, Stop> {
        let Runner { program, draft, frame, .. } = self.runner;
        let cores = std::thread::available_parallelism().map_or(1, usize::from).min(4);
        let mut swayed = Vec::new();
        for turns in turns.chunks(cores) {
            let drafts = turns.iter().map(|turn| draft.with(turn.knob, turn.value.clone()));
            let drafts: Vec<_> = drafts
                .map(|turned| program.serves(&turned, program.mode).then_some(turned))
                .collect();
            // Laying out a rig is most of the work, and needs no GPU.
            let layouts = std::thread::scope(|scope| {
                let start = |turned| {
                    let thread = std::thread::Builder::new().stack_size(super::STACK_BYTES);
                    thread.spawn_scoped(scope, move || program.lay_out(turned, frame.phase))
                };
                let threads: Vec<_> =
                    drafts.iter().map(|turned| turned.as_ref().map(start)).collect();
                let end = |thread: std::io::Result<std::thread::ScopedJoinHandle<_>>| {
                    thread
                        .map_err(Diagnostic::error)?
                        .join()
                        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                };
                threads
                    .into_iter()
                    .map(|thread| thread.map_or(Ok(None), end))
                    .collect::<Fallible<Vec<_>>>()
            })?;
            for (turned, layout) in drafts.iter().zip(layouts) {
                let Some(turned) = turned else {
                    swayed.push(None);
                    continue;
                };
                self.runner.gpu.write(Store::Knobs, &program.slots(turned));
                let layout = layout.map(Arc::new);
                layout.iter().try_for_each(|layout| self.stage(layout, Fineness::ForFewRays))?;
                swayed.push(Some(Swayed { distances_m: self.distances_m(points_m)?, layout }));
            }
        }
        Ok(swayed)
    }

    /// Call this before probing the field.
    pub fn stage_for(&mut self, posed: &Posed, probes: usize) -> Result<(), Stop> {
        let fineness =
            if probes > MANY_RAYS as usize { Fineness::ForManyRays } else { Fineness::ForFewRays };
        posed.layout.iter().try_for_each(|layout| self.stage(layout, fineness))
    }

    pub fn measure(
        &mut self,
        posed: &Posed,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Measure, Stop> {
        self.stage_for(posed, 0)?;
        let place = self.runner.draft.figure.main_source();
        warnings.extend(posed.survey.remarks().into_iter().map(|remark| place.warning(remark)));
        warnings.extend(self.runner.draft.unknown_names(posed.layout.as_deref()));
        warnings.extend(posed.layout.iter().flat_map(|layout| layout.warnings.clone()));
        posed.survey.measure(self)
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

    pub fn inspect(&mut self, posed: &Posed, samples: &[u8]) -> Result<Vec<u8>, Stop> {
        posed.layout.iter().try_for_each(|layout| self.stage(layout, Fineness::ForManyRays))?;
        self.frame_the_field(posed);
        self.runner.gpu.write(Store::Scratch, samples);
        self.runner.run(Kernel::Inspect, (samples.len() / size_of::<SurfaceSample>()) as u32)?;
        self.runner.read(Store::Scratch, samples.len())
    }

    pub fn land(&mut self, plots: &Plots) -> Result<Vec<u8>, Stop> {
        let pixels = plots.plots.len() as u32 * CHUNK_PX.pow(2);
        (self.runner.frame.seed, self.runner.frame.season) = (plots.seed, plots.season as u32);
        self.runner.gpu.write(Store::Lists, &plots.plots);
        self.runner.gpu.reserve(Store::Scratch, u64::from(pixels) * 4);
        self.runner.run(Kernel::Land, pixels)?;
        let words: Vec<u32> = self.runner.read(Store::Scratch, pixels as usize)?;
        Ok(words.into_iter().map(|word| word as u8).collect())
    }

    /// Uploads the layout unless it is there already, and builds what is missing of its grid.
    pub fn stage(&mut self, layout: &Arc<Layout>, fineness: Fineness) -> Result<(), Stop> {
        self.runner.gpu.write_at(
            Store::Knobs,
            (RIG_SLOT * size_of::<Slot>()) as u64,
            &layout.words,
        );
        if !self.runner.program.has_tubes {
            return Ok(());
        }
        let resident = self.runner.gpu.resident.take().filter(|(resident, _)| {
            Arc::ptr_eq(resident, layout) || resident.tubes == layout.tubes
        });
        let built = resident.map_or(0, |(_, levels)| levels);
        if built == 0 {
            let segments = layout.segments();
            self.runner.gpu.write_segments(&segments);
            self.runner.gpu.reserve(Store::Grid, tube_grid::grid_bytes(layout));
            self.runner.gpu.write(Store::Grid, &tube_grid::first_list(segments.len() as u32));
        }
        for level in built..=fineness as u32 {
            let cells = tube_grid::aim_at_level(&mut self.runner.frame, layout, level);
            self.runner.gpu.reset_counts();
            self.runner.run(Kernel::Cull, cells)?;
        }
        self.runner.gpu.resident = Some((layout.clone(), built.max(fineness as u32 + 1)));
        tube_grid::aim_at_level(&mut self.runner.frame, layout, fineness as u32);
        Ok(())
    }

    fn frame_the_field(&mut self, posed: &Posed) {
        let Bounds { min_m, max_m } =
            posed.loose_bounds().unwrap_or(Measure::empty().framed_bounds());
        let Correction { scale: field_scale, swell_m } =
            posed.correction().unwrap_or(Correction::NONE);
        let (extent_m, slack_m) =
            (posed.survey.extent_m(), posed.correction().map_or(1e6, |_| 0.0));
        self.runner.frame =
            Frame { min_m, max_m, extent_m, field_scale, swell_m, slack_m, ..self.runner.frame };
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

impl Field for Tracer<'_> {
    fn distances_m(&mut self, points_m: &[Vec3]) -> Result<Vec<f32>, Stop> {
        if points_m.is_empty() {
            return Ok(Vec::new());
        }
        let probes: Vec<[f32; 4]> = points_m.iter().map(|p| [p.x, p.y, p.z, 0.0]).collect();
        self.runner.gpu.write(Store::Scratch, &probes);
        if !self.runner.is_ready(Kernel::Probe) && self.runner.is_ready(Kernel::Sketch) {
            self.runner.sketch_probes(probes.len() as u32)?;
        } else {
            self.runner.run(Kernel::Probe, probes.len() as u32)?;
        }
        let probed = self.runner.read::<[f32; 4]>(Store::Scratch, probes.len())?;
        Ok(probed.into_iter().map(|probe| probe[3]).collect())
    }
}
