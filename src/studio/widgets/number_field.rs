//! A number as a bar: drag it, Shift for fine, Ctrl or Cmd to snap, or click it and type.
//!
//! A field returns a value only when the user changes it, so a value between steps stays as it was
//! loaded. It ignores the wheel, which scrolls the panel.

use std::ops::RangeInclusive;

use egui::{Align2, Color32, Id, Key, Rect, Response, Sense, TextEdit, Ui, WidgetInfo, vec2};

use super::controls::{focus_and_select, is_pressed, paint_text, take_stored};
use super::theme;
use crate::knob::{KnobKind, Span, Value};

/// The height of a field.
pub const ROW_POINTS: f32 = 21.0;
const FINE_FACTOR: f64 = 0.1;

pub struct NumberField<'a> {
    pub id: Id,
    pub label: &'a str,
    pub kind: &'a KnobKind,
    /// What is shown after the value.
    pub unit: &'a str,
    pub value: &'a Value,
    /// The numbers that may be typed, if not all may.
    pub allowed: Option<Span>,
}

#[derive(Clone, Copy)]
struct NumberDrag {
    from: f64,
    /// The value before rounding and snapping, which is kept so that slow movement adds up.
    exact: f64,
    last_x: f32,
}

#[derive(Clone)]
struct TypedNumber {
    text: String,
    error: Option<String>,
}

/// Returns whether the field with this id is open for typing.
pub fn is_being_typed(ui: &Ui, id: Id) -> bool {
    ui.data(|data| data.get_temp::<TypedNumber>(id)).is_some()
}

