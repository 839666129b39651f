//! Makes the shape that a click or a drawn stroke asks for. Its size is in proportion to the screen, so it is small
//! where the artist has come close.

use std::sync::Arc;

use glam::{FloatExt, Mat3, Quat, Vec2, Vec3};

use super::landing::{Lander, Landing};
use crate::color::Rgb;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::outfit::ROOT;
use crate::knob::decal::Decal;
use crate::knob::pose::turn_deg_of;
use crate::knob::shape::{Shape, ShapeEffect, ShapeKind, ShapePattern};

/// A normal that is within this cosine of one of the figure's axes is taken as that axis.
const SQUARE_COSINE: f32 = 0.9;
/// The first shape of an empty figure has this half extent.
const FIRST_SIZE_M: f32 = 0.15;
/// A figure of shapes alone is framed from close by, so a new shape is this much larger on the screen.
const BARE_SIZE_FACTOR: f32 = 3.0;
/// A horn's root has at most this share of its length as its radius.
const STOUTEST_SHARE: f32 = 0.09;
const MOST_DRAWN_POINTS: f32 = 10.0;
/// A horn's tip has this share of its root's radius.
const TIP_SHARE: f32 = 0.16;
const IVORY: Rgb = Rgb([0xe6, 0xda, 0xbc]);
const DARK_BROWN: Rgb = Rgb([0x3a, 0x2a, 0x20]);

/// What the Shape tool makes next.
#[derive(Clone, PartialEq)]
pub enum ShapeBrush {
    Solid(ShapeKind),
    /// A stroke that leaves the skin, and tapers.
    Horn,
    /// A stroke that lies on the skin.
    Strap,
    Pattern(ShapePattern),
    Picture(Arc<Decal>),
}

