//! Explains the errors that naga finds in a WGSL listing, in the author's terms and at their line.

use std::ops::Range;

use naga::common::wgsl::TypeContext;
use naga::front::wgsl::{ParseError, parse_str};
use naga::valid::{CallError, FunctionError, ValidationError};
use naga::{Function, Module, Span, Statement, WithSpan};

use super::common::{
    assignment_to_knob, blame, spelling_hint, unknown_field, unlisted, wrong_return,
};
use super::naga_text::{describe, reworded, sentence, without_handles};
use super::{advice, conversions::missing_conversion};
use crate::diagnostic::{Diagnostic, Place};
use crate::draft::Figure;
use crate::knob::{Knob, name::is_built_in};
use crate::lexer::{self, Token, TokenClass};
use crate::program::syntax::ir;
use crate::program::syntax::items::ItemTable;
use crate::program::syntax::listing::Listing;

const NO_RESULT_TYPE: &str =
    "This function does not say what it returns. Write the type before its `{`, as in `-> f32`.";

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
    } else if is_knob && is_word && after.trim_start().starts_with('(') {
        format!("`{culprit}` is a knob, and no function. To multiply by it, write `*`.")
    } else if let Some(advice) = advice::for_statement(&statement, culprit) {
        advice
    } else if is_word && before == "." {
        missing_field(culprit, text, range.start)
    } else if let Some(advice) = advice::for_name(culprit)
        && !is_declared(culprit)
        && !["let", "var", "const", "fn"].contains(&before)
    {
        format!("WGSL has no `{culprit}`. {advice}")
    } else if is_word && !is_built_in(culprit) && is_fixed_by_declaring(culprit, error, text) {
        let locals = lexer::code(
            &text[text[..range.start].rfind("fn ").unwrap_or(range.start)..range.start],
        );
        let candidates = locals
            .filter(|it| it.class == TokenClass::Word && it.text.len() > 2)
            .map(|it| it.text)
            .chain(candidates);
        unknown_name(culprit, is_assignment(after), figure, candidates.collect())
    } else {
        let in_function =
            text[..range.start].rfind("fn ").and_then(|at| text[at..].split('{').next());
        let has_no_result =
            before == "return" && in_function.is_some_and(|signature| !signature.contains("->"));
        let returned = has_no_result.then(|| NO_RESULT_TYPE.into());
        returned
            .or_else(|| missing_conversion(text, &statement, range.clone()))
            .or_else(|| unconvertible_argument(error, text, &statement, range.start))
            .unwrap_or_else(|| in_nagas_words(error))
    };
    // A `;` that a line lacks is marked at the end of that line, and not at the next word.
    let last = lexer::code(&text[..range.start])
        .last()
        .filter(|it| text[it.end()..range.start].contains('\n'));
    if let Some(place) = last
        .filter(|_| message.starts_with("A `;` is missing"))
        .and_then(|it| listing.place_at(it.end() - 1))
    {
        return place.error("A `;` is missing at the end of this line.");
    }
    let place = spans.into_iter().find_map(|span| listing.place(span));
    place
        .or_else(|| place_of_index(error, listing))
        .unwrap_or_else(|| figure.place())
        .error(message)
}

