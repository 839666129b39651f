//! The parameters of a figure that can change smoothly, and which knobs a tool is allowed to
//! change.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::{Draft, Figure};
use crate::knob::{self, Knob, KnobKind, Span, Value};

/// The range of one point of a curve, as a fraction of the knob's span. It is less than the span,
/// which has to hold the whole curve.
const POINT_SHARE: f64 = 0.25;

/// The knobs that a tool may change, by name.
#[derive(Clone, Debug, PartialEq)]
pub enum FreeKnobs {
    /// Every knob that is shown and is not marked `by_hand`, except for these locked ones.
    AllBut(BTreeSet<String>),
    Only(BTreeSet<String>),
}

impl FreeKnobs {
    /// Frees just the knobs that a user has listed. Fails on a name that the figure lacks.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn only(figure: &Figure, written: &[String]) -> Fallible<Self> {
        let name = |written: &String| match knob::find(&figure.knobs, written) {
            Some(index) => Ok(figure.knobs[index].name.clone()),
            None => Err(Diagnostic::error(knob::no_such_knob(&figure.knobs, written))),
        };
        written.iter().map(name).collect::<Fallible<_>>().map(Self::Only)
    }

    pub fn allows(&self, draft: &Draft, knob: &Knob) -> bool {
        match self {
            Self::AllBut(locked) => {
                !locked.contains(&knob.name) && draft.shows(knob) && !knob.is_by_hand
            }
            Self::Only(names) => names.contains(&knob.name),
        }
    }

    /// Whether the user listed this knob by name.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn lists(&self, knob: &Knob) -> bool {
        matches!(self, Self::Only(names) if names.contains(&knob.name))
    }
}

/// Whether a knob is at a minimum of 0, which means that its feature, such as a beard, is absent.
pub fn is_off(knob: &Knob, value: &Value) -> bool {
    value.as_number() == Some(0.0) && knob.kind.span().is_some_and(|span| span.min == 0.0)
}

/// A number knob, or one point of a curve knob.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parameter {
    /// The knob's index in the figure.
    pub knob: usize,
    /// The point's index, for a curve. When it moves, its neighbours follow it softly.
    pub point: Option<usize>,
    span: Span,
}

impl Parameter {
    pub fn all(draft: &Draft, free: &FreeKnobs) -> Vec<Self> {
        let allowed = draft.knobs().enumerate().filter(|(_, (knob, _))| free.allows(draft, knob));
        allowed.flat_map(|(index, _)| Self::for_knob(draft, index)).collect()
    }

    pub fn for_knob(draft: &Draft, knob: usize) -> Vec<Self> {
        let (declared, value) = draft.knob(knob);
        let parameter = |point, span| Self { knob, point, span };
        match (&declared.kind, value) {
            (kind, _) if kind.span().is_none_or(|span| span.width() <= 0.0) => Vec::new(),
            (&KnobKind::Number { span, .. }, _) => vec![parameter(None, span)],
            (&KnobKind::Curve { span, .. }, Value::Curve(curve)) => {
                (0..curve.points().len()).map(|point| parameter(Some(point), span)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn range(self) -> f64 {
        self.span.width() * self.point.map_or(1.0, |_| POINT_SHARE)
    }

    fn number(self, draft: &Draft) -> f64 {
        match (draft.knob(self.knob).1, self.point) {
            (Value::Curve(curve), Some(point)) => curve.points()[point].y,
            (value, _) => value.as_number().unwrap_or_default(),
        }
    }

    /// Returns the shares by which the parameter can change, at most a whole range either way.
    pub fn headroom(self, draft: &Draft) -> RangeInclusive<f32> {
        let share = |end: f64| ((end - self.number(draft)) / self.range()) as f32;
        share(self.span.min).clamp(-1.0, 0.0)..=share(self.span.max).clamp(0.0, 1.0)
    }

    /// Returns the knob's value after a change by `share`, rounded to about a thousandth of the
    /// range.
    pub fn value(self, draft: &Draft, share: f32) -> Value {
        let (number, rise) = (self.number(draft), f64::from(share) * self.range());
        match (draft.knob(self.knob).1, self.point) {
            (value, _) if share == 0.0 || !share.is_finite() => value.clone(),
            (Value::Curve(curve), Some(point)) => {
                Value::Curve(curve.nudged(point, rise, self.span))
            }
            _ => {
                let rounded = Value::rounded(number + rise, self.range() / 1000.0);
                Value::Number(self.span.clamp_from(rounded.as_number().unwrap_or(number), number))
            }
        }
    }

    /// Returns the share by which [`Self::value`] really changes the parameter, after its rounding.
    pub fn rounded_share(self, draft: &Draft, share: f32) -> f32 {
        let changed = draft.with(self.knob, self.value(draft, share));
        ((self.number(&changed) - self.number(draft)) / self.range()) as f32
    }

    /// Returns `draft` with each parameter changed by its share.
    pub fn apply_all(draft: &Draft, changes: impl IntoIterator<Item = (Self, f32)>) -> Draft {
        changes.into_iter().fold(draft.clone(), |draft, (parameter, share)| {
            draft.with(parameter.knob, parameter.value(&draft, share))
        })
    }
}
