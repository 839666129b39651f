//! Runs the preprocessor over a figure's GLSL sources, and returns them as one list of words.

use pp_rs::pp::Preprocessor;
use pp_rs::token::{PreprocessorError, TokenValue};

use super::macro_growth;
use crate::diagnostic::{Fallible, Place};
use crate::draft::Figure;
use crate::lexer::{self, TokenClass};
use crate::limits;
use crate::program::syntax::listing::SourceByte;

/// Names that are free in Shadertoy's GLSL, and keywords in the later version that naga reads.
const LATER_KEYWORDS: [&str; 6] =
    ["buffer", "shared", "sample", "restrict", "readonly", "writeonly"];
/// The suffix that such a name has while it passes through naga.
pub const KEYWORD_SUFFIX: &str = "_in_glsl";

/// A token of preprocessed GLSL.
#[derive(Clone, Debug)]
pub struct GlslWord {
    pub text: String,
    /// Where the author wrote the word, or `None` if it is generated.
    pub origin: Option<SourceByte>,
}

/// Returns the place to blame for a word from `origin`.
pub fn place(origin: Option<SourceByte>, figure: &Figure) -> Place {
    origin.map_or_else(|| figure.main_source(), |origin| origin.place(figure))
}

impl GlslWord {
    pub fn is_name(&self) -> bool {
        self.text.starts_with(|first: char| first.is_alphabetic() || first == '_')
    }

    pub fn nesting(&self) -> i32 {
        lexer::nesting(&self.text)
    }

    /// Cuts generated `code` into words. It must have no operator of two characters, such as `<=`.
    pub fn lex(code: &str) -> Vec<Self> {
        lexer::code(code).map(|token| Self { text: token.text.into(), origin: None }).collect()
    }
}

/// Returns the words that may refer to a declaration: the names that do not follow a dot.
pub fn names(words: &[GlslWord]) -> impl Iterator<Item = &str> {
    let is_name = |&at: &usize| words[at].is_name() && (at == 0 || words[at - 1].text != ".");
    (0..words.len()).filter(is_name).map(|at| words[at].text.as_str())
}

/// Returns what a knob or another name is called while it passes through naga as GLSL.
pub fn in_glsl(name: &str) -> String {
    let is_keyword =
        LATER_KEYWORDS.contains(&name) || ["flat", "smooth", "centroid"].contains(&name);
    format!("{name}{}", if is_keyword { KEYWORD_SUFFIX } else { "" })
}

/// Joins the figure's GLSL sources, and returns their words with every macro expanded.
pub fn read(figure: &Figure) -> Fallible<Vec<GlslWord>> {
    let (mut text, mut starts) = (String::new(), Vec::new());
    let sources = figure.sources.iter().enumerate();
    for (source, (_, stored)) in sources.filter(|(_, (path, _))| path.is_glsl()) {
        let tokens = Vec::from_iter(lexer::code(&stored.file.text));
        let is_wgsl_function = |three: &&[lexer::Token]| {
            three[0].text == "fn" && three[1].class == TokenClass::Word && three[2].text == "("
        };
        if let Some(found) = tokens.windows(3).find(is_wgsl_function) {
            let advice = "This is WGSL, in a file that is named as GLSL. End its name in `.wgsl`.";
            return Err(stored.file.place(found[0].offset).error(advice));
        }
        starts.push((text.len(), source));
        // Code pasted from a web page has no-break spaces. Two plain ones keep every offset.
        text += &(stored.file.text.replace('\u{a0}', "  ") + "\n");
    }
    let origin = |at: u32| {
        let &(start, source) = starts.iter().rfind(|(start, _)| *start <= at as usize)?;
        Some(SourceByte { source, offset: at as usize - start })
    };
    let too_large = |offset: u32| {
        place(origin(offset), figure)
            .error("These macros grow to over a million words, or go too deep. Use functions.")
    };
    if let Some(offset) = macro_growth::first_runaway(&text) {
        return Err(too_large(offset as u32));
    }
    let mut preprocessor = Preprocessor::new(&text);
    // Shadertoy defines these two for every page.
    let predefined = ["GL_ES", "HW_PERFORMANCE"].into_iter();
    for name in predefined.filter(|name| !text.contains(&format!("define {name}"))) {
        preprocessor.add_define(name, "1").expect("a plain definition");
    }
    let mut words = Vec::new();
    for token in preprocessor {
        let token =
            token.map_err(|(error, at)| place(origin(at.start), figure).error(explain(&error)))?;
        let (start, end) = (token.location.start, token.location.end);
        let text = match token.value {
            TokenValue::Ident(name) => in_glsl(&name),
            TokenValue::Integer(whole) if whole.signed && whole.value <= i32::MAX as u64 => {
                whole.value.to_string()
            }
            TokenValue::Integer(whole) => {
                format!("{:#x}{}", whole.value, if whole.signed { "" } else { "u" })
            }
            TokenValue::Float(float) => format!("{:?}", float.value.min(f32::MAX)),
            TokenValue::Punct(_) => {
                text.get(start as usize..end as usize).unwrap_or_default().replace("\\\n", "")
            }
            TokenValue::Version(_) | TokenValue::Extension(_) | TokenValue::Pragma(_) => continue,
        };
        words.push(GlslWord { text, origin: origin(start) });
        if words.len() > limits::GLSL_TOKENS {
            return Err(too_large(start));
        }
    }
    Ok(words)
}

fn explain(error: &PreprocessorError) -> &'static str {
    use PreprocessorError::*;
    match error {
        UnknownDirective => {
            "GLSL has no such `#` line. For an `#include`, delete it and list that file in the knob file's `sources`."
        }
        IntegerOverflow
        | FloatParsingError
        | NotSupported16BitLiteral
        | NotSupported64BitLiteral => {
            "This is no number that a shader can hold. Write it as 12 or 1.5."
        }
        UnexpectedCharacter | UnexpectedHash => {
            "This character is no part of GLSL here. Type it again on a plain keyboard, or delete it."
        }
        TooFewDefineArguments | TooManyDefineArguments => {
            "Give this macro as many arguments as its `#define` has."
        }
        ErrorDirective => "This `#error` was reached. Define what it asks for, or delete it.",
        DefineRedefined => {
            "This is defined already. Delete one `#define`, or put an `#undef` before this one."
        }
        ElifOutsideOfBlock | ElseOutsideOfBlock | EndifOutsideOfBlock | ElifAfterElse
        | MoreThanOneElse => "This has no `#if` to belong to. Add one, or delete this line.",
        UnfinishedBlock => "This is never ended. Add an `#endif`.",
        UnexpectedEndOfInput => "This is never closed. Close the comment or the macro's bracket.",
        RecursionLimitReached => "These macros go too deep. Use functions.",
        _ => {
            "This `#` line cannot be read. Check its brackets, and that every name in an `#if` is defined as a whole number."
        }
    }
}
