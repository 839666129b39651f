//! A *keyed clip* is an animation that is data: poses at some times, with what lies between them
//! interpolated. It plays over one of the clips that the figure's code makes.

use std::collections::{BTreeMap, BTreeSet};

use glam::{FloatExt, Vec2};
use serde::{Deserialize, Serialize};

use super::pose::Pose;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeyedClip {
    pub name: String,
    /// The option of the clip knob that it plays over, or `None` for that knob's first.
    pub over: Option<String>,
    /// With `None`, it is as long as the clip that it plays over.
    pub length_s: Option<f32>,
    pub loops: bool,
    /// How far a game should move the figure during the clip, along x and z, in lengths of its leg.
    pub travel_legs: Vec2,
    /// Whether the figure, when it is worn, is placed by its socket `seat`.
    pub is_seated: bool,
    /// There is at least one, and they are in the order of their times.
    pub keys: Vec<ClipKey>,
}

/// Every number in a clip is finite. With this, two `Arc`s of one clip are compared at once.
impl Eq for KeyedClip {}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ClipKey {
    pub at_s: f32,
    /// How the clip goes from this key to the next.
    pub ease: Ease,
    pub pose: Pose,
    /// The values of number knobs. A knob that a key leaves out has the draft's own value there.
    pub knobs: BTreeMap<String, f32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, strum::VariantArray)]
#[serde(rename_all = "snake_case")]
#[derive(strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Ease {
    #[default]
    Smooth,
    Linear,
    SpeedUp,
    SlowDown,
    Hold,
}

impl Ease {
    fn eased(self, share: f32) -> f32 {
        match self {
            Self::Smooth => share * share * (3.0 - 2.0 * share),
            Self::Linear => share,
            Self::SpeedUp => share * share,
            Self::SlowDown => share * (2.0 - share),
            Self::Hold => 0.0,
        }
    }
}

impl KeyedClip {
    /// Makes a clip of one key that changes nothing.
    pub fn new(name: String, over: Option<String>) -> Self {
        let keys = vec![ClipKey::default()];
        Self {
            name,
            over,
            length_s: None,
            loops: true,
            travel_legs: Vec2::ZERO,
            is_seated: false,
            keys,
        }
    }

    /// Returns the keys before and after `phase`, and the eased share of the way between them.
    fn between(&self, phase: f32) -> (&ClipKey, &ClipKey, f32) {
        let (keys, length_s) = (&self.keys, self.length_s.unwrap_or(0.0));
        let at_s = phase.rem_euclid(1.0) * length_s;
        let (first, last) = (&keys[0], &keys[keys.len() - 1]);
        // The slack keeps a phase that was made from a key's time from falling just short of that key.
        let (from, to, from_s, to_s) = match keys.partition_point(|key| key.at_s <= at_s + 1e-5) {
            0 if self.loops => (last, first, last.at_s - length_s, first.at_s),
            0 => return (first, first, 0.0),
            next if next < keys.len() => {
                (&keys[next - 1], &keys[next], keys[next - 1].at_s, keys[next].at_s)
            }
            _ if self.loops => (last, first, last.at_s, first.at_s + length_s),
            _ => return (last, last, 0.0),
        };
        (from, to, from.ease.eased(((at_s - from_s) / (to_s - from_s).max(1e-6)).clamp(0.0, 1.0)))
    }

    /// Returns the pose at `phase`. A limb that any key pins is pinned throughout.
    pub fn pose_at(&self, phase: f32) -> Pose {
        let (from, to, share) = self.between(phase);
        let mut pose = from.pose.blended(&to.pose, share);
        for name in self.keys.iter().flat_map(|key| key.pose.moves_legs.keys()) {
            if !pose.moves_legs.contains_key(name) {
                pose.moves_legs.insert(name.clone(), Default::default());
            }
        }
        pose
    }

    /// Returns the value at `phase` of the knob `name`, whose value in the draft is `own`.
    pub fn knob_at(&self, name: &str, own: f32, phase: f32) -> f32 {
        let (from, to, share) = self.between(phase);
        let [from, to] = [from, to].map(|key| key.knobs.get(name).copied().unwrap_or(own));
        from.lerp(to, share)
    }

    /// Returns the names of the knobs that any key sets, which are the clip's *tracks*.
    pub fn tracks(&self) -> BTreeSet<&String> {
        self.keys.iter().flat_map(|key| key.knobs.keys()).collect()
    }

    /// Returns a number that differs between clips that pose a figure differently.
    pub fn fingerprint(&self) -> u64 {
        use std::hash::{DefaultHasher, Hash, Hasher};
        let mut hasher = DefaultHasher::new();
        (self.length_s.map(f32::to_bits), self.loops, self.is_seated).hash(&mut hasher);
        for ClipKey { at_s, ease, pose, .. } in &self.keys {
            (at_s.to_bits(), *ease as u8, pose.turns_deg.len()).hash(&mut hasher);
            for (name, vector) in pose.turns_deg.iter().chain(&pose.moves_legs) {
                (name, vector.to_array().map(f32::to_bits)).hash(&mut hasher);
            }
        }
        hasher.finish()
    }
}
