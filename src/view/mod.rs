//! How a figure is looked at: the angles, the light and the board's settings that a session keeps.

mod camera;
mod light;
mod meadow;
mod measure;
mod outline;
mod photo;
mod photo_metadata;
mod pixels;
mod reference;

use std::collections::BTreeSet;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::color::Rgb;
pub use crate::knob::herd::Formation;
use crate::limits;
pub use crate::picture::PixelBox;
pub use camera::{Angles, Camera};
pub use light::{Light, Lighting};
pub use meadow::{MeadowSettings, Season};
pub use measure::{Bounds, Correction, Measure, spread_directions};
pub use outline::{NoOutline, Outline, OutlineCorrection, Outlines, mask_of};
pub use pixels::{Each, PixelSettings, SheetSettings};
pub use reference::{Placement, Reference};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    pub view: View,
    pub light: Light,
    pub board: BoardSettings,
    pub pixels: PixelSettings,
    pub mesh: MeshSettings,
    pub meadow: MeadowSettings,
    pub reference: Option<Reference>,
    /// The knobs that no grab, fit or variation may turn.
    pub locked: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Mesh", default, deny_unknown_fields)]
pub struct MeshSettings {
    pub triangles: u32,
    /// The side of its maps. If left out, it goes by the triangles.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub texture_px: Option<u32>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub skin: bool,
    /// With a skin. If there are none, it has all.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub clips: Vec<String>,
    /// The names of knobs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub morphs: Vec<String>,
}

impl Default for MeshSettings {
    fn default() -> Self {
        Self {
            triangles: 3500,
            texture_px: None,
            skin: false,
            clips: Vec::new(),
            morphs: Vec::new(),
        }
    }
}

impl MeshSettings {
    pub fn check(&self) -> Result<(), BadSetting> {
        within("the number of triangles", self.triangles, limits::TRIANGLES)?;
        self.texture_px
            .map_or(Ok(()), |side_px| within("the maps' size", side_px, limits::TEXTURE_PX))
    }
}

/// The turntable. Angles that are left out are the knob file's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct View {
    pub yaw_deg: Option<f32>,
    pub pitch_deg: Option<f32>,
    pub phase: f32,
    /// The studio's viewport only: 1 fits the figure.
    pub zoom: f32,
    /// The studio's viewport only: from the figure's middle to the point that it orbits.
    pub pan_m: [f32; 3],
    /// Where the slice cuts the figure, from -1 at its back to 1 at its front.
    #[serde(skip_serializing_if = "is_zero")]
    pub slice: f32,
}

fn is_zero(number: &f32) -> bool {
    *number == 0.0
}

impl Default for View {
    fn default() -> Self {
        Self { yaw_deg: None, pitch_deg: None, phase: 0.0, zoom: 1.0, pan_m: [0.0; 3], slice: 0.0 }
    }
}

impl View {
    pub const ZOOMS: std::ops::RangeInclusive<f32> = 0.1..=40.0;

    pub fn turn_to(&mut self, angles: Angles) {
        (self.yaw_deg, self.pitch_deg) = (Some(angles.yaw_deg), Some(angles.pitch_deg));
    }

