//! The parts of the window that show the figure: the viewport and the size board.

mod board;
mod board_width;
mod grab_tool;
mod ladder;
mod overlays;
mod packing;
mod pane;
mod scene;
mod tabs;
mod tracing;
mod viewport;

use egui::{Panel, Ui};

use crate::board::compare::Rungs;
use crate::studio::context::Context;
use crate::studio::widgets::theme;
pub use scene::Scene;

/// What the viewport and the board remember from frame to frame.
#[derive(Default)]
pub struct FigurePage {
    panes: pane::Panes,
    viewport: viewport::Viewport,
    board: board::Board,
    width: board_width::BoardWidth,
    /// Whether the framing dates from after the open figure was measured. Until then, the only
    /// measure at hand is that of the figure that was open before.
    is_framed: bool,
}

impl FigurePage {
    /// The viewport, the board beside it and any `code` under it. Returns the room for notices.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        scene: Option<&Scene>,
        code: impl FnOnce(&mut Ui, &mut Context),
        cx: &mut Context,
    ) -> egui::Rect {
        self.await_measure(scene);
        let room = ui.available_size();
        let need = self.width.needed(ui, scene, room);
        board_panel(room.x, need, cx.view.shows_code).show(ui, |ui| self.board(ui, scene, cx));
        if cx.view.shows_code {
            let pane = Panel::bottom("code").frame(theme::panel(8, 6)).resizable(true);
            pane.default_size(0.55 * room.y).show(ui, |ui| code(ui, cx));
        }
        let place = ui.available_rect_before_wrap();
        let waiting = if cx.is_stale { "Nothing to draw yet." } else { "Building the figure…" };
        egui::CentralPanel::no_frame().show(ui, |ui| match scene {
            Some(scene) => self.viewport.show(ui, scene, &mut self.panes, cx),
            None => drop(ui.centered_and_justified(|ui| ui.weak(waiting))),
        });
        let has_bar = scene.is_some_and(|scene| scene.settings.reference.is_some());
        place.with_max_y(place.bottom() - if has_bar { tracing::BAR_POINTS } else { 0.0 })
    }

    pub fn board(&mut self, ui: &mut Ui, scene: Option<&Scene>, cx: &mut Context) {
        self.await_measure(scene);
        match scene {
            Some(scene) if scene.rungs == Rungs::Pixels => {
                ladder::show(ui, scene, &mut self.panes, cx)
            }
            Some(scene) => self.board.show(ui, scene, &mut self.panes, cx),
            None => ui.take_available_space(),
        }
    }

    /// Frames the figure afresh.
    pub fn refit(&mut self) {
        (self.board, self.is_framed) = Default::default();
    }

    fn await_measure(&mut self, scene: Option<&Scene>) {
        if !self.is_framed {
            self.viewport.refit();
            self.board.repack();
            self.is_framed =
                scene.is_some_and(|scene| scene.lead.is_measured && scene.after.is_measured);
        }
    }

    pub fn grab_tool(&mut self) -> &mut grab_tool::GrabTool {
        &mut self.viewport.grab_tool
    }

    pub fn figure_height_m(&self) -> f32 {
        self.viewport.figure_height_m()
    }
}

/// It remembers how it has been dragged, for each width that it starts from.
fn board_panel(room: f32, need: Option<f32>, is_beside_code: bool) -> Panel {
    let narrowest = 200.0;
    let most = (room - if is_beside_code { 540.0 } else { narrowest }).max(narrowest);
    let width = need.unwrap_or(board_width::USUAL_SHARE * room).clamp(narrowest, most);
    let panel = Panel::right(("board", width as u32, is_beside_code)).frame(egui::Frame::NONE);
    panel.default_size(width).size_range(narrowest..=most)
}
