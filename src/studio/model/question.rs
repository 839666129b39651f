//! What the studio may have to ask the artist for: a name or a path.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::draft::SourcePath;
use crate::pixel::{SheetKind, SpriteSheet, palette_file};
use crate::program::literal::SourceLiteral;
use crate::render::ShaderFormat;
use crate::view::Settings;

/// What a dialog asks for, named after what is done with the answer.
#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    NewFigure,
    CopyFigure,
    /// The name of a copy of the figure, which then takes the present values as its defaults.
    CopyForDefaults,
    Open,
    SaveAs,
    Share,
    Reference,
    Palette,
    Backdrop,
    Comments,
    /// A file of animations to import.
    Animations,
    /// The name of a file for the clip that is playing.
    KeepClip,
    /// A picture for the Shape tool to paint.
    Decal,
    /// A new name for the shape of this name.
    RenameShape(String),
    /// The name of a part, to be made of the selected shapes.
    PartOfShapes,
    /// The name of a figure that has the session's shapes as code.
    ShapesAsCode,
    NewGame,
    /// The name of a new swatch. It gets the colour of this knob, which then follows it.
    NewSwatch(Option<String>),
    NewTeam,
    Export(ExportKind),
    RenameSession(String),
    /// A new name for the take with this index.
    RenameTake(usize),
    NewKnob(SelectedLiteral),
    NewSource,
    /// The real length of a line on the reference picture, which now measures `shown_m`.
    Length {
        shown_m: f32,
    },
}

/// The number or colour in the code pane that the artist wants to make a knob of.
#[derive(Clone, Debug, PartialEq)]
pub struct SelectedLiteral {
    pub source: SourcePath,
    /// The source's whole text, as it was shown.
    pub text: Arc<str>,
    pub literal: SourceLiteral,
}

/// The exports that the menus and pages offer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExportKind {
    Board,
    Comparison,
    Shader(ShaderFormat),
    Mesh,
    Sprites(SheetKind),
    Gif,
    Cast,
    Review,
}

impl Question {
    pub fn writes_a_file(&self) -> bool {
        matches!(self, Self::SaveAs | Self::Share | Self::Export(_))
    }

    /// Returns the extensions that the answer may have, or none if the answer is not a file.
    pub fn extensions(&self) -> &'static [&'static str] {
        match self {
            Self::Open | Self::SaveAs | Self::Share => &["ron"],
            Self::Comments => &["json"],
            Self::Animations => &crate::import::EXTENSIONS,
            Self::Reference | Self::Backdrop | Self::Decal => &["png", "jpg", "jpeg", "webp"],
            Self::Palette => &palette_file::EXTENSIONS,
            Self::Export(export) => export.extensions(),
            _ => &[],
        }
    }
}

impl ExportKind {
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Shader(ShaderFormat::Wgsl) => &["wgsl"],
            Self::Shader(ShaderFormat::Glsl | ShaderFormat::Shadertoy) => &["glsl"],
            Self::Shader(ShaderFormat::Hlsl) => &["hlsl"],
            Self::Shader(ShaderFormat::Msl) => &["metal"],
            Self::Mesh => &["glb"],
            Self::Gif => &["gif"],
            Self::Review => &["html"],
            Self::Board | Self::Comparison | Self::Cast | Self::Sprites(_) => &["png"],
        }
    }

    /// Returns every file that an export to `path` writes.
    pub fn files_at(self, path: &Path, settings: &Settings) -> Vec<PathBuf> {
        match self {
            Self::Sprites(kind) => SpriteSheet::paths(path, &settings.pixels.sheet, kind),
            _ => vec![path.into()],
        }
    }

    /// Returns the name that the dialog suggests.
    pub fn file_name(self, subject: &str) -> String {
        match self {
            Self::Board => format!("{subject}-board.png"),
            Self::Comparison => format!("{subject}-comparison.png"),
            Self::Cast => format!("{subject}-cast.png"),
            Self::Review => format!("{subject}-review.html"),
            Self::Sprites(SheetKind::Normals) => format!("{subject}-normals.png"),
            _ => format!("{subject}.{}", self.extensions()[0]),
        }
    }
}
