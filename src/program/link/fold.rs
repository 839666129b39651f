//! Writes knobs as WGSL declarations, and packs their values into the buffer that the live program
//! reads.

use serde::{Deserialize, Serialize};

use crate::draft::Draft;
use crate::knob::curve::{Curve, Knot};
use crate::knob::{Knob, KnobKind, Value};
use crate::limits;
use crate::program::syntax::engine_names::{IS_POSED, knob_type};
use crate::program::syntax::listing::Listing;
use crate::text::one_line;

/// The name of the loader that fills the live knobs.
pub const LOADER: &str = "mq_load_knobs";

/// Which of a draft's two programs is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ProgramMode {
    /// The knobs are constants in the shader.
    Folded,
    /// The knobs are read from the knob buffer.
    Live,
}

/// How one knob reaches the shader.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binding {
    /// The knob is folded: it is a `const`.
    Constant,
    /// The knob is a variable that starts at its value, because naga would refuse a constant.
    Variable,
    /// The knob is a variable that the loader fills from the knob buffer.
    Buffer,
}

/// One `vec4u` of the knob buffer.
pub type KnobSlot = [u32; 4];

/// The first slot of the curves' knots. Before it, slot *n* holds knob *n*, and live literals take
/// the slots that no knob needs.
pub const CURVES_SLOT: usize = limits::KNOBS;
/// The first slot of the layout's words.
pub const RIG_SLOT: usize = CURVES_SLOT + limits::CURVES * limits::CURVE_POINTS;

/// A frame's inputs are the words of the knob buffer, and then the phase, at this index.
pub const PHASE_WORD: usize = 4 * RIG_SLOT + limits::RIG_SCALARS;

/// Returns the comment that opens a listing.
pub fn header(draft: &Draft, mode: ProgramMode) -> String {
    let knobs =
        if mode == ProgramMode::Folded { "folded into constants" } else { "read from a buffer" };
    format!(
        "// {}, from Maquette, with its knobs {knobs}.\n\
         // `shape(p)` is the signed distance. Metres; feet on y = 0; +y up; facing +z.\n\n",
        one_line(&draft.figure.title)
    )
}

/// Appends a declaration of each knob. Of a choice's options it declares only those that are
/// `wanted`, because naga's time grows with the square of their number.
pub fn declare(
    listing: &mut Listing,
    draft: &Draft,
    bindings: &[Binding],
    first_slot: usize,
    wanted: impl Fn(&str) -> bool,
) {
    if draft.knobs().any(|(_, value)| matches!(value, Value::Curve(_))) {
        listing.push_generated(include_str!("../../../shaders/engine/curve.wgsl"));
    }
    for (index, ((knob, value), binding)) in draft.knobs().zip(bindings).enumerate() {
        let (name, type_name) = (&knob.name, knob_type(&knob.kind));
        let set = |keyword| format!("{keyword} {name}: {type_name} = {};\n", literal(knob, value));
        let function = |body: String| format!("fn {name}(x: f32) -> f32 {{\n{body}}}\n");
        let mut text = match (binding, value) {
            (Binding::Buffer, Value::Curve(_)) => function(live_curve(first_slot + index)),
            (_, Value::Curve(curve)) => function(folded_curve(curve)),
            (Binding::Constant, _) => set("const"),
            (Binding::Variable, _) => set("var<private>"),
            (Binding::Buffer, _) => format!("var<private> {name}: {type_name};\n"),
        };
        if Some(index) == draft.figure.clip_knob_index() {
            let is_posed = matches!(value, Value::Clip(_));
            text += &match binding {
                Binding::Constant => format!("const {IS_POSED} = {is_posed};\n"),
                Binding::Variable => format!("var<private> {IS_POSED} = {is_posed};\n"),
                Binding::Buffer => format!("var<private> {IS_POSED}: bool;\n"),
            };
        }
        let options = knob.wgsl_names().into_iter().skip(1).enumerate();
        for (index, option) in options.filter(|(_, option)| wanted(option)) {
            text += &format!("const {option}: u32 = {index};\n");
        }
        listing.push_declared(&text, &knob.declared);
    }
    if draft.figure.clip_knob_index().is_none() && wanted(IS_POSED) {
        listing.push_generated(&format!("const {IS_POSED} = false;\n"));
    }
    listing.push_generated("\n");
}

/// Returns the body of a curve's function, with its knots written out as (x, y, slope).
fn folded_curve(curve: &Curve) -> String {
    let knot = |knot: &Knot| format!("vec3f({:?}, {:?}, {:?})", knot.x, knot.y, knot.slope as f32);
    let knots: Vec<String> = curve.knots().iter().map(knot).collect();
    let mut text = format!("    var a = {0};\n    var b = {0};\n", knots[0]);
    for next in &knots[1..] {
        text += &format!("    if x > b.x {{ a = b; b = {next}; }}\n");
    }
    text + "    return mq_between_knots(a, b, x);\n"
}

