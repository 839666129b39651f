//! Where the levels of the tube grid lie, in space and in their buffer.
//!
//! Each cell of the grid lists the tube segments that can affect the field in it. There are five
//! levels. Each halves the cells of the one before, and the `Cull` kernel builds it from that
//! level's lists. In the two finest, a cell that is far from every tube shares its parent's list.
//! The buffer holds the root list of all segments, and then each level's cells and lists. Offsets
//! into it are in words.

use glam::{BVec3, UVec3, Vec3};

use super::uniforms::{CullParams, GridUniforms};
use crate::rig::RigLayout;
use crate::view::Bounds;

/// About how many cells the first level has, unless a worn part has tubes too.
const FIRST_LEVEL_CELLS: f32 = 88.0;
/// Shadows and occlusion look this far outside the tubes, as a share of their size.
const MARGIN_SHARE: f32 = 0.12;
/// The first level comes after room for the longest root list.
const FIRST_LEVEL_AT: u32 = crate::limits::STATIONS + 2;
/// From about these many rays, each of the finer levels saves more time than it takes to build.
const MANY_RAYS: [usize; 2] = [20_000, 200_000];
/// The room for each level's lists, for a figure that wears no tubes.
const LIST_WORDS: [u32; 5] = [50_000, 150_000, 300_000, 500_000, 600_000];
/// In each level, how many cells from a tube's surface a cell may be and still get its own list.
const NEAR_CELLS: [f32; 5] = [f32::MAX, f32::MAX, f32::MAX, 4.0, 2.5];

/// The level to draw with. A finer one takes longer to build, and less time to draw with.
#[derive(Clone, Copy)]
pub enum GridDetail {
    Coarse = 2,
    Fine = 3,
    Finest = 4,
}

impl GridDetail {
    pub fn for_rays(rays: usize) -> Self {
        match rays {
            _ if rays > MANY_RAYS[1] => Self::Finest,
            _ if rays > MANY_RAYS[0] => Self::Fine,
            _ => Self::Coarse,
        }
    }
}

pub struct TubeGrid {
    min_m: Vec3,
    first_cell_m: f32,
    first_cells: UVec3,
    segments: u32,
    /// How many times as many cells and lists the parts' tubes call for.
    factor: u32,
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
        Self { min_m, first_cell_m, first_cells: first_cells.as_uvec3(), segments, factor }
    }

    /// Returns the level to draw with. A figure whose parts have tubes has smaller cells already, and
    /// does without the finest.
    pub fn finest_level(&self, detail: GridDetail) -> u32 {
        let limit = if self.factor > 1 { GridDetail::Fine } else { GridDetail::Finest };
        (detail as u32).min(limit as u32)
    }

    /// Returns where a level starts. A cell that finds the room for lists full uses its parent's.
    /// With the most stations, all the levels fit the 128 MiB that every GPU can bind.
    fn level_at(&self, level: u32) -> u32 {
        let words = |level: u32| {
            let lists = (LIST_WORDS[level as usize] / 420 * self.segments)
                .max(self.factor * LIST_WORDS[level as usize]);
            self.first_cells.element_product() * 8u32.pow(level) + lists
        };
        FIRST_LEVEL_AT + (0..level).map(words).sum::<u32>()
    }

    pub fn total_words(&self) -> u32 {
        self.level_at(self.finest_level(GridDetail::Finest) + 1)
    }

    /// Returns the list that the first level is built from: its own end, a distance of 0, and then every
    /// segment.
    pub fn root_list(&self) -> Vec<u32> {
        [self.segments + 2, 0].into_iter().chain(0..self.segments).collect()
    }

    pub fn level(&self, level: u32) -> GridUniforms {
        GridUniforms {
            min_m: self.min_m,
            cell_m: self.first_cell_m / (1 << level) as f32,
            cells: self.first_cells * (1 << level),
            segments: self.segments,
            cells_at: self.level_at(level),
        }
    }

    /// Returns what the `Cull` kernel needs to build a level.
    pub fn cull_params(&self, level: u32) -> CullParams {
        let GridUniforms { cells, cells_at, .. } = self.level(level);
        CullParams {
            parent_at: if level == 0 { 0 } else { self.level_at(level - 1) },
            lists_at: cells_at + cells.element_product(),
            lists_end: self.level_at(level + 1),
            near_cells: NEAR_CELLS[level as usize],
            first_listed: 0,
        }
    }

    /// Returns the indexes of the cells of each coarse level that a kernel may read for these points.
    pub fn cells_near(&self, points_m: &[Vec3]) -> [Vec<u32>; 3] {
        let GridUniforms { min_m, cell_m, cells, .. } = self.level(GridDetail::Coarse as u32);
        let sizes = [cells / 4, cells / 2, cells];
        let mut is_near = sizes.map(|cells| vec![false; cells.element_product() as usize]);
        for point_m in points_m {
            // A kernel may round a point into the next cell.
            let [low, high] =
                [-1e-3, 1e-3].map(|by| ((point_m - min_m) / cell_m + by).as_uvec3().min(cells - 1));
            for corner in 0..if low == high { 1 } else { 8 } {
                let cell = UVec3::select(
                    BVec3::new(corner & 1 > 0, corner & 2 > 0, corner & 4 > 0),
                    high,
                    low,
                );
                for (level, at) in [cell / 4, cell / 2, cell].into_iter().enumerate() {
                    is_near[level]
                        [((at.z * sizes[level].y + at.y) * sizes[level].x + at.x) as usize] = true;
                }
            }
        }
        is_near.map(|level| {
            (0..).zip(level).filter_map(|(index, is_near)| is_near.then_some(index)).collect()
        })
    }
}
