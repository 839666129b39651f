//! The commands and their flags, as clap parses them. The doc comments of commands and flags are
//! the text of `--help`, and a field's name is its flag's name.
//!
//! Flags that stand for a session's settings have an `apply` method, which overrides those.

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
use crate::view::{Formation, Season, Settings, Vision};
pub use exports::{ExportCommand, MeshArgs, ReviewArgs, ShaderArgs, SpriteArgs, SpriteSheetArgs};
pub use shaping::{FitArgs, VaryArgs};
pub use shared::{BoardFlags, SharedFlag, ViewFlags, unused_warnings};
pub use values::Assignment;
use values::{assignment, distance_m, one_of, place_m, png_path, point_m, share, size_px};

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
    /// Put a part or a saved session on every subject, at a socket or a bone; may be repeated
    #[arg(long, global = true, value_name = "PART[@PLACE]")]
    pub wear: Vec<crate::knob::wearing::Wear>,
    /// See every subject as this game does: a file in games/, or a built-in one such as top-down
    #[arg(long, global = true, value_name = "NAME")]
    pub game: Option<String>,
    /// Stand every subject on this screenshot, in place of the game's backdrops; may be repeated
    #[arg(long, global = true, value_name = "F.png")]
    pub backdrop: Vec<PathBuf>,
    /// Show the colours that a colour-blind player sees
    #[arg(long, global = true, value_parser = one_of(Vision::VARIANTS))]
    pub vision: Option<Vision>,
    /// Print one JSON object, and nothing else
    #[arg(long, global = true)]
    pub json: bool,
    /// Fail on any warning, and write nothing
    #[arg(long, global = true)]
    pub strict: bool,
    /// Show the log on standard error
    #[arg(long, global = true)]
    pub verbose: bool,
    #[command(subcommand)]
    pub command: Option<CliCommand>,
    #[command(flatten)]
    pub studio: StudioArgs,
}

