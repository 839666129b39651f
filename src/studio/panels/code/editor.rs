//! The text of the code pane: its layout, its cursor, and what its keys and the pointer do.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use egui::text::{CCursor, LayoutJob};
use egui::text_edit::TextEditOutput;
use egui::{Event, EventFilter, Id, Margin, RichText, TextBuffer, TextEdit, Ui};

use super::assistance::{Assistance, SourceInFigure, describe_symbol};
use super::keys::{EditorKey, KeyQueue};
use super::margins::{GUTTER_POINTS, Margins};
use super::search::CodeSearch;
use super::typing::{self, TextChange};
use crate::diagnostic::{Diagnostic, Place, SourcePosition};
use crate::language::SymbolPlace;
use crate::lexer;
use crate::limits::CODE_PANE_BYTES;
use crate::program::SourceLine;
use crate::studio::model::PickedSpot;
use crate::studio::panels::notices::color_of;
use crate::studio::widgets::controls::select;
use crate::studio::widgets::scrubbing::Scrubber;
use crate::studio::widgets::{highlighting, theme};
use crate::text::TextFile;

/// Only the lines near those in view are coloured, in blocks of this many.
const COLORED_LINES: usize = 64;

/// What the editor shows in one frame.
pub struct EditedText<'a> {
    pub file: TextFile,
    pub is_editable: bool,
    /// This is `None` for a text that is no source.
    pub source: Option<SourceInFigure>,
    /// The names that the figure's knobs have in code.
    pub knobs: &'a HashSet<String>,
    pub problems: Vec<&'a Diagnostic>,
    pub spot: Option<&'a PickedSpot>,
}

/// What the user has done in one frame.
#[derive(Default)]
pub struct EditorOutput {
    pub typed: Option<String>,
    pub definition: Option<Place>,
    /// The line that the cursor has been put on, without typing.
    pub moved_to_line: Option<u32>,
}

#[derive(Default)]
pub struct CodeEditor {
    /// Where to put the cursor in the next frame.
    pub jump: Option<SourcePosition>,
    /// A key that has been chosen from a menu.
    pub asked: Option<EditorKey>,
    /// Whether the text or its search field had the focus in the last frame.
    pub has_focus: bool,
    pub wants_focus: bool,
    /// Whether it takes the focus once the open dialog has closed.
    pub awaits_focus: bool,
    pub search: CodeSearch,
    /// The byte at which the cursor is.
    pub cursor: Option<usize>,
    keys: KeyQueue,
    assistance: Assistance,
    scrubber: Scrubber,
    /// Whether a completion has been clicked, which the next frame writes.
    is_accepting: bool,
    /// The last colouring, with a hash of all that it depends on.
    colored: Option<(Id, LayoutJob)>,
}

fn byte_at(text: &str, chars: usize) -> usize {
    text.char_indices().nth(chars).map_or(text.len(), |(at, _)| at)
}

fn line_at(text: &str, offset: usize) -> u32 {
    text.as_bytes()[..offset].iter().filter(|&&byte| byte == b'\n').count() as u32 + 1
}

fn selection(ui: &Ui, id: Id, text: &str) -> Option<Range<usize>> {
    let [start, end] = TextEdit::load_state(ui.ctx(), id)?.cursor.char_range()?.sorted_cursors();
    Some(byte_at(text, start.index.into())..byte_at(text, end.index.into()))
}

