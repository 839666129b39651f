//! The `wears`, `worn` and `hands` sections of a knob file.
//!
//! A *part* is a figure that another figure, its *wearer*, wears or holds: a helmet, or an axe.

use ron::value::RawValue;
use serde::{Deserialize, Serialize};

use super::KnobEntry;
use crate::diagnostic::Fallible;
use crate::ron_file::PlaceFinder;

/// A request to wear one part.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wear {
    /// The name of the figure that is worn.
    pub part: String,
    /// The wearer's socket, bone or landmark on which it goes. By default the part chooses.
    #[serde(default)]
    pub at: Option<String>,
}

/// How a part is worn, as the part's own knob file says.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WornSettings {
    /// The wearer's socket, bone or landmark on which it goes by default.
    pub at: Option<String>,
    /// Whether, when it is put on a hand, it goes into the fist and the fist closes.
    pub held: bool,
    /// The figure on which it is shown when it is opened alone. A garment needs one, since it takes
    /// its shape from its wearer.
    pub fits: Option<String>,
    /// Values that override the wearer's knobs of these names for as long as the part is worn.
    pub sets: Vec<KnobEntry>,
    /// Values that override the knobs of these names in the wearer's other parts.
    pub sets_in_parts: Vec<KnobEntry>,
    /// Whether it keeps its own size on a socket, and a session that wears it follows its defaults.
    pub rider: bool,
    /// Whether it stays on top of loose cloth that passes under it, as a shoulder plate does.
    pub outermost: bool,
}

/// A hand that can hold a part.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hand {
    pub bone: String,
    /// The socket in the middle of the fist.
    pub socket: String,
    /// The number knob that closes the fist when it is at its maximum.
    #[serde(default)]
    pub grip: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename = "Worn", deny_unknown_fields)]
pub(super) struct StoredWorn<'a> {
    at: Option<String>,
    #[serde(default)]
    held: bool,
    #[serde(default)]
    rider: bool,
    #[serde(default)]
    outermost: bool,
    fits: Option<String>,
    #[serde(borrow)]
    sets: Option<&'a RawValue>,
    #[serde(borrow)]
    sets_in_parts: Option<&'a RawValue>,
}

impl WornSettings {
    pub(super) fn read(
        places: &PlaceFinder,
        StoredWorn { at, held, rider, outermost, fits, sets, sets_in_parts }: StoredWorn,
    ) -> Fallible<Self> {
        let sets = KnobEntry::read_map(places, sets)?;
        let sets_in_parts = KnobEntry::read_map(places, sets_in_parts)?;
        Ok(Self { at, held, rider, outermost, fits, sets, sets_in_parts })
    }
}

impl std::str::FromStr for Wear {
    type Err = &'static str;

    /// Reads `PART@PLACE` or `PART`.
    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        let (part, at) = typed.split_once('@').map_or((typed, None), |(part, at)| (part, Some(at)));
        let (part, at) = (part.trim(), at.map(str::trim));
        if part.is_empty() || at == Some("") {
            return Err("expected PART or PART@PLACE, as in axe@RightHand");
        }
        Ok(Self { part: part.into(), at: at.map(Into::into) })
    }
}
