//! The values at which a study tries a knob.

use glam::Vec3;

use crate::color::Rgb;
use crate::knob::{Knob, KnobKind, Value};

/// A number changes by this share of its range.
const NUMBER_STEP: f64 = 0.25;
/// A curve is raised or lowered whole, by this share of its range.
const CURVE_STEP: f64 = 0.0625;
/// A colour changes by this much lightness, in Oklab.
pub const LIGHTNESS_STEP: f32 = 0.12;

/// Returns one value below the present one and one above, where the range has room. A choice gives
/// the options on either side, and a toggle its opposite.
pub fn trial_values(knob: &Knob, value: &Value) -> Vec<Value> {
    let both = |changed: &dyn Fn(f64) -> Value| vec![changed(-1.0), changed(1.0)];
    let mut values = match (&knob.kind, value) {
        (KnobKind::Number { span, .. }, &Value::Number(now)) => both(&|sign| {
            let tried = now + sign * NUMBER_STEP * span.width();
            let allowed = span.clamp_from(tried, now);
            Value::rounded(allowed, span.width() / 1000.0)
        }),
        (KnobKind::Integer { span }, &Value::Integer(now)) => both(&|sign| {
            let (now, step) = (f64::from(now), (NUMBER_STEP * span.width()).round().max(1.0));
            Value::Integer(span.clamp_from(now + sign * step, now) as i32)
        }),
        (KnobKind::Choice { options }, Value::Text(now)) => both(&|sign| {
            let index = options.iter().position(|option| option == now).unwrap_or(0) as f64;
            Value::Text(options[(index + sign).rem_euclid(options.len() as f64) as usize].clone())
        }),
        (_, Value::Color(now)) => both(&|sign| {
            Value::Color(Rgb::from_oklab(now.oklab() + Vec3::X * LIGHTNESS_STEP * sign as f32))
        }),
        (KnobKind::Curve { span, .. }, Value::Curve(now)) => both(&|sign| {
            Value::Curve(now.reshaped(|point| point.y + sign * CURVE_STEP * span.width()))
        }),
        (_, Value::Toggle(now)) => vec![Value::Toggle(!now)],
        _ => Vec::new(),
    };
    values.dedup();
    values.retain(|tried| tried != value);
    values
}
