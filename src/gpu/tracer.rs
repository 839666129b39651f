//! Puts one pose of a figure on the GPU, surveys it, and probes its field. `draw` adds pictures.

use std::sync::Arc;

use glam::Vec3;
use lru::LruCache;
use rayon::prelude::*;

use super::buffers::BufferId;
use super::runner::Runner;
use super::survey::{FieldFn, Survey};
use super::tube_grid::{GridDetail, TubeGrid};
use super::uniforms::{FieldUniforms, LandParams, SketchParams};
use crate::diagnostic::Fallible;
use crate::draft::Draft;
use crate::program::fold::{KnobSlot, RIG_SLOT};
use crate::program::kernel::Kernel;
use crate::render::{CHUNK_PX, ChangedField, KnobOverride, Plots, Stop, SurfaceSample};
use crate::rig::RigLayout;
use crate::view::{Bounds, DistanceCorrection, Measure};

/// A rig's layout, or `None` for a figure that has no rig.
type SharedLayout = Option<Arc<RigLayout>>;

/// The surveys of a program's recent poses.
pub type PoseCache = LruCache<PoseKey, SurveyedPose>;

/// Everything that tells two poses of one program apart.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct PoseKey {
    knobs: Vec<KnobSlot>,
    phase_bits: u32,
    /// The piece that is drawn alone, if one is. Piece 0 is the figure, and the rest are its parts.
    isolated_piece: Option<usize>,
}

/// What is known of a pose before any picture of it.
#[derive(Clone)]
pub struct SurveyedPose {
    pub layout: SharedLayout,
    pub survey: Arc<Survey>,
    /// Whether the figure was looked for only near where it last was.
    is_partial: bool,
}

/// A [`Runner`] that has one pose's knobs on the GPU, and so can probe and draw that pose.
pub struct Tracer<'a> {
    pub runner: Runner<'a>,
    key: PoseKey,
    poses: &'a mut PoseCache,
}

impl<'a> Tracer<'a> {
    pub fn new(mut runner: Runner<'a>, poses: &'a mut PoseCache, phase: f32) -> Self {
        runner.frame.phase = phase.rem_euclid(1.0);
        let knobs = runner.program.slots(runner.draft);
        runner.gpu.queue.write(BufferId::Knobs, &knobs);
        let isolated_piece = runner.draft.figure.outfit.isolated_piece;
        let key = PoseKey { knobs, phase_bits: runner.frame.phase.to_bits(), isolated_piece };
        Self { runner, key, poses }
    }

    /// Lays out the rig and finds the figure, unless the cache has this pose. For an interactive
    /// frame, it first looks only near where the figure last was.
    pub fn survey(&mut self, is_interactive: bool) -> Result<SurveyedPose, Stop> {
        if is_interactive {
            self.runner.pacing.begin_interactive(self.runner.gpu.is_software);
        }
        let layout = match self.poses.get(&self.key) {
            Some(known) if is_interactive || !known.is_partial => return Ok(known.clone()),
            Some(known) => known.layout.clone(),
            None => self.lay_out(self.runner.draft)?,
        };
        self.upload_rig(&layout, GridDetail::Coarse)?;
        let last = self.poses.peek_mru().map(|(_, last)| last.survey.clone());
        let followed =
            last.filter(|_| is_interactive).map_or(Ok(None), |last| last.follow(self))?;
        let is_partial = followed.is_some();
        let mut survey = followed.map_or_else(|| Survey::from_field(self), Ok)?;
        // A worn part's field may be discontinuous in places that its wearer hides. Dividing the
        // field by so steep a slope would swell the part's mesh, so a piece that is drawn alone
        // takes the steepness of the whole outfit.
        if let Some(repair) = survey.repair.as_mut().filter(|_| self.key.isolated_piece.is_some()) {
            self.lay_out_and_upload(&self.runner.draft.showing_all())?;
            let outfit_repair = Survey::from_field(self)?.repair;
            repair.steepness.factor = outfit_repair.map_or(1.0, |repair| repair.steepness.factor);
            self.upload_rig(&layout, GridDetail::Coarse)?;
        }
        let pose = SurveyedPose { layout, survey: survey.into(), is_partial };
        self.poses.put(self.key.clone(), pose.clone());
        Ok(pose)
    }

    fn lay_out(&self, draft: &Draft) -> Fallible<SharedLayout> {
        Ok(self.runner.program.lay_out(draft, self.runner.frame.phase)?.map(Arc::new))
    }

    pub fn lay_out_and_upload(&mut self, draft: &Draft) -> Result<(), Stop> {
        self.upload_rig(&self.lay_out(draft)?, GridDetail::Coarse)
    }

