//! What a knob may be called, and which spellings mean the same knob.

use naga::keywords::wgsl::{BUILTIN_IDENTIFIERS, RESERVED};

/// The prefix of every name that the engine adds to a figure's WGSL.
pub const ENGINE_PREFIX: &str = "mq_";
/// The functions that a figure defines for the engine to call.
const ENGINE_HOOKS: [&str; 4] = ["shape", "paint", "rig", "glyph"];

/// A knob's name, split where it is qualified by a worn part: `pack.lantern.glow` is the knob `glow`
/// of the part `pack.lantern`, which is a lantern that the pack wears.
#[derive(Clone, Copy)]
pub struct QualifiedName<'a> {
    /// The part, or `None` for one of the figure's own knobs.
    pub part: Option<&'a str>,
    /// The name that the knob has in the file that declares it.
    pub own: &'a str,
}

impl<'a> QualifiedName<'a> {
    pub fn parse(written: &'a str) -> Self {
        let split = written.rsplit_once('.');
        Self { part: split.map(|(part, _)| part), own: split.map_or(written, |(_, own)| own) }
    }
}

impl std::fmt::Display for QualifiedName<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.part.iter().try_for_each(|part| write!(f, "{part}."))?;
        f.write_str(self.own)
    }
}

/// Turns a written name into an identifier: `hat-height` and `hat height` become `hat_height`.
pub fn clean(written: &str) -> String {
    written.trim().replace(['-', ' '], "_")
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    let joined = name.trim().chars().map(|c| if matches!(c, '-' | ' ') { '_' } else { c });
    joined.flat_map(char::to_lowercase)
}

/// Whether two names are the same but for case, and for hyphens or spaces in place of underscores.
pub fn same(a: &str, b: &str) -> bool {
    letters(a).eq(letters(b))
}

/// Returns a spelling that is equal for all names that are the [`same`], to use as a key.
pub fn canonical(name: &str) -> String {
    letters(name).collect()
}

/// Turns a name into a label: `hat_height` becomes `Hat height`.
pub fn label(name: &str) -> String {
    let mut letters = name.chars().map(|c| if matches!(c, '_' | '-') { ' ' } else { c });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Returns a place's name in words: "Right upper arm" for `RightUpperArm` or `right_upper_arm`.
#[cfg(feature = "window")]
pub fn place_label(place: &str) -> String {
    let (mut words, mut follows_lowercase) = (String::new(), false);
    for letter in place.chars() {
        words.extend((letter.is_uppercase() && follows_lowercase).then_some(' '));
        words.extend(letter.to_lowercase());
        follows_lowercase = letter.is_lowercase();
    }
    label(&words)
}

/// Whether declaring `name` would hide one of WGSL's own functions or types.
pub fn is_built_in(name: &str) -> bool {
    BUILTIN_IDENTIFIERS.contains(&name)
}

/// Returns the reason why `name` cannot be declared in WGSL, or `None` if it can.
pub fn why_invalid(name: &str) -> Option<&'static str> {
    let well_formed = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
        && name != "_"
        && !name.starts_with("__");
    if !well_formed {
        Some("a name is a letter followed by letters, digits and underscores")
    } else if RESERVED.contains(&name) {
        Some("WGSL reserves that word")
    } else if is_built_in(name) {
        Some("it would hide the WGSL built-in of that name")
    } else if name.starts_with(ENGINE_PREFIX) || ENGINE_HOOKS.contains(&name) {
        Some("`shape`, `paint`, `rig`, `glyph` and names that start with `mq_` are the engine's")
    } else {
        None
    }
}

/// The functions and types of GLSL that WGSL does not have under the same name.
pub const GLSL_BUILT_INS: [&str; 28] = [
    "mod",
    "inverse",
    "inversesqrt",
    "float",
    "int",
    "uint",
    "void",
    "mat2",
    "mat3",
    "mat4",
    "ivec2",
    "ivec3",
    "ivec4",
    "uvec2",
    "uvec3",
    "uvec4",
    "bvec2",
    "bvec3",
    "bvec4",
    "lessThan",
    "lessThanEqual",
    "greaterThan",
    "greaterThanEqual",
    "equal",
    "notEqual",
    "faceforward",
    "floatBitsToUint",
    "uintBitsToFloat",
];

pub fn is_glsl_built_in(name: &str) -> bool {
    GLSL_BUILT_INS.contains(&name)
}
