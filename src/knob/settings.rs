//! What a knob file says about its figure, apart from its knobs, sources and materials.
//!
//! A new field of the file goes in three places: `StoredKnobFile`, [`FigureSettings`], and
//! `FigureSettings::overridden`, which also decides how it is inherited.

use std::collections::BTreeMap;

use ron::value::RawValue;
use serde::{Deserialize, Serialize};

use super::clips::ClipSettings;
use super::herd::HerdSettings;
use super::mesh::MeshHints;
use super::posing::PosingSettings;
use super::quantity::{Quantity, number, positive};
use super::shape::Shape;
use super::shape_file;
use super::sprite::SpriteSettings;
use super::stored::{StoredKnobFile, StoredUnit};
use super::wearing::{Hand, Wear, WornSettings};
use crate::diagnostic::{Fallible, Place};
use crate::ron_file::PlaceFinder;

/// A figure's settings, including those that it inherits through `extends`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FigureSettings {
    yaw_deg: Option<f32>,
    /// The pitch of the default view.
    pub pitch_deg: f32,
    occlusion_reach_m: Option<f32>,
    /// How long one cycle of the animation takes, while `mq_phase` runs from 0 to 1.
    pub cycle_s: Option<Quantity>,
    pub unit: Option<FigureUnit>,
    /// The landmark on which a cell of the size board is centred when the figure is too large for it.
    pub head: Option<String>,
    /// A point that serves as `head` for a figure with no rig, in the figure's own unit.
    pub head_at: Option<[f32; 3]>,
    /// What the studio calls the landmarks whose names an artist would not understand.
    pub landmark_labels: BTreeMap<String, String>,
    pub sprite: SpriteSettings,
    pub mesh: MeshHints,
    pub clips: ClipSettings,
    pub posing: PosingSettings,
    pub herd: HerdSettings,
    /// The parts that the figure always wears, each with the place where a knob file lists it.
    pub wears: Vec<(Wear, Place)>,
    /// How other figures wear this one. Only a part has these settings.
    pub worn: Option<WornSettings>,
    pub hands: Vec<Hand>,
    /// The name of the dress form that garments are fitted to, if that is not the usual one.
    pub form: Option<String>,
    /// The shapes that its knob files list. With any such list, even an empty one, it needs no `shape` function.
    pub shapes: Option<Vec<Shape>>,
    /// The sockets, bones and parts whose frames `mq_in_place` gives.
    pub places: Vec<String>,
}

/// A figure's own unit of length, in which its proportions are given, such as its shoulder height.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FigureUnit {
    /// The name that knobs give as their `unit`, and that users may type after a value.
    pub name: String,
    /// What the studio shows after a value in this unit.
    pub label: String,
    pub metres: Quantity,
    /// How many of these units the figure is tall.
    pub height: Option<Quantity>,
}

impl FigureSettings {
    /// Returns the yaw of the default view. Unless it is stated, that is a three-quarter view.
    pub fn yaw_deg(&self) -> f32 {
        self.yaw_deg.unwrap_or(35.0)
    }

    /// Returns the distance within which one surface darkens another by ambient occlusion.
    pub fn occlusion_reach_m(&self) -> f32 {
        self.occlusion_reach_m.unwrap_or(0.2)
    }

    /// Applies what a knob file states over these inherited settings. `wears`, `shapes` and `landmark_labels`
    /// add to what is inherited, `sprite` is inherited field by field, and the rest replace it.
    pub(super) fn overridden(self, places: &PlaceFinder, stored: StoredKnobFile) -> Fallible<Self> {
        let file = places.file;
        let angle = |raw| Ok(number(file, raw)? as f32);
        let unit = |StoredUnit { name, label, metres, height }| {
            let label = label.unwrap_or_else(|| name.clone());
            let height = height.map(|height| Quantity::read(places, height)).transpose()?;
            Ok(FigureUnit { name, label, metres: Quantity::read(places, metres)?, height })
        };
        let point = |raw: &RawValue| {
            let point = Some(file.parse::<[f32; 3]>(raw)?);
            let finite = point.filter(|point| point.iter().all(|number| number.is_finite()));
            finite.ok_or_else(|| file.place(raw).error("Expected three finite numbers."))
        };
        let wears = stored.wears.iter().map(|raw| Ok((file.parse(raw)?, places.place(raw))));
        let listed_places = |raw| match file.parse::<Vec<String>>(raw)? {
            names if names.len() <= crate::limits::PLACES => Ok(names),
            _ => Err(file
                .place(raw)
                .error(format!("`places` may have {} names.", crate::limits::PLACES))),
        };
        Ok(Self {
            places: read(stored.places, listed_places)?.unwrap_or(self.places),
            shapes: match &stored.shapes {
                Some(own) => Some(shape_file::read(file, own, self.shapes.unwrap_or_default())?),
                None => self.shapes,
            },
            yaw_deg: read(stored.view.yaw_deg, angle)?.or(self.yaw_deg),
            pitch_deg: read(stored.view.pitch_deg, angle)?.unwrap_or(self.pitch_deg),
            occlusion_reach_m: read(stored.occlusion_reach_m, |raw| {
                Ok(positive(file, raw)? as f32)
            })?
            .or(self.occlusion_reach_m),
            cycle_s: read(stored.cycle_s, |raw| Quantity::read(places, raw))?.or(self.cycle_s),
            unit: read(stored.unit, unit)?.or(self.unit),
            head: stored.head.or(self.head),
            head_at: read(stored.head_at, point)?.or(self.head_at),
            landmark_labels: self
                .landmark_labels
                .into_iter()
                .chain(stored.landmark_labels)
                .collect(),
            clips: self.clips.overridden(places, stored.clips, stored.sprite.animation.clone())?,
            sprite: self.sprite.overridden(places, stored.sprite)?,
            mesh: read(stored.mesh, |mesh| MeshHints::read(places, mesh))?.unwrap_or(self.mesh),
            herd: read(stored.herd, |herd| HerdSettings::read(places, herd))?.unwrap_or(self.herd),
            wears: self.wears.into_iter().map(Ok).chain(wears).collect::<Fallible<_>>()?,
            worn: read(stored.worn, |worn| WornSettings::read(places, worn))?.or(self.worn),
            posing: stored.posing.unwrap_or(self.posing),
            hands: stored.hands.unwrap_or(self.hands),
            form: stored.form.or(self.form),
        })
    }
}

/// Checks a field that the file may leave out.
fn read<S, T>(stored: Option<S>, check: impl FnOnce(S) -> Fallible<T>) -> Fallible<Option<T>> {
    stored.map(check).transpose()
}
