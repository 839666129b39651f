//! The `clips` section of a knob file. A *clip* is one named animation, such as a walk.

use ron::value::RawValue;
use serde::{Deserialize, Serialize};

use super::Quantity;
use crate::diagnostic::Fallible;
use crate::ron_file::PlaceFinder;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ClipSettings {
    /// The name of the choice knob whose options are the clips. A file gives it as `clips.knob`, or
    /// else as `sprite.animation`.
    pub knob: Option<String>,
    /// The clip that gives a skinned mesh its bind pose.
    pub bind: Option<String>,
    /// The clips that play once and stop. All others loop.
    pub once: Vec<String>,
    /// How fast the figure would travel over the ground.
    pub speed_m_per_s: Option<Quantity>,
}

#[derive(Deserialize)]
#[serde(rename = "Clips", deny_unknown_fields)]
pub(super) struct StoredClips<'a> {
    knob: Option<String>,
    bind: Option<String>,
    #[serde(default)]
    once: Vec<String>,
    #[serde(borrow)]
    speed_m_per_s: Option<&'a RawValue>,
}

impl ClipSettings {
    /// Replaces these inherited settings with a file's own `clips` section, if it has one. The knob
    /// stays the inherited one unless the file names another.
    pub(super) fn overridden(
        self,
        places: &PlaceFinder,
        stored: Option<StoredClips>,
        sprite_animation: Option<String>,
    ) -> Fallible<Self> {
        let inherited = Self { knob: sprite_animation.or(self.knob), ..self };
        let Some(StoredClips { knob, bind, once, speed_m_per_s }) = stored else {
            return Ok(inherited);
        };
        let speed_m_per_s = speed_m_per_s.map(|raw| Quantity::read(places, raw)).transpose()?;
        Ok(Self { knob: knob.or(inherited.knob), bind, once, speed_m_per_s })
    }
}
