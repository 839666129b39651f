//! naga's errors in GLSL, as sentences that say what to write.

use std::collections::HashSet;

use naga::WithSpan;
use naga::common::wgsl::TypeContext;
use naga::front::glsl::{ErrorKind, ExpectedToken, TokenValue};
use naga::valid::{FunctionError, ValidationError};

use super::words::{RENAMED, Word, names};
use crate::diagnostic::suggestion;
use crate::draft::{Figure, built_in};
use crate::knob::Knob;
use crate::program::messages::rewording::reworded;
use crate::program::messages::wording::{causes, sentence};

/// The message, and the word to blame, which may not be the one `at` which naga gave up.
pub fn parse_error(
    kind: &ErrorKind,
    words: &[Word],
    at: usize,
    figure: &Figure,
    imported: &HashSet<String>,
) -> (String, usize) {
    let text = |at: usize| words.get(at).map_or("", |word| word.text.trim_end_matches(RENAMED));
    let unknown = |name: &str| {
        let knobs: Vec<String> = figure.knobs.iter().flat_map(Knob::wgsl_names).collect();
        let known = (knobs.iter().map(String::as_str).chain(names(words)))
            .chain(naga::keywords::wgsl::BUILTIN_IDENTIFIERS.iter().copied())
            .filter(|known| *known != name);
        let hint = match built_in::library_file_of(name) {
            _ if name.starts_with("iChannel") || name.starts_with("tex") => {
                " A figure has no textures: write a noise function in their place.".into()
            }
            _ if name.starts_with("u_") => " Make a knob of that name, or write `iTime`.".into(),
            _ if name.starts_with("gl_") => " A figure knows nothing of the screen.".into(),
            Some(file) => format!(" Add \"{file}\" to the knob file's `sources`."),
            None => suggestion(name, known),
        };
        format!("`{name}` is no knob, and nothing declares it before this.{hint}")
    };
    let is_declared = |name: &str| {
        imported.contains(name)
            || words.windows(3).any(|three| {
                three[0].is_name()
                    && three[0].text != "return"
                    && three[1].text == name
                    && three[2].text == "("
            })
    };
    let is_built_in = |name: &str| {
        crate::knob::name::is_built_in(name)
            || ["mod", "inverse", "inversesqrt", "float", "int", "mat2", "mat3", "mat4"]
                .contains(&name)
    };
    let message = match kind {
        ErrorKind::UnknownVariable(name) | ErrorKind::UnknownType(name) => {
            unknown(name.trim_end_matches(RENAMED))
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
            return (
                format!("Expected a `;` between `{}` and `{}`.", text(at - 1), text(at)),
                at - 1,
            );
        }
        ErrorKind::InvalidToken(..) => {
            format!("`{}` cannot stand here. Check what comes just before it.", text(at))
        }
        ErrorKind::NotImplemented(what) => format!(
            "This is beyond the GLSL that can be read here ({what}). Write it more plainly."
        ),
        ErrorKind::SemanticError(_)
            if text(at + 1) == "(" && !is_declared(text(at)) && !is_built_in(text(at)) =>
        {
            unknown(text(at))
        }
        ErrorKind::SemanticError(_) if text(at + 1) == "(" && owner(words, at) == text(at) => {
            format!("`{}` may not call itself. Write a loop.", text(at))
        }
        ErrorKind::SemanticError(_) if text(at + 1) == "(" && words[at].is_name() => {
            format!(
                "No `{}` takes these arguments. Check how many it needs, and their types.",
                text(at)
            )
        }
        other => sentence(&reworded(&other.to_string()).unwrap_or_else(|| other.to_string())),
    };
    (message, at)
}

/// The name of the function that holds a word.
fn owner(words: &[Word], at: usize) -> &str {
    let (mut depth, mut name) = (0, "");
    for pair in words[..at].windows(2) {
        depth += pair[0].nesting();
        if depth == 0 && pair[1].text == "(" {
            name = &pair[0].text;
        }
    }
    name
}

pub fn invalid(error: &WithSpan<ValidationError>, module: &naga::Module) -> String {
    match error.as_inner() {
        ValidationError::InvalidHandle(_) => "A function may not call itself, even by way of another. Write a loop.".into(),
        ValidationError::Function { name, source: FunctionError::InvalidReturnType { expected_ty, .. }, .. } => {
            let wanted = expected_ty.map_or("nothing".into(), |ty| module.to_ctx().type_to_string(ty));
            format!("`{name}` must return {} on every path, and here it does not.", wanted.replace("<f32>", "").replace("f32", "float"))
        }
        ValidationError::Function { source: FunctionError::InvalidStoreTypes { .. }, .. } => {
            "This value is not of the type that it is put into. Convert it, as with `vec3(x)` or `p.x`.".into()
        }
        _ => causes(error),
    }
}
