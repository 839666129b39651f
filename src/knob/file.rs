//! One knob file, checked on its own. `draft::Figure` joins a family of them.

use std::collections::BTreeMap;
use std::collections::HashSet;
use std::ops::Range;

use ron::value::RawValue;
use serde::{Deserialize, Serialize};

use super::clips::{ClipNotes, StoredClips};
use super::herd::{HerdNotes, StoredHerd};
use super::mesh::{MeshNotes, StoredMesh};
pub use super::quantity::Quantity;
use super::quantity::{number, positive, quantity};
use super::sprite::{Material, SpriteNotes, StoredMaterial, StoredNotes};
use super::wearing::{Hand, StoredWorn, Wear, WornNotes};
use super::{Condition, Kind, Knob, Placed, Setting, Span, Value, name};
use crate::diagnostic::{Fallible, Place};
use crate::limits;
use crate::ron_file::{Places, RonFile};
use crate::text::TextFile;

const VERSION: u32 = 1;

pub struct KnobFile {
    /// The byte of the text that follows the version.
    pub version_end: usize,
    pub title: Option<Mention>,
    pub extends: Option<Mention>,
    /// The figures whose knobs it takes in.
    pub includes: Vec<Mention>,
    pub sources: Vec<Mention>,
    pub knobs: Vec<Declaration>,
    pub defaults: Vec<Setting>,
    /// The bytes of the file's text that hold the `defaults` map, if it has one.
    pub defaults_range: Option<Range<usize>>,
    pub yaw_deg: Option<f32>,
    pub pitch_deg: Option<f32>,
    pub occlusion_reach_m: Option<f32>,
    pub cycle_s: Option<Quantity>,
    pub unit: Option<Unit>,
    pub head: Option<String>,
    pub head_at: Option<[f32; 3]>,
    pub landmark_labels: BTreeMap<String, String>,
    pub sprite: SpriteNotes,
    pub materials: Vec<Material>,
    pub mesh: Option<MeshNotes>,
    pub clips: Option<ClipNotes>,
    pub wears: Vec<(Wear, Place)>,
    pub worn: Option<WornNotes>,
    pub hands: Option<Vec<Hand>>,
    pub herd: Option<HerdNotes>,
}

/// The length in which a figure's proportions are thought of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    pub name: String,
    pub metres: Quantity,
}

/// A string, such as the name of another file, and where it was written.
pub struct Mention {
    pub name: String,
    pub place: Place,
    pub range: Range<usize>,
}

pub struct Declaration {
    pub knob: Knob,
    /// The bytes of the file's text that hold the default.
    pub default_range: Range<usize>,
}

fn point(file: RonFile, raw: &RawValue) -> Fallible<[f32; 3]> {
    let point: [f32; 3] = file.parse(raw)?;
    let is_finite = point.iter().all(|coordinate| coordinate.is_finite());
    is_finite
        .then_some(point)
        .ok_or_else(|| file.place(raw).error("Expected three finite numbers."))
}

#[derive(Deserialize)]
#[serde(rename = "Figure", deny_unknown_fields)]
struct StoredFile<'a> {
    #[serde(borrow)]
    version: &'a RawValue,
    title: Option<&'a RawValue>,
    extends: Option<&'a RawValue>,
    #[serde(default)]
    includes: Vec<&'a RawValue>,
    #[serde(default)]
    sources: Vec<&'a RawValue>,
    #[serde(default)]
    groups: Vec<StoredGroup<'a>>,
    defaults: Option<&'a RawValue>,
    #[serde(default)]
    view: StoredView<'a>,
    occlusion_reach_m: Option<&'a RawValue>,
    cycle_s: Option<&'a RawValue>,
    unit: Option<StoredUnit<'a>>,
    head: Option<String>,
    head_at: Option<&'a RawValue>,
    #[serde(default)]
    landmark_labels: BTreeMap<String, String>,
    #[serde(default)]
    sprite: StoredNotes<'a>,
    #[serde(default)]
    materials: Vec<StoredMaterial<'a>>,
    mesh: Option<StoredMesh<'a>>,
    clips: Option<StoredClips<'a>>,
    #[serde(default)]
    wears: Vec<&'a RawValue>,
    worn: Option<StoredWorn<'a>>,
    hands: Option<Vec<Hand>>,
    herd: Option<StoredHerd<'a>>,
}

