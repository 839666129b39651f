//! The checks that need a whole figure, since they look across its knob files.

use std::collections::{HashMap, HashSet};

use super::Figure;
use crate::color::Rgb;
use crate::diagnostic::Fallible;
use crate::knob::file::too_many_knobs;
use crate::knob::name::canonical;
use crate::knob::sprite::Material;
use crate::knob::{self, Condition, Knob, KnobEntry, KnobIndex, KnobKind, Value};
use crate::limits;

impl Figure {
    pub(super) fn check_knob_count(&self) -> Fallible<()> {
        if self.knobs.len() > limits::KNOBS {
            return Err(self.place().error(too_many_knobs()));
        }
        Ok(())
    }

    pub(super) fn first_curve_over_limit(&self) -> Option<&Knob> {
        self.knobs
            .iter()
            .filter(|knob| matches!(knob.kind, KnobKind::Curve { .. }))
            .nth(limits::CURVES)
    }

    /// Returns the position of the knob that `entry` names, or an error at the entry.
    pub(super) fn find_knob(&self, lookup: &KnobIndex, entry: &KnobEntry) -> Fallible<usize> {
        let unknown = || entry.place.error(knob::no_such_knob(&self.knobs, &entry.name));
        lookup.find(&entry.name).ok_or_else(unknown)
    }

    /// Checks the knobs and values that the herd, the conditions and the materials refer to, and
    /// that no WGSL name is declared twice.
    pub fn check_names(&self) -> Fallible<()> {
        let lookup = KnobIndex::new(&self.knobs);
        self.check_herd(&lookup)?;
        self.check_conditions(&lookup)?;
        self.check_materials()?;
        let mut taken: HashMap<String, &Knob> = HashMap::new();
        for knob in &self.knobs {
            for name in knob.wgsl_names() {
                if let Some(first) = taken.insert(name.clone(), knob) {
                    return Err(knob.declared.error(format!(
                        "The name `{name}` is declared twice: here, and by the knob `{}` at {}.",
                        first.name, first.declared
                    )));
                }
            }
        }
        Ok(())
    }

    fn check_value(
        &self,
        knob: usize,
        KnobEntry { name, value, place, .. }: &KnobEntry,
    ) -> Fallible<()> {
        let accepted = self.knobs[knob].kind.accept(value);
        accepted.map(drop).map_err(|cause| place.error(format!("`{name}`: {cause}.")))
    }

    fn check_herd(&self, lookup: &KnobIndex) -> Fallible<()> {
        let mut options_by_knob: HashMap<usize, HashSet<String>> = HashMap::new();
        for entry in self.settings.herd.knob_entries() {
            let index = self.find_knob(lookup, entry)?;
            // Options are looked up in a set, since searching a long list for each of many rules
            // would take quadratic time.
            if let (KnobKind::Choice { options }, Value::Text(text)) =
                (&self.knobs[index].kind, &entry.value)
            {
                let spelt = || options.iter().map(|option| canonical(option)).collect();
                if options_by_knob.entry(index).or_insert_with(spelt).contains(&canonical(text)) {
                    continue;
                }
            }
            self.check_value(index, entry)?;
        }
        Ok(())
    }

    fn check_conditions(&self, lookup: &KnobIndex) -> Fallible<()> {
        for (own, knob) in self.knobs.iter().enumerate() {
            for Condition { other, .. } in &knob.conditions {
                let index = self.find_knob(lookup, other)?;
                if index == own {
                    return Err(other.place.error(format!(
                        "`{}` would hide itself, and could not be turned back. Put `when` or \
                         `unless` on the other knobs alone.",
                        other.name
                    )));
                }
                self.check_value(index, other)?;
            }
        }
        Ok(())
    }

    fn check_materials(&self) -> Fallible<()> {
        let mut letters = HashSet::new();
        let is_color = |written: &String| {
            let is_its_knob = |knob: &Knob| knob.name == *written && knob.kind == KnobKind::Color;
            self.knobs.iter().any(is_its_knob) || written.parse::<Rgb>().is_ok()
        };
        for Material { letter, color, declared, .. } in &self.materials {
            if let Some(letter) = letter.filter(|&letter| !letters.insert(letter)) {
                return Err(declared.error(format!("Two materials have the letter `{letter}`.")));
            }
            if let Some(color) = color.as_ref().filter(|color| !is_color(color)) {
                return Err(
                    declared.error(format!("`{color}` is neither a colour nor a colour knob."))
                );
            }
        }
        Ok(())
    }
}
