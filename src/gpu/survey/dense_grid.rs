//! A uniform grid of probes. The surface is found on it by the field's sign and its valleys, so the
//! size of the field's values does not matter.

use std::collections::HashSet;

use glam::{IVec3, Vec3};

use super::approach::{Approach, approach};
use super::level::{CellLevel, FieldFn, MIN_CELL_M, SurveyCell, block};
use super::wrappers::NormalizedField;
use crate::render::Stop;
use crate::view::Bounds;

/// This share of the steepest places is ignored, since one point or crease should not slow the
/// whole march.
const IGNORED_SHARE: f32 = 0.015;
/// A plateau is lower than this share of a cell's side.
const PLATEAU_SIDES: f32 = 0.05;

pub struct DenseGrid {
    /// Every cell of the grid, with x changing fastest.
    all: CellLevel,
    min: IVec3,
    size: IVec3,
    /// The cells beside something that is too thin to hold a probe.
    beside_thin: HashSet<IVec3>,
    /// The field's value at each cell that lies just outside a bound.
    pub bound_values_m: Vec<f32>,
}

/// How many times the true distance a field gives near its surface, and a place where it does.
#[derive(Clone, Copy)]
pub struct Steepness {
    pub factor: f32,
    pub at_m: Vec3,
}

impl DenseGrid {
    /// Probes a grid over `bounds` and a margin, which is a share of their longest side.
    pub fn new(
        field: &mut impl FieldFn,
        bounds: Bounds,
        margin_share: f32,
        cells_across: f32,
        extent_m: f32,
    ) -> Result<Self, Stop> {
        let length_m = bounds.size_m().max_element().max(50.0 * MIN_CELL_M);
        let side_m = length_m * (1.0 + 2.0 * margin_share) / cells_across;
        let index = |point_m: Vec3| (point_m / side_m).floor().as_ivec3();
        let min = index(bounds.min_m - margin_share * length_m) - 1;
        let size = index(bounds.max_m + margin_share * length_m) + 2 - min;
        let mut all = CellLevel { side_m, extent_m, cells: block(min, size).collect() };
        let points_m = all.middles_m();
        for ((cell, distance_m), point_m) in
            all.cells.iter_mut().zip(field.distances_m(&points_m)?).zip(points_m)
        {
            let is_void = distance_m.is_nan() || point_m.abs().max_element() > extent_m;
            cell.distance_m = if is_void { f32::INFINITY } else { distance_m };
        }
        let (beside_thin, bound_values_m) = Default::default();
        let mut grid = Self { all, min, size, beside_thin, bound_values_m };
        let valleys =
            grid.all.filtered(|cell| grid.is_valley(cell) && grid.crossing(cell).is_none());
        let approaches = approach(field, &valleys.middles_m(), side_m, 1.5)?;
        for (cell, found) in valleys.cells.iter().zip(approaches) {
            match found {
                Approach::Surface { .. } => drop(grid.beside_thin.insert(cell.index)),
                Approach::Bound { from_m } => grid.bound_values_m.push(from_m),
                Approach::Nothing => {}
            }
        }
        Ok(grid)
    }

    /// Returns the field behind and ahead of a cell along each axis. At the grid's edge, the cell
    /// stands in for its missing neighbour.
    fn neighbours(&self, cell: &SurveyCell) -> [[f32; 2]; 3] {
        let at = |index: IVec3| {
            let within = (index - self.min).clamp(IVec3::ZERO, self.size - 1);
            self.all.cells[(within.x + self.size.x * (within.y + self.size.y * within.z)) as usize]
                .distance_m
        };
        IVec3::AXES.map(|axis| [at(cell.index - axis), at(cell.index + axis)])
    }

    /// Whether the field falls steeply to this cell, and no further, along some axis.
    fn is_valley(&self, cell: &SurveyCell) -> bool {
        let here = cell.distance_m;
        self.neighbours(cell).iter().any(|[behind, ahead]| {
            let (low, high) = (behind.min(*ahead), behind.max(*ahead));
            here > 0.0 && low >= 0.999 * here && high > 2.0 * here && high.is_finite()
        })
    }

