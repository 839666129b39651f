//! The reasons why a value may not suit a knob.

use crate::color::NotAColor;

#[derive(Debug, thiserror::Error)]
pub enum ValueError {
    #[error("expected {wanted}, but found {found}")]
    Wanted { wanted: &'static str, found: String },
    #[error("{0:e} is not a finite number that a shader can hold")]
    NotFinite(f64),
    #[error("`{found}` is not one of the options: {options}")]
    NoSuchOption { found: String, options: String },
    #[error("`{typed}` is not a unit that this knob understands, so type the number alone")]
    Unit { typed: String },
    #[error(
        "a curve is from 1 to {} points, no two at one x, as in [(0, 0.5), (1, 0.8)]",
        crate::limits::CURVE_POINTS
    )]
    Curve,
    #[error(
        "`{whole},{rest}` could mean {whole}{rest} or {whole}.{rest}; write the one that you mean"
    )]
    AmbiguousComma { whole: String, rest: String },
    #[error("this clip cannot be read. {0}")]
    Clip(String),
    #[error(transparent)]
    Color(#[from] NotAColor),
}

/// Refuses a number that would be infinite or NaN as the `f32` that a shader reads.
pub fn finite(number: f64) -> Result<f64, ValueError> {
    if (number as f32).is_finite() { Ok(number) } else { Err(ValueError::NotFinite(number)) }
}
