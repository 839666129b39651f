//! How much of a program's work goes into one submit. Windows resets a GPU that is busy for 2 s.
//!
//! A kernel's items are cut into slices by how long they have lately taken. A knob can make that
//! knowledge false, in two ways. One that the processor can see, such as a toggle or a rig with many
//! more tubes, selects another [`Workload`], whose slices start small. One that it cannot see is a
//! loop that turns more often: the device counts those turns, and abandons a submit that has too many.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZero;
use std::time::Duration;

use indexmap::IndexMap;
use lru::LruCache;

use super::device::{LEAST_ITEMS, MOST_ITEMS};
use crate::draft::Draft;
use crate::knob::Value;
use crate::program::kernel::Kernel;

/// What one kernel may take of a submit, so that a job can soon be dropped.
const SLICE: Duration = Duration::from_millis(40);
/// A glimpse is never dropped, so its kernels may take this many slices each. With all of them, a
/// submit stays under 2 s.
const SLICES_A_GLIMPSE: u32 = 6;
/// Nothing resets a software adapter.
const SLICES_A_GLIMPSE_IN_SOFTWARE: u32 = 40;
/// A submit is abandoned once its loops have turned as often as they can in this many slices.
const SLICES_OF_LOOP_WORK: f32 = 10.0;
/// What a submit may do before any loop has been timed: about 8 million turns.
const LEAST_LOOP_WORK: u32 = 1 << 16;
const WORKLOADS_KEPT: NonZero<usize> = NonZero::new(64).unwrap();

/// What decides the cost of an item, as far as the processor can tell.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Workload {
    /// A hash of the values of the toggles and choices.
    switches: u64,
    /// The binary logarithm of the number of the rig's stations.
    stations_log2: u32,
}

/// What has been learnt of one program's speed. Loop work is in the units of `Counts::loop_work`.
pub struct Pacing {
    /// How many items of each kernel have lately filled one slice.
    slice_items: LruCache<Workload, HashMap<Kernel, u32>>,
    workload: Workload,
    slices_a_kernel: u32,
    /// The most that has been seen done in the time of one slice.
    loop_work_a_slice: f32,
    /// That of the glimpse in hand, or of the last one.
    loop_work_of_glimpse: u32,
    is_glimpse: bool,
    /// Whether the job in hand has had a submit abandoned.
    has_abandoned: bool,
}

impl Default for Pacing {
    fn default() -> Self {
        Self {
            slice_items: LruCache::new(WORKLOADS_KEPT),
            workload: Workload::default(),
            slices_a_kernel: 1,
            loop_work_a_slice: 0.0,
            loop_work_of_glimpse: 0,
            is_glimpse: false,
            has_abandoned: false,
        }
    }
}

impl Pacing {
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
        (self.slices_a_kernel, self.is_glimpse, self.has_abandoned) = (1, false, false);
    }

    pub fn expect_stations(&mut self, stations: usize) {
        self.workload.stations_log2 = stations.max(1).ilog2();
    }

    /// Lets a glimpse go in as few submits as possible, unless the last one had too much loop work
    /// for one, or this is its second try.
    pub fn hurry(&mut self, is_software: bool) {
        self.is_glimpse = true;
        let last = std::mem::take(&mut self.loop_work_of_glimpse);
        if self.loop_work_allowed().is_some_and(|allowed| last < allowed) {
            self.slices_a_kernel =
                if is_software { SLICES_A_GLIMPSE_IN_SOFTWARE } else { SLICES_A_GLIMPSE };
        }
    }

    /// How many of a kernel's items may go into one submit.
    pub fn items_a_submit(&mut self, kernel: Kernel) -> u32 {
        let slices = self.slices_a_kernel;
        self.slice_items_of(kernel).saturating_mul(slices).min(MOST_ITEMS)
    }

    /// For the next submit. A job's second try has no limit, since all its slices are newly timed.
    pub fn loop_work_allowed(&self) -> Option<u32> {
        let allowed = (self.loop_work_a_slice * SLICES_OF_LOOP_WORK) as u32;
        (!self.has_abandoned).then_some(allowed.max(LEAST_LOOP_WORK))
    }

    /// Learns from a submit that ran so many items of each kernel.
    pub fn learn(&mut self, ran: IndexMap<Kernel, u32>, loop_work: u32, took: Duration) {
        let slices = took.div_duration_f32(SLICE).max(f32::EPSILON);
        self.loop_work_a_slice = self.loop_work_a_slice.max(loop_work as f32 / slices);
        if self.is_glimpse {
            self.loop_work_of_glimpse = self.loop_work_of_glimpse.saturating_add(loop_work);
        }
        // Each is charged with the time of all, so it is at least as quick as it seems. A lone
        // slice may have been all sky.
        let (most_growth, patience) =
            if ran.len() == 1 { (8.0, 1.0) } else { (32.0, 2.0 * self.slices_a_kernel as f32) };
        for (kernel, items) in ran {
            let proven = (items as f32 * slices.recip().min(most_growth)) as u32 / 64 * 64;
            let known = self.slice_items_of(kernel);
            let fitting = if slices > patience { proven } else { proven.max(*known) };
            *known = fitting.clamp(LEAST_ITEMS, MOST_ITEMS);
        }
    }

    /// Forgets every slice's size, so that the job can start again with small ones.
    pub fn abandon_submit(&mut self) {
        self.slice_items.clear();
        (self.slices_a_kernel, self.has_abandoned) = (1, true);
    }

    pub fn has_abandoned_a_submit(&self) -> bool {
        self.has_abandoned
    }

    fn slice_items_of(&mut self, kernel: Kernel) -> &mut u32 {
        // A figure's first slice is small, since nothing is known yet of what it costs.
        let first = if kernel.calls_the_figure() { LEAST_ITEMS } else { 1 << 18 };
        let known = self.slice_items.get_or_insert_mut(self.workload, HashMap::new);
        known.entry(kernel).or_insert(first)
    }
}
