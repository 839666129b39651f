//! What a knob file says of its sprites: the figure's measure, and its materials.

use ron::value::RawValue;
use serde::{Deserialize, Serialize};

use super::quantity::{Quantity, quantity};
use crate::diagnostic::{Fallible, Place};
use crate::limits;
use crate::ron_file::{Places, RonFile};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SpriteNotes {
    /// The length that a sprite's size is of. If left out, the figure's height.
    pub measure_m: Option<Quantity>,
    pub handoff_px: Option<u32>,
    /// The knob whose value names the animation.
    pub animation: Option<String>,
    /// The view, unless the session has its own.
    pub yaw_deg: Option<f32>,
    /// Whether its edge, and what lies just behind a limb, are darkened.
    pub contours: Option<bool>,
}

/// The *n*th in a knob file's list is material *n*.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Material {
    pub name: String,
    pub letter: Option<char>,
    /// A colour, or the name of a colour knob. If left out, the tints that are painted.
    pub color: Option<String>,
    /// The same colour at every step and in every light.
    pub flat: bool,
    pub declared: Place,
}

#[derive(Default, Deserialize)]
#[serde(rename = "Sprite", deny_unknown_fields)]
pub(super) struct StoredNotes<'a> {
    #[serde(borrow)]
    measure_m: Option<&'a RawValue>,
    handoff_px: Option<&'a RawValue>,
    animation: Option<String>,
    yaw_deg: Option<&'a RawValue>,
    contours: Option<bool>,
}

#[derive(Deserialize)]
#[serde(rename = "Material", deny_unknown_fields)]
pub(super) struct StoredMaterial<'a> {
    #[serde(borrow)]
    name: &'a RawValue,
    letter: Option<&'a RawValue>,
    color: Option<String>,
    #[serde(default)]
    flat: bool,
}

impl SpriteNotes {
    pub(super) fn read(places: &Places, stored: StoredNotes) -> Fallible<Self> {
        let file = places.file;
        let handoff_px = |raw: &RawValue| {
            let (least, most) = limits::HANDOFFS_PX.into_inner();
            let allowed = Some(file.parse(raw)?).filter(|px| limits::HANDOFFS_PX.contains(px));
            allowed.ok_or_else(|| {
                file.place(raw).error(format!("The handoff may be from {least} to {most} px."))
            })
        };
        let yaw_deg = |raw: &RawValue| {
            let finite = Some(file.parse::<f32>(raw)?).filter(|deg| deg.is_finite());
            finite.ok_or_else(|| file.place(raw).error("Expected an angle in degrees, such as 35."))
        };
        Ok(Self {
            yaw_deg: stored.yaw_deg.map(yaw_deg).transpose()?,
            contours: stored.contours,
            measure_m: stored.measure_m.map(|raw| quantity(places, raw)).transpose()?,
            handoff_px: stored.handoff_px.map(handoff_px).transpose()?,
            animation: stored.animation,
        })
    }

    pub fn or(self, inherited: Self) -> Self {
        Self {
            measure_m: self.measure_m.or(inherited.measure_m),
            handoff_px: self.handoff_px.or(inherited.handoff_px),
            animation: self.animation.or(inherited.animation),
            yaw_deg: self.yaw_deg.or(inherited.yaw_deg),
            contours: self.contours.or(inherited.contours),
        }
    }
}

impl Material {
    pub(super) fn read_all(file: RonFile, stored: Vec<StoredMaterial>) -> Fallible<Vec<Self>> {
        if let Some(extra) = stored.get(limits::MATERIALS) {
            let message = format!("A figure may have at most {} materials.", limits::MATERIALS);
            return Err(file.place(extra.name).error(message));
        }
        let letter = |raw: &RawValue| {
            let written: String = file.parse(raw)?;
            let letter = written.parse().ok().filter(char::is_ascii_alphanumeric);
            letter
                .ok_or_else(|| file.place(raw).error("Expected one letter or digit, as in \"b\"."))
        };
        let material = |stored: StoredMaterial| {
            Ok(Self {
                name: file.parse(stored.name)?,
                letter: stored.letter.map(letter).transpose()?,
                color: stored.color,
                flat: stored.flat,
                declared: file.place(stored.name),
            })
        };
        stored.into_iter().map(material).collect()
    }
}
