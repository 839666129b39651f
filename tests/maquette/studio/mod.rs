//! The studio without a window. A `TestUser` finds widgets by their labels, as a screen reader
//! does, and clicks, drags and types. Each of its gestures runs the few frames that it needs.

mod building;
mod code_pane;
mod comparing;
mod editor;
mod games;
mod judging;
mod knobs;
mod layout;
mod leaving;
mod live_coding;
mod meadow;
mod names;
mod outfit;
mod pixels;
mod posing;
mod random_input;
mod reloading;
mod rigs;
mod safety;
mod shapes;
mod shaping;
mod sharing;
mod shelf;
mod typing;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use maquette::under_test::HeadlessStudio;

use crate::support::{BINARY, Folder, eventually};

pub struct TestUser {
    pub harness: Harness<'static, Option<HeadlessStudio>>,
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|cause| cause.to_string())
    }
}

impl TestUser {
    /// Opens the studio on a figure or a session, and waits for its pictures. With an empty
    /// `subject` the studio chooses, as it does when it is started with no name.
    pub fn opens(folder: &Folder, subject: &str) -> Self {
        Self::with_screen(folder, subject, [1600.0, 1000.0], 1.0)
    }

    pub fn with_screen(folder: &Folder, subject: &str, size_px: [f32; 2], scale: f32) -> Self {
        let mut user = Self::without_waiting(folder, subject, size_px, scale);
        user.waits_for_pictures();
        user
    }

    pub fn without_waiting(folder: &Folder, subject: &str, size_px: [f32; 2], scale: f32) -> Self {
        let (root, subject) =
            (folder.root.clone(), Some(subject.to_owned()).filter(|it| !it.is_empty()));
        let frame = move |ui: &mut egui::Ui, studio: &mut Option<HeadlessStudio>| match studio {
            Some(studio) => studio.ui(ui),
            None => {
                let opened =
                    HeadlessStudio::open(ui.ctx(), BINARY.as_ref(), &root, subject.as_deref());
                *studio = Some(opened.unwrap());
            }
        };
        let builder = Harness::builder()
            .with_size(egui::Vec2::from(size_px) / scale)
            .with_pixels_per_point(scale);
        Self { harness: builder.with_step_dt(0.02).build_ui_state(frame, None) }
    }

    pub fn studio(&self) -> &HeadlessStudio {
        self.harness.state().as_ref().unwrap()
    }

    pub fn studio_mut(&mut self) -> &mut HeadlessStudio {
        self.harness.state_mut().as_mut().unwrap()
    }

    pub fn value(&self, knob: &str) -> String {
        self.studio().value(knob).unwrap()
    }

    /// Runs enough frames for an action to be carried out and shown.
    pub fn runs_frames(&mut self) {
        self.harness.run_steps(3);
    }

    /// Runs frames until `holds` is true.
    #[track_caller]
    pub fn waits(&mut self, what: &str, holds: impl Fn(&Self) -> bool) {
        self.waits_until_steady(what, 0, holds);
    }

    /// Runs frames until `holds` has been true in more than `frames` of them in a row.
    #[track_caller]
    pub fn waits_until_steady(&mut self, what: &str, frames: u32, holds: impl Fn(&Self) -> bool) {
        let mut in_a_row = 0;
        eventually(what, || {
            self.harness.step();
            in_a_row = if holds(self) { in_a_row + 1 } else { 0 };
            in_a_row > frames
        });
    }

    /// Waits until every picture is finished, and has stayed so for long enough to be shown.
    pub fn waits_for_pictures(&mut self) {
        self.waits_until_steady("the pictures", 3, |user| user.studio().is_at_rest());
    }

    pub fn count(&self, words: &str) -> usize {
        self.harness.query_all_by_label_contains(words).count()
    }

    /// Returns the whole label and the place of each widget with these words.
    pub fn labelled(&self, words: &str) -> Vec<(String, Rect)> {
        let found = self.harness.query_all_by_label_contains(words);
        found.map(|node| (node.accesskit_node().label().unwrap_or_default(), node.rect())).collect()
    }

