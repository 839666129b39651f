//! Where the levels of the tube grid lie, in space and in their buffer.
//!
//! Each cell of the grid lists the tube segments that can affect the field in it. There are three
//! levels. Each halves the cells of the one before, and the `Cull` kernel builds it from that
//! level's lists. The buffer holds the root list of all segments, and then each level's cells and
//! lists. Offsets into it are in words.

use glam::{UVec3, Vec3};

use super::uniforms::{CullParams, GridUniforms};
use crate::rig::RigLayout;
use crate::view::Bounds;

/// About how many cells the first level has, unless a worn part has tubes too.
const FIRST_LEVEL_CELLS: f32 = 700.0;
/// Shadows and occlusion look this far outside the tubes, as a share of their size.
const MARGIN_SHARE: f32 = 0.12;
/// The first level comes after room for the longest root list.
const FIRST_LEVEL_AT: u32 = crate::limits::STATIONS + 1;
/// From about this many rays, the finest level saves more time than it takes to build.
const MANY_RAYS: usize = 100_000;

/// The level to draw with. A finer one takes longer to build, and less time to draw with.
#[derive(Clone, Copy)]
pub enum GridDetail {
    Coarse = 1,
    Fine = 2,
}

impl GridDetail {
    pub fn for_rays(rays: usize) -> Self {
        if rays > MANY_RAYS { Self::Fine } else { Self::Coarse }
    }
}

pub struct TubeGrid {
    min_m: Vec3,
    first_cell_m: f32,
    first_cells: UVec3,
    segments: u32,
    /// The room for one level's cells and lists. A cell that finds it full uses its parent's list.
    level_words: u32,
}

impl TubeGrid {
    pub fn new(layout: &RigLayout) -> Self {
        let bounds = layout.tube_bounds().unwrap_or(Bounds { min_m: Vec3::ZERO, max_m: Vec3::ONE });
        let size_m = bounds.size_m() + 2.0 * (MARGIN_SHARE * bounds.size_m().max_element());
        // A worn part, such as a staff, can make the box much larger. It gets more cells, so that
        // those round the wearer are no coarser.
        let factor = if layout.tubes.iter().any(|tube| tube.piece > 0) { 3 } else { 1 };
        let first_cell_m = (size_m.element_product() / (FIRST_LEVEL_CELLS * factor as f32)).cbrt();
        let first_cells = (size_m / first_cell_m).ceil();
        let min_m = bounds.middle_m() - first_cells * first_cell_m / 2.0;
        let segments: u32 = layout.tubes.iter().map(|tube| tube.stations.len() as u32 - 1).sum();
        // With the most stations, three such levels fit the 128 MiB that every GPU can bind.
        let level_words = (1350 * segments).max(factor * (3 << 19));
        Self { min_m, first_cell_m, first_cells: first_cells.as_uvec3(), segments, level_words }
    }

    pub fn total_words(&self) -> u32 {
        FIRST_LEVEL_AT + 3 * self.level_words
    }

    /// Returns the list that the first level is built from: its own end, and then every segment.
    pub fn root_list(&self) -> Vec<u32> {
        std::iter::once(self.segments + 1).chain(0..self.segments).collect()
    }

    pub fn level(&self, level: u32) -> GridUniforms {
        GridUniforms {
            min_m: self.min_m,
            cell_m: self.first_cell_m / (1 << level) as f32,
            cells: self.first_cells * (1 << level),
            segments: self.segments,
            cells_at: FIRST_LEVEL_AT + level * self.level_words,
        }
    }

    /// Returns what the `Cull` kernel needs to build a level.
    pub fn cull_params(&self, level: u32) -> CullParams {
        let GridUniforms { cells, cells_at, .. } = self.level(level);
        CullParams {
            parent_at: if level == 0 { 0 } else { cells_at - self.level_words },
            lists_at: cells_at + cells.element_product(),
            lists_end: cells_at + self.level_words,
        }
    }
}
