//! The pixel ladder in the window: each size magnified, at true size, and merely averaged down.

use egui::{Align2, FontId, Sense, Ui};
use glam::IVec2;

use super::pane::{Pane, Panes};
use super::scene::Actor;
use super::{Scene, tabs};
use crate::board::{Look, Stage};
use crate::knob::Span;
use crate::studio::context::Context;
use crate::studio::jobs::pictures::PictureSlot;
use crate::studio::widgets::canvas::pixels_of;
use crate::studio::widgets::color_picker::background;
use crate::studio::widgets::controls::describe;
use crate::studio::widgets::{canvas, number_field, theme};
use crate::view::PixelBox;
use crate::{limits, pixel};

const LINE_POINTS: f32 = 15.0;
const GAP_POINTS: f32 = 10.0;
const LEAST_WIDTH_POINTS: f32 = 100.0;

struct Rung {
    column: usize,
    /// For each row.
    stages: Vec<Stage>,
    times: i32,
}

impl Rung {
    /// Of a magnified cell, with the true-size one beside it.
    fn width_px(&self) -> i32 {
        self.stages
            .iter()
            .map(|stage| stage.area.size_px().x as i32 * (self.times + 1))
            .fold(0, i32::max)
    }
}

pub fn show(ui: &mut Ui, scene: &Scene, panes: &mut Panes, cx: &mut Context) {
    let board = &scene.settings.board;
    cx.canvas.fill(ui, pixels_of(ui, ui.available_rect_before_wrap()), board.background);
    tabs::of_board(ui, scene, "magnified and at true size, over what averaging gives", cx);
    tabs::strip(ui, "ladder", cx, |ui, cx| controls(ui, scene, cx));

    let look = Look::of_sprites(&scene.settings, &scene.after.draft.figure);
    let rows = scene.rows();
    let stage_of = |actor: &Actor, size_px| {
        let measure_m =
            pixel::measure_m(&actor.draft, actor.report.layout.as_deref(), &actor.measure);
        Stage::of_sprite(&actor.measure, measure_m, look.angles, size_px)
    };
    let rung = |(column, &size_px): (usize, &u32)| {
        let stage = |(actor, _): &(&Actor, _)| {
            let still = if scene.company.is_empty() {
                stage_of(&scene.lead, size_px).holding(&scene.after.measure)
            } else {
                stage_of(actor, size_px)
            };
            // The measure is of phase 0, and a stride reaches further.
            let room_px = if actor.draft.figure.is_animated() { size_px as i32 / 12 } else { 0 };
            still.showing(PixelBox {
                min: still.area.min - room_px,
                max: still.area.max + IVec2::X * room_px,
            })
        };
        let stages: Vec<Stage> = rows.iter().map(stage).collect();
        Rung { column, times: (96 / size_px as i32).clamp(2, 9), stages }
    };
    let rungs: Vec<Rung> = scene.settings.pixels.sizes_px.iter().enumerate().map(rung).collect();
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let px = |points: f32| (points * ui.pixels_per_point()) as i32;
        let (gap_px, least_px, room_px) =
            (px(GAP_POINTS), px(LEAST_WIDTH_POINTS), px(ui.available_width()));
        let width_px = |rung: &Rung| rung.width_px().max(least_px) + gap_px;
        let mut rest = rungs.as_slice();
        while !rest.is_empty() {
            let fits = |count: &usize| rest[..*count].iter().map(width_px).sum::<i32>() < room_px;
            let line;
            (line, rest) = rest.split_at((1..=rest.len()).take_while(fits).last().unwrap_or(1));
            let spare_px =
                (room_px - line.iter().map(width_px).sum::<i32>()).max(0) / line.len() as i32;
            let widths_px: Vec<i32> = line.iter().map(|rung| width_px(rung) + spare_px).collect();
            let shelf = Shelf { line, widths_px, scene, look };
            for (row, &(actor, label)) in rows.iter().enumerate() {
                shelf.show(ui, row, actor, Some(label.unwrap_or_default()), panes, cx);
            }
            shelf.show(ui, rows.len() - 1, rows[rows.len() - 1].0, None, panes, cx);
        }
    });
}

/// The rungs that fit side by side.
struct Shelf<'a> {
    line: &'a [Rung],
    widths_px: Vec<i32>,
    scene: &'a Scene,
    look: Look,
}

