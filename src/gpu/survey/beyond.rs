//! Tells a figure that comes near the edge of the searched space from one that goes on past it.

use super::level::{Field, Level, NEAR_SIDES};
use crate::limits::SEARCH_EXTENT_M;
use crate::render::Stop;

/// The even grid that is laid round the searched space has this many cells from the origin to its edge.
const GRID_SPLIT: i32 = 12;
/// How many of the cells with the least distance are cut again, and how often.
const FOLLOWED_CELLS: usize = 8;
const REFINEMENTS: usize = 5;

/// Whether any of the figure lies outside the searched space. It is looked for beside `edge`, the
/// cells in which the surface is known to come near that limit, and on an even grid further out.
pub fn holds_figure(field: &mut impl Field, edge: Option<&Level>) -> Result<bool, Stop> {
    if let Some(edge) = edge {
        let uncut = Level { extent_m: f32::INFINITY, ..edge.clone() };
        if leads_to_figure(uncut.finer(field, 1, 1)?, field)? {
            return Ok(true);
        }
    }
    let grid = Level::octants(2.0 * SEARCH_EXTENT_M, f32::INFINITY).finer(field, GRID_SPLIT, 0)?;
    leads_to_figure(grid, field)
}

/// Follows the field downhill from the cells of `level`, without entering the searched space.
fn leads_to_figure(mut level: Level, field: &mut impl Field) -> Result<bool, Stop> {
    let lowest_outside = |level: &Level| {
        let cells = level.cells.iter().copied();
        let outside =
            cells.filter(|cell| level.middle_m(cell).abs().max_element() > SEARCH_EXTENT_M);
        let outside = level.with_cells(outside.collect());
        level.with_cells(outside.best(FOLLOWED_CELLS, |cell| -cell.distance_m))
    };
    level = lowest_outside(&level);
    for _ in 0..REFINEMENTS {
        if level.cells.iter().any(|cell| cell.distance_m <= 0.0) {
            return Ok(true);
        }
        level = lowest_outside(&level.finer(field, 4, 1)?);
    }
    Ok(level.cells.iter().any(|cell| cell.distance_m < NEAR_SIDES * level.side_m))
}
