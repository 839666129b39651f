//! Gives the optimized kernel what the CPU works out for it: the hoisted values of the present
//! pose, and its skip grid.

use std::sync::Arc;

use super::buffers::BufferId;
use super::poses::{FieldKey, PoseCache, SharedLayout};
use super::runner::Runner;
use super::survey::Survey;
use super::uniforms::SkipUniforms;
use crate::program::fold::{KnobSlot, PHASE_WORD};
use crate::program::{HoistedValues, ProvenSkips, SkipDetail};
use crate::view::Bounds;

/// This is enough for both sides of a comparison, and for a pose between frames of a drag.
const GRIDS_KEPT: usize = 3;
/// From about this many rays, a grid saves more time than it takes to build, and from the second
/// number a fine one does.
const RAYS_FOR_A_GRID: [usize; 2] = [20_000, 200_000];

/// The work that a skip grid is wanted for.
#[derive(Clone, Copy)]
pub struct SkipRequest {
    pub bounds: Bounds,
    pub rays: usize,
    pub is_interactive: bool,
}

/// The knob buffer's words as the GPU has them, and the phase after them.
pub struct FrameInputs {
    words: Vec<u32>,
    /// What the optimized code makes of them, once that has been needed.
    hoisted: Option<Arc<HoistedValues>>,
}

impl SkipRequest {
    pub fn for_rays(survey: &Survey, rays: usize) -> Option<Self> {
        survey.loose_bounds().map(|bounds| Self { bounds, rays, is_interactive: false })
    }
}

impl FrameInputs {
    pub fn new(phase: f32) -> Self {
        let mut words = vec![0; PHASE_WORD + 1];
        words[PHASE_WORD] = phase.to_bits();
        Self { words, hoisted: None }
    }

    /// Writes words of the knob buffer, from the start of a slot on.
    pub fn write(&mut self, runner: &mut Runner, first_slot: usize, words: &[u32]) {
        let known = &mut self.words[4 * first_slot..][..words.len()];
        runner.gpu.queue.write_at(BufferId::Knobs, first_slot * size_of::<KnobSlot>(), words);
        if known != words {
            known.copy_from_slice(words);
            self.hoisted = None;
        }
    }

    /// Returns what decides the present field, whose rig has this layout.
    pub fn field_key(&mut self, runner: &Runner, layout: &SharedLayout) -> Arc<FieldKey> {
        let words = match self.hoisted(runner) {
            Some(values) => values.words.clone(),
            None => runner.program.field_inputs(&self.words),
        };
        let isolated = runner.draft.figure.outfit.isolated;
        Arc::new(FieldKey { words, layout: layout.clone(), isolated })
    }

    /// Uploads the hoisted values, with a skip grid if one is wanted and worth building. This must
    /// come after the last write, and before the kernel `Walk` runs.
    pub fn upload_hoisted(
        &mut self,
        runner: &mut Runner,
        poses: &mut PoseCache,
        wanted: Option<SkipRequest>,
    ) {
        let Some(values) = self.hoisted(runner) else { return };
        let mut uniforms = SkipUniforms::default();
        if let Some(skips) = wanted.and_then(|wanted| skip_grid(runner, poses, &values, wanted)) {
            let (grid, gpu) = (&skips.grid, &mut *runner.gpu);
            if !gpu
                .uploaded_skips
                .replace(skips.clone())
                .is_some_and(|old| Arc::ptr_eq(&old, &skips))
            {
                gpu.queue.write(BufferId::Skips, &grid.words);
            }
            (uniforms.min_m, uniforms.cells) = (grid.place.min_m, grid.place.cells);
            (uniforms.cells_per_m, uniforms.bound_unit_m) =
                (grid.place.cell_m.recip(), grid.place.bound_unit_m());
            uniforms.words_per_cell = grid.words_per_cell as u32;
        } else if let Some(optimized) = runner.program.optimized() {
            // Every point then reads the first cell, which another program's grid may have left too short.
            let needed = optimized.words_per_cell();
            if runner.gpu.uploaded_skips.take_if(|old| old.grid.words_per_cell < needed).is_some() {
                runner.gpu.queue.write(BufferId::Skips, &vec![0u32; needed]);
            }
        }
        let words = [bytemuck::cast_slice(&[uniforms]), &values.words[..]].concat();
        runner.gpu.queue.write(BufferId::Hoisted, &words);
    }

    fn hoisted(&mut self, runner: &Runner) -> Option<Arc<HoistedValues>> {
        let optimized = runner.program.optimized()?;
        Some(self.hoisted.get_or_insert_with(|| optimized.hoist(&self.words).into()).clone())
    }
}

/// Returns a recent grid that holds for these values, or else builds one.
fn skip_grid(
    runner: &Runner,
    poses: &mut PoseCache,
    values: &HoistedValues,
    wanted: SkipRequest,
) -> Option<Arc<ProvenSkips>> {
    let optimized = runner.program.optimized().filter(|it| it.can_skip())?;
    let SkipRequest { bounds, rays, is_interactive } = wanted;
    let detail = if rays < RAYS_FOR_A_GRID[1] { SkipDetail::Coarse } else { SkipDetail::Fine };
    let latest = &mut poses.last_field_words;
    let last_words = is_interactive.then(|| latest.replace(values.words.clone())).flatten();
    let grids = &mut poses.skip_grids;
    let grid = match grids.iter().position(|grid| grid.holds_for(values, bounds, detail)) {
        Some(index) => grids.remove(index),
        None if rays < RAYS_FOR_A_GRID[0] => return None,
        None => optimized.prove_skips(values, last_words.as_deref(), bounds, detail).into(),
    };
    grids.insert(0, grid.clone());
    grids.truncate(GRIDS_KEPT);
    Some(grid)
}
