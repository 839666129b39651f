//! Play, pause and scrub, for a figure that reads `mq_phase`.

use egui::Ui;

use super::menu::with_hint;
use super::number_field;
use crate::studio::action::{Action, Command};
use crate::studio::app::Studio;

pub const LEAST_POINTS: f32 = 180.0;

/// It leaves `spare_points` of the row for what follows.
pub fn show(ui: &mut Ui, studio: &Studio, spare_points: f32, actions: &mut Vec<Action>) {
    if !studio.document.figure_on_disk().is_some_and(|figure| figure.is_animated()) {
        return;
    }
    ui.separator();
    let is_playing = studio.staging.is_playing;
    let button = egui::Button::new(if is_playing { "Pause" } else { "Play" }).selected(is_playing);
    let play = with_hint(ui.add(button.min_size(egui::vec2(52.0, 0.0))), Command::Play);
    actions.extend(play.clicked().then_some(Action::Do(Command::Play)));
    let phase = studio.document.session().settings.view.phase;
    let mut scrubbed = phase;
    let width = (ui.available_width() - spare_points).clamp(60.0, 200.0);
    ui.allocate_ui(egui::vec2(width, number_field::ROW_POINTS), |ui| {
        number_field::setting_within(
            ui,
            "Phase",
            &mut scrubbed,
            crate::knob::Span { min: 0.0, max: 1.0 },
            "",
        );
    });
    actions.extend((scrubbed != phase).then_some(Action::Scrub(scrubbed)));
}
