//! Keeps thin parts, such as a haft or a bowstring, in a mesh of few triangles.
//!
//! The simplifier flattens a thin tube at little cost, and nothing of it is then left. Where that has
//! happened, the dense mesh is thickened and simplified again, if need be in a way that keeps its
//! topology.

use glam::Vec3;

use super::accuracy::lost_vertices;
use super::field::FieldProbe;
use super::manifold;
use super::narrow_band::VoxelSet;
use super::simplify::Simplifier;
use super::surface::Surface;
use crate::render::Stop;

/// A part is thin if it is no thicker than this share of the figure's size.
const THIN: f32 = 0.025;
/// Each attempt adds this share of the figure's size to a thin part's radius.
const ATTEMPTS: [(f32, Topology); 2] = [(0.002, Topology::Free), (0.003, Topology::Kept)];
/// Keeping the topology takes no heed of paint or joints, and so is only for budgets up to this.
const MOST_WITH_KEPT_TOPOLOGY: u32 = 1500;

#[derive(Clone, Copy, PartialEq)]
enum Topology {
    Free,
    Kept,
}

/// Returns a closed, manifold mesh within `budget`, or an empty one.
fn closed(
    field: &mut FieldProbe,
    simplifier: &Simplifier,
    budget: u32,
    topology: Topology,
) -> Result<Surface, Stop> {
    // Closing holes takes triangles, which another try leaves room for.
    let mut wanted = budget;
    for _ in 0..if topology == Topology::Kept { 2 } else { 8 } {
        let mut surface = match topology {
            Topology::Free => simplifier.simplify(field, wanted)?,
            Topology::Kept => simplifier.simplify_keeping_topology(wanted),
        };
        manifold::close(&mut surface);
        match (surface.triangles.len() as u32).saturating_sub(budget) {
            0 => return Ok(surface),
            excess => wanted = wanted.saturating_sub(2 * excess),
        }
    }
    Ok(Surface::default())
}

/// Returns a closed, manifold mesh within `budget`. `size_m` is the figure's longest side.
pub fn simplify_keeping_thin_parts(
    field: &mut FieldProbe,
    simplifier: &Simplifier,
    budget: u32,
    size_m: f32,
) -> Result<Surface, Stop> {
    let dense = simplifier.dense;
    let mut best = closed(field, simplifier, budget, Topology::Free)?;
    let mut lost = lost_vertices(&best, dense, size_m);
    if lost.is_empty() {
        return Ok(best);
    }
    let (points_m, thin_m) = (&dense.surface.positions_m, THIN * size_m);
    let beneath_m =
        points_m.iter().zip(&dense.samples).map(|(at_m, it)| at_m - thin_m * it.normal());
    let is_thin = Vec::from_iter(field.distances_m(beneath_m)?.into_iter().map(|m| m > 0.0));
    let (mut near_loss, mut fewest) = (VoxelSet::new(2.0 * thin_m), lost.len());
    for (thickening, topology) in ATTEMPTS {
        lost.retain(|&vertex| is_thin[vertex]);
        if lost.is_empty() || (topology == Topology::Kept && budget > MOST_WITH_KEPT_TOPOLOGY) {
            break;
        }
        near_loss.extend(lost.iter().map(|&vertex| points_m[vertex]));
        let mut thicker = dense.clone();
        thicker.is_thickened = points_m
            .iter()
            .zip(&is_thin)
            .map(|(&at_m, &is_thin)| is_thin && near_loss.is_near(at_m))
            .collect();
        let vertices = thicker.surface.positions_m.iter_mut().zip(&dense.samples);
        for ((at_m, sample), _) in vertices.zip(&thicker.is_thickened).filter(|(_, is_it)| **is_it)
        {
            let moved_m: Vec3 = *at_m + thickening * size_m * sample.normal();
            let keeps_x = dense.is_symmetric && (at_m.x == 0.0 || moved_m.x <= 0.0);
            *at_m = if keeps_x { moved_m.with_x(at_m.x) } else { moved_m };
        }
        let surface =
            closed(field, &Simplifier { dense: &thicker, ..*simplifier }, budget, topology)?;
        lost = lost_vertices(&surface, dense, size_m);
        if lost.len() < fewest {
            (best, fewest) = (surface, lost.len());
        }
    }
    Ok(best)
}
