//! The row of settings above the meadow.

use std::ops::RangeInclusive;

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{PopupCloseBehavior, Ui};
use strum::VariantArray;

use crate::knob::Span;
use crate::limits;
use crate::studio::context::Context;
use crate::studio::model::Document;
use crate::studio::widgets::number_field::{ROW_POINTS, int_setting};
use crate::studio::widgets::theme;
use crate::view::MeadowSettings;

/// Returns whether the artist has asked to make the ground a backdrop.
pub fn show(ui: &mut Ui, cx: &mut Context) -> bool {
    let document = cx.document;
    let mut settings = document.session().settings.clone();
    let row = |ui: &mut Ui| {
        let meadow = &mut settings.meadow;
        let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        MenuButton::new(format!("Company: {} ▾", meadow.company.len()))
            .config(stays_open)
            .ui(ui, |ui| company(ui, document, &mut meadow.company));
        choice(ui, &mut meadow.herd);
        let mut number = |label, number: &mut u32, max: f64, allowed: RangeInclusive<u32>| {
            let (span, size) =
                (Span { min: f64::from(*allowed.start()), max }, [122.0, ROW_POINTS]);
            ui.allocate_ui(size.into(), |ui| int_setting(ui, label, number, span, allowed));
        };
        number("Animals", &mut meadow.count, 150.0, 0..=limits::HERD);
        number("Landscape", &mut meadow.seed, 100.0, 0..=u32::MAX);
        number("Magnify", &mut meadow.magnification, 6.0, MeadowSettings::MAGNIFICATIONS);
        choice(ui, &mut meadow.season);
        if ui.button("Back to the herd").clicked() {
            meadow.at_m = glam::DVec2::ZERO;
        }
        choice(ui, &mut settings.light);
        ui.button("Use as a backdrop").on_hover_text("Add the ground in view to the game").clicked()
    };
    let is_lent = theme::panel(8, 4).show(ui, |ui| ui.horizontal_wrapped(row)).inner.inner;
    cx.change_settings(settings);
    is_lent
}

fn choice<T: VariantArray + Copy + PartialEq + std::fmt::Debug>(ui: &mut Ui, chosen: &mut T) {
    ui.menu_button(format!("{chosen:?} ▾"), |ui| {
        for &option in T::VARIANTS {
            ui.selectable_value(chosen, option, format!("{option:?}"));
        }
    });
}

/// Lists the sessions that may join the herd. One that has been deleted since it joined is listed
/// too, so that it can be taken out.
fn company(ui: &mut Ui, document: &Document, company: &mut Vec<String>) {
    ui.weak("Beside the present one:");
    let mut names = document.workbench.session_names();
    names.extend(company.iter().cloned());
    egui::ScrollArea::vertical().max_height(480.0).show(ui, |ui| {
        for name in names {
            let mut included = company.contains(&name);
            let has_room = included || company.len() < limits::COMPANY;
            if ui.add_enabled(has_room, egui::Checkbox::new(&mut included, &name)).changed() {
                company.retain(|other| *other != name);
                company.extend(included.then_some(name));
            }
        }
    });
}
