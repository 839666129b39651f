//! Assembles the engine's WGSL, from `shaders/engine/`, round a figure's sources.
//!
//! The *contract* comes before the sources, and declares the types and functions that authors use.
//! The *hooks* come after them: `mq_figure` and `mq_paint` call the author's `shape` and `paint`,
//! and add any tubes and parts. The kernels come last, and call only the hooks.

use strum::VariantArray;

use super::kernel::Kernel;
use super::parts::{self, LinkedPart};
use super::rig_struct::RigStruct;
use super::source_index::{RigNames, SourceIndex};
use crate::limits;
use crate::program::syntax::engine_names::{BONE_NAMES, GLYPH_ONLY, TUBE_NAMES, WEARER_NAMES};
use crate::program::syntax::listing::OWN_PREFIX;
use crate::rig::{RigLayout, SEGMENT_TEXELS, Segment};
use crate::view::Pass;

/// The function that paints a hit once it has been placed on its tube.
pub const PAINT: &str = "mq_paint_placed";

/// Joins the named files of `shaders/engine/` into one string.
macro_rules! wgsl {
    ($($name:literal),+) => {
        concat!($(include_str!(concat!("../../../shaders/engine/", $name, ".wgsl"))),+)
    };
}

/// Returns whether the sources of any piece mention one of `names`.
fn any_mentions(outlines: &[&SourceIndex], names: &[&str]) -> bool {
    outlines.iter().any(|outline| outline.mentions(names))
}

/// Returns the contract, with only the optional sections that some piece uses. With a `phase`,
/// `mq_phase` is fixed at that value, as an exported shader needs.
pub fn contract(outlines: &[&SourceIndex], phase: Option<f32>) -> String {
    let mut text = wgsl!("contract").to_owned();
    let phase = phase.map(|phase| format!(" = {phase:?}")).unwrap_or_default();
    text += "\n// From 0 to 1 through an animation.\n";
    text += &format!("var<private> mq_phase: f32{phase};\n");
    let uses = |names: &[&str]| any_mentions(outlines, names);
    for (is_wanted, more) in [
        (uses(&["mq_Place"]), wgsl!("contract_ground")),
        (uses(TUBE_NAMES), wgsl!("contract_rig")),
        (uses(GLYPH_ONLY) || uses(&["mq_Canvas"]), wgsl!("contract_glyph")),
        (uses(BONE_NAMES), wgsl!("contract_bones")),
        (uses(WEARER_NAMES) || outlines.len() > 1, wgsl!("contract_host")),
    ] {
        text.extend(["\n", more].into_iter().filter(|_| is_wanted));
    }
    text
}

/// Declares the variables that hold what one piece's rig functions return. With `fixed`, they start
/// with the values in those words.
pub fn rig_variables(outline: &SourceIndex, fixed: Option<(&RigStruct, &[u32])>) -> String {
    let declared = |(names, result): (RigNames, Option<&str>)| {
        Some(format!("\nvar<private> {}: {};\n", names.variable, result?))
    };
    fixed.map_or_else(
        || outline.rigs().into_iter().filter_map(declared).collect(),
        |(rig, words)| rig.declarations(words),
    )
}

/// One pose of a figure, for a shader that runs without the engine.
pub struct FixedPose<'a> {
    pub phase: f32,
    pub rig: Option<&'a RigStruct>,
    pub words: &'a [u32],
}

/// A figure and the parts that it wears.
#[derive(Clone, Copy)]
pub struct WornParts<'a> {
    pub figure: &'a crate::draft::Figure,
    pub parts: &'a [LinkedPart],
    /// The words of the figure's layout, if its pose is fixed.
    pub words: Option<&'a [u32]>,
}

/// Returns empty bodies for the functions that only the interpreter implements, so that the figure
/// compiles as WGSL. With `reads_buffer`, the function that reads the knobs gets one too.
pub fn stand_ins(outlines: &[&SourceIndex], reads_buffer: bool) -> String {
    let mut text = String::new();
    if any_mentions(outlines, TUBE_NAMES) {
        text += "\nfn mq_tube(tube: mq_Tube) {}\nfn mq_station(station: mq_Station) {}\n";
    }
    if any_mentions(outlines, BONE_NAMES) {
        text += "\nfn mq_record_bone(parent: u32, position: vec3f, tip: vec3f, side: vec3f) {}\n\
                 fn mq_record_socket(bone: u32, position: vec3f, up: vec3f, forward: vec3f, scale: f32) {}\n";
    }
    if reads_buffer {
        text += "fn mq_knob_slot(slot: u32) -> vec4u { return vec4u(slot); }\n";
    }
    text
}

/// Returns the budget for loops. It comes before the figure's sources, whose loops call it.
pub fn budget() -> String {
    format!(
        "const mq_iterations_per_call = {}u;\nconst mq_iterations_per_pixel = {}u;\n{}",
        limits::ITERATIONS_PER_CALL,
        limits::ITERATIONS_PER_PIXEL,
        wgsl!("budget")
    )
}

/// Returns the expressions for the distance at `p` and the paint at `hit`. They call the author's
/// functions, or give empty space and clay where those are missing.
fn hook_calls(outline: &SourceIndex, prefix: &str) -> (String, String) {
    let call = |hook: &str, argument: &str, otherwise: &str| {
        let called = outline.declares(hook).then(|| format!("{prefix}{hook}({argument})"));
        called.unwrap_or(otherwise.into())
    };
    (call("shape", "p", "1e9"), call("paint", "hit", "mq_clay(hit.material)"))
}

