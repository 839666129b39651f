//! Bones, skin and clips, as glTF has them.

use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf_json::accessor::Type;
use gltf_json::animation::{Channel, Interpolation, Property, Sampler, Target};
use gltf_json::scene::UnitQuaternion;
use gltf_json::validation::Checked::Valid;
use gltf_json::{Animation, Extras, Index, Node, Skin};

use super::armature::{Armature, Clip, Key, Playing};
use super::document::Document;
use crate::rig::Socket;

/// `frame` is in the node's parent's.
pub fn placed(name: &str, frame: Affine3A) -> Node {
    let (scale, turn, offset_m) = frame.to_scale_rotation_translation();
    Node {
        name: Some(name.into()),
        translation: Some(offset_m.to_array()),
        rotation: (turn != Quat::IDENTITY).then(|| UnitQuaternion(turn.normalize().to_array())),
        scale: (!scale.abs_diff_eq(Vec3::ONE, 1e-5)).then_some([scale.x; 3]),
        ..Node::default()
    }
}

/// Binds the meshes of `owners`, and returns the root bone.
pub fn add_armature(
    document: &mut Document,
    owners: &[Index<Node>],
    armature: &Armature,
    sockets: &[Socket],
) -> Index<Node> {
    let (bones, at_rest) = (&armature.bind.bones, Key::all_of(&armature.bind));
    let mut joints: Vec<Index<Node>> = Vec::new();
    for (bone, key) in bones.iter().zip(&at_rest) {
        let node = placed(&bone.name, Affine3A::from_rotation_translation(key.turn, key.offset_m));
        joints.push(match bone.parent {
            Some(parent) => document.add_child(joints[parent], node),
            None => document.root.push(node),
        });
    }
    for socket in sockets {
        let frame = bones[socket.bone].frame().inverse() * socket.frame();
        document.add_child(joints[socket.bone], placed(&socket.name, frame));
    }
    // Every clip has the same channels, so that none leaves a bone where another put it.
    let slides = |bone: usize| {
        let mut steps = armature.clips.iter().flat_map(|clip| &clip.steps);
        steps.any(|keys| !keys[bone].offset_m.abs_diff_eq(at_rest[bone].offset_m, 1e-5))
    };
    let sliding = Vec::from_iter((0..bones.len()).map(slides));
    for clip in &armature.clips {
        let animation = animation(document, clip, &joints, &sliding);
        document.root.push(animation);
    }
    let inverses = Vec::from_iter(bones.iter().map(|bone| Mat4::from(bone.frame().inverse())));
    let (inverse_bind_matrices, root) = (Some(document.data(&inverses, Type::Mat4)), joints[0]);
    let skin = Skin {
        name: Some("Armature".into()),
        inverse_bind_matrices,
        joints,
        skeleton: Some(root),
        extensions: None,
        extras: Extras::default(),
    };
    let skin = Some(document.root.push(skin));
    owners.iter().for_each(|owner| document.root.nodes[owner.value()].skin = skin);
    root
}

fn animation(
    document: &mut Document,
    clip: &Clip,
    joints: &[Index<Node>],
    sliding: &[bool],
) -> Animation {
    let last = clip.steps.len() - 1;
    let times_s =
        Vec::from_iter((0..=last).map(|step| clip.length_s * (step as f32 / last as f32)));
    let input = document.data(&times_s, Type::Scalar);
    let stored = &mut document.root.accessors[input.value()];
    [stored.min, stored.max] = [0.0, times_s[last]].map(|time_s| Some([time_s].into()));
    let (mut channels, mut samplers) = (Vec::new(), Vec::new());
    for (bone, &node) in joints.iter().enumerate().skip(1) {
        let (turns, offsets_m): (Vec<Quat>, Vec<Vec3>) =
            clip.steps.iter().map(|keys| (keys[bone].turn, keys[bone].offset_m)).unzip();
        let turning = (Property::Rotation, document.data(&turns, Type::Vec4));
        let moving =
            sliding[bone].then(|| (Property::Translation, document.data(&offsets_m, Type::Vec3)));
        for (path, output) in [turning].into_iter().chain(moving) {
            let interpolation = Valid(Interpolation::Linear);
            let sampler = Sampler {
                input,
                interpolation,
                output,
                extensions: None,
                extras: Extras::default(),
            };
            let target =
                Target { node, path: Valid(path), extensions: None, extras: Extras::default() };
            let sampler = Index::push(&mut samplers, sampler);
            channels.push(Channel { sampler, target, extensions: None, extras: Extras::default() });
        }
    }
    let extras = serde_json::json!({ "loops": clip.playing == Playing::Looping, "speed_m_per_s": clip.speed_m_per_s });
    let extras = serde_json::value::to_raw_value(&extras).ok();
    Animation { name: Some(clip.name()), channels, samplers, extensions: None, extras }
}
