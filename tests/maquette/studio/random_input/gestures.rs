//! A user who does things at random.

use std::path::PathBuf;
use std::time::Duration;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Vec2, pos2, vec2};
use egui_kittest::kittest::{NodeT, Queryable};

use super::watchdog;
use crate::studio::TestUser;
use crate::support::{Folder, files_under};

const TEXTS: [&str; 26] = [
    "0",
    "1",
    "-1",
    "0.5",
    "3",
    "40",
    "1e30",
    "-1e30",
    "1e-30",
    "NaN",
    "inf",
    "4294967296",
    "1,5",
    "150 cm",
    "#ff00",
    "#20c040",
    " ",
    "Größe",
    "start",
    "ball",
    "gnome",
    "big-ball",
    "drawing.png",
    "colour",
    "}",
    "fn (",
];
const SHORTCUT_LETTERS: &str = "ABCDEFGHKLMNOPQRSUVWXYZ0129";
const EDITING_KEYS: [Key; 16] = {
    use Key::*;
    [
        Enter, Enter, Escape, Escape, Tab, Space, Backspace, Delete, Home, End, ArrowLeft,
        ArrowRight, ArrowUp, ArrowDown, Plus, Minus,
    ]
};
const WINDOW_SIZES: [Vec2; 5] = [
    vec2(1280.0, 800.0),
    vec2(720.0, 480.0),
    vec2(1920.0, 500.0),
    vec2(730.0, 1100.0),
    vec2(1.0, 1.0),
];
/// The one button that opens a dialog of the system's.
const BROWSE: &str = "Browse…";

pub struct RandomUser {
    pub user: TestUser,
    random: fastrand::Rng,
    /// The files that the folder started with, to drop on the window.
    files: Vec<PathBuf>,
    gestures: usize,
}

impl RandomUser {
    pub fn new(user: TestUser, folder: &Folder, seed: u64) -> Self {
        let mut files = files_under(&folder.root);
        files.retain(|file| !file.starts_with(folder.path("state")));
        files.sort();
        Self { user, random: fastrand::Rng::with_seed(seed), files, gestures: 0 }
    }

    /// Makes one gesture. With `may_pause` it sometimes idles afterwards, so that
    /// later gestures meet the jobs in other states.
    pub fn make_a_gesture(&mut self, may_pause: bool) {
        self.gestures += 1;
        let (at, target) = self.target();
        let note = |what: &str| watchdog::note(format!("{what} at {at} ({target})"));
        let modifiers = self.modifiers(8);
        self.send(Event::ModifiersChanged(modifiers));
        self.send(Event::PointerMoved(at));
        match self.random.usize(..100) {
            0..32 => {
                let button = self.button();
                note(&format!("{button:?} click with {modifiers:?}"));
                self.click(at, button, modifiers);
            }
            32..38 => {
                note("Double click");
                (0..2).for_each(|_| self.click(at, PointerButton::Primary, modifiers));
            }
            38..54 => {
                note("Drag");
                self.drag(at, modifiers);
            }
            54..62 => {
                note("Scroll or pinch");
                self.scroll(modifiers);
            }
            62..82 => self.press_any_key(),
            82..94 => {
                let text = self.pick(&TEXTS);
                note(&format!("Typing of {text:?}"));
                if self.random.usize(..4) > 0 {
                    self.click(at, PointerButton::Primary, Modifiers::NONE);
                }
                self.send(Event::Text(text.into()));
                self.press(Key::Enter, Modifiers::NONE);
            }
            94..96 => {
                let size = self.pick(&WINDOW_SIZES);
                watchdog::note(format!("Resize to {size}"));
                self.user.harness.set_size(size);
            }
            96..98 => {
                let file = self.random.choice(&self.files).unwrap().clone();
                watchdog::note(format!("Drop of {}", file.display()));
                self.user.drops(&file);
            }
            _ => {
                note("The pointer leaves");
                self.send(Event::PointerGone);
            }
        }
        self.send(Event::ModifiersChanged(Modifiers::NONE));
        if may_pause && self.random.usize(..12) == 0 {
            for _ in 0..15 {
                std::thread::sleep(Duration::from_millis(20));
                self.user.harness.step();
            }
        }
        assert!(!self.user.sees("crashed on this figure"), "the renderer crashed");
        if self.user.harness.ctx.content_rect().width() < 100.0 {
            self.restore_window();
        }
    }

    pub fn restore_window(&mut self) {
        self.user.harness.set_size(WINDOW_SIZES[0]);
        self.user.runs_frames();
    }

