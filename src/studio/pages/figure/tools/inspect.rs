//! Lets the picture and the code point at each other, while the code pane is open and no other tool is on.
//!
//! A click *picks* a spot of the surface, and goes to the line that makes it. The line that the text cursor is on
//! has what it makes tinted. Both are worked out in the background, while the pictures are at rest.

use std::sync::{Arc, Mutex, PoisonError, mpsc};

use egui::{Align2, Color32, Key, Rect, TextureHandle};
use glam::{Vec2, Vec3};

use super::tool::{ToolOutput, ToolPane, ViewportTool};
use crate::diagnostic::Fallible;
use crate::draft::Draft;
use crate::picture::Picture;
use crate::program::SourceLine;
use crate::render::{Renderer, Shot};
use crate::shaping::{Lander, LineMap};
use crate::studio::context::Context;
use crate::studio::jobs::{Priority, Task};
use crate::studio::model::{Action, PickedSpot, SubjectId};
use crate::studio::widgets::controls::{describe, is_pressed};
use crate::studio::widgets::{canvas, theme};

/// A click may miss a thin limb by this much.
const SLACK_POINTS: f32 = 4.0;

#[derive(Default)]
pub struct InspectTool {
    /// The job that traces a spot, which asks for its actions when it is done.
    picking: Option<Task<Fallible<Vec<Action>>>>,
    /// The draft and the phase of the last tracing that was started.
    traced: Option<(Draft, f32)>,
    refusal: Option<String>,
    /// Whether the figure has been clicked while its code has an error.
    was_too_early: bool,
    view: Option<MappedView>,
    tint: Option<LineTint>,
}

/// A draft as one shot shows it, with the map that each line's job adds to.
struct MappedView {
    draft: Draft,
    shot: Shot,
    map: Arc<Mutex<Option<LineMap>>>,
}

struct LineTint {
    line: SourceLine,
    _job: Task<Fallible<()>>,
    pictures: mpsc::Receiver<Picture>,
    texture: Option<TextureHandle>,
}

impl ViewportTool for InspectTool {
    fn help(&self, _: &egui::Context) -> Option<[String; 2]> {
        Some(
            ["Click the figure, with the code open", "Go to its line; with Shift, its colour's"]
                .map(Into::into),
        )
    }

    fn pointer(&mut self, pane: &ToolPane, _: &mut ToolOutput, cx: &mut Context) {
        if !cx.view.shows_code || cx.view.tool.is_some() || cx.view.shown_take.is_some() {
            *self = Self::default();
        } else if pane.subject.id == SubjectId::Now {
            let is_at_rest =
                !cx.pictures.moving && cx.pictures.progress().up_to_date && !cx.is_stale;
            self.show_tint(pane, is_at_rest, cx);
            self.pick(pane, is_at_rest, cx);
            self.show_spot(pane, cx);
        }
    }
}

impl InspectTool {
    /// Starts to trace a click, or the picked spot again if the figure has changed.
    fn pick(&mut self, pane: &ToolPane, is_at_rest: bool, cx: &mut Context) {
        match Task::finish(&mut self.picking) {
            Some(Ok(actions)) => {
                self.refusal = None;
                return cx.actions.extend(actions);
            }
            Some(Err(error)) => self.refusal = Some(error.message),
            None => {}
        }
        let (draft, phase, camera) =
            (pane.subject.draft.clone(), pane.shot.phase, pane.overlay.camera);
        let has_changed =
            self.traced.as_ref().is_none_or(|(known, at)| *known != draft || *at != phase);
        let trace =
            move |renderer: &mut Renderer, draft: &Draft, point_m: Vec3| -> Fallible<PickedSpot> {
                let trace = renderer
                    .trace_spot(draft, phase, point_m, camera.depth_m(point_m) / camera.focal_px)?
                    .product;
                Ok(PickedSpot { figure: draft.figure.clone(), trace })
            };
        if let Some(at) = pane.hover_pos().filter(|_| pane.response.clicked()) {
            let (at_px, bounds) = (pane.overlay.pixel_at(at), pane.subject.measure.framed_bounds());
            let slack_px = SLACK_POINTS * pane.overlay.ui.pixels_per_point();
            let wants_color = pane.overlay.ui.input(|input| input.modifiers.shift);
            (self.refusal, self.was_too_early) = (None, cx.is_stale);
            self.traced = Some((draft.clone(), phase));
            self.picking = (!cx.is_stale).then(|| {
                cx.jobs.start(Priority::Interactive, move |renderer, _| {
                    let mut lander = Lander::new(renderer, &draft, phase, camera, bounds)?;
                    let near = [Vec2::ZERO, Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y].into_iter();
                    let landing = near
                        .map(|way| lander.land(at_px + way * slack_px))
                        .find_map(Result::transpose)
                        .transpose()?;
                    let spot = landing.map(|it| trace(renderer, &draft, it.point_m)).transpose()?;
                    let place = spot.as_ref().and_then(|spot| spot.first_place(wants_color));
                    Ok([Action::PickSpot(spot.map(Arc::new))]
                        .into_iter()
                        .chain(place.map(Action::GoTo))
                        .collect())
                })
            });
        } else if let Some(spot) =
            cx.view.picked.as_ref().filter(|_| has_changed && is_at_rest && self.picking.is_none())
        {
            let point_m = spot.trace.point_m;
            self.traced = Some((draft.clone(), phase));
            self.picking = Some(cx.jobs.start(Priority::Study, move |renderer, _| {
                Ok(vec![Action::RetraceSpot(trace(renderer, &draft, point_m)?.into())])
            }));
        }
    }

