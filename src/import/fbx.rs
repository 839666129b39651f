//! Reads the nodes and the animations of an FBX file, through ufbx.

use std::path::Path;

use glam::{DVec4, Vec4};

use super::source::{
    AnimationFile, FRAME_RATE, NodeProperty, SourceAnimation, SourceChannel, SourceNode,
    check_node_count,
};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits;

/// The memory that ufbx may take for each of its two allocators.
const MOST_BYTES: usize = 1 << 30;

fn properties(
    ufbx::Transform { translation: at, rotation: turn, scale }: ufbx::Transform,
) -> [Vec4; 3] {
    [[at.x, at.y, at.z, 0.0], [turn.x, turn.y, turn.z, turn.w], [scale.x, scale.y, scale.z, 0.0]]
        .map(|it| DVec4::from(it).as_vec4())
}

/// Returns the times at which an animation starts and ends. If it states none, they are those of its keys.
fn span_s(stack: &ufbx::AnimStack) -> [f64; 2] {
    if stack.time_end > stack.time_begin {
        return [stack.time_begin, stack.time_end];
    }
    let values = stack.layers.iter().flat_map(|layer| layer.anim_values.iter());
    let curves = values.flat_map(|value| value.curves.iter().flatten());
    let times_s = curves.flat_map(|curve| curve.keyframes.iter()).map(|key| [key.time; 2]);
    times_s.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default()
}

pub fn read(path: &Path, bytes: &[u8]) -> Fallible<AnimationFile> {
    let allocator = || ufbx::AllocatorOpts { memory_limit: MOST_BYTES, ..Default::default() };
    let options = ufbx::LoadOpts {
        temp_allocator: allocator(),
        result_allocator: allocator(),
        file_format: ufbx::FileFormat::Fbx,
        ignore_geometry: true,
        ignore_embedded: true,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        node_depth_limit: 256,
        ..Default::default()
    };
    let damaged = |error: ufbx::Error| {
        Diagnostic::error(format!("This is no sound FBX file: {}.", &*error.description))
    };
    let scene = ufbx::load_memory(bytes, options).map_err(damaged)?;
    check_node_count(scene.nodes.len())?;
    // ufbx lists each node after its parent.
    let node = |(index, node): (usize, &ufbx::Ref<ufbx::Node>)| SourceNode {
        name: node.element.name.to_string(),
        parent: node
            .parent
            .as_ref()
            .map(|it| it.element.typed_id as usize)
            .filter(|&it| it < index),
        rest: properties(node.local_transform),
    };
    let nodes = Vec::from_iter(scene.nodes.iter().enumerate().map(node));
    let (mut animations, mut room) = (Vec::new(), limits::IMPORT_FRAMES * 64);
    for stack in scene
        .anim_stacks
        .iter()
        .filter(|stack| stack.layers.iter().any(|it| !it.anim_props.is_empty()))
    {
        let [start_s, end_s] = span_s(stack);
        let length_s = (end_s - start_s) as f32;
        // One that is too long is refused when it is chosen, and needs no frames until then.
        let is_sampled = (0.0..=*limits::CLIP_LENGTHS_S.end()).contains(&length_s);
        let intervals = if is_sampled { (length_s * FRAME_RATE).round() as usize } else { 0 };
        let too_many = || {
            Diagnostic::error("This file has too many keys. Export fewer animations in one file.")
        };
        room = room.checked_sub((intervals + 1) * nodes.len()).ok_or_else(too_many)?;
        let mut channels = Vec::new();
        for (node, own) in scene.nodes.iter().enumerate() {
            let sample = |frame: usize| {
                let at_s = length_s * frame as f32 / intervals.max(1) as f32;
                (at_s, properties(own.evaluate_transform(&stack.anim, start_s + f64::from(at_s))))
            };
            let samples = Vec::from_iter((0..=intervals).map(sample));
            for property in [NodeProperty::Translation, NodeProperty::Rotation, NodeProperty::Scale]
            {
                let keys =
                    samples.iter().map(|(at_s, all)| (*at_s, all[property as usize])).collect();
                channels.push(SourceChannel { node, property, is_stepped: false, keys });
            }
        }
        animations.push(SourceAnimation {
            name: stack.element.name.to_string(),
            start_s: 0.0,
            length_s,
            channels,
        });
    }
    AnimationFile::new(path, nodes, animations)
}
