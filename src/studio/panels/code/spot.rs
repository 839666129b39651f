//! The bar that lists the calls which make the picked spot, each as a link to its line.

use egui::{RichText, Ui};

use crate::knob::name::label;
use crate::program::SourceLine;
use crate::studio::context::Context;
use crate::studio::model::{Action, PickedSpot};
use crate::studio::widgets::theme;

/// About how wide one call is.
const CALL_POINTS: f32 = 120.0;

pub fn show(ui: &mut Ui, spot: &PickedSpot, cx: &mut Context) {
    let trace = &spot.trace;
    let is_short = (trace.calls.len() + trace.color_calls.len() + 1) as f32 * CALL_POINTS
        < ui.available_width();
    ui.horizontal_wrapped(|ui| {
        cx.ask_if(
            ui.small_button("Clear").on_hover_text("Forget the picked spot").clicked(),
            Action::PickSpot(None),
        );
        if let Some(shape) = &trace.shape {
            ui.label(format!(
                "This is the shape “{}”, which was made by hand and has no code.",
                label(shape)
            ));
        } else if trace.calls.is_empty() {
            ui.label("No line of this figure's own code makes that spot.");
        }
        row(ui, if trace.is_on_tube { "Tube" } else { "Surface" }, &trace.calls, spot, cx);
        if is_short {
            row(ui, "Colour", &trace.color_calls, spot, cx);
        }
    });
    if !is_short {
        ui.horizontal_wrapped(|ui| row(ui, "Colour", &trace.color_calls, spot, cx));
    }
}

fn row(ui: &mut Ui, heading: &str, calls: &[SourceLine], spot: &PickedSpot, cx: &mut Context) {
    for (index, &call) in calls.iter().enumerate() {
        ui.label(if index == 0 { RichText::new(heading) } else { RichText::new("←").weak() });
        link(ui, spot, call, cx);
    }
}

fn link(ui: &mut Ui, spot: &PickedSpot, call: SourceLine, cx: &mut Context) {
    let Some((path, _)) = spot.figure.sources.get_index(call.source as usize) else { return };
    let name = format!("{}:{}", path.as_str().rsplit('/').next().unwrap_or_default(), call.line);
    let link = ui.add(egui::Button::new(RichText::new(name).color(theme::GRAB)).frame(false));
    let link = link.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_ui(|ui| {
        ui.monospace(spot.place_of(call).position.map(|it| it.excerpt).unwrap_or_default().trim());
    });
    cx.actions.extend(link.clicked().then(|| Action::GoTo(spot.place_of(call))));
}
