//! The timeline, under the viewport: a row of buttons, the `ruler` with the clip's keys, and the `tracks` of
//! knobs that the clip sets.

mod ruler;
mod tracks;

use egui::{Button, Ui};
use strum::VariantArray;

use super::clip_at_playhead::ClipAtPlayhead;
use super::headers::{HEADER_POINTS, strip};
use super::scene::Scene;
use crate::knob::keyed_clip::{ClipKey, Ease};
use crate::knob::{Value, name::label};
use crate::limits;
use crate::studio::context::Context;
use crate::studio::model::{Action, Command, Question};
use crate::studio::widgets::controls::describe;
use crate::studio::widgets::number_field::{self, ROW_POINTS};
use crate::studio::widgets::theme;

/// A drag of the clip's length reaches this far. A longer one can be typed.
const DRAGGED_LENGTH_S: f64 = 6.0;

#[derive(Default)]
pub struct Timeline {
    copied: Option<ClipKey>,
    ruler: ruler::KeyRuler,
}

pub fn height_points(scene: &Scene) -> f32 {
    let has_tracks = scene.after.draft.keyed_clip().is_some_and(|clip| !clip.tracks().is_empty());
    12.0 + ruler::HEIGHT_POINTS + HEADER_POINTS * if has_tracks { 2.0 } else { 1.0 }
}

impl Timeline {
    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, cx: &mut Context) {
        let Some(playing) = &ClipAtPlayhead::new(scene, cx) else {
            ui.centered_and_justified(|ui| {
                ui.weak("Only the figure as it is now can be animated.")
            });
            return;
        };
        strip(ui, "timeline", cx, |ui, cx| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let play = Button::new(if cx.view.is_playing { "Stop" } else { "Preview" })
                .selected(cx.view.is_playing);
            cx.command_button(ui, play.min_size(egui::vec2(64.0, 0.0)), Command::Play);
            ui.separator();
            self.key_buttons(ui, playing, cx);
            ui.separator();
            clip_controls(ui, playing, cx);
            tracks::menu(ui, playing, cx);
            ui.separator();
            let is_edited = matches!(playing.draft.clip_value(), Some(Value::Clip(_)));
            let keep =
                Button::new("Keep as…").fill(if is_edited { theme::FILL } else { theme::FIELD });
            let keep = ui
                .add_enabled(!playing.is_new, keep)
                .on_hover_text("Give the clip a name and a file, for every session.");
            cx.ask_if(keep.clicked(), Action::Ask(Question::KeepClip));
        });
        self.ruler.show(ui, playing, cx);
        if !playing.clip.tracks().is_empty() {
            strip(ui, "tracks", cx, |ui, cx| tracks::fields(ui, playing, cx));
        }
    }

    fn key_buttons(&mut self, ui: &mut Ui, playing: &ClipAtPlayhead, cx: &mut Context) {
        let index = playing.key_index();
        let mut is_clicked = |text: &str, is_enabled: bool, hint: &str| {
            ui.add_enabled(is_enabled, Button::new(text)).on_hover_text(hint).clicked()
        };
        if is_clicked("Add key", index.is_none(), "Posing the figure between keys also adds one.") {
            playing.set_key(playing.key(), cx);
        }
        if is_clicked("Copy", true, "Copy the pose at the playhead.") {
            self.copied = Some(playing.key());
        }
        let pastes =
            is_clicked("Paste", self.copied.is_some(), "Put the copied pose at the playhead.");
        if let Some(mut key) = self.copied.clone().filter(|_| pastes) {
            key.knobs.retain(|name, _| playing.draft.value(name).is_some());
            playing.set_key(key, cx);
        }
        let deletes = is_clicked("Delete", index.is_some(), "Delete the key at the playhead.");
        if let Some(index) = index.filter(|_| deletes) {
            playing.edit(cx, |clip| clip.delete_key(index));
        }
        let ease = playing.key().ease;
        let menu = ui.add_enabled_ui(index.is_some(), |ui| {
            ui.menu_button(format!("{} ▾", label(ease.into())), |ui| {
                ui.weak("From this key to the next");
                for &other in Ease::VARIANTS {
                    if ui.selectable_label(other == ease, label(other.into())).clicked() {
                        playing.set_key(ClipKey { ease: other, ..playing.key() }, cx);
                    }
                }
            })
        });
        describe(&menu.inner.response, egui::Role::Button, "Easing");
    }
}

/// Shows the clip's length, whether it loops, and the pose that it plays over.
fn clip_controls(ui: &mut Ui, playing: &ClipAtPlayhead, cx: &mut Context) {
    let mut length_s = playing.length_s;
    ui.allocate_ui(egui::vec2(118.0, ROW_POINTS), |ui| {
        number_field::bounded_setting(
            ui,
            "Length",
            &mut length_s,
            DRAGGED_LENGTH_S,
            limits::CLIP_LENGTHS_S,
            "s",
        )
    });
    if length_s != playing.length_s {
        playing.edit(cx, |clip| clip.stretch_to(length_s));
    }
    let loops = ui
        .selectable_label(playing.clip.loops, "Loop")
        .on_hover_text("The last key leads back to the first.");
    if loops.clicked() {
        playing.edit(cx, |clip| clip.loops ^= true);
    }
    let figure = &playing.draft.figure;
    let Some(knob) = figure.clip_knob_index().map(|index| &figure.knobs[index]) else { return };
    let Some(over) = playing.clip.over.as_ref().or(knob.coded_options().first()) else { return };
    ui.menu_button(format!("Over {} ▾", figure.option_label(knob, over).to_lowercase()), |ui| {
        ui.weak("The keys are added to this pose");
        for option in knob.coded_options() {
            if ui.selectable_label(option == over, figure.option_label(knob, option)).clicked() {
                playing.edit(cx, |clip| clip.over = Some(option.clone()));
            }
        }
    });
}
