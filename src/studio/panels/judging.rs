//! The Judging tab: the settings that change how the figure is seen, and the session's note.

use egui::{TextEdit, Ui};
use strum::VariantArray;

use crate::diagnostic::Logged;
use crate::knob::Span;
use crate::limits;
use crate::studio::context::Context;
use crate::studio::model::{Action, Command};
use crate::studio::widgets::color_picker::background;
use crate::studio::widgets::controls::section;
use crate::studio::widgets::number_field::{ROW_POINTS, int_setting, setting, soft_setting};
use crate::view::{Backdrop, BoardSettings, Light, Pass, Reference, Vision};

/// Shows the tab, and returns whether the note is being typed.
pub fn show(ui: &mut Ui, cx: &mut Context) -> bool {
    let session = cx.document.session();
    let mut settings = session.settings.clone();
    section(ui, "Light");
    choices(ui, &mut settings.light, Light::VARIANTS, |light| format!("{light:?}"));
    section(ui, "Show as");
    choices(ui, &mut settings.board.pass, Pass::VARIANTS, pass_label);
    if settings.board.pass == Pass::Slice {
        setting(ui, "Cut, back to front", &mut settings.view.slice, -1.0..=1.0, "");
    }
    section(ui, "Colour vision");
    choices(ui, &mut settings.board.vision, Vision::VARIANTS, |vision| vision.label().into());
    section(ui, "Background");
    background(ui, &mut settings.board.background);
    section(ui, "Board");
    if let Some(figure) = cx.document.figure().filter(|_| settings.board.pitch_deg.is_none()) {
        let shown_deg = settings.view.angles(figure).pitch_deg;
        let mut pitch_deg = shown_deg;
        soft_setting(
            ui,
            "Pitch, looking down",
            &mut pitch_deg,
            Span { min: -90.0, max: 90.0 },
            "°",
        );
        settings.view.pitch_deg = (pitch_deg != shown_deg)
            .then_some(pitch_deg.clamp(-90.0, 90.0))
            .or(settings.view.pitch_deg);
    }
    board(ui, &mut settings.board);
    section(ui, "Reference picture");
    ui.horizontal(|ui| {
        cx.button(ui, "Choose…", Command::ChooseReference);
        settings.reference.take_if(|_| ui.button("Remove").clicked());
        let name = settings.reference.as_ref().map_or("or drop one here", |it| &it.name);
        ui.add(egui::Label::new(name).truncate());
    });
    let mut backdrop = None;
    if settings.reference.is_some() && ui.button("Use it as a backdrop instead").clicked() {
        let made =
            settings.reference.as_ref().map(|it| Backdrop::new(it.name.clone(), it.file.to_vec()));
        backdrop = made.and_then(|made| made.or_log("make a backdrop"));
        settings.reference.take_if(|_| backdrop.is_some());
    }
    settings.reference.iter_mut().for_each(|it| reference(ui, it));
    cx.change_settings(settings);
    cx.actions.extend(backdrop.map(Action::AddBackdrop));

    let heading = section(ui, "Note");
    let mut note = session.note.clone();
    let field = TextEdit::multiline(&mut note).desired_rows(2).desired_width(f32::INFINITY);
    let field = ui.add(field).labelled_by(heading);
    cx.ask_if(field.changed(), Action::Note(note));
    field.has_focus()
}

fn pass_label(pass: Pass) -> String {
    match pass {
        Pass::Shaded => "Painted".into(),
        Pass::Color => "Flat colour".into(),
        Pass::Grey => "Grey values".into(),
        Pass::Steps => "Drawing cost".into(),
        pass => format!("{pass:?}"),
    }
}

/// Shows a button for each choice, three to a line.
pub fn choices<T: Copy + PartialEq>(
    ui: &mut Ui,
    chosen: &mut T,
    all: &[T],
    label: fn(T) -> String,
) {
    let width = (ui.available_width() - 2.0 * ui.spacing().item_spacing.x) / 3.0 - 0.5;
    for line in all.chunks(3) {
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.x = 2.0;
            for &choice in line {
                let button = egui::Button::new(label(choice)).selected(choice == *chosen);
                if ui.add_sized([width, ROW_POINTS], button.truncate()).clicked() {
                    *chosen = choice;
                }
            }
        });
    }
}

/// Shows the distances and the screen, which a game decides if the session has one.
pub fn screen(ui: &mut Ui, board: &mut BoardSettings) {
    let (allowed_m, usual_m) = (BoardSettings::DISTANCES_M, Span { min: 1.0, max: 40.0 });
    for (number, distance_m) in (1..).zip(&mut board.distances_m) {
        soft_setting(ui, &format!("Distance {number}"), distance_m, usual_m, "m");
        *distance_m = distance_m.clamp(*allowed_m.start(), *allowed_m.end());
    }
    ui.horizontal(|ui| {
        let count = board.distances_m.len();
        let add = ui.add_enabled(count < limits::DISTANCES, egui::Button::new("Add a distance"));
        if add.clicked() {
            let farthest_m = board.distances_m.iter().copied().fold(1.0, f32::max);
            board.distances_m.push((2.0 * farthest_m).min(*allowed_m.end()));
        }
        if ui.add_enabled(count > 1, egui::Button::new("Remove the last")).clicked() {
            board.distances_m.pop();
        }
    });
    let (usual, allowed) = (Span { min: 240.0, max: 2160.0 }, BoardSettings::VIEW_HEIGHTS_PX);
    int_setting(ui, "View height in pixels", &mut board.view_height_px, usual, allowed);
    setting(ui, "Field of view", &mut board.field_deg, BoardSettings::FIELDS_DEG, "°");
}

fn board(ui: &mut Ui, board: &mut BoardSettings) {
    screen(ui, board);
    let (usual, allowed) = (Span { min: 1.0, max: 8.0 }, BoardSettings::MAGNIFICATIONS);
    int_setting(ui, "Magnification", &mut board.magnification, usual, allowed);
    ui.checkbox(&mut board.height_mark, format!("Mark {} m", BoardSettings::HEIGHT_MARK_M));
}

fn reference(ui: &mut Ui, reference: &mut Reference) {
    let rows = Span { min: 0.0, max: reference.file_size_px.y.into() };
    let mut placement = reference.placement;
    setting(ui, "Overlay opacity", &mut placement.opacity, 0.0..=1.0, "");
    soft_setting(ui, "Ground line, from the top", &mut placement.ground_row_px, rows, "px");
    soft_setting(ui, "Height line, from the top", &mut placement.height_row_px, rows, "px");
    let (heights, shifts) = (Span { min: 0.1, max: 4.0 }, Span { min: -2.0, max: 2.0 });
    soft_setting(ui, "Height at that line", &mut placement.height_m, heights, "m");
    soft_setting(ui, "Move right", &mut placement.shift_m[0], shifts, "m");
    soft_setting(ui, "Move up", &mut placement.shift_m[1], shifts, "m");
    setting(ui, "Turn", &mut placement.turn_deg, -180.0..=180.0, "°");
    ui.checkbox(&mut placement.flipped, "Flip left to right");
    ui.checkbox(&mut placement.to_scale, "The picture is to scale")
        .on_hover_text("A fit then resizes the figure. Otherwise it resizes the picture.");
    // A change is dropped if it would put the height line at or below the ground line.
    if placement.check().is_ok() {
        reference.placement = placement;
    }
}
