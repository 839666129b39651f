//! Unwraps a mesh into a square texture.
//!
//! `islands` cuts the mesh into UV islands, which `flatten` lays flat, and `packing` arranges them.

mod flatten;
mod islands;
mod packing;

use glam::Vec2;

use super::surface::{DetailRegion, Surface, centroid, gather};
use islands::UvIsland;

/// The least gap between islands, so that filtering does not mix their colours.
const GUTTER_PX: f32 = 3.0;
/// An island in a detail region gets this many times the texels along each axis.
const DETAIL_DENSITY: f32 = 2.5;

pub struct Atlas {
    /// The texture coordinates of each vertex, in texels.
    pub uvs_px: Vec<Vec2>,
    /// The index that each vertex had before the mesh was cut along the seams.
    pub origins: Vec<u32>,
    pub side_px: u32,
    pub islands: usize,
}

impl Atlas {
    /// Splits the vertices of `surface` along the seams. Returns `None` if the islands cannot fit.
    /// `densities` has each triangle's texels along each axis, relative to the full mesh's.
    pub fn unwrap(
        surface: &mut Surface,
        regions: &[DetailRegion],
        densities: &[f32],
        side_px: u32,
    ) -> Option<Self> {
        let is_in_region = |face| regions.iter().any(|region| region.contains(centroid(face)));
        let is_detail: Vec<bool> = surface.faces_m().map(is_in_region).collect();
        let mut islands = islands::cut(surface, &is_detail);
        for UvIsland { triangles, uvs_m, detail_m2, area_m2 } in &mut islands {
            let density =
                densities[triangles[0]] * (1.0 + (DETAIL_DENSITY - 1.0) * *detail_m2 / *area_m2);
            // A picture's y runs down, so y is flipped to keep the island from being mirrored.
            uvs_m.values_mut().for_each(|at_m| *at_m *= Vec2::new(density, -density));
        }
        let shape = |island: &UvIsland| {
            let flat = |&index: &usize| surface.triangles[index].map(|at| island.uvs_m[&at]);
            island.triangles.iter().map(flat).collect()
        };
        let transforms =
            packing::pack(&Vec::from_iter(islands.iter().map(shape)), side_px, GUTTER_PX)?;
        let (mut uvs_px, mut origins) = (Vec::new(), Vec::new());
        for (island, transform) in islands.iter().zip(transforms) {
            let first = origins.len();
            origins.extend(island.uvs_m.keys());
            uvs_px.extend(island.uvs_m.values().map(|at_m| transform.transform_point2(*at_m)));
            let new_index =
                |vertex| (first + origins[first..].partition_point(|at| *at < vertex)) as u32;
            for &index in &island.triangles {
                surface.triangles[index] = surface.triangles[index].map(new_index);
            }
        }
        surface.positions_m = gather(&surface.positions_m, &origins);
        Some(Self { uvs_px, origins, side_px, islands: islands.len() })
    }
}
