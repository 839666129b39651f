//! The mesh's look: a colour at its corners where that is enough, and else baked into maps.

use glam::{IVec2, UVec2, Vec2, Vec3, Vec4};

use super::atlas::Atlas;
use super::field::Field;
use super::surface::{DetailRegion, Surface, area_vector, middle, picked};
use super::{raster, tangents};
use crate::color::Rgb;
use crate::diagnostic::Diagnostic;
use crate::picture::{Picture, Pixel};
use crate::render::{Stop, SurfaceSample};
use crate::view::PixelBox;

/// How much of the occlusion a colour at a corner carries, having no map for it.
const OCCLUSION: f32 = 0.6;
/// Corners are enough if the paint varies by less than this across every triangle, in Oklab.
const EVEN_OKLAB: f32 = 0.02;
const LEAST_GLOW: f32 = 0.05;

pub struct Bake {
    pub colors: Colors,
    pub roughness: f32,
}

/// Those at corners are linear.
pub enum Colors {
    AtCorners(Vec<Vec3>),
    Baked(Box<Maps>),
}

pub struct Maps {
    /// For each corner.
    pub places: Vec<Vec2>,
    pub tangents: Vec<Vec4>,
    pub base: Picture,
    pub normals: Picture,
    /// Occlusion in red, roughness in green and metal in blue.
    pub finish: Picture,
    pub glow: Option<Glow>,
    pub layout: UvLayout,
}

pub struct UvLayout {
    pub side_px: u32,
    pub islands: usize,
    pub covered_share: f32,
}

pub struct Glow {
    /// For each triangle.
    pub glows: Vec<bool>,
    pub picture: Picture,
    /// What the picture is multiplied by.
    pub strength: f32,
}

fn corner_color(spot: &SurfaceSample) -> Vec3 {
    spot.color.linear() * (1.0 - OCCLUSION * (1.0 - spot.openness()))
}

/// The engine's highlight is Blinn and Phong's, which this matches in width.
fn roughness(gloss: f32) -> f32 {
    (2.0 / ((2.5 + 5.5 * gloss).exp2() + 2.0)).powf(0.25).clamp(0.0, 1.0)
}

impl Bake {
    /// A texture cuts `surface` along its seams, and `normals` with it. Returns too which corner each was.
    pub fn of(
        field: &mut Field,
        surface: &mut Surface,
        normals: &mut Vec<Vec3>,
        regions: &[DetailRegion],
        side_px: Option<u32>,
    ) -> Result<(Self, Vec<u32>), Stop> {
        let mut origins = Vec::from_iter(0..surface.positions_m.len() as u32);
        let grain_m = surface.bounds().size_m().max_element() / 300.0;
        let inner_m =
            |[a, b, c]: [Vec3; 3]| [a, b, c].map(|corner| corner.midpoint(middle([a, b, c])));
        let points_m =
            surface.positions_m.iter().copied().chain(surface.faces_m().flat_map(inner_m));
        let wanted: Vec<_> = points_m.map(|at_m| SurfaceSample::near(at_m, grain_m)).collect();
        let spots = field.inspect(&wanted)?;
        let (corners, inner) = spots.split_at(surface.positions_m.len());
        let is_even = |(triangle, inner): (&[u32; 3], &[SurfaceSample])| {
            let first = inner[0].color.oklab();
            let mut all = inner.iter().chain(triangle.map(|corner| &corners[corner as usize]));
            all.all(|at| {
                at.glow < LEAST_GLOW
                    && at.metal() == 0.0
                    && at.color.oklab().distance(first) < EVEN_OKLAB
            })
        };
        let is_plain = surface.triangles.iter().zip(inner.chunks(3)).all(is_even);
        let colors = if is_plain && side_px.is_none() {
            Colors::AtCorners(corners.iter().map(corner_color).collect())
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
            Colors::Baked(Box::new(maps(field, surface, normals, &mut origins, atlas)?))
        };
        let gloss = inner.iter().map(SurfaceSample::gloss).sum::<f32>() / inner.len() as f32;
        Ok((Self { colors, roughness: roughness(gloss) }, origins))
    }
}

struct Texel {
    triangle: u32,
    at: IVec2,
    weights: Vec3,
}

/// Numbers from 0 to 1 that are no colour.
fn as_data(numbers: Vec3) -> Rgb {
    Rgb((255.0 * numbers).round().as_u8vec3().to_array())
}

