//! A knob file as RON spells it, before any check.
//!
//! A field that needs checking is kept as a `RawValue`, which points into the file's text, so that
//! an error can give its line. Each `serde(rename)` is the name that RON's own errors show.

use std::collections::BTreeMap;

use ron::value::RawValue;
use serde::Deserialize;

use super::CurveAxes;
use super::clips::StoredClips;
use super::herd::StoredHerd;
use super::mesh::StoredMesh;
use super::posing::PosingSettings;
use super::sprite::{StoredMaterial, StoredSprite};
use super::wearing::{Hand, StoredWorn};

#[derive(Deserialize)]
#[serde(rename = "Figure", deny_unknown_fields)]
pub struct StoredKnobFile<'a> {
    #[serde(borrow)]
    pub version: &'a RawValue,
    pub title: Option<&'a RawValue>,
    pub extends: Option<&'a RawValue>,
    #[serde(default)]
    pub includes: Vec<&'a RawValue>,
    #[serde(default)]
    pub sources: Vec<&'a RawValue>,
    #[serde(default)]
    pub groups: Vec<StoredGroup<'a>>,
    pub defaults: Option<&'a RawValue>,
    #[serde(default)]
    pub view: StoredView<'a>,
    pub occlusion_reach_m: Option<&'a RawValue>,
    pub cycle_s: Option<&'a RawValue>,
    pub unit: Option<StoredUnit<'a>>,
    pub head: Option<String>,
    pub head_at: Option<&'a RawValue>,
    #[serde(default)]
    pub landmark_labels: BTreeMap<String, String>,
    #[serde(default)]
    pub sprite: StoredSprite<'a>,
    #[serde(default)]
    pub materials: Vec<StoredMaterial<'a>>,
    pub mesh: Option<StoredMesh<'a>>,
    pub clips: Option<StoredClips<'a>>,
    #[serde(default)]
    pub wears: Vec<&'a RawValue>,
    pub worn: Option<StoredWorn<'a>>,
    pub hands: Option<Vec<Hand>>,
    pub form: Option<String>,
    pub posing: Option<PosingSettings>,
    pub shapes: Option<Vec<&'a RawValue>>,
    pub places: Option<&'a RawValue>,
    pub herd: Option<StoredHerd<'a>>,
}

#[derive(Deserialize)]
#[serde(rename = "Unit", deny_unknown_fields)]
pub struct StoredUnit<'a> {
    pub name: String,
    pub label: Option<String>,
    #[serde(borrow)]
    pub metres: &'a RawValue,
    pub height: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(rename = "View", deny_unknown_fields)]
pub struct StoredView<'a> {
    #[serde(borrow)]
    pub yaw_deg: Option<&'a RawValue>,
    pub pitch_deg: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(rename = "Group", deny_unknown_fields)]
pub struct StoredGroup<'a> {
    pub label: String,
    #[serde(default)]
    pub tab: String,
    #[serde(default)]
    pub by_hand: bool,
    pub when: Option<&'a RawValue>,
    pub unless: Option<&'a RawValue>,
    #[serde(borrow)]
    pub knobs: Vec<StoredKnob<'a>>,
}

/// Declares `StoredKnob`, giving each kind of knob the common fields as well as its own. Serde's
/// `flatten` would do the same, but it loses the positions of errors.
macro_rules! stored_knobs {
    ($($kind:ident { $($field:ident: $type:ty),* }),*) => {
        #[derive(Deserialize)]
        #[serde(rename = "Knob", deny_unknown_fields)]
        pub enum StoredKnob<'a> {
            $($kind {
                #[serde(borrow)]
                name: &'a RawValue,
                default: &'a RawValue,
                label: Option<String>,
                help: Option<String>,
                #[serde(default)]
                formerly: Vec<String>,
                when: Option<&'a RawValue>,
                unless: Option<&'a RawValue>,
                $($field: $type),*
            }),*
        }

        impl<'a> StoredKnob<'a> {
            pub fn common(&self) -> CommonFields<'_> {
                match self {
                    $(Self::$kind { name, default, label, help, formerly, when, unless, .. })|* => {
                        CommonFields { name, default, label, help, formerly, when: *when, unless: *unless }
                    }
                }
            }
        }
    };
}

stored_knobs! {
    Number { min: &'a RawValue, max: &'a RawValue, step: Option<&'a RawValue>, unit: Option<String> },
    Integer { min: &'a RawValue, max: &'a RawValue },
    Toggle {},
    Choice { options: &'a RawValue },
    Color {},
    Curve { min: &'a RawValue, max: &'a RawValue, unit: Option<String>, placed: Option<CurveAxes> }
}

/// The fields that every kind of knob has.
pub struct CommonFields<'a> {
    pub name: &'a RawValue,
    pub default: &'a RawValue,
    pub label: &'a Option<String>,
    pub help: &'a Option<String>,
    pub formerly: &'a Vec<String>,
    pub when: Option<&'a RawValue>,
    pub unless: Option<&'a RawValue>,
}
