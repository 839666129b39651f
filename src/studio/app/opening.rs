//! Opens sessions, figures and dropped files, and restores autosaved work.

use std::path::Path;

use super::state::Studio;
use crate::diagnostic::{Diagnostic, Fallible, Logged};
use crate::limits;
use crate::pixel::palette_file;
use crate::session::{LineUpMember, Session};
use crate::studio::model::{
    Document, Orphan, Page, Reopenable, Start, ToolPanel, Unsaved, is_same_place,
};
use crate::text::TextFile;
use crate::view::Backdrop;
use crate::workbench::LoadedSubject;

pub fn is_picture(path: &Path) -> bool {
    // HEIF files cannot be read, but they go to the picture reader, whose error says what to do.
    image::ImageFormat::from_path(path).is_ok() || has_extension(path, &["heic", "heif"])
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// Whether a file is taken for a palette. A `.txt` file is too often something else.
fn is_palette(path: &Path) -> bool {
    has_extension(path, &palette_file::EXTENSIONS[..]) && !has_extension(path, &["txt"])
}

impl Studio {
    /// Opens what the studio starts on. Autosaved work on that same thing comes before its saved
    /// state.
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
        let orphan = self.recovery.orphans().into_iter().find(|it| !it.set_aside && is_wanted(it));
        match (orphan, start) {
            (Some(orphan), _) => self.restore(&orphan.path),
            (_, Start::Anything) => drop(self.reopen().or_log("reopen the last session")),
            (_, Start::Figure(name)) => self.switch(|document| document.open_figure(&name)),
            (_, Start::Session(subject)) => self.open(*subject),
            (_, Start::Exactly(subject)) => self.switch(|document| document.open(*subject, false)),
        }
        self.document.clear_history();
    }

    fn reopen(&mut self) -> Fallible<()> {
        let exists = |name| self.document.workbench.figure_names().contains(name);
        match &self.last_opened.stored.clone() {
            Some(Reopenable::File(path)) => self.open_file(path)?,
            Some(Reopenable::Session(name)) => self.open_session(name)?,
            Some(Reopenable::Figure(name)) if exists(name) => {
                self.switch(|it| it.open_figure(name))
            }
            _ => {}
        }
        Ok(())
    }

    /// Lets `change` open something else in the document, and resets the pages. Unsaved work is
    /// set aside, unless it is only typed code that the new figure shares. Undo also brings the
    /// session back, but not typed code.
    pub(super) fn switch(&mut self, change: impl FnOnce(&mut Document)) {
        let (left, name) = (self.document.unsaved(), self.document.name().to_owned());
        let had_unsaved_session = self.document.has_unsaved_session();
        let typed = std::mem::take(&mut self.document.code);
        change(&mut self.document);
        if !self.document.adopt_edits(typed) || had_unsaved_session {
            self.set_aside(left, &name);
        }
        (self.pages.mesh, self.pages.sprites, self.pages.cast, self.fitting) = Default::default();
        self.panels.clip_import = None;
        self.view.reset_for_new_work();
        self.pages.figure.reframe();
        self.panels.notices.restored = false;
        let (document, notices) = (&self.document, &mut self.panels.notices);
        notices.report(document.workbench.fallback_warning(document.session()));
        notices.report(document.file().and_then(|file| file.encoding_warning()));
        if document.session().carried.is_some() {
            notices.set_status(
                "This session was shared, and is drawn from the files that it carries.",
            );
        }
        if self.view.page != Page::Board {
            self.view.page = Page::Figure;
        }
    }

    /// Leaves `work` in an autosave of its own, which the shelf offers to restore.
    fn set_aside(&mut self, work: Option<Unsaved>, name: &str) {
        self.recovery.keep(work);
        self.recovery.set_aside();
        if !self.quitting.accepts_loss {
            self.panels.notices.set_status(format!("Your unsaved work on {name} is on the shelf."));
        }
    }

    /// Goes back to the saved session. Undo cannot bring typed code back, so that is set aside.
    pub(super) fn revert(&mut self) {
        if !self.document.code.is_empty() {
            let name = self.document.name().to_owned();
            self.set_aside(self.document.unsaved(), &name);
        }
        self.document.revert();
        self.panels.notices.restored = false;
    }

    /// Opens the autosaved work in this slot, and deletes the slot.
    pub(super) fn restore(&mut self, slot: &Path) {
        if let Some(orphan) = self.recovery.orphans().into_iter().find(|it| it.path == slot) {
            self.switch(|document| document.restore(orphan.unsaved));
            self.recovery.keep(self.document.unsaved());
            self.recovery.delete_orphan(slot);
            self.panels.notices.restored = self.document.has_unsaved_work();
        }
    }

    fn open(&mut self, subject: LoadedSubject) {
        self.switch(|document| document.open(subject, true));
    }

    pub(super) fn open_session(&mut self, name: &str) -> Fallible<()> {
        self.document.workbench.session(name).map(|subject| self.open(subject))
    }

    pub(super) fn open_lined_up(&mut self, name: &str) -> Fallible<()> {
        self.document.workbench.linked_session(name).map(|subject| self.open(subject))
    }

    pub(super) fn open_in_cast(&mut self, name: &str) -> Fallible<()> {
        let Session { mut line_up, settings, .. } = self.document.session().clone();
        let left = self.document.name().to_owned();
        let is_stored = self.document.workbench.session_names().contains(&left);
        if !is_stored || self.document.has_unsaved_session() {
            let advice = "Save this session first, so that it can stand in the other's line-up as it is now.";
            return Err(Diagnostic::error(advice));
        }
        line_up.insert(0, LineUpMember { name: left, values: None });
        self.open_lined_up(name)?;
        let session = self.document.session_mut();
        for member in line_up.into_iter().filter(|it| it.values.is_none() && it.name != name) {
            let is_wanted =
                !session.line_up.contains(&member) && session.line_up.len() < limits::LINE_UP;
            session.line_up.extend(is_wanted.then_some(member));
        }
        if session.settings.game.is_none() {
            session.follow(settings.game.clone());
        }
        session.settings.board.backdrop_spot = settings.board.backdrop_spot;
        self.view.page = Page::Cast;
        Ok(())
    }

    /// Opens a file by its kind: as a picture, the sprite palette, comments, animations, or a session. A picture is a
    /// backdrop where the game is being judged, and otherwise the reference.
    pub(super) fn open_file(&mut self, path: &Path) -> Fallible<()> {
        let is_in_game =
            self.panels.sidebar.shows_game() || matches!(self.view.page, Page::Board | Page::Cast);
        if is_picture(path) && self.view.page == Page::Figure && self.view.shows(ToolPanel::Shapes)
        {
            return self.choose_decal(path);
        }
        if is_picture(path) && is_in_game {
            return self.add_backdrop(Backdrop::read(path)?);
        }
        if is_picture(path) {
            return self.set_reference(path);
        }
        if has_extension(path, &["json"]) {
            return self.open_comments(path);
        }
        if has_extension(path, &crate::import::EXTENSIONS) {
            return self.open_animations(path);
        }
        if is_palette(path) {
            return self.set_palette(path);
        }
        let text = TextFile::read(path, limits::SESSION_BYTES)?;
        self.document.workbench.open(&text, Some(path.into()), None).map(|it| self.open(it))
    }

    pub(super) fn set_palette(&mut self, path: &Path) -> Fallible<()> {
        let file = palette_file::read(path)?;
        let notices = &mut self.panels.notices;
        notices.set_status(format!("Sprite sheets now use {} colours.", file.colors.len()));
        notices.report(file.warning);
        self.document.session_mut().settings.pixels.sheet.palette = file.colors;
        Ok(())
    }
}
