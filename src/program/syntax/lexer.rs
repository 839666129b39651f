//! Just enough of WGSL's grammar to tell names from comments. It accepts any text.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Word,
    Number,
    /// One character of punctuation.
    Mark,
    Comment,
    UnclosedComment,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub class: Class,
    pub text: &'a str,
    pub offset: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.offset + self.text.len()
    }
}

pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let first = rest.chars().next()?;
        let until = |ends: fn(char) -> bool| rest.find(ends).unwrap_or(rest.len());
        let (class, length) = if rest.starts_with("//") {
            (Class::Comment, until(is_line_break))
        } else if rest.starts_with("/*") {
            block_comment(rest)
        } else if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) {
            (Class::Number, number_length(rest))
        } else if first.is_alphabetic() || first == '_' {
            (Class::Word, until(|c| !c.is_alphanumeric() && c != '_'))
        } else {
            (Class::Mark, first.len_utf8())
        };
        let token = Token { class, text: &rest[..length], offset: text.len() - rest.len() };
        rest = &rest[length..];
        Some(token)
    })
}

/// The tokens that are not comments.
pub fn code(text: &str) -> impl Iterator<Item = Token<'_>> {
    tokens(text).filter(|token| token.class != Class::Comment)
}

fn number_length(text: &str) -> usize {
    let is_hex = text.starts_with("0x") || text.starts_with("0X");
    let exponents = if is_hex { ['p', 'P'] } else { ['e', 'E'] };
    let ends = |&(at, c): &(usize, char)| {
        let is_exponents_sign = matches!(c, '+' | '-') && text[..at].ends_with(exponents);
        !c.is_ascii_alphanumeric() && c != '.' && !is_exponents_sign
    };
    text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)
}

fn is_line_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// WGSL's block comments nest.
fn block_comment(text: &str) -> (Class, usize) {
    let (mut at, mut depth) = (0, 0);
    while let Some(pair) = text.as_bytes().get(at..at + 2) {
        match pair {
            b"/*" => (at, depth) = (at + 2, depth + 1),
            b"*/" => (at, depth) = (at + 2, depth - 1),
            _ => at += 1,
        }
        if depth == 0 {
            return (Class::Comment, at);
        }
    }
    (Class::UnclosedComment, text.len())
}
