//! The ruler, which sets the reference picture's scale. The user clicks two points on the picture,
//! and is then asked how far apart they really are.

use glam::{Vec2, Vec3};

use super::tool::{ToolOutput, ToolPane, ViewportTool};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::studio::context::Context;
use crate::studio::model::{Action, Command, Document, Question, ToolSwitch};
use crate::studio::widgets::theme;
use crate::view::Reference;

/// The ruler has no button above the viewport, since the tracing toolbar has one for it.
pub const SWITCH: ToolSwitch = ToolSwitch {
    label: "Scale the picture by clicking two points",
    button: None,
    key: None,
    heeds_locks: false,
    panel: None,
};

#[derive(Default)]
pub struct RulerTool {
    /// The first point, in the camera's pixels, once it has been clicked.
    first_px: Option<Vec2>,
}

/// Returns the session's reference picture, or an error that says how to add one.
pub fn required_reference(document: &Document) -> Fallible<&Reference> {
    let advice = "First drop a picture on the window, or choose one under View.";
    document.session().settings.reference.as_ref().ok_or_else(|| Diagnostic::error(advice))
}

impl ViewportTool for RulerTool {
    fn switch(&self) -> Option<&'static ToolSwitch> {
        Some(&SWITCH)
    }

    fn check(&self, document: &Document) -> Fallible<()> {
        required_reference(document).map(drop)
    }

    fn pointer(&mut self, pane: &ToolPane, output: &mut ToolOutput, cx: &mut Context) {
        let (overlay, is_clicked) = (&pane.overlay, pane.response.clicked());
        output.takes_clicks = true;
        let hint = match self.first_px {
            None => "Click a point on the picture, such as the feet",
            Some(_) => "Click a second point, such as the top of the head",
        };
        overlay.hint(hint, theme::ACCENT);
        let Some(at) = pane.hover_pos() else { return };
        overlay.ui.ctx().set_cursor_icon(egui::CursorIcon::Crosshair);
        let Some(first_px) = self.first_px else {
            self.first_px = is_clicked.then(|| overlay.pixel_at(at));
            return;
        };
        let first = overlay.point_at(first_px);
        overlay.painter().line_segment([first, at], (2.0, theme::ACCENT));
        overlay.dot(first, 4.0, theme::ACCENT);
        if is_clicked && first.distance(at) > 4.0 {
            // The picture stands at the origin, so a pixel's length is taken at that depth.
            let m_per_px = overlay.camera.depth_m(Vec3::ZERO) / overlay.camera.focal_px;
            let shown_m = first_px.distance(overlay.pixel_at(at)) * m_per_px;
            cx.ask(Command::Tool(&SWITCH));
            cx.ask(Action::Ask(Question::Length { shown_m }));
        }
    }
}
