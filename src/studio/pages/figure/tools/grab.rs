//! The Grab tool, with which the user drags the figure's surface and the knobs follow.
//!
//! It first measures, in the background, how each knob moves each visible point of the figure. With
//! that `GrabMap` it highlights the knobs that move the point under the pointer, tints what the
//! knob under the pointer moves, and turns a drag into knob values.

use std::sync::Arc;

use egui::{Align2, Color32, Key, PointerButton, Rect, TextureHandle};
use glam::{IVec2, Vec2};

use super::tool::{ToolOutput, ToolPane, ViewportTool};
use crate::diagnostic::Fallible;
use crate::draft::{Draft, changes};
use crate::knob::{self, Values};
use crate::render::Shot;
use crate::shaping::{Grab, GrabMap, GrabPoint};
use crate::studio::context::Context;
use crate::studio::jobs::{Priority, Task};
use crate::studio::model::{Action, KnobHighlights, ToolSwitch};
use crate::studio::widgets::controls::describe;
use crate::studio::widgets::{canvas, theme};

const SWITCH: ToolSwitch = ToolSwitch {
    label: "Grab the figure",
    button: Some("Grab"),
    key: Some(Key::D),
    heeds_locks: true,
    panel: None,
};
/// A drag's direction is unsteady until the pointer has gone this far.
const STEADY_POINTS: f32 = 16.0;
/// At most this many knobs are named beside the pointer.
const MAX_NAMED: usize = 3;
const MEASURING: &str = "Getting ready to grab…";

#[derive(Default)]
pub struct GrabTool {
    /// The draft and the shot of the latest measurement, which may still be running.
    measured: Option<(Draft, Shot)>,
    measuring: Option<Task<Fallible<GrabMap>>>,
    /// The result of the last measurement that finished.
    map: Option<Fallible<Arc<GrabMap>>>,
    drag: Option<SurfaceDrag>,
    /// A knob's name, and the picture of what it moves.
    tint: Option<(String, TextureHandle)>,
}

struct SurfaceDrag {
    from_px: Vec2,
    to_px: Vec2,
    /// The draft and the session's values as they were when the drag began.
    draft: Draft,
    values: Values,
    /// This is `None` while the drag waits for the measurement.
    grab: Option<Grab>,
}

impl ViewportTool for GrabTool {
    fn switch(&self) -> Option<&'static ToolSwitch> {
        Some(&SWITCH)
    }

    fn help(&self, _: &egui::Context) -> Option<[String; 2]> {
        Some(["D, and drag the figure", "Reshape it; Esc to cancel"].map(Into::into))
    }

    fn cancel(&mut self, cx: &mut Context) -> bool {
        self.drag.take().map(|drag| cx.ask(Action::SetValues(drag.values))).is_some()
    }

    fn pointer(&mut self, pane: &ToolPane, output: &mut ToolOutput, cx: &mut Context) {
        self.drag = self.new_drag(pane, cx).or(self.drag.take());
        let (overlay, current) = (&pane.overlay, self.current_map(pane, cx));
        output.takes_drag |= self.drag.is_some();
        let highlights = match (&self.map, self.drag.take(), current.as_deref()) {
            (Some(Err(error)), ..) if self.measuring.is_none() => {
                return overlay.badge(Align2::CENTER_BOTTOM, &error.message, theme::BAD);
            }
            (_, Some(drag), current) => self.continue_drag(drag, pane, current, cx),
            (_, None, Some(current)) => self.hover(pane, current, cx),
            _ if overlay.ui.ctx().dragged_id().is_some() => return,
            _ => return overlay.hint(MEASURING, theme::DIM),
        };
        output.highlights = highlights.unwrap_or_default();
    }
}

