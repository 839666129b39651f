//! What a knob file says of its figure's animations.

use ron::value::RawValue;
use serde::{Deserialize, Serialize};

use super::quantity::{Quantity, quantity};
use crate::diagnostic::Fallible;
use crate::ron_file::Places;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ClipNotes {
    /// The choice whose options are the clips. If left out, it is the sprite's `animation`.
    pub knob: Option<String>,
    /// The option in which a skinned mesh is made.
    pub bind: Option<String>,
    /// The options that play through and stop.
    pub once: Vec<String>,
    /// How fast the ground goes by.
    pub speed_m_per_s: Option<Quantity>,
}

#[derive(Default, Deserialize)]
#[serde(rename = "Clips", deny_unknown_fields)]
pub(super) struct StoredClips<'a> {
    knob: Option<String>,
    bind: Option<String>,
    #[serde(default)]
    once: Vec<String>,
    #[serde(borrow)]
    speed_m_per_s: Option<&'a RawValue>,
}

impl ClipNotes {
    pub(super) fn read(places: &Places, stored: StoredClips) -> Fallible<Self> {
        let StoredClips { knob, bind, once, speed_m_per_s } = stored;
        let speed_m_per_s = speed_m_per_s.map(|raw| quantity(places, raw)).transpose()?;
        Ok(Self { knob, bind, once, speed_m_per_s })
    }
}
