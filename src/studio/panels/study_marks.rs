//! The marks beside a knob, which show how much the study found that it changes the figure.

use egui::{Rect, Role, Sense, Ui, vec2};

use crate::board::distance_label;
use crate::studio::jobs::{Studies, StudyResults};
use crate::studio::widgets::controls::describe;
use crate::studio::widgets::theme;

/// A knob that changes this share of the figure's pixels gets a full mark.
const FULL_MARK_SHARE: f32 = 0.25;

/// Shows a bar for each distance, nearest first, for how much of the figure `knob` changes there.
pub fn show(studies: &Studies, ui: &Ui, rect: Rect, knob: &str) {
    let Some((found, finding, is_current)) = studies.newest_for(knob) else { return };
    let StudyResults { study, .. } = found;
    let inner = Rect::from_min_max(rect.min + vec2(5.0, 4.0), rect.max - vec2(3.0, 4.0));
    let pitch = inner.width() / study.figure_px.len() as f32;
    let mut counts = Vec::new();
    let distances = study.figure_px.iter().zip(found.distances_m());
    for (index, (&figure_px, &distance_m)) in distances.enumerate() {
        let left = inner.left() + index as f32 * pitch;
        let slot = Rect::from_x_y_ranges(left..=left + 0.7 * pitch, inner.y_range());
        let Some(changed_px) = finding.changed_px(index) else { continue };
        // The square root makes small changes visible. A change of under 120 px gets less than a
        // full mark whatever its share, since so few pixels are hard to see.
        let share = changed_px as f32 / figure_px.max(1) as f32 / FULL_MARK_SHARE;
        let height = share.sqrt().min(changed_px as f32 / 120.0).min(1.0) * inner.height();
        ui.painter().rect_filled(slot, 0.0, theme::RAISED);
        let color = theme::GOOD.gamma_multiply(if is_current { 0.75 } else { 0.35 });
        ui.painter().rect_filled(slot.with_min_y(slot.bottom() - height), 0.0, color);
        counts.push(format!("{changed_px} px at {}", distance_label(distance_m)));
    }
    let text = format!("Turning {} changes {}", finding.knob.label, counts.join(", "));
    let response = ui.interact(rect, egui::Id::unique(("marks", knob)), Sense::hover());
    describe(&response, Role::Image, &text);
    response.on_hover_text(text);
}
