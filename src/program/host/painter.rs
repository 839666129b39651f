//! Runs `paint` on the CPU, which finishes a small picture sooner than a driver can compile it.

use std::time::Instant;

use rayon::prelude::*;

use super::program::Program;
use crate::draft::Draft;
use crate::interpreter::LANES;
use crate::program::link::engine::PAINT;
use crate::rig::RigLayout;

/// The most steps of the interpreter that painting one pixel may take.
const MAX_STEPS: u32 = 1_000_000;
/// A thread takes at least this many batches of pixels, since it must first copy the memory.
const MIN_BATCHES_PER_THREAD: usize = 16;

/// The words of one pixel: an `mq_Hit` before it is painted, and an `mq_Surface` afterwards.
pub type PaintRecord = [u32; 20];

impl Program {
    pub fn can_paint(&self) -> bool {
        self.painter.is_some()
    }

    /// Paints `records`. Returns `None` if the CPU cannot, or has not finished by `deadline`.
    pub fn paint(
        &self,
        draft: &Draft,
        phase: f32,
        layout: Option<&RigLayout>,
        mut records: Vec<PaintRecord>,
        deadline: Instant,
    ) -> Option<Vec<PaintRecord>> {
        let machine = self.start(self.painter.as_ref()?, draft, phase, layout);
        let batches = records.par_chunks_mut(LANES).with_min_len(MIN_BATCHES_PER_THREAD);
        batches.try_for_each_init(
            || machine.simd(),
            |lanes, batch| {
                lanes.call(PAINT, batch, MAX_STEPS).filter(|()| Instant::now() < deadline)
            },
        )?;
        Some(records)
    }
}
