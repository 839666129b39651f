//! What each command is called, its key, and its place in the menus.

use egui::{Key, KeyboardShortcut, Modifiers};

use crate::render::Form;
use crate::studio::model::Command;

/// Held, it shows the before in place of the after.
pub const FLIP_KEY: Key = Key::V;
/// Each menu's name and its sections.
pub const MENUS: [(&str, &[&[Command]]); 4] = {
    use Command::*;
    [
        (
            "File",
            &[
                &[NewFigure, CopyFigure],
                &[Open, Shelf, Save, SaveAs, Revert],
                &[Share, UseFolderFiles],
                &[ExportBoard, ExportComparison, CopySheet],
                &[Sprites, Mesh],
                &[
                    ExportShader(Form::Wgsl),
                    ExportShader(Form::Glsl),
                    ExportShader(Form::Hlsl),
                    ExportShader(Form::Msl),
                    ExportShader(Form::Shadertoy),
                ],
                &[Quit],
            ],
        ),
        (
            "Edit",
            &[
                &[Undo, Redo],
                &[Grab, Vary, FitToPicture],
                &[Search, ResetAll, MakeDefaults],
                &[MakeKnob],
            ],
        ),
        (
            "View",
            &[
                &[Front, Side, ThreeQuarter, Rear, Frame],
                &[Blueprint, ShowRig, Play],
                &[WholeWindowBoard, Ladder, Meadow, Code, Generated, Reference],
            ],
        ),
        (
            "Compare",
            &[&[KeepTake, PinBefore], &[ToggleCompare, NextMode, AllTakes, ClearLineUp], &[Study]],
        ),
    ]
};

impl Command {
    pub fn label(self) -> &'static str {
        self.described().0
    }

    pub fn shortcut(self) -> Option<KeyboardShortcut> {
        self.described().1
    }

    fn described(self) -> (&'static str, Option<KeyboardShortcut>) {
        let with = |modifiers, key| Some(KeyboardShortcut::new(modifiers, key));
        let (bare, command) =
            (|key| with(Modifiers::NONE, key), |key| with(Modifiers::COMMAND, key));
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
            Self::MakeKnob => ("Make this number a knob…", command(Key::K)),
            Self::ExportBoard => ("Export board…", None),
            Self::ExportComparison => ("Export comparison…", None),
            Self::CopySheet => ("Copy sheet to clipboard", None),
            Self::ExportShader(Form::Wgsl) => ("Export WGSL…", None),
            Self::ExportShader(Form::Glsl) => ("Export GLSL…", None),
            Self::ExportShader(Form::Hlsl) => ("Export HLSL…", None),
            Self::ExportShader(Form::Msl) => ("Export MSL…", None),
            Self::ExportShader(Form::Shadertoy) => ("Export for Shadertoy…", None),
            Self::Mesh => ("Export mesh…", None),
            Self::Sprites => ("Export sprites…", None),
            Self::Ladder => ("Pixel ladder or size board", bare(Key::L)),
            Self::Meadow => ("Meadow", bare(Key::H)),
            Self::Quit => ("Quit", command(Key::Q)),
            Self::Undo => ("Undo", command(Key::Z)),
            Self::Redo => ("Redo", shifted(Key::Z)),
            Self::ResetAll => ("Reset all knobs", None),
            Self::Search => ("Find a knob, or text in the code", command(Key::F)),
            Self::Front => ("Front", bare(Key::F)),
            Self::Side => ("Side", bare(Key::S)),
            Self::Rear => ("Rear", bare(Key::R)),
            Self::ThreeQuarter => ("Three-quarter", bare(Key::Q)),
            Self::Blueprint => ("Orthographic side view", bare(Key::O)),
            Self::ShowRig => ("Rig overlay", bare(Key::G)),
            Self::Play => ("Play or pause", bare(Key::Space)),
            Self::Frame => ("Frame the figure", bare(Key::Home)),
            Self::Grab => ("Grab the figure", bare(Key::D)),
            Self::Ruler => ("Scale the picture by clicking two points", None),
            Self::FitToPicture => ("Fit the figure to the reference picture", None),
            Self::Vary => ("Variations", bare(Key::X)),
            Self::ClearLineUp => ("Clear the line-up", None),
            Self::WholeWindowBoard => ("Board in the whole window", bare(Key::B)),
            Self::Shelf => ("Shelf of sessions", command(Key::L)),
            Self::Code => ("Code", command(Key::E)),
            Self::Generated => ("Generated WGSL", command(Key::G)),
            Self::Study => ("Which knobs matter?", bare(Key::W)),
            Self::Reference => ("Reference picture…", None),
            Self::KeepTake => ("Keep a take", bare(Key::K)),
            Self::PinBefore => ("Pin as the before", bare(Key::P)),
            Self::ToggleCompare => ("Compare with the before", bare(Key::C)),
            Self::NextMode => ("Next way to compare", bare(Key::M)),
            Self::AllTakes => ("All takes on the board", bare(Key::A)),
            Self::Cancel => ("Cancel", None),
        }
    }
}

/// Names the command and its key when the pointer rests on `button`.
pub fn with_hint(button: egui::Response, command: Command) -> egui::Response {
    let key = command.shortcut().map(|key| format!(" ({})", button.ctx.format_shortcut(&key)));
    button.on_hover_text(format!("{}{}", command.label(), key.unwrap_or_default()))
}
