//! The Game tab: chooses the game that the session follows, and edits its camera, light and backdrops.

use std::sync::Arc;

use egui::{Button, Label, RichText, Sense, Ui};
use glam::{UVec2, Vec2};
use strum::VariantArray;

use super::{judging, swatches};
use crate::picture::{Picture, Pixel};
use crate::studio::context::Context;
use crate::studio::model::{Action, Question};
use crate::studio::widgets::canvas::{CanvasImage, pixels_of};
use crate::studio::widgets::controls::{describe, long_menu, section};
use crate::studio::widgets::number_field::setting;
use crate::studio::widgets::theme;
use crate::text::one_line;
use crate::view::{Backdrop, Game, GameView, Light};

/// The width of the small copy of a backdrop.
const MAP_PX: u32 = 320;

#[derive(Default)]
pub struct GamePanel {
    /// The names of the games, until the folder changes.
    names: Option<Vec<String>>,
    /// The backdrop that the map last showed, and its small copy.
    map: Option<(Backdrop, Arc<CanvasImage>)>,
}

impl GamePanel {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        let document = cx.document;
        let stored = &document.session().settings;
        let names =
            self.names.get_or_insert_with(|| document.workbench.game_names().into_iter().collect());
        let choices = |ui: &mut Ui, cx: &mut Context| {
            names.iter().for_each(|name| {
                cx.button(ui, &one_line(name), Action::ChooseGame(Some(name.clone())))
            })
        };
        let Some(link) = &stored.game else {
            ui.label("A game shows every figure as its player will see it: through its camera, in its light, and on its own screenshots.");
            section(ui, "Choose a game");
            ui.horizontal_wrapped(|ui| choices(ui, cx));
            section(ui, "Or start your own");
            cx.button(ui, "New game…", Action::Ask(Question::NewGame));
            return add_backdrop(ui, cx);
        };
        ui.horizontal(|ui| {
            ui.menu_button(format!("Game: {} ▾", one_line(&link.name)), |ui| {
                long_menu(ui, |ui| {
                    cx.button(ui, "No game", Action::ChooseGame(None));
                    choices(ui, cx);
                });
            });
            cx.button(ui, "New game…", Action::Ask(Question::NewGame));
        });
        let remark = match (&link.game, link.is_carried) {
            (None, _) => "This game's file cannot be read.",
            (_, true) => "This game came with the session, and is saved in it.",
            _ => "Changes here are saved at once, for every session of this game.",
        };
        ui.label(RichText::new(remark).size(12.0).weak());
        let Some(game) = link.game.as_deref() else { return };

        let (mut settings, mut edited) = (stored.clone(), game.clone());
        section(ui, "Camera");
        let own_deg = document.figure().map_or(0.0, |it| stored.view.angles(it).pitch_deg);
        let shown_deg = game.view.pitch_deg.unwrap_or(own_deg);
        let mut pitch_deg = shown_deg;
        setting(ui, "Pitch, looking down", &mut pitch_deg, GameView::PITCHES_DEG, "°");
        edited.view.pitch_deg =
            (pitch_deg != shown_deg).then_some(pitch_deg).or(game.view.pitch_deg);
        judging::screen(ui, &mut settings.board);
        section(ui, "Light");
        judging::choices(ui, &mut settings.light, Light::VARIANTS, |light| format!("{light:?}"));
        section(ui, "Backdrops");
        backdrops(ui, &mut edited, cx);
        let shown = cx.view.backdrop.and_then(|index| game.backdrops.get(index));
        if let Some(backdrop) = shown.or(game.backdrops.first()) {
            self.map(ui, backdrop, &mut settings.board.backdrop_spot, cx);
        }
        add_backdrop(ui, cx);
        swatches::edit(ui, &mut edited, cx);
        cx.change_settings(settings);
        cx.ask_if(edited != *game, Action::EditGame(edited.into()));
    }

    /// Shows a small copy of a backdrop, with a ring that moves the figure over it.
    fn map(&mut self, ui: &mut Ui, backdrop: &Backdrop, spot: &mut Vec2, cx: &mut Context) {
        self.map.take_if(|(known, _)| known != backdrop);
        let (_, image) = self
            .map
            .get_or_insert_with(|| (backdrop.clone(), CanvasImage::soft(shrunk(backdrop).into())));
        let size_px = image.size_px().as_vec2();
        let size = size_px * (ui.available_width() / size_px.x).min(150.0 / size_px.y);
        let (rect, response) =
            ui.allocate_exact_size(egui::vec2(size.x, size.y), Sense::click_and_drag());
        describe(&response, egui::Role::Slider, "Where the figure stands");
        cx.canvas.paint(
            ui,
            image.clone(),
            pixels_of(ui, rect),
            pixels_of(ui, rect.intersect(ui.clip_rect())),
        );
        if let Some(at) = response.interact_pointer_pos() {
            let share = (rect.clamp(at) - rect.center()) / rect.size();
            *spot = Vec2::new(share.x, share.y).clamp(Vec2::splat(-0.5), Vec2::splat(0.5));
        }
        let at = rect.center() + egui::vec2(spot.x, spot.y) * rect.size();
        ui.painter().circle_stroke(at, 6.0, (4.0, theme::WINDOW));
        ui.painter().circle_stroke(at, 6.0, (2.0, theme::ACCENT));
        response.on_hover_text(
            "Drag the ring, or the figure on the board, to stand it somewhere else.",
        );
    }
}

fn shrunk(backdrop: &Backdrop) -> Picture {
    let step = backdrop.size_px().max_element().div_ceil(MAP_PX);
    let size_px = (backdrop.size_px() / step).max(UVec2::ONE);
    Picture::from_fn(size_px, |at| Pixel::opaque(backdrop.at(at * step as i32).color))
}

fn backdrops(ui: &mut Ui, game: &mut Game, cx: &mut Context) {
    if game.backdrops.len() > 1 {
        let worst = Button::selectable(cx.view.backdrop.is_none(), "The worst for each cell");
        cx.ask_if(ui.add(worst).clicked(), Action::ShowBackdrop(None));
    }
    for name in game.backdrop_names.clone() {
        ui.horizontal(|ui| {
            let remove =
                ui.small_button("Remove").on_hover_text("The picture's file stays in the folder.");
            describe(&remove, egui::Role::Button, format!("Remove {name}"));
            match game.backdrops.iter().position(|backdrop| backdrop.name == name) {
                Some(index) => {
                    let button =
                        Button::selectable(cx.view.backdrop == Some(index), one_line(&name));
                    cx.ask_if(
                        ui.add(button.truncate()).clicked(),
                        Action::ShowBackdrop(Some(index)),
                    );
                }
                None => drop(
                    ui.add(Label::new(RichText::new(one_line(&name)).color(theme::BAD)).truncate()),
                ),
            }
            if remove.clicked() {
                game.backdrop_names.retain(|other| *other != name);
                game.backdrops.retain(|backdrop| backdrop.name != name);
                cx.ask(Action::ShowBackdrop(None));
            }
        });
    }
}

fn add_backdrop(ui: &mut Ui, cx: &mut Context) {
    ui.horizontal(|ui| {
        cx.button(ui, "Add a screenshot…", Action::Ask(Question::Backdrop));
        ui.weak("or drop one here");
    });
}
