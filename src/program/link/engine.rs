//! Assembles the engine's WGSL, from `shaders/engine/`, round a figure's sources.
//!
//! The contract's declarations come before the sources: they are the types and functions that
//! authors use. The *wrappers* come after the sources, and call the author's `shape` and `paint`.
//! `mq_figure` and `mq_paint` call those, and add any tubes and parts. The kernels come last. *Clay*
//! is the plain surface of a figure that has no `paint`.

use strum::VariantArray;

use super::kernel::Kernel;
use super::layers::{self, Layers};
use super::parts::{self, LinkedPart};
use super::rig_struct::{self, RigStruct};
use super::shape_code;
use super::source_index::{RigNames, SourceIndex};
use crate::limits;
use crate::program::syntax::engine_names::{
    BONE_NAMES, GLYPH_ONLY, IN_PLACE, POSED, TUBE_NAMES, WEARER_NAMES,
};
use crate::program::syntax::listing::OWN_PREFIX;
use crate::rig::{RigLayout, SEGMENT_TEXELS, Segment};
use crate::view::Pass;

/// The wrapper that only calls the author's `paint`. Its `mq_Hit` must be complete already,
/// including the members that say where on a tube it is.
pub const PAINT: &str = "mq_paint_placed";

/// The wrapper that only calls the wearer's `shape`.
pub const SHAPE: &str = "mq_shape";

/// Returns the names of the wrappers round each piece's `shape`, from the wearer's on. They call nothing
/// that only a GPU can run, and optimized code can take their place.
pub fn shape_wrappers(parts: &[LinkedPart]) -> Vec<String> {
    let of_parts = parts.iter().filter(|part| part.has_shape).map(LinkedPart::shape_wrapper);
    [SHAPE.into()].into_iter().chain(of_parts).collect()
}

/// Joins the named files of `shaders/engine/` into one string.
macro_rules! wgsl {
    ($($name:literal),+) => {
        concat!($(include_str!(concat!("../../../shaders/engine/", $name, ".wgsl"))),+)
    };
}

/// Returns whether the sources of any piece mention one of `names`.
fn any_mentions(indexes: &[&SourceIndex], names: &[&str]) -> bool {
    indexes.iter().any(|sources| sources.mentions(names))
}

/// Returns the contract's declarations, with only the optional sections that some piece uses. With
/// a `phase`, `mq_phase` is fixed at that value, as an exported shader needs.
pub fn contract(indexes: &[&SourceIndex], phase: Option<f32>) -> String {
    let mut text = wgsl!("contract").to_owned();
    let phase = phase.map(|phase| format!(" = {phase:?}")).unwrap_or_default();
    text += "\n// From 0 to 1 through an animation.\n";
    text += &format!("var<private> mq_phase: f32{phase};\n");
    let uses = |names: &[&str]| any_mentions(indexes, names);
    for (is_wanted, more) in [
        (uses(&["mq_Place"]), wgsl!("contract_ground")),
        (uses(TUBE_NAMES), wgsl!("contract_rig")),
        (uses(GLYPH_ONLY) || uses(&["mq_Canvas"]), wgsl!("contract_glyph")),
        (uses(BONE_NAMES), wgsl!("contract_bones")),
        (uses(&[POSED]), wgsl!("contract_posed")),
        (uses(WEARER_NAMES) || indexes.len() > 1, wgsl!("contract_host")),
    ] {
        text.extend(["\n", more].into_iter().filter(|_| is_wanted));
    }
    text
}

