//! The menu bar, with the figure picker and the pages.

use egui::{Button, Ui};

use super::figure_picker::FigurePicker;
use crate::studio::context::Context;
use crate::studio::model::{Action, Command, Page, Tool};
use crate::studio::widgets::commands::{FLIP_KEY, MENUS};
use crate::studio::widgets::controls::describe;
use crate::studio::widgets::theme;

const PAGES: [(&str, Command); 8] = [
    ("Code", Command::Code),
    ("Board", Command::WholeWindowBoard),
    ("Meadow", Command::Meadow),
    ("Shelf", Command::Shelf),
    ("Vary", Command::Vary),
    ("Study", Command::Study),
    ("Sprites", Command::Sprites),
    ("Mesh", Command::Mesh),
];
/// The width of their buttons in a row.
const PAGES_POINTS: f32 = 460.0;
/// The least that is left for the session's name.
const NAME_POINTS: f32 = 110.0;

pub fn show(ui: &mut Ui, figure_picker: &mut FigurePicker, cx: &mut Context) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        for (name, sections) in MENUS {
            ui.menu_button(name, |ui| {
                for (index, section) in sections.iter().enumerate() {
                    if index > 0 {
                        ui.separator();
                    }
                    section.iter().for_each(|&command| item(ui, command, cx));
                }
            });
        }
        ui.menu_button("Help", |ui| {
            gestures(ui);
            ui.separator();
            cx.button(
                ui,
                "Open the log, to attach to a report",
                Action::OpenInEditor(crate::workbench::log_path()),
            );
        });
        ui.separator();
        figure_picker.show(ui, cx);
        let is_roomy =
            ui.available_width() > PAGES_POINTS + NAME_POINTS + super::transport::LEAST_POINTS;
        super::transport::show(ui, NAME_POINTS + if is_roomy { PAGES_POINTS } else { 90.0 }, cx);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let mut page = |ui: &mut Ui, (name, command): (&str, Command)| {
                cx.toggle(ui, name, is_on(cx, command), command)
            };
            if is_roomy {
                PAGES.into_iter().rev().for_each(|each| page(ui, each));
            } else {
                ui.menu_button("Pages ▾", |ui| PAGES.into_iter().for_each(|each| page(ui, each)));
            }
            ui.centered_and_justified(|ui| session_name(ui, cx));
        });
    });
}

fn is_on(cx: &Context, command: Command) -> bool {
    match command {
        Command::Study => cx.view.page == Page::Study,
        Command::Sprites => cx.view.page == Page::Sprites,
        Command::Mesh => cx.view.page == Page::Mesh,
        Command::Meadow => cx.view.page == Page::Meadow,
        Command::Shelf => cx.view.page == Page::Shelf,
        Command::WholeWindowBoard => cx.view.page == Page::Board,
        Command::Code => cx.view.page == Page::Figure && cx.view.shows_code,
        Command::ToggleCompare => cx.document.session().comparing().is_on,
        Command::Vary => cx.view.page == Page::Vary,
        Command::Grab => cx.view.tool == Tool::Grab,
        Command::Blueprint => cx.view.is_blueprint(&cx.document.session().settings.view),
        Command::ShowRig => cx.view.shows_rig,
        Command::Play => cx.view.is_playing,
        Command::AllTakes => cx.view.all_takes,
        _ => false,
    }
}

fn item(ui: &mut Ui, command: Command, cx: &mut Context) {
    let enabled = match command {
        Command::Undo => cx.document.can_go(-1),
        Command::Redo => cx.document.can_go(1),
        Command::Revert => cx.document.has_unsaved_work(),
        Command::UseFolderFiles => cx.document.session().carried.is_some(),
        Command::ClearLineUp => !cx.document.session().line_up.is_empty(),
        _ => true,
    };
    let key = command.shortcut().map(|key| ui.ctx().format_shortcut(&key)).unwrap_or_default();
    let button = Button::new(command.label()).shortcut_text(key).selected(is_on(cx, command));
    if ui.add_enabled(enabled, button).clicked() {
        cx.ask(command);
    }
}

fn session_name(ui: &mut Ui, cx: &Context) {
    let (document, name) = (cx.document, crate::text::one_line(cx.document.name()));
    let (mark, color) =
        if document.has_unsaved_work() { ("*", theme::ACCENT) } else { ("", theme::TEXT) };
    let label = egui::Label::new(egui::RichText::new(format!("{name}{mark}")).color(color));
    let place = document.file().map(|file| file.path.display().to_string());
    let response = ui.add(label.truncate().show_tooltip_when_elided(false));
    describe(&response, egui::Role::Label, format!("Working on {name}{mark}"));
    response.on_hover_text(place.unwrap_or_else(|| "Not saved to a file of yours yet.".into()));
}

fn gestures(ui: &mut Ui) {
    let flip = format!("Hold {}", FLIP_KEY.name());
    let command = ui.ctx().format_modifiers(egui::Modifiers::COMMAND);
    let turn = format!("Turn it: Shift for fine, {command} to snap, Esc to cancel");
    let alt = ui.ctx().format_modifiers(egui::Modifiers::ALT);
    let bend = format!("Bend the curve: Shift for fine, {alt} for that point alone");
    let slide = format!("{command} and drag");
    let reset = if ui.ctx().os().is_mac() { "Delete over a knob" } else { "Backspace over a knob" };
    let rows = [
        ("Drag a knob", turn.as_str()),
        ("Click a knob", "Type a value, in any unit: 150 cm"),
        (reset, "Reset it"),
        ("Drag a curve's point", bend.as_str()),
        ("Double-click a curve", "Add a point; right-click one to remove it"),
        ("Drag a number in the code", "Change it: Shift for fine, Esc to cancel"),
        ("Drag the figure", "Orbit; with Shift or another button, pan"),
        ("D, and drag the figure", "Reshape it; Esc to cancel"),
        (slide.as_str(), "Move the reference picture"),
        ("Scroll", "Zoom; in the meadow also pinch, double-click, + and -"),
        ("1 to 9, and 0", "Show a take, and the present"),
        (flip.as_str(), "Show the before"),
    ];
    egui::Grid::new("gestures").spacing([18.0, 6.0]).show(ui, |ui| {
        for (gesture, effect) in rows {
            ui.add(egui::Label::new(gesture).extend());
            ui.add(egui::Label::new(egui::RichText::new(effect).weak()).extend());
            ui.end_row();
        }
    });
}
