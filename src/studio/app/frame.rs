//! One frame of the studio, in the order that `app` describes.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use egui::{Panel, Ui};

use super::keys;
use super::state::Studio;
use crate::diagnostic::{Diagnostic, Severity};
use crate::session::Take;
use crate::studio::context::Context;
use crate::studio::model::{Action, Page, SubjectId};
use crate::studio::pages::figure::Scene;
use crate::studio::panels::{menu, status, takes};
use crate::studio::widgets::commands::FLIP_KEY;
use crate::studio::widgets::theme;
use crate::workbench::watch::Watcher;

/// Typed code is compiled once the typing has paused this long.
const TYPING_PAUSE: Duration = Duration::from_millis(220);

impl Studio {
    pub fn frame(&mut self, ui: &mut Ui) {
        self.poll_changes();
        self.canvas.begin_frame();
        let is_pressing = ui.input(|input| input.pointer.any_down());
        self.pictures.is_dragging = is_pressing && ui.ctx().dragged_id().is_some();
        self.pictures.moving = self.pictures.is_dragging || self.played_at.is_some();
        self.typed_ahead.hold_back(ui.ctx());
        let is_asking = self.panels.is_asking();
        let tools = self.pages.figure.viewport.tools.commands();
        let mut actions = if is_asking { Vec::new() } else { keys::take_actions(ui.ctx(), &tools) };
        let dropped = ui.input(|input| input.raw.dropped_files.clone());
        actions.extend(dropped.iter().map(|file| Action::OpenFile(file.path().into())));
        // A number that is being typed must reach its knob first, so these actions wait until the
        // panels have been shown.
        let mut deferred = Vec::new();
        if !actions.is_empty() && ui.ctx().text_edit_focused() && !self.panels.code.editor.has_focus
        {
            ui.memory_mut(|memory| memory.stop_text_input());
            deferred = std::mem::take(&mut actions);
        }
        self.apply_all(&mut actions);
        self.show_panels(ui, &mut actions);
        self.apply_all(&mut actions);
        self.show_page(ui, &mut actions);
        self.with_context(&mut actions, false, |panels, _, cx| {
            panels.dialog.take_if(|dialog| !dialog.show(ui, cx));
            panels.clip_import.take_if(|dialog| !dialog.show(ui, cx));
            panels.data_loss.take_if(|dialog| !dialog.show(ui, cx));
        });
        actions.extend(deferred);
        self.apply_all(&mut actions);
        if !is_pressing && !self.panels.sidebar.is_typing_note {
            self.document.record();
            self.save_game();
        }
        if self.pictures.end_frame() {
            ui.ctx().request_repaint();
        }
        self.recovery.keep(self.document.unsaved());
        self.last_opened.record(&self.document);
        let title = self.document.title();
        if title != self.shown_title {
            ui.ctx().send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.shown_title = title;
        }
    }

    fn poll_changes(&mut self) {
        if self.files_changed.swap(false, Relaxed) {
            self.document.reload();
            self.view.invalidate();
            self.panels.figure_picker = Default::default();
            self.panels.sidebar.wardrobe.invalidate();
            self.panels.sidebar.game = Default::default();
            self.pages.shelf.invalidate();
            self.pages.meadow.invalidate();
        }
        match self.typed_at.map(|at| TYPING_PAUSE.saturating_sub(at.elapsed())) {
            Some(Duration::ZERO) => {
                self.typed_at = None;
                self.document.preview_code();
            }
            Some(left) => self.jobs.window.request_repaint_after(left),
            None => {}
        }
        let fit_error = self.advance_fit().err();
        let unwatched = self.watcher.iter().flat_map(Watcher::problems);
        let errors = fit_error.into_iter().chain(self.recovery.errors.try_iter()).chain(unwatched);
        errors.for_each(|error| self.panels.notices.show_error(error));
    }

    fn apply_all(&mut self, actions: &mut Vec<Action>) {
        for action in actions.drain(..) {
            let carried = self.document.workbench.carried().cloned();
            if let Err(error) = self.apply(action) {
                self.panels.notices.show_error(error);
            }
            // The files that a session carries hide the folder's, so a change needs a reload.
            if self.document.workbench.carried() != carried.as_ref() {
                self.files_changed.store(true, Relaxed);
            }
            self.jobs.window.request_repaint();
        }
    }

