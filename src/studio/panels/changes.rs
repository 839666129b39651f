//! What differs from the before, knob by knob, and the slider that blends between the two.

use egui::{Label, RichText, Role, Ui, WidgetInfo};

use crate::draft::Draft;
use crate::draft::changes::{ChangeTarget, KnobChange, knob_changes, source_changes};
use crate::session::Take;
use crate::studio::context::Context;
use crate::studio::model::Action;
use crate::studio::widgets::{number_field, theme};

/// Returns the action that takes a change back: a knob gets its old value, and a part that has been
/// put on since is taken off.
fn revert_action(change: &KnobChange, now: &Draft) -> Option<Action> {
    match (&change.target, &change.before, &change.after) {
        (ChangeTarget::Knob(name), Some(_), Some(_)) => {
            Some(Action::set_knob(name, change.before.clone()))
        }
        (ChangeTarget::Part(part), None, _) => {
            let piece = now.figure.outfit.pieces.iter().find(|piece| piece.name == *part)?;
            piece.added.map(Action::TakeOff)
        }
        _ => None,
    }
}

pub fn show(ui: &mut Ui, before: &Take, now: &Draft, blend: f32, cx: &mut Context) {
    ui.add(Label::new(theme::heading(&format!("Changed since {}", before.name))).truncate());
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Min), |ui| {
        let keep = ui.add_enabled(blend < 1.0, egui::Button::new("Use"));
        cx.ask_if(keep.on_hover_text("Set the knobs to this blend").clicked(), Action::KeepBlend);
        let mut blended = blend;
        number_field::setting(ui, "Blend, before to after", &mut blended, 0.0..=1.0, "");
        cx.ask_if(blended != blend, Action::Blend(blended));
    });
    let (knobs, sources) = (knob_changes(&before.draft, now), source_changes(&before.draft, now));
    egui::ScrollArea::vertical().min_scrolled_height(0.0).auto_shrink(false).show(ui, |ui| {
        if knobs.is_empty() && sources.is_empty() {
            ui.weak("Nothing yet. Turn a knob.");
        }
        for change in knobs {
            ui.horizontal(|ui| {
                let (action, label) =
                    (revert_action(&change, now), format!("Revert {}", change.label));
                let revert = ui.add_enabled(action.is_some(), egui::Button::new("Revert").small());
                revert.widget_info(|| WidgetInfo::labeled(Role::Button, action.is_some(), &label));
                ui.add(Label::new(change.to_string()).truncate());
                cx.actions.extend(action.filter(|_| revert.clicked()));
            });
        }
        for path in sources {
            ui.add(Label::new(RichText::new(format!("Code: {path}")).weak()).truncate());
        }
    });
}
