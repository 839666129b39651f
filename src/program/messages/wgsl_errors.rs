//! Explains the errors that naga finds in a WGSL listing, in the author's terms and at their line.

use std::ops::Range;

use naga::common::wgsl::TypeContext;
use naga::front::wgsl::{ParseError, parse_str};
use naga::valid::{CallError, FunctionError, ValidationError};
use naga::{Function, Module, Span, WithSpan};

use super::common::{assignment_to_knob, blame, library_hint, spelling_hint, wrong_return};
use super::naga_text::{describe, reworded, sentence, without_handles};
use super::{advice, conversions::missing_conversion};
use crate::diagnostic::{Diagnostic, Place, suggestion};
use crate::draft::Figure;
use crate::knob::{Knob, name::is_built_in};
use crate::program::syntax::ir;
use crate::program::syntax::lexer::{self, Token, TokenClass};
use crate::program::syntax::listing::Listing;

/// Explains why the listing does not parse. `is_declared` says whether the sources declare a name
/// for WGSL, and `candidates` are the names to suggest for a misspelt one.
///
/// naga's `ParseError` has no kinds, so the mistake is recognised from the code that it points at.
pub fn parse_error(
    error: &ParseError,
    listing: &Listing,
    figure: &Figure,
    is_declared: impl Fn(&str) -> bool,
    candidates: Vec<&str>,
) -> Diagnostic {
    let mut said = [error.message()].into_iter().chain(error.notes());
    if said.any(|text| text.contains("recursion limit") || text.contains("nesting")) {
        return too_deep(listing, figure);
    }
    let (text, spans) = (&listing.text, error.labels().map(|(span, _)| span));
    let span = error.labels().next().map(|(span, _)| span).unwrap_or_default();
    let range = span.to_range().filter(|range| text.get(range.clone()).is_some()).unwrap_or(0..0);
    let (culprit, after) = (&text[range.clone()], &text[range.end..]);
    let before = lexer::code(&text[..range.start]).last().map_or("", |token| token.text);
    let first_word = lexer::code(culprit).next().filter(|token| token.class == TokenClass::Word);
    let first_word = first_word.map_or("", |token| token.text);
    let is_word = !first_word.is_empty() && first_word == culprit;
    let is_knob = figure.knobs.iter().any(|knob| knob.name == first_word);
    let statement = statement_at(listing, span);

    let message = if is_knob && [";", "{", "}", "("].contains(&before) && is_assignment(after) {
        assignment_to_knob(first_word)
    } else if let Some(advice) = advice::for_statement(&statement, culprit) {
        advice
    } else if is_word && before == "." {
        unknown_field(culprit, text)
    } else if let Some(advice) = advice::for_name(culprit)
        && !is_declared(culprit)
        && !["let", "var", "const", "fn"].contains(&before)
    {
        format!("WGSL has no `{culprit}`. {advice}")
    } else if is_word && !is_built_in(culprit) && is_fixed_by_declaring(culprit, error, text) {
        unknown_name(culprit, figure, candidates)
    } else {
        missing_conversion(text, &statement, range).unwrap_or_else(|| in_nagas_words(error))
    };
    blame(spans, listing, figure).error(message)
}

/// Blames the most deeply nested bracket, since naga gives no place when it runs out of depth.
fn too_deep(listing: &Listing, figure: &Figure) -> Diagnostic {
    let (mut depth, mut max_depth, mut deepest_offset) = (0, 0, 0);
    for token in lexer::code(&listing.text) {
        depth += lexer::nesting(token.text);
        if depth > max_depth {
            (max_depth, deepest_offset) = (depth, token.offset);
        }
    }
    listing.place_at(deepest_offset).unwrap_or_else(|| figure.main_source()).error(
        "This is nested too deeply, in brackets, in blocks or in a chain of `else if`. Give its \
         inner parts variables or functions of their own.",
    )
}

fn unknown_field(name: &str, text: &str) -> String {
    let tokens: Vec<_> = lexer::tokens(text).collect();
    let fields = tokens.windows(2).filter(|pair| pair[1].text == ":").map(|pair| pair[0].text);
    let hint = suggestion(name, fields.filter(|field| *field != name && field.len() > 1));
    format!("This has no field `{name}`.{hint}")
}

fn unknown_name(name: &str, figure: &Figure, candidates: Vec<&str>) -> String {
    // The author may have written a choice's option without its knob, as `walk` for `pose_walk`.
    let mut knob_names = figure.knobs.iter().flat_map(Knob::wgsl_names);
    let option = knob_names.find(|option| option.ends_with(&format!("_{name}")));
    let hint = library_hint(name).or(option.map(|option| format!(" Did you mean `{option}`?")));
    let hint = hint.unwrap_or_else(|| spelling_hint(name, figure, candidates));
    format!("`{name}` is no knob, and nothing declares it.{hint}")
}

