//! Writes a skeleton as glTF joints and a skin.

use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf_json::scene::UnitQuaternion;
use gltf_json::{Index, Node, Skin};

use super::builder::{GlbBuilder, plain};
use crate::mesh::armature::BoneKey;
use crate::rig::{Skeleton, Socket};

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

/// Adds the bones and their sockets, and binds `mesh_nodes` to them. Returns each bone's node.
pub fn add_skin(
    builder: &mut GlbBuilder,
    mesh_nodes: &[Index<Node>],
    bind: &Skeleton,
    sockets: &[Socket],
) -> Vec<Index<Node>> {
    let (bones, bind_keys) = (&bind.bones, BoneKey::for_skeleton(bind));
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
    let inverses = Vec::from_iter(bones.iter().map(|bone| Mat4::from(bone.frame().inverse())));
    let inverse_bind_matrices = Some(builder.matrices(&inverses));
    let (name, skeleton) = (Some("Armature".into()), Some(joints[0]));
    let skin = Some(builder.root.push(plain!(Skin {
        name,
        inverse_bind_matrices,
        joints: joints.clone(),
        skeleton
    })));
    mesh_nodes.iter().for_each(|mesh_node| builder.root.nodes[mesh_node.value()].skin = skin);
    joints
}
