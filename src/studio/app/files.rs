//! Opening, saving and bringing back: everything in the studio that names a file.

use std::path::{Path, PathBuf};

use super::shelving::is_among;
use super::state::Studio;
use crate::diagnostic::{Fallible, Logged};
use crate::draft::Origin;
use crate::limits;
use crate::meadow::Ground;
use crate::pixel::palette_file;
use crate::session::unused_name;
use crate::studio::jobs::ExportOrder;
use crate::studio::model::{
    Chosen, Document, Export, Opening, Orphan, Page, Question, Start, Unsaved, is_same_place,
};
use crate::studio::panels::dialog::{Dialog, Doubt};
use crate::text::TextFile;
use crate::workbench::{Purpose, Subject, is_plain_name, save};

pub fn is_picture(path: &Path) -> bool {
    // These cannot be read, but the picture reader knows what to advise.
    let is_heif =
        |ending: &str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
    image::ImageFormat::from_path(path).is_ok() || ["heic", "heif"].into_iter().any(is_heif)
}

/// A `.txt` is too often something else to be taken for a palette.
fn is_palette(path: &Path) -> bool {
    let is_named = |kind: &&str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(kind));
    palette_file::EXTENSIONS.iter().filter(|kind| **kind != "txt").any(is_named)
}

impl Studio {
    pub(super) fn begin(&mut self, start: Start) {
        let is_wanted = |orphan: &Orphan| match &start {
            Start::Anything => true,
            Start::Figure(name) => {
                orphan.unsaved.session.figure == *name && orphan.unsaved.name.is_none()
            }
            Start::Session(subject) => {
                let is_same_file = match (&orphan.unsaved.file, &subject.file) {
                    (Some(kept), Some(named)) => is_same_place(&kept.path, &named.path),
                    (kept, named) => kept == named,
                };
                is_same_file && orphan.unsaved.name == Some(subject.caption())
            }
            Start::Exactly(_) => false,
        };
        let orphan = self
            .recovery
            .orphans()
            .into_iter()
            .find(|orphan| !orphan.set_aside && is_wanted(orphan));
        match (orphan, start) {
            (Some(orphan), _) => self.restore(&orphan.path),
            (_, Start::Anything) => drop(self.reopen().or_log("reopen the last session")),
            (_, Start::Figure(name)) => self.switch(|document| document.open_figure(&name)),
            (_, Start::Session(subject)) => self.open(*subject),
            (_, Start::Exactly(subject)) => self.switch(|document| document.open(*subject, false)),
        }
        self.document.start_history();
    }

    fn reopen(&mut self) -> Fallible<()> {
        match self.last_opened.noted.clone() {
            Some(Opening::File(path)) => self.open_file(&path)?,
            Some(Opening::Session(name)) => self.open_session(&name)?,
            Some(Opening::Figure(name))
                if self.document.workbench.figure_names().contains(&name) =>
            {
                self.switch(|document| document.open_figure(&name))
            }
            _ => {}
        }
        Ok(())
    }

    /// Changes to other work. What was unsaved goes on the shelf, and undo brings it back too.
    pub(super) fn switch(&mut self, change: impl FnOnce(&mut Document)) {
        let (left, name) = (self.document.unsaved(), self.document.name().to_owned());
        let had_unsaved_session = self.document.has_unsaved_session();
        let typed = std::mem::take(&mut self.document.code);
        change(&mut self.document);
        if !self.document.carry_over(typed) || had_unsaved_session {
            self.shelve(left, &name);
        }
        (self.pages.mesh, self.pages.sprites, self.fitting) = Default::default();
        self.view.start_afresh();
        self.pages.figure.refit();
        self.panels.notices.restored = false;
        let workbench = &self.document.workbench;
        self.panels.notices.report(workbench.stand_in_warning(self.document.session()));
        self.panels.notices.report(self.document.file().and_then(|file| file.encoding_warning()));
        if self.document.session().carried.is_some() {
            self.panels
                .notices
                .say("This session was shared, and is drawn from the files that it carries.");
        }
        if self.view.page != Page::Board {
            self.view.page = Page::Figure;
        }
    }

    fn shelve(&mut self, work: Option<Unsaved>, name: &str) {
        self.recovery.keep(work);
        self.recovery.set_aside();
        if !self.leaving.is_sure {
            self.panels.notices.say(format!("Your unsaved work on {name} is on the shelf."));
        }
    }

    /// Undo cannot bring typed code back, so that goes on the shelf.
    pub(super) fn revert(&mut self) {
        if !self.document.code.is_empty() {
            let name = self.document.name().to_owned();
            self.shelve(self.document.unsaved(), &name);
        }
        self.document.revert();
        self.panels.notices.restored = false;
    }