fn maps(
    field: &mut Field,
    surface: &mut Surface,
    normals: &mut Vec<Vec3>,
    first_origins: &mut Vec<u32>,
    atlas: Atlas,
) -> Result<Maps, Stop> {
    *normals = picked(normals, &atlas.origins);
    let (tangents, origins) = tangents::of(surface, normals, &atlas.places_px);
    *normals = picked(normals, &origins);
    *first_origins = picked(&atlas.origins, &origins);
    let (places_px, size_px) = (picked(&atlas.places_px, &origins), UVec2::splat(atlas.side_px));
    let area = PixelBox::at(IVec2::ZERO, size_px);
    let (mut texels, mut wanted, mut covered_px) = (Vec::new(), Vec::new(), 0.0);
    for (triangle, corners) in (0..).zip(&surface.triangles) {
        let [a, b, c] = surface.corners_m(corners);
        let flat_px = corners.map(|corner| places_px[corner as usize]);
        let texel_count = area_vector(flat_px.map(|at| at.extend(0.0))).length().max(1e-6);
        covered_px += texel_count;
        let texel_m = (area_vector([a, b, c]).length() / texel_count).sqrt();
        let mut want = |at: IVec2, weights: Vec3| {
            texels.push(Texel { triangle, at, weights });
            let at_m = a * weights.x + b * weights.y + c * weights.z;
            wanted.push(SurfaceSample::near(at_m, texel_m));
        };
        // A sliver may hold no texel's middle.
        want(((flat_px[0] + flat_px[1] + flat_px[2]) / 3.0).as_ivec2(), Vec3::splat(1.0 / 3.0));
        raster::fill(flat_px, area, want);
    }
    let spots = field.inspect(&wanted)?;
    let painted = |color_of: &dyn Fn(&Texel, &SurfaceSample) -> Rgb| {
        let mut picture = Picture::filled(size_px, Pixel::CLEAR);
        for (texel, spot) in texels.iter().zip(&spots) {
            if let Some(index) = area.index_of(texel.at) {
                picture.pixels_mut()[index] = Pixel::opaque(color_of(texel, spot));
            }
        }
        spread_over_gutters(picture)
    };
    let strength = spots.iter().map(|spot| spot.glow).fold(0.0, f32::max);
    let glow = (strength >= LEAST_GLOW).then(|| {
        let mut glows = vec![false; surface.triangles.len()];
        for (texel, spot) in texels.iter().zip(&spots) {
            glows[texel.triangle as usize] |= spot.glow >= LEAST_GLOW;
        }
        let glowing = |spot: &SurfaceSample| spot.color.linear() * spot.glow / strength;
        Glow { glows, picture: painted(&|_, spot| Rgb::from_linear(glowing(spot))), strength }
    });
    let tilt = |texel: &Texel, spot: &SurfaceSample| {
        let corners = surface.triangles[texel.triangle as usize];
        let frame = tangents::frame(corners, texel.weights, normals, &tangents);
        let own = (frame.inverse() * spot.bumped_normal()).normalize_or(Vec3::Z);
        // Beside a crease the nearest skin may be another part's, which faces away.
        let own = Vec3::Z.lerp(own, ((own.z + 0.1) / 0.4).clamp(0.0, 1.0)).normalize_or(Vec3::Z);
        as_data(0.5 + 0.5 * own)
    };
    let covered_share = covered_px / size_px.as_vec2().element_product();
    Ok(Maps {
        places: places_px.iter().map(|at_px| at_px / size_px.as_vec2()).collect(),
        base: painted(&|_, spot| spot.color),
        normals: painted(&tilt),
        finish: painted(&|_, spot| {
            as_data(Vec3::new(spot.openness(), roughness(spot.gloss()), spot.metal()))
        }),
        layout: UvLayout { side_px: atlas.side_px, islands: atlas.islands, covered_share },
        glow,
        tangents,
    })
}

/// Spreads each island outward over the gutters, so that filtering and mipmaps find its own colour.
fn spread_over_gutters(mut picture: Picture) -> Picture {
    let width = picture.size_px().x as usize;
    let pixels = picture.pixels_mut();
    let mut edge: Vec<usize> = (0..pixels.len()).filter(|&index| pixels[index].alpha > 0).collect();
    while !edge.is_empty() {
        for from in std::mem::take(&mut edge) {
            for to in [from + 1, from.wrapping_sub(1), from + width, from.wrapping_sub(width)] {
                if pixels.get(to).is_some_and(|pixel| pixel.alpha == 0) {
                    pixels[to] = pixels[from];
                    edge.push(to);
                }
            }
        }
    }
    picture.flattened(Rgb([0; 3]))
}
