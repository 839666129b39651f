//! Writes the WGSL that puts parts on their wearer, and the words that say where they are.
//!
//! A layout's words are, in order: what the wearer's rigs return, whether the wearer is drawn, and
//! for each part its `mq_Placed` and what its rigs return.

use glam::Mat4;

use super::fold::Binding;
use super::name_space::prefix;
use super::rig_struct::{RigStruct, word_at};
use crate::draft::Figure;
use crate::rig::Transform;

/// The size of an `mq_Placed`: a 4 by 3 matrix from the figure's space to the part's, and a scale.
pub const PLACED_WORDS: usize = 13;

/// What linking needs to know of a part that has passed its own check.
pub struct LinkedPart {
    /// The part's index among the figure's pieces.
    pub piece: usize,
    pub rig: RigStruct,
    pub bindings: Vec<Binding>,
    /// The index among the layout's words at which the part's `mq_Placed` starts.
    pub first_word: usize,
    pub has_shape: bool,
    pub has_paint: bool,
    /// The piece whose skin it is fitted to, if that is not the outermost wearer.
    pub rider: Option<usize>,
    /// The piece that wears it, if it is a garment on that piece's `Root`, and not `outermost`.
    pub garment_of: Option<usize>,
}

/// Where the parts' bounds start among the words of a cell of the skip grid.
#[derive(Clone, Copy)]
pub struct BoundsPlace {
    pub first_word: usize,
}

impl LinkedPart {
    pub fn shape_wrapper(&self) -> String {
        prefix(self.piece) + "mq_shape"
    }

    fn paint_wrapper(&self) -> String {
        prefix(self.piece) + "mq_paint"
    }

    /// Returns the name of the `mq_Host` that its wrappers are given.
    fn host(&self) -> String {
        self.rider.map_or("wearer".into(), |rider| format!("rider{rider}"))
    }
}

/// Returns the statements that find the `mq_Host` of each rider who has garments, at the point `p`.
fn rider_hosts(parts: &[LinkedPart]) -> String {
    let riders = parts.iter().filter(|it| parts.iter().any(|other| other.rider == Some(it.piece)));
    let host = |rider: &LinkedPart| {
        let shape =
            if rider.has_shape { rider.shape_wrapper() + "(p, wearer)" } else { "1e9".into() };
        format!(
            "    let rider{0} = mq_wearer_at(p, mq_among_tubes(p, {shape}, {0}u));\n",
            rider.piece
        )
    };
    riders.map(host).collect()
}

/// Returns the words of a part's `mq_Placed`. A part with no placement gets scale 0, which hides
/// it.
pub fn placed_words(placement: Option<&Transform>) -> Vec<u32> {
    let to_part = placement.unwrap_or(&Transform::IDENTITY).inverse().affine();
    let columns = [0, 1, 2, 3].map(|column| Mat4::from(to_part).col(column).truncate().to_array());
    let scale = placement.map_or(0.0, |placement| placement.scale);
    columns.as_flattened().iter().chain([&scale]).map(|number| number.to_bits()).collect()
}

/// Returns the constructor of a part's `mq_Placed`. `number` writes the word at an index.
fn placed(part: &LinkedPart, number: impl Fn(usize) -> String) -> String {
    let numbers = Vec::from_iter((part.first_word..).take(PLACED_WORDS).map(number));
    format!("mq_Placed(mat4x3f({}), {})", numbers[..12].join(", "), numbers[12])
}

/// Declares the variables that say where the parts are, with their values if `words` are given.
pub fn variables(parts: &[LinkedPart], words: Option<&[u32]>) -> String {
    let mut text = String::from("\nvar<private> mq_shows_host = true;\n");
    for part in parts {
        let value = words.map_or(": mq_Placed".into(), |words| {
            format!(" = {}", placed(part, |at| format!("{:?}", f32::from_bits(words[at]))))
        });
        text += &format!("var<private> {}mq_placed{value};\n", prefix(part.piece));
    }
    text
}

/// Returns the statement that reads whether the wearer is drawn, if it has parts.
pub fn shows_host_statement(parts: &[LinkedPart]) -> String {
    let flag = parts.first().map(|first| word_at(first.first_word - 1));
    flag.map(|word| format!("    mq_shows_host = {word} != 0u;\n")).unwrap_or_default()
}

/// Returns the statements that fill those variables, and the parts' rig structs, from the buffer.
pub fn load_statements(parts: &[LinkedPart]) -> String {
    let each = parts.iter().map(|part| {
        let (own, value) =
            (prefix(part.piece), placed(part, |at| format!("bitcast<f32>({})", word_at(at))));
        format!("    {own}mq_placed = {value};\n    {own}mq_load_rig();\n")
    });
    shows_host_statement(parts) + &String::from_iter(each)
}

