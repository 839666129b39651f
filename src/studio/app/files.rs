//! Saves and shares the session, and asks for the name or the path that a command needs.

use std::path::{Path, PathBuf};

use super::shelving::is_among;
use super::state::Studio;
use crate::diagnostic::{Fallible, Logged};
use crate::draft::FileOrigin;
use crate::meadow::Ground;
use crate::session::unused_name;
use crate::studio::model::{ExportKind, Question, SelectedLiteral, is_same_place};
use crate::studio::panels::dialog::{Confirmation, Dialog};
use crate::view::Backdrop;
use crate::workbench::{WritePurpose, is_plain_name};

impl Studio {
    /// Writes any typed code. Then it saves the session too, unless the code pane has the focus or only code has changed.
    pub(super) fn save(&mut self) -> Fallible<()> {
        let is_only_code = !self.document.code.is_empty() && !self.document.has_unsaved_session();
        if !self.document.code.is_empty() {
            let written = self.document.code.write(&self.document.workbench, |_| true);
            self.document.reload();
            let (names, report) = written?;
            self.panels.notices.report_written(format!("Wrote {}.", names.join(", ")), report);
        }
        match self.document.file().cloned() {
            _ if self.panels.code.editor.has_focus || is_only_code => {}
            None => self.ask(Question::SaveAs),
            Some(file) if file.changed_on_disk() => {
                let warning = "This file has changed on disk since it was opened.";
                let dialog =
                    Dialog::new(Question::SaveAs, file.path.display().to_string(), self.folder());
                self.panels.dialog =
                    Some(dialog.with_confirmation(Confirmation::for_replacing(warning)));
            }
            Some(file) => self.save_as(&file.path)?,
        }
        Ok(())
    }

    fn save_as(&mut self, path: &Path) -> Fallible<()> {
        let report = self.document.save_as(path)?;
        self.panels.notices.restored = false;
        let is_hidden = self.document.workbench.names_in("knobs").contains(self.document.name());
        let remark = match self.is_on_shelf(path) {
            false => {
                " It is not in your sessions folder, so Save as is needed to put it on the shelf."
            }
            true if is_hidden => " A figure has this name too, so commands need the path.",
            true => "",
        };
        self.panels.notices.report_written(format!("Saved {}.{remark}", path.display()), report);
        Ok(())
    }

    /// Whether `path` lies in the sessions folder, which is what the shelf shows.
    fn is_on_shelf(&self, path: &Path) -> bool {
        path.parent().is_some_and(|folder| is_same_place(folder, &self.folder().join("sessions")))
    }

    /// Returns the warning for a new figure that would take the place of a built-in one.
    fn figure_name_warning(&self, name: &str) -> Option<String> {
        let workbench = &self.document.workbench;
        let built_in = &workbench.figure_names() - &workbench.names_in("knobs");
        is_among(&built_in, name).then(|| {
            format!(
                "A built-in figure is called {name}. Yours would take its place in this folder, so \
                 your edits would change every saved session of {name}, and every figure that \
                 builds on it. Takes keep their own code."
            )
        })
    }

    /// Returns what to confirm before a new session at `path` takes over a built-in name.
    fn session_name_warning(&self, path: &Path) -> Option<Confirmation> {
        let warning =
            self.document.workbench.hiding_warning(path).filter(|_| self.is_on_shelf(path))?;
        Some(Confirmation { reason: warning.message, button: "Use this name anyway" })
    }

    /// Writes the session with every file that it needs inside it.
    fn share(&mut self, path: &Path) -> Fallible<()> {
        self.document.preview_code();
        let (workbench, session) = (&self.document.workbench, self.document.session());
        let ground =
            Ground::load(workbench, &session.settings.meadow.ground).or_log("share a ground");
        let shared = workbench.pack_for_sharing(
            session,
            &self.draft()?,
            ground.as_ref().map(|it| &*it.draft.figure),
        );
        let (_, report) = workbench.write_session(path, &shared, WritePurpose::SaveAs)?;
        let message = format!("Wrote {}, which needs no other file.", path.display());
        self.panels.notices.report_written(message, report);
        Ok(())
    }

    fn folder(&self) -> PathBuf {
        self.document.workbench.root().into()
    }

