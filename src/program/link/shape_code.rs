//! Spells out the shapes that were made by hand as WGSL, with a function for each, under its own name.
//!
//! A shape's function takes a `vec4f`: the point in the frame of its place, and that frame's scale.

use glam::{UVec2, Vec3};
use indexmap::IndexMap;

use super::layers;
use crate::draft::Figure;
use crate::draft::outfit::ROOT;
use crate::knob::decal::Decal;
use crate::knob::shape::{Shape, ShapeEffect, ShapeKind, ShapePattern};
use crate::rig::{PlacedShape, Transform};
use crate::text::one_line;

/// The library file that a source of shapes needs.
#[cfg(feature = "window")]
pub const LIBRARY: &str = "lib/sculpt.wgsl";
/// A decal in a shader is a table, and so is scaled down to this.
const TABLE_PX: u32 = 64;

struct ShapeWriter<'a> {
    /// What starts the names of the library's functions, and of those that are written.
    library: &'a str,
    own: &'a str,
    /// The name of each function that has been written, by the index of its shape.
    names: IndexMap<usize, String>,
    functions: String,
    /// The variable that holds the point in each place, with that place's name and frame.
    places: Vec<(String, String, Transform)>,
    field: String,
    paint: String,
}

fn vector(numbers: &[f32]) -> String {
    let numbers =
        Vec::from_iter(numbers.iter().map(|it| format!("{:?}", (it * 1e6).round() / 1e6 + 0.0)));
    format!("vec{}f({})", numbers.len(), numbers.join(", "))
}

/// Returns `prefix` and then `name` as an identifier, with a number if that is taken.
fn identifier<'a>(
    prefix: &str,
    name: &str,
    taken: impl Iterator<Item = &'a String> + Clone,
) -> String {
    let plain =
        String::from_iter(name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }));
    crate::session::unused_name(&format!("{prefix}{plain}"), "_", |name| {
        taken.clone().any(|it| it == name)
    })
}

impl<'a> ShapeWriter<'a> {
    fn new(library: &'a str, own: &'a str) -> Self {
        let (names, functions, places, field, paint) = Default::default();
        Self { library, own, names, functions, places, field, paint }
    }

    fn own_point(&self, shape: &Shape, place: &str) -> String {
        format!(
            "{}placed({place}.xyz, {}, {})",
            self.library,
            vector(shape.at_m.as_ref()),
            vector(shape.turn_deg.as_ref())
        )
    }

    /// Writes a shape's function, unless its twin has, and returns its name.
    fn function(&mut self, PlacedShape { index, shape, .. }: &PlacedShape) -> String {
        if let Some(name) = self.names.get(index) {
            return name.clone();
        }
        let (library, name) =
            (self.library, identifier(self.own, &shape.name, self.names.values()));
        let distance = match shape.kind {
            ShapeKind::Stroke => {
                let piece = |ends: &[glam::Vec4]| {
                    format!(
                        "    d = min(d, {library}stroke(p, {}, {}));\n",
                        vector(ends[0].as_ref()),
                        vector(ends[1].as_ref())
                    )
                };
                format!(
                    "    var d = 1e9;\n{}",
                    String::from_iter(shape.path_m().windows(2).map(piece))
                )
            }
            kind => {
                let solid =
                    <&str>::from(if kind == ShapeKind::Picture { ShapeKind::Box } else { kind });
                format!("    let d = {library}{solid}(p, {});\n", vector(shape.size_m.as_ref()))
            }
        };
        self.functions += &format!(
            "// “{}”, on {}.\nfn {name}(place: vec4f) -> f32 {{\n    let p = {};\n{distance}    return place.w * d;\n}}\n\n",
            one_line(&shape.name),
            one_line(&shape.on),
            self.own_point(shape, "place")
        );
        self.names.insert(*index, name.clone());
        name
    }

