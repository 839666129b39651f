//! Checks of one WGSL source's tokens, made before it is joined to the others.

use super::engine_names;
use crate::diagnostic::{Diagnostic, Fallible, suggestion};
use crate::knob::name::ENGINE_PREFIX;
use crate::lexer::{self, Token, TokenClass};
use crate::limits;
use crate::text::TextFile;

/// Refuses a file that leaves a bracket, a comment or a declaration open. Once the sources are
/// joined, naga would blame that on the next file.
pub fn check_closed(file: &TextFile, tokens: &[Token]) -> Fallible<()> {
    let fault = |token: &Token, message: String| Err(file.place(token.offset).error(message));
    let unclosed = |open: &Token| fault(open, format!("This `{}` is never closed.", open.text));
    let mut open: Vec<&Token> = Vec::new();
    for token in tokens {
        let opener = match token.text {
            _ if token.class == TokenClass::UnclosedComment => {
                return fault(token, "This comment is never closed.".into());
            }
            "{" | "(" | "[" => {
                open.push(token);
                continue;
            }
            "fn" | "struct" if !open.is_empty() => return unclosed(open[open.len() - 1]),
            "}" => "{",
            ")" => "(",
            "]" => "[",
            _ => continue,
        };
        match open.pop() {
            Some(last) if last.text == opener => {}
            Some(last) if last.text != "{" => return unclosed(last),
            _ => return fault(token, format!("This `{}` has no `{opener}` to close.", token.text)),
        }
    }
    match (open.pop(), tokens.last()) {
        (Some(last), _) => unclosed(last),
        (_, Some(last)) if !matches!(last.text, ";" | "}") => {
            fault(last, "The file ends in the middle of a declaration: expected `;` or `}`.".into())
        }
        _ => Ok(()),
    }
}

/// Returns an error for each `mq_` name that the engine does not offer, and for each engine struct that is
/// built from a list of values, which a field added in a later release would break.
pub fn engine_name_errors(file: &TextFile, tokens: &[Token]) -> Vec<Diagnostic> {
    let fault = |(index, token): (usize, &Token)| {
        let name = token.text;
        let is_struct = name.strip_prefix(ENGINE_PREFIX)?.starts_with(char::is_uppercase);
        let [_, open, first_argument] = lexer::texts(&tokens[index..]);
        let message = if !engine_names::contains(name) {
            let hint = suggestion(name, engine_names::all());
            format!(
                "`{name}` is not one of the engine's names, and no others may start with `mq_`.{hint}"
            )
        } else if is_struct && open == "(" && first_argument != ")" {
            format!(
                "`{name}` gains fields from release to release, so it cannot be built from a list. \
                 Write `var it: {name};` and set its fields by name."
            )
        } else {
            return None;
        };
        Some(file.place(token.offset).error(message))
    };
    tokens.iter().enumerate().filter_map(fault).take(limits::ERRORS).collect()
}
