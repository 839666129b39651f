//! Knobs: their kinds, their values, and the knob file that declares them.
//!
//! A *knob* is a named parameter of a figure, which the figure's shader reads as a constant. A *knob
//! file* is the RON file that defines a figure: it lists the figure's knobs and shader sources, and
//! holds its settings, such as its default view and how it is worn.
//!
//! Other terms that a knob file uses:
//!
//! - A *figure* is a character or a prop. Its shader gives its surface as a signed distance *field*,
//!   its colours by the function `paint` (the *painter*), and its smallest sprites by `glyph`.
//! - A *landmark* is a named point, such as the nose, that the shader's `rig()` function returns.
//! - A *part* is a figure that another one wears.
//! - A *session* is the artist's file of knob values and view settings for a figure.
//!
//! The modules:
//!
//! - `value`, `curve`, `span` and `unit` hold the values, and `typed` reads them as people type them.
//! - `name` says what a knob may be called, and `lookup` finds the knob that a user means.
//! - `stored` has a knob file's structure as RON spells it. `file` checks that, with `declaration`
//!   for each knob and `settings` for the rest. `clips`, `herd`, `mesh`, `posing`, `sprite` and `wearing`
//!   each read one section of the settings.
//! - `pose`, `keyed_clip` and `clip_file` hold the animations that are data, which a knob can have as its value.
//!   `clip_edits` has what the timeline does to one.
//! - `shape`, `shape_file` and `decal` hold the shapes that an artist adds by hand.
//!
//! This module reads one file at a time. `draft` joins the files that extend and include each other.

#[cfg(feature = "window")]
mod clip_edits;
pub mod clip_file;
pub mod clips;
pub mod curve;
pub mod decal;
mod declaration;
mod error;
pub mod file;
pub mod herd;
pub mod keyed_clip;
mod lookup;
pub mod mesh;
pub mod name;
pub mod pose;
pub mod posing;
mod quantity;
mod settings;
pub mod shape;
pub mod shape_file;
mod span;
pub mod sprite;
mod stored;
pub mod typed;
pub mod unit;
mod value;
pub mod wearing;

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Place, suggestion};
use crate::text::TextFile;
pub use error::ValueError;
pub use lookup::{KnobIndex, find};
pub use quantity::Quantity;
pub use settings::FigureSettings;
pub use span::Span;
pub use value::{KnobEntry, Value, Values};

/// A knob as its knob file declares it. Its current value is kept apart, in a `Draft`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Knob {
    /// The name by which sessions and commands set it. For the knob of a worn part, this is
    /// qualified, as in `helmet.brim`.
    pub name: String,
    /// The name of the worn part that it belongs to, or `None` if it is the figure's own.
    pub part: Option<String>,
    pub label: String,
    pub help: String,
    /// The label of the group that shows it.
    pub group: String,
    /// The label of the tab that shows its group. It is empty if the group names no tab.
    pub tab: String,
    /// Whether the tools that choose values (dragging the surface, `fit` and `vary`) leave it
    /// alone, unless they are given its name.
    pub is_by_hand: bool,
    /// The studio shows the knob only while all of these hold.
    pub conditions: Vec<Condition>,
    /// Earlier names of the knob, which stored sessions may still use.
    pub formerly: Vec<String>,
    pub kind: KnobKind,
    pub default: Value,
    /// Where the knob file declares it.
    pub declared: Place,
    /// How many of a choice's last options are unknown to the figure's code, as keyed clips are.
    pub added_options: usize,
    /// Whether a session leaves it out while it has its default, and so follows that default.
    pub follows_default: bool,
}

/// A rule for showing a knob, from a `when` or an `unless` in its knob file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    /// The other knob, and the value with which it is compared.
    pub other: KnobEntry,
    /// True for `when`, where the other knob must have that value, and false for `unless`.
    pub must_match: bool,
}

