//! What a knob file says of parts: what its figure wears, how it is worn, and where it has hands.

use ron::value::RawValue;
use serde::{Deserialize, Serialize};

use super::{Setting, Value};
use crate::diagnostic::Fallible;
use crate::ron_file::Places;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wear {
    /// The name of a figure.
    pub part: String,
    /// A socket, bone or landmark. If left out, it is the part's own choice.
    #[serde(default)]
    pub at: Option<String>,
}

/// How a figure is worn by another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WornNotes {
    pub at: Option<String>,
    /// On a hand, it goes into the fist, which closes.
    pub held: bool,
    /// The figure that it is shown on, since it is nothing without one.
    pub fits: Option<String>,
    /// The host's knobs, where it has them, are held at these.
    pub sets: Vec<(String, Value)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hand {
    pub bone: String,
    pub socket: String,
    /// The number knob that closes it, at its greatest.
    #[serde(default)]
    pub grip: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename = "Worn", deny_unknown_fields)]
pub(super) struct StoredWorn<'a> {
    at: Option<String>,
    #[serde(default)]
    held: bool,
    fits: Option<String>,
    #[serde(borrow)]
    sets: Option<&'a RawValue>,
}

impl WornNotes {
    pub(super) fn read(
        places: &Places,
        StoredWorn { at, held, fits, sets }: StoredWorn,
    ) -> Fallible<Self> {
        let sets =
            Setting::read_map(places, sets)?.into_iter().map(|it| (it.name, it.value)).collect();
        Ok(Self { at, held, fits, sets })
    }
}

impl std::str::FromStr for Wear {
    type Err = &'static str;

    /// `PART@PLACE`, or `PART`.
    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        let (part, at) = typed.split_once('@').map_or((typed, None), |(part, at)| (part, Some(at)));
        let (part, at) = (part.trim(), at.map(str::trim));
        if part.is_empty() || at == Some("") {
            return Err("expected PART or PART@PLACE, as in axe@RightHand");
        }
        Ok(Self { part: part.into(), at: at.map(Into::into) })
    }
}
