//! Reads and writes the list `shapes`, of a knob file, a session or a take.

use std::collections::HashSet;

use glam::{Vec3, Vec4};
use ron::value::RawValue;
use serde::Deserialize;

use super::decal::Decal;
use super::shape::{Shape, ShapeEffect, ShapeKind, ShapePattern};
use super::{Value, Values, name};
use crate::color::Rgb;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits;
use crate::ron_file::{RonFile, quoted};

#[derive(Deserialize)]
#[serde(rename = "Shape", deny_unknown_fields)]
struct StoredShape {
    name: String,
    kind: ShapeKind,
    on: Option<String>,
    bone_length: Option<f32>,
    at: Option<[f32; 3]>,
    turn: Option<[f32; 3]>,
    size: Option<[f32; 3]>,
    #[serde(default)]
    points: Vec<[f32; 4]>,
    does: Option<ShapeEffect>,
    blend: Option<f32>,
    #[serde(default)]
    mirror: bool,
    #[serde(default)]
    hidden: bool,
    color: Option<Rgb>,
    gloss: Option<f32>,
    metal: Option<f32>,
    glow: Option<f32>,
    #[serde(default)]
    pattern: ShapePattern,
    spacing: Option<f32>,
    cover: Option<f32>,
    picture: Option<String>,
}

/// Refuses a name that could not begin the names of knobs.
pub fn check_name(name: &str) -> Fallible<()> {
    let is_sound = !name.trim().is_empty()
        && name.len() <= 100
        && !name.contains(|c: char| ".=@".contains(c) || c.is_control());
    is_sound.then_some(()).ok_or_else(|| {
        Diagnostic::error("A shape's name has from 1 to 100 letters, and none of . = @.")
    })
}

impl StoredShape {
    fn checked(self) -> Fallible<Shape> {
        check_name(&self.name)?;
        let usual = Shape::new(self.name, self.kind);
        let mut shape = Shape {
            on: self.on.unwrap_or_else(|| usual.on.clone()),
            bone_m: self.bone_length,
            at_m: self.at.map_or(usual.at_m, Vec3::from),
            turn_deg: self.turn.map_or(usual.turn_deg, Vec3::from),
            size_m: self.size.map_or(usual.size_m, Vec3::from),
            points_m: self.points.into_iter().map(Vec4::from).collect(),
            does: self.does.unwrap_or(usual.does),
            blend_m: self.blend.unwrap_or(usual.blend_m),
            is_mirrored: self.mirror,
            is_hidden: self.hidden,
            color: self.color,
            gloss: self.gloss.unwrap_or(usual.gloss),
            metal: self.metal.unwrap_or(usual.metal),
            glow: self.glow.unwrap_or(usual.glow),
            pattern: self.pattern,
            spacing_m: self.spacing.unwrap_or(usual.spacing_m),
            cover: self.cover.unwrap_or(usual.cover),
            picture: self
                .picture
                .map(|digits| Decal::from_base64(&digits).map(Into::into))
                .transpose()?,
            ..usual
        };
        let singles =
            [shape.blend_m, shape.gloss, shape.metal, shape.glow, shape.spacing_m, shape.cover];
        let vectors =
            [shape.at_m, shape.turn_deg, shape.size_m].into_iter().flat_map(|it| it.to_array());
        let mut numbers = vectors
            .chain(singles)
            .chain(shape.bone_m)
            .chain(shape.points_m.iter().flat_map(Vec4::to_array));
        let (is_finite, most) = (numbers.all(|it| it.abs() <= 1e5), limits::STROKE_POINTS);
        let points = if shape.kind == ShapeKind::Stroke { 2..=most } else { 0..=0 };
        let is_picture = shape.kind == ShapeKind::Picture;
        let fault = match () {
            _ if !is_finite => "has a number that is NaN (not a number), or over 100,000".into(),
            _ if shape.blend_m < 0.0 => "has a `blend` below 0".into(),
            _ if !shape.make_drawable() || shape.bone_m.is_some_and(|it| it < 1e-6) => {
                "has a size, a radius or a spacing of 0 or less. Each must be above 0".into()
            }
            _ if !points.contains(&shape.points_m.len()) => format!("is wrong: a stroke has from 2 to {most} `points`, and no other kind has any"),
            _ if is_picture != shape.picture.is_some() || (is_picture && shape.does != ShapeEffect::Paint) => {
                "is wrong: the kind `picture` needs a `picture` and can only paint, and no other kind has one".into()
            }
            _ if shape.does == ShapeEffect::Paint && !shape.has_coat() => "paints, and so needs a `color`".into(),
            _ => return Ok(shape),
        };
        let fault: String = fault;
        Err(Diagnostic::error(format!("The shape `{}` {fault}.", shape.name)))
    }
}

