//! A picture of the mesh, in the engine's light, as a simple game would draw it.

use glam::{Affine3A, IVec2, Vec2, Vec3, Vec4};

use super::Mesh;
use super::armature::moved;
use super::bake::Colors;
use super::raster::{Depths, Fragment};
use super::surface::Surface;
use super::tangents;
use crate::color::Rgb;
use crate::picture::{Picture, Pixel};
use crate::render::Shot;
use crate::view::{Camera, Lighting, PixelBox};

const SHADOW_MAP_PX: u32 = 700;

fn filtered(texture: &Picture, place: Vec2, read: fn(Rgb) -> Vec3) -> Vec3 {
    let at = place * texture.size_px().as_vec2() - 0.5;
    let (corner, last) = (at.floor().as_ivec2(), texture.area().max - 1);
    let texel = |x, y| read(texture.at((corner + IVec2::new(x, y)).clamp(IVec2::ZERO, last)).color);
    let share = at.fract_gl();
    texel(0, 0).lerp(texel(1, 0), share.x).lerp(texel(0, 1).lerp(texel(1, 1), share.x), share.y)
}

/// The diffuse part of `mq_light`.
fn lit(
    color: Vec3,
    normal: Vec3,
    to_eye: Vec3,
    [sunlight, openness]: [f32; 2],
    lighting: &Lighting,
) -> Vec3 {
    let sky = lighting.sky.lerp(Vec3::splat(lighting.sky.element_sum() / 3.0), 0.4)
        * (0.95 + 0.55 * normal.y);
    let bounce =
        Vec3::new(0.20, 0.17, 0.13) * (0.5 - 0.5 * normal.y) + 0.11 * normal.dot(to_eye).max(0.0);
    let open = openness + (1.0 - openness) * 0.3 * color;
    let direct = 1.25 * sunlight * normal.dot(lighting.to_sun).max(0.0) * (0.7 + 0.3 * openness);
    color * ((sky + lighting.sun * bounce) * open + lighting.sun * direct)
}

/// The mesh in one pose, under the sun.
pub struct Staged<'a> {
    mesh: &'a Mesh,
    pub surface: Surface,
    normals: Vec<Vec3>,
    tangents: Vec<Vec4>,
    sunlit: Depths,
}

impl Mesh {
    pub fn picture(&self, shot: &Shot) -> Picture {
        let per_side = (2600 / shot.size_px.max_element()).clamp(1, 4);
        let area = PixelBox::at(IVec2::ZERO, shot.size_px * per_side);
        let staged = Staged::of(self, None, &shot.lighting);
        let seen = Depths::of(&self.surface, shot.camera.scaled(per_side as f32), area);
        Picture::from_fn(shot.size_px, |at| {
            let block = PixelBox::at(at * per_side as i32, glam::UVec2::splat(per_side));
            let fragments = block.points().filter_map(|at| seen.fragments[area.index_of(at)?]);
            let (sum, count) = fragments.fold((Vec3::ZERO, 0), |(sum, count), fragment| {
                (sum + staged.shade(&fragment, shot, None), count + 1)
            });
            let color = Rgb::from_linear(sum / count.max(1) as f32);
            Pixel { color, alpha: (255 * count / per_side.pow(2)) as u8 }
        })
    }
}

impl<'a> Staged<'a> {
    /// `blends` moves each corner.
    pub fn of(mesh: &'a Mesh, blends: Option<Vec<Affine3A>>, lighting: &Lighting) -> Self {
        let blends = blends.unwrap_or_else(|| vec![Affine3A::IDENTITY; mesh.vertices()]);
        let turned = |blend: &Affine3A, way: Vec3| blend.transform_vector3(way).normalize_or_zero();
        let normals =
            blends.iter().zip(&mesh.normals).map(|(blend, &way)| turned(blend, way)).collect();
        let tangents = match &mesh.bake.colors {
            Colors::AtCorners(_) => Vec::new(),
            Colors::Baked(maps) => blends
                .iter()
                .zip(&maps.tangents)
                .map(|(blend, way)| turned(blend, way.truncate()).extend(way.w))
                .collect(),
        };
        let surface = moved(&mesh.surface, &blends);
        let sunlit = Depths::from_afar(&surface, lighting.to_sun, SHADOW_MAP_PX);
        Self { mesh, surface, normals, tangents, sunlit }
    }

    /// From 0 in shadow to 1.
    pub fn sunlight(&self, position_m: Vec3, normal: Vec3) -> f32 {
        let Camera { right, up, .. } = self.sunlit.camera;
        let texel_m = self.sunlit.camera.depth_m(position_m) / self.sunlit.camera.focal_px;
        let taps = [right, -right, up, -up]
            .map(|step| self.sunlit.sees(position_m + (2.5 * normal + 1.2 * step) * texel_m, 3.0));
        taps.iter().filter(|is_lit| **is_lit).count() as f32 / 4.0
    }

    /// With `tints`, each corner has that colour in place of its own.
    pub fn shade(&self, fragment: &Fragment, shot: &Shot, tints: Option<&[Vec3]>) -> Vec3 {
        let Fragment { triangle, weights, .. } = *fragment;
        let [a, b, c] = self.surface.triangles[triangle as usize].map(|corner| corner as usize);
        let between = |all: &[Vec3]| all[a] * weights.x + all[b] * weights.y + all[c] * weights.z;
        let (position_m, normal) =
            (between(&self.surface.positions_m), between(&self.normals).normalize_or_zero());
        let (color, glow, tilted, openness) = match &self.mesh.bake.colors {
            Colors::AtCorners(colors) => (between(colors), Vec3::ZERO, normal, 1.0),
            Colors::Baked(maps) => {
                let places = &maps.places;
                let place = places[a] * weights.x + places[b] * weights.y + places[c] * weights.z;
                let color = |map| filtered(map, place, |color| color.linear());
                let data = |map| {
                    filtered(map, place, |Rgb(bytes)| Vec3::from(bytes.map(f32::from)) / 255.0)
                };
                let glow = maps.glow.as_ref().map(|glow| color(&glow.picture) * glow.strength);
                let corners = self.surface.triangles[triangle as usize];
                let frame = tangents::frame(corners, weights, &self.normals, &self.tangents);
                let tilted = (frame * (2.0 * data(&maps.normals) - 1.0)).normalize_or(normal);
                (color(&maps.base), glow.unwrap_or(Vec3::ZERO), tilted, data(&maps.finish).x)
            }
        };
        let (color, glow) = tints.map_or((color, glow), |tints| (between(tints), Vec3::ZERO));
        let sunlight = self.sunlight(position_m, normal);
        let to_eye = (shot.camera.eye_m - position_m).normalize_or_zero();
        let color = glow + lit(color, tilted, to_eye, [sunlight, openness], &shot.lighting);
        let over = (color - 0.7).max(Vec3::ZERO);
        color.min(Vec3::splat(0.7)) + 0.3 * over / (0.3 + over)
    }
}
