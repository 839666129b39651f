//! The code pane: the figure's sources to edit, and the generated WGSL to read.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use egui::text::CCursor;
use egui::{Color32, Galley, Margin, TextBuffer, TextEdit, TextStyle, Ui};

use super::code_search::CodeSearch;
use super::notices;
use crate::diagnostic::{Diagnostic, SourcePosition};
use crate::draft::{Figure, FigureFile, FileOrigin, SourcePath};
use crate::knob::{Knob, Value};
use crate::limits::CODE_PANE_BYTES;
use crate::program::literal::{SourceLiteral, color_code, replaced};
use crate::studio::context::Context;
use crate::studio::model::{Action, Command, Document, Page, Question, SelectedLiteral, ViewState};
use crate::studio::widgets::color_picker::color_popup;
use crate::studio::widgets::controls::select;
use crate::studio::widgets::scrubbing::{self, Scrub};
use crate::studio::widgets::{highlighting, theme};
use crate::text::TextFile;

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
enum CodeView {
    Source(SourcePath),
    Generated,
}

#[derive(Default)]
pub struct CodePane {
    /// What the pane shows. With `None`, that is the figure's main source.
    shown: Option<CodeView>,
    /// Where to put the text cursor in the next frame.
    jump: Option<SourcePosition>,
    /// Whether the text or its search field had the focus in the last frame.
    pub has_focus: bool,
    wants_focus: bool,
    pub search: CodeSearch,
    /// The number or the colour that the text cursor is in, which could become a knob.
    pub selected_literal: Option<SelectedLiteral>,
    /// The text cursor's position, in characters.
    cursor: Option<usize>,
    scrub: Option<Scrub>,
    /// The last layout, with a hash of its text, error positions, knob count and display scale.
    laid_out: Option<(egui::Id, Arc<Galley>)>,
}

impl CodePane {
    /// Opens the pane on the generated WGSL or else on a source, or closes it if it shows that.
    pub fn toggle(&mut self, view: &mut ViewState, generated: bool) {
        let is_same_view = (self.shown == Some(CodeView::Generated)) == generated;
        view.shows_code = view.page != Page::Figure || !view.shows_code || !is_same_view;
        view.page = Page::Figure;
        if !is_same_view {
            self.shown = generated.then_some(CodeView::Generated);
        }
    }

    pub fn go_to(&mut self, source: SourcePath, position: Option<SourcePosition>) {
        (self.shown, self.jump) = (Some(CodeView::Source(source)), position);
    }

    pub fn show(&mut self, ui: &mut Ui, problems: &[Diagnostic], cx: &mut Context) {
        ui.take_available_space();
        let document = cx.document;
        self.selected_literal = None;
        // Without the focus, typing would trigger shortcuts, so any click in the pane takes it.
        self.wants_focus = ui.rect_contains_pointer(ui.clip_rect())
            && ui.input(|input| input.pointer.primary_clicked());
        let Some((figure, draft)) = document.figure_on_disk().zip(document.draft()) else { return };
        let sources = &figure.sources;
        self.shown
            .take_if(|it| matches!(it, CodeView::Source(path) if !sources.contains_key(path)));
        let main = sources.iter().find(|(_, it)| it.file.label == figure.main_source().file);
        let main = main.map_or(CodeView::Generated, |(path, _)| CodeView::Source(path.clone()));
        let shown = self.shown.clone().unwrap_or(main);
        let knobs: HashSet<String> = figure.knobs.iter().flat_map(Knob::wgsl_names).collect();
        let CodeView::Source(source) = &shown else {
            ui.horizontal_wrapped(|ui| {
                self.file_menu(ui, &shown, figure, document);
                ui.weak("Read-only: all the code, with the knobs' values written in.");
            });
            let text = cx.pictures.listing(&draft).unwrap_or_default();
            return self.editor(ui, &shown, &mut &*text, &knobs, &[]);
        };
        let (path, stored) = (document.workbench.source_path(source), &figure.sources[source]);
        ui.horizontal_wrapped(|ui| {
            self.file_menu(ui, &shown, figure, document);
            file_buttons(ui, &path, stored, figure, cx);
        });
        if document.code.conflicts(&path, &stored.file.text) {
            ui.horizontal_wrapped(|ui| {
                let text = "This file has changed on disk. Your text is kept here.";
                ui.colored_label(theme::ACCENT, text);
                for (label, keep_typed) in [("Keep my text", true), ("Load the file", false)] {
                    let resolve = Action::ResolveConflict { path: path.clone(), keep_typed };
                    cx.button(ui, label, resolve);
                }
            });
        }
        let marks = Vec::from_iter(problems.iter().filter_map(|problem| {
            let place = problem.place.as_ref().filter(|it| it.file == stored.file.label)?;
            Some((place.position.as_ref()?, notices::color_of(problem)))
        }));
        if stored.origin != FileOrigin::Folder {
            return self.editor(ui, &shown, &mut &*stored.file.text, &knobs, &marks);
        }
        let current = document.code.text(&path).unwrap_or(&stored.file.text);
        let mut text = current.to_string();
        let strip = egui::Panel::bottom("literal").frame(theme::panel(0, 3)).exact_size(26.0);
        let tools = |ui: &mut Ui| ui.horizontal(|ui| self.literal_tools(ui, source, current, cx));
        let picked = strip.resizable(false).show(ui, tools).inner;
        self.editor(ui, &shown, &mut text, &knobs, &marks);
        let text = picked.inner.unwrap_or(text);
        cx.ask_if(text != **current, Action::EditSource { path, text });
    }

