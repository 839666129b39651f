//! The open session, the figure that it is for, and whether it differs from what was last written.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use super::history::History;
use super::{Chosen, Edits, Unsaved, is_same_place};
use crate::diagnostic::{Diagnostic, Fallible, Logged, Place};
use crate::draft::{Draft, Figure, Origin, Piece};
use crate::knob::wearing::Wear;
use crate::knob::{self, Value, Values};
use crate::session::Session;
use crate::text::one_line;
use crate::view::View;
use crate::workbench::{NewKnob, Purpose, SessionFile, Subject, Workbench, WriteReport};

/// What the studio opens on.
pub enum Start {
    /// The folder's unsaved work, else what was last open, else its first figure.
    Anything,
    /// This figure, even while its files are broken, or unsaved work on it.
    Figure(String),
    /// This session, or unsaved work on it.
    Session(Box<Subject>),
    Exactly(Box<Subject>),
}

impl Start {
    pub fn of(workbench: &Workbench, subject: Option<&str>) -> Fallible<Self> {
        Ok(match subject {
            None => Self::Anything,
            Some(name) if workbench.means_figure(name) => Self::Figure(name.into()),
            Some(name) => Self::Session(Box::new(workbench.subject(name)?)),
        })
    }
}

/// One state of the history.
#[derive(Clone)]
struct Work {
    /// Counts the sessions opened, so that a save can reach the earlier states of the same one.
    opening: u64,
    session: Session,
    name: Option<String>,
    file: Option<SessionFile>,
    saved: Session,
}

pub struct Document {
    pub workbench: Workbench,
    pub code: Edits,
    /// Why the figure's files cannot be loaded. The last figure that could is still drawn.
    pub load_error: Option<Diagnostic>,
    work: Work,
    history: History<Work>,
    openings: u64,
    on_disk: Option<Arc<Figure>>,
    /// With unsaved code in place.
    figure: Option<Arc<Figure>>,
}

impl Document {
    pub fn new(workbench: Workbench, figure: &str) -> Self {
        let session = Session::of_figure(figure);
        let work = Work { opening: 0, saved: session.clone(), session, name: None, file: None };
        let history = History::new(work.clone());
        let (code, load_error, on_disk, figure) = Default::default();
        let mut document =
            Self { workbench, code, load_error, work, history, openings: 0, on_disk, figure };
        document.reload();
        document
    }

    pub fn session(&self) -> &Session {
        &self.work.session
    }

    pub fn session_mut(&mut self) -> &mut Session {
        &mut self.work.session
    }

    pub fn file(&self) -> Option<&SessionFile> {
        self.work.file.as_ref()
    }

    /// The session's name, else the figure's.
    pub fn name(&self) -> &str {
        self.work.name.as_ref().unwrap_or(&self.work.session.figure)
    }

    pub fn title(&self) -> String {
        let mark = if self.has_unsaved_work() { "* (unsaved)" } else { "" };
        format!("{}{mark} - Maquette", one_line(self.name()))
    }

    pub fn figure_on_disk(&self) -> Option<&Arc<Figure>> {
        self.on_disk.as_ref()
    }

    pub fn draft(&self) -> Option<Draft> {
        Some(Draft::new(self.figure.as_ref()?, &self.work.session.values))
    }

    /// Reads the figure's files again. If they are the same, nothing changes.
    pub fn reload(&mut self) {
        let session = &self.work.session;
        self.on_disk.take_if(|figure| figure.name != session.figure);
        // A knob file that vanishes while its figure is open is an error, and no take stands in for it.
        let is_from_folder = |figure: &Arc<Figure>| figure.knob_files[0].origin == Origin::Folder;
        let has_vanished = session.carried.is_none()
            && self.on_disk.as_ref().is_some_and(is_from_folder)
            && !self.workbench.figure_names().contains(&session.figure);
        self.workbench = match has_vanished {
            true => self.workbench.without_carried(),
            false => self.workbench.for_session(session),
        };
        let loaded = self.workbench.dressed(&session.figure, &session.wears);
        self.load_error = loaded.as_ref().err().cloned();
        self.on_disk = loaded.ok().or(self.on_disk.take());
        self.preview_code();
    }

    /// Brings the figure up to date with what has been typed.
    pub fn preview_code(&mut self) {
        let figure = self.on_disk.as_ref().map(|figure| self.code.over(figure, &self.workbench));
        if figure != self.figure {
            self.figure = figure;
        }
    }

    /// The same, if only numbers have changed, since those compile nothing. Returns whether it did.
    pub fn preview_numbers(&mut self) -> bool {
        let typed = self.on_disk.as_ref().map(|figure| self.code.over(figure, &self.workbench));
        let is_like = typed.zip(self.figure.as_ref()).is_some_and(|(new, old)| new.is_like(old));
        if is_like {
            self.preview_code();
        }
        is_like
    }

