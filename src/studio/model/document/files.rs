//! Opens and saves the document's session, and tells whether it differs from what was last saved.

use std::path::Path;

use super::{Document, DocumentState, equal_ignoring_view};
use crate::diagnostic::{Fallible, Logged};
use crate::draft::Draft;
use crate::session::Session;
use crate::studio::model::{CodeEdits, Unsaved, is_same_place};
use crate::workbench::{LoadedSubject, SessionFile, WorkbenchFolder, WritePurpose, WriteReport};

/// What the studio opens on.
pub enum Start {
    /// The workbench's autosaved work, or else what was last open, or else its first figure.
    Anything,
    /// This figure, even while its files are broken, or the autosaved work on it.
    Figure(String),
    /// This session, or the autosaved work on it.
    Session(Box<LoadedSubject>),
    /// This figure or session, which may differ from its file. Autosaved work is ignored.
    Exactly(Box<LoadedSubject>),
}

impl Start {
    pub fn from_argument(workbench: &WorkbenchFolder, subject: Option<&str>) -> Fallible<Self> {
        Ok(match subject {
            None => Self::Anything,
            Some(name) if workbench.means_figure(name) => Self::Figure(name.into()),
            Some(name) => Self::Session(Box::new(workbench.subject(name)?)),
        })
    }
}

impl Document {
    /// Returns `session` as it would be saved, with a value for every knob.
    fn as_saved(&self, session: &Session) -> Session {
        let Some(figure) = &self.figure else { return session.clone() };
        session.with_all_values(&Draft::new(figure, &session.values))
    }

    /// Whether the session differs from the saved one. The camera, the comparison and the
    /// game's own file do not count.
    pub fn has_unsaved_session(&self) -> bool {
        let [now, saved] = [&self.state.session, &self.state.saved];
        let own = |session| self.as_saved(session).without_game();
        now != saved && !equal_ignoring_view(&own(now), &own(saved))
    }

    pub fn has_unsaved_work(&self) -> bool {
        !self.code.is_empty() || self.has_unsaved_session()
    }

    pub fn unsaved(&self) -> Option<Unsaved> {
        self.has_unsaved_work().then(|| Unsaved {
            session: self.state.session.clone(),
            name: self.state.name.clone(),
            file: self.state.file.clone(),
            code: self.code.clone(),
        })
    }

    /// Opens a figure with no session. It is seen in the same game as the last work, unless that game
    /// came with a shared session.
    pub fn open_figure(&mut self, name: &str) {
        let mut state = DocumentState::for_figure(name);
        state.session.follow(self.state.session.settings.game.clone().filter(|it| !it.is_carried));
        self.begin(DocumentState { saved: state.session.clone(), ..state });
    }

    /// Opens a subject. `as_stored` says that it is just what its file holds, with nothing changed
    /// since.
    pub fn open(&mut self, subject: LoadedSubject, as_stored: bool) {
        let name = (subject.label != subject.session.figure).then(|| subject.caption());
        let LoadedSubject { session, file, .. } = subject;
        let mut stored = self.read_saved(file.as_ref(), &session.figure);
        // A take's files are labelled with the path that the session was read by. Reading it again
        // by another path to the same file must not make the takes look changed.
        if as_stored && file.is_some() {
            stored.takes.clone_from(&session.takes);
        }
        let saved = if as_stored && file.is_none() { session.clone() } else { stored };
        self.begin(DocumentState { serial: 0, session, name, file, saved });
    }

    /// Opens autosaved work, with its typed code.
    pub fn restore(&mut self, unsaved: Unsaved) {
        let Unsaved { session, name, file, code } = unsaved;
        self.code = code.respelt_within(self.workbench.root());
        let saved = self.read_saved(file.as_ref(), &session.figure);
        self.begin(DocumentState { serial: 0, session, name, file, saved });
    }

    /// Keeps the code that was typed for the last figure, in the files that this one shares.
    /// Returns whether all of it was kept.
    pub fn adopt_edits(&mut self, typed: CodeEdits) -> bool {
        let paths = self.code_files.iter().filter_map(|file| file.path.clone());
        let kept_all = self.code.adopt(typed, paths);
        self.preview_code();
        kept_all
    }

    /// Returns the session in `file`, or the bare figure if there is none that can be read.
    fn read_saved(&self, file: Option<&SessionFile>, figure: &str) -> Session {
        file.and_then(|file| file.read().or_log("read the saved session"))
            .unwrap_or_else(|| Session::for_figure(figure))
    }

    /// Switches to another session, as a step that can be undone.
    fn begin(&mut self, state: DocumentState) {
        self.record();
        self.open_count += 1;
        self.state = DocumentState { serial: self.open_count, ..state };
        self.reload();
    }

    /// Goes back to what was last written, as a step that can be undone.
    pub fn revert(&mut self) {
        (self.state.session, self.code) = (self.state.saved.clone(), CodeEdits::default());
        self.reload();
    }

    pub fn save_as(&mut self, path: &Path) -> Fallible<WriteReport> {
        let saved = self.as_saved(&self.state.session);
        let purpose =
            if self.is_own_file(path) { WritePurpose::Revision } else { WritePurpose::SaveAs };
        let (file, report) = self.workbench.write_session(path, &saved, purpose)?;
        self.set_file(Some(file), saved);
        Ok(report)
    }

    /// Whether `path` is the open session's file, and nothing else has written it since it was
    /// read.
    pub fn is_own_file(&self, path: &Path) -> bool {
        self.file().is_some_and(|file| is_same_place(&file.path, path) && !file.changed_on_disk())
    }

    /// Records that the session's file has been renamed or rewritten, with no new work saved in it.
    pub fn moved_to(&mut self, file: SessionFile) {
        self.set_file(Some(file), self.state.saved.clone());
    }

    /// Updates references to another session that has been renamed, in every state of the history.
    pub fn follow_rename(&mut self, old: &str, new: &str) {
        for state in self.history.states_mut().iter_mut().chain([&mut self.state]) {
            state.session.follow_rename(old, new);
            state.saved.follow_rename(old, new);
        }
    }

    /// Records that the session's file is gone, which makes all of the session unsaved work.
    pub fn lose_file(&mut self) {
        self.set_file(None, Session::for_figure(&self.state.session.figure));
    }

    /// Sets the file, the name and the saved session, in every state of the history for this
    /// session.
    fn set_file(&mut self, file: Option<SessionFile>, saved: Session) {
        let stem = file.as_ref().and_then(|file| file.path.file_stem());
        let name = stem.map(|stem| stem.to_string_lossy().into_owned()).or(self.state.name.clone());
        let serial = self.state.serial;
        for state in self.history.states_mut().iter_mut().chain([&mut self.state]) {
            if state.serial == serial {
                (state.name, state.file, state.saved) = (name.clone(), file.clone(), saved.clone());
            }
        }
    }
}