    pub fn sees(&self, words: &str) -> bool {
        self.count(words) > 0
    }

    #[track_caller]
    pub fn waits_for(&mut self, words: &str) {
        self.waits(words, |user| user.sees(words));
    }

    /// Returns the place of the last widget with this label, or else with these words in its label.
    #[track_caller]
    pub fn rect(&self, label: &str) -> Rect {
        let exact = self.harness.query_all_by_label(label).last();
        exact
            .or_else(|| self.harness.query_all_by_label_contains(label).last())
            .unwrap_or_else(|| panic!("no {label}"))
            .rect()
    }

    pub fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.harness.event(Event::PointerMoved(pos));
        let modifiers = Modifiers::NONE;
        self.harness.event(Event::PointerButton { pos, button, pressed, modifiers });
        self.harness.step();
    }

    #[track_caller]
    pub fn clicks_with(&mut self, button: PointerButton, label: &str) {
        let pos = self.rect(label).center();
        self.button(pos, button, true);
        self.button(pos, button, false);
        self.runs_frames();
    }

    #[track_caller]
    pub fn clicks(&mut self, label: &str) {
        self.clicks_with(PointerButton::Primary, label);
    }

    pub fn chooses(&mut self, menu: &str, item: &str) {
        self.clicks(menu);
        self.clicks(item);
    }

    /// Presses on `label` and moves right by a share of its width. Returns where the pointer is.
    pub fn holds_and_moves(&mut self, label: &str, share: f32) -> Pos2 {
        let rect = self.rect(label);
        self.button(rect.center(), PointerButton::Primary, true);
        let at = |part: f32| rect.center() + egui::vec2(part * share * rect.width(), 0.0);
        for part in [0.5, 1.0] {
            self.harness.event(Event::PointerMoved(at(part)));
            self.runs_frames();
        }
        at(1.0)
    }

    pub fn points_at(&mut self, pos: Pos2) {
        self.harness.event(Event::PointerMoved(pos));
        self.runs_frames();
    }

    /// Presses at `from`, and moves without letting go.
    pub fn drags_and_holds(&mut self, from: Pos2, by: egui::Vec2) {
        self.button(from, PointerButton::Primary, true);
        [0.5, 1.0].into_iter().for_each(|share| self.points_at(from + share * by));
    }

    pub fn handle(&self, name: &str) -> Pos2 {
        self.rect(&format!("Handle: {name}")).center()
    }

    pub fn pulls(&mut self, label: &str, by: egui::Vec2) {
        let from = self.rect(label).center();
        self.drags_and_holds(from, by);
        self.releases(from + by);
    }

    pub fn number(&self, knob: &str) -> f32 {
        self.value(knob).parse().unwrap()
    }

    /// Returns the pixels of the picture in the middle of this widget.
    pub fn picture_on(&self, label: &str) -> Option<Vec<u8>> {
        let middle = self.rect(label).center();
        self.studio().picture_at([middle.x as i32, middle.y as i32])
    }

    pub fn releases(&mut self, pos: Pos2) {
        self.button(pos, PointerButton::Primary, false);
        self.runs_frames();
    }

    pub fn drags(&mut self, label: &str, share: f32) {
        let end = self.holds_and_moves(label, share);
        self.releases(end);
    }

    pub fn presses_with(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.runs_frames();
    }

    pub fn presses(&mut self, key: Key) {
        self.presses_with(Modifiers::NONE, key);
    }

    pub fn presses_command(&mut self, key: Key) {
        self.presses_with(Modifiers::COMMAND, key);
    }

    pub fn types(&mut self, text: &str) {
        self.harness.event(Event::Text(text.into()));
        self.runs_frames();
    }

    pub fn enters(&mut self, text: &str) {
        self.types(text);
        self.presses(Key::Enter);
    }

    pub fn drops(&mut self, file: &Path) {
        self.harness.input_mut().dropped_files.push(Arc::new(Dropped(file.into())));
        self.runs_frames();
    }

    pub fn sets(&mut self, label: &str, typed: &str) {
        self.clicks(label);
        self.enters(typed);
    }
}