#[derive(Deserialize)]
#[serde(rename = "Unit", deny_unknown_fields)]
struct StoredUnit<'a> {
    name: String,
    #[serde(borrow)]
    metres: &'a RawValue,
}

#[derive(Default, Deserialize)]
#[serde(rename = "View", deny_unknown_fields)]
struct StoredView<'a> {
    #[serde(borrow)]
    yaw_deg: Option<&'a RawValue>,
    pitch_deg: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(rename = "Group", deny_unknown_fields)]
struct StoredGroup<'a> {
    label: String,
    #[serde(default)]
    tab: String,
    #[serde(default)]
    by_hand: bool,
    when: Option<&'a RawValue>,
    unless: Option<&'a RawValue>,
    #[serde(borrow)]
    knobs: Vec<StoredKnob<'a>>,
}

/// Declares the kinds with the fields that they all share. Serde's `flatten` would lose the
/// places of errors.
macro_rules! stored_knobs {
    ($($kind:ident { $($field:ident: $type:ty),* }),*) => {
        #[derive(Deserialize)]
        #[serde(rename = "Knob", deny_unknown_fields)]
        enum StoredKnob<'a> {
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
            fn shared(&self) -> Shared<'_> {
                match self {
                    $(Self::$kind { name, default, label, help, formerly, when, unless, .. })|* => {
                        Shared { name, default, label, help, formerly, when: *when, unless: *unless }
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
    Curve { min: &'a RawValue, max: &'a RawValue, unit: Option<String>, placed: Option<Placed> }
}

struct Shared<'a> {
    name: &'a RawValue,
    default: &'a RawValue,
    label: &'a Option<String>,
    help: &'a Option<String>,
    formerly: &'a Vec<String>,
    when: Option<&'a RawValue>,
    unless: Option<&'a RawValue>,
}

impl KnobFile {
    pub fn parse(text: &TextFile) -> Fallible<Self> {
        let file = RonFile(text);
        let stored: StoredFile = file.root(VERSION)?;
        if stored.groups.iter().map(|group| group.knobs.len()).sum::<usize>() > limits::KNOBS {
            return Err(text.whole().error(too_many_knobs()));
        }
        let places = &Places::new(file);
        let mention = |raw| {
            Ok(Mention { name: file.parse(raw)?, place: places.of(raw), range: file.range(raw) })
        };
        let float = |raw: Option<&RawValue>, read: fn(RonFile, &RawValue) -> Fallible<f64>| {
            raw.map(|raw| read(file, raw).map(|number| number as f32)).transpose()
        };
        let unit = |StoredUnit { name, metres }| {
            quantity(places, metres).map(|metres| Unit { name, metres })
        };
        let knobs = stored
            .groups
            .iter()
            .flat_map(|group| group.knobs.iter().map(|knob| declaration(places, knob, group)));
        Ok(Self {
            version_end: file.range(stored.version).end,
            extends: stored.extends.map(mention).transpose()?,
            includes: stored.includes.iter().copied().map(mention).collect::<Fallible<_>>()?,
            mesh: stored.mesh.map(|mesh| MeshNotes::read(places, mesh)).transpose()?,
            clips: stored.clips.map(|clips| ClipNotes::read(places, clips)).transpose()?,
            wears: stored
                .wears
                .iter()
                .map(|raw| Ok((file.parse(raw)?, places.of(raw))))
                .collect::<Fallible<_>>()?,
            worn: stored.worn.map(|worn| WornNotes::read(places, worn)).transpose()?,
            hands: stored.hands,
            herd: stored.herd.map(|herd| HerdNotes::read(places, herd)).transpose()?,
            sources: stored.sources.iter().copied().map(mention).collect::<Fallible<_>>()?,
            knobs: knobs.collect::<Fallible<_>>()?,
            defaults: Setting::read_map(places, stored.defaults)?,
            defaults_range: stored.defaults.map(|raw| file.range(raw)),
            yaw_deg: float(stored.view.yaw_deg, number)?,
            pitch_deg: float(stored.view.pitch_deg, number)?,
            occlusion_reach_m: float(stored.occlusion_reach_m, positive)?,
            cycle_s: stored.cycle_s.map(|raw| quantity(places, raw)).transpose()?,
            unit: stored.unit.map(unit).transpose()?,
            head: stored.head,
            head_at: stored.head_at.map(|raw| point(file, raw)).transpose()?,
            landmark_labels: stored.landmark_labels,
            sprite: SpriteNotes::read(places, stored.sprite)?,
            materials: Material::read_all(file, stored.materials)?,
            title: stored.title.map(mention).transpose()?,
        })
    }
}

pub fn too_many_knobs() -> String {
    format!("A figure may have at most {} knobs.", limits::KNOBS)
}

fn declaration(places: &Places, stored: &StoredKnob, group: &StoredGroup) -> Fallible<Declaration> {
    let (file, shared) = (places.file, stored.shared());
    let name = name::clean(&file.parse::<String>(shared.name)?);
    let kind = kind(file, stored)?;
    let default = kind.accept(&Value::read(file, shared.default)?).map_err(|cause| {
        file.place(shared.default).error(format!("The default of `{name}`: {cause}."))
    })?;
    let knob = Knob {
        label: shared.label.clone().unwrap_or_else(|| name::label(&name)),
        help: shared.help.clone().unwrap_or_default(),
        group: group.label.clone(),
        tab: group.tab.clone(),
        is_by_hand: group.by_hand,
        conditions: [
            Condition::read_all(places, group.when, group.unless)?,
            Condition::read_all(places, shared.when, shared.unless)?,
        ]
        .concat(),
        formerly: shared.formerly.clone(),
        declared: places.of(shared.name),
        name,
        kind,
        default,
    };
    for generated in knob.wgsl_names() {
        if let Some(objection) = name::objection(&generated) {
            let message = format!("A knob cannot use the name `{generated}`: {objection}.");
            return Err(knob.declared.error(message));
        }
    }
    Ok(Declaration { knob, default_range: file.range(shared.default) })
}

fn kind(file: RonFile, stored: &StoredKnob) -> Fallible<Kind> {
    let span = |raw_min, raw_max| {
        let (min, max) = (number(file, raw_min)?, number(file, raw_max)?);
        if min > max {
            let message = format!("`min` ({min}) is above `max` ({max}).");
            return Err(file.place(raw_min).error(message));
        }
        Ok(Span { min, max })
    };
    Ok(match stored {
        StoredKnob::Number { min, max, step, unit, .. } => Kind::Number {
            span: span(min, max)?,
            step: step.map(|raw| positive(file, raw)).transpose()?,
            unit: unit.clone().unwrap_or_default(),
        },
        StoredKnob::Integer { min, max, .. } => {
            let kind = Kind::Integer { span: span(min, max)? };
            for end in [min, max] {
                let blame = |cause| file.place(end).error(format!("An integer's range: {cause}."));
                kind.accept(&Value::read(file, end)?).map_err(blame)?;
            }
            kind
        }
        StoredKnob::Curve { min, max, unit, placed, .. } => Kind::Curve {
            span: span(min, max)?,
            unit: unit.clone().unwrap_or_default(),
            placed: placed.clone(),
        },
        StoredKnob::Toggle { .. } => Kind::Toggle,
        StoredKnob::Color { .. } => Kind::Color,
        StoredKnob::Choice { options: raw, .. } => {
            let written: Vec<String> = file.parse(raw)?;
            if written.is_empty() {
                return Err(file.place(raw).error("A choice needs at least one option."));
            }
            let mut seen = HashSet::new();
            if let Some(option) = written.iter().find(|option| !seen.insert(name::plainest(option)))
            {
                return Err(file.place(raw).error(format!("`{option}` is listed twice.")));
            }
            Kind::Choice { options: written.iter().map(|option| name::clean(option)).collect() }
        }
    })
}
