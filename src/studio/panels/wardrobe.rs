//! The Outfit tab's pictures: what can be worn, and what is.

use std::sync::Arc;

use egui::{Role, Sense, Ui, vec2};

use crate::diagnostic::Logged;
use crate::draft::outfit::ROOT;
use crate::draft::{Draft, Figure};
use crate::knob::name::label;
use crate::knob::wearing::Wear;
use crate::studio::context::Context;
use crate::studio::jobs::Sitter;
use crate::studio::model::{Action, SubjectId};
use crate::studio::widgets::controls::{caption, describe, section};
use crate::studio::widgets::theme;
use crate::view::Settings;

const LEAST_CARD_POINTS: f32 = 62.0;
const GAP_POINTS: f32 = 3.0;
const CAPTION_POINTS: f32 = 17.0;

#[derive(Default)]
pub struct Wardrobe {
    /// Every figure that says how it is worn. They are read when the tab is first shown.
    parts: Option<Vec<(Arc<Figure>, Sitter)>>,
}

/// Where the figure, as it was last drawn, can wear something.
fn places(draft: &Draft, cx: &Context) -> Vec<String> {
    let layout = cx.pictures.layout(SubjectId::Now);
    let anchors =
        layout.iter().flat_map(|layout| layout.anchors().map(|(name, _)| name.to_owned()));
    let hands = draft.figure.hands.iter().map(|hand| hand.socket.clone());
    let all: indexmap::IndexSet<String> = hands.chain(anchors).chain([ROOT.into()]).collect();
    all.into_iter().filter(|name| !name.contains('[')).collect()
}

impl Wardrobe {
    /// The files have changed.
    pub fn forget(&mut self) {
        self.parts = None;
    }

    pub fn show(&mut self, ui: &mut Ui, draft: &Draft, cx: &mut Context) {
        let workbench = &cx.document.workbench;
        let parts = self.parts.get_or_insert_with(|| {
            let figures = workbench
                .figure_names()
                .into_iter()
                .filter_map(|name| workbench.figure(&name).or_log("look for parts"));
            let mut parts = Vec::from_iter(figures.filter(|figure| figure.worn.is_some()));
            parts.sort_by_key(|part| part.worn.as_ref().map(|worn| (!worn.held, worn.at.clone())));
            let sitter = |part: &Arc<Figure>| {
                let own = Draft::new(part, &[].into());
                let own =
                    if part.own_piece() > 0 { own.showing_only(part.own_piece()) } else { own };
                Sitter::new(own, &Settings::default())
            };
            parts.into_iter().map(|part| (part.clone(), sitter(&part))).collect()
        });
        let shelves = egui::CollapsingHeader::new(theme::heading("Wardrobe")).default_open(true);
        shelves.show_unindented(ui, |ui| {
            ui.spacing_mut().item_spacing = egui::Vec2::splat(GAP_POINTS);
            let room_points = ui.available_width() + GAP_POINTS;
            let columns = (room_points / (LEAST_CARD_POINTS + GAP_POINTS)).floor().max(1.0);
            let side_points = (room_points / columns - GAP_POINTS).floor().max(1.0);
            for line in parts.chunks(columns as usize) {
                ui.horizontal(|ui| {
                    line.iter().for_each(|(part, sitter)| card(ui, side_points, part, sitter, cx))
                });
            }
        });
        worn(ui, draft, cx);
    }
}

fn card(ui: &mut Ui, side_points: f32, part: &Figure, sitter: &Sitter, cx: &mut Context) {
    let (whole, response) =
        ui.allocate_exact_size(vec2(side_points, side_points + CAPTION_POINTS), Sense::click());
    let index = cx.document.session().wears.iter().rposition(|wear| wear.part == part.name);
    let words = format!("{} {}", if index.is_some() { "Take off" } else { "Wear" }, part.title);
    describe(&response, Role::Button, &words);
    let at = part.worn.as_ref().and_then(|worn| worn.at.as_ref()).is_none().then(|| ROOT.into());
    cx.ask_if(
        response.clicked(),
        index.map_or(Action::Wear(Wear { part: part.name.clone(), at }), Action::TakeOff),
    );
    if ui.is_rect_visible(whole) {
        let top = whole.with_max_y(whole.top() + side_points);
        ui.painter().rect_filled(whole, 0.0, theme::FIELD);
        if !cx.portrait(ui, sitter, top) {
            caption(ui, top.center(), top.width(), "…", 13.0, theme::DIM);
        }
        caption(
            ui,
            top.center_bottom() + vec2(0.0, 1.0),
            top.width() - 2.0,
            &part.title,
            12.0,
            theme::TEXT,
        );
        if index.is_some() || response.hovered() {
            let color = if index.is_some() { theme::ACCENT } else { theme::DIM };
            ui.painter().rect_stroke(whole, 0.0, (2.0, color), egui::StrokeKind::Inside);
        }
    }
    response.on_hover_text(words);
}

fn worn(ui: &mut Ui, draft: &Draft, cx: &mut Context) {
    let (outfit, workbench) = (&draft.figure.outfit, &cx.document.workbench);
    section(ui, "Worn");
    for (index, wear) in outfit.added.iter().enumerate() {
        let piece = outfit.pieces.iter().find(|piece| piece.added == Some(index));
        ui.horizontal(|ui| {
            cx.ask_if(ui.small_button("Take off").clicked(), Action::TakeOff(index));
            let Some(piece) = piece else {
                ui.colored_label(theme::BAD, format!("{} cannot be had", label(&wear.part)));
                return;
            };
            ui.label(&piece.label);
            if piece.first_nudge.is_some() {
                ui.menu_button(format!("{} ▾", label(&piece.at)), |ui| {
                    egui::ScrollArea::vertical().max_height(400.0).show(ui, |ui| {
                        for to in places(draft, cx) {
                            cx.ask_if(
                                ui.selectable_label(to == piece.at, label(&to)).clicked(),
                                Action::MovePart { index, to },
                            );
                        }
                    });
                });
            }
        });
    }
    ui.menu_button("Wear any figure ▾", |ui| {
        egui::ScrollArea::vertical().max_height(400.0).show(ui, |ui| {
            for part in workbench.figure_names() {
                let at = places(draft, cx).into_iter().next();
                cx.ask_if(ui.button(label(&part)).clicked(), Action::Wear(Wear { part, at }));
            }
        });
    });
}
