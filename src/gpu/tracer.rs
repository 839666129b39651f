//! Puts one pose of a figure on the GPU, surveys it, and probes its field. `draw` adds pictures.

use std::sync::Arc;

use glam::Vec3;
use rayon::prelude::*;

use super::buffers::BufferId;
use super::hoisting::{FrameInputs, SkipRequest};
use super::poses::{PoseCache, PoseKey, SharedLayout, SurveyedPose};
use super::runner::Runner;
use super::survey::{FieldFn, Survey};
use super::tube_grid::{GridDetail, TubeGrid};
use super::uniforms::{CullParams, FieldUniforms, LandParams, SketchParams, WalkParams};
use crate::diagnostic::Fallible;
use crate::draft::Draft;
use crate::program::fold::RIG_SLOT;
use crate::program::kernel::{Kernel, WalkTask};
use crate::render::{CHUNK_PX, ChangedField, KnobOverride, Plots, Stop, SurfaceSample};
use crate::rig::RigLayout;
use crate::view::{Bounds, DistanceCorrection, Measure};

/// So many probes gain as much from a finer grid as one ray does.
const PROBES_PER_RAY: usize = 5;

/// A [`Runner`] that has one pose's knobs on the GPU, and so can probe and draw that pose.
pub struct Tracer<'a> {
    pub runner: Runner<'a>,
    /// Whether the job is the plain renderer's, which calls the figure's code as it is written.
    pub is_plain: bool,
    /// Whether a picture has been made from the records of a kept frame.
    pub has_reused_geometry: bool,
    poses: &'a mut PoseCache,
    pub key: PoseKey,
    inputs: FrameInputs,
}

impl<'a> Tracer<'a> {
    pub fn new(
        mut runner: Runner<'a>,
        poses: &'a mut PoseCache,
        phase: f32,
        is_plain: bool,
    ) -> Self {
        runner.frame.phase = phase.rem_euclid(1.0);
        let (knobs, mut inputs) =
            (runner.program.slots(runner.draft), FrameInputs::new(runner.frame.phase));
        inputs.write(&mut runner, 0, knobs.as_flattened());
        let isolated = runner.draft.figure.outfit.isolated;
        let (phase_bits, shapes) =
            (runner.frame.phase.to_bits(), runner.draft.shapes_fingerprint());
        let key = PoseKey { knobs, shapes, phase_bits, isolated };
        Self { runner, is_plain, has_reused_geometry: false, poses, key, inputs }
    }

    /// Must come after [`Self::upload_rig`], and before the kernel `Walk` runs.
    pub fn upload_hoisted(&mut self, skips: Option<SkipRequest>) {
        self.inputs.upload_hoisted(&mut self.runner, self.poses, skips);
    }

    /// Lays out the rig and finds the figure, unless the cache has this pose. For an interactive
    /// frame, it first looks only near where the figure last was.
    pub fn survey(&mut self, is_interactive: bool) -> Result<SurveyedPose, Stop> {
        if is_interactive {
            self.runner.pacing.begin_interactive(self.runner.gpu.is_software);
        }
        let last =
            self.poses.surveyed.peek_mru().map(|(_, last)| last.clone()).filter(|_| is_interactive);
        let known = self.poses.surveyed.get(&self.key).cloned();
        let layout = known
            .as_ref()
            .map_or_else(|| self.lay_out(self.runner.draft), |it| Ok(it.layout.clone()))?;
        self.write_rig_words(&layout);
        // Finding the key of the field optimizes the code, for which a sketch must not wait.
        let field = (is_interactive && self.runner.is_ready(Kernel::WALK))
            .then(|| self.inputs.field_key(&self.runner, &layout));
        let same_field = last.clone().filter(|last| field.is_some() && last.field == field);
        let (survey, is_partial) = match known.or(same_field) {
            Some(known) if is_interactive || !known.is_partial => (known.survey, known.is_partial),
            _ => self.find_figure(&layout, last.map(|last| last.survey))?,
        };
        let pose = SurveyedPose { layout, survey, field, is_partial };
        self.poses.surveyed.put(self.key.clone(), pose.clone());
        Ok(pose)
    }

