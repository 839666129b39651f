//! Reads the nodes and the animations of a glTF file.

use std::collections::HashMap;
use std::path::Path;

use base64::Engine;
use glam::{Mat4, Vec4};
use gltf_json::accessor::ComponentType;
use gltf_json::animation::{Interpolation, Property};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Index, Root};

use super::source::{
    AnimationFile, NodeProperty, SourceAnimation, SourceChannel, SourceNode, check_node_count,
};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::SourcePath;
use crate::limits;
use crate::text::{self, TextFile};

/// The keys of all channels together. Many channels can share the same bytes of a small file.
const MOST_KEYS: usize = 20_000_000;

fn damaged(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("This is no sound glTF file: {cause}."))
}

struct GltfReader<'a> {
    root: &'a Root,
    path: &'a Path,
    binary_chunk: Option<&'a [u8]>,
    /// The buffers that lie outside the binary chunk, by their indexes, once they have been read.
    buffers: HashMap<usize, Vec<u8>>,
    keys: usize,
}

pub fn read(path: &Path, bytes: &[u8]) -> Fallible<AnimationFile> {
    // The `gltf` crate subtracts its header's size from this length without a check.
    let has_length = bytes.get(8..12).is_some_and(|it| it[0] >= 12 || it[1..] != [0; 3]);
    let binary = bytes.starts_with(b"glTF").then(|| match has_length {
        true => gltf::Glb::from_slice(bytes).map_err(damaged),
        false => Err(damaged("it is cut short")),
    });
    let binary = binary.transpose()?;
    let json = TextFile::decode("", binary.as_ref().map_or(bytes, |it| &it.json));
    let root: Root = serde_json::from_str(json.text.trim_end_matches('\0')).map_err(damaged)?;
    check_node_count(root.nodes.len())?;
    let (nodes, order) = nodes_in_order(&root)?;
    let binary_chunk = binary.as_ref().and_then(|it| it.bin.as_deref());
    let mut reader =
        GltfReader { root: &root, path, binary_chunk, buffers: HashMap::new(), keys: 0 };
    let animations = root.animations.iter().map(|animation| reader.animation(animation, &order));
    AnimationFile::new(path, nodes, animations.collect::<Fallible<_>>()?)
}

/// Returns the nodes with each after its parent, and the place in that list of each of the file's.
fn nodes_in_order(root: &Root) -> Fallible<(Vec<SourceNode>, Vec<usize>)> {
    let children = |node: usize| root.nodes[node].children.iter().flatten().map(Index::value);
    let mut has_parent = vec![false; root.nodes.len()];
    for child in (0..root.nodes.len()).flat_map(children) {
        let has_parent = has_parent.get_mut(child).filter(|it| !**it);
        *has_parent
            .ok_or_else(|| damaged(format!("node {child} is missing, or has two parents")))? = true;
    }
    let mut waiting = Vec::from_iter(
        (0..root.nodes.len()).rev().filter(|&it| !has_parent[it]).map(|it| (it, None)),
    );
    let (mut nodes, mut order) = (Vec::new(), vec![0; root.nodes.len()]);
    while let Some((index, parent)) = waiting.pop() {
        let node = &root.nodes[index];
        let [translation, scale] =
            [node.translation.unwrap_or([0.0; 3]), node.scale.unwrap_or([1.0; 3])];
        let mut rest = [
            glam::Vec3::from(translation).extend(0.0),
            node.rotation.unwrap_or_default().0.into(),
            glam::Vec3::from(scale).extend(0.0),
        ];
        if let Some(matrix) = node.matrix {
            let (scale, rotation, translation) =
                Mat4::from_cols_array(&matrix).to_scale_rotation_translation();
            rest = [translation.extend(0.0), rotation.into(), scale.extend(0.0)];
        }
        order[index] = nodes.len();
        waiting.extend(children(index).rev().map(|child| (child, Some(nodes.len()))));
        nodes.push(SourceNode {
            name: node.name.clone().unwrap_or_else(|| format!("node_{index}")),
            parent,
            rest,
        });
    }
    (nodes.len() == order.len())
        .then_some((nodes, order))
        .ok_or_else(|| damaged("its nodes go round in a circle"))
}

