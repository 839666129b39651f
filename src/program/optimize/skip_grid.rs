//! Works out, for each cell of a grid round the figure, which code can be skipped there.
//!
//! A cell's words hold the guards of the wearer's `shape`, and then one byte for each worn part, which
//! is a lower bound of the distance to it. Cells are found as an octree: those near a surface are cut
//! in eight, and start from the guards that their parent has proven.

use glam::{UVec3, Vec3, Vec4};
use rayon::prelude::*;

use super::guards::GuardSet;
use super::hook::HookGraph;
use super::intervals::{IntervalProgram, IntervalRegisters, Intervals};
use crate::view::Bounds;

/// About how many octrees cover the figure's box.
const ROOTS: f32 = 56.0;
/// Shadow rays and the prepass go this far outside the box, as a share of its size.
const MARGIN_SHARE: f32 = 0.04;
/// A part's bound counts in this share of a cell's side.
const BOUND_UNIT: f32 = 0.25;

/// How many times each octree is cut. A finer grid takes longer to build, and skips more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SkipDetail {
    Coarse = 2,
    Fine = 3,
}

/// Where a grid lies.
#[derive(Clone, Copy)]
pub struct SkipGridPlace {
    pub min_m: Vec3,
    pub cell_m: f32,
    pub cells: UVec3,
    pub detail: SkipDetail,
}

pub struct SkipGrid {
    pub place: SkipGridPlace,
    pub words_per_cell: usize,
    /// The cells' words, with x changing fastest. They follow those of one cell that skips nothing,
    /// which stands for all of space outside the grid.
    pub words: Vec<u32>,
}

/// One piece's `shape`, with its uniform nodes set.
pub struct BoundedShape<'a> {
    pub hook: &'a HookGraph,
    pub program: &'a IntervalProgram,
    pub registers: IntervalRegisters,
}

/// A cube of cells that is not cut any further.
#[derive(Clone, Copy)]
struct OctreeLeaf {
    corner: UVec3,
    side: u32,
    skipping: GuardSet,
    least_m: f32,
}

impl SkipGridPlace {
    pub fn around(bounds: Bounds, detail: SkipDetail) -> Self {
        let longest_m = bounds.size_m().max_element();
        let size_m = bounds.size_m() + 2.0 * MARGIN_SHARE * longest_m;
        let root_m = (size_m.element_product() / ROOTS).cbrt();
        let (roots, side) = ((size_m / root_m).ceil().max(Vec3::ONE), 1 << detail as u32);
        let min_m = bounds.middle_m() - roots * root_m / 2.0;
        Self { min_m, cell_m: root_m / side as f32, cells: roots.as_uvec3() * side, detail }
    }

    pub fn bounds(&self) -> Bounds {
        Bounds { min_m: self.min_m, max_m: self.min_m + self.cells.as_vec3() * self.cell_m }
    }

    /// Returns the length that 1 stands for in a part's bound.
    pub fn bound_unit_m(&self) -> f32 {
        BOUND_UNIT * self.cell_m
    }

    fn indexes(self, leaf: OctreeLeaf) -> impl Iterator<Item = usize> {
        let first = |row: u32| {
            let at = leaf.corner + UVec3::new(0, row % leaf.side, row / leaf.side);
            ((at.z * self.cells.y + at.y) * self.cells.x + at.x) as usize + 1
        };
        Vec::from_iter((0..leaf.side.pow(2)).map(first))
            .into_iter()
            .flat_map(move |first| first..first + leaf.side as usize)
    }
}

/// Returns the size of a cell, for a wearer's `shape` and so many parts that have one.
pub fn words_per_cell(wearer: &HookGraph, parts: usize) -> usize {
    wearer.guards.len().div_ceil(32) + parts.div_ceil(4)
}

