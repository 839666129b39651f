//! The flags of the commands that choose knob values for the artist.

use std::path::PathBuf;

use clap::Args;

use super::ViewFlags;
use super::values::{distance_m, finite, whole};
use crate::limits;
use crate::shaping::vary::VariationSettings;
use crate::view::ReferencePlacement;

#[derive(Args)]
pub struct FitArgs {
    pub subject: String,
    /// A PNG, JPEG or WebP, on a transparent or plain background
    pub picture: PathBuf,
    #[arg(short, long, value_name = "F.ron")]
    pub output: PathBuf,
    /// The knobs to turn [default: every number and curve that is not locked]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    pub only: Vec<String>,
    /// Which view of a turnaround to fit, counting from the top left, or `all` for the whole picture
    /// [default: the one most like the figure]
    #[arg(long = "view", value_name = "N|all", value_parser = picture_view, allow_hyphen_values = true)]
    pub picture_view: Option<usize>,
    #[command(flatten)]
    pub view: ViewFlags,
}

#[derive(Args)]
pub struct VaryArgs {
    pub subject: String,
    /// How many sessions to write
    #[arg(long, value_name = "N", value_parser = whole(limits::VARIATIONS), allow_hyphen_values = true)]
    pub count: u32,
    #[arg(short, long, value_name = "FOLDER")]
    pub output: PathBuf,
    /// The same seed gives the same variations
    #[arg(long, value_name = "S", default_value_t = 0, allow_hyphen_values = true)]
    pub seed: i64,
    /// How far a knob may go either way, as a share of its range
    #[arg(long, value_name = "A", default_value_t = VariationSettings::USUAL_AMOUNT, value_parser = amount, allow_hyphen_values = true)]
    pub amount: f32,
    /// The knobs to turn, of any kind [default: every number and curve that is in use and not locked]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    pub only: Vec<String>,
    /// Keep the most unlike, from this far away, of many tries
    #[arg(long, value_name = "M", value_parser = distance_m, allow_hyphen_values = true)]
    pub apart_at: Option<f32>,
    #[command(flatten)]
    pub view: ViewFlags,
}

fn picture_view(text: &str) -> Result<usize, &'static str> {
    if text.eq_ignore_ascii_case("all") {
        return Ok(ReferencePlacement::WHOLE_PICTURE);
    }
    text.parse().ok().filter(|view| *view > 0).ok_or("expected a view's number, from 1, or `all`")
}

fn amount(text: &str) -> Result<f32, &'static str> {
    let share = finite(text).ok().filter(|share| (0.0..=1.0).contains(share));
    share.ok_or("expected a share from 0 to 1")
}
