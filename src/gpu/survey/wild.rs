//! The search for a figure whose field cannot be taken at its word, and the remedy that lets it be drawn.

use std::collections::HashMap;

use glam::{IVec3, Vec3};

use super::beyond;
use super::chart::{Chart, Steepness};
use super::level::{Cell, Field, Level};
use super::witness::{ABSURD_M, Levelled, Witness};
use crate::limits;
use crate::render::Stop;
use crate::view::Bounds;

/// Even grids are laid round the origin, this many, each a quarter as wide as the last.
const SEARCHES: i32 = 6;
const SEARCH_SPLIT: i32 = 12;
/// For each of those.
const MOST_HOLLOWS: usize = 32;
const DESCENT_STEPS: usize = 8;
const ROUGH_CELLS_ACROSS: f32 = 28.0;
const FINE_CELLS_ACROSS: f32 = 52.0;
const MOST_GROWTHS: usize = 14;
/// A figure with no inside is thickened by this share of its length.
const SWELL_SHARE: f32 = 0.0015;

/// What makes a field safe to march: `mq_cut_off` in `shaders/engine/frame.wgsl`.
#[derive(Clone, Copy)]
pub struct Remedy {
    pub steepness: Steepness,
    pub swell_m: f32,
}

impl Remedy {
    pub fn distance_m(&self, given_m: f32, point_m: Vec3, bounds: Bounds) -> f32 {
        (given_m / self.steepness.factor - self.swell_m)
            .min(ABSURD_M)
            .max(bounds.distance_m(point_m))
    }
}

/// A place where the field is lower than all round it. A part too small to hold a probe makes one.
struct Hollow {
    at_m: Vec3,
    step_m: f32,
}

impl Hollow {
    fn all_of(grid: &Level) -> Vec<Self> {
        let known: HashMap<IVec3, f32> =
            grid.cells.iter().map(|cell| (cell.index, cell.distance_m)).collect();
        let is_hollow = |cell: &&Cell| {
            let steps = IVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
            let round = || steps.clone().filter_map(|step| known.get(&(cell.index + step)));
            cell.distance_m > 0.0
                && round().all(|next| *next >= cell.distance_m)
                && round().any(|next| *next > cell.distance_m)
        };
        let all = grid.with_cells(grid.cells.iter().filter(is_hollow).copied().collect());
        let hollow = |cell: &Cell| Self { at_m: grid.middle_m(cell), step_m: grid.side_m / 2.0 };
        all.best(MOST_HOLLOWS, |cell| -cell.distance_m).iter().map(hollow).collect()
    }
}

/// Follows each downhill, so that the witness sees whatever lies at its bottom.
fn descend<F: Field>(witness: &mut Witness<F>, mut hollows: Vec<Hollow>) -> Result<(), Stop> {
    let round = |&Hollow { at_m, step_m }: &Hollow| {
        (0..27).map(move |n| at_m + step_m * (IVec3::new(n % 3, n / 3 % 3, n / 9) - 1).as_vec3())
    };
    for _ in 0..DESCENT_STEPS {
        if hollows.is_empty() {
            break;
        }
        let points_m: Vec<Vec3> = hollows.iter().flat_map(round).collect();
        let probed = Vec::from_iter(witness.distances_m(&points_m)?.into_iter().zip(points_m));
        let lower = |(hollow, own): (&Hollow, &[(f32, Vec3)])| {
            let real = own.iter().filter(|(distance_m, _)| !distance_m.is_nan());
            let &(distance_m, at_m) = real.min_by(|a, b| a.0.total_cmp(&b.0))?;
            (distance_m > 0.0).then_some(Hollow { at_m, step_m: 0.55 * hollow.step_m })
        };
        hollows = hollows.iter().zip(probed.chunks(27)).filter_map(lower).collect();
    }
    Ok(())
}

/// The cells by the surface, and their remedy unless there are none.
pub fn search<F: Field>(witness: &mut Witness<F>) -> Result<(Level, Option<Remedy>), Stop> {
    let mut extent_m = limits::SEARCH_EXTENT_M;
    let mut hollows = Vec::new();
    for search in 0..SEARCHES {
        let octants = Level::octants(extent_m / 4f32.powi(search), extent_m);
        let grid = octants.finer(witness, SEARCH_SPLIT, 0)?;
        hollows.extend(Hollow::all_of(&grid));
        grid.holds_surface(witness)?;
    }
    descend(witness, hollows)?;
    let seen = witness.seen;
    let mut bounds = seen.inside;
    if bounds == Bounds::NOTHING {
        let least_m = Levelled { field: witness, reach_m: 0.1 }.distances_m(&[seen.least_at_m])?[0];
        if least_m > 1e-3 {
            return Ok((Level { side_m: extent_m, extent_m, cells: Vec::new() }, None));
        }
        bounds = bounds.with(seen.least_at_m, 0.0);
    }
    for _ in 0..MOST_GROWTHS {
        if bounds.min_m.abs().max(bounds.max_m.abs()).max_element() > 0.9 * extent_m
            && beyond::holds_figure(witness.field, None)?
        {
            extent_m = limits::ENDLESS_EXTENT_M;
            bounds = Bounds::NOTHING.with(Vec3::ZERO, extent_m);
            break;
        }
        let chart = Chart::of(witness, bounds, 0.5, ROUGH_CELLS_ACROSS, extent_m)?;
        let surface = chart.surface();
        let found = [surface.near_bounds().unwrap_or(bounds), witness.seen.inside];
        bounds = found.into_iter().fold(bounds, Bounds::joined);
        if chart.holds(&surface) {
            break;
        }
    }
    let chart = Chart::of(witness, bounds, 0.06, FINE_CELLS_ACROSS, extent_m)?;
    let surface = chart.surface();
    let steepness =
        chart.steepness(witness)?.unwrap_or(Steepness { factor: 1.0, at_m: Vec3::ZERO });
    let swell_m =
        if witness.seen.least_m < 0.0 { 0.0 } else { SWELL_SHARE * bounds.size_m().max_element() };
    let remedy = (!surface.cells.is_empty()).then_some(Remedy { steepness, swell_m });
    Ok((surface, remedy))
}

/// The same after a small change, from one batch of probes. `None` if it has changed more.
pub fn follow(field: &mut impl Field, last: &Level) -> Result<Option<Level>, Stop> {
    let Some(bounds) = last.near_bounds() else { return Ok(None) };
    let chart = Chart::of(field, bounds, 0.1, 1.3 * ROUGH_CELLS_ACROSS, last.extent_m)?;
    Ok(Some(chart.surface()).filter(|surface| !surface.cells.is_empty() && chart.holds(surface)))
}
