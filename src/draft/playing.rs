//! Which clip a draft plays, and what that does to its knobs.

use std::sync::Arc;

use super::{Draft, Figure};
use crate::knob::keyed_clip::KeyedClip;
use crate::knob::{self, KnobKind, Value, name};

impl Figure {
    /// Returns the keyed clip that a value of the clip knob stands for, if it is one.
    pub fn keyed_clip<'a>(&'a self, value: &'a Value) -> Option<&'a Arc<KeyedClip>> {
        match value {
            Value::Clip(clip) => Some(clip),
            Value::Text(option) => self.clips.get(option).map(|own| &own.clip),
            _ => None,
        }
    }

    /// Returns each piece that has a clip knob, with the index of its first knob and that of its clip knob.
    pub fn pieces_with_clips(&self) -> impl Iterator<Item = (&Self, usize, usize)> {
        let pieces = self.outfit.pieces.iter().map(|piece| (&*piece.figure, piece.first_knob));
        let all = pieces.chain(self.outfit.pieces.is_empty().then_some((self, 0)));
        all.filter_map(|(own, first)| Some((own, first, first + own.clip_knob_index()?)))
    }
}

impl Draft {
    /// Returns the value of the clip knob.
    pub fn clip_value(&self) -> Option<&Value> {
        Some(self.knob(self.figure.clip_knob_index()?).1)
    }

    /// Returns the keyed clip that the wearer plays, if it plays one.
    pub fn keyed_clip(&self) -> Option<&Arc<KeyedClip>> {
        self.figure.keyed_clip(self.clip_value()?)
    }

    /// Returns the name of each of the figure's clips, with the draft that plays it. A clip that the draft
    /// holds itself comes last. A figure with no clip knob has one clip, which has its name.
    pub fn in_each_clip(&self) -> Vec<(String, Self)> {
        let knob = self.figure.clip_knob_index().map(|index| (index, &self.knob(index).0.kind));
        let Some((index, KnobKind::Choice { options })) = knob else {
            return vec![(self.figure.name.clone(), self.clone())];
        };
        let own = self.clip_value().filter(|value| matches!(value, Value::Clip(_)));
        let others = options.iter().filter(|it| own.is_none_or(|own| own.plain() != **it));
        let values = others.cloned().map(Value::Text).chain(own.cloned());
        values.map(|value| (value.plain(), self.with(index, value))).collect()
    }

    /// Whether the clip that is playing stops at its end.
    pub fn plays_once(&self) -> bool {
        let playing = self.clip_value().map_or(self.figure.name.clone(), Value::plain);
        let is_listed = |name: &String| name::same(name.trim_end_matches("-loop"), &playing);
        let is_coded_once = || self.figure.settings.clips.once.iter().any(is_listed);
        self.keyed_clip().map_or_else(is_coded_once, |clip| !clip.loops)
    }

    /// Returns the index of each knob that a playing clip sets, with that clip and its name for the knob.
    fn tracks(&self) -> Vec<(usize, &KeyedClip, &String)> {
        let mut tracks = Vec::new();
        for (piece, first, clip_knob) in self.figure.pieces_with_clips() {
            let Some(clip) = piece.keyed_clip(self.knob(clip_knob).1) else { continue };
            for name in clip.tracks() {
                tracks.extend(knob::find(&piece.knobs, name).map(|it| (first + it, &**clip, name)));
            }
        }
        tracks
    }

    /// Returns the draft with the knobs as its clips have them at `phase`, or `None` if they set no knob.
    pub fn with_tracks_at(&self, phase: f32) -> Option<Self> {
        let set = |draft: Option<Self>, (index, clip, name): (usize, &KeyedClip, &String)| {
            let &Value::Number(own) = self.knob(index).1 else { return draft };
            let value = Value::Number(clip.knob_at(name, own as f32, phase).into());
            Some(draft.as_ref().unwrap_or(self).with(index, value))
        };
        self.tracks().into_iter().fold(None, set)
    }

    /// Returns the draft with each named clip in place of its name, so that it needs no clip's file.
    pub fn holding_its_clips(&self) -> Self {
        self.figure.pieces_with_clips().fold(self.clone(), |draft, (piece, _, clip_knob)| {
            match (self.knob(clip_knob).1, piece.keyed_clip(self.knob(clip_knob).1)) {
                (Value::Text(_), Some(clip)) => draft.with(clip_knob, Value::Clip(clip.clone())),
                _ => draft,
            }
        })
    }
}
