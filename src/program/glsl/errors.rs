//! Explains the errors that naga finds in GLSL, as sentences that say what to write.

use std::collections::HashSet;

use naga::WithSpan;
use naga::common::wgsl::TypeContext;
use naga::front::glsl::{ErrorKind, ExpectedToken, TokenValue};
use naga::valid::{FunctionError, ValidationError};

use super::imports::CONTRACT;
use super::preprocess::{GlslWord, KEYWORD_SUFFIX, names};
use crate::draft::Figure;
use crate::program::messages::common::{spelling_hint, unknown_field, unlisted, wrong_return};
use crate::program::messages::naga_text::{describe, reworded, sentence};
use crate::program::syntax::items::ItemTable;

const NO_TEXTURES: &str = "A figure has no textures: write a noise function in their place.";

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
        || crate::knob::name::is_glsl_built_in(word);
    let message = match kind {
        _ if is_texture(word) => NO_TEXTURES.into(),
        _ if word == "saturate"
            && !imported.contains(word)
            && !words.windows(3).any(declares_word) =>
        {
            "GLSL has no `saturate`. Write `clamp(x, 0.0, 1.0)`.".into()
        }
        _ if ["let", "var", "vec2f", "vec3f", "vec4f", "f32", "atan2", "select"]
            .contains(&word)
            && !imported.contains(word)
            && !words.windows(3).any(declares_word) =>
        {
            format!(
                "`{word}` is WGSL, and this file is GLSL. Write types first, as in `vec3 q = p;`, and `atan(y, x)` and `a ? b : c`."
            )
        }
        ErrorKind::InvalidToken(..) if at > 0 && ["if", "while", "for"].contains(&text(at - 1)) => {
            format!("GLSL needs brackets round what follows `{}`.", text(at - 1))
        }
        ErrorKind::UnknownVariable(name) | ErrorKind::UnknownType(name) => {
            unknown(name.trim_end_matches(KEYWORD_SUFFIX))
        }
        ErrorKind::UnknownField(name) => {
            let contract = ItemTable::from_text(CONTRACT);
            let members = contract.tokens.windows(2).filter(|pair| pair[1].text == ":");
            unknown_field(name, &Vec::from_iter(members.map(|pair| pair[0].text)))
        }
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

/// Whether a name is that of a texture, of a texture's type, or of a function that reads one.
pub fn is_texture(name: &str) -> bool {
    let reads = [
        "texture",
        "texture2D",
        "textureCube",
        "textureLod",
        "textureGrad",
        "textureSize",
        "texelFetch",
    ];
    reads.contains(&name)
        || ["iChannel", "sampler2D", "sampler3D", "samplerCube"]
            .iter()
            .any(|it| name.starts_with(it))
}

fn unknown_name(name: &str, words: &[GlslWord], figure: &Figure) -> String {
    if let Some(message) = unlisted(name, figure) {
        return message;
    }
    let hint = if is_texture(name) {
        format!(" {NO_TEXTURES}")
    } else if name.starts_with("u_") {
        " Make a knob of that name, or write `iTime`.".into()
    } else if name.starts_with("gl_") {
        " A figure knows nothing of the screen.".into()
    } else {
        spelling_hint(name, figure, names(words).collect())
    };
    format!("`{name}` is not declared before this, and no knob has that name.{hint}")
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
