//! Finds a source's float literals, and compares two sources apart from those. The live program can
//! read such literals from a buffer, so that dragging one compiles nothing.

use std::ops::Range;

use crate::draft::Figure;
use crate::lexer::{self, Token, TokenClass};

/// A float literal, including the minus sign that negates it.
#[derive(Clone, Debug, PartialEq)]
pub struct FloatLiteral {
    /// The literal's bytes in the source.
    pub range: Range<usize>,
    pub value: f32,
}

/// A token reduced to what matters when two sources are compared.
#[derive(PartialEq)]
enum ComparedToken<'a> {
    Float,
    /// Any other token, and whether it is punctuation that touches the punctuation before it,
    /// which is what tells `<=` from `< =`.
    Code(&'a str, bool),
}

/// Returns the float literals of `text`, in order.
pub fn float_literals(text: &str) -> Vec<FloatLiteral> {
    scan(text).1
}

/// Whether two texts are the same code, but for their float literals, comments and spacing.
pub fn is_same_code(a: &str, b: &str) -> bool {
    a == b || scan(a).0 == scan(b).0
}

impl Figure {
    /// Whether `other` is this figure, apart from the float literals and comments of its sources.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn has_same_code(&self, other: &Self) -> bool {
        let mut sources = self.sources.values().zip(other.sources.values());
        std::ptr::eq(self, other)
            || (self.knob_files == other.knob_files
                && self.outfit.shapes.is_empty() == other.outfit.shapes.is_empty()
                && self.sources.keys().eq(other.sources.keys())
                && sources.all(|(a, b)| is_same_code(&a.file.text, &b.file.text)))
    }
}

fn scan(text: &str) -> (Vec<ComparedToken<'_>>, Vec<FloatLiteral>) {
    // GLSL's comments do not nest, so the end of what WGSL takes for a nested one may be code.
    let matters = |token: &Token| {
        token.class != TokenClass::Comment
            || (token.text.starts_with("/*") && token.text[2..].contains("/*"))
    };
    let tokens: Vec<Token> = lexer::tokens(text).filter(matters).collect();
    let mut is_in_directive = false;
    let (mut compared, mut numbers) = (Vec::new(), Vec::new());
    for (index, token) in tokens.iter().enumerate() {
        let before = &tokens[..index];
        // A line break matters only where it ends a `#` line.
        let ends_line = |last: &Token| text[last.end()..token.offset].contains('\n');
        if is_in_directive && before.last().is_some_and(ends_line) {
            compared.push(ComparedToken::Code("\n", false));
            is_in_directive = before.last().is_some_and(|last| last.text == "\\");
        }
        is_in_directive |= token.text == "#";
        let Some(value) = float_value(token) else {
            let touches =
                |last: &Token| last.class == TokenClass::Punctuation && last.end() == token.offset;
            let is_joined =
                token.class == TokenClass::Punctuation && before.last().is_some_and(touches);
            compared.push(ComparedToken::Code(token.text, is_joined));
            continue;
        };
        numbers.push(match before {
            [.., lead, sign] if sign.text == "-" && is_negation(lead, sign) => {
                compared.pop();
                FloatLiteral { range: sign.offset..token.end(), value: -value }
            }
            _ => FloatLiteral { range: token.range(), value },
        });
        compared.push(ComparedToken::Float);
    }
    (compared, numbers)
}

/// Whether a minus `sign` after the token `lead` negates, rather than subtracts.
fn is_negation(lead: &Token, sign: &Token) -> bool {
    let is_decrement = lead.text == "-" && lead.end() == sign.offset;
    match lead.class {
        TokenClass::Punctuation => !matches!(lead.text, ")" | "]") && !is_decrement,
        _ => matches!(lead.text, "return" | "if" | "while"),
    }
}

/// Returns the token's value if it is certainly a finite `f32`. naga judges every other number.
fn float_value(token: &Token) -> Option<f32> {
    let digits = token.text.strip_suffix('f').unwrap_or(token.text);
    let has_fraction = digits.contains(['.', 'e', 'E']);
    let is_suffixed = digits != token.text && (digits == "0" || !digits.starts_with('0'));
    let value = digits.parse().ok().filter(|value: &f32| value.is_finite());
    value.filter(|_| token.class == TokenClass::Number && (has_fraction || is_suffixed))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_writing_a_float_is_one_number_and_nothing_else_is() {
        let text =
            "f(1e-3, .5, -2., 3f, 4.5E+2f) - 6.0 + a[1] -7.0 + 0x1e-8 + 9u + 1.0h + 1e40; // 1.5";
        let found =
            float_literals(text).into_iter().map(|number| (&text[number.range], number.value));
        let wanted = [("1e-3", 1e-3), (".5", 0.5), ("-2.", -2.0), ("3f", 3.0), ("4.5E+2f", 450.0)];
        assert_eq!(Vec::from_iter(found), [&wanted[..], &[("6.0", 6.0), ("7.0", 7.0)]].concat());
    }

    #[test]
    fn a_sign_a_comment_or_a_space_leaves_the_code_the_same_but_an_operator_does_not() {
        let code = "return 0.5 * (a - 1.0) <= b;";
        assert!(is_same_code(code, "return -1e3* (a - -.1) /* was 1 */ <= b;"));
        for other in ["(a + 1.0) <= b;", "(a - 1) <= b;", "(a --1.0) <= b;", "(a - 1.0) < = b;"] {
            assert!(!is_same_code(code, &format!("return 0.5 * {other}")), "{other}");
        }
    }
}
