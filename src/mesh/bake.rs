//! Bakes the figure's paint into a material: vertex colours if they are enough, or else texture
//! maps.

use glam::{IVec2, UVec2, Vec2, Vec3, Vec4};

use super::atlas::Atlas;
use super::field::FieldProbe;
use super::surface::{DetailRegion, Surface, area_vector, centroid, gather};
use super::{raster, tangents};
use crate::color::Rgb;
use crate::diagnostic::Diagnostic;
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
    /// Whether each triangle glows. Those that do get a material of their own.
    pub glows: Vec<bool>,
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

impl BakedMaterial {
    /// Bakes maps if `side_px` is given, or if the paint is uneven, glowing or metallic. Maps split
    /// the vertices of `surface` and `normals` along the seams, so this also returns each vertex's
    /// old index.
    pub fn bake(
        field: &mut FieldProbe,
        surface: &mut Surface,
        normals: &mut Vec<Vec3>,
        regions: &[DetailRegion],
        side_px: Option<u32>,
    ) -> Result<(Self, Vec<u32>), Stop> {
        let grain_m = surface.bounds().size_m().max_element() / 300.0;
        let inner_m = |face_m: [Vec3; 3]| face_m.map(|at_m| at_m.midpoint(centroid(face_m)));
        let points_m =
            surface.positions_m.iter().copied().chain(surface.faces_m().flat_map(inner_m));
        let samples = field
            .inspect(&Vec::from_iter(points_m.map(|at_m| SurfaceSample::near(at_m, grain_m))))?;
        let (vertices, inner) = samples.split_at(surface.positions_m.len());
        let is_even = |(triangle, inner): (&[u32; 3], &[SurfaceSample])| {
            let first = inner[0].color.oklab();
            let is_matte = |at: &SurfaceSample| at.glow < MIN_GLOW && at.metal() == 0.0;
            let mut all = inner.iter().chain(triangle.map(|vertex| &vertices[vertex as usize]));
            all.all(|at| is_matte(at) && at.color.oklab().distance(first) < EVEN_OKLAB)
        };
        let is_plain = surface.triangles.iter().zip(inner.chunks(3)).all(is_even);
        let (colors, origins) = if is_plain && side_px.is_none() {
            let colors = MeshColors::PerVertex(vertices.iter().map(vertex_color).collect());
            (colors, (0..vertices.len() as u32).collect())
        } else {
            let side_px = side_px.unwrap_or(match surface.triangles.len() {
                ..500 => 256,
                500..1500 => 512,
                1500..20_000 => 1024,
                _ => 2048,
            });
            let atlas = Atlas::unwrap(surface, regions, side_px).ok_or_else(|| {
                Diagnostic::error(format!(
                    "This mesh has too many pieces for maps of {side_px} px. Give it larger maps, or \
                     fewer triangles."
                ))
            })?;
            let (maps, origins) = bake_maps(field, surface, normals, atlas)?;
            (MeshColors::Baked(maps.into()), origins)
        };
        let gloss = inner.iter().map(SurfaceSample::gloss).sum::<f32>() / inner.len() as f32;
        Ok((Self { colors, roughness: roughness(gloss) }, origins))
    }
}

/// A texel of the atlas, and the point of the mesh that it stands for.
struct Texel {
    triangle: u32,
    at: IVec2,
    barycentric: Vec3,
}

/// Stores numbers from 0 to 1 in a texel, with no sRGB curve.
fn encode_data(numbers: Vec3) -> Rgb {
    Rgb((255.0 * numbers).round().as_u8vec3().to_array())
}

/// Samples the field at every texel of the atlas. Also returns each vertex's index before the mesh
/// was cut along the seams and split for its tangents.
fn bake_maps(
    field: &mut FieldProbe,
    surface: &mut Surface,
    normals: &mut Vec<Vec3>,
    atlas: Atlas,
) -> Result<(TextureMaps, Vec<u32>), Stop> {
    *normals = gather(normals, &atlas.origins);
    let (tangents, origins) = tangents::generate(surface, normals, &atlas.uvs_px);
    *normals = gather(normals, &origins);
    let (uvs_px, size_px) = (gather(&atlas.uvs_px, &origins), UVec2::splat(atlas.side_px));
    let area = PixelBox::at(IVec2::ZERO, size_px);
    let (mut texels, mut wanted, mut covered_px) = (Vec::new(), Vec::new(), 0.0);
    for (triangle, vertices) in (0..).zip(&surface.triangles) {
        let [a, b, c] = surface.face_m(vertices);
        let face_px = vertices.map(|vertex| uvs_px[vertex as usize]);
        let texel_count = area_vector(face_px.map(|at| at.extend(0.0))).length().max(1e-6);
        covered_px += texel_count;
        let texel_m = (area_vector([a, b, c]).length() / texel_count).sqrt();
        let mut want = |at: IVec2, barycentric: Vec3| {
            texels.push(Texel { triangle, at, barycentric });
            let at_m = a * barycentric.x + b * barycentric.y + c * barycentric.z;
            wanted.push(SurfaceSample::near(at_m, texel_m));
        };
        // A sliver may cover no texel's centre, so each triangle gets at least one sample.
        want(((face_px[0] + face_px[1] + face_px[2]) / 3.0).as_ivec2(), Vec3::splat(1.0 / 3.0));
        raster::fill(face_px, area, want);
    }
    let samples = field.inspect(&wanted)?;
    let bake_map = |color_of: &dyn Fn(&Texel, &SurfaceSample) -> Rgb| {
        let mut picture = Picture::filled(size_px, Pixel::CLEAR);
        for (texel, sample) in texels.iter().zip(&samples) {
            picture.put(texel.at, Pixel::opaque(color_of(texel, sample)));
        }
        dilate(picture)
    };
    let strength = samples.iter().map(|sample| sample.glow).fold(0.0, f32::max);
    let glow = (strength >= MIN_GLOW).then(|| {
        let mut glows = vec![false; surface.triangles.len()];
        for (texel, sample) in texels.iter().zip(&samples) {
            glows[texel.triangle as usize] |= sample.glow >= MIN_GLOW;
        }
        let glowing = |sample: &SurfaceSample| sample.color.linear() * sample.glow / strength;
        let picture = bake_map(&|_, sample| Rgb::from_linear(glowing(sample)));
        EmissiveMap { glows, picture, strength }
    });
    let normal_texel = |texel: &Texel, sample: &SurfaceSample| {
        let vertices = surface.triangles[texel.triangle as usize];
        let frame = tangents::tangent_frame(vertices, texel.barycentric, normals, &tangents);
        let local = (frame.inverse() * sample.bumped_normal()).normalize_or(Vec3::Z);
        // Beside a crease the sample may land on its other side, whose normal faces away.
        let local =
            Vec3::Z.lerp(local, ((local.z + 0.1) / 0.4).clamp(0.0, 1.0)).normalize_or(Vec3::Z);
        encode_data(0.5 + 0.5 * local)
    };
    let covered_share = covered_px / size_px.as_vec2().element_product();
    let maps = TextureMaps {
        uvs: uvs_px.iter().map(|at_px| at_px / size_px.as_vec2()).collect(),
        base: bake_map(&|_, sample| sample.color),
        normals: bake_map(&normal_texel),
        orm: bake_map(&|_, sample| {
            encode_data(Vec3::new(sample.openness(), roughness(sample.gloss()), sample.metal()))
        }),
        layout: UvLayout { side_px: atlas.side_px, islands: atlas.islands, covered_share },
        glow,
        tangents,
    };
    Ok((maps, gather(&atlas.origins, &origins)))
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
