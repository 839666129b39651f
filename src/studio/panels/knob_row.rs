//! One knob: a mark that resets it, its field, its padlock and the study's marks.

use egui::{Key, Rect, Response, Role, Sense, Ui, WidgetInfo, vec2};

use super::study_marks;
use crate::knob::{self, Kind, Knob, Value};
use crate::studio::context::Context;
use crate::studio::model::{Action, Page, Tool};
use crate::studio::widgets::color_picker::color_popup;
use crate::studio::widgets::controls::describe;
use crate::studio::widgets::number_field::{NumberField, ROW_POINTS};
use crate::studio::widgets::{curve_editor, number_field, theme};

pub const MARK_POINTS: f32 = 14.0;
const STUDY_POINTS: f32 = 24.0;
/// The padlock and the study's marks.
pub const RIGHT_POINTS: f32 = 17.0 + STUDY_POINTS;

pub struct KnobRow<'a> {
    pub knob: &'a Knob,
    pub value: &'a Value,
    pub rebuilds: bool,
    /// How well it moves the spot under the Grab tool, up to 1.
    pub lit: Option<f32>,
    /// Whether to scroll to it.
    pub is_revealed: bool,
}

impl KnobRow<'_> {
    /// Returns whether the pointer is on it.
    pub fn show(&self, ui: &mut Ui, cx: &mut Context) -> bool {
        let Self { knob, value, rebuilds, .. } = *self;
        let top = ui.cursor().top();
        let (_, whole) = ui.allocate_space(vec2(ui.available_width(), ROW_POINTS));
        let id = egui::Id::unique(("knob", &knob.name));
        if let Value::Curve(curve) = value {
            let (_, plot) = ui.allocate_space(vec2(whole.width(), curve_editor::PLOT_POINTS));
            let plot =
                plot.with_min_x(plot.left() + MARK_POINTS).with_max_x(plot.right() - RIGHT_POINTS);
            let turned = |curve| Action::turn(&knob.name, Value::Curve(curve));
            cx.actions
                .extend(curve_editor::plot(ui, id.with("plot"), plot, knob, curve).map(turned));
        }
        let all = whole.with_min_y(top).with_max_y(ui.cursor().top());
        if self.is_revealed {
            ui.scroll_to_rect(all.expand(24.0), None);
        }
        let is_pointed_at = ui.rect_contains_pointer(all);
        let is_in_use = ui.ctx().is_being_dragged(id) || number_field::is_being_typed(ui, id);
        if !ui.is_rect_visible(whole) && !is_in_use {
            return is_pointed_at;
        }
        let (mark, rest) = whole.split_left_right_at_x(whole.left() + MARK_POINTS);
        let (rect, rest) = rest.split_left_right_at_x(rest.right() - RIGHT_POINTS);
        let (padlock, study) = rest.split_left_right_at_x(rest.right() - STUDY_POINTS);
        if *value != knob.default {
            let response = ui.interact(mark, id.with("reset"), Sense::CLICK);
            describe(&response, Role::Button, format!("Reset {}", knob.label));
            ui.painter().circle_filled(
                mark.center() - vec2(1.0, 0.0),
                if response.hovered() { 4.5 } else { 3.0 },
                theme::ACCENT,
            );
            let hint = format!("Changed. Click to reset it to {}.", knob.default.brief());
            cx.ask_if(response.on_hover_text(hint).clicked(), Action::turn(&knob.name, None));
        }
        let label =
            if rebuilds { format!("{} (rebuilds)", knob.label) } else { knob.label.clone() };
        let (response, turned) = match &knob.kind {
            Kind::Number { .. } | Kind::Integer { .. } => {
                NumberField { id, label: &label, kind: &knob.kind, value }.show(ui, rect)
            }
            _ => picker(ui, id, rect, &label, knob, value),
        };
        cx.actions.extend(turned.map(|value| Action::turn(&knob.name, value)));
        if response.hovered()
            && !ui.ctx().text_edit_focused()
            && ui.input(|input| input.key_pressed(Key::Backspace))
        {
            cx.ask(Action::turn(&knob.name, None));
        }
        if knob.kind.span().is_some() {
            response.context_menu(|ui| {
                cx.button(ui, "Reset to default", Action::turn(&knob.name, None))
            });
        }
        response.on_hover_ui(|ui| help(ui, knob, value, rebuilds));
        if let Some(share) = self.lit {
            let color = theme::GRAB.gamma_multiply(0.25 + 0.75 * share);
            ui.painter().rect(
                rect,
                3.0,
                color.gamma_multiply(0.22),
                (1.5, color),
                egui::StrokeKind::Inside,
            );
            let mark =
                ui.interact(mark.with_max_x(mark.left() + 1.0), id.with("lit"), Sense::hover());
            describe(&mark, Role::Image, format!("{} is lit", knob.label));
        }
        lock(ui, padlock, knob, is_pointed_at, cx);
        study_marks::show(cx.studies, ui, study, &knob.name);
        is_pointed_at
    }
}