impl NumberField<'_> {
    fn span(&self) -> Span {
        self.kind.span().unwrap_or(Span { min: 0.0, max: 1.0 })
    }

    /// Returns the knob's step, or else the power of ten nearest a fiftieth of its range.
    fn step(&self) -> f64 {
        match self.kind {
            KnobKind::Number { step: Some(step), .. } => *step,
            KnobKind::Number { span, .. } => {
                10f64.powf((span.width().max(1e-9) / 50.0).log10().round())
            }
            _ => 1.0,
        }
    }

    fn rounded(&self, number: f64, resolution: f64) -> Value {
        match self.kind {
            KnobKind::Integer { .. } => Value::Integer(number.round() as i32),
            _ => Value::rounded(number, resolution),
        }
    }

    /// Returns the field's response, and the new value if the user has changed it.
    pub fn show(&self, ui: &mut Ui, rect: Rect) -> (Response, Option<Value>) {
        if let Some(typing) = ui.data(|data| data.get_temp::<TypedNumber>(self.id)) {
            return self.typed(ui, rect, typing);
        }
        let (number, span) = (self.value.as_number().unwrap_or_default(), self.span());
        let response = ui.interact(rect, self.id, Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::slider(ui.is_enabled(), number, self.label));
        if response.clicked() {
            let typing = TypedNumber { text: self.value.plain(), error: None };
            // The keyboard is taken at once, so that no key is read as a shortcut meanwhile.
            focus_and_select(ui, self.id.with("text"), &typing.text);
            ui.data_mut(|data| data.insert_temp(self.id, typing));
        }
        let changed =
            self.dragged(ui, &response, number).or_else(|| self.stepped(ui, &response, number));
        let changed = changed.filter(|changed| changed != self.value);
        let shown = changed.as_ref().unwrap_or(self.value);
        let share = (shown.as_number().unwrap_or_default() - span.min) / span.width().max(1e-12);
        let is_outside = !(span.min..=span.max).contains(&number);
        let (mark, color) = if is_outside { ("! ", theme::BAD) } else { ("", theme::TEXT) };
        let text = format!("{mark}{} {}", shown.plain(), self.unit);
        paint_bar(ui, &response, share as f32, self.label, text.trim_end(), color);
        (response.on_hover_cursor(egui::CursorIcon::ResizeHorizontal), changed)
    }

    /// Returns the value that a drag has reached, or the value that it began at if Esc cancels it.
    fn dragged(&self, ui: &Ui, response: &Response, number: f64) -> Option<Value> {
        let (modifiers, origin) = ui.input(|input| (input.modifiers, input.pointer.press_origin()));
        let known = take_stored::<NumberDrag>(ui, self.id);
        if is_pressed(ui, Key::Escape) {
            return known.map(|drag| self.rounded(drag.from, 0.0));
        }
        let is_held = response.dragged_by(egui::PointerButton::Primary);
        // In a slow frame the pointer may have moved on since it let go.
        let let_go = |event: &egui::Event| match *event {
            egui::Event::PointerButton { pos, pressed: false, .. } => Some(pos),
            _ => None,
        };
        let released_at = ui.input(|input| input.events.iter().find_map(let_go));
        let x = if is_held { response.interact_pointer_pos()? } else { known.and(released_at)? }.x;
        let begun = origin.map(|at| NumberDrag { from: number, exact: number, last_x: at.x });
        let (mut drag, span) = (known.or(begun)?, self.span());
        let speed = if modifiers.shift { FINE_FACTOR } else { 1.0 };
        let per_point = span.width() / f64::from(response.rect.width()) * speed;
        let moved = f64::from(x - drag.last_x);
        // A value that was typed outside the range does not jump into it when it is dragged.
        let (low, high) = (span.min.min(drag.from), span.max.max(drag.from));
        (drag.exact, drag.last_x) = ((drag.exact + moved * per_point).clamp(low, high), x);
        if is_held {
            ui.data_mut(|data| data.insert_temp(self.id, drag));
        }
        let value = match self.step() {
            _ if drag.exact == low || drag.exact == high => self.rounded(drag.exact, 0.0),
            step if modifiers.command => {
                self.rounded(((drag.exact / step).round() * step).clamp(low, high), step / 1000.0)
            }
            _ => self.rounded(drag.exact, per_point),
        };
        (moved != 0.0).then_some(value)
    }

    /// Returns the value that the arrow keys step to, while the bar has the focus.
    fn stepped(&self, ui: &Ui, response: &Response, number: f64) -> Option<Value> {
        if !response.has_focus() {
            return None;
        }
        let filter = egui::EventFilter { horizontal_arrows: true, ..Default::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(self.id, filter));
        let presses = |key| ui.input(|input| input.num_presses(key)) as f64;
        let steps = presses(Key::ArrowRight) - presses(Key::ArrowLeft);
        let (Span { min, max }, step) = (self.span(), self.step());
        (steps != 0.0).then(|| self.rounded((number + steps * step).clamp(min, max), step / 1000.0))
    }

    fn parse(&self, typed: &str) -> Result<Value, String> {
        let is_count = matches!(self.kind, KnobKind::Integer { .. });
        let bare = typed.trim().strip_suffix("px").filter(|_| is_count).unwrap_or(typed);
        let value = self.kind.parse_typed(bare).map_err(|cause| cause.to_string())?;
        match self.allowed.zip(value.as_number()) {
            Some((Span { min, max }, number)) if !(min..=max).contains(&number) => {
                Err(format!("this must be from {} to {}", min as f32, max as f32))
            }
            _ => Ok(value),
        }
    }

    /// Shows the field as text to edit. The text is read when the field loses the focus.
    fn typed(&self, ui: &mut Ui, rect: Rect, mut typing: TypedNumber) -> (Response, Option<Value>) {
        let id = self.id.with("text");
        let mut within = ui.new_child(egui::UiBuilder::new().max_rect(rect));
        let color = if typing.error.is_some() { theme::BAD } else { theme::TEXT };
        let edit = TextEdit::singleline(&mut typing.text).id(id).hint_text(self.label);
        let response = within.add(edit.text_color(color).desired_width(rect.width()));
        let [entered, escaped] = [Key::Enter, Key::Escape].map(|key| is_pressed(ui, key));
        let (mut changed, mut is_done) = (None, false);
        if response.double_clicked() {
            // The text field would select only the digits on one side of the point.
            focus_and_select(ui, id, &typing.text);
        } else if !response.has_focus() {
            let is_given_up = escaped || typing.text.trim().is_empty();
            match self.parse(&typing.text) {
                // After a click elsewhere the error is shown, and a second click drops the text.
                Err(cause) if !is_given_up && (entered || typing.error.is_none()) => {
                    typing.error = Some(format!("Not accepted: {cause}."));
                    focus_and_select(ui, id, &typing.text);
                }
                parsed => {
                    changed = parsed.ok().filter(|typed| !escaped && typed != self.value);
                    is_done = true;
                }
            }
            ui.ctx().request_repaint();
        }
        if let Some(error) = &typing.error {
            response.show_tooltip_text(error);
        }
        ui.data_mut(|data| {
            data.insert_temp(self.id, typing);
            if is_done {
                data.remove::<TypedNumber>(self.id);
            }
        });
        (response, changed)
    }
}

