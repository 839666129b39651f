//! Finds where the pointer *lands*: the point of the figure's surface that is under it, and what carries that point.

use std::sync::Arc;

use glam::{FloatExt, Vec2, Vec3};

use crate::diagnostic::Fallible;
use crate::draft::Draft;
use crate::draft::outfit::ROOT;
use crate::knob::shape::ShapeEffect;
use crate::render::{Method, Renderer};
use crate::rig::{PlacedShape, RigLayout, twin_names};
use crate::view::{Bounds, Camera};

/// A ray is probed at so many points, and then again between the two that have the surface between them.
const COARSE_STEPS: u16 = 600;
const FINE_STEPS: u16 = 48;
/// A normal is measured over so many pixels, which evens out wrinkles.
const NORMAL_PX: f32 = 12.0;

#[derive(Clone, Copy)]
pub struct Landing {
    pub point_m: Vec3,
    pub normal: Vec3,
}

/// A figure in one pose, as one camera sees it.
pub struct Lander<'a> {
    renderer: &'a mut Renderer,
    pub draft: &'a Draft,
    pub layout: Arc<RigLayout>,
    pub camera: Camera,
    pub bounds: Bounds,
    phase: f32,
}

impl<'a> Lander<'a> {
    pub fn new(
        renderer: &'a mut Renderer,
        draft: &'a Draft,
        phase: f32,
        camera: Camera,
        bounds: Bounds,
    ) -> Fallible<Self> {
        Ok(Self { layout: renderer.lay_out(draft, phase)?, renderer, draft, camera, bounds, phase })
    }

    /// Returns the width of a pixel at a point.
    pub fn pixel_m(&self, point_m: Vec3) -> f32 {
        self.camera.depth_m(point_m) / self.camera.focal_px
    }

    fn probe(&mut self, points_m: Vec<Vec3>) -> Fallible<Vec<f32>> {
        Ok(self.renderer.probe(self.draft, Method::Live, self.phase, points_m)?.product)
    }

    /// Returns the surface that a pixel shows, if any.
    pub fn land(&mut self, at_px: Vec2) -> Fallible<Option<Landing>> {
        let (camera, middle_m) = (self.camera, self.camera.depth_m(self.bounds.middle_m()));
        let reach_m = 0.6 * self.bounds.size_m().length();
        let (mut near_m, mut far_m) = ((middle_m - reach_m).max(0.0), middle_m + reach_m);
        for steps in [COARSE_STEPS, FINE_STEPS] {
            let step_m = (far_m - near_m) / f32::from(steps);
            let depths_m =
                Vec::from_iter((0..=steps).map(|step| near_m + step_m * f32::from(step)));
            let distances_m =
                self.probe(depths_m.iter().map(|&it| camera.point_m(at_px, it)).collect())?;
            let touching = distances_m.iter().position(|&it| it < 0.5 * step_m);
            // A ray that only grazes the surface lands where it comes nearest.
            let nearest =
                (0..distances_m.len()).min_by(|&a, &b| distances_m[a].total_cmp(&distances_m[b]));
            let Some(index) = touching.or(nearest.filter(|_| steps == FINE_STEPS)) else {
                return Ok(None);
            };
            (near_m, far_m) = (depths_m[index] - step_m, depths_m[index] + 3.0 * step_m);
        }
        let point_m = camera.point_m(at_px, near_m.lerp(far_m, 0.25));
        let aside_m = NORMAL_PX * self.pixel_m(point_m);
        let around_m =
            Vec3::AXES.iter().flat_map(|&axis| [aside_m, -aside_m].map(|it| point_m + axis * it));
        let distances_m = self.probe(around_m.collect())?;
        let slope = Vec3::from_array([0, 2, 4].map(|at| distances_m[at] - distances_m[at + 1]));
        Ok(Some(Landing { point_m, normal: slope.normalize_or(-camera.forward) }))
    }

    /// Returns the normal of the plane through the surface at four pixels round one, which takes no notice of a
    /// bump in their middle. There is none if any of them misses the figure.
    pub fn overall_normal(&mut self, at_px: Vec2, reach_px: f32) -> Fallible<Option<Vec3>> {
        let mut points_m = Vec::new();
        for aside in [Vec2::X, Vec2::NEG_X, Vec2::NEG_Y, Vec2::Y] {
            points_m.extend(self.land(at_px + aside * reach_px)?.map(|it| it.point_m));
        }
        let [right, left, above, below] = points_m[..] else { return Ok(None) };
        let normal = (right - left).cross(above - below).try_normalize();
        // A plane that is nearly edge on runs from one surface to another.
        Ok(normal.filter(|it| it.dot(self.camera.forward) < -0.35))
    }

