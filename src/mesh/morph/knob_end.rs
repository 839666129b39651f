//! The ends of the knobs that are to be morphs, and what the rig alone tells about each.

use std::collections::BTreeSet;

use crate::diagnostic::{Diagnostic, suggestion};
use crate::draft::Draft;
use crate::knob::{Kind, Value};
use crate::render::{Method, Renderer, Stop};
use crate::view::Measure;

/// A socket or a joint that moves by less than this share of the figure's height counts as staying.
const MOST_JOINT_MOVE: f32 = 0.02;

/// One knob, turned from its value to one end of its range.
pub struct KnobEnd {
    /// Such as `belly_max`.
    pub target_name: String,
    knob_index: usize,
    from: f64,
    to: f64,
    /// How much of the knob's range the turn covers.
    pub range_share: f32,
    /// The whole figure's, at rest or at this end, whichever is greater.
    pub height_m: f32,
    /// The joint that moves furthest, if that is far.
    pub moved_joint: Option<MovedPoint>,
}

pub struct MovedPoint {
    pub name: String,
    pub distance_m: f32,
}

impl KnobEnd {
    /// Both ends of each knob that is named. One that moves a socket of the knob file's is refused.
    pub fn all(
        renderer: &mut Renderer,
        draft: &Draft,
        phase: f32,
        names: &[String],
    ) -> Result<Vec<Self>, Stop> {
        let indexes = names.iter().map(|name| number_knob(draft, name));
        let (mut knobs, mut seen) = (indexes.collect::<Result<Vec<_>, _>>()?, BTreeSet::new());
        knobs.retain(|knob| seen.insert(knob.index));
        let mut ends = Vec::new();
        for NumberKnob { index, value, min, max } in knobs {
            let rest = renderer.measure(draft, Method::Live, phase)?;
            let rest_layout = rest.report.layout.unwrap_or_default();
            for (suffix, to) in [("min", min), ("max", max)] {
                let turned = draft.with(index, Value::Number(to));
                let turned = renderer.measure(&turned, Method::Live, phase)?;
                let layout = turned.report.layout.unwrap_or_default();
                let least_m = MOST_JOINT_MOVE * height_m(&rest.product);
                let bones = rest_layout.skeleton.bones.iter().zip(&layout.skeleton.bones);
                let joints = bones.map(|(was, now)| MovedPoint {
                    name: was.name.clone(),
                    distance_m: now.position_m.distance(was.position_m),
                });
                let end = Self {
                    target_name: format!("{}_{suffix}", draft.knob(index).0.name),
                    knob_index: index,
                    from: value,
                    to,
                    range_share: ((to - value) / (max - min).max(f64::MIN_POSITIVE)).abs() as f32,
                    height_m: height_m(&rest.product).max(height_m(&turned.product)),
                    moved_joint: furthest(joints, least_m),
                };
                let sockets = draft.figure.settings.mesh.sockets.iter().filter_map(|name| {
                    let (was_m, now_m) =
                        rest_layout.landmarks_m.get(name).zip(layout.landmarks_m.get(name))?;
                    Some(MovedPoint { name: name.clone(), distance_m: now_m.distance(*was_m) })
                });
                if let Some(MovedPoint { name, distance_m }) = furthest(sockets, least_m) {
                    let cause = format!("moves the socket `{name}` by {:.0} mm", 1e3 * distance_m);
                    return Err(end.refusal(draft, &cause));
                }
                if turned.report.is_endless {
                    return Err(end.refusal(draft, "makes the field endless"));
                }
                ends.push(end);
            }
        }
        Ok(ends)
    }

    pub fn turn(&self, draft: &Draft) -> Draft {
        draft.with(self.knob_index, Value::Number(self.to))
    }

    /// The draft with the knob turned this share of the way.
    pub fn turn_partly(&self, draft: &Draft, share: f32) -> Draft {
        let value = self.to + (self.from - self.to) * f64::from(1.0 - share);
        draft.with(self.knob_index, Value::Number(value))
    }

    /// `cause` says what the knob does at this end.
    pub fn refusal(&self, draft: &Draft, cause: &str) -> Stop {
        let knob = draft.knob(self.knob_index).0;
        Stop::from(knob.declared.error(format!(
            "`{}` can be no morph: at {} it {cause}. Narrow its range, or export each shape.",
            knob.name, self.to
        )))
    }
}

fn furthest(points: impl Iterator<Item = MovedPoint>, least_m: f32) -> Option<MovedPoint> {
    let far = points.filter(|point| point.distance_m > least_m);
    far.max_by(|a, b| a.distance_m.total_cmp(&b.distance_m))
}

fn height_m(measure: &Measure) -> f32 {
    measure.bounds.map_or(0.0, crate::mesh::surface::height_m)
}

struct NumberKnob {
    index: usize,
    value: f64,
    min: f64,
    max: f64,
}

fn number_knob(draft: &Draft, name: &str) -> Result<NumberKnob, Diagnostic> {
    let names = || draft.figure.knobs.iter().map(|knob| knob.name.as_str());
    let index = crate::knob::find(&draft.figure.knobs, name).ok_or_else(|| {
        Diagnostic::error(format!("There is no knob `{name}`.{}", suggestion(name, names())))
    })?;
    match (&draft.knob(index).0.kind, draft.knob(index).1) {
        (Kind::Number { span, .. }, &Value::Number(value)) => {
            Ok(NumberKnob { index, value, min: span.min, max: span.max })
        }
        _ => Err(Diagnostic::error(format!("`{name}` can be no morph: only a number knob can."))),
    }
}
