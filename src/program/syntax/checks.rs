//! Checks of one WGSL source's tokens, made before it is joined to the others.

use super::engine_names;
use super::lexer::{self, Token, TokenClass};
use crate::diagnostic::{Fallible, suggestion};
use crate::knob::name::ENGINE_PREFIX;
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

/// Refuses an `mq_` name that the engine does not offer, and an engine struct that is built from a
/// list of values, which a field added in a later release would break.
pub fn check_engine_names(file: &TextFile, tokens: &[Token]) -> Fallible<()> {
    for (index, token) in tokens.iter().enumerate() {
        let name = token.text;
        if !name.starts_with(ENGINE_PREFIX) {
            continue;
        }
        if !engine_names::contains(name) {
            let hint = suggestion(name, engine_names::all());
            return Err(file.place(token.offset).error(format!(
                "`{name}` is not one of the engine's names, and no others may start with `mq_`.{hint}"
            )));
        }
        let is_struct = name[ENGINE_PREFIX.len()..].starts_with(char::is_uppercase);
        let [_, open, first_argument] = lexer::texts(&tokens[index..]);
        if is_struct && open == "(" && first_argument != ")" {
            return Err(file.place(token.offset).error(format!(
                "`{name}` gains fields from release to release, so it cannot be built from a list. \
                 Write `var it: {name};` and set its fields by name."
            )));
        }
    }
    Ok(())
}
