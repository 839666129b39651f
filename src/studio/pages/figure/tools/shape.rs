//! The Shape tool, with which the user puts shapes on the figure, selects them, and moves, turns and sizes them.
//!
//! A click waits for the renderer to say where it lands. A drag sets the shapes' knobs, which is quick, and its end
//! writes the numbers into the shapes.

use egui::{Align2, CursorIcon, Key, PointerButton, Pos2, Rect, Ui};
use glam::IVec2;

use super::shape_handles::{HandleDrag, ShapeTarget, ShapeTargets};
use super::tool::{ToolOutput, ToolPane, ViewportTool};
use crate::diagnostic::Fallible;
use crate::draft::{Draft, changes};
use crate::knob::Values;
use crate::knob::name::label;
use crate::knob::shape::{ShapeEffect, ShapeKind, ShapePattern};
use crate::rig::PlacedShape;
use crate::shaping::{Lander, ShapeBrush};
use crate::studio::context::Context;
use crate::studio::jobs::{Priority, Task};
use crate::studio::model::{Action, Question, ToolPanel, ToolSwitch};
use crate::studio::pages::figure::Scene;
use crate::studio::pages::figure::overlays::Overlay;
use crate::studio::widgets::controls::is_pressed;
use crate::studio::widgets::theme;
use crate::view::Camera;

const SWITCH: ToolSwitch = ToolSwitch {
    label: "Add shapes and paint",
    button: Some("Shape"),
    key: Some(Key::E),
    heeds_locks: false,
    panel: Some(ToolPanel::Shapes),
};
/// A new shape reaches about this far from its middle.
const NEW_SIZE_POINTS: f32 = 22.0;
const BRUSHES: [(ShapeBrush, &str); 9] = [
    (ShapeBrush::Solid(ShapeKind::Ball), ""),
    (ShapeBrush::Solid(ShapeKind::Box), ""),
    (ShapeBrush::Solid(ShapeKind::Cylinder), ""),
    (ShapeBrush::Solid(ShapeKind::Cone), ""),
    (ShapeBrush::Solid(ShapeKind::Ring), ""),
    (ShapeBrush::Horn, "Draw a horn, a tusk or a tail, from its root to its tip."),
    (ShapeBrush::Strap, "Draw a cord that lies on the skin."),
    (ShapeBrush::Pattern(ShapePattern::Stripes), "Paint a patch of stripes."),
    (ShapeBrush::Pattern(ShapePattern::Spots), "Paint a patch of spots."),
];

#[derive(Default)]
pub struct ShapeTool {
    /// The job that finds what a click or a stroke asks for.
    landing: Option<Task<Fallible<Action>>>,
    /// Why the last click made nothing.
    refusal: Option<String>,
    /// The stroke that is being drawn.
    path: Vec<Pos2>,
    drag: Option<ShapeDrag>,
}

/// A drag on a handle, with all that it started from.
struct ShapeDrag {
    target: ShapeTarget,
    from: Pos2,
    /// The viewport frames a figure anew as it grows, and the drag must not jump then.
    camera: Camera,
    corner_px: IVec2,
    /// The selected shapes. The last has the handles.
    selected: Vec<PlacedShape>,
    draft: Draft,
    values: Values,
}

impl ViewportTool for ShapeTool {
    fn switch(&self) -> Option<&'static ToolSwitch> {
        Some(&SWITCH)
    }

    fn help(&self, _: &egui::Context) -> Option<[String; 2]> {
        Some(["E, a shape, and a click", "Add that shape; drag its handles"].map(Into::into))
    }

    fn cancel(&mut self, cx: &mut Context) -> bool {
        self.path.clear();
        let action = match self.drag.take() {
            Some(drag) => Action::SetValues(drag.values),
            None if cx.view.brush.is_some() => Action::ChooseBrush(None),
            None if !cx.view.selected_shapes.is_empty() => Action::SelectShapes(Vec::new()),
            None => return false,
        };
        cx.ask(action);
        true
    }

    fn pointer(&mut self, pane: &ToolPane, output: &mut ToolOutput, cx: &mut Context) {
        match Task::finish(&mut self.landing) {
            Some(Ok(action)) => cx.ask(action),
            Some(Err(error)) => self.refusal = Some(error.message),
            None => {}
        }
        output.takes_clicks = true;
        let hint = match cx.view.brush.clone() {
            Some(brush) => self.paint(pane, brush, output, cx),
            None => self.handle(pane, output, cx),
        };
        match &self.refusal {
            Some(refusal) => pane.overlay.hint(refusal, theme::BAD),
            None if !pane.response.dragged() => pane.overlay.hint(&hint, theme::GRAB),
            None => {}
        }
    }

    fn toolbar(&mut self, ui: &Ui, viewport: Rect, _: &Scene, cx: &mut Context) -> f32 {
        let area =
            egui::Area::new(egui::Id::unique("shapes")).pivot(Align2::LEFT_BOTTOM).fade_in(false);
        let shown = area.fixed_pos(viewport.shrink(8.0).left_bottom()).show(ui.ctx(), |ui| {
            ui.set_max_width(viewport.width() - 16.0);
            theme::card().show(ui, |ui| ui.horizontal_wrapped(|ui| self.brushes(ui, cx)))
        });
        shown.response.rect.height() + 8.0
    }
}

