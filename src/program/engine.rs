//! The engine's own WGSL, and how it is joined to a figure's.

use super::outline::{OWN_PREFIX, Outline};
use super::rig_struct::RigStruct;
use crate::rig::{Layout, SEGMENT_TEXELS};
use crate::view::Pass;

macro_rules! wgsl {
    ($($name:literal),+) => {
        concat!($(include_str!(concat!("../../shaders/engine/", $name, ".wgsl"))),+)
    };
}

/// The names that a figure may use.
pub const PROMISED: &[&str] = &[
    "mq_Hit",
    "mq_Surface",
    "mq_phase",
    "mq_Tube",
    "mq_Station",
    "mq_tube",
    "mq_station",
    "mq_rig",
];
/// The engine's functions that only `rig` may call.
pub const RIG_ONLY: &[&str] = &["mq_tube", "mq_station"];
pub const CURVE: &str = wgsl!("curve");

/// What comes before the figure's sources. With `fixed`, the phase and the rig are those for good.
pub fn contract(outline: &Outline, fixed: Option<&Fixed>) -> String {
    let mut text = wgsl!("contract").to_owned();
    let phase = fixed.map(|fixed| format!(" = {:?}", fixed.phase)).unwrap_or_default();
    text +=
        &format!("\n// From 0 to 1 through an animation.\nvar<private> mq_phase: f32{phase};\n");
    if outline.mentions_tubes() {
        text += concat!("\n", wgsl!("contract_rig"));
    }
    match (fixed.and_then(|fixed| fixed.rig.as_ref()), outline.rig_result()) {
        (Some((rig, layout)), _) => {
            text.extend(
                rig.literal(&layout.words).map(|it| format!("\nvar<private> mq_rig = {it};\n")),
            );
        }
        (_, result) => text.extend(result.map(|name| format!("\nvar<private> mq_rig: {name};\n"))),
    }
    text
}

/// One moment of a figure, for a shader that runs without the engine.
pub struct Fixed<'a> {
    pub phase: f32,
    pub rig: Option<(&'a RigStruct, &'a Layout)>,
}

/// Stands in for the engine's functions, so that the figure compiles alone.
pub fn stand_ins(outline: &Outline, reads_buffer: bool) -> String {
    let mut text = String::new();
    if outline.mentions_tubes() {
        text += "\nfn mq_tube(tube: mq_Tube) {}\nfn mq_station(station: mq_Station) {}\n";
    }
    if reads_buffer {
        text += "fn mq_knob_slot(slot: u32) -> vec4u { return vec4u(slot); }\n";
    }
    text
}

/// `mq_figure` and `mq_paint`: the author's hooks, under `prefix`, with any tubes added.
fn hooks(outline: &Outline, prefix: &str, has_rig: bool) -> String {
    let call = |hook: &str, argument: &str, otherwise: &str| {
        if outline.declares(hook) {
            format!("{prefix}{hook}({argument})")
        } else {
            otherwise.into()
        }
    };
    let (shape, painted) =
        (call("shape", "p", "1e9"), call("paint", "hit", "mq_clay(hit.material)"));
    let (field, placed) = if has_rig {
        (format!("mq_with_tubes(p, {shape})"), format!("    hit = mq_on_tubes(hit, {shape});\n"))
    } else {
        (shape, String::new())
    };
    format!(
        "fn mq_figure(p: vec3f) -> f32 {{\n    return {field};\n}}\n\n\
         fn mq_paint(given: mq_Hit) -> mq_Surface {{\n    let p = given.position;\n    \
         var hit = given;\n    hit.rest = p;\n{placed}    return {painted};\n}}\n"
    )
}

/// Everything after the figure's sources, in a program that the engine runs.
pub fn kernels(outline: &Outline, rig: Option<&RigStruct>, knob_loader: &str) -> String {
    let rig_part = match rig {
        Some(rig) => rig.glue() + wgsl!("lay_out", "tube_field"),
        None => stand_ins(outline, false) + "fn mq_load_rig() {}\n",
    };
    let common = wgsl!("tubes", "tube_grid", "clay", "field", "cones", "trace", "shade", "ground");
    [&shared(), knob_loader, &hooks(outline, "", rig.is_some()), &rig_part, common].concat()
}

/// Everything after the sources of an exported rig: its tubes as a table, and `shape` and `paint`
/// in place of the author's own, which have been renamed.
pub fn baked(outline: &Outline, layout: &Layout) -> String {
    let mut segments = layout.segments();
    let count = segments.len();
    segments.resize(count.max(1), Default::default());
    let texel =
        |[a, b, c, d]: &[u32; 4]| format!("    vec4u({a:#x}u, {b:#x}u, {c:#x}u, {d:#x}u),\n");
    let table: String = segments.iter().flatten().map(texel).collect();
    format!(
        "\n// ---- The tubes of this pose\n\n{}\n{}\n{}\n\
         fn shape(p: vec3f) -> f32 {{\n    return mq_figure(p);\n}}\n\n\
         fn paint(hit: mq_Hit) -> mq_Surface {{\n    return mq_paint(hit);\n}}\n\n\
         fn mq_nearby(p: vec3f) -> mq_Nearby {{\n    return mq_Nearby(0u, {count}u, p, 0.0);\n}}\n\n\
         fn mq_listed_segment(entry: u32) -> u32 {{\n    return entry;\n}}\n\n\
         fn mq_segment_texel(segment: u32, texel: u32) -> vec4u {{\n    \
         return mq_segments[segment * {SEGMENT_TEXELS}u + texel];\n}}\n\n\
         const mq_segments = array<vec4u, {}>(\n{table});\n",
        wgsl!("tubes", "tube_field"),
        wgsl!("clay"),
        hooks(outline, OWN_PREFIX, true),
        segments.len() * SEGMENT_TEXELS,
    )
}

/// The kernels that call no figure, and so are compiled once.
pub fn picture_kernels() -> String {
    shared() + wgsl!("edges", "backdrop", "tubes", "tube_grid", "tube_cull")
}

fn shared() -> String {
    let constant = |&pass: &Pass| format!("const mq_pass_{} = {}u;\n", pass.name(), pass as u32);
    Pass::all().iter().map(constant).collect::<String>() + wgsl!("frame")
}