    /// Shows the buttons for the number or the colour at the cursor. Returns the new text, if
    /// another colour has been picked.
    fn literal_tools(
        &mut self,
        ui: &mut Ui,
        source: &SourcePath,
        text: &Arc<str>,
        cx: &mut Context,
    ) -> Option<String> {
        let offset = self.cursor.map(|chars| text.chars().take(chars).map(char::len_utf8).sum());
        let [number, color] =
            [SourceLiteral::number_at, SourceLiteral::color_at].map(|find| find(text, offset?));
        let chosen =
            |literal| SelectedLiteral { source: source.clone(), text: text.clone(), literal };
        self.selected_literal = number.clone().or(color.clone()).map(chosen);
        if let Some(number) = &number {
            let button = egui::Button::new(format!("Make {} a knob…", &text[number.range.clone()]));
            cx.command_button(ui, button, Command::MakeKnob);
        }
        let Some(literal @ SourceLiteral { value: Value::Color(now), .. }) = &color else {
            ui.weak(
                "Drag a number to change it. Click a number or a vec3f colour to make it a knob.",
            );
            return None;
        };
        let make_knob = Action::Ask(Question::NewKnob(chosen(literal.clone())));
        cx.button(ui, "Make the colour a knob…", make_knob);
        let swatch = egui::RichText::new("Pick a colour").color(theme::color(now.text_color()));
        // A fixed id keeps this button's popup open while the number's button comes and goes.
        let own = egui::UiBuilder::new().scope_id(egui::Id::unique("code colour"));
        let button = egui::Button::new(swatch).fill(theme::color(*now));
        let picked = color_popup(&ui.scope_builder(own, |ui| ui.add(button)).inner, *now)?;
        // The cursor must stay in the colour, whose text may grow shorter.
        self.jump = TextFile::new("", text).place(literal.range.start).position;
        let code = color_code(picked);
        let code = if source.is_glsl() { code.replace("vec3f", "vec3") } else { code };
        Some(replaced(text, literal.range.clone(), &code))
    }

    fn file_menu(&mut self, ui: &mut Ui, shown: &CodeView, figure: &Figure, document: &Document) {
        let is_edited =
            |path: &_| document.code.text(&document.workbench.source_path(path)).is_some();
        let name = |shown: &CodeView| match shown {
            CodeView::Generated => "Generated WGSL".into(),
            CodeView::Source(path) if is_edited(path) => format!("{path} *"),
            CodeView::Source(path) => path.to_string(),
        };
        ui.menu_button(format!("{} ▾", name(shown)), |ui| {
            let sources = figure.sources.keys().cloned().map(CodeView::Source);
            for choice in sources.chain([CodeView::Generated]) {
                if ui.selectable_label(choice == *shown, name(&choice)).clicked() {
                    (self.shown, self.wants_focus) = (Some(choice), true);
                }
            }
        });
    }

