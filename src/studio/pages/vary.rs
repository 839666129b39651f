//! The page of random variations of the present. A click adopts one, and new ones are made from it.

use std::sync::Arc;

use egui::{Rect, Role, Sense, Ui, vec2};
use glam::{IVec2, UVec2};

use super::figure::Scene;
use crate::board::distance_label;
use crate::draft::{Draft, changes};
use crate::session::LineUpMember;
use crate::shaping::FreeKnobs;
use crate::shaping::vary::VariationSettings;
use crate::studio::context::Context;
use crate::studio::jobs::{DrawnVariation, VariationJob, VariationRequest};
use crate::studio::model::{Action, Command, Page};
use crate::studio::widgets::canvas::{CanvasImage, pixels_of, rect_of};
use crate::studio::widgets::controls::{caption, describe, frame_card, paint_text};
use crate::studio::widgets::{number_field, theme};
use crate::view::{PixelBox, Settings};

/// The number of variations. The present has a card too.
const COUNT: usize = 9;
const GAP_POINTS: f32 = 8.0;
const CAPTION_POINTS: f32 = 22.0;
/// The picture from the farthest distance takes at most this share of a card's height.
const FAR_SHARE: f32 = 0.36;

pub struct VaryPage {
    /// The most that a knob may change, as a share of its range.
    amount: f32,
    /// Whether colour knobs vary too.
    colors: bool,
    /// Whether to search for the variations that differ most at the farthest distance.
    picks_most_different: bool,
    seed: u64,
    /// The job that makes the variations.
    job: Option<VariationJob>,
    /// The cards that have arrived so far, with the present's first.
    cards: Vec<VariationCard>,
}

struct VariationCard {
    draft: Draft,
    /// The figure's height, in words for the caption.
    height: String,
    /// The large picture, and the figure at its true size from the farthest distance.
    portrait: Arc<CanvasImage>,
    far_view: Arc<CanvasImage>,
}

/// Where the cards go, in physical pixels.
struct CardGrid {
    corner_px: IVec2,
    across: usize,
    pitch_px: IVec2,
    portrait_px: UVec2,
    /// The height of the strip under the portrait, for the picture from the farthest distance.
    far_px: u32,
}

impl Default for VaryPage {
    fn default() -> Self {
        let (amount, seed, cards) =
            (VariationSettings::USUAL_AMOUNT, fastrand::u64(..), Vec::new());
        Self { amount, colors: false, picks_most_different: false, seed, job: None, cards }
    }
}

impl CardGrid {
    fn new(ui: &Ui, room: Rect, far_figure_px: u32) -> Self {
        let px = |points: f32| (points * ui.pixels_per_point()) as i32;
        let room = pixels_of(ui, room);
        let across = if room.size_px().x > room.size_px().y { 5 } else { 2 };
        let counts = IVec2::new(across, (COUNT as i32 + 1) / across);
        let pitch_px = (room.size_px().as_ivec2() + px(GAP_POINTS)) / counts;
        let inner_px = pitch_px - px(GAP_POINTS) - IVec2::Y * px(CAPTION_POINTS);
        let far_px = (far_figure_px * 3 / 2).min((FAR_SHARE * inner_px.y as f32) as u32);
        let portrait_px = (inner_px - IVec2::Y * far_px as i32).max(IVec2::splat(16)).as_uvec2();
        Self { corner_px: room.min, across: across as usize, pitch_px, portrait_px, far_px }
    }

    /// Returns where a card's portrait goes, and the strip under that.
    fn place(&self, index: usize) -> [PixelBox; 2] {
        let step = IVec2::new((index % self.across) as i32, (index / self.across) as i32);
        let top = PixelBox::at(self.corner_px + step * self.pitch_px, self.portrait_px);
        [top, PixelBox::at(top.min.with_y(top.max.y), self.portrait_px.with_y(self.far_px))]
    }
}

impl VaryPage {
    /// Stops the job if it has not finished.
    pub fn leave(&mut self) {
        self.job.take_if(|job| job.percent().is_some());
    }

