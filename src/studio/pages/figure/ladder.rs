//! The pixel ladder in the window. Each sprite size, or *rung*, is shown magnified and at true
//! size. A last row shows what plain averaging of a large picture would give.

use egui::{Align2, Sense, Ui};
use glam::IVec2;

use super::board_layout::LINE_POINTS;
use super::headers;
use super::pane::{Pane, Panes};
use super::scene::{Scene, SceneSubject};
use crate::board::{CellFraming, Look};
use crate::knob::Span;
use crate::studio::context::Context;
use crate::studio::jobs::pictures::PictureSlot;
use crate::studio::widgets::canvas::{self, pixels_of};
use crate::studio::widgets::controls::{describe, paint_text};
use crate::studio::widgets::{color_picker, number_field, theme};
use crate::view::PixelBox;
use crate::{limits, pixel};

const GAP_POINTS: f32 = 10.0;
/// A rung is at least this wide, for its caption.
const MIN_WIDTH_POINTS: f32 = 100.0;

struct LadderRung {
    column: usize,
    /// The framing of each of the scene's rows.
    framings: Vec<CellFraming>,
    magnification: i32,
}

impl LadderRung {
    fn new(scene: &Scene, look: &Look, column: usize, size_px: u32) -> Self {
        let frame = |SceneSubject { draft, report, measure, .. }: &SceneSubject| {
            let measure_m = pixel::measure_m(draft, report.layout.as_deref(), measure);
            CellFraming::for_sprite(measure, measure_m, look.angles, size_px)
                .with_room(&scene.settings.board)
        };
        let framings = scene.rows().into_iter().map(|(subject, _)| {
            let still = scene.framing(Some(subject), frame);
            // The measure is of the animation's first frame, and later frames may reach further.
            let margin = if subject.draft.is_animated() { size_px as i32 / 12 } else { 0 };
            let PixelBox { min, max } = still.area;
            still.with_area(PixelBox { min: min - margin, max: max + IVec2::X * margin })
        });
        let magnification = (96 / size_px as i32).clamp(2, 9);
        Self { column, framings: framings.collect(), magnification }
    }

    /// Returns the width of the magnified sprite with the true-size one beside it.
    fn width_px(&self) -> i32 {
        let widest = self.framings.iter().map(|framing| framing.area.size_px().x).fold(0, u32::max);
        widest as i32 * (self.magnification + 1)
    }
}

pub fn show(ui: &mut Ui, scene: &Scene, panes: &mut Panes, cx: &mut Context) {
    let settings = &scene.settings;
    cx.canvas.fill(
        ui,
        pixels_of(ui, ui.available_rect_before_wrap()),
        settings.board.vision.seen(settings.board.background),
    );
    headers::board_header(ui, "magnified and at true size, above a plain downscale", cx);
    headers::strip(ui, "ladder", cx, |ui, cx| controls(ui, scene, cx));

    let look = Look::for_sprites(settings, &scene.after.draft.figure);
    let rung = |(column, &size_px)| LadderRung::new(scene, &look, column, size_px);
    let rungs = Vec::from_iter(settings.pixels.sizes_px.iter().enumerate().map(rung));
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let [gap_px, least_px, room_px] = [GAP_POINTS, MIN_WIDTH_POINTS, ui.available_width()]
            .map(|points| (points * ui.pixels_per_point()) as i32);
        let width_px = |rung: &LadderRung| rung.width_px().max(least_px) + gap_px;
        let total_px = |rungs: &[LadderRung]| rungs.iter().map(width_px).sum::<i32>();
        let (mut rest, row_count) = (rungs.as_slice(), scene.rows().len());
        while !rest.is_empty() {
            let counts = (1..=rest.len()).take_while(|&count| total_px(&rest[..count]) < room_px);
            let rungs;
            (rungs, rest) = rest.split_at(counts.last().unwrap_or(1));
            let spare_px = (room_px - total_px(rungs)).max(0) / rungs.len() as i32;
            let widths_px = rungs.iter().map(|rung| width_px(rung) + spare_px).collect();
            let line = LadderLine { rungs, widths_px, scene, look };
            (0..row_count).for_each(|row| line.show(ui, row, false, panes, cx));
            line.show(ui, row_count - 1, true, panes, cx);
        }
    });
}

/// As many rungs as fit side by side.
struct LadderLine<'a> {
    rungs: &'a [LadderRung],
    widths_px: Vec<i32>,
    scene: &'a Scene,
    look: Look,
}

