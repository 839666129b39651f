//! The strip under the pictures: the takes, and what to compare the present with.

use egui::{Button, Ui};

use super::figure_picker::FigurePicker;
use crate::session::{CompareMode, CompareSettings};
use crate::studio::context::Context;
use crate::studio::model::{Action, BeforeChoice, Command, Question};
use crate::studio::widgets::controls::long_menu;
use crate::text::one_line;

/// A take's name is cut to this many characters on its button.
const LONGEST_NAME: usize = 22;
/// In a narrower strip, the ways to compare fold into a menu.
const ROOMY_POINTS: f32 = 960.0;

pub fn show(ui: &mut Ui, figure_picker: &mut FigurePicker, cx: &mut Context) {
    let comparing = cx.document.session().comparing();
    ui.horizontal(|ui| {
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if comparing.is_on {
                let mut offer = |ui: &mut Ui, mode: CompareMode| {
                    if ui.selectable_label(mode == comparing.mode, mode.label()).clicked() {
                        cx.ask(Action::Compare(CompareSettings { mode, ..comparing }));
                    }
                };
                if ui.available_width() > ROOMY_POINTS {
                    CompareMode::ALL.into_iter().rev().for_each(|mode| offer(ui, mode));
                } else {
                    ui.menu_button(format!("{} ▾", comparing.mode.label()), |ui| {
                        CompareMode::ALL.into_iter().for_each(|mode| offer(ui, mode))
                    });
                }
                before_picker(ui, figure_picker, cx);
            }
            command(ui, "Compare", Command::ToggleCompare, cx);
            ui.separator();
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                egui::ScrollArea::horizontal().min_scrolled_width(0.0).show(ui, |ui| {
                    command(ui, "Pin", Command::PinBefore, cx);
                    command(ui, "Keep take", Command::KeepTake, cx);
                    take_buttons(ui, cx);
                });
            });
        });
    });
}

fn command(ui: &mut Ui, label: &str, command: Command, cx: &mut Context) {
    cx.command_button(ui, Button::new(label).selected(cx.is_on(command)), command);
}

fn shortened(name: &str) -> String {
    one_line(name).chars().take(LONGEST_NAME).collect()
}

fn take_buttons(ui: &mut Ui, cx: &mut Context) {
    let (session, shown) = (cx.document.session(), cx.view.shown_take);
    if session.takes.is_empty() {
        ui.weak("Pin what you have, try something, and compare.");
        return;
    }
    command(ui, "All", Command::AllTakes, cx);
    cx.ask_if(ui.selectable_label(shown.is_none(), "0  now").clicked(), Action::ShowTake(None));
    for (index, take) in session.takes.iter().enumerate() {
        let label = format!("{}  {}", index + 1, shortened(&take.name));
        let button = ui.selectable_label(shown == Some(index), label);
        cx.ask_if(button.clicked(), Action::ShowTake(Some(index)));
        button.context_menu(|ui| {
            cx.button(ui, "Work from here", Action::WorkFromTake(index));
            let before = BeforeChoice::Take(take.name.clone());
            cx.button(ui, "Make it the before", Action::SetBefore(before));
            cx.button(ui, "Rename…", Action::Ask(Question::RenameTake(index)));
            cx.button(ui, "Delete", Action::DeleteTake(index));
        });
    }
}

fn before_picker(ui: &mut Ui, figure_picker: &mut FigurePicker, cx: &mut Context) {
    let session = cx.document.session();
    let current = session.before.as_deref().unwrap_or("the defaults");
    ui.menu_button(format!("with {} ▾", shortened(current)), |ui| {
        long_menu(ui, |ui| {
            let names = cx.document.workbench.session_names();
            cx.button(ui, "The defaults", Action::SetBefore(BeforeChoice::Defaults));
            figure_picker.before_menu(ui, cx);
            let mut offer =
                |ui: &mut Ui, label: &str, before| cx.button(ui, label, Action::SetBefore(before));
            ui.separator();
            for name in session.takes.iter().map(|take| take.name.clone()) {
                offer(ui, &format!("Take: {}", shortened(&name)), BeforeChoice::Take(name));
            }
            for name in names {
                offer(ui, &format!("Session: {name}"), BeforeChoice::Session(name));
            }
        });
    });
}
