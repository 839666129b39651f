//! The size board in the window. One of its pixels is one physical pixel, at every display scale.

use std::collections::HashMap;
use std::sync::Arc;

use egui::{Align2, FontId, Sense, Stroke, Ui};
use glam::{IVec2, Vec2};

use super::packing::{CellPlacement, Need, Packing, Room};
use super::pane::{Findings, Pane, Panes};
use super::scene::Actor;
use super::{Scene, packing};
use crate::board::{Stage, distance_label};
use crate::color::Rgb;
use crate::picture::{Picture, Pixel};
use crate::studio::context::Context;
use crate::studio::jobs::pictures::PictureSlot;
use crate::studio::widgets::canvas::{Plate, pixels_of};
use crate::studio::widgets::controls::{caption, describe};
use crate::studio::widgets::{canvas, theme};
use crate::view::{BoardSettings, Pass, PixelBox, Reference};

/// On each side of a crop.
const GUTTER_PX: i32 = 3;
const LINE_POINTS: f32 = 15.0;
const CAPTION_WIDTH_POINTS: f32 = 104.0;

#[derive(Default)]
pub struct Board {
    packed: Option<([Room; 2], Vec<Need>, Packing)>,
    /// For each cropped distance, how far it has been dragged from the head.
    pans_px: HashMap<usize, Vec2>,
    references: HashMap<usize, (Stage, Reference, Rgb, Pass, Arc<Plate>)>,
}

struct Cell<'a> {
    /// `None` for the reference picture.
    actor: Option<&'a Actor>,
    label: Option<&'a str>,
    stage: Stage,
    need: Need,
}

fn cells(scene: &Scene) -> Vec<Cell<'_>> {
    let board = &scene.settings.board;
    let mut rows: Vec<_> =
        scene.rows().into_iter().map(|(actor, label)| (Some(actor), label)).collect();
    rows.extend(scene.settings.reference.iter().map(|_| (None, Some("reference"))));
    let mut distances_m = board.distances_m.clone();
    distances_m.sort_by(f32::total_cmp);
    let mut cells = Vec::new();
    for (row, (actor, label)) in rows.into_iter().enumerate() {
        for (column, &distance_m) in distances_m.iter().enumerate() {
            let stage_of =
                |actor: &Actor| Stage::new(&actor.measure, scene.look.angles, distance_m, board);
            let stage = match actor.filter(|_| !scene.company.is_empty()) {
                Some(own) => stage_of(own),
                None => stage_of(&scene.lead).holding(&scene.after.measure),
            };
            let reference = scene.settings.reference.as_ref().filter(|_| actor.is_none());
            let stage =
                reference.map_or(stage, |photo| stage.showing(photo.covered_area(&stage.camera)));
            let need = need_of(&stage, board, row, column);
            cells.push(Cell { actor, label, stage, need });
        }
    }
    cells
}

pub fn need_of(stage: &Stage, board: &BoardSettings, row: usize, column: usize) -> Need {
    let (ground, times) = (stage.row_of(0.0), board.magnification as i32);
    let is_marked = board.height_mark && column > 0;
    let mark = if is_marked { stage.row_of(BoardSettings::HEIGHT_MARK_M) - 4 } else { ground };
    Need {
        width: stage.area.size_px().x as i32 * times,
        above_ground: (ground - stage.area.min.y.min(mark)).max(0) * times,
        below_ground: (stage.area.max.y - ground).max(0) * times,
        row,
        column,
    }
}

/// What is said under each cell.
#[derive(Clone, Copy, PartialEq)]
pub enum Captions {
    Plain,
    LinedUp,
    Compared,
}

impl Captions {
    fn of(scene: &Scene) -> Self {
        match () {
            _ if !scene.company.is_empty() => Self::LinedUp,
            _ if scene.before.is_some() => Self::Compared,
            _ => Self::Plain,
        }
    }
}

