//! Play, pause and scrub, for an animated figure: one whose shader reads `mq_phase`.

use egui::Ui;

use crate::knob::Span;
use crate::studio::context::Context;
use crate::studio::model::{Action, Command};
use crate::studio::widgets::number_field;

/// The least width that the controls need.
pub const MIN_WIDTH_POINTS: f32 = 180.0;

/// Shows the controls if the figure is animated, and leaves `spare_points` of the row free.
pub fn show(ui: &mut Ui, spare_points: f32, cx: &mut Context) {
    if !cx.document.draft().is_some_and(|draft| draft.is_animated()) {
        return;
    }
    ui.separator();
    let is_playing = cx.view.is_playing;
    let button = egui::Button::new(if is_playing { "Pause" } else { "Play" }).selected(is_playing);
    cx.command_button(ui, button.min_size(egui::vec2(52.0, 0.0)), Command::Play);
    let phase = cx.document.session().settings.view.phase;
    let mut scrubbed = phase;
    let width = (ui.available_width() - spare_points).clamp(60.0, 200.0);
    ui.allocate_ui(egui::vec2(width, number_field::ROW_POINTS), |ui| {
        number_field::soft_setting(ui, "Playhead", &mut scrubbed, Span { min: 0.0, max: 1.0 }, "")
    });
    cx.ask_if(scrubbed != phase, Action::Scrub(scrubbed));
}