/// Paints a bar that is filled to `share`, with a label at its left and a value at its right.
pub fn paint_bar(ui: &Ui, bar: &Response, share: f32, label: &str, value: &str, color: Color32) {
    let (rect, is_hot) = (bar.rect, bar.hovered() || bar.dragged() || bar.has_focus());
    ui.painter().rect_filled(rect, 3.0, if is_hot { theme::FIELD_HOVERED } else { theme::FIELD });
    if share > 0.0 {
        let filled = ui.painter_at(rect.with_max_x(rect.left() + rect.width() * share.min(1.0)));
        filled.rect_filled(rect, 3.0, if is_hot { theme::FILL_HOVERED } else { theme::FILL });
    }
    let (inner, painter) = (rect.shrink2(vec2(7.0, 0.0)), ui.painter_at(rect));
    let value =
        paint_text(&painter, inner.right_center(), Align2::RIGHT_CENTER, value, 13.0, color);
    let painter = ui.painter_at(inner.with_max_x(value.left() - 4.0));
    let label = crate::text::one_line(label);
    paint_text(&painter, inner.left_center(), Align2::LEFT_CENTER, &label, 13.0, theme::TEXT);
}

/// Shows a field on a line of its own, for a setting that is no knob, and keeps it within `range`.
pub fn setting(ui: &mut Ui, label: &str, number: &mut f32, range: RangeInclusive<f32>, unit: &str) {
    let (min, max) = range.into_inner();
    let span = Span { min: min.into(), max: max.into() };
    let kind = KnobKind::Number { span, step: None, unit: unit.into() };
    let changed = setting_row(ui, label, &kind, &shown(*number), Some(span));
    *number = changed.map_or(*number, |changed| changed as f32).clamp(min, max);
}

/// Shows a `setting` with soft limits: `span` bounds the drag, but not what is typed.
pub fn soft_setting(ui: &mut Ui, label: &str, number: &mut f32, span: Span, unit: &str) {
    let kind = KnobKind::Number { span, step: None, unit: unit.into() };
    let changed = setting_row(ui, label, &kind, &shown(*number), None);
    *number = changed.map_or(*number, |changed| changed as f32);
}

/// Shows a `setting` that can be dragged only as far as `dragged_to`.
pub fn bounded_setting(
    ui: &mut Ui,
    label: &str,
    number: &mut f32,
    dragged_to: f64,
    range: RangeInclusive<f32>,
    unit: &str,
) {
    let (min, max) = range.into_inner();
    let kind = KnobKind::Number {
        span: Span { min: min.into(), max: dragged_to },
        step: None,
        unit: unit.into(),
    };
    let changed = setting_row(
        ui,
        label,
        &kind,
        &shown(*number),
        Some(Span { min: min.into(), max: max.into() }),
    );
    *number = changed.map_or(*number, |changed| (changed as f32).clamp(min, max));
}

fn shown(number: f32) -> Value {
    Value::rounded(f64::from(number), 0.001)
}

/// Shows a `setting` for a whole number. `span` bounds the drag, and `allowed` what is typed.
pub fn int_setting(
    ui: &mut Ui,
    label: &str,
    number: &mut u32,
    span: Span,
    allowed: RangeInclusive<u32>,
) {
    let (value, (min, max)) = (Value::Integer(number.cast_signed()), allowed.into_inner());
    let allowed = Some(Span { min: min.into(), max: max.into() });
    let changed = setting_row(ui, label, &KnobKind::Integer { span }, &value, allowed);
    *number = changed.map_or(*number, |it| it as u32).clamp(min, max);
}

fn setting_row(
    ui: &mut Ui,
    label: &str,
    kind: &KnobKind,
    value: &Value,
    allowed: Option<Span>,
) -> Option<f64> {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_POINTS));
    let (id, unit) = (ui.scope_id().with(label), kind.unit());
    NumberField { id, label, kind, unit, value, allowed }.show(ui, rect).1?.as_number()
}
