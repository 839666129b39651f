//! Variations round the present figure. A click takes one, and breeds from it.

use std::sync::Arc;

use egui::{Rect, Role, Sense, Ui, vec2};
use glam::{IVec2, UVec2};

use super::figure::Scene;
use crate::board::distance_label;
use crate::draft::{Draft, changes};
use crate::session::Member;
use crate::shaping::Free;
use crate::shaping::vary::Breeding;
use crate::studio::context::Context;
use crate::studio::jobs::{Brood, BroodOrder, Offspring};
use crate::studio::model::{Action, Command};
use crate::studio::widgets::canvas::{Plate, pixels_of, rect_of};
use crate::studio::widgets::controls::{caption, describe};
use crate::studio::widgets::{number_field, theme};
use crate::view::{PixelBox, Settings};

/// The present has one more place.
const COUNT: usize = 9;
const GAP_POINTS: f32 = 8.0;
const CAPTION_POINTS: f32 = 22.0;
/// Of a card's height, the most that its far picture may take.
const FAR_SHARE: f32 = 0.36;

pub struct VaryPage {
    amount: f32,
    colors: bool,
    is_apart: bool,
    seed: u64,
    brood: Option<Brood>,
    /// The present comes first.
    cards: Vec<Card>,
}

struct Card {
    draft: Draft,
    height: String,
    portrait: Arc<Plate>,
    from_afar: Arc<Plate>,
}

/// Where the cards go, in physical pixels.
struct Grid {
    corner_px: IVec2,
    across: usize,
    pitch_px: IVec2,
    portrait_px: UVec2,
    far_px: u32,
}

impl Default for VaryPage {
    fn default() -> Self {
        let (amount, seed) = (Breeding::USUAL_AMOUNT, fastrand::u64(..));
        Self { amount, colors: false, is_apart: false, seed, brood: None, cards: Vec::new() }
    }
}

impl Grid {
    fn new(ui: &Ui, room: Rect, far_figure_px: u32) -> Self {
        let px = |points: f32| (points * ui.pixels_per_point()) as i32;
        let room = pixels_of(ui, room);
        let across = if room.size_px().x > room.size_px().y { 5 } else { 2 };
        let counts = IVec2::new(across, (COUNT as i32 + 1) / across);
        let pitch_px = (room.size_px().as_ivec2() + px(GAP_POINTS)) / counts;
        let inner_px = pitch_px - px(GAP_POINTS) - IVec2::Y * px(CAPTION_POINTS);
        let far_px =
            (far_figure_px as i32 * 3 / 2).min((FAR_SHARE * inner_px.y as f32) as i32).max(0);
        let portrait_px = (inner_px - IVec2::Y * far_px).max(IVec2::splat(16)).as_uvec2();
        Self {
            corner_px: room.min,
            across: across as usize,
            pitch_px,
            portrait_px,
            far_px: far_px as u32,
        }
    }

    /// Its portrait, and the strip under that for its far picture.
    fn place(&self, index: usize) -> [PixelBox; 2] {
        let step = IVec2::new((index % self.across) as i32, (index / self.across) as i32);
        let top = PixelBox::at(self.corner_px + step * self.pitch_px, self.portrait_px);
        [top, PixelBox::at(top.min.with_y(top.max.y), self.portrait_px.with_y(self.far_px))]
    }
}

impl VaryPage {
    /// A brood that is not whole yet is given up.
    pub fn leave(&mut self) {
        self.brood.take_if(|brood| brood.percent().is_some());
    }

    pub fn show(&mut self, ui: &mut Ui, scene: Option<&Scene>, cx: &mut Context) {
        let Some((scene, parent)) = scene.zip(cx.document.draft()) else { return };
        let settings = Settings { reference: None, ..cx.view.steady_settings(cx.document) };
        let far_m = settings.board.distances_m.iter().copied().fold(0.0, f32::max);
        theme::panel(12, 8).show(ui, |ui| ui.horizontal_wrapped(|ui| self.controls(ui, far_m, cx)));
        let room = ui.available_rect_before_wrap().shrink2(vec2(12.0, 4.0));
        let height_m = scene.after.measure.framed_bounds().size_m().y;
        // In steps, so that the cards keep their size from one generation to the next.
        let far_figure_px =
            ((height_m * settings.board.focal_px() / far_m) as u32).min(4096).next_multiple_of(64);
        let grid = Grid::new(ui, room, far_figure_px);

        let breeding = Breeding {
            count: COUNT,
            seed: self.seed,
            amount: self.amount,
            free: Free::AllBut(settings.locked.clone()),
            colors: self.colors,
            apart_at_m: self.is_apart.then_some(far_m),
        };
        let order = BroodOrder { parent, settings, breeding, portrait_px: grid.portrait_px, far_m };
        let is_current = self.brood.as_ref().is_some_and(|brood| brood.order == order);
        if !is_current && ui.ctx().dragged_id().is_none() {
            (self.brood, self.cards) = (Some(Brood::start(cx.jobs, order)), Vec::new());
        }
        let Some(brood) = &mut self.brood else { return };
        self.cards.extend(brood.newborn().map(
            |Offspring { draft, portrait, from_afar, height }| Card {
                draft,
                height,
                portrait: Plate::new(portrait),
                from_afar: Plate::new(from_afar),
            },
        ));
        if let Some(failure) = &brood.failure {
            ui.centered_and_justified(|ui| ui.colored_label(theme::BAD, &failure.message));
            return;
        }
        for index in 0..=COUNT {
            self.card(ui, index, &grid, far_m, cx);
        }
    }

