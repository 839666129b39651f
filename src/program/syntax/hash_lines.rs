//! What other shader languages leave in a WGSL file: preprocessor lines, which start with `#`, or a
//! whole file of GLSL.

use std::ops::Range;

use crate::diagnostic::Fallible;
use crate::draft::SourcePath;
use crate::lexer::{Token, TokenClass};
use crate::text::TextFile;

/// Words that start a declaration in GLSL, and never do in WGSL.
const GLSL_STARTS: &str = "float void int vec2 vec3 vec4 mat2 mat3 mat4 uniform precision highp";

/// Removes the `#` lines from `tokens`, and returns their byte ranges. Only include guards, pragmas
/// and import paths can be ignored: any other such line is an error, as is a file of GLSL.
pub fn strip(
    path: &SourcePath,
    file: &TextFile,
    tokens: &mut Vec<Token>,
) -> Fallible<Vec<Range<usize>>> {
    let line_of = |token: &Token| {
        let length = file.text[token.offset..].find('\n').unwrap_or(file.text.len() - token.offset);
        token.offset..token.offset + length
    };
    let hashes = tokens.iter().filter(|token| token.text == "#");
    let mut lines: Vec<Range<usize>> = hashes.map(line_of).collect();
    lines.dedup_by(|next, last| next.start < last.end);
    let is_outside = |token: &Token| {
        let next = lines.partition_point(|line| line.end <= token.offset);
        lines.get(next).is_none_or(|line| token.offset < line.start)
    };
    tokens.retain(is_outside);
    let has_function = tokens.iter().any(|token| token.text == "fn");
    if !has_function && let Some([token, _]) = first_glsl_declaration(tokens) {
        let stem = path.as_str().rsplit_once('.').map_or(path.as_str(), |(stem, _)| stem);
        return Err(file.place(token.offset).error(format!(
            "This is GLSL, in a file that is named as WGSL. Rename it to \"{stem}.glsl\", in its \
             folder and in the knob file's `sources`."
        )));
    }
    let words = |line: &Range<usize>| file.text[line.start + 1..line.end].split_whitespace();
    let mut open_guards = 0;
    for (index, line) in lines.iter().enumerate() {
        let beside = |step| lines.get(index.wrapping_add_signed(step)).into_iter().flat_map(words);
        let is_color =
            |digits: &str| digits.len() == 6 && digits.bytes().all(|it| it.is_ascii_hexdigit());
        if file.text[line.start + 1..].get(..6).is_some_and(is_color) {
            let advice = "WGSL has no hex colours. Make a colour knob, or write `vec3f(red, green, blue)`, each from 0 to 1.";
            return Err(file.place(line.start).error(advice));
        }
        let advice = match Vec::from_iter(words(line))[..] {
            ["define_import_path" | "pragma", ..] => continue,
            ["ifndef", name] if beside(1).eq(["define", name]) => {
                open_guards += 1;
                continue;
            }
            ["define", name] if beside(-1).eq(["ifndef", name]) => continue,
            ["endif", ..] if open_guards > 0 => {
                open_guards -= 1;
                continue;
            }
            ["import" | "include", ..] => "Delete this line, and list that file in the knob file's `sources`.".into(),
            ["define", name, ref value @ ..] if !value.is_empty() && !name.contains('(') => {
                format!("Write `const {name} = {};` in place of this line.", value.join(" "))
            }
            ["define", ..] => "Write a `const` or a function in place of this line.".into(),
            _ => "Delete this line and the code that you do not want, or choose with `if` and a toggle knob.".to_owned(),
        };
        let message = format!("WGSL has no lines that start with `#`. {advice}");
        return Err(file.place(line.start).error(message));
    }
    Ok(lines)
}

/// Returns the type and the name of the first declaration that starts with its type, as GLSL's do.
pub fn first_glsl_declaration<'a>(tokens: &[Token<'a>]) -> Option<[Token<'a>; 2]> {
    let is_type = |token: &Token| GLSL_STARTS.split(' ').any(|start| start == token.text);
    let mut pairs = tokens.windows(2).map(|pair| [pair[0], pair[1]]);
    pairs.find(|[ty, name]| name.class == TokenClass::Word && is_type(ty))
}
