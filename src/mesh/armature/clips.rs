//! A figure's animations, as its bones' places at even steps of the phase.

use glam::{Affine3A, Quat, Vec3};

use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::Draft;
use crate::knob::Quantity;
use crate::knob::{self, Kind, Value};
use crate::limits;
use crate::render::{Renderer, Stop};
use crate::rig::{Layout, Skeleton};

const STEPS: usize = 60;
/// A phase of 1 is that of 0 again.
const LAST_PHASE: f32 = 0.9999;
const LOOP_SUFFIX: &str = "-loop";

/// A bone in its parent's frame.
#[derive(Clone, Copy)]
pub struct Key {
    pub offset_m: Vec3,
    pub turn: Quat,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Playing {
    Still,
    Once,
    Looping,
}

#[derive(Clone)]
pub struct Clip {
    pub option: String,
    pub draft: Draft,
    pub playing: Playing,
    pub length_s: f32,
    pub speed_m_per_s: f32,
    /// From its start to its end, each with a key for every bone.
    pub steps: Vec<Vec<Key>>,
}

impl Key {
    pub fn all_of(skeleton: &Skeleton) -> Vec<Self> {
        let bones = &skeleton.bones;
        let key = |at: usize| {
            let Some(parent) = bones[at].parent.map(|parent| &bones[parent]) else {
                return Self { offset_m: bones[at].position_m, turn: bones[at].turn };
            };
            let back = parent.turn.inverse();
            let offset_m = back * (bones[at].position_m - parent.position_m);
            Self { offset_m, turn: (back * bones[at].turn).normalize() }
        };
        (0..bones.len()).map(key).collect()
    }

    fn is_near(&self, other: &Self) -> bool {
        self.offset_m.abs_diff_eq(other.offset_m, 1e-5) && self.turn.abs_diff_eq(other.turn, 1e-5)
    }
}

/// The index of the knob that chooses a clip, and its options.
fn choice(draft: &Draft) -> Option<(usize, &[String])> {
    let index = knob::find(&draft.figure.knobs, draft.figure.animation_knob()?)?;
    let Kind::Choice { options } = &draft.knob(index).0.kind else { return None };
    Some((index, options))
}

/// With no knob to choose, the one clip has the figure's name.
pub fn options(draft: &Draft) -> Vec<String> {
    choice(draft).map_or_else(|| vec![draft.figure.name.clone()], |(_, options)| options.to_vec())
}

/// The option that a user means.
pub fn option(draft: &Draft, typed: &str) -> Fallible<String> {
    let options = options(draft);
    let typed = typed.trim();
    let name = knob::name::plainest(typed.strip_suffix(LOOP_SUFFIX).unwrap_or(typed));
    let found = options.iter().find(|option| knob::name::plainest(option) == name);
    found.cloned().ok_or_else(|| {
        let has_it = |knob: &&knob::Knob| matches!(&knob.kind, Kind::Choice { options } if options.iter().any(|it| it == typed));
        let hint = draft.figure.knobs.iter().find(has_it).filter(|_| choice(draft).is_none());
        let hint = hint.map_or_else(String::new, |knob| {
            format!(" For a clip of each `{0}`, add `clips: (knob: \"{0}\")` to the knob file.", knob.name)
        });
        Diagnostic::error(format!(
            "There is no clip `{typed}`. The clips are {}.{hint}",
            options.join(", ")
        ))
    })
}

pub fn in_clip(draft: &Draft, option: &str) -> Draft {
    choice(draft).map_or(draft.clone(), |(index, _)| draft.with(index, Value::Text(option.into())))
}

fn speed_m_per_s(draft: &Draft, layout: &Layout) -> f32 {
    let speed = draft.figure.settings.clips.speed_m_per_s.as_ref().and_then(|speed| match speed {
        Quantity::Named { name, .. } if layout.numbers.contains_key(name) => {
            Some(layout.numbers[name])
        }
        _ => draft.quantity(speed, None),
    });
    speed.filter(|speed| speed.is_finite()).unwrap_or(0.0)
}

impl Clip {
    pub fn all_of(
        renderer: &mut Renderer,
        draft: &Draft,
        bind: &Skeleton,
    ) -> Result<Vec<Self>, Stop> {
        let options = options(draft);
        if options.len() > limits::CLIPS {
            let message = format!("A skinned mesh may have at most {} clips.", limits::CLIPS);
            return Err(draft.figure.place().error(message).into());
        }
        options
            .into_iter()
            .map(|name| Self::of(renderer, in_clip(draft, &name), name, bind))
            .collect()
    }

