//! Samples a figure's animations as clips: a key for every bone at even steps of the phase.
//!
//! The *clip knob* is the choice knob that selects an animation. Each of its options is one clip.

use glam::{Affine3A, Quat, Vec3};
use indexmap::IndexMap;

use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::Draft;
use crate::knob::{self, KnobKind};
use crate::limits;
use crate::mesh::field::FieldProbe;
use crate::render::Stop;
use crate::rig::Skeleton;

/// A clip lasts a whole number of frames at this rate, since some engines would pad it to that.
const FRAMES_PER_S: f32 = 30.0;
/// A clip starts with at least this many intervals between keys. They are halved while the keys
/// miss some of its motion, until there are `MOST_INTERVALS`.
const LEAST_INTERVALS: usize = 60;
const MOST_INTERVALS: usize = 2048;
/// The keys are checked at these phases, which are no simple fractions.
const TRIAL_PHASES: [f32; 5] = [0.118_034, 0.314_159, 0.541_381, 0.732_051, 0.918_282];
/// Keys that miss a bone's rotation by this much are too far apart.
const MISSED_RAD: f32 = 0.3;
/// A loop jumps if its ends differ by this angle, or this share of the skeleton's size.
const JUMP_RAD: f32 = 0.2;
const JUMP_SHARE: f32 = 0.03;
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
    /// The weights of the morph targets that it moves, at even steps from its start to its end.
    pub morph_weights: IndexMap<String, Vec<f32>>,
    /// Whether it is meant to loop, but does not end as it starts. It then plays once.
    pub jumps: bool,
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

    fn lerp(&self, other: &Self, share: f32) -> Self {
        let rotation = self.rotation.slerp(other.rotation, share);
        Self { offset_m: self.offset_m.lerp(other.offset_m, share), rotation }
    }

    fn is_near(&self, other: &Self) -> bool {
        self.offset_m.abs_diff_eq(other.offset_m, 1e-5)
            && self.rotation.abs_diff_eq(other.rotation, 1e-5)
    }
}

