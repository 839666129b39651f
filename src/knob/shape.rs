//! A *shape* is a solid that an artist adds to a figure, cuts from it, or paints with. Each of its numbers is a
//! *field*, which becomes a knob.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use super::decal::Decal;
use super::{KnobKind, Span, Value, name};
use crate::color::Rgb;

/// Each span of a stroke is drawn as so many straight pieces.
const PIECES_PER_SPAN: u8 = 5;
/// No size or radius is drawn smaller.
pub const LEAST_SIZE_M: f32 = 1e-4;

/// `shaders/engine/shapes.wgsl` has the same numbers for these three enums.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ShapeKind {
    Ball,
    Box,
    Cylinder,
    Cone,
    Ring,
    Stroke,
    /// A box that paints a decal along its y axis.
    Picture,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ShapeEffect {
    #[default]
    Add,
    Cut,
    Paint,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ShapePattern {
    #[default]
    Plain,
    Stripes,
    Spots,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    pub name: String,
    pub kind: ShapeKind,
    /// The socket, bone, landmark or worn part in whose frame its lengths are given.
    pub on: String,
    /// The length of that bone for which `at_m` holds. On a longer bone it lies further along.
    pub bone_m: Option<f32>,
    pub at_m: Vec3,
    pub turn_deg: Vec3,
    /// Its half extents. A stroke has none.
    pub size_m: Vec3,
    /// A stroke's points in the shape's own frame, each with its radius.
    pub points_m: Vec<Vec4>,
    pub does: ShapeEffect,
    /// The width of its weld, or of its paint's edge.
    pub blend_m: f32,
    pub is_mirrored: bool,
    pub is_hidden: bool,
    /// With `None`, it takes the figure's own paint.
    pub color: Option<Rgb>,
    pub gloss: f32,
    pub metal: f32,
    pub glow: f32,
    pub pattern: ShapePattern,
    pub spacing_m: f32,
    /// About how much of the surface the pattern covers.
    pub cover: f32,
    pub picture: Option<Arc<Decal>>,
}

/// The numbers in the variants are axes, but for `Point`'s first, which is the point's index.
#[derive(Clone, Copy, PartialEq)]
pub enum ShapeField {
    Color,
    Gloss,
    Metal,
    Glow,
    Spacing,
    Cover,
    Blend,
    Size(usize),
    At(usize),
    Turn(usize),
    Point(usize, usize),
}

impl ShapeField {
    pub fn name(self) -> String {
        let axis = |axis: usize| ["x", "y", "z", "radius"][axis];
        match self {
            Self::Color => "color".into(),
            Self::Gloss => "gloss".into(),
            Self::Metal => "metal".into(),
            Self::Glow => "glow".into(),
            Self::Spacing => "spacing".into(),
            Self::Cover => "cover".into(),
            Self::Blend => "blend".into(),
            Self::Size(along) => format!("size_{}", axis(along)),
            Self::At(along) => format!("at_{}", axis(along)),
            Self::Turn(about) => format!("turn_{}", axis(about)),
            Self::Point(index, along) => format!("point_{}_{}", index + 1, axis(along)),
        }
    }

    pub fn label(self) -> String {
        match self {
            Self::Color => "Colour".into(),
            Self::Blend => "Weld".into(),
            Self::At(axis) => format!("Position {}", ["x", "y", "z"][axis]),
            _ => name::label(&self.name()),
        }
    }
}

impl Shape {
    /// Makes a shape with all the values that a file may leave out.
    pub fn new(name: String, kind: ShapeKind) -> Self {
        Self {
            name,
            kind,
            on: "Root".into(),
            bone_m: None,
            at_m: Vec3::ZERO,
            turn_deg: Vec3::ZERO,
            size_m: Vec3::splat(0.05),
            points_m: Vec::new(),
            does: if kind == ShapeKind::Picture { ShapeEffect::Paint } else { ShapeEffect::Add },
            blend_m: 0.0,
            is_mirrored: false,
            is_hidden: false,
            color: None,
            gloss: 0.15,
            metal: 0.0,
            glow: 0.0,
            pattern: ShapePattern::Plain,
            spacing_m: 0.05,
            cover: 0.5,
            picture: None,
        }
    }

    /// Whether it has a colour or a picture, and so a finish of its own.
    pub fn has_coat(&self) -> bool {
        self.color.is_some() || self.picture.is_some()
    }

    /// Returns the fields that mean something for this shape, in the order of their knobs.
    pub fn fields(&self) -> Vec<ShapeField> {
        use ShapeField::*;
        let mut fields = Vec::from_iter(self.color.map(|_| Color));
        fields.extend([Gloss, Metal, Glow].into_iter().filter(|_| self.has_coat()));
        fields.extend([Spacing, Cover].into_iter().filter(|_| self.pattern != ShapePattern::Plain));
        fields.push(Blend);
        fields.extend((0..3).map(Size).filter(|_| self.kind != ShapeKind::Stroke));
        fields.extend((0..3).map(At).chain((0..3).map(Turn)));
        fields.extend((0..4 * self.points_m.len()).map(|index| Point(index / 4, index % 4)));
        fields
    }

    fn number(&mut self, field: ShapeField) -> Option<&mut f32> {
        Some(match field {
            ShapeField::Color => return None,
            ShapeField::Gloss => &mut self.gloss,
            ShapeField::Metal => &mut self.metal,
            ShapeField::Glow => &mut self.glow,
            ShapeField::Spacing => &mut self.spacing_m,
            ShapeField::Cover => &mut self.cover,
            ShapeField::Blend => &mut self.blend_m,
            ShapeField::Size(axis) => &mut self.size_m[axis],
            ShapeField::At(axis) => &mut self.at_m[axis],
            ShapeField::Turn(axis) => &mut self.turn_deg[axis],
            ShapeField::Point(index, axis) => &mut self.points_m[index][axis],
        })
    }

    /// Returns the value of each of its [`Self::fields`].
    pub fn values(&self) -> Vec<(ShapeField, Value)> {
        let mut own = self.clone();
        // By way of text, 0.1 stays 0.1 and does not gain the digits of its binary form.
        let widened = |number: &mut f32| Value::Number(number.to_string().parse().unwrap_or(0.0));
        let color = Value::Color(self.color.unwrap_or(Rgb([0; 3])));
        self.fields()
            .into_iter()
            .map(|field| (field, own.number(field).map_or(color.clone(), widened)))
            .collect()
    }

    /// Sets a field, and returns whether the value suits it.
    pub fn set(&mut self, field: ShapeField, value: &Value) -> bool {
        match (field, KnobKind::Color.accept(value), value.as_number()) {
            (ShapeField::Color, Ok(Value::Color(color)), _) => self.color.replace(color).is_some(),
            (_, _, Some(new)) => {
                self.number(field).map(|number| *number = (new as f32).clamp(-1e5, 1e5)).is_some()
            }
            _ => false,
        }
    }

    /// Returns about how far it reaches from its middle.
    pub fn reach_m(&self) -> f32 {
        let of_points = self.points_m.iter().map(|point| point.truncate().length() + point.w);
        of_points.reduce(f32::max).unwrap_or(self.size_m.max_element())
    }

    /// Returns the kind of a field's knob. Its range is in proportion to the shape.
    pub fn knob_kind(&self, field: ShapeField, value: &Value) -> KnobKind {
        let (now, reach_m) =
            (value.as_number().unwrap_or(0.0), f64::from(self.reach_m()).max(0.01));
        let (min, max, unit) = match field {
            ShapeField::Color => return KnobKind::Color,
            ShapeField::Gloss | ShapeField::Metal | ShapeField::Cover => (0.0, 1.0, ""),
            ShapeField::Glow => (0.0, 4.0, ""),
            ShapeField::Blend => (0.0, reach_m, "m"),
            ShapeField::Size(_) | ShapeField::Spacing | ShapeField::Point(_, 3) => {
                (0.001, (3.0 * now).max(reach_m), "m")
            }
            ShapeField::At(_) | ShapeField::Point(..) => {
                (now - 2.0 * reach_m, now + 2.0 * reach_m, "m")
            }
            ShapeField::Turn(_) => (-180.0, 180.0, "deg"),
        };
        let span = Span {
            min: (min.min(now) * 1e3).floor() / 1e3,
            max: (max.max(now) * 1e3).ceil() / 1e3,
        };
        KnobKind::Number { span, step: None, unit: unit.into() }
    }

    /// Returns whether every length that must be above 0 is, after making it so.
    pub fn make_drawable(&mut self) -> bool {
        let radii_m = self.points_m.iter_mut().map(|point| &mut point.w);
        let lengths_m = self.size_m.as_mut().iter_mut().chain(radii_m).chain([&mut self.spacing_m]);
        self.blend_m = self.blend_m.max(0.0);
        lengths_m.map(|it| std::mem::replace(it, it.max(LEAST_SIZE_M))).fold(1.0, f32::min) > 0.0
    }

    /// Multiplies every length but its position.
    #[cfg(feature = "window")]
    pub fn resize(&mut self, factor: f32) {
        self.points_m.iter_mut().for_each(|point| *point *= factor);
        self.size_m *= if self.kind == ShapeKind::Stroke { 1.0 } else { factor };
        self.blend_m *= factor;
        self.spacing_m *= if self.pattern == ShapePattern::Plain { 1.0 } else { factor };
    }

    /// Returns the shape with its lengths to a tenth of a millimetre, and its angles to a tenth of a degree.
    #[cfg(feature = "window")]
    pub fn rounded(mut self) -> Self {
        for field in self.fields() {
            let per_unit = if matches!(field, ShapeField::Turn(_)) { 10.0 } else { 1e4 };
            self.number(field)
                .into_iter()
                .for_each(|it| *it = (*it * per_unit).round() / per_unit + 0.0);
        }
        self.bone_m = self.bone_m.map(|it| ((it * 1e4).round() / 1e4).max(LEAST_SIZE_M));
        self.make_drawable();
        self
    }

    /// Returns how many straight pieces a stroke is drawn as, or 1 for any other shape.
    pub fn solid_count(&self) -> usize {
        (self.points_m.len().saturating_sub(1) * usize::from(PIECES_PER_SPAN)).max(1)
    }

    /// Returns a stroke as a smooth row of points, each with its radius.
    pub fn path_m(&self) -> Vec<Vec4> {
        let point = |index: usize| self.points_m[index.min(self.points_m.len() - 1)];
        let mut path = Vec::from_iter(self.points_m.first().copied());
        for span in 1..self.points_m.len() {
            let [from, to] = [point(span - 1), point(span)];
            let before = if span > 1 { point(span - 2) } else { 2.0 * from - to };
            let after =
                if span + 1 < self.points_m.len() { point(span + 1) } else { 2.0 * to - from };
            path.extend((1..=PIECES_PER_SPAN).map(|piece| {
                let share = f32::from(piece) / f32::from(PIECES_PER_SPAN);
                let bulge = (2.0 * from - before - to).lerp(2.0 * to - after - from, share);
                let smooth = from.lerp(to, share) + 0.5 * share * (1.0 - share) * bulge;
                smooth.with_w(smooth.w.max(0.5 * from.w.min(to.w)))
            }));
        }
        path
    }
}