    /// Writes what has been typed in that source too. Returns the knob file that it changed.
    pub fn make_knob(&mut self, name: &str, chosen: &Chosen) -> Fallible<(Place, WriteReport)> {
        let Chosen { source, text, literal } = chosen;
        let path = self.workbench.source_path(source);
        let is_as_shown = |figure: &&Arc<Figure>| {
            figure.sources.get(source).map(|own| &own.file.text).is_some_and(|on_disk| {
                self.code.text(&path).unwrap_or(on_disk) == text
                    && !self.code.conflicts(&path, on_disk)
            })
        };
        let figure = self.on_disk.as_ref().filter(is_as_shown).ok_or_else(|| {
            Place::of_path(&path)
                .error("This file has changed on disk. Look at it in the code pane first.")
        })?;
        let written = self
            .workbench
            .make_knob(figure.piece_with(source), &NewKnob { name, source, text, literal })?;
        self.code.discard(&path);
        self.reload();
        Ok(written)
    }

    /// With `None`, the knob goes back to following its default.
    pub fn set(&mut self, name: &str, value: Option<Value>) {
        if let Some(figure) = &self.figure {
            figure.set(&mut self.work.session.values, name, value);
        }
    }

    /// A hand holds one thing, so a held part takes the place of another. Returns that one's label.
    pub fn wear(&mut self, wear: Wear) -> Option<String> {
        let index = self.work.session.wears.len();
        self.work.session.wears.push(wear);
        self.reload();
        let figure = self.figure.clone()?;
        let is_held =
            |piece: &&Piece| piece.figure.settings.worn.as_ref().is_some_and(|worn| worn.held);
        let mut held = figure.outfit.pieces.iter().filter(is_held);
        let new = held.clone().find(|piece| piece.added == Some(index))?;
        let old = held.find(|old| {
            old.added.is_some() && old.at == new.at && old.figure.name != new.figure.name
        })?;
        self.take_off(old.added?);
        Some(old.label.clone())
    }

    /// `index` is among what the session wears. What the session holds for that part's knobs goes too.
    /// The other parts keep their values and locks, though a second axe is now the first.
    pub fn take_off(&mut self, index: usize) {
        let Some(old) = self.figure.clone().filter(|_| index < self.work.session.wears.len())
        else {
            return;
        };
        let pieces = &old.outfit.pieces;
        let first =
            pieces.iter().position(|piece| piece.added == Some(index)).unwrap_or(pieces.len());
        let its_own =
            pieces.iter().skip(first + 1).take_while(|piece| piece.added.is_none()).count();
        self.work.session.wears.remove(index);
        self.reload();
        let Some(new) = self.figure.clone() else { return };
        let later = pieces.iter().skip(first + 1 + its_own).flat_map(|piece| piece.knobs());
        let now = new.outfit.pieces.iter().skip(first).flat_map(|piece| piece.knobs());
        let moved: HashMap<usize, usize> = later.zip(now).collect();
        let first_knob = pieces.get(first).map_or(usize::MAX, |piece| piece.first_knob);
        self.work.session.rename_knobs(|name| match knob::find(&old.knobs, name) {
            Some(index) if index >= first_knob => Some(new.knobs[*moved.get(&index)?].name.clone()),
            _ => Some(name.into()),
        });
    }

    /// Goes on with the folder's copy of the figure, under its new name.
    pub fn change_to_copy(&mut self, name: &str) {
        let session = &mut self.work.session;
        session.figure = name.into();
        if let Some(carried) = &mut session.carried {
            Arc::make_mut(carried).figure.knob_files.shift_remove(name);
        }
        self.reload();
    }

    /// Lets go of each file that a shared session carries, if this folder has one of its name.
    pub fn use_folder_files(&mut self) {
        let carried = self.work.session.carried.take();
        self.work.session.carried =
            carried.and_then(|it| self.workbench.lacking_of(&it)).map(Arc::new);
        self.reload();
    }

    /// Takes the values that fit this figure's knobs.
    pub fn set_all(&mut self, values: &Values) {
        let Some(figure) = self.figure.clone() else { return };
        for (knob, value) in Draft::new(&figure, values).knobs() {
            self.set(&knob.name, Some(value.clone()).filter(|value| *value != knob.default));
        }
    }

    fn completed(&self, session: &Session) -> Session {
        let figure = self.figure.as_ref();
        figure.map_or_else(
            || session.clone(),
            |figure| session.completed(&Draft::new(figure, &session.values)),
        )
    }

    /// Turning the view is not work, and nor is comparing.
    pub fn has_unsaved_session(&self) -> bool {
        let [now, saved] = [&self.work.session, &self.work.saved];
        now != saved && !same_but_for_view(&self.completed(now), &self.completed(saved))
    }

    pub fn has_unsaved_work(&self) -> bool {
        !self.code.is_empty() || self.has_unsaved_session()
    }

    pub fn unsaved(&self) -> Option<Unsaved> {
        self.has_unsaved_work().then(|| Unsaved {
            session: self.work.session.clone(),
            name: self.work.name.clone(),
            file: self.work.file.clone(),
            code: self.code.clone(),
        })
    }

