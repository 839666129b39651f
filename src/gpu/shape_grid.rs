//! Lays out the texture from which `shaders/engine/shapes.wgsl` reads the shapes that were made by hand.
//!
//! After a header come the solids, each shape's paint, the cells of a grid, the cells' lists, and the decals. A cell
//! lists the solids that can matter in it, in their order. The lists are found by halving: each cell sifts its
//! parent's list, and one that is far from every solid, or has a short list, is not halved again.

use glam::{Affine3A, Mat4, UVec3, Vec3};
use rayon::prelude::*;

use crate::draft::Figure;
use crate::knob::shape::ShapeEffect;
use crate::rig::{PlacedShape, Solid};
use crate::view::Bounds;

pub type ShapeTexel = [u32; 4];

const HEADER_TEXELS: usize = 4;
/// A cell of the coarsest level is this many of the finest on a side.
const COARSEST_SIDE: u32 = 8;
const CELLS_PER_SOLID: f32 = 250.0;
const CELL_COUNTS: [f32; 2] = [2_000.0, 120_000.0];
/// The grid reaches this share of its size past the solids, where shadows and occlusion look.
const MARGIN_SHARE: f32 = 0.15;
/// An ellipse's distance is not exact, so a cell counts as this much larger than it is.
const SLACK: f32 = 1.2;
/// A cut and a paint are listed this far outside their solids, which covers a pixel of a small picture.
const NEAR_M: f32 = 0.02;
/// The lists stop being halved when a cell of the coarsest level has made so many entries.
const MOST_ENTRIES: usize = 1 << 15;

/// A solid, and what the lists need to know of its shape.
struct ListedSolid {
    solid: Solid,
    does: ShapeEffect,
    blend_m: f32,
    entry: u32,
}

/// The cells from `corner` on, `side` each way, which share one list.
struct CellBlock {
    corner: UVec3,
    side: u32,
    solids: Vec<u16>,
    /// No distance below the first of these is changed here, and no surface is coloured that is nearer than the second.
    nearest_m: [f32; 2],
}

struct ShapeGrid<'a> {
    solids: &'a [ListedSolid],
    min_m: Vec3,
    cell_m: f32,
    cells: UVec3,
}

impl<'a> ShapeGrid<'a> {
    fn new(solids: &'a [ListedSolid]) -> Self {
        let grow = |all: Bounds, it: &ListedSolid| {
            all.with(it.solid.ball_m().0, it.solid.ball_m().1 + it.blend_m)
        };
        let bounds = solids.iter().fold(Bounds::NOTHING, grow);
        let bounds =
            if solids.is_empty() { Bounds { min_m: Vec3::ZERO, max_m: Vec3::ONE } } else { bounds };
        let size_m =
            bounds.size_m() + 2.0 * (MARGIN_SHARE * bounds.size_m().max_element() + 4.0 * NEAR_M);
        let count = (CELLS_PER_SOLID * solids.len() as f32).clamp(CELL_COUNTS[0], CELL_COUNTS[1]);
        let cell_m = (size_m.element_product() / count).cbrt();
        let cells = (size_m / cell_m).ceil().max(Vec3::ONE);
        Self {
            solids,
            min_m: bounds.middle_m() - cells * cell_m / 2.0,
            cell_m,
            cells: cells.as_uvec3(),
        }
    }

    /// Returns the block with those of `candidates` that can matter in it.
    fn sifted(&self, corner: UVec3, side: u32, candidates: &[u16]) -> CellBlock {
        let half_m = 0.5 * self.cell_m * side as f32;
        let (middle_m, radius_m) =
            (self.min_m + corner.as_vec3() * self.cell_m + half_m, SLACK * half_m * 3f32.sqrt());
        let listed = candidates.iter().map(|&index| (index, &self.solids[usize::from(index)]));
        let mut near =
            Vec::from_iter(listed.map(|(index, it)| (index, it, it.solid.distance_m(middle_m))));
        // A solid that is added cannot matter where an earlier one is nearer, unless a cut has come between.
        let mut most_m = f32::INFINITY;
        near.retain(|&(_, it, distance_m)| {
            let reach_m = distance_m - radius_m - it.blend_m;
            let matters =
                reach_m < if it.does == ShapeEffect::Add { most_m.max(0.0) } else { NEAR_M };
            most_m = match it.does {
                ShapeEffect::Add => most_m.min(distance_m + radius_m),
                ShapeEffect::Cut if matters => most_m.max(radius_m - distance_m) + it.blend_m,
                _ => most_m,
            };
            matters
        });
        // Nor can it where a later one is nearer by more than both their welds.
        let (mut solids, mut nearest_m, mut most_m) = (Vec::new(), [f32::MAX; 2], f32::INFINITY);
        for (index, it, distance_m) in near.into_iter().rev() {
            let reach_m = distance_m - radius_m - it.blend_m;
            if it.does == ShapeEffect::Add && reach_m >= most_m.max(0.0) {
                continue;
            }
            solids.push(index);
            nearest_m[1] = nearest_m[1].min(reach_m);
            match it.does {
                ShapeEffect::Add => {
                    (most_m, nearest_m[0]) =
                        (most_m.min(distance_m + radius_m + it.blend_m), nearest_m[0].min(reach_m))
                }
                ShapeEffect::Cut => nearest_m[0] = -1e9,
                ShapeEffect::Paint => {}
            }
        }
        solids.reverse();
        CellBlock { corner, side, solids, nearest_m }
    }

