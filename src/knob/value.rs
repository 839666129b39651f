//! A knob's value, as files write it.

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;
use ron::value::RawValue;
use serde::{Deserialize, Serialize};

use super::curve::Curve;
use super::error::{ValueError, finite};
use super::keyed_clip::KeyedClip;
use super::name;
use crate::color::Rgb;
use crate::diagnostic::{Fallible, Place};
use crate::ron_file::{PlaceFinder, RawEntries, RonFile, quoted};

/// Values by knob name. They may include values for knobs that the figure does not have.
pub type Values = IndexMap<String, Value>;

/// The value of a knob. Numbers are kept as `f64`, whose shortest decimal form is the one that
/// the user wrote.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    Number(f64),
    Integer(i32),
    Toggle(bool),
    /// A choice's option, or a string that has not yet been matched to a knob.
    Text(String),
    Color(Rgb),
    Curve(Curve),
    /// A clip that the session holds itself, as the value of the choice whose options are clips.
    Clip(Arc<KeyedClip>),
    /// Any other RON. It is kept as it was written, so that saving loses nothing.
    Other(String),
}

impl Value {
    pub fn number(number: f64) -> Result<Self, ValueError> {
        finite(number).map(Self::Number)
    }

    /// Rounds `number` to the fewest decimals that still tell apart values `resolution` apart.
    pub fn rounded(number: f64, resolution: f64) -> Self {
        let decimals = (-resolution.log10()).ceil().clamp(0.0, 15.0) as usize;
        // Adding 0 turns -0 into 0.
        Self::Number(format!("{number:.decimals$}").parse().unwrap_or(number) + 0.0)
    }

    /// Interpolates `share` of the way to `other`. A toggle or a choice switches at one half.
    pub fn blended(&self, other: &Self, share: f32) -> Self {
        let between = |from: f64, to: f64| from + (to - from) * f64::from(share);
        match (self, other) {
            _ if share <= 0.0 => self.clone(),
            _ if share >= 1.0 => other.clone(),
            (&Self::Number(from), &Self::Number(to)) => {
                Self::rounded(between(from, to), (to - from).abs() / 500.0)
            }
            (&Self::Integer(from), &Self::Integer(to)) => {
                Self::Integer(between(from.into(), to.into()).round() as i32)
            }
            (Self::Color(from), Self::Color(to)) => {
                Self::Color(Rgb::from_oklab(from.oklab().lerp(to.oklab(), share)))
            }
            (Self::Clip(from), Self::Clip(to)) if from.keys.len() == to.keys.len() => {
                let mut clip = KeyedClip::clone(to);
                for (key, from) in clip.keys.iter_mut().zip(&from.keys) {
                    key.pose = from.pose.blended(&key.pose, share);
                }
                Self::Clip(clip.into())
            }
            (Self::Curve(from), Self::Curve(to)) => {
                Self::Curve(to.reshaped(|point| between(from.at(point.x), point.y)))
            }
            _ => if share < 0.5 { self } else { other }.clone(),
        }
    }

    /// Returns the value in a form that is short enough for a caption.
    pub fn brief(&self) -> String {
        let Self::Curve(curve) = self else { return self.plain() };
        let heights = super::Span::enclosing(curve.points().iter().map(|point| point.y));
        format!("{:.2} to {:.2} high", heights.min, heights.max)
    }

    /// Returns the value as a label for people, such as `On`. [`Self::brief`] keeps the spelling of
    /// files and commands, such as `true`.
    pub fn label(&self) -> String {
        match self {
            Self::Toggle(is_on) => if *is_on { "On" } else { "Off" }.into(),
            Self::Text(_) | Self::Clip(_) => name::label(&self.plain()),
            _ => self.brief(),
        }
    }

    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Number(number) => Some(number),
            Self::Integer(integer) => Some(integer.into()),
            _ => None,
        }
    }

    /// Reads a value without knowing its knob. A colour stays `Text`, and a curve `Other`, until
    /// `KnobKind::accept` converts it.
    pub fn read(file: RonFile, raw: &RawValue) -> Fallible<Self> {
        let raw = raw.trim();
        if let Ok(integer) = raw.into_rust() {
            Ok(Self::Integer(integer))
        } else if let Ok(number) = raw.into_rust() {
            Self::number(number).map_err(|cause| file.place(raw).error(format!("{cause}.")))
        } else if let Ok(on) = raw.into_rust() {
            Ok(Self::Toggle(on))
        } else if let Ok(text) = raw.into_rust() {
            Ok(Self::Text(text))
        } else if let Err(cause @ ValueError::NotFinite(_)) = Curve::parse(raw.get_ron()) {
            Err(file.place(raw).error(format!("{cause}.")))
        } else {
            Ok(Self::Other(raw.get_ron().into()))
        }
    }

    /// Returns the value as a person would type it, which is its RON without quotes.
    pub fn plain(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Clip(clip) => clip.name.clone(),
            Self::Color(color) => color.to_string(),
            _ => self.to_string(),
        }
    }
}

/// Writes the value as RON.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number:?}"),
            Self::Integer(integer) => write!(f, "{integer}"),
            Self::Toggle(on) => write!(f, "{on}"),
            Self::Text(text) => f.write_str(&quoted(text)),
            Self::Color(color) => write!(f, "\"{color}\""),
            Self::Curve(curve) => curve.fmt(f),
            Self::Clip(clip) => f.write_str(&clip.to_ron(None)),
            Self::Other(ron) => f.write_str(ron),
        }
    }
}

/// One `"knob": value` entry in a map of a knob file or a session.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KnobEntry {
    pub name: String,
    pub value: Value,
    pub place: Place,
    /// The bytes of the file's text that hold the value.
    pub value_range: Range<usize>,
}

impl KnobEntry {
    /// Reads a map that the file may leave out. A name that is listed twice is an error.
    pub fn read_map(places: &PlaceFinder, map: Option<&RawValue>) -> Fallible<Vec<Self>> {
        let file = places.file;
        let entries: RawEntries = map.map(|raw| file.parse(raw)).transpose()?.unwrap_or_default();
        let mut seen = HashMap::new();
        let read = |(key, raw)| {
            let name: String = file.parse(key)?;
            let place = places.place(key);
            if let Some(first) = seen.insert(name::clean(&name), key) {
                let first = file.place(first);
                return Err(place.error(format!("`{name}` is listed twice; first at {first}.")));
            }
            Ok(Self { name, value: Value::read(file, raw)?, place, value_range: file.range(raw) })
        };
        entries.0.into_iter().map(read).collect()
    }

    pub fn values(entries: &[Self]) -> Values {
        entries.iter().map(|entry| (entry.name.clone(), entry.value.clone())).collect()
    }
}
