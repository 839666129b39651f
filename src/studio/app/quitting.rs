//! Makes sure that no work is lost when the artist leaves it: by opening something else, by
//! quitting, or through an exit that cannot be refused.
//!
//! Unsaved work is autosaved first. The artist is asked what to do only if that fails.

use std::io::Write;

use egui::ViewportCommand;

use super::state::Studio;
use crate::diagnostic::{Fallible, Logged};
use crate::session::unused_name;
use crate::studio::jobs::{ExportDestination, Exported};
use crate::studio::model::{Action, Command, Question};
use crate::studio::panels::data_loss::DataLossDialog;
use crate::studio::widgets::canvas;
use crate::workbench::WritePurpose;

impl Studio {
    /// Autosaves if `action` leaves the open work. Returns whether that failed, in which case a
    /// dialog now asks the artist to confirm the action.
    pub(super) fn needs_confirmation(&mut self, action: &Action) -> bool {
        let leaves_work = match action {
            Action::OpenFigure(_)
            | Action::OpenSession(_)
            | Action::OpenLinedUp(_)
            | Action::Restore(_) => true,
            Action::OpenFile(path) => !super::opening::is_picture(path),
            Action::Answer { question, .. } => {
                matches!(question, Question::Open | Question::NewFigure)
            }
            Action::Do(Command::Revert) => !self.document.code.is_empty(),
            _ => false,
        };
        leaves_work && self.asks_if_autosave_fails(action)
    }

    /// Autosaves. If that fails, opens the dialog that asks whether to do `action` anyway, and
    /// returns true.
    fn asks_if_autosave_fails(&mut self, action: &Action) -> bool {
        if self.quitting.accepts_loss {
            return false;
        }
        let Err(failure) = self.autosave_now() else { return false };
        self.panels.data_loss = Some(DataLossDialog { failure, action: action.clone() });
        self.panels.dialog = None;
        true
    }

    fn autosave_now(&mut self) -> Fallible<()> {
        self.recovery.keep(self.document.unsaved());
        if self.document.has_unsaved_work() { self.recovery.flush() } else { Ok(()) }
    }

    /// Reports finished exports, and handles a request to close the window. The window stays open
    /// if autosaving fails, or until running exports end. A second request cancels those.
    ///
    /// This must be called while the window is hidden too, when no frame is drawn.
    pub(super) fn confirm_quit(&mut self) {
        self.report_exports(false);
        let context = self.jobs.window.clone();
        let send = |command| context.send_viewport_cmd(command);
        if !context.input(|input| input.viewport().close_requested()) {
            if self.quitting.awaits_exports && !self.exports.are_running() {
                self.quitting.awaits_exports = false;
                send(ViewportCommand::Close);
            }
        } else if self.asks_if_autosave_fails(&Action::Do(Command::Quit)) {
            send(ViewportCommand::CancelClose);
            send(ViewportCommand::Minimized(false));
            send(ViewportCommand::Focus);
        } else if self.quitting.awaits_exports {
            self.exports.cancel();
        } else if self.exports.are_running() {
            self.quitting.awaits_exports = true;
            send(ViewportCommand::CancelClose);
            let notice = "The studio closes when the export is written. Quit again to drop it.";
            self.panels.notices.set_status(notice);
        }
    }

    /// Shows the outcome of each export that has ended, and any panics of background jobs. With
    /// `is_exiting`, it waits for every export, and errors go to the log and to standard error.
    fn report_exports(&mut self, is_exiting: bool) {
        let notices = &mut self.panels.notices;
        for ended in self.exports.take_results(is_exiting) {
            match ended {
                Ok(Exported { destination: ExportDestination::File(path), report }) => {
                    // A warning cancels any pending quit, so that the artist can read it.
                    if !report.warnings.is_empty() && !is_exiting {
                        self.quitting = Default::default();
                    }
                    notices.report_written(format!("Wrote {}.", path.display()), report)
                }
                Ok(Exported { destination: ExportDestination::Clipboard(sheet), report }) => {
                    self.jobs.window.copy_image(canvas::color_image(&sheet));
                    notices.report_written("The sheet is on the clipboard.".into(), report);
                }
                Err(error) if is_exiting => {
                    log::error!("{error}");
                    writeln!(std::io::stderr(), "{error}").or_log("report an export");
                }
                Err(error) => {
                    notices.report([error]);
                    self.quitting = Default::default();
                }
            }
        }
        notices.report(self.jobs.take_panics());
    }

    /// Saves what it can, for an exit that cannot be refused. Returns a sentence that says where
    /// the unsaved work is.
    pub(super) fn save_before_exit(&mut self) -> String {
        let where_work_is = match self.autosave_now() {
            Ok(()) => "Nothing is lost: start Maquette again, and your work comes back.".into(),
            Err(_) if self.quitting.accepts_loss => "Your unsaved work was given up.".into(),
            Err(_) => match self.rescue() {
                Ok(path) => format!("Autosave failed, so your work is in {}.", path.display()),
                Err(error) => format!("Your unsaved work could not be written. {}", error.message),
            },
        };
        self.report_exports(true);
        where_work_is
    }

    /// Writes the work as a new session in the workbench, with any typed code in a take.
    fn rescue(&mut self) -> Fallible<std::path::PathBuf> {
        self.document.preview_code();
        let (workbench, mut session) = (&self.document.workbench, self.document.session().clone());
        if let Some(draft) = self.document.draft() {
            session.add_take("rescued", &draft);
        }
        let name = unused_name("rescued", "-", |name| workbench.session_path(name).exists());
        let path = workbench.session_path(&name);
        workbench.write_session(&path, &session, WritePurpose::SaveAs).map(|(file, _)| file.path)
    }
}

/// After a panic, or Quit in the Mac's Dock, the studio is dropped with no request to close.
impl Drop for Studio {
    fn drop(&mut self) {
        self.save_before_exit();
    }
}

#[cfg(test)]
mod tests {
    use egui_kittest::Harness;
    use egui_kittest::kittest::Queryable;

    use super::super::state::StudioSetup;
    use super::*;
    use crate::child::LaunchOptions;
    use crate::studio::jobs::Priority;
    use crate::studio::model::Start;
    use crate::workbench::WorkbenchFolder;

    #[test]
    fn a_job_that_panics_ends_in_an_error_and_is_shown() {
        let scratch = tempfile::tempdir().unwrap();
        let frame = |ui: &mut egui::Ui, studio: &mut Option<Studio>| match studio {
            Some(studio) => {
                studio.confirm_quit();
                studio.frame(ui);
            }
            None => {
                let setup = StudioSetup {
                    workbench: WorkbenchFolder::locate(Some(scratch.path()), None),
                    launch: LaunchOptions::new("no renderer".into()),
                    state_folder: scratch.path().join("state"),
                    target: None,
                };
                *studio = Some(Studio::new(ui.ctx(), setup, Start::Anything));
            }
        };
        let mut harness = Harness::builder().with_size([1200.0, 800.0]).build_ui_state(frame, None);
        let jobs = harness.state().as_ref().unwrap().jobs.clone();
        let task = jobs.start::<()>(Priority::Requested, |_, _| panic!("the sum overflowed"));
        assert!(task.wait().unwrap_err().message.contains("the sum overflowed"));
        harness.run_steps(3);
        assert!(harness.query_by_label_contains("the sum overflowed").is_some());
    }
}
