//! A number or a colour written in a source, which an artist can drag, pick or turn into a knob.

use std::ops::Range;

use glam::Vec3;

use super::numbers::float_literals;
use crate::color::Rgb;
use crate::knob::Value;
use crate::lexer::{self, Token, TokenClass};

#[derive(Clone, Debug, PartialEq)]
pub struct SourceLiteral {
    /// The literal's bytes in the source.
    pub range: Range<usize>,
    pub value: Value,
}

impl SourceLiteral {
    /// Returns the float literal that touches the byte `offset`.
    pub fn number_at(text: &str, offset: usize) -> Option<Self> {
        let number =
            float_literals(text).into_iter().find(|number| touches(&number.range, offset))?;
        // Going through the shortest digits keeps 0.1 from becoming 0.10000000149.
        let value = Value::Number(number.value.to_string().parse().ok()?);
        Some(Self { range: number.range, value })
    }

    /// Returns the colour that touches the byte `offset`: a `vec3f` of one or three numbers from 0
    /// to 1, which are taken as linear.
    pub fn color_at(text: &str, offset: usize) -> Option<Self> {
        let tokens: Vec<Token> = lexer::code(text).collect();
        let color = |start: usize| {
            let opening = match lexer::texts::<5>(&tokens[start..]) {
                ["vec3f" | "vec3", "(", ..] => 2,
                ["vec3", "<", "f32", ">", "("] => 5,
                _ => return None,
            };
            let rest = &tokens[start + opening..];
            let close = rest.iter().take(7).position(|token| token.text == ")")?;
            let channel = |pair: &[Token]| {
                let is_listed = pair[0].class == TokenClass::Number
                    && pair.get(1).is_none_or(|gap| gap.text == ",");
                let channel = pair[0].text.trim_end_matches('f').parse().ok();
                channel.filter(|channel| is_listed && (0.0..=1.0).contains(channel))
            };
            let channels: Vec<f32> = rest[..close].chunks(2).map(channel).collect::<Option<_>>()?;
            let linear = match channels[..] {
                [grey] => Vec3::splat(grey),
                [red, green, blue] => Vec3::new(red, green, blue),
                _ => return None,
            };
            let range = tokens[start].offset..rest[close].end();
            Some(Self { range, value: Value::Color(Rgb::from_linear(linear)) })
        };
        let last = tokens.partition_point(|token| token.offset <= offset);
        // The longest colour, `vec3<f32>(r, g, b,)`, has 12 tokens, and one more may touch it.
        let mut nearby = (last.saturating_sub(13)..last).filter_map(color);
        nearby.find(|color| touches(&color.range, offset))
    }

    /// If this literal is the whole value of a top-level `const`, in WGSL or GLSL, returns that
    /// constant's name and the bytes of its declaration.
    pub fn enclosing_constant<'a>(&self, text: &'a str) -> Option<(&'a str, Range<usize>)> {
        let before: Vec<Token> = lexer::code(&text[..self.range.start]).collect();
        let after =
            lexer::code(&text[self.range.end..]).next().filter(|token| token.text == ";")?;
        let count = |brace| before.iter().filter(|token| token.text == brace).count();
        let start = before.iter().rposition(|token| matches!(token.text, ";" | "{" | "}"));
        let [keyword, name, .., equals] = &before[start.map_or(0, |end| end + 1)..] else {
            return None;
        };
        let is_top_level_const =
            (keyword.text, equals.text) == ("const", "=") && count("{") == count("}");
        // In GLSL the type comes first.
        let name =
            if matches!(name.text, "float" | "vec3") { &before[before.len() - 2] } else { name };
        is_top_level_const.then(|| (name.text, keyword.offset..self.range.end + after.end()))
    }

    /// Suggests a name for a knob made from this literal: that of its `const`, or else one derived
    /// from the variable that it is assigned to or the function that it is in.
    pub fn suggested_name(&self, text: &str) -> String {
        if let Some((name, _)) = self.enclosing_constant(text) {
            return name.into();
        }
        let before: Vec<Token> = lexer::code(&text[..self.range.start]).collect();
        let statement = before.rsplit(|token| matches!(token.text, ";" | "{" | "}")).next();
        let assigned =
            statement.and_then(|tokens| tokens.windows(2).find(|pair| pair[1].text == "="));
        let assigned = assigned.map(|pair| pair[0]).filter(|name| name.class == TokenClass::Word);
        let function = || before.windows(2).rfind(|pair| pair[0].text == "fn").map(|pair| pair[1]);
        let kind = if matches!(self.value, Value::Color(_)) { "color" } else { "amount" };
        let owner = assigned.filter(|name| name.text != kind).or_else(function);
        format!("{}_{kind}", owner.map_or("new", |name| name.text))
    }
}

fn touches(range: &Range<usize>, offset: usize) -> bool {
    (range.start..=range.end).contains(&offset)
}

/// Returns `text` with `code` in place of `range`, and a space before it if it would otherwise
/// merge with the token before.
pub fn replaced(text: &str, range: Range<usize>, code: &str) -> String {
    let (before, after) = (&text[..range.start], &text[range.end..]);
    let would_merge =
        before.ends_with(char::is_alphanumeric) || (before.ends_with('-') && code.starts_with('-'));
    [before, if would_merge { " " } else { "" }, code, after].concat()
}

/// Writes `value` as a float literal with no more decimals than it needs.
pub fn float_code(value: f64, max_decimals: usize) -> String {
    let digits = format!("{value:.*}", max_decimals.max(1));
    let digits = digits.trim_end_matches('0');
    match digits {
        "-0." => "0.0".into(),
        _ if digits.ends_with('.') => format!("{digits}0"),
        _ => digits.into(),
    }
}

/// Writes `color` as a `vec3f`, with enough decimals to read back as the same colour.
pub fn color_code(color: Rgb) -> String {
    let channels = color.linear().to_array().map(|channel| float_code(channel.into(), 4));
    format!("vec3f({})", channels.join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shade_reads_back_as_it_was_picked() {
        for level in 0..=255 {
            let color = Rgb([level, 255 - level, 0]);
            let code = color_code(color);
            let wanted = SourceLiteral { range: 0..code.len(), value: Value::Color(color) };
            assert_eq!(
                SourceLiteral::color_at(&code, usize::from(level) % code.len()),
                Some(wanted)
            );
        }
        for rest in ["0.1, 2.0, 0.3)", "0.1, x, 0.3)", "0.1 * 0.3)", ")", "0.1"] {
            assert_eq!(SourceLiteral::color_at(&format!("vec3f({rest}"), 2), None);
        }
        assert!(SourceLiteral::color_at("vec3<f32>(1, .5f, 0,)", 21).is_some());
    }

    #[test]
    fn a_knob_is_named_after_its_place() {
        let text =
            "const tilt: f32 = -0.2;\nfn hat() { const k = 0.3; let rim = a + 0.4; return 0.5; }";
        let name = |digits| {
            SourceLiteral::number_at(text, text.find(digits).unwrap()).unwrap().suggested_name(text)
        };
        assert_eq!(
            ["0.2", "0.3", "0.4", "0.5"].map(name),
            ["tilt", "k_amount", "rim_amount", "hat_amount"]
        );
    }

    #[test]
    fn a_number_that_crosses_zero_stays_a_number() {
        assert_eq!(replaced("a-0.5;", 2..5, &float_code(-0.25, 3)), "a- -0.25;");
        assert_eq!([-0.0001, 20.0, 1.5].map(|value| float_code(value, 2)), ["0.0", "20.0", "1.5"]);
    }
}
