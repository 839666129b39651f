//! A session's settings for pixel art and for its sprite sheet.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{Angles, BadSetting, all_finite, all_within, within};
use crate::color::Rgb;
use crate::limits;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Pixels", default, deny_unknown_fields)]
pub struct PixelSettings {
    /// The sizes in the *ladder*, a picture that shows the sprite at several sizes side by side.
    pub sizes_px: Vec<u32>,
    /// The smallest size that is rendered from the figure's shape. Its `glyph` function draws the
    /// smaller ones. With `None`, the size comes from the knob file.
    pub handoff_px: Option<u32>,
    /// With `None`, the yaw comes from the knob file, or else is [`Self::USUAL_YAW_DEG`].
    pub yaw_deg: Option<f32>,
    pub pitch_deg: f32,
    /// Whether the figure is lit from behind.
    pub back_light: bool,
    pub sheet: SheetSettings,
}

/// How the figure is exported as a sprite sheet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Sheet", default, deny_unknown_fields)]
pub struct SheetSettings {
    pub size_px: u32,
    /// A scale that is used in place of `size_px`, to keep different figures in proportion.
    pub px_per_m: Option<f32>,
    /// The number of directions from which the figure is drawn.
    pub facings: u32,
    /// The number of frames in each animation.
    pub frames: u32,
    pub each: Option<AnimationsByKnob>,
    /// Whether a Godot resource is written too.
    pub godot: bool,
    /// Whether the JSON's frames are named `0`, `1` and so on, as Phaser expects.
    pub phaser: bool,
    /// Whether each sprite gets a line round it.
    pub outline: bool,
    /// The only colours to use. If the list is empty, the figure's own are used.
    pub palette: Vec<Rgb>,
    /// The size of a cell. By default, it is the smallest that holds every frame.
    pub cell_px: Option<[u32; 2]>,
    /// Whether the session's line-up is on the sheet too.
    pub line_up: bool,
    /// Whether each figure is on the sheet once for each of the game's teams.
    #[serde(skip_serializing_if = "super::is_default")]
    pub teams: bool,
}

/// Asks for one animation on the sheet for each of these values of a knob.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Each", deny_unknown_fields)]
pub struct AnimationsByKnob {
    pub knob: String,
    pub values: Vec<String>,
}

impl Default for PixelSettings {
    fn default() -> Self {
        Self {
            sizes_px: vec![60, 30, 16, 12, 10, 8, 6, 4, 2],
            handoff_px: None,
            yaw_deg: None,
            pitch_deg: 8.0,
            back_light: false,
            sheet: SheetSettings::default(),
        }
    }
}

impl Default for SheetSettings {
    fn default() -> Self {
        Self {
            size_px: 32,
            px_per_m: None,
            facings: 2,
            frames: 8,
            each: None,
            godot: false,
            phaser: false,
            outline: false,
            palette: Vec::new(),
            cell_px: None,
            line_up: false,
            teams: false,
        }
    }
}

impl PixelSettings {
    pub const SIZES_PX: RangeInclusive<u32> = 1..=limits::SPRITE_PX;
    pub const FACINGS: RangeInclusive<u32> = 1..=16;
    pub const FRAMES: RangeInclusive<u32> = 1..=256;
    pub const CELL_SIDES_PX: RangeInclusive<u32> = 1..=2048;
    /// The default yaw shows a figure from the side, turned a little toward the camera.
    pub const USUAL_YAW_DEG: f32 = 76.0;

    pub fn angles(&self, knob_file_yaw_deg: Option<f32>) -> Angles {
        let yaw_deg = self.yaw_deg.or(knob_file_yaw_deg).unwrap_or(Self::USUAL_YAW_DEG);
        Angles { yaw_deg, pitch_deg: self.pitch_deg }
    }

    pub fn check(&self) -> Result<(), BadSetting> {
        let sheet = &self.sheet;
        all_finite(self.yaw_deg.into_iter().chain([self.pitch_deg]))?;
        within("the number of sizes", self.sizes_px.len(), 1..=limits::LADDER_SIZES)?;
        let sizes_px = self.sizes_px.iter().copied().chain([sheet.size_px]);
        all_within("a size in pixels", sizes_px, Self::SIZES_PX)?;
        all_within("handoff_px", self.handoff_px, limits::HANDOFFS_PX)?;
        all_within("pixels a metre", sheet.px_per_m, 0.01..=1e5)?;
        all_within("a cell's side", sheet.cell_px.into_iter().flatten(), Self::CELL_SIDES_PX)?;
        let colors = sheet.palette.len();
        within("the number of a palette's colours", colors, 0..=limits::PALETTE_COLORS)?;
        within("the number of facings", sheet.facings, Self::FACINGS)?;
        within("the number of frames", sheet.frames, Self::FRAMES)
    }
}
