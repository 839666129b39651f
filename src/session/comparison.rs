//! What a session's figure is compared with: its before, and the members of its line-up.

use serde::{Deserialize, Serialize};

use crate::knob::Values;

/// Whether the studio shows the before beside the current draft, and how.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Compare", default, deny_unknown_fields)]
pub struct CompareSettings {
    #[serde(rename = "on")]
    pub is_on: bool,
    pub mode: CompareMode,
}

/// How the before and the current draft are shown together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Mode", rename_all = "snake_case")]
pub enum CompareMode {
    #[default]
    SideBySide,
    Wipe,
    Flip,
    Outline,
    Difference,
}

impl CompareMode {
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub const ALL: [Self; 5] =
        [Self::SideBySide, Self::Wipe, Self::Flip, Self::Outline, Self::Difference];

    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn label(self) -> &'static str {
        ["Side by side", "Wipe", "Flip", "Outline", "Difference"][self as usize]
    }
}

/// A figure that stands on the board beside the session's own.
#[derive(Clone, Debug, PartialEq)]
pub struct LineUpMember {
    pub name: String,
    /// Other knob values for the session's own figure. With `None`, the member is the session that
    /// is called `name`.
    pub values: Option<Values>,
}

impl LineUpMember {
    /// Whether this member refers to the session called `name`.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn is_session(&self, name: &str) -> bool {
        self.values.is_none() && self.name == name
    }
}
