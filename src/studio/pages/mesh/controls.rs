//! The controls for the mesh settings: triangles, textures, levels of detail, parts, bones, clips and
//! morphs.

use egui::Ui;
use indexmap::IndexMap;

use crate::draft::Draft;
use crate::knob::{KnobKind, Span, name::label};
use crate::limits;
use crate::mesh::clip_options;
use crate::studio::widgets::controls::section;
use crate::studio::widgets::number_field::int_setting;
use crate::view::MeshSettings;

/// Shows a folding list with a checkbox for each of `options`, which pairs a name with its label.
/// A chosen name that is no longer an option is listed too, so that it can be unticked. `if_empty`
/// tells what it means to choose nothing.
fn checklist(
    ui: &mut Ui,
    title: &str,
    if_empty: &str,
    options: impl Iterator<Item = (String, String)>,
    chosen: &mut Vec<String>,
) {
    let mut options: IndexMap<String, String> = options.collect();
    for name in chosen.iter() {
        options.entry(name.clone()).or_insert_with(|| label(name));
    }
    let count = if chosen.is_empty() { if_empty.into() } else { chosen.len().to_string() };
    egui::CollapsingHeader::new(format!("{title}: {count}")).id_salt(title).show(ui, |ui| {
        for (name, label) in options {
            let mut is_on = chosen.contains(&name);
            if ui.checkbox(&mut is_on, label).changed() {
                chosen.retain(|other| *other != name);
                chosen.extend(is_on.then_some(name));
            }
        }
    });
}

/// Shows the switch for levels of detail, and the triangles of each.
fn levels(ui: &mut Ui, mesh: &mut MeshSettings) {
    let mut has_levels = !mesh.lods.is_empty();
    let hint = "Coarser copies, which a game shows when the figure is far away";
    if ui.checkbox(&mut has_levels, "With levels of detail").on_hover_text(hint).changed() {
        let coarser =
            [3, 9].map(|divisor| (mesh.triangles / divisor).max(*limits::TRIANGLES.start()));
        mesh.lods = if has_levels { coarser.into() } else { Vec::new() };
    }
    let span = Span { min: 50.0, max: f64::from(mesh.triangles.max(100)) };
    for (level, triangles) in (1..).zip(&mut mesh.lods) {
        int_setting(ui, &format!("Level {level}"), triangles, span, limits::TRIANGLES);
    }
}

pub fn show(ui: &mut Ui, draft: &Draft, mesh: &mut MeshSettings) {
    section(ui, "Mesh");
    let span = Span { min: 100.0, max: 10_000.0 };
    int_setting(ui, "Triangles", &mut mesh.triangles, span, limits::TRIANGLES);
    let words = |side_px: Option<u32>| {
        side_px.map_or("Automatic texture size".into(), |px| format!("Textures of {px} px"))
    };
    egui::ComboBox::from_id_salt("maps")
        .width(ui.available_width())
        .selected_text(words(mesh.texture_px))
        .show_ui(ui, |ui| {
            for side_px in [None].into_iter().chain([256, 512, 1024, 2048, 4096].map(Some)) {
                ui.selectable_value(&mut mesh.texture_px, side_px, words(side_px));
            }
        });
    levels(ui, mesh);
    if draft.figure.outfit.pieces.len() > 1 {
        ui.checkbox(&mut mesh.merge, "Merge the parts").on_hover_text(
            "The figure and all that it wears make one mesh, which a game draws fastest",
        );
        ui.checkbox(&mut mesh.keep_covered, "Keep what is covered").on_hover_text(
            "The body stays whole under its clothes, for a game that takes them off",
        );
    }
    ui.checkbox(&mut mesh.skin, "With bones and clips")
        .on_hover_text("A character that a game can animate");
    if mesh.skin {
        ui.checkbox(&mut mesh.root_motion, "With root motion")
            .on_hover_text("The figure travels as it walks, and does not stay on the spot");
        let clips = clip_options(draft).into_iter().map(|name| (name.clone(), label(&name)));
        checklist(ui, "Clips", "automatic", clips, &mut mesh.clips);
    }
    let numbers =
        draft.figure.knobs.iter().filter(|knob| matches!(knob.kind, KnobKind::Number { .. }));
    let numbers = numbers.map(|knob| (knob.name.clone(), knob.label.clone()));
    checklist(ui, "Morphs", "none", numbers, &mut mesh.morphs);
}
