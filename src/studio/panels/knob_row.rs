//! One knob's row: a dot that resets it, its field, its padlock and the study's marks.

use egui::{Key, Rect, Response, Role, Sense, Ui, WidgetInfo, vec2};

use super::{study_marks, swatches};
use crate::knob::{self, Knob, KnobKind, Value};
use crate::studio::context::Context;
use crate::studio::model::{Action, Page};
use crate::studio::widgets::controls::{describe, is_pressed, long_menu, paint_text};
use crate::studio::widgets::number_field::{NumberField, ROW_POINTS};
use crate::studio::widgets::{curve_editor, number_field, theme};

/// The width to the left of the field, for the dot that resets the knob.
pub const DOT_POINTS: f32 = 14.0;
const STUDY_POINTS: f32 = 24.0;
/// The width to the right of the field, for the padlock and the study's marks.
pub const RIGHT_POINTS: f32 = 17.0 + STUDY_POINTS;

pub struct KnobRow<'a> {
    pub knob: &'a Knob,
    pub value: &'a Value,
    /// Whether each change of the knob compiles the code again.
    pub is_slow: bool,
    /// How strongly a viewport tool highlights the knob, up to 1.
    pub highlight: Option<f32>,
    /// Whether the sidebar should scroll to the knob.
    pub is_revealed: bool,
}

impl KnobRow<'_> {
    /// Returns whether the pointer is on the row.
    pub fn show(&self, ui: &mut Ui, cx: &mut Context) -> bool {
        let Self { knob, value, is_slow, .. } = *self;
        let top = ui.cursor().top();
        let (_, whole) = ui.allocate_space(vec2(ui.available_width(), ROW_POINTS));
        let id = egui::Id::unique(("knob", &knob.name));
        if let Value::Curve(curve) = value {
            let (_, plot) =
                ui.allocate_space(vec2(whole.width(), curve_editor::PLOT_HEIGHT_POINTS));
            let plot = plot.with_min_x(plot.left() + DOT_POINTS);
            let plot = plot.with_max_x(plot.right() - RIGHT_POINTS);
            let changed = curve_editor::plot(ui, id.with("plot"), plot, knob, curve);
            cx.actions
                .extend(changed.map(|curve| Action::set_knob(&knob.name, Value::Curve(curve))));
        }
        let all = whole.with_min_y(top).with_max_y(ui.cursor().top());
        if self.is_revealed {
            ui.scroll_to_rect(all.expand(24.0), None);
        }
        let is_hovered = ui.rect_contains_pointer(all);
        let is_in_use = ui.ctx().is_being_dragged(id) || number_field::is_being_typed(ui, id);
        if !ui.is_rect_visible(whole) && !is_in_use {
            return is_hovered;
        }
        let (dot, rest) = whole.split_left_right_at_x(whole.left() + DOT_POINTS);
        let (rect, rest) = rest.split_left_right_at_x(rest.right() - RIGHT_POINTS);
        let (padlock, study) = rest.split_left_right_at_x(rest.right() - STUDY_POINTS);
        let reset = Action::set_knob(&knob.name, None);
        if *value != knob.default {
            let response = ui.interact(dot, id.with("reset"), Sense::CLICK);
            describe(&response, Role::Button, format!("Reset {}", knob.label));
            let radius = if response.hovered() { 4.5 } else { 3.0 };
            ui.painter().circle_filled(dot.center() - vec2(1.0, 0.0), radius, theme::ACCENT);
            let hint = format!("Changed. Click to reset it to {}.", knob.default.label());
            cx.ask_if(response.on_hover_text(hint).clicked(), reset.clone());
        }
        let label = if is_slow { format!("{} (slow)", knob.label) } else { knob.label.clone() };
        let figure = cx.document.figure().map(|figure| &**figure);
        let unit = figure.map_or(knob.kind.unit(), |figure| figure.unit_label(knob));
        let (response, changed) = match &knob.kind {
            KnobKind::Number { .. } | KnobKind::Integer { .. } => {
                NumberField { id, label: &label, kind: &knob.kind, unit, value, allowed: None }
                    .show(ui, rect)
            }
            _ => picker(ui, id, rect, &label, knob, value, cx),
        };
        cx.actions.extend(changed.map(|value| Action::set_knob(&knob.name, value)));
        let takes_keys = response.hovered() && !ui.ctx().text_edit_focused();
        cx.ask_if(takes_keys && is_pressed(ui, Key::Backspace), reset.clone());
        if knob.kind.span().is_some() {
            response.context_menu(|ui| cx.button(ui, "Reset to default", reset));
        }
        if !is_in_use {
            response.on_hover_ui(|ui| tooltip(ui, knob, value, unit, is_slow));
        }
        if let Some(strength) = self.highlight {
            let color = theme::GRAB.gamma_multiply(0.25 + 0.75 * strength);
            let fill = color.gamma_multiply(0.22);
            ui.painter().rect(rect, 3.0, fill, (1.5, color), egui::StrokeKind::Inside);
            // A sliver beside the field tells a screen reader of the highlight.
            let sliver = dot.with_max_x(dot.left() + 1.0);
            let sliver = ui.interact(sliver, id.with("highlight"), Sense::hover());
            describe(&sliver, Role::Image, format!("{} is highlighted", knob.label));
        }
        show_padlock(ui, padlock, knob, is_hovered, cx);
        study_marks::show(cx.studies, ui, study, &knob.name);
        is_hovered
    }
}

