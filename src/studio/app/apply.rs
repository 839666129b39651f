//! The one place where what the artist asks for is carried out.

use std::path::Path;
use std::time::Instant;

use super::state::Studio;
use crate::diagnostic::{Diagnostic, Fallible, Place};
use crate::draft::{Draft, Origin};
use crate::limits;
use crate::session::{Comparing, Mode};
use crate::studio::model::{Action, Before, Command, Export, Page, Question, Tool};
use crate::studio::panels::code::Shown;
use crate::view::Angles;

impl Studio {
    pub fn apply(&mut self, action: Action) -> Fallible<()> {
        if !(self.is_allowed)(&action) || self.holds_back(&action) {
            return Ok(());
        }
        match action {
            Action::Regardless(action) => {
                let is_quit = matches!(*action, Action::Do(Command::Quit));
                self.leaving.is_sure = true;
                let done = self.apply(*action);
                self.leaving.is_sure = is_quit;
                done?
            }
            Action::Do(command) => self.command(command)?,
            Action::Turn { knob, value } => {
                self.view.show_the_present();
                self.document.set(&knob, value);
            }
            Action::SetValues(values) => {
                self.view.show_the_present();
                self.document.session_mut().values = values;
            }
            Action::Wear(wear) => {
                self.view.show_the_present();
                if let Some(label) = self.document.wear(wear) {
                    self.panels.notices.say(format!("{label} was in that hand, and is taken off."));
                }
            }
            Action::TakeOff(index) => {
                self.view.show_the_present();
                self.document.take_off(index);
            }
            Action::MovePart { index, to } => {
                if let Some(wear) = self.document.session_mut().wears.get_mut(index) {
                    wear.at = Some(to);
                }
                self.document.reload();
            }
            Action::Lock { knob, is_locked } => {
                let locked = &mut self.document.session_mut().settings.locked;
                locked.remove(&knob);
                locked.extend(is_locked.then_some(knob));
            }
            Action::ForgetStray(name) => {
                drop(self.document.session_mut().values.shift_remove(&name))
            }
            Action::Settings(settings) => self.document.session_mut().settings = *settings,
            Action::Note(note) => self.document.session_mut().note = note,
            Action::OpenFigure(name) => self.switch(|document| document.open_figure(&name)),
            Action::OpenSession(name) => self.open_session(&name)?,
            Action::OpenLinedUp(name) => self.open_lined_up(&name)?,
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
            Action::KeepBlend => {
                if let Some(blended) = self.view.working_draft(&self.document) {
                    self.document.set_all(&blended.values());
                }
                self.view.blend = None;
            }
            Action::LineUp(members) if members.len() > limits::LINE_UP => {
                return Err(Diagnostic::error(format!(
                    "A line-up has room for {}.",
                    limits::LINE_UP
                )));
            }
            Action::LineUp(members) => self.document.session_mut().line_up = members,
            Action::Restore(path) => self.restore(&path),
            Action::Discard(path) => self.recovery.absorb(&path),
            Action::GoTo(place) => self.go_to(&place)?,
            Action::OpenInEditor(path) => open_in_editor(&path)?,
            Action::Type { path, text } => {
                if let Some(on_disk) = self.text_on_disk(&path) {
                    self.document.code.set(&path, &on_disk, &text);
                    self.typed_at = (!self.document.preview_numbers()).then(Instant::now);
                }
            }
            Action::Resolve { path, keep_typed } => {
                match self.text_on_disk(&path).filter(|_| keep_typed) {
                    Some(on_disk) => self.document.code.overrule(&path, &on_disk),
                    None => self.document.code.discard(&path),
                }
                self.document.preview_code();
            }
        }
        Ok(())
    }

