//! Fills the texture maps of an unwrapped mesh.

use glam::{IVec2, Mat2, UVec2, Vec2, Vec3, Vec4};

use super::atlas::Atlas;
use super::field::FieldProbe;
use super::geometry::Geometry;
use super::paint::{MIN_GLOW, PaintSource, PaintedPoint, inspect, roughness};
use super::surface::{area_vector, gather};
use super::{raster, tangents};
use crate::color::Rgb;
use crate::picture::{Picture, Pixel};
use crate::render::{Stop, SurfaceSample};
use crate::view::PixelBox;

/// A texel that differs this much from a neighbour lies on an edge, and is the mean of four samples.
const EDGE_COLOR: f32 = 0.08;
const EDGE_NORMAL: f32 = 0.35;
const EDGE_METAL: f32 = 0.3;
/// Where those samples lie, in texels from the centre.
const SUBSAMPLES_PX: [Vec2; 4] = [
    Vec2::new(0.125, 0.375),
    Vec2::new(0.375, -0.125),
    Vec2::new(-0.125, -0.375),
    Vec2::new(-0.375, 0.125),
];
/// Each map's bytes are multiples of its step. That is too fine to see, and makes the file a third smaller.
const COLOR_STEP: f32 = 2.0;
const NORMAL_STEP: f32 = 4.0;
const ORM_STEP: f32 = 8.0;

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

/// What the maps hold at one texel.
#[derive(Clone, Copy, Default)]
struct Texel {
    /// These two are linear.
    color: Vec3,
    glow: Vec3,
    /// This is in tangent space.
    normal: Vec3,
    orm: Vec3,
}

impl Texel {
    fn mean(all: &[Self]) -> Self {
        let mean = |of: fn(&Self) -> Vec3| all.iter().map(of).sum::<Vec3>() / all.len() as f32;
        Self {
            color: mean(|it| it.color),
            glow: mean(|it| it.glow),
            normal: mean(|it| it.normal),
            orm: mean(|it| it.orm),
        }
    }

    fn has_edge_with(&self, other: &Self) -> bool {
        // The square root is near enough to how a colour is seen.
        self.color.map(f32::sqrt).distance(other.color.map(f32::sqrt)) > EDGE_COLOR
            || self.normal.distance(other.normal) > EDGE_NORMAL
            || (self.orm.z - other.orm.z).abs() > EDGE_METAL
    }
}

/// Turns points of an unwrapped mesh into texels.
struct TexelSampler<'a> {
    geometry: &'a Geometry,
    sources: &'a [PaintSource],
    tangents: &'a [Vec4],
}

impl TexelSampler<'_> {
    fn sample(&self, field: &mut FieldProbe, points: &[PaintedPoint]) -> Result<Vec<Texel>, Stop> {
        let Self { geometry, sources, tangents } = *self;
        // An overlay is seen with the normals of its target.
        let morphed = |source: &PaintSource| {
            source
                .target
                .as_ref()
                .map(|target| geometry.morphed(|name| f32::from(name == target)).1)
        };
        let morphed_normals = Vec::from_iter(sources.iter().map(morphed));
        let texel = |(point, sample): (&PaintedPoint, SurfaceSample)| {
            let (triangle, color) = (point.triangle as usize, sample.color.linear());
            let normals = morphed_normals[geometry.tags[triangle].paint]
                .as_ref()
                .unwrap_or(&geometry.normals);
            let frame = tangents::tangent_frame(
                geometry.surface.triangles[triangle],
                point.barycentric,
                normals,
                tangents,
            );
            let local = (frame.inverse() * sample.bumped_normal()).normalize_or(Vec3::Z);
            // Beside a crease the sample may land on its other side, whose normal faces away.
            let normal =
                Vec3::Z.lerp(local, ((local.z + 0.1) / 0.4).clamp(0.0, 1.0)).normalize_or(Vec3::Z);
            let orm = Vec3::new(sample.openness(), roughness(sample.gloss()), sample.metal());
            Texel { color, glow: color * sample.glow, normal, orm }
        };
        Ok(points.iter().zip(inspect(field, geometry, sources, points)?).map(texel).collect())
    }
}

/// Rounds numbers from 0 to 255 to multiples of `step`, or to 255.
fn rounded(bytes: Vec3, step: f32) -> Rgb {
    Rgb(((bytes / step).round() * step).as_u8vec3().to_array())
}

fn encode_color(linear: Vec3) -> Rgb {
    rounded(Vec3::from(Rgb::from_linear(linear).0.map(f32::from)), COLOR_STEP)
}

