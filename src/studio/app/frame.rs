//! The order of one frame.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use egui::{Panel, Ui};

use super::keys;
use super::state::Studio;
use crate::diagnostic::{Diagnostic, Severity};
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
        self.take_in_news();
        self.canvas.begin_frame();
        let is_pressing = ui.input(|input| input.pointer.any_down());
        self.pictures.is_dragging = is_pressing && ui.ctx().dragged_id().is_some();
        self.pictures.moving = self.pictures.is_dragging || self.played_at.is_some();
        self.typed_ahead.hold_back(ui.ctx());
        let is_asking = self.panels.dialog.is_some() || self.panels.last_chance.is_some();
        let mut actions = if is_asking { Vec::new() } else { keys::from_keys(ui.ctx()) };
        ui.input(|input| {
            actions.extend(
                input.raw.dropped_files.iter().map(|file| Action::OpenFile(file.path().into())),
            );
        });
        // A number that is being typed is taken before the key's command sees the knobs.
        let mut deferred = Vec::new();
        if !actions.is_empty() && ui.ctx().text_edit_focused() && !self.panels.code.has_focus {
            ui.memory_mut(|memory| memory.stop_text_input());
            deferred = std::mem::take(&mut actions);
        }
        self.apply_all(&mut actions);
        self.lay_out(ui, &mut actions);
        self.lend(&mut actions, false, |panels, _, cx| {
            panels.dialog.take_if(|dialog| !dialog.show(ui, cx));
            panels.last_chance.take_if(|question| !question.show(ui, cx));
        });
        actions.extend(deferred);
        self.apply_all(&mut actions);
        if !is_pressing && !self.panels.sidebar.is_typing_note {
            self.document.record();
        }
        if self.pictures.end_frame() {
            ui.ctx().request_repaint();
        }
        self.recovery.keep(self.document.unsaved());
        self.last_opened.note(&self.document);
        let title = self.document.title();
        if title != self.shown_title {
            ui.ctx().send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.shown_title = title;
        }
    }

    fn take_in_news(&mut self) {
        if self.files_changed.swap(false, Relaxed) {
            self.document.reload();
            self.view.forget_files();
            self.panels.figure_picker.forget();
            self.panels.sidebar.wardrobe.forget();
            self.pages.shelf.forget();
            self.pages.meadow.reload();
        }
        match self.typed_at.map(|at| TYPING_PAUSE.saturating_sub(at.elapsed())) {
            Some(Duration::ZERO) => {
                self.typed_at = None;
                self.document.preview_code();
            }
            Some(left) => self.jobs.window.request_repaint_after(left),
            None => {}
        }
        if let Err(error) = self.advance_fit() {
            self.panels.notices.complain(error);
        }
        let unwatched = self.watcher.iter().flat_map(Watcher::problems);
        self.recovery
            .errors
            .try_iter()
            .chain(unwatched)
            .for_each(|error| self.panels.notices.complain(error));
    }

    fn apply_all(&mut self, actions: &mut Vec<Action>) {
        for action in actions.drain(..) {
            let carried = self.document.workbench.carried().cloned();
            if let Err(error) = self.apply(action) {
                self.panels.notices.complain(error);
            }
            // The files that a session brings along take the place of the folder's.
            if self.document.workbench.carried() != carried.as_ref() {
                self.files_changed.store(true, Relaxed);
            }
            self.jobs.window.request_repaint();
        }
    }

    fn lay_out(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        // The knobs come before the scene is built, so that a drag reaches this frame's pictures.
        self.lend(actions, false, |panels, _, cx| {
            let strip = |panel: Panel, size, x, y| panel.exact_size(size).frame(theme::panel(x, y));
            strip(Panel::top("menu"), 32.0, 8, 5)
                .show(ui, |ui| menu::show(ui, &mut panels.figure_picker, cx));
            strip(Panel::bottom("status"), 28.0, 10, 4)
                .show(ui, |ui| status::show(ui, &panels.notices.said, cx));
            if !matches!(cx.view.page, Page::Board | Page::Shelf) {
                let panel = Panel::left("knobs").frame(theme::panel(10, 8)).default_size(312.0);
                panel.size_range(250.0..=520.0).show(ui, |ui| panels.sidebar.show(ui, cx));
            }
            if matches!(cx.view.page, Page::Figure | Page::Board) {
                strip(Panel::bottom("takes"), 36.0, 10, 6).show(ui, |ui| takes::show(ui, cx));
            }
        });
        self.apply_all(actions);
        self.panels.code.has_focus &= self.view.shows_code && self.view.page == Page::Figure;
        self.view.follow_line_up(&self.document);
        self.pages.figure.grab_tool().pointed_knob = self.panels.sidebar.pointed_knob.take();

        let flipped = !ui.ctx().text_edit_focused()
            && ui.input(|input| input.key_down(FLIP_KEY) && input.modifiers.is_none());
        let scene = self.lend(actions, false, |_, _, cx| Scene::of(cx, flipped));
        let scene = scene.as_ref();
        self.play(scene);
        if self.view.page != Page::Meadow {
            self.pages.meadow.leave();
        }
        if self.view.page != Page::Vary {
            self.pages.vary.leave();
        }
        let problems = self.problems(scene);
        let is_stale = problems.iter().any(|problem| problem.severity == Severity::Error);
        self.panels.sidebar.pinned =
            scene.map(|scene| scene.after.report.pinned_knobs.clone()).unwrap_or_default();
        self.advance_study(!is_stale && scene.is_some());

        self.lend(actions, is_stale, |panels, pages, cx| {
            let mut notice_room = ui.available_rect_before_wrap();
            match cx.view.page {
                Page::Shelf => pages.shelf.show(ui, cx),
                Page::Study => pages.study.show(ui, cx),
                Page::Vary => pages.vary.show(ui, scene, cx),
                Page::Sprites => pages.sprites.show(ui, cx),
                Page::Mesh => pages.mesh.show(ui, cx),
                Page::Meadow => pages.meadow.show(ui, cx),
                Page::Board => pages.figure.board(ui, scene, cx),
                Page::Figure => {
                    let code = |ui: &mut Ui, cx: &mut Context| panels.code.show(ui, &problems, cx);
                    notice_room = pages.figure.show(ui, scene, code, cx);
                }
            }
            panels.notices.show(ui, notice_room, &problems, cx);
            if panels.sidebar.light(std::mem::take(&mut pages.figure.grab_tool().lit)) {
                ui.ctx().request_repaint();
            }
        });
    }

    fn advance_study(&mut self, figure_draws: bool) {
        let is_looked_at = self.view.page == Page::Study;
        let is_calm = self.pictures.progress().finished && !self.pictures.moving;
        let is_idle = figure_draws
            && (is_calm || (is_looked_at && self.view.is_playing))
            && !matches!(self.view.page, Page::Sprites | Page::Mesh | Page::Meadow | Page::Vary);
        if let Some(draft) = self.document.draft() {
            let settings = self.view.steady_settings(&self.document);
            self.studies.advance(&self.jobs, draft, settings, is_idle, is_looked_at);
        }
    }

    /// Moves the phase on by the time gone. Each finished picture brings the next frame.
    fn play(&mut self, scene: Option<&Scene>) {
        let actor =
            scene.map(|scene| &scene.after).filter(|actor| actor.draft.figure.is_animated());
        self.view.is_playing &= actor.is_some();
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
        if let (Some(actor), true) = (actor, moves) {
            let gone_s = last.map_or(0.0, |last| last.elapsed().as_secs_f32());
            let cycle_s = actor.draft.cycle_s(actor.report.layout.as_deref());
            *phase = (*phase + gone_s / cycle_s).rem_euclid(1.0);
            let pause = last.map_or(Duration::ZERO, |_| Duration::from_millis(250));
            self.jobs.window.request_repaint_after(pause);
        }
    }

    /// What is wrong with the figure as it stands.
    fn problems(&self, scene: Option<&Scene>) -> Vec<Diagnostic> {
        let shown = self.view.shown_take.map_or(SubjectId::Now, SubjectId::Take);
        let failures =
            [SubjectId::Now, shown, SubjectId::Before].map(|who| self.pictures.failure(who));
        let mut problems: Vec<_> = self
            .document
            .load_error
            .iter()
            .cloned()
            .chain(failures.into_iter().flatten())
            .collect();
        problems
            .extend(self.document.figure_on_disk().iter().flat_map(|it| it.encoding_warnings()));
        // While it builds, the warnings are of code that has been replaced.
        let built = scene.filter(|_| !self.pictures.progress().is_building);
        problems.extend(built.iter().flat_map(|scene| scene.after.report.warnings.clone()));
        problems.extend(self.pictures.folding_warnings());
        problems.extend(self.pages.meadow.problems());
        problems.extend(self.motion.notice());
        problems.dedup();
        problems
    }
}

impl eframe::App for Studio {
    fn logic(&mut self, _: &egui::Context, _: &mut eframe::Frame) {
        self.guard_the_door();
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.frame(ui);
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        theme::WINDOW.to_normalized_gamma_f32()
    }
}
