//! The flags of the commands that take a figure out of the workbench.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::values::{assignment, finite, glb_path, png_path, size_px, whole};
use super::{Assignment, BoardFlags, ViewFlags};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::pixel::palette_file;
use crate::view::{AnimationsByKnob, PixelSettings, Settings};

#[derive(Subcommand)]
pub enum ExportCommand {
    /// The folded figure as WGSL
    Wgsl(ShaderArgs),
    /// The folded figure as GLSL 3.30
    Glsl(ShaderArgs),
    /// The folded figure as HLSL
    Hlsl(ShaderArgs),
    /// The folded figure for Metal
    Msl(ShaderArgs),
    /// A whole Shadertoy page
    Shadertoy(ShaderArgs),
    /// A binary glTF mesh, of one pose or with bones and clips
    Mesh(MeshArgs),
    /// A sprite sheet with its JSON and palette, or an animated GIF
    Sprites(SpriteSheetArgs),
    /// One web page that anyone can open, and pin comments on
    Review(ReviewArgs),
}

#[derive(Args)]
pub struct ReviewArgs {
    #[arg(required = true, value_name = "SUBJECT")]
    pub subjects: Vec<String>,
    #[arg(short, long, value_name = "F.html")]
    pub output: PathBuf,
    #[command(flatten)]
    pub board: BoardFlags,
}

#[derive(Args)]
pub struct MeshArgs {
    pub subject: String,
    #[arg(short, long, value_name = "F.glb", value_parser = glb_path)]
    pub output: PathBuf,
    /// The most that it may have [default: the session's, else 3500]
    #[arg(long, value_name = "N", value_parser = whole(crate::limits::TRIANGLES), allow_hyphen_values = true)]
    triangles: Option<u32>,
    /// The side of its maps [default: the session's, else 256 to 2048, by the triangles]
    #[arg(long, value_name = "PX", value_parser = whole(crate::limits::TEXTURE_PX), allow_hyphen_values = true)]
    texture: Option<u32>,
    /// Give it bones, weights and a clip for each animation
    #[arg(long)]
    skin: bool,
    /// As --skin, but with only these clips
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    clips: Option<Vec<String>>,
    /// Two morph targets for each of these knobs, NAME_min and NAME_max
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    morphs: Option<Vec<String>>,
    /// A level of detail with each of these numbers of triangles
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = whole(crate::limits::TRIANGLES), allow_hyphen_values = true)]
    lods: Vec<u32>,
    /// Make the figure and its parts one mesh, which takes one draw call
    #[arg(long)]
    merge: bool,
    /// As --skin, but the root bone travels at each clip's speed
    #[arg(long)]
    root_motion: bool,
    /// Keep what clothes and armour cover, for a game that takes them off
    #[arg(long)]
    keep_covered: bool,
    /// Also picture the field beside the mesh
    #[arg(long, value_name = "F.png", value_parser = png_path)]
    pub sheet: Option<PathBuf>,
    #[command(flatten)]
    pub board: BoardFlags,
}

impl MeshArgs {
    pub fn apply(&self, settings: &mut Settings) -> Fallible<()> {
        let mesh = &mut settings.mesh;
        let finest = self.lods.iter().copied().max();
        if let Some((level, most)) = finest.zip(self.triangles).filter(|(level, most)| level > most)
        {
            return Err(Diagnostic::error(format!(
                "`--lods` has a level of {level} triangles, but `--triangles` allows only {most}."
            )));
        }
        mesh.triangles = self.triangles.or(finest).unwrap_or(mesh.triangles);
        if finest.is_some() {
            mesh.lods = self.lods.iter().copied().filter(|&it| it < mesh.triangles).collect();
        }
        mesh.merge |= self.merge;
        mesh.root_motion |= self.root_motion;
        mesh.keep_covered |= self.keep_covered;
        mesh.texture_px = self.texture.or(mesh.texture_px);
        mesh.skin |= self.skin || self.root_motion || self.clips.is_some();
        mesh.clips = self.clips.as_ref().unwrap_or(&mesh.clips).clone();
        mesh.morphs = self.morphs.as_ref().unwrap_or(&mesh.morphs).clone();
        self.board.apply(settings)
    }
}

