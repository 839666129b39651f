//! The size board in the window. One of its pixels is one physical pixel, at every display scale.

use std::collections::HashMap;
use std::sync::Arc;

use egui::{Align2, Sense, Stroke, Ui};
use glam::{IVec2, Vec2};

use super::board_layout::{self, BoardKind, LINE_POINTS};
use super::packing::{CellPlacement, CellSize, Packing, PackingSpace};
use super::pane::{Pane, PaneStats, Panes};
use super::scene::{Scene, SceneSubject};
use crate::board::{CellFraming, distance_label};
use crate::color::Rgb;
use crate::picture::{Picture, Pixel};
use crate::studio::context::Context;
use crate::studio::jobs::pictures::PictureSlot;
use crate::studio::widgets::canvas::{self, CanvasImage, pixels_of, rect_of};
use crate::studio::widgets::controls::{caption, describe, paint_text};
use crate::view::{BoardSettings, Pass, PixelBox, Reference, Vision};

/// The gap on each side of a crop.
const GUTTER_PX: i32 = 3;

#[derive(Default)]
pub struct BoardView {
    /// The last packing, with the spaces and the cells that it was made for.
    packed: Option<([PackingSpace; 2], Vec<CellSize>, Packing)>,
    /// How far each column's crops have been dragged from the head.
    pans_px: HashMap<usize, Vec2>,
    /// How far the figure has been dragged over its backdrop in the present drag, and in which cell.
    dragged_px: Option<(egui::Id, Vec2)>,
    /// The reference picture as each column last showed it.
    references: HashMap<usize, (ReferenceKey, Arc<CanvasImage>)>,
}

/// All that a cell's image of the reference picture is made from.
type ReferenceKey = (CellFraming, Reference, Rgb, Pass, Vision);

/// One subject, or the reference picture, at one distance.
struct DistanceCell<'a> {
    scene: &'a Scene,
    /// This is `None` for the reference picture.
    subject: Option<&'a SceneSubject>,
    label: Option<&'a str>,
    framing: CellFraming,
    size: CellSize,
}

fn cells(scene: &Scene) -> Vec<DistanceCell<'_>> {
    let (board, reference) = (&scene.settings.board, scene.settings.reference.as_ref());
    let rows = scene.rows().into_iter().map(|(subject, label)| (Some(subject), label));
    let rows = rows.chain(reference.map(|_| (None, Some("reference"))));
    let mut distances_m = board.distances_m.clone();
    distances_m.sort_by(f32::total_cmp);
    let mut cells = Vec::new();
    for (row, (subject, label)) in rows.enumerate() {
        for (column, &distance_m) in distances_m.iter().enumerate() {
            let mut framing = scene.framing(subject, |framed| {
                // A backdrop fills all of a cell's window, and needs little room of its own.
                let tight =
                    CellFraming::tight(&framed.measure, scene.board_look.angles, distance_m, board);
                tight.with_area(tight.area.grown(if board.shown_backdrops().is_empty() {
                    0
                } else {
                    8
                }))
            });
            if let Some(reference) = reference.filter(|_| subject.is_none()) {
                framing = framing.with_area(reference.covered_area(&framing.camera));
            }
            let size = board_layout::cell_size(&framing, board, row, column);
            cells.push(DistanceCell { scene, subject, label, framing, size });
        }
    }
    cells
}

impl BoardView {
    pub fn repack(&mut self) {
        self.packed = None;
    }

