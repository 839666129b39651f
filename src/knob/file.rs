//! Reads and checks one knob file.

use std::ops::Range;

use super::declaration::KnobDeclaration;
use super::sprite::Material;
use super::stored::StoredKnobFile;
use super::{FigureSettings, KnobEntry};
use crate::diagnostic::{Fallible, Place};
use crate::limits;
use crate::ron_file::{PlaceFinder, RonFile};
use crate::text::TextFile;

const VERSION: u32 = 1;

/// The contents of a knob file. The byte positions are for code that edits the file in place.
pub struct KnobFile {
    /// The position of the byte that follows the version number.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub version_end: usize,
    pub title: Option<PlacedString>,
    /// The figure from which this one inherits its knobs, sources and settings.
    pub extends: Option<PlacedString>,
    /// The figures from which this one takes knobs only.
    pub includes: Vec<PlacedString>,
    pub sources: Vec<PlacedString>,
    pub knobs: Vec<KnobDeclaration>,
    /// New defaults for knobs that other files declare.
    pub defaults: Vec<KnobEntry>,
    /// The bytes that hold the `defaults` map, if there is one.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub defaults_range: Option<Range<usize>>,
    pub materials: Vec<Material>,
    pub settings: FigureSettings,
}

/// A string in a knob file, such as the name of another file, with the place where it is written.
pub struct PlacedString {
    pub name: String,
    pub place: Place,
    pub range: Range<usize>,
}

impl KnobFile {
    /// Reads a knob file alone, so its settings lack whatever it would inherit.
    pub fn parse(text: &TextFile) -> Fallible<Self> {
        Self::parse_extending(text, |_| Ok(FigureSettings::default()))
    }

    /// Reads a knob file, and applies its settings over those that `inherited` returns for the
    /// figure that it extends.
    pub fn parse_extending(
        text: &TextFile,
        inherited: impl FnOnce(&PlacedString) -> Fallible<FigureSettings>,
    ) -> Fallible<Self> {
        let file = RonFile(text);
        let stored: StoredKnobFile = file.root(VERSION)?;
        if stored.groups.iter().map(|group| group.knobs.len()).sum::<usize>() > limits::KNOBS {
            return Err(text.whole().error(too_many_knobs()));
        }
        let places = &PlaceFinder::new(file);
        let string = |raw| {
            Ok(PlacedString {
                name: file.parse(raw)?,
                place: places.place(raw),
                range: file.range(raw),
            })
        };
        let knobs = stored.groups.iter().flat_map(|group| {
            group.knobs.iter().map(|knob| KnobDeclaration::read(places, knob, group))
        });
        let extends = stored.extends.map(string).transpose()?;
        Ok(Self {
            version_end: file.range(stored.version).end,
            title: stored.title.map(string).transpose()?,
            includes: stored.includes.iter().copied().map(string).collect::<Fallible<_>>()?,
            sources: stored.sources.iter().copied().map(string).collect::<Fallible<_>>()?,
            knobs: knobs.collect::<Fallible<_>>()?,
            defaults: KnobEntry::read_map(places, stored.defaults)?,
            defaults_range: stored.defaults.map(|raw| file.range(raw)),
            materials: Material::read_all(file, &stored.materials)?,
            settings: extends
                .as_ref()
                .map(inherited)
                .transpose()?
                .unwrap_or_default()
                .overridden(places, stored)?,
            extends,
        })
    }
}

pub fn too_many_knobs() -> String {
    format!("A figure may have at most {} knobs.", limits::KNOBS)
}