    fn show_spot(&mut self, pane: &ToolPane, cx: &mut Context) {
        let (overlay, ui) = (&pane.overlay, pane.overlay.ui);
        if let Some(spot) = &cx.view.picked {
            for stroke in [(3.5, theme::WINDOW), (1.8, Color32::WHITE)] {
                overlay.painter().circle_stroke(overlay.on_screen(spot.trace.point_m), 5.0, stroke);
            }
            cx.ask_if(
                is_pressed(ui, Key::Escape) && !ui.ctx().text_edit_focused(),
                Action::PickSpot(None),
            );
        }
        self.was_too_early &= cx.is_stale;
        if let Some(refusal) =
            self.refusal.as_deref().or(self.was_too_early.then_some("Mend the code's errors first"))
        {
            overlay.hint(refusal, theme::BAD);
        } else if cx.view.picked.is_none() && pane.hover_pos().is_some() && !pane.response.dragged()
        {
            let hint = if self.picking.is_some() {
                "Finding its line…"
            } else {
                "Click the figure to find its line"
            };
            overlay.badge(Align2::CENTER_BOTTOM, hint, theme::DIM);
        }
    }

    fn show_tint(&mut self, pane: &ToolPane, is_at_rest: bool, cx: &Context) {
        let (draft, shot, ui) = (&pane.subject.draft, pane.shot, pane.overlay.ui);
        let wanted = cx.view.tinted_line.as_ref().filter(|_| !cx.view.hides_tint && !cx.is_stale);
        let line = wanted.and_then(|wanted| wanted.among(&draft.figure));
        self.view.take_if(|view| view.draft != *draft || view.shot != shot);
        self.tint.take_if(|tint| Some(tint.line) != line || self.view.is_none());
        if let Some(line) = line.filter(|_| self.tint.is_none() && is_at_rest) {
            let view = self.view.get_or_insert_with(|| MappedView {
                draft: draft.clone(),
                shot,
                map: Arc::default(),
            });
            let (draft, map, bounds) =
                (draft.clone(), view.map.clone(), pane.subject.measure.framed_bounds());
            let (show, pictures) = cx.jobs.channel();
            let _job = cx.jobs.start(Priority::Requested, move |renderer, _| {
                let mut map = map.lock().unwrap_or_else(PoisonError::into_inner);
                let known =
                    map.take().map_or_else(|| LineMap::new(renderer, &draft, &shot, bounds), Ok)?;
                Ok(map.insert(known).tint(renderer, line, theme::rgb(theme::GRAB), show)?)
            });
            self.tint = Some(LineTint { line, _job, pictures, texture: None });
        }
        let Some(tint) = &mut self.tint else { return };
        if let Some(picture) = tint.pictures.try_iter().last() {
            tint.texture = picture
                .pixels()
                .iter()
                .any(|it| it.alpha > 0)
                .then(|| canvas::smooth_texture(ui, "line", &picture));
        }
        if let Some(texture) = &tint.texture {
            let size_px = Vec2::from(texture.resolution().map(|side| side as f32));
            let rect = Rect::from_min_max(
                pane.overlay.point_at(Vec2::ZERO),
                pane.overlay.point_at(size_px),
            );
            pane.overlay.painter().image(texture.id(), rect, canvas::WHOLE_TEXTURE, Color32::WHITE);
            let response = ui.interact(rect, ui.scope_id().with("line tint"), egui::Sense::hover());
            describe(&response, egui::Role::Image, format!("What line {} makes", tint.line.line));
        }
    }
}
