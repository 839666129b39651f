//! Finds a figure whose field is not well behaved, and measures the repair that lets it be drawn.
//!
//! The size of such a field's values cannot be trusted, so the search goes by their sign. Uniform
//! grids of several sizes find some point inside the figure. A box round that point grows until it
//! encloses the surface. A fine grid over the box then gives the surface and its steepness.

use std::collections::HashMap;

use glam::{IVec3, Vec3};

use super::dense_grid::{DenseGrid, Steepness};
use super::endless;
use super::level::{CellLevel, FieldFn, SurveyCell, block};
use super::wrappers::{NormalizedField, RecordingField};
use crate::limits;
use crate::render::Stop;
use crate::view::Bounds;

/// This many uniform grids are laid round the origin, each a quarter as wide as the last.
const SEARCHES: i32 = 6;
/// Each of those grids has this many cells from the origin to its edge.
const SEARCH_SPLIT: i32 = 12;
/// At most this many local minima of each grid are followed downhill.
const MAX_MINIMA: usize = 32;
const DESCENT_STEPS: usize = 8;
const ROUGH_CELLS_ACROSS: f32 = 28.0;
const FINE_CELLS_ACROSS: f32 = 52.0;
/// The box round the figure grows at most this many times.
const MAX_GROWTHS: usize = 14;
/// A figure with no inside is thickened by this share of its length.
const SWELL_SHARE: f32 = 0.0015;
/// So many cells must show a bound, or they are taken for chance jumps in the field.
const BOUND_CELLS: usize = 60;

/// What makes a field safe to march: it is divided by its steepness, and thickened by `swell_m`.
#[derive(Clone, Copy)]
pub struct FieldRepair {
    pub steepness: Steepness,
    pub swell_m: f32,
    /// The least value that the field has just outside a bound, if it has one. A larger value may be the
    /// distance to that bound, and so must cast no shadow.
    pub bound_m: Option<f32>,
}

/// A place where the field is lower than all round it. A piece of the figure that is too small to
/// hold a probe makes one.
struct LocalMinimum {
    at_m: Vec3,
    step_m: f32,
}

impl LocalMinimum {
    fn find_all(grid: &CellLevel) -> Vec<Self> {
        let known: HashMap<IVec3, f32> =
            grid.cells.iter().map(|cell| (cell.index, cell.distance_m)).collect();
        let is_minimum = |cell: &SurveyCell| {
            let steps = IVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
            let neighbours = || steps.clone().filter_map(|step| known.get(&(cell.index + step)));
            cell.distance_m > 0.0
                && neighbours().all(|next| *next >= cell.distance_m)
                && neighbours().any(|next| *next > cell.distance_m)
        };
        let all = grid.filtered(is_minimum);
        let minimum =
            |cell: &SurveyCell| Self { at_m: grid.middle_m(cell), step_m: grid.side_m / 2.0 };
        all.best(MAX_MINIMA, |cell| -cell.distance_m).iter().map(minimum).collect()
    }
}

/// Follows each minimum downhill, so that the field's stats record whatever lies at its bottom.
fn descend(field: &mut RecordingField, mut minima: Vec<LocalMinimum>) -> Result<(), Stop> {
    let neighbours = |&LocalMinimum { at_m, step_m }: &LocalMinimum| {
        block(IVec3::NEG_ONE, IVec3::splat(3)).map(move |it| at_m + step_m * it.index.as_vec3())
    };
    for _ in 0..DESCENT_STEPS {
        if minima.is_empty() {
            break;
        }
        let points_m: Vec<Vec3> = minima.iter().flat_map(neighbours).collect();
        let probed = Vec::from_iter(field.distances_m(&points_m)?.into_iter().zip(points_m));
        let lower = |(minimum, own): (&LocalMinimum, &[(f32, Vec3)])| {
            let real = own.iter().filter(|(distance_m, _)| !distance_m.is_nan());
            let &(distance_m, at_m) = real.min_by(|a, b| a.0.total_cmp(&b.0))?;
            (distance_m > 0.0).then_some(LocalMinimum { at_m, step_m: 0.55 * minimum.step_m })
        };
        minima = minima.iter().zip(probed.chunks(27)).filter_map(lower).collect();
    }
    Ok(())
}

