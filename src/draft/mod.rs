//! A figure together with a value for each knob, which is everything that decides what is drawn.
//!
//! A [`Figure`] is a definition: its knobs, the texts of its shader sources, and its settings. A
//! [`Draft`] adds the values. It is plain, comparable data and is cheap to copy, so undo, saving,
//! caching and *takes* (the named snapshots in an artist's session) all keep copies of it.
//!
//! A figure is made in four stages:
//!
//! 1. `loading` reads its knob file, and those that it extends and includes, through [`FigureFiles`].
//!    `missing_names` adds the library's files that its sources call. `clip_files` adds its keyed clips, and `playing` says what they do to a draft.
//! 2. `checks` verifies the names by which those files refer to each other's knobs.
//! 3. `outfit` puts on its *parts*, which are other figures, such as a helmet. The figure that wears
//!    them is the *wearer*, and the wearer and each part are the *pieces* of the dressed figure.
//!    A part's *place* is the socket, bone or landmark that it is worn on, and `nudges` gives it
//!    knobs to adjust it there. (The type `Place` is unrelated: it is a position in a file.)
//! 4. `shapes` adds the shapes that were made by hand, with a knob for each of their numbers.
//!
//! `built_in` and `frozen` supply files from the program itself and from a session. `changes`
//! compares two drafts.

pub mod built_in;
pub mod changes;
mod checks;
mod clip_files;
mod figure;
mod files;
mod frozen;
mod loading;
mod missing_names;
mod nudges;
pub mod outfit;
mod playing;
mod shapes;
mod source_path;
mod taken_names;

use std::collections::HashSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Fallible};
use crate::knob::{self, Condition, Knob, KnobEntry, KnobIndex, Value, Values};
pub use figure::{Figure, FigureKind, FigureShape, Piece, PieceSet, Requester, UnlistedFunction};
pub use files::{FigureFile, FigureFiles, FileOrigin};
pub use frozen::FrozenFiles;
pub use missing_names::{is_for_fitting, library_names};
#[cfg(feature = "cli")]
pub use shapes::SHAPES_TAB;
pub use source_path::SourcePath;

/// After this many warnings about one file, an unknown name gets no "Did you mean", because each
/// suggestion compares the name with that of every knob.
const MOST_SUGGESTIONS: usize = 100;

/// A figure with a value for each of its knobs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Draft {
    pub figure: Arc<Figure>,
    /// The value of each of the figure's knobs, in their order and in canonical form.
    values: Arc<Vec<Value>>,
}

impl PartialEq for Draft {
    fn eq(&self, other: &Self) -> bool {
        self.values == other.values
            && (Arc::ptr_eq(&self.figure, &other.figure) || self.figure == other.figure)
    }
}

impl Draft {
    /// Matches `values` to knobs by name. A knob with no value that fits it takes its default.
    pub fn new(figure: &Arc<Figure>, values: &Values) -> Self {
        let mut given: Vec<_> = figure.knobs.iter().map(|knob| values.get(&knob.name)).collect();
        if given.iter().flatten().count() < values.len() {
            let lookup = KnobIndex::new(&figure.knobs);
            for (index, value) in
                values.iter().filter_map(|(name, value)| Some((lookup.find(name)?, value)))
            {
                given[index].get_or_insert(value);
            }
        }
        let resolve = |(knob, given): (&Knob, Option<&Value>)| {
            let accepted = given.and_then(|value| knob.kind.accept(value).ok());
            accepted.unwrap_or_else(|| knob.default.clone())
        };
        let values = figure.knobs.iter().zip(given).map(resolve).collect();
        Self { figure: figure.clone(), values: Arc::new(values) }
    }

    /// Splits the draft, so that the figure can be sent to another process once and its values often.
    pub fn into_parts(self) -> (Arc<Figure>, Arc<Vec<Value>>) {
        (self.figure, self.values)
    }

