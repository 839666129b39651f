//! A number or a colour in a source, as something to change by hand or to make a knob of.

use std::ops::Range;

use glam::Vec3;

use super::lexer::{self, Class, Token};
use super::numbers::numbers;
use crate::color::Rgb;
use crate::knob::Value;

#[derive(Clone, Debug, PartialEq)]
pub struct Literal {
    /// In bytes.
    pub range: Range<usize>,
    pub value: Value,
}

impl Literal {
    pub fn number_at(text: &str, offset: usize) -> Option<Self> {
        let number = numbers(text).into_iter().find(|number| touches(&number.range, offset))?;
        // By its shortest digits, so that 0.1 does not become 0.10000000149.
        let value = Value::Number(number.value.to_string().parse().ok()?);
        Some(Self { range: number.range, value })
    }

    /// A `vec3f` of one or three numbers from 0 to 1, which are linear.
    pub fn color_at(text: &str, offset: usize) -> Option<Self> {
        let tokens: Vec<Token> = lexer::code(text).collect();
        let color = |start: usize| {
            let words: Vec<&str> = tokens[start..].iter().take(5).map(|token| token.text).collect();
            let opening = match words[..] {
                ["vec3f" | "vec3", "(", ..] => 2,
                ["vec3", "<", "f32", ">", "("] => 5,
                _ => return None,
            };
            let rest = &tokens[start + opening..];
            let close = rest.iter().take(7).position(|token| token.text == ")")?;
            let share = |pair: &[Token]| {
                let is_listed =
                    pair[0].class == Class::Number && pair.get(1).is_none_or(|gap| gap.text == ",");
                let share = pair[0].text.trim_end_matches('f').parse().ok();
                share.filter(|share| is_listed && (0.0..=1.0).contains(share))
            };
            let linear = match rest[..close].chunks(2).map(share).collect::<Option<Vec<f32>>>()?[..]
            {
                [grey] => Vec3::splat(grey),
                [red, green, blue] => Vec3::new(red, green, blue),
                _ => return None,
            };
            let range = tokens[start].offset..rest[close].end();
            Some(Self { range, value: Value::Color(Rgb::from_linear(linear)) })
        };
        let last = tokens.partition_point(|token| token.offset <= offset);
        (last.saturating_sub(13)..last)
            .filter_map(color)
            .find(|color| touches(&color.range, offset))
    }

    /// The name and the whole declaration of the module's `const` whose value this is, if it is one's.
    pub fn constant<'a>(&self, text: &'a str) -> Option<(&'a str, Range<usize>)> {
        let before: Vec<Token> = lexer::code(&text[..self.range.start]).collect();
        let after =
            lexer::code(&text[self.range.end..]).next().filter(|token| token.text == ";")?;
        let count = |mark| before.iter().filter(|token| token.text == mark).count();
        let start = before.iter().rposition(|token| matches!(token.text, ";" | "{" | "}"));
        let [keyword, name, .., equals] = &before[start.map_or(0, |end| end + 1)..] else {
            return None;
        };
        let is_one = (keyword.text, equals.text) == ("const", "=") && count("{") == count("}");
        // In GLSL the type comes first.
        let name =
            if matches!(name.text, "float" | "vec3") { &before[before.len() - 2] } else { name };
        is_one.then(|| (name.text, keyword.offset..self.range.end + after.end()))
    }

    /// For a knob: that of its `const`, or else after what it is a part of.
    pub fn suggested_name(&self, text: &str) -> String {
        if let Some((name, _)) = self.constant(text) {
            return name.into();
        }
        let before: Vec<Token> = lexer::code(&text[..self.range.start]).collect();
        let statement = before.rsplit(|token| matches!(token.text, ";" | "{" | "}")).next();
        let assigned =
            statement.and_then(|tokens| tokens.windows(2).find(|pair| pair[1].text == "="));
        let assigned = assigned.map(|pair| pair[0]).filter(|name| name.class == Class::Word);
        let function = || before.windows(2).rfind(|pair| pair[0].text == "fn").map(|pair| pair[1]);
        let kind = if matches!(self.value, Value::Color(_)) { "color" } else { "amount" };
        let owner = assigned.filter(|name| name.text != kind).or_else(function);
        format!("{}_{kind}", owner.map_or("new", |name| name.text))
    }
}

fn touches(range: &Range<usize>, offset: usize) -> bool {
    (range.start..=range.end).contains(&offset)
}

/// `text` with `code` in place of `range`, and apart from what it would run into.
pub fn replaced(text: &str, range: Range<usize>, code: &str) -> String {
    let (before, after) = (&text[..range.start], &text[range.end..]);
    let runs_in =
        before.ends_with(char::is_alphanumeric) || (before.ends_with('-') && code.starts_with('-'));
    [before, if runs_in { " " } else { "" }, code, after].concat()
}

/// As a float literal, with no more decimals than it needs.
pub fn float_code(value: f64, most_decimals: usize) -> String {
    let digits = format!("{value:.*}", most_decimals.max(1));
    let digits = digits.trim_end_matches('0');
    match digits {
        "-0." => "0.0".into(),
        _ if digits.ends_with('.') => format!("{digits}0"),
        _ => digits.into(),
    }
}

/// With enough decimals to read back as the same colour.
pub fn color_code(color: Rgb) -> String {
    format!(
        "vec3f({})",
        color.linear().to_array().map(|share| float_code(share.into(), 4)).join(", ")
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shade_reads_back_as_it_was_picked() {
        for level in 0..=255 {
            let color = Rgb([level, 255 - level, 0]);
            let code = color_code(color);
            let wanted = Literal { range: 0..code.len(), value: Value::Color(color) };
            assert_eq!(Literal::color_at(&code, usize::from(level) % code.len()), Some(wanted));
        }
        for other in [
            "vec3f(0.1, 2.0, 0.3)",
            "vec3f(0.1, x, 0.3)",
            "vec3f(0.1 * 0.3)",
            "vec3f()",
            "vec3f(0.1",
        ] {
            assert_eq!(Literal::color_at(other, 2), None);
        }
        assert!(Literal::color_at("vec3<f32>(1, .5f, 0,)", 21).is_some());
    }

    #[test]
    fn a_knob_is_named_after_its_place() {
        let text =
            "const tilt: f32 = -0.2;\nfn hat() { const k = 0.3; let rim = a + 0.4; return 0.5; }";
        let name = |digits| {
            Literal::number_at(text, text.find(digits).unwrap()).unwrap().suggested_name(text)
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
