//! The rig stage: runs `rig()` once for a pose, and puts its tubes where the kernels find them.

use std::sync::Arc;

use super::frame::Counts;
use super::gpu::{LEAST_ITEMS, Store};
use super::pipelines::Kernel;
use super::protocol::Stop;
use super::tracer::Tracer;
use super::tube_grid::{self, Fineness};
use crate::program::RigStruct;
use crate::program::fold::{RIG_SLOT, Slot};
use crate::rig::{Layout, Record, Tube};

impl Tracer<'_> {
    pub(super) fn lay_out(&mut self, rig: &RigStruct) -> Result<Layout, Stop> {
        let scalars = rig.scalar_count();
        let mut records = self.records((scalars as u32).max(LEAST_ITEMS / 4))?;
        let totals = records[0];
        totals.check_totals().map_err(|error| self.blame_rig(error))?;
        if totals.stations as usize > records.len() {
            records = self.records(totals.stations)?;
        }
        let tubes = Tube::all(&records[..totals.stations as usize])
            .map_err(|error| self.blame_rig(error))?;
        Ok(Layout {
            tubes,
            ..rig.layout(records[..scalars].iter().map(|record| record.word).collect())
        })
    }

    fn records(&mut self, count: u32) -> Result<Vec<Record>, Stop> {
        self.gpu.reserve(Store::Scratch, u64::from(count) * size_of::<Record>() as u64);
        self.run(Kernel::LayOut, count)?;
        self.gpu.read(Store::Scratch, count as usize).map_err(|error| self.blame_rig(error))
    }

    fn blame_rig(&self, error: crate::diagnostic::Diagnostic) -> Stop {
        error.or_at(&self.draft.figure.place_of_function("rig")).into()
    }

    /// Uploads the layout unless it is there already, and builds what is missing of its grid.
    pub(super) fn stage(&mut self, layout: &Arc<Layout>, fineness: Fineness) -> Result<(), Stop> {
        self.gpu.write_at(Store::Knobs, (RIG_SLOT * size_of::<Slot>()) as u64, &layout.words);
        let resident =
            self.gpu.resident.take().filter(|(resident, _)| Arc::ptr_eq(resident, layout));
        let built = resident.map_or(0, |(_, levels)| levels);
        if built == 0 {
            let segments = layout.segments();
            self.gpu.write_segments(&segments);
            self.gpu.reserve(Store::Grid, tube_grid::GRID_BYTES);
            self.gpu.write(Store::Grid, &tube_grid::first_list(segments.len() as u32));
        }
        for level in built..=fineness as u32 {
            let cells = tube_grid::aim_at_level(&mut self.frame, layout, level);
            self.gpu.write(Store::Counts, &[Counts::default()]);
            self.run(Kernel::Cull, cells)?;
        }
        self.gpu.resident = Some((layout.clone(), built.max(fineness as u32 + 1)));
        tube_grid::aim_at_level(&mut self.frame, layout, fineness as u32);
        Ok(())
    }
}
