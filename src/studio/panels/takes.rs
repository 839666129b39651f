//! The strip under the pictures: the takes, and what to compare the present with.

use egui::{Button, Ui};

use super::dialog::Question;
use super::menu::with_hint;
use crate::studio::action::{Action, Command};
use crate::studio::app::Studio;
use crate::studio::stage::{Before, Comparing, Mode};
use crate::text::one_line;

const LONGEST_CHIP: usize = 22;
/// In a narrower strip, the ways to compare fold into a menu.
const ROOMY_POINTS: f32 = 960.0;

pub fn show(ui: &mut Ui, studio: &Studio, actions: &mut Vec<Action>) {
    let comparing = studio.staging.comparing;
    ui.horizontal(|ui| {
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if comparing.is_on {
                let mut offer = |ui: &mut Ui, mode: Mode| {
                    if ui.selectable_label(mode == comparing.mode, mode.label()).clicked() {
                        actions.push(Action::Compare(Comparing { mode, ..comparing }));
                    }
                };
                if ui.available_width() > ROOMY_POINTS {
                    Mode::ALL.into_iter().rev().for_each(|mode| offer(ui, mode));
                } else {
                    ui.menu_button(format!("{} ▾", comparing.mode.label()), |ui| {
                        Mode::ALL.into_iter().for_each(|mode| offer(ui, mode))
                    });
                }
                before_picker(ui, studio, actions);
            }
            command(ui, "Compare", comparing.is_on, Command::ToggleCompare, actions);
            ui.separator();
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                egui::ScrollArea::horizontal().min_scrolled_width(0.0).show(ui, |ui| {
                    command(ui, "Pin", false, Command::PinBefore, actions);
                    command(ui, "Keep take", false, Command::KeepTake, actions);
                    chips(ui, studio, actions);
                });
            });
        });
    });
}

fn command(ui: &mut Ui, label: &str, is_on: bool, command: Command, actions: &mut Vec<Action>) {
    actions.extend(
        with_hint(ui.add(Button::new(label).selected(is_on)), command)
            .clicked()
            .then_some(Action::Do(command)),
    );
}

fn short(name: &str) -> String {
    one_line(name).chars().take(LONGEST_CHIP).collect()
}

fn chips(ui: &mut Ui, studio: &Studio, actions: &mut Vec<Action>) {
    let (session, shown) = (studio.document.session(), studio.staging.shown_take);
    if session.takes.is_empty() {
        ui.weak("Pin what you have, try something, and compare.");
        return;
    }
    command(ui, "All", studio.staging.all_takes, Command::AllTakes, actions);
    actions.extend(
        ui.selectable_label(shown.is_none(), "0  now").clicked().then_some(Action::ShowTake(None)),
    );
    for (index, take) in session.takes.iter().enumerate() {
        let chip = ui.selectable_label(
            shown == Some(index),
            format!("{}  {}", index + 1, short(&take.name)),
        );
        actions.extend(chip.clicked().then_some(Action::ShowTake(Some(index))));
        chip.context_menu(|ui| {
            let items = [
                ("Work from here", Action::WorkFromTake(index)),
                ("Make it the before", Action::SetBefore(Before::Take(take.name.clone()))),
                ("Rename…", Action::Ask(Question::RenameTake(index))),
                ("Delete", Action::DeleteTake(index)),
            ];
            actions.extend(
                items
                    .into_iter()
                    .filter_map(|(label, action)| ui.button(label).clicked().then_some(action)),
            );
        });
    }
}

fn before_picker(ui: &mut Ui, studio: &Studio, actions: &mut Vec<Action>) {
    let session = studio.document.session();
    let present = session.before.as_deref().unwrap_or("the defaults");
    ui.menu_button(format!("with {} ▾", short(present)), |ui| {
        egui::ScrollArea::vertical().max_height(480.0).show(ui, |ui| {
            let mut offer = |ui: &mut Ui, label: &str, before| {
                actions.extend(ui.button(label).clicked().then_some(Action::SetBefore(before)))
            };
            offer(ui, "The defaults", Before::Defaults);
            ui.separator();
            for take in &session.takes {
                offer(ui, &format!("Take: {}", short(&take.name)), Before::Take(take.name.clone()));
            }
            for name in studio.document.workbench.session_names() {
                offer(ui, &format!("Session: {name}"), Before::Session(name.clone()));
            }
        });
    });
}
