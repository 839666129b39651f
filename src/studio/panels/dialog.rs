//! The dialog that asks for a name or a path, which is typed or picked in the system's file dialog.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use egui::{Key, TextEdit, Ui};

use crate::diagnostic::{Diagnostic, Fallible};
use crate::studio::context::Context;
use crate::studio::jobs::{Jobs, Priority, Task};
use crate::studio::model::{Action, Command, ExportKind, Question};
use crate::studio::widgets::controls::{focus_and_select, is_pressed, modal};
use crate::studio::widgets::theme;

/// A file dialog that returns nothing sooner than this has failed to open, and was not cancelled.
const QUICKEST_CANCEL: Duration = Duration::from_millis(500);

impl Question {
    /// Returns the dialog's title, its line of help, and the text of the button that goes ahead.
    fn wording(&self) -> (&'static str, &'static str, &'static str) {
        let name_or_path = "A session's name, or a path from the workbench folder.";
        match self {
            Self::NewFigure => (
                "New figure",
                "Puts a simple figure to start from in the workbench folder.",
                "Create",
            ),
            Self::CopyFigure | Self::CopyForDefaults => (
                "Copy this figure to edit",
                "Copies its files into your folder. A built-in figure \
                 needs this before its code or defaults can change.",
                "Copy",
            ),
            Self::Open => ("Open session", name_or_path, "Open"),
            Self::SaveAs => ("Save session", name_or_path, "Save it"),
            Self::Share => (
                "Share",
                "Makes one file to send, with the figure, its parts and the line-up inside. It \
                 looks the same on any computer.",
                "Save it",
            ),
            Self::Reference => {
                ("Reference picture", "A PNG, JPEG or WebP. The session keeps a copy.", "Open")
            }
            Self::Palette => {
                ("Palette", "From Aseprite, GIMP or Lospec. The session keeps its colours.", "Open")
            }
            Self::Backdrop => (
                "Backdrop",
                "A screenshot of your game, at its own size. It is copied into the folder of games.",
                "Open",
            ),
            Self::Comments => {
                ("Open comments", "The file that a reader saved from a review page.", "Open")
            }
            Self::Animations => (
                "Import animations",
                "A glTF, FBX or BVH file. You can also drop one on this window.",
                "Open",
            ),
            Self::KeepClip => (
                "Keep this clip",
                "It becomes a file in your clips folder, and a pose of every figure in this one's family.",
                "Keep it",
            ),
            Self::Decal => (
                "Paint a picture",
                "A PNG, JPEG or WebP. The session keeps a small copy of its pixels. You can also drop one on this window.",
                "Open",
            ),
            Self::RenameShape(_) => ("Rename shape", "", "Rename it"),
            Self::PartOfShapes => (
                "Make a part",
                "The selected shapes become one part in your wardrobe, which any figure can wear.",
                "Make it",
            ),
            Self::ShapesAsCode => (
                "Turn into code",
                "Writes a new figure that looks as this one does, and has the shapes as WGSL for an author to carry on. It then opens, and this session keeps its shapes.",
                "Write it",
            ),
            Self::NewGame => (
                "New game",
                "It starts with the camera and the light that you see now. Any session can then follow it.",
                "Create",
            ),
            Self::NewSwatch(_) => (
                "New swatch",
                "A named colour in the game. Every knob that follows it changes with it.",
                "Add it",
            ),
            Self::NewTeam => (
                "New team",
                "A team gives the swatches its own colours. A sheet can have a row for each team.",
                "Add it",
            ),
            Self::Export(ExportKind::Review) => (
                "Share for review",
                "Makes one web page that opens in any browser, with no network. Its reader can pin \
                 comments and send them back, and you drop them on this window.",
                "Export",
            ),
            Self::Export(ExportKind::Sprites(_)) => (
                "Export sprite sheet",
                "A file's name, or a path from the workbench folder. The files that describe its \
                 frames and colours are written beside it, under the same name.",
                "Export",
            ),
            Self::Export(export) => {
                let title = match export {
                    ExportKind::Board => "Export size board",
                    ExportKind::Comparison => "Export before and after",
                    ExportKind::Shader(_) => "Export shader",
                    ExportKind::Cast | ExportKind::Review => "Export the cast's sheet",
                    ExportKind::Mesh => "Export mesh",
                    ExportKind::Gif | ExportKind::Sprites(_) => "Export animation",
                };
                (title, "A file's name, or a path from the workbench folder.", "Export")
            }
            Self::RenameSession(_) => ("Rename session", "", "Rename it"),
            Self::NewKnob(_) => (
                "Name the knob",
                "Adds the knob to the knob file, puts its name in the source, and writes both.",
                "Make the knob",
            ),
            Self::NewSource => (
                "Add a source",
                "A name that ends in .wgsl or .glsl. The file goes beside the figure's other sources, and is made if it is not there yet. The knob file then lists it.",
                "Add it",
            ),
            Self::Length { .. } => (
                "How far apart are they?",
                "The real distance between the two points, such as 1.8 m or 45 cm.",
                "Scale the picture",
            ),
            Self::RenameTake(_) => ("Rename take", "", "Rename it"),
        }
    }
}

/// A warning that the user must confirm before the answer is acted on.
pub struct Confirmation {
    pub reason: String,
    /// The text of the button that goes ahead.
    pub button: &'static str,
}