/// Declares the variables that hold what one piece's rig functions return. With `fixed`, they start
/// with the values in those words.
pub fn rig_variables(sources: &SourceIndex, fixed: Option<(&RigStruct, &[u32])>) -> String {
    let declared = |(names, result): (RigNames, Option<String>)| {
        Some(format!("\nvar<private> {}: {};\n", names.variable, result?))
    };
    fixed.map_or_else(
        || sources.rigs().into_iter().filter_map(declared).collect(),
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
/// It also declares `mq_in_place`, whose frames are compiled in if the layout's `words` are given.
pub fn stubs(indexes: &[&SourceIndex], reads_buffer: bool, words: Option<&[u32]>) -> String {
    let (mut text, places) = (String::new(), indexes[0].figure.settings.places.len());
    if places > 0 || any_mentions(indexes, &[IN_PLACE]) {
        text += &layers::in_place(places, words);
    }
    if any_mentions(indexes, TUBE_NAMES) {
        text += "\nfn mq_tube(tube: mq_Tube) {}\nfn mq_station(station: mq_Station) {}\n";
    }
    if any_mentions(indexes, BONE_NAMES) {
        text += "\nfn mq_record_bone(parent: u32, position: vec3f, tip: vec3f, side: vec3f) {}\n\
                 fn mq_record_follow(first: u32, last: u32) {}\n\
                 fn mq_record_socket(bone: u32, position: vec3f, up: vec3f, forward: vec3f, scale: f32) {}\n";
    }
    if reads_buffer {
        text += "fn mq_knob_slot(slot: u32) -> vec4u { return vec4u(slot); }\n";
    }
    text
}

/// Returns the WGSL that counts and limits the iterations of loops. It comes before the figure's
/// sources, whose loops call it.
pub fn budget() -> String {
    format!(
        "const mq_iterations_per_call = {}u;\nconst mq_iterations_per_pixel = {}u;\n{}",
        limits::ITERATIONS_PER_CALL,
        limits::ITERATIONS_PER_PIXEL,
        wgsl!("budget")
    )
}

/// Returns the wrappers, and the variables that they read. The wearer's functions have `prefix`
/// before their names, and its wrappers start with the statements in `opening`. A missing hook gives
/// empty space or clay.
fn wrappers(sources: &SourceIndex, worn: WornParts, prefix: &str, opening: &str) -> String {
    let call = |hook: &str, argument: &str, otherwise: &str| {
        let called = sources.declares(hook).then(|| format!("{prefix}{hook}({argument})"));
        called.unwrap_or(otherwise.into())
    };
    let (shape, mut look) =
        (call("shape", "p", "1e9"), call("paint", "hit", "mq_clay(hit.material)"));
    let mut of_parts = String::new();
    if let Some(wearer) = worn.figure.outfit.pieces.first().filter(|_| !worn.parts.is_empty()) {
        look = format!("mq_within_materials({look}, 0u, {}u)", wearer.materials.end - 1);
        of_parts =
            parts::wrappers(worn.figure, worn.parts) + &parts::variables(worn.parts, worn.words);
    }
    format!(
        "fn {SHAPE}(p: vec3f) -> f32 {{\n{opening}    return {shape};\n}}\n\n\
         fn {PAINT}(hit: mq_Hit) -> mq_Surface {{\n{opening}    return {look};\n}}\n\n{of_parts}"
    )
}

/// Returns `mq_figure`, which calls the wrappers and adds any tubes and parts.
fn whole_field(
    parts: &[LinkedPart],
    has_tubes: bool,
    skipping: Option<parts::BoundsPlace>,
) -> String {
    if !parts.is_empty() {
        return parts::dressed_field(parts, skipping) + wgsl!("outfit");
    }
    let field =
        if has_tubes { format!("mq_with_tubes(p, {SHAPE}(p))") } else { format!("{SHAPE}(p)") };
    format!("fn mq_figure(p: vec3f) -> f32 {{\n    return {field};\n}}\n\n")
}

/// Returns `mq_paint`, which finds the piece and the tube that a hit is on, and calls its wrapper.
fn whole_paint(parts: &[LinkedPart], has_tubes: bool) -> String {
    if !parts.is_empty() {
        return parts::dressed_paint(parts);
    }
    let placed = if has_tubes { &format!("    hit = mq_on_tubes(hit, {SHAPE}(p));\n") } else { "" };
    format!(
        "fn mq_paint(given: mq_Hit) -> mq_Surface {{\n    let p = given.position;\n    \
         var hit = given;\n    hit.rest = p;\n{placed}    return {PAINT}(hit);\n}}\n"
    )
}

/// Returns the kernel `Walk`, with all that it needs of the engine besides [`common_wgsl`].
fn walk_wgsl(has_tubes: bool) -> String {
    let field = wgsl!("tubes", "tube_grid", "field");
    let rays = wgsl!("cones", "rays", "march", "shadow", "ground", "samples");
    let kernel = wgsl!("records", "lattice", "changes", "walk");
    [if has_tubes { wgsl!("tube_field") } else { "" }, field, rays, kernel].concat()
}

/// Returns a whole module with the kernel `Walk`. `code` has the optimized wrappers round the `shape`s.
/// Each cell of the skip grid starts with `guard_words`.
pub fn optimized(
    code: &str,
    parts: &[LinkedPart],
    has_tubes: bool,
    layers: Layers,
    guard_words: usize,
) -> String {
    let (loader, shows_host) = (rig_struct::LOADER, parts::shows_host_statement(parts));
    [
        budget().as_str(),
        wgsl!("contract", "contract_host", "optimized"),
        if parts.is_empty() { "" } else { wgsl!("skipped_parts") },
        &common_wgsl(),
        &format!("fn {loader}() {{\n{shows_host}}}\n"),
        code,
        &layers.on_field(whole_field(
            parts,
            has_tubes,
            Some(parts::BoundsPlace { first_word: guard_words }),
        )),
        &layers.live_shapes(),
        &walk_wgsl(has_tubes),
        &Kernel::WALK.entry_wgsl(),
    ]
    .concat()
}

fn has_tubes(indexes: &[&SourceIndex], rig: Option<&RigStruct>) -> bool {
    indexes.len() > 1 || (rig.is_some() && any_mentions(indexes, TUBE_NAMES))
}

fn rig_loader(sources: &SourceIndex, rig: Option<&RigStruct>, worn: WornParts) -> String {
    let loads = parts::load_statements(worn.parts)
        + &layers::load_places(sources.figure.settings.places.len());
    rig.unwrap_or(&RigStruct::default()).loader(0, &loads)
}

/// Writes everything that follows the figure's sources in one kind of program, given the loader of the knobs.
pub type EngineCode = fn(&[&SourceIndex], Option<&RigStruct>, WornParts, &str) -> String;

/// A traced program measures at most so many segments at a point.
pub const TRACED_SEGMENTS: usize = 64;

/// Returns everything that follows the figure's sources, in a program that is traced on the CPU. It has no
/// kernels, and lacks the shapes that were made by hand.
pub fn traced(
    indexes: &[&SourceIndex],
    rig: Option<&RigStruct>,
    worn: WornParts,
    knob_loader: &str,
) -> String {
    let (sources, has_tubes) = (indexes[0], has_tubes(indexes, rig));
    let (slots, texels) = (super::fold::PHASE_WORD / 4, TRACED_SEGMENTS * SEGMENT_TEXELS);
    let mut layers = Layers::of(worn.figure, sources);
    layers.has_shapes = false;
    [
        &format!("const mq_traced_slots = {slots};\nconst mq_traced_texel_count = {texels};\n"),
        wgsl!("traced", "tubes", "tube_field", "clay"),
        knob_loader,
        &rig_loader(sources, rig, worn),
        &stubs(indexes, false, None),
        &wrappers(sources, worn, "", ""),
        &layers.on_field(whole_field(worn.parts, has_tubes, None)),
        &layers.on_paint(whole_paint(worn.parts, has_tubes)),
    ]
    .concat()
}

/// Returns everything that follows the figure's sources, in a program that the engine runs.
pub fn kernels(
    indexes: &[&SourceIndex],
    rig: Option<&RigStruct>,
    worn: WornParts,
    knob_loader: &str,
) -> String {
    let sources = indexes[0];
    if sources.figure.kind == crate::draft::FigureKind::Ground {
        let kernel = wgsl!("land").to_owned() + &Kernel::Land.entry_wgsl();
        return common_wgsl() + &stubs(indexes, false, None) + &kernel;
    }
    let (has_tubes, layers) = (has_tubes(indexes, rig), Layers::of(worn.figure, sources));
    let welded = if has_tubes { "mq_with_tubes(p, shape_m)" } else { "shape_m" };
    [
        &common_wgsl(),
        knob_loader,
        &rig_loader(sources, rig, worn),
        &stubs(indexes, false, None),
        &wrappers(sources, worn, "", "    mq_renew_budget();\n"),
        &layers.on_field(whole_field(worn.parts, has_tubes, None)),
        &layers.on_paint(whole_paint(worn.parts, has_tubes)),
        &layers.live_shapes(),
        // The sketch joins the tubes to `shape` itself, since it also needs `shape` alone.
        &format!("fn mq_welded(p: vec3f, shape_m: f32) -> f32 {{ return {welded}; }}\n"),
        &walk_wgsl(has_tubes),
        wgsl!("clay", "shade", "painting", "inspect", "plain", "sketch_queries", "sketch"),
        &Kernel::FIGURE_KERNELS.map(Kernel::entry_wgsl).concat(),
    ]
    .concat()
}

/// Returns a `paint` function for an exported figure that has none.
pub fn missing_paint(sources: &SourceIndex) -> String {
    let paint = "\nfn paint(hit: mq_Hit) -> mq_Surface {\n    return mq_clay(0u);\n}\n";
    if sources.declares("paint") { String::new() } else { ["\n", wgsl!("clay"), paint].concat() }
}

/// Returns everything that follows the sources of an exported figure with tubes or layers. That is those, and
/// a new `shape` and `paint`, which call the author's under their changed names.
pub fn baked(
    sources: &SourceIndex,
    worn: WornParts,
    layout: &RigLayout,
    has_tubes: bool,
) -> String {
    let layers = Layers::of(worn.figure, sources);
    let tubes = has_tubes.then(|| baked_tubes(layout));
    let shapes = layers.has_shapes.then(|| shape_code::baked(&layout.shapes, worn.figure));
    [
        tubes.unwrap_or_default().as_str(),
        &shapes.unwrap_or_default(),
        "\n// ---- The whole figure\n\n",
        wgsl!("clay"),
        "\n",
        &wrappers(sources, worn, OWN_PREFIX, ""),
        &layers.on_field(whole_field(worn.parts, has_tubes, None)),
        &layers.on_paint(whole_paint(worn.parts, has_tubes)),
        "\nfn shape(p: vec3f) -> f32 {\n    return mq_figure(p);\n}\n\n\
         fn paint(hit: mq_Hit) -> mq_Surface {\n    return mq_paint(hit);\n}\n",
    ]
    .concat()
}

/// Returns the tubes as tables, with the code that measures them.
fn baked_tubes(layout: &RigLayout) -> String {
    let mut segments = layout.segments();
    let count = segments.len();
    segments.resize(count.max(1), Default::default());
    // A segment of a tube is packed into several `vec4u` texels. Each of those gets its own table,
    // since compilers handle several small arrays far better than one large one.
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
        "\n// ---- The tubes of this pose\n\n{}\n\
         fn mq_segments_near(p: vec3f) -> mq_SegmentList {{\n    return mq_SegmentList(0u, {count}u, p, 0.0);\n}}\n\n\
         fn mq_listed_segment(entry: u32) -> u32 {{\n    return entry;\n}}\n\n\
         fn mq_segment_texel(segment: u32, texel: u32) -> vec4u {{\n{cases}    return vec4u();\n}}\n{tables}",
        wgsl!("tubes", "tube_field"),
    )
}

/// Returns the WGSL of [`Kernel::SHARED_KERNELS`], which call no figure and so are compiled once.
pub fn shared_kernels_wgsl() -> String {
    let kernels = wgsl!(
        "edges",
        "backdrop",
        "records",
        "lattice",
        "changes",
        "cones",
        "tubes",
        "tube_grid",
        "tube_cull"
    );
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
