//! How a figure is painted as pixel art, and the sprite sheet that a session remembers.

use serde::{Deserialize, Serialize};

use super::{Angles, BadSetting, within};
use crate::color::Rgb;
use crate::limits;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Pixels", default, deny_unknown_fields)]
pub struct PixelSettings {
    /// The rungs of the ladder.
    pub sizes_px: Vec<u32>,
    /// The least size that is rendered. Left out, it is the knob file's.
    pub handoff_px: Option<u32>,
    /// Left out, it is the knob file's.
    pub yaw_deg: Option<f32>,
    pub pitch_deg: f32,
    /// Whether the figure stands against the sun.
    pub back_light: bool,
    pub sheet: SheetSettings,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Sheet", default, deny_unknown_fields)]
pub struct SheetSettings {
    pub size_px: u32,
    /// In place of `size_px`, to keep different figures at one scale.
    pub px_per_m: Option<f32>,
    pub facings: u32,
    pub frames: u32,
    pub each: Option<Each>,
    pub godot: bool,
    /// Whether the JSON's frames are named `0`, `1` and so on.
    pub phaser: bool,
    pub outline: bool,
    /// The only colours to use. Empty for the figure's own.
    pub palette: Vec<Rgb>,
    /// Left out, the least that holds every frame.
    pub cell_px: Option<[u32; 2]>,
    /// Whether the session's line-up is on the sheet too.
    pub line_up: bool,
}

/// An animation for each of these values of a knob.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Each {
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
        }
    }
}

impl PixelSettings {
    pub const SIZES_PX: std::ops::RangeInclusive<u32> = 1..=limits::SPRITE_PX;
    pub const FACINGS: std::ops::RangeInclusive<u32> = 1..=16;
    pub const FRAMES: std::ops::RangeInclusive<u32> = 1..=256;

    pub const CELL_SIDES_PX: std::ops::RangeInclusive<u32> = 1..=2048;
    /// Side-on, and turned a little toward the camera.
    pub const USUAL_YAW_DEG: f32 = 76.0;

    pub fn angles(&self, figures_yaw_deg: Option<f32>) -> Angles {
        let yaw_deg = self.yaw_deg.or(figures_yaw_deg).unwrap_or(Self::USUAL_YAW_DEG);
        Angles { yaw_deg, pitch_deg: self.pitch_deg }
    }

    pub fn check(&self) -> Result<(), BadSetting> {
        if !(self.yaw_deg.is_none_or(f32::is_finite) && self.pitch_deg.is_finite()) {
            return Err(BadSetting::NotFinite);
        }
        within("the number of sizes", self.sizes_px.len(), 1..=limits::LADDER_SIZES)?;
        for &size_px in self.sizes_px.iter().chain([&self.sheet.size_px]) {
            within("a size in pixels", size_px, Self::SIZES_PX)?;
        }
        self.handoff_px.map_or(Ok(()), |px| within("the handoff", px, limits::HANDOFFS_PX))?;
        self.sheet.px_per_m.map_or(Ok(()), |scale| within("pixels a metre", scale, 0.01..=1e5))?;
        for side_px in self.sheet.cell_px.into_iter().flatten() {
            within("a cell's side", side_px, Self::CELL_SIDES_PX)?;
        }
        within(
            "the number of a palette's colours",
            self.sheet.palette.len(),
            0..=limits::PALETTE_COLORS,
        )?;
        within("the number of facings", self.sheet.facings, Self::FACINGS)?;
        within("the number of frames", self.sheet.frames, Self::FRAMES)
    }
}
