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

/// Returns the statements that fill those variables, and the parts' rig structs, from the buffer.
pub fn load_statements(parts: &[LinkedPart]) -> String {
    let flag = parts.first().map(|first| word_at(first.first_word - 1));
    let shown = flag.map(|word| format!("    mq_shows_host = {word} != 0u;\n"));
    let each = parts.iter().map(|part| {
        let (own, value) =
            (prefix(part.piece), placed(part, |at| format!("bitcast<f32>({})", word_at(at))));
        format!("    {own}mq_placed = {value};\n    {own}mq_load_rig();\n")
    });
    shown.into_iter().chain(each).collect()
}

/// Returns `mq_figure` and `mq_paint` for a figure that wears parts. `shape` and `paint` are the
/// calls of the wearer's hooks, and the statements `opening` run before each sample of the field.
pub fn wrappers(
    figure: &Figure,
    parts: &[LinkedPart],
    [shape, paint]: [String; 2],
    opening: &str,
) -> String {
    let (mut shapes, mut paints) = (String::new(), String::new());
    for LinkedPart { piece, has_shape, has_paint, .. } in parts {
        let (own, materials) = (prefix(*piece), &figure.outfit.pieces[*piece].materials);
        if *has_shape {
            shapes += &format!(
                "    dressed = mq_put_on(dressed, {piece}u, {own}mq_placed, {own}shape(mq_enter(p, dressed.all, {own}mq_placed)));\n"
            );
        }
        let call = format!("{own}paint(mq_hit_within(hit, dressed.all, {own}mq_placed))");
        let look = if *has_paint { &call } else { "mq_clay(hit.material)" };
        paints += &format!(
            "    if dressed.piece == {piece}u {{\n        look = mq_look_without({look}, {own}mq_placed, {}u, {}u);\n    }}\n",
            materials.start,
            materials.end - 1
        );
    }
    format!(
        "fn mq_dress(p: vec3f) -> mq_Dressed {{\n{opening}    \
         var dressed = mq_begin_dressing(mq_among_tubes(p, {shape}), mq_shows_host);\n{shapes}    return dressed;\n}}\n\n\
         fn mq_figure(p: vec3f) -> f32 {{\n    return mq_dress(p).distance_m;\n}}\n\n\
         fn mq_paint(given: mq_Hit) -> mq_Surface {{\n    let dressed = mq_dress(given.position);\n    \
         let hit = mq_hit_on(given, dressed);\n    var look: mq_Surface;\n    \
         if dressed.piece == 0u {{\n        look = {paint};\n        look.material = min(look.material, {}u);\n    }}\n\
         {paints}    return look;\n}}\n",
        figure.outfit.pieces[0].materials.end - 1
    )
}
