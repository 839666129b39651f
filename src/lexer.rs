//! A lexer that knows just enough WGSL to tell names, numbers, punctuation and comments apart, and
//! helpers that search its tokens. It accepts any text.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenClass {
    /// An identifier or a keyword.
    Word,
    Number,
    /// One character of punctuation.
    Punctuation,
    Comment,
    UnclosedComment,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub class: TokenClass,
    pub text: &'a str,
    /// The byte offset at which the token starts.
    pub offset: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.offset + self.text.len()
    }

    pub fn range(&self) -> Range<usize> {
        self.offset..self.end()
    }
}

/// Returns every token of `text`, comments included.
pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let first = rest.chars().next()?;
        let until = |ends: fn(char) -> bool| rest.find(ends).unwrap_or(rest.len());
        let (class, length) = if rest.starts_with("//") {
            (TokenClass::Comment, until(is_line_break))
        } else if rest.starts_with("/*") {
            block_comment(rest)
        } else if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) {
            (TokenClass::Number, number_length(rest))
        } else if first.is_alphabetic() || first == '_' {
            (TokenClass::Word, until(|c| !c.is_alphanumeric() && c != '_'))
        } else {
            (TokenClass::Punctuation, first.len_utf8())
        };
        let token = Token { class, text: &rest[..length], offset: text.len() - rest.len() };
        rest = &rest[length..];
        Some(token)
    })
}

/// Returns the tokens of `text` that are not comments.
pub fn code(text: &str) -> impl Iterator<Item = Token<'_>> {
    tokens(text).filter(|token| token.class != TokenClass::Comment)
}

/// Returns the whole lines round `bytes`, which can be read without the rest of a long text. They start further
/// up if a block comment is open there.
#[cfg_attr(not(feature = "window"), expect(dead_code))]
pub fn lines_around(text: &str, bytes: Range<usize>) -> Range<usize> {
    let line_start = |at: usize| text[..at].rfind('\n').map_or(0, |at| at + 1);
    let above = &text[..line_start(bytes.start)];
    let open = above
        .contains("/*")
        .then(|| above.rfind("/*"))
        .flatten()
        .filter(|&at| !above[at..].contains("*/"));
    open.map_or(above.len(), line_start)
        ..text[bytes.end..].find('\n').map_or(text.len(), |at| bytes.end + at)
}

/// Returns what a token adds to the depth of brackets: 1 if it opens one, and -1 if it closes one.
pub fn nesting(token: &str) -> i32 {
    i32::from(matches!(token, "(" | "[" | "{")) - i32::from(matches!(token, ")" | "]" | "}"))
}

/// Returns the texts of the first `N` tokens, padded with empty strings, for matching on.
pub fn texts<'a, const N: usize>(tokens: &[Token<'a>]) -> [&'a str; N] {
    std::array::from_fn(|index| tokens.get(index).map_or("", |token| token.text))
}

/// Returns the bytes from the first of `tokens` to the last, or `None` if there are no tokens.
pub fn span(tokens: &[Token]) -> Option<Range<usize>> {
    Some(tokens.first()?.offset..tokens.last()?.end())
}

/// Returns the words that may refer to a declaration: those that do not follow a `.` or an `@`.
pub fn identifiers<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t Token<'a>> {
    let previous = [""].into_iter().chain(tokens.iter().map(|token| token.text));
    let free = tokens.iter().zip(previous).filter(|(_, previous)| !matches!(*previous, "." | "@"));
    free.map(|(token, _)| token).filter(|token| token.class == TokenClass::Word)
}

/// Returns the tokens before the first of `ends`. A keyword that starts a declaration stops the
/// search too, so that a file full of unterminated ones does not take quadratic time.
pub fn until<'t, 'a>(tokens: &'t [Token<'a>], ends: &[&str]) -> &'t [Token<'a>] {
    let is_end = |token: &Token| {
        ends.contains(&token.text) || ["fn", "const", "var", "case", "alias"].contains(&token.text)
    };
    &tokens[..tokens.iter().position(is_end).unwrap_or(tokens.len())]
}

fn number_length(text: &str) -> usize {
    let is_hex = text.starts_with("0x") || text.starts_with("0X");
    let exponents = if is_hex { ['p', 'P'] } else { ['e', 'E'] };
    let ends = |&(at, c): &(usize, char)| {
        let is_exponent_sign = matches!(c, '+' | '-') && text[..at].ends_with(exponents);
        !c.is_ascii_alphanumeric() && c != '.' && !is_exponent_sign
    };
    text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)
}

fn is_line_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// Returns the class and the length of the block comment that starts `text`. In WGSL they nest.
fn block_comment(text: &str) -> (TokenClass, usize) {
    let (mut at, mut depth) = (0, 0);
    while let Some(pair) = text.as_bytes().get(at..at + 2) {
        match pair {
            b"/*" => (at, depth) = (at + 2, depth + 1),
            b"*/" => (at, depth) = (at + 2, depth - 1),
            _ => at += 1,
        }
        if depth == 0 {
            return (TokenClass::Comment, at);
        }
    }
    (TokenClass::UnclosedComment, text.len())
}
