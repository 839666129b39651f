//! The six lighting presets. Their colours, strengths and elevations are numbers from the deer
//! and elk study in graunked/artschool.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::color::Rgb;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(strum::VariantArray, strum::IntoStaticStr, strum::EnumMessage)]
#[strum(serialize_all = "snake_case")]
pub enum Light {
    Dawn,
    #[default]
    Morning,
    Noon,
    Golden,
    Dusk,
    Overcast,
}

/// A light as the renderer takes it: a direction in the figure's space, and linear colours.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lighting {
    /// A unit vector that points toward the sun.
    pub to_sun: Vec3,
    pub sun: Vec3,
    pub sky: Vec3,
    /// The sun's apparent radius, as a slope: how fast shadows soften with distance.
    pub penumbra: f32,
}

/// The numbers that define a [`Light`].
pub struct LightPreset {
    pub sun: Rgb,
    pub sky: Rgb,
    /// The sun's strength, where noon has 1.
    strength: f32,
    elevation_deg: f32,
    /// How far pixel art's lit side is pulled toward the sun's colour.
    sun_tint: f32,
    /// How far pixel art's shaded side is pulled toward the sky's colour.
    sky_tint: f32,
}

impl Light {
    /// The sun stands this far to the camera's left and turns with it, so that every side of a
    /// figure is judged in the same light.
    const SUN_AZIMUTH_DEG: f32 = 38.0;

    pub fn preset(self) -> LightPreset {
        let (sun, sky, [strength, elevation_deg, sun_tint, sky_tint]) = match self {
            Self::Dawn => ([255, 186, 172], [78, 88, 160], [0.78, 10.0, 0.30, 0.46]),
            Self::Morning => ([255, 236, 200], [120, 150, 190], [0.96, 30.0, 0.20, 0.30]),
            Self::Noon => ([255, 250, 236], [130, 160, 196], [1.0, 58.0, 0.14, 0.26]),
            Self::Golden => ([255, 196, 120], [110, 110, 160], [0.92, 14.0, 0.36, 0.34]),
            Self::Dusk => ([250, 150, 120], [70, 70, 130], [0.66, 4.0, 0.40, 0.48]),
            Self::Overcast => ([214, 216, 214], [150, 156, 160], [0.86, 45.0, 0.06, 0.22]),
        };
        LightPreset { sun: Rgb(sun), sky: Rgb(sky), strength, elevation_deg, sun_tint, sky_tint }
    }

    /// Returns an Oklab colour as pixel art shows it in this light. `lit_share` runs from 0 in
    /// shade to 1 in full sun. The sun and the sky lend their hue and not their lightness, so that
    /// a dark coat stays dark.
    pub fn tinted(self, oklab: Vec3, lit_share: f32) -> Rgb {
        let LightPreset { sun, sky, strength, sun_tint, sky_tint, .. } = self.preset();
        let color = oklab * strength.sqrt();
        let [sun, sky] = [sun, sky].map(|light| light.oklab() * color.x / light.oklab().x);
        let sunlit = color.lerp(sun, sun_tint * lit_share.powf(1.5));
        Rgb::from_oklab(sunlit.lerp(sky, sky_tint * (1.0 - lit_share).powi(2)))
    }

    /// Returns this light as it falls on a figure that is seen from `camera_yaw_deg`.
    pub fn lighting_at_yaw(self, camera_yaw_deg: f32) -> Lighting {
        let LightPreset { sun, sky, strength, elevation_deg, .. } = self.preset();
        // Cloud moves most of the sun's light into the sky, and blurs what is left.
        let (sun_share, sky_share, penumbra) =
            if self == Self::Overcast { (0.55, 1.9, 0.4) } else { (1.0, 1.0, 0.13) };
        let (sin_up, cos_up) = elevation_deg.to_radians().sin_cos();
        let (sin_yaw, cos_yaw) = (camera_yaw_deg + Self::SUN_AZIMUTH_DEG).to_radians().sin_cos();
        Lighting {
            to_sun: Vec3::new(-sin_yaw * cos_up, sin_up, cos_yaw * cos_up),
            sun: sun.linear() * strength * sun_share,
            sky: sky.linear() * sky_share,
            penumbra,
        }
    }
}
