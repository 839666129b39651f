//! Checks the declaration of one knob in a knob file.

use std::collections::HashSet;
use std::ops::Range;

use super::quantity::{number, positive};
use super::stored::{StoredGroup, StoredKnob};
use super::{Condition, Knob, KnobEntry, KnobKind, Span, Value, name};
use crate::diagnostic::Fallible;
use crate::ron_file::{PlaceFinder, RonFile};

pub struct KnobDeclaration {
    pub knob: Knob,
    /// The bytes of the file's text that hold the default, for writing a new default in place.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub default_range: Range<usize>,
}

impl KnobDeclaration {
    pub(super) fn read(
        places: &PlaceFinder,
        stored: &StoredKnob,
        group: &StoredGroup,
    ) -> Fallible<Self> {
        let (file, common) = (places.file, stored.common());
        let name = name::clean(&file.parse::<String>(common.name)?);
        let kind = read_kind(file, stored)?;
        let default = kind.accept(&Value::read(file, common.default)?).map_err(|cause| {
            file.place(common.default).error(format!("The default of `{name}`: {cause}."))
        })?;
        let mut knob = Knob {
            help: common.help.clone().unwrap_or_default(),
            group: group.label.clone(),
            tab: group.tab.clone(),
            is_by_hand: group.by_hand,
            formerly: common.formerly.clone(),
            ..Knob::new(name, kind, default, places.place(common.name))
        };
        knob.label = common.label.clone().unwrap_or(knob.label);
        for (map, must_match) in
            [(group.when, true), (group.unless, false), (common.when, true), (common.unless, false)]
        {
            let entries = KnobEntry::read_map(places, map)?.into_iter();
            knob.conditions.extend(entries.map(|other| Condition { other, must_match }));
        }
        for generated in knob.wgsl_names() {
            if let Some(reason) = name::why_invalid(&generated) {
                let message = format!("A knob cannot use the name `{generated}`: {reason}.");
                return Err(knob.declared.error(message));
            }
        }
        Ok(Self { knob, default_range: file.range(common.default) })
    }
}

fn read_kind(file: RonFile, stored: &StoredKnob) -> Fallible<KnobKind> {
    let span = |raw_min, raw_max| {
        let (min, max) = (number(file, raw_min)?, number(file, raw_max)?);
        if min > max {
            let message = format!("`min` ({min}) is above `max` ({max}).");
            return Err(file.place(raw_min).error(message));
        }
        Ok(Span { min, max })
    };
    Ok(match stored {
        StoredKnob::Number { min, max, step, unit, .. } => KnobKind::Number {
            span: span(min, max)?,
            step: step.map(|raw| positive(file, raw)).transpose()?,
            unit: unit.clone().unwrap_or_default(),
        },
        StoredKnob::Integer { min, max, .. } => {
            let kind = KnobKind::Integer { span: span(min, max)? };
            for end in [min, max] {
                let blame = |cause| file.place(end).error(format!("An integer's range: {cause}."));
                kind.accept(&Value::read(file, end)?).map_err(blame)?;
            }
            kind
        }
        StoredKnob::Curve { min, max, unit, placed, .. } => KnobKind::Curve {
            span: span(min, max)?,
            unit: unit.clone().unwrap_or_default(),
            placed: placed.clone(),
        },
        StoredKnob::Toggle { .. } => KnobKind::Toggle,
        StoredKnob::Color { .. } => KnobKind::Color,
        StoredKnob::Choice { options: raw, .. } => {
            let written: Vec<String> = file.parse(raw)?;
            if written.is_empty() {
                return Err(file.place(raw).error("A choice needs at least one option."));
            }
            let mut seen = HashSet::new();
            if let Some(option) =
                written.iter().find(|option| !seen.insert(name::canonical(option)))
            {
                return Err(file.place(raw).error(format!("`{option}` is listed twice.")));
            }
            KnobKind::Choice { options: written.iter().map(|option| name::clean(option)).collect() }
        }
    })
}