    pub fn open_figure(&mut self, name: &str) {
        let session = Session::of_figure(name);
        self.begin(Work { opening: 0, saved: session.clone(), session, name: None, file: None });
    }

    /// `as_stored` says whether the subject is just what its file holds.
    pub fn open(&mut self, subject: Subject, as_stored: bool) {
        let name = (subject.label != subject.session.figure).then(|| subject.caption());
        let Subject { session, file, .. } = subject;
        let mut stored = self.stored(file.as_ref(), &session.figure);
        // A take's files are labelled with the session's path, as that was spelt when it was read.
        if as_stored && file.is_some() {
            stored.takes.clone_from(&session.takes);
        }
        let saved = if as_stored && file.is_none() { session.clone() } else { stored };
        self.begin(Work { opening: 0, session, name, file, saved });
    }

    pub fn restore(&mut self, unsaved: Unsaved) {
        let Unsaved { session, name, file, code } = unsaved;
        self.code = code.spelt_within(self.workbench.root());
        let saved = self.stored(file.as_ref(), &session.figure);
        self.begin(Work { opening: 0, session, name, file, saved });
    }

    /// Keeps the code that was typed for the last figure, where this one shares it. Returns whether
    /// it all stays.
    pub fn carry_over(&mut self, typed: Edits) -> bool {
        let sources = self.on_disk.iter().flat_map(|figure| figure.sources.keys());
        let is_all =
            self.code.adopt(typed, sources.map(|source| self.workbench.source_path(source)));
        self.preview_code();
        is_all
    }

    fn stored(&self, file: Option<&SessionFile>, figure: &str) -> Session {
        file.and_then(|file| file.read().or_log("read the saved session"))
            .unwrap_or_else(|| Session::of_figure(figure))
    }

    fn begin(&mut self, work: Work) {
        self.record();
        self.openings += 1;
        self.work = Work { opening: self.openings, ..work };
        self.reload();
    }

    /// Goes back to what was last written, as a step that can be undone.
    pub fn revert(&mut self) {
        (self.work.session, self.code) = (self.work.saved.clone(), Edits::default());
        self.reload();
    }

    /// Forgets how the studio got to its first state.
    pub fn start_history(&mut self) {
        self.history = History::new(self.work.clone());
    }

    pub fn save_as(&mut self, path: &Path) -> Fallible<WriteReport> {
        let saved = self.completed(&self.work.session);
        let purpose = if self.is_own_file(path) { Purpose::Revision } else { Purpose::SaveAs };
        let (file, report) = self.workbench.write_session(path, &saved, purpose)?;
        self.rebind(Some(file), saved);
        Ok(report)
    }

    /// Whether `path` is the open session's file, and nothing else has written it.
    pub fn is_own_file(&self, path: &Path) -> bool {
        self.file().is_some_and(|file| is_same_place(&file.path, path) && !file.changed_on_disk())
    }

    /// Follows the session's file to its new name.
    pub fn moved_to(&mut self, file: SessionFile) {
        self.rebind(Some(file), self.work.saved.clone());
    }

    /// Follows another session to its new name, in every state of the history.
    pub fn follow_rename(&mut self, old: &str, new: &str) {
        for work in self.history.states_mut().iter_mut().chain([&mut self.work]) {
            work.session.follow_rename(old, new);
            work.saved.follow_rename(old, new);
        }
    }

    /// The session's file is gone, so all of it is unsaved work.
    pub fn lose_file(&mut self) {
        self.rebind(None, Session::of_figure(&self.work.session.figure));
    }

    fn rebind(&mut self, file: Option<SessionFile>, saved: Session) {
        let stem = file.as_ref().and_then(|file| file.path.file_stem());
        let name = stem.map(|stem| stem.to_string_lossy().into_owned()).or(self.work.name.clone());
        let opening = self.work.opening;
        for work in self.history.states_mut().iter_mut().chain([&mut self.work]) {
            if work.opening == opening {
                (work.name, work.file, work.saved) = (name.clone(), file.clone(), saved.clone());
            }
        }
    }

    /// Ends a step of the history, if anything has changed since the last.
    pub fn record(&mut self) {
        let last = self.history.present();
        if last.opening != self.work.opening
            || !same_but_for_view(&last.session, &self.work.session)
        {
            self.history.record(self.work.clone());
        }
    }

    pub fn can_go(&self, steps: isize) -> bool {
        self.history.can_go(steps)
    }

    /// Undo is -1, and redo 1. Within one session the camera stays where it is.
    pub fn go(&mut self, steps: isize) {
        self.record();
        if let Some(mut work) = self.history.go(steps) {
            if work.opening == self.work.opening {
                work.session.settings.view = self.work.session.settings.view;
                work.session.compare = self.work.session.compare;
            }
            self.work = work;
            self.reload();
        }
    }
}

fn same_but_for_view(a: &Session, b: &Session) -> bool {
    let without_view = |session: &Session| {
        let mut session = session.clone();
        (session.settings.view, session.compare) = (View::default(), None);
        session
    };
    without_view(a) == without_view(b)
}
