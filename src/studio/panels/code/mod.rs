//! The code pane: the figure's sources and knob files to edit, and the generated WGSL to read.
//!
//! This file chooses what is shown, and has the pane's buttons. `editor` shows the text, with `margins` beside it,
//! `search` above it and `assistance` over it. Its own `keys` make the edits in `typing`. `literals` has the tools
//! for a number or a colour, and `spot` the calls that make the spot which was picked on the figure.

mod assistance;
mod editor;
mod keys;
mod literals;
mod margins;
mod search;
mod spot;
mod typing;

use std::collections::HashSet;
use std::sync::Arc;

use egui::Ui;
use indexmap::IndexSet;

use crate::diagnostic::{Diagnostic, Place};
use crate::draft::{Figure, FigureFile, FileOrigin, SourcePath, built_in};
use crate::knob::Knob;
use crate::studio::context::Context;
use crate::studio::model::{
    Action, CodeFile, Command, Document, LabelledLine, Page, Question, SelectedLiteral, ViewState,
};
use crate::studio::widgets::controls::long_menu;
use crate::studio::widgets::theme;
use crate::text::TextFile;
use assistance::SourceInFigure;
use editor::{CodeEditor, EditedText};
use keys::EditorKey;
use literals::LiteralTools;

#[derive(Clone, Default, PartialEq)]
enum CodeView {
    /// The figure's main source, until another file is chosen.
    #[default]
    Main,
    /// The file of the figure's that has this label.
    File(String),
    /// A built-in file that the figure does not use, which a definition has led to.
    Reference(CodeFile),
    Generated,
}

#[derive(Default)]
pub struct CodePane {
    shown: CodeView,
    pub editor: CodeEditor,
    /// The number or the colour that the text cursor is in, which could become a knob.
    pub selected_literal: Option<SelectedLiteral>,
    literals: LiteralTools,
    /// The places that the user has left for a definition, the latest last.
    trail: Vec<Place>,
    /// The figure whose main source was last looked for, and that source's label.
    main: Option<(String, String)>,
}

impl CodePane {
    /// Opens the pane on the generated WGSL or else on a source, or closes it if it shows that.
    pub fn toggle(&mut self, view: &mut ViewState, generated: bool) {
        let is_same_view = (self.shown == CodeView::Generated) == generated;
        view.shows_code = view.page != Page::Figure || !view.shows_code || !is_same_view;
        view.page = Page::Figure;
        if !is_same_view {
            self.shown = if generated { CodeView::Generated } else { CodeView::Main };
        }
    }

    /// Shows a place. Returns false if it is in none of the figure's files, and in no built-in one.
    pub fn go_to(&mut self, place: &Place, document: &Document) -> bool {
        let reference = || {
            let path = place.file.strip_prefix(built_in::LABEL_PREFIX)?;
            let source = path.strip_prefix("shaders/").and_then(|it| SourcePath::new(it).ok());
            Some(CodeView::Reference(CodeFile {
                title: path.into(),
                stored: built_in::figure_file(path)?,
                source,
                path: None,
            }))
        };
        let is_own = document.code_files().iter().any(|it| it.stored.file.label == place.file);
        let view = if is_own { Some(CodeView::File(place.file.clone())) } else { reference() };
        view.map(|view| (self.shown, self.editor.jump) = (view, place.position.clone())).is_some()
    }

    /// Returns the file to show, or `None` for the generated WGSL.
    fn shown_file(&mut self, document: &Document) -> Option<CodeFile> {
        let labelled =
            |label: &str| document.code_files().iter().find(|it| it.stored.file.label == label);
        let name = &document.session().figure;
        if self
            .main
            .as_ref()
            .is_none_or(|(figure, label)| figure != name || labelled(label).is_none())
        {
            // A figure that has never loaded shows the file that is to blame, and stays with it once that is mended.
            let blamed = || {
                document
                    .load_error
                    .as_ref()?
                    .place
                    .clone()
                    .filter(|it| labelled(&it.file).is_some())
            };
            let main =
                document.figure().map(|figure| figure.undressed().main_source()).or_else(blamed);
            self.main = main.map(|place| (name.clone(), place.file));
            self.trail.clear();
        }
        let main = || labelled(&self.main.as_ref()?.1).or(document.code_files().first());
        match &self.shown {
            CodeView::Main => main().cloned(),
            CodeView::File(label) => labelled(label).or_else(main).cloned(),
            CodeView::Reference(file) => Some(file.clone()),
            CodeView::Generated => None,
        }
    }

