//! The things that turn smoothly: number knobs, and the points of curves.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::{Draft, Figure};
use crate::knob::{self, Kind, Knob, Span, Value};

/// A curve's range must hold its whole shape, so a point's own range is only this share of it.
const POINT_SHARE: f64 = 0.25;

/// Which knobs a tool may turn, by name.
#[derive(Clone, Debug, PartialEq)]
pub enum Free {
    /// Those that are shown, but for these.
    AllBut(BTreeSet<String>),
    Only(BTreeSet<String>),
}

impl Free {
    /// The knobs that a user has listed.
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

    pub fn names(&self, knob: &Knob) -> bool {
        matches!(self, Self::Only(names) if names.contains(&knob.name))
    }
}

/// Whether a knob stands at a 0 that is also its least: a beak or a beard that is not there.
pub fn is_off(knob: &Knob, value: &Value) -> bool {
    value.as_number() == Some(0.0) && knob.kind.span().is_some_and(|span| span.min == 0.0)
}

/// It is turned by shares of its range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dial {
    pub knob: usize,
    /// Of a curve. Its neighbours follow it softly.
    pub point: Option<usize>,
    span: Span,
}

impl Dial {
    pub fn all(draft: &Draft, free: &Free) -> Vec<Self> {
        let allowed = draft.knobs().enumerate().filter(|(_, (knob, _))| free.allows(draft, knob));
        let dials = allowed.flat_map(|(index, _)| Self::of_knob(draft, index));
        dials.collect()
    }

    pub fn of_knob(draft: &Draft, knob: usize) -> Vec<Self> {
        let (declared, value) = draft.knob(knob);
        let dial = |point, span| Self { knob, point, span };
        match (&declared.kind, value) {
            (kind, _) if kind.span().is_none_or(|span| span.width() <= 0.0) => Vec::new(),
            (&Kind::Number { span, .. }, _) => vec![dial(None, span)],
            (&Kind::Curve { span, .. }, Value::Curve(curve)) => {
                (0..curve.points().len()).map(|point| dial(Some(point), span)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn range(self) -> f64 {
        self.span.width() * self.point.map_or(1.0, |_| POINT_SHARE)
    }

    fn reading(self, draft: &Draft) -> f64 {
        match (draft.knob(self.knob).1, self.point) {
            (Value::Curve(curve), Some(point)) => curve.points()[point].y,
            (value, _) => value.as_number().unwrap_or_default(),
        }
    }

    /// The shares by which it can be turned, down and up.
    pub fn room(self, draft: &Draft) -> RangeInclusive<f32> {
        let share = |end: f64| ((end - self.reading(draft)) / self.range()) as f32;
        share(self.span.min).clamp(-1.0, 0.0)..=share(self.span.max).clamp(0.0, 1.0)
    }

    pub fn value(self, draft: &Draft, share: f32) -> Value {
        let (reading, rise) = (self.reading(draft), f64::from(share) * self.range());
        match (draft.knob(self.knob).1, self.point) {
            (value, _) if share == 0.0 || !share.is_finite() => value.clone(),
            (Value::Curve(curve), Some(point)) => {
                Value::Curve(curve.nudged(point, rise, self.span))
            }
            _ => {
                let rounded = Value::rounded(reading + rise, self.range() / 1000.0);
                Value::Number(self.span.hold(rounded.as_number().unwrap_or(reading), reading))
            }
        }
    }

    /// What is left of a turn by `share` once its value is rounded.
    pub fn share_really(self, draft: &Draft, share: f32) -> f32 {
        let turned = draft.with(self.knob, self.value(draft, share));
        ((self.reading(&turned) - self.reading(draft)) / self.range()) as f32
    }

    /// `draft`, with each dial turned by its share.
    pub fn turn_all(draft: &Draft, turns: impl IntoIterator<Item = (Self, f32)>) -> Draft {
        let turn = |draft: Draft, (dial, share): (Self, f32)| {
            draft.with(dial.knob, dial.value(&draft, share))
        };
        turns.into_iter().fold(draft.clone(), turn)
    }
}
