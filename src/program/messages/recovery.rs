//! Finds the errors after the first, at which naga stops.
//!
//! The code that is at fault is cut out of the listing, and the rest is compiled again. A *cut* is one
//! statement, a function's body or a whole item. An error that only follows from a cut, because it uses
//! a name that was declared there, is not reported.

use std::collections::HashSet;
use std::ops::Range;
use std::time::Instant;

use naga::front::wgsl::{ParseError, parse_str};

use super::wgsl_errors::{faulty_span, validation_error};
use crate::diagnostic::Diagnostic;
use crate::draft::Figure;
use crate::lexer::{self, Token};
use crate::limits;
use crate::program::syntax::ir;
use crate::program::syntax::listing::Listing;

/// After so many errors in one function, the rest of it is passed over.
const ERRORS_IN_A_FUNCTION: usize = 8;

/// The code round one error.
struct Cut {
    /// The name of the function that it lies in. It is empty for a whole item.
    function: String,
    line: u32,
    declared: Vec<String>,
    used: HashSet<String>,
    /// Whether the code cannot even be read, which no other error can have caused.
    is_syntax: bool,
    error: Option<Diagnostic>,
}

impl Cut {
    fn follows_from(&self, cause: &Self) -> bool {
        let is_seen = cause.function.is_empty()
            || (cause.function == self.function && cause.line <= self.line);
        !self.is_syntax && is_seen && cause.declared.iter().any(|name| self.used.contains(name))
    }
}

/// Returns the errors of a listing, in the order of its text. `first` is the one that compiling it gave.
pub fn all_errors(
    mut listing: Listing,
    figure: &Figure,
    first: Diagnostic,
    explain: impl Fn(&ParseError, &Listing) -> Diagnostic,
) -> Vec<Diagnostic> {
    let (started, mut cuts, mut first) = (Instant::now(), Vec::<Cut>::new(), Some(first));
    while started.elapsed() < limits::ERROR_SEARCH_TIME
        && cuts.iter().flat_map(|it| &it.error).count() < limits::ERRORS
    {
        let parsed = parse_str(&listing.text)
            .map(|module| naga::Module { entry_points: Vec::new(), ..module });
        let invalid =
            parsed.as_ref().ok().and_then(|module| Some((ir::validate(module).err()?, module)));
        let span = match (&parsed, &invalid) {
            (Err(error), _) => error.labels().next().map(|(span, _)| span),
            (_, Some((error, module))) => Some(faulty_span(error, module)),
            _ => None,
        };
        let Some(offset) = span.filter(|&span| listing.is_verbatim(span)).and_then(ir::start)
        else {
            break;
        };
        let tokens = Vec::from_iter(lexer::code(&listing.text));
        let at = tokens.partition_point(|token| token.end() <= offset);
        let Some(item) = item_around(&tokens, at) else { break };
        let (item, at) = (&tokens[item.clone()], at - item.start);
        let body = item.iter().position(|it| it.text == "{").filter(|_| item[0].text == "fn");
        let is_in_body = body.is_some_and(|body| at > body || at == 0);
        let function = if is_in_body { item[1].text } else { "" };
        let own_errors =
            cuts.iter().filter(|it| it.function == function && it.error.is_some()).count();
        let code = match body.filter(|_| is_in_body) {
            Some(body) => statement_around(item, body, at)
                .filter(|_| own_errors + 1 < ERRORS_IN_A_FUNCTION)
                .unwrap_or(&item[body + 1..item.len() - 1]),
            None => item,
        };
        let declarations =
            code.windows(2).filter(|pair| ["let", "var", "const"].contains(&pair[0].text));
        let named = item
            .iter()
            .skip(1)
            .find(|it| it.class == lexer::TokenClass::Word && it.text != "private");
        let mut cut = Cut {
            function: function.into(),
            line: listing.place_at(offset).and_then(|it| it.position).map_or(0, |it| it.line),
            declared: match is_in_body {
                true => declarations.map(|pair| pair[1].text.into()).collect(),
                false => named.map(|name| name.text.into()).into_iter().collect(),
            },
            used: lexer::identifiers(code).map(|it| it.text.into()).collect(),
            is_syntax: parsed.as_ref().is_err_and(|error| error.message().starts_with("expected")),
            error: None,
        };
        cut.error = match (&parsed, &invalid) {
            _ if cuts.iter().any(|cause| cut.follows_from(cause)) => None,
            (Err(error), _) => {
                first.take_if(|_| cuts.is_empty()).or_else(|| Some(explain(error, &listing)))
            }
            (_, invalid) => invalid
                .as_ref()
                .map(|(error, module)| validation_error(error, module, &listing, figure)),
        };
        // The function must still return its type, whatever has been cut from it.
        let signature = &item[..body.unwrap_or(0)];
        let result = signature
            .iter()
            .position(|it| it.text == "-")
            .and_then(|at| lexer::span(signature.get(at + 2..)?));
        let ending = result
            .filter(|_| is_in_body)
            .map(|span| format!(" return {}(); ", &listing.text[span]));
        let (closing, range) = (item[item.len() - 1].offset, lexer::span(code));
        ending.into_iter().for_each(|ending| listing.replace(closing..closing, &ending));
        range.into_iter().for_each(|range| listing.replace(range, " "));
        cuts.push(cut);
    }
    let is_own = |(index, cut): &(usize, &Cut)| {
        !cuts[index + 1..].iter().any(|cause| cause.line < cut.line && cut.follows_from(cause))
    };
    let mut errors = Vec::from_iter(
        cuts.iter().enumerate().filter(is_own).filter_map(|(_, cut)| cut.error.clone()),
    );
    errors.extend(first.filter(|first| !errors.contains(first)));
    sort_by_place(&mut errors, figure);
    errors.dedup();
    errors
}