    pub(super) fn restore(&mut self, slot: &Path) {
        if let Some(orphan) = self.recovery.orphans().into_iter().find(|orphan| orphan.path == slot)
        {
            self.switch(|document| document.restore(orphan.unsaved));
            self.recovery.keep(self.document.unsaved());
            self.recovery.absorb(slot);
            self.panels.notices.restored = self.document.has_unsaved_work();
        }
    }

    fn open(&mut self, subject: Subject) {
        self.switch(|document| document.open(subject, true));
    }

    pub(super) fn open_session(&mut self, name: &str) -> Fallible<()> {
        self.document.workbench.session(name).map(|subject| self.open(subject))
    }

    pub(super) fn open_file(&mut self, path: &Path) -> Fallible<()> {
        if is_picture(path) {
            return self.set_reference(path);
        }
        if is_palette(path) {
            return self.set_palette(path);
        }
        let text = TextFile::read(path, limits::SESSION_BYTES)?;
        self.document
            .workbench
            .open(&text, Some(path.into()), None)
            .map(|subject| self.open(subject))
    }

    fn set_palette(&mut self, path: &Path) -> Fallible<()> {
        let file = palette_file::read(path)?;
        self.panels.notices.say(format!("Sprite sheets now use {} colours.", file.colors.len()));
        self.panels.notices.report(file.warning);
        self.document.session_mut().settings.pixels.sheet.palette = file.colors;
        Ok(())
    }

    pub(super) fn save(&mut self) -> Fallible<()> {
        if !self.document.code.is_empty() {
            let written = self.document.code.write_all(&self.document.workbench);
            self.document.reload();
            let (names, report) = written?;
            self.panels.notices.say_written(format!("Wrote {}.", names.join(", ")), report);
        }
        match self.document.file().cloned() {
            _ if self.panels.code.has_focus => {}
            None => self.ask(Question::SaveAs),
            Some(file) if file.changed_on_disk() => {
                let warning = "This file has changed on disk since it was opened.";
                self.panels.dialog = Some(
                    Dialog::new(Question::SaveAs, file.path.display().to_string(), self.folder())
                        .doubting(Doubt::of_replacing(warning)),
                );
            }
            Some(file) => self.save_as(&file.path)?,
        }
        Ok(())
    }

    fn save_as(&mut self, path: &Path) -> Fallible<()> {
        let report = self.document.save_as(path)?;
        self.panels.notices.restored = false;
        let is_hidden = self.document.workbench.names_in("knobs").contains(self.document.name());
        let remark =
            if is_hidden { " A figure has this name too, so commands need the path." } else { "" };
        self.panels.notices.say_written(format!("Saved {}.{remark}", path.display()), report);
        Ok(())
    }

