//! naga's errors, told in the author's terms and at the author's line.

use std::ops::Range;

use naga::common::wgsl::TypeContext;
use naga::front::wgsl::{ParseError, parse_str};
use naga::valid::{CallError, FunctionError, ValidationError};
use naga::{Span, WithSpan};

use super::advice;
use super::repair;
use super::rewording::reworded;
use super::size;
use super::wording::{causes, sentence, without_handles};
use crate::diagnostic::{Diagnostic, Place, suggestion};
use crate::draft::{Figure, built_in};
use crate::knob::{Knob, name::is_built_in};
use crate::program::link::outline::Outline;
use crate::program::syntax::lexer::{self, Class, Token};
use crate::program::syntax::listing::Listing;

/// naga's `ParseError` has no kinds, so the kind is told from the code that it blames.
pub fn parse_error(error: &ParseError, listing: &Listing, outline: &Outline) -> Diagnostic {
    let (figure, text) = (outline.figure, &listing.text);
    let mut said = [error.message()].into_iter().chain(error.notes());
    if said.any(|text| text.contains("recursion limit") || text.contains("nesting")) {
        return size::too_deep(listing, figure);
    }
    let spans = || error.labels().map(|(span, _)| span);
    let place = blame(spans(), listing, figure);
    let range = spans().next().and_then(|span| span.to_range());
    let Range { start, end } =
        range.filter(|range| text.get(range.clone()).is_some()).unwrap_or(0..0);
    let (culprit, before) = (&text[start..end], lexer::code(&text[..start]).last());
    let before = before.map_or("", |token| token.text);
    let first = lexer::code(culprit).next().filter(|token| token.class == Class::Word);
    let first = first.map_or("", |token| token.text);
    let is_knob = figure.knobs.iter().any(|knob| knob.name == first);
    if is_knob && [";", "{", "}", "("].contains(&before) && starts_with_assignment(&text[end..]) {
        return place.error(assignment_to(first));
    }
    let is_verbatim = spans().next().is_some_and(|span| listing.is_verbatim(span));
    let statement = if is_verbatim { statement_at(text, start) } else { Vec::new() };
    if let Some(advice) = advice::for_statement(&statement, culprit) {
        return place.error(advice);
    }
    let is_word = !first.is_empty() && first == culprit;
    if is_word && before == "." {
        let tokens: Vec<_> = lexer::tokens(text).collect();
        let fields = tokens.windows(2).filter(|pair| pair[1].text == ":").map(|pair| pair[0].text);
        let hint = suggestion(culprit, fields.filter(|field| *field != culprit && field.len() > 1));
        return place.error(format!("This has no field `{culprit}`.{hint}"));
    }
    if let Some(advice) = advice::for_name(culprit)
        .filter(|_| !outline.declares(culprit) && !["let", "var", "const", "fn"].contains(&before))
    {
        return place.error(format!("WGSL has no `{culprit}`. {advice}"));
    }
    if is_word && !is_built_in(culprit) && is_for_want_of(culprit, error, text) {
        let knobs: Vec<String> = figure.knobs.iter().flat_map(Knob::wgsl_names).collect();
        let known = (knobs.iter().map(String::as_str))
            .chain(outline.declared_names())
            .chain(naga::keywords::wgsl::BUILTIN_IDENTIFIERS.iter().copied());
        let option = knobs.iter().find(|name| name.ends_with(&format!("_{culprit}")));
        let hint = match (built_in::library_file_of(culprit), option) {
            (Some(file), _) => format!(" Add \"{file}\" to the knob file's `sources`."),
            (_, Some(option)) => format!(" Did you mean `{option}`?"),
            _ => suggestion(culprit, known),
        };
        return place.error(format!("`{culprit}` is no knob, and nothing declares it.{hint}"));
    }
    if let Some(advice) = repair::lacking_conversion(text, &statement, start..end) {
        return place.error(advice);
    }
    if let Some(better) = reworded(error.message()) {
        return place.error(sentence(&better));
    }
    let mut parts = vec![error.message().to_owned()];
    let labels = error.labels().map(|(_, label)| label);
    let news = labels
        .chain(error.notes())
        .filter(|part| !error.message().contains(part) && *part != "see msg");
    parts.extend(news.take(3).map(str::to_owned));
    place.error(sentence(&parts.join("; ")))
}

