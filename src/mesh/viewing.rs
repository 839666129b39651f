//! The mesh as the studio shows it: playing on a floor, with its edges or its weights.

use glam::{IVec2, UVec2, Vec2, Vec3};

use super::Mesh;
use super::armature::Weights;
use super::preview::Staged;
use super::raster::{Depths, Fragment};
use super::surface::Surface;
use crate::color::Rgb;
use crate::picture::{Picture, Pixel};
use crate::render::{Quality, Shot};
use crate::view::{Bounds, PixelBox};

/// The floor's squares, to the figure's height.
const SQUARES: f32 = 6.0;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Viewing {
    /// The index of a clip, which plays at the shot's phase.
    pub clip: Option<usize>,
    pub shows_edges: bool,
    pub shows_weights: bool,
}

/// Linear. Bones that follow each other are far apart in hue.
fn color_of(weights: &Weights) -> Vec3 {
    let own = |bone: usize| {
        let hue = Vec2::from_angle(2.4 * bone as f32) * 0.14;
        Rgb::from_oklab(Vec3::new(0.72, hue.x, hue.y)).linear()
    };
    weights.each().map(|(bone, share)| own(bone) * share).sum()
}

/// From a fragment to the nearest edge of its triangle.
fn to_edge_px(fragment: &Fragment, surface: &Surface, shot: &Shot) -> f32 {
    let corners_m = surface.corners_m(&surface.triangles[fragment.triangle as usize]);
    let [a, b, c] = corners_m.map(|at_m| shot.camera.project_px(at_m));
    let sides_px = Vec3::new(b.distance(c), c.distance(a), a.distance(b));
    (fragment.weights * (b - a).perp_dot(c - a).abs() / sides_px).min_element()
}

impl Mesh {
    /// Round it at every phase of a clip.
    pub fn bounds_in(&self, clip: Option<usize>) -> Bounds {
        let mut bounds = Bounds::NOTHING;
        for piece in self.pieces() {
            let corners_m = piece
                .surface
                .positions_m
                .iter()
                .enumerate()
                .step_by(piece.normals.len().div_ceil(400));
            let Some((armature, clip)) = piece.armature.as_ref().zip(clip) else {
                bounds = corners_m.fold(bounds, |all, (_, &at_m)| all.with(at_m, 0.0));
                continue;
            };
            for moves in
                (0..8).map(|step| armature.clips[clip].moves(&armature.bind, step as f32 / 7.0))
            {
                let posed_m = corners_m
                    .clone()
                    .map(|(at, &at_m)| armature.weights[at].blend(&moves).transform_point3(at_m));
                bounds = posed_m.fold(bounds, |all, at_m| all.with(at_m, 0.0));
            }
        }
        bounds
    }

    /// Opaque, on the shot's ground.
    pub fn viewed(&self, shot: &Shot, viewing: Viewing) -> Picture {
        let playing =
            self.armature.as_ref().zip(viewing.clip).map(|(all, at)| (all, &all.clips[at]));
        let staged = Staged::of(self, viewing.clip.map(|clip| (clip, shot.phase)), &shot.lighting);
        let weights =
            self.pieces().flat_map(|piece| &piece.armature).flat_map(|armature| &armature.weights);
        let tints = (viewing.shows_weights && self.armature.is_some())
            .then(|| Vec::from_iter(weights.map(color_of)));
        // The floor goes by at the clip's speed, a whole number of squares in each cycle.
        let (height_m, floor_m) = (self.height_m(), self.surface.bounds().min_m.y.min(0.0));
        let stride_m = playing.map_or(0.0, |(_, clip)| clip.speed_m_per_s * clip.length_s);
        let squares = (stride_m.abs() * SQUARES / height_m).round();
        let square_m = if squares > 0.0 { stride_m.abs() / squares } else { height_m / SQUARES };
        let background = shot.ground.unwrap_or(Rgb([128; 3])).linear();
        let floor = |at_px: Vec2| {
            let (eye_m, way) =
                (shot.camera.eye_m, shot.camera.point_m(at_px, 1.0) - shot.camera.eye_m);
            let depth_m = (floor_m - eye_m.y) / way.y;
            let at_m = eye_m + way * depth_m;
            let nearness = 1.0 - at_m.with_y(0.0).length() / (1.1 * height_m);
            if !(depth_m > 0.0 && nearness > 0.0 && way.y < 0.0) {
                return background;
            }
            let place = Vec2::new(at_m.x, at_m.z + stride_m * shot.phase) / square_m;
            let to_line_m = (place - place.round()).abs().min_element() * square_m;
            let line = (1.0 - to_line_m * shot.camera.focal_px / (2.0 * depth_m)).max(0.0);
            let shade = 0.45 * (1.0 - staged.sunlight(at_m, Vec3::Y)) + 0.3 * line + 0.08;
            background * (1.0 - (2.0 * nearness).min(1.0) * shade)
        };

        let per_side = if shot.quality == Quality::Antialiased { 2 } else { 1 };
        let area = PixelBox::at(IVec2::ZERO, shot.size_px * per_side);
        let seen = Depths::of(&staged.surface, shot.camera.scaled(per_side as f32), area);
        let sample = |at: IVec2| {
            let Some(fragment) = area.index_of(at).and_then(|index| seen.fragments[index]) else {
                return floor((at.as_vec2() + 0.5) / per_side as f32);
            };
            let color = staged.shade(&fragment, shot, tints.as_deref());
            let edge = viewing
                .shows_edges
                .then(|| 1.2 - 1.4 * to_edge_px(&fragment, &staged.surface, shot));
            color * (1.0 - 0.9 * edge.unwrap_or(0.0).clamp(0.0, 1.0))
        };
        let pixel = |at: IVec2| {
            let block = PixelBox::at(at * per_side as i32, UVec2::splat(per_side));
            let sum: Vec3 = block.points().map(sample).sum();
            Pixel::opaque(Rgb::from_linear(sum / per_side.pow(2) as f32))
        };
        let mut picture = Picture::filled(shot.size_px, Pixel::CLEAR);
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        let mut shares = Vec::from_iter((0..threads).map(|_| Vec::new()));
        for (y, row) in picture.pixels_mut().chunks_mut(shot.size_px.x as usize).enumerate() {
            shares[y % threads].push((y as i32, row));
        }
        std::thread::scope(|scope| {
            for rows in shares {
                scope.spawn(|| {
                    for (y, row) in rows {
                        (0..).zip(row).for_each(|(x, own)| *own = pixel(IVec2::new(x, y)));
                    }
                });
            }
        });
        picture
    }
}