#[derive(Subcommand)]
pub enum CliCommand {
    /// Open the studio (the default)
    Studio(StudioArgs),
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
    /// List the figures, parts, sessions and games
    List,
    /// List a subject's knobs
    Knobs { subject: String },
    /// Compile and measure subjects; without any, everything in the folder
    Check {
        subjects: Vec<String>,
        #[command(flatten)]
        view: ViewFlags,
    },
    /// Say which lines of code make the surface nearest to a point
    Where {
        subject: String,
        /// The point, in metres
        #[arg(long, value_name = "X,Y,Z", value_parser = point_m, allow_hyphen_values = true)]
        at: glam::Vec3,
        #[command(flatten)]
        view: ViewFlags,
    },
    /// Serve an editor as its language server, on standard input and output
    Lsp {
        /// Some editors pass this, and it changes nothing
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Write a session
    Save(SaveArgs),
    /// Picture the figure alone, on transparency
    Render(RenderArgs),
    /// Write the labelled size board
    Board(BoardArgs),
    /// Write a sheet of before, after and their difference
    Compare(CompareArgs),
    /// Find the figures that a player would confuse with one another
    Cast(CastArgs),
    /// Turn each knob alone, and rank the knobs by what changes at each distance
    Study(StudyArgs),
    /// Turn the knobs until the figure has a picture's outline, and write a session
    Fit(FitArgs),
    /// Write sessions of variations round a subject
    Vary(VaryArgs),
    /// Paint one indexed sprite
    Sprite(SpriteArgs),
    /// Write the figure for use elsewhere
    #[command(subcommand)]
    Export(ExportCommand),
    /// Run the commands in build.ron, and skip those whose inputs and outputs are unchanged
    Build,
    /// Bring in work from another tool
    #[command(subcommand)]
    Import(ImportCommand),
    /// Picture herds of the subjects on endless ground
    Meadow(MeadowArgs),
    /// Measure the speed ratios on this machine
    Bench(BenchArgs),
}

#[derive(Subcommand)]
pub enum ImportCommand {
    /// Write a clip into clips/ for each animation of a glTF, FBX or BVH file
    Clips(ImportArgs),
}

#[derive(Args)]
pub struct ImportArgs {
    pub file: PathBuf,
    /// The figure that gets the clips. So does every figure that extends it
    #[arg(long = "for", value_name = "FIGURE")]
    pub figure: String,
    /// Import only these animations
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    pub clips: Vec<String>,
    /// Make one of the figure's bones follow one of the file's, or with no name, none; may be repeated
    #[arg(long, value_name = "BONE=NAME", value_parser = assignment)]
    pub map: Vec<Assignment>,
}

#[derive(Args)]
pub struct StudioArgs {
    /// What to open in the studio
    pub subject: Option<String>,
}

#[derive(Args)]
pub struct BenchArgs {
    pub subjects: Vec<String>,
    /// Only these ratios
    #[arg(long, value_enum, value_delimiter = ',', conflicts_with_all = ["window", "growth"])]
    pub only: Vec<Benchmark>,
    /// The size of the pictures
    #[arg(long, value_name = "WxH", value_parser = size_px, default_value = "512x512", conflicts_with_all = ["window", "growth"])]
    pub size: UVec2,
    /// Drag, idle and reload 500 times in a real window, which needs a display
    #[arg(long, conflicts_with = "growth")]
    pub window: bool,
    /// Visit every page and built-in session twice in a real window, and measure the memory
    #[arg(long, conflicts_with_all = ["subjects", "only", "size", "window", "growth"])]
    pub tour: bool,
    /// Time a keystroke in the code pane, in the longest source that it shows
    #[arg(long, conflicts_with_all = ["subjects", "only", "size", "window", "growth", "tour"])]
    pub typing: bool,
    /// Time and memory at ten times the usual size
    #[arg(long)]
    pub growth: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Benchmark {
    Frame,
    Still,
    Drag,
    Edit,
    Number,
    Knob,
    Knobs,
    Color,
    Light,
    Work,
    Waits,
    Study,
    Outfit,
    Shapes,
}

impl Benchmark {
    /// The benchmarks that run without `--only`. A study and a drag of every knob can take minutes,
    /// so they must be asked for, as must `Shapes`.
    pub const USUAL: [Self; 10] = [
        Self::Frame,
        Self::Still,
        Self::Drag,
        Self::Edit,
        Self::Number,
        Self::Knob,
        Self::Color,
        Self::Light,
        Self::Work,
        Self::Waits,
    ];
}

#[derive(Args)]
pub struct SaveArgs {
    pub subject: String,
    /// Save only the knobs that differ from their defaults, so that the others follow the figure
    #[arg(long)]
    pub follow_defaults: bool,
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
pub struct RenderArgs {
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
pub struct BoardArgs {
    #[arg(required = true)]
    pub subjects: Vec<String>,
    #[arg(short, long, value_name = "F.png", value_parser = png_path)]
    pub output: PathBuf,
    /// A row for each distance, with the subjects side by side
    #[arg(long)]
    pub line_up: bool,
    /// Each subject in the colours of each of the game's teams
    #[arg(long)]
    pub teams: bool,
    /// Also list the small changes of a knob that best mend the first subject's worst outline
    #[arg(long, conflicts_with = "px")]
    pub suggest: bool,
    #[command(flatten)]
    pub board: BoardFlags,
}

/// All are seen with the first subject's settings.
#[derive(Args)]
pub struct CastArgs {
    /// Alone, a session is compared with its line-up
    #[arg(required = true)]
    pub subjects: Vec<String>,
    #[arg(short, long, value_name = "F.png", value_parser = png_path)]
    pub output: PathBuf,
    /// Also list the small changes of a knob that best tell the most alike pair apart
    #[arg(long)]
    pub suggest: bool,
    #[command(flatten)]
    pub board: BoardFlags,
}

#[derive(Args)]
pub struct CompareArgs {
    /// Alone, it is the after, and its own before or its figure's defaults are the before
    pub before: String,
    pub after: Option<String>,
    #[arg(short, long, value_name = "F.png", value_parser = png_path)]
    pub output: PathBuf,
    #[command(flatten)]
    pub board: BoardFlags,
}

#[derive(Args)]
pub struct StudyArgs {
    pub subject: String,
    #[arg(short, long, value_name = "F.png", value_parser = png_path)]
    pub output: PathBuf,
    #[command(flatten)]
    pub board: BoardFlags,
}

/// A flag that is left out takes its value from the first subject's session.
#[derive(Args)]
pub struct MeadowArgs {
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

impl MeadowArgs {
    pub fn apply(&self, settings: &mut Settings) -> Fallible<()> {
        self.view.apply_to_sprites(settings);
        let meadow = &mut settings.meadow;
        meadow.seed = self.seed.map_or(meadow.seed, |seed| seed as u32);
        meadow.at_m = self.at.unwrap_or(meadow.at_m);
        if let Some(level) = self.level {
            let cause =
                format!("Expected the level to be from 0 to {MEADOW_LEVEL}, but found {level}.");
            meadow.level = u32::try_from(level).map_err(|_| Diagnostic::error(cause))?;
        }
        meadow.season = self.season.unwrap_or(meadow.season);
        meadow.herd = self.herd.unwrap_or(meadow.herd);
        meadow.count = self.count.unwrap_or(meadow.count);
        meadow.ground = self.ground.as_ref().unwrap_or(&meadow.ground).clone();
        meadow.check().map_err(Diagnostic::error)
    }
}
