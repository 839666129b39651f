//! A session's settings for the meadow, an endless landscape that shows herds of its figure.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::{BadSetting, all_within, within};
use crate::knob::herd::Formation;
use crate::limits;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Meadow", default, deny_unknown_fields)]
pub struct MeadowSettings {
    /// The name of a file in `grounds/`.
    pub ground: String,
    pub seed: u32,
    pub season: Season,
    /// The names of the other sessions whose figures are in the herds.
    pub company: Vec<String>,
    /// How the animals of a herd are arranged.
    pub herd: Formation,
    /// How many animals each herd has.
    pub count: u32,
    /// The middle of the view, east and south of the origin.
    pub at_m: DVec2,
    /// The level of detail, where 0 is the finest.
    pub level: u32,
    /// How many screen pixels stand for one of the meadow's in the studio, along each side.
    pub magnification: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(strum::VariantArray, strum::IntoStaticStr, strum::EnumMessage)]
#[strum(serialize_all = "snake_case")]
pub enum Season {
    Spring,
    Summer,
    Autumn,
    Winter,
}

impl Default for MeadowSettings {
    fn default() -> Self {
        Self {
            ground: "meadow".into(),
            seed: 1,
            season: Season::Summer,
            company: Vec::new(),
            herd: Formation::Grazing,
            count: 50,
            at_m: DVec2::ZERO,
            level: 1,
            magnification: 2,
        }
    }
}

impl MeadowSettings {
    pub const MAGNIFICATIONS: std::ops::RangeInclusive<u32> = 1..=6;

    pub fn check(&self) -> Result<(), BadSetting> {
        let reach_m = limits::MEADOW_REACH_M;
        all_within("a place in metres", self.at_m.to_array(), -reach_m..=reach_m)?;
        within("the level", self.level, 0..=limits::MEADOW_LEVEL)?;
        within("the size of the company", self.company.len(), 0..=limits::COMPANY)?;
        within("the size of a herd", self.count, 0..=limits::HERD)?;
        within("magnification", self.magnification, Self::MAGNIFICATIONS)
    }
}