/// Rewords naga's message, or else joins it with up to three labels and notes that add to it.
fn in_nagas_words(error: &ParseError) -> String {
    let details = error.labels().map(|(_, label)| label).chain(error.notes());
    let details = details.filter(|part| !error.message().contains(part) && *part != "see msg");
    let parts = Vec::from_iter([error.message()].into_iter().chain(details.take(3)));
    sentence(&reworded(error.message()).unwrap_or_else(|| parts.join("; ")))
}

/// Returns the tokens of the statement in which `span` starts, up to the `;` or the brace that
/// ends it. There are none unless the author wrote that statement as WGSL.
fn statement_at(listing: &Listing, span: Span) -> Vec<Token<'_>> {
    let mut statement = Vec::new();
    let Some(offset) = ir::start(span).filter(|_| listing.is_verbatim(span)) else {
        return statement;
    };
    for token in lexer::code(&listing.text) {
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

/// Whether `code` starts with an operator that assigns.
fn is_assignment(code: &str) -> bool {
    let start: String = lexer::code(code).take(3).map(|token| token.text).collect();
    let operators = "= += -= *= /= %= &= |= ^= <<= >>= ++; --; ++) --)";
    operators.split(' ').any(|operator| start.starts_with(operator)) && !start.starts_with("==")
}

/// Whether `name` can be declared as a constant, and doing so makes `error` go away.
fn is_fixed_by_declaring(name: &str, error: &ParseError, text: &str) -> bool {
    let is_added = |span: Span| ir::start(span) > Some(text.len());
    parse_str(&format!("{text}\nconst {name} = 0;")).err().is_none_or(|next| {
        next.labels().ne(error.labels()) && !next.labels().any(|(span, _)| is_added(span))
    })
}

/// Explains why a module that parses is not valid.
pub fn validation_error(
    error: &WithSpan<ValidationError>,
    module: &Module,
    listing: &Listing,
    figure: &Figure,
) -> Diagnostic {
    // naga points at the function, the statement and the names in it. The mistake is in whichever
    // starts last.
    let mut spans: Vec<Span> = error.spans().map(|(span, _)| *span).collect();
    let function_span = spans.first().copied().unwrap_or_default();
    spans.sort_by_key(|span| ir::start(*span));
    let culprit = spans.last().copied().unwrap_or_default();
    let place = blame(spans.into_iter().rev(), listing, figure);
    let ValidationError::Function { name, source, .. } = error.as_inner() else {
        return place.error(describe(error));
    };
    if let FunctionError::InvalidCall { function, error } = source {
        return place.error(wrong_call(error, &module.functions[*function], module));
    }
    let (statement, range) = (statement_at(listing, culprit), culprit.to_range().unwrap_or(0..0));
    if let Some(advice) = missing_conversion(&listing.text, &statement, range.clone()) {
        return place.error(advice);
    }
    let FunctionError::InvalidReturnType { expected_ty, .. } = source else {
        return place.error(describe(error));
    };
    let place = place_of_return(listing, function_span, range).unwrap_or(place);
    place.error(wrong_return(name, expected_ty.map(|ty| module.to_ctx().type_to_string(ty))))
}

/// naga points at where a wrongly returned `value` was made, which may be a parameter. This finds
/// the `return` itself, if it is the function's only one or the value comes before all of them.
fn place_of_return(listing: &Listing, function: Span, value: Range<usize>) -> Option<Place> {
    let body = function.to_range()?;
    let mut returns = lexer::code(&listing.text[body.clone()]).filter(|it| it.text == "return");
    let first = body.start + returns.next()?.offset;
    listing.place_at(first).filter(|_| returns.next().is_none() || first > value.start)
}

/// Says what is wrong with a call, and shows the signature of the function that it calls.
fn wrong_call(error: &CallError, callee: &Function, module: &Module) -> String {
    let mistake = match error {
        CallError::ArgumentType { index, .. } => {
            format!("Argument {} is of the wrong type", index + 1)
        }
        CallError::ArgumentCount { required, seen } => {
            format!("This takes {required} arguments, not {seen}")
        }
        other => without_handles(&other.to_string()),
    };
    let parameters = callee.arguments.iter().map(|naga::FunctionArgument { name, ty, .. }| {
        format!("{}: {}", name.as_deref().unwrap_or("_"), module.to_ctx().type_to_string(*ty))
    });
    let name = callee.name.as_deref().unwrap_or_default();
    sentence(&format!("{mistake}: it is `{name}({})`", Vec::from_iter(parameters).join(", ")))
}
