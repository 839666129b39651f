//! Finds the figure's paint at points of a mesh.

use glam::Vec3;

use super::field::FieldProbe;
use super::geometry::Geometry;
use super::surface::interpolate;
use crate::draft::Draft;
use crate::render::{Stop, SurfaceSample};

/// A weaker glow than this counts as none.
pub const MIN_GLOW: f32 = 0.05;

/// Where the paint of some triangles comes from.
pub struct PaintSource {
    /// The outfit, with only their shell drawn.
    pub draft: Draft,
    /// For an overlay, the morph target with which it shows.
    pub target: Option<String>,
}

/// A point of the mesh whose paint is wanted.
#[derive(Clone, Copy)]
pub struct PaintedPoint {
    pub triangle: u32,
    pub barycentric: Vec3,
    pub grain_m: f32,
}

/// Returns the glTF roughness whose highlight is as wide as the engine's Blinn-Phong one. With an
/// exponent e = 2^(2.5 + 5.5 × gloss), that is (2 / (e + 2))^¼.
pub fn roughness(gloss: f32) -> f32 {
    (2.0 / ((2.5 + 5.5 * gloss).exp2() + 2.0)).powf(0.25).clamp(0.0, 1.0)
}

/// Returns the paint at each point, each from its triangle's source.
pub fn inspect(
    field: &mut FieldProbe,
    geometry: &Geometry,
    sources: &[PaintSource],
    points: &[PaintedPoint],
) -> Result<Vec<SurfaceSample>, Stop> {
    let mut samples = vec![SurfaceSample::near(Vec3::ZERO, 0.0); points.len()];
    for (index, PaintSource { draft, target }) in sources.iter().enumerate() {
        let is_own = |at: &usize| geometry.tags[points[*at].triangle as usize].paint == index;
        let own = Vec::from_iter((0..points.len()).filter(is_own));
        let (surface, normals) =
            geometry.morphed(|name| f32::from(Some(name) == target.as_deref()));
        let here = |at: usize, all: &[Vec3]| {
            interpolate(
                all,
                surface.triangles[points[at].triangle as usize],
                points[at].barycentric,
            )
        };
        let wanted = own
            .iter()
            .map(|&at| SurfaceSample::near(here(at, &surface.positions_m), points[at].grain_m));
        let found = if target.is_some() {
            let rays = wanted.zip(own.iter().map(|&at| here(at, &normals))).collect();
            field.live(draft).inspect_from_outside(rays, surface.height_m())?
        } else {
            field.with(draft).inspect(&Vec::from_iter(wanted))?
        };
        own.into_iter().zip(found).for_each(|(at, sample)| samples[at] = sample);
    }
    Ok(samples)
}
