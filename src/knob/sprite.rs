//! The `sprite` and `materials` sections of a knob file, which say how to paint it as pixel art.

use ron::value::RawValue;
use serde::{Deserialize, Serialize};

use super::Quantity;
use crate::diagnostic::{Fallible, Place};
use crate::limits;
use crate::ron_file::{PlaceFinder, RonFile};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SpriteSettings {
    /// The length that a sprite's size in pixels refers to. By default it is the figure's height.
    pub measure_m: Option<Quantity>,
    /// The smallest size that is rendered from the field. Smaller sprites are the figure's glyph.
    pub handoff_px: Option<u32>,
    /// Whether a sheet names the default clip after its option, as it does the other clips, rather
    /// than after the figure. Naming the clip knob under `sprite.animation` turns this on.
    pub names_default_clip: bool,
    /// The yaw from which its sprites are seen, unless the session has one of its own.
    pub yaw_deg: Option<f32>,
    /// Whether the sprite's edge, and whatever lies just behind a limb, are darkened.
    pub contours: Option<bool>,
}

/// A material that the figure's shader refers to by its position in the knob file's list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Material {
    pub name: String,
    /// The character that stands for it when a sprite is printed as text.
    pub letter: Option<char>,
    /// A colour, or the name of a colour knob. By default its colours come from the painter.
    pub color: Option<String>,
    /// Whether it has the same colour at every step of shading and in every light.
    pub flat: bool,
    pub declared: Place,
}

#[derive(Default, Deserialize)]
#[serde(rename = "Sprite", deny_unknown_fields)]
pub(super) struct StoredSprite<'a> {
    #[serde(borrow)]
    measure_m: Option<&'a RawValue>,
    handoff_px: Option<&'a RawValue>,
    pub animation: Option<String>,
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

impl SpriteSettings {
    /// Applies the fields that a file states over these inherited settings.
    pub(super) fn overridden(self, places: &PlaceFinder, stored: StoredSprite) -> Fallible<Self> {
        let file = places.file;
        let handoff_px = |raw: &RawValue| {
            let (least, most) = limits::HANDOFFS_PX.into_inner();
            let allowed = Some(file.parse(raw)?).filter(|px| limits::HANDOFFS_PX.contains(px));
            allowed.ok_or_else(|| {
                file.place(raw).error(format!("`handoff_px` may be from {least} to {most} px."))
            })
        };
        let yaw_deg = |raw: &RawValue| {
            let finite = Some(file.parse::<f32>(raw)?).filter(|deg| deg.is_finite());
            finite.ok_or_else(|| file.place(raw).error("Expected an angle in degrees, such as 35."))
        };
        let measure_m = stored.measure_m.map(|raw| Quantity::read(places, raw));
        Ok(Self {
            yaw_deg: stored.yaw_deg.map(yaw_deg).transpose()?.or(self.yaw_deg),
            contours: stored.contours.or(self.contours),
            measure_m: measure_m.transpose()?.or(self.measure_m),
            handoff_px: stored.handoff_px.map(handoff_px).transpose()?.or(self.handoff_px),
            names_default_clip: stored.animation.is_some() || self.names_default_clip,
        })
    }
}

impl Material {
    pub(super) fn read_all(file: RonFile, stored: &[StoredMaterial]) -> Fallible<Vec<Self>> {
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
        let material = |stored: &StoredMaterial| {
            Ok(Self {
                name: file.parse(stored.name)?,
                letter: stored.letter.map(letter).transpose()?,
                color: stored.color.clone(),
                flat: stored.flat,
                declared: file.place(stored.name),
            })
        };
        stored.iter().map(material).collect()
    }
}
