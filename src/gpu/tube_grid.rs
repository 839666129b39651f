//! Where the levels of the tube grid lie, in space and in their buffer. Each level halves the cells
//! of the one before, and is built from its lists.

use glam::Vec3;

use super::frame::Frame;
use crate::rig::Layout;
use crate::view::Bounds;

/// About how many cells the first level has.
const FIRST_CELLS: f32 = 700.0;
/// Shadows and occlusion look this far outside the tubes, as a share of their size.
const MARGIN_SHARE: f32 = 0.12;
const FIRST_LEVEL_AT: u32 = crate::limits::STATIONS + 1;

/// A haft or a staff makes the box much larger, and its wearer's cells should be no coarser for that.
fn times_the_cells(layout: &Layout) -> u32 {
    if layout.tubes.iter().any(|tube| tube.piece > 0) { 3 } else { 1 }
}

fn segments(layout: &Layout) -> u32 {
    layout.tubes.iter().map(|tube| tube.stations.len() as u32 - 1).sum()
}

/// Room for each level's cells and lists. A cell that finds it full uses its parent's list. At the
/// most stations, three levels fit the 128 MiB that every adapter can bind.
fn level_words(layout: &Layout) -> u32 {
    (1350 * segments(layout)).max(times_the_cells(layout) * (3 << 19))
}

pub fn grid_bytes(layout: &Layout) -> u64 {
    4 * u64::from(FIRST_LEVEL_AT + 3 * level_words(layout))
}

/// A finer level takes longer to build and less time to draw with.
#[derive(Clone, Copy, PartialEq)]
pub enum Fineness {
    ForFewRays = 1,
    ForManyRays = 2,
}

/// Sets `frame` to build one level, or to draw with it, and returns the number of its cells.
pub fn aim_at_level(frame: &mut Frame, layout: &Layout, level: u32) -> u32 {
    let bounds = layout.tube_bounds().unwrap_or(Bounds { min_m: Vec3::ZERO, max_m: Vec3::ONE });
    let margin_m = MARGIN_SHARE * bounds.size_m().max_element();
    let size_m = bounds.size_m() + 2.0 * margin_m;
    let wanted_cells = FIRST_CELLS * times_the_cells(layout) as f32;
    let first_cell_m = (size_m.element_product() / wanted_cells).cbrt();
    let first_cells = (size_m / first_cell_m).ceil();
    frame.grid_min_m = bounds.middle_m() - first_cells * first_cell_m / 2.0;
    frame.cell_m = first_cell_m / (1 << level) as f32;
    frame.grid_cells = first_cells.as_uvec3() * (1 << level);
    frame.segments = segments(layout);
    let room = level_words(layout);
    frame.level_at = FIRST_LEVEL_AT + level * room;
    frame.parent_at = if level == 0 { 0 } else { frame.level_at - room };
    frame.lists_at = frame.level_at + frame.grid_cells.element_product();
    frame.lists_end = frame.level_at + room;
    frame.grid_cells.element_product()
}

/// The list that every other is cut from: its own end, and then every segment.
pub fn first_list(segments: u32) -> Vec<u32> {
    std::iter::once(segments + 1).chain(0..segments).collect()
}
