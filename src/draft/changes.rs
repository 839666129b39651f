//! Finds the differences between two drafts, and interpolates between them.

use super::{Draft, FigureShape};
use crate::knob::{self, Value, Values};

/// One difference between two drafts: a knob's value, or whether and where a part is worn.
#[derive(Clone, Debug, PartialEq)]
pub struct KnobChange {
    pub target: ChangeTarget,
    pub label: String,
    /// The knob's value, or the name of the part's place. It is `None` on a side that lacks the knob
    /// or the part.
    pub before: Option<Value>,
    pub after: Option<Value>,
}

/// The name of what has changed. Its `Display` form is the `name` in the command line's JSON.
#[derive(Clone, Debug, PartialEq, strum::Display)]
pub enum ChangeTarget {
    #[strum(to_string = "{0}")]
    Knob(String),
    #[strum(to_string = "{0}@")]
    Part(String),
    #[strum(to_string = "{0}.")]
    Shape(String),
}

impl std::fmt::Display for KnobChange {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let label = &self.label;
        match (&self.before, &self.after) {
            (Some(Value::Curve(_)), Some(Value::Curve(_))) => write!(f, "{label}: reshaped"),
            (Some(Value::Clip(old)), Some(Value::Clip(new))) if old.name == new.name => {
                write!(f, "{label}: edited further")
            }
            (_, Some(Value::Toggle(is_on))) if self.before.is_some() => {
                write!(f, "{label}: switched {}", if *is_on { "on" } else { "off" })
            }
            (Some(before), Some(after)) => {
                write!(f, "{label}: {} to {}", before.label(), after.label())
            }
            (None, _) => write!(f, "{label}: added"),
            (_, None) => write!(f, "{label}: removed"),
        }
    }
}

/// Lists the knobs that differ, and then the parts and the shapes that were put on, taken off or moved.
pub fn knob_changes(before: &Draft, after: &Draft) -> Vec<KnobChange> {
    let mut pairs = Vec::from_iter(after.knobs().map(|(knob, value)| (knob, None, Some(value))));
    let lookup = knob::KnobIndex::new(&after.figure.knobs);
    for (knob, value) in before.knobs() {
        match lookup.find(&knob.name) {
            Some(index) => pairs[index].1 = Some(value),
            None => pairs.push((knob, Some(value), None)),
        }
    }
    // A part that only one side wears is one change, and not one for each of its knobs.
    pairs.retain(|(knob, old, new)| old != new && (knob.part.is_none() || old.and(*new).is_some()));
    let mut changes = Vec::from_iter(pairs.into_iter().map(|(knob, old, new)| KnobChange {
        target: ChangeTarget::Knob(knob.name.clone()),
        label: match knob.part {
            Some(_) => format!("{}, {}", knob.group, knob.label.to_lowercase()),
            None => knob.label.clone(),
        },
        before: old.cloned(),
        after: new.cloned(),
    }));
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
            target: ChangeTarget::Part(name.clone()),
            label: label.clone(),
            before,
            after,
        }));
    }
    changes.extend(shape_changes(before, after));
    changes
}

/// Lists the shapes that were added or removed, or that differ in what no knob holds.
fn shape_changes(before: &Draft, after: &Draft) -> impl Iterator<Item = KnobChange> {
    let described = |FigureShape { shape, .. }: &FigureShape| {
        let mut words = format!("{} {}", <&str>::from(shape.does), <&str>::from(shape.kind));
        words.extend(
            (shape.pattern != Default::default())
                .then(|| format!(" of {}", <&str>::from(shape.pattern))),
        );
        words += &format!(" on {}", shape.on);
        words.extend(
            [(shape.is_mirrored, ", mirrored"), (shape.is_hidden, ", hidden")]
                .into_iter()
                .filter(|it| it.0)
                .map(|it| it.1),
        );
        (shape.name.clone(), Value::Text(words))
    };
    let [old, new]: [indexmap::IndexMap<_, _>; 2] =
        [before, after].map(|it| it.figure.outfit.shapes.iter().map(described).collect());
    let names = indexmap::IndexSet::<String>::from_iter(new.keys().chain(old.keys()).cloned());
    names.into_iter().filter_map(move |name| {
        let (before, after, label) =
            (old.get(&name).cloned(), new.get(&name).cloned(), knob::name::label(&name));
        (before != after).then_some(KnobChange {
            target: ChangeTarget::Shape(name),
            label,
            before,
            after,
        })
    })
}

/// Returns the paths of the sources whose text differs, and that of the playing clip if it does.
pub fn source_changes(before: &Draft, after: &Draft) -> Vec<String> {
    let (old, new) = (&before.figure.sources, &after.figure.sources);
    // The sources of a part that only one side wears are not listed as changes.
    let is_comparable = |path: &&_| {
        let is_only_in_a_part = |draft: &Draft| {
            draft.figure.outfit.pieces.first().is_some_and(|own| !own.source_keys.contains(path))
        };
        (old.contains_key(*path) || !is_only_in_a_part(after))
            && (new.contains_key(*path) || !is_only_in_a_part(before))
    };
    let paths =
        new.keys().chain(old.keys().filter(|path| !new.contains_key(*path))).filter(is_comparable);
    let differs = |path: &&_| {
        let [old, new] = [old, new].map(|side| side.get(*path).map(|source| &source.file.text));
        old != new
    };
    let clips = before.keyed_clip().zip(after.keyed_clip());
    let clip = clips.filter(|(old, new)| old != new && before.clip_value() == after.clip_value());
    let clip = clip.map(|(_, new)| format!("clips/{}.ron", new.name));
    paths.filter(differs).map(ToString::to_string).chain(clip).collect()
}

/// Returns the figure of `after`, with each knob `share` of the way from `before` to `after`.
#[cfg_attr(not(feature = "window"), expect(dead_code))]
pub fn blend(before: &Draft, after: &Draft, share: f32) -> Draft {
    let mut values = after.values();
    for change in knob_changes(before, after) {
        if let (ChangeTarget::Knob(name), Some(from), Some(to)) =
            (change.target, change.before, change.after)
        {
            values.insert(name, from.blended(&to, share));
        }
    }
    Draft::new(&after.figure, &values)
}

/// Returns `values`, with `changed`'s value for each knob in which it differs from `draft`.
pub fn apply_changes(values: &Values, draft: &Draft, changed: &Draft) -> Values {
    let mut values = values.clone();
    for ((knob, old), (_, new)) in draft.knobs().zip(changed.knobs()) {
        if old != new {
            draft.figure.set(&mut values, &knob.name, Some(new.clone()));
        }
    }
    values
}