/// Returns the wrappers round each part's hooks. They take and give the figure's own units.
pub fn wrappers(figure: &Figure, parts: &[LinkedPart]) -> String {
    let mut text = String::new();
    for part in parts {
        let (own, materials) = (prefix(part.piece), &figure.outfit.pieces[part.piece].materials);
        if part.has_shape {
            text += &format!(
                "fn {}(p: vec3f, wearer: mq_Host) -> f32 {{\n    \
                 return mq_distance_without({own}shape(mq_enter(p, wearer, {own}mq_placed)), {own}mq_placed);\n}}\n\n",
                part.shape_wrapper()
            );
        }
        let call = format!("{own}paint(mq_hit_within(hit, wearer, {own}mq_placed))");
        text += &format!(
            "fn {}(hit: mq_Hit, wearer: mq_Host) -> mq_Surface {{\n    \
             return mq_within_materials(mq_look_without({}, {own}mq_placed), {}u, {}u);\n}}\n\n",
            part.paint_wrapper(),
            if part.has_paint { &call } else { "mq_clay(hit.material)" },
            materials.start,
            materials.end - 1
        );
    }
    text
}

/// Returns `mq_figure` for a figure that wears parts. With `skipping`, a part is
/// measured only where the skip grid allows that it may be the nearest piece.
pub fn dressed_field(parts: &[LinkedPart], skipping: Option<BoundsPlace>) -> String {
    let mut shapes = rider_hosts(parts);
    for (index, part) in parts.iter().filter(|part| part.has_shape).enumerate() {
        let put_on = format!(
            "dressed = mq_put_on(dressed, {}u, {}(p, {}));",
            part.piece,
            part.shape_wrapper(),
            part.host()
        );
        let Some(BoundsPlace { first_word }) = skipping else {
            shapes += &format!("    {put_on}\n");
            continue;
        };
        let (word, shift) = (first_word + index / 4, index % 4 * 8);
        if shift == 0 {
            shapes += &format!("    let bounds{word} = mq_skips[mq_skip_cell(p) + {word}u];\n");
        }
        shapes += &format!(
            "    if mq_may_show((bounds{word} >> {shift}u) & 255u, dressed) {{ {put_on} }}\n"
        );
    }
    format!(
        "fn mq_dress(p: vec3f) -> mq_Dressed {{\n    \
         var dressed = mq_begin_dressing(mq_among_tubes(p, mq_shape(p), 0u), mq_shows_host);\n    \
         let wearer = mq_wearer_at(p, dressed.all);\n{shapes}    return dressed;\n}}\n\n\
         fn mq_figure(p: vec3f) -> f32 {{\n    return mq_dress(p).distance_m;\n}}\n\n"
    )
}

/// Returns the statements that lay swinging cloth over its wearer's other garments. Such a part has
/// bones of its own. Where it passes between a garment and the skin, it takes over that garment's hit.
fn cloth_on_top(parts: &[LinkedPart]) -> String {
    let garments = || parts.iter().filter(|it| it.garment_of.is_some() && it.has_shape);
    let lay = |cloth: &LinkedPart| {
        let under =
            garments().filter(|it| it.garment_of == cloth.garment_of && !it.rig.has_bones());
        let is_on = Vec::from_iter(under.map(|it| format!("dressed.piece == {}u", it.piece)));
        let (piece, shape, host) = (cloth.piece, cloth.shape_wrapper(), cloth.host());
        (!is_on.is_empty()).then(|| {
            format!(
                "    if {} {{\n        var probe = mq_Probe(0.0, 1e9);\n        \
                 for (var step = 0; step < mq_probe_steps; step++) {{\n            \
                 probe = mq_probe_on(probe, {shape}(p - probe.depth_m * hit.normal, {host}));\n        }}\n        \
                 if mq_probe_found(probe, {host}) {{\n            \
                 dressed.piece = {piece}u;\n            hit = mq_hit_beneath(hit, probe);\n        }}\n    }}\n",
                is_on.join(" || ")
            )
        })
    };
    garments().filter(|it| it.rig.has_bones()).filter_map(lay).collect()
}

/// Returns `mq_paint` for a figure that wears parts.
pub fn dressed_paint(parts: &[LinkedPart]) -> String {
    let paint = |part: &LinkedPart| {
        let (piece, wrapper, host) = (part.piece, part.paint_wrapper(), part.host());
        format!(
            "    if dressed.piece == {piece}u {{\n        look = {wrapper}(hit, {host});\n    }}\n"
        )
    };
    let paints =
        rider_hosts(parts) + &cloth_on_top(parts) + &String::from_iter(parts.iter().map(paint));
    format!(
        "fn mq_paint(given: mq_Hit) -> mq_Surface {{\n    let p = given.position;\n    \
         var dressed = mq_dress(p);\n    let wearer = mq_wearer_at(p, dressed.all);\n    \
         var hit = mq_hit_on(given, dressed);\n    var look: mq_Surface;\n    \
         if dressed.piece == 0u {{\n        look = mq_paint_placed(hit);\n    }}\n\
         {paints}    return look;\n}}\n"
    )
}
