//! The Sprites page, which edits the session's sheet settings and previews the sheet that an export
//! would write.

use std::sync::Arc;
use std::time::Duration;

use egui::{Panel, Sense, Ui};
use glam::{IVec2, UVec2};

use crate::diagnostic::Fallible;
use crate::draft::Draft;
use crate::knob::{KnobKind, Span, name::label};
use crate::picture::PixelBox;
use crate::pixel::{NamedDrafts, SheetKind, SpriteSheet};
use crate::render::Renderer;
use crate::studio::context::Context;
use crate::studio::jobs::Preview;
use crate::studio::model::{Action, ExportKind, Question};
use crate::studio::widgets::color_picker::background;
use crate::studio::widgets::controls::section;
use crate::studio::widgets::number_field::{int_setting, setting, soft_setting};
use crate::studio::widgets::{canvas, theme};
use crate::view::{AnimationsByKnob, GameView, PixelSettings, Settings, SheetSettings};
use canvas::{CanvasImage, pixels_of};

const MOST_MAGNIFICATION: u32 = 12;
/// Frames are enlarged only so far that this many rows fit side by side.
const FEWEST_ENLARGED_FRAMES: u32 = 4;
const FRAME_CHECK_INTERVAL: Duration = Duration::from_millis(20);

#[derive(Default)]
pub struct SpritePage {
    preview: Preview<SheetPreview, NamedDrafts>,
}

struct SheetPreview {
    sheet: SpriteSheet,
    image: Arc<CanvasImage>,
}

fn make_preview(
    renderer: &mut Renderer,
    subjects: &NamedDrafts,
    settings: &Settings,
    progress: &dyn Fn(f32),
) -> Fallible<SheetPreview> {
    let sheet = SpriteSheet::paint(renderer, subjects, settings, SheetKind::Colors, progress)?;
    let preview = sheet.image.picture().flattened(settings.board.background);
    let image = CanvasImage::new(settings.board.vision.seen_picture(preview));
    Ok(SheetPreview { sheet, image })
}

impl SpritePage {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context) {
        let Some(draft) = cx.document.draft() else { return };
        let panel = Panel::right("sheet").frame(theme::panel(10, 4)).exact_size(260.0);
        let made = self.preview.made.iter().flatten().next().map(|preview| &preview.sheet);
        panel.show(ui, |ui| {
            egui::ScrollArea::vertical().show(ui, |ui| controls(ui, &draft, made, cx))
        });
        let mut subjects = cx.view.sprite_subjects(cx.document, draft);
        let settings = &mut subjects[0].session.settings;
        settings.pixels.sheet.teams &= has_teams(settings);
        let subjects = crate::export::sheet_drafts(&subjects).unwrap_or_default();
        self.preview.want(cx.jobs, subjects, cx.view.steady_settings(cx.document), make_preview);
        theme::panel(12, 8).show(ui, |ui| {
            match (self.preview.percent(), &self.preview.made) {
                (Some(percent), _) => ui.weak(format!("Painting the sheet: {percent}%")),
                (_, Some(Err(error))) => ui.colored_label(theme::BAD, error.to_string()),
                (_, Some(Ok(SheetPreview { sheet, .. }))) => {
                    let [size, cell] = [sheet.image.size_px, sheet.cell.size_px()]
                        .map(|size| format!("{}×{} px", size.x, size.y));
                    let count = sheet.image.swatches.len();
                    ui.weak(format!("A sheet of {size}, in cells of {cell}, with {count} colours"))
                }
                (_, None) => ui.weak(""),
            };
            if let Some(Ok(preview)) = &self.preview.made {
                enlarged_frames(ui, preview, cx);
                egui::ScrollArea::both().auto_shrink(false).show(ui, |ui| sheet(ui, preview, cx));
            }
        });
    }
}