impl Confirmation {
    pub fn for_replacing(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), button: "Replace it" }
    }
}

pub struct Dialog {
    question: Question,
    text: String,
    folder: PathBuf,
    confirmation: Option<Confirmation>,
    /// Why the last answer could not be used.
    error: Option<Diagnostic>,
    /// The system's file dialog, while it is open.
    browsing: Option<Task<Fallible<Option<PathBuf>>>>,
    is_new: bool,
}

impl Dialog {
    /// `text` is the answer to start from, and `folder` is the workbench folder.
    pub fn new(question: Question, text: String, folder: PathBuf) -> Self {
        let (confirmation, error, browsing) = (None, None, None);
        Self { question, text, folder, confirmation, error, browsing, is_new: true }
    }

    pub fn with_confirmation(self, confirmation: Confirmation) -> Self {
        Self { confirmation: Some(confirmation), ..self }
    }

    pub fn with_error(self, error: Diagnostic) -> Self {
        Self { error: Some(error), ..self }
    }

    /// Returns whether the dialog stays open.
    pub fn show(&mut self, ui: &Ui, cx: &mut Context) -> bool {
        let (title, help, button) = self.question.wording();
        let picked = Task::finish(&mut self.browsing).unwrap_or(Ok(None)).unwrap_or_else(|error| {
            self.error = Some(error);
            None
        });
        let mut answered = picked.map(|path| self.text = path.display().to_string()).is_some();
        let (mut sure, mut cancelled) = (false, false);
        let is_dismissed = modal(ui, "dialog", title, |ui, heading| {
            if !help.is_empty() {
                ui.weak(help);
            }
            if self.question == Question::Open || self.question.writes_a_file() {
                let folder = std::path::absolute(&self.folder).unwrap_or(self.folder.clone());
                ui.weak(format!("The workbench folder is {}", folder.display()));
            }
            if self.question == Question::PartOfShapes {
                let names =
                    cx.view.selected_shapes.iter().map(|name| crate::knob::name::label(name));
                ui.add(
                    egui::Label::new(format!("Selected: {}", Vec::from_iter(names).join(", ")))
                        .truncate(),
                );
            }
            answered |= self.field(ui, heading) && self.confirmation.is_none();
            if let Question::Export(_) = self.question {
                let tick =
                    ui.checkbox(&mut cx.view.lists_exports.clone(), Command::ListExports.label());
                let tick = tick.on_hover_text("The command maquette build then makes it again whenever the saved session changes.");
                cx.ask_if(tick.changed(), Command::ListExports);
                if cx.view.lists_exports && cx.document.has_unsaved_work() {
                    ui.horizontal(|ui| {
                        ui.label("A build reads the saved session.");
                        cx.ask_if(ui.button("Save the session").clicked(), Command::Save);
                    });
                }
            }
            if let Some(error) = &self.error {
                ui.colored_label(theme::BAD, error.to_string());
            }
            if let Some(confirmation) = &self.confirmation {
                ui.colored_label(theme::ACCENT, &confirmation.reason);
            }
            ui.horizontal(|ui| {
                if ui.button(self.confirmation.as_ref().map_or(button, |it| it.button)).clicked() {
                    (answered, sure) = (true, self.confirmation.is_some());
                }
                if !self.question.extensions().is_empty() && ui.button("Browse…").clicked() {
                    self.browse(cx.jobs);
                }
                cancelled = ui.button("Cancel").clicked();
            });
        });
        if answered && !self.text.trim().is_empty() {
            let (question, text) = (self.question.clone(), self.text.clone());
            cx.ask(Action::Answer { question, text, sure });
        }
        !cancelled && !is_dismissed
    }

    /// Shows the text field, and returns whether Enter was pressed in it.
    fn field(&mut self, ui: &mut Ui, label: egui::Id) -> bool {
        let field = TextEdit::singleline(&mut self.text).desired_width(f32::INFINITY);
        let response = ui.add(field).labelled_by(label);
        if std::mem::take(&mut self.is_new) {
            focus_and_select(ui, response.id, &self.text);
        }
        if response.changed() {
            (self.confirmation, self.error) = (None, None);
        }
        response.lost_focus() && is_pressed(ui, Key::Enter)
    }

    fn browse(&mut self, jobs: &Jobs) {
        let (extensions, writes) = (self.question.extensions(), self.question.writes_a_file());
        let sessions = Some(self.folder.join("sessions"))
            .filter(|folder| extensions == ["ron"] && folder.is_dir());
        let picker = rfd::AsyncFileDialog::new()
            .add_filter(extensions.join(", "), extensions)
            .set_directory(sessions.as_ref().unwrap_or(&self.folder))
            .set_file_name(&self.text);
        self.browsing = Some(jobs.start(Priority::Study, move |_, _| {
            let opened = Instant::now();
            let picked = pollster::block_on(async {
                if writes { picker.save_file().await } else { picker.pick_file().await }
            });
            if picked.is_none() && opened.elapsed() < QUICKEST_CANCEL {
                let advice = "No file dialog opened; on Linux it needs a desktop portal or zenity. \
                              Type the path instead.";
                return Err(Diagnostic::error(advice));
            }
            Ok(picked.map(|file| file.path().into()))
        }));
    }
}
