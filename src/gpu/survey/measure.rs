//! Turns the cells near a surface into the figure's tight bounds and points of its convex hull.

use glam::Vec3;

use super::level::{CellLevel, FieldFn, MAX_CELLS, MIN_CELL_M, NEAR_SIDES, SurveyCell};
use crate::render::Stop;
use crate::view::{Bounds, Measure};

const FINE_CELLS_ACROSS: f32 = 40.0;
const HULL_DIRECTIONS: usize = 160;

/// Refines the cells until about [`FINE_CELLS_ACROSS`] span the figure, and measures it from them.
/// `inside_bounds` may return the box round the probes that were inside the figure, which is then
/// trusted more than the field's values.
pub fn measure<F: FieldFn>(
    start: &CellLevel,
    field: &mut F,
    inside_bounds: impl Fn(&F) -> Option<Bounds>,
) -> Result<Measure, Stop> {
    let mut level = start.clone();
    while let Some(near) = level.near_bounds()
        && near.size_m().max_element() < FINE_CELLS_ACROSS * level.side_m
        && level.cells.len() < MAX_CELLS / 4
        && level.side_m > MIN_CELL_M
    {
        let finer = level.finer(field, 2, 0)?;
        let finer = finer.filtered(|cell| finer.is_near(cell));
        if finer.cells.is_empty() {
            break;
        }
        level = finer;
    }
    if level.cells.is_empty() {
        return Ok(Measure::empty());
    }
    let bounds = tight_bounds(&level, field)?;
    let bounds = inside_bounds(field).unwrap_or(bounds);
    // A jump in the field can pass for a surface, so cells outside the bounds are dropped.
    let within = level.filtered(|cell| bounds.distance_m(level.middle_m(cell)) < level.side_m);
    let hull_m = hull_m(if within.cells.is_empty() { &level } else { &within }, bounds);
    let hull_slack_m = 0.3 * level.side_m + 0.008 * bounds.size_m().max_element();
    Ok(Measure { bounds: Some(bounds), hull_m, hull_slack_m })
}

/// Finds how far the figure reaches along each axis, by cutting the outermost cells five more
/// times.
fn tight_bounds(start: &CellLevel, field: &mut impl FieldFn) -> Result<Bounds, Stop> {
    let outward = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z];
    let mut level = start.clone();
    for _ in 0..5 {
        let promising = |direction: &Vec3| {
            let reach_m = |cell: &SurveyCell| level.middle_m(cell).dot(*direction);
            // Each score favours the cells that lie farthest in this direction, less a penalty for
            // being outside the figure. Each penalty is heavier than the last.
            let near_surface = level.best(16, |cell| {
                reach_m(cell)
                    - 0.5 * cell.distance_m
                    - 4.0 * (cell.distance_m - 0.87 * level.side_m).max(0.0)
            });
            let touching_surface =
                level.best(6, |cell| reach_m(cell) - 8.0 * cell.distance_m.max(0.0));
            let inside =
                level.best(6, |cell| reach_m(cell) - 1e3 * f32::from(cell.distance_m > 0.0));
            // Past the tip of an inexact cone the field falls far short, and the tip may be
            // anywhere. So a spread of the cells beyond the last one that is inside is kept too.
            let past_m = inside.iter().map(reach_m).fold(f32::MIN, f32::max) + 1.5 * level.side_m;
            let past =
                level.filtered(|it| reach_m(it) > past_m && it.distance_m < level.side_m).cells;
            let spread = past.iter().step_by(past.len() / 16 + 1).copied().collect();
            [near_surface, touching_surface, inside, spread].concat()
        };
        level =
            level.with_cells(outward.iter().flat_map(promising).collect()).finer(field, 2, 1)?;
    }
    let closest = if level.near_bounds().is_some() { &level } else { start };
    let touching =
        closest.cells.iter().filter(|cell| cell.distance_m < NEAR_SIDES * closest.side_m);
    let pulled_in_m = |cell: &SurveyCell| -cell.distance_m.max(-closest.side_m);
    let bounds = touching
        .fold(Bounds::NOTHING, |all, cell| all.with(closest.middle_m(cell), pulled_in_m(cell)));
    Ok(Bounds { min_m: bounds.min_m.min(bounds.max_m), max_m: bounds.max_m.max(bounds.min_m) })
}

/// Returns the farthest point of the surface in each of many evenly spread directions.
pub fn hull_m(level: &CellLevel, bounds: Bounds) -> Vec<Vec3> {
    let points: Vec<glam::Vec4> =
        level.cells.iter().map(|cell| level.middle_m(cell).extend(-cell.distance_m)).collect();
    let farthest = |direction: Vec3| {
        let direction = direction.extend(1.0);
        let (mut best, mut best_reach_m) = (points[0], f32::MIN);
        for point in &points {
            let reach_m = point.dot(direction);
            if reach_m > best_reach_m {
                (best, best_reach_m) = (*point, reach_m);
            }
        }
        (best.truncate() + direction.truncate() * best.w).clamp(bounds.min_m, bounds.max_m)
    };
    crate::view::spread_directions(HULL_DIRECTIONS).map(farthest).collect()
}
