//! Samples a figure's animations as clips: a key for every bone at even steps of the phase.
//!
//! The *clip knob* is the choice knob that selects an animation. Each of its options is one clip.

use glam::{Affine3A, Quat, Vec3};

use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::Draft;
use crate::knob::{self, KnobKind};
use crate::limits;
use crate::mesh::field::FieldProbe;
use crate::render::Stop;
use crate::rig::Skeleton;

/// A moving clip has this many intervals, and so one more frame than this. A still one has two
/// frames.
const INTERVALS: usize = 60;
/// A keyed clip has at least this many a second.
const KEYED_RATE: f32 = 30.0;
/// The phase wraps from 1 to 0, so a clip that plays once ends just short of 1.
const LAST_PHASE: f32 = 0.9999;
const LOOP_SUFFIX: &str = "-loop";

/// A bone's place and rotation in its parent's frame.
#[derive(Clone, Copy)]
pub struct BoneKey {
    pub offset_m: Vec3,
    pub rotation: Quat,
}

/// Whether a clip moves, and whether it repeats.
#[derive(Clone, Copy, PartialEq)]
pub enum ClipPlayback {
    Still,
    Once,
    Looping,
}

/// One animation, sampled.
#[derive(Clone)]
pub struct Clip {
    /// The option of the clip knob that selects this clip.
    pub option: String,
    /// The figure with that option selected.
    pub draft: Draft,
    pub playback: ClipPlayback,
    pub length_s: f32,
    pub speed_m_per_s: f32,
    /// The key of every bone in each frame, from the clip's start to its end.
    pub frames: Vec<Vec<BoneKey>>,
}

impl BoneKey {
    pub fn for_skeleton(skeleton: &Skeleton) -> Vec<Self> {
        let bones = &skeleton.bones;
        let key = |at: usize| {
            let Some(parent) = bones[at].parent.map(|parent| &bones[parent]) else {
                return Self { offset_m: bones[at].position_m, rotation: bones[at].rotation };
            };
            let to_parent = parent.rotation.inverse();
            let offset_m = to_parent * (bones[at].position_m - parent.position_m);
            Self { offset_m, rotation: (to_parent * bones[at].rotation).normalize() }
        };
        (0..bones.len()).map(key).collect()
    }

    pub fn transform(&self) -> Affine3A {
        Affine3A::from_rotation_translation(self.rotation, self.offset_m)
    }

    fn is_near(&self, other: &Self) -> bool {
        self.offset_m.abs_diff_eq(other.offset_m, 1e-5)
            && self.rotation.abs_diff_eq(other.rotation, 1e-5)
    }
}

/// Returns the name of each clip.
pub fn clip_options(draft: &Draft) -> Vec<String> {
    draft.in_each_clip().into_iter().map(|(name, _)| name).collect()
}

/// Returns the option that a user means by `typed`, which may end in the loop suffix.
fn find_option(draft: &Draft, typed: &str) -> Fallible<String> {
    let options = clip_options(draft);
    let typed = typed.trim();
    let name = knob::name::canonical(typed.strip_suffix(LOOP_SUFFIX).unwrap_or(typed));
    let found = options.iter().find(|option| knob::name::canonical(option) == name);
    found.cloned().ok_or_else(|| {
        let has_it = |knob: &&knob::Knob| match &knob.kind {
            KnobKind::Choice { options } => options.iter().any(|option| option == typed),
            _ => false,
        };
        let hint = draft
            .figure
            .knobs
            .iter()
            .find(has_it)
            .filter(|it| Some(&it.name) != draft.figure.clip_knob());
        let hint = hint.map_or_else(String::new, |knob::Knob { name, .. }| {
            format!(
                " For a clip of each `{name}`, add `clips: (knob: \"{name}\")` to the knob file."
            )
        });
        let all = options.join(", ");
        Diagnostic::error(format!("There is no clip `{typed}`. The clips are {all}.{hint}"))
    })
}

/// Returns the clips that the user named, or an error for a name that is no clip's.
pub fn chosen_clips(draft: &Draft, typed: &[String]) -> Fallible<Vec<String>> {
    typed.iter().map(|typed| find_option(draft, typed)).collect()
}

/// Returns the option that the knob file names as the bind pose.
fn bind_option(draft: &Draft) -> Option<String> {
    find_option(draft, draft.figure.settings.clips.bind.as_ref()?).ok()
}

/// Returns the draft in the pose in which a skinned mesh is made, at phase 0.
pub fn bind_pose(draft: &Draft) -> Draft {
    let (bind, mut all) = (bind_option(draft), draft.in_each_clip().into_iter());
    all.find(|(name, _)| Some(name) == bind.as_ref()).map_or(draft.clone(), |(_, bound)| bound)
}