    /// Surveys the figure, and returns also whether it was enough to follow the `last` survey.
    fn find_figure(
        &mut self,
        layout: &SharedLayout,
        last: Option<Arc<Survey>>,
    ) -> Result<(Arc<Survey>, bool), Stop> {
        self.upload_rig(layout, GridDetail::Coarse)?;
        let followed = last.map_or(Ok(None), |last| last.follow(self))?;
        let is_partial = followed.is_some();
        let mut survey = followed.map_or_else(|| Survey::from_field(self), Ok)?;
        // A worn part's field may be discontinuous in places that its wearer hides. Dividing the
        // field by so steep a slope would swell the part's mesh, so a piece that is drawn alone
        // takes the steepness of the whole outfit.
        if let Some(repair) = survey.repair.as_mut().filter(|_| self.key.isolated.is_some()) {
            self.upload_rig(&self.lay_out(&self.runner.draft.showing_all())?, GridDetail::Coarse)?;
            let outfit_repair = Survey::from_field(self)?.repair;
            repair.steepness.factor = outfit_repair.map_or(1.0, |repair| repair.steepness.factor);
            self.upload_rig(layout, GridDetail::Coarse)?;
        }
        Ok((survey.into(), is_partial))
    }

    /// Uploads a layout's numbers and its shapes.
    fn write_rig_words(&mut self, layout: &SharedLayout) {
        let Some(layout) = layout else { return };
        self.inputs.write(&mut self.runner, RIG_SLOT, &layout.words);
        let (figure, gpu) = (&self.runner.draft.figure, &mut *self.runner.gpu);
        if !figure.outfit.shapes.is_empty() {
            let old = gpu.uploaded_shapes.replace(layout.clone());
            if old.is_none_or(|old| !Arc::ptr_eq(&old, layout) && old.shapes != layout.shapes) {
                gpu.queue.write_shapes(super::shape_grid::texels(&layout.shapes, figure));
            }
        }
    }

    fn lay_out(&self, draft: &Draft) -> Fallible<SharedLayout> {
        let layout = self.runner.program.lay_out(draft, self.runner.frame.phase)?;
        Ok(layout.map(Arc::new))
    }

    /// Uploads a rig's numbers and tubes, and builds whichever levels of the tubes' grid are
    /// missing. This must come before any probe or picture.
    pub fn upload_rig(&mut self, layout: &SharedLayout, detail: GridDetail) -> Result<(), Stop> {
        self.write_rig_words(layout);
        let Some(layout) = layout.as_ref().filter(|_| self.runner.program.has_tubes) else {
            return Ok(());
        };
        let stations = layout.tubes.iter().map(|tube| tube.stations.len()).sum();
        self.runner.pacing.expect_stations(stations);
        let levels_built = match self.runner.gpu.uploaded_tubes.take() {
            Some((old, levels)) if Arc::ptr_eq(&old, layout) || old.tubes == layout.tubes => levels,
            _ => 0,
        };
        let grid = TubeGrid::new(layout);
        let finest = grid.finest_level(detail);
        if levels_built == 0 {
            self.upload_segments(layout, &grid);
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

    fn upload_segments(&mut self, layout: &RigLayout, grid: &TubeGrid) {
        self.runner.gpu.uploaded_tubes = None;
        self.runner.gpu.queue.write_segments(layout.segments());
        self.runner.reserve(BufferId::Grid, grid.total_words());
        self.runner.gpu.queue.write(BufferId::Grid, &grid.root_list());
    }

    /// Returns the uncorrected field at each point, in a pose that may never be seen again.
    pub fn probe_roughly(&mut self, points_m: &[Vec3]) -> Result<Vec<f32>, Stop> {
        let known = self.poses.probed_layouts.get(&self.key).cloned();
        let layout = known.map_or_else(|| self.lay_out(self.runner.draft), Ok)?;
        self.poses.probed_layouts.put(self.key.clone(), layout.clone());
        self.probe_once(&layout, points_m)
    }

    /// Probes a rig after building only those cells of its grid that the points lie in.
    fn probe_once(&mut self, layout: &SharedLayout, points_m: &[Vec3]) -> Result<Vec<f32>, Stop> {
        self.write_rig_words(layout);
        if let Some(layout) = layout.as_ref().filter(|_| self.runner.program.has_tubes) {
            self.runner
                .pacing
                .expect_stations(layout.tubes.iter().map(|tube| tube.stations.len()).sum());
            let grid = TubeGrid::new(layout);
            self.upload_segments(layout, &grid);
            let (levels, mut first_listed) = (grid.cells_near(points_m), 1);
            self.runner.gpu.queue.write(BufferId::Lists, &[vec![0], levels.concat()].concat());
            for (level, cells) in (0..).zip(levels) {
                self.runner.frame.grid = grid.level(level);
                self.runner.gpu.queue.reset_lists();
                let params = CullParams { first_listed, ..grid.cull_params(level) };
                self.runner.run(Kernel::Cull, params, cells.len() as u32)?;
                first_listed += cells.len() as u32;
            }
        }
        self.distances_m(points_m)
    }

    /// Tells the kernels where the figure is, and how to correct its field.
    pub fn set_field_uniforms(&mut self, survey: &Survey) {
        let bounds = survey.loose_bounds().unwrap_or(Measure::empty().framed_bounds());
        let Bounds { min_m, max_m } = bounds;
        let DistanceCorrection { scale, swell_m } =
            survey.correction().unwrap_or(DistanceCorrection::NONE);
        let (extent_m, slack_m) = (survey.extent_m(), survey.correction().map_or(1e6, |_| 0.0));
        self.runner.frame.field = FieldUniforms {
            min_m,
            max_m,
            extent_m,
            scale,
            swell_m,
            slack_m,
            least_radius_m: 0.0,
            trusted_m: survey.trusted_m(),
        };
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
                self.inputs.write(&mut self.runner, 0, slots.as_flattened());
                let distances_m = survey.corrected_m(points_m, self.probe_once(&layout, points_m)?);
                results.push(Some(ChangedField { distances_m, layout }));
            }
        }
        Ok(results)
    }

