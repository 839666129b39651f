//! Shades a mesh on the CPU in the engine's light, much as a simple game would.

use glam::{Affine3A, IVec2, Vec2, Vec3, Vec4};

use super::Mesh;
use super::bake::MeshColors;
use super::raster::{DepthBuffer, MeshFragment};
use super::surface::{Surface, gather, interpolate};
use super::tangents::tangent_frame;
use super::weights::skinned;
use crate::color::Rgb;
use crate::picture::{Picture, Pixel};
use crate::render::Shot;
use crate::view::{Camera, Lighting, Pass, PixelBox};

const SHADOW_MAP_PX: u32 = 700;

/// Filters a texture at `uv`. `read` decodes a texel, as a colour or as data.
fn sample_bilinear(texture: &Picture, uv: Vec2, read: fn(Rgb) -> Vec3) -> Vec3 {
    let at = uv * texture.size_px().as_vec2() - 0.5;
    let (corner, last) = (at.floor().as_ivec2(), texture.area().max - 1);
    let texel = |x, y| read(texture.at((corner + IVec2::new(x, y)).clamp(IVec2::ZERO, last)).color);
    let share = at.fract_gl();
    texel(0, 0).lerp(texel(1, 0), share.x).lerp(texel(0, 1).lerp(texel(1, 1), share.x), share.y)
}

/// The diffuse part of the engine's `mq_light`. The numbers must match that function's. `openness`
/// is 1 less the ambient occlusion.
fn diffuse(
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

/// One level of a mesh in one pose, with the sun's shadow map.
pub struct PosedMesh<'a> {
    colors: &'a MeshColors,
    pub surface: Surface,
    normals: Vec<Vec3>,
    tangents: Vec<Vec4>,
    shadow_map: DepthBuffer,
}

impl Mesh {
    /// Draws one level of the unposed mesh on a clear background. It is lit, except in the colour pass.
    pub fn picture(&self, shot: &Shot, level: usize) -> Picture {
        let factor = (2600 / shot.size_px.max_element()).clamp(1, 4);
        let posed = PosedMesh::new(self, level, None, &shot.lighting);
        let buffer = DepthBuffer::supersampled(&posed.surface, shot, factor);
        Picture::from_fn(shot.size_px, |at| {
            let block = PixelBox::at(at * factor as i32, glam::UVec2::splat(factor));
            let fragments = block.points().filter_map(|at| buffer.at(at));
            let (sum, count) = fragments.fold((Vec3::ZERO, 0), |(sum, count), fragment| {
                let is_unlit = shot.pass == Pass::Color;
                (
                    sum + if is_unlit {
                        posed.base_color(&fragment)
                    } else {
                        posed.shade(&fragment, shot, None)
                    },
                    count + 1,
                )
            });
            let color = Rgb::from_linear(sum / count.max(1) as f32);
            Pixel { color, alpha: (255 * count / factor.pow(2)) as u8 }
        })
    }
}

impl<'a> PosedMesh<'a> {
    /// `playing` is the index of a clip and a phase. Without it, the mesh stays as it was made.
    pub fn new(
        mesh: &'a Mesh,
        level: usize,
        playing: Option<(usize, f32)>,
        lighting: &Lighting,
    ) -> Self {
        let (geometry, colors) = (&mesh.geometry, &mesh.material.colors);
        let ((mut surface, normals), transforms) = match mesh.armature.as_ref().zip(playing) {
            Some((armature, (clip, phase))) => (
                geometry.morphed(|target| armature.clips[clip].morph_weight(target, phase)),
                armature.vertex_transforms(geometry, clip, phase),
            ),
            None => (geometry.morphed(|_| 0.0), vec![Affine3A::IDENTITY; geometry.normals.len()]),
        };
        surface.triangles =
            gather(&surface.triangles, &geometry.triangles_where(|tag| tag.level == level));
        let surface = skinned(&surface, &transforms);
        let rotated = |at: usize, it| transforms[at].transform_vector3(it).normalize_or_zero();
        let normals = normals.into_iter().enumerate().map(|(at, it)| rotated(at, it)).collect();
        let tangents = match colors {
            MeshColors::Baked(maps) => &maps.tangents[..],
            MeshColors::PerVertex(_) => &[],
        };
        let tangents = tangents
            .iter()
            .enumerate()
            .map(|(at, it)| rotated(at, it.truncate()).extend(it.w))
            .collect();
        let shadow_map = DepthBuffer::from_afar(&surface, lighting.to_sun, SHADOW_MAP_PX);
        Self { colors, surface, normals, tangents, shadow_map }
    }

