//! What every kind of file is read into: a tree of nodes, and animations of their transforms.

use std::path::Path;

use glam::{Affine3A, Quat, Vec3, Vec4};

use super::names;
use crate::diagnostic::{Diagnostic, Fallible, Place};
use crate::limits;

/// Animations are sampled so many times a second.
pub const FRAME_RATE: f32 = 30.0;

#[derive(Clone)]
pub struct AnimationFile {
    pub place: Place,
    /// The file's name, as a clip's name.
    pub stem: String,
    /// Each comes after its parent.
    pub nodes: Vec<SourceNode>,
    pub animations: Vec<SourceAnimation>,
    /// Whether the nodes' rest pose is placed on the ground. That of a BVH file is placed anywhere.
    pub rests_on_ground: bool,
}

#[derive(Clone)]
pub struct SourceNode {
    pub name: String,
    pub parent: Option<usize>,
    /// Its translation, rotation and scale at rest, in the order of [`NodeProperty`].
    pub rest: [Vec4; 3],
}

#[derive(Clone, Copy, PartialEq)]
pub enum NodeProperty {
    Translation,
    Rotation,
    Scale,
}

#[derive(Clone)]
pub struct SourceAnimation {
    pub name: String,
    pub start_s: f32,
    pub length_s: f32,
    pub channels: Vec<SourceChannel>,
}

/// The values of one property of one node. There is at least one, and they are in the order of their times.
#[derive(Clone)]
pub struct SourceChannel {
    pub node: usize,
    pub property: NodeProperty,
    pub is_stepped: bool,
    pub keys: std::sync::Arc<[(f32, Vec4)]>,
}

/// Where a node is, in the file's own axes and units.
#[derive(Clone, Copy)]
pub struct NodePlace {
    pub position: Vec3,
    pub rotation: Quat,
}

impl SourceChannel {
    fn at(&self, at_s: f32) -> Vec4 {
        let next = self.keys.partition_point(|key| key.0 <= at_s);
        let [(from_s, from), (to_s, to)] =
            [next.saturating_sub(1), next.min(self.keys.len() - 1)].map(|it| self.keys[it]);
        let share =
            if self.is_stepped || to_s <= from_s { 0.0 } else { (at_s - from_s) / (to_s - from_s) };
        match self.property {
            NodeProperty::Rotation => rotation(from).slerp(rotation(to), share).into(),
            _ => from.lerp(to, share),
        }
    }
}

fn rotation(quaternion: Vec4) -> Quat {
    quaternion.try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}

pub fn check_node_count(count: usize) -> Fallible<()> {
    let most = limits::IMPORT_NODES;
    let refusal = || {
        Diagnostic::error(format!("This file has over {most} nodes. Export the skeleton alone."))
    };
    (count <= most).then_some(()).ok_or_else(refusal)
}

impl AnimationFile {
    pub fn new(
        path: &Path,
        nodes: Vec<SourceNode>,
        mut animations: Vec<SourceAnimation>,
    ) -> Fallible<Self> {
        animations.retain(|animation| !animation.channels.is_empty());
        if animations.is_empty() {
            return Err(Diagnostic::error("This file has no animation of any bone."));
        }
        let keys = animations.iter().flat_map(|it| &it.channels).flat_map(|it| it.keys.iter());
        let numbers = keys.flat_map(|&(at_s, value)| [Vec4::splat(at_s), value]);
        if !numbers
            .chain(nodes.iter().flat_map(|node| node.rest))
            .all(|it| it.abs().cmplt(Vec4::splat(1e9)).all())
        {
            return Err(Diagnostic::error(
                "This file is damaged: a number in it is huge, or is no number.",
            ));
        }
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let stem =
            names::as_identifier(&stem).filter(|it| crate::workbench::check_new_name(it).is_ok());
        let (place, stem) = (Place::from_path(path), stem.unwrap_or_else(|| "imported".into()));
        Ok(Self { place, stem, nodes, animations, rests_on_ground: true })
    }

    /// Returns `node`, and then each node above it.
    pub fn ancestry(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&it| self.nodes[it].parent)
    }

    pub fn rest(&self) -> Vec<NodePlace> {
        self.places(&[], 0.0)
    }

    fn places(&self, channels: &[SourceChannel], at_s: f32) -> Vec<NodePlace> {
        let mut own = Vec::from_iter(self.nodes.iter().map(|node| node.rest));
        channels.iter().for_each(|it| own[it.node][it.property as usize] = it.at(at_s));
        let mut placed: Vec<(Affine3A, Quat)> = Vec::new();
        for (node, [translation, turn, scale]) in self.nodes.iter().zip(own) {
            let (outer, outer_turn) =
                node.parent.map_or((Affine3A::IDENTITY, Quat::IDENTITY), |it| placed[it]);
            let inner = Affine3A::from_scale_rotation_translation(
                scale.truncate(),
                rotation(turn),
                translation.truncate(),
            );
            placed.push((outer * inner, (outer_turn * rotation(turn)).normalize()));
        }
        placed
            .into_iter()
            .map(|(it, rotation)| NodePlace { position: it.translation.into(), rotation })
            .collect()
    }

    pub fn frame_count(&self, animation: usize) -> Fallible<usize> {
        let (SourceAnimation { name, length_s, .. }, most_s) =
            (&self.animations[animation], limits::CLIP_LENGTHS_S.end());
        if !(0.0..=*most_s).contains(length_s) {
            let name = if name.is_empty() { &self.stem } else { name };
            return Err(self.place.error(format!(
                "`{name}` lasts {length_s:.0} s, and a clip may last {most_s}. Cut it shorter."
            )));
        }
        Ok((length_s * FRAME_RATE).round() as usize + 1)
    }

    /// Returns every node's place in each frame, from an animation's start to its end.
    pub fn frames(&self, animation: usize) -> Fallible<Vec<Vec<NodePlace>>> {
        let (count, own) = (self.frame_count(animation)?, &self.animations[animation]);
        let at_s =
            |frame: usize| own.start_s + own.length_s * frame as f32 / (count - 1).max(1) as f32;
        Ok((0..count).map(|frame| self.places(&own.channels, at_s(frame))).collect())
    }
}
