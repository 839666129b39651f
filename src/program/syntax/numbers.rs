//! The float literals of a source, which a live program can read from a buffer as it does knobs.

use std::ops::Range;

use super::lexer::{self, Class, Token};
use crate::draft::Figure;

/// A float literal, with the minus sign that negates it.
#[derive(Clone, Debug, PartialEq)]
pub struct Number {
    /// In bytes.
    pub range: Range<usize>,
    pub value: f32,
}

#[derive(PartialEq)]
enum Piece<'a> {
    Number,
    /// `<=` and `< =` differ, so a mark says whether it touches one before it.
    Code {
        text: &'a str,
        is_joined: bool,
    },
}

pub fn numbers(text: &str) -> Vec<Number> {
    read(text).1
}

/// Whether two texts are the same code, but for their float literals, comments and spacing.
pub fn is_same_code(a: &str, b: &str) -> bool {
    a == b || read(a).0 == read(b).0
}

impl Figure {
    /// Whether `other` is this figure, but for the float literals and comments of its sources.
    pub fn is_like(&self, other: &Self) -> bool {
        let has_same_code = || {
            let texts = self.sources.values().zip(other.sources.values());
            texts.into_iter().all(|(a, b)| is_same_code(&a.file.text, &b.file.text))
        };
        std::ptr::eq(self, other)
            || (self.knob_files == other.knob_files
                && self.sources.keys().eq(other.sources.keys())
                && has_same_code())
    }
}

fn read(text: &str) -> (Vec<Piece<'_>>, Vec<Number>) {
    // GLSL's comments do not nest, so there the rest of one that does is code.
    let matters = |token: &Token| {
        token.class != Class::Comment
            || (token.text.starts_with("/*") && token.text[2..].contains("/*"))
    };
    let tokens: Vec<Token> = lexer::tokens(text).filter(matters).collect();
    let mut is_in_directive = false;
    let (mut pieces, mut numbers) = (Vec::new(), Vec::new());
    for (index, token) in tokens.iter().enumerate() {
        let before = &tokens[..index];
        if is_in_directive
            && before.last().is_some_and(|last| text[last.end()..token.offset].contains('\n'))
        {
            pieces.push(Piece::Code { text: "\n", is_joined: false });
            is_in_directive = before.last().is_some_and(|last| last.text == "\\");
        }
        is_in_directive |= token.text == "#";
        let Some(value) = float_of(token) else {
            let touches = |last: &Token| last.class == Class::Mark && last.end() == token.offset;
            let is_joined = token.class == Class::Mark && before.last().is_some_and(touches);
            pieces.push(Piece::Code { text: token.text, is_joined });
            continue;
        };
        numbers.push(match before {
            [.., lead, sign] if sign.text == "-" && awaits_a_value(lead, sign) => {
                pieces.pop();
                Number { range: sign.offset..token.end(), value: -value }
            }
            _ => Number { range: token.offset..token.end(), value },
        });
        pieces.push(Piece::Number);
    }
    (pieces, numbers)
}

/// Whether a `sign` after `lead` negates, and does not subtract.
fn awaits_a_value(lead: &Token, sign: &Token) -> bool {
    let is_decrement = lead.text == "-" && lead.end() == sign.offset;
    match lead.class {
        Class::Mark => !matches!(lead.text, ")" | "]") && !is_decrement,
        _ => matches!(lead.text, "return" | "if" | "while"),
    }
}

/// Only for what is surely an `f32` in range. Anything else is left for naga to judge.
fn float_of(token: &Token) -> Option<f32> {
    let digits = token.text.strip_suffix('f').unwrap_or(token.text);
    let has_fraction = digits.contains(['.', 'e', 'E']);
    let is_suffixed = digits != token.text && (digits == "0" || !digits.starts_with('0'));
    let value = digits.parse().ok().filter(|value: &f32| value.is_finite());
    value.filter(|_| token.class == Class::Number && (has_fraction || is_suffixed))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_writing_a_float_is_one_number_and_nothing_else_is() {
        let text =
            "f(1e-3, .5, -2., 3f, 4.5E+2f) - 6.0 + a[1] -7.0 + 0x1e-8 + 9u + 1.0h + 1e40; // 1.5";
        let found = numbers(text).into_iter().map(|number| (&text[number.range], number.value));
        let wanted = [("1e-3", 1e-3), (".5", 0.5), ("-2.", -2.0), ("3f", 3.0), ("4.5E+2f", 450.0)];
        assert_eq!(Vec::from_iter(found), [&wanted[..], &[("6.0", 6.0), ("7.0", 7.0)]].concat());
    }

    #[test]
    fn a_sign_a_comment_or_a_space_is_no_new_code_but_an_operator_is() {
        let code = "return 0.5 * (a - 1.0) <= b;";
        assert!(is_same_code(code, "return -1e3* (a - -.1) /* was 1 */ <= b;"));
        for other in ["(a + 1.0) <= b;", "(a - 1) <= b;", "(a --1.0) <= b;", "(a - 1.0) < = b;"] {
            assert!(!is_same_code(code, &format!("return 0.5 * {other}")), "{other}");
        }
    }
}
