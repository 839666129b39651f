//! Bakes the figure's paint into a material: vertex colours if they are enough, or else texture
//! maps.

use glam::Vec3;

use super::atlas::Atlas;
use super::field::FieldProbe;
use super::geometry::Geometry;
use super::maps::TextureMaps;
use super::paint::{MIN_GLOW, PaintSource, PaintedPoint, inspect, roughness};
use super::surface::DetailRegion;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::render::{Stop, SurfaceSample};

/// A mesh with vertex colours has no occlusion map, so this share of the ambient occlusion is
/// multiplied into those colours.
const VERTEX_OCCLUSION: f32 = 0.6;
/// Vertex colours are enough if the paint varies by less than this across every triangle, in Oklab.
const EVEN_OKLAB: f32 = 0.02;
/// An overlay is stretched when it shows, and so gets this many times the texels along each axis.
const OVERLAY_DENSITY: f32 = 1.3;

pub struct BakedMaterial {
    pub colors: MeshColors,
    /// The mean over the mesh. A mesh with maps has its roughness in those instead.
    pub roughness: f32,
}

pub enum MeshColors {
    /// A linear colour for each vertex.
    PerVertex(Vec<Vec3>),
    Baked(Box<TextureMaps>),
}

fn vertex_color(sample: &SurfaceSample) -> Vec3 {
    sample.color.linear() * (1.0 - VERTEX_OCCLUSION * (1.0 - sample.openness()))
}

/// Returns each triangle's texels along each axis, relative to the full mesh's. A coarser level of
/// detail is seen from further off, and gets fewer.
fn densities(geometry: &Geometry, sources: &[PaintSource]) -> Vec<f32> {
    let mut counts = [0.0_f32; limits::LEVELS_OF_DETAIL];
    geometry.tags.iter().for_each(|tag| counts[tag.level] += 1.0);
    let densities = geometry.tags.iter().map(|tag| match sources[tag.paint].target {
        Some(_) => OVERLAY_DENSITY,
        None => (counts[tag.level] / counts[0]).powf(0.7).clamp(0.2, 1.0),
    });
    densities.collect()
}

impl BakedMaterial {
    /// Bakes maps if `side_px` is given, if there are overlays or levels of detail, or if the paint is
    /// uneven, glowing or metallic. Maps split the vertices of `geometry` along the seams.
    pub fn bake(
        field: &mut FieldProbe,
        geometry: &mut Geometry,
        sources: &[PaintSource],
        regions: &[DetailRegion],
        side_px: Option<u32>,
    ) -> Result<Self, Stop> {
        let grain_m = geometry.surface.bounds().size_m().max_element() / 300.0;
        let corners = [Vec3::X, Vec3::Y, Vec3::Z];
        let places = [corners, corners.map(|corner| corner.midpoint(Vec3::splat(1.0 / 3.0)))];
        let on = |triangle| {
            places.into_iter().flatten().map(move |barycentric| PaintedPoint {
                triangle,
                barycentric,
                grain_m,
            })
        };
        let points = Vec::from_iter((0..geometry.tags.len() as u32).flat_map(on));
        let samples = inspect(field, geometry, sources, &points)?;
        let is_even = |own: &[SurfaceSample]| {
            let is_matte = |at: &SurfaceSample| at.glow < MIN_GLOW && at.metal() == 0.0;
            own.iter().all(|at| {
                is_matte(at) && at.color.oklab().distance(own[3].color.oklab()) < EVEN_OKLAB
            })
        };
        let densities = densities(geometry, sources);
        let is_plain = samples.chunks(6).all(is_even) && densities.iter().all(|it| *it == 1.0);
        let colors = if is_plain && side_px.is_none() {
            let mut colors = vec![Vec3::ZERO; geometry.normals.len()];
            for (triangle, own) in geometry.surface.triangles.iter().zip(samples.chunks(6)) {
                triangle
                    .iter()
                    .zip(own)
                    .for_each(|(&at, it)| colors[at as usize] = vertex_color(it));
            }
            MeshColors::PerVertex(colors)
        } else {
            let side_px =
                side_px.unwrap_or(match geometry.triangles_where(|tag| tag.level == 0).len() {
                    ..500 => 256,
                    500..1500 => 512,
                    1500..20_000 => 1024,
                    _ => 2048,
                });
            let mut surface = geometry.surface.clone();
            let atlas = Atlas::unwrap(&mut surface, regions, &densities, side_px).ok_or_else(|| {
                Diagnostic::error(format!(
                    "This mesh has too many pieces for maps of {side_px} px. Give it larger maps, or \
                     fewer triangles."
                ))
            })?;
            geometry.split_vertices(surface, &atlas.origins);
            MeshColors::Baked(TextureMaps::bake(field, geometry, sources, &atlas)?.into())
        };
        let gloss = samples.iter().map(SurfaceSample::gloss).sum::<f32>() / samples.len() as f32;
        Ok(Self { colors, roughness: roughness(gloss) })
    }
}