    /// Returns the signed distance in cell sides to where the field changes its sign, if it does so
    /// before a neighbour.
    fn crossing(&self, cell: &SurveyCell) -> Option<f32> {
        let (here, neighbours) = (cell.distance_m, self.neighbours(cell));
        let across =
            neighbours.as_flattened().iter().filter(|next| (**next <= 0.0) != (here <= 0.0));
        let share =
            |next: &f32| Some(here.abs() / (here - next).abs()).filter(|share| share.is_finite());
        let crossing = across.map(|next| share(next).unwrap_or(0.5)).reduce(f32::min);
        crossing.map(|share| if here <= 0.0 { -share } else { share })
    }

    /// Estimates the signed distance from a cell to the surface, in cell sides. Returns `None`
    /// unless the surface passes between the cell and a neighbour.
    fn sides_away(&self, cell: &SurveyCell) -> Option<f32> {
        self.crossing(cell).or_else(|| self.beside_thin.contains(&cell.index).then_some(0.3))
    }

    /// Returns the cells beside the surface, with estimates of their true distances.
    pub fn surface(&self) -> CellLevel {
        let near = |cell: &SurveyCell| {
            Some(SurveyCell { distance_m: self.sides_away(cell)? * self.all.side_m, ..*cell })
        };
        self.all.with_cells(self.all.cells.iter().filter_map(near).collect())
    }

    /// Returns the box round a *plateau*, where the field has one tiny positive value throughout. The shader of a
    /// fractal often gives that for its inside. A field that has such a value at the grid's edge has none.
    pub fn plateau(&self) -> Bounds {
        let is_level = |cell: &&SurveyCell| {
            (0.0..PLATEAU_SIDES * self.all.side_m).contains(&cell.distance_m)
                && self.neighbours(cell).as_flattened().iter().all(|next| *next == cell.distance_m)
        };
        let Some(level) = self.all.cells.iter().find(is_level) else { return Bounds::NOTHING };
        let low = self.all.filtered(|cell| cell.distance_m <= level.distance_m);
        let middles_m = if self.encloses(&low) { low.middles_m() } else { Vec::new() };
        middles_m
            .into_iter()
            .fold(Bounds::NOTHING, |all, at_m| all.with(at_m, 0.5 * self.all.side_m))
    }

    /// Returns whether `surface` and all that is inside it keep clear of the grid's edge.
    pub fn encloses(&self, surface: &CellLevel) -> bool {
        let inside = self.all.cells.iter().filter(|cell| cell.distance_m <= 0.0);
        let is_clear = |cell: &SurveyCell| {
            (cell.index.cmpgt(self.min) & cell.index.cmplt(self.min + self.size - 1)).all()
        };
        inside.chain(&surface.cells).all(is_clear)
    }

    /// Measures the field's slope just outside the surface, and returns nearly the steepest.
    pub fn steepness(&self, field: &mut impl FieldFn) -> Result<Option<Steepness>, Stop> {
        let side_m = self.all.side_m;
        let is_just_outside = |cell: &SurveyCell| {
            cell.distance_m > 0.0 && cell.distance_m.is_finite() && self.sides_away(cell).is_some()
        };
        let points_m = self.all.filtered(is_just_outside).middles_m();
        let slopes = NormalizedField { field, reach_m: 4.0 * side_m }.slopes(&points_m)?;
        // The surface is within one cell side, so the field is at least `here / side_m` steep.
        let steepness = |((here, slope), at_m): ((f32, f32), Vec3)| Steepness {
            factor: slope.max(here / side_m),
            at_m,
        };
        let mut all: Vec<Steepness> = slopes.into_iter().zip(points_m).map(steepness).collect();
        all.retain(|found| found.factor.is_normal());
        all.sort_by(|a, b| b.factor.total_cmp(&a.factor));
        Ok(all.get((IGNORED_SHARE * all.len() as f32) as usize).copied())
    }
}