    /// Returns the expression of the point in a shape's place.
    fn place(&mut self, placed: &PlacedShape) -> String {
        let known = self
            .places
            .iter()
            .find(|(_, on, frame)| (on, frame) == (&placed.shape.on, &placed.frame));
        let name = known.map(|it| it.0.clone()).unwrap_or_else(|| {
            let name = identifier("on_", &placed.shape.on, self.places.iter().map(|it| &it.0));
            self.places.push((name.clone(), placed.shape.on.clone(), placed.frame));
            name
        });
        if placed.is_twin { format!("({name} * vec4f(-1.0, 1.0, 1.0, 1.0))") } else { name }
    }

    fn add(&mut self, placed: &PlacedShape, picture: Option<&Decal>) {
        let (shape, library, function, place) =
            (&placed.shape, self.library, self.function(placed), self.place(placed));
        let weld = if shape.blend_m == 0.0 {
            "0.0".into()
        } else {
            format!("{:?} * {place}.w", shape.blend_m)
        };
        let step = |solid: &str| match shape.does {
            ShapeEffect::Paint => String::new(),
            does => format!("    d = {library}{}(d, {solid}, {weld});\n", <&str>::from(does)),
        };
        self.field += &step(&format!("{function}({place})"));

        let depth = match shape.does {
            ShapeEffect::Add => "d - solid",
            ShapeEffect::Cut => "-d - solid",
            ShapeEffect::Paint => "-solid",
        };
        let mut share = format!("{library}share({depth}, {weld}, hit.pixel_m)");
        if shape.pattern != ShapePattern::Plain {
            let (pattern, point) = (<&str>::from(shape.pattern), self.own_point(shape, &place));
            share += &format!(
                "\n        * {library}share({place}.w * {library}{pattern}({point}, {:?}, {:?}), 0.0, hit.pixel_m)",
                shape.spacing_m, shape.cover
            );
        }
        let (mut color, mut before) =
            (shape.color.map(|it| vector(it.linear().as_ref())), String::new());
        if let Some(picture) = picture {
            before = self.decal(placed, picture, &function, &place);
            (color, share) = (Some("seen.rgb".into()), share + " * seen.a");
        }
        let finish = vector(&[shape.gloss, shape.metal, shape.glow]);
        let coat =
            color.map(|color| format!("{library}coat({color}, {finish}, {}u)", placed.material));
        let coat = coat.or((shape.does == ShapeEffect::Add).then(|| "own".into()));
        self.paint += &format!("\n    solid = {function}({place});\n{before}");
        self.paint.extend(
            coat.map(|coat| format!("    look = {library}over(look, {coat},\n        {share});\n")),
        );
        self.paint += &step("solid");
    }

    /// Writes a picture's table, and returns the statements that read it into `seen`.
    fn decal(
        &mut self,
        placed: &PlacedShape,
        picture: &Decal,
        function: &str,
        place: &str,
    ) -> String {
        let (library, size_px) = (self.library, picture.size_px.min(UVec2::splat(TABLE_PX)));
        if !placed.is_twin {
            let whole = image::RgbaImage::from_raw(
                picture.size_px.x,
                picture.size_px.y,
                picture.rgba.clone(),
            )
            .unwrap_or_default();
            let small = crate::knob::decal::scaled(whole, size_px);
            let row = |row: image::buffer::Pixels<image::Rgba<u8>>| {
                format!(
                    "    {}\n",
                    String::from_iter(row.map(|it| format!("{:#x}u,", u32::from_le_bytes(it.0))))
                )
            };
            self.functions += &format!(
                "const {function}_table = array(\n{});\n\n",
                String::from_iter(small.rows().map(row))
            );
        }
        let words = ["x", "y", "z", "w"]
            .map(|it| format!("{function}_table[near.indexes.{it}]"))
            .join(", ");
        format!(
            "    if solid < hit.pixel_m + {:?} {{\n        let near = {library}pixels({}, {}, vec2u({}u, {}u), dot(hit.normal, {}));\n        \
             seen = {library}filtered(vec4u({words}), near.weights);\n    }}\n",
            placed.shape.blend_m * placed.frame.scale,
            self.own_point(&placed.shape, place),
            vector(placed.shape.size_m.as_ref()),
            size_px.x,
            size_px.y,
            vector(placed.outward().transform_vector3(Vec3::Y).as_ref())
        )
    }

