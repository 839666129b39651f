//! Values as people type them, into a field or after `--set`.

use super::{Kind, Value, ValueError};

/// Units that convert into one another, each with its size in the family's first.
const UNIT_FAMILIES: [&[(&str, f64)]; 4] = [
    &[("m", 1.0), ("cm", 0.01), ("mm", 0.001), ("km", 1000.0), ("in", 0.0254), ("ft", 0.3048)],
    &[("deg", 1.0), ("°", 1.0), ("rad", 180.0 / std::f64::consts::PI)],
    &[("s", 1.0), ("ms", 0.001)],
    &[("", 1.0), ("%", 0.01)],
];

impl Kind {
    pub fn parse_typed(&self, typed: &str) -> Result<Value, ValueError> {
        let text = typed.trim().trim_matches('"');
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

fn parse_quantity(text: &str, unit: &str) -> Result<f64, ValueError> {
    let wanted = || ValueError::Wanted { wanted: "a number", found: format!("`{text}`") };
    let bare = text.strip_suffix(unit).filter(|_| !unit.is_empty());
    let parse = |digits: &str| digits.trim().replace(',', ".").replace('−', "-").parse::<f64>();
    if let Ok(number) = parse(text).or_else(|error| bare.map_or(Err(error), parse)) {
        return Ok(number);
    }
    let digits = text.trim_end_matches(|c: char| !c.is_ascii_digit() && c != '.');
    let number = parse(digits).map_err(|_| wanted())?;
    let typed_unit = text[digits.len()..].trim().to_lowercase();
    let ratio = UNIT_FAMILIES.iter().find_map(|family| {
        let size = |name: &str| family.iter().find(|unit| unit.0 == name).map(|unit| unit.1);
        Some(size(&typed_unit)? / size(unit)?)
    });
    let converted = number * ratio.ok_or(ValueError::Unit { typed: typed_unit })?;
    // Twelve digits drop the conversion's binary noise: 33.3 cm is 0.333 m.
    format!("{converted:.11e}").parse().map_err(|_| wanted())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::knob::Span;

    fn metres() -> Kind {
        Kind::Number { span: Span { min: 0.0, max: 1.0 }, step: None, unit: "m".into() }
    }

    #[test]
    fn a_length_may_be_typed_with_a_comma_or_another_unit() {
        for typed in ["1.5", "1,5", "150 cm", "150CM", " 1500mm ", "1,5 m", "+15e-1"] {
            assert_eq!(metres().parse_typed(typed).unwrap(), Value::Number(1.5), "{typed}");
        }
        assert_eq!(metres().parse_typed("33.3 cm").unwrap().to_string(), "0.333");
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