impl Shelf<'_> {
    /// With no label, the row is merely averaged.
    fn show(
        &self,
        ui: &mut Ui,
        row: usize,
        actor: &Actor,
        label: Option<&str>,
        panes: &mut Panes,
        cx: &mut Context,
    ) {
        let scene = self.scene;
        let most = |of: fn(PixelBox) -> i32| {
            self.line.iter().map(|rung| of(rung.stages[row].area) * rung.times).fold(0, i32::max)
        };
        let (above_px, below_px) = (most(|area| -area.min.y), most(|area| area.max.y));
        let is_compared = label.is_some() && scene.company.is_empty();
        let lines = 1.0 + f32::from(is_compared && scene.before.is_some());
        let height =
            (above_px + below_px) as f32 / ui.pixels_per_point() + lines * LINE_POINTS + 2.0;
        let (rect, _) =
            ui.allocate_exact_size(egui::vec2(ui.available_width(), height), Sense::hover());
        let mut corner_px = pixels_of(ui, rect).min;
        for (rung, width_px) in self.line.iter().zip(&self.widths_px) {
            let stage = rung.stages[row];
            let pane = |left_px: i32, times: i32| {
                let corner_px =
                    IVec2::new(left_px, corner_px.y + above_px + stage.area.min.y * times);
                Pane {
                    spot: if label.is_some() {
                        PictureSlot::Rung(rung.column)
                    } else {
                        PictureSlot::Averaged(rung.column)
                    },
                    shot: stage.shot(&self.look),
                    pixels: label.map(|_| stage.pixels(&self.look)),
                    corner_px,
                    magnification: times as u32,
                    window: PixelBox::at(corner_px, stage.area.size_px() * times as u32),
                }
            };
            let large = pane(corner_px.x + (width_px - rung.width_px()) / 2, rung.times);
            let findings = panes.show(ui, &large, actor, is_compared, scene, cx);
            panes.show(ui, &pane(large.window.max.x, 1), actor, false, scene, cx);

            let painter = findings.technique.map_or("averaged", |technique| technique.name());
            let first = match label {
                Some(_) => format!("{} · {painter} · ×{}", stage.scale, rung.times),
                None => painter.into(),
            };
            let changed =
                findings.difference.map(|count| format!("{} px changed", count.changed_px));
            let words: Vec<String> = label
                .filter(|label| !label.is_empty())
                .map(Into::into)
                .into_iter()
                .chain(changed)
                .collect();
            let captions = if lines > 1.0 || words.is_empty() {
                [first, words.join(" · ")]
            } else {
                [format!("{} · {first}", words[0]), String::new()]
            };
            let foot = canvas::point_of(
                ui,
                (corner_px + IVec2::new(width_px / 2, above_px + below_px)).as_vec2(),
            );
            let ink = theme::color(scene.settings.board.background.ink())
                .gamma_multiply(if label.is_some() { 1.0 } else { 0.6 });
            for (index, caption) in captions.iter().enumerate() {
                let at = foot + egui::vec2(0.0, index as f32 * LINE_POINTS - 2.0);
                ui.painter().text(at, Align2::CENTER_TOP, caption, FontId::proportional(12.0), ink);
            }
            let id = ui.scope_id().with((row, large.spot));
            let response = ui.interact(canvas::rect_of(ui, large.window), id, Sense::hover());
            describe(&response, egui::Role::Image, captions.join(", "));
            corner_px.x += width_px;
        }
    }
}

fn controls(ui: &mut Ui, scene: &Scene, cx: &mut Context) {
    let mut settings = cx.document.session().settings.clone();
    let field = egui::vec2(130.0, number_field::ROW_POINTS);
    let inking = pixel::Inking::of(&settings, &scene.after.draft.figure.settings.sprite);
    let (handoff_px, mut yaw_deg) = (inking.handoff_px(&scene.after.draft), inking.angles.yaw_deg);
    let mut moved_px = handoff_px;
    ui.allocate_ui(field, |ui| {
        number_field::whole_setting(
            ui,
            "Handoff",
            &mut moved_px,
            Span { min: 3.0, max: 20.0 },
            limits::HANDOFFS_PX,
        );
    });
    settings.pixels.handoff_px =
        Some(moved_px).filter(|moved| *moved != handoff_px).or(settings.pixels.handoff_px);
    ui.allocate_ui(field, |ui| number_field::setting(ui, "Yaw", &mut yaw_deg, -180.0..=180.0, "°"));
    settings.pixels.yaw_deg =
        Some(yaw_deg).filter(|moved| *moved != inking.angles.yaw_deg).or(settings.pixels.yaw_deg);
    ui.checkbox(&mut settings.pixels.back_light, "Back light");
    background(ui, &mut settings.board.background);
    cx.change_settings(settings);
}