    /// Returns the packing. The last one is kept while the cells still fit it, so that they do not
    /// shift at each change, and whether or not they fit while something `is_dragged`.
    fn packing(
        &mut self,
        sizes: Vec<CellSize>,
        spaces: [PackingSpace; 2],
        is_dragged: bool,
    ) -> Packing {
        let still_fits = |((size, old), placement): ((&CellSize, &CellSize), &CellPlacement)| {
            is_dragged
                || size == old
                || (size.fits(placement) && 2 * size.above_ground > old.above_ground)
        };
        self.packed.take_if(|(old_spaces, old_sizes, packing)| {
            let mut cells = sizes.iter().zip(&*old_sizes).zip(&packing.placements);
            *old_spaces != spaces || old_sizes.len() != sizes.len() || !cells.all(still_fits)
        });
        let pack = || (spaces, sizes.clone(), board_layout::pack(&sizes, spaces));
        self.packed.get_or_insert_with(pack).2.clone()
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, panes: &mut Panes, cx: &mut Context) {
        let board = &scene.settings.board;
        cx.canvas.fill(ui, pixels_of(ui, ui.available_rect_before_wrap()), scene.background());
        let size = match board.magnification {
            ..=1 => "true size".into(),
            scale => format!("magnified ×{scale}"),
        };
        let (kind, remark) = match (scene.line_up.is_empty(), &scene.before) {
            (true, None) => (BoardKind::Plain, ""),
            (true, Some(_)) => (BoardKind::Comparison, ""),
            (false, None) => (BoardKind::LineUp, ""),
            (false, Some(_)) => (BoardKind::LineUp, "No comparing in a line-up · "),
        };
        let game = scene
            .settings
            .game
            .as_ref()
            .map(|link| format!("{} · ", crate::text::one_line(&link.name)));
        let vision =
            (board.vision != Vision::Normal).then(|| format!(" · in {}", board.vision.phrase()));
        let [game, vision] = [game, vision].map(Option::unwrap_or_default);
        let text = format!(
            "{remark}{game}{size}{vision} · {} px view · {}° field · {:.0}° pitch",
            board.view_height_px, board.field_deg, scene.board_look.angles.pitch_deg
        );
        super::headers::board_header(ui, &text, cx);

        let (cells, spaces) = (cells(scene), board_layout::spaces(ui, kind, ui.available_size()));
        let packing = self.packing(
            cells.iter().map(|cell| cell.size).collect(),
            spaces,
            cx.pictures.is_dragging,
        );
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let height = (packing.height as f32 / ui.pixels_per_point() - 1.0).max(0.0);
            let (_, rect) = ui.allocate_space(egui::vec2(ui.available_width(), height));
            let origin = pixels_of(ui, rect).min;
            for (cell, CellPlacement { window, ground }) in cells.iter().zip(packing.placements) {
                let window = PixelBox { min: window.min + origin, max: window.max + origin };
                let placement = CellPlacement { window, ground: ground + origin.y };
                // The margin takes in the cell's caption.
                if ui.is_rect_visible(rect_of(ui, window).expand(60.0)) {
                    self.show_cell(ui, cell, placement, panes, cx);
                }
            }
        });
    }

    fn show_cell(
        &mut self,
        ui: &Ui,
        cell: &DistanceCell,
        placement: CellPlacement,
        panes: &mut Panes,
        cx: &mut Context,
    ) {
        let (scene, column, is_crop) = (cell.scene, cell.size.column, !cell.size.fits(&placement));
        let (magnification, slot) = (scene.settings.board.magnification, PictureSlot::Cell(column));
        let gutter_px = IVec2::X * if is_crop { GUTTER_PX } else { 0 };
        let PixelBox { min, max } = placement.window;
        let window = PixelBox { min: min + gutter_px, max: max - gutter_px };
        let has_backdrop =
            cell.subject.is_some() && !scene.settings.board.shown_backdrops().is_empty();
        let is_draggable = is_crop || has_backdrop;
        let (rect, sense) =
            (rect_of(ui, window), if is_draggable { Sense::DRAG } else { Sense::hover() });
        let response = ui.interact(rect, ui.scope_id().with((cell.size.row, column)), sense);

        let (origin_px, area) = self.crop(cell, CellPlacement { window, ..placement }, &response);
        let moved_px = if has_backdrop && !is_crop {
            self.drag_over_backdrop(&response, scene, cx)
        } else {
            IVec2::ZERO
        };
        let origin_px = origin_px + moved_px * magnification as i32;
        let framing = cell.framing.with_area(area);
        let corner_px = origin_px + area.min * magnification as i32;
        let (shot, pixels) =
            (framing.shot(&scene.board_look), Some(framing.pixel_art_rule(&scene.board_look)));
        let pane = Pane { slot, shot, pixels, corner_px, magnification, window };
        let mut stats = PaneStats::default();
        if let Some(subject) = cell.subject {
            stats = panes.show(ui, &pane, subject, scene.line_up.is_empty(), scene, cx);
        } else if let Some(reference) = scene.settings.reference.clone() {
            let board = &scene.settings.board;
            let key = (framing, reference, board.background, board.pass, board.vision);
            let image = self.reference_image(column, key);
            cx.canvas.show(ui, &image, corner_px, magnification, window);
        }
        cell.draw_guides(ui, rect, origin_px, is_crop);

        let mut lines = cell.captions(&stats, is_crop);
        let room_px = self.packed.as_ref().map_or(0, |(.., packing)| packing.caption_height);
        if room_px as f32 / ui.pixels_per_point() < LINE_POINTS * lines.len() as f32 {
            lines = lines.chunks(2).map(|pair| pair.join(" · ")).collect();
        }
        for (index, line) in lines.iter().enumerate() {
            let at = rect.center_bottom() + egui::vec2(0.0, 4.0 + index as f32 * LINE_POINTS);
            let (size, opacity) = if index == 0 { (13.5, 1.0) } else { (12.0, 0.85) };
            let color = scene.text_color().gamma_multiply(opacity);
            caption(ui, at, rect.width() - 8.0, line, size, color);
        }
        describe(&response, egui::Role::Image, lines.join(", "));
        if is_draggable {
            response.on_hover_cursor(egui::CursorIcon::Grab);
        }
    }

    /// Moves the figure's spot on the backdrop with the pointer. Returns how far the figure has moved
    /// within its cell, which is centred on it again when the drag ends.
    fn drag_over_backdrop(
        &mut self,
        response: &egui::Response,
        scene: &Scene,
        cx: &mut Context,
    ) -> IVec2 {
        self.dragged_px.take_if(|(id, _)| *id == response.id && !response.dragged());
        if !response.dragged() {
            return IVec2::ZERO;
        }
        let (_, dragged_px) = self.dragged_px.get_or_insert((response.id, Vec2::ZERO));
        // The scene has the spot of the last frame, so the figure is shown as far as that has moved.
        let (shown_px, board) = (dragged_px.round(), &scene.settings.board);
        let step =
            response.drag_delta() * response.ctx.pixels_per_point() / board.magnification as f32;
        let backdrop = cx
            .view
            .backdrop
            .and_then(|index| board.backdrops.get(index))
            .unwrap_or(&board.backdrops[0]);
        let size_px = backdrop.size_px().as_vec2();
        let mut settings = cx.document.session().settings.clone();
        let wanted = board.backdrop_spot + Vec2::new(step.x, step.y) / size_px;
        settings.board.backdrop_spot = wanted.clamp(Vec2::splat(-0.5), Vec2::splat(0.5));
        *dragged_px += (settings.board.backdrop_spot - board.backdrop_spot) * size_px;
        cx.change_settings(settings);
        shown_px.as_ivec2()
    }

    /// Chooses what a cell's window shows: the whole figure, standing level with its neighbours.
    /// Along an axis where that does not fit, it shows the head, or wherever the user has dragged
    /// to. Returns where on the screen the camera's pixel (0, 0) falls, and the area of the
    /// camera's pixels to draw.
    fn crop(
        &mut self,
        DistanceCell { scene, subject, framing, size: cell, .. }: &DistanceCell,
        CellPlacement { window, ground }: CellPlacement,
        response: &egui::Response,
    ) -> (IVec2, PixelBox) {
        let (scale, PixelBox { min, max }) =
            (scene.settings.board.magnification as i32, framing.area);
        let size = window.size_px().as_ivec2() / scale;
        // `uncropped`, `at_head`, `panned` and `first` are each a choice of the top left pixel.
        let top = framing.row_of(0.0) - (ground - window.min.y) / scale;
        let uncropped = IVec2::new((min.x + max.x - size.x) / 2, top);
        let overflows = uncropped.cmpgt(min) | (uncropped + size).cmplt(max);
        let (least, most) = (min.min(max - size).as_vec2(), min.max(max - size).as_vec2());
        // The two sides of a comparison show the same spot, unless they are different figures.
        let is_apart = |subject: &&SceneSubject| {
            !scene.line_up.is_empty() || subject.draft.figure.name != scene.anchor.draft.figure.name
        };
        let framed = subject.filter(is_apart).unwrap_or(&scene.anchor);
        // A head at one side of the figure faces outward, so the crop leans that way for the nose.
        let head_px = framing.camera.project_px(framed.head_m());
        let across = (head_px.x - min.x as f32) / framing.shot_size_px().x as f32;
        let head_share = Vec2::new(0.5 - 0.4 * (across.clamp(0.0, 1.0) - 0.5), 0.45);
        let at_head = (head_px - size.as_vec2() * head_share).clamp(least, most);
        let pan_px = self.pans_px.entry(cell.column).or_default();
        let dragged = response.drag_delta() * response.ctx.pixels_per_point() / scale as f32;
        let panned = (at_head + *pan_px - Vec2::new(dragged.x, dragged.y)).clamp(least, most);
        if response.dragged() {
            *pan_px = panned - at_head;
        }
        let mut first = IVec2::select(overflows, panned.as_ivec2(), uncropped);
        if overflows.y && framing.area.size_px().y as i32 <= size.y {
            // The figure fits only if it is moved, so it stands on the window's bottom edge.
            first.y = max.y - size.y;
        }
        // The area has room for the figure to grow in a drag, and stays the same in a pan.
        let roomy = framing.area.grown(framing.area.size_px().max_element() as i32 / 2 + 8);
        let seen = PixelBox { min: uncropped, max: uncropped + size }.intersection(roomy);
        let min = IVec2::select(overflows, min, seen.min);
        (window.min - first * scale, PixelBox { min, max: IVec2::select(overflows, max, seen.max) })
    }

    fn reference_image(&mut self, column: usize, key: ReferenceKey) -> Arc<CanvasImage> {
        let known = self.references.remove(&column).filter(|(known, _)| *known == key);
        let entry = known.unwrap_or_else(|| {
            let (framing, reference, background, pass, vision) = &key;
            let size_px = framing.shot_size_px();
            // Small cells need many samples a pixel, and can afford them.
            let samples = (600 / size_px.max_element()).clamp(1, 8);
            let picture = reference.resampled(&framing.cell_camera(), size_px, samples);
            let shown =
                |at| Pixel::opaque(vision.seen(pass.shown(picture.at(at).over(*background))));
            let image = CanvasImage::new(Picture::from_fn(size_px, shown));
            (key, image)
        });
        self.references.entry(column).or_insert(entry).1.clone()
    }
}

