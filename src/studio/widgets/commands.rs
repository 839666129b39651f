//! What each command is called, its key, and its place in the menus.

use egui::{Key, KeyboardShortcut, Modifiers};

use crate::render::ShaderFormat;
use crate::studio::model::{Command, NamedView, Page};

/// While this key is held, the before is shown in place of the after.
pub const FLIP_KEY: Key = Key::V;

/// Returns each menu's name and its sections, with the viewport's `tools` among them. A command's
/// key works only if the command is in a menu.
pub fn menus(tools: &[Command]) -> [(&'static str, Vec<Vec<Command>>); 4] {
    use {Command::*, NamedView::*};
    let shaders = [
        ShaderFormat::Wgsl,
        ShaderFormat::Glsl,
        ShaderFormat::Hlsl,
        ShaderFormat::Msl,
        ShaderFormat::Shadertoy,
    ];
    let file = vec![
        vec![NewFigure, CopyFigure],
        vec![Open, TogglePage(Page::Shelf), Save, SaveAs, Revert],
        vec![Share, UseFolderFiles, ImportClips],
        vec![ExportReview, OpenComments],
        vec![ExportBoard, ExportComparison, CopySheet],
        vec![TogglePage(Page::Sprites), TogglePage(Page::Mesh)],
        shaders.map(ExportShader).into(),
        vec![Quit],
    ];
    let shaping = [tools, &[TogglePage(Page::Vary), FitToPicture]].concat();
    let edit = vec![
        vec![Undo, Redo],
        shaping,
        vec![Search, ResetAll, MakeDefaults, FollowDefaults],
        vec![MakeKnob],
    ];
    let [board, meadow, study] = [Page::Board, Page::Meadow, Page::Study].map(TogglePage);
    let view = vec![
        vec![View(Front), View(Side), View(ThreeQuarter), View(Rear), Frame],
        vec![Orthographic, ShowRig, Play],
        vec![board, Ladder, LostOutline, meadow, Code, GeneratedCode, ChooseReference],
    ];
    let comparing = vec![ToggleCompare, NextMode, AllTakes, ClearLineUp];
    let compare = vec![vec![KeepTake, PinBefore], comparing, vec![study, TogglePage(Page::Cast)]];
    [("File", file), ("Edit", edit), ("View", view), ("Compare", compare)]
}

impl Command {
    pub fn label(self) -> &'static str {
        self.label_and_shortcut().0
    }

    pub fn shortcut(self) -> Option<KeyboardShortcut> {
        self.label_and_shortcut().1
    }

    fn label_and_shortcut(self) -> (&'static str, Option<KeyboardShortcut>) {
        let with = |modifiers, key| Some(KeyboardShortcut::new(modifiers, key));
        let bare = |key| with(Modifiers::NONE, key);
        let command = |key| with(Modifiers::COMMAND, key);
        let shifted = |key| with(Modifiers::COMMAND | Modifiers::SHIFT, key);
        match self {
            Self::NewFigure => ("New figure…", command(Key::N)),
            Self::CopyFigure => ("Copy this figure to edit…", None),
            Self::Open => ("Open session…", command(Key::O)),
            Self::Save => ("Save", command(Key::S)),
            Self::SaveAs => ("Save as…", shifted(Key::S)),
            Self::Revert => ("Revert to saved", None),
            Self::Share => ("Share…", None),
            Self::UseFolderFiles => ("Use this folder's files", None),
            Self::MakeDefaults => ("Make these the defaults", None),
            Self::FollowDefaults => ("Let unchanged knobs follow the defaults", None),
            Self::ListExports => ("Add it to the project's build", None),
            Self::MakeKnob => ("Make this number a knob…", command(Key::K)),
            Self::ExportBoard => ("Export board…", None),
            Self::ExportComparison => ("Export comparison…", None),
            Self::ExportReview => ("Share for review…", None),
            Self::OpenComments => ("Open a review's comments…", None),
            Self::ImportClips => ("Import animations…", None),
            Self::LostOutline => ("Mark the lost outline", bare(Key::U)),
            Self::TogglePage(Page::Cast) => ("What will a player confuse?", bare(Key::Y)),
            Self::CopySheet => ("Copy sheet to clipboard", None),
            Self::ExportShader(ShaderFormat::Wgsl) => ("Export WGSL…", None),
            Self::ExportShader(ShaderFormat::Glsl) => ("Export GLSL…", None),
            Self::ExportShader(ShaderFormat::Hlsl) => ("Export HLSL…", None),
            Self::ExportShader(ShaderFormat::Msl) => ("Export MSL…", None),
            Self::ExportShader(ShaderFormat::Shadertoy) => ("Export for Shadertoy…", None),
            Self::TogglePage(Page::Mesh) => ("Export mesh…", None),
            Self::TogglePage(Page::Sprites) => ("Export sprites…", None),
            Self::Ladder => ("Pixel ladder or size board", bare(Key::L)),
            Self::TogglePage(Page::Meadow) => ("Meadow", bare(Key::H)),
            Self::Quit => ("Quit", command(Key::Q)),
            Self::Undo => ("Undo", command(Key::Z)),
            Self::Redo => ("Redo", shifted(Key::Z)),
            Self::ResetAll => ("Reset all knobs", None),
            Self::Search => ("Find a knob, or text in the code", command(Key::F)),
            Self::View(NamedView::Front) => ("Front", bare(Key::F)),
            Self::View(NamedView::Side) => ("Side", bare(Key::S)),
            Self::View(NamedView::Rear) => ("Rear", bare(Key::R)),
            Self::View(NamedView::ThreeQuarter) => ("Three-quarter", bare(Key::Q)),
            Self::Orthographic => ("Orthographic side view", bare(Key::O)),
            Self::ShowRig => ("Rig overlay", bare(Key::G)),
            Self::Play => ("Play or pause", bare(Key::Space)),
            Self::Frame => ("Frame the figure", bare(Key::Home)),
            Self::Tool(switch) => (switch.label, switch.key.and_then(bare)),
            Self::TogglePage(Page::Figure) => ("Figure", None),
            Self::FitToPicture => ("Fit the figure to the reference picture", None),
            Self::TogglePage(Page::Vary) => ("Variations", bare(Key::X)),
            Self::ClearLineUp => ("Clear the line-up", None),
            Self::TogglePage(Page::Board) => ("Board in the whole window", bare(Key::B)),
            Self::TogglePage(Page::Shelf) => ("Shelf of sessions", command(Key::L)),
            Self::Code => ("Code", command(Key::E)),
            Self::GeneratedCode => ("Generated WGSL", command(Key::G)),
            Self::TogglePage(Page::Study) => ("Which knobs matter?", bare(Key::W)),
            Self::ChooseReference => ("Reference picture…", None),
            Self::KeepTake => ("Keep a take", bare(Key::K)),
            Self::PinBefore => ("Pin as the before", bare(Key::P)),
            Self::ToggleCompare => ("Compare with the before", bare(Key::C)),
            Self::NextMode => ("Next way to compare", bare(Key::M)),
            Self::AllTakes => ("All takes on the board", bare(Key::A)),
            Self::Cancel => ("Cancel", None),
        }
    }
}

/// Gives `button` a tooltip that names the command and its key.
pub fn with_hint(button: egui::Response, command: Command) -> egui::Response {
    let key = command.shortcut().map(|key| format!(" ({})", button.ctx.format_shortcut(&key)));
    button.on_hover_text(format!("{}{}", command.label(), key.unwrap_or_default()))
}
