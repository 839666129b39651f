//! Reads values as people type them, into a field or after `--set`.

use super::unit::Unit;
use super::{KnobKind, Value, ValueError};

impl KnobKind {
    pub fn parse_typed(&self, typed: &str) -> Result<Value, ValueError> {
        let unquoted = typed.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let text = unquoted.unwrap_or(typed.trim());
        let value = match self {
            Self::Number { .. } | Self::Integer { .. } => {
                Value::Number(parse_quantity(text, self.unit())?)
            }
            Self::Toggle => match text.to_lowercase().as_str() {
                "true" | "on" | "yes" | "1" => Value::Toggle(true),
                "false" | "off" | "no" | "0" => Value::Toggle(false),
                _ => Value::Text(text.into()),
            },
            Self::Choice { .. } | Self::Color | Self::Curve { .. } => Value::Text(text.into()),
        };
        self.accept(&value)
    }
}

/// Refuses a comma that is a decimal mark in some countries and separates thousands in others, as in
/// `1,500`. No one writes thousands as `1,5`, `0,125` or `1234,567`.
pub fn check_comma(text: &str) -> Result<(), ValueError> {
    let numbers = text.split(|c: char| !c.is_ascii_digit() && c != ',' && c != '.');
    let is_ambiguous = |(whole, rest): &(&str, &str)| {
        (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
            && rest.len() == 3
            && whole.chars().chain(rest.chars()).all(|c| c.is_ascii_digit())
    };
    match numbers.filter_map(|number| number.split_once(',')).find(is_ambiguous) {
        Some((whole, rest)) => {
            Err(ValueError::AmbiguousComma { whole: whole.into(), rest: rest.into() })
        }
        None => Ok(()),
    }
}

/// Reads a number, which may be followed by any unit that converts to the knob's `unit`.
fn parse_quantity(text: &str, unit: &str) -> Result<f64, ValueError> {
    check_comma(text)?;
    let wanted = || ValueError::Wanted { wanted: "a number", found: format!("`{text}`") };
    let bare = text.strip_suffix(unit).filter(|_| !unit.is_empty());
    let parse = |digits: &str| digits.trim().replace(',', ".").replace('−', "-").parse::<f64>();
    if let Ok(number) = parse(text).or_else(|error| bare.map_or(Err(error), parse)) {
        return Ok(number);
    }
    // Feet may come before inches, as in 5'11".
    let (mut rest, mut converted, mut last_unit) = (text, 0.0f64, None);
    while !rest.is_empty() {
        let is_digit = |c: char| c.is_ascii_digit() || ".,+-−".contains(c);
        let is_exponent =
            |at: usize| rest[at..].starts_with(['e', 'E']) && rest[at + 1..].starts_with(is_digit);
        let digits_end = rest.char_indices().find(|&(at, c)| !is_digit(c) && !is_exponent(at));
        let (digits, after) = rest.split_at(digits_end.map_or(rest.len(), |(at, _)| at));
        let (typed, after) = after.split_at(after.find(is_digit).unwrap_or(after.len()));
        let number = parse(digits).map_err(|_| wanted())?;
        let follows_feet = last_unit == Unit::named("ft");
        let typed_unit =
            Unit::named(if follows_feet && typed.trim().is_empty() { "in" } else { typed });
        if last_unit.is_some() && !(follows_feet && typed_unit == Unit::named("in")) {
            return Err(wanted());
        }
        let ratio = typed_unit.zip(Unit::named(unit)).and_then(|(typed, own)| typed.ratio_to(own));
        let ratio = ratio.ok_or_else(|| {
            if typed.trim().is_empty() {
                wanted()
            } else {
                ValueError::Unit { typed: typed.trim().into() }
            }
        })?;
        converted += if last_unit.is_some() { number.copysign(converted) } else { number } * ratio;
        (rest, last_unit) = (after, typed_unit);
    }
    last_unit.ok_or_else(wanted)?;
    // Rounding to 12 digits removes floating-point error, so that 33.3 cm is exactly 0.333 m.
    format!("{converted:.11e}").parse().map_err(|_| wanted())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::knob::Span;

    fn metres() -> KnobKind {
        KnobKind::Number { span: Span { min: 0.0, max: 1.0 }, step: None, unit: "m".into() }
    }

    #[test]
    fn a_length_may_be_typed_with_a_comma_or_another_unit() {
        for typed in ["1.5", "1,5", "150 cm", "150CM", " 1500mm ", "1,5 m", "+15e-1"] {
            assert_eq!(metres().parse_typed(typed).unwrap(), Value::Number(1.5), "{typed}");
        }
        assert_eq!(metres().parse_typed("33.3 cm").unwrap().to_string(), "0.333");
    }

    #[test]
    fn a_comma_that_could_separate_thousands_is_refused() {
        for typed in ["1,500 mm", "1,500", "-12,000cm", "999,999", "5' 1,250\""] {
            let refusal = metres().parse_typed(typed).unwrap_err();
            assert!(matches!(refusal, ValueError::AmbiguousComma { .. }), "{typed}: {refusal}");
        }
        for (typed, wanted) in [("0,125", 0.125), (",125", 0.125), ("1,50", 1.5), ("1,5000", 1.5)] {
            assert_eq!(metres().parse_typed(typed).unwrap(), Value::Number(wanted), "{typed}");
        }
    }

    #[test]
    fn marks_mean_feet_and_inches() {
        for (typed, wanted) in [
            ("5\"", 0.127),
            ("5”", 0.127),
            ("2'", 0.6096),
            ("5'11\"", 1.8034),
            ("5 ft 11", 1.8034),
            ("\"5\"", 5.0),
        ] {
            assert_eq!(metres().parse_typed(typed).unwrap(), Value::Number(wanted), "{typed}");
        }
    }

    #[test]
    fn what_is_no_length_is_refused() {
        for typed in ["", "tall", "NaN", "inf", "1e40", "1,000.5", "3 kg", "45 deg", "1 2", "é"] {
            assert!(metres().parse_typed(typed).is_err(), "{typed}");
        }
    }

    #[test]
    fn every_number_reads_back_as_it_is_shown() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let value = Value::Number((random.f64() - 0.5) * 10f64.powi(random.i32(-12..12)));
            assert_eq!(metres().parse_typed(&value.plain()).unwrap(), value);
        }
    }
}
