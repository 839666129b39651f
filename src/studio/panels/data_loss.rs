//! The dialog that warns before leaving work that the autosave could not keep.

use egui::Ui;

use crate::diagnostic::Diagnostic;
use crate::studio::context::Context;
use crate::studio::model::{Action, Command};
use crate::studio::widgets::controls::modal;
use crate::studio::widgets::theme;

pub struct DataLossDialog {
    /// Why the autosave failed.
    pub failure: Diagnostic,
    /// The action that would lose the work, and has not been carried out.
    pub action: Action,
}

impl DataLossDialog {
    /// Returns whether the dialog stays open.
    pub fn show(&self, ui: &Ui, cx: &mut Context) -> bool {
        let is_quit = matches!(self.action, Action::Do(Command::Quit));
        let forced = Action::Force(Box::new(self.action.clone()));
        let choices = [
            ("Save my work", Some(Action::Do(Command::Save))),
            (if is_quit { "Quit and lose it" } else { "Go on and lose it" }, Some(forced)),
            ("Cancel", None),
        ];
        let mut answered = false;
        let is_dismissed = modal(ui, "data loss", "Your unsaved work would be lost", |ui, _| {
            ui.colored_label(theme::BAD, &self.failure.message);
            self.failure.place.iter().for_each(|place| drop(ui.weak(place.to_string())));
            ui.horizontal(|ui| {
                for (label, action) in choices {
                    if ui.button(label).clicked() {
                        answered = true;
                        cx.actions.extend(action);
                    }
                }
            });
        });
        !answered && !is_dismissed
    }
}
