//! The guard on every way of leaving work behind: quitting, opening something else, and an end that
//! cannot be refused.

use std::io::Write;

use egui::ViewportCommand;

use super::state::Studio;
use crate::diagnostic::{Fallible, Logged};
use crate::session::unused_name;
use crate::studio::jobs::{Destination, Exported};
use crate::studio::model::{Action, Command, Question};
use crate::studio::panels::last_chance::LastChance;
use crate::studio::widgets::canvas;
use crate::workbench::Purpose;

impl Studio {
    /// Whether `action` has to wait for the artist's word, since it would lose work.
    pub(super) fn holds_back(&mut self, action: &Action) -> bool {
        let shelves_work = match action {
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
        shelves_work && self.asks_before(action)
    }

    fn asks_before(&mut self, action: &Action) -> bool {
        if self.leaving.is_sure {
            return false;
        }
        let Err(failure) = self.autosave_now() else { return false };
        self.panels.last_chance = Some(LastChance { failure, action: action.clone() });
        self.panels.dialog = None;
        true
    }

    fn autosave_now(&mut self) -> Fallible<()> {
        self.recovery.keep(self.document.unsaved());
        if self.document.has_unsaved_work() { self.recovery.flush() } else { Ok(()) }
    }

    /// Answers a request to close. This must run while the window is hidden too, when no frame does.
    pub(super) fn guard_the_door(&mut self) {
        self.tell_of_exports(false);
        let context = self.jobs.window.clone();
        let send = |command| context.send_viewport_cmd(command);
        if !context.input(|input| input.viewport().close_requested()) {
            if self.leaving.awaits_exports && !self.exports.are_running() {
                self.leaving.awaits_exports = false;
                send(ViewportCommand::Close);
            }
        } else if self.asks_before(&Action::Do(Command::Quit)) {
            send(ViewportCommand::CancelClose);
            send(ViewportCommand::Minimized(false));
            send(ViewportCommand::Focus);
        } else if self.leaving.awaits_exports {
            self.exports.cancel();
        } else if self.exports.are_running() {
            self.leaving.awaits_exports = true;
            send(ViewportCommand::CancelClose);
            self.panels
                .notices
                .say("The studio closes when the export is written. Quit again to drop it.");
        }
    }

    fn tell_of_exports(&mut self, waits_for_all: bool) {
        let notices = &mut self.panels.notices;
        for ended in self.exports.ended(waits_for_all) {
            match ended {
                Ok(Exported { destination: Destination::File(path), report }) => {
                    // The studio stays open until the artist has read a warning.
                    if !report.warnings.is_empty() && !waits_for_all {
                        self.leaving = Default::default();
                    }
                    notices.say_written(format!("Wrote {}.", path.display()), report)
                }
                Ok(Exported { destination: Destination::Clipboard(sheet), report }) => {
                    self.jobs.window.copy_image(canvas::color_image(&sheet));
                    notices.say_written("The sheet is on the clipboard.".into(), report);
                }
                Err(error) if waits_for_all => {
                    log::error!("{error}");
                    writeln!(std::io::stderr(), "{error}").or_log("report an export");
                }
                Err(error) => {
                    notices.report([error]);
                    self.leaving = Default::default();
                }
            }
        }
        notices.report(self.jobs.take_faults());
    }

    /// For an end that cannot be refused. Returns a sentence on where the unsaved work is.
    pub(super) fn put_work_away(&mut self) -> String {
        let whereabouts = match self.autosave_now() {
            Ok(()) => "Nothing is lost: start Maquette again, and your work comes back.".into(),
            Err(_) if self.leaving.is_sure => "Your unsaved work was given up.".into(),
            Err(_) => match self.rescue() {
                Ok(path) => format!("Autosave failed, so your work is in {}.", path.display()),
                Err(error) => format!("Your unsaved work could not be written. {}", error.message),
            },
        };
        self.tell_of_exports(true);
        whereabouts
    }

    /// Writes the work as a new session, with any typed code in a take.
    fn rescue(&mut self) -> Fallible<std::path::PathBuf> {
        self.document.preview_code();
        let (workbench, mut session) = (&self.document.workbench, self.document.session().clone());
        if let Some(draft) = self.document.draft() {
            session.keep("rescued", &draft);
        }
        let name = unused_name("rescued", "-", |name| workbench.session_path(name).exists());
        let path = workbench.session_path(&name);
        workbench.write_session(&path, &session, Purpose::SaveAs).map(|(file, _)| file.path)
    }
}

/// A panic and Quit in the Mac's Dock come this way with no request to close.
impl Drop for Studio {
    fn drop(&mut self) {
        self.put_work_away();
    }
}

#[cfg(test)]
mod tests {
    use egui_kittest::Harness;
    use egui_kittest::kittest::Queryable;

    use super::super::state::Surroundings;
    use super::*;
    use crate::child::Launch;
    use crate::studio::jobs::Priority;
    use crate::studio::model::Start;
    use crate::workbench::Workbench;

    #[test]
    fn a_job_that_panics_ends_in_an_error_and_is_shown() {
        let scratch = tempfile::tempdir().unwrap();
        let frame = |ui: &mut egui::Ui, studio: &mut Option<Studio>| match studio {
            Some(studio) => {
                studio.guard_the_door();
                studio.frame(ui);
            }
            None => {
                let surroundings = Surroundings {
                    workbench: Workbench::locate(Some(scratch.path()), None),
                    launch: Launch::of("no renderer".into()),
                    state_folder: scratch.path().join("state"),
                    target: None,
                };
                *studio = Some(Studio::new(ui.ctx(), surroundings, Start::Anything));
            }
        };
        let mut harness = Harness::builder().with_size([1200.0, 800.0]).build_ui_state(frame, None);
        let jobs = harness.state().as_ref().unwrap().jobs.clone();
        let task = jobs.start::<()>(Priority::Asked, |_, _| panic!("the sum overflowed"));
        assert!(task.wait().unwrap_err().message.contains("the sum overflowed"));
        harness.run_steps(3);
        assert!(harness.query_by_label_contains("the sum overflowed").is_some());
    }
}