impl ShapeTool {
    fn brushes(&mut self, ui: &mut Ui, cx: &mut Context) {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (3.0, 6.0);
        for (brush, hint) in BRUSHES {
            let is_chosen = cx.view.brush.as_ref() == Some(&brush);
            let button = ui.add(egui::Button::new(label(brush.name())).selected(is_chosen));
            if if hint.is_empty() { button } else { button.on_hover_text(hint) }.clicked() {
                cx.ask(Action::ChooseBrush((!is_chosen).then_some(brush)));
                self.refusal = None;
            }
        }
        let picture = egui::Button::new("Picture…")
            .selected(matches!(cx.view.brush, Some(ShapeBrush::Picture(_))));
        cx.ask_if(
            ui.add(picture).on_hover_text("Paint an emblem, or any other picture.").clicked(),
            Action::Ask(Question::Decal),
        );
    }

    fn land(
        &mut self,
        pane: &ToolPane,
        cx: &Context,
        ask: impl FnOnce(&mut Lander) -> Fallible<Action> + Send + 'static,
    ) {
        let (draft, bounds) = (pane.subject.draft.clone(), pane.subject.measure.framed_bounds());
        let (camera, phase) = (pane.overlay.camera, pane.shot.phase);
        self.refusal = None;
        self.landing = Some(cx.jobs.start(Priority::Interactive, move |renderer, _| {
            ask(&mut Lander::new(renderer, &draft, phase, camera, bounds)?)
        }));
    }

    /// Makes a shape with the brush, at a click or at the end of a stroke. Returns the hint to show.
    fn paint(
        &mut self,
        pane: &ToolPane,
        brush: ShapeBrush,
        output: &mut ToolOutput,
        cx: &mut Context,
    ) -> String {
        let (overlay, response) = (&pane.overlay, pane.response);
        let (origin, modifiers) = overlay.ui.input(|it| (it.pointer.press_origin(), it.modifiers));
        if brush.is_drawn()
            && response.drag_started_by(PointerButton::Primary)
            && modifiers.is_none()
        {
            self.path = Vec::from_iter(origin);
        }
        if !self.path.is_empty() || response.clicked() {
            self.path.extend(response.interact_pointer_pos());
            overlay.handle_line(self.path.clone(), 3.0, theme::GRAB);
            output.takes_drag = true;
        }
        if pane.hover_pos().is_some() {
            overlay.ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
        }
        let hint = match brush.is_drawn() {
            true => format!("Draw the {}, starting on the figure", brush.name()),
            false => format!("Click where the {} should go", brush.name()),
        };
        if !response.dragged() && !self.path.is_empty() {
            let path_px = Vec::from_iter(self.path.drain(..).map(|at| overlay.pixel_at(at)));
            let (size_px, last) =
                (NEW_SIZE_POINTS * overlay.ui.pixels_per_point(), cx.view.selected_shapes.last());
            let model = cx
                .document
                .shapes()
                .into_iter()
                .find(|it| Some(&it.name) == last && it.does == ShapeEffect::Add);
            self.land(pane, cx, move |lander| {
                let mut shape =
                    brush.make(lander, &path_px, size_px, model.as_ref().map(|it| &*it.name))?;
                // A solid takes the look of the one that is selected, since it is likely to be more of the same thing.
                if let Some(model) = model.filter(|_| shape.does == ShapeEffect::Add) {
                    (shape.color, shape.gloss, shape.metal, shape.glow) =
                        (model.color, model.gloss, model.metal, model.glow);
                }
                Ok(Action::AddShapes(vec![shape]))
            });
            cx.ask(Action::ChooseBrush(None));
        }
        hint
    }

