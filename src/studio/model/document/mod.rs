//! The open session, its undo history, and the figure that it is for.
//!
//! This file loads the figure and sets its knobs. `outfit` puts parts on and takes them off, and
//! `files` opens and saves sessions, and knows whether there is unsaved work. `game` keeps the
//! session's game and its file in step, and `shapes` edits the shapes that were made by hand. `code` follows what is typed.

mod code;
mod files;
mod game;
mod outfit;
mod shapes;

use std::collections::HashMap;
use std::sync::Arc;

use super::CodeEdits;
use super::history::History;
use crate::diagnostic::Diagnostic;
use crate::draft::{Draft, Figure, FileOrigin};
use crate::knob::{Value, Values};
use crate::session::Session;
use crate::text::one_line;
use crate::view::{Game, View};
use crate::workbench::{SessionFile, WorkbenchFolder};
pub use code::CodeFile;
pub use files::Start;

/// One state of the undo history.
#[derive(Clone)]
struct DocumentState {
    /// Which opening of a session this state belongs to. A save updates all the states that share
    /// it.
    serial: u64,
    session: Session,
    /// The session's name, or `None` if a bare figure was opened.
    name: Option<String>,
    file: Option<SessionFile>,
    /// The session as it was last saved or opened.
    saved: Session,
}

impl DocumentState {
    /// Returns the state of a figure that is opened with no session.
    fn for_figure(figure: &str) -> Self {
        let session = Session::for_figure(figure);
        Self { serial: 0, saved: session.clone(), session, name: None, file: None }
    }
}

/// The user's work: a session, its figure, any typed code, and the undo history.
pub struct Document {
    pub workbench: WorkbenchFolder,
    /// The typed code that is not yet saved. It is no part of the undo history.
    pub code: CodeEdits,
    /// Why the figure cannot be loaded, with the typed code in place. The last figure that could is still drawn.
    pub load_error: Option<Diagnostic>,
    /// The same, for the files as they are stored.
    disk_error: Option<Diagnostic>,
    code_files: Vec<CodeFile>,
    /// What is wrong with the session's game.
    pub game_warnings: Vec<Diagnostic>,
    /// Each game as its file was last read or written, or `None` if that could not be read.
    stored_games: HashMap<String, Option<Arc<Game>>>,
    state: DocumentState,
    history: History<DocumentState>,
    open_count: u64,
    /// The figure as its files last loaded.
    on_disk: Option<Arc<Figure>>,
    /// That figure with the typed code in place, which is what is drawn.
    figure: Option<Arc<Figure>>,
}

impl Document {
    pub fn new(workbench: WorkbenchFolder, figure: &str) -> Self {
        let state = DocumentState::for_figure(figure);
        let history = History::new(state.clone());
        let (code, load_error, on_disk, figure, game_warnings, stored_games) = Default::default();
        let mut document = Self {
            workbench,
            code,
            load_error,
            disk_error: None,
            code_files: Vec::new(),
            game_warnings,
            stored_games,
            state,
            history,
            open_count: 0,
            on_disk,
            figure,
        };
        document.reload();
        document
    }

    pub fn session(&self) -> &Session {
        &self.state.session
    }

    pub fn session_mut(&mut self) -> &mut Session {
        &mut self.state.session
    }

    pub fn file(&self) -> Option<&SessionFile> {
        self.state.file.as_ref()
    }

    /// Returns the session's name, or the figure's if it has none.
    pub fn name(&self) -> &str {
        self.state.name.as_ref().unwrap_or(&self.state.session.figure)
    }

    pub fn title(&self) -> String {
        let mark = if self.has_unsaved_work() { "* (unsaved)" } else { "" };
        format!("{}{mark} - Maquette", one_line(self.name()))
    }

    pub fn figure_on_disk(&self) -> Option<&Arc<Figure>> {
        self.on_disk.as_ref()
    }

    /// Returns the figure that is drawn, which has the typed code.
    pub fn figure(&self) -> Option<&Arc<Figure>> {
        self.figure.as_ref()
    }

