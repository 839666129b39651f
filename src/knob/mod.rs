//! Knobs: their kinds, their values and the file that declares them.

pub mod clips;
mod condition;
pub mod curve;
mod error;
pub mod file;
pub mod herd;
mod lookup;
pub mod mesh;
pub mod name;
mod quantity;
mod span;
pub mod sprite;
pub mod typed;
pub mod unit;
mod value;
pub mod wearing;

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Place, suggestion};
pub use condition::Condition;
pub use error::ValueError;
pub use lookup::{Lookup, find};
pub use span::Span;
pub use value::{Setting, Value, Values};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Knob {
    pub name: String,
    pub label: String,
    pub help: String,
    /// The label of the group that shows it.
    pub group: String,
    /// The label of its group's tab, or nothing.
    pub tab: String,
    /// Grabbing, fitting and varying leave it alone, unless they are given its name.
    pub is_by_hand: bool,
    /// It is shown only while all of these hold.
    pub conditions: Vec<Condition>,
    pub formerly: Vec<String>,
    pub kind: Kind,
    pub default: Value,
    pub declared: Place,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, strum::IntoStaticStr)]
pub enum Kind {
    Number { span: Span, step: Option<f64>, unit: String },
    Integer { span: Span },
    Toggle,
    Choice { options: Vec<String> },
    Color,

    Curve { span: Span, unit: String, placed: Option<Placed> },
}

/// How a curve lies in space: the landmarks at its (0, 0), its (1, 0) and its (0, 1).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Placed {
    pub origin: String,
    pub x_unit: String,
    pub y_unit: String,
}

impl Kind {
    pub fn name(&self) -> &'static str {
        self.into()
    }

    pub fn span(&self) -> Option<Span> {
        match self {
            Self::Number { span, .. } | Self::Integer { span } | Self::Curve { span, .. } => {
                Some(*span)
            }
            _ => None,
        }
    }

    pub fn unit(&self) -> &str {
        match self {
            Self::Number { unit, .. } | Self::Curve { unit, .. } => unit,
            _ => "",
        }
    }

    /// The value in this kind's own form: `1` as `1.0`, `"Striped"` as `"striped"`.
    pub fn accept(&self, value: &Value) -> Result<Value, ValueError> {
        let wanted = |wanted| ValueError::Wanted { wanted, found: value.to_string() };
        match (self, value) {
            (Self::Number { .. }, _) => {
                Value::number(value.as_number().ok_or_else(|| wanted("a number"))?)
            }
            (Self::Integer { .. }, _) => value
                .as_number()
                .filter(|&n| f64::from(n as i32) == n)
                .map(|n| Value::Integer(n as i32))
                .ok_or_else(|| wanted("a whole number that fits 32 bits")),
            (Self::Toggle, Value::Toggle(_)) | (Self::Color, Value::Color(_)) => Ok(value.clone()),
            (Self::Toggle, _) => Err(wanted("true or false")),
            (Self::Color, Value::Text(text)) => Ok(Value::Color(text.parse()?)),
            (Self::Color, _) => Err(wanted("a colour such as \"#bc4a3c\"")),
            (Self::Choice { options }, Value::Text(text)) => options
                .iter()
                .find(|option| name::same(option, text))
                .map(|option| Value::Text(option.clone()))
                .ok_or_else(|| ValueError::NoSuchOption {
                    found: text.clone(),
                    options: options.join(", "),
                }),
            (Self::Curve { .. }, Value::Curve(_)) => Ok(value.clone()),
            (Self::Curve { .. }, _) => curve::Curve::parse(&value.plain()).map(Value::Curve),
            (Self::Choice { .. }, _) => Err(wanted("an option's name in quotes")),
        }
    }
}

impl Knob {
    /// The span that `value` lies outside of, if it does.
    pub fn exceeded_span(&self, value: &Value) -> Option<Span> {
        let numbers: Vec<f64> = match value {
            Value::Curve(curve) => curve.points().iter().map(|point| point.y).collect(),
            _ => vec![value.as_number()?],
        };
        self.kind.span().filter(|span| numbers.iter().any(|n| !(span.min..=span.max).contains(n)))
    }

    /// What to tell the user of a value outside the drag's span.
    pub fn range_notice(&self, value: &Value) -> Option<String> {
        let Span { min, max } = self.exceeded_span(value)?;
        let name = &self.name;
        Some(format!("`{name}` is {value}, outside its range of {min} to {max}. It is kept."))
    }

    /// Every WGSL name that folding this knob declares, its own first.
    pub fn wgsl_names(&self) -> Vec<String> {
        let mut names = vec![self.name.clone()];
        if let Kind::Choice { options } = &self.kind {
            names.extend(options.iter().map(|option| format!("{}_{option}", self.name)));
        }
        names
    }
}

pub fn no_such_knob(knobs: &[Knob], written: &str) -> String {
    let names = || knobs.iter().map(|knob| knob.name.as_str());
    let of_a_part =
        names().find(|name| name.rsplit_once('.').is_some_and(|(_, own)| own == written));
    let hint = of_a_part
        .map_or_else(|| suggestion(written, names()), |name| format!(" Did you mean `{name}`?"));
    format!("This figure has no knob `{written}`.{hint}")
}