impl CodeEditor {
    pub fn show(&mut self, ui: &mut Ui, mut shown: EditedText) -> EditorOutput {
        if shown.file.text.len() > CODE_PANE_BYTES {
            ui.weak(format!("This is over {} KiB, too long to show here.", CODE_PANE_BYTES >> 10));
            (shown.file.text, shown.is_editable, shown.source, self.jump) =
                ("".into(), false, None, None);
        }
        let (id, mut text, mut output) = (
            Id::unique(("code", &shown.file.label)),
            shown.file.text.to_string(),
            EditorOutput::default(),
        );
        let found = self.search.bar(ui, &text);
        self.wants_focus = (self.wants_focus && !self.search.has_focus)
            || (ui.memory(|memory| memory.top_modal_layer().is_none())
                && std::mem::take(&mut self.awaits_focus))
            || found.is_some()
            || self.asked.is_some()
            || self.is_accepting;
        let is_focused = ui.memory(|memory| memory.has_focus(id));
        let pressed =
            is_focused.then(|| self.keys.take(ui, self.assistance.is_listing())).flatten();
        let key = pressed
            .or(self.asked.take())
            .or(std::mem::take(&mut self.is_accepting).then_some(EditorKey::Tab));
        if key == Some(EditorKey::Escape) && !self.assistance.close() {
            ui.memory_mut(|memory| memory.surrender_focus(id));
            self.keys = KeyQueue::default();
        }
        let is_changed =
            key.is_some_and(|key| self.press(ui, id, key, &mut text, shown.is_editable));
        let jump =
            self.jump.take().map(|position| text[..position.offset_in(&text)].chars().count());
        let is_picking = egui::Popup::is_any_open(ui.ctx());
        let area = egui::ScrollArea::both().id_salt(id).auto_shrink(false);
        area.show_viewport(ui, |ui, in_view| {
            let edit = self.field(ui, id, in_view, &mut text, &shown);
            let cursor_rect = |at| {
                edit.galley.pos_from_cursor(CCursor::new(at)).translate(edit.galley_pos.to_vec2())
            };
            if let Some(at) = jump {
                let line_start = cursor_rect(at).with_min_x(cursor_rect(at).left() - 200.0);
                ui.scroll_to_rect(line_start, (!is_picking).then_some(egui::Align::Center));
                select(ui, id, at..at);
            }
            self.search.mark(ui, &edit);
            if let Some(found) = found.filter(|found| !found.is_empty()) {
                select(ui, id, found);
            }
            let response = &edit.response.response;
            if (jump.is_some() && !is_picking) || self.wants_focus {
                response.request_focus();
            }
            let scrubbed = shown.is_editable.then(|| self.scrubber.show(ui, &edit)).flatten();
            let is_scrubbed = scrubbed.map(|scrubbed| text = scrubbed).is_some();
            self.has_focus = response.has_focus() || self.search.has_focus;
            let chars = TextEdit::load_state(ui.ctx(), id)
                .and_then(|it| it.cursor.char_range())
                .map(|it| usize::from(it.primary.index));
            let cursor = chars.map(|chars| byte_at(&text, chars));
            let has_moved = std::mem::replace(&mut self.cursor, cursor) != cursor
                || jump.is_some()
                || response.clicked();
            let is_typed = text != *shown.file.text;
            let cursor_line = cursor.map(|cursor| line_at(&text, cursor));
            output.moved_to_line = cursor_line
                .filter(|_| has_moved && !is_typed && !is_picking && response.has_focus());
            let spot = shown
                .spot
                .and_then(|spot| Some((spot, spot.line_of(&shown.file, 1)?)))
                .filter(|_| !is_typed);
            Margins { problems: &shown.problems, spot, cursor_line }.paint(ui, &edit);
            if let Some(chars) =
                chars.filter(|_| is_changed || (has_moved && jump.is_none() && !is_scrubbed))
            {
                // The line numbers lie over the text, and must not hide the cursor.
                let clear = if ui.input(|input| input.pointer.any_down()) {
                    0.0
                } else {
                    3.0 * f32::from(GUTTER_POINTS)
                };
                ui.scroll_to_rect(
                    cursor_rect(chars).with_min_x(cursor_rect(chars).left() - clear),
                    None,
                );
            }

            let typed = |it: &SourceInFigure| {
                let mut source = it.clone();
                source.typed.file.text =
                    if is_typed { text.as_str().into() } else { shown.file.text.clone() };
                source
            };
            let Some((source, cursor)) = shown.source.as_ref().map(typed).zip(cursor) else {
                return self.hover(ui, &edit, &shown, spot);
            };
            let is_command_click = response.clicked() && ui.input(|input| input.modifiers.command);
            if key == Some(EditorKey::Definition) || is_command_click {
                let place = self
                    .assistance
                    .assistant(&source)
                    .symbol_at(cursor)
                    .and_then(|(_, symbol)| symbol.place);
                output.definition =
                    place.map(|SymbolPlace { stored, offset }| stored.file.place(offset));
            } else if (is_typed && !is_scrubbed)
                || (key == Some(EditorKey::Complete) && shown.is_editable)
            {
                let is_in_name = text[..cursor]
                    .ends_with(|it: char| it.is_alphanumeric() || matches!(it, '_' | '.'));
                let has_letter = ui.input(|input| {
                    input.events.iter().any(|event| matches!(event, Event::Text(_)))
                });
                let lists = key == Some(EditorKey::Complete)
                    || (is_in_name && (has_letter || self.assistance.is_listing()));
                self.assistance.follow(&source, cursor, lists);
            } else if has_moved || is_scrubbed {
                self.assistance.close();
            }
            self.is_accepting = self.assistance.show(ui, cursor_rect(chars.unwrap_or(0)));
            if self.is_accepting {
                ui.ctx().request_repaint();
            } else if !response.has_focus() {
                self.assistance.close();
            }
            self.hover(ui, &edit, &shown, spot);
        });
        output.typed = (text != *shown.file.text).then_some(text);
        output
    }