    fn show_panels(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        self.with_context(actions, false, |panels, pages, cx| {
            let tools = &pages.figure.viewport.tools;
            let (commands, help) = (tools.commands(), tools.help(ui.ctx()));
            let strip = |panel: Panel, size, x, y| panel.exact_size(size).frame(theme::panel(x, y));
            strip(Panel::top("menu"), 32.0, 8, 5)
                .show(ui, |ui| menu::show(ui, &mut panels.figure_picker, &commands, &help, cx));
            strip(Panel::bottom("status"), 28.0, 10, 4)
                .show(ui, |ui| status::show(ui, &panels.notices.status, cx));
            if !matches!(cx.view.page, Page::Board | Page::Shelf) {
                let panel = Panel::left("knobs").frame(theme::panel(10, 8)).default_size(312.0);
                panel.size_range(250.0..=520.0).show(ui, |ui| panels.sidebar.show(ui, cx));
            }
            if matches!(cx.view.page, Page::Figure | Page::Board) {
                strip(Panel::bottom("takes"), 36.0, 10, 6)
                    .show(ui, |ui| takes::show(ui, &mut panels.figure_picker, cx));
            }
        });
    }

    fn show_page(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        self.panels.code.editor.has_focus &= self.view.shows_code && self.view.page == Page::Figure;
        self.view.read_line_up(&self.document);
        self.pages.figure.viewport.hovered_knob = self.panels.sidebar.hovered_knob.take();

        let flipped = !ui.ctx().text_edit_focused()
            && ui.input(|input| input.key_down(FLIP_KEY) && input.modifiers.is_none());
        let scene = self.with_context(actions, false, |_, _, cx| Scene::new(cx, flipped));
        let scene = scene.as_ref();
        self.play(scene);
        if self.view.page != Page::Meadow {
            self.pages.meadow.leave();
        }
        if self.view.page != Page::Vary {
            self.pages.vary.leave();
        }
        if self.view.page != Page::Study {
            self.pages.study = Default::default();
        }
        if self.view.page != Page::Cast {
            self.pages.cast = Default::default();
        }
        let mut problems = self.problems(scene);
        let is_stale = problems.iter().any(|problem| problem.severity == Severity::Error);
        problems.extend(self.failure_of_before());
        self.panels.sidebar.slow_knobs =
            scene.map(|scene| scene.after.report.pinned_knobs.clone()).unwrap_or_default();
        self.advance_study(!is_stale && scene.is_some());

        self.with_context(actions, is_stale, |panels, pages, cx| {
            let mut notice_area = ui.available_rect_before_wrap();
            match cx.view.page {
                Page::Shelf => pages.shelf.show(ui, cx),
                Page::Study => pages.study.show(ui, cx),
                Page::Cast => pages.cast.show(ui, cx),
                Page::Vary => pages.vary.show(ui, scene, cx),
                Page::Sprites => pages.sprites.show(ui, cx),
                Page::Mesh => pages.mesh.show(ui, cx),
                Page::Meadow => pages.meadow.show(ui, cx),
                Page::Board => pages.figure.show_board(ui, scene, cx),
                Page::Figure => {
                    let code = |ui: &mut Ui, cx: &mut Context| panels.code.show(ui, &problems, cx);
                    notice_area = pages.figure.show(ui, scene, code, cx);
                }
            }
            panels.notices.show(ui, notice_area, &problems, cx);
            let highlights = std::mem::take(&mut pages.figure.viewport.tools.output.highlights);
            if panels.sidebar.set_highlights(highlights) {
                ui.ctx().request_repaint();
            }
        });
    }

    /// Moves the study on. It starts only while the pictures and the page leave the renderer idle.
    fn advance_study(&mut self, figure_draws: bool) {
        let is_shown = self.view.page == Page::Study;
        let is_drawn = self.pictures.progress().finished && !self.pictures.moving;
        let is_idle = figure_draws
            && (is_drawn || (is_shown && self.view.is_playing))
            && !matches!(
                self.view.page,
                Page::Sprites | Page::Mesh | Page::Meadow | Page::Vary | Page::Cast
            );
        if let Some(draft) = self.document.draft() {
            let settings = self.view.steady_settings(&self.document);
            self.studies.advance(&self.jobs, draft, settings, is_idle, is_shown);
        }
    }