    fn command(&mut self, command: Command) -> Fallible<()> {
        let page = |page| if self.view.page == page { Page::Figure } else { page };
        let Comparing { is_on, mode } = self.document.session().comparing();
        match command {
            Command::NewFigure => self.ask(Question::NewFigure),
            Command::CopyFigure => self.ask(Question::CopyFigure),
            Command::Open => self.ask(Question::Open),
            Command::Save => self.save()?,
            Command::SaveAs => self.ask(Question::SaveAs),
            Command::Revert => self.revert(),
            Command::Share => self.ask(Question::Share),
            Command::UseFolderFiles => {
                self.document.use_folder_files();
                self.panels.notices.say(
                    "The session now follows this folder's files, and keeps any that the folder lacks.",
                );
            }
            Command::Reference => self.ask(Question::Reference),
            Command::MakeDefaults => self.make_defaults()?,
            Command::MakeKnob => {
                let chosen = self.panels.code.chosen.clone().filter(|_| self.view.shows_code);
                let advice =
                    "First click a number, such as 0.5, in the code of a figure of your own.";
                self.ask(Question::NewKnob(chosen.ok_or_else(|| Diagnostic::error(advice))?))
            }
            Command::ExportBoard => self.ask(Question::Export(Export::Board)),
            Command::ExportComparison => self.ask(Question::Export(Export::Comparison)),
            Command::ExportShader(form) => self.ask(Question::Export(Export::Shader(form))),
            Command::Mesh => self.view.page = page(Page::Mesh),
            Command::CopySheet => {
                self.start_export(if is_on { Export::Comparison } else { Export::Board }, None)?;
            }
            Command::Cancel => {
                self.exports.cancel();
                (self.leaving, self.fitting) = Default::default();
                self.studies.cancel();
            }
            Command::Quit => self.jobs.window.send_viewport_cmd(egui::ViewportCommand::Close),
            Command::Undo => self.go(-1),
            Command::Redo => self.go(1),
            Command::ResetAll => self.document.set_all(&[].into()),
            Command::Search if self.view.page == Page::Shelf => self.pages.shelf.start_search(),
            Command::Search if self.panels.code.has_focus => self.panels.code.search.open(),
            Command::Search => self.panels.sidebar.start_search(),
            Command::Front => self.turn_to(0.0),
            Command::Side => self.turn_to(90.0),
            Command::Rear => self.turn_to(180.0),
            Command::ThreeQuarter => self.turn_to(35.0),
            Command::Blueprint => {
                let was_on = self.view.is_blueprint(&self.document.session().settings.view);
                self.turn_to(90.0);
                self.view.wants_blueprint = !was_on;
            }
            Command::ShowRig => self.view.shows_rig ^= true,
            Command::Play => self.view.is_playing ^= true,
            Command::Grab => self.take_up(Tool::Grab),
            Command::Ruler => {
                self.reference()?;
                self.take_up(Tool::Ruler)
            }
            Command::FitToPicture => self.start_fit()?,
            Command::Vary => self.view.page = page(Page::Vary),
            Command::ClearLineUp => self.document.session_mut().line_up.clear(),
            Command::Frame => {
                let view = &mut self.document.session_mut().settings.view;
                (view.zoom, view.pan_m) = (1.0, [0.0; 3]);
                self.pages.figure.refit();
            }
            Command::WholeWindowBoard => self.view.page = page(Page::Board),
            Command::Sprites => self.view.page = page(Page::Sprites),
            Command::Ladder => self.view.shows_ladder ^= true,
            Command::Meadow => self.view.page = page(Page::Meadow),
            Command::Shelf => self.view.page = page(Page::Shelf),
            Command::Study => self.view.page = page(Page::Study),
            Command::Code | Command::Generated => {
                self.panels.code.toggle(&mut self.view, command == Command::Generated)
            }
            Command::KeepTake => drop(self.keep_take("take")?),
            Command::PinBefore => {
                let name = self.keep_take("pinned")?;
                self.set_before(Before::Take(name))?;
            }
            Command::ToggleCompare => self.compare(Comparing { is_on: !is_on, mode }),
            Command::NextMode => {
                let next = Mode::ALL[(mode as usize + usize::from(is_on)) % Mode::ALL.len()];
                self.compare(Comparing { is_on: true, mode: next });
            }
            Command::AllTakes => self.view.all_takes ^= true,
        }
        Ok(())
    }

    /// Or puts it down, if it is in the hand.
    fn take_up(&mut self, tool: Tool) {
        let is_held = self.view.tool == tool && self.view.page == Page::Figure;
        (self.view.tool, self.view.page) = (if is_held { Tool::Orbit } else { tool }, Page::Figure);
        self.view.is_playing &= is_held;
        self.view.show_the_present();
    }

    fn compare(&mut self, comparing: Comparing) {
        self.document.session_mut().compare = Some(comparing);
    }

    fn go(&mut self, steps: isize) {
        self.view.show_the_present();
        let name = self.document.name().to_owned();
        self.document.go(steps);
        if name != self.document.name() {
            self.pages.figure.refit();
        }
    }

    fn turn_to(&mut self, yaw_deg: f32) {
        self.view.wants_blueprint = false;
        self.document.session_mut().settings.view.turn_to(Angles { yaw_deg, pitch_deg: 0.0 });
    }

