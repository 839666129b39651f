//! What other languages leave in a WGSL file: lines that start with `#`, or the whole of it in GLSL.

use std::ops::Range;

use super::lexer::{Class, Token};
use crate::diagnostic::Fallible;
use crate::draft::SourcePath;
use crate::text::TextFile;

const GLSL_TYPES: [&str; 12] = [
    "float",
    "void",
    "int",
    "vec2",
    "vec3",
    "vec4",
    "mat2",
    "mat3",
    "mat4",
    "uniform",
    "precision",
    "highp",
];

/// Takes the lines that can safely be left out from `tokens`, and returns where they were.
pub fn harmless_lines(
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
    if let Some(token) =
        first_glsl(tokens).filter(|_| tokens.iter().all(|token| token.text != "fn"))
    {
        let stem = path.as_str().rsplit_once('.').map_or(path.as_str(), |(stem, _)| stem);
        return Err(file.place(token.offset).error(format!(
            "This is GLSL, in a file that is named as WGSL. Rename it to \"{stem}.glsl\", in its \
             folder and in the knob file's `sources`."
        )));
    }
    let words = |line: &Range<usize>| {
        Vec::from_iter(file.text[line.start + 1..line.end].split_whitespace())
    };
    let mut guards = 0;
    for (index, line) in lines.iter().enumerate() {
        let beside = |step| {
            index
                .checked_add_signed(step)
                .and_then(|index| lines.get(index))
                .map(words)
                .unwrap_or_default()
        };
        let advice = match words(line)[..] {
            ["define_import_path" | "pragma", ..] => continue,
            ["ifndef", name] if beside(1) == ["define", name] => {
                guards += 1;
                continue;
            }
            ["define", name] if beside(-1) == ["ifndef", name] => continue,
            ["endif", ..] if guards > 0 => {
                guards -= 1;
                continue;
            }
            ["import" | "include", ..] => "Delete this line, and list that file in the knob file's `sources`.".into(),
            ["define", name, ref value @ ..] if !value.is_empty() && !name.contains('(') => {
                format!("Write `const {name} = {};` in place of this line.", value.join(" "))
            }
            ["define", ..] => "Write a `const` or a function in place of this line.".into(),
            _ => "Delete this line and the code that you do not want, or choose with `if` and a toggle knob.".to_owned(),
        };
        return Err(file
            .place(line.start)
            .error(format!("WGSL has no lines that start with `#`. {advice}")));
    }
    Ok(lines)
}

/// A declaration that starts with its type.
pub fn first_glsl<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<&'t Token<'a>> {
    let declares =
        |pair: &&[Token]| GLSL_TYPES.contains(&pair[0].text) && pair[1].class == Class::Word;
    tokens.windows(2).find(declares).map(|pair| &pair[0])
}
