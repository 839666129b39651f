//! Samples the field only in a narrow band round its surface.
//!
//! Space is a grid of *cells*, grouped in cubic *blocks*. Only the blocks that the surface may
//! cross are sampled, so time and memory grow with its area and not with its volume.

use std::collections::HashSet;

use glam::{IVec3, Vec3};
use indexmap::{IndexMap, IndexSet};

use super::field::FieldProbe;
use crate::render::Stop;
use crate::view::Bounds;

/// The side of a block, in cells.
pub const BLOCK: i32 = 4;
/// The surface is extracted this many cells outside its true place, so that no thin sheet can slip
/// between two samples. `dense` then projects the vertices back.
pub const DILATION_CELLS: f32 = 0.52;
const SAMPLES: usize = BLOCK.pow(3) as usize;

/// The distances from the dilated surface, for each sampled block. Sample *i* lies at *i* + ½ cells
/// along each axis, so the plane x = 0 runs midway between two layers of samples. The mesher's
/// vertices between those layers can then lie on it.
pub type NarrowBand = IndexMap<IVec3, [f32; SAMPLES]>;

/// Returns the integer points of a cube with this side, with x varying fastest.
pub fn cube(side: i32) -> impl Iterator<Item = IVec3> + Clone {
    (0..side.pow(3)).map(move |n| IVec3::new(n % side, n / side % side, n / (side * side)))
}

/// Finds the cubes of side `side_m` that lie within `reach` sides of the surface, by descending an
/// octree. Returns `None` if there are more than `most`.
pub fn near_blocks(
    field: &mut FieldProbe,
    bounds: Bounds,
    side_m: f32,
    reach: f32,
    most: usize,
) -> Result<Option<Vec<IVec3>>, Stop> {
    let levels = (bounds.size_m().max_element() / side_m / 4.0).log2().ceil().max(0.0) as u32;
    let first_m = side_m * 2f32.powi(levels as i32);
    let low = (bounds.min_m / first_m).floor().as_ivec3() - 1;
    let mut blocks: Vec<IVec3> = cube(7).map(|at| low + at).collect();
    for level in (0..=levels).rev() {
        let level_side_m = side_m * 2f32.powi(level as i32);
        let distances_m =
            field.distances_m(blocks.iter().map(|at| (at.as_vec3() + 0.5) * level_side_m))?;
        // A cube's half diagonal is 0.87 sides; 1.1 leaves room for a field that overshoots.
        let reach_m = (level_side_m - side_m) * 1.1 + reach * side_m;
        let mut distances_m = distances_m.into_iter();
        blocks.retain(|_| distances_m.next().is_some_and(|m| m.abs() < reach_m));
        if blocks.len() > most {
            return Ok(None);
        }
        if level > 0 {
            blocks = blocks.iter().flat_map(|&at| cube(2).map(move |step| 2 * at + step)).collect();
        }
    }
    Ok(Some(blocks))
}

/// Samples the band, or returns `None` if that takes more than `most` blocks. The band is flooded
/// outward from the blocks that seem near the surface, because some fields (a flat ellipsoid's, for
/// one) overstate their depth and would leave holes.
pub fn sample(
    field: &mut FieldProbe,
    bounds: Bounds,
    cell_m: f32,
    most: usize,
) -> Result<Option<NarrowBand>, Stop> {
    let Some(mut blocks) = near_blocks(field, bounds, BLOCK as f32 * cell_m, 1.3, most)? else {
        return Ok(None);
    };
    let mut band = NarrowBand::new();
    while !blocks.is_empty() {
        if band.len() + blocks.len() > most {
            return Ok(None);
        }
        let point_m = |at: IVec3| -> Vec3 { (at.as_vec3() + 0.5) * cell_m };
        let points_m =
            blocks.iter().flat_map(|&at| cube(BLOCK).map(move |step| point_m(at * BLOCK + step)));
        let distances_m = field.distances_m(points_m)?;
        let dilate = |block: &[f32; SAMPLES]| block.map(|m| m - DILATION_CELLS * cell_m);
        let dilated = distances_m.as_chunks().0.iter().map(dilate);
        band.extend(blocks.iter().copied().zip(dilated));
        let beside = blocks
            .iter()
            .flat_map(|at| neighbours_reached(&band[at], cell_m).map(move |step| at + step));
        let unsampled: IndexSet<_> = beside.filter(|at| !band.contains_key(at)).collect();
        blocks = unsampled.into_iter().collect();
    }
    Ok(Some(band))
}

/// Returns the offsets to those neighbours of a block that touch a sample near the surface.
fn neighbours_reached(distances_m: &[f32; SAMPLES], cell_m: f32) -> impl Iterator<Item = IVec3> {
    let mut is_reached = [false; 27];
    for (at, _) in cube(BLOCK).zip(distances_m).filter(|(_, m)| m.abs() < cell_m) {
        let outward = at.map(|along| i32::from(along == BLOCK - 1) - i32::from(along == 0));
        for step in cube(2).map(|axes| axes * outward + 1) {
            is_reached[(step.x + 3 * (step.y + 3 * step.z)) as usize] = true;
        }
    }
    cube(3).zip(is_reached).filter_map(|(step, is_reached)| is_reached.then_some(step - 1))
}

/// The cubes of a grid in which some points lie.
pub struct VoxelSet {
    side_m: f32,
    marked: HashSet<IVec3>,
}

impl VoxelSet {
    pub fn new(side_m: f32) -> Self {
        Self { side_m, marked: HashSet::new() }
    }

    pub fn extend(&mut self, points_m: impl Iterator<Item = Vec3>) {
        self.marked.extend(points_m.map(|at_m| (at_m / self.side_m).floor().as_ivec3()));
    }

    /// Returns whether a point's own cube is marked, or one beside it.
    pub fn is_near(&self, point_m: Vec3) -> bool {
        let own = (point_m / self.side_m).floor().as_ivec3();
        self.marked.contains(&own) || cube(3).any(|step| self.marked.contains(&(own + step - 1)))
    }
}
