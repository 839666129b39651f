//! The figure's page: the viewport, and beside it the size board or the pixel ladder.
//!
//! In each frame, `scene` works out which *subjects* are on show: the present, a take, the before
//! and the line-up. The viewport, the board and the ladder then divide their space into *panes*,
//! each of which is one picture of one subject, and `pane` gets and paints those pictures. The
//! board's panes are its *cells*; one that is too small for the whole figure is a *crop*.
//! `board_layout` and `packing` place the cells, and `tools` act on the viewport.

mod board;
mod board_layout;
mod ladder;
mod overlays;
mod packing;
mod pane;
mod scene;
mod tabs;
pub mod tools;
mod viewport;

use egui::{Panel, Ui};

use crate::studio::context::Context;
use crate::studio::widgets::theme;
pub use scene::Scene;

#[derive(Default)]
pub struct FigurePage {
    pub viewport: viewport::Viewport,
    panes: pane::Panes,
    board: board::BoardView,
    width: board_layout::BoardWidth,
    /// Whether the framing dates from after the open figure was measured. Until then, the only
    /// measure at hand is that of the figure that was open before.
    is_framed: bool,
}

impl FigurePage {
    /// Shows the viewport, the board and any `code`. Returns the room for notices.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        scene: Option<&Scene>,
        code: impl FnOnce(&mut Ui, &mut Context),
        cx: &mut Context,
    ) -> egui::Rect {
        self.frame_until_measured(scene);
        let room = ui.available_size();
        let panel = board_panel(room.x, self.width.needed(ui, scene, room), cx.view.shows_code);
        panel.show(ui, |ui| self.show_board(ui, scene, cx));
        if cx.view.shows_code {
            let pane = Panel::bottom("code").frame(theme::panel(8, 6)).resizable(true);
            pane.default_size(0.55 * room.y).show(ui, |ui| code(ui, cx));
        }
        let place = ui.available_rect_before_wrap();
        let waiting = if cx.is_stale { "Nothing to draw yet." } else { "Building the figure…" };
        let mut toolbar_points = 0.0;
        egui::CentralPanel::no_frame().show(ui, |ui| match scene {
            Some(scene) => toolbar_points = self.viewport.show(ui, scene, &mut self.panes, cx),
            None => drop(ui.centered_and_justified(|ui| ui.weak(waiting))),
        });
        place.with_max_y(place.bottom() - toolbar_points)
    }

    pub fn show_board(&mut self, ui: &mut Ui, scene: Option<&Scene>, cx: &mut Context) {
        self.frame_until_measured(scene);
        match scene {
            Some(scene) if cx.view.shows_ladder => ladder::show(ui, scene, &mut self.panes, cx),
            Some(scene) => self.board.show(ui, scene, &mut self.panes, cx),
            None => ui.take_available_space(),
        }
    }

    /// Frames the figure afresh, and undoes the dragging of the board's crops.
    pub fn reframe(&mut self) {
        (self.board, self.is_framed) = Default::default();
    }

    /// Frames the figure afresh in every frame, until its own measure has come.
    fn frame_until_measured(&mut self, scene: Option<&Scene>) {
        if !self.is_framed {
            self.viewport.reframe();
            self.board.repack();
            self.is_framed =
                scene.is_some_and(|scene| scene.anchor.is_measured && scene.after.is_measured);
        }
    }
}

/// Returns the board's panel. Its starting width is part of its id, so egui remembers how it was
/// dragged for each such width.
fn board_panel(room: f32, needed: Option<f32>, is_beside_code: bool) -> Panel {
    let narrowest = 200.0;
    let most = (room - if is_beside_code { 540.0 } else { narrowest }).max(narrowest);
    let width = needed.unwrap_or(board_layout::USUAL_SHARE * room).clamp(narrowest, most);
    let panel = Panel::right(("board", width as u32, is_beside_code)).frame(egui::Frame::NONE);
    panel.default_size(width).size_range(narrowest..=most)
}
