//! Morph targets: the mesh's own corners, carried onto the field as a knob turns to each of its ends.

use std::collections::BTreeSet;

use glam::Vec3;

use super::carry::{Carrier, Likeness, since};
use super::field::Field;
use super::surface::picked;
use super::{Mesh, Morph};
use crate::diagnostic::{Diagnostic, suggestion};
use crate::draft::Draft;
use crate::knob::{Kind, Value};
use crate::render::{Method, Renderer, Stop};
use crate::rig::{Layout, Socket};

/// Over a knob's whole range.
const STEPS: f64 = 24.0;
/// Shares of the figure's height.
const MOST_STRAY: f32 = 0.005;
const MOST_JOINT_MOVE: f32 = 0.02;
/// Of the skin.
const MOST_MISSED: f32 = 0.001;
/// Of the triangles.
const MOST_FOLDED: f32 = 0.01;

impl Mesh {
    pub(super) fn add_morphs(
        &mut self,
        renderer: &mut Renderer,
        knobs: &[String],
    ) -> Result<(), Stop> {
        let (draft, phase) = (&self.draft.clone(), self.phase);
        let mut seen = BTreeSet::new();
        let knobs = knobs.iter().filter(|name| seen.insert(*name));
        let ranges = knobs.map(|name| range(draft, name)).collect::<Result<Vec<_>, _>>()?;
        if ranges.is_empty() {
            return Ok(());
        }
        let (surface, welded) = self.surface.welded();
        let field = &mut Field { renderer, draft, phase, method: Method::Live };
        let skin = Carrier::of(field, surface)?;
        let normals = field.normals(&skin.surface)?;
        let at_rest = skin.likeness(field, &skin.surface, skin.surface.bounds())?;
        let bounds = renderer.measure(draft, Method::Live, phase)?.product.bounds;
        for (index, from, ends) in ranges {
            let knob = draft.knob(index).0;
            for (end, to) in ["min", "max"].into_iter().zip(ends) {
                let refuse = |cause: String| {
                    let message = format!("`{}` can be no morph: at {to} it {cause}.", knob.name);
                    Stop::from(
                        knob.declared.error(message + " Narrow its range, or export each shape."),
                    )
                };
                let turned = draft.with(index, Value::Number(to));
                let measured = renderer.measure(&turned, Method::Live, phase)?;
                let layout = measured.report.layout.unwrap_or_default();
                if let Some((what, moved_m)) =
                    self.most_moved(&layout).filter(|(_, m)| *m > MOST_JOINT_MOVE * skin.height_m)
                {
                    return Err(refuse(format!("moves the {what} by {:.0} mm", 1e3 * moved_m)));
                }
                // Most knobs leave most parts as they are.
                let field = &mut Field { renderer, draft: &turned, phase, method: Method::Live };
                if !skin.is_moved_by(field)? && measured.product.bounds == bounds {
                    let (name, still) =
                        (format!("{}_{end}", knob.name), vec![Vec3::ZERO; welded.len()]);
                    self.morphs.push(Morph {
                        name,
                        moves_m: still.clone(),
                        turns: still,
                        distance_m: at_rest.distance_m,
                    });
                    continue;
                }
                let steps =
                    (STEPS * (to - from) / (ends[1] - ends[0])).abs().ceil().min(2.0 * STEPS);
                let (mut surface, mut last_m) =
                    (skin.surface.clone(), skin.surface.positions_m.clone());
                for step in 1..=steps as u32 {
                    let value = from + (to - from) * f64::from(step) / steps;
                    let draft = &draft.with(index, Value::Number(value));
                    let field = &mut Field { renderer, draft, phase, method: Method::Live };
                    skin.follow(field, &mut surface, &mut last_m)?;
                }
                let field = &mut Field { renderer, draft: &turned, phase, method: Method::Live };
                let likeness = skin.likeness(
                    field,
                    &surface,
                    measured.product.bounds.unwrap_or(surface.bounds()),
                )?;
                if let Some(cause) = fault(&skin, &likeness, &at_rest) {
                    return Err(refuse(cause));
                }
                let change = |now: &[Vec3], was: &[Vec3]| picked(&since(now, was), &welded);
                self.morphs.push(Morph {
                    name: format!("{}_{end}", knob.name),
                    moves_m: change(&surface.positions_m, &skin.surface.positions_m),
                    turns: change(&field.normals(&surface)?, &normals),
                    distance_m: likeness.distance_m,
                });
            }
        }
        Ok(())
    }

    /// Of what a morph leaves behind: the sockets that the knob file lists, and a skinned mesh's bones.
    fn most_moved(&self, turned: &Layout) -> Option<(String, f32)> {
        let sockets = self.sockets.iter().filter_map(|Socket { name, position_m, .. }| {
            let now_m = turned
                .landmarks_m
                .get(name)
                .filter(|_| self.draft.figure.mesh.sockets.contains(name))?;
            Some((format!("socket `{name}`"), now_m.distance(*position_m)))
        });
        let bones = self
            .armature
            .iter()
            .flat_map(|armature| &armature.bind.bones)
            .zip(&turned.skeleton.bones);
        let joints = bones.map(|(was, now)| {
            (format!("joint `{}`", was.name), now.position_m.distance(was.position_m))
        });
        joints.chain(sockets).max_by(|a, b| a.1.total_cmp(&b.1))
    }
}

/// A knob's index, its value and its ends.
fn range(draft: &Draft, name: &str) -> Result<(usize, f64, [f64; 2]), Diagnostic> {
    let names = || draft.figure.knobs.iter().map(|knob| knob.name.as_str());
    let index = crate::knob::find(&draft.figure.knobs, name).ok_or_else(|| {
        Diagnostic::error(format!("There is no knob `{name}`.{}", suggestion(name, names())))
    })?;
    match (&draft.knob(index).0.kind, draft.knob(index).1) {
        (Kind::Number { span, .. }, &Value::Number(value)) => {
            Ok((index, value, [span.min, span.max]))
        }
        _ => Err(Diagnostic::error(format!("`{name}` can be no morph: only a number knob can."))),
    }
}

/// A mesh too coarse to be that near at rest is held to how near it was.
fn fault(skin: &Carrier, turned: &Likeness, at_rest: &Likeness) -> Option<String> {
    let folded = turned.folded.saturating_sub(at_rest.folded);
    if turned.missed_share > 1.5 * at_rest.missed_share + MOST_MISSED {
        Some(format!(
            "has new skin, {:.1}% of all, that the mesh cannot follow",
            100.0 * turned.missed_share
        ))
    } else if turned.distance_m > (MOST_STRAY * skin.height_m).max(1.25 * at_rest.distance_m) {
        Some(format!(
            "changes shape so much that the mesh strays by {:.1} mm",
            1e3 * turned.distance_m
        ))
    } else {
        (folded as f32 > MOST_FOLDED * skin.surface.triangles.len() as f32)
            .then(|| format!("joins or parts the skin, and {folded} triangles fold over"))
    }
}