/// Its tokens, up to the `;` or the brace that ends it.
fn statement_at(text: &str, offset: usize) -> Vec<Token<'_>> {
    let mut statement = Vec::new();
    for token in lexer::code(text) {
        statement.push(token);
        let is_in_for = token.text == ";" && statement[0].text == "for";
        if matches!(token.text, ";" | "{" | "}") && !is_in_for {
            if token.end() > offset {
                break;
            }
            statement.clear();
        }
    }
    statement
}

fn starts_with_assignment(code: &str) -> bool {
    let marks: String = lexer::code(code).take(3).map(|token| token.text).collect();
    let operators = "= += -= *= /= %= &= |= ^= <<= >>= ++; --; ++) --)";
    operators.split(' ').any(|operator| marks.starts_with(operator)) && !marks.starts_with("==")
}

/// Whether `name` may be declared, and declaring it does away with `error`.
fn is_for_want_of(name: &str, error: &ParseError, text: &str) -> bool {
    let is_added = |span: Span| span.to_range().is_some_and(|range| range.start > text.len());
    parse_str(&format!("{text}\nconst {name} = 0;")).err().is_none_or(|next| {
        next.labels().ne(error.labels()) && !next.labels().any(|(span, _)| is_added(span))
    })
}

pub fn invalid(
    error: &WithSpan<ValidationError>,
    module: &naga::Module,
    listing: &Listing,
    figure: &Figure,
) -> Diagnostic {
    // Of the function, the statement and the names in it, the fault is in the one that starts last.
    let mut spans: Vec<Span> = error.spans().map(|(span, _)| *span).collect();
    spans.sort_by_key(|span| span.to_range().map(|range| range.start));
    let place = blame(spans.iter().copied().rev(), listing, figure);
    let ValidationError::Function { name, source, .. } = error.as_inner() else {
        return place.error(causes(error));
    };
    let blamed =
        spans.last().filter(|span| listing.is_verbatim(**span)).and_then(|span| span.to_range());
    let repaired = |blamed: Range<usize>| {
        repair::lacking_conversion(
            &listing.text,
            &statement_at(&listing.text, blamed.start),
            blamed,
        )
    };
    if let (Some(advice), false) =
        (blamed.and_then(repaired), matches!(source, FunctionError::InvalidCall { .. }))
    {
        return place.error(advice);
    }
    let type_name = |ty| module.to_ctx().type_to_string(ty);
    if let FunctionError::InvalidReturnType { expected_ty, .. } = source {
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
        let wanted = expected_ty.map_or("nothing".into(), type_name);
        return place
            .error(format!("`{name}` must return {wanted} on every path, and here it does not."));
    }
    if let FunctionError::InvalidCall { function, error } = source {
        let function = &module.functions[*function];
        let written = |naga::FunctionArgument { name, ty, .. }: &_| {
            format!("{}: {}", name.as_deref().unwrap_or("_"), type_name(*ty))
        };
        let arguments: Vec<String> = function.arguments.iter().map(written).collect();
        let fault = match error {
            CallError::ArgumentType { index, .. } => {
                format!("Argument {} is of the wrong type", index + 1)
            }
            CallError::ArgumentCount { required, seen } => {
                format!("This takes {required} arguments, not {seen}")
            }
            other => without_handles(&other.to_string()),
        };
        let (name, arguments) =
            (function.name.as_deref().unwrap_or_default(), arguments.join(", "));
        return place.error(sentence(&format!("{fault}: it is `{name}({arguments})`")));
    }
    place.error(causes(error))
}

pub fn assignment_to(knob: &str) -> String {
    format!("`{knob}` is a knob, and a shader cannot assign to it. Copy it into a `var` first.")
}

pub fn blame(spans: impl IntoIterator<Item = Span>, listing: &Listing, figure: &Figure) -> Place {
    spans.into_iter().find_map(|span| listing.place(span)).unwrap_or_else(|| figure.place())
}
