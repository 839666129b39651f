//! The flags that several commands share.

use clap::Args;
use strum::VariantArray;

use super::values::{distance_m, finite, one_of, whole};
use crate::board::compare::BoardScales;
use crate::color::Rgb;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::view::{Light, Pass, PixelSettings, Settings};

/// A flag that is left out takes its value from the session, or else from the knob file.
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
    #[arg(long, value_parser = one_of(Light::VARIANTS))]
    light: Option<Light>,
    #[arg(long, value_parser = one_of(Pass::VARIANTS))]
    pub pass: Option<Pass>,
    /// Where --pass slice cuts: from -1, the back, to 1, the front
    #[arg(long, value_name = "S", value_parser = finite, allow_hyphen_values = true)]
    slice: Option<f32>,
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

/// One of the flags that several commands take. It displays as its name on the command line.
#[derive(Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum SharedFlag {
    Yaw,
    Pitch,
    Phase,
    Light,
    Pass,
    Slice,
    Handoff,
    BackLight,
    Distances,
    Px,
    Background,
    Backdrop,
    Vision,
    Set,
    Wear,
}

/// Returns a warning for each flag that is `given`, but is not `used` in making `product`.
pub fn unused_warnings(
    given: Vec<SharedFlag>,
    used: &[SharedFlag],
    product: &str,
) -> Vec<Diagnostic> {
    let warning =
        |flag| Diagnostic::warning(format!("`--{flag}` does nothing to {product}. Leave it out."));
    given.into_iter().filter(|flag| !used.contains(flag)).map(warning).collect()
}

impl ViewFlags {
    pub fn given(&self) -> Vec<SharedFlag> {
        let all = [
            self.yaw.map(|_| SharedFlag::Yaw),
            self.pitch.map(|_| SharedFlag::Pitch),
            self.phase.map(|_| SharedFlag::Phase),
            self.light.map(|_| SharedFlag::Light),
            self.pass.map(|_| SharedFlag::Pass),
            self.slice.map(|_| SharedFlag::Slice),
            self.handoff.map(|_| SharedFlag::Handoff),
            self.back_light.then_some(SharedFlag::BackLight),
        ];
        all.into_iter().flatten().collect()
    }

    pub fn apply(&self, settings: &mut Settings) {
        let view = &mut settings.view;
        view.yaw_deg = self.yaw.or(view.yaw_deg);
        view.pitch_deg = self.pitch.or(view.pitch_deg);
        settings.board.pitch_deg = settings.board.pitch_deg.map(|own| self.pitch.unwrap_or(own));
        view.phase = self.phase.unwrap_or(view.phase);
        view.slice = self.slice.unwrap_or(view.slice);
        settings.light = self.light.unwrap_or(settings.light);
        settings.board.pass = self.pass.unwrap_or(settings.board.pass);
        settings.pixels.handoff_px = self.handoff.or(settings.pixels.handoff_px);
        settings.pixels.back_light |= self.back_light;
    }

    /// Like `apply`, but also sets the angles of sprites, which a session stores separately.
    pub fn apply_to_sprites(&self, settings: &mut Settings) {
        self.apply(settings);
        let pixels = &mut settings.pixels;
        pixels.yaw_deg = self.yaw.or(pixels.yaw_deg);
        pixels.pitch_deg = self.pitch.unwrap_or(pixels.pitch_deg);
    }
}

impl BoardFlags {
    pub fn given(&self) -> Vec<SharedFlag> {
        let own = [
            self.distances.as_ref().map(|_| SharedFlag::Distances),
            self.px.as_ref().map(|_| SharedFlag::Px),
            self.background.map(|_| SharedFlag::Background),
        ];
        own.into_iter().flatten().chain(self.view.given()).collect()
    }

    /// Returns what the columns of a sheet are: sprite sizes with `--px`, and distances otherwise.
    pub fn columns(&self) -> BoardScales {
        if self.px.is_some() { BoardScales::Pixels } else { BoardScales::Distances }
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
