//! A sparse set of cubic cells of one size, with the field's value at the middle of each.

use std::collections::HashSet;

use glam::{IVec3, Vec3};

use crate::render::Stop;
use crate::view::Bounds;

/// Something that evaluates the field for a batch of points. The GPU does, and in tests a closure.
pub trait FieldFn {
    fn distances_m(&mut self, points_m: &[Vec3]) -> Result<Vec<f32>, Stop>;
}

/// A cell is *near* the surface if the field at its middle is within this many of its sides. Half
/// its diagonal is 0.87 sides, and the rest allows for fields that overshoot.
pub const NEAR_SIDES: f32 = 1.1;
pub const MIN_CELL_M: f32 = 2e-5;
pub const MAX_CELLS: usize = 60_000;

#[derive(Clone, Copy)]
pub struct SurveyCell {
    /// The cell's lowest corner, in sides from the origin.
    pub index: IVec3,
    pub distance_m: f32,
}

/// One level of the survey's subdivision: some of the cells of a grid whose spacing is `side_m`.
#[derive(Clone)]
pub struct CellLevel {
    pub side_m: f32,
    /// The field is cut off this far from the origin, as the renderer cuts it.
    pub extent_m: f32,
    pub cells: Vec<SurveyCell>,
}

/// Returns the unprobed cells of a box that starts at `min`, with x changing fastest.
pub fn block(min: IVec3, size: IVec3) -> impl DoubleEndedIterator<Item = SurveyCell> {
    let offset = move |n: i32| IVec3::new(n % size.x, n / size.x % size.y, n / (size.x * size.y));
    (0..size.element_product()).map(move |n| SurveyCell { index: min + offset(n), distance_m: 0.0 })
}

impl CellLevel {
    /// Returns the eight cells that fill the space within `reach_m` of the origin, not yet probed.
    pub fn octants(reach_m: f32, extent_m: f32) -> Self {
        let cells = block(IVec3::NEG_ONE, IVec3::splat(2)).rev().collect();
        Self { side_m: reach_m, extent_m, cells }
    }

    pub fn middle_m(&self, cell: &SurveyCell) -> Vec3 {
        (cell.index.as_vec3() + 0.5) * self.side_m
    }

    pub fn is_near(&self, cell: &SurveyCell) -> bool {
        cell.distance_m.abs() < NEAR_SIDES * self.side_m
    }

    /// Returns the box round the cells that are near the surface, if any are.
    pub fn near_bounds(&self) -> Option<Bounds> {
        let near = self.cells.iter().filter(|cell| self.is_near(cell));
        let bounds = near
            .fold(Bounds::NOTHING, |all, cell| all.with(self.middle_m(cell), self.side_m / 2.0));
        (bounds != Bounds::NOTHING).then_some(bounds)
    }

    pub fn with_cells(&self, cells: Vec<SurveyCell>) -> Self {
        Self { cells, ..*self }
    }

    /// Returns the level with only the cells that `keep` accepts.
    pub fn filtered(&self, keep: impl Fn(&SurveyCell) -> bool) -> Self {
        self.with_cells(self.cells.iter().copied().filter(keep).collect())
    }

    pub fn middles_m(&self) -> Vec<Vec3> {
        self.cells.iter().map(|cell| self.middle_m(cell)).collect()
    }

    /// Cuts each cell into `split` along each side, adds `overlap` more of the small cells on every
    /// side, and probes them.
    pub fn finer(&self, field: &mut dyn FieldFn, split: i32, overlap: i32) -> Result<Self, Stop> {
        let size = IVec3::splat(split + 2 * overlap);
        let children = |cell: &SurveyCell| block(cell.index * split - overlap, size);
        let mut cells: Vec<SurveyCell> = self.cells.iter().flat_map(children).collect();
        if overlap > 0 {
            let mut seen = HashSet::new();
            cells.retain(|cell| seen.insert(cell.index));
        }
        Self { side_m: self.side_m / split as f32, cells, ..*self }.probed(field)
    }

    /// Probes the middle of each cell.
    pub fn probed(mut self, field: &mut dyn FieldFn) -> Result<Self, Stop> {
        let points_m = self.middles_m();
        let distances_m = field.distances_m(&points_m)?;
        for ((cell, point_m), distance_m) in self.cells.iter_mut().zip(points_m).zip(distances_m) {
            let outside_m = point_m.abs().max_element() - self.extent_m;
            cell.distance_m = if distance_m < outside_m { outside_m } else { distance_m };
        }
        Ok(self)
    }

    /// Returns the `count` cells with the highest `score`, in no order.
    pub fn best(&self, count: usize, score: impl Fn(&SurveyCell) -> f32) -> Vec<SurveyCell> {
        let mut scored: Vec<_> = self.cells.iter().map(|cell| (score(cell), *cell)).collect();
        scored.retain(|(score, _)| !score.is_nan());
        if scored.len() > count {
            scored.select_nth_unstable_by(count, |a, b| b.0.total_cmp(&a.0));
        }
        scored.into_iter().take(count).map(|(_, cell)| cell).collect()
    }

    /// Returns whether any of these cells really holds some of the figure, by refining the nearest
    /// few. A field that falls short of the true distance can make a cell seem near.
    pub fn holds_surface(mut self, field: &mut dyn FieldFn) -> Result<bool, Stop> {
        for _ in 0..5 {
            self =
                self.with_cells(self.best(8, |cell| -cell.distance_m.abs())).finer(field, 4, 1)?;
        }
        Ok(self.cells.iter().any(|cell| cell.distance_m < NEAR_SIDES * self.side_m))
    }
}
