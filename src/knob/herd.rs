//! The `herd` section of a knob file, for the *meadow*, which is a landscape with herds of figures
//! on it. It says how a herd is made up, how far apart its animals stand, and which knob values make
//! them graze, look up, move or lie.

use std::sync::LazyLock;

use ron::value::RawValue;
use serde::{Deserialize, Serialize};

use super::KnobEntry;
use super::quantity::positive;
use crate::diagnostic::Fallible;
use crate::limits;
use crate::ron_file::{PlaceFinder, RonFile};

/// How a whole herd is arranged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(strum::VariantArray, strum::IntoStaticStr, strum::EnumMessage)]
#[strum(serialize_all = "snake_case")]
pub enum Formation {
    Grazing,
    Alarmed,
    File,
    Bedded,
}

/// The least and the most metres from an animal to its nearest neighbour.
pub type Spacing = [f32; 2];

impl Formation {
    /// Returns the spacing to use when the knob file states none.
    pub fn default_spacing_m(self) -> Spacing {
        static DEFAULTS: LazyLock<ByFormation<Spacing>> = LazyLock::new(|| {
            ron::from_str(include_str!("default_spacings.ron")).expect("the built-in file is sound")
        });
        DEFAULTS.in_order()[self as usize]
    }
}

/// What one animal of a herd is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stance {
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    Grazing,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    Alert,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    Moving,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    Lying,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HerdSettings {
    /// Each subject in a herd follows the first of these rules that its knob values match.
    pub mix: Vec<MixRule>,
    /// The knob values that put the figure in each [`Stance`].
    stances: [Vec<KnobEntry>; 4],
    /// The spacing of each [`Formation`], where the file states one.
    spacings_m: [Option<Spacing>; 4],
}

/// How common one kind of animal, such as the calves, is in a herd.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MixRule {
    /// The knob values by which that kind is recognised.
    pub when: Vec<KnobEntry>,
    /// Its weight, relative to those of the other kinds in the herd.
    pub share: f32,
    /// If set, each such animal keeps this close to one of the commonest kind, as a calf to a cow.
    pub beside_m: Option<f32>,
}

#[derive(Deserialize)]
#[serde(rename = "Herd", deny_unknown_fields)]
pub(super) struct StoredHerd<'a> {
    #[serde(default, borrow)]
    mix: Vec<StoredMixRule<'a>>,
    grazing: Option<&'a RawValue>,
    alert: Option<&'a RawValue>,
    moving: Option<&'a RawValue>,
    lying: Option<&'a RawValue>,
    #[serde(default)]
    apart_m: ByFormation<Option<&'a RawValue>>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename = "Spacings", deny_unknown_fields)]
struct ByFormation<T> {
    grazing: T,
    alarmed: T,
    file: T,
    bedded: T,
}

impl<T> ByFormation<T> {
    fn in_order(self) -> [T; 4] {
        [self.grazing, self.alarmed, self.file, self.bedded]
    }
}

#[derive(Deserialize)]
#[serde(rename = "Share", deny_unknown_fields)]
struct StoredMixRule<'a> {
    #[serde(borrow)]
    when: Option<&'a RawValue>,
    share: &'a RawValue,
    beside_m: Option<&'a RawValue>,
}

impl HerdSettings {
    pub(super) fn read(places: &PlaceFinder, stored: StoredHerd) -> Fallible<Self> {
        let file = places.file;
        let values = |map| KnobEntry::read_map(places, map);
        let rule = |&StoredMixRule { when, share, beside_m }| {
            let read = |raw| positive(file, raw).map(|number| number as f32);
            let beside_m = beside_m.map(read).transpose()?;
            Ok(MixRule { when: values(when)?, share: read(share)?, beside_m })
        };
        let mix = stored.mix.iter().map(rule).collect::<Fallible<_>>()?;
        let [grazing, alert, moving, lying] =
            [stored.grazing, stored.alert, stored.moving, stored.lying].map(values);
        let mut spacings_m = [None; 4];
        for (spacing_m, raw) in spacings_m.iter_mut().zip(stored.apart_m.in_order()) {
            *spacing_m = raw.map(|raw| spacing(file, raw)).transpose()?;
        }
        Ok(Self { mix, stances: [grazing?, alert?, moving?, lying?], spacings_m })
    }

    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn spacing_m(&self, formation: Formation) -> Option<Spacing> {
        self.spacings_m[formation as usize]
    }

    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn stance(&self, stance: Stance) -> &[KnobEntry] {
        &self.stances[stance as usize]
    }

    /// Returns every knob value that the section mentions.
    pub fn knob_entries(&self) -> impl Iterator<Item = &KnobEntry> {
        self.mix.iter().flat_map(|rule| &rule.when).chain(self.stances.iter().flatten())
    }
}

fn spacing(file: RonFile, raw: &RawValue) -> Fallible<Spacing> {
    let (low, high) = limits::SPACINGS_M.into_inner();
    let refusal = || {
        file.place(raw).error(format!(
            "A spacing is the least and then the most metres between neighbours, each from {low} \
             to {high}, as in (2, 4.5)."
        ))
    };
    let [least_m, most_m] = file.parse(raw).map_err(|_| refusal())?;
    (low <= least_m && least_m <= most_m && most_m <= high)
        .then_some([least_m, most_m])
        .ok_or_else(refusal)
}
