//! Draws a mesh on a floor, for the studio's turntable. It can play a clip, and show the wireframe
//! or the skin weights.

use glam::{IVec2, UVec2, Vec2, Vec3};
use rayon::prelude::*;

use super::Mesh;
use super::raster::{DepthBuffer, MeshFragment};
use super::shading::PosedMesh;
use super::surface::Surface;
use super::weights::SkinWeights;
use crate::color::Rgb;
use crate::picture::{Picture, Pixel};
use crate::render::{Quality, Shot};
use crate::view::{Bounds, PixelBox};

/// About this many of the floor's squares make up the figure's height.
const SQUARES: f32 = 6.0;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct MeshViewOptions {
    /// The index of the clip to play, at the shot's phase.
    pub clip: Option<usize>,
    /// The level of detail. One that the mesh lacks stands for its coarsest.
    pub level: usize,
    pub shows_edges: bool,
    pub shows_weights: bool,
}

/// Blends one linear colour for each bone. Hues step by the golden angle, so neighbours differ.
fn weights_color(weights: &SkinWeights) -> Vec3 {
    let own = |bone: usize| {
        let hue = Vec2::from_angle(2.4 * bone as f32) * 0.14;
        Rgb::from_oklab(Vec3::new(0.72, hue.x, hue.y)).linear()
    };
    weights.iter().map(|(bone, weight)| own(bone) * weight).sum()
}

/// Returns the distance on screen from a fragment to the nearest edge of its triangle.
fn to_edge_px(fragment: &MeshFragment, surface: &Surface, shot: &Shot) -> f32 {
    let face_m = surface.face_m(&surface.triangles[fragment.triangle as usize]);
    let [a, b, c] = face_m.map(|at_m| shot.camera.project_px(at_m));
    let sides_px = Vec3::new(b.distance(c), c.distance(a), a.distance(b));
    (fragment.barycentric * (b - a).perp_dot(c - a).abs() / sides_px).min_element()
}

impl Mesh {
    /// Estimates the box that holds the mesh all through a clip, from 400 vertices at 8 phases.
    pub fn bounds_during(&self, clip: Option<usize>) -> Bounds {
        let (geometry, mut bounds) = (&self.geometry, Bounds::NOTHING);
        let Some((armature, clip)) = self.armature.as_ref().zip(clip) else {
            return geometry.surface.bounds();
        };
        let (clip, stride) = (&armature.clips[clip], geometry.normals.len().div_ceil(400));
        for phase in (0..8).map(|step| step as f32 / 7.0) {
            let bones = clip.bone_transforms(&armature.bind, phase);
            let (surface, _) = geometry.morphed(|target| clip.morph_weight(target, phase));
            for (&at_m, weights) in
                surface.positions_m.iter().zip(&geometry.weights).step_by(stride)
            {
                bounds = bounds.with(weights.transform(&bones).transform_point3(at_m), 0.0);
            }
        }
        bounds
    }

    /// Draws the mesh and the floor over the shot's ground colour.
    pub fn render_on_floor(&self, shot: &Shot, options: MeshViewOptions) -> Picture {
        let clip = self.armature.as_ref().zip(options.clip).map(|(all, at)| &all.clips[at]);
        let level = options.level.min(self.levels.len() - 1);
        let posed = PosedMesh::new(self, level, options.clip.zip(Some(shot.phase)), &shot.lighting);
        let tints = (options.shows_weights && self.armature.is_some())
            .then(|| Vec::from_iter(self.geometry.weights.iter().map(weights_color)));
        // The floor scrolls at the clip's speed, by a whole number of squares in each cycle.
        let (height_m, floor_m) =
            (self.height_m(), self.geometry.surface.bounds().min_m.y.min(0.0));
        let stride_m = clip.map_or(0.0, |clip| clip.speed_m_per_s * clip.length_s);
        let squares = (stride_m.abs() * SQUARES / height_m).round();
        let square_m = if squares > 0.0 { stride_m.abs() / squares } else { height_m / SQUARES };
        let background = shot.ground.unwrap_or(Rgb([128; 3])).linear();
        let floor = |at_px: Vec2| {
            let (eye_m, ray) =
                (shot.camera.eye_m, shot.camera.point_m(at_px, 1.0) - shot.camera.eye_m);
            let depth_m = (floor_m - eye_m.y) / ray.y;
            let at_m = eye_m + ray * depth_m;
            let nearness = 1.0 - at_m.with_y(0.0).length() / (1.1 * height_m);
            if !(depth_m > 0.0 && nearness > 0.0 && ray.y < 0.0) {
                return background;
            }
            let in_squares = Vec2::new(at_m.x, at_m.z + stride_m * shot.phase) / square_m;
            let to_line_m = (in_squares - in_squares.round()).abs().min_element() * square_m;
            let line = (1.0 - to_line_m * shot.camera.focal_px / (2.0 * depth_m)).max(0.0);
            let shade = 0.45 * (1.0 - posed.sunlight(at_m, Vec3::Y)) + 0.3 * line + 0.08;
            background * (1.0 - (2.0 * nearness).min(1.0) * shade)
        };

        let factor = if shot.quality == Quality::Antialiased { 2 } else { 1 };
        let buffer = DepthBuffer::supersampled(&posed.surface, shot, factor);
        let sample = |at: IVec2| {
            let Some(fragment) = buffer.at(at) else {
                return floor((at.as_vec2() + 0.5) / factor as f32);
            };
            let color = posed.shade(&fragment, shot, tints.as_deref());
            if !options.shows_edges {
                return color;
            }
            let edge = 1.2 - 1.4 * to_edge_px(&fragment, &posed.surface, shot);
            color * (1.0 - 0.9 * edge.clamp(0.0, 1.0))
        };
        let pixel = |at: IVec2| {
            let block = PixelBox::at(at * factor as i32, UVec2::splat(factor));
            let sum: Vec3 = block.points().map(sample).sum();
            Pixel::opaque(Rgb::from_linear(sum / factor.pow(2) as f32))
        };
        let mut picture = Picture::filled(shot.size_px, Pixel::CLEAR);
        let rows = picture.pixels_mut().par_chunks_mut(shot.size_px.x as usize);
        rows.enumerate().for_each(|(y, row)| {
            (0..).zip(row).for_each(|(x, own)| *own = pixel(IVec2::new(x, y as i32)));
        });
        picture
    }
}
