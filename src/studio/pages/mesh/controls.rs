//! What the mesh is to have.

use egui::Ui;

use crate::draft::Draft;
use crate::knob::{Kind, Span};
use crate::limits;
use crate::mesh::clip_options;
use crate::studio::widgets::controls::section;
use crate::studio::widgets::number_field::whole_setting;
use crate::view::MeshSettings;

fn tick(ui: &mut Ui, label: &str, name: &str, chosen: &mut Vec<String>) {
    let mut is_on = chosen.iter().any(|own| own == name);
    if ui.checkbox(&mut is_on, label).changed() {
        chosen.retain(|own| own != name);
        chosen.extend(is_on.then(|| name.into()));
    }
}

/// `known` has each name with its label. Any other that was chosen is listed too, to be unticked.
fn choices(
    ui: &mut Ui,
    title: &str,
    none: &str,
    mut known: Vec<[String; 2]>,
    chosen: &mut Vec<String>,
) {
    for name in chosen.iter() {
        known
            .extend(known.iter().all(|[own, _]| own != name).then(|| [name.clone(), name.clone()]));
    }
    let count = if chosen.is_empty() { none.into() } else { chosen.len().to_string() };
    let header = egui::CollapsingHeader::new(format!("{title}: {count}")).id_salt(title);
    header.show(ui, |ui| known.iter().for_each(|[name, label]| tick(ui, label, name, chosen)));
}

pub fn show(ui: &mut Ui, draft: &Draft, mesh: &mut MeshSettings) {
    section(ui, "Mesh");
    let span = Span { min: 100.0, max: 10_000.0 };
    whole_setting(ui, "Triangles", &mut mesh.triangles, span, limits::TRIANGLES);
    let words = |side_px: Option<u32>| {
        side_px.map_or("Maps to suit".into(), |side_px| format!("Maps of {side_px} px"))
    };
    egui::ComboBox::from_id_salt("maps")
        .width(ui.available_width())
        .selected_text(words(mesh.texture_px))
        .show_ui(ui, |ui| {
            for side_px in [None].into_iter().chain([256, 512, 1024, 2048, 4096].map(Some)) {
                ui.selectable_value(&mut mesh.texture_px, side_px, words(side_px));
            }
        });
    ui.checkbox(&mut mesh.skin, "With bones and clips")
        .on_hover_text("A character that a game can animate");
    if mesh.skin {
        let options = clip_options(draft)
            .into_iter()
            .map(|name| [name.clone(), crate::knob::name::label(&name)]);
        choices(ui, "Clips", "all", options.collect(), &mut mesh.clips);
    }
    let numbers = draft.figure.knobs.iter().filter(|knob| matches!(knob.kind, Kind::Number { .. }));
    let numbers = numbers.map(|knob| [knob.name.clone(), knob.label.clone()]);
    choices(ui, "Morphs", "none", numbers.collect(), &mut mesh.morphs);
}