    /// Rejoins what [`Self::into_parts`] has split. Neither has anything to do with worn parts.
    pub fn from_parts(figure: Arc<Figure>, values: Arc<Vec<Value>>) -> Self {
        Self { figure, values }
    }

    pub fn knobs(&self) -> impl Iterator<Item = (&Knob, &Value)> {
        self.figure.knobs.iter().zip(self.values.iter())
    }

    pub fn value(&self, name: &str) -> Option<&Value> {
        self.knobs().find(|(knob, _)| knob.name == name).map(|(_, value)| value)
    }

    pub fn knob(&self, index: usize) -> (&Knob, &Value) {
        (&self.figure.knobs[index], &self.values[index])
    }

    /// Whether the studio should show `knob`: no part overrides it, and all of its conditions hold.
    pub fn shows(&self, knob: &Knob) -> bool {
        let overrides = &self.figure.outfit.overrides;
        let holds = |Condition { other, must_match }: &Condition| {
            knob::find(&self.figure.knobs, &other.name).is_none_or(|index| {
                let (knob, own) = self.knob(index);
                let overriding = overrides.iter().rfind(|(overridden, _)| *overridden == index);
                let value = overriding.map_or(own, |(_, value)| value);
                knob.is_same_value(value, &other.value) == *must_match
            })
        };
        overrides.iter().all(|(index, _)| self.figure.knobs[*index].name != knob.name)
            && knob.conditions.iter().all(holds)
    }

    /// Returns a copy in which one knob has another value, which must be in canonical form.
    pub fn with(&self, index: usize, value: Value) -> Self {
        let mut changed = self.clone();
        Arc::make_mut(&mut changed.values)[index] = value;
        changed
    }

    /// Returns the draft as a program sees it: the knobs that parts override have the parts' values, and
    /// keyed clips stand in place of their names.
    pub fn with_overrides(&self) -> Self {
        let overrides = self.figure.outfit.overrides.iter();
        let set = |draft: Self, (index, value): &(usize, Value)| draft.with(*index, value.clone());
        overrides.fold(self.clone(), set).holding_its_clips()
    }

    /// Returns one piece as a draft of its own. A figure that wears nothing is its own piece 0.
    pub fn piece(&self, index: usize) -> Self {
        let Some(Piece { figure, first_knob, .. }) = self.figure.outfit.pieces.get(index) else {
            return self.clone();
        };
        let values = self.values[*first_knob..][..figure.knobs.len()].to_vec();
        Self { figure: figure.clone(), values: values.into() }
    }

    /// Returns a copy in which only these pieces are drawn, where they sit on the figure.
    pub fn showing_only(&self, pieces: impl IntoIterator<Item = usize>) -> Self {
        let mut alone = self.clone();
        Arc::make_mut(&mut alone.figure).outfit.isolated = Some(pieces.into_iter().collect());
        alone
    }

    /// Undoes [`Self::showing_only`].
    pub fn showing_all(&self) -> Self {
        let mut whole = self.clone();
        Arc::make_mut(&mut whole.figure).outfit.isolated = None;
        whole
    }

    /// Gives the knobs of one piece the values that they have in `own`, a draft of that piece alone.
    pub fn with_piece(mut self, index: usize, own: &Self) -> Self {
        let first = self.figure.outfit.pieces.get(index).map_or(0, |piece| piece.first_knob);
        if self.values[first..][..own.values.len()] != own.values[..] {
            Arc::make_mut(&mut self.values)[first..][..own.values.len()]
                .clone_from_slice(&own.values);
        }
        self
    }

    /// Returns every knob's value under the knob's current name, but for those that follow their defaults.
    pub fn values(&self) -> Values {
        let stated =
            self.knobs().filter(|(knob, value)| !knob.follows_default || **value != knob.default);
        stated.map(|(knob, value)| (knob.name.clone(), value.clone())).collect()
    }