/// Sorts messages by the order of the figure's sources, and then by their lines.
pub fn sort_by_place(errors: &mut [Diagnostic], figure: &Figure) {
    errors.sort_by_cached_key(|error| {
        let is_its_file = |stored: &crate::draft::FigureFile| {
            error.place.as_ref().is_some_and(|it| it.file == stored.file.label)
        };
        (
            figure.sources.values().position(is_its_file),
            error.position().map(|it| (it.line, it.column)),
        )
    });
}

/// Returns the tokens of the top-level item that has the token `at`.
fn item_around(tokens: &[Token], at: usize) -> Option<Range<usize>> {
    let (mut start, mut depth) = (0, 0);
    for (index, token) in tokens.iter().enumerate() {
        depth += lexer::nesting(token.text);
        if depth == 0 && matches!(token.text, ";" | "}") {
            if index >= at {
                return Some(start..index + 1);
            }
            start = index + 1;
        }
    }
    None
}

/// Returns the statement of `function` that has the token `at`, with any blocks of its own. The function's body
/// opens at the token `body`.
fn statement_around<'t, 'a>(
    function: &'t [Token<'a>],
    body: usize,
    at: usize,
) -> Option<&'t [Token<'a>]> {
    let (mut start, mut brackets) = (body + 1, 0);
    for (index, token) in function.iter().enumerate().take(at).skip(body + 1) {
        brackets += i32::from(token.text == "(") - i32::from(token.text == ")");
        if brackets == 0 && matches!(token.text, ";" | "{" | "}") {
            start = index + 1;
        }
    }
    let (rest, mut depth) = (&function[start..], 0);
    let length = rest.iter().enumerate().find_map(|(index, token)| {
        depth += lexer::nesting(token.text);
        let ends_blocks =
            token.text == "}" && rest.get(index + 1).is_none_or(|next| next.text != "else");
        (depth < 0)
            .then_some(index)
            .or((depth == 0 && (token.text == ";" || ends_blocks)).then_some(index + 1))
    })?;
    (length > 0 && at > body).then(|| &rest[..length])
}