    pub fn show(&mut self, ui: &mut Ui, scene: Option<&Scene>, cx: &mut Context) {
        let Some((scene, parent)) = scene.zip(cx.document.draft()) else { return };
        let settings = Settings { reference: None, ..cx.view.steady_settings(cx.document) };
        let far_m = settings.board.distances_m.iter().copied().fold(0.0, f32::max);
        theme::panel(12, 8).show(ui, |ui| ui.horizontal_wrapped(|ui| self.controls(ui, far_m, cx)));
        let room = ui.available_rect_before_wrap().shrink2(vec2(12.0, 4.0));
        let height_m = scene.after.measure.framed_bounds().size_m().y;
        // This is rounded up, so that the cards keep their size from one generation to the next.
        let far_figure_px =
            ((height_m * settings.board.focal_px() / far_m) as u32).min(4096).next_multiple_of(64);
        let grid = CardGrid::new(ui, room, far_figure_px);

        let variation = VariationSettings {
            count: COUNT,
            seed: self.seed,
            amount: self.amount,
            free: FreeKnobs::AllBut(settings.locked.clone()),
            colors: self.colors,
            apart_at_m: self.picks_most_different.then_some(far_m),
        };
        let portrait_px = grid.portrait_px;
        let request = VariationRequest { parent, settings, variation, portrait_px, far_m };
        let is_current = self.job.as_ref().is_some_and(|job| job.request == request);
        if !is_current && ui.ctx().dragged_id().is_none() {
            (self.job, self.cards) = (Some(VariationJob::start(cx.jobs, request)), Vec::new());
        }
        let Some(job) = &mut self.job else { return };
        self.cards.extend(job.take_drawn().map(|new: DrawnVariation| {
            let (portrait, far_view) =
                (CanvasImage::new(new.portrait), CanvasImage::new(new.from_afar));
            VariationCard { draft: new.draft, height: new.height, portrait, far_view }
        }));
        if let Some(failure) = &job.failure {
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
            number_field::setting(ui, "Amount of change", &mut percent, 1.0..=100.0, "%");
        });
        self.amount = percent.round() / 100.0;
        ui.checkbox(&mut self.colors, "Colours too");
        let label = format!("Most different at {}", distance_label(far_m));
        ui.checkbox(&mut self.picks_most_different, label);
        self.seed = self.seed.wrapping_add(ui.button("Try again").clicked().into());
        let send =
            ui.add_enabled(self.cards.len() > COUNT, egui::Button::new("Send to the line-up"));
        if send.on_hover_text("In place of any variations that are there").clicked() {
            let mut members = cx.document.session().line_up.clone();
            members.retain(|member| member.values.is_none());
            members.extend(self.cards.iter().enumerate().skip(1).map(|(number, card)| {
                LineUpMember {
                    name: format!("Variation {number}"),
                    values: Some(card.draft.values()),
                }
            }));
            cx.ask(Action::LineUp(members));
            cx.ask(Command::TogglePage(Page::Board));
        }
        match self.job.as_ref().and_then(VariationJob::percent) {
            Some(percent) if self.picks_most_different && self.cards.len() < 2 => {
                ui.weak(format!("Searching: {percent}%"))
            }
            Some(_) => ui.weak("Making variations…"),
            None => ui.weak("Click one to use it."),
        };
    }

    fn card(&mut self, ui: &Ui, index: usize, grid: &CardGrid, far_m: f32, cx: &mut Context) {
        let [top, strip] = grid.place(index);
        let pictures = rect_of(ui, top.union(strip));
        let whole = pictures.with_max_y(pictures.bottom() + CAPTION_POINTS);
        let Some(card) = self.cards.get(index) else {
            ui.painter().rect_filled(whole, 0.0, theme::RAISED);
            return;
        };
        let (session, far_px) = (cx.document.session(), card.far_view.size_px().as_ivec2());
        let background = session.settings.board.shown_background();
        cx.canvas.show(ui, &card.portrait, top.min, 1, top);
        cx.canvas.fill(ui, strip, background);
        let corner_px =
            IVec2::new((strip.min.x + strip.max.x - far_px.x) / 2, strip.max.y - far_px.y - 4);
        cx.canvas.show(ui, &card.far_view, corner_px.max(corner_px.with_y(strip.min.y)), 1, strip);
        let (at, label) = (pictures.left_bottom() + vec2(6.0, -4.0), distance_label(far_m));
        let color = theme::color(background.text_color());
        paint_text(ui.painter(), at, egui::Align2::LEFT_BOTTOM, &label, 11.5, color);

        let (text, color) = match index {
            0 => (format!("Now · {}", card.height), theme::ACCENT),
            _ => (format!("Variation {index} · {}", card.height), theme::TEXT),
        };
        ui.painter().rect_filled(whole.with_min_y(pictures.bottom()), 0.0, theme::RAISED);
        let below = pictures.center_bottom() + vec2(0.0, 3.0);
        caption(ui, below, whole.width() - 8.0, &text, 13.0, color);
        if index == 0 {
            return;
        }
        let response = ui.interact(whole, ui.scope_id().with(("variation", index)), Sense::click());
        describe(&response, Role::Button, format!("Use variation {index}"));
        if response.hovered() {
            frame_card(ui, whole, theme::ACCENT);
        }
        if response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
            let values = changes::apply_changes(&session.values, &self.cards[0].draft, &card.draft);
            cx.ask(Action::SetValues(values));
            self.seed = self.seed.wrapping_add(1);
        }
    }
}