/// With a caption's lines one under another, and then with them joined in pairs, to save height.
pub fn rooms_for(ui: &Ui, captions: Captions, size: egui::Vec2) -> [Room; 2] {
    let lines = match captions {
        Captions::Plain | Captions::LinedUp => 2.0,
        Captions::Compared => 4.0,
    };
    let px = |points: f32| (points * ui.pixels_per_point()) as i32;
    [1.0, 2.0].map(|joined: f32| Room {
        size: IVec2::new(px(size.x), px(size.y)).max(IVec2::ONE),
        caption_height: px((lines / joined).ceil() * LINE_POINTS + 7.0),
        caption_width: px(joined * CAPTION_WIDTH_POINTS),
        least_crop: if captions == Captions::LinedUp { 150 } else { 110 },
        least_crop_share: Vec2::ZERO,
    })
}

/// With as few distances cropped as will do, and the farthest never. A crop is made too small for the
/// face only if the board would otherwise scroll.
fn pack(needs: &[Need], rooms: [Room; 2]) -> Packing {
    let farthest = needs.iter().map(|need| need.column).max().unwrap_or(0);
    let with_shares = |shares: &[Vec2]| {
        (1..=farthest.max(1)).find_map(|cropped| {
            let mut rooms = shares
                .iter()
                .flat_map(|&least_crop_share| rooms.map(|room| Room { least_crop_share, ..room }));
            rooms.find_map(|room| packing::pack(needs, room, cropped))
        })
    };
    let fitting = with_shares(&packing::FACE_SHARES).or_else(|| with_shares(&[Vec2::ZERO]));
    fitting.unwrap_or_else(|| packing::pack_scrolling(needs, rooms[0]))
}

impl Board {
    /// Has the cells laid out afresh.
    pub fn repack(&mut self) {
        self.packed = None;
    }

