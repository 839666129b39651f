//! The *nudges*: seven knobs that every worn part gets, to move, turn and scale it within its place.

use super::Figure;
use crate::knob::{self, Knob, KnobKind, Span, Value};

struct Nudge {
    name: &'static str,
    label: &'static str,
    help: &'static str,
    unit: &'static str,
    span: Span,
    step: f64,
}

impl Nudge {
    const fn slide(name: &'static str, label: &'static str, help: &'static str) -> Self {
        Self { name, label, help, unit: "m", span: Span { min: -0.3, max: 0.3 }, step: 0.002 }
    }

    const fn turn(name: &'static str, label: &'static str, help: &'static str) -> Self {
        Self { name, label, help, unit: "deg", span: Span { min: -180.0, max: 180.0 }, step: 1.0 }
    }
}

/// The nudges, in the order in which they follow a part's own knobs.
const NUDGES: [Nudge; 7] = [
    Nudge::slide("nudge_x", "Sideways", "Slides the whole part across its place."),
    Nudge::slide("nudge_y", "Up", "Slides it up its place: in a hand, through the fist."),
    Nudge::slide("nudge_z", "Forward", "Slides it the way that its place faces."),
    Nudge::turn("nudge_pitch", "Tip forward", "Tips it forward or back, about its place."),
    Nudge::turn("nudge_yaw", "Turn", "Spins it, as a hat on a head or a haft in a fist."),
    Nudge::turn("nudge_roll", "Lean", "Leans it to one side, about its place."),
    Nudge {
        name: "nudge_scale",
        label: "Scale",
        help: "Makes the whole part larger or smaller.",
        unit: "",
        span: Span { min: 0.2, max: 2.5 },
        step: 0.01,
    },
];

pub const COUNT: usize = NUDGES.len();

/// Makes the nudge knobs for `part`. Where the part has a knob of its own with a nudge's name, the
/// nudge gets the engine's prefix.
pub fn knobs(part: &Figure) -> [Knob; COUNT] {
    NUDGES.map(|Nudge { name, label, help, unit, span, step }| {
        let prefix = knob::find(&part.knobs, name).map_or("", |_| knob::name::ENGINE_PREFIX);
        let kind = KnobKind::Number { span, step: Some(step), unit: unit.into() };
        // The scale, which is the only nudge that cannot be 0, starts at 1.
        let default = Value::Number(f64::from(span.min > 0.0));
        let knob = Knob::new(format!("{prefix}{name}"), kind, default, part.place());
        Knob { label: label.into(), help: help.into(), is_by_hand: true, ..knob }
    })
}
