//! naga's errors, told in the author's terms and at the author's line.

use std::error::Error;

use naga::Span;
use naga::common::wgsl::TypeContext;
use naga::front::wgsl::ParseError;
use naga::valid::{FunctionError, ValidationError};

use super::lexer;
use super::listing::Listing;
use super::outline::{OWN_PREFIX, Outline};
use crate::diagnostic::{Diagnostic, Place, suggestion};
use crate::draft::Figure;
use crate::knob::Knob;

/// naga quotes the code that it refuses, however long that is.
const LONGEST_MESSAGE: usize = 600;

pub fn parse_error(error: &ParseError, listing: &Listing, outline: &Outline) -> Diagnostic {
    let figure = outline.figure;
    let spans: Vec<Span> = error.labels().map(|(span, _)| span).collect();
    let culprit = spans.first().map(|&span| listing.spanned(span)).unwrap_or_default();
    let place = blame(spans.into_iter(), listing, figure);
    if error.message().contains("left-hand side of assignment")
        && let Some(knob) = figure.knobs.iter().find(|knob| knob.name == leading_name(culprit))
    {
        return place.error(assignment_to(&knob.name));
    }
    if error.message().starts_with("no definition in scope") {
        let knobs: Vec<String> = figure.knobs.iter().flat_map(Knob::wgsl_names).collect();
        let known = (knobs.iter().map(String::as_str))
            .chain(outline.declared_names())
            .chain(naga::keywords::wgsl::BUILTIN_IDENTIFIERS.iter().copied());
        let hint = suggestion(culprit, known);
        return place.error(format!("`{culprit}` is no knob, and nothing declares it.{hint}"));
    }
    let mut parts = vec![error.message().to_owned()];
    let labels = error.labels().map(|(_, label)| label);
    let news = labels.chain(error.notes()).filter(|part| !error.message().contains(part));
    parts.extend(news.take(3).map(str::to_owned));
    place.error(sentence(&parts.join("; ")))
}

pub fn invalid(
    error: &naga::WithSpan<ValidationError>,
    module: &naga::Module,
    listing: &Listing,
    figure: &Figure,
) -> Diagnostic {
    // Of the function, the statement and the names in it, the fault is in the one that starts last.
    let mut spans: Vec<Span> = error.spans().map(|(span, _)| *span).collect();
    spans.sort_by_key(|span| span.to_range().map(|range| range.start));
    let place = blame(spans.iter().copied().rev(), listing, figure);
    if let ValidationError::Function { name, source, .. } = error.as_inner()
        && let FunctionError::InvalidReturnType { expected_ty, .. } = source
    {
        // naga points at where the returned value was made, which may be an argument.
        let body = error.spans().next().and_then(|(span, _)| span.to_range()).unwrap_or_default();
        let made =
            spans.last().and_then(|span| span.to_range()).map_or(body.start, |range| range.start);
        let returns =
            lexer::tokens(&listing.text[body.clone()]).filter(|token| token.text == "return");
        let starts: Vec<u32> = returns.map(|token| (body.start + token.offset) as u32).collect();
        let only = starts.first().filter(|&&start| starts.len() == 1 || start as usize > made);
        let place =
            only.and_then(|&start| listing.place(Span::new(start, start + 1))).unwrap_or(place);
        let wanted = expected_ty.map_or("nothing".into(), |ty| module.to_ctx().type_to_string(ty));
        return place
            .error(format!("`{name}` must return {wanted} on every path, and here it does not."));
    }
    let first: &dyn Error = error.as_inner();
    let causes: Vec<String> = std::iter::successors(Some(first), |&error| error.source())
        .map(ToString::to_string)
        .collect();
    let telling = causes.iter().filter(|cause| !cause.ends_with("is invalid"));
    let message = telling.map(|cause| without_handles(cause)).collect::<Vec<_>>().join(": ");
    place.error(sentence(if message.is_empty() { &causes[0] } else { &message }))
}

pub fn assignment_to(knob: &str) -> String {
    format!("`{knob}` is a knob, and a shader cannot assign to it. Copy it into a `var` first.")
}

fn blame(mut spans: impl Iterator<Item = Span>, listing: &Listing, figure: &Figure) -> Place {
    spans.find_map(|span| listing.place(span)).unwrap_or_else(|| figure.place())
}

fn leading_name(code: &str) -> &str {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default()
}

/// Drops naga's `[12]`, which numbers things that the author has never seen.
fn without_handles(message: &str) -> String {
    let is_handle = |word: &&str| {
        word.starts_with('[') && word.trim_matches(['[', ']', ',']).parse::<u32>().is_ok()
    };
    message.split(' ').filter(|word| !is_handle(word)).collect::<Vec<_>>().join(" ")
}

fn sentence(message: &str) -> String {
    let message = message.replace(OWN_PREFIX, "");
    let mut letters = message.trim_end_matches('.').chars().take(LONGEST_MESSAGE);
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).chain(['.']).collect()
}
