//! The knobs that a clip sets, each with a field for its value at the playhead.

use egui::{Ui, vec2};

use crate::knob::{self, Knob, KnobKind, Value};
use crate::studio::context::Context;
use crate::studio::pages::figure::clip_at_playhead::ClipAtPlayhead;
use crate::studio::widgets::controls::{describe, long_menu};
use crate::studio::widgets::number_field::{NumberField, ROW_POINTS};
use crate::studio::widgets::theme;

const FIELD_POINTS: f32 = 190.0;

fn set(playing: &ClipAtPlayhead, name: &str, value: &Value, cx: &mut Context) {
    let mut key = playing.key();
    key.knobs.extend(value.as_number().map(|number| (name.into(), number.clamp(-1e5, 1e5) as f32)));
    playing.set_key(key, cx);
}

/// Shows the menu of the wearer's numbers that are no tracks yet, by their groups.
pub fn menu(ui: &mut Ui, playing: &ClipAtPlayhead, cx: &mut Context) {
    ui.menu_button("Animate a knob ▾", |ui| {
        let (own, tracks) = (playing.draft.piece(0), playing.clip.tracks());
        let is_free = |knob: &Knob| {
            matches!(knob.kind, KnobKind::Number { .. }) && !tracks.contains(&knob.name)
        };
        let mut groups = indexmap::IndexMap::<_, Vec<_>>::new();
        for (knob, value) in own.knobs().filter(|(knob, _)| is_free(knob)) {
            groups.entry(&knob.group).or_default().push((knob, value));
        }
        long_menu(ui, |ui| {
            for (group, knobs) in groups {
                ui.menu_button(if group.is_empty() { "Other" } else { group }, |ui| {
                    long_menu(ui, |ui| {
                        for (knob, value) in knobs {
                            if ui.button(&knob.label).clicked() {
                                set(playing, &knob.name, value, cx);
                            }
                        }
                    })
                });
            }
        })
    });
}

pub fn fields(ui: &mut Ui, playing: &ClipAtPlayhead, cx: &mut Context) {
    ui.label(theme::heading("At the playhead"));
    let (draft, key) = (&playing.draft, playing.key());
    for name in playing.clip.tracks() {
        let Some((knob, own)) =
            knob::find(&draft.figure.knobs, name).map(|index| draft.knob(index))
        else {
            continue;
        };
        let value = &key
            .knobs
            .get(name)
            .map_or(own.clone(), |&number| Value::rounded(number.into(), 0.001));
        let (id, unit) = (egui::Id::unique(("track", name)), draft.figure.unit_label(knob));
        let (_, rect) = ui.allocate_space(vec2(FIELD_POINTS, ROW_POINTS));
        let label = &format!("{} key", knob.label);
        if let (_, Some(value)) =
            (NumberField { id, label, kind: &knob.kind, unit, value, allowed: None }).show(ui, rect)
        {
            set(playing, name, &value, cx);
        }
        let remove = ui.small_button("×").on_hover_text("Stop animating this knob.");
        describe(&remove, egui::Role::Button, format!("Stop animating {}", knob.label));
        if remove.clicked() {
            playing
                .edit(cx, |clip| clip.keys.iter_mut().for_each(|key| _ = key.knobs.remove(name)));
        }
    }
}
