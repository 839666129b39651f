//! A game's swatches and teams: their rows in the Game tab, and their part of a colour knob's picker.

use egui::{Label, Response, RichText, Ui};

use crate::color::Rgb;
use crate::knob::Value;
use crate::studio::context::Context;
use crate::studio::model::{Action, Question};
use crate::studio::widgets::color_picker::{chip, color_popup, color_popup_with};
use crate::studio::widgets::controls::{describe, section};
use crate::text::one_line;
use crate::view::Game;

/// Shows a row with a button that removes it, `chips` and a name. Returns whether the row stays.
fn row(ui: &mut Ui, name: &str, chips: impl FnOnce(&mut Ui)) -> bool {
    let shown = ui.horizontal_wrapped(|ui| {
        let remove = ui.small_button("Remove");
        describe(&remove, egui::Role::Button, format!("Remove {name}"));
        chips(ui);
        ui.add(Label::new(one_line(name)).truncate());
        !remove.clicked()
    });
    shown.inner
}

pub fn edit(ui: &mut Ui, Game { swatches, teams, .. }: &mut Game, cx: &mut Context) {
    section(ui, "Swatches");
    swatches.retain(|name, color| {
        row(ui, name, |ui| {
            let chip = chip(ui, *color, &format!("Swatch {name}"), false);
            *color = color_popup(&chip, *color).unwrap_or(*color);
        })
    });
    cx.button(ui, "Add a swatch…", Action::Ask(Question::NewSwatch(None)));
    ui.label(
        RichText::new("A colour knob follows a swatch once you choose it in the knob's picker.")
            .size(12.0)
            .weak(),
    );
    if swatches.is_empty() && teams.is_empty() {
        return;
    }
    section(ui, "Teams");
    teams.retain(|team, colors| {
        colors.retain(|name, _| swatches.contains_key(name));
        row(ui, team, |ui| {
            for (name, &usual) in swatches.iter() {
                let color = colors.get(name).copied().unwrap_or(usual);
                let chip = chip(ui, color, &format!("{name} of {team}"), false);
                colors.extend(color_popup(&chip, color).map(|picked| (name.clone(), picked)));
            }
        })
    });
    cx.button(ui, "Add a team…", Action::Ask(Question::NewTeam));
}

/// Opens a colour knob's picker when `button` is clicked. While the knob follows a swatch, the picker
/// changes that swatch.
pub fn knob_popup(button: &Response, knob: &str, color: Rgb, cx: &mut Context) {
    let settings = &cx.document.session().settings;
    let game = settings.loaded_game();
    let followed = settings
        .follows
        .get(knob)
        .filter(|name| game.is_some_and(|it| it.swatches.contains_key(*name)));
    let follow = |swatch: Option<&String>| Action::FollowSwatch {
        knob: knob.into(),
        swatch: swatch.cloned(),
    };
    let picked = color_popup_with(button, color, |ui| {
        ui.weak(match followed {
            Some(_) => "A change recolours all its followers.",
            None => "Click a swatch to follow it.",
        });
        for (name, &color) in game.iter().flat_map(|game| &game.swatches) {
            ui.horizontal(|ui| {
                let chip = chip(ui, color, &format!("Follow {name}"), followed == Some(name));
                cx.ask_if(chip.clicked(), follow(Some(name)));
                ui.add(Label::new(one_line(name)).truncate());
            });
        }
        ui.horizontal(|ui| {
            if ui.small_button("New swatch…").clicked() {
                cx.ask(Action::Ask(Question::NewSwatch(Some(knob.into()))));
                ui.close();
            }
            cx.ask_if(
                followed.is_some() && ui.small_button("Stop following").clicked(),
                follow(None),
            );
        });
    });
    match (picked, followed.zip(game)) {
        (Some(picked), Some((name, game))) => {
            let mut game = game.clone();
            game.swatches.insert(name.clone(), picked);
            cx.ask(Action::EditGame(game.into()));
        }
        (Some(picked), None) => cx.ask(Action::set_knob(knob, Value::Color(picked))),
        (None, _) => {}
    }
}