impl ShapeBrush {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Solid(kind) => kind.into(),
            Self::Horn => "horn",
            Self::Strap => "strap",
            Self::Pattern(pattern) => pattern.into(),
            Self::Picture(_) => "picture",
        }
    }

    pub fn is_drawn(&self) -> bool {
        matches!(self, Self::Horn | Self::Strap)
    }

    /// Returns the shape at the origin, on a surface that faces up. `size_m` is about its half extent.
    fn upright(&self, size_m: f32) -> Shape {
        let new = |kind, size: [f32; 3], lift: f32, blend: f32| Shape {
            size_m: Vec3::from(size) * size_m,
            at_m: Vec3::Y * lift * size_m,
            blend_m: blend * size_m,
            color: Some(IVORY),
            ..Shape::new(self.name().into(), kind)
        };
        let stroke = |blend| Shape {
            size_m: Shape::new(String::new(), ShapeKind::Stroke).size_m,
            ..new(ShapeKind::Stroke, [1.0; 3], 0.0, blend)
        };
        match self {
            Self::Solid(kind @ ShapeKind::Ball) => new(*kind, [1.0; 3], 0.4, 0.3),
            Self::Solid(kind @ ShapeKind::Cone) => new(*kind, [0.8, 1.4, 0.8], 1.2, 0.2),
            Self::Solid(kind @ ShapeKind::Ring) => new(*kind, [1.2, 0.16, 1.2], 0.4, 0.0),
            Self::Solid(kind) => new(*kind, [0.85; 3], 0.65, 0.0),
            Self::Horn => stroke(0.2),
            Self::Strap => Shape { color: Some(DARK_BROWN), ..stroke(0.0) },
            Self::Pattern(pattern) => Shape {
                does: ShapeEffect::Paint,
                pattern: *pattern,
                spacing_m: size_m * if *pattern == ShapePattern::Spots { 1.1 } else { 0.9 },
                cover: if *pattern == ShapePattern::Spots { 0.7 } else { 0.4 },
                color: Some(if *pattern == ShapePattern::Spots { IVORY } else { DARK_BROWN }),
                ..new(ShapeKind::Ball, [3.5; 3], 0.0, 0.6)
            },
            Self::Picture(decal) => {
                let sides = 2.2 * decal.size_px.as_vec2() / decal.size_px.max_element() as f32;
                Shape {
                    picture: Some(decal.clone()),
                    color: None,
                    ..new(ShapeKind::Picture, [sides.x, 1.4, sides.y], 0.0, 0.0)
                }
            }
        }
    }

    /// Makes the shape for a click, or for a stroke along `path_px`. It is about twice `size_px` across. A click that
    /// misses the figure goes beside the shape that is `selected`.
    pub fn make(
        &self,
        lander: &mut Lander,
        path_px: &[Vec2],
        size_px: f32,
        selected: Option<&str>,
    ) -> Fallible<Shape> {
        let (camera, is_bare) = (lander.camera, lander.draft.figure.sources.is_empty());
        let is_first = is_bare && lander.layout.shapes.is_empty();
        let size_px = size_px * if is_bare && !self.is_drawn() { BARE_SIZE_FACTOR } else { 1.0 };
        let is_paint = matches!(self, Self::Pattern(_) | Self::Picture(_));
        let neighbour =
            selected.filter(|_| !is_paint).and_then(|name| lander.nearest_of(name, path_px[0]));
        let found = lander.land(path_px[0])?;
        // What lies far behind a near miss of that shape was not meant.
        let is_meant = |landing: &Landing| {
            neighbour.as_ref().is_none_or(|(point_m, _)| {
                let behind_px =
                    (landing.point_m - *point_m).dot(camera.forward) / lander.pixel_m(*point_m);
                camera.project_px(*point_m).distance(path_px[0]) > 1.5 * size_px
                    || behind_px < 2.0 * size_px
            })
        };
        let (mut landing, on) = match found.filter(is_meant) {
            Some(landing) => (landing, lander.carrier(landing)?),
            None if is_paint => {
                return Err(Diagnostic::error("Paint needs a surface. Click on the figure."));
            }
            None if is_first && !self.is_drawn() => {
                (Landing { point_m: Vec3::ZERO, normal: Vec3::Y }, ROOT.into())
            }
            None => {
                let beside_m = neighbour.as_ref().map_or(lander.bounds.middle_m(), |it| it.0);
                let point_m = camera.point_m(path_px[0], camera.depth_m(beside_m));
                // A click that is nearly straight above or below means just that.
                let is_in_line = (point_m - beside_m).dot(camera.right).abs()
                    < 0.5 * size_px * lander.pixel_m(point_m);
                let landing = Landing {
                    point_m: if is_in_line { beside_m.with_y(point_m.y) } else { point_m },
                    normal: Vec3::Y,
                };
                (landing, neighbour.map_or_else(|| lander.bone_under(landing), |it| it.1))
            }
        };
        if let Self::Picture(_) = self {
            landing.normal =
                lander.overall_normal(path_px[0], 1.6 * size_px)?.unwrap_or(landing.normal);
        }
        let place = lander
            .layout
            .shape_place(&on)
            .ok_or_else(|| Diagnostic::error("There is no place for a shape here."))?;
        let (frame, inward) = (place.frame, place.frame.inverse().affine());
        let size_m =
            if is_first { FIRST_SIZE_M } else { size_px * lander.pixel_m(landing.point_m) };
        let axis = Vec3::AXES[landing.normal.abs().max_position()];
        if landing.normal.dot(axis).abs() > SQUARE_COSINE && !matches!(self, Self::Picture(_)) {
            landing.normal = axis * landing.normal.dot(axis).signum();
        }
        let mut shape = self.upright(size_m / frame.scale);
        if is_first {
            shape.at_m.y = shape.size_m.y;
        }
        let mut at_m = inward.transform_point3(landing.point_m);
        if self.is_drawn() {
            let points_m = self.drawn_points_m(lander, path_px, size_px, landing)?;
            let (radius_m, last) = (size_m / frame.scale, (points_m.len() - 1) as f32);
            let length_m: f32 = points_m.array_windows().map(|[a, b]| a.distance(*b)).sum();
            let radius = |index: usize| match self {
                Self::Horn => {
                    (STOUTEST_SHARE * length_m / size_m).clamp(0.15, 0.42)
                        * 1f32.lerp(TIP_SHARE, (index as f32 / last).powf(1.4))
                }
                _ => 0.2,
            };
            let point = |(index, &point_m): (usize, &Vec3)| {
                (inward.transform_point3(point_m) - at_m).extend(radius_m * radius(index))
            };
            shape.points_m = points_m.iter().enumerate().map(point).collect();
        } else {
            let normal = landing.normal;
            let across = Vec3::Y.cross(normal).try_normalize().filter(|_| normal.y.abs() < 0.9);
            let across = across.unwrap_or_else(|| match self {
                Self::Picture(_) => camera.right.reject_from(normal).normalize_or(Vec3::X),
                _ => Vec3::X.reject_from(normal).normalize_or(Vec3::X),
            });
            // Stripes are slices along the shape's y axis, which must therefore lie along the skin.
            let (x, y) = if *self == Self::Pattern(ShapePattern::Stripes) {
                (normal, across)
            } else {
                (across, normal)
            };
            let turn =
                frame.rotation.inverse() * Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y)));
            // A click that is nearly on the middle line means that line.
            at_m.x *= f32::from(at_m.x.abs() * frame.scale > 0.25 * size_m);
            (at_m, shape.turn_deg) = (at_m + turn * shape.at_m, turn_deg_of(turn));
        }
        Ok(Shape { on, bone_m: place.bone_m, at_m, ..shape }.rounded())
    }

    /// Returns a few points along a drawn path. A horn's are as far from the camera as its root is.
    fn drawn_points_m(
        &self,
        lander: &mut Lander,
        path_px: &[Vec2],
        size_px: f32,
        root: Landing,
    ) -> Fallible<Vec<Vec3>> {
        let mut points_m = vec![root.point_m];
        let length_px: f32 = path_px.array_windows().map(|[a, b]| a.distance(*b)).sum();
        if length_px < 0.4 * size_px {
            let along_m = root.normal * size_px * lander.pixel_m(root.point_m);
            points_m.extend([1.5, 3.0].map(|it| root.point_m + along_m * it));
            return Ok(points_m);
        }
        let spans = (length_px / (1.6 * size_px)).round().clamp(2.0, MOST_DRAWN_POINTS - 1.0);
        let mut depth_m = lander.camera.depth_m(root.point_m);
        for span in 1..=spans as u8 {
            let at_px = point_along(path_px, length_px * f32::from(span) / spans);
            if *self == Self::Strap
                && let Some(landing) = lander.land(at_px)?
            {
                depth_m = lander.camera.depth_m(landing.point_m);
            }
            points_m.push(lander.camera.point_m(at_px, depth_m));
        }
        Ok(points_m)
    }
}

fn point_along(path_px: &[Vec2], mut left_px: f32) -> Vec2 {
    for [from, to] in path_px.array_windows() {
        if from.distance(*to) > left_px {
            return from.move_towards(*to, left_px);
        }
        left_px -= from.distance(*to);
    }
    path_px[path_px.len() - 1]
}
