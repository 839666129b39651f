//! Adds, moves and deletes the keys of a clip. Each leaves a clip that can be written and read again.

use super::keyed_clip::{ClipKey, KeyedClip};
use crate::limits;

impl KeyedClip {
    /// Keys that are made by hand fall on frames, of which a second has this many.
    pub const FRAME_RATE: f32 = 30.0;

    /// Returns the time of the frame that is nearest to `at_s`.
    pub fn frame_s(at_s: f32) -> f32 {
        ((at_s * Self::FRAME_RATE).round() / Self::FRAME_RATE * 1e4).round() / 1e4
    }

    /// Returns the index of the key that is within half a frame of `at_s`.
    pub fn key_near(&self, at_s: f32) -> Option<usize> {
        let away_s = |&index: &usize| (self.keys[index].at_s - at_s).abs();
        let nearest = (0..self.keys.len()).min_by(|a, b| away_s(a).total_cmp(&away_s(b)));
        nearest.filter(|index| away_s(index) <= 0.501 / Self::FRAME_RATE)
    }

    /// Returns the key at `at_s`, or else one that has what the clip shows there. `own` gives a knob's value
    /// in the draft.
    pub fn key_for(&self, at_s: f32, own: impl Fn(&str) -> f32) -> ClipKey {
        if let Some(index) = self.key_near(at_s) {
            return self.keys[index].clone();
        }
        let phase = self.length_s.map_or(0.0, |length_s| (at_s / length_s).min(0.9999));
        let value = |name: &String| (name.clone(), self.knob_at(name, own(name), phase));
        let before = self.keys.iter().rfind(|key| key.at_s < at_s).unwrap_or(&self.keys[0]);
        let knobs = self.tracks().into_iter().map(value).collect();
        ClipKey {
            at_s: Self::frame_s(at_s),
            ease: before.ease,
            pose: self.pose_at(phase).rounded(),
            knobs,
        }
    }

    /// Adds a key, in place of any that is at its time. `length_s` is how long the clip is now.
    pub fn put_key(&mut self, mut key: ClipKey, length_s: f32) {
        let (least_s, most_s) = limits::CLIP_LENGTHS_S.into_inner();
        let length_s = self.length_s.unwrap_or(length_s.clamp(least_s, most_s));
        key.at_s = key.at_s.clamp(0.0, length_s);
        self.length_s = self.length_s.or((key.at_s > 0.0).then_some(length_s));
        match self.key_near(key.at_s) {
            Some(index) => self.keys[index] = ClipKey { at_s: self.keys[index].at_s, ..key },
            None if self.keys.len() >= limits::CLIP_KEYS => {}
            None => self.keys.insert(self.keys.partition_point(|it| it.at_s < key.at_s), key),
        }
    }

    /// Moves a key to a time at which there is no other, or with `is_copied` puts a copy there.
    pub fn move_key(&mut self, index: usize, to_s: f32, is_copied: bool, length_s: f32) {
        let key = ClipKey { at_s: to_s, ..self.keys[index].clone() };
        if self.key_near(to_s).is_none_or(|other| other == index && !is_copied) {
            self.keys.drain(index..index + usize::from(!is_copied));
            self.put_key(key, length_s);
        }
    }

    /// Deletes a key. The only one is emptied instead.
    pub fn delete_key(&mut self, index: usize) {
        self.keys.remove(index);
        self.keys.extend(self.keys.is_empty().then(ClipKey::default));
    }

    /// Makes the clip slower or faster, so that it takes `length_s`.
    pub fn stretch_to(&mut self, length_s: f32) {
        let factor = self.length_s.replace(length_s).map_or(1.0, |old_s| length_s / old_s);
        self.keys.iter_mut().for_each(|key| key.at_s = (key.at_s * factor).min(length_s));
        self.keys.dedup_by(|later, earlier| later.at_s <= earlier.at_s);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::TextFile;

    #[test]
    fn any_edits_leave_a_clip_that_is_read_back_as_it_was() {
        let mut random = fastrand::Rng::with_seed(26);
        let mut clip = KeyedClip::new("edited".into(), None);
        for _ in 0..2000 {
            let (length_s, index) = (clip.length_s.unwrap_or(2.0), random.usize(..clip.keys.len()));
            let at_s = KeyedClip::frame_s(1.1 * random.f32() * length_s);
            match random.u8(..8) {
                0..3 => clip.put_key(clip.key_for(at_s, |_| 0.0), length_s),
                3..5 => clip.move_key(index, at_s, random.bool(), length_s),
                5..7 => clip.delete_key(index),
                _ => clip.stretch_to(0.05 + 4.0 * random.f32()),
            }
            let text = TextFile::new("", &clip.to_ron(None));
            assert_eq!(KeyedClip::parse(&text, None).map(|it| it.0), Ok(clip.clone()));
        }
    }
}