/// Returns the sketch's own hooks, which call the author's functions apart from the tubes.
fn sketch_hooks(outline: &SourceIndex, has_tubes: bool) -> String {
    let (shape, painted) = hook_calls(outline, "");
    let welded = if has_tubes { "mq_with_tubes(p, shape_m)" } else { "shape_m" };
    format!(
        "fn mq_shape(p: vec3f) -> f32 {{ mq_renew_budget(); return {shape}; }}\n\
         fn mq_welded(p: vec3f, shape_m: f32) -> f32 {{ return {welded}; }}\n\
         fn {PAINT}(hit: mq_Hit) -> mq_Surface {{ mq_renew_budget(); return {painted}; }}\n"
    )
}

/// Returns `mq_figure` and `mq_paint`. The author's functions have `prefix` before their names, and
/// each hook starts with the statements in `opening`.
fn hooks(
    outline: &SourceIndex,
    outfit: WornParts,
    prefix: &str,
    opening: &str,
    has_tubes: bool,
) -> String {
    let (shape, painted) = hook_calls(outline, prefix);
    if !outfit.parts.is_empty() {
        return parts::hooks(outfit.figure, outfit.parts, [shape, painted], opening)
            + &parts::variables(outfit.parts, outfit.words)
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

/// Returns everything that follows the figure's sources, in a program that the engine runs.
pub fn kernels(
    outlines: &[&SourceIndex],
    rig: Option<&RigStruct>,
    outfit: WornParts,
    knob_loader: &str,
) -> String {
    let outline = outlines[0];
    if outline.figure.kind == crate::draft::FigureKind::Ground {
        let kernel = wgsl!("land").to_owned() + &Kernel::Land.entry_wgsl();
        return common_wgsl() + &stand_ins(outlines, false) + &kernel;
    }
    let has_tubes = outlines.len() > 1 || (rig.is_some() && any_mentions(outlines, TUBE_NAMES));
    let rig_part =
        rig.unwrap_or(&RigStruct::default()).loader(0, &parts::load_statements(outfit.parts))
            + if has_tubes { wgsl!("tube_field") } else { "" };
    let field = wgsl!("tubes", "tube_grid", "clay", "field");
    let drawing =
        wgsl!("cones", "rays", "shadow", "samples", "plain", "trace", "shade", "ground", "inspect");
    let sketch = &(sketch_hooks(outline, has_tubes) + wgsl!("sketch_queries", "sketch"));
    let hooks = hooks(outline, outfit, "", "    mq_renew_budget();\n", has_tubes);
    let opening = common_wgsl() + knob_loader + &stand_ins(outlines, false);
    [&opening, &hooks, &rig_part, field, drawing, sketch].concat()
        + &Kernel::FIGURE_KERNELS.map(Kernel::entry_wgsl).concat()
}

/// Returns a `paint` function for an exported figure that has none.
pub fn missing_paint(outline: &SourceIndex) -> String {
    let paint = "\nfn paint(hit: mq_Hit) -> mq_Surface {\n    return mq_clay(0u);\n}\n";
    if outline.declares("paint") { String::new() } else { ["\n", wgsl!("clay"), paint].concat() }
}

/// Returns everything that follows the sources of an exported figure with a rig. That is its tubes
/// as tables, and a new `shape` and `paint`, which call the author's under their changed names.
pub fn baked(outline: &SourceIndex, outfit: WornParts, layout: &RigLayout) -> String {
    let mut segments = layout.segments();
    let count = segments.len();
    segments.resize(count.max(1), Default::default());
    // Each texel has its own table, since compilers handle several small arrays far better than one
    // large one.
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
         fn mq_segments_near(p: vec3f) -> mq_SegmentList {{\n    return mq_SegmentList(0u, {count}u, p, 0.0);\n}}\n\n\
         fn mq_listed_segment(entry: u32) -> u32 {{\n    return entry;\n}}\n\n\
         fn mq_segment_texel(segment: u32, texel: u32) -> vec4u {{\n{cases}    return vec4u();\n}}\n{tables}",
        wgsl!("tubes", "tube_field"),
        wgsl!("clay"),
        hooks(outline, outfit, OWN_PREFIX, "", true),
    )
}

/// Returns the module of the kernels that call no figure, and so are compiled once.
pub fn picture_kernels() -> String {
    let kernels = wgsl!("edges", "backdrop", "tubes", "tube_grid", "tube_cull");
    let lighting = wgsl!("contract", "clay", "rays", "shadow", "samples", "shade", "ground");
    let no_figure = "fn mq_begin() {}\nfn mq_field(p: vec3f) -> f32 { return 0.0; }\n\
                     fn mq_paint(hit: mq_Hit) -> mq_Surface { return mq_clay(0u); }\n";
    let sketching = wgsl!("tube_field", "sketch_queries", "sketch_steps");
    let entry_points = Kernel::SHARED_KERNELS.map(Kernel::entry_wgsl).concat();
    budget() + &common_wgsl() + kernels + lighting + no_figure + sketching + &entry_points
}

/// Returns what every kernel needs: the numbers of the passes, the uniforms and the helpers.
fn common_wgsl() -> String {
    let constant =
        |&pass: &Pass| format!("const mq_pass_{} = {}u;\n", <&str>::from(pass), pass as u32);
    let data_passes = format!(
        "const mq_pass_swatches = {}u;\nconst mq_pass_inks = {}u;\nconst mq_last_material = {}u;\n",
        Pass::SWATCHES,
        Pass::INKS,
        limits::MATERIALS - 1
    );
    let passes: String = Pass::VARIANTS.iter().map(constant).collect();
    passes + &data_passes + wgsl!("uniforms", "invocation", "common")
}
