//! Extracts a dense mesh of a shell's whole surface, by surface nets. It is the simplifier's input.

use std::collections::HashMap;

use fast_surface_nets::ndshape::ConstShape3u32;
use fast_surface_nets::{SurfaceNetsBuffer, surface_nets};
use glam::{IVec3, Vec3};
use imageproc::union_find::DisjointSetForest;

use super::field::FieldProbe;
use super::narrow_band::{self, BLOCK, DILATION_CELLS, NarrowBand, cube, near_blocks};
use super::surface::{Surface, area_vector, gather};
use crate::render::{Stop, SurfaceSample};
use crate::view::Bounds;

/// The dense mesh aims at this many vertices for each triangle of the budget, within
/// `VERTEX_RANGE`.
const VERTICES_PER_TRIANGLE: u32 = 40;
const VERTEX_RANGE: [u32; 2] = [20_000, 160_000];
/// The mesher needs two more samples along each axis, to join a block to its neighbours.
const PADDED: u32 = BLOCK as u32 + 2;
/// The most blocks that are sampled for each wanted vertex. Past this, the cells are enlarged,
/// since a field that is near zero everywhere would fill all space with blocks.
const MAX_BLOCKS_PER_VERTEX: f32 = 0.6;

#[derive(Clone)]
pub struct DenseSurface {
    /// For a symmetric shell, this is only the half with x ≥ 0.
    pub surface: Surface,
    /// The normal and the paint at each vertex.
    pub samples: Vec<SurfaceSample>,
    pub is_symmetric: bool,
    /// Whether each vertex is on a thin part that has been thickened. It is empty if none is.
    pub is_thickened: Vec<bool>,
}

/// Meshes each block and welds the results. Also returns the cell of each vertex.
fn extract_surface(band: &NarrowBand, cell_m: f32) -> (Surface, Vec<IVec3>) {
    let (mut surface, mut cells, mut known) = (Surface::default(), Vec::new(), HashMap::new());
    let mut buffer = SurfaceNetsBuffer::default();
    for &block in band.keys() {
        let neighbours: Vec<_> = cube(2).map(|step| band.get(&(block + step))).collect();
        let index_in = |at: IVec3, side: i32| (at.x + side * (at.y + side * at.z)) as usize;
        // No surface crosses an unsampled neighbour, so this block's nearest sample has its sign.
        let sample = |at: IVec3| match neighbours[index_in(at / BLOCK, 2)] {
            Some(theirs) => theirs[index_in(at % BLOCK, BLOCK)],
            None => band[&block][index_in(at.min(IVec3::splat(BLOCK - 1)), BLOCK)],
        };
        let padded: Vec<f32> = cube(PADDED as i32).map(sample).collect();
        let shape = ConstShape3u32::<PADDED, PADDED, PADDED> {};
        surface_nets(&padded, &shape, [0; 3], [PADDED - 1; 3], &mut buffer);
        let mut vertex = |index: u32| {
            let in_block = glam::UVec3::from(buffer.surface_points[index as usize]).as_ivec3();
            let cell = block * BLOCK + in_block + 1;
            *known.entry(cell).or_insert_with(|| {
                let within = Vec3::from(buffer.positions[index as usize]);
                surface.positions_m.push(((block * BLOCK).as_vec3() + within + 0.5) * cell_m);
                cells.push(cell);
                cells.len() as u32 - 1
            })
        };
        surface.triangles.extend(buffer.indices.as_chunks().0.iter().map(|it| it.map(&mut vertex)));
    }
    (surface, cells)
}

/// Drops each connected component whose signed volume is under one cell. Those are specks, and
/// closed hollows, whose faces point inward.
fn drop_hollows(surface: &mut Surface, cell_m: f32) {
    let mut components = DisjointSetForest::new(surface.positions_m.len());
    for &[a, b, c] in &surface.triangles {
        components.union(a as usize, b as usize);
        components.union(a as usize, c as usize);
    }
    let mut volumes_m3 = vec![0.0; surface.positions_m.len()];
    for (&[first, ..], face_m) in surface.triangles.iter().zip(surface.faces_m()) {
        let root = components.root(first as usize);
        volumes_m3[root] += area_vector(face_m).dot(face_m[0] - surface.positions_m[root]) / 3.0;
    }
    let cell_m3 = cell_m.powi(3);
    surface.triangles.retain(|&[first, ..]| volumes_m3[components.root(first as usize)] > cell_m3);
}

impl DenseSurface {
    /// Chooses a cell size to suit `budget` triangles. Returns `None` if the field has no inside.
    pub fn sample(
        field: &mut FieldProbe,
        bounds: Bounds,
        budget: u32,
    ) -> Result<Option<Self>, Stop> {
        let [least, most] = VERTEX_RANGE;
        let vertices = (VERTICES_PER_TRIANGLE * budget).clamp(least, most).max(budget) as f32;
        let max_blocks = (MAX_BLOCKS_PER_VERTEX * vertices) as usize;
        let size_m = bounds.size_m().max_element().max(1e-5);
        let rough_m = size_m / 48.0;
        let rough =
            near_blocks(field, bounds, rough_m, 0.87, usize::MAX)?.map_or(0, |all| all.len());
        // A coarse band estimates the area. That band is 2 × 0.87 cubes thick, and a surface
        // crosses about 1.5 cells for each cell face of its area.
        let area_m2 = rough as f32 * rough_m * rough_m / 1.74;
        let mut cell_m = (1.5 * area_m2 / vertices).sqrt().max(size_m / 4096.0);
        let (mut surface, cells) = loop {
            match narrow_band::sample(field, bounds, cell_m, max_blocks)? {
                Some(band) => break extract_surface(&band, cell_m),
                None => cell_m *= 1.3,
            }
        };
        drop_hollows(&mut surface, cell_m);
        if surface.triangles.is_empty() {
            return Ok(None);
        }
        // The shell is symmetric if the field at every fifth vertex matches its mirror image.
        let subset_m = || surface.positions_m.iter().copied().step_by(5);
        let own_m = field.distances_m(subset_m())?;
        let mirrored_m = field.distances_m(subset_m().map(|at_m| at_m.with_x(-at_m.x)))?;
        let is_symmetric = own_m.iter().zip(mirrored_m).all(|(a, b)| (a - b).abs() < 0.25 * cell_m);
        if is_symmetric {
            let is_in_kept_half = |&vertex: &u32| cells[vertex as usize].x >= 0;
            surface.triangles.retain(|triangle| triangle.iter().all(is_in_kept_half));
        }
        // The vertices are projected from the dilated surface onto the true one.
        let cells = gather(&cells, &surface.compact());
        let near = |&at_m: &Vec3| SurfaceSample::near(at_m, 2.0 * cell_m);
        let samples = field.inspect(&Vec::from_iter(surface.positions_m.iter().map(near)))?;
        for ((at_m, sample), cell) in surface.positions_m.iter_mut().zip(&samples).zip(cells) {
            let to_surface_m = sample.position_m - *at_m;
            if to_surface_m.is_finite() {
                *at_m += to_surface_m.clamp_length_max((DILATION_CELLS + 0.3) * cell_m);
            }
            if is_symmetric {
                at_m.x = if cell.x == 0 { 0.0 } else { at_m.x.max(0.1 * cell_m) };
            }
        }
        Ok(Some(Self { surface, samples, is_symmetric, is_thickened: Vec::new() }))
    }
}
