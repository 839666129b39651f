//! The clip that the Pose tool and the timeline edit, and the playhead's place in it.

use super::scene::Scene;
use crate::draft::Draft;
use crate::knob::Value;
use crate::knob::keyed_clip::{ClipKey, KeyedClip};
use crate::studio::context::Context;
use crate::studio::model::{Action, SubjectId};

/// The playhead stops this far short of a clip's end, where the next cycle would begin.
const LAST_PHASE: f32 = 0.9999;

#[derive(Clone)]
pub struct ClipAtPlayhead {
    pub draft: Draft,
    /// The keyed clip that is playing, or else an empty one over the clip of the figure's code.
    pub clip: KeyedClip,
    /// Whether that clip is the empty one, whose key is no work of the artist's.
    pub is_new: bool,
    pub length_s: f32,
    pub at_s: f32,
}

impl ClipAtPlayhead {
    /// Returns `None` unless the present is on show, and has a knob that chooses a clip.
    pub fn new(scene: &Scene, cx: &Context) -> Option<Self> {
        let is_present = scene.after.id == SubjectId::Now && cx.view.blend.is_none();
        let draft = cx.document.draft().filter(|_| is_present)?;
        let (knob, value) = draft.knob(draft.figure.clip_knob_index()?);
        let over = Some(value.plain()).filter(|option| knob.coded_options().contains(option));
        let empty = || KeyedClip::new(value.plain(), over);
        let clip = draft.keyed_clip().map_or_else(empty, |clip| KeyedClip::clone(clip));
        let length_s = draft.cycle_s(scene.after.report.layout.as_deref());
        let at_s = cx.document.session().settings.view.phase.rem_euclid(1.0) * length_s;
        Some(Self { is_new: draft.keyed_clip().is_none(), draft, clip, length_s, at_s })
    }

    /// Returns the index of the key that the playhead is on.
    pub fn key_index(&self) -> Option<usize> {
        self.clip.key_near(self.at_s).filter(|_| !self.is_new)
    }

    /// Returns that key, or else one that has what the clip shows at the playhead.
    pub fn key(&self) -> ClipKey {
        let own =
            |name: &str| self.draft.value(name).and_then(Value::as_number).unwrap_or(0.0) as f32;
        self.clip.key_for(self.at_s, own)
    }

    /// Returns the indexes of the keys before and after the playhead. A loop goes round.
    pub fn neighbours(&self) -> [Option<usize>; 2] {
        let others = (0..self.clip.keys.len())
            .filter(|&index| !self.is_new && Some(index) != self.key_index());
        let (before, after): (Vec<_>, Vec<_>) =
            others.partition(|&index| self.clip.keys[index].at_s < self.at_s);
        let round = |index: Option<&usize>| index.copied().filter(|_| self.clip.loops);
        [
            before.last().copied().or(round(after.last())),
            after.first().copied().or(round(before.first())),
        ]
    }

    pub fn phase_at(&self, at_s: f32) -> f32 {
        (at_s / self.length_s).clamp(0.0, LAST_PHASE)
    }

    pub fn scrub(&self, at_s: f32, cx: &mut Context) {
        cx.ask(Action::Scrub(self.phase_at(at_s)));
    }

    /// Asks for the clip as `change` leaves it, unless that changes nothing.
    pub fn edit(&self, cx: &mut Context, change: impl FnOnce(&mut KeyedClip)) {
        let mut clip = self.clip.clone();
        change(&mut clip);
        cx.ask_if(clip != self.clip, Action::EditClip(clip.into()));
    }

    /// Asks for the clip with this key at the playhead, which then stops on it.
    pub fn set_key(&self, key: ClipKey, cx: &mut Context) {
        let (mut clip, at_s) = (self.clip.clone(), self.key().at_s);
        clip.keys.retain(|_| !self.is_new);
        clip.put_key(ClipKey { at_s, ..key }, self.length_s);
        self.scrub(at_s, cx);
        cx.ask(Action::EditClip(clip.into()));
    }
}