impl DistanceCell<'_> {
    /// Draws the ground on each side of the figure, the height mark, and a crop's frame.
    fn draw_guides(&self, ui: &Ui, rect: egui::Rect, origin_px: IVec2, is_crop: bool) {
        let (framing, board, color) =
            (self.framing, &self.scene.settings.board, self.scene.text_color());
        let on_screen = |x: i32, height_m: f32| {
            let at_px = IVec2::new(x, framing.row_of(height_m)) * board.magnification as i32;
            canvas::point_of(ui, (origin_px + at_px).as_vec2())
        };
        let (painter, faint) = (ui.painter_at(rect), Stroke::new(1.0, color.gamma_multiply(0.35)));
        let [left, right] = [framing.area.min.x, framing.area.max.x].map(|x| on_screen(x, 0.0));
        for ground in [rect.left()..=left.x, right.x..=rect.right()] {
            if ground.end() - ground.start() > 4.0 && board.shown_backdrops().is_empty() {
                painter.hline(ground, left.y, faint);
            }
        }
        if board.height_mark {
            let mark_m = BoardSettings::HEIGHT_MARK_M;
            let (x, top) = ((left.x - 6.0).max(rect.left() + 6.0), on_screen(0, mark_m).y);
            painter.vline(x, top..=left.y, faint);
            painter.hline(x - 5.0..=x + 5.0, top, Stroke::new(1.0, color));
            let at = egui::pos2(x + 8.0, top);
            paint_text(&painter, at, Align2::LEFT_TOP, &distance_label(mark_m), 11.0, color);
        }
        if is_crop {
            painter.rect_stroke(rect.shrink(1.0), 2.0, faint, egui::StrokeKind::Inside);
        }
    }

    fn captions(&self, stats: &PaneStats, is_crop: bool) -> Vec<String> {
        let mut first = self.framing.scale.to_string();
        first.extend(stats.figure_px.map(|size| format!(" · {} px", size.y)));
        first.extend(stats.technique.map(|technique| format!(" · {}", technique.name())));
        first.extend(is_crop.then_some(" · crop"));
        let second =
            match (self.label, stats.contrast) {
                (label, _) if let Some(share) = stats.lost_outline => {
                    let lost = format!("{:.0}% lost", 100.0 * share);
                    Some(label.map_or_else(
                        || format!("outline {lost}"),
                        |label| format!("{label} · {lost}"),
                    ))
                }
                (Some(label), Some(ratio)) => Some(format!("{label} · {ratio:.1}:1")),
                (None, Some(ratio)) => Some(format!("contrast {ratio:.1}")),
                (label, None) => label.map(Into::into),
            };
        let about = if stats.is_provisional { "~" } else { "" };
        let counts = stats.difference.iter().flat_map(|difference| difference.captions());
        [first].into_iter().chain(second).chain(counts.map(|it| format!("{about}{it}"))).collect()
    }
}