    /// The last packing stays for as long as it serves, so that cells do not shift at each change.
    fn packing(&mut self, needs: Vec<Need>, room: [Room; 2]) -> Packing {
        let serves = |(old_room, old_needs, packing): &([Room; 2], Vec<Need>, Packing)| {
            let still_fits = |((need, old), placement): ((&Need, &Need), &CellPlacement)| {
                need == old || (need.fits(placement) && 2 * need.above_ground > old.above_ground)
            };
            *old_room == room
                && old_needs.len() == needs.len()
                && needs.iter().zip(old_needs).zip(&packing.placements).all(still_fits)
        };
        let kept = self.packed.take().filter(serves).unwrap_or_else(|| {
            let packing = pack(&needs, room);
            (room, needs, packing)
        });
        self.packed.insert(kept).2.clone()
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, panes: &mut Panes, cx: &mut Context) {
        let board = &scene.settings.board;
        let whole = ui.available_rect_before_wrap();
        cx.canvas.fill(ui, pixels_of(ui, whole), scene.backdrop());
        let size = if board.magnification > 1 {
            format!("magnified ×{}", board.magnification)
        } else {
            "true size".into()
        };
        let mut scale = format!("{size} · {} px view, {}°", board.view_height_px, board.field_deg);
        if scene.before.is_some() && !scene.company.is_empty() {
            scale = format!("With a line-up, only the viewport compares · {scale}");
        }
        super::tabs::of_board(ui, scene, &scale, cx);

        let cells = cells(scene);
        let packing = self.packing(
            cells.iter().map(|cell| cell.need).collect(),
            rooms_for(ui, Captions::of(scene), ui.available_size()),
        );
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let height = (packing.height as f32 / ui.pixels_per_point() - 1.0).max(0.0);
            let (rect, _) =
                ui.allocate_exact_size(egui::vec2(ui.available_width(), height), Sense::hover());
            let origin = pixels_of(ui, rect).min;
            for (cell, placement) in cells.iter().zip(&packing.placements) {
                let window = PixelBox {
                    min: placement.window.min + origin,
                    max: placement.window.max + origin,
                };
                if ui.is_rect_visible(canvas::rect_of(ui, window).expand(60.0)) {
                    self.show_cell(
                        ui,
                        cell,
                        CellPlacement { window, ground: placement.ground + origin.y },
                        scene,
                        panes,
                        cx,
                    );
                }
            }
        });
    }

    fn show_cell(
        &mut self,
        ui: &Ui,
        cell: &Cell,
        placement: CellPlacement,
        scene: &Scene,
        panes: &mut Panes,
        cx: &mut Context,
    ) {
        let (board, stage, column) = (&scene.settings.board, cell.stage, cell.need.column);
        let times = board.magnification as i32;
        let is_crop = !cell.need.fits(&placement);
        let gutter_px = IVec2::X * if is_crop { GUTTER_PX } else { 0 };
        let window = PixelBox {
            min: placement.window.min + gutter_px,
            max: placement.window.max - gutter_px,
        };
        let (placement, rect) =
            (CellPlacement { window, ..placement }, canvas::rect_of(ui, window));
        let response = ui.interact(
            rect,
            ui.scope_id().with((cell.need.row, column)),
            if is_crop { Sense::DRAG } else { Sense::hover() },
        );

        // Which of the camera's pixels the window shows: the whole figure on the line's ground, or
        // along a side that is too short, the head and wherever that has been dragged to.
        let size = placement.window.size_px().as_ivec2() / times;
        let whole = IVec2::new(
            (stage.area.min.x + stage.area.max.x - size.x) / 2,
            stage.row_of(0.0) - (placement.ground - placement.window.min.y) / times,
        );
        let overflows = whole.cmpgt(stage.area.min) | (whole + size).cmplt(stage.area.max);
        let free =
            (stage.area.min.min(stage.area.max - size), stage.area.min.max(stage.area.max - size));
        let head = cell.actor.filter(|_| !scene.company.is_empty()).unwrap_or(&scene.lead).head_m();
        // A head at one side of the figure faces outward, so the crop leans that way to hold the nose.
        let head_px = stage.camera.project_px(head);
        let across = (head_px.x - stage.area.min.x as f32) / stage.shot_size_px().x as f32;
        let head_share = Vec2::new(0.5 - 0.4 * (across.clamp(0.0, 1.0) - 0.5), 0.45);
        let start =
            (head_px - size.as_vec2() * head_share).clamp(free.0.as_vec2(), free.1.as_vec2());
        let pan_px = self.pans_px.entry(column).or_default();
        let dragged = response.drag_delta() * ui.pixels_per_point() / times as f32;
        let panned = (start + *pan_px - Vec2::new(dragged.x, dragged.y))
            .clamp(free.0.as_vec2(), free.1.as_vec2());
        if response.dragged() {
            *pan_px = panned - start;
        }
        let mut first = IVec2::select(overflows, panned.as_ivec2(), whole);
        if overflows.y && stage.area.size_px().y as i32 <= size.y {
            // It is whole, if not on the line's ground, and must not float.
            first.y = stage.area.max.y - size.y;
        }
        // The picture has room for the figure to grow in a drag, and stays the same in a pan.
        let roomy = stage.area.grown(stage.area.size_px().max_element() as i32 / 2 + 8);
        let seen = PixelBox { min: whole, max: whole + size }.intersection(roomy);
        let area = PixelBox {
            min: IVec2::select(overflows, stage.area.min, seen.min),
            max: IVec2::select(overflows, stage.area.max, seen.max),
        };
        let stage = stage.showing(area);
        let corner_px = placement.window.min + (area.min - first) * times;

        let pane = Pane {
            spot: PictureSlot::Cell(column),
            shot: stage.shot(&scene.look),
            pixels: Some(stage.pixels(&scene.look)),
            corner_px,
            magnification: board.magnification,
            window: placement.window,
        };
        let findings = match (cell.actor, &scene.settings.reference) {
            (Some(actor), _) => panes.show(ui, &pane, actor, scene.company.is_empty(), scene, cx),
            (None, reference) => {
                if let Some(plate) = reference
                    .as_ref()
                    .map(|photo| self.reference_plate(column, stage, photo, scene))
                {
                    cx.canvas.show(ui, &plate, corner_px, board.magnification, placement.window);
                }
                Findings::default()
            }
        };
        let ink = theme::color(scene.backdrop().ink());
        let y_of = |height_m| {
            (placement.window.min.y + (stage.row_of(height_m) - first.y) * times) as f32
                / ui.pixels_per_point()
        };
        let (painter, faint) = (ui.painter_at(rect), Stroke::new(1.0, ink.gamma_multiply(0.35)));
        let figure = [cell.stage.area.min.x, cell.stage.area.max.x].map(|x| {
            (placement.window.min.x + (x - first.x) * times) as f32 / ui.pixels_per_point()
        });
        for ground in [rect.left()..=figure[0], figure[1]..=rect.right()] {
            if ground.end() - ground.start() > 4.0 {
                painter.hline(ground, y_of(0.0), faint);
            }
        }
        if board.height_mark {
            let (x, top) =
                ((figure[0] - 6.0).max(rect.left() + 6.0), y_of(BoardSettings::HEIGHT_MARK_M));
            painter.vline(x, top..=y_of(0.0), faint);
            painter.hline(x - 5.0..=x + 5.0, top, Stroke::new(1.0, ink));
            let label = distance_label(BoardSettings::HEIGHT_MARK_M);
            painter.text(
                egui::pos2(x + 8.0, top),
                Align2::LEFT_TOP,
                label,
                FontId::proportional(11.0),
                ink,
            );
        }
        if is_crop {
            painter.rect_stroke(rect.shrink(1.0), 2.0, faint, egui::StrokeKind::Inside);
            response.clone().on_hover_cursor(egui::CursorIcon::Grab);
        }
        let mut lines = captions(cell, &findings, is_crop);
        let caption_points = self.packed.as_ref().map_or(0, |(.., packing)| packing.caption_height)
            as f32
            / ui.pixels_per_point();
        if caption_points < LINE_POINTS * lines.len() as f32 {
            lines = lines.chunks(2).map(|pair| pair.join(" · ")).collect();
        }
        for (index, line) in lines.iter().enumerate() {
            let at = rect.center_bottom() + egui::vec2(0.0, 4.0 + index as f32 * LINE_POINTS);
            let (size, color) =
                if index == 0 { (13.5, ink) } else { (12.0, ink.gamma_multiply(0.85)) };
            caption(ui, at, rect.width() - 8.0, line, size, color);
        }
        describe(&response, egui::Role::Image, lines.join(", "));
    }

    fn reference_plate(
        &mut self,
        column: usize,
        stage: Stage,
        reference: &Reference,
        scene: &Scene,
    ) -> Arc<Plate> {
        let (background, pass) = (scene.backdrop(), scene.look.pass);
        let is_current = |known: &(Stage, Reference, Rgb, Pass, _)| {
            (known.0, &known.1, known.2, known.3) == (stage, reference, background, pass)
        };
        let known = self.references.remove(&column).filter(is_current).unwrap_or_else(|| {
            let size_px = stage.shot_size_px();
            // Small cells need many samples a pixel, and can afford them.
            let samples = (600 / size_px.max_element()).clamp(1, 8);
            let picture = reference.resampled(&stage.cell_camera(), size_px, samples);
            let shown = |at| Pixel::opaque(pass.shown(picture.at(at).over(background)));
            (
                stage,
                reference.clone(),
                background,
                pass,
                Plate::new(Picture::from_fn(size_px, shown)),
            )
        });
        self.references.entry(column).or_insert(known).4.clone()
    }
}

fn captions(cell: &Cell, findings: &Findings, is_crop: bool) -> Vec<String> {
    let height = findings.figure_px.map(|size| format!(" · {} px", size.y)).unwrap_or_default();
    let mut lines = vec![format!("{}{height}", cell.stage.scale)];
    lines[0].extend(findings.technique.map(|technique| format!(" · {}", technique.name())));
    let contrast = findings.contrast.map(|ratio| format!("contrast {ratio:.1}"));
    match (cell.label, contrast) {
        (Some(label), Some(contrast)) => {
            lines.push(format!("{label} · {}", contrast.replace("contrast ", "") + ":1"))
        }
        (label, contrast) => lines.extend(label.map(Into::into).into_iter().chain(contrast)),
    }
    let about = if findings.is_rough { "~" } else { "" };
    let counts = findings.difference.iter().flat_map(|difference| difference.captions());
    lines.extend(counts.map(|caption| format!("{about}{caption}")));
    if is_crop {
        lines[0] += " · crop";
    }
    lines
}
