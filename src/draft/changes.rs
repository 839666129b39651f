//! What differs between two drafts, and the drafts in between.

use super::Draft;
use crate::knob::{self, Value, Values};

/// A side that lacks the knob has `None`. A part is one too: its name ends in `@`, and its value is its place.
#[derive(Clone, Debug, PartialEq)]
pub struct KnobChange {
    pub name: String,
    pub label: String,
    pub before: Option<Value>,
    pub after: Option<Value>,
}

impl std::fmt::Display for KnobChange {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let label = &self.label;
        match (&self.before, &self.after) {
            (Some(Value::Curve(_)), Some(Value::Curve(_))) => write!(f, "{label}: reshaped"),
            (Some(before), Some(after)) => {
                write!(f, "{label}: {} to {}", before.plain(), after.plain())
            }
            (None, _) => write!(f, "{label}: new"),
            (_, None) => write!(f, "{label}: gone"),
        }
    }
}

pub fn knob_changes(before: &Draft, after: &Draft) -> Vec<KnobChange> {
    let change = |knob: &knob::Knob, before: Option<&Value>, after: Option<&Value>| KnobChange {
        name: knob.name.clone(),
        label: if knob.name.contains('.') {
            format!("{}, {}", knob.group, knob.label.to_lowercase())
        } else {
            knob.label.clone()
        },
        before: before.cloned(),
        after: after.cloned(),
    };
    let mut changes: Vec<_> =
        after.knobs().map(|(knob, value)| change(knob, None, Some(value))).collect();
    for (knob, value) in before.knobs() {
        match knob::find(&after.figure.knobs, &knob.name) {
            Some(index) => changes[index].before = Some(value.clone()),
            None => changes.push(change(knob, Some(value), None)),
        }
    }
    // A part that only one side wears is one change, and not one for each of its knobs.
    let is_on_both = |change: &KnobChange| change.before.is_some() && change.after.is_some();
    changes.retain(|change| {
        change.before != change.after && (is_on_both(change) || !change.name.contains('.'))
    });
    let parts =
        [after, before].into_iter().flat_map(|draft| draft.figure.outfit.pieces.iter().skip(1));
    let labels =
        indexmap::IndexMap::<_, _>::from_iter(parts.map(|piece| (&piece.name, &piece.label)));
    for (name, label) in labels {
        let [before, after] = [before, after].map(|draft| {
            let piece = draft.figure.outfit.pieces.iter().find(|piece| piece.name == *name)?;
            Some(Value::Text(piece.at.clone()))
        });
        changes.extend((before != after).then(|| KnobChange {
            name: format!("{name}@"),
            label: label.clone(),
            before,
            after,
        }));
    }
    changes
}

/// The paths of the sources whose text differs.
pub fn source_changes(before: &Draft, after: &Draft) -> Vec<String> {
    let (old, new) = (&before.figure.sources, &after.figure.sources);
    // A part brings its sources with it.
    let is_of_both = |path: &&_| {
        let is_a_parts = |draft: &Draft| {
            draft.figure.outfit.pieces.first().is_some_and(|own| !own.source_keys.contains(path))
        };
        (old.contains_key(*path) || !is_a_parts(after))
            && (new.contains_key(*path) || !is_a_parts(before))
    };
    let paths =
        new.keys().chain(old.keys().filter(|path| !new.contains_key(*path))).filter(is_of_both);
    let differs = |path: &&_| {
        let [old, new] = [old, new].map(|side| side.get(*path).map(|source| &source.file.text));
        old != new
    };
    paths.filter(differs).map(ToString::to_string).collect()
}

/// The after's sources, with each knob `share` of the way from its value in the before.
pub fn blend(before: &Draft, after: &Draft, share: f32) -> Draft {
    let mut values = after.values();
    for change in knob_changes(before, after) {
        if let (Some(from), Some(to)) = (change.before, change.after) {
            values.insert(change.name, from.blended(&to, share));
        }
    }
    Draft::new(&after.figure, &values)
}

/// `values`, with each that `turned` has changed from `draft`.
pub fn adopted(values: &Values, draft: &Draft, turned: &Draft) -> Values {
    let mut values = values.clone();
    for ((knob, old), (_, new)) in draft.knobs().zip(turned.knobs()) {
        if old != new {
            draft.figure.set(&mut values, &knob.name, Some(new.clone()));
        }
    }
    values
}