/// An open padlock shows only while it may be wanted.
fn lock(ui: &Ui, rect: Rect, knob: &Knob, is_pointed_at: bool, cx: &mut Context) {
    let settings = &cx.document.session().settings;
    let is_locked = settings.locked.contains(&knob.name);
    let response = ui.interact(rect, egui::Id::unique(("lock", &knob.name)), Sense::CLICK);
    describe(
        &response,
        Role::Switch,
        format!("{} {}", if is_locked { "Unlock" } else { "Lock" }, knob.name),
    );
    let is_of_use =
        cx.view.tool == Tool::Grab || cx.view.page == Page::Vary || settings.reference.is_some();
    let color = match () {
        _ if is_locked => theme::ACCENT,
        _ if response.hovered() => theme::TEXT,
        _ if is_pointed_at || is_of_use => theme::DIM.gamma_multiply(0.5),
        _ => return,
    };
    let body = Rect::from_center_size(rect.center() + vec2(2.0, 2.5), vec2(9.0, 7.0));
    let bow = Rect::from_center_size(
        body.center_top() + vec2(if is_locked { 0.0 } else { 3.0 }, 0.0),
        vec2(6.5, 11.0),
    );
    let above = ui.painter_at(rect.expand(3.0).with_max_y(body.top()));
    above.rect_stroke(bow, 3.0, (1.3, color), egui::StrokeKind::Inside);
    ui.painter().rect_filled(body, 1.5, color);
    let response = response.on_hover_text("Grab, Fit and Vary leave a locked knob alone.");
    cx.ask_if(response.clicked(), Action::Lock { knob: knob.name.clone(), is_locked: !is_locked });
}

/// A toggle, a choice, a colour or a curve's name, in the same bar as a number.
fn picker(
    ui: &mut Ui,
    id: egui::Id,
    rect: Rect,
    label: &str,
    knob: &Knob,
    value: &Value,
) -> (Response, Option<Value>) {
    let response = ui.interact(rect, id, Sense::click());
    response.widget_info(|| WidgetInfo {
        current_text_value: Some(value.plain()),
        ..WidgetInfo::labeled(Role::Button, ui.is_enabled(), label)
    });
    let swatch = Rect::from_min_max(rect.right_top() + vec2(-46.0, 3.0), rect.max - vec2(3.0, 3.0));
    let mut turned = None;
    let shown = match (&knob.kind, value) {
        (Kind::Choice { options }, _) => {
            egui::Popup::menu(&response).width(rect.width()).show(|ui| {
                for option in options {
                    if ui
                        .selectable_label(*option == value.plain(), knob::name::label(option))
                        .clicked()
                    {
                        turned = Some(Value::Text(option.clone()));
                    }
                }
            });
            format!("{} ▾", knob::name::label(&value.plain()))
        }
        (_, Value::Curve(curve)) => format!("{} points", curve.points().len()),
        (_, Value::Color(color)) => {
            turned = color_popup(&response, *color).map(Value::Color);
            String::new()
        }
        _ => {
            let is_on = *value == Value::Toggle(true);
            turned = response.clicked().then_some(Value::Toggle(!is_on));
            if is_on { "On" } else { "Off" }.into()
        }
    };
    number_field::paint_bar(
        ui,
        &response,
        f32::from(*value == Value::Toggle(true)),
        label,
        &shown,
        theme::TEXT,
    );
    if let Value::Color(color) = value {
        ui.painter().rect_filled(swatch, 2.0, theme::color(*color));
    }
    (response, turned)
}

fn help(ui: &mut Ui, knob: &Knob, value: &Value, rebuilds: bool) {
    ui.set_max_width(320.0);
    if !knob.help.is_empty() {
        ui.label(&knob.help);
    }
    let range = knob
        .kind
        .span()
        .map(|span| format!(", and from {} to {} {}", span.min, span.max, knob.kind.unit()));
    ui.weak(format!("Default {}{}", knob.default.brief(), range.unwrap_or_default()));
    ui.weak(format!("In code and commands it is called {}.", knob.name));
    if let Some(notice) = knob.range_notice(value) {
        ui.colored_label(theme::BAD, notice);
    }
    if rebuilds {
        ui.weak("The code must be built again for each value, so this knob answers slowly.");
    }
}
