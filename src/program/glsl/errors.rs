//! Explains the errors that naga finds in GLSL, as sentences that say what to write.

use std::collections::HashSet;

use naga::WithSpan;
use naga::common::wgsl::TypeContext;
use naga::front::glsl::{ErrorKind, ExpectedToken, TokenValue};
use naga::valid::{FunctionError, ValidationError};

use super::preprocess::{GlslWord, KEYWORD_SUFFIX, names};
use crate::diagnostic::suggestion;
use crate::draft::Figure;
use crate::program::messages::common::{library_hint, spelling_hint, wrong_return};
use crate::program::messages::naga_text::{describe, reworded, sentence};

/// The built-in functions of GLSL that WGSL does not have under the same name.
const GLSL_BUILT_INS: [&str; 8] =
    ["mod", "inverse", "inversesqrt", "float", "int", "mat2", "mat3", "mat4"];

/// Returns the message and the index of the word to blame, which may not be `at`, the word on
/// which naga gave up.
pub fn parse_error(
    kind: &ErrorKind,
    words: &[GlslWord],
    at: usize,
    figure: &Figure,
    imported: &HashSet<String>,
) -> (String, usize) {
    let text =
        |at: usize| words.get(at).map_or("", |word| word.text.trim_end_matches(KEYWORD_SUFFIX));
    let unknown = |name: &str| unknown_name(name, words, figure);
    let (word, is_call) = (text(at), text(at + 1) == "(");
    let declares_word = |three: &[GlslWord]| {
        let is_type = three[0].is_name() && three[0].text != "return";
        is_type && three[1].text == word && three[2].text == "("
    };
    let is_known_function = imported.contains(word)
        || words.windows(3).any(declares_word)
        || crate::knob::name::is_built_in(word)
        || GLSL_BUILT_INS.contains(&word);
    let message = match kind {
        ErrorKind::UnknownVariable(name) | ErrorKind::UnknownType(name) => {
            unknown(name.trim_end_matches(KEYWORD_SUFFIX))
        }
        ErrorKind::UnknownField(name) => format!(
            "This has no field `{name}`.{}",
            suggestion(name, ["color", "gloss", "glow", "material", "position", "normal"])
        ),
        ErrorKind::VariableAlreadyDeclared(name) => {
            format!("`{name}` is declared twice. Rename one of them.")
        }
        ErrorKind::InvalidToken(_, expected)
            if at > 0 && expected.contains(&ExpectedToken::Token(TokenValue::Semicolon)) =>
        {
            return (format!("Expected a `;` between `{}` and `{word}`.", text(at - 1)), at - 1);
        }
        ErrorKind::InvalidToken(..) => {
            format!("`{word}` cannot stand here. Check what comes just before it.")
        }
        ErrorKind::NotImplemented(what) => format!(
            "This is beyond the GLSL that can be read here ({what}). Write it more plainly."
        ),
        ErrorKind::SemanticError(_) if is_call && !is_known_function => unknown(word),
        ErrorKind::SemanticError(_) if is_call && enclosing_function(words, at) == word => {
            format!("`{word}` may not call itself. Write a loop.")
        }
        ErrorKind::SemanticError(_) if is_call && words[at].is_name() => {
            format!("No `{word}` takes these arguments. Check how many it needs, and their types.")
        }
        other => sentence(&reworded(&other.to_string()).unwrap_or_else(|| other.to_string())),
    };
    (message, at)
}

fn unknown_name(name: &str, words: &[GlslWord], figure: &Figure) -> String {
    let hint = if name.starts_with("iChannel") || name.starts_with("tex") {
        " A figure has no textures: write a noise function in their place.".into()
    } else if name.starts_with("u_") {
        " Make a knob of that name, or write `iTime`.".into()
    } else if name.starts_with("gl_") {
        " A figure knows nothing of the screen.".into()
    } else {
        library_hint(name).unwrap_or_else(|| spelling_hint(name, figure, names(words).collect()))
    };
    format!("`{name}` is no knob, and nothing declares it before this.{hint}")
}

/// Returns the name of the function that holds the word at the index `at`.
fn enclosing_function(words: &[GlslWord], at: usize) -> &str {
    let (mut depth, mut name) = (0, "");
    for pair in words[..at].windows(2) {
        depth += pair[0].nesting();
        if depth == 0 && pair[1].text == "(" {
            name = &pair[0].text;
        }
    }
    name
}

/// Explains why GLSL that parses is not valid.
pub fn validation_error(error: &WithSpan<ValidationError>, module: &naga::Module) -> String {
    match error.as_inner() {
        ValidationError::InvalidHandle(_) => "A function may not call itself, even by way of another. Write a loop.".into(),
        ValidationError::Function { name, source: FunctionError::InvalidReturnType { expected_ty, .. }, .. } => {
            let expected = expected_ty.map(|ty| module.to_ctx().type_to_string(ty));
            wrong_return(name, expected.map(|ty| ty.replace("<f32>", "").replace("f32", "float")))
        }
        ValidationError::Function { source: FunctionError::InvalidStoreTypes { .. }, .. } => {
            "This value is not of the type that it is put into. Convert it, as with `vec3(x)` or `p.x`.".into()
        }
        _ => describe(error),
    }
}