    /// Shows the selected shape's handles, and follows a drag on one, or a click that selects. Returns the hint to show.
    fn handle(&mut self, pane: &ToolPane, output: &mut ToolOutput, cx: &mut Context) -> String {
        let (overlay, response, names) = (&pane.overlay, pane.response, &cx.view.selected_shapes);
        let placed = |name: &String| pane.layout?.shapes.iter().find(|it| it.shape.name == *name);
        let selected = Vec::from_iter(names.iter().filter_map(placed));
        let targets = selected.last().map(|placed| ShapeTargets::new(overlay, placed));
        let target_at = |at: Pos2| targets.as_ref()?.at(at);
        let (origin, modifiers) = overlay.ui.input(|it| (it.pointer.press_origin(), it.modifiers));
        if let Some(from) = origin.filter(|_| response.drag_started_by(PointerButton::Primary)) {
            self.drag = target_at(from).zip(cx.document.draft()).map(|(target, draft)| {
                let (selected, values) = (
                    selected.iter().copied().cloned().collect(),
                    cx.document.session().values.clone(),
                );
                ShapeDrag {
                    target,
                    from,
                    camera: overlay.camera,
                    corner_px: overlay.corner_px,
                    selected,
                    draft,
                    values,
                }
            });
        }
        let pointed = pane.hover_pos().filter(|_| !response.dragged()).and_then(target_at);
        for other in selected.iter().rev().skip(1) {
            overlay.dot(overlay.on_screen(other.outward().translation.into()), 3.0, theme::GRAB);
        }
        let hot = self.drag.as_ref().map(|drag| drag.target).or(pointed).map(|it| it.handle);
        targets.iter().for_each(|targets| targets.show(hot, self.drag.is_some()));
        if hot.is_some() {
            overlay.ui.ctx().set_cursor_icon(if self.drag.is_some() {
                CursorIcon::Grabbing
            } else {
                CursorIcon::Grab
            });
        }
        output.takes_drag |= self.drag.is_some();
        if let Some((drag, to)) = self.drag.as_ref().zip(response.interact_pointer_pos()) {
            drag.follow(overlay, to, !response.dragged(), cx);
        }
        self.drag.take_if(|_| !response.dragged());
        if let Some(at) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            let (at_px, names, adds) =
                (overlay.pixel_at(at), names.clone(), modifiers.shift || modifiers.command);
            self.land(pane, cx, move |lander| {
                let (landing, listed) = (lander.land(at_px)?, &lander.draft.figure.outfit.shapes);
                let found = landing
                    .and_then(|it| lander.shape_at(it.point_m, |it| listed[it.index].is_added));
                let nothing = Action::SelectShapes(if adds { names.clone() } else { Vec::new() });
                Ok(found.map_or(nothing, |it| Action::select_shape(&names, &it.shape.name, adds)))
            });
        }
        let deletes =
            [Key::Delete, Key::Backspace].into_iter().any(|key| is_pressed(overlay.ui, key));
        if deletes
            && pane.hover_pos().is_some()
            && !response.dragged()
            && !overlay.ui.ctx().text_edit_focused()
        {
            cx.ask(Action::EditShapes(
                cx.document.shapes().into_iter().filter(|it| !names.contains(&it.name)).collect(),
            ));
        }
        match (targets.is_some(), cx.document.session().shapes.is_empty()) {
            (true, _) => "The dot moves it, squares size it, and rings turn it",
            (false, true) => "Choose a shape below",
            (false, false) => "Choose a shape below, or click one on the figure",
        }
        .into()
    }
}

impl ShapeDrag {
    fn follow(&self, overlay: &Overlay, to: Pos2, is_over: bool, cx: &mut Context) {
        let Some(placed) = self.selected.last() else { return };
        let overlay = Overlay { camera: self.camera, corner_px: self.corner_px, ..*overlay };
        let drag = HandleDrag { overlay, target: self.target, placed, from: self.from, to };
        // The picture may be of an earlier list, whose shapes have other places in it and other points.
        let is_listed = |own: &&PlacedShape| {
            let listed = self.draft.figure.outfit.shapes.get(own.index);
            listed.is_some_and(|it| {
                (&it.shape.name, it.shape.points_m.len())
                    == (&own.shape.name, own.shape.points_m.len())
            })
        };
        let dragged =
            self.selected.iter().filter(is_listed).fold(self.draft.clone(), |draft, own| {
                draft.with_shape(own.index, &drag.applied_to(&self.draft.shape(own.index), own))
            });
        let values = changes::apply_changes(&self.values, &self.draft, &dragged);
        cx.ask_if(values != cx.document.session().values, Action::SetValues(values));
        cx.ask_if(is_over, Action::EditShapes(dragged.added_shapes()));
    }
}