    /// Shows `text`, which can be edited only if it is a `String`. `marks` are its errors' places.
    fn editor(
        &mut self,
        ui: &mut Ui,
        shown: &CodeView,
        text: &mut dyn TextBuffer,
        knobs: &HashSet<String>,
        marks: &[(&SourcePosition, Color32)],
    ) {
        if text.as_str().len() > CODE_PANE_BYTES {
            let most_kib = CODE_PANE_BYTES >> 10;
            ui.weak(format!("This is over {most_kib} KiB, too long to show here."));
            self.jump = None;
            return self.editor(ui, shown, &mut "", knobs, &[]);
        }
        let id = egui::Id::unique(("code", shown));
        let found = self.search.bar(ui, text.as_str());
        self.wants_focus = (self.wants_focus && !self.search.has_focus) || found.is_some();
        let places = Vec::from_iter(marks.iter().map(|(at, _)| [at.line, at.column]));
        let laid_out = &mut self.laid_out;
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, _: f32| {
            let scale = ui.pixels_per_point().to_bits();
            let key = egui::Id::unique((text.as_str(), &places, knobs.len(), scale));
            let job = match laid_out.take().filter(|(known, _)| *known == key) {
                Some((_, galley)) => (*galley.job).clone(),
                None => highlighting::highlighted(text.as_str(), knobs, marks),
            };
            let galley = ui.fonts_mut(|fonts| fonts.layout_job(job));
            laid_out.insert((key, galley)).1.clone()
        };
        let jump = self.jump.take().map(|position| {
            text.as_str()[..highlighting::offset_of(text.as_str(), &position)].chars().count()
        });
        let numbers: String =
            (1..=text.as_str().split('\n').count()).map(|line| format!("{line:>4}\n")).collect();
        let dim = theme::DIM.gamma_multiply(0.6);
        let font = TextStyle::Monospace.resolve(ui.style());
        let numbers = ui.painter().layout_no_wrap(numbers, font, dim);
        // Line numbers lie in the editor's own margin, so that a click on one goes to its line.
        let gutter = (numbers.size().x + ui.spacing().item_spacing.x) as i8;
        let frame = egui::Frame::NONE.inner_margin(Margin { left: gutter, ..Margin::ZERO });
        let (is_mutable, is_picking) = (text.is_mutable(), egui::Popup::is_any_open(ui.ctx()));
        let area = egui::ScrollArea::both().id_salt(id).auto_shrink(false);
        let shown = area.show_viewport(ui, |ui, in_view| {
            let edit = TextEdit::multiline(text).id(id).code_editor().frame(frame);
            let edit = edit.desired_width(f32::INFINITY).min_size(in_view.size().floor());
            let edit = edit.layouter(&mut layouter).show(ui);
            ui.painter().galley(edit.galley_pos - egui::vec2(gutter.into(), 0.0), numbers, dim);
            ui.ctx().accesskit_node_builder(id, |node| node.set_label("Source text"));
            if let Some(at) = jump {
                let cursor = edit.galley.pos_from_cursor(CCursor::new(at));
                let align = (!is_picking).then_some(egui::Align::Center);
                ui.scroll_to_rect(cursor.translate(edit.galley_pos.to_vec2()), align);
                select(ui, id, at..at);
            }
            self.search.mark(ui, &edit);
            if let Some(found) = found.filter(|found| !found.is_empty()) {
                select(ui, id, found);
            }
            if (jump.is_some() && !is_picking) || self.wants_focus {
                edit.response.response.request_focus();
            }
            if is_mutable && let Some(scrubbed) = scrubbing::show(ui, &edit, &mut self.scrub) {
                text.replace_with(&scrubbed);
            }
            let selection =
                TextEdit::load_state(ui.ctx(), id).and_then(|it| it.cursor.char_range());
            self.cursor = selection.map(|range| range.primary.index.into());
            edit.response.response.has_focus()
        });
        self.has_focus = shown.inner || self.search.has_focus;
    }
}

fn file_buttons(ui: &mut Ui, path: &Path, stored: &FigureFile, figure: &Figure, cx: &mut Context) {
    if stored.origin == FileOrigin::Folder {
        cx.button(ui, "Open in my editor", Action::OpenInEditor(path.into()));
        if cx.document.code.text(path).is_some() {
            let discard = Action::ResolveConflict { path: path.into(), keep_typed: false };
            cx.button(ui, "Discard my text", discard);
            let key = Command::Save.shortcut().map(|key| ui.ctx().format_shortcut(&key));
            ui.weak(format!("{} saves it.", key.unwrap_or_default()));
        }
    } else if figure.knob_files.values().all(|file| file.origin == FileOrigin::Folder) {
        ui.weak("Read-only: this library file is built in.");
    } else {
        ui.weak("Read-only: built in.");
        cx.button(ui, "Make a copy to edit", Command::CopyFigure);
    }
}
