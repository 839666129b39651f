//! The engine's own WGSL, and how it is joined to a figure's.

use strum::VariantArray;

use super::dressing::{self, Part};
use super::kernel::Kernel;
use super::outline::{Outline, RigNames};
use super::rig_struct::RigStruct;
use crate::limits;
use crate::program::syntax::engine_names::{GLYPH_ONLY, OF_A_HOST, OF_BONES, OF_TUBES};
use crate::program::syntax::listing::OWN_PREFIX;
use crate::rig::{Layout, SEGMENT_TEXELS, Segment};
use crate::view::Pass;

/// The function that paints a hit once it has been placed on its tube.
pub const PAINT: &str = "mq_paint_placed";

macro_rules! wgsl {
    ($($name:literal),+) => {
        concat!($(include_str!(concat!("../../../shaders/engine/", $name, ".wgsl"))),+)
    };
}

/// Whether any piece has one of `names`.
fn mention(outlines: &[&Outline], names: &[&str]) -> bool {
    outlines.iter().any(|outline| outline.mentions(names))
}

/// What comes before the sources of every piece. With `phase`, that is so for good.
pub fn contract(outlines: &[&Outline], phase: Option<f32>) -> String {
    let mut text = wgsl!("contract").to_owned();
    let phase = phase.map(|phase| format!(" = {phase:?}")).unwrap_or_default();
    text += "\n// From 0 to 1 through an animation.\n";
    text += &format!("var<private> mq_phase: f32{phase};\n");
    for (is_wanted, more) in [
        (mention(outlines, &["mq_Place"]), wgsl!("contract_ground")),
        (mention(outlines, OF_TUBES), wgsl!("contract_rig")),
        (
            mention(outlines, GLYPH_ONLY) || mention(outlines, &["mq_Canvas"]),
            wgsl!("contract_glyph"),
        ),
        (mention(outlines, OF_BONES), wgsl!("contract_bones")),
        (mention(outlines, OF_A_HOST) || outlines.len() > 1, wgsl!("contract_host")),
    ] {
        text.extend(["\n", more].into_iter().filter(|_| is_wanted));
    }
    text
}

/// What one piece's rigs return. With `fixed`, they have those words for good.
pub fn rig_variables(outline: &Outline, fixed: Option<(&RigStruct, &[u32])>) -> String {
    let declared = |(names, result): (RigNames, Option<&str>)| {
        Some(format!("\nvar<private> {}: {};\n", names.variable, result?))
    };
    fixed.map_or_else(
        || outline.rigs().into_iter().filter_map(declared).collect(),
        |(rig, words)| rig.declarations(words),
    )
}

/// One moment of a figure, for a shader that runs without the engine.
pub struct Fixed<'a> {
    pub phase: f32,
    pub rig: Option<&'a RigStruct>,
    pub words: &'a [u32],
}

/// What a figure has on.
#[derive(Clone, Copy)]
pub struct Outfit<'a> {
    pub figure: &'a crate::draft::Figure,
    pub parts: &'a [Part],
    /// Of its layout, if that is fixed.
    pub words: Option<&'a [u32]>,
}

/// The engine's functions that do nothing in WGSL, so that the figure compiles alone.
pub fn stand_ins(outlines: &[&Outline], reads_buffer: bool) -> String {
    let mut text = String::new();
    if mention(outlines, OF_TUBES) {
        text += "\nfn mq_tube(tube: mq_Tube) {}\nfn mq_station(station: mq_Station) {}\n";
    }
    if mention(outlines, OF_BONES) {
        text += "\nfn mq_record_bone(parent: u32, position: vec3f, tip: vec3f, side: vec3f) {}\n\
                 fn mq_record_socket(bone: u32, position: vec3f, up: vec3f, forward: vec3f, scale: f32) {}\n";
    }
    if reads_buffer {
        text += "fn mq_knob_slot(slot: u32) -> vec4u { return vec4u(slot); }\n";
    }
    text
}

/// It comes before the figure's sources, whose loops call it.
pub fn budget() -> String {
    format!(
        "const mq_turns_a_call = {}u;\nconst mq_turns_a_pixel = {}u;\n{}",
        limits::TURNS_A_CALL,
        limits::TURNS_A_PIXEL,
        wgsl!("budget")
    )
}

/// The distance at `p` and the surface at `hit`, by the author's functions or without them.
fn calls(outline: &Outline, prefix: &str) -> (String, String) {
    let call = |hook: &str, argument: &str, otherwise: &str| {
        let called = outline.declares(hook).then(|| format!("{prefix}{hook}({argument})"));
        called.unwrap_or(otherwise.into())
    };
    (call("shape", "p", "1e9"), call("paint", "hit", "mq_clay(hit.material)"))
}

/// The sketch takes the author's functions apart from the tubes.
fn sketch_hooks(outline: &Outline, has_tubes: bool) -> String {
    let (shape, painted) = calls(outline, "");
    let welded = if has_tubes { "mq_with_tubes(p, shape_m)" } else { "shape_m" };
    format!(
        "fn mq_shape(p: vec3f) -> f32 {{ mq_allow_turns(); return {shape}; }}\n\
         fn mq_welded(p: vec3f, shape_m: f32) -> f32 {{ return {welded}; }}\n\
         fn {PAINT}(hit: mq_Hit) -> mq_Surface {{ mq_allow_turns(); return {painted}; }}\n"
    )
}