    /// Closes the studio, and returns how many gestures were made.
    pub fn leave(mut self) -> usize {
        watchdog::note("Closing the studio".into());
        self.user.studio_mut().cancel_exports();
        self.gestures
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    /// Holds modifiers down once in `rarity` times.
    fn modifiers(&mut self, rarity: usize) -> Modifiers {
        let (command, shift) = (Modifiers::COMMAND, Modifiers::SHIFT);
        match self.random.usize(..rarity) {
            0 => self.pick(&[command, command, shift, Modifiers::ALT, command | shift]),
            _ => Modifiers::NONE,
        }
    }

    fn button(&mut self) -> PointerButton {
        match self.random.usize(..12) {
            0 | 1 => PointerButton::Secondary,
            2 => PointerButton::Middle,
            _ => PointerButton::Primary,
        }
    }

    fn point_in(&mut self, rect: Rect) -> Pos2 {
        rect.lerp_inside(vec2(self.random.f32(), self.random.f32()))
    }

    /// Picks a point of the window or of a widget, and gives its label. An open menu or dialog gets
    /// most of the points, since any other would only close it.
    fn target(&mut self) -> (Pos2, String) {
        let context = &self.user.harness.ctx;
        let window = context.content_rect();
        let popup = context.memory(|memory| {
            let layers = memory.layer_ids().filter(|layer| {
                layer.order == egui::Order::Foreground && memory.areas().is_visible(layer)
            });
            layers.last().and_then(|layer| memory.area_rect(layer.id))
        });
        let within = popup.filter(|_| self.random.usize(..8) > 0).unwrap_or(window);
        let labelled = self
            .user
            .harness
            .query_all_by(|node| node.label().is_some() && node.bounding_box().is_some());
        let widgets = labelled
            .map(|node| (node.rect().intersect(window), node.accesskit_node().label().unwrap()))
            .filter(|(rect, _)| rect.is_positive() && within.contains_rect(*rect));
        let (rect, label) = match self.random.choice(Vec::from_iter(widgets)) {
            Some(widget) if self.random.usize(..10) < 7 => widget,
            _ => (within, "anywhere".into()),
        };
        (self.point_in(rect), label)
    }

    /// Runs a frame with this event, unless the event could press the Browse button.
    fn send(&mut self, event: Event) {
        let is_press = matches!(
            event,
            Event::PointerButton { pressed: true, .. } | Event::Key { pressed: true, .. }
        );
        if is_press && self.user.studio().has_dialog() {
            // The dialog's place and its focus settle within these frames.
            self.user.harness.run_steps(2);
            let would_browse =
                self.user.harness.query_all_by_label(BROWSE).any(|button| match event {
                    Event::PointerButton { pos, .. } => button.rect().expand(12.0).contains(pos),
                    Event::Key { key: Key::Enter | Key::Space, .. } => button.is_focused(),
                    _ => false,
                });
            if would_browse {
                return;
            }
        }
        self.user.harness.event(event);
        self.user.harness.step();
    }

    fn click(&mut self, pos: Pos2, button: PointerButton, modifiers: Modifiers) {
        for pressed in [true, false] {
            self.send(Event::PointerButton { pos, button, pressed, modifiers });
        }
    }

    fn drag(&mut self, mut pos: Pos2, modifiers: Modifiers) {
        let (button, reach) = (self.button(), self.pick(&[8.0, 60.0, 300.0, 3000.0]));
        self.send(Event::PointerButton { pos, button, pressed: true, modifiers });
        for _ in 0..self.random.usize(1..4) {
            pos = self.point_in(Rect::from_center_size(pos, Vec2::splat(reach)));
            self.send(Event::PointerMoved(pos));
            if self.random.usize(..8) == 0 {
                self.press_any_key();
            }
        }
        self.send(Event::PointerButton { pos, button, pressed: false, modifiers });
    }

    fn scroll(&mut self, modifiers: Modifiers) {
        let reach = self.pick(&[2.0, 10.0, 200.0]);
        let delta =
            self.point_in(Rect::from_center_size(pos2(0.0, 0.0), vec2(2.0, reach))).to_vec2();
        let (unit, phase) = (egui::MouseWheelUnit::Line, egui::TouchPhase::Move);
        let source = egui::MouseWheelSource::Unknown;
        let event = match self.random.usize(..4) {
            0 => Event::Zoom((delta.y / 20.0).exp()),
            _ => Event::MouseWheel { unit, phase, source, delta, modifiers },
        };
        self.send(event);
        self.user.runs_frames();
    }

    fn press_any_key(&mut self) {
        let key = match self.random.usize(..SHORTCUT_LETTERS.len() + EDITING_KEYS.len()) {
            index if index < EDITING_KEYS.len() => EDITING_KEYS[index],
            index => Key::from_name(&SHORTCUT_LETTERS[index - EDITING_KEYS.len()..][..1]).unwrap(),
        };
        let modifiers = self.modifiers(3);
        watchdog::note(format!("Key {key:?} with {modifiers:?}"));
        self.press(key, modifiers);
    }

    fn press(&mut self, key: Key, modifiers: Modifiers) {
        for pressed in [true, false] {
            self.send(Event::Key { key, physical_key: None, pressed, repeat: false, modifiers });
        }
    }
}
