//! The strip under the pictures: the takes, and what to compare the present with.

use egui::{Button, Ui};

use crate::session::{Comparing, Mode};
use crate::studio::context::Context;
use crate::studio::model::{Action, Before, Command, Question};
use crate::studio::widgets::commands::with_hint;
use crate::studio::widgets::controls::long_menu;
use crate::text::one_line;

const LONGEST_CHIP: usize = 22;
/// In a narrower strip, the ways to compare fold into a menu.
const ROOMY_POINTS: f32 = 960.0;

pub fn show(ui: &mut Ui, cx: &mut Context) {
    let comparing = cx.document.session().comparing();
    ui.horizontal(|ui| {
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if comparing.is_on {
                let mut offer = |ui: &mut Ui, mode: Mode| {
                    if ui.selectable_label(mode == comparing.mode, mode.label()).clicked() {
                        cx.ask(Action::Compare(Comparing { mode, ..comparing }));
                    }
                };
                if ui.available_width() > ROOMY_POINTS {
                    Mode::ALL.into_iter().rev().for_each(|mode| offer(ui, mode));
                } else {
                    ui.menu_button(format!("{} ▾", comparing.mode.label()), |ui| {
                        Mode::ALL.into_iter().for_each(|mode| offer(ui, mode))
                    });
                }
                before_picker(ui, cx);
            }
            command(ui, "Compare", comparing.is_on, Command::ToggleCompare, cx);
            ui.separator();
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                egui::ScrollArea::horizontal().min_scrolled_width(0.0).show(ui, |ui| {
                    command(ui, "Pin", false, Command::PinBefore, cx);
                    command(ui, "Keep take", false, Command::KeepTake, cx);
                    chips(ui, cx);
                });
            });
        });
    });
}

fn command(ui: &mut Ui, label: &str, is_on: bool, command: Command, cx: &mut Context) {
    cx.ask_if(with_hint(ui.add(Button::new(label).selected(is_on)), command).clicked(), command);
}

fn short(name: &str) -> String {
    one_line(name).chars().take(LONGEST_CHIP).collect()
}

fn chips(ui: &mut Ui, cx: &mut Context) {
    let (session, shown) = (cx.document.session(), cx.view.shown_take);
    if session.takes.is_empty() {
        ui.weak("Pin what you have, try something, and compare.");
        return;
    }
    command(ui, "All", cx.view.all_takes, Command::AllTakes, cx);
    cx.ask_if(ui.selectable_label(shown.is_none(), "0  now").clicked(), Action::ShowTake(None));
    for (index, take) in session.takes.iter().enumerate() {
        let chip = ui.selectable_label(
            shown == Some(index),
            format!("{}  {}", index + 1, short(&take.name)),
        );
        cx.ask_if(chip.clicked(), Action::ShowTake(Some(index)));
        chip.context_menu(|ui| {
            let items = [
                ("Work from here", Action::WorkFromTake(index)),
                ("Make it the before", Action::SetBefore(Before::Take(take.name.clone()))),
                ("Rename…", Action::Ask(Question::RenameTake(index))),
                ("Delete", Action::DeleteTake(index)),
            ];
            items.into_iter().for_each(|(label, action)| cx.button(ui, label, action));
        });
    }
}

fn before_picker(ui: &mut Ui, cx: &mut Context) {
    let session = cx.document.session();
    let present = session.before.as_deref().unwrap_or("the defaults");
    ui.menu_button(format!("with {} ▾", short(present)), |ui| {
        long_menu(ui, |ui| {
            let names = cx.document.workbench.session_names();
            let mut offer =
                |ui: &mut Ui, label: &str, before| cx.button(ui, label, Action::SetBefore(before));
            offer(ui, "The defaults", Before::Defaults);
            ui.separator();
            for take in &session.takes {
                offer(ui, &format!("Take: {}", short(&take.name)), Before::Take(take.name.clone()));
            }
            for name in names {
                offer(ui, &format!("Session: {name}"), Before::Session(name.clone()));
            }
        });
    });
}