    fn controls(&mut self, ui: &mut Ui, far_m: f32, cx: &mut Context) {
        let mut percent = (100.0 * self.amount).round();
        ui.allocate_ui(vec2(200.0, number_field::ROW_POINTS), |ui| {
            number_field::setting(ui, "How far to roam", &mut percent, 1.0..=100.0, "%");
        });
        self.amount = percent.round() / 100.0;
        ui.checkbox(&mut self.colors, "Colours too");
        ui.checkbox(&mut self.is_apart, format!("Most unlike at {}", distance_label(far_m)));
        self.seed = self.seed.wrapping_add(ui.button("Breed again").clicked().into());
        let send =
            ui.add_enabled(self.cards.len() > COUNT, egui::Button::new("Send to the line-up"));
        if send.on_hover_text("In place of any variations that are there").clicked() {
            let mut members = cx.document.session().line_up.clone();
            members.retain(|member| member.values.is_none());
            members.extend(self.cards.iter().enumerate().skip(1).map(|(number, card)| Member {
                name: format!("Variation {number}"),
                values: Some(card.draft.values()),
            }));
            cx.ask(Action::LineUp(members));
            cx.ask(Command::WholeWindowBoard);
        }
        match self.brood.as_ref().and_then(Brood::percent) {
            Some(percent) if self.is_apart && self.cards.len() < 2 => {
                ui.weak(format!("Trying: {percent}%"))
            }
            Some(_) => ui.weak("Breeding…"),
            None => ui.weak("Click one to take it."),
        };
    }

    fn card(&mut self, ui: &Ui, index: usize, grid: &Grid, far_m: f32, cx: &mut Context) {
        let [top, strip] = grid.place(index);
        let pictures = rect_of(ui, top.union(strip));
        let whole = pictures.with_max_y(pictures.bottom() + CAPTION_POINTS);
        let Some(card) = self.cards.get(index) else {
            ui.painter().rect_filled(whole, 0.0, theme::RAISED);
            return;
        };
        let (session, far_px) = (cx.document.session(), card.from_afar.size_px().as_ivec2());
        let background = session.settings.board.shown_background();
        cx.canvas.show(ui, &card.portrait, top.min, 1, top);
        cx.canvas.fill(ui, strip, background);
        let corner_px =
            IVec2::new((strip.min.x + strip.max.x - far_px.x) / 2, strip.max.y - far_px.y - 4);
        cx.canvas.show(ui, &card.from_afar, corner_px.max(corner_px.with_y(strip.min.y)), 1, strip);
        let (font, ink) = (egui::FontId::proportional(11.5), theme::color(background.ink()));
        let at = pictures.left_bottom() + vec2(6.0, -4.0);
        ui.painter().text(at, egui::Align2::LEFT_BOTTOM, distance_label(far_m), font, ink);

        let name = if index == 0 { "Now".into() } else { format!("Variation {index}") };
        ui.painter().rect_filled(whole.with_min_y(pictures.bottom()), 0.0, theme::RAISED);
        let (text, color) = (
            format!("{name} · {}", card.height),
            if index == 0 { theme::ACCENT } else { theme::TEXT },
        );
        caption(
            ui,
            pictures.center_bottom() + vec2(0.0, 3.0),
            whole.width() - 8.0,
            &text,
            13.0,
            color,
        );
        if index == 0 {
            return;
        }
        let response = ui.interact(whole, ui.scope_id().with(("variation", index)), Sense::click());
        describe(&response, Role::Button, format!("Take variation {index}"));
        if response.hovered() {
            ui.painter().rect_stroke(whole, 0.0, (2.0, theme::ACCENT), egui::StrokeKind::Inside);
        }
        if response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
            cx.ask(Action::SetValues(changes::adopted(
                &session.values,
                &self.cards[0].draft,
                &card.draft,
            )));
            self.seed = self.seed.wrapping_add(1);
        }
    }
}
