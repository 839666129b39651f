//! What the size board's cells need of the packer, and how wide the board starts.

use egui::Ui;
use glam::{IVec2, Vec2};

use super::Scene;
use super::headers::HEADER_POINTS;
use super::packing::{self, CellSize, FACE_SHARES, Packing, PackingSpace};
use crate::board::CellFraming;
use crate::view::{BoardSettings, View};

/// The board's usual share of the page's width, and the largest share that it starts with.
pub const USUAL_SHARE: f32 = 0.47;
const WIDEST_SHARE: f32 = 0.65;
/// The height of one line of a caption.
pub const LINE_POINTS: f32 = 15.0;
const CAPTION_WIDTH_POINTS: f32 = 104.0;

/// What the board shows, which decides how much room its captions and its crops need.
#[derive(Clone, Copy, PartialEq)]
pub enum BoardKind {
    Plain,
    LineUp,
    Comparison,
}

/// Returns the size of the cell that shows all of `framing`. The nearest cell, in column 0, is
/// large enough already, and gets no extra room for the height mark.
pub fn cell_size(
    framing: &CellFraming,
    board: &BoardSettings,
    row: usize,
    column: usize,
) -> CellSize {
    let (ground, scale) = (framing.row_of(0.0), board.magnification as i32);
    let is_marked = board.height_mark && column > 0;
    let mark = if is_marked { framing.row_of(BoardSettings::HEIGHT_MARK_M) - 4 } else { ground };
    let width = framing.area.size_px().x as i32 * scale;
    let above_ground = (ground - framing.area.min.y.min(mark)).max(0) * scale;
    let below_ground = (framing.area.max.y - ground).max(0) * scale;
    CellSize { width, above_ground, below_ground, row, column }
}

/// Returns two spaces to try. In the second, a caption's lines are joined in pairs to save height.
pub fn spaces(ui: &Ui, kind: BoardKind, size: egui::Vec2) -> [PackingSpace; 2] {
    let lines = if kind == BoardKind::Comparison { 4.0 } else { 2.0 };
    let px = |points: f32| (points * ui.pixels_per_point()) as i32;
    [1.0, 2.0].map(|joined: f32| PackingSpace {
        size: IVec2::new(px(size.x), px(size.y)).max(IVec2::ONE),
        caption_height: px((lines / joined).ceil() * LINE_POINTS + 7.0),
        caption_width: px(joined * CAPTION_WIDTH_POINTS),
        min_crop: if kind == BoardKind::LineUp { 150 } else { 110 },
        min_crop_share: Vec2::ZERO,
    })
}

/// Packs the cells into the first of `spaces` that holds them. Those of the `croppable` nearest
/// distances may be cropped, down to `share` of the figure.
fn try_pack(
    cells: &[CellSize],
    spaces: [PackingSpace; 2],
    share: Vec2,
    croppable: usize,
) -> Option<Packing> {
    let spaces = spaces.map(|space| PackingSpace { min_crop_share: share, ..space });
    spaces.into_iter().find_map(|space| packing::pack(cells, space, croppable))
}

/// Packs the cells, and crops those of as few distances as possible. The farthest distance is never
/// cropped, unless it is the only one. A crop is made too small for the face only if the board
/// would otherwise scroll.
pub fn pack(cells: &[CellSize], spaces: [PackingSpace; 2]) -> Packing {
    let farthest = cells.iter().map(|cell| cell.column).max().unwrap_or(0);
    let with_shares = |shares: &[Vec2]| {
        let crop = |count| shares.iter().find_map(|&share| try_pack(cells, spaces, share, count));
        (1..=farthest.max(1)).find_map(crop)
    };
    let fitting = with_shares(&FACE_SHARES).or_else(|| with_shares(&[Vec2::ZERO]));
    fitting.unwrap_or_else(|| packing::pack_scrolling(cells, spaces[0]))
}

/// The board's starting width depends only on the window and on the figure as it was opened, so
/// that the viewport holds still while the user works.
#[derive(Default)]
pub struct BoardWidth {
    /// The figure's name, and the cells of a comparison of it in its default view.
    cells: Option<(String, Vec<CellSize>)>,
}

impl BoardWidth {
    /// Returns the least width in points at which a comparison, or else the figure alone, shows its
    /// far cells whole. `room` is all that the viewport and the board share.
    pub fn needed(&mut self, ui: &Ui, scene: Option<&Scene>, room: egui::Vec2) -> Option<f32> {
        if let Some(Scene { anchor, .. }) = scene {
            let (figure, board) = (&anchor.draft.figure, BoardSettings::default());
            self.cells.take_if(|(name, _)| *name != figure.name);
            self.cells.get_or_insert_with(|| {
                let framings =
                    CellFraming::all(&anchor.measure, View::default().angles(figure), &board);
                let size = |row, (column, framing)| cell_size(framing, &board, row, column);
                let side = |row| framings.iter().enumerate().map(move |each| size(row, each));
                (figure.name.clone(), (0..2).flat_map(side).collect())
            });
        }
        let (_, cells) = self.cells.as_ref()?;
        let least = |cells: &[CellSize], kind: BoardKind, share: Vec2| {
            let widths = (0..).map(|step| USUAL_SHARE * room.x + 20.0 * step as f32);
            widths.take_while(|width| *width < WIDEST_SHARE * room.x).find(|width| {
                // 3% of the width is left spare, for the knobs to make the figure larger.
                let size = egui::vec2(0.97 * width, room.y - HEADER_POINTS);
                try_pack(cells, spaces(ui, kind, size), share, 1).is_some()
            })
        };
        let search = |cells, kind| FACE_SHARES.into_iter().find_map(|it| least(cells, kind, it));
        let one_side = &cells[..cells.len() / 2];
        search(&cells[..], BoardKind::Comparison).or_else(|| search(one_side, BoardKind::Plain))
    }
}
