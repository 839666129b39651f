//! A number as a bar: drag it, Shift for fine, Ctrl or Cmd to snap, or click it and type.
//!
//! It gives a value only when the artist changes it, so an off-step value stays as it was loaded,
//! and it leaves the wheel to the panel.

use egui::text::{CCursor, CCursorRange};
use egui::text_edit::TextEditState;
use egui::{
    Align2, Color32, FontId, Id, Key, Rect, Response, Sense, TextEdit, Ui, WidgetInfo, vec2,
};

use super::theme;
use crate::knob::{Kind, Span, Value};

pub const ROW_POINTS: f32 = 21.0;
const FINE: f64 = 0.1;

pub struct NumberField<'a> {
    pub id: Id,
    pub label: &'a str,
    pub kind: &'a Kind,
    pub value: &'a Value,
}

#[derive(Clone, Copy)]
struct Drag {
    from: f64,
    /// Before rounding and snapping, so that slow movement adds up.
    exact: f64,
    last_x: f32,
}

#[derive(Clone)]
struct Typing {
    text: String,
    refusal: Option<String>,
}

/// Whether the field with this id is open for typing.
pub fn is_being_typed(ui: &Ui, id: Id) -> bool {
    ui.data(|data| data.get_temp::<Typing>(id)).is_some()
}

impl NumberField<'_> {
    fn span(&self) -> Span {
        self.kind.span().unwrap_or(Span { min: 0.0, max: 1.0 })
    }

    /// A round number near a fiftieth of the range, if the knob names no step.
    fn step(&self) -> f64 {
        match self.kind {
            Kind::Number { step: Some(step), .. } => *step,
            Kind::Number { span, .. } => {
                10f64.powf((span.width().max(1e-9) / 50.0).log10().round())
            }
            _ => 1.0,
        }
    }

    fn value_of(&self, number: f64, fineness: f64) -> Value {
        match self.kind {
            Kind::Integer { .. } => Value::Integer(number.round() as i32),
            _ => Value::rounded(number, fineness),
        }
    }

    pub fn show(&self, ui: &mut Ui, rect: Rect) -> (Response, Option<Value>) {
        if let Some(typing) = ui.data(|data| data.get_temp::<Typing>(self.id)) {
            return self.typed(ui, rect, typing);
        }
        let (number, span) = (self.value.as_number().unwrap_or_default(), self.span());
        let response = ui.interact(rect, self.id, Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::slider(ui.is_enabled(), number, self.label));
        if response.clicked() {
            let typing = Typing { text: self.value.plain(), refusal: None };
            self.take_keyboard(ui, &typing.text);
            ui.data_mut(|data| data.insert_temp(self.id, typing));
        }
        let turned =
            self.dragged(ui, &response, number).or_else(|| self.stepped(ui, &response, number));
        let turned = turned.filter(|turned| turned != self.value);
        let shown = turned.as_ref().unwrap_or(self.value);
        let share = (shown.as_number().unwrap_or_default() - span.min) / span.width().max(1e-12);
        let is_outside = !(span.min..=span.max).contains(&number);
        let text =
            format!("{}{} {}", if is_outside { "! " } else { "" }, shown.plain(), self.kind.unit());
        paint_bar(
            ui,
            &response,
            share as f32,
            self.label,
            text.trim_end(),
            if is_outside { theme::BAD } else { theme::TEXT },
        );
        (response.on_hover_cursor(egui::CursorIcon::ResizeHorizontal), turned)
    }

    fn dragged(&self, ui: &Ui, response: &Response, number: f64) -> Option<Value> {
        let (modifiers, origin, escaped) = ui.input(|input| {
            (input.modifiers, input.pointer.press_origin(), input.key_pressed(Key::Escape))
        });
        let known = ui.data_mut(|data| {
            let known = data.get_temp::<Drag>(self.id);
            data.remove::<Drag>(self.id);
            known
        });
        if escaped {
            return known.map(|drag| self.value_of(drag.from, 0.0));
        }
        let is_held = response.dragged_by(egui::PointerButton::Primary);
        // In a slow frame the pointer may have moved on since it let go.
        let let_go = |event: &egui::Event| match *event {
            egui::Event::PointerButton { pos, pressed: false, .. } => Some(pos),
            _ => None,
        };
        let released_at = ui.input(|input| input.events.iter().find_map(let_go));
        let x = if is_held {
            response.interact_pointer_pos()
        } else {
            released_at.filter(|_| known.is_some())
        }?
        .x;
        let mut drag = known.or(origin.map(|origin| Drag {
            from: number,
            exact: number,
            last_x: origin.x,
        }))?;
        let span = self.span();
        let per_point = span.width() / f64::from(response.rect.width())
            * if modifiers.shift { FINE } else { 1.0 };
        let moved = f64::from(x - drag.last_x);
        let (low, high) = (span.min.min(drag.from), span.max.max(drag.from));
        (drag.exact, drag.last_x) = ((drag.exact + moved * per_point).clamp(low, high), x);
        if is_held {
            ui.data_mut(|data| data.insert_temp(self.id, drag));
        }
        let value = match self.step() {
            _ if drag.exact == low || drag.exact == high => self.value_of(drag.exact, 0.0),
            step if modifiers.command => {
                self.value_of(((drag.exact / step).round() * step).clamp(low, high), step / 1000.0)
            }
            _ => self.value_of(drag.exact, per_point),
        };
        (moved != 0.0).then_some(value)
    }

    fn stepped(&self, ui: &Ui, response: &Response, number: f64) -> Option<Value> {
        if !response.has_focus() {
            return None;
        }
        let filter = egui::EventFilter { horizontal_arrows: true, ..Default::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(self.id, filter));
        let steps = ui.input(|input| {
            input.num_presses(Key::ArrowRight) as f64 - input.num_presses(Key::ArrowLeft) as f64
        });
        let Span { min, max } = self.span();
        (steps != 0.0).then(|| {
            self.value_of((number + steps * self.step()).clamp(min, max), self.step() / 1000.0)
        })
    }

    /// Selects all of the text and takes the keyboard at once, so that no key comes too early.
    fn take_keyboard(&self, ui: &Ui, text: &str) {
        let (id, mut state) = (self.id.with("text"), TextEditState::default());
        let [start, end] = [0, text.chars().count()].map(CCursor::new);
        state.cursor.set_char_range(Some(CCursorRange::two(start, end)));
        state.store(ui.ctx(), id);
        ui.memory_mut(|memory| memory.request_focus(id));
        ui.ctx().request_repaint();
    }

    fn typed(&self, ui: &mut Ui, rect: Rect, mut typing: Typing) -> (Response, Option<Value>) {
        let id = self.id.with("text");
        let mut within = ui.new_child(egui::UiBuilder::new().max_rect(rect));
        let color = if typing.refusal.is_some() { theme::BAD } else { theme::TEXT };
        let edit =
            TextEdit::singleline(&mut typing.text).id(id).hint_text(self.label).text_color(color);
        let response = within.add(edit.desired_width(rect.width()));
        let (entered, escaped) =
            ui.input(|input| (input.key_pressed(Key::Enter), input.key_pressed(Key::Escape)));
        let mut turned = None;
        let mut is_done = false;
        if response.double_clicked() {
            // The text field would select only the digits on one side of the point.
            self.take_keyboard(ui, &typing.text);
        } else if !response.has_focus() {
            let is_given_up = escaped || typing.text.trim().is_empty();
            match self.kind.parse_typed(&typing.text) {
                // A click elsewhere is told of the refusal once, and a second one drops the text.
                Err(cause) if !is_given_up && (entered || typing.refusal.is_none()) => {
                    typing.refusal = Some(format!("Not taken: {cause}."));
                    self.take_keyboard(ui, &typing.text);
                }
                parsed => {
                    (turned, is_done) =
                        (parsed.ok().filter(|typed| !escaped && typed != self.value), true)
                }
            }
            ui.ctx().request_repaint();
        }
        if let Some(refusal) = &typing.refusal {
            response.show_tooltip_text(refusal);
        }
        ui.data_mut(|data| {
            data.insert_temp(self.id, typing);
            if is_done {
                data.remove::<Typing>(self.id);
            }
        });
        (response, turned)
    }
}