    /// Does what one of the editor's own keys asks. Returns whether it has changed the text.
    fn press(
        &mut self,
        ui: &Ui,
        id: Id,
        key: EditorKey,
        text: &mut String,
        is_editable: bool,
    ) -> bool {
        let Some(selected) = selection(ui, id, text).filter(|_| is_editable) else { return false };
        let was_listing = self.assistance.is_listing();
        let change = match key {
            EditorKey::Enter => {
                self.assistance.accept(text).or_else(|| Some(typing::line_break(text, selected)))
            }
            EditorKey::Tab if was_listing => self.assistance.accept(text),
            EditorKey::Tab => Some(typing::indent(text, selected)),
            EditorKey::Outdent => Some(typing::outdent(text, selected)),
            EditorKey::ClosingBracket(bracket) => {
                Some(typing::closing_bracket(text, selected, bracket))
            }
            EditorKey::ToggleComments => Some(typing::toggle_comments(text, selected)),
            EditorKey::Up | EditorKey::Down => {
                self.assistance.step(if key == EditorKey::Up { -1 } else { 1 });
                None
            }
            EditorKey::Escape | EditorKey::Complete | EditorKey::Definition => None,
        };
        let Some(TextChange { range, text: new, selection }) = change else { return false };
        // Each of these changes is a step of its own to undo, unless it only types a bracket.
        let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
        if let Some(cursor) =
            state.cursor.char_range().filter(|_| !matches!(key, EditorKey::ClosingBracket(_)))
        {
            let mut undoer = state.undoer();
            undoer.add_undo(&(cursor, text.clone()));
            state.set_undoer(undoer);
            state.store(ui.ctx(), id);
        }
        text.replace_range(range, &new);
        select(
            ui,
            id,
            text[..selection.start].chars().count()..text[..selection.end].chars().count(),
        );
        true
    }