    /// Returns the point within the shape `name` that is nearest to a pixel, and what that shape is on.
    pub fn nearest_of(&self, name: &str, at_px: Vec2) -> Option<(Vec3, String)> {
        let own = self.layout.shapes.iter().filter(|it| it.shape.name == name);
        let points = own.flat_map(|placed| {
            let path_m =
                placed.shape.path_m().into_iter().map(|it| it.truncate() * placed.frame.scale);
            path_m
                .chain([Vec3::ZERO])
                .map(move |it| (placed.outward().transform_point3(it), &placed.shape.on))
        });
        let away_px = |point_m: Vec3| self.camera.project_px(point_m).distance(at_px);
        points
            .min_by(|a, b| away_px(a.0).total_cmp(&away_px(b.0)))
            .map(|(point_m, on)| (point_m, on.clone()))
    }

    /// Returns the last shape that makes the surface at a point, or paints it.
    pub fn shape_at(
        &self,
        point_m: Vec3,
        is_wanted: impl Fn(&PlacedShape) -> bool,
    ) -> Option<&PlacedShape> {
        let is_there = |placed: &&PlacedShape| {
            let distance_m =
                placed.solids().iter().map(|it| it.distance_m(point_m)).fold(f32::MAX, f32::min);
            let slack_m =
                2.0 * self.pixel_m(point_m) + 0.25 * placed.shape.blend_m * placed.frame.scale;
            distance_m < slack_m
                && (placed.shape.does == ShapeEffect::Paint || distance_m > -slack_m)
        };
        self.layout.shapes.iter().rev().filter(|it| is_wanted(it)).find(is_there)
    }

    /// Returns the name of what carries the surface at a landing: a worn part, a socket, a bone or the root.
    pub fn carrier(&mut self, landing: Landing) -> Fallible<String> {
        let outfit = &self.draft.figure.outfit;
        let is_added = |it: &PlacedShape| {
            it.shape.does == ShapeEffect::Add && outfit.shapes[it.index].piece == 0
        };
        if let Some(placed) = self.shape_at(landing.point_m, is_added) {
            return Ok(placed.shape.on.clone());
        }
        // A fitted part bends with its wearer, so it is the bones that carry it.
        for (index, piece) in
            outfit.pieces.iter().enumerate().skip(1).filter(|it| it.1.first_nudge.is_some())
        {
            let alone = self.draft.showing_only([index]);
            let distance_m =
                self.renderer.rough_probe(&alone, self.phase, vec![landing.point_m])?[0];
            if distance_m.abs() < 2.0 * self.pixel_m(landing.point_m)
                && self.layout.placements.contains_key(&piece.name)
            {
                return Ok(piece.name.clone());
            }
        }
        Ok(self.bone_under(landing))
    }

    /// Returns the nearest bone that the surface faces away from. A socket of that bone is preferred, since it
    /// grows with the body.
    pub fn bone_under(&self, Landing { point_m, normal }: Landing) -> String {
        let (skeleton, posing) = (&self.layout.skeleton, &self.draft.figure.settings.posing);
        let cost = |&bone: &usize| {
            let outward_m = point_m - skeleton.bones[bone].nearest_m(point_m);
            outward_m.length() * (2.5 - 1.5 * outward_m.normalize_or(normal).dot(normal))
        };
        let is_posable = |&bone: &usize| {
            !skeleton.bones[bone].is_worn && posing.limit(&skeleton.bones[bone].name).is_some()
        };
        let bones = (1..skeleton.bones.len()).filter(is_posable);
        let Some(bone) = bones.min_by(|a, b| cost(a).total_cmp(&cost(b))) else {
            return ROOT.into();
        };
        let sockets = skeleton.sockets.iter().filter(|socket| {
            // Any other socket would mirror a shape about the wrong plane.
            let aside_m =
                skeleton.bones[bone].frame().inverse().transform_point3(socket.position_m).x;
            let has_twin = twin_names(&socket.name)
                .any(|name| skeleton.sockets.iter().any(|it| it.name == name));
            socket.bone == bone && (has_twin || aside_m.abs() < 1e-3)
        });
        let nearest = sockets.min_by(|a, b| {
            a.position_m.distance(point_m).total_cmp(&b.position_m.distance(point_m))
        });
        nearest.map_or(&skeleton.bones[bone].name, |socket| &socket.name).clone()
    }
}