    /// Fills in `samples`, which are the bytes of [`SurfaceSample`]s.
    pub fn inspect(&mut self, pose: &SurveyedPose, samples: &[u8]) -> Result<Vec<u8>, Stop> {
        self.upload_rig(&pose.layout, GridDetail::Fine)?;
        self.set_field_uniforms(&pose.survey);
        let count = samples.len() / size_of::<SurfaceSample>();
        self.runner.gpu.queue.write(BufferId::Scratch, samples);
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

    /// Returns the field at each point, with the correction of the pose's survey.
    pub fn probe_pose(&mut self, pose: &SurveyedPose, points_m: &[Vec3]) -> Result<Vec<f32>, Stop> {
        let rays = points_m.len() / PROBES_PER_RAY;
        self.upload_rig(&pose.layout, GridDetail::for_rays(rays))?;
        let skips = SkipRequest::for_rays(&pose.survey, rays);
        Ok(pose.survey.corrected_m(points_m, self.probe(points_m, skips)?))
    }

    fn probe(&mut self, points_m: &[Vec3], skips: Option<SkipRequest>) -> Result<Vec<f32>, Stop> {
        if points_m.is_empty() {
            return Ok(Vec::new());
        }
        let probes: Vec<[f32; 4]> = points_m.iter().map(|p| [p.x, p.y, p.z, 0.0]).collect();
        self.runner.gpu.queue.write(BufferId::Scratch, &probes);
        let count = probes.len() as u32;
        if self.is_plain {
            self.runner.run(Kernel::Probe, (), count)?;
        } else if !self.runner.is_ready(Kernel::WALK) && self.runner.is_ready(Kernel::Sketch) {
            // With its default parameters, the sketch's kernel probes.
            self.runner.run(Kernel::Sketch, SketchParams::default(), count)?;
        } else {
            self.upload_hoisted(skips);
            self.runner.run(
                Kernel::Walk(WalkTask::Probe),
                WalkParams::new(WalkTask::Probe),
                count,
            )?;
        }
        let probed = self.runner.read::<[f32; 4]>(BufferId::Scratch, probes.len())?;
        Ok(probed.into_iter().map(|probe| probe[3]).collect())
    }
}

impl FieldFn for Tracer<'_> {
    fn distances_m(&mut self, points_m: &[Vec3]) -> Result<Vec<f32>, Stop> {
        self.probe(points_m, None)
    }
}
