//! Finding text in the code pane.

use std::ops::Range;

use egui::text::CCursor;
use egui::text_edit::TextEditOutput;
use egui::{Key, Rect, TextEdit, Ui};

use crate::studio::widgets::controls::{focus_and_select, is_pressed};
use crate::studio::widgets::theme;

/// At most this many matches are marked, around the current one.
const MAX_MARKED: usize = 500;

#[derive(Default)]
pub struct CodeSearch {
    is_open: bool,
    query: String,
    wants_focus: bool,
    pub has_focus: bool,
    /// Each match's range, in characters.
    found: Vec<Range<usize>>,
    /// The index of the match that the user has stepped to.
    current: usize,
    /// Whether `current` has changed in this frame, so that the editor must scroll to it.
    has_moved: bool,
}

impl CodeSearch {
    pub fn open(&mut self) {
        (self.is_open, self.wants_focus) = (true, true);
    }

    /// Shows the search bar if it is open. As it closes, this returns the match to select.
    pub fn bar(&mut self, ui: &mut Ui, text: &str) -> Option<Range<usize>> {
        self.has_focus = false;
        if !self.is_open {
            self.found.clear();
            return None;
        }
        ui.horizontal(|ui| {
            let field = TextEdit::singleline(&mut self.query).hint_text("Find in the code");
            let response = ui.add(field.desired_width(180.0).return_key(None));
            if std::mem::take(&mut self.wants_focus) {
                focus_and_select(ui, response.id, &self.query);
            }
            self.has_focus = response.has_focus();
            self.found = matches(text, &self.query);
            let entered = self.has_focus && is_pressed(ui, Key::Enter);
            let escaped = is_pressed(ui, Key::Escape);
            let is_back = ui.input(|input| input.modifiers.shift);
            let back = ui.button("Previous").clicked() || (entered && is_back);
            let forward = ui.button("Next").clicked() || (entered && !is_back);
            let count = self.found.len().max(1);
            let from = if response.changed() { 0 } else { self.current };
            self.current = (from + count + usize::from(forward) - usize::from(back)) % count;
            self.has_moved = back || forward || response.changed();
            self.is_open = !(ui.button("Done").clicked() || (escaped && response.lost_focus()));
            match self.found.len() {
                _ if self.query.is_empty() => {}
                0 => drop(ui.colored_label(theme::BAD, "Not in this file")),
                count => drop(ui.weak(format!("{} of {count}", self.current + 1))),
            }
        });
        (!self.is_open).then(|| self.found.get(self.current).cloned().unwrap_or_default())
    }

    /// Marks the matches in the editor, and scrolls to a new one.
    pub fn mark(&self, ui: &Ui, edit: &TextEditOutput) {
        let nearest =
            self.found.iter().enumerate().skip(self.current.saturating_sub(MAX_MARKED / 2));
        for (index, found) in nearest.take(MAX_MARKED) {
            let [start, end] =
                [found.start, found.end].map(|at| edit.galley.pos_from_cursor(CCursor::new(at)));
            let rect = Rect::union(start, end).translate(edit.galley_pos.to_vec2());
            let strength = if index == self.current { 0.45 } else { 0.16 };
            ui.painter().rect_filled(rect, 2.0, theme::ACCENT.gamma_multiply(strength));
            if index == self.current && self.has_moved {
                ui.scroll_to_rect(rect.expand(40.0), None);
            }
        }
    }
}

/// Returns the character ranges at which `query` occurs in `text`, ignoring ASCII case.
fn matches(text: &str, query: &str) -> Vec<Range<usize>> {
    let (text, query) = (text.to_ascii_lowercase(), query.to_ascii_lowercase());
    let (mut bytes, mut chars) = (0, 0);
    let in_chars = |(start, found): (usize, &str)| {
        chars += text[bytes..start].chars().count();
        bytes = start;
        chars..chars + found.chars().count()
    };
    text.match_indices(&query).filter(|_| !query.is_empty()).map(in_chars).collect()
}