    fn of(
        renderer: &mut Renderer,
        draft: Draft,
        name: String,
        bind: &Skeleton,
    ) -> Result<Self, Stop> {
        let is_it = |typed: &String| option(&draft, typed).is_ok_and(|option| option == name);
        let is_once = draft.figure.settings.clips.once.iter().any(is_it);
        let first = renderer.lay_out(&draft, 0.0)?;
        let mut steps: Vec<Vec<Key>> = Vec::new();
        for step in 0..=STEPS {
            let phase = (step as f32 / STEPS as f32).min(if is_once { LAST_PHASE } else { 1.0 });
            let layout = renderer.lay_out(&draft, phase)?;
            if !layout.skeleton.is_like(bind) {
                return Err(Stop::from(draft.figure.place_of_function("rig").error(format!(
                    "In `{name}`, at phase {phase:.2}, `rig` makes other bones than in the pose that is \
                     meshed. Make the same ones, in the same order, in every pose."
                ))));
            }
            let mut keys = Key::all_of(&layout.skeleton);
            // A player goes from key to key the way that their signs say.
            for (key, last) in keys.iter_mut().zip(steps.last().into_iter().flatten()) {
                key.turn *= key.turn.dot(last.turn).signum();
            }
            steps.push(keys);
        }
        let is_first = |keys: &Vec<Key>| keys.iter().zip(&steps[0]).all(|(a, b)| a.is_near(b));
        let playing = if steps.iter().all(is_first) {
            steps.truncate(2);
            Playing::Still
        } else if is_once {
            Playing::Once
        } else {
            Playing::Looping
        };
        let (length_s, speed_m_per_s) =
            (draft.cycle_s(Some(&first)), speed_m_per_s(&draft, &first));
        Ok(Self { option: name, draft, playing, length_s, speed_m_per_s, steps })
    }

    /// Godot's importer takes the suffix off, and loops the clip.
    pub fn name(&self) -> String {
        self.option.clone() + if self.playing == Playing::Looping { LOOP_SUFFIX } else { "" }
    }

    pub fn is_the_default(&self) -> bool {
        let knob = choice(&self.draft).map(|(index, _)| self.draft.knob(index));
        knob.is_none_or(|(knob, value)| knob.default == *value)
    }

    pub fn phase_of(&self, step: usize) -> f32 {
        (step as f32 / (self.steps.len() - 1) as f32).min(LAST_PHASE)
    }

    /// What takes each bone from `bind` to this phase, worked out as a player does.
    pub fn moves(&self, bind: &Skeleton, phase: f32) -> Vec<Affine3A> {
        let place = phase.clamp(0.0, LAST_PHASE) * (self.steps.len() - 1) as f32;
        let (keys, share) = (&self.steps[place as usize..], place.fract());
        let mut frames: Vec<Affine3A> = Vec::new();
        for ((from, to), bone) in keys[0].iter().zip(&keys[1]).zip(&bind.bones) {
            let (turn, offset_m) =
                (from.turn.slerp(to.turn, share), from.offset_m.lerp(to.offset_m, share));
            let own = Affine3A::from_rotation_translation(turn, offset_m);
            frames.push(bone.parent.map_or(own, |parent| frames[parent] * own));
        }
        frames
            .iter()
            .zip(&bind.bones)
            .map(|(frame, bone)| *frame * bone.frame().inverse())
            .collect()
    }
}