impl SkipGrid {
    /// `shapes` are the wearer's, and then those of its parts.
    pub fn new(place: SkipGridPlace, shapes: &[BoundedShape]) -> Self {
        let guard_words = shapes[0].hook.guards.len().div_ceil(32);
        let words_per_cell = words_per_cell(shapes[0].hook, shapes.len() - 1);
        let mut words = vec![0; (place.cells.element_product() as usize + 1) * words_per_cell];
        if guard_words > 0 {
            for leaf in shapes[0].leaves(place, 1) {
                let guards = [0, 32, 64, 96].map(|shift| (leaf.skipping >> shift) as u32);
                for cell in place.indexes(leaf) {
                    words[cell * words_per_cell..][..guard_words]
                        .copy_from_slice(&guards[..guard_words]);
                }
            }
        }
        // A part's bound need not be as fine as the guards.
        let least_side = 1 << (place.detail as u32 - SkipDetail::Coarse as u32);
        for (part, shape) in shapes[1..].iter().enumerate() {
            for leaf in shape.leaves(place, least_side) {
                let bound =
                    u32::from((leaf.least_m / place.bound_unit_m()) as u8) << (part % 4 * 8);
                for cell in place.indexes(leaf) {
                    words[cell * words_per_cell + guard_words + part / 4] |= bound;
                }
            }
        }
        Self { place, words_per_cell, words }
    }
}

impl BoundedShape<'_> {
    fn leaves(&self, place: SkipGridPlace, least_side: u32) -> Vec<OctreeLeaf> {
        let side = 1 << place.detail as u32;
        let roots = place.cells / side;
        let each = (0..roots.element_product()).into_par_iter().with_min_len(4).map_init(
            || self.registers.clone(),
            |registers, index| {
                let root = UVec3::new(
                    index % roots.x,
                    index / roots.x % roots.y,
                    index / (roots.x * roots.y),
                );
                let whole =
                    OctreeLeaf { corner: root * side, side, skipping: 0, least_m: f32::MIN };
                let (mut uncut, mut leaves) = (vec![whole], Vec::new());
                while let Some(cube) = uncut.pop() {
                    for (child, is_near) in self.cut(registers, place, cube) {
                        if is_near && child.side > least_side {
                            uncut.push(child)
                        } else {
                            leaves.push(child)
                        }
                    }
                }
                leaves
            },
        );
        each.collect::<Vec<_>>().concat()
    }

    /// Returns the eighths of a cube, each with whether it may be near the surface.
    fn cut(
        &self,
        registers: &mut IntervalRegisters,
        place: SkipGridPlace,
        cube: OctreeLeaf,
    ) -> [(OctreeLeaf, bool); 8] {
        let side = cube.side / 2;
        let (corner_m, side_m) =
            (place.min_m + cube.corner.as_vec3() * place.cell_m, side as f32 * place.cell_m);
        // The cells overlap a little, since a kernel may round a point into the next one.
        let range = |axis: usize, steps: Vec4| {
            let low = corner_m[axis] + (steps - 0.005) * side_m;
            Intervals { low, high: low + 1.01 * side_m }
        };
        let point = [
            [range(0, Vec4::new(0.0, 1.0, 0.0, 1.0)); 2],
            [range(1, Vec4::new(0.0, 0.0, 1.0, 1.0)); 2],
            [range(2, Vec4::ZERO), range(2, Vec4::ONE)],
        ];
        self.program.run(registers, point, cube.skipping);
        let mut skipping = [cube.skipping; 8];
        for (number, guard) in self.hook.guards.iter().enumerate() {
            let mut cells = if cube.skipping & guard.rivals == 0 { 0xff } else { 0 };
            for condition in &guard.conditions {
                cells &= if cells == 0 { break } else { registers.cells_where(condition) };
            }
            while cells != 0 {
                let own = &mut skipping[cells.trailing_zeros() as usize];
                *own |= GuardSet::from(*own & guard.rivals == 0) << number;
                cells &= cells - 1;
            }
        }
        let distances = registers.get(self.hook.result);
        std::array::from_fn(|index| {
            let (least_m, most_m) =
                (distances[index / 4].low[index % 4], distances[index / 4].high[index % 4]);
            let corner =
                cube.corner + ((UVec3::splat(index as u32) >> UVec3::new(0, 1, 2)) & 1) * side;
            let least_m = least_m.max(cube.least_m);
            (
                OctreeLeaf { corner, side, skipping: skipping[index], least_m },
                least_m < 0.0 && most_m > 0.0,
            )
        })
    }
}
