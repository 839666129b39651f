//! The main page: the viewport, and beside it the size board or the pixel ladder.
//!
//! Each frame has three stages:
//!
//! 1. `scene` works out which drafts are on show: the present, a take, the before and the line-up.
//! 2. `viewport`, `board` and `ladder` divide their space into panes. For the board, `board_layout`
//!    and `packing` place them.
//! 3. `pane` requests and paints each pane's picture, which `staging` stands on its backdrop. In the
//!    viewport, `overlays`, `comment_pins` and `tools` then draw over it.
//!
//! While the Pose tool is on, the `timeline` lies below. Both edit the `clip_at_playhead`.
//!
//! Terms:
//!
//! - A *subject* is a draft that is on show, and a *pane* is one picture of one subject.
//! - A subject's *measure* is its bounding box and convex hull, from which cameras frame it.
//! - A *shot* is everything but the draft that decides a picture. A *look* is the view, light and
//!   pass that several shots share.
//! - The board's panes are its *cells*. One that is too small for the whole figure is a *crop*.
//! - The *pixel ladder* shows the figure as a sprite at each of several sizes.
//! - The *reference picture* is a photo or a drawing that the user wants the figure to match.

mod board;
mod board_layout;
mod clip_at_playhead;
mod comment_pins;
mod headers;
mod ladder;
mod overlays;
mod packing;
mod pane;
mod scene;
mod staging;
mod timeline;
pub mod tools;
mod viewport;

use egui::{Panel, Ui};

use crate::studio::context::Context;
use crate::studio::model::ToolPanel;
use crate::studio::widgets::theme;
pub use scene::Scene;

#[derive(Default)]
pub struct FigurePage {
    pub viewport: viewport::Viewport,
    panes: pane::Panes,
    board: board::BoardView,
    timeline: timeline::Timeline,
    width: board_layout::BoardWidth,
    /// Whether the cameras have been framed from the open figure's own measure. Until that comes,
    /// the only measure at hand is that of the figure that was open before.
    is_framed: bool,
}

impl FigurePage {
    /// Shows the viewport, the board and, if the code pane is open, `code`. Returns the area that
    /// notices may cover.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        scene: Option<&Scene>,
        code: impl FnOnce(&mut Ui, &mut Context),
        cx: &mut Context,
    ) -> egui::Rect {
        self.frame_until_measured(scene);
        // This is taken first, so that the timeline does not change the board's width.
        let room = ui.available_size();
        if let Some(scene) = scene.filter(|_| cx.view.shows(ToolPanel::Timeline)) {
            let panel = Panel::bottom("timeline").frame(theme::panel(10, 5)).resizable(false);
            panel
                .exact_size(timeline::height_points(scene))
                .show(ui, |ui| self.timeline.show(ui, scene, cx));
        }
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