impl GrabTool {
    /// Returns the map of the figure as it stands, or as it stood when the drag began. If
    /// that has not been measured, this starts to measure it.
    fn current_map(&mut self, pane: &ToolPane, cx: &Context) -> Option<Arc<GrabMap>> {
        if let Some(result) = Task::finish(&mut self.measuring) {
            (self.map, self.tint) = (Some(result.map(Arc::new)), None);
        }
        let (subject, shot) = (pane.subject, pane.shot);
        let draft = self.drag.as_ref().map_or(&subject.draft, |drag| &drag.draft);
        if self.measured.as_ref().is_some_and(|known| known.0 == *draft && known.1 == shot) {
            return self.map.clone()?.ok().filter(|_| self.measuring.is_none());
        }
        // Measuring waits until the pictures are drawn, unless a drag needs the map now.
        let is_idle = !cx.pictures.moving && cx.pictures.progress().up_to_date;
        if self.drag.as_ref().map_or(is_idle, |drag| drag.grab.is_none()) {
            let (draft, bounds) = (draft.clone(), subject.measure.framed_bounds());
            self.measured = Some((draft.clone(), shot));
            self.measuring = Some(cx.jobs.start(Priority::Interactive, move |renderer, _| {
                Ok(GrabMap::measure(renderer, &draft, &shot, bounds)?)
            }));
        }
        None
    }

    /// Returns a drag if one starts on the figure in this frame.
    fn new_drag(&self, pane: &ToolPane, cx: &Context) -> Option<SurfaceDrag> {
        let (overlay, draft) = (&pane.overlay, &pane.subject.draft);
        let (origin, modifiers) = overlay.ui.input(|it| (it.pointer.press_origin(), it.modifiers));
        let starts = pane.response.drag_started_by(PointerButton::Primary) && modifiers.is_none();
        let from_px = overlay.pixel_at(origin.filter(|at| starts && overlay.rect.contains(*at))?);
        // A drag beside the figure orbits, and must not wait for a measurement. So without a
        // current one, the figure's bounding box decides.
        let is_current = self.measuring.is_none() && self.measured.iter().any(|it| it.0 == *draft);
        let known = self.map.iter().flatten().find(|it| it.is_seen_by(&overlay.camera));
        let bounds = overlay.camera.covered_by(&pane.subject.measure).grown(8);
        let is_on_figure = match known.filter(|_| is_current) {
            Some(map) => map.point_at(from_px, &[].into()).is_some(),
            None => bounds.index_of(from_px.as_ivec2()).is_some(),
        };
        let (draft, values) = (draft.clone(), cx.document.session().values.clone());
        is_on_figure.then_some(SurfaceDrag { from_px, to_px: from_px, draft, values, grab: None })
    }

    /// Sets the knobs from the drag, and puts the drag back in `self` unless it is over.
    fn continue_drag(
        &mut self,
        mut drag: SurfaceDrag,
        pane: &ToolPane,
        map: Option<&GrabMap>,
        cx: &mut Context,
    ) -> Option<KnobHighlights> {
        let (overlay, response, session) = (&pane.overlay, pane.response, cx.document.session());
        drag.to_px = response.interact_pointer_pos().map_or(drag.to_px, |at| overlay.pixel_at(at));
        if let (None, Some(map)) = (&drag.grab, map) {
            let point = map.point_at(drag.from_px, &session.settings.locked)?;
            drag.grab = Some(Grab::new(point, STEADY_POINTS * overlay.ui.pixels_per_point()));
        }
        let at = overlay.point_at(drag.to_px);
        overlay.ui.ctx().set_cursor_icon(egui::CursorIcon::Grabbing);
        let Some(grab) = &mut drag.grab else {
            overlay.label_pointer(MEASURING);
            // A waiting drag outlasts its release, unless something else changes the knobs.
            self.drag = Some(drag).filter(|drag| drag.values == session.values);
            return None;
        };
        let dragged = grab.drag(drag.to_px - drag.from_px);
        let values = changes::apply_changes(&drag.values, &drag.draft, &dragged);
        cx.ask_if(values != session.values, Action::SetValues(values));

        let knobs: Vec<_> = grab.knobs().into_iter().map(|index| dragged.knob(index)).collect();
        let lines = knobs.iter().map(|(knob, value)| match value.as_number() {
            Some(_) => {
                format!("{}: {} {}", knob.label, value.plain(), dragged.figure.unit_label(knob))
            }
            None => knob.label.clone(),
        });
        let text = Vec::from_iter(lines).join("\n");
        let text = if knobs.is_empty() { "No unlocked knob moves it that way" } else { &text };
        let start = overlay.point_at(grab.start_px());
        overlay.painter().line_segment([start, at], (1.5, theme::GRAB));
        overlay.dot(start, 3.5, theme::GRAB);
        overlay.label_pointer(text.trim_end());
        self.drag = Some(drag).filter(|_| response.dragged());
        Some(KnobHighlights {
            strengths: knobs.iter().map(|(knob, _)| (knob.name.clone(), 1.0)).collect(),
            revealed: knobs.first().map(|(knob, _)| knob.name.clone()),
        })
    }