fn too_many() -> String {
    format!(
        "A figure may have at most {} shapes, of which {} may be pictures.",
        limits::SHAPES,
        limits::DECALS
    )
}

/// Refuses more shapes or pictures than a figure may have.
pub fn check_count<'a>(shapes: impl Iterator<Item = &'a Shape> + Clone) -> Result<(), String> {
    let decals = shapes.clone().filter(|it| it.picture.is_some()).count();
    (shapes.count() <= limits::SHAPES && decals <= limits::DECALS)
        .then_some(())
        .ok_or_else(too_many)
}

/// Reads a list, and returns it after the shapes that are `inherited`.
pub fn read(
    file: RonFile,
    stored: &[&RawValue],
    mut inherited: Vec<Shape>,
) -> Fallible<Vec<Shape>> {
    let mut names: HashSet<String> =
        inherited.iter().map(|shape| name::canonical(&shape.name)).collect();
    let mut decals = 0;
    for raw in stored {
        let shape = file
            .parse::<StoredShape>(raw)?
            .checked()
            .map_err(|error| error.or_at(&file.place(raw)))?;
        decals += usize::from(shape.picture.is_some());
        if !names.insert(name::canonical(&shape.name)) {
            return Err(file
                .place(raw)
                .error(format!("Two shapes are called `{}`. Rename one.", shape.name)));
        } else if names.len() > limits::SHAPES || decals > limits::DECALS {
            return Err(file.place(raw).error(too_many()));
        }
        inherited.push(shape);
    }
    Ok(inherited)
}

/// Moves each of `values` that is for a field of one of `shapes` into that shape.
pub fn fold_in(shapes: &mut [Shape], values: &mut Values) {
    let by_name: std::collections::HashMap<_, _> =
        shapes.iter().map(|it| name::canonical(&it.name)).zip(0..).collect();
    values.retain(|written, value| {
        let name::QualifiedName { part, own } = name::QualifiedName::parse(written);
        let Some(&index) = part.and_then(|part| by_name.get(&name::canonical(part))) else {
            return true;
        };
        let shape: &mut Shape = &mut shapes[index];
        let field = shape.fields().into_iter().find(|field| name::same(&field.name(), own));
        let is_taken = field.is_some_and(|field| shape.set(field, value));
        shape.make_drawable();
        !is_taken
    });
}

/// Returns the field `shapes`, with one shape on each line. `depth` is the indentation of its first line.
pub fn to_ron(shapes: &[Shape], depth: usize) -> String {
    let indent = "    ".repeat(depth);
    let lines = shapes.iter().map(|shape| format!("{indent}    {},\n", line(shape)));
    format!("shapes: [\n{}{indent}]", String::from_iter(lines))
}

fn line(shape: &Shape) -> String {
    let texts = |shape: &Shape| {
        let tuple = |numbers: &[f32]| {
            format!("({})", Vec::from_iter(numbers.iter().map(f32::to_string)).join(", "))
        };
        let points = shape.points_m.iter().map(|point| tuple(point.as_ref()));
        [
            ("on", quoted(&shape.on)),
            ("bone_length", shape.bone_m.map(|it| format!("{it:?}")).unwrap_or_default()),
            ("at", tuple(shape.at_m.as_ref())),
            ("turn", tuple(shape.turn_deg.as_ref())),
            ("size", tuple(shape.size_m.as_ref())),
            ("points", format!("[{}]", Vec::from_iter(points).join(", "))),
            ("does", <&str>::from(shape.does).into()),
            ("blend", format!("{:?}", shape.blend_m)),
            ("mirror", shape.is_mirrored.to_string()),
            ("hidden", shape.is_hidden.to_string()),
            ("color", shape.color.map(|it| Value::Color(it).to_string()).unwrap_or_default()),
            ("gloss", format!("{:?}", shape.gloss)),
            ("metal", format!("{:?}", shape.metal)),
            ("glow", format!("{:?}", shape.glow)),
            ("pattern", <&str>::from(shape.pattern).into()),
            ("spacing", format!("{:?}", shape.spacing_m)),
            ("cover", format!("{:?}", shape.cover)),
            ("picture", shape.picture.as_ref().map(|it| quoted(&it.base64)).unwrap_or_default()),
        ]
    };
    let stated = texts(shape).into_iter().zip(texts(&Shape::new(String::new(), shape.kind)));
    let stated = stated
        .filter(|(own, usual)| own != usual)
        .map(|((name, text), _)| format!(", {name}: {text}"));
    format!(
        "(name: {}, kind: {}{})",
        quoted(&shape.name),
        <&str>::from(shape.kind),
        String::from_iter(stated)
    )
}
