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
    /// Each with its first triangle.
    pieces: Vec<(&'a Mesh, usize)>,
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
        let seen = Depths::of(&staged.surface, shot.camera.scaled(per_side as f32), area);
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
    /// `playing` is the index of a clip, and its phase.
    pub fn of(mesh: &'a Mesh, playing: Option<(usize, f32)>, lighting: &Lighting) -> Self {
        let (mut pieces, mut surface, mut normals, mut tangents) =
            (Vec::new(), Surface::default(), Vec::new(), Vec::new());
        for piece in mesh.pieces() {
            let blends = match piece.armature.as_ref().zip(playing) {
                Some((armature, (clip, phase))) => armature.blends(&armature.clips[clip], phase),
                None => vec![Affine3A::IDENTITY; piece.normals.len()],
            };
            let turned =
                |at: usize, way: Vec3| blends[at].transform_vector3(way).normalize_or_zero();
            normals.extend(piece.normals.iter().enumerate().map(|(at, &way)| turned(at, way)));
            if let Colors::Baked(maps) = &piece.bake.colors {
                tangents.extend(
                    maps.tangents
                        .iter()
                        .enumerate()
                        .map(|(at, way)| turned(at, way.truncate()).extend(way.w)),
                );
            }
            tangents.resize(normals.len(), Vec4::ZERO);
            pieces.push((piece, surface.triangles.len()));
            let (own, first) = (moved(&piece.surface, &blends), surface.positions_m.len() as u32);
            surface
                .triangles
                .extend(own.triangles.iter().map(|triangle| triangle.map(|corner| first + corner)));
            surface.positions_m.extend(own.positions_m);
        }
        let sunlit = Depths::from_afar(&surface, lighting.to_sun, SHADOW_MAP_PX);
        Self { pieces, surface, normals, tangents, sunlit }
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
        let (mesh, first_triangle) =
            self.pieces[self.pieces.partition_point(|piece| piece.1 <= triangle as usize) - 1];
        let [own_a, own_b, own_c] = mesh.surface.triangles[triangle as usize - first_triangle]
            .map(|corner| corner as usize);
        let (color, glow, tilted, openness) = match &mesh.bake.colors {
            Colors::AtCorners(colors) => (
                colors[own_a] * weights.x + colors[own_b] * weights.y + colors[own_c] * weights.z,
                Vec3::ZERO,
                normal,
                1.0,
            ),
            Colors::Baked(maps) => {
                let places = &maps.places;
                let place = places[own_a] * weights.x
                    + places[own_b] * weights.y
                    + places[own_c] * weights.z;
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
