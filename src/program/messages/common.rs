//! The parts of messages that are the same for WGSL and GLSL.

use naga::Span;

use crate::diagnostic::{Place, suggestion};
use crate::draft::{Figure, built_in};
use crate::knob::Knob;
use crate::program::syntax::listing::Listing;

/// Returns the place of the first of `spans` that the author wrote, or else the figure's knob file.
pub fn blame(spans: impl IntoIterator<Item = Span>, listing: &Listing, figure: &Figure) -> Place {
    spans.into_iter().find_map(|span| listing.place(span)).unwrap_or_else(|| figure.place())
}

pub fn assignment_to_knob(knob: &str) -> String {
    format!("`{knob}` is a knob, and a shader cannot assign to it. Copy it into a `var` first.")
}

pub fn wrong_return(function: &str, expected_type: Option<String>) -> String {
    let expected = expected_type.unwrap_or("nothing".into());
    format!("`{function}` must return {expected} on every path, and here it does not.")
}

/// Returns a sentence to append, if a file of the shader library declares the unknown `name`.
pub fn library_hint(name: &str) -> Option<String> {
    let file = built_in::library_file_of(name)?;
    Some(format!(" Add \"{file}\" to the knob file's `sources`."))
}

/// Returns a sentence to append that suggests the knob, `declared` name or built-in that is spelt
/// most like the unknown `name`. It is empty if none is close.
pub fn spelling_hint(name: &str, figure: &Figure, declared: Vec<&str>) -> String {
    let knobs: Vec<String> = figure.knobs.iter().flat_map(Knob::wgsl_names).collect();
    let built_ins = naga::keywords::wgsl::BUILTIN_IDENTIFIERS.iter().copied();
    let known = knobs.iter().map(String::as_str).chain(declared).chain(built_ins);
    suggestion(name, known.filter(|known| *known != name))
}