/// Shows the knob's padlock. An open one is drawn only under the pointer, or while locks matter.
fn show_padlock(ui: &Ui, rect: Rect, knob: &Knob, is_hovered: bool, cx: &mut Context) {
    let settings = &cx.document.session().settings;
    let is_locked = settings.locked.contains(&knob.name);
    let response = ui.interact(rect, egui::Id::unique(("lock", &knob.name)), Sense::CLICK);
    let verb = if is_locked { "Unlock" } else { "Lock" };
    describe(&response, Role::Switch, format!("{verb} {}", knob.name));
    let tool_heeds_it = cx.view.tool.is_some_and(|tool| tool.heeds_locks);
    let is_relevant = tool_heeds_it || cx.view.page == Page::Vary || settings.reference.is_some();
    let color = match () {
        _ if is_locked => theme::ACCENT,
        _ if response.hovered() => theme::TEXT,
        _ if is_hovered || is_relevant => theme::DIM.gamma_multiply(0.5),
        _ => return,
    };
    let body = Rect::from_center_size(rect.center() + vec2(2.0, 2.5), vec2(9.0, 7.0));
    let swing = vec2(if is_locked { 0.0 } else { 3.0 }, 0.0);
    let shackle = Rect::from_center_size(body.center_top() + swing, vec2(6.5, 11.0));
    let above = ui.painter_at(rect.expand(3.0).with_max_y(body.top()));
    above.rect_stroke(shackle, 3.0, (1.3, color), egui::StrokeKind::Inside);
    ui.painter().rect_filled(body, 1.5, color);
    let response = response.on_hover_text("Grab, Fit and Vary leave a locked knob alone.");
    cx.ask_if(response.clicked(), Action::Lock { knob: knob.name.clone(), is_locked: !is_locked });
}

/// Shows a toggle, a choice, a colour or a curve's name, in the same bar as a number.
fn picker(
    ui: &mut Ui,
    id: egui::Id,
    rect: Rect,
    label: &str,
    knob: &Knob,
    value: &Value,
    cx: &mut Context,
) -> (Response, Option<Value>) {
    let document = cx.document;
    let figure = document.figure();
    let option_label = |option: &str| {
        figure.map_or_else(|| knob::name::label(option), |it| it.option_label(knob, option))
    };
    let response = ui.interact(rect, id, Sense::click());
    response.widget_info(|| WidgetInfo {
        current_text_value: Some(value.plain()),
        ..WidgetInfo::labeled(Role::Button, ui.is_enabled(), label)
    });
    let swatch = Rect::from_min_max(rect.right_top() + vec2(-46.0, 3.0), rect.max - vec2(3.0, 3.0));
    let (is_on, mut changed) = (*value == Value::Toggle(true), None);
    let shown = match (&knob.kind, value) {
        (KnobKind::Choice { options }, _) => {
            egui::Popup::menu(&response).width(rect.width()).show(|ui| {
                long_menu(ui, |ui| {
                    for option in options {
                        let label = option_label(option);
                        if ui.selectable_label(*option == value.plain(), label).clicked() {
                            changed = Some(Value::Text(option.clone()));
                        }
                    }
                })
            });
            format!("{} ▾", option_label(&value.plain()))
        }
        (_, Value::Curve(curve)) => format!("{} points", curve.points().len()),
        (_, Value::Color(color)) => {
            swatches::knob_popup(&response, &knob.name, *color, cx);
            String::new()
        }
        _ => {
            changed = response.clicked().then_some(Value::Toggle(!is_on));
            if is_on { "On" } else { "Off" }.into()
        }
    };
    number_field::paint_bar(ui, &response, is_on.into(), label, &shown, theme::TEXT);
    if let Value::Color(color) = value {
        ui.painter().rect_filled(swatch, 2.0, theme::color(*color));
        if let Some(name) = document.session().settings.follows.get(&knob.name) {
            let (name, text_color) =
                (crate::text::one_line(name), theme::color(color.text_color()));
            paint_text(
                &ui.painter_at(swatch),
                swatch.left_center() + vec2(4.0, 0.0),
                egui::Align2::LEFT_CENTER,
                &name,
                11.0,
                text_color,
            );
        }
    }
    (response, changed)
}

fn tooltip(ui: &mut Ui, knob: &Knob, value: &Value, unit: &str, is_slow: bool) {
    ui.set_max_width(320.0);
    if !knob.help.is_empty() {
        ui.label(&knob.help);
    }
    let range = knob.kind.span().map(|it| format!("; range {} to {} {unit}", it.min, it.max));
    ui.weak(format!("Default {}{}", knob.default.label(), range.unwrap_or_default()));
    ui.weak(format!("In code and commands it is called {}.", knob.name));
    if let Some(notice) = knob.range_notice(value) {
        ui.colored_label(theme::BAD, notice);
    }
    if is_slow {
        ui.weak("This knob is slow, since the figure must be built again for each value.");
    }
}
