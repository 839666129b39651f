//! Reads the numbers in a knob file, including those that may be given by name.

use ron::value::RawValue;
use serde::{Deserialize, Serialize};

use super::Value;
use crate::diagnostic::{Fallible, Place};
use crate::ron_file::{PlaceFinder, RonFile};

/// A positive number in a figure's settings. It is either fixed, or follows the knobs: then it names
/// an `f32` member of the struct that `rig()` returns, or failing that a number knob.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Quantity {
    Fixed(f32),
    Named { name: String, place: Place },
}

impl Quantity {
    pub(super) fn read(places: &PlaceFinder, raw: &RawValue) -> Fallible<Self> {
        let file = places.file;
        match Value::read(file, raw)? {
            Value::Text(name) => Ok(Self::Named { name, place: places.place(raw) }),
            Value::Other(word) => Err(file
                .place(raw)
                .error(format!("Expected a number, or a name in quotes such as \"{word}\"."))),
            _ => Ok(Self::Fixed(positive(file, raw)? as f32)),
        }
    }
}

pub fn number(file: RonFile, raw: &RawValue) -> Fallible<f64> {
    let value = Value::read(file, raw)?;
    value.as_number().ok_or_else(|| file.place(raw).error(format!("{value} is not a number.")))
}

pub fn positive(file: RonFile, raw: &RawValue) -> Fallible<f64> {
    let number = number(file, raw)?;
    let is_positive = number as f32 > 0.0;
    is_positive.then_some(number).ok_or_else(|| file.place(raw).error("This must be above 0."))
}
