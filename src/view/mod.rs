//! How a figure (a model that a shader defines) is looked at: the settings that a session stores,
//! and the cameras, lights and reference pictures that follow from them. Nothing here renders a
//! figure or reads its code.
//!
//! | Files | Contents |
//! |---|---|
//! | this one, `pixels`, `meadow` | The groups of settings, each with a `check` of its ranges |
//! | `measure` | A figure's bounding box and convex hull, which the renderer finds |
//! | `camera`, `light` | Cameras and lighting, made from the settings and that measure |
//! | `game`, `following`, `backdrop` | A *game*, which decides some of the settings for every session that names it |
//! | `vision` | How colours look to a colour-blind player |
//! | `reference` | A *reference*: a photo or a drawing with which the figure is compared |
//! | `photo`, `photo_metadata` | The decoding of a reference's file |
//! | `outline` | The search for the figure's shape in a reference |
//!
//! - The *board* shows a figure at the sizes at which a player sees it from several distances, with
//!   one *cell* for each distance.
//! - A *pass* is what a picture shows, such as shading or normals.
//! - The *phase* is the time within an animation's loop, from 0 to 1.
//! - A *fit* sets a figure's knobs so that its silhouette matches a reference's outline.
//!
//! The settings' field names are part of the session file's format. The suffixes `_m`, `_px` and
//! `_deg` mean metres, pixels and degrees.

mod backdrop;
mod camera;
mod following;
mod game;
mod light;
mod meadow;
mod measure;
mod outline;
mod photo;
mod photo_metadata;
mod pixels;
mod reference;
mod vision;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use glam::{Vec2, Vec3};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::color::Rgb;
#[cfg(feature = "cli")]
pub use crate::knob::herd::Formation;
use crate::limits;
pub use crate::picture::PixelBox;
pub use backdrop::Backdrop;
pub use camera::{Angles, Camera};
pub use following::GameLink;
pub use game::{Game, GameView, Swatches, swatch_named};
pub use light::{Light, Lighting};
pub use meadow::{MeadowSettings, Season};
pub use measure::{Bounds, DistanceCorrection, Measure, spread_directions};
pub use outline::{NoOutline, Outline, OutlineCorrection, Outlines, binary_image};
#[cfg(feature = "window")]
pub use photo::Photo;
pub use pixels::{AnimationsByKnob, PixelSettings, SheetSettings};
pub use reference::{Reference, ReferencePlacement};
pub use vision::Vision;

/// All that a session stores about how its figure is viewed and exported.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    pub view: View,
    pub light: Light,
    pub board: BoardSettings,
    pub pixels: PixelSettings,
    pub mesh: MeshSettings,
    pub meadow: MeadowSettings,
    pub reference: Option<Reference>,
    /// The knobs that a drag on the figure, a fit or a random variation must leave alone.
    pub locked: BTreeSet<String>,
    pub game: Option<GameLink>,
    /// The swatch of the game that each of these colour knobs follows.
    pub follows: IndexMap<String, String>,
}

/// How the figure is exported as a mesh.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Mesh", default, deny_unknown_fields)]
pub struct MeshSettings {
    pub triangles: u32,
    /// The side of the texture maps. If it is left out, it follows from the number of triangles.
    #[serde(skip_serializing_if = "is_default")]
    pub texture_px: Option<u32>,
    /// Whether the mesh is skinned to a skeleton.
    #[serde(skip_serializing_if = "is_default")]
    pub skin: bool,
    /// The animation clips that a skinned mesh gets. An empty list means all of them.
    #[serde(skip_serializing_if = "is_default")]
    pub clips: Vec<String>,
    /// The knobs that become morph targets.
    #[serde(skip_serializing_if = "is_default")]
    pub morphs: Vec<String>,
    /// The triangles of each coarser level of detail.
    #[serde(skip_serializing_if = "is_default")]
    pub lods: Vec<u32>,
    /// Whether all the pieces of an outfit make one mesh.
    #[serde(skip_serializing_if = "is_default")]
    pub merge: bool,
    /// Whether the root bone travels at each clip's speed.
    #[serde(skip_serializing_if = "is_default")]
    pub root_motion: bool,
    /// Whether each piece of an outfit stays whole where another covers it.
    #[serde(skip_serializing_if = "is_default")]
    pub keep_covered: bool,
}