    pub fn draft(&self) -> Option<Draft> {
        Some(Draft::new(self.figure.as_ref()?, &self.state.session.values))
    }

    /// Reads the figure's files again. If they are the same, nothing changes.
    pub fn reload(&mut self) {
        self.reload_game();
        let session = &self.state.session;
        self.on_disk.take_if(|figure| figure.name != session.figure);
        // If the figure's knob file vanishes while it is open, that is shown as an error. The copy
        // that a take carries must not silently stand in for it.
        let is_from_folder =
            |figure: &Arc<Figure>| figure.knob_files[0].origin == FileOrigin::Folder;
        let has_vanished = session.carried.is_none()
            && self.on_disk.as_ref().is_some_and(is_from_folder)
            && !self.workbench.figure_names().contains(&session.figure);
        self.workbench = match has_vanished {
            true => self.workbench.without_carried(),
            false => self.workbench.for_session(session),
        };
        let loaded = self.workbench.figure_of(session);
        self.disk_error = loaded.as_ref().err().cloned();
        self.on_disk = loaded.ok().or(self.on_disk.take());
        self.preview_code();
    }

    /// Sets a knob. With `None`, the knob goes back to following its default.
    pub fn set(&mut self, name: &str, value: Option<Value>) {
        if let Some(figure) = &self.figure {
            figure.set(&mut self.state.session.values, name, value);
        }
    }

    /// Switches the session to `name`, which is a new copy of its figure in the workbench.
    pub fn change_to_copy(&mut self, name: &str) {
        let session = &mut self.state.session;
        session.figure = name.into();
        if let Some(carried) = &mut session.carried {
            Arc::make_mut(carried).figure.knob_files.shift_remove(name);
        }
        self.reload();
    }

    /// Drops each file that a shared session carries, if the workbench has one of the same name.
    pub fn use_folder_files(&mut self) {
        let carried = self.state.session.carried.take();
        self.state.session.carried =
            carried.and_then(|it| self.workbench.missing_from_folder(&it)).map(Arc::new);
        let link = self.state.session.settings.game.clone();
        if let Some(link) = link.filter(|link| self.workbench.game(&link.name).is_ok()) {
            self.state.session.follow(Some(link.with_game(None).carried(false)));
        }
        self.reload();
    }

    /// Sets every knob to its value in `values`, or to its default if that has none that fits.
    pub fn set_all(&mut self, values: &Values) {
        let Some(figure) = self.figure.clone() else { return };
        for (knob, value) in Draft::new(&figure, values).knobs() {
            self.set(&knob.name, Some(value.clone()).filter(|value| *value != knob.default));
        }
    }

    /// Makes the present state the only one in the history.
    pub fn clear_history(&mut self) {
        self.history = History::new(self.state.clone());
    }

    /// Ends a step of the history, if anything has changed since the last.
    pub fn record(&mut self) {
        let last = self.history.present();
        if last.serial != self.state.serial
            || !equal_ignoring_view(&last.session, &self.state.session)
        {
            self.history.record(self.state.clone());
        }
    }

    /// Whether there is a step to undo (-1) or to redo (1).
    pub fn can_go(&self, steps: isize) -> bool {
        self.history.can_go(steps)
    }

    /// Undoes (-1) or redoes (1). Within one session, the camera and the comparison stay as they
    /// are.
    pub fn go(&mut self, steps: isize) {
        self.record();
        if let Some(mut state) = self.history.go(steps) {
            if state.serial == self.state.serial {
                state.session.settings.view = self.state.session.settings.view;
                state.session.compare = self.state.session.compare;
            }
            self.state = state;
            self.reload();
        }
    }
}

fn equal_ignoring_view(a: &Session, b: &Session) -> bool {
    let without_view = |session: &Session| {
        let mut session = session.clone();
        (session.settings.view, session.compare) = (View::default(), None);
        session
    };
    without_view(a) == without_view(b)
}