    /// What else a figure of this name would change, by taking a built-in one's place.
    fn shadowing(&self, name: &str) -> Option<String> {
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

    /// The question to ask before a new session at `path` takes over a built-in name.
    fn hiding(&self, path: &Path) -> Option<Doubt> {
        let workbench = &self.document.workbench;
        let is_on_shelf = is_same_place(path.parent()?, &workbench.root().join("sessions"));
        let warning = workbench.hiding_warning(path).filter(|_| is_on_shelf)?;
        Some(Doubt { reason: warning.message, button: "Use this name anyway" })
    }

    fn share(&mut self, path: &Path) -> Fallible<()> {
        self.document.preview_code();
        let (workbench, session) = (&self.document.workbench, self.document.session());
        let ground =
            Ground::load(workbench, &session.settings.meadow.ground).or_log("share a ground");
        let shared =
            workbench.shared(session, &self.draft()?, ground.as_ref().map(|it| &*it.draft.figure));
        let (_, report) = workbench.write_session(path, &shared, Purpose::SaveAs)?;
        let message = format!("Wrote {}, which needs no other file.", path.display());
        self.panels.notices.say_written(message, report);
        Ok(())
    }

    fn folder(&self) -> PathBuf {
        self.document.workbench.root().into()
    }

    pub(super) fn ask(&mut self, question: Question) {
        let (workbench, name) = (&self.document.workbench, self.document.name());
        let figure = &self.document.session().figure;
        let names = &workbench.session_names() | &workbench.figure_names();
        let unused = |wanted: &str| unused_name(wanted, "-", |name| is_among(&names, name));
        let is_built_in = self
            .document
            .figure_on_disk()
            .is_some_and(|figure| figure.knob_files[0].origin == Origin::BuiltIn);
        let suggestion = match &question {
            Question::Open | Question::Reference | Question::Palette => String::new(),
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
            Question::NewKnob(Chosen { text, literal, .. }) => {
                let knobs = self.document.figure_on_disk().map_or(&[][..], |figure| &figure.knobs);
                unused_name(&literal.suggested_name(text), "_", |name| {
                    crate::knob::find(knobs, name).is_some()
                })
            }
            Question::RenameTake(index) => self
                .document
                .session()
                .takes
                .get(*index)
                .map(|take| take.name.clone())
                .unwrap_or_default(),
        };
        self.panels.dialog = Some(Dialog::new(question, suggestion, self.folder()));
    }

    /// The dialog stays open, with the reason, until its answer can be carried out.
    pub(super) fn answer(&mut self, question: Question, text: String, sure: bool) {
        let path = self.path_for(&question, text.trim());
        let again = Dialog::new(question.clone(), text.clone(), self.folder());
        let written = match question {
            Question::Export(export) => export.files_at(&path, &self.document.session().settings),
            Question::SaveAs if self.document.is_own_file(&path) => Vec::new(),
            _ => Vec::from_iter(question.writes_a_file().then(|| path.clone())),
        };
        let exists = |there: &PathBuf| format!("{} exists already.", there.display());
        let replacing = written.iter().find(|path| path.exists()).map(exists);
        let doubt = match question {
            Question::NewFigure | Question::CopyFigure | Question::CopyForDefaults => {
                self.shadowing(text.trim()).map(Doubt::of_replacing)
            }
            Question::SaveAs | Question::Share if replacing.is_none() => self.hiding(&path),
            Question::RenameSession(_) => {
                self.hiding(&self.document.workbench.session_path(text.trim()))
            }
            _ => replacing.map(Doubt::of_replacing),
        };
        self.panels.dialog = match doubt.filter(|_| !sure) {
            Some(doubt) => Some(again.doubting(doubt)),
            None => self
                .carry_out(question, text.trim(), &path)
                .err()
                .map(|error| again.refusing(error)),
        };
    }

    /// A bare name is a session's, or a file in the workbench folder.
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
            let is_free = matches!(question, Question::Export(Export::Shader(_)));
            if !path
                .extension()
                .is_some_and(|ending| is_free || ending.eq_ignore_ascii_case(wanted))
            {
                path.add_extension(wanted);
            }
        }
        std::path::absolute(&path).unwrap_or(path)
    }

    pub(super) fn start_export(&mut self, export: Export, path: Option<PathBuf>) -> Fallible<()> {
        let session = self.document.session();
        let seen_alike = |label: &str, draft| Subject {
            session: session.clone(),
            ..Subject::of_draft(label, draft)
        };
        let is_sheet = matches!(export, Export::Board | Export::Comparison);
        let shown = self.view.shown_take.and_then(|index| session.takes.get(index));
        let others: Vec<Subject> = self
            .view
            .company(&self.document)
            .into_iter()
            .map(|(_, take)| seen_alike(&take.name, take.draft))
            .collect();
        // A sheet is of what the board shows.
        let now = match (shown, self.view.working_draft(&self.document)) {
            (Some(take), _) if is_sheet && others.is_empty() => {
                seen_alike(&format!("{}@{}", self.document.name(), take.name), take.draft.clone())
            }
            (_, Some(draft)) if is_sheet => seen_alike(self.document.name(), draft),
            _ => seen_alike(self.document.name(), self.draft()?),
        };
        let before = self
            .view
            .before(&self.document)
            .map_or_else(|| now.clone(), |take| seen_alike(&take.name, take.draft));
        let cast = self.view.sprite_cast(&self.document, now.draft.clone());
        if let (Export::Shader(_), Some(path)) = (export, &path) {
            save::check_shader_path(path)?;
        }
        let workbench = self.document.workbench.clone();
        let order = ExportOrder { workbench, now, before, others, cast, rungs: self.view.rungs() };
        self.exports.start(&self.jobs, export, order, path);
        Ok(())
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
            Question::Export(export) => self.start_export(export, Some(path.into())),
            Question::RenameSession(old) if old == text => Ok(()),
            Question::RenameSession(old) => self.rename(&old, text),
            Question::Length { shown_m } => self.scale_reference(shown_m, text),
            Question::RenameTake(index) => self.document.session_mut().rename_take(index, text),
            Question::NewKnob(chosen) => {
                let (knob_file, report) = self.document.make_knob(text, &chosen)?;
                let message = format!("Wrote {} and {knob_file}.", chosen.source);
                self.panels.notices.say_written(message, report);
                Ok(())
            }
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
                self.panels.notices.say(format!(
                    "The copy is {}.",
                    self.document.workbench.knob_path(text).display()
                ));
                Ok(())
            }
        }
    }
}