/// Shows one frame of each row, enlarged, for as many rows as fit side by side. They play with the studio's animation.
fn enlarged_frames(ui: &mut Ui, SheetPreview { sheet, image }: &SheetPreview, cx: &mut Context) {
    let cell_px = sheet.cell.size_px();
    let room_px = (ui.available_size() * egui::vec2(1.0, 0.35) * ui.pixels_per_point()).floor();
    let room_px = UVec2::new(room_px.x as u32, room_px.y as u32);
    let wanted = (sheet.rows.len() as u32).clamp(1, FEWEST_ENLARGED_FRAMES);
    let scale = (room_px / (cell_px * UVec2::new(wanted, 1))).min_element().min(MOST_MAGNIFICATION);
    if scale < 2 {
        return;
    }
    let shown_px = cell_px * scale;
    let (_, rect) = ui.allocate_space(egui::vec2(
        ui.available_width(),
        shown_px.y as f32 / ui.pixels_per_point(),
    ));
    let (corner_px, now_s) = (pixels_of(ui, rect).min, ui.input(|input| input.time) as f32);
    let resting_phase = cx.document.session().settings.view.phase;
    for (index, row) in (0..room_px.x / shown_px.x).zip(&sheet.rows) {
        let phase = if cx.view.is_playing { now_s / row.cycle_s } else { resting_phase };
        let frame = (phase.rem_euclid(1.0) * sheet.frames as f32) as u32 % sheet.frames;
        let window = PixelBox::at(corner_px + IVec2::X * (index * shown_px.x) as i32, shown_px);
        let origin_px = window.min - (UVec2::new(frame, index) * shown_px).as_ivec2();
        cx.canvas.paint(
            ui,
            image.clone(),
            PixelBox::at(origin_px, image.size_px() * scale),
            window,
        );
    }
    if cx.view.is_playing {
        ui.ctx().request_repaint_after(FRAME_CHECK_INTERVAL);
    }
    ui.add_space(8.0);
}

/// Shows the sheet at the largest whole magnification that fits, with a caption beside each row.
fn sheet(ui: &mut Ui, SheetPreview { sheet, image }: &SheetPreview, cx: &mut Context) {
    let font = egui::FontId::proportional(12.5);
    let captions = sheet.rows.iter().map(|row| {
        let words = format!("{} · {}", label(&row.animation), row.facing.to_uppercase());
        ui.painter().layout_no_wrap(words, font.clone(), theme::DIM)
    });
    let captions = Vec::from_iter(captions);
    let margin = captions.iter().map(|it| it.size().x.ceil() + 12.0).fold(84.0, f32::max);
    let (size_px, px_per_point) = (image.size_px(), ui.pixels_per_point());
    let scale = (((ui.available_width() - margin) * px_per_point) as u32 / size_px.x)
        .clamp(1, MOST_MAGNIFICATION);
    let size = egui::vec2(size_px.x as f32, size_px.y as f32) * scale as f32 / px_per_point;
    let (rect, _) = ui.allocate_exact_size(size + egui::vec2(margin, 0.0), Sense::hover());
    let area = pixels_of(ui, rect.with_min_x(rect.left() + margin));
    cx.canvas.show(ui, image, area.min, scale, area);
    for (index, caption) in captions.into_iter().enumerate() {
        let middle = (index as f32 + 0.5) * size.y / sheet.rows.len() as f32;
        let at = rect.left_top() + egui::vec2(0.0, middle - caption.size().y / 2.0);
        ui.painter().galley(at, caption, theme::DIM);
    }
}

fn has_teams(settings: &Settings) -> bool {
    settings.loaded_game().is_some_and(|game| !game.teams.is_empty())
}

