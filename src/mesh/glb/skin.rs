//! Writes an armature as glTF joints, a skin and animations.

use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf_json::accessor::Type;
use gltf_json::animation::{Channel, Interpolation::Linear, Property, Sampler, Target};
use gltf_json::scene::UnitQuaternion;
use gltf_json::validation::Checked::Valid;
use gltf_json::{Animation, Index, Node, Skin};

use super::builder::{GlbBuilder, plain};
use crate::mesh::armature::{Armature, BoneKey, Clip, ClipPlayback};
use crate::rig::Socket;

/// Returns an empty node. `frame` is relative to the node's parent.
pub fn placed_node(name: &str, frame: Affine3A) -> Node {
    let (scale, quat, offset_m) = frame.to_scale_rotation_translation();
    Node {
        name: Some(name.into()),
        translation: Some(offset_m.to_array()),
        rotation: (quat != Quat::IDENTITY).then(|| UnitQuaternion(quat.normalize().to_array())),
        scale: (!scale.abs_diff_eq(Vec3::ONE, 1e-5)).then_some([scale.x; 3]),
        ..Node::default()
    }
}

/// Adds the bones, their sockets and the clips, and binds `mesh_nodes` to them. Returns the root
/// bone.
pub fn add_armature(
    builder: &mut GlbBuilder,
    mesh_nodes: &[Index<Node>],
    armature: &Armature,
    sockets: &[Socket],
) -> Index<Node> {
    let (bones, bind_keys) = (&armature.bind.bones, BoneKey::for_skeleton(&armature.bind));
    let mut joints: Vec<Index<Node>> = Vec::new();
    for (bone, key) in bones.iter().zip(&bind_keys) {
        let node = placed_node(&bone.name, key.transform());
        joints.push(match bone.parent {
            Some(parent) => builder.add_child(joints[parent], node),
            None => builder.root.push(node),
        });
    }
    for socket in sockets {
        let frame = bones[socket.bone].frame().inverse() * socket.frame();
        builder.add_child(joints[socket.bone], placed_node(&socket.name, frame));
    }
    // Every clip has the same channels, so that no clip leaves a bone where another put it.
    let translates = |bone: usize| {
        let mut frames = armature.clips.iter().flat_map(|clip| &clip.frames);
        frames.any(|keys| !keys[bone].offset_m.abs_diff_eq(bind_keys[bone].offset_m, 1e-5))
    };
    let has_translation = Vec::from_iter((0..bones.len()).map(translates));
    for clip in &armature.clips {
        let animation = animation(builder, clip, &joints, &has_translation);
        builder.root.push(animation);
    }
    let inverses = Vec::from_iter(bones.iter().map(|bone| Mat4::from(bone.frame().inverse())));
    let (inverse_bind_matrices, root) = (Some(builder.data(&inverses, Type::Mat4)), joints[0]);
    let name = Some("Armature".into());
    let skin = plain!(Skin { name, inverse_bind_matrices, joints, skeleton: Some(root) });
    let skin = Some(builder.root.push(skin));
    mesh_nodes.iter().for_each(|mesh_node| builder.root.nodes[mesh_node.value()].skin = skin);
    root
}

/// Every bone but the root gets a rotation channel, and those in `has_translation` a second one.
fn animation(
    builder: &mut GlbBuilder,
    clip: &Clip,
    joints: &[Index<Node>],
    has_translation: &[bool],
) -> Animation {
    let last = clip.frames.len() - 1;
    let times_s =
        Vec::from_iter((0..=last).map(|step| clip.length_s * (step as f32 / last as f32)));
    let input = builder.data(&times_s, Type::Scalar);
    let stored = &mut builder.root.accessors[input.value()];
    [stored.min, stored.max] = [0.0, times_s[last]].map(|time_s| Some([time_s].into()));
    let (mut channels, mut samplers) = (Vec::new(), Vec::new());
    for (bone, &node) in joints.iter().enumerate().skip(1) {
        let (rotations, offsets_m): (Vec<Quat>, Vec<Vec3>) =
            clip.frames.iter().map(|keys| (keys[bone].rotation, keys[bone].offset_m)).unzip();
        let rotation = (Property::Rotation, builder.data(&rotations, Type::Vec4));
        let translation = has_translation[bone]
            .then(|| (Property::Translation, builder.data(&offsets_m, Type::Vec3)));
        for (path, output) in [rotation].into_iter().chain(translation) {
            let sampler = plain!(Sampler { input, interpolation: Valid(Linear), output });
            let sampler = Index::push(&mut samplers, sampler);
            let target = plain!(Target { node, path: Valid(path) });
            channels.push(plain!(Channel { sampler, target }));
        }
    }
    let loops = clip.playback == ClipPlayback::Looping;
    let extras = serde_json::json!({ "loops": loops, "speed_m_per_s": clip.speed_m_per_s });
    let extras = serde_json::value::to_raw_value(&extras).ok();
    Animation { name: Some(clip.name()), channels, samplers, extensions: None, extras }
}