    pub fn show(&mut self, ui: &mut Ui, problems: &[Diagnostic], cx: &mut Context) {
        ui.take_available_space();
        self.selected_literal = None;
        // Without the focus, typing would trigger shortcuts, so any click in the pane takes it.
        self.editor.wants_focus = ui.rect_contains_pointer(ui.clip_rect())
            && ui.input(|input| input.pointer.primary_clicked());
        let (document, file) = (cx.document, self.shown_file(cx.document));
        let figure = document.figure().cloned().unwrap_or_default();
        let of_parts = figure.outfit.pieces.iter().filter(|piece| {
            file.as_ref()
                .and_then(|it| it.source.as_ref())
                .is_some_and(|source| piece.source_keys.contains(source))
        });
        let own = of_parts.map(|piece| &piece.figure).next().unwrap_or(&figure);
        let knobs: &HashSet<String> = &own.knobs.iter().flat_map(Knob::wgsl_names).collect();
        ui.horizontal_wrapped(|ui| {
            self.file_menu(ui, file.as_ref(), cx);
            self.buttons(ui, file.as_ref(), &figure, cx);
        });
        let Some(CodeFile { stored, source, path, .. }) = file else {
            let text =
                document.draft().and_then(|draft| cx.pictures.listing(&draft)).unwrap_or_default();
            let (file, problems) = (TextFile::new("", &text), Vec::new());
            self.editor.show(
                ui,
                EditedText { file, is_editable: false, source: None, knobs, problems, spot: None },
            );
            return;
        };
        offer_unlisted(ui, &figure, cx);
        if let Some(path) =
            path.as_ref().filter(|path| document.code.conflicts(path, &stored.file.text))
        {
            ui.horizontal_wrapped(|ui| {
                ui.colored_label(
                    theme::ACCENT,
                    "This file has changed on disk. Your text is kept here.",
                );
                for (label, keep_typed) in [("Keep my text", true), ("Load the file", false)] {
                    cx.button(
                        ui,
                        label,
                        Action::ResolveConflict { path: path.clone(), keep_typed },
                    );
                }
            });
        }
        let spot = cx.view.picked.as_deref();
        spot.iter().for_each(|spot| spot::show(ui, spot, cx));
        let text =
            path.as_ref().and_then(|path| document.code.text(path)).unwrap_or(&stored.file.text);
        let file = TextFile::from_shared(&stored.file.label, text.clone());
        let mut recolored = None;
        if let Some(source) = source.as_ref().filter(|_| path.is_some()) {
            self.selected_literal = self.literals.select(source, text, self.editor.cursor);
            let strip = egui::Panel::bottom("literal")
                .frame(theme::panel(0, 3))
                .exact_size(26.0)
                .resizable(false);
            let has_focus = self.editor.has_focus;
            recolored = strip
                .show(ui, |ui| {
                    ui.horizontal(|ui| self.literals.show(ui, source, text, has_focus, cx)).inner
                })
                .inner;
            self.editor.jump =
                recolored.as_ref().and_then(|it| it.start.clone()).or(self.editor.jump.take());
        }
        let typed = FigureFile { origin: stored.origin, file: file.clone() };
        let source =
            source.map(|source| SourceInFigure { figure, typed, is_glsl: source.is_glsl() });
        let is_here = |problem: &&Diagnostic| {
            problem.place.as_ref().is_some_and(|place| place.file == file.label)
        };
        let problems = problems.iter().filter(is_here).collect();
        let shown = EditedText {
            file: file.clone(),
            is_editable: path.is_some(),
            source,
            knobs,
            problems,
            spot,
        };
        let output = self.editor.show(ui, shown);
        if let Some((path, text)) = path.zip(recolored.map(|it| it.text).or(output.typed)) {
            cx.ask(Action::EditSource { path, text });
        } else if let Some(line) = output.moved_to_line {
            cx.ask(Action::TintLine(LabelledLine { label: file.label.clone(), line }));
        }
        if let Some(definition) = output.definition {
            self.trail.push(file.place(self.editor.cursor.unwrap_or(0)));
            cx.ask(Action::GoTo(definition));
        }
    }

