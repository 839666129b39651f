//! The engine's names that a figure may use.

/// The functions that only `rig` may call.
pub const RIG_ONLY: &[&str] = &["mq_tube", "mq_station", "mq_bone", "mq_socket"];
pub const OF_TUBES: &[&str] = &["mq_tube", "mq_station", "mq_Tube", "mq_Station"];
pub const OF_BONES: &[&str] = &["mq_bone", "mq_socket", "mq_Bone", "mq_Socket"];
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
pub const OF_A_HOST: &[&str] = &["mq_Anchor", "mq_Host", "mq_host"];
const TYPES: &[&str] = &[
    "mq_Hit",
    "mq_Surface",
    "mq_Tube",
    "mq_Station",
    "mq_Bone",
    "mq_Socket",
    "mq_Canvas",
    "mq_Place",
];

pub fn all() -> impl Iterator<Item = &'static str> {
    [TYPES, &["mq_phase", "mq_rig"], RIG_ONLY, GLYPH_ONLY, OF_A_HOST].into_iter().flatten().copied()
}

pub fn contains(name: &str) -> bool {
    all().any(|promised| promised == name)
}