/// naga gives no place for an index past the end of a vector, so this finds the author's first of that number.
fn place_of_index(error: &ParseError, listing: &Listing) -> Option<Place> {
    let index = error.message().strip_prefix("Index ")?.split(' ').next()?;
    let is_authored = |&at: &usize| listing.is_verbatim(Span::new(at as u32, at as u32 + 1));
    listing.place_at(
        listing.text.match_indices(&format!("[{index}]")).map(|(at, _)| at).find(is_authored)?,
    )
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

/// Explains the field `name`, which is at `offset` of the listing's `text`.
fn missing_field(name: &str, text: &str, offset: usize) -> String {
    if name.len() <= 4 && name.chars().all(|letter| "xyzw".contains(letter)) {
        return format!(
            "This has no field `{name}`. A `vec2f` has `x` and `y`, a `vec3f` also `z`, and a number none."
        );
    }
    let table = ItemTable::from_text(text);
    let before = &table.tokens
        [..table.tokens.partition_point(|token| token.offset < offset).saturating_sub(1)];
    // The type is known if the owner is a variable that was declared with one.
    let declares = |three: &&[Token]| {
        before.last().is_some_and(|owner| three[0].text == owner.text) && three[1].text == ":"
    };
    let own = before.windows(3).rfind(declares).and_then(|three| table.find(three[2].text));
    let structs = table.top_level().filter(|item| item.keyword.text == "struct");
    let structs = structs.filter(|item| own.is_none_or(|own| own.name.text == item.name.text));
    let members =
        structs.flat_map(|item| item.fields().windows(2)).filter(|pair| pair[1].text == ":");
    let fields = Vec::from_iter(
        members.map(|pair| pair[0].text).filter(|it| *it != name && !it.starts_with("mq_")),
    );
    let message = unknown_field(name, &fields);
    match own.filter(|_| !message.contains('?') && !fields.is_empty()) {
        Some(_) => sentence(&format!("{message} It has `{}`", fields.join("`, `"))),
        None => message,
    }
}

fn unknown_name(name: &str, is_assigned: bool, figure: &Figure, candidates: Vec<&str>) -> String {
    if let Some(message) = unlisted(name, figure) {
        return message;
    }
    // The author may have written a choice's option without its knob, as `walk` for `pose_walk`.
    let mut knob_names = figure.knobs.iter().flat_map(Knob::wgsl_names);
    let hint = match knob_names.find(|option| option.ends_with(&format!("_{name}"))) {
        _ if name == "mq_rig" => {
            return "`mq_rig` holds what `rig` returns, and no `rig` returns anything.".into();
        }
        _ if is_assigned => format!(" To make a variable, write `var {name}`."),
        Some(option) => format!(" Did you mean `{option}`?"),
        None => String::new(),
    };
    let spelling = spelling_hint(name, figure, candidates);
    // A name of one or two letters is near to many others by chance.
    let is_misspelt = is_assigned && !spelling.is_empty() && name.len() > 2;
    let hint = if hint.is_empty() || is_misspelt { spelling } else { hint };
    format!("`{name}` is not declared, and no knob has that name.{hint}")
}

/// Shows a function's signature, if the error is that the literal at `offset` cannot be its argument.
fn unconvertible_argument(
    error: &ParseError,
    text: &str,
    statement: &[Token],
    offset: usize,
) -> Option<String> {
    error.message().strip_prefix("automatic conversions")?;
    // Each open bracket has the word before it, and the number of the argument that has been reached.
    let mut open = Vec::new();
    for pair in statement.windows(2).take_while(|pair| pair[1].offset < offset) {
        match pair[1].text {
            "(" => open.push((pair[0].text, 1)),
            ")" => drop(open.pop()),
            "," => open.last_mut()?.1 += 1,
            _ => {}
        }
    }
    let (table, (callee, number)) = (ItemTable::from_text(text), open.pop()?);
    let function = table.find(callee).filter(|item| item.keyword.text == "fn")?;
    let (signature, _) = text[function.name.offset..].split_once(')')?;
    Some(sentence(&format!("Argument {number} is of the wrong type: it is `{signature})`")))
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

/// Returns the code that makes a module invalid.
pub fn faulty_span(error: &WithSpan<ValidationError>, module: &Module) -> Span {
    let of_store = || {
        let ValidationError::Function {
            handle,
            source: FunctionError::InvalidStoreTypes { pointer, value },
            ..
        } = error.as_inner()
        else {
            return None;
        };
        let is_it = |it: &Statement| matches!(it, Statement::Store { pointer: to, value: from } if (to, from) == (pointer, value));
        ir::statements(&module.functions[*handle].body)
            .into_iter()
            .find(|(it, _)| is_it(it))
            .map(|(_, span)| span)
    };
    // naga points at the function, the statement and the names in it. The mistake is in whichever
    // starts last.
    let last = || error.spans().map(|(span, _)| *span).max_by_key(|span| ir::start(*span));
    of_store().or_else(last).unwrap_or_default()
}

/// Explains why a module that parses is not valid.
pub fn validation_error(
    error: &WithSpan<ValidationError>,
    module: &Module,
    listing: &Listing,
    figure: &Figure,
) -> Diagnostic {
    let mut spans: Vec<Span> = error.spans().map(|(span, _)| *span).collect();
    let (function_span, culprit) =
        (spans.first().copied().unwrap_or_default(), faulty_span(error, module));
    spans.sort_by_key(|span| ir::start(*span));
    let place = blame([culprit].into_iter().chain(spans.into_iter().rev()), listing, figure);
    let ValidationError::Function { name, source, .. } = error.as_inner() else {
        return place.error(describe(error));
    };
    if let FunctionError::InvalidCall { function, error } = source {
        return place.error(wrong_call(error, &module.functions[*function], module));
    }
    if let FunctionError::MissingDefaultCase = source {
        return place
            .error("A `switch` needs a last case for all other values. Add `default: {}`.");
    }
    let (statement, range) = (statement_at(listing, culprit), culprit.to_range().unwrap_or(0..0));
    let has_result =
        |(_, it): (_, &Function)| it.name.as_ref() == Some(name) && it.result.is_some();
    if lexer::texts(&statement) == ["return"] && !module.functions.iter().any(has_result) {
        return place.error(NO_RESULT_TYPE);
    }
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
            format!(
                "This takes {required} argument{}, not {seen}",
                if *required == 1 { "" } else { "s" }
            )
        }
        other => without_handles(&other.to_string()),
    };
    let parameters = callee.arguments.iter().map(|naga::FunctionArgument { name, ty, .. }| {
        format!("{}: {}", name.as_deref().unwrap_or("_"), module.to_ctx().type_to_string(*ty))
    });
    let name = callee.name.as_deref().unwrap_or_default();
    sentence(&format!("{mistake}: it is `{name}({})`", Vec::from_iter(parameters).join(", ")))
}
