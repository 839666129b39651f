//! The `mq_` names that the engine offers to a figure's code, and the types that it gives to knobs.

use crate::knob::KnobKind;

/// The two hooks, or functions that a figure defines for the engine, that describe its surface.
pub const SURFACE_HOOKS: [&str; 2] = ["shape", "paint"];
/// The functions that only `rig` may call.
pub const RIG_ONLY: &[&str] =
    &["mq_tube", "mq_station", "mq_bone", "mq_socket", "mq_follow", POSED];
/// A figure that mentions any of these lays out tubes.
pub const TUBE_NAMES: &[&str] = &["mq_tube", "mq_station", "mq_Tube", "mq_Station"];
/// A figure that mentions any of these has a skeleton.
pub const BONE_NAMES: &[&str] =
    &["mq_bone", "mq_socket", "mq_Bone", "mq_Socket", "mq_follow", IN_BONE, POSED];
/// The function through which `shape` and `paint` follow a bone, and the one through which `rig` does.
pub const IN_BONE: &str = "mq_in_bone";
pub const POSED: &str = "mq_posed";
/// Whether a keyed clip is playing. It is declared and bound with the clip knob.
pub const IS_POSED: &str = "mq_is_posed";
/// The functions that only `glyph` may call.
pub const GLYPH_ONLY: &[&str] = &[
    "mq_project",
    "mq_pixel",
    "mq_line",
    "mq_column",
    "mq_shadow",
    "mq_omit",
    "mq_dye",
    "mq_attach",
];
/// The names through which a part learns about its wearer.
pub const WEARER_NAMES: &[&str] = &["mq_Anchor", "mq_Host", "mq_host"];
/// The hooks that get the whole dressed figure's distance and paint, and return others.
pub const RESHAPE: &str = "mq_reshape";
pub const REPAINT: &str = "mq_repaint";
/// The function that gives a point in the frame of one of the knob file's `places`.
pub const IN_PLACE: &str = "mq_in_place";
const OTHERS: &[&str] =
    &["mq_Canvas", "mq_Place", "mq_phase", "mq_rig", IS_POSED, RESHAPE, REPAINT, IN_PLACE];

/// Returns every `mq_` name that a figure may use.
pub fn all() -> impl Iterator<Item = &'static str> {
    let surface: &[&str] = &["mq_Hit", "mq_Surface"];
    [surface, TUBE_NAMES, BONE_NAMES, OTHERS, GLYPH_ONLY, WEARER_NAMES]
        .into_iter()
        .flatten()
        .copied()
}

/// Returns the WGSL type of a knob's value, or for a curve that of its function's result.
pub fn knob_type(kind: &KnobKind) -> &'static str {
    match kind {
        KnobKind::Number { .. } | KnobKind::Curve { .. } => "f32",
        KnobKind::Integer { .. } => "i32",
        KnobKind::Toggle => "bool",
        KnobKind::Choice { .. } => "u32",
        KnobKind::Color => "vec3f",
    }
}

/// Whether the engine offers `name` to a figure.
pub fn contains(name: &str) -> bool {
    all().any(|offered| offered == name)
}
