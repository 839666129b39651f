//! Bakes the figure's paint into a material: vertex colours if they are enough, or else texture
//! maps.

use glam::{IVec2, UVec2, Vec2, Vec3, Vec4};

use super::atlas::Atlas;
use super::field::FieldProbe;
use super::geometry::Geometry;
use super::surface::{DetailRegion, area_vector, gather, interpolate};
use super::{raster, tangents};
use crate::color::Rgb;
use crate::diagnostic::Diagnostic;
use crate::draft::Draft;
use crate::limits;
use crate::picture::{Picture, Pixel};
use crate::render::{Stop, SurfaceSample};
use crate::view::PixelBox;

/// A mesh with vertex colours has no occlusion map, so this share of the ambient occlusion is
/// multiplied into those colours.
const VERTEX_OCCLUSION: f32 = 0.6;
/// Vertex colours are enough if the paint varies by less than this across every triangle, in Oklab.
const EVEN_OKLAB: f32 = 0.02;
/// A weaker glow than this counts as none.
const MIN_GLOW: f32 = 0.05;
/// An overlay is stretched when it shows, and so gets this many times the texels along each axis.
const OVERLAY_DENSITY: f32 = 1.3;

/// Where the paint of some triangles comes from.
pub struct PaintSource {
    /// The outfit, with only their shell drawn.
    pub draft: Draft,
    /// For an overlay, the morph target with which it shows.
    pub target: Option<String>,
}

/// A point of the mesh whose paint is wanted.
struct PaintedPoint {
    triangle: u32,
    barycentric: Vec3,
    grain_m: f32,
}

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

pub struct TextureMaps {
    /// The texture coordinates of each vertex, from 0 to 1.
    pub uvs: Vec<Vec2>,
    pub tangents: Vec<Vec4>,
    /// The base colour.
    pub base: Picture,
    pub normals: Picture,
    /// Occlusion in red, roughness in green and metalness in blue, as glTF packs them.
    pub orm: Picture,
    pub glow: Option<EmissiveMap>,
    pub layout: UvLayout,
}

/// Facts about the atlas, for the export's report.
pub struct UvLayout {
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub side_px: u32,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub islands: usize,
    /// The share of the texture that the islands cover.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub covered_share: f32,
}

pub struct EmissiveMap {
    pub picture: Picture,
    /// The factor that the picture is multiplied by.
    pub strength: f32,
}

fn vertex_color(sample: &SurfaceSample) -> Vec3 {
    sample.color.linear() * (1.0 - VERTEX_OCCLUSION * (1.0 - sample.openness()))
}

/// Returns the glTF roughness whose highlight is as wide as the engine's Blinn-Phong one. With an
/// exponent e = 2^(2.5 + 5.5 × gloss), that is (2 / (e + 2))^¼.
fn roughness(gloss: f32) -> f32 {
    (2.0 / ((2.5 + 5.5 * gloss).exp2() + 2.0)).powf(0.25).clamp(0.0, 1.0)
}

/// Returns the paint at each point, each from its triangle's source.
fn inspect(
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
            MeshColors::Baked(bake_maps(field, geometry, sources, &atlas)?.into())
        };
        let gloss = samples.iter().map(SurfaceSample::gloss).sum::<f32>() / samples.len() as f32;
        Ok(Self { colors, roughness: roughness(gloss) })
    }
}

/// Stores numbers from 0 to 1 in a texel, with no sRGB curve.
fn encode_data(numbers: Vec3) -> Rgb {
    Rgb((255.0 * numbers).round().as_u8vec3().to_array())
}

