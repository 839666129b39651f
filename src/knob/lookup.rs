//! Finds the knob that a user means by a name.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::{Knob, name};

/// An index for finding many names among the same knobs. An exact name wins over a loose spelling, a
/// current name over a former one, and an earlier knob over a later one.
pub struct KnobIndex<'a> {
    knobs: &'a [Knob],
    exact: HashMap<&'a str, usize>,
    by_spelling: OnceCell<HashMap<String, usize>>,
}

impl<'a> KnobIndex<'a> {
    pub fn new(knobs: &'a [Knob]) -> Self {
        let names = knobs.iter().enumerate().map(|(index, knob)| (knob.name.as_str(), index));
        Self { knobs, exact: names.rev().collect(), by_spelling: OnceCell::new() }
    }

    /// Returns the position of the knob that `written` names.
    pub fn find(&self, written: &str) -> Option<usize> {
        let spellings = || {
            let names = names_by_rank(self.knobs).rev();
            names.map(|(name, index)| (name::canonical(name), index)).collect()
        };
        let loosely = || self.by_spelling.get_or_init(spellings).get(&name::canonical(written));
        self.exact.get(written).or_else(loosely).copied()
    }
}

/// Finds a single name by the rules of [`KnobIndex`], without the cost of building one.
pub fn find(knobs: &[Knob], written: &str) -> Option<usize> {
    let loosely = || Some(names_by_rank(knobs).find(|(name, _)| name::same(name, written))?.1);
    knobs.iter().position(|knob| knob.name == written).or_else(loosely)
}

/// Lists every current name and then every former one, each with its knob's position.
fn names_by_rank(knobs: &[Knob]) -> impl DoubleEndedIterator<Item = (&String, usize)> {
    let indexed = || knobs.iter().enumerate();
    let former =
        indexed().flat_map(|(index, knob)| knob.formerly.iter().map(move |name| (name, index)));
    indexed().map(|(index, knob)| (&knob.name, index)).chain(former)
}
