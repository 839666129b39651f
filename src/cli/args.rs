//! The commands and their flags.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use glam::UVec2;

use crate::board::compare::Rungs;
use crate::color::Rgb;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::render::Method;
use crate::view::{BoardSettings, Each, Formation, Light, Pass, PixelSettings, Season, Settings};

/// Tune a figure's knobs, and see it at the sizes at which a player will.
///
/// A SUBJECT is a figure's name, a session's name or a session file's path. SESSION@TAKE is one of
/// a session's takes.
#[derive(Parser)]
#[command(name = "maquette", version)]
pub struct Arguments {
    /// The workbench folder [default: the nearest one with knobs/, else Maquette in your documents]
    #[arg(short = 'C', global = true, value_name = "DIR")]
    pub folder: Option<PathBuf>,
    /// Turn a knob of every subject; may be repeated
    #[arg(long, global = true, value_name = "NAME=VALUE", value_parser = assignment)]
    pub set: Vec<Assignment>,
    /// Print one JSON object, and nothing else
    #[arg(long, global = true)]
    pub json: bool,
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub studio: Studio,
}

#[derive(Subcommand)]
pub enum Command {
    /// Open the studio (the default)
    Studio(Studio),
    /// Write a starter figure, or an editable copy of one, into the folder
    New {
        name: String,
        /// The figure to copy
        #[arg(long, value_name = "FIGURE")]
        from: Option<String>,
        /// Write an editable copy of the meadow's ground, or with --from of another
        #[arg(long)]
        ground: bool,
    },
    /// List a subject's knobs
    Knobs { subject: String },
    /// Compile and measure subjects; without any, everything in the folder
    Check {
        subjects: Vec<String>,
        #[command(flatten)]
        view: ViewFlags,
    },
    /// Write a session
    Save(Save),
    /// Picture the figure alone, on transparency
    Render(Render),
    /// Write the labelled size board
    Board(Board),
    /// Write a sheet of before, after and their difference
    Compare(Compare),
    /// Turn each knob alone, and rank the knobs by what changes at each distance
    Study(Study),
    /// Paint one indexed sprite
    Sprite(Sprite),
    /// Write the figure for use elsewhere
    #[command(subcommand)]
    Export(Export),
    /// Picture herds of the subjects on endless ground
    Meadow(Meadow),
    /// Measure the speed ratios on this machine
    Bench(Bench),
}

#[derive(Args)]
pub struct Studio {
    /// What to open in the studio
    pub subject: Option<String>,
}

#[derive(Args)]
pub struct Bench {
    pub subjects: Vec<String>,
    /// Only these ratios
    #[arg(long, value_enum, value_delimiter = ',', conflicts_with_all = ["window", "growth"])]
    pub only: Vec<super::bench::Race>,
    /// Drag, idle and reload 500 times in a real window, which needs a display
    #[arg(long, conflicts_with = "growth")]
    pub window: bool,
    /// Time and memory at ten times the usual size
    #[arg(long)]
    pub growth: bool,
}

#[derive(Args)]
pub struct Save {
    pub subject: String,
    #[arg(short, long, value_name = "F.ron")]
    pub output: PathBuf,
    /// Keep the subject, as it is before any --set, as a take, and mark it the before
    #[arg(long)]
    pub pin: bool,
    /// The session's note
    #[arg(long)]
    pub note: Option<String>,
    #[command(flatten)]
    pub board: BoardFlags,
}

#[derive(Args)]
pub struct Render {
    pub subject: String,
    #[arg(short, long, value_name = "F.png")]
    pub output: PathBuf,
    /// As on the board, from this far away
    #[arg(long, value_name = "M", value_parser = distance_m, allow_hyphen_values = true, conflicts_with = "size")]
    pub distance: Option<f32>,
    /// Fitted to a picture of this size [default: 512x512]
    #[arg(long, value_name = "WxH", value_parser = size_px)]
    pub size: Option<UVec2>,
    #[arg(long, value_enum, default_value = "folded")]
    pub renderer: Method,
    #[command(flatten)]
    pub view: ViewFlags,
}