    /// Returns the blocks into which one cell of the coarsest level is divided.
    fn blocks(&self, corner: UVec3) -> Vec<CellBlock> {
        let all = Vec::from_iter(0..self.solids.len() as u16);
        let mut open = std::collections::VecDeque::from([self.sifted(corner, COARSEST_SIDE, &all)]);
        let (mut done, mut entries) = (Vec::new(), 0);
        while let Some(block) = open.pop_front() {
            let is_far = block.nearest_m[1] > self.cell_m * block.side as f32;
            if block.side == 1
                || block.solids.len() <= usize::from(is_far) * 3
                || entries > MOST_ENTRIES
            {
                done.push(block);
                continue;
            }
            for corner in corners(UVec3::splat(2)).map(|it| block.corner + it * block.side / 2) {
                if corner.cmplt(self.cells).all() {
                    let half = self.sifted(corner, block.side / 2, &block.solids);
                    entries += half.solids.len();
                    open.push_back(half);
                }
            }
        }
        done
    }
}

/// Returns each point of a lattice with these counts, x first.
fn corners(counts: UVec3) -> impl Iterator<Item = UVec3> {
    (0..counts.element_product()).map(move |at| {
        UVec3::new(at % counts.x, at / counts.x % counts.y, at / (counts.x * counts.y))
    })
}

fn bits(vector: Vec3, last: f32) -> ShapeTexel {
    vector.extend(last).to_array().map(f32::to_bits)
}

fn rows(transform: Affine3A) -> [ShapeTexel; 3] {
    [0, 1, 2].map(|row| Mat4::from(transform).row(row).to_array().map(f32::to_bits))
}

/// `shapes` are of a layout of `figure`, which has their pictures.
pub fn texels(shapes: &[PlacedShape], figure: &Figure) -> Vec<ShapeTexel> {
    let listed = (0u32..)
        .zip(shapes)
        .flat_map(|(index, it)| it.solids().into_iter().map(move |solid| (index, it, solid)));
    let solids = Vec::from_iter((0u32..).zip(listed).map(|(number, (index, placed, solid))| {
        let (does, blend_m) = (placed.shape.does, placed.shape.blend_m * placed.frame.scale);
        ListedSolid {
            solid,
            does,
            blend_m,
            entry: solid.kind as u32 | (does as u32) << 3 | index << 5 | number << 17,
        }
    }));
    let grid = ShapeGrid::new(&solids);
    let paints_at = HEADER_TEXELS + 3 * solids.len();
    let cells_at = paints_at + 7 * shapes.len();
    let words_at = 4 * (cells_at as u32 + grid.cells.element_product());

    let coarsest = Vec::from_iter(corners((grid.cells + COARSEST_SIDE - 1) / COARSEST_SIDE));
    let blocks: Vec<_> =
        coarsest.par_iter().flat_map_iter(|&it| grid.blocks(it * COARSEST_SIDE)).collect();
    let (mut cells, mut words) = (vec![[0; 4]; grid.cells.element_product() as usize], Vec::new());
    for CellBlock { corner, side, solids: listed, nearest_m } in blocks {
        let first = words_at + words.len() as u32;
        words.extend(listed.iter().map(|&index| solids[usize::from(index)].entry));
        for at in corners((grid.cells - corner).min(UVec3::splat(side))).map(|it| corner + it) {
            let index = (at.z * grid.cells.y + at.y) * grid.cells.x + at.x;
            cells[index as usize] = [
                first,
                first + listed.len() as u32,
                nearest_m[0].to_bits(),
                nearest_m[1].to_bits(),
            ];
        }
    }

    let mut texels = vec![
        bits(grid.min_m, grid.cell_m),
        grid.cells.extend(cells_at as u32).into(),
        [paints_at as u32; 4],
        [0; 4],
    ];
    for ListedSolid { solid, blend_m, .. } in &solids {
        // Every solid is symmetric in its own x, so a twin's reflection can be left out.
        let (_, turn, middle_m) = solid.inward.inverse().to_scale_rotation_translation();
        let inward = turn.inverse();
        texels.extend([
            bits(middle_m, 0.0),
            bits(inward.xyz(), inward.w),
            bits(solid.size_m, *blend_m),
        ]);
    }
    for placed @ PlacedShape { shape, frame, .. } in shapes {
        let (picture, first) =
            (&figure.outfit.shapes[placed.index].shape.picture, words_at + words.len() as u32);
        words.extend(picture.iter().flat_map(|it| it.words()));
        let size_px = picture.as_ref().map_or(0, |it| it.size_px.x | it.size_px.y << 16);
        texels.extend(rows(placed.outward().inverse()).into_iter().chain([
            shape.color.map_or([0; 4], |color| bits(color.linear(), 1.0)),
            bits(Vec3::new(shape.gloss, shape.metal, shape.glow), shape.spacing_m * frame.scale),
            bits(shape.size_m * frame.scale, shape.cover),
            [placed.material as u32, shape.pattern as u32, first, size_px],
        ]));
    }
    words.resize((words.len() + 1).next_multiple_of(4), 0);
    texels.into_iter().chain(cells).chain(words.as_chunks().0.iter().copied()).collect()
}