impl GltfReader<'_> {
    fn animation(
        &mut self,
        animation: &gltf_json::Animation,
        order: &[usize],
    ) -> Fallible<SourceAnimation> {
        let mut channels = Vec::new();
        for channel in &animation.channels {
            let (property, width) = match channel.target.path {
                Valid(Property::Translation) => (NodeProperty::Translation, 3),
                Valid(Property::Rotation) => (NodeProperty::Rotation, 4),
                Valid(Property::Scale) => (NodeProperty::Scale, 3),
                _ => continue,
            };
            let found = order
                .get(channel.target.node.value())
                .zip(animation.samplers.get(channel.sampler.value()));
            let (&node, sampler) =
                found.ok_or_else(|| damaged("a channel names a missing node or sampler"))?;
            let (times, values) =
                (self.values(sampler.input, 1)?, self.values(sampler.output, width)?);
            let times_s = Vec::from_iter(times.iter().map(|it| it.x));
            let is_cubic = sampler.interpolation == Valid(Interpolation::CubicSpline);
            if times_s.is_empty()
                || values.len() != times_s.len() * if is_cubic { 3 } else { 1 }
                || !times_s.is_sorted()
            {
                return Err(damaged(
                    "a channel's times are out of order, or do not match its values",
                ));
            }
            let keys = if is_cubic {
                along_spline(&times_s, &values)
            } else {
                times_s.into_iter().zip(values).collect()
            };
            let is_stepped = sampler.interpolation == Valid(Interpolation::Step);
            channels.push(SourceChannel { node, property, is_stepped, keys: keys.into() });
        }
        let start_s = channels.iter().map(|it| it.keys[0].0).fold(f32::INFINITY, f32::min);
        let end_s = channels.iter().map(|it| it.keys[it.keys.len() - 1].0).fold(start_s, f32::max);
        Ok(SourceAnimation {
            name: animation.name.clone().unwrap_or_default(),
            start_s,
            length_s: end_s - start_s,
            channels,
        })
    }

    /// Reads an accessor whose items have `width` numbers. The `gltf` crate's own reader trusts the file's sizes.
    fn values(&mut self, accessor: Index<Accessor>, width: usize) -> Fallible<Vec<Vec4>> {
        let root = self.root;
        let accessor = root.get(accessor).ok_or_else(|| damaged("an accessor is missing"))?;
        let view = accessor
            .buffer_view
            .and_then(|view| root.get(view))
            .filter(|_| accessor.sparse.is_none());
        let advice =
            "This file's animations are compressed or sparse. Export it again with no compression.";
        let is_compressed = root.extensions_required.iter().any(|name| name.contains("meshopt"));
        let view = view.filter(|_| !is_compressed).ok_or_else(|| Diagnostic::error(advice))?;
        let (size, number): (usize, fn(&[u8]) -> f32) = match accessor.component_type.as_ref() {
            Valid(kind) if kind.0 == ComponentType::F32 => (4, bytemuck::pod_read_unaligned),
            Valid(kind) if kind.0 == ComponentType::I16 => {
                (2, |it| f32::from(bytemuck::pod_read_unaligned::<i16>(it)) / 32767.0)
            }
            Valid(kind) if kind.0 == ComponentType::I8 => {
                (1, |it| f32::from(it[0].cast_signed()) / 127.0)
            }
            _ => return Err(damaged("a channel has numbers of an unknown kind")),
        };
        let count = usize::try_from(accessor.count.0).unwrap_or(usize::MAX);
        self.keys = self.keys.saturating_add(count);
        if self.keys > MOST_KEYS {
            return Err(Diagnostic::error(
                "This file has too many keys. Export fewer animations in one file.",
            ));
        }
        let offsets = [view.byte_offset, accessor.byte_offset].map(|it| it.map_or(0, |it| it.0));
        let first = usize::try_from(offsets[0].saturating_add(offsets[1])).unwrap_or(usize::MAX);
        let stride = view.byte_stride.map_or(size * width, |it| it.0).max(size * width);
        let items =
            self.buffer(view.buffer)?.get(first..).unwrap_or_default().chunks(stride).take(count);
        let item = |bytes: &[u8]| {
            let mut value = [0.0; 4];
            bytes
                .get(..size * width)?
                .chunks(size)
                .zip(&mut value)
                .for_each(|(it, to)| *to = number(it));
            Some(Vec4::from(value))
        };
        let values = Vec::from_iter(items.map_while(item));
        (values.len() == count)
            .then_some(values)
            .ok_or_else(|| damaged("an accessor reaches past its buffer's end"))
    }

    fn buffer(&mut self, index: Index<gltf_json::Buffer>) -> Fallible<&[u8]> {
        let buffer = self.root.get(index).ok_or_else(|| damaged("a buffer is missing"))?;
        let Some(uri) = &buffer.uri else {
            return self.binary_chunk.ok_or_else(|| damaged("its binary chunk is missing"));
        };
        if !self.buffers.contains_key(&index.value()) {
            let room = limits::IMPORT_BYTES
                .saturating_sub(self.buffers.values().map(|it| it.len() as u64).sum());
            let bytes = match uri.strip_prefix("data:").and_then(|data| data.split_once(";base64,"))
            {
                Some((_, digits)) => {
                    base64::prelude::BASE64_STANDARD.decode(digits).map_err(damaged)?
                }
                None => {
                    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
                    let outside = |_| {
                        Diagnostic::error(format!(
                            "Its buffer `{name}` must lie in this file's own folder."
                        ))
                    };
                    let within = SourcePath::new(&name).map_err(outside)?;
                    text::read_bytes(&self.path.with_file_name(within.as_str()), room)?
                }
            };
            self.buffers.insert(index.value(), bytes);
        }
        Ok(&self.buffers[&index.value()])
    }
}

/// Samples a cubic spline. For each time, `values` has the tangent in, the value and the tangent out.
fn along_spline(times_s: &[f32], values: &[Vec4]) -> Vec<(f32, Vec4)> {
    const STEPS: u8 = 6;
    let mut keys = vec![(times_s[0], values[1])];
    for (ends_s, near) in times_s.windows(2).zip(values.windows(6).step_by(3)) {
        let span_s = ends_s[1] - ends_s[0];
        keys.extend((1..=STEPS).map(|step| {
            let (to, from) =
                (f32::from(step) / f32::from(STEPS), 1.0 - f32::from(step) / f32::from(STEPS));
            let value = from * from * ((1.0 + 2.0 * to) * near[1] + to * span_s * near[2])
                + to * to * ((1.0 + 2.0 * from) * near[4] - from * span_s * near[3]);
            (ends_s[0] + to * span_s, value)
        }));
    }
    keys
}