    fn keep_take(&mut self, stem: &str) -> Fallible<String> {
        self.document.preview_code();
        let draft = self.view.working_draft(&self.document).map_or_else(|| self.draft(), Ok)?;
        let session = self.document.session_mut();
        let numbered = format!("{stem} {}", session.takes.len() + 1);
        let name = session.keep(if stem == "take" { &numbered } else { stem }, &draft);
        self.panels.notices.say(format!("Kept “{name}”. Right-click a take to rename it."));
        Ok(name)
    }

    fn set_before(&mut self, before: Before) -> Fallible<()> {
        // Another session becomes a take, so that the comparison is saved whole with this one.
        let name = match before {
            Before::Defaults => None,
            Before::Take(name) => Some(name),
            Before::Session(name) => {
                let other = self.document.workbench.session(&name)?;
                let session = self.document.session_mut();
                let kept = session
                    .takes
                    .iter()
                    .find(|take| take.name == name && take.draft == other.draft);
                Some(
                    kept.map(|take| take.name.clone())
                        .unwrap_or_else(|| session.keep(&name, &other.draft)),
                )
            }
        };
        self.document.session_mut().before = name;
        self.compare(Comparing { is_on: true, ..self.document.session().comparing() });
        Ok(())
    }

    /// Takes the take's values, and its code as unsaved text wherever there is a file for that.
    fn work_from_take(&mut self, index: usize) {
        let Some(take) = self.document.session().takes.get(index).cloned() else { return };
        self.view.show_the_present();
        let (session, kept) = (self.document.session_mut(), &take.draft.figure);
        if (&kept.name, &kept.outfit.added) != (&session.figure, &session.wears) {
            (session.figure, session.wears) = (kept.name.clone(), kept.outfit.added.clone());
            self.document.reload();
        }
        let differs =
            |draft: &Draft| !crate::draft::changes::source_changes(draft, &take.draft).is_empty();
        if let Some(present) =
            self.document.draft().filter(|draft| differs(draft) && !self.document.code.is_empty())
        {
            self.document.session_mut().keep("unsaved code", &present);
        }
        let sources =
            self.document.figure_on_disk().map(|figure| figure.sources.clone()).unwrap_or_default();
        for (path, on_disk) in sources.iter().filter(|(_, source)| source.origin == Origin::Folder)
        {
            if let Some(kept) = take.draft.figure.sources.get(path) {
                let path = self.document.workbench.source_path(path);
                self.document.code.set(&path, &on_disk.file.text, &kept.file.text);
            }
        }
        self.document.preview_code();
        self.document.set_all(&take.draft.values());
        let code = match self.document.draft() {
            Some(draft) if differs(&draft) => {
                " Its code differs in files that cannot be edited here, and stays in the take."
            }
            _ if !self.document.code.is_empty() => " Its code is in the code pane, unsaved.",
            _ => "",
        };
        self.panels.notices.say(format!("Working from “{}”.{code}", take.name));
    }

    pub(super) fn make_defaults(&mut self) -> Fallible<()> {
        let draft = self.draft()?;
        if draft.figure.knob_files[0].origin != Origin::Folder {
            self.ask(Question::CopyForDefaults);
            return Ok(());
        }
        let (changed, report) = self.document.workbench.make_defaults(&draft)?;
        self.document.reload();
        let message = format!("Defaults changed in {}: {changed}.", draft.figure.place());
        self.panels.notices.say_written(message, report);
        Ok(())
    }

    fn text_on_disk(&self, path: &Path) -> Option<std::sync::Arc<str>> {
        let mut sources = self.document.figure_on_disk()?.sources.iter();
        let (_, source) =
            sources.find(|(source, _)| self.document.workbench.source_path(source) == path)?;
        Some(source.file.text.clone())
    }

    fn go_to(&mut self, place: &Place) -> Fallible<()> {
        let mut sources =
            self.document.figure_on_disk().into_iter().flat_map(|figure| &figure.sources);
        match sources.find(|(_, source)| source.file.label == place.file) {
            Some((path, _)) => {
                self.panels.code.go_to(Shown::Source(path.clone()), place.position.clone());
                (self.view.page, self.view.shows_code) = (Page::Figure, true);
                Ok(())
            }
            None => self.apply(Action::OpenInEditor(Path::new(&place.file).into())),
        }
    }
}

fn open_in_editor(path: &Path) -> Fallible<()> {
    let place = Place::of_path(path);
    // Not the canonical path: on Windows that begins with `\\?\`, which many programs refuse.
    let found = path
        .metadata()
        .and_then(|_| std::path::absolute(path))
        .map_err(|cause| place.error(format!("This file cannot be opened: {cause}.")))?;
    open::that_detached(found).map_err(|_| place.error("The system has no editor for this kind of file. Open it in yours; saving there reloads it."))
}