#[derive(Args)]
pub struct SpriteArgs {
    pub subject: String,
    /// The length of the figure's sprite measure
    #[arg(long, value_name = "N", value_parser = whole(PixelSettings::SIZES_PX), allow_hyphen_values = true)]
    pub px: u32,
    #[arg(short, long, value_name = "F.png", value_parser = png_path, required_unless_present = "text")]
    pub output: Option<PathBuf>,
    /// Print it as characters, a letter a material
    #[arg(long)]
    pub text: bool,
    #[command(flatten)]
    pub view: ViewFlags,
}

/// A flag that is left out takes its value from the first subject's session.
#[derive(Args)]
pub struct SpriteSheetArgs {
    /// Several share one sheet, at the first one's scale and with its session's settings
    #[arg(required = true, value_name = "SUBJECT")]
    pub subjects: Vec<String>,
    /// F.png for a sheet, with F.json and F.gpl; F.gif for an animation
    #[arg(short, long, value_name = "F")]
    pub output: PathBuf,
    /// The length of the figure's sprite measure
    #[arg(long, value_name = "N", value_parser = whole(PixelSettings::SIZES_PX), allow_hyphen_values = true)]
    px: Option<u32>,
    /// In place of --px, to keep different figures at one scale
    #[arg(long, value_name = "N", value_parser = finite, conflicts_with = "px", allow_hyphen_values = true)]
    px_per_m: Option<f32>,
    /// How many directions it faces, a row each [default: 2]
    #[arg(long, value_name = "K", value_parser = whole(PixelSettings::FACINGS), allow_hyphen_values = true)]
    facings: Option<u32>,
    /// How many frames make a cycle [default: 8]
    #[arg(long, value_name = "F", value_parser = whole(PixelSettings::FRAMES), allow_hyphen_values = true)]
    frames: Option<u32>,
    /// An animation for each of these values
    #[arg(long, value_name = "NAME=A,B,...", value_parser = assignment)]
    each: Option<Assignment>,
    /// Also write F.tres, a Godot 4 SpriteFrames
    #[arg(long)]
    godot: bool,
    /// Name the JSON's frames 0, 1 and so on, for Phaser's createFromAseprite
    #[arg(long)]
    phaser: bool,
    /// Each subject in the colours of each of the game's teams
    #[arg(long)]
    teams: bool,
    /// A dark pixel all round
    #[arg(long)]
    outline: bool,
    /// Use only this palette's colours: .gpl, .hex, .pal, .txt, .ase, .aseprite, .act or .png
    #[arg(long, value_name = "F.gpl")]
    pub palette: Option<PathBuf>,
    /// The size of every cell [default: the least that holds every frame]
    #[arg(long, value_name = "WxH", value_parser = size_px)]
    cell: Option<glam::UVec2>,
    #[command(flatten)]
    pub view: ViewFlags,
}

impl SpriteSheetArgs {
    /// Overrides the sheet's settings, and returns any warning about the palette's file.
    pub fn apply(&self, settings: &mut Settings) -> Fallible<Option<Diagnostic>> {
        self.view.apply_to_sprites(settings);
        let sheet = &mut settings.pixels.sheet;
        sheet.px_per_m = self.px_per_m.or(sheet.px_per_m.filter(|_| self.px.is_none()));
        sheet.size_px = self.px.unwrap_or(sheet.size_px);
        sheet.facings = self.facings.unwrap_or(sheet.facings);
        sheet.frames = self.frames.unwrap_or(sheet.frames);
        sheet.teams |= self.teams;
        sheet.godot |= self.godot;
        sheet.phaser |= self.phaser;
        sheet.outline |= self.outline;
        sheet.cell_px = self.cell.map(Into::into).or(sheet.cell_px);
        let mut warning = None;
        if let Some(path) = &self.palette {
            let file = palette_file::read(path)?;
            (sheet.palette, warning) = (file.colors, file.warning);
        }
        if let Some(Assignment { name, typed }) = &self.each {
            let values = typed.split(',').map(|value| value.trim().into()).collect();
            sheet.each = Some(AnimationsByKnob { knob: name.clone(), values });
        }
        settings.pixels.check().map(|()| warning).map_err(Diagnostic::error)
    }
}

#[derive(Args)]
pub struct ShaderArgs {
    pub subject: String,
    #[arg(short, long, value_name = "F")]
    pub output: PathBuf,
    #[command(flatten)]
    pub view: ViewFlags,
}