    fn file_menu(&mut self, ui: &mut Ui, shown: Option<&CodeFile>, cx: &mut Context) {
        let document = cx.document;
        let title = |file: Option<&CodeFile>| match file {
            None => "Generated WGSL".into(),
            Some(CodeFile { title, path: Some(path), .. })
                if document.code.text(path).is_some() =>
            {
                format!("{title} *")
            }
            Some(file) => file.title.clone(),
        };
        let mut files = Vec::from_iter(document.code_files());
        files.sort_by_key(|file| {
            (file.path.is_none(), file.source.as_ref().map(SourcePath::is_library))
        });
        ui.menu_button(format!("{} ▾", title(shown)), |ui| {
            long_menu(ui, |ui| {
                for choice in files.into_iter().map(Some).chain([None]) {
                    if ui.selectable_label(choice == shown, title(choice)).clicked() {
                        self.shown = choice.map_or(CodeView::Generated, |file| {
                            CodeView::File(file.stored.file.label.clone())
                        });
                        self.editor.wants_focus = true;
                    }
                }
            });
            if document.figure().is_some_and(|figure| is_own(figure)) {
                ui.separator();
                cx.button(ui, "Add a source…", Action::Ask(Question::NewSource));
            }
        });
    }

    fn buttons(
        &mut self,
        ui: &mut Ui,
        shown: Option<&CodeFile>,
        figure: &Figure,
        cx: &mut Context,
    ) {
        let Some(file) = shown else {
            ui.weak("Read-only: all the code, with the knobs' values written in.");
            return;
        };
        let is_back = !self.trail.is_empty()
            && ui.button("Back").on_hover_text("Go back from the definition").clicked();
        cx.actions.extend(self.trail.pop_if(|_| is_back).map(Action::GoTo));
        ui.menu_button("Code tools ▾", |ui| {
            for (key, label, shortcut) in EditorKey::IN_MENU {
                let button =
                    egui::Button::new(label).shortcut_text(ui.ctx().format_shortcut(&shortcut));
                self.editor.asked = ui.add(button).clicked().then_some(key).or(self.editor.asked);
            }
            let tick = ui.checkbox(&mut !cx.view.hides_tint, "Tint what the cursor's line makes");
            cx.ask_if(tick.changed(), Action::ToggleTint);
        });
        if let Some(path) = &file.path {
            cx.button(ui, "Open in my editor", Action::OpenInEditor(path.clone()));
            if cx.document.code.text(path).is_some() {
                cx.button(
                    ui,
                    "Discard my text",
                    Action::ResolveConflict { path: path.clone(), keep_typed: false },
                );
                let key = Command::Save.shortcut().map(|key| ui.ctx().format_shortcut(&key));
                ui.weak(format!("{} saves it.", key.unwrap_or_default()));
            }
        } else if figure.knob_files.values().all(|file| file.origin == FileOrigin::Folder)
            || matches!(self.shown, CodeView::Reference(_))
        {
            ui.weak("Read-only: this library file is built in.");
        } else {
            ui.weak("Read-only: built in.");
            cx.button(ui, "Make a copy to edit", Command::CopyFigure);
        }
    }
}

fn is_own(figure: &Figure) -> bool {
    figure
        .undressed()
        .knob_files
        .first()
        .is_some_and(|(_, stored)| stored.origin == FileOrigin::Folder)
}

/// Offers to list each file that the code calls into, and that the knob file lacks.
fn offer_unlisted(ui: &mut Ui, figure: &Arc<Figure>, cx: &mut Context) {
    let pieces = figure.outfit.pieces.iter().map(|piece| &piece.figure);
    let own = pieces
        .chain(figure.outfit.pieces.is_empty().then_some(figure))
        .filter(|piece| is_own(piece));
    let unlisted = IndexSet::<_>::from_iter(
        own.flat_map(|piece| piece.unlisted.iter().map(|it| (&piece.name, &it.path))),
    );
    for (figure, source) in unlisted {
        ui.horizontal_wrapped(|ui| {
            ui.colored_label(
                theme::ACCENT,
                format!("The code calls into {source}, which {figure}.ron does not list."),
            );
            cx.button(
                ui,
                "List it",
                Action::ListSource { figure: figure.clone(), source: source.clone() },
            );
        });
    }
}