/// The type of a knob's value, with its range or its options.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, strum::IntoStaticStr)]
pub enum KnobKind {
    Number { span: Span, step: Option<f64>, unit: String },
    Integer { span: Span },
    Toggle,
    Choice { options: Vec<String> },
    Color,
    Curve { span: Span, unit: String, placed: Option<CurveAxes> },
}

/// Where a curve lies on the figure: the names of the landmarks at its (0, 0), (1, 0) and (0, 1).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Placed", deny_unknown_fields)]
pub struct CurveAxes {
    pub origin: String,
    pub x_unit: String,
    pub y_unit: String,
}

impl KnobKind {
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

    /// Checks that `value` suits this kind of knob, and returns it in the kind's canonical form: `1`
    /// becomes `1.0` for a number, and `"Striped"` becomes `"striped"` for a choice.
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
            (Self::Choice { .. }, Value::Clip(_)) => Ok(value.clone()),
            (Self::Choice { .. }, Value::Other(ron)) if ron.starts_with('(') => {
                let read = keyed_clip::KeyedClip::parse(&TextFile::new("", ron), None);
                let cause = |error: Diagnostic| error.message.trim_end_matches('.').into();
                Ok(Value::Clip(read.map_err(cause).map_err(ValueError::Clip)?.0.into()))
            }
            (Self::Curve { .. }, Value::Curve(_)) => Ok(value.clone()),
            (Self::Curve { .. }, _) => curve::Curve::parse(&value.plain()).map(Value::Curve),
            (Self::Choice { .. }, _) => Err(wanted("an option's name in quotes")),
        }
    }
}

impl Knob {
    /// Makes one of a figure's own knobs, labelled after its name, with no group, help or conditions.
    pub fn new(name: String, kind: KnobKind, default: Value, declared: Place) -> Self {
        let (part, help, group, tab, is_by_hand, conditions, formerly) = Default::default();
        let label = name::label(&name);
        Self {
            name,
            part,
            label,
            help,
            group,
            tab,
            is_by_hand,
            conditions,
            formerly,
            kind,
            default,
            declared,
            added_options: 0,
            follows_default: false,
        }
    }

    /// Whether `value` and `written` are the same once `written` is in this knob's canonical form.
    pub fn is_same_value(&self, value: &Value, written: &Value) -> bool {
        self.kind.accept(written).is_ok_and(|written| written == *value)
    }

    /// Returns the slider's range, if `value` lies outside it.
    pub fn exceeded_span(&self, value: &Value) -> Option<Span> {
        let numbers: Vec<f64> = match value {
            Value::Curve(curve) => curve.points().iter().map(|point| point.y).collect(),
            _ => vec![value.as_number()?],
        };
        self.kind.span().filter(|span| numbers.iter().any(|n| !(span.min..=span.max).contains(n)))
    }

    /// Returns the warning for a value that lies outside the slider's range.
    pub fn range_notice(&self, value: &Value) -> Option<String> {
        let Span { min, max } = self.exceeded_span(value)?;
        let name = &self.name;
        Some(format!("`{name}` is {value}, outside its range of {min} to {max}. It is kept."))
    }

    /// Returns those of a choice's options that the figure's code knows.
    pub fn coded_options(&self) -> &[String] {
        let KnobKind::Choice { options } = &self.kind else { return &[] };
        &options[..options.len() - self.added_options]
    }

    /// Returns the names that this knob declares in WGSL: its own, and then one for each option.
    pub fn wgsl_names(&self) -> Vec<String> {
        let options = self.coded_options().iter().map(|option| format!("{}_{option}", self.name));
        [self.name.clone()].into_iter().chain(options).collect()
    }
}

/// Returns the message for a name that matches no knob, with a suggestion if one is close.
pub fn no_such_knob(knobs: &[Knob], written: &str) -> String {
    let names = || knobs.iter().map(|knob| knob.name.as_str());
    let in_a_part = names().find(|name| name::QualifiedName::parse(name).own == written);
    let hint = in_a_part
        .map_or_else(|| suggestion(written, names()), |name| format!(" Did you mean `{name}`?"));
    format!("This figure has no knob `{written}`.{hint}")
}