impl Default for MeshSettings {
    fn default() -> Self {
        Self {
            triangles: 3500,
            texture_px: None,
            skin: false,
            clips: Vec::new(),
            morphs: Vec::new(),
            lods: Vec::new(),
            merge: false,
            root_motion: false,
            keep_covered: false,
        }
    }
}

impl MeshSettings {
    pub fn check(&self) -> Result<(), BadSetting> {
        within("the number of triangles", self.triangles, limits::TRIANGLES)?;
        within(
            "the number of levels of detail",
            1 + self.lods.len(),
            1..=limits::LEVELS_OF_DETAIL,
        )?;
        all_within(
            "the triangles of a level of detail",
            self.lods.iter().copied(),
            limits::TRIANGLES,
        )?;
        all_within("the maps' size", self.texture_px, limits::TEXTURE_PX)
    }

    /// Returns the triangles of each level of detail, finest first. A level that is no coarser than
    /// the full mesh is left out.
    pub fn budgets(&self) -> Vec<u32> {
        let coarser = self.lods.iter().copied().filter(|&count| count < self.triangles);
        let all = std::collections::BTreeSet::from_iter(coarser.chain([self.triangles]));
        all.into_iter().rev().collect()
    }
}

/// The point of view, and the moment in the animation. An angle that is `None` comes from the
/// figure's knob file.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct View {
    pub yaw_deg: Option<f32>,
    pub pitch_deg: Option<f32>,
    pub phase: f32,
    /// The zoom of the studio's viewport, where 1 fits the figure.
    pub zoom: f32,
    /// The offset from the figure's middle to the point that the studio's viewport orbits.
    pub pan_m: [f32; 3],
    /// Where the slice pass cuts the figure, from -1 at its back to 1 at its front.
    #[serde(skip_serializing_if = "is_default")]
    pub slice: f32,
}

/// Tells serde which fields to leave out of a session.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Default for View {
    fn default() -> Self {
        Self { yaw_deg: None, pitch_deg: None, phase: 0.0, zoom: 1.0, pan_m: [0.0; 3], slice: 0.0 }
    }
}

impl View {
    pub const ZOOMS: RangeInclusive<f32> = 0.1..=40.0;

    pub fn turn_to(&mut self, angles: Angles) {
        (self.yaw_deg, self.pitch_deg) = (Some(angles.yaw_deg), Some(angles.pitch_deg));
    }

    pub fn check(&self) -> Result<(), BadSetting> {
        let numbers = [self.phase, self.slice].into_iter().chain(self.pan_m);
        all_finite(numbers.chain(self.yaw_deg).chain(self.pitch_deg))?;
        within("zoom", self.zoom, Self::ZOOMS)
    }
}

/// The distances that the board shows, and the player's screen that it imitates.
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
    /// Whether each cell has a mark at [`Self::HEIGHT_MARK_M`].
    pub height_mark: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub vision: Vision,
    /// Where on a backdrop the figure is: to the right of its middle and below, as shares of its size.
    #[serde(skip_serializing_if = "is_default")]
    pub backdrop_spot: Vec2,
    /// The pitch that a game or a flag gives the board, whatever the view's is.
    #[serde(skip)]
    pub pitch_deg: Option<f32>,
    /// The pictures that a game or a flag puts behind the figure.
    #[serde(skip)]
    pub backdrops: Vec<Backdrop>,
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
            vision: Vision::Normal,
            backdrop_spot: Vec2::ZERO,
            pitch_deg: None,
            backdrops: Vec::new(),
        }
    }
}