    pub fn check(&self) -> Result<(), BadSetting> {
        let mut numbers = [self.yaw_deg, self.pitch_deg, Some(self.phase), Some(self.slice)]
            .into_iter()
            .flatten();
        if !numbers.all(f32::is_finite) || !Vec3::from(self.pan_m).is_finite() {
            return Err(BadSetting::NotFinite);
        }
        within("zoom", self.zoom, Self::ZOOMS)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Board", default, deny_unknown_fields)]
pub struct BoardSettings {
    pub distances_m: Vec<f32>,
    /// The height of the player's screen.
    pub view_height_px: u32,
    /// The player's vertical field of view.
    pub field_deg: f32,
    pub background: Rgb,
    pub pass: Pass,
    /// How many screen pixels stand for one of the cell's, along each side.
    pub magnification: u32,
    /// Whether each cell marks [`Self::HEIGHT_MARK_M`].
    pub height_mark: bool,
}

impl Default for BoardSettings {
    fn default() -> Self {
        Self {
            distances_m: vec![2.0, 5.0, 12.0],
            view_height_px: 1080,
            field_deg: 70.0,
            background: Rgb([0x9a, 0x9f, 0xa0]),
            pass: Pass::Shaded,
            magnification: 1,
            height_mark: false,
        }
    }
}

impl BoardSettings {
    pub const DISTANCES_M: std::ops::RangeInclusive<f32> = 0.05..=2000.0;
    pub const VIEW_HEIGHTS_PX: std::ops::RangeInclusive<u32> = 16..=8640;
    pub const FIELDS_DEG: std::ops::RangeInclusive<f32> = 1.0..=150.0;
    pub const MAGNIFICATIONS: std::ops::RangeInclusive<u32> = 1..=8;
    /// A person's height.
    pub const HEIGHT_MARK_M: f32 = 1.8;

    /// The background as it is drawn: in [`Pass::Grey`] it is grey, as the figure is.
    pub fn shown_background(&self) -> Rgb {
        self.pass.shown(self.background)
    }

    /// Pixels per metre, at one metre from the camera.
    pub fn focal_px(&self) -> f32 {
        self.view_height_px as f32 / 2.0 / (self.field_deg.to_radians() / 2.0).tan()
    }

    pub fn check(&self) -> Result<(), BadSetting> {
        within("the number of distances", self.distances_m.len(), 1..=limits::DISTANCES)?;
        for &distance_m in &self.distances_m {
            within("a distance in metres", distance_m, Self::DISTANCES_M)?;
        }
        within("view_height_px", self.view_height_px, Self::VIEW_HEIGHTS_PX)?;
        within("magnification", self.magnification, Self::MAGNIFICATIONS)?;
        within("field_deg", self.field_deg, Self::FIELDS_DEG)
    }
}

/// What a picture shows. The engine's WGSL gets each as a constant `mq_pass_<name>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(strum::VariantArray, strum::IntoStaticStr, strum::EnumMessage)]
#[strum(serialize_all = "snake_case")]
pub enum Pass {
    /// Painted and lit
    Shaded,
    /// The painter's colour, unlit
    Color,
    /// Black wherever the figure is
    Silhouette,
    /// The figure's x, y and z as red, green and blue
    Normals,
    /// A flat colour for each material number
    Materials,
    /// White where open, dark where enclosed
    Occlusion,
    /// March steps, from dark blue (few) to yellow (many)
    Steps,
    /// The shaded picture's grey values
    Grey,
    /// Lit, without paint
    Clay,
    /// The field's slope: grey if true, blue where it falls short, yellow to red where it overshoots
    Overshoot,
    /// A cut through the field, facing the camera, with lines of equal distance
    Slice,
}

impl Pass {
    /// The numbers of two more, which only sprites ask for.
    pub const SWATCHES: u32 = 100;
    pub const INKS: u32 = 101;

    /// How a colour that lies beside the figure, such as a background's or a photo's, is drawn.
    pub fn shown(self, color: Rgb) -> Rgb {
        match self {
            Self::Grey => Rgb::from_linear(Vec3::splat(color.luminance())),
            _ => color,
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum BadSetting {
    #[error("Every number here must be finite.")]
    NotFinite,
    #[error("Expected {what} to be from {range}, but found {found}.")]
    OutOfRange { what: &'static str, range: String, found: String },
}

fn within<T: PartialOrd + std::fmt::Display>(
    what: &'static str,
    found: T,
    range: std::ops::RangeInclusive<T>,
) -> Result<(), BadSetting> {
    if range.contains(&found) {
        return Ok(());
    }
    let range = format!("{} to {}", range.start(), range.end());
    Err(BadSetting::OutOfRange { what, range, found: found.to_string() })
}