/// Returns the cells beside the surface, and the field's repair unless there are no such cells.
pub fn search(field: &mut RecordingField) -> Result<(CellLevel, Option<FieldRepair>), Stop> {
    let mut extent_m = limits::SEARCH_EXTENT_M;
    let mut minima = Vec::new();
    for search in 0..SEARCHES {
        let octants = CellLevel::octants(extent_m / 4f32.powi(search), extent_m);
        let grid = octants.finer(field, SEARCH_SPLIT, 0)?;
        minima.extend(LocalMinimum::find_all(&grid));
        // This is called only for its probes, which may add a point inside to the field's stats.
        grid.holds_surface(field)?;
    }
    descend(field, minima)?;
    let stats = field.stats;
    let mut bounds = stats.inside;
    if bounds == Bounds::NOTHING {
        let min_m = NormalizedField { field, reach_m: 0.1 }.distances_m(&[stats.min_at_m])?[0];
        if min_m > 1e-3 {
            return Ok((CellLevel { side_m: extent_m, extent_m, cells: Vec::new() }, None));
        }
        bounds = bounds.with(stats.min_at_m, 0.0);
    }
    let mut bound_values_m = Vec::new();
    for _ in 0..MAX_GROWTHS {
        if bounds.min_m.abs().max(bounds.max_m.abs()).max_element() > 0.9 * extent_m
            && endless::reaches_outside(field.inner, None)?
        {
            extent_m = limits::ENDLESS_EXTENT_M;
            bounds = Bounds::NOTHING.with(Vec3::ZERO, extent_m);
            break;
        }
        let grid = DenseGrid::new(field, bounds, 0.5, ROUGH_CELLS_ACROSS, extent_m)?;
        let surface = grid.surface();
        bound_values_m.extend(&grid.bound_values_m);
        field.stats.inside = field.stats.inside.joined(grid.plateau());
        let found = [surface.near_bounds().unwrap_or(bounds), field.stats.inside];
        bounds = found.into_iter().fold(bounds, Bounds::joined);
        if grid.encloses(&surface) {
            break;
        }
    }
    let grid = DenseGrid::new(field, bounds, 0.06, FINE_CELLS_ACROSS, extent_m)?;
    let surface = grid.surface();
    field.stats.inside = field.stats.inside.joined(grid.plateau());
    let steepness = grid.steepness(field)?.unwrap_or(Steepness { factor: 1.0, at_m: Vec3::ZERO });
    let swell_m =
        if field.stats.min_m < 0.0 { 0.0 } else { SWELL_SHARE * bounds.size_m().max_element() };
    bound_values_m.extend(&grid.bound_values_m);
    bound_values_m.sort_by(f32::total_cmp);
    let has_bound = bound_values_m.len() >= BOUND_CELLS;
    let bound_m = has_bound.then(|| bound_values_m[bound_values_m.len() / 50]);
    let repair = (!surface.cells.is_empty()).then_some(FieldRepair { steepness, swell_m, bound_m });
    Ok((surface, repair))
}

/// Finds the surface again after a small change, with one grid of probes. Returns `None` if the
/// figure has changed too much for that.
pub fn follow(field: &mut impl FieldFn, last: &CellLevel) -> Result<Option<CellLevel>, Stop> {
    let Some(bounds) = last.near_bounds() else { return Ok(None) };
    let grid = DenseGrid::new(field, bounds, 0.1, 1.3 * ROUGH_CELLS_ACROSS, last.extent_m)?;
    Ok(Some(grid.surface()).filter(|surface| !surface.cells.is_empty() && grid.encloses(surface)))
}