#[derive(Args)]
pub struct Board {
    #[arg(required = true)]
    pub subjects: Vec<String>,
    #[arg(short, long, value_name = "F.png")]
    pub output: PathBuf,
    /// A row for each distance, with the subjects side by side
    #[arg(long)]
    pub line_up: bool,
    #[command(flatten)]
    pub board: BoardFlags,
}

#[derive(Args)]
pub struct Compare {
    /// Alone, it is the after, and its own before or its figure's defaults are the before
    pub before: String,
    pub after: Option<String>,
    #[arg(short, long, value_name = "F.png")]
    pub output: PathBuf,
    #[command(flatten)]
    pub board: BoardFlags,
}

#[derive(Args)]
pub struct Study {
    pub subject: String,
    #[arg(short, long, value_name = "F.png")]
    pub output: PathBuf,
    #[command(flatten)]
    pub board: BoardFlags,
}

#[derive(Subcommand)]
pub enum Export {
    /// The folded figure as WGSL
    Wgsl(ExportShader),
    /// The folded figure as GLSL 3.30
    Glsl(ExportShader),
    /// The folded figure as HLSL
    Hlsl(ExportShader),
    /// The folded figure for Metal
    Msl(ExportShader),
    /// A whole Shadertoy page
    Shadertoy(ExportShader),
    /// A binary glTF mesh of one pose
    Mesh(ExportMesh),
    /// A sprite sheet with its JSON and palette, or an animated GIF
    Sprites(ExportSprites),
}

/// Each flag that is left out is the first subject's.
#[derive(Args)]
pub struct Meadow {
    #[arg(required = true)]
    pub subjects: Vec<String>,
    #[arg(short, long, value_name = "F.png")]
    pub output: PathBuf,
    #[arg(long, value_name = "S", allow_hyphen_values = true)]
    seed: Option<i64>,
    /// The middle of the view, in metres east and south
    #[arg(long, value_name = "X,Y", value_parser = place_m, allow_hyphen_values = true)]
    at: Option<glam::DVec2>,
    /// From 0, at 25.6 px a metre, to 9; each halves the scale
    #[arg(long, value_name = "L", allow_hyphen_values = true)]
    level: Option<u32>,
    #[arg(long, value_name = "WxH", value_parser = size_px, default_value = "640x360")]
    pub size: UVec2,
    #[arg(long, value_enum)]
    season: Option<Season>,
    #[arg(long, value_enum)]
    herd: Option<Formation>,
    /// How many animals a herd has
    #[arg(long, value_name = "N")]
    count: Option<u32>,
    /// The subjects' shares of a herd, in place of what their knob files say
    #[arg(long, value_name = "N,N,...", value_delimiter = ',', value_parser = share)]
    pub mix: Vec<f32>,
    /// The name of a file in grounds/
    #[arg(long, value_name = "NAME")]
    ground: Option<String>,
    #[command(flatten)]
    view: ViewFlags,
}

impl Meadow {
    pub fn apply(&self, settings: &mut Settings) -> Fallible<()> {
        self.view.apply_to_sprites(settings);
        let meadow = &mut settings.meadow;
        meadow.seed = self.seed.map_or(meadow.seed, |seed| seed as u32);
        meadow.at_m = self.at.unwrap_or(meadow.at_m);
        meadow.level = self.level.unwrap_or(meadow.level);
        meadow.season = self.season.unwrap_or(meadow.season);
        meadow.herd = self.herd.unwrap_or(meadow.herd);
        meadow.count = self.count.unwrap_or(meadow.count);
        meadow.ground = self.ground.as_ref().unwrap_or(&meadow.ground).clone();
        meadow.check().map_err(Diagnostic::error)
    }
}

#[derive(Args)]
pub struct ExportMesh {
    pub subject: String,
    #[arg(short, long, value_name = "F.glb")]
    pub output: PathBuf,
    /// The most that it may have [default: the session's, else 3500]
    #[arg(long, value_name = "N", value_parser = whole(crate::limits::TRIANGLES), allow_hyphen_values = true)]
    pub triangles: Option<u32>,
    /// Also picture the field beside the mesh
    #[arg(long, value_name = "F.png")]
    pub sheet: Option<PathBuf>,
    #[command(flatten)]
    pub board: BoardFlags,
}

