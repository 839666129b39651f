//! The parts of messages that are the same for WGSL and GLSL.

use naga::Span;

use crate::diagnostic::{Place, suggestion};
use crate::draft::{Figure, UnlistedFunction, is_for_fitting, library_names};
use crate::knob::Knob;
use crate::program::syntax::listing::Listing;

/// Returns the place of the first of `spans` that the author wrote, or else the figure's knob file.
pub fn blame(spans: impl IntoIterator<Item = Span>, listing: &Listing, figure: &Figure) -> Place {
    spans.into_iter().find_map(|span| listing.place(span)).unwrap_or_else(|| figure.place())
}

pub fn assignment_to_knob(knob: &str) -> String {
    format!("`{knob}` is a knob, and a shader cannot assign to it. Copy it into a variable first.")
}

pub fn wrong_return(function: &str, expected_type: Option<String>) -> String {
    let expected = expected_type.unwrap_or("nothing".into());
    format!("`{function}` must return {expected} on every path, and here it does not.")
}

/// Names that shaders from elsewhere use, each with the library's name for the same thing.
const LIBRARY_SYNONYMS: [(&str, &str); 9] = [
    ("smin smoothMin smooth_min opSmoothUnion opUnion opU", "smooth_union"),
    ("smax smoothMax smooth_max opSmoothIntersection", "smooth_intersection"),
    ("opSmoothSubtraction smooth_subtraction smooth_subtract smooth_difference", "smooth_cut"),
    ("fbm", "noise_layers"),
    ("hash rand random", "noise_hash"),
    ("snoise perlin simplex vnoise", "noise"),
    ("rot rotate", "rotate_y"),
    ("sphere", "sd_sphere"),
    ("sdRoundBox sd_round_box sd_cube", "sd_box"),
];
/// Names for the fields of the engine's structs that other engines use, each with the real one.
const FIELD_SYNONYMS: [(&str, &str); 10] = [
    ("p point world_position worldPos world_pos", "position"),
    ("n nor nrm", "normal"),
    ("view view_dir viewDir eye rd", "to_eye"),
    ("roughness rough specular spec shine shininess smoothness", "gloss"),
    ("albedo diffuse base_color baseColor rgb", "color"),
    ("emission emissive emit", "glow"),
    ("subsurface sss", "scatter"),
    ("id mat", "material"),
    ("uv", "across"),
    ("radius", "wide_m"),
];

fn synonym(table: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    table
        .iter()
        .find(|(others, _)| others.split(' ').any(|other| other == name))
        .map(|(_, real)| *real)
}

/// Returns the message for a call of a function that lies in a file which is not listed, if it is one.
pub fn unlisted(name: &str, figure: &Figure) -> Option<String> {
    let UnlistedFunction { path, .. } = figure.unlisted.iter().find(|it| it.name == name)?;
    Some(format!(
        "`{name}` is in \"{path}\", which the knob file does not list. Add that to its `sources`."
    ))
}

/// Returns a sentence to append that suggests the knob, `declared` name, library name or built-in that the
/// unknown `name` may stand for. It is empty if none is close.
pub fn spelling_hint(name: &str, figure: &Figure, declared: Vec<&str>) -> String {
    if let Some(real) = synonym(&LIBRARY_SYNONYMS, name) {
        return format!(" Did you mean the library's `{real}`?");
    }
    if !figure.is_fitted() && is_for_fitting(name) {
        return " The library has it only for a part whose `worn` says what it `fits`.".into();
    }
    let knobs: Vec<String> = figure.knobs.iter().flat_map(Knob::wgsl_names).collect();
    let built_ins =
        naga::keywords::wgsl::BUILTIN_IDENTIFIERS.iter().copied().chain(["true", "false"]);
    let given = library_names().chain(built_ins).map(|name| -> &str { name });
    let known = knobs.iter().map(String::as_str).chain(declared).chain(given);
    suggestion(name, known.filter(|known| *known != name))
}

/// Returns the message for a field that a struct lacks. `fields` are those that it may have been meant for.
pub fn unknown_field(name: &str, fields: &[&str]) -> String {
    let begins_alike = |field: &&str| {
        name.len().min(field.len()) > 2 && (field.starts_with(name) || name.starts_with(field))
    };
    let meant = synonym(&FIELD_SYNONYMS, name).filter(|real| fields.contains(real));
    let hint = match meant.or(fields.iter().copied().find(begins_alike)) {
        Some("gloss") if name.starts_with("rough") => {
            " Did you mean `gloss`? It is 1 minus the roughness.".into()
        }
        Some(real) => format!(" Did you mean `{real}`?"),
        None => suggestion(name, fields.iter().copied().filter(|field| field.len() > 1)),
    };
    format!("This has no field `{name}`.{hint}")
}
