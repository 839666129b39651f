//! The status line: how finished the pictures are, and what is running in the background.

use egui::{Label, RichText, Ui};

use crate::studio::context::Context;
use crate::studio::jobs::pictures::Refinement;
use crate::studio::model::{Command, SubjectId};
use crate::studio::widgets::theme;
use crate::text::one_line;

pub fn show(ui: &mut Ui, message: &str, cx: &mut Context) {
    let progress = cx.pictures.progress();
    let is_stale =
        cx.document.load_error.is_some() || cx.pictures.failure(SubjectId::Now).is_some();
    let (color, text) = match progress.refinement {
        _ if is_stale && progress.viewports == 0 => (theme::BAD, "The figure does not draw"),
        _ if is_stale => (theme::BAD, "Out of date: showing the last good figure"),
        _ if progress.is_building => (theme::ACCENT, "Building…"),
        None => (theme::DIM, "Ready"),
        Some(Refinement::Folded) => (theme::GOOD, "Finished picture"),
        _ if cx.pictures.moving => (theme::ACCENT, "Quick preview"),
        _ => (theme::ACCENT, "Finishing the picture…"),
    };
    ui.horizontal(|ui| {
        let (dot, _) = ui.allocate_exact_size(egui::vec2(8.0, 18.0), egui::Sense::hover());
        ui.painter().circle_filled(dot.center(), 3.5, color);
        ui.label(RichText::new(text).size(12.5)).on_hover_text(format!(
            "While a knob moves you see a quick preview. When it stops, the finished picture \
             follows.\nBuilding them took {} ms and {} ms.\n\
             Drawn by: {}",
            progress.live.last_cost.as_millis(),
            progress.folded.last_cost.as_millis(),
            progress.adapter
        ));
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let exports = cx.exports.progress();
            let exports = exports.map(|(name, percent)| format!("{}: {percent}%", one_line(name)));
            let exports = exports.collect::<Vec<_>>().join(", ");
            let exporting = cx.exports.are_running().then(|| format!("Exporting {exports}"));
            let studying =
                cx.studies.percent().map(|percent| format!("Studying the knobs: {percent}%"));
            if let Some(work) = exporting.or(studying) {
                cx.ask_if(ui.small_button("Cancel").clicked(), Command::Cancel);
                ui.label(RichText::new(work).size(12.5).weak());
            }
            ui.add_space(12.0);
            ui.add(Label::new(RichText::new(message).size(12.5).weak()).truncate());
        });
    });
}
