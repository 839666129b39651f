//! A range of numbers.

use serde::{Deserialize, Serialize};

/// The range of a knob's slider, or of a curve's heights. A typed or saved value may lie outside it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub min: f64,
    pub max: f64,
}

impl Span {
    /// Returns the smallest span that holds all of `numbers`.
    pub fn enclosing(numbers: impl Iterator<Item = f64>) -> Self {
        let widened =
            |span: Self, number: f64| Self { min: span.min.min(number), max: span.max.max(number) };
        numbers.fold(Self { min: f64::MAX, max: f64::MIN }, widened)
    }

    pub fn width(self) -> f64 {
        self.max - self.min
    }

    /// Clamps `wanted` to this span, widened to include `present`. So a value that is already outside
    /// the span does not jump into it, but cannot go further out.
    pub fn clamp_from(self, wanted: f64, present: f64) -> f64 {
        wanted.clamp(self.min.min(present), self.max.max(present))
    }
}
