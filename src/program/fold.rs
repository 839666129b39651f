//! Knobs as WGSL declarations, and as the buffer that the live program reads.

use super::listing::Listing;
use super::{Binding, Mode};
use crate::draft::Draft;
use crate::knob::{Kind, Knob, Value};
use crate::text::one_line;

/// One `vec4u` of the knob buffer.
pub type Slot = [u32; 4];

pub fn header(draft: &Draft, mode: Mode) -> String {
    let knobs = if mode == Mode::Folded { "folded into constants" } else { "read from a buffer" };
    format!(
        "// {}, from Maquette, with its knobs {knobs}.\n\
         // `shape(p)` is the signed distance. Metres; feet on y = 0; +y up; facing +z.\n\n",
        one_line(&draft.figure.title)
    )
}

pub(super) fn declare(listing: &mut Listing, draft: &Draft, bindings: &[Binding]) {
    for ((knob, value), binding) in draft.knobs().zip(bindings) {
        let (name, type_name) = (&knob.name, type_name(&knob.kind));
        let mut text = match binding {
            Binding::Constant => format!("const {name}: {type_name} = {};\n", literal(knob, value)),
            Binding::Variable => {
                format!("var<private> {name}: {type_name} = {};\n", literal(knob, value))
            }
            Binding::Buffer => format!("var<private> {name}: {type_name};\n"),
        };
        for (index, option) in knob.wgsl_names().iter().skip(1).enumerate() {
            text += &format!("const {option}: u32 = {index};\n");
        }
        listing.push_declared(&text, &knob.declared);
    }
    listing.push_generated("\n");
}

/// The function with which every kernel fills the live knobs.
pub fn loader(draft: &Draft, bindings: &[Binding]) -> String {
    let mut text = String::from("fn mq_load_knobs() {\n");
    let knobs = draft.figure.knobs.iter().zip(bindings).enumerate();
    for (index, (knob, _)) in knobs.filter(|(_, (_, binding))| **binding == Binding::Buffer) {
        let slot = format!("mq_knobs[mq_zero + {index}u]");
        let read = match knob.kind {
            Kind::Number { .. } => format!("bitcast<f32>({slot}.x)"),
            Kind::Integer { .. } => format!("bitcast<i32>({slot}.x)"),
            Kind::Toggle => format!("{slot}.x != 0u"),
            Kind::Choice { .. } => format!("{slot}.x"),
            Kind::Color => format!("bitcast<vec3f>({slot}.xyz)"),
        };
        text += &format!("    {} = {read};\n", knob.name);
    }
    text + "}\n"
}

pub fn slots(draft: &Draft) -> Vec<Slot> {
    let slot = |(knob, value): (&Knob, &Value)| match value {
        Value::Number(number) => [(*number as f32).to_bits(), 0, 0, 0],
        Value::Integer(integer) => [integer.cast_unsigned(), 0, 0, 0],
        Value::Toggle(on) => [u32::from(*on), 0, 0, 0],
        Value::Color(color) => color.linear().extend(0.0).to_array().map(f32::to_bits),
        Value::Text(_) | Value::Other(_) => [option_index(knob, value), 0, 0, 0],
    };
    draft.knobs().map(slot).collect()
}

fn type_name(kind: &Kind) -> &'static str {
    match kind {
        Kind::Number { .. } => "f32",
        Kind::Integer { .. } => "i32",
        Kind::Toggle => "bool",
        Kind::Choice { .. } => "u32",
        Kind::Color => "vec3f",
    }
}

fn literal(knob: &Knob, value: &Value) -> String {
    match value {
        Value::Color(color) => {
            let [red, green, blue] = color.linear().to_array();
            format!("vec3f({red:?}, {green:?}, {blue:?})")
        }
        Value::Text(_) | Value::Other(_) => option_index(knob, value).to_string(),
        Value::Number(_) | Value::Integer(_) | Value::Toggle(_) => value.to_string(),
    }
}

fn option_index(knob: &Knob, value: &Value) -> u32 {
    match (&knob.kind, value) {
        (Kind::Choice { options }, Value::Text(chosen)) => {
            options.iter().position(|option| option == chosen).unwrap_or(0) as u32
        }
        _ => 0,
    }
}