    /// Advances the animation's phase by the time since the last frame.
    fn play(&mut self, scene: Option<&Scene>) {
        let animated = scene.map(|it| &it.after).filter(|it| it.draft.is_animated());
        self.view.is_playing &= animated.is_some();
        // The other pages play clips of their own, whatever the pose is.
        let shows_pose = matches!(self.view.page, Page::Figure | Page::Board);
        let played = scene.filter(|_| self.view.is_playing && shows_pose);
        self.motion.follow(&self.jobs, played.map(Scene::drafts).unwrap_or_default());
        let moves = self.view.is_playing && (!shows_pose || self.motion.moves());
        let last = std::mem::replace(&mut self.played_at, moves.then(Instant::now));
        let phase = &mut self.document.session_mut().settings.view.phase;
        if last.is_none() {
            self.view.resting_phase = *phase;
        }
        if let Some(subject) = animated.filter(|_| moves) {
            let elapsed_s = last.map_or(0.0, |last| last.elapsed().as_secs_f32());
            let cycle_s = subject.draft.cycle_s(subject.report.layout.as_deref());
            *phase = (*phase + elapsed_s / cycle_s).rem_euclid(1.0);
            // The next picture asks for a frame. This keeps the phase going if none comes.
            let pause = last.map_or(Duration::ZERO, |_| Duration::from_millis(250));
            self.jobs.window.request_repaint_after(pause);
        }
    }

    /// Returns the errors and warnings of the figure as it stands.
    fn problems(&self, scene: Option<&Scene>) -> Vec<Diagnostic> {
        let figure = self.document.figure_on_disk();
        let mut problems = Vec::from_iter(self.document.load_error.clone());
        // The last figure's errors may be of knobs that the broken knob file has.
        let failure = self.pictures.failure(SubjectId::Now).filter(|_| problems.is_empty());
        problems.extend(failure.into_iter().flat_map(Diagnostic::each));
        problems.extend(self.view.shown_take.and_then(|index| {
            self.failure_of_take(SubjectId::Take(index), self.document.session().takes.get(index)?)
        }));
        problems.extend(figure.iter().flat_map(|figure| figure.file_warnings()));
        // During a compile, the scene's warnings are of code that has been replaced.
        let built = scene.filter(|_| !self.pictures.progress().is_building);
        problems.extend(built.iter().flat_map(|scene| scene.after.report.warnings.clone()));
        problems.extend(self.pictures.folding_warnings());
        problems.extend(self.document.game_warnings.clone());
        problems.extend(self.pages.meadow.problems());
        problems.extend(self.motion.notice());
        let mut seen = std::collections::HashSet::new();
        problems.retain(|it| {
            seen.insert((it.place.as_ref().map(ToString::to_string), it.message.clone()))
        });
        problems
    }

    fn failure_of_before(&self) -> Option<Diagnostic> {
        let failure = self.pictures.failure(SubjectId::Before)?;
        if self.pictures.failure(SubjectId::Now).as_ref() == Some(&failure) {
            return None;
        }
        match self.document.session().before_take() {
            Some(take) => self.failure_of_take(SubjectId::Before, take),
            None => self.document.load_error.is_none().then_some(failure),
        }
    }

    /// Says why a take does not draw. Its code is a copy, so the message has no place in the present files.
    fn failure_of_take(&self, id: SubjectId, take: &Take) -> Option<Diagnostic> {
        let Diagnostic { place, message, .. } = self.pictures.failure(id)?;
        let place = place.map(|place| format!(", at {place}")).unwrap_or_default();
        Some(Diagnostic::error(format!(
            "The take “{}” cannot be drawn. Its own copy of the code has an error{place}: {message}",
            take.name
        )))
    }
}

impl eframe::App for Studio {
    fn logic(&mut self, _: &egui::Context, _: &mut eframe::Frame) {
        self.confirm_quit();
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.frame(ui);
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        theme::WINDOW.to_normalized_gamma_f32()
    }
}