/// Whether the draft is in a rider's pose.
fn needs_a_mount(draft: &Draft) -> bool {
    draft.keyed_clip().is_some_and(|clip| clip.is_seated)
}

impl Clip {
    /// Samples every clip, except for a rider's pose that is not among the `chosen`.
    pub(super) fn sample_all(
        field: &mut FieldProbe,
        bind: &Skeleton,
        chosen: &[String],
    ) -> Result<Vec<Self>, Stop> {
        let mut options = field.draft.in_each_clip();
        options.retain(|(name, draft)| !needs_a_mount(draft) || chosen.contains(name));
        if options.len() > limits::CLIPS {
            let message = format!("A skinned mesh may have at most {} clips.", limits::CLIPS);
            return Err(field.draft.figure.place().error(message).into());
        }
        options.into_iter().map(|(name, draft)| Self::sample(field, name, draft, bind)).collect()
    }

    fn sample(
        field: &mut FieldProbe,
        name: String,
        draft: Draft,
        bind: &Skeleton,
    ) -> Result<Self, Stop> {
        let (is_once, first) = (draft.plays_once(), field.renderer.lay_out(&draft, 0.0)?);
        let (length_s, speed_m_per_s) = (draft.cycle_s(Some(&first)), draft.speed_m_per_s(&first));
        let is_long = draft.keyed_clip().is_some_and(|clip| clip.keys.len() > 1);
        let intervals = if is_long {
            INTERVALS.max((length_s * KEYED_RATE).round() as usize)
        } else {
            INTERVALS
        };
        let mut frames: Vec<Vec<BoneKey>> = Vec::new();
        for frame in 0..=intervals {
            let phase =
                (frame as f32 / intervals as f32).min(if is_once { LAST_PHASE } else { 1.0 });
            let layout = field.renderer.lay_out(&draft, phase)?;
            if !layout.skeleton.has_same_bones(bind) {
                return Err(Stop::from(draft.figure.place_of_function("rig").error(format!(
                    "In `{name}`, at phase {phase:.2}, `rig` makes other bones than in the pose that is \
                     meshed. Make the same ones, in the same order, in every pose."
                ))));
            }
            let mut keys = BoneKey::for_skeleton(&layout.skeleton);
            // q and -q are the same rotation, but a game may interpolate the long way round between
            // keys of opposite sign. So each key takes the sign of the one before.
            for (key, last) in keys.iter_mut().zip(frames.last().into_iter().flatten()) {
                key.rotation *= key.rotation.dot(last.rotation).signum();
            }
            frames.push(keys);
        }
        let equals_first =
            |keys: &Vec<BoneKey>| keys.iter().zip(&frames[0]).all(|(a, b)| a.is_near(b));
        let playback = if frames.iter().all(equals_first) {
            frames.truncate(2);
            ClipPlayback::Still
        } else if is_once {
            ClipPlayback::Once
        } else {
            ClipPlayback::Looping
        };
        Ok(Self { option: name, draft, playback, length_s, speed_m_per_s, frames })
    }

    /// Returns the name in the glTF file. Godot's importer takes the suffix off, and loops the
    /// clip.
    pub fn name(&self) -> String {
        self.option.clone() + if self.playback == ClipPlayback::Looping { LOOP_SUFFIX } else { "" }
    }

    pub fn is_default(&self) -> bool {
        let knob = self.draft.figure.clip_knob_index().map(|index| self.draft.knob(index));
        knob.is_none_or(|(knob, value)| knob.default == *value)
    }

    pub(super) fn is_only_for_binding(&self) -> bool {
        self.playback == ClipPlayback::Still
            && bind_option(&self.draft).as_ref() == Some(&self.option)
    }

    pub fn frame_phase(&self, frame: usize) -> f32 {
        (frame as f32 / (self.frames.len() - 1) as f32).min(LAST_PHASE)
    }

    /// Returns each bone's transform from `bind` to this phase, interpolating keys as a game does.
    pub fn bone_transforms(&self, bind: &Skeleton, phase: f32) -> Vec<Affine3A> {
        let position = phase.clamp(0.0, LAST_PHASE) * (self.frames.len() - 1) as f32;
        let (keys, share) = (&self.frames[position as usize..], position.fract());
        let mut in_figure: Vec<Affine3A> = Vec::new();
        for ((from, to), bone) in keys[0].iter().zip(&keys[1]).zip(&bind.bones) {
            let rotation = from.rotation.slerp(to.rotation, share);
            let offset_m = from.offset_m.lerp(to.offset_m, share);
            let own = BoneKey { offset_m, rotation }.transform();
            in_figure.push(bone.parent.map_or(own, |parent| in_figure[parent] * own));
        }
        let each = in_figure.iter().zip(&bind.bones);
        each.map(|(posed, bone)| *posed * bone.frame().inverse()).collect()
    }
}