/// Returns each bone's key at a phase, between the two frames round it.
fn interpolated(frames: &[Vec<BoneKey>], phase: f32) -> impl Iterator<Item = BoneKey> {
    let position = phase.clamp(0.0, LAST_PHASE) * (frames.len() - 1) as f32;
    let keys = &frames[position as usize..];
    keys[0].iter().zip(&keys[1]).map(move |(from, to)| from.lerp(to, position.fract()))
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

/// Returns the key of every bone at a phase. The bones have the parents that they have in `bind`.
fn keys_at(
    field: &mut FieldProbe,
    name: &str,
    draft: &Draft,
    phase: f32,
    bind: &Skeleton,
) -> Result<Vec<BoneKey>, Stop> {
    let mut skeleton = field.renderer.lay_out(draft, phase)?.skeleton.clone();
    let worn = skeleton.bones.iter_mut().zip(&bind.bones).filter(|(own, _)| own.is_worn);
    worn.for_each(|(own, bound)| own.parent = bound.parent);
    if !skeleton.has_same_bones(bind) {
        return Err(Stop::from(draft.figure.place_of_function("rig").error(format!(
            "In `{name}`, at phase {phase:.2}, `rig` makes other bones than in the pose that is \
             meshed. Make the same ones, in the same order, in every pose."
        ))));
    }
    Ok(BoneKey::for_skeleton(&skeleton))
}

/// Returns whether the step from `last` to `first` is far larger than the equally long one before it.
fn is_jump([before, last, first]: [&[BoneKey]; 3], bind: &Skeleton) -> bool {
    let size_m = bind.bones.iter().map(|bone| bone.tip_m().length()).fold(0.0, f32::max);
    let step = |from: &BoneKey, to: &BoneKey| {
        let turn = from.rotation.angle_between(to.rotation) / JUMP_RAD;
        turn.max(from.offset_m.distance(to.offset_m) / (JUMP_SHARE * size_m).max(1e-6))
    };
    (0..first.len())
        .any(|at| step(&last[at], &first[at]) > 1.0 + 4.0 * step(&before[at], &last[at]))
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
        let first = field.renderer.lay_out(&draft, 0.0)?;
        let cycle_s = draft.cycle_s(Some(&first));
        let whole_frames = (cycle_s * FRAMES_PER_S).round().max(1.0) as usize;
        let length_s = whole_frames as f32 / FRAMES_PER_S;
        // A stride keeps its length, so that the feet still hold.
        let speed_m_per_s = draft.speed_m_per_s(&first) * cycle_s / length_s;
        let mut keys = |phase: f32| keys_at(field, &name, &draft, phase, bind);
        let jumps = !draft.plays_once()
            && is_jump([&keys(2.0 * LAST_PHASE - 1.0)?, &keys(LAST_PHASE)?, &keys(0.0)?], bind);
        let is_once = jumps || draft.plays_once();
        let trials =
            TRIAL_PHASES.iter().map(|&phase| keys(phase)).collect::<Result<Vec<_>, _>>()?;
        let mut intervals = LEAST_INTERVALS.next_multiple_of(whole_frames).min(MOST_INTERVALS);
        let mut frames = loop {
            let phase = |frame| {
                (frame as f32 / intervals as f32).min(if is_once { LAST_PHASE } else { 1.0 })
            };
            let frames =
                (0..=intervals).map(|frame| keys(phase(frame))).collect::<Result<Vec<_>, _>>()?;
            let is_missed = |(&phase, truth): (&f32, &Vec<BoneKey>)| {
                let mut pairs = interpolated(&frames, phase).zip(truth);
                pairs.any(|(keyed, it)| keyed.rotation.angle_between(it.rotation) > MISSED_RAD)
            };
            if 2 * intervals > MOST_INTERVALS || !TRIAL_PHASES.iter().zip(&trials).any(is_missed) {
                break frames;
            }
            intervals *= 2;
        };
        // q and -q are the same rotation, but a game may interpolate the long way round between
        // keys of opposite sign. So each key takes the sign of the one before.
        for frame in 1..frames.len() {
            let (before, after) = frames.split_at_mut(frame);
            for (key, last) in after[0].iter_mut().zip(&before[frame - 1]) {
                key.rotation *= key.rotation.dot(last.rotation).signum();
            }
        }
        let equals_first =
            |keys: &Vec<BoneKey>| keys.iter().zip(&frames[0]).all(|(a, b)| a.is_near(b));
        let is_still = frames.iter().all(equals_first);
        let (playback, morph_weights) = (ClipPlayback::Still, IndexMap::new());
        let mut clip = Self {
            option: name,
            draft,
            playback,
            length_s,
            speed_m_per_s,
            frames,
            morph_weights,
            jumps,
        };
        if !is_still {
            clip.set_moving();
        }
        Ok(clip)
    }

    /// Records that something moves during the clip.
    pub fn set_moving(&mut self) {
        let is_once = self.jumps || self.draft.plays_once();
        self.playback = if is_once { ClipPlayback::Once } else { ClipPlayback::Looping };
    }

    /// Returns the phases that divide the clip into `steps` equal parts, with both its ends.
    pub fn even_phases(&self, steps: usize) -> impl Iterator<Item = f32> + use<> {
        let last = if self.jumps || self.draft.plays_once() { LAST_PHASE } else { 1.0 };
        (0..=steps).map(move |step| (step as f32 / steps as f32).min(last))
    }

    /// Returns the weight of a morph target at a phase.
    pub fn morph_weight(&self, target: &str, phase: f32) -> f32 {
        let Some(weights) = self.morph_weights.get(target) else { return 0.0 };
        let position = phase.clamp(0.0, 1.0) * (weights.len() - 1) as f32;
        let before = (position as usize).min(weights.len() - 2);
        weights[before] + (weights[before + 1] - weights[before]) * (position - before as f32)
    }

    /// Returns the furthest that any bone turns from where it starts.
    pub fn largest_turn_rad(&self) -> f32 {
        let pairs = self.frames.iter().flat_map(|keys| keys.iter().zip(&self.frames[0]));
        pairs.map(|(key, first)| key.rotation.angle_between(first.rotation)).fold(0.0, f32::max)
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
        let mut in_figure: Vec<Affine3A> = Vec::new();
        for (key, bone) in interpolated(&self.frames, phase).zip(&bind.bones) {
            let own = key.transform();
            in_figure.push(bone.parent.map_or(own, |parent| in_figure[parent] * own));
        }
        let each = in_figure.iter().zip(&bind.bones);
        each.map(|(posed, bone)| *posed * bone.frame().inverse()).collect()
    }
}
