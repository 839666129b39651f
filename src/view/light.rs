//! The six lights. Their colours, strengths and elevations are figures from the deer and elk study
//! in graunked/artschool.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::color::Rgb;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Light {
    Dawn,
    #[default]
    Morning,
    Noon,
    Golden,
    Dusk,
    Overcast,
}

/// A light as it falls on a figure, in linear colour.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lighting {
    pub to_sun: Vec3,
    pub sun: Vec3,
    pub sky: Vec3,
    /// The sun's apparent radius, as a slope: how fast shadows soften with distance.
    pub penumbra: f32,
}

impl Light {
    /// The sun stands this far to the camera's left and turns with it, so that every side of a
    /// figure is judged in the same light.
    const SUN_ASIDE_DEG: f32 = 38.0;

    pub fn falling_from(self, camera_yaw_deg: f32) -> Lighting {
        let (sun, sky, key, elevation_deg) = match self {
            Self::Dawn => ([255, 186, 172], [78, 88, 160], 0.78, 10.0_f32),
            Self::Morning => ([255, 236, 200], [120, 150, 190], 0.96, 30.0),
            Self::Noon => ([255, 250, 236], [130, 160, 196], 1.0, 58.0),
            Self::Golden => ([255, 196, 120], [110, 110, 160], 0.92, 14.0),
            Self::Dusk => ([250, 150, 120], [70, 70, 130], 0.66, 4.0),
            Self::Overcast => ([214, 216, 214], [150, 156, 160], 0.86, 45.0),
        };
        // Cloud moves most of the sun's light into the sky, and blurs what is left.
        let (sun_share, sky_share, penumbra) =
            if self == Self::Overcast { (0.55, 1.9, 0.4) } else { (1.0, 1.0, 0.13) };
        let (sin_up, cos_up) = elevation_deg.to_radians().sin_cos();
        let (sin_round, cos_round) = (camera_yaw_deg + Self::SUN_ASIDE_DEG).to_radians().sin_cos();
        Lighting {
            to_sun: Vec3::new(-sin_round * cos_up, sin_up, cos_round * cos_up),
            sun: Rgb(sun).linear() * key * sun_share,
            sky: Rgb(sky).linear() * sky_share,
            penumbra,
        }
    }
}
