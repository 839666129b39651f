//! Puts parts on the document's figure, and takes them off.

use std::collections::HashMap;

use super::Document;
use crate::draft::Figure;
use crate::draft::Piece;
use crate::draft::outfit::SADDLE;
use crate::knob::Value;
use crate::knob::{self, wearing::Wear};

impl Document {
    /// Puts a part on. A hand holds only one thing, so a held part replaces another in the same
    /// place. Returns the label of the part that it replaced.
    pub fn wear(&mut self, wear: Wear) -> Option<String> {
        let index = self.state.session.wears.len();
        self.state.session.wears.push(wear);
        self.reload();
        let figure = self.figure.clone()?;
        let added = figure.outfit.pieces.iter().find(|piece| piece.added == Some(index));
        if let Some(rider) = added.filter(|piece| piece.at == SADDLE) {
            self.seat(&figure, rider);
        }
        let is_held =
            |piece: &&Piece| piece.figure.settings.worn.as_ref().is_some_and(|worn| worn.held);
        let mut held = figure.outfit.pieces.iter().filter(is_held);
        let new = held.clone().find(|piece| piece.added == Some(index))?;
        let old = held.find(|old| {
            old.added.is_some() && old.at == new.at && old.figure.name != new.figure.name
        })?;
        self.take_off(old.added?);
        Some(old.label.clone())
    }

    /// Gives a rider its seated clip, unless it comes with a keyed clip of its own.
    fn seat(&mut self, figure: &Figure, rider: &Piece) -> Option<()> {
        let knob = &figure.knobs[rider.first_knob + rider.figure.clip_knob_index()?];
        let (seated, _) = rider.figure.clips.iter().find(|(_, it)| it.clip.is_seated)?;
        let is_unposed = rider.figure.keyed_clip(&knob.default).is_none();
        is_unposed.then(|| self.set(&knob.name, Some(Value::Text(seated.clone()))))
    }

    /// Takes off the part at `index` in the session's `wears`, and forgets its knobs' values and
    /// locks. The other parts keep theirs, even where their knobs are renamed, as when a second axe
    /// becomes the first.
    pub fn take_off(&mut self, index: usize) {
        let is_worn = index < self.state.session.wears.len();
        let Some(old) = self.figure.clone().filter(|_| is_worn) else { return };
        let pieces = &old.outfit.pieces;
        let first = pieces.iter().position(|it| it.added == Some(index)).unwrap_or(pieces.len());
        // The pieces that the part itself wears follow it, and go with it.
        let nested = pieces.iter().skip(first + 1).take_while(|it| it.added.is_none()).count();
        self.state.session.wears.remove(index);
        self.reload();
        let Some(new) = self.figure.clone() else { return };
        let later = pieces.iter().skip(first + 1 + nested).flat_map(|piece| piece.knobs());
        let now = new.outfit.pieces.iter().skip(first).flat_map(|piece| piece.knobs());
        // This maps the index of each later piece's knob in the old figure to its index in the new.
        let moved: HashMap<usize, usize> = later.zip(now).collect();
        let first_knob = pieces.get(first).map_or(usize::MAX, |piece| piece.first_knob);
        self.state.session.rename_knobs(|name| match knob::find(&old.knobs, name) {
            Some(index) if index >= first_knob => Some(new.knobs[*moved.get(&index)?].name.clone()),
            _ => Some(name.into()),
        });
    }
}