/// Returns the indexes of the texels that differ much from a neighbour. `places` has where each lies.
fn edge_texels(texels: &[Texel], places: &[IVec2], area: PixelBox) -> Vec<usize> {
    let mut index_at = vec![None; area.size_px().element_product() as usize];
    for (index, cell) in
        (0_u32..).zip(places).filter_map(|(index, &at)| Some((index, area.index_of(at)?)))
    {
        index_at[cell] = Some(index);
    }
    let is_edge = |&index: &usize| {
        let steps = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].into_iter();
        let mut beside = steps.filter_map(|step| index_at[area.index_of(places[index] + step)?]);
        beside.any(|other| texels[index].has_edge_with(&texels[other as usize]))
    };
    (0..texels.len()).filter(is_edge).collect()
}

impl TextureMaps {
    /// Samples the field at every texel of the atlas. It splits the vertices that need several tangents.
    pub(super) fn bake(
        field: &mut FieldProbe,
        geometry: &mut Geometry,
        sources: &[PaintSource],
        atlas: &Atlas,
    ) -> Result<Self, Stop> {
        let mut surface = geometry.surface.clone();
        let (tangents, origins) =
            tangents::generate(&mut surface, &geometry.normals, &atlas.uvs_px);
        geometry.split_vertices(surface, &origins);
        let (uvs_px, size_px) = (gather(&atlas.uvs_px, &origins), UVec2::splat(atlas.side_px));
        let (surface, area) = (&geometry.surface, PixelBox::at(IVec2::ZERO, size_px));
        let flat_px =
            |triangle: u32| surface.triangles[triangle as usize].map(|at| uvs_px[at as usize]);
        let (mut places, mut points, mut covered_px) = (Vec::new(), Vec::new(), 0.0);
        for (triangle, face_m) in (0..).zip(surface.faces_m()) {
            let face_px = flat_px(triangle);
            let texel_count = area_vector(face_px.map(|at| at.extend(0.0))).length().max(1e-6);
            covered_px += texel_count;
            let grain_m = (area_vector(face_m).length() / texel_count).sqrt();
            let mut want = |at: IVec2, barycentric: Vec3| {
                places.push(at);
                points.push(PaintedPoint { triangle, barycentric, grain_m });
            };
            // A sliver may cover no texel's centre, so each triangle gets at least one sample.
            want(((face_px[0] + face_px[1] + face_px[2]) / 3.0).as_ivec2(), Vec3::splat(1.0 / 3.0));
            raster::fill(face_px, area, want);
        }
        let sampler = TexelSampler { geometry, sources, tangents: &tangents };
        let mut texels = sampler.sample(field, &points)?;
        let edges = edge_texels(&texels, &places, area);
        let around = |point: PaintedPoint| {
            let [a, b, c] = flat_px(point.triangle);
            let from_px = Mat2::from_cols(b - a, c - a).inverse_or_zero();
            SUBSAMPLES_PX.map(|by_px| {
                let by = (from_px * by_px).clamp_length_max(0.5);
                PaintedPoint {
                    barycentric: point.barycentric + Vec3::new(-by.x - by.y, by.x, by.y),
                    ..point
                }
            })
        };
        let finer = sampler
            .sample(field, &Vec::from_iter(edges.iter().flat_map(|&at| around(points[at]))))?;
        edges
            .iter()
            .zip(finer.chunks(SUBSAMPLES_PX.len()))
            .for_each(|(&at, own)| texels[at] = Texel::mean(own));

        let map = |encode: &dyn Fn(&Texel) -> Rgb| {
            let mut picture = Picture::filled(size_px, Pixel::CLEAR);
            places
                .iter()
                .zip(&texels)
                .for_each(|(&at, texel)| picture.put(at, Pixel::opaque(encode(texel))));
            dilate(picture)
        };
        let strength = texels.iter().map(|texel| texel.glow.max_element()).fold(0.0, f32::max);
        let glow = (strength >= MIN_GLOW).then(|| EmissiveMap {
            picture: map(&|it| encode_color(it.glow / strength)),
            strength,
        });
        let covered_share = covered_px / size_px.as_vec2().element_product();
        Ok(Self {
            uvs: uvs_px.iter().map(|at_px| at_px / size_px.as_vec2()).collect(),
            base: map(&|it| encode_color(it.color)),
            normals: map(&|it| {
                rounded(127.5 + 127.5 * it.normal.normalize_or(Vec3::Z), NORMAL_STEP)
            }),
            orm: map(&|it| rounded(255.0 * it.orm, ORM_STEP)),
            layout: UvLayout { side_px: atlas.side_px, islands: atlas.islands, covered_share },
            glow,
            tangents,
        })
    }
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