/// Samples the field at every texel of the atlas. It splits the vertices that need several tangents.
fn bake_maps(
    field: &mut FieldProbe,
    geometry: &mut Geometry,
    sources: &[PaintSource],
    atlas: &Atlas,
) -> Result<TextureMaps, Stop> {
    let mut surface = geometry.surface.clone();
    let (tangents, origins) = tangents::generate(&mut surface, &geometry.normals, &atlas.uvs_px);
    geometry.split_vertices(surface, &origins);
    let (uvs_px, size_px) = (gather(&atlas.uvs_px, &origins), UVec2::splat(atlas.side_px));
    let (surface, area) = (&geometry.surface, PixelBox::at(IVec2::ZERO, size_px));
    let (mut texels, mut points, mut covered_px) = (Vec::new(), Vec::new(), 0.0);
    for (triangle, vertices) in (0..).zip(&surface.triangles) {
        let face_px = vertices.map(|vertex| uvs_px[vertex as usize]);
        let texel_count = area_vector(face_px.map(|at| at.extend(0.0))).length().max(1e-6);
        covered_px += texel_count;
        let grain_m = (area_vector(surface.face_m(vertices)).length() / texel_count).sqrt();
        let mut want = |at: IVec2, barycentric: Vec3| {
            texels.push(at);
            points.push(PaintedPoint { triangle, barycentric, grain_m });
        };
        // A sliver may cover no texel's centre, so each triangle gets at least one sample.
        want(((face_px[0] + face_px[1] + face_px[2]) / 3.0).as_ivec2(), Vec3::splat(1.0 / 3.0));
        raster::fill(face_px, area, want);
    }
    let samples = inspect(field, geometry, sources, &points)?;
    let bake_map = |color_of: &dyn Fn(&PaintedPoint, &SurfaceSample) -> Rgb| {
        let mut picture = Picture::filled(size_px, Pixel::CLEAR);
        for ((&at, point), sample) in texels.iter().zip(&points).zip(&samples) {
            picture.put(at, Pixel::opaque(color_of(point, sample)));
        }
        dilate(picture)
    };
    let strength = samples.iter().map(|sample| sample.glow).fold(0.0, f32::max);
    let glow = (strength >= MIN_GLOW).then(|| {
        let glowing = |sample: &SurfaceSample| sample.color.linear() * sample.glow / strength;
        EmissiveMap { picture: bake_map(&|_, sample| Rgb::from_linear(glowing(sample))), strength }
    });
    // An overlay is seen with the normals of its target.
    let shown = |source: &PaintSource| {
        Some(geometry.morphed(|name| f32::from(Some(name) == source.target.as_deref())).1)
            .filter(|_| source.target.is_some())
    };
    let morphed_normals = Vec::from_iter(sources.iter().map(shown));
    let normal_texel = |point: &PaintedPoint, sample: &SurfaceSample| {
        let (vertices, tag) =
            (surface.triangles[point.triangle as usize], geometry.tags[point.triangle as usize]);
        let normals = morphed_normals[tag.paint].as_ref().unwrap_or(&geometry.normals);
        let frame = tangents::tangent_frame(vertices, point.barycentric, normals, &tangents);
        let local = (frame.inverse() * sample.bumped_normal()).normalize_or(Vec3::Z);
        // Beside a crease the sample may land on its other side, whose normal faces away.
        let local =
            Vec3::Z.lerp(local, ((local.z + 0.1) / 0.4).clamp(0.0, 1.0)).normalize_or(Vec3::Z);
        encode_data(0.5 + 0.5 * local)
    };
    let covered_share = covered_px / size_px.as_vec2().element_product();
    Ok(TextureMaps {
        uvs: uvs_px.iter().map(|at_px| at_px / size_px.as_vec2()).collect(),
        base: bake_map(&|_, sample| sample.color),
        normals: bake_map(&normal_texel),
        orm: bake_map(&|_, sample| {
            encode_data(Vec3::new(sample.openness(), roughness(sample.gloss()), sample.metal()))
        }),
        layout: UvLayout { side_px: atlas.side_px, islands: atlas.islands, covered_share },
        glow,
        tangents,
    })
}

/// Floods each island's edge colours over the empty texels, so that filtering and mipmaps do not
/// bleed black into it.
fn dilate(mut picture: Picture) -> Picture {
    let width = picture.size_px().x as usize;
    let pixels = picture.pixels_mut();
    let mut frontier = Vec::from_iter((0..pixels.len()).filter(|&index| pixels[index].alpha > 0));
    while !frontier.is_empty() {
        for from in std::mem::take(&mut frontier) {
            for to in [from + 1, from.wrapping_sub(1), from + width, from.wrapping_sub(width)] {
                if pixels.get(to).is_some_and(|pixel| pixel.alpha == 0) {
                    pixels[to] = pixels[from];
                    frontier.push(to);
                }
            }
        }
    }
    picture.flattened(Rgb([0; 3]))
}