#[derive(Args)]
pub struct Sprite {
    pub subject: String,
    /// The length of the figure's sprite measure
    #[arg(long, value_name = "N", value_parser = whole(PixelSettings::SIZES_PX), allow_hyphen_values = true)]
    pub px: u32,
    #[arg(short, long, value_name = "F.png", required_unless_present = "text")]
    pub output: Option<PathBuf>,
    /// Print it as characters, a letter a material
    #[arg(long)]
    pub text: bool,
    #[command(flatten)]
    pub view: ViewFlags,
}

/// Each flag that is left out is the session's.
#[derive(Args)]
pub struct ExportSprites {
    pub subject: String,
    /// F.png for a sheet, with F.json and F.gpl; F.gif for an animation
    #[arg(short, long, value_name = "F")]
    pub output: PathBuf,
    /// The length of the figure's sprite measure
    #[arg(long, value_name = "N", value_parser = whole(PixelSettings::SIZES_PX), allow_hyphen_values = true)]
    px: Option<u32>,
    /// In place of --px, to keep different figures at one scale
    #[arg(long, value_name = "N", value_parser = finite, conflicts_with = "px", allow_hyphen_values = true)]
    px_per_m: Option<f32>,
    #[arg(long, value_name = "K", value_parser = whole(PixelSettings::FACINGS), allow_hyphen_values = true)]
    facings: Option<u32>,
    #[arg(long, value_name = "F", value_parser = whole(PixelSettings::FRAMES), allow_hyphen_values = true)]
    frames: Option<u32>,
    /// An animation for each of these values
    #[arg(long, value_name = "NAME=A,B,...", value_parser = assignment)]
    each: Option<Assignment>,
    /// Also write F.tres, a Godot 4 SpriteFrames
    #[arg(long, alias = "tres")]
    godot: bool,
    #[command(flatten)]
    view: ViewFlags,
}

impl ExportSprites {
    pub fn apply(&self, settings: &mut Settings) -> Fallible<()> {
        self.view.apply_to_sprites(settings);
        let sheet = &mut settings.pixels.sheet;
        sheet.px_per_m = self.px_per_m.or(sheet.px_per_m.filter(|_| self.px.is_none()));
        sheet.size_px = self.px.unwrap_or(sheet.size_px);
        sheet.facings = self.facings.unwrap_or(sheet.facings);
        sheet.frames = self.frames.unwrap_or(sheet.frames);
        sheet.godot |= self.godot;
        if let Some(Assignment { name, typed }) = &self.each {
            let values = typed.split(',').map(|value| value.trim().into()).collect();
            sheet.each = Some(Each { knob: name.clone(), values });
        }
        settings.pixels.check().map_err(Diagnostic::error)
    }
}

#[derive(Args)]
pub struct ExportShader {
    pub subject: String,
    #[arg(short, long, value_name = "F")]
    pub output: PathBuf,
    #[command(flatten)]
    pub view: ViewFlags,
}

/// Each flag that is left out is the session's, else the knob file's.
#[derive(Args)]
#[command(next_help_heading = "View")]
pub struct ViewFlags {
    /// 0 faces the camera; 90 has the nose to the right
    #[arg(long, value_name = "DEG", value_parser = finite, allow_hyphen_values = true)]
    yaw: Option<f32>,
    /// 0 is level; positive looks down
    #[arg(long, value_name = "DEG", value_parser = finite, allow_hyphen_values = true)]
    pitch: Option<f32>,
    /// From 0 to 1 through the animation
    #[arg(long, value_parser = finite, allow_hyphen_values = true)]
    phase: Option<f32>,
    #[arg(long, value_enum)]
    light: Option<Light>,
    #[arg(long, value_enum)]
    pass: Option<Pass>,
    /// The least sprite size that is rendered; smaller ones are the figure's glyph
    #[arg(long, value_name = "PX", value_parser = whole(crate::limits::HANDOFFS_PX))]
    handoff: Option<u32>,
    /// Paint sprites against the sun
    #[arg(long)]
    back_light: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Board")]
pub struct BoardFlags {
    #[arg(long, value_name = "M,M,...", value_delimiter = ',', value_parser = distance_m, allow_hyphen_values = true)]
    distances: Option<Vec<f32>>,
    /// The pixel ladder at these sizes, in place of distances
    #[arg(long, value_name = "N,N,...", value_delimiter = ',', value_parser = whole(PixelSettings::SIZES_PX), allow_hyphen_values = true, conflicts_with = "distances")]
    px: Option<Vec<u32>>,
    /// As #rrggbb
    #[arg(long, value_name = "COLOR")]
    background: Option<Rgb>,
    #[command(flatten)]
    view: ViewFlags,
}

impl ViewFlags {
    pub fn apply(&self, settings: &mut Settings) {
        let view = &mut settings.view;
        view.yaw_deg = self.yaw.or(view.yaw_deg);
        view.pitch_deg = self.pitch.or(view.pitch_deg);
        view.phase = self.phase.unwrap_or(view.phase);
        settings.light = self.light.unwrap_or(settings.light);
        settings.board.pass = self.pass.unwrap_or(settings.board.pass);
        settings.pixels.handoff_px = self.handoff.or(settings.pixels.handoff_px);
        settings.pixels.back_light |= self.back_light;
    }

