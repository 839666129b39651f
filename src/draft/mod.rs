//! A figure with a value for each knob: everything that decides what is drawn.
//!
//! A draft is plain, comparable data, and cheap to copy. Undo, takes, saving and caching are all
//! copies of it.

pub mod built_in;
pub mod changes;
mod figure;
mod frozen;
pub mod outfit;
mod source_path;

use std::collections::HashSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Fallible};
use crate::knob::{self, Knob, Lookup, Setting, Value, Values};
pub use figure::{Asker, Figure, FigureFile, Files, Origin, Piece};
pub use frozen::FrozenFiles;
pub use source_path::SourcePath;

/// How many of a file's warnings suggest a knob. Each suggestion weighs every knob's name.
const MOST_SUGGESTIONS: usize = 100;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Draft {
    pub figure: Arc<Figure>,
    /// One for each of the figure's knobs, in their order, in that knob's own form.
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
            let lookup = Lookup::new(&figure.knobs);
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

    /// For sending a figure once, and its values often.
    pub fn into_parts(self) -> (Arc<Figure>, Arc<Vec<Value>>) {
        (self.figure, self.values)
    }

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

    /// Whether the other knobs have the values for which this one is shown, as the parts hold them.
    pub fn shows(&self, knob: &Knob) -> bool {
        let is_held = |(index, _): &(usize, Value)| self.figure.knobs[*index].name == knob.name;
        !self.figure.outfit.held.iter().any(is_held)
            && knob.conditions.iter().all(|condition| {
                knob::find(&self.figure.knobs, &condition.knob).is_none_or(|index| {
                    let (other, own) = self.knob(index);
                    let held = self.figure.outfit.held.iter().rfind(|(held, _)| *held == index);
                    let value = held.map_or(own, |(_, value)| value);
                    let matches =
                        other.kind.accept(&condition.value).is_ok_and(|own| own == *value);
                    matches == condition.must_match
                })
            })
    }

    /// The same, with one knob turned to a value of its own form.
    pub fn with(&self, index: usize, value: Value) -> Self {
        let mut turned = self.clone();
        Arc::make_mut(&mut turned.values)[index] = value;
        turned
    }

    /// The same, with the knobs that parts hold at their values.
    pub fn as_worn(&self) -> Self {
        let held = self.figure.outfit.held.iter();
        held.fold(self.clone(), |draft, (index, value)| draft.with(*index, value.clone()))
    }

    /// One figure of its outfit, alone. With no outfit, it is its own piece 0.
    pub fn piece(&self, index: usize) -> Self {
        let Some(Piece { figure, first_knob, .. }) = self.figure.outfit.pieces.get(index) else {
            return self.clone();
        };
        let values = self.values[*first_knob..][..figure.knobs.len()].to_vec();
        Self { figure: figure.clone(), values: values.into() }
    }

    /// The same outfit with only one piece drawn, in its place.
    pub fn showing_only(&self, piece: usize) -> Self {
        let mut alone = self.clone();
        Arc::make_mut(&mut alone.figure).outfit.alone = Some(piece);
        alone
    }

    pub fn showing_all(&self) -> Self {
        let mut whole = self.clone();
        Arc::make_mut(&mut whole.figure).outfit.alone = None;
        whole
    }

    /// The same, with the values of a piece's knobs from `own`.
    pub fn with_piece(mut self, index: usize, own: &Self) -> Self {
        let first = self.figure.outfit.pieces.get(index).map_or(0, |piece| piece.first_knob);
        if self.values[first..][..own.values.len()] != own.values[..] {
            Arc::make_mut(&mut self.values)[first..][..own.values.len()]
                .clone_from_slice(&own.values);
        }
        self
    }

    /// Every knob's value under its present name.
    pub fn values(&self) -> Values {
        self.knobs().map(|(knob, value)| (knob.name.clone(), value.clone())).collect()
    }

    /// Every knob's value, and whatever else `given` holds that the figure has no use for.
    pub fn values_keeping_strays(&self, given: &Values) -> Values {
        let (mut values, lookup) = (self.values(), Lookup::new(&self.figure.knobs));
        for (name, value) in given {
            let knob = lookup.find(name).map(|index| &self.figure.knobs[index]);
            let in_use = knob.is_some_and(|knob| {
                knob.kind.accept(value).is_ok_and(|value| values.get(&knob.name) == Some(&value))
            });
            if !in_use {
                values.insert(name.clone(), value.clone());
            }
        }
        values
    }
}

impl Figure {
    /// Gives the knob `name` a value, or with `None` its default, whatever `values` called it.
    pub fn set(&self, values: &mut Values, name: &str, value: Option<Value>) {
        let lookup = Lookup::new(&self.knobs);
        let index = lookup.find(name);
        values.retain(|written, _| {
            (written == name && value.is_some()) || lookup.find(written) != index
        });
        values.extend(value.map(|value| (name.to_owned(), value)));
    }

    /// What the user should know about a value that was written for this figure.
    pub fn notice(&self, name: &str, value: &Value) -> Option<String> {
        match knob::find(&self.knobs, name) {
            Some(index) => notice_of_misfit(&self.knobs[index], name, value),
            None => Some(notice_of_stray(&self.knobs, name)),
        }
    }

    pub fn warnings_for(&self, settings: &[Setting]) -> Vec<Diagnostic> {
        let lookup = Lookup::new(&self.knobs);
        let written: HashSet<&String> = settings.iter().map(|setting| &setting.name).collect();
        let mut warnings = Vec::new();
        for Setting { name, value, place, .. } in settings {
            let notice = match lookup.find(name).map(|index| &self.knobs[index]) {
                Some(knob) if knob.name != *name && written.contains(&knob.name) => {
                    Some(format!("`{name}` is another name for `{}`, which wins.", knob.name))
                }
                Some(knob) => notice_of_misfit(knob, name, value),
                None if warnings.len() >= MOST_SUGGESTIONS => Some(notice_of_stray(&[], name)),
                None => Some(notice_of_stray(&self.knobs, name)),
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
        Ok((knob, value.map_err(|cause| Diagnostic::error(format!("`{}`: {cause}.", knob.name)))?))
    }
}

fn notice_of_stray(candidates: &[Knob], name: &str) -> String {
    format!("{} Its value is kept.", knob::no_such_knob(candidates, name))
}

fn notice_of_misfit(knob: &Knob, name: &str, value: &Value) -> Option<String> {
    let refusal =
        |cause| format!("`{name}`: {cause}. The default is drawn, and the value is kept.");
    knob.kind.accept(value).map_or_else(|cause| Some(refusal(cause)), |fit| knob.range_notice(&fit))
}
