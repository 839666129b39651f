//! The one place where actions are carried out.

use std::path::Path;
use std::time::Instant;

use super::state::Studio;
use crate::diagnostic::{Diagnostic, Fallible, Place};
use crate::limits;
use crate::studio::model::{Action, Command, Page};

/// Returns whether the artist means `action` for the figure that she sees, which may be a blend.
fn acts_on_the_figure_on_view(action: &Action) -> bool {
    match action {
        Action::Do(Command::TogglePage(page)) => {
            !matches!(page, Page::Figure | Page::Board | Page::Shelf)
        }
        Action::Do(command) => {
            matches!(command, Command::Save | Command::SaveAs | Command::Tool(_))
        }
        Action::SetKnob(..) | Action::Wear(_) | Action::TakeOff(_) => true,
        _ => false,
    }
}

impl Studio {
    pub fn apply(&mut self, action: Action) -> Fallible<()> {
        #[cfg(feature = "under-test")]
        if !(self.is_allowed)(&action) {
            return Ok(());
        }
        if self.needs_confirmation(&action) {
            return Ok(());
        }
        if acts_on_the_figure_on_view(&action) {
            self.adopt_blend();
        }
        // A change of the figure must be seen, so it takes any take or blend off the screen.
        if let Action::SetKnob(..)
        | Action::SetValues(_)
        | Action::Wear(_)
        | Action::TakeOff(_)
        | Action::EditShapes(_)
        | Action::AddShapes(_) = action
        {
            self.view.show_the_present();
            self.view.tinted_line = None;
        }
        match action {
            Action::Force(action) => {
                let is_quit = matches!(*action, Action::Do(Command::Quit));
                self.quitting.accepts_loss = true;
                let done = self.apply(*action);
                // A quit comes back as a request to close the window, which must not ask again.
                self.quitting.accepts_loss = is_quit;
                done?
            }
            Action::Do(command) => self.run_command(command)?,
            Action::SetKnob(knob, value) => {
                let clip_knob = self.document.figure().and_then(|it| it.clip_knob());
                if clip_knob == Some(&knob) {
                    self.view.comment = None;
                    self.keep_edited_clip_as_a_take()?;
                }
                self.document.set(&knob, value);
            }
            Action::SetValues(values) => self.document.session_mut().values = values,
            Action::EditClip(clip) => self.edit_clip(*clip),
            Action::AddClips(clips) => self.add_clips(&clips)?,
            Action::Wear(wear) => {
                if let Some(label) = self.document.wear(wear) {
                    let status = format!("{label} was in that hand, and is taken off.");
                    self.panels.notices.set_status(status);
                }
            }
            Action::TakeOff(index) => self.document.take_off(index),
            Action::MovePart(index, place) => {
                if let Some(wear) = self.document.session_mut().wears.get_mut(index) {
                    wear.at = Some(place);
                }
                self.document.reload();
            }
            Action::EditShapes(shapes) => self.document.set_shapes(shapes)?,
            Action::AddShapes(shapes) => {
                let names = self.document.add_shapes(shapes)?;
                self.select_shapes(names);
            }
            Action::SelectShapes(names) => self.select_shapes(names),
            Action::ChooseBrush(brush) => self.view.brush = brush,
            Action::Lock { knob, is_locked } => {
                let locked = &mut self.document.session_mut().settings.locked;
                locked.remove(&knob);
                locked.extend(is_locked.then_some(knob));
            }
            Action::ForgetUnusedValue(name) => {
                self.document.session_mut().values.shift_remove(&name);
            }
            Action::Settings(settings) => {
                let own = &mut self.document.session_mut().settings;
                *own = settings.with_edits_in_game(own);
            }
            Action::ChooseGame(name) => {
                self.document.choose_game(name.as_deref());
                self.view.backdrop = None;
            }
            Action::EditGame(game) => self.document.set_game(*game),
            Action::FollowSwatch { knob, swatch: Some(swatch) } => {
                self.document.session_mut().follow_swatch(&knob, &swatch)?
            }
            Action::FollowSwatch { knob, swatch: None } => {
                self.document.session_mut().settings.follows.shift_remove(&knob);
            }
            Action::AddBackdrop(backdrop) => self.add_backdrop(backdrop)?,
            Action::ShowBackdrop(index) => self.view.backdrop = index,
            Action::ShowComment(index) if self.view.comment == Some(index) => {
                self.view.comment = None
            }
            Action::ShowComment(index) => self.show_comment(index),
            Action::DeleteComment(index) => {
                let comments = &mut self.document.session_mut().comments;
                comments.drain(index.min(comments.len())..comments.len().min(index + 1));
                self.view.comment = None;
            }
            Action::Note(note) => self.document.session_mut().note = note,
            Action::OpenFigure(name) => self.switch(|document| document.open_figure(&name)),
            Action::OpenSession(name) => self.open_session(&name)?,
            Action::OpenLinedUp(name) => self.open_lined_up(&name)?,
            Action::OpenInCast(name) => self.open_in_cast(&name)?,
            Action::OpenFile(path) => self.open_file(&path)?,
            Action::Duplicate(name) => self.duplicate(&name)?,
            Action::Trash(name) => self.trash(&name)?,
            Action::Ask(question) => self.ask(question),
            Action::Answer { question, text, sure } => self.answer(question, text, sure),
            Action::ShowTake(index) => {
                let takes = self.document.session().takes.len();
                let again = index == self.view.shown_take;
                self.view.shown_take = index.filter(|&index| index < takes && !again);
            }
            Action::WorkFromTake(index) => self.work_from_take(index),
            Action::DeleteTake(index) => {
                let session = self.document.session_mut();
                if index < session.takes.len() {
                    let take = session.takes.remove(index);
                    session.before.take_if(|before| *before == take.name);
                }
                self.view.shown_take = None;
            }
            Action::SetBefore(before) => self.set_before(before)?,
            Action::Compare(comparing) => self.compare(comparing),
            Action::Blend(share) => {
                (self.view.shown_take, self.view.blend) = (None, (share < 1.0).then_some(share))
            }
            Action::Scrub(phase) => {
                self.view.is_playing = false;
                self.document.session_mut().settings.view.phase = phase;
            }
            Action::CancelFit => self.fitting = None,
            Action::KeepBlend => self.keep_blend(),
            Action::LineUp(members) if members.len() > limits::LINE_UP => {
                let most = limits::LINE_UP;
                return Err(Diagnostic::error(format!("A line-up has room for {most}.")));
            }
            Action::LineUp(members) => self.document.session_mut().line_up = members,
            Action::Restore(path) => self.restore(&path),
            Action::Discard(path) => self.recovery.delete_orphan(&path),
            Action::GoTo(place) => self.go_to(&place)?,
            Action::OpenInEditor(path) => open_in_editor(&path)?,
            Action::EditSource { path, text } => {
                self.view.tinted_line = None;
                if !self.document.type_code(&path, &text) {
                    self.typed_at = Some(Instant::now());
                }
            }
            Action::ListSource { figure, source } => self.list_source(&figure, &source)?,
            Action::PickSpot(spot) => (self.view.picked, self.view.tinted_line) = (spot, None),
            Action::RetraceSpot(spot) => self.view.picked = self.view.picked.take().and(Some(spot)),
            Action::TintLine(line) => self.view.tinted_line = Some(line),
            Action::ToggleTint => self.view.hides_tint ^= true,
            Action::ResolveConflict { path, keep_typed } => {
                match self.document.code_file_at(&path).filter(|_| keep_typed).cloned() {
                    Some(file) => self.document.code.overrule(&path, &file.stored.file.text),
                    None => self.document.code.discard(&path),
                }
                self.document.preview_code();
            }
        }
        self.document.session_mut().release_recolored_knobs();
        Ok(())
    }

    fn go_to(&mut self, place: &Place) -> Fallible<()> {
        if !self.panels.code.go_to(place, &self.document) {
            return self.apply(Action::OpenInEditor(Path::new(&place.file).into()));
        }
        (self.view.page, self.view.shows_code) = (Page::Figure, true);
        Ok(())
    }
}

fn open_in_editor(path: &Path) -> Fallible<()> {
    let place = Place::from_path(path);
    // A canonical path will not do: on Windows it begins with `\\?\`, which many programs refuse.
    let found = path.metadata().and_then(|_| std::path::absolute(path));
    let found = found.map_err(|why| place.error(format!("This file cannot be opened: {why}.")))?;
    let advice = "The system has no editor for this kind of file. Open it in yours; saving there \
                  reloads it.";
    open::that_detached(found).map_err(|_| place.error(advice))
}
