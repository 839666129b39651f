//! Reads a Biovision hierarchy (BVH) file: a tree of joints, and then a line of numbers for each frame.

use std::path::Path;

use glam::{Quat, Vec3, Vec4};

use super::source::{
    AnimationFile, NodeProperty, SourceAnimation, SourceChannel, SourceNode, check_node_count,
};
use crate::diagnostic::{Diagnostic, Fallible, Place};
use crate::limits;
use crate::text::TextFile;

/// What one number of each frame is: a place along an axis, or degrees about it.
#[derive(Clone, Copy)]
enum BvhColumn {
    Position(usize),
    Rotation(usize),
}

struct BvhWords<'a> {
    file: &'a TextFile,
    rest: &'a str,
    /// The offset of the word that was last read.
    offset: usize,
}

impl<'a> BvhWords<'a> {
    fn next(&mut self) -> &'a str {
        let text = self.rest.trim_start();
        self.offset = self.file.text.len() - text.len();
        let is_brace = |letter: char| letter == '{' || letter == '}';
        let length = text.find(|it: char| it.is_whitespace() || is_brace(it)).unwrap_or(text.len());
        let (word, rest) = text.split_at(if text.starts_with(is_brace) { 1 } else { length });
        self.rest = rest;
        word
    }

    fn refusal(&self, wanted: &str, found: &str) -> Diagnostic {
        let found =
            if found.is_empty() { "the file ends".into() } else { format!("found `{found:.40}`") };
        self.file.place(self.offset).error(format!("Expected {wanted}, but {found}."))
    }

    fn expect(&mut self, wanted: &str) -> Fallible<()> {
        let word = self.next();
        let is_it = word.trim_end_matches(':').eq_ignore_ascii_case(wanted.trim_end_matches(':'));
        is_it.then_some(()).ok_or_else(|| self.refusal(&format!("`{wanted}`"), word))
    }

    fn number(&mut self) -> Fallible<f32> {
        let word = self.next();
        word.parse()
            .ok()
            .filter(|it: &f32| it.is_finite())
            .ok_or_else(|| self.refusal("a number", word))
    }

    fn count(&mut self, most: usize, what: &str) -> Fallible<usize> {
        let word = self.next();
        word.parse()
            .ok()
            .filter(|&it| it <= most)
            .ok_or_else(|| self.refusal(&format!("up to {most} {what}"), word))
    }

    /// Reads a name, which may have spaces, up to and with the brace after it.
    fn name(&mut self) -> Fallible<String> {
        let line = self.rest.split(['\n', '{']).next().unwrap_or_default();
        self.rest = &self.rest[line.len()..];
        self.expect("{").map(|()| line.trim().into())
    }

    fn column(&mut self) -> Fallible<BvhColumn> {
        let word = self.next();
        let lower = word.to_ascii_lowercase();
        let axis = ["x", "y", "z"].iter().position(|axis| lower.starts_with(axis));
        match axis.map(|axis| (axis, &lower[1..])) {
            Some((axis, "position")) => Ok(BvhColumn::Position(axis)),
            Some((axis, "rotation")) => Ok(BvhColumn::Rotation(axis)),
            _ => Err(self.refusal("a channel, such as `Xrotation`", word)),
        }
    }

    /// Reads up to and with the word `MOTION`, and returns each joint with its columns.
    fn hierarchy(&mut self) -> Fallible<Vec<(SourceNode, Vec<BvhColumn>)>> {
        self.expect("HIERARCHY")?;
        let (mut joints, mut open) =
            (Vec::<(SourceNode, Vec<BvhColumn>)>::new(), Vec::<usize>::new());
        loop {
            let word = self.next();
            match (word.to_ascii_uppercase().as_str(), open.last().copied()) {
                ("MOTION", None) => return Ok(joints),
                (kind @ "ROOT", parent @ None) | (kind @ ("JOINT" | "END"), parent @ Some(_)) => {
                    check_node_count(joints.len() + 1)?;
                    let mut name = self.name()?;
                    if let Some(parent) = parent.filter(|_| kind == "END") {
                        name = format!("{:.100}_end", joints[parent].0.name);
                    }
                    open.push(joints.len());
                    joints.push((
                        SourceNode { name, parent, rest: [Vec4::ZERO, Vec4::W, Vec4::ONE] },
                        Vec::new(),
                    ));
                }
                ("OFFSET", Some(joint)) => {
                    joints[joint].0.rest[0] =
                        Vec4::new(self.number()?, self.number()?, self.number()?, 0.0)
                }
                ("CHANNELS", Some(joint)) => {
                    joints[joint].1 = (0..self.count(6, "channels")?)
                        .map(|_| self.column())
                        .collect::<Fallible<_>>()?
                }
                ("}", Some(_)) => drop(open.pop()),
                (_, Some(_)) => {
                    return Err(
                        self.refusal("`OFFSET`, `CHANNELS`, `JOINT`, `End Site` or `}`", word)
                    );
                }
                (_, None) => return Err(self.refusal("`ROOT` or `MOTION`", word)),
            }
        }
    }
}

pub fn read(path: &Path, bytes: &[u8]) -> Fallible<AnimationFile> {
    let file = &TextFile::decode(Place::from_path(path).file, bytes);
    let mut words = BvhWords { file, rest: &file.text, offset: 0 };
    let joints = words.hierarchy()?;
    words.expect("Frames:")?;
    let frames = words.count(limits::IMPORT_FRAMES, "frames")?;
    ["Frame", "Time:"].into_iter().try_for_each(|word| words.expect(word))?;
    let frame_s = words.number()?;
    if frame_s <= 0.0 {
        return Err(words.refusal("a time above 0", &frame_s.to_string()));
    }
    let moving =
        Vec::from_iter(joints.iter().enumerate().filter(|(_, (_, columns))| !columns.is_empty()));
    let mut keys = vec![[Vec::new(), Vec::new()]; moving.len()];
    for frame in 0..frames {
        for ((_, (joint, columns)), keys) in moving.iter().zip(&mut keys) {
            let (mut position, mut rotation) = (joint.rest[0], Quat::IDENTITY);
            for column in columns {
                match (*column, words.number()?) {
                    (BvhColumn::Position(axis), place) => position[axis] = place,
                    (BvhColumn::Rotation(axis), deg) => {
                        rotation *= Quat::from_axis_angle(Vec3::AXES[axis], deg.to_radians())
                    }
                }
            }
            keys[0].push((frame as f32 * frame_s, position));
            keys[1].push((frame as f32 * frame_s, rotation.into()));
        }
    }
    let mut channels = Vec::new();
    for ((node, _), keys) in moving.into_iter().zip(keys).filter(|_| frames > 0) {
        let properties = [NodeProperty::Translation, NodeProperty::Rotation].into_iter().zip(keys);
        channels.extend(properties.map(|(property, keys)| SourceChannel {
            node,
            property,
            is_stepped: false,
            keys: keys.into(),
        }));
    }
    let length_s = frames.saturating_sub(1) as f32 * frame_s;
    let animation = SourceAnimation { name: String::new(), start_s: 0.0, length_s, channels };
    let file = AnimationFile::new(
        path,
        joints.into_iter().map(|(node, _)| node).collect(),
        vec![animation],
    )?;
    Ok(AnimationFile { rests_on_ground: false, ..file })
}
