//! The menu bar, with the figure picker, the session's name and the buttons of the pages.

use egui::{Button, Ui};

use super::figure_picker::FigurePicker;
use super::transport;
use crate::studio::context::Context;
use crate::studio::model::{Action, Command, Page};
use crate::studio::widgets::commands::{FLIP_KEY, menus};
use crate::studio::widgets::controls::describe;
use crate::studio::widgets::theme;

const PAGES: [(&str, Command); 9] = [
    ("Code", Command::Code),
    ("Board", Command::TogglePage(Page::Board)),
    ("Meadow", Command::TogglePage(Page::Meadow)),
    ("Shelf", Command::TogglePage(Page::Shelf)),
    ("Vary", Command::TogglePage(Page::Vary)),
    ("Study", Command::TogglePage(Page::Study)),
    ("Cast", Command::TogglePage(Page::Cast)),
    ("Sprites", Command::TogglePage(Page::Sprites)),
    ("Mesh", Command::TogglePage(Page::Mesh)),
];
/// The width of the pages' buttons in a row. With less room than that, they fold into a menu.
const PAGES_POINTS: f32 = 505.0;
/// The least width that is left for the session's name.
const NAME_POINTS: f32 = 110.0;

/// `tools` are the commands of the viewport's tools, and `tool_help` their rows of the Help menu.
pub fn show(
    ui: &mut Ui,
    figure_picker: &mut FigurePicker,
    tools: &[Command],
    tool_help: &[[String; 2]],
    cx: &mut Context,
) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        for (name, sections) in menus(tools) {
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
            gesture_help(ui, tool_help);
            ui.separator();
            let open_log = Action::OpenInEditor(crate::workbench::log_path());
            cx.button(ui, "Open the log, to attach to a report", open_log);
        });
        ui.separator();
        figure_picker.show(ui, cx);
        let is_roomy =
            ui.available_width() > PAGES_POINTS + NAME_POINTS + transport::MIN_WIDTH_POINTS;
        transport::show(ui, NAME_POINTS + if is_roomy { PAGES_POINTS } else { 90.0 }, cx);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let mut page = |ui: &mut Ui, (name, command)| cx.toggle(ui, name, command);
            if is_roomy {
                PAGES.into_iter().rev().for_each(|each| page(ui, each));
            } else {
                ui.menu_button("Pages ▾", |ui| PAGES.into_iter().for_each(|each| page(ui, each)));
            }
            ui.centered_and_justified(|ui| session_name(ui, cx));
        });
    });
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
    let button = Button::new(command.label()).shortcut_text(key).selected(cx.is_on(command));
    cx.ask_if(ui.add_enabled(enabled, button).clicked(), command);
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

fn gesture_help(ui: &mut Ui, tool_help: &[[String; 2]]) {
    let flip = format!("Hold {}", FLIP_KEY.name());
    let command = ui.ctx().format_modifiers(egui::Modifiers::COMMAND);
    let turn = format!("Turn it: Shift for fine, {command} to snap, Esc to cancel");
    let alt = ui.ctx().format_modifiers(egui::Modifiers::ALT);
    let bend = format!("Bend the curve: Shift for fine, {alt} for that point alone");
    let reset = if ui.ctx().os().is_mac() { "Delete over a knob" } else { "Backspace over a knob" };
    let rows = [
        ("Drag a knob", turn.as_str()),
        ("Click a knob", "Type a value, in any unit: 150 cm"),
        (reset, "Reset it"),
        ("Drag a curve's point", bend.as_str()),
        ("Double-click a curve", "Add a point; right-click one to remove it"),
        ("Drag a number in the code", "Change it: Shift for fine, Esc to cancel"),
        ("Drag the figure", "Orbit; with Shift or another button, pan"),
        ("Scroll", "Zoom; in the meadow also pinch, double-click, + and -"),
        ("1 to 9, and 0", "Show a take, and the present"),
        (flip.as_str(), "Show the before"),
    ];
    let tool_rows = tool_help.iter().map(|[gesture, effect]| (&**gesture, &**effect));
    egui::Grid::new("gestures").spacing([18.0, 6.0]).show(ui, |ui| {
        for (gesture, effect) in rows.into_iter().chain(tool_rows) {
            ui.add(egui::Label::new(gesture).extend());
            ui.add(egui::Label::new(egui::RichText::new(effect).weak()).extend());
            ui.end_row();
        }
    });
}
