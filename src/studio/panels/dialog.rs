//! The one dialog: it asks for a name or a path, typed or picked with the system's own file dialog.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use egui::{Key, RichText, TextEdit, Ui};

use crate::diagnostic::{Diagnostic, Fallible};
use crate::studio::context::Context;
use crate::studio::jobs::{Jobs, Priority, Task};
use crate::studio::model::{Action, Export, Question};
use crate::studio::widgets::controls::modal;
use crate::studio::widgets::theme;

/// A dialog that fails to open looks like one that was cancelled, but no one cancels this soon.
const QUICKEST_CANCEL: Duration = Duration::from_millis(500);

struct Wording {
    title: &'static str,
    help: &'static str,
    button: &'static str,
}

impl Question {
    fn wording(&self) -> Wording {
        let name_or_path = "A session's name, or a path from the workbench folder.";
        let (title, help, button) = match self {
            Self::NewFigure => {
                ("New figure", "Writes a commented starter into the workbench folder.", "Create")
            }
            Self::CopyFigure | Self::CopyForDefaults => (
                "Copy this figure to edit",
                "Copies its knob file and sources into the workbench folder. A built-in figure \
                 needs this before its code or defaults can change.",
                "Copy",
            ),
            Self::Open => ("Open session", name_or_path, "Open"),
            Self::SaveAs => ("Save session", name_or_path, "Save it"),
            Self::Share => (
                "Share",
                "Writes one file to send, with the figure, its parts and the line-up inside. It looks \
                 the same on any computer.",
                "Write",
            ),
            Self::Reference => {
                ("Reference picture", "A PNG, JPEG or WebP. The session keeps a copy.", "Open")
            }
            Self::Palette => {
                ("Palette", "From Aseprite, GIMP or Lospec. The session keeps its colours.", "Open")
            }
            Self::Export(Export::Sprites(_)) => (
                "Export sprite sheet",
                "A file's name, or a path from the workbench folder. The files that describe its \
                 frames and colours are written beside it, under the same name.",
                "Write",
            ),
            Self::Export(export) => {
                let title = match export {
                    Export::Board => "Export size board",
                    Export::Comparison => "Export before and after",
                    Export::Shader(_) => "Export shader",
                    Export::Mesh => "Export mesh",
                    Export::Gif | Export::Sprites(_) => "Export animation",
                };
                (title, "A file's name, or a path from the workbench folder.", "Write")
            }
            Self::RenameSession(_) => ("Rename session", "", "Rename it"),
            Self::NewKnob(_) => (
                "Name the knob",
                "Adds the knob to the knob file, puts its name in the source, and writes both.",
                "Make the knob",
            ),
            Self::Length { .. } => (
                "How far apart are they?",
                "The real distance between the two points, such as 1.8 m or 45 cm.",
                "Scale the picture",
            ),
            Self::RenameTake(_) => ("Rename take", "", "Rename it"),
        };
        Wording { title, help, button }
    }
}

/// Why the artist is asked again.
pub struct Doubt {
    pub reason: String,
    /// The button that goes ahead.
    pub button: &'static str,
}

impl Doubt {
    pub fn of_replacing(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), button: "Replace it" }
    }
}

pub struct Dialog {
    question: Question,
    text: String,
    folder: PathBuf,
    doubt: Option<Doubt>,
    refusal: Option<Diagnostic>,
    browsing: Option<Task<Fallible<Option<PathBuf>>>>,
    is_new: bool,
}

impl Dialog {
    pub fn new(question: Question, text: String, folder: PathBuf) -> Self {
        Self { question, text, folder, doubt: None, refusal: None, browsing: None, is_new: true }
    }

    pub fn doubting(self, doubt: Doubt) -> Self {
        Self { doubt: Some(doubt), ..self }
    }

    pub fn refusing(self, refusal: Diagnostic) -> Self {
        Self { refusal: Some(refusal), ..self }
    }

    /// Returns whether it stays open.
    pub fn show(&mut self, ui: &Ui, cx: &mut Context) -> bool {
        let Wording { title, help, button } = self.question.wording();
        let picked = Task::finish(&mut self.browsing).unwrap_or(Ok(None)).unwrap_or_else(|error| {
            self.refusal = Some(error);
            None
        });
        let mut answered = picked.map(|path| self.text = path.display().to_string()).is_some();
        let (mut sure, mut cancelled) = (false, false);
        let shown = modal(ui, "dialog").show(ui.ctx(), |ui| {
            ui.set_width(460.0);
            ui.spacing_mut().item_spacing.y = 8.0;
            let heading = ui.label(RichText::new(title).size(17.0));
            if !help.is_empty() {
                ui.weak(help);
            }
            if self.question == Question::Open || self.question.writes_a_file() {
                let folder = std::path::absolute(&self.folder).unwrap_or(self.folder.clone());
                ui.weak(format!("The workbench folder is {}", folder.display()));
            }
            answered |= self.field(ui, heading.id) && self.doubt.is_none();
            self.doubt
                .iter()
                .for_each(|doubt| drop(ui.colored_label(theme::ACCENT, &doubt.reason)));
            self.refusal
                .iter()
                .for_each(|refusal| drop(ui.colored_label(theme::BAD, refusal.to_string())));
            ui.horizontal(|ui| {
                if ui.button(self.doubt.as_ref().map_or(button, |doubt| doubt.button)).clicked() {
                    (answered, sure) = (true, self.doubt.is_some());
                }
                if !self.question.extensions().is_empty() && ui.button("Browse…").clicked() {
                    self.browse(cx.jobs);
                }
                cancelled = ui.button("Cancel").clicked();
            });
        });
        if answered && !self.text.trim().is_empty() {
            cx.ask(Action::Answer {
                question: self.question.clone(),
                text: self.text.clone(),
                sure,
            });
        }
        !cancelled && !shown.should_close()
    }

    /// Returns whether Enter was pressed in it.
    fn field(&mut self, ui: &mut Ui, label: egui::Id) -> bool {
        let mut field = TextEdit::singleline(&mut self.text).desired_width(f32::INFINITY).show(ui);
        let response = field.response.response.clone().labelled_by(label);
        if std::mem::take(&mut self.is_new) {
            response.request_focus();
            field
                .state
                .cursor
                .set_char_range(Some(egui::text::CCursorRange::select_all(&field.galley)));
            field.state.store(ui.ctx(), response.id);
        }
        if response.changed() {
            (self.doubt, self.refusal) = (None, None);
        }
        response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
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
            let picked = if writes {
                pollster::block_on(picker.save_file())
            } else {
                pollster::block_on(picker.pick_file())
            };
            if picked.is_none() && opened.elapsed() < QUICKEST_CANCEL {
                return Err(Diagnostic::error(
                    "No file dialog opened; on Linux it needs a desktop portal or zenity. Type the path instead.",
                ));
            }
            Ok(picked.map(|file| file.path().into()))
        }));
    }
}
