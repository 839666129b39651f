//! Writes clips as glTF animations, without the keys that add nothing.

use glam::{Quat, Vec3};
use gltf_json::accessor::Type;
use gltf_json::animation::{Channel, Interpolation::Linear, Property, Sampler, Target};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Animation, Index, Node};

use super::builder::{GlbBuilder, extras, plain};
use crate::mesh::armature::{Armature, BoneKey, Clip, ClipPlayback};

/// A key is dropped if its neighbours give it to within this angle, this share of the figure's height,
/// or this morph weight.
const TOLERANCE_RAD: f32 = 5e-4;
const TOLERANCE_SHARE: f32 = 1e-4;
const TOLERANCE_WEIGHT: f32 = 4e-3;
/// No two keys that are kept turn by more than this, unless they are neighbours. An engine that blends
/// quaternions linearly then still agrees with one that blends along the arc.
const LONGEST_TURN_RAD: f32 = 0.5;

/// The node of a mesh, with the names of its morph targets in the file's order.
pub struct MorphedNode {
    pub node: Index<Node>,
    pub targets: Vec<String>,
}

/// Returns about the angle between two rotations. Unlike an arc cosine, it is precise for small ones.
fn gap_rad(a: Quat, b: Quat) -> f32 {
    2.0 * (a - b).length().min((a + b).length())
}

/// Returns the frames whose keys are needed. `is_given(from, to, share, key)` says whether blending
/// two keys gives a third.
fn needed_frames<T>(keys: &[T], is_given: impl Fn(&T, &T, f32, &T) -> bool) -> Vec<usize> {
    let (mut kept, mut from) = (vec![0], 0);
    for to in 2..keys.len() {
        let share = |frame: usize| (frame - from) as f32 / (to - from) as f32;
        if !(from + 1..to).all(|frame| is_given(&keys[from], &keys[to], share(frame), &keys[frame]))
        {
            from = to - 1;
            kept.push(from);
        }
    }
    kept.push(keys.len() - 1);
    kept
}

/// The animation of one clip, as it is being written.
struct AnimationWriter<'a> {
    builder: &'a mut GlbBuilder,
    clip: &'a Clip,
    channels: Vec<Channel>,
    samplers: Vec<Sampler>,
}

impl AnimationWriter<'_> {
    /// Adds a channel that has `values` at `frames`.
    fn add<T: bytemuck::Pod>(
        &mut self,
        node: Index<Node>,
        path: Property,
        frames: &[usize],
        values: &[T],
    ) {
        let intervals = (self.clip.frames.len() - 1) as f32;
        let times_s = Vec::from_iter(
            frames.iter().map(|&frame| self.clip.length_s * (frame as f32 / intervals)),
        );
        let kind = match path {
            Property::Rotation => Type::Vec4,
            Property::Translation | Property::Scale => Type::Vec3,
            Property::MorphTargetWeights => Type::Scalar,
        };
        let (input, output) = (self.builder.times(&times_s), self.builder.data(values, kind));
        let sampler = Index::push(
            &mut self.samplers,
            plain!(Sampler { input, interpolation: Valid(Linear), output }),
        );
        let target = plain!(Target { node, path: Valid(path) });
        self.channels.push(plain!(Channel { sampler, target }));
    }

    fn add_rotations(&mut self, node: Index<Node>, keys: &[Quat]) {
        let frames = needed_frames(keys, |&from, &to, share, &key| {
            (from - to).length() < LONGEST_TURN_RAD / 2.0
                && gap_rad(from.slerp(to, share), key) < TOLERANCE_RAD
        });
        self.add(
            node,
            Property::Rotation,
            &frames,
            &Vec::from_iter(frames.iter().map(|&it| keys[it])),
        );
    }

    fn add_translations(&mut self, node: Index<Node>, keys_m: &[Vec3], tolerance_m: f32) {
        let frames = needed_frames(keys_m, |from_m, &to_m, share, &key_m| {
            from_m.lerp(to_m, share).distance(key_m) < tolerance_m
        });
        self.add(
            node,
            Property::Translation,
            &frames,
            &Vec::from_iter(frames.iter().map(|&it| keys_m[it])),
        );
    }

    fn add_weights(&mut self, MorphedNode { node, targets }: &MorphedNode) {
        let intervals = self.clip.frames.len() - 1;
        let weights_at = |frame: usize| {
            Vec::from_iter(
                targets
                    .iter()
                    .map(|it| self.clip.morph_weight(it, frame as f32 / intervals as f32)),
            )
        };
        let keys = Vec::from_iter((0..=intervals).map(weights_at));
        let frames = needed_frames(&keys, |from, to, share, key| {
            (0..key.len()).all(|at| {
                (from[at] + share * (to[at] - from[at]) - key[at]).abs() < TOLERANCE_WEIGHT
            })
        });
        let values = Vec::from_iter(frames.iter().flat_map(|&frame| keys[frame].iter().copied()));
        self.add(*node, Property::MorphTargetWeights, &frames, &values);
    }
}

/// Adds an animation for each clip. They all have the same channels, so that no clip leaves a bone or
/// a morph where another put it. What no clip moves has no channel.
pub fn add_animations(
    builder: &mut GlbBuilder,
    armature: &Armature,
    joints: &[Index<Node>],
    meshes: &[MorphedNode],
    has_root_motion: bool,
) {
    let (bind, tolerance_m) =
        (BoneKey::for_skeleton(&armature.bind), TOLERANCE_SHARE * armature.height_m);
    let keys_of = |bone: usize| {
        armature.clips.iter().flat_map(|clip| &clip.frames).map(move |keys| keys[bone])
    };
    // An animation needs at least one channel, so the first bone always has one.
    let turns = |&bone: &usize| {
        bone == 1
            || keys_of(bone).any(|it| gap_rad(it.rotation, bind[bone].rotation) > TOLERANCE_RAD)
    };
    let slides = |&bone: &usize| {
        keys_of(bone).any(|it| it.offset_m.distance(bind[bone].offset_m) > tolerance_m)
    };
    let turning = Vec::from_iter((1..joints.len()).filter(turns));
    let sliding = Vec::from_iter((1..joints.len()).filter(slides));
    let is_animated =
        |target: &String| armature.clips.iter().any(|clip| clip.morph_weights.contains_key(target));
    for clip in &armature.clips {
        let mut writer =
            AnimationWriter { builder, clip, channels: Vec::new(), samplers: Vec::new() };
        if has_root_motion {
            let path_m = [Vec3::ZERO, Vec3::Z * clip.speed_m_per_s * clip.length_s];
            writer.add(joints[0], Property::Translation, &[0, clip.frames.len() - 1], &path_m);
        }
        for &bone in &turning {
            writer.add_rotations(
                joints[bone],
                &Vec::from_iter(clip.frames.iter().map(|it| it[bone].rotation)),
            );
        }
        for &bone in &sliding {
            let keys_m = Vec::from_iter(clip.frames.iter().map(|it| it[bone].offset_m));
            writer.add_translations(joints[bone], &keys_m, tolerance_m);
        }
        meshes
            .iter()
            .filter(|mesh| mesh.targets.iter().any(is_animated))
            .for_each(|mesh| writer.add_weights(mesh));
        let (AnimationWriter { channels, samplers, .. }, loops) =
            (writer, clip.playback == ClipPlayback::Looping);
        let extras =
            extras(&serde_json::json!({ "loops": loops, "speed_m_per_s": clip.speed_m_per_s }));
        builder.root.push(Animation {
            name: Some(clip.name()),
            channels,
            samplers,
            extensions: None,
            extras,
        });
    }
}