    /// Shows the text field itself. `in_view` is the part of it that the scroll area shows.
    fn field(
        &mut self,
        ui: &mut Ui,
        id: Id,
        in_view: egui::Rect,
        text: &mut String,
        shown: &EditedText,
    ) -> TextEditOutput {
        let marks = Vec::from_iter(
            shown.problems.iter().filter_map(|it| Some((it.position()?, color_of(it)))),
        );
        let row_points = ui.fonts_mut(|fonts| fonts.row_height(&highlighting::FONT));
        let [first, last] =
            [in_view.top(), in_view.bottom()].map(|y| (y / row_points) as usize / COLORED_LINES);
        let lines = first.saturating_sub(1) * COLORED_LINES..(last + 2) * COLORED_LINES;
        let places = Vec::from_iter(marks.iter().map(|(at, _)| [at.line, at.column]));
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, _: f32| -> Arc<egui::Galley> {
            let key = Id::unique((text.as_str(), &places, shown.knobs.len(), &lines));
            self.colored.take_if(|(known, _)| *known != key);
            let color = || {
                (key, highlighting::highlighted(text.as_str(), lines.clone(), shown.knobs, &marks))
            };
            let job = self.colored.get_or_insert_with(color).1.clone();
            ui.fonts_mut(|fonts| fonts.layout_job(job))
        };
        // Line numbers lie in the field's own margin, so that a click on one goes to its line.
        let frame = egui::Frame::NONE.inner_margin(Margin { left: GUTTER_POINTS, ..Margin::ZERO });
        let filter =
            EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };
        let buffer: &mut dyn TextBuffer =
            if shown.is_editable { text } else { &mut &*shown.file.text };
        let edit =
            TextEdit::multiline(buffer).id(id).code_editor().event_filter(filter).frame(frame);
        let edit = edit
            .desired_width(f32::INFINITY)
            .min_size(in_view.size().floor())
            .layouter(&mut layouter)
            .show(ui);
        ui.ctx().accesskit_node_builder(id, |node| node.set_label("Source text"));
        edit
    }

    /// Says what the word under the pointer is: its errors, its value at the picked spot, and its declaration.
    fn hover(
        &mut self,
        ui: &Ui,
        edit: &TextEditOutput,
        shown: &EditedText,
        spot: Option<(&PickedSpot, SourceLine)>,
    ) {
        let (response, text) = (&edit.response.response, &*shown.file.text);
        let is_still = ui.input(|input| {
            !input.pointer.any_down() && input.events.iter().all(|it| !matches!(it, Event::Text(_)))
        });
        let Some(at) = response.hover_pos().filter(|_| is_still && !self.assistance.is_listing())
        else {
            return;
        };
        let cursor = edit.galley.cursor_from_pos(at - edit.galley_pos);
        let nearest = edit.galley.pos_from_cursor(cursor).translate(edit.galley_pos.to_vec2());
        let (offset, is_in_gutter) = (
            byte_at(text, cursor.index.into()),
            at.x < ui.clip_rect().left() + f32::from(GUTTER_POINTS),
        );
        let (line, is_on_text) =
            (line_at(text, offset), nearest.expand2(egui::vec2(6.0, 0.0)).contains(at));
        let is_pointed_at = |position: &SourcePosition| {
            let start = position.offset_in(text);
            let end = start + lexer::tokens(&text[start..]).next().map_or(0, |token| token.end());
            position.line == line
                && (is_in_gutter || (is_on_text && (start..=end).contains(&offset)))
        };
        let problems = Vec::from_iter(
            shown.problems.iter().filter(|it| it.position().is_some_and(is_pointed_at)),
        );
        let source = shown.source.as_ref().filter(|_| is_on_text && !is_in_gutter);
        let symbol = source.and_then(|source| self.assistance.assistant(source).symbol_at(offset));
        let is_name = |it: char| it.is_alphanumeric() || it == '_';
        let end = text.len() - text[offset..].trim_start_matches(is_name).len();
        let path = &text[text[..end].trim_end_matches(|it| is_name(it) || it == '.').len()..end];
        let readings = spot
            .filter(|_| source.is_some())
            .map(|(spot, first)| spot.readings(SourceLine { line, ..first }));
        let reading = readings.unwrap_or_default().iter().find(|reading| reading.name == path);
        let has_not_run = readings.is_some_and(<[_]>::is_empty)
            && symbol.as_ref().is_some_and(|(_, it)| it.is_local_value());
        if problems.is_empty() && symbol.is_none() && reading.is_none() {
            return;
        }
        response.clone().on_hover_ui_at_pointer(|ui| {
            problems
                .iter()
                .for_each(|problem| drop(ui.colored_label(color_of(problem), &problem.message)));
            if let Some(reading) = reading {
                ui.label(
                    RichText::new(format!("{} = {}", reading.name, reading.value))
                        .monospace()
                        .color(theme::GRAB),
                );
            } else if has_not_run {
                ui.colored_label(theme::GRAB, "This line does not run for the picked spot.");
            }
            symbol.iter().for_each(|(_, symbol)| describe_symbol(ui, symbol, None));
        });
    }
}
