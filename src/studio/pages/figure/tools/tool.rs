//! The trait that every viewport tool implements, and what is passed to it.

use egui::{Pos2, Rect, Response, Ui};

use crate::diagnostic::Fallible;
use crate::render::Shot;
use crate::rig::RigLayout;
use crate::studio::context::Context;
use crate::studio::model::{Document, KnobHighlights, ToolSwitch};
use crate::studio::pages::figure::overlays::Overlay;
use crate::studio::pages::figure::scene::{Scene, SceneSubject};

/// A tool's own state is whatever gesture it has under way. It changes the work only by asking for
/// actions, and all that it asks for while a button is held makes one undo step.
///
/// In each frame a tool that is on gets `overlay` and `pointer` for each pane, and then `toolbar`.
pub trait ViewportTool: Send {
    /// Returns the tool's names and key, from which its menu item, button and shortcut are made.
    /// A tool with no switch is always on.
    fn switch(&self) -> Option<&'static ToolSwitch> {
        None
    }

    /// Returns the tool's row in the Help menu: a gesture, and what it does.
    fn help(&self, _: &egui::Context) -> Option<[String; 2]> {
        None
    }

    /// Returns an error, for the user to read, if the tool cannot be switched on for this work.
    fn check(&self, _: &Document) -> Fallible<()> {
        Ok(())
    }

    /// Draws over the figure, and under the grid and the rig.
    fn overlay(&mut self, _: &ToolPane) {}

    /// Follows the pointer, and draws handles and feedback on top of all else. A tool with a switch
    /// is given only the pane that shows the present, since takes and blends cannot be edited.
    fn pointer(&mut self, pane: &ToolPane, output: &mut ToolOutput, cx: &mut Context);

    /// Takes back the gesture that is under way, when Esc is pressed. Returns false if there is
    /// none, and the tool is then switched off. A tool that is always on is not asked.
    fn cancel(&mut self, _: &mut Context) -> bool {
        false
    }

    /// Shows the tool's own controls over the viewport, which fills the rectangle. Returns how many
    /// points they take from its bottom, so that notices keep clear of them.
    fn toolbar(&mut self, _: &Ui, _: Rect, _: &Scene, _: &mut Context) -> f32 {
        0.0
    }
}

/// One picture in the viewport. A side-by-side comparison has two.
pub struct ToolPane<'a> {
    pub overlay: Overlay<'a>,
    /// The pointer's input to the whole viewport.
    pub response: &'a Response,
    pub scene: &'a Scene,
    pub subject: &'a SceneSubject,
    pub shot: Shot,
    /// The rig as it was last drawn, so that handles stay on the picture while it catches up.
    pub layout: Option<&'a RigLayout>,
    /// The name of the knob that the pointer is on in the sidebar.
    pub hovered_knob: Option<&'a str>,
}

impl ToolPane<'_> {
    /// Returns where the pointer is, if it is over this pane.
    pub fn hover_pos(&self) -> Option<Pos2> {
        self.response.hover_pos().filter(|at| self.overlay.rect.contains(*at))
    }
}

/// What the tools tell the rest of the window about one frame.
#[derive(Default)]
pub struct ToolOutput {
    /// Whether a tool is using the drag, so that the camera must hold still.
    pub takes_drag: bool,
    /// Whether a tool is using clicks, so that a double click must not frame the figure.
    pub takes_clicks: bool,
    pub highlights: KnobHighlights,
}
