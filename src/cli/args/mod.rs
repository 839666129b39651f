//! The commands and their flags.

mod exports;
mod shaping;
mod shared;
mod values;

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use glam::UVec2;
use strum::VariantArray;

use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits::MEADOW_LEVEL;
use crate::render::Method;
use crate::view::{Formation, Season, Settings};
pub use exports::{Export, ExportMesh, ExportShader, ExportSprites, Sprite};
pub use shaping::{Fit, Vary};
pub use shared::{BoardFlags, Flag, ViewFlags, unused};
pub use values::Assignment;
use values::{assignment, distance_m, one_of, place_m, png_path, share, size_px};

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
    /// Put a part on every subject, at a socket or a bone; may be repeated
    #[arg(long, global = true, value_name = "PART[@PLACE]")]
    pub wear: Vec<crate::knob::wearing::Wear>,
    /// Print one JSON object, and nothing else
    #[arg(long, global = true)]
    pub json: bool,
    /// Show the log on standard error
    #[arg(long, global = true)]
    pub verbose: bool,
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
    /// Turn the knobs until the figure has a picture's outline, and write a session
    Fit(Fit),
    /// Write sessions of variations round a subject
    Vary(Vary),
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
    pub only: Vec<Race>,
    /// Of the pictures
    #[arg(long, value_name = "WxH", value_parser = size_px, default_value = "512x512", conflicts_with_all = ["window", "growth"])]
    pub size: UVec2,
    /// Drag, idle and reload 500 times in a real window, which needs a display
    #[arg(long, conflicts_with = "growth")]
    pub window: bool,
    /// Time and memory at ten times the usual size
    #[arg(long)]
    pub growth: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Race {
    Frame,
    Still,
    Drag,
    Edit,
    Number,
    Knob,
    Waits,
    Study,
    Outfit,
}

impl Race {
    /// A study takes minutes, so it must be asked for.
    pub const USUAL: [Self; 7] =
        [Self::Frame, Self::Still, Self::Drag, Self::Edit, Self::Number, Self::Knob, Self::Waits];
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
    #[arg(short, long, value_name = "F.png", value_parser = png_path)]
    pub output: PathBuf,
    /// As on the board, from this far away
    #[arg(long, value_name = "M", value_parser = distance_m, allow_hyphen_values = true, conflicts_with = "size")]
    pub distance: Option<f32>,
    /// Fitted to a picture of this size [default: 512x512]
    #[arg(long, value_name = "WxH", value_parser = size_px)]
    pub size: Option<UVec2>,
    #[arg(long, default_value = "folded", value_parser = one_of(&[Method::Folded, Method::Live, Method::Plain]))]
    pub renderer: Method,
    #[command(flatten)]
    pub view: ViewFlags,
}

#[derive(Args)]
pub struct Board {
    #[arg(required = true)]
    pub subjects: Vec<String>,
    #[arg(short, long, value_name = "F.png", value_parser = png_path)]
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
    #[arg(short, long, value_name = "F.png", value_parser = png_path)]
    pub output: PathBuf,
    #[command(flatten)]
    pub board: BoardFlags,
}

#[derive(Args)]
pub struct Study {
    pub subject: String,
    #[arg(short, long, value_name = "F.png", value_parser = png_path)]
    pub output: PathBuf,
    #[command(flatten)]
    pub board: BoardFlags,
}

/// Each flag that is left out is the first subject's.
#[derive(Args)]
pub struct Meadow {
    #[arg(required = true)]
    pub subjects: Vec<String>,
    #[arg(short, long, value_name = "F.png", value_parser = png_path)]
    pub output: PathBuf,
    #[arg(long, value_name = "S", allow_hyphen_values = true)]
    seed: Option<i64>,
    /// The middle of the view, in metres east and south
    #[arg(long, value_name = "X,Y", value_parser = place_m, allow_hyphen_values = true)]
    at: Option<glam::DVec2>,
    /// From 0, at 25.6 px a metre, to 9; each halves the scale
    #[arg(long, value_name = "L", allow_hyphen_values = true)]
    level: Option<i64>,
    #[arg(long, value_name = "WxH", value_parser = size_px, default_value = "640x360")]
    pub size: UVec2,
    #[arg(long, value_parser = one_of(Season::VARIANTS))]
    season: Option<Season>,
    #[arg(long, value_parser = one_of(Formation::VARIANTS))]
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
        if let Some(level) = self.level {
            let wanted =
                format!("Expected the level to be from 0 to {MEADOW_LEVEL}, but found {level}.");
            meadow.level = u32::try_from(level).map_err(|_| Diagnostic::error(wanted))?;
        }
        meadow.season = self.season.unwrap_or(meadow.season);
        meadow.herd = self.herd.unwrap_or(meadow.herd);
        meadow.count = self.count.unwrap_or(meadow.count);
        meadow.ground = self.ground.as_ref().unwrap_or(&meadow.ground).clone();
        meadow.check().map_err(Diagnostic::error)
    }
}
