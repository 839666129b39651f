//! Scrubbing: dragging a float literal in the code pane sideways to change it.

use std::ops::Range;

use egui::text::CCursor;
use egui::text_edit::TextEditOutput;
use egui::{CursorIcon, Key, Rect, Role, Sense, Ui};

use super::controls::{describe, is_pressed, select};
use super::theme;
use crate::lexer;
use crate::program::literal::{float_code, replaced};
use crate::program::numbers::float_literals;

#[derive(Default)]
pub struct Scrubber {
    scrub: Option<Scrub>,
}

/// A drag that is under way.
struct Scrub {
    /// The whole text as it was when the drag began, and the bytes of the number in it.
    original: String,
    range: Range<usize>,
    first_value: f64,
    /// What the drag has added to `first_value`.
    moved: f64,
    is_cancelled: bool,
}

impl Scrub {
    /// Moves the drag on by `points`, and returns the whole text. One point of movement changes the
    /// number's third significant digit by one, or with `is_fine` its fourth.
    fn text_after(&mut self, points: f32, is_fine: bool) -> String {
        let magnitude = if self.first_value == 0.0 { -1.0 } else { self.first_value.abs().log10() };
        // An `f32` of 0.01 is a little under that, and must not count as the decade below.
        let power = (magnitude + 1e-6).floor().max(-20.0) as i32 - 2 - i32::from(is_fine);
        self.moved += f64::from(points) * 10f64.powi(power);
        if self.is_cancelled || self.moved == 0.0 {
            return self.original.clone();
        }
        let code = float_code(self.first_value + self.moved, (-power).max(0) as usize);
        replaced(&self.original, self.range.clone(), &code)
    }
}

impl Scrubber {
    /// Lays a handle over each number in view. Returns the text, if one is being dragged.
    pub fn show(&mut self, ui: &Ui, edit: &TextEditOutput) -> Option<String> {
        let (galley, id) = (edit.galley.clone(), edit.response.response.id);
        let (text, origin) = (galley.text(), edit.galley_pos.to_vec2());
        let scrub = &mut self.scrub;
        // The lexer counts bytes, and the galley counts characters.
        let char_at =
            |at: egui::Pos2| usize::from(galley.cursor_from_pos(at.to_vec2() - origin).index);
        let in_view = [ui.clip_rect().min, ui.clip_rect().max].map(char_at);
        let [first, last] =
            in_view.map(|chars| text.char_indices().nth(chars).map_or(text.len(), |(at, _)| at));
        let lines = lexer::lines_around(text, first..last.max(first));
        let (mut chars, mut counted_bytes, mut dragged) = (0, 0, None);
        for (index, mut number) in float_literals(&text[lines.clone()]).into_iter().enumerate() {
            number.range = lines.start + number.range.start..lines.start + number.range.end;
            let [start, end] = [number.range.start, number.range.end].map(|offset| {
                chars +=
                    text[std::mem::replace(&mut counted_bytes, offset)..offset].chars().count();
                chars
            });
            let handle_id = id.with(("number", lines.start, index));
            let place = |at| galley.pos_from_cursor(CCursor::new(at)).translate(origin);
            let (from, to) = (place(start), place(end));
            let rect =
                Rect::from_min_max(from.min, egui::pos2(to.max.x.max(from.min.x), from.max.y));
            let handle = ui.interact(rect, handle_id, Sense::CLICK | Sense::DRAG);
            describe(&handle, Role::Slider, format!("The number {}", &text[number.range.clone()]));
            if handle.hovered() || handle.dragged() {
                ui.ctx().set_cursor_icon(CursorIcon::ResizeHorizontal);
                let color = theme::ACCENT.gamma_multiply(0.22);
                ui.painter().rect_filled(rect.expand2(egui::vec2(2.0, 0.0)), 3.0, color);
            }
            if handle.drag_started() {
                let (original, range, first_value) =
                    (text.into(), number.range.clone(), number.value.into());
                *scrub =
                    Some(Scrub { original, range, first_value, moved: 0.0, is_cancelled: false });
            }
            if let Some(scrub) = scrub.as_mut().filter(|_| handle.dragged()) {
                let is_fine = ui.input(|input| input.modifiers.shift);
                dragged = Some(scrub.text_after(handle.drag_delta().x, is_fine));
            }
            // The handle has taken the press that would have placed the cursor.
            let clicked = handle.interact_pointer_pos().filter(|_| handle.clicked()).map(char_at);
            let selection = match clicked {
                _ if handle.double_clicked() => Some(start..end),
                None if handle.drag_started() => Some(start..start),
                clicked => clicked.map(|at| at..at),
            };
            if let Some(selection) = selection {
                select(ui, id, selection);
                edit.response.response.request_focus();
            }
        }
        if let Some(scrub) = scrub.as_mut().filter(|_| is_pressed(ui, Key::Escape)) {
            scrub.is_cancelled = true;
            dragged = Some(scrub.original.clone());
        }
        scrub.take_if(|_| !ui.input(|input| input.pointer.any_down()));
        dragged
    }
}
