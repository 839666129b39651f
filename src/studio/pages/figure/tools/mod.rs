//! The viewport's tools: all that the pointer does there, apart from moving the camera.
//!
//! A tool is one file that implements `ViewportTool`, and one line in `all_tools`. Of the tools
//! that have a *switch* (a menu item, and perhaps a key and a button), at most one is on, and it
//! starts from its default state each time. The others are always on, and act when they have
//! something to act on. The rest of the studio deals with the `Toolbox`, and knows no tool by name.

mod curves;
mod ghosts;
mod grab;
mod handles;
mod inspect;
mod pose;
mod pose_handles;
mod ruler;
mod shape;
mod shape_handles;
mod tool;
mod tracing;

use egui::{Key, Rect, Ui};

use super::Scene;
use crate::diagnostic::Fallible;
use crate::studio::context::Context;
use crate::studio::model::{Command, Document, SubjectId, ToolSwitch};
use crate::studio::widgets::theme;
pub use ruler::required_reference;
pub use tool::ToolPane;
use tool::{ToolOutput, ViewportTool};

/// Returns every tool, in the order in which they are listed and drawn.
fn all_tools() -> Vec<Box<dyn ViewportTool>> {
    vec![
        Box::new(inspect::InspectTool::default()),
        Box::new(curves::CurveTool),
        Box::new(grab::GrabTool::default()),
        Box::new(shape::ShapeTool::default()),
        Box::new(pose::PoseTool::default()),
        Box::new(tracing::TracingTool::default()),
        Box::new(ruler::RulerTool::default()),
    ]
}

pub struct Toolbox {
    tools: Vec<Box<dyn ViewportTool>>,
    /// The switch that was on when this frame's viewport began.
    switched_on: Option<&'static ToolSwitch>,
    /// Whether a menu or a dialog was open at the end of the last frame. Esc is then meant for that.
    had_popup: bool,
    pub output: ToolOutput,
}

impl Default for Toolbox {
    fn default() -> Self {
        Self {
            tools: all_tools(),
            switched_on: None,
            had_popup: false,
            output: ToolOutput::default(),
        }
    }
}

impl Toolbox {
    pub fn switches(&self) -> impl Iterator<Item = &'static ToolSwitch> {
        self.tools.iter().filter_map(|tool| tool.switch())
    }

    pub fn commands(&self) -> Vec<Command> {
        self.switches().map(Command::Tool).collect()
    }

    pub fn help(&self, window: &egui::Context) -> Vec<[String; 2]> {
        self.tools.iter().filter_map(|tool| tool.help(window)).collect()
    }

    pub fn check(&self, switch: &ToolSwitch, document: &Document) -> Fallible<()> {
        let tool = self.tools.iter().find(|tool| tool.switch() == Some(switch));
        tool.map_or(Ok(()), |tool| tool.check(document))
    }

    /// Clears the output, and resets a tool that has been switched off since the last frame.
    pub fn begin_frame(&mut self, switched_on: Option<&'static ToolSwitch>) {
        self.output = ToolOutput::default();
        let was_on = std::mem::replace(&mut self.switched_on, switched_on);
        if was_on.is_some() && was_on != switched_on {
            let with_fresh = self.tools.iter_mut().zip(all_tools());
            with_fresh.filter(|(old, _)| old.switch() == was_on).for_each(|(old, new)| *old = new);
        }
    }

    fn active(&mut self) -> impl Iterator<Item = &mut Box<dyn ViewportTool>> {
        self.tools.iter_mut().filter(|tool| [None, self.switched_on].contains(&tool.switch()))
    }

    pub fn overlays(&mut self, pane: &ToolPane) {
        self.active().for_each(|tool| tool.overlay(pane));
    }

    /// Gives the tools this frame's input: Esc, and then the pointer.
    pub fn input(&mut self, pane: &ToolPane, cx: &mut Context) {
        let (ui, mut output) = (pane.overlay.ui, std::mem::take(&mut self.output));
        let is_editable = pane.subject.id == SubjectId::Now && cx.view.blend.is_none();
        let escapes = ui.input(|it| it.key_pressed(Key::Escape))
            && !ui.ctx().text_edit_focused()
            && !self.had_popup;
        if !is_editable && self.switched_on.is_some() && pane.hover_pos().is_some() {
            pane.overlay.hint("This tool works only on the figure as it is now", theme::DIM);
        }
        for tool in self.active().filter(|tool| is_editable || tool.switch().is_none()) {
            if let Some(switch) = tool.switch().filter(|_| escapes && !tool.cancel(cx)) {
                // While a button is held, Esc is meant for some other drag, such as a knob's.
                cx.ask_if(!ui.input(|input| input.pointer.any_down()), Command::Tool(switch));
            }
            tool.pointer(pane, &mut output, cx);
        }
        self.output = output;
    }

    /// Returns how many points the toolbars take from the bottom of `viewport`.
    pub fn toolbars(&mut self, ui: &Ui, viewport: Rect, scene: &Scene, cx: &mut Context) -> f32 {
        self.had_popup =
            egui::Popup::is_any_open(ui.ctx()) || ui.memory(|it| it.top_modal_layer().is_some());
        self.active().fold(0.0, |taken, tool| {
            taken + tool.toolbar(ui, viewport.with_max_y(viewport.bottom() - taken), scene, cx)
        })
    }
}