    fn hover(&mut self, pane: &ToolPane, map: &GrabMap, cx: &Context) -> Option<KnobHighlights> {
        let (overlay, locked) = (&pane.overlay, &cx.document.session().settings.locked);
        let at = pane.hover_pos().filter(|_| !pane.response.dragged());
        if let Some(point) = at.and_then(|at| map.point_at(overlay.pixel_at(at), locked)) {
            return Some(mark_point(pane, &point));
        } else if let Some(knob) = pane.hovered_knob {
            self.show_tint(pane, map, knob);
        } else if !pane.response.dragged() {
            overlay.hint("Drag any part of the figure", theme::GRAB);
        }
        None
    }

    /// Tints the parts of the figure that the knob called `name` moves.
    fn show_tint(&mut self, pane: &ToolPane, map: &GrabMap, name: &str) {
        let (overlay, ui, draft) = (&pane.overlay, pane.overlay.ui, &pane.subject.draft);
        let Some(index) = knob::find(&draft.figure.knobs, name) else { return };
        self.tint.take_if(|(tinted, _)| *tinted != name);
        let (_, texture) = self.tint.get_or_insert_with(|| {
            let picture = map.tint(index, theme::rgb(theme::GRAB));
            (name.into(), canvas::smooth_texture(ui, "tint", &picture))
        });
        let cells = IVec2::from(texture.resolution().map(|side| side as i32));
        let size_px = cells.as_vec2() * map.cell_px as f32;
        let rect = Rect::from_min_max(overlay.point_at(Vec2::ZERO), overlay.point_at(size_px));
        let opacity = Color32::WHITE.gamma_multiply(0.7);
        overlay.painter().image(texture.id(), rect, canvas::WHOLE_TEXTURE, opacity);
        let response = ui.interact(rect, ui.scope_id().with("tint"), egui::Sense::hover());
        describe(&response, egui::Role::Image, format!("What {} moves", draft.knob(index).0.label));
    }
}

/// Rings the point under the pointer, and names the knobs that move it best.
fn mark_point(pane: &ToolPane, point: &GrabPoint) -> KnobHighlights {
    let (overlay, draft) = (&pane.overlay, &pane.subject.draft);
    let knobs = point.knobs().into_iter().map(|(index, strength)| (draft.knob(index).0, strength));
    let mut knobs = Vec::from_iter(knobs);
    knobs.sort_by(|a, b| b.1.total_cmp(&a.1));
    for stroke in [(3.5, theme::WINDOW), (1.8, theme::GRAB)] {
        overlay.painter().circle_stroke(overlay.on_screen(point.point_m), 7.0, stroke);
    }
    overlay.ui.ctx().set_cursor_icon(egui::CursorIcon::Grab);
    let labels = knobs.iter().take(MAX_NAMED).map(|(knob, _)| knob.label.as_str());
    let text = Vec::from_iter(labels).join(" · ");
    overlay.label_pointer(if knobs.is_empty() { "No unlocked knob moves this" } else { &text });
    let strengths = knobs.into_iter().map(|(knob, strength)| (knob.name.clone(), strength));
    KnobHighlights { strengths: strengths.collect(), revealed: None }
}
