//! `paint` on the processor, which gets through a small picture before a driver has compiled it.

use std::time::Instant;

use super::compiled::Program;
use crate::draft::Draft;
use crate::interpreter::LANES;
use crate::program::link::engine::PAINT;
use crate::rig::Layout;

/// For one pixel.
const MOST_STEPS: u32 = 1_000_000;

/// The scalars of an `mq_Hit`, and then in its place those of the `mq_Surface`.
pub type PaintRecord = [u32; 20];

impl Program {
    pub fn can_paint(&self) -> bool {
        self.painter.is_some()
    }

    /// `None` if it cannot, or has not finished by `deadline`.
    pub fn paint(
        &self,
        draft: &Draft,
        phase: f32,
        layout: Option<&Layout>,
        mut records: Vec<PaintRecord>,
        deadline: Instant,
    ) -> Option<Vec<PaintRecord>> {
        let mut first = self.start(self.painter.as_ref()?, draft, phase);
        self.load_rig(&mut first, layout);
        let paint_each = |records: &mut [PaintRecord]| {
            let mut crowd = first.crowd();
            records.chunks_mut(LANES).try_for_each(|some| {
                crowd.call(PAINT, some, MOST_STEPS).filter(|()| Instant::now() < deadline)
            })
        };
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        let share = records.len().div_ceil(threads).max(16 * LANES);
        std::thread::scope(|scope| {
            let started: Vec<_> =
                records.chunks_mut(share).map(|some| scope.spawn(|| paint_each(some))).collect();
            started.into_iter().try_for_each(|thread| thread.join().expect("a painter's thread"))
        })?;
        Some(records)
    }
}