    /// Sprites have angles of their own.
    pub fn apply_to_sprites(&self, settings: &mut Settings) {
        self.apply(settings);
        let pixels = &mut settings.pixels;
        pixels.yaw_deg = self.yaw.unwrap_or(pixels.yaw_deg);
        pixels.pitch_deg = self.pitch.unwrap_or(pixels.pitch_deg);
    }
}

impl BoardFlags {
    pub fn rungs(&self) -> Rungs {
        if self.px.is_some() { Rungs::Pixels } else { Rungs::Distances }
    }

    pub fn apply(&self, settings: &mut Settings) -> Fallible<()> {
        self.view.apply(settings);
        if let Some(sizes_px) = &self.px {
            self.view.apply_to_sprites(settings);
            settings.pixels.sizes_px.clone_from(sizes_px);
        }
        let board = &mut settings.board;
        board.distances_m = self.distances.as_ref().unwrap_or(&board.distances_m).clone();
        board.background = self.background.unwrap_or(board.background);
        board.check().and(settings.pixels.check()).map_err(Diagnostic::error)
    }
}

#[derive(Clone)]
pub struct Assignment {
    pub name: String,
    pub typed: String,
}

fn assignment(text: &str) -> Result<Assignment, &'static str> {
    let (name, typed) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok(Assignment { name: name.into(), typed: typed.into() })
}

fn whole(range: std::ops::RangeInclusive<u32>) -> clap::builder::RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(i64::from(*range.start())..=i64::from(*range.end()))
}

fn finite(text: &str) -> Result<f32, &'static str> {
    let number = text.trim().replace(',', ".").parse::<f32>().ok();
    number.filter(|number| number.is_finite()).ok_or("expected a finite number")
}

fn distance_m(text: &str) -> Result<f32, String> {
    let range = BoardSettings::DISTANCES_M;
    let distance_m = finite(text).ok().filter(|distance_m| range.contains(distance_m));
    distance_m.ok_or_else(|| format!("expected metres, from {} to {}", range.start(), range.end()))
}

fn place_m(text: &str) -> Result<glam::DVec2, &'static str> {
    let number = |text: &str| text.trim().parse().ok();
    let place_m =
        text.split_once(',').and_then(|(x, y)| Some(glam::DVec2::new(number(x)?, number(y)?)));
    place_m.ok_or("write it as X,Y in metres, such as 120,-35.5")
}

fn share(text: &str) -> Result<f32, &'static str> {
    finite(text).ok().filter(|share| *share > 0.0).ok_or("expected a number above 0")
}

fn size_px(text: &str) -> Result<UVec2, String> {
    let sides = text.split_once(['x', 'X', '×']);
    let parsed =
        sides.and_then(|(w, h)| Some(UVec2::new(w.trim().parse().ok()?, h.trim().parse().ok()?)));
    let size_px = parsed.ok_or("write it as WIDTHxHEIGHT in pixels, such as 512x512")?;
    crate::picture::check_size(size_px).map_err(|error| error.message)?;
    Ok(size_px)
}