/// Shows the side panel. `made` is the latest preview, if there is one.
fn controls(ui: &mut Ui, draft: &Draft, made: Option<&SpriteSheet>, cx: &mut Context) {
    let mut settings = cx.document.session().settings.clone();
    section(ui, "Sprite sheet");
    setting(ui, "Pitch, looking down", &mut settings.pixels.pitch_deg, GameView::PITCHES_DEG, "°");
    if let Some(link) = settings.game.as_ref().filter(|link| link.game.is_some()) {
        let name = crate::text::one_line(&link.name);
        ui.weak(format!("This is the pitch of the game {name}, for all of its sessions."));
    }
    let has_teams = has_teams(&settings);
    let sheet = &mut settings.pixels.sheet;
    let mut by_metre = sheet.px_per_m.is_some();
    ui.checkbox(&mut by_metre, "One scale for all figures").on_hover_text("Size sprites in pixels a metre, so that a tall figure gets a larger one than a short figure");
    sheet.px_per_m = by_metre.then(|| sheet.px_per_m.unwrap_or(16.0));
    let up_to = |max: f64| Span { min: 1.0, max };
    if let Some(px_per_m) = &mut sheet.px_per_m {
        soft_setting(ui, "Pixels a metre", px_per_m, up_to(64.0), "");
    } else {
        let allowed = PixelSettings::SIZES_PX;
        int_setting(ui, "Size in pixels", &mut sheet.size_px, up_to(96.0), allowed);
    }
    int_setting(ui, "Facings", &mut sheet.facings, up_to(16.0), PixelSettings::FACINGS);
    int_setting(ui, "Frames", &mut sheet.frames, up_to(24.0), PixelSettings::FRAMES);
    if made.is_some_and(|made| made.is_still) {
        ui.weak("Nothing moves, so one frame is enough.");
    }
    let mut is_fixed = sheet.cell_px.is_some();
    ui.checkbox(&mut is_fixed, "A fixed cell")
        .on_hover_text("Give every frame the width and height that your game expects");
    let roomy_px =
        made.map_or([64; 2], |it| it.cell.size_px().to_array().map(|px| px.next_multiple_of(8)));
    sheet.cell_px = is_fixed.then(|| sheet.cell_px.unwrap_or(roomy_px));
    for (side_px, label) in sheet.cell_px.iter_mut().flatten().zip(["Cell width", "Cell height"]) {
        int_setting(ui, label, side_px, up_to(128.0), PixelSettings::CELL_SIDES_PX);
    }
    let has_line_up = !cx.document.session().line_up.is_empty();
    let hint = "Add sessions to the line-up on the shelf, or variations on their page.";
    ui.add_enabled(has_line_up, egui::Checkbox::new(&mut sheet.line_up, "With the line-up"))
        .on_disabled_hover_text(hint);
    ui.add_enabled(
        has_teams || sheet.teams,
        egui::Checkbox::new(&mut sheet.teams, "A row for each team"),
    )
    .on_disabled_hover_text("Add teams in the Game tab.");
    animations(ui, draft, sheet);
    colors(ui, sheet, cx);
    section(ui, "Files");
    ui.checkbox(&mut sheet.godot, "With a Godot 4 SpriteFrames");
    ui.checkbox(&mut sheet.phaser, "Number the frames, for Phaser");
    ui.horizontal_wrapped(|ui| {
        for (words, export) in [
            ("Write sheet…", ExportKind::Sprites(SheetKind::Colors)),
            ("Write GIF…", ExportKind::Gif),
            ("Write normals…", ExportKind::Sprites(SheetKind::Normals)),
        ] {
            cx.button(ui, words, Action::Ask(Question::Export(export)));
        }
    });
    section(ui, "Preview on");
    background(ui, &mut settings.board.background);
    if settings.pixels.check().is_ok() {
        cx.change_settings(settings);
    }
}

fn colors(ui: &mut Ui, sheet: &mut SheetSettings, cx: &mut Context) {
    section(ui, "Colours");
    ui.checkbox(&mut sheet.outline, "Outline");
    ui.horizontal(|ui| {
        cx.button(ui, "Use a palette…", Action::Ask(Question::Palette));
        if !sheet.palette.is_empty() && ui.button("Own colours").clicked() {
            sheet.palette.clear();
        }
    });
    ui.horizontal_wrapped(|ui| {
        (ui.spacing_mut().item_spacing, ui.spacing_mut().interact_size) = Default::default();
        for &color in &sheet.palette {
            let (rect, _) = ui.allocate_exact_size(egui::Vec2::splat(14.0), Sense::hover());
            ui.painter().rect_filled(rect, 0.0, theme::color(color));
        }
    });
}

/// Shows a button for each option of a knob: the one that the sheet's settings already name, or
/// else the figure's animation knob.
fn animations(ui: &mut Ui, draft: &Draft, sheet: &mut SheetSettings) {
    let name = sheet.each.as_ref().map(|each| &each.knob).or(draft.figure.clip_knob());
    let Some(knob) = draft.figure.knobs.iter().find(|knob| Some(&knob.name) == name) else {
        return;
    };
    let KnobKind::Choice { options } = &knob.kind else { return };
    section(ui, "Animations");
    let mut values = sheet.each.take().map(|each| each.values).unwrap_or_default();
    ui.horizontal_wrapped(|ui| {
        for option in options {
            let is_on = values.contains(option);
            let words = draft.figure.option_label(knob, option);
            if ui.add(egui::Button::new(words).selected(is_on)).clicked() {
                values.retain(|value| value != option);
                values.extend((!is_on).then(|| option.clone()));
            }
        }
    });
    sheet.each = (!values.is_empty()).then(|| AnimationsByKnob { knob: knob.name.clone(), values });
}
