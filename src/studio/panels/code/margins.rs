//! What the editor draws beside its text: line numbers, marks, and values at the picked spot.

use egui::text_edit::TextEditOutput;
use egui::{Align2, Color32, FontId, Rect, Ui, pos2};

use crate::diagnostic::Diagnostic;
use crate::program::{Reading, SourceLine};
use crate::studio::model::PickedSpot;
use crate::studio::panels::notices::color_of;
use crate::studio::widgets::{highlighting, theme};

pub const GUTTER_POINTS: i8 = 44;

pub struct Margins<'a> {
    /// The errors and warnings that have a position in this file.
    pub problems: &'a [&'a Diagnostic],
    /// The picked spot and this file's first line in it, while the text is as it was traced.
    pub spot: Option<(&'a PickedSpot, SourceLine)>,
    /// The line that the cursor is on, counted from 1.
    pub cursor_line: Option<u32>,
}

impl Margins<'_> {
    /// Draws the margins of the rows that are in view. No row wraps, so each is one line.
    pub fn paint(&self, ui: &Ui, edit: &TextEditOutput) {
        let (painter, view) = (ui.painter(), ui.clip_rect());
        // The gutter stays in view when the text scrolls sideways.
        let left = view.left().max(edit.galley_pos.x - f32::from(GUTTER_POINTS));
        let gutter = Rect::from_x_y_ranges(
            view.left()..=left + f32::from(GUTTER_POINTS) - 3.0,
            view.y_range(),
        );
        painter.rect_filled(gutter, 0.0, theme::WINDOW);
        for (line, row) in (1..).zip(&edit.galley.rows) {
            let rect = row.rect().translate(edit.galley_pos.to_vec2());
            if !view.y_range().intersects(rect.y_range()) {
                continue;
            }
            let whole = Rect::from_x_y_ranges(view.x_range(), rect.y_range());
            let mut number_color = theme::DIM.gamma_multiply(0.6);
            if self.cursor_line == Some(line) {
                painter.rect_filled(whole, 0.0, Color32::from_white_alpha(7));
                number_color = theme::TEXT;
            }
            let problem =
                self.problems.iter().find(|it| it.position().is_some_and(|at| at.line == line));
            let spot = self.spot.map(|(spot, first)| (spot, SourceLine { line, ..first }));
            let is_a_call = spot.is_some_and(|(spot, own)| {
                spot.trace.calls.contains(&own) || spot.trace.color_calls.contains(&own)
            });
            if let Some(color) = problem.map(|it| color_of(it)).or(is_a_call.then_some(theme::GRAB))
            {
                painter.circle_filled(pos2(left + 4.0, rect.center().y), 3.0, color);
                number_color = color;
            }
            painter.text(
                pos2(gutter.right() - 5.0, rect.top()),
                Align2::RIGHT_TOP,
                line,
                highlighting::FONT,
                number_color,
            );
            let value = spot.and_then(|(spot, own)| {
                let assigned = row.text().split_once('=')?.0.to_owned();
                let is_assigned = |it: &&Reading| {
                    assigned
                        .trim_end_matches([' ', '+', '-', '*', '/'])
                        .split([' ', '(', ':'])
                        .any(|word| word == it.name)
                };
                let reading = spot
                    .readings(own)
                    .iter()
                    .find(is_assigned)
                    .filter(|it| !it.value.contains('\n'))?;
                Some(format!("{} = {}", reading.name, reading.value))
            });
            if let Some(value) = value {
                let (at, color) =
                    (pos2(rect.right() + 20.0, rect.center().y), theme::GRAB.gamma_multiply(0.65));
                painter.with_clip_rect(view.with_min_x(gutter.right())).text(
                    at,
                    Align2::LEFT_CENTER,
                    value,
                    FontId::monospace(11.0),
                    color,
                );
            }
        }
    }
}