    /// Opens the dialog for a question, with a suggested answer.
    pub(super) fn ask(&mut self, question: Question) {
        let (workbench, name) = (&self.document.workbench, self.document.name());
        let figure = &self.document.session().figure;
        let names = &workbench.session_names() | &workbench.figure_names();
        let unused = |wanted: &str| unused_name(wanted, "-", |name| is_among(&names, name));
        let stored = self.document.figure();
        let is_built_in = stored.is_some_and(|it| it.knob_files[0].origin == FileOrigin::BuiltIn);
        let suggestion = match &question {
            Question::Open | Question::Reference | Question::Palette => String::new(),
            Question::Backdrop | Question::Comments | Question::NewTeam => String::new(),
            Question::Animations | Question::Decal | Question::NewSource => String::new(),
            Question::RenameShape(name) => name.clone(),
            Question::PartOfShapes => unused("my-part"),
            Question::ShapesAsCode => unused(&format!("{name}-coded")),
            Question::KeepClip => self.suggested_clip_name(),
            Question::NewGame => {
                unused_name("my-game", "-", |name| is_among(&workbench.game_names(), name))
            }
            Question::NewSwatch(_) => {
                let game = self.document.session().settings.loaded_game();
                unused_name("team", " ", |name| {
                    game.is_some_and(|it| it.swatches.contains_key(name))
                })
            }
            Question::NewFigure => unused("figure"),
            Question::CopyFigure | Question::CopyForDefaults if is_built_in => {
                unused(&format!("my-{figure}"))
            }
            Question::CopyFigure | Question::CopyForDefaults => unused(figure),
            Question::SaveAs => unused(name),
            Question::Share => unused(&format!("{name}-shared")),
            Question::Export(export) => export.file_name(name),
            Question::RenameSession(name) => name.clone(),
            Question::Length { shown_m } => format!("{shown_m:.2} m"),
            Question::NewKnob(SelectedLiteral { text, literal, .. }) => {
                let knobs = stored.map_or(&[][..], |figure| &figure.knobs);
                let is_taken = |name: &str| crate::knob::find(knobs, name).is_some();
                unused_name(&literal.suggested_name(text), "_", is_taken)
            }
            Question::RenameTake(index) => {
                let take = self.document.session().takes.get(*index);
                take.map(|take| take.name.clone()).unwrap_or_default()
            }
        };
        self.panels.dialog = Some(Dialog::new(question, suggestion, self.folder()));
    }

    /// Carries out the answer to a dialog. The dialog stays open if that fails, or if it would
    /// replace or hide something and the artist has not yet confirmed.
    pub(super) fn answer(&mut self, question: Question, text: String, is_confirmed: bool) {
        let path = self.path_for(&question, text.trim());
        let again = Dialog::new(question.clone(), text.clone(), self.folder());
        let written = match question {
            Question::Export(export) => export.files_at(&path, &self.document.session().settings),
            Question::SaveAs if self.document.is_own_file(&path) => Vec::new(),
            _ => Vec::from_iter(question.writes_a_file().then(|| path.clone())),
        };
        let writer = self.document.workbench.writer();
        let warning = |there: &PathBuf| {
            let is_export = matches!(question, Question::Export(_));
            let fate = match is_export && writer.is_own_output(there) {
                true => "It is an earlier export, which nobody has changed.",
                false => "If it is replaced, a copy is kept beside it as a .bak file.",
            };
            format!("{} exists already. {fate}", there.display())
        };
        let existing = written.iter().filter(|path| path.exists());
        // Of several files, the warning names one that someone has changed, if there is any.
        let replacing = existing.min_by_key(|path| writer.is_own_output(path)).map(warning);
        let confirmation = match question {
            Question::NewFigure
            | Question::CopyFigure
            | Question::CopyForDefaults
            | Question::PartOfShapes
            | Question::ShapesAsCode => {
                self.figure_name_warning(text.trim()).map(Confirmation::for_replacing)
            }
            Question::SaveAs | Question::Share if replacing.is_none() => {
                self.session_name_warning(&path)
            }
            Question::KeepClip => self.clip_warning(&text).map(Confirmation::for_replacing),
            Question::RenameSession(_) => {
                self.session_name_warning(&self.document.workbench.session_path(text.trim()))
            }
            _ => replacing.map(Confirmation::for_replacing),
        };
        self.panels.dialog = match confirmation.filter(|_| !is_confirmed) {
            Some(confirmation) => Some(again.with_confirmation(confirmation)),
            None => {
                self.carry_out(question, text.trim(), &path).err().map(|it| again.with_error(it))
            }
        };
    }