impl BoardSettings {
    pub const DISTANCES_M: RangeInclusive<f32> = 0.05..=2000.0;
    pub const VIEW_HEIGHTS_PX: RangeInclusive<u32> = 16..=8640;
    pub const FIELDS_DEG: RangeInclusive<f32> = 1.0..=150.0;
    pub const MAGNIFICATIONS: RangeInclusive<u32> = 1..=8;
    /// The height of the mark, which is that of a person.
    pub const HEIGHT_MARK_M: f32 = 1.8;

    /// The background as it is drawn, which follows the pass and the vision as the figure does.
    pub fn shown_background(&self) -> Rgb {
        self.vision.seen(self.pass.shown(self.background))
    }

    /// Returns the backdrops, or none in a pass that shows data.
    pub fn shown_backdrops(&self) -> &[Backdrop] {
        let shows_data =
            !self.pass.is_lit() && !matches!(self.pass, Pass::Color | Pass::Silhouette);
        if shows_data { &[] } else { &self.backdrops }
    }

    /// The focal length: pixels per metre, at one metre from the camera.
    pub fn focal_px(&self) -> f32 {
        self.view_height_px as f32 / 2.0 / (self.field_deg.to_radians() / 2.0).tan()
    }

    pub fn check(&self) -> Result<(), BadSetting> {
        within("the number of distances", self.distances_m.len(), 1..=limits::DISTANCES)?;
        all_within("a distance in metres", self.distances_m.clone(), Self::DISTANCES_M)?;
        within("view_height_px", self.view_height_px, Self::VIEW_HEIGHTS_PX)?;
        all_within("backdrop_spot", self.backdrop_spot.to_array(), -0.5..=0.5)?;
        within("magnification", self.magnification, Self::MAGNIFICATIONS)?;
        within("field_deg", self.field_deg, Self::FIELDS_DEG)
    }
}

/// What a picture shows. The engine's WGSL gets each as a constant `mq_pass_<name>`. Users read
/// the variants' comments, as the help for each.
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
    /// Errors in the shape's distances: grey if right, blue if too short, yellow to red if too long
    Overshoot,
    /// A cut through the figure, facing the camera, with lines of equal distance
    Slice,
}

impl Pass {
    /// The number of an internal pass for sprites: each pixel's unlit colour and material.
    pub const SWATCHES: u32 = 100;
    /// The number of an internal pass for sprites: each pixel's light, depth and material.
    pub const INKS: u32 = 101;

    /// Returns whether the pass shows light and shadow.
    pub fn is_lit(self) -> bool {
        matches!(self, Self::Shaded | Self::Clay | Self::Grey)
    }

    /// Returns how this pass draws a colour beside the figure, such as a background's or a photo's.
    pub fn shown(self, color: Rgb) -> Rgb {
        match self {
            Self::Grey => Rgb::from_linear(Vec3::splat(color.luminance())),
            _ => color,
        }
    }
}

/// Why a group of settings is refused.
#[derive(Debug, thiserror::Error)]
pub enum BadSetting {
    #[error("Every number here must be finite.")]
    NotFinite,
    #[error("Expected {what} to be from {range}, but found {found}.")]
    OutOfRange { what: &'static str, range: String, found: String },
}

fn all_finite(numbers: impl IntoIterator<Item = f32>) -> Result<(), BadSetting> {
    numbers.into_iter().all(f32::is_finite).then_some(()).ok_or(BadSetting::NotFinite)
}

/// Refuses a value that is out of `range`. The message calls it `what`.
fn within<T: PartialOrd + std::fmt::Display>(
    what: &'static str,
    found: T,
    range: RangeInclusive<T>,
) -> Result<(), BadSetting> {
    if range.contains(&found) {
        return Ok(());
    }
    let range = format!("{} to {}", range.start(), range.end());
    Err(BadSetting::OutOfRange { what, range, found: found.to_string() })
}

fn all_within<T: Clone + PartialOrd + std::fmt::Display>(
    what: &'static str,
    values: impl IntoIterator<Item = T>,
    range: RangeInclusive<T>,
) -> Result<(), BadSetting> {
    values.into_iter().try_for_each(|value| within(what, value, range.clone()))
}