    /// Returns all the code, with two functions of these names. `point` gives the expression for a place's variable.
    fn finish(
        self,
        [field, paint]: [&str; 2],
        mut point: impl FnMut(&str, &Transform) -> String,
    ) -> String {
        let line = |(name, on, frame): &(String, String, Transform)| {
            let is_root = on == ROOT && *frame == Transform::IDENTITY;
            format!(
                "    let {name} = {};\n",
                if is_root { "vec4f(p, 1.0)".into() } else { point(on, frame) }
            )
        };
        let places = String::from_iter(self.places.iter().map(line));
        let seen = if self.paint.contains("seen.a") { "    var seen: vec4f;\n" } else { "" };
        format!(
            "{}// Adds and cuts the shapes in their order. `under` is the distance without them.\n\
             fn {field}(p: vec3f, under: f32) -> f32 {{\n{places}    var d = under;\n{}    return d;\n}}\n\n\
             // Colours each shape where it makes the surface, or paints it. `own` is the paint without them.\n\
             fn {paint}(hit: mq_Hit, under: f32, own: mq_Surface) -> mq_Surface {{\n    let p = hit.position;\n{places}    \
             var d = under;\n    var look = own;\n    var solid: f32;\n{seen}{}    return look;\n}}\n",
            self.functions, self.field, self.paint
        )
    }
}

/// Returns what an exported shader has in place of the engine's texture of shapes.
pub fn baked(shapes: &[PlacedShape], figure: &Figure) -> String {
    let mut writer = ShapeWriter::new("mq_sculpt_", "mq_hand_");
    shapes
        .iter()
        .for_each(|it| writer.add(it, figure.outfit.shapes[it.index].shape.picture.as_deref()));
    let code = writer.finish(["mq_with_shapes", "mq_paint_shapes"], |_, frame| {
        let numbers =
            Vec::from_iter(layers::place_numbers(frame).iter().map(|it| format!("{it:?}")));
        format!("vec4f(mat4x3f({}) * vec4f(p, 1.0), {:?})", numbers.join(", "), frame.scale)
    });
    format!(
        "\n// ---- lib/sculpt.wgsl\n\n{}\n// ---- The shapes that were made by hand\n\n{code}\n\
         fn mq_is_near_a_shape(hit: mq_Hit) -> bool {{\n    return true;\n}}\n",
        layers::sculpt_library()
    )
}

/// Returns a source that draws these shapes, and the `places` that its knob file must list. If the figure
/// `is_alone`, and has nothing under them, the source has a plain `shape` and `paint`.
#[cfg(feature = "window")]
pub fn as_source(shapes: &[&PlacedShape], is_alone: bool) -> (String, Vec<String>) {
    use crate::program::syntax::engine_names::{IN_PLACE, REPAINT, RESHAPE};
    let (mut writer, mut places) = (ShapeWriter::new("sculpt_", "sculpted_"), Vec::new());
    shapes.iter().for_each(|it| writer.add(it, None));
    let mut code = writer.finish(
        if is_alone { ["with_shapes", "paint_shapes"] } else { [RESHAPE, REPAINT] },
        |on, _| {
            places.push(on.to_owned());
            format!("{IN_PLACE}({}u, p)", places.len() - 1)
        },
    );
    if is_alone {
        code += "\nfn shape(p: vec3f) -> f32 {\n    return with_shapes(p, 1e9);\n}\n\nfn paint(hit: mq_Hit) -> mq_Surface {\n    \
                 return paint_shapes(hit, 1e9, sculpt_coat(vec3f(0.5, 0.42, 0.35), vec3f(0.12, 0.0, 0.0), 0u));\n}\n";
    }
    let header = "// Each shape's function takes the point in the frame of its place, with that frame's scale in w.\n\n";
    (header.to_owned() + &code, places)
}