impl LadderLine<'_> {
    /// Shows the subject of one of the scene's rows, as pixel art or else `averaged`.
    fn show(&self, ui: &mut Ui, row: usize, averaged: bool, panes: &mut Panes, cx: &mut Context) {
        let Self { scene, look, .. } = self;
        let (subject, label) = scene.rows()[row];
        let label = label.filter(|label| !averaged && !label.is_empty());
        let most = |reach: fn(PixelBox) -> i32| {
            let reach_px = |rung: &LadderRung| reach(rung.framings[row].area) * rung.magnification;
            self.rungs.iter().map(reach_px).fold(0, i32::max)
        };
        let (above_px, below_px) = (most(|area| -area.min.y), most(|area| area.max.y));
        let may_compare = !averaged && scene.line_up.is_empty();
        let lines = 1.0 + f32::from(may_compare && scene.before.is_some());
        let picture_points = (above_px + below_px) as f32 / ui.pixels_per_point();
        let size = egui::vec2(ui.available_width(), picture_points + lines * LINE_POINTS + 2.0);
        let (_, rect) = ui.allocate_space(size);
        let IVec2 { x: mut left_px, y: top_px } = pixels_of(ui, rect).min;
        let color = theme::color(scene.settings.board.background.text_color());
        let color = color.gamma_multiply(if averaged { 0.6 } else { 1.0 });
        for (rung, width_px) in self.rungs.iter().zip(&self.widths_px) {
            let (framing, column) = (rung.framings[row], rung.column);
            let slot = if averaged { PictureSlot::Averaged } else { PictureSlot::Rung }(column);
            let (shot, pixels) =
                (framing.shot(look), (!averaged).then(|| framing.pixel_art_rule(look)));
            let pane = |left_px: i32, scale: i32| {
                let corner_px = IVec2::new(left_px, top_px + above_px + framing.area.min.y * scale);
                let window = PixelBox::at(corner_px, framing.area.size_px() * scale as u32);
                Pane { slot, shot, pixels, corner_px, magnification: scale as u32, window }
            };
            let large = pane(left_px + (width_px - rung.width_px()) / 2, rung.magnification);
            let stats = panes.show(ui, &large, subject, may_compare, scene, cx);
            panes.show(ui, &pane(large.window.max.x, 1), subject, false, scene, cx);

            let technique = stats.technique.map_or("averaged", |technique| technique.name());
            let first = match averaged {
                true => technique.into(),
                false => format!("{} · {technique} · ×{}", framing.scale, rung.magnification),
            };
            let changed = stats.difference.map(|count| format!("{} px changed", count.changed_px));
            let second = Vec::from_iter(label.map(String::from).into_iter().chain(changed));
            let captions = match second.first().filter(|_| lines == 1.0) {
                Some(label) => [format!("{label} · {first}"), String::new()],
                None => [first, second.join(" · ")],
            };
            let foot_px = IVec2::new(left_px + width_px / 2, top_px + above_px + below_px);
            let foot = canvas::point_of(ui, foot_px.as_vec2());
            for (index, caption) in captions.iter().enumerate() {
                let at = foot + egui::vec2(0.0, index as f32 * LINE_POINTS - 2.0);
                paint_text(ui.painter(), at, Align2::CENTER_TOP, caption, 12.0, color);
            }
            let id = ui.scope_id().with((row, slot));
            let response = ui.interact(canvas::rect_of(ui, large.window), id, Sense::hover());
            describe(&response, egui::Role::Image, captions.join(", "));
            left_px += width_px;
        }
    }
}

/// Shows the ladder's settings. The two number fields start at the figure's own values, and the
/// session stores them only if they are changed.
fn controls(ui: &mut Ui, scene: &Scene, cx: &mut Context) {
    let mut settings = cx.document.session().settings.clone();
    let size = egui::vec2(130.0, number_field::ROW_POINTS);
    let options =
        pixel::SpriteOptions::from_settings(&settings, &scene.after.draft.figure.settings.sprite);
    let shown = (options.handoff_px(&scene.after.draft), options.angles.yaw_deg);
    let ((mut size_px, mut yaw_deg), span) = (shown, Span { min: 3.0, max: 20.0 });
    ui.allocate_ui(size, |ui| {
        number_field::int_setting(ui, "Simplify below", &mut size_px, span, limits::HANDOFFS_PX)
    });
    ui.allocate_ui(size, |ui| number_field::setting(ui, "Turn", &mut yaw_deg, -180.0..=180.0, "°"));
    let pixels = &mut settings.pixels;
    pixels.handoff_px = (size_px != shown.0).then_some(size_px).or(pixels.handoff_px);
    pixels.yaw_deg = (yaw_deg != shown.1).then_some(yaw_deg).or(pixels.yaw_deg);
    ui.checkbox(&mut pixels.back_light, "Back light");
    color_picker::background(ui, &mut settings.board.background);
    cx.change_settings(settings);
}
