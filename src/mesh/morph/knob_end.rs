//! Lists the ends of the morph knobs' ranges, and checks how far each moves joints and sockets.

use std::collections::BTreeSet;

use glam::{Affine3A, Vec3};
use indexmap::IndexMap;

use crate::diagnostic::{Diagnostic, suggestion};
use crate::draft::Draft;
use crate::knob::{KnobKind, Value};
use crate::mesh::field::FieldProbe;
use crate::render::Stop;
use crate::view::Measure;

/// A socket or a joint that moves by less than this share of the figure's height counts as staying.
const MAX_JOINT_MOVE: f32 = 0.02;

/// The change of one knob from its present value to one end of its range.
pub struct KnobEnd {
    /// The morph target's name in the file, such as `belly_max`.
    pub target_name: String,
    pub knob_index: usize,
    from: f64,
    to: f64,
    /// The share of the knob's range that the change covers.
    pub range_share: f32,
    /// The whole figure's height, at rest or at this end, whichever is greater.
    pub height_m: f32,
    /// The joint that moves furthest, if it moves by more than `MAX_JOINT_MOVE`.
    pub moved_joint: Option<MovedPoint>,
    /// How the place of each part moves, by the part's name.
    pub part_moves: IndexMap<String, Affine3A>,
}

pub struct MovedPoint {
    pub name: String,
    pub distance_m: f32,
}

impl KnobEnd {
    /// Returns both ends of each named knob. Fails if one moves a socket that the knob file lists,
    /// since a morph cannot move it, or makes the field endless.
    pub fn all(field: &mut FieldProbe, names: &[String]) -> Result<Vec<Self>, Stop> {
        let draft = field.draft;
        let found = names.iter().map(|name| number_knob(draft, name));
        let (mut knobs, mut seen) = (found.collect::<Result<Vec<_>, _>>()?, BTreeSet::new());
        knobs.retain(|knob| seen.insert(knob.index));
        let mut ends = Vec::new();
        for NumberKnob { index, value, min, max } in knobs {
            let rest = field.measure()?;
            let rest_layout = rest.report.layout.unwrap_or_default();
            for (suffix, to) in [("min", min), ("max", max)] {
                let at_end = field.with(&draft.with(index, Value::Number(to))).measure()?;
                let layout = at_end.report.layout.unwrap_or_default();
                let least_m = MAX_JOINT_MOVE * height_m(&rest.product);
                let bones = rest_layout.skeleton.bones.iter().zip(&layout.skeleton.bones);
                let joints = bones.map(|(was, now)| (&was.name, was.position_m, now.position_m));
                let part_moves = layout.placements.iter().filter_map(|(name, now)| {
                    Some((
                        name.clone(),
                        now.affine() * rest_layout.placements.get(name)?.affine().inverse(),
                    ))
                });
                let end = Self {
                    part_moves: part_moves.collect(),
                    target_name: format!("{}_{suffix}", draft.knob(index).0.name),
                    knob_index: index,
                    from: value,
                    to,
                    range_share: ((to - value) / (max - min).max(f64::MIN_POSITIVE)).abs() as f32,
                    height_m: height_m(&rest.product).max(height_m(&at_end.product)),
                    moved_joint: furthest(joints, least_m),
                };
                let sockets = draft.figure.settings.mesh.sockets.iter().filter_map(|name| {
                    let was_m = *rest_layout.landmarks_m.get(name)?;
                    Some((name, was_m, *layout.landmarks_m.get(name)?))
                });
                if let Some(MovedPoint { name, distance_m }) = furthest(sockets, least_m) {
                    let cause = format!("moves the socket `{name}` by {:.0} mm", 1e3 * distance_m);
                    return Err(end.refusal(draft, &cause));
                }
                if at_end.report.is_endless {
                    return Err(end.refusal(draft, "makes the field endless"));
                }
                ends.push(end);
            }
        }
        Ok(ends)
    }

    pub fn apply(&self, draft: &Draft) -> Draft {
        draft.with(self.knob_index, Value::Number(self.to))
    }

    /// Returns the draft with the knob moved this share of the way to its end.
    pub fn apply_partly(&self, draft: &Draft, share: f32) -> Draft {
        let value = self.to + (self.from - self.to) * f64::from(1.0 - share);
        draft.with(self.knob_index, Value::Number(value))
    }

    /// Returns the weight that the target should have where the knobs are as in `draft`.
    pub fn weight_in(&self, draft: &Draft) -> f32 {
        let value = draft.knob(self.knob_index).1.as_number().unwrap_or(self.from);
        let share = (value - self.from) / (self.to - self.from);
        if share.is_finite() { share.max(0.0) as f32 } else { 0.0 }
    }

    /// Returns the error for a knob that cannot be a morph. `cause` says what it does at this end.
    pub fn refusal(&self, draft: &Draft, cause: &str) -> Stop {
        let knob = draft.knob(self.knob_index).0;
        Stop::from(knob.declared.error(format!(
            "`{}` cannot be a morph: at {} it {cause}. Narrow its range, or export each shape.",
            knob.name, self.to
        )))
    }
}

/// Takes each point's name, old place and new place. Returns the one that moves furthest, if that is
/// over `least_m`.
fn furthest<'a>(
    points: impl Iterator<Item = (&'a String, Vec3, Vec3)>,
    least_m: f32,
) -> Option<MovedPoint> {
    let moves_m = points.map(|(name, was_m, now_m)| (name, now_m.distance(was_m)));
    let (name, distance_m) =
        moves_m.filter(|it| it.1 > least_m).max_by(|a, b| a.1.total_cmp(&b.1))?;
    Some(MovedPoint { name: name.clone(), distance_m })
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
        (KnobKind::Number { span, .. }, &Value::Number(value)) => {
            Ok(NumberKnob { index, value, min: span.min, max: span.max })
        }
        _ => Err(Diagnostic::error(format!("`{name}` cannot be a morph: only a number knob can."))),
    }
}
