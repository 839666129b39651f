//! The `posing` section of a knob file: which bones make limbs, and how far each may be turned by hand.
//!
//! A bone's name here stands also for that name after `Left` and after `Right`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub const SIDES: [&str; 3] = ["", "Left", "Right"];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Posing", default, deny_unknown_fields)]
pub struct PosingSettings {
    /// If there are none, they are found from the skeleton's branches.
    pub limbs: Vec<LimbNames>,
    /// The bones that can be turned by hand. If there are none, all can, and freely.
    pub limits: BTreeMap<String, JointLimit>,
}

/// A row of bones that is dragged by its end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Limb", deny_unknown_fields)]
pub struct LimbNames {
    pub top: String,
    /// The bone that starts at the knee or the elbow. With none, the limb bends all along, as a neck does.
    #[serde(default)]
    pub hinge: Option<String>,
    pub end: String,
    /// Whether the figure stands on it.
    #[serde(default)]
    pub leg: bool,
    /// A bone above `top` that takes a little of its swing, as a collarbone does.
    #[serde(default)]
    pub girdle: Option<String>,
}

/// How many degrees a bone may swing aside, and twist about its length.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct JointLimit(pub u8, pub u8);

impl PosingSettings {
    /// Returns how far a bone may be turned by hand, or `None` if it may not be.
    #[cfg(feature = "cli")]
    pub fn limit(&self, bone: &str) -> Option<JointLimit> {
        let listed = SIDES.iter().find_map(|side| self.limits.get(bone.strip_prefix(side)?));
        listed.copied().or(self.limits.is_empty().then_some(JointLimit(180, 180)))
    }
}