/// `mq_figure` and `mq_paint`: the author's hooks, under `prefix`, with any tubes added. Each opens
/// with `opening`.
fn hooks(
    outline: &Outline,
    outfit: Outfit,
    prefix: &str,
    opening: &str,
    has_tubes: bool,
) -> String {
    let (shape, painted) = calls(outline, prefix);
    if !outfit.parts.is_empty() {
        return dressing::hooks(outfit.figure, outfit.parts, [shape, painted], opening)
            + &dressing::variables(outfit.parts, outfit.words)
            + wgsl!("outfit");
    }
    let (field, placed) = if has_tubes {
        (format!("mq_with_tubes(p, {shape})"), format!("    hit = mq_on_tubes(hit, {shape});\n"))
    } else {
        (shape, String::new())
    };
    format!(
        "fn mq_figure(p: vec3f) -> f32 {{\n{opening}    return {field};\n}}\n\n\
         fn mq_paint(given: mq_Hit) -> mq_Surface {{\n{opening}    let p = given.position;\n    \
         var hit = given;\n    hit.rest = p;\n{placed}    return {painted};\n}}\n"
    )
}

/// Everything after the figure's sources, in a program that the engine runs.
pub fn kernels(
    outlines: &[&Outline],
    rig: Option<&RigStruct>,
    outfit: Outfit,
    knob_loader: &str,
) -> String {
    let outline = outlines[0];
    if outline.figure.kind == crate::draft::FigureKind::Ground {
        return shared() + &stand_ins(outlines, false) + wgsl!("land") + &Kernel::Land.entry_wgsl();
    }
    let has_tubes = outlines.len() > 1 || (rig.is_some() && mention(outlines, OF_TUBES));
    let rig_part = rig.unwrap_or(&RigStruct::default()).loader(0, &dressing::loading(outfit.parts))
        + if has_tubes { wgsl!("tube_field") } else { "" };
    let field = wgsl!("tubes", "tube_grid", "clay", "field");
    let drawing =
        wgsl!("cones", "rays", "shadow", "samples", "plain", "trace", "shade", "ground", "inspect");
    let sketch = &(sketch_hooks(outline, has_tubes) + wgsl!("errands", "sketch"));
    let hooks = hooks(outline, outfit, "", "    mq_allow_turns();\n", has_tubes);
    [&shared(), knob_loader, &stand_ins(outlines, false), &hooks, &rig_part, field, drawing, sketch]
        .concat()
        + &Kernel::OF_A_FIGURE.map(Kernel::entry_wgsl).concat()
}

/// A `paint` for an exported figure that has none.
pub fn missing_paint(outline: &Outline) -> String {
    let paint = "\nfn paint(hit: mq_Hit) -> mq_Surface {\n    return mq_clay(0u);\n}\n";
    if outline.declares("paint") { String::new() } else { ["\n", wgsl!("clay"), paint].concat() }
}

/// Everything after the sources of an exported rig: its tubes as a table, and `shape` and `paint`
/// in place of the author's own, which have been renamed.
pub fn baked(outline: &Outline, outfit: Outfit, layout: &Layout) -> String {
    let mut segments = layout.segments();
    let count = segments.len();
    segments.resize(count.max(1), Default::default());
    // A table for each texel, since compilers handle several small arrays far better than one large.
    let (mut cases, mut tables) = (String::new(), String::new());
    for texel in 0..SEGMENT_TEXELS {
        let row = |segment: &Segment| {
            let [a, b, c, d] = segment[texel];
            format!("    vec4u({a:#x}u, {b:#x}u, {c:#x}u, {d:#x}u),\n")
        };
        let (rows, length) = (segments.iter().map(row).collect::<String>(), segments.len());
        tables += &format!("\nconst mq_texels_{texel}_of = array<vec4u, {length}>(\n{rows});\n");
        cases += &format!("    if texel == {texel}u {{ return mq_texels_{texel}_of[segment]; }}\n");
    }
    format!(
        "\n// ---- The tubes of this pose\n\n{}\n{}\n{}\n\
         fn shape(p: vec3f) -> f32 {{\n    return mq_figure(p);\n}}\n\n\
         fn paint(hit: mq_Hit) -> mq_Surface {{\n    return mq_paint(hit);\n}}\n\n\
         fn mq_nearby(p: vec3f) -> mq_Nearby {{\n    return mq_Nearby(0u, {count}u, p, 0.0);\n}}\n\n\
         fn mq_listed_segment(entry: u32) -> u32 {{\n    return entry;\n}}\n\n\
         fn mq_segment_texel(segment: u32, texel: u32) -> vec4u {{\n{cases}    return vec4u();\n}}\n{tables}",
        wgsl!("tubes", "tube_field"),
        wgsl!("clay"),
        hooks(outline, outfit, OWN_PREFIX, "", true),
    )
}

/// The kernels that call no figure, and so are compiled once.
pub fn picture_kernels() -> String {
    let kernels = wgsl!("edges", "backdrop", "tubes", "tube_grid", "tube_cull");
    let lighting = wgsl!("contract", "clay", "rays", "shadow", "samples", "shade", "ground");
    let no_figure = "fn mq_begin() {}\nfn mq_field(p: vec3f) -> f32 { return 0.0; }\n\
                     fn mq_paint(hit: mq_Hit) -> mq_Surface { return mq_clay(0u); }\n";
    let sketching = [lighting, no_figure, wgsl!("tube_field", "errands", "sketch_steps")].concat();
    budget()
        + &shared()
        + kernels
        + &sketching
        + &Kernel::OF_PICTURES.map(Kernel::entry_wgsl).concat()
}

fn shared() -> String {
    let constant =
        |&pass: &Pass| format!("const mq_pass_{} = {}u;\n", <&str>::from(pass), pass as u32);
    let raw = format!(
        "const mq_pass_swatches = {}u;\nconst mq_pass_inks = {}u;\nconst mq_last_material = {}u;\n",
        Pass::SWATCHES,
        Pass::INKS,
        limits::MATERIALS - 1
    );
    Pass::VARIANTS.iter().map(constant).collect::<String>() + &raw + wgsl!("frame")
}
