//! The units of measure that a knob may have, with their spellings and conversions.

use std::f64::consts::PI;

#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum Dimension {
    #[strum(serialize = "a length")]
    Length,
    #[strum(serialize = "an angle")]
    Angle,
    #[strum(serialize = "a time")]
    Time,
    #[strum(serialize = "a share")]
    Share,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit<'a> {
    pub plural: &'a str,
    pub dimension: Dimension,
    /// Its size in metres, degrees or seconds. A figure's own unit has no fixed size.
    size: Option<f64>,
}

const fn unit(plural: &str, dimension: Dimension, size: f64) -> Unit<'_> {
    Unit { plural, dimension, size: Some(size) }
}

/// Every known unit, with the spellings that it has besides its plural.
const UNITS: [(Unit, &str); 12] = [
    (Unit::METRE, "m metre meter meters"),
    (unit("centimetres", Dimension::Length, 0.01), "cm centimetre centimeter centimeters"),
    (unit("millimetres", Dimension::Length, 0.001), "mm millimetre millimeter millimeters"),
    (unit("kilometres", Dimension::Length, 1000.0), "km"),
    (unit("inches", Dimension::Length, 0.0254), "in inch \" '' ″ ” “"),
    (unit("feet", Dimension::Length, 0.3048), "ft foot ' ′ ’"),
    (Unit::DEGREE, "deg degree ° º"),
    (Unit::RADIAN, "rad radian"),
    (unit("seconds", Dimension::Time, 1.0), "s sec second"),
    (unit("milliseconds", Dimension::Time, 0.001), "ms"),
    (unit("", Dimension::Share, 1.0), ""),
    (unit("percent", Dimension::Share, 0.01), "%"),
];

impl<'a> Unit<'a> {
    pub const METRE: Self = unit("metres", Dimension::Length, 1.0);
    pub const DEGREE: Self = unit("degrees", Dimension::Angle, 1.0);
    pub const RADIAN: Self = unit("radians", Dimension::Angle, 180.0 / PI);

    pub fn named(written: &str) -> Option<Self> {
        let written = written.trim().to_lowercase();
        let is_it = |(unit, others): &&(Unit, &str)| {
            unit.plural == written || others.split(' ').any(|other| other == written)
        };
        UNITS.iter().find(is_it).map(|(unit, _)| *unit)
    }

    /// Returns the unit of length that a figure defines for itself under `name`.
    pub fn own_length(name: &'a str) -> Self {
        Self { plural: name, dimension: Dimension::Length, size: None }
    }

    /// Returns how many of `other` make one of this unit, or `None` if there is no fixed ratio.
    pub fn ratio_to(self, other: Unit) -> Option<f64> {
        let ratio = Some(self.size? / other.size?).filter(|_| self.dimension == other.dimension)?;
        // Rounding to 14 digits removes floating-point error, so that a foot is exactly 12 inches.
        format!("{ratio:.13e}").parse().ok()
    }
}
