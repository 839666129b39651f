//! Decides how much work goes into one submit, since Windows resets a GPU that is busy for 2 s.
//!
//! A kernel's items are cut into slices, by how long they have lately taken. A knob can make that
//! estimate wrong in two ways. A change that the CPU can see, such as a toggle or a rig with many
//! more tubes, selects another [`Workload`], whose slices start small. A change that it cannot see
//! is a loop with more iterations. The GPU counts those as loop work, and abandons a submit that
//! has too much.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use indexmap::IndexMap;

use super::queue::COLUMN_ITEMS;
use crate::draft::Draft;
use crate::knob::Value;
use crate::program::kernel::Kernel;

/// The time that one kernel may take of a submit. It is short, so that a job can soon be cancelled.
const SLICE_TIME: Duration = Duration::from_millis(40);
/// An interactive frame is never cancelled, so each of its kernels may put this many slices in one
/// submit. The submit then still stays under 2 s.
const INTERACTIVE_SLICES: u32 = 6;
/// A software adapter may take more slices, since nothing resets it.
const INTERACTIVE_SLICES_IN_SOFTWARE: u32 = 40;
/// A submit is abandoned once it has done as much loop work as fits this many slices.
const SLICES_OF_LOOP_WORK: f32 = 10.0;
/// The loop work that a submit may do before any loop has been timed: about 8 million iterations.
const MIN_LOOP_WORK: u32 = 1 << 16;
/// The most items that one dispatch may have, which keeps its workgroups within every GPU's limit.
const MAX_ITEMS: u32 = 1 << 24;

/// What decides the cost of an item, as far as the CPU can tell.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Workload {
    /// A hash of the values of the toggles and choices.
    switches: u64,
    /// The binary logarithm of the number of the rig's stations.
    stations_log2: u32,
}

/// What has been learnt about one program's speed. Loop work is in the units of
/// `Counters::loop_work`.
#[derive(Default)]
pub struct Pacing {
    /// How many items of each kernel have lately filled one slice.
    slice_items: HashMap<(Workload, Kernel), u32>,
    workload: Workload,
    /// How many slices of each kernel the current job may put in one submit.
    slices_per_kernel: u32,
    /// The most loop work that has been done in the time of one slice.
    loop_work_per_slice: f32,
    /// The loop work of the current interactive frame, or else of the last one.
    frame_loop_work: u32,
    is_interactive: bool,
    /// Whether the GPU has abandoned a submit of the current job.
    pub has_abandoned_a_submit: bool,
}

impl Pacing {
    /// Starts a job, and selects the workload for the draft's toggles and choices. Call this first.
    pub fn begin_job(&mut self, draft: &Draft) {
        let mut switches = DefaultHasher::new();
        for (_, value) in draft.knobs() {
            match value {
                Value::Toggle(is_on) => is_on.hash(&mut switches),
                Value::Text(option) => option.hash(&mut switches),
                _ => {}
            }
        }
        self.workload.switches = switches.finish();
        (self.slices_per_kernel, self.is_interactive, self.has_abandoned_a_submit) =
            (1, false, false);
    }

    /// Selects the workload for a rig of this size.
    pub fn expect_stations(&mut self, stations: usize) {
        self.workload.stations_log2 = stations.max(1).ilog2();
    }

    /// Lets an interactive frame go in as few submits as possible, unless the last one had too much
    /// loop work for one submit, or this is its second try.
    pub fn begin_interactive(&mut self, is_software: bool) {
        self.is_interactive = true;
        let last = std::mem::take(&mut self.frame_loop_work);
        if self.loop_work_allowed().is_some_and(|allowed| last < allowed) {
            self.slices_per_kernel =
                if is_software { INTERACTIVE_SLICES_IN_SOFTWARE } else { INTERACTIVE_SLICES };
        }
    }

    /// Returns how many of a kernel's items may go into one submit.
    pub fn items_per_submit(&mut self, kernel: Kernel) -> u32 {
        let slices = self.slices_per_kernel;
        self.slice_items_of(kernel).saturating_mul(slices).min(MAX_ITEMS)
    }

    /// Returns the limit of loop work for the next submit. A job's second try has none, since all
    /// its slices are newly timed.
    pub fn loop_work_allowed(&self) -> Option<u32> {
        let allowed = (self.loop_work_per_slice * SLICES_OF_LOOP_WORK) as u32;
        (!self.has_abandoned_a_submit).then_some(allowed.max(MIN_LOOP_WORK))
    }

    /// Resizes the slices after a submit. `ran` holds how many items of each kernel it ran.
    pub fn learn(&mut self, ran: IndexMap<Kernel, u32>, loop_work: u32, took: Duration) {
        let slices = took.div_duration_f32(SLICE_TIME).max(f32::EPSILON);
        self.loop_work_per_slice = self.loop_work_per_slice.max(loop_work as f32 / slices);
        if self.is_interactive {
            self.frame_loop_work = self.frame_loop_work.saturating_add(loop_work);
        }
        // Only the whole submit is timed, which overstates the time of each of several kernels. So
        // their slices shrink only after a submit that was far too slow. A lone kernel's time is
        // exact, but its slice grows more slowly, since its items may all have missed the figure.
        let (max_growth, tolerance) =
            if ran.len() == 1 { (8.0, 1.0) } else { (32.0, 2.0 * self.slices_per_kernel as f32) };
        for (kernel, items) in ran {
            let measured = (items as f32 * slices.recip().min(max_growth)) as u32 / 64 * 64;
            let known = self.slice_items_of(kernel);
            let fitting = if slices > tolerance { measured } else { measured.max(*known) };
            *known = fitting.clamp(COLUMN_ITEMS, MAX_ITEMS);
        }
    }

    /// Forgets every slice's size, so that the job can start again with small ones.
    pub fn abandon_submit(&mut self) {
        self.slice_items.clear();
        (self.slices_per_kernel, self.has_abandoned_a_submit) = (1, true);
    }

    fn slice_items_of(&mut self, kernel: Kernel) -> &mut u32 {
        // A figure's first slice is small, since nothing is known yet of what it costs.
        let first = if kernel.calls_the_figure() { COLUMN_ITEMS } else { 1 << 18 };
        self.slice_items.entry((self.workload, kernel)).or_insert(first)
    }
}
