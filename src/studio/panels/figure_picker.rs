//! The menus of figures: the grid of thumbnails, and the lists of those to compare or blend with.

use std::collections::HashMap;

use egui::{Role, Sense, Ui, vec2};

use crate::diagnostic::Logged;
use crate::draft::Draft;
use crate::knob::name::label;
use crate::studio::context::Context;
use crate::studio::jobs::PortraitSubject;
use crate::studio::model::{Action, BeforeChoice, Command};
use crate::studio::widgets::controls::{caption, describe, frame_card, long_menu};
use crate::studio::widgets::theme;
use crate::view::Settings;
use crate::workbench::catalogue::CatalogueEntry;

const PORTRAIT_POINTS: f32 = 128.0;
const CAPTION_POINTS: f32 = 22.0;
const GAP_POINTS: f32 = 8.0;
const MAX_COLUMNS: usize = 6;

#[derive(Default)]
pub struct FigurePicker {
    /// What the thumbnail shows of each figure that has come into view, or `None` if it is broken.
    thumbnails: HashMap<String, Option<PortraitSubject>>,
    /// Every figure. It is read when first needed.
    catalogue: Vec<CatalogueEntry>,
}

impl FigurePicker {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        let (document, current) = (cx.document, &cx.document.session().figure);
        let title = document.figure().map_or_else(|| label(current), |figure| figure.title.clone());
        let room = ui.ctx().content_rect().size() - vec2(60.0, 110.0);
        ui.menu_button(format!("Figure: {} ▾", crate::text::one_line(&title)), |ui| {
            let mut names = Vec::from_iter(self.catalogue(cx).iter().map(|it| it.name.clone()));
            let parts = self.catalogue.iter().rev().take_while(|it| it.is_part && !it.is_own);
            let (count, parts) = (names.len(), names.split_off(names.len() - parts.count()));
            let across = ((room.x / (PORTRAIT_POINTS + GAP_POINTS)) as usize).clamp(1, MAX_COLUMNS);
            let row_points = PORTRAIT_POINTS + CAPTION_POINTS + GAP_POINTS;
            let height = (count.div_ceil(across) as f32 * row_points).min(room.y.max(60.0));
            let area = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
            area.show(ui, |ui| {
                ui.spacing_mut().item_spacing = egui::Vec2::splat(GAP_POINTS);
                let mut cards = |ui: &mut Ui, names: &[String]| {
                    for line in names.chunks(across) {
                        ui.horizontal(|ui| line.iter().for_each(|name| self.card(ui, name, cx)));
                    }
                };
                cards(ui, &names);
                ui.label(theme::heading("Parts, on their own. To wear one, use the Outfit tab"));
                cards(ui, &parts);
            });
            ui.separator();
            ui.horizontal(|ui| {
                for command in [Command::NewFigure, Command::CopyFigure] {
                    cx.button(ui, command.label(), command);
                }
                self.blend_menu(ui, cx);
            });
        });
    }

    /// Offers the other figures as the before: parts for a part, and whole figures for a whole one.
    pub fn before_menu(&mut self, ui: &mut Ui, cx: &mut Context) {
        ui.menu_button("Another figure", |ui| {
            let is_part = cx.document.figure().is_some_and(|it| it.settings.worn.is_some());
            long_menu(ui, |ui| {
                for entry in self.catalogue(cx).iter().filter(|it| it.is_part == is_part) {
                    let before = BeforeChoice::Figure(entry.name.clone());
                    cx.button(ui, &label(&entry.name), Action::SetBefore(before));
                }
            })
        });
    }

    /// Offers to go halfway to each figure that shares its knobs with the open one.
    fn blend_menu(&mut self, ui: &mut Ui, cx: &mut Context) {
        let Some(figure) = cx.document.figure().filter(|it| it.settings.worn.is_none()) else {
            return;
        };
        let is_relative = |entry: &&CatalogueEntry| {
            entry.family.as_ref() == figure.lineage.last()
                && entry.name != figure.name
                && !entry.is_part
        };
        let relatives = Vec::from_iter(self.catalogue(cx).iter().filter(is_relative));
        if relatives.is_empty() {
            return;
        }
        ui.menu_button("Blend with", |ui| {
            long_menu(ui, |ui| {
                for CatalogueEntry { name, .. } in relatives {
                    if ui.button(label(name)).clicked() {
                        cx.ask(Action::SetBefore(BeforeChoice::Figure(name.clone())));
                        cx.ask(Action::Blend(0.5));
                    }
                }
            })
        });
    }

    fn catalogue(&mut self, cx: &Context) -> &[CatalogueEntry] {
        let workbench = &cx.document.workbench;
        if self.catalogue.len() != workbench.figure_names().len() {
            self.catalogue = workbench.catalogue();
        }
        &self.catalogue
    }

    fn card(&mut self, ui: &mut Ui, name: &str, cx: &mut Context) {
        let size = vec2(PORTRAIT_POINTS, PORTRAIT_POINTS + CAPTION_POINTS);
        let (whole, response) = ui.allocate_exact_size(size, Sense::click());
        describe(&response, Role::Button, name);
        cx.ask_if(response.clicked(), Action::OpenFigure(name.into()));
        if !ui.is_rect_visible(whole) {
            return;
        }
        let thumbnail = self.thumbnails.entry(name.into()).or_insert_with(|| {
            let figure = cx.document.workbench.figure(name).or_log("picture a figure")?;
            Some(PortraitSubject::new(Draft::new(&figure, &[].into()), &Settings::default()))
        });
        let top = whole.with_max_y(whole.top() + PORTRAIT_POINTS);
        ui.painter().rect_filled(whole, 0.0, theme::FIELD);
        cx.thumbnail(ui, thumbnail.as_ref(), top);
        // A part is captioned with its title, as it is in the wardrobe.
        let figure = thumbnail.as_ref().map(|thumbnail| &thumbnail.draft.figure);
        let title = figure.filter(|figure| figure.settings.worn.is_some()).map(|part| &part.title);
        let title = title.cloned().unwrap_or_else(|| label(name));
        let below = top.center_bottom() + vec2(0.0, 3.0);
        caption(ui, below, top.width() - 8.0, &title, 13.0, theme::TEXT);
        if response.hovered() || name == cx.document.session().figure {
            frame_card(ui, whole, theme::ACCENT);
        }
    }
}