/// A bar filled to `share`, with a label at its left and a value at its right.
pub fn paint_bar(
    ui: &Ui,
    response: &Response,
    share: f32,
    label: &str,
    value: &str,
    value_color: Color32,
) {
    let (rect, is_hot) =
        (response.rect, response.hovered() || response.dragged() || response.has_focus());
    let (ground, fill) = if is_hot {
        (theme::FIELD_HOVERED, theme::FILL_HOVERED)
    } else {
        (theme::FIELD, theme::FILL)
    };
    ui.painter().rect_filled(rect, 3.0, ground);
    if share > 0.0 {
        ui.painter_at(rect.with_max_x(rect.left() + rect.width() * share.min(1.0)))
            .rect_filled(rect, 3.0, fill);
    }
    let (inner, font) = (rect.shrink2(vec2(7.0, 0.0)), FontId::proportional(13.0));
    let written = ui.painter_at(rect).text(
        inner.right_center(),
        Align2::RIGHT_CENTER,
        value,
        font.clone(),
        value_color,
    );
    let room = ui.painter_at(inner.with_max_x(written.left() - 4.0));
    room.text(
        inner.left_center(),
        Align2::LEFT_CENTER,
        crate::text::one_line(label),
        font,
        theme::TEXT,
    );
}

/// A field on a line of its own, for a setting that is no knob. What is typed is kept within `range`.
pub fn setting(
    ui: &mut Ui,
    label: &str,
    number: &mut f32,
    range: std::ops::RangeInclusive<f32>,
    unit: &str,
) {
    let span = Span { min: f64::from(*range.start()), max: f64::from(*range.end()) };
    setting_within(ui, label, number, span, unit);
    *number = number.clamp(*range.start(), *range.end());
}

/// The same, where `span` bounds only the drag.
pub fn setting_within(ui: &mut Ui, label: &str, number: &mut f32, span: Span, unit: &str) {
    let kind = Kind::Number { span, step: None, unit: unit.into() };
    on_its_own_line(ui, label, &kind, Value::rounded(f64::from(*number), 0.001), number);
}

pub fn whole_setting(
    ui: &mut Ui,
    label: &str,
    number: &mut u32,
    span: Span,
    allowed: std::ops::RangeInclusive<u32>,
) {
    let mut turned = *number as f32;
    on_its_own_line(
        ui,
        label,
        &Kind::Integer { span },
        Value::Integer(number.cast_signed()),
        &mut turned,
    );
    *number = (turned as u32).clamp(*allowed.start(), *allowed.end());
}

fn on_its_own_line(ui: &mut Ui, label: &str, kind: &Kind, value: Value, number: &mut f32) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_POINTS));
    let (_, turned) =
        NumberField { id: ui.scope_id().with(label), label, kind, value: &value }.show(ui, rect);
    *number = turned.and_then(|value| value.as_number()).map_or(*number, |turned| turned as f32);
}