/// Returns the body of a curve's function that reads its knots from the buffer. The knob's own
/// `slot` holds the first of their slots, and their number. The loop has a fixed limit too, so that it
/// can be unrolled.
fn live_curve(slot: usize) -> String {
    format!(
        "    let knots = mq_knob_slot({slot}u);\n    \
         var a = bitcast<vec3f>(mq_knob_slot(knots.x).xyz);\n    var b = a;\n    \
         for (var next = 1u; next < {}u && next < knots.y && x > b.x; next++) {{\n        \
         a = b;\n        b = bitcast<vec3f>(mq_knob_slot(knots.x + next).xyz);\n    }}\n    \
         return mq_between_knots(a, b, x);\n",
        limits::CURVE_POINTS
    )
}

/// Returns the loader that every kernel calls first. It ends with the statements `more`.
pub fn loader(draft: &Draft, bindings: &[Binding], first_slot: usize, more: &str) -> String {
    let mut text = format!("fn {LOADER}() {{\n");
    let knobs = draft.figure.knobs.iter().zip(bindings).enumerate();
    for (index, (knob, _)) in knobs.filter(|(_, (_, binding))| **binding == Binding::Buffer) {
        let slot = format!("mq_knob_slot({}u)", first_slot + index);
        let read = match knob.kind {
            KnobKind::Number { .. } => format!("bitcast<f32>({slot}.x)"),
            KnobKind::Integer { .. } => format!("bitcast<i32>({slot}.x)"),
            KnobKind::Toggle => format!("{slot}.x != 0u"),
            KnobKind::Choice { .. } => format!("{slot}.x"),
            KnobKind::Curve { .. } => continue,
            KnobKind::Color => format!("bitcast<vec3f>({slot}.xyz)"),
        };
        text += &format!("    {} = {read};\n", knob.name);
        if Some(index) == draft.figure.clip_knob_index() {
            text += &format!("    {IS_POSED} = {slot}.y != 0u;\n");
        }
    }
    text + more + "}\n"
}

/// Whether a program with these `bindings` declares the knobs of both drafts identically.
pub fn declares_alike(a: &Draft, b: &Draft, bindings: &[Binding]) -> bool {
    let [a, b] = [a, b].map(Draft::holding_its_clips);
    let is_alike = |(index, binding): (usize, &Binding)| {
        let ((a, a_value), (b, b_value)) = (a.knob(index), b.knob(index));
        let is_same_kind = match (&a.kind, &b.kind) {
            (KnobKind::Choice { .. }, KnobKind::Choice { .. }) => {
                a.coded_options() == b.coded_options()
            }
            (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
        };
        // A program knows of a keyed clip only what that plays over.
        let is_same_value = match (a_value, b_value) {
            (Value::Clip(_), Value::Clip(_)) => {
                option_index(a, a_value) == option_index(b, b_value)
            }
            _ => a_value == b_value,
        };
        (&a.name, a.kind.unit()) == (&b.name, b.kind.unit())
            && is_same_kind
            && (*binding == Binding::Buffer || is_same_value)
    };
    a.figure.coded_knob_count() == b.figure.coded_knob_count()
        && bindings.iter().enumerate().all(is_alike)
}

/// Returns the knob buffer's slots for the draft's knobs and curves.
pub fn slots(draft: &Draft) -> Vec<KnobSlot> {
    let mut knots: Vec<KnobSlot> = Vec::new();
    let slot = |(knob, value): (&Knob, &Value)| match value {
        Value::Curve(curve) => {
            let first = CURVES_SLOT + knots.len();
            let slot =
                |knot: &Knot| [knot.x, knot.y, knot.slope, 0.0].map(|n| (n as f32).to_bits());
            knots.extend(curve.knots().iter().map(slot));
            [first as u32, curve.knots().len() as u32, 0, 0]
        }
        Value::Number(number) => [(*number as f32).to_bits(), 0, 0, 0],
        Value::Integer(integer) => [integer.cast_unsigned(), 0, 0, 0],
        Value::Toggle(on) => [u32::from(*on), 0, 0, 0],
        Value::Color(color) => color.linear().extend(0.0).to_array().map(f32::to_bits),
        // The fingerprint tells the caches of poses that the rig will give another layout.
        Value::Clip(clip) => {
            let [low, high] = bytemuck::cast(clip.fingerprint());
            [option_index(knob, value), 1, low, high]
        }
        Value::Text(_) | Value::Other(_) => [option_index(knob, value), 0, 0, 0],
    };
    let mut slots: Vec<KnobSlot> =
        draft.knobs().take(draft.figure.coded_knob_count()).map(slot).collect();
    if !knots.is_empty() {
        slots.resize(CURVES_SLOT, [0; 4]);
        slots.extend(knots);
    }
    slots
}

fn literal(knob: &Knob, value: &Value) -> String {
    match value {
        Value::Color(color) => {
            let [red, green, blue] = color.linear().to_array();
            format!("vec3f({red:?}, {green:?}, {blue:?})")
        }
        Value::Text(_) | Value::Clip(_) | Value::Other(_) => option_index(knob, value).to_string(),
        _ => value.to_string(),
    }
}

/// Returns the position of a choice's value among its options. A keyed clip gives the one that it plays over.
pub fn option_index(knob: &Knob, value: &Value) -> u32 {
    let chosen = match value {
        Value::Text(chosen) => Some(chosen),
        Value::Clip(clip) => clip.over.as_ref(),
        _ => None,
    };
    let is_chosen = |option: &String| chosen.is_some_and(|it| crate::knob::name::same(it, option));
    knob.coded_options().iter().position(is_chosen).unwrap_or(0) as u32
}
