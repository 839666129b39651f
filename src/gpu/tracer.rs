//! Poses a figure on the device, finds it there, and probes its field.

use std::sync::Arc;

use glam::Vec3;
use lru::LruCache;

use super::device::Store;
use super::frame::Frame;
use super::runner::Runner;
use super::survey::{Field, Survey};
use super::tube_grid::{self, Fineness};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits;
use crate::program::fold::{RIG_SLOT, Slot};
use crate::program::kernel::Kernel;
use crate::render::{CHUNK_PX, Plots, Stop, SurfaceSample, Swayed, Turn};
use crate::rig::Layout;
use crate::view::{Bounds, Correction, Measure};

/// From about this many rays, the finest tube grid saves more time than it takes to build.
pub const MANY_RAYS: u32 = 100_000;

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
        let stations = layout.tubes.iter().map(|tube| tube.stations.len()).sum();
        self.runner.pacing.expect_stations(stations);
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

    pub fn frame_the_field(&mut self, posed: &Posed) {
        let Bounds { min_m, max_m } =
            posed.loose_bounds().unwrap_or(Measure::empty().framed_bounds());
        let Correction { scale: field_scale, swell_m } =
            posed.correction().unwrap_or(Correction::NONE);
        let (extent_m, slack_m) =
            (posed.survey.extent_m(), posed.correction().map_or(1e6, |_| 0.0));
        self.runner.frame =
            Frame { min_m, max_m, extent_m, field_scale, swell_m, slack_m, ..self.runner.frame };
    }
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