    /// Returns the path that an answer means. A bare name is that of a session, or of a file in the
    /// workbench folder. A file to be written gets its extension if that is missing.
    fn path_for(&self, question: &Question, typed: &str) -> PathBuf {
        let typed = typed.trim_matches(['"', '\'']).trim_start_matches("file://");
        let workbench = &self.document.workbench;
        let is_session = matches!(question, Question::Open | Question::SaveAs | Question::Share);
        let at_home = typed.strip_prefix("~/").and_then(|rest| Some(dirs::home_dir()?.join(rest)));
        let mut path = match at_home {
            Some(path) => path,
            None if is_session && is_plain_name(typed) => {
                workbench.session_path(typed.trim_end_matches(".ron"))
            }
            None => workbench.root().join(typed),
        };
        if let (true, &[wanted, ..]) = (question.writes_a_file(), question.extensions()) {
            // Only a shader may go by any extension.
            let is_free = matches!(question, Question::Export(ExportKind::Shader(_)));
            let suits = |ending: &std::ffi::OsStr| is_free || ending.eq_ignore_ascii_case(wanted);
            if !path.extension().is_some_and(suits) {
                path.add_extension(wanted);
            }
        }
        std::path::absolute(&path).unwrap_or(path)
    }

    fn carry_out(&mut self, question: Question, text: &str, path: &Path) -> Fallible<()> {
        match question {
            Question::Open
                if !path.exists() && self.document.workbench.figure_names().contains(text) =>
            {
                self.switch(|document| document.open_figure(text));
                Ok(())
            }
            Question::Open if is_plain_name(text) && !path.exists() => self.open_session(text),
            Question::Open => self.open_file(path),
            Question::SaveAs => self.save_as(path),
            Question::Reference => self.set_reference(path),
            Question::Palette => self.set_palette(path),
            Question::Backdrop => self.add_backdrop(Backdrop::read(path)?),
            Question::Comments => self.open_comments(path),
            Question::Animations => self.open_animations(path),
            Question::KeepClip => self.keep_clip(text),
            Question::Decal => self.choose_decal(path),
            Question::RenameShape(old) => self
                .document
                .rename_shape(&old, text)
                .map(|()| self.select_shapes(vec![text.into()])),
            Question::PartOfShapes => self.make_part_of_shapes(text),
            Question::ShapesAsCode => self.turn_shapes_into_code(text),
            Question::NewGame => {
                let report = self.document.new_game(text)?;
                self.panels.notices.report_written(format!("Saved the game {text}."), report);
                Ok(())
            }
            Question::NewSwatch(knob) => self.add_swatch(text, knob.as_deref()),
            Question::NewTeam => self.add_team(text),
            Question::Export(export) => self.start_export(export, Some(path.into())),
            Question::RenameSession(old) if old == text => Ok(()),
            Question::RenameSession(old) => self.rename(&old, text),
            Question::Length { shown_m } => self.scale_reference(shown_m, text),
            Question::RenameTake(index) => self.document.session_mut().rename_take(index, text),
            Question::NewKnob(selected) => {
                let (knob_file, report) = self.document.make_knob(text, &selected)?;
                self.panels.code.editor.awaits_focus = true;
                let message = format!("Wrote {} and {knob_file}.", selected.source);
                self.panels.notices.report_written(message, report);
                Ok(())
            }
            Question::NewSource => self.add_source(text),
            Question::Share => self.share(path),
            Question::NewFigure => {
                self.document.workbench.new_figure(text, None)?;
                self.switch(|document| document.open_figure(text));
                self.view.shows_code = false;
                self.panels.code.toggle(&mut self.view, false);
                Ok(())
            }
            Question::CopyForDefaults => {
                self.carry_out(Question::CopyFigure, text, path)?;
                self.make_defaults()
            }
            Question::CopyFigure => {
                self.document.workbench.new_figure(text, Some(&self.draft()?.figure))?;
                self.document.change_to_copy(text);
                let copy = self.document.workbench.knob_path(text);
                self.panels.notices.set_status(format!("The copy is {}.", copy.display()));
                Ok(())
            }
        }
    }
}