    /// Returns every knob's value, and also each value in `given` that the figure does not use, so
    /// that saving loses nothing.
    pub fn values_keeping_unused(&self, given: &Values) -> Values {
        let (mut values, lookup) = (self.values(), KnobIndex::new(&self.figure.knobs));
        for (name, value) in given {
            let knob = lookup.find(name).map(|index| &self.figure.knobs[index]);
            if !knob.is_some_and(|knob| {
                knob.is_same_value(values.get(&knob.name).unwrap_or(&knob.default), value)
            }) {
                values.insert(name.clone(), value.clone());
            }
        }
        values
    }
}

impl Figure {
    /// Sets the knob `name` in `values`, or with `None` resets it. Entries that spell the same knob
    /// in another way, or by a former name, are removed.
    pub fn set(&self, values: &mut Values, name: &str, value: Option<Value>) {
        let lookup = KnobIndex::new(&self.knobs);
        let index = lookup.find(name);
        values.retain(|written, _| {
            let is_alias = index.is_some() && lookup.find(written) == index;
            if written == name { value.is_some() } else { !is_alias }
        });
        values.extend(value.map(|value| (name.to_owned(), value)));
    }

    /// Returns a warning if a value names no knob, does not suit its knob, or is out of range.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn notice(&self, name: &str, value: &Value) -> Option<String> {
        match knob::find(&self.knobs, name) {
            Some(index) => unsuitable_value_notice(&self.knobs[index], name, value),
            None => Some(unknown_knob_notice(&self.knobs, name)),
        }
    }

    /// Returns the warnings about the knob values that a file gives.
    pub fn warnings_for(&self, entries: &[KnobEntry]) -> Vec<Diagnostic> {
        let lookup = KnobIndex::new(&self.knobs);
        let written: HashSet<&String> = entries.iter().map(|entry| &entry.name).collect();
        let mut warnings = Vec::new();
        for KnobEntry { name, value, place, .. } in entries {
            let notice = match lookup.find(name).map(|index| &self.knobs[index]) {
                Some(knob) if knob.name != *name && written.contains(&knob.name) => {
                    Some(format!("`{name}` is another name for `{}`, which wins.", knob.name))
                }
                Some(knob) => unsuitable_value_notice(knob, name, value),
                None if warnings.len() >= MOST_SUGGESTIONS => Some(unknown_knob_notice(&[], name)),
                None => Some(unknown_knob_notice(&self.knobs, name)),
            };
            warnings.extend(notice.map(|notice| place.warning(notice)));
        }
        warnings
    }

    /// Reads what a user typed for the knob that they call `name`.
    pub fn parse_typed(&self, name: &str, typed: &str) -> Fallible<(&Knob, Value)> {
        let index = knob::find(&self.knobs, name)
            .ok_or_else(|| Diagnostic::error(knob::no_such_knob(&self.knobs, name)))?;
        let knob = &self.knobs[index];
        let value = knob.kind.parse_typed(typed);
        let refused = self.refused_clips.iter().find(|(name, _)| knob::name::same(name, typed));
        if let Some((_, error)) = refused.filter(|_| value.is_err()) {
            return Err(error.clone());
        }
        Ok((knob, value.map_err(|cause| Diagnostic::error(format!("`{}`: {cause}.", knob.name)))?))
    }
}

fn unknown_knob_notice(candidates: &[Knob], name: &str) -> String {
    format!("{} Its value is kept.", knob::no_such_knob(candidates, name))
}

fn unsuitable_value_notice(knob: &Knob, name: &str, value: &Value) -> Option<String> {
    let refusal =
        |cause| format!("`{name}`: {cause}. The default is drawn, and the value is kept.");
    knob.kind.accept(value).map_or_else(|cause| Some(refusal(cause)), |fit| knob.range_notice(&fit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn removing_one_value_that_has_no_knob_keeps_the_others() {
        let mut values = Values::from(["a", "b"].map(|name| (name.into(), Value::Integer(1))));
        Figure::default().set(&mut values, "a", None);
        assert_eq!(Vec::from_iter(values.keys()), ["b"]);
    }
}