    /// Returns a fragment's linear colour, before any light.
    fn base_color(&self, fragment: &MeshFragment) -> Vec3 {
        let (vertices, barycentric) =
            (self.surface.triangles[fragment.triangle as usize], fragment.barycentric);
        match self.colors {
            MeshColors::PerVertex(colors) => interpolate(colors, vertices, barycentric),
            MeshColors::Baked(maps) => {
                sample_bilinear(&maps.base, interpolate(&maps.uvs, vertices, barycentric), |it| {
                    it.linear()
                })
            }
        }
    }

    /// Returns how much of the sun reaches a point: 0 in shadow, and 1 in full light.
    pub fn sunlight(&self, position_m: Vec3, normal: Vec3) -> f32 {
        let (map, camera @ Camera { right, up, .. }) = (&self.shadow_map, self.shadow_map.camera);
        let texel_m = camera.depth_m(position_m) / camera.focal_px;
        let tap =
            |step: Vec3| map.is_visible(position_m + (2.5 * normal + 1.2 * step) * texel_m, 3.0);
        [right, -right, up, -up].into_iter().filter(|step| tap(*step)).count() as f32 / 4.0
    }

    /// Returns a fragment's linear colour. `tints` are vertex colours that replace the mesh's own.
    pub fn shade(&self, fragment: &MeshFragment, shot: &Shot, tints: Option<&[Vec3]>) -> Vec3 {
        let MeshFragment { triangle, barycentric, .. } = *fragment;
        let vertices = self.surface.triangles[triangle as usize];
        let here = |attribute| interpolate(attribute, vertices, barycentric);
        let position_m = here(&self.surface.positions_m[..]);
        let normal = here(&self.normals).normalize_or_zero();
        let (glow, bumped, openness) = match self.colors {
            MeshColors::PerVertex(_) => (Vec3::ZERO, normal, 1.0),
            MeshColors::Baked(maps) => {
                let uv = interpolate(&maps.uvs, vertices, barycentric);
                let color = |map| sample_bilinear(map, uv, |color| color.linear());
                let decode = |Rgb(bytes)| Vec3::from(bytes.map(f32::from)) / 255.0;
                let data = |map| sample_bilinear(map, uv, decode);
                let glow = maps.glow.as_ref().map(|glow| color(&glow.picture) * glow.strength);
                let frame = tangent_frame(vertices, barycentric, &self.normals, &self.tangents);
                let bumped = (frame * (2.0 * data(&maps.normals) - 1.0)).normalize_or(normal);
                (glow.unwrap_or(Vec3::ZERO), bumped, data(&maps.orm).x)
            }
        };
        let (color, glow) = tints
            .map_or_else(|| (self.base_color(fragment), glow), |tints| (here(tints), Vec3::ZERO));
        let sunlight = self.sunlight(position_m, normal);
        let to_eye = (shot.camera.eye_m - position_m).normalize_or_zero();
        let color = glow + diffuse(color, bumped, to_eye, [sunlight, openness], &shot.lighting);
        // Values above 0.7 are compressed, so that they approach 1 and never clip.
        let over = (color - 0.7).max(Vec3::ZERO);
        color.min(Vec3::splat(0.7)) + 0.3 * over / (0.3 + over)
    }
}