    /// Uploads a rig's numbers and tubes, and builds whichever levels of the tubes' grid are
    /// missing. This must come before any probe or picture.
    pub fn upload_rig(&mut self, layout: &SharedLayout, detail: GridDetail) -> Result<(), Stop> {
        let Some(layout) = layout else { return Ok(()) };
        let rig_at = RIG_SLOT * size_of::<KnobSlot>();
        self.runner.gpu.queue.write_at(BufferId::Knobs, rig_at, &layout.words);
        if !self.runner.program.has_tubes {
            return Ok(());
        }
        let stations = layout.tubes.iter().map(|tube| tube.stations.len()).sum();
        self.runner.pacing.expect_stations(stations);
        let levels_built = match self.runner.gpu.uploaded_tubes.take() {
            Some((old, levels)) if Arc::ptr_eq(&old, layout) || old.tubes == layout.tubes => levels,
            _ => 0,
        };
        let (grid, finest) = (TubeGrid::new(layout), detail as u32);
        if levels_built == 0 {
            self.runner.gpu.queue.write_segments(layout.segments());
            self.runner.reserve(BufferId::Grid, grid.total_words());
            self.runner.gpu.queue.write(BufferId::Grid, &grid.root_list());
        }
        for level in levels_built..=finest {
            self.runner.frame.grid = grid.level(level);
            self.runner.gpu.queue.reset_lists();
            let cells = self.runner.frame.grid.cells.element_product();
            self.runner.run(Kernel::Cull, grid.cull_params(level), cells)?;
        }
        self.runner.gpu.uploaded_tubes = Some((layout.clone(), levels_built.max(finest + 1)));
        self.runner.frame.grid = grid.level(finest);
        Ok(())
    }

    /// Tells the kernels where the figure is, and how to correct its field.
    pub fn set_field_uniforms(&mut self, survey: &Survey) {
        let bounds = survey.loose_bounds().unwrap_or(Measure::empty().framed_bounds());
        let Bounds { min_m, max_m } = bounds;
        let DistanceCorrection { scale, swell_m } =
            survey.correction().unwrap_or(DistanceCorrection::NONE);
        let (extent_m, slack_m) = (survey.extent_m(), survey.correction().map_or(1e6, |_| 0.0));
        self.runner.frame.field =
            FieldUniforms { min_m, max_m, extent_m, scale, swell_m, slack_m, _padding: [0; 2] };
    }

    /// Probes the field after each change. This leaves changed knobs on the GPU, so the tracer must
    /// not be used afterwards.
    pub fn probe_changes(
        &mut self,
        survey: &Survey,
        changes: &[KnobOverride],
        points_m: &[Vec3],
    ) -> Result<Vec<Option<ChangedField>>, Stop> {
        let Runner { program, draft, frame, .. } = self.runner;
        let lay_out = |change: &KnobOverride| {
            let changed = draft.with(change.knob, change.value.clone());
            let slots_and_layout = || {
                Ok((program.slots(&changed), program.lay_out(&changed, frame.phase)?.map(Arc::new)))
            };
            program.serves(&changed, program.mode).then(slots_and_layout).transpose()
        };
        let mut results = Vec::new();
        // Laying out rigs is most of the work, so it is done in parallel. It is done a few at a
        // time, since progress is reported only when the GPU is waited for.
        for batch in changes.chunks(rayon::current_num_threads()) {
            for laid_out in batch.par_iter().map(lay_out).collect::<Vec<Fallible<_>>>() {
                let Some((slots, layout)) = laid_out? else {
                    results.push(None);
                    continue;
                };
                self.runner.gpu.queue.write(BufferId::Knobs, &slots);
                self.upload_rig(&layout, GridDetail::Coarse)?;
                let distances_m = survey.corrected_m(points_m, self.distances_m(points_m)?);
                results.push(Some(ChangedField { distances_m, layout }));
            }
        }
        Ok(results)
    }

    /// Fills in `samples`, which are the bytes of [`SurfaceSample`]s.
    pub fn inspect(&mut self, pose: &SurveyedPose, samples: &[u8]) -> Result<Vec<u8>, Stop> {
        self.upload_rig(&pose.layout, GridDetail::Fine)?;
        self.set_field_uniforms(&pose.survey);
        self.runner.gpu.queue.write(BufferId::Scratch, samples);
        let count = samples.len() / size_of::<SurfaceSample>();
        self.runner.run(Kernel::Inspect, (), count as u32)?;
        self.runner.read(BufferId::Scratch, samples.len())
    }

    /// Returns the palette index of each pixel of each plot.
    pub fn paint_ground(&mut self, plots: &Plots) -> Result<Vec<u8>, Stop> {
        let pixels = plots.plots.len() as u32 * CHUNK_PX.pow(2);
        self.runner.gpu.queue.write(BufferId::Lists, &plots.plots);
        self.runner.reserve(BufferId::Scratch, pixels);
        let params = LandParams { seed: plots.seed, season: plots.season as u32 };
        self.runner.run(Kernel::Land, params, pixels)?;
        let words: Vec<u32> = self.runner.read(BufferId::Scratch, pixels as usize)?;
        Ok(words.into_iter().map(|word| word as u8).collect())
    }
}

impl FieldFn for Tracer<'_> {
    fn distances_m(&mut self, points_m: &[Vec3]) -> Result<Vec<f32>, Stop> {
        if points_m.is_empty() {
            return Ok(Vec::new());
        }
        let probes: Vec<[f32; 4]> = points_m.iter().map(|p| [p.x, p.y, p.z, 0.0]).collect();
        self.runner.gpu.queue.write(BufferId::Scratch, &probes);
        // With its default parameters, the sketch's kernel does what the probe kernel does.
        if !self.runner.is_ready(Kernel::Probe) && self.runner.is_ready(Kernel::Sketch) {
            self.runner.run(Kernel::Sketch, SketchParams::default(), probes.len() as u32)?;
        } else {
            self.runner.run(Kernel::Probe, (), probes.len() as u32)?;
        }
        let probed = self.runner.read::<[f32; 4]>(BufferId::Scratch, probes.len())?;
        Ok(probed.into_iter().map(|probe| probe[3]).collect())
    }
}
