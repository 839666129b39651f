//! Tells a figure that comes near the edge of the searched space from one that goes on past it.

use super::level::{CellLevel, FieldFn, NEAR_SIDES};
use crate::limits::SEARCH_EXTENT_M;
use crate::render::Stop;

/// The uniform grid that is laid round the searched space has this many cells from the origin to
/// its edge.
const GRID_SPLIT: i32 = 12;
/// How many of the cells with the least distance are cut again, and how often.
const FOLLOWED_CELLS: usize = 8;
const REFINEMENTS: usize = 5;

/// Returns whether any of the figure lies outside the searched space. It looks beside `edge`, the
/// cells in which the surface is known to come near that limit, and then on a uniform grid further
/// out.
pub fn reaches_outside(field: &mut dyn FieldFn, edge: Option<&CellLevel>) -> Result<bool, Stop> {
    if let Some(edge) = edge {
        let uncut = CellLevel { extent_m: f32::INFINITY, ..edge.clone() };
        if leads_to_figure(uncut.finer(field, 1, 1)?, field)? {
            return Ok(true);
        }
    }
    let grid =
        CellLevel::octants(2.0 * SEARCH_EXTENT_M, f32::INFINITY).finer(field, GRID_SPLIT, 0)?;
    leads_to_figure(grid, field)
}

/// Follows the field downhill from the cells of `level`, without entering the searched space.
/// Returns whether that reaches the figure.
fn leads_to_figure(mut level: CellLevel, field: &mut dyn FieldFn) -> Result<bool, Stop> {
    let lowest_outside = |level: &CellLevel| {
        let outside =
            level.filtered(|cell| level.middle_m(cell).abs().max_element() > SEARCH_EXTENT_M);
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
