//! A figure's bones and sockets in one pose.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::tube::orthonormal_to;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::outfit::ROOT;
use crate::limits;

/// The arguments of `mq_bone`, as `rig()` passed them.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct RawBone {
    parent: u32,
    position_m: Vec3,
    tip_m: Vec3,
    side: Vec3,
}

/// The arguments of `mq_socket`, as `rig()` passed them.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct RawSocket {
    bone: u32,
    position_m: Vec3,
    up: Vec3,
    forward: Vec3,
    scale: f32,
}

/// The member of the author's struct that holds a bone or a socket, and so gives it its name. Bones
/// and sockets are each numbered from 1, in the order in which `rig()` makes them.
pub struct MemberName {
    pub name: String,
    pub number: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Skeleton {
    /// The root, and then each bone after its parent. The list is empty if `rig()` made no bones
    /// and no sockets.
    pub bones: Vec<Bone>,
    pub sockets: Vec<Socket>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bone {
    pub name: String,
    pub parent: Option<usize>,
    pub position_m: Vec3,
    pub rotation: Quat,
    /// The bone's length, which runs along its own y axis.
    pub length_m: f32,
    /// Whether it belongs to a worn part, and so moves nothing else. Such bones come last.
    pub is_worn: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Socket {
    pub name: String,
    pub bone: usize,
    pub position_m: Vec3,
    pub rotation: Quat,
    pub scale: f32,
}

/// The bones of a dressed figure that move one of its parts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartBones {
    /// The bone on which the part is worn, or its own bone if it has just one.
    pub carrier: usize,
    /// The bones that the part's own rig makes.
    pub own: Range<usize>,
}

impl Bone {
    pub fn frame(&self) -> Affine3A {
        Affine3A::from_rotation_translation(self.rotation, self.position_m)
    }

    pub fn tip_m(&self) -> Vec3 {
        self.position_m + self.rotation * Vec3::Y * self.length_m
    }

    /// Returns the point on the bone that is nearest to `point_m`.
    pub fn nearest_m(&self, point_m: Vec3) -> Vec3 {
        let along = self.rotation * Vec3::Y;
        self.position_m + along * (point_m - self.position_m).dot(along).clamp(0.0, self.length_m)
    }
}

impl Socket {
    pub fn frame(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(
            Vec3::splat(self.scale),
            self.rotation,
            self.position_m,
        )
    }
}

/// Returns what a bone or a socket with this name may be called on the figure's other side.
pub fn twin_names(name: &str) -> impl Iterator<Item = String> {
    let swaps = [
        ("Left", "Right"),
        ("Right", "Left"),
        ("left", "right"),
        ("right", "left"),
        ("weapon_hand", "off_hand"),
        ("off_hand", "weapon_hand"),
    ];
    swaps
        .into_iter()
        .filter(move |(from, _)| name.contains(from))
        .map(move |(from, to)| name.replacen(from, to, 1))
}

/// Returns the rotation whose y axis is along `up`, and whose x axis is as near `side` as it can be.
fn rotation_from(up: Vec3, side: Vec3) -> Quat {
    let up = up.normalize_or(Vec3::Y);
    let side = orthonormal_to(up, side.normalize_or(Vec3::X));
    Quat::from_mat3(&Mat3::from_cols(side, up, side.cross(up))).normalize()
}

/// Returns the `reserved` names, and then a name for each of `count` bones or sockets. One that the
/// author's struct does not hold is named by its number, as in `bone_3`.
fn names(
    kind: &str,
    count: usize,
    members: &[MemberName],
    reserved: &[&str],
) -> Fallible<Vec<String>> {
    let mut names = Vec::from_iter(reserved.iter().map(ToString::to_string));
    for number in 1..=count as u32 {
        let own = members.iter().find(|member| member.number == number);
        let name = own.map_or_else(|| format!("{kind}_{number}"), |member| member.name.clone());
        if names.contains(&name) {
            return Err(Diagnostic::error(format!(
                "There is already a {kind} called `{name}`. Rename that member of what `rig` returns."
            )));
        }
        names.push(name);
    }
    Ok(names)
}

/// Checks the arguments of a bone or a socket. The first is the number of its parent bone, which
/// must be below `bone_count`, and the rest are floats.
fn check(kind: &str, name: &str, raw: &impl Pod, bone_count: usize) -> Fallible<()> {
    let words: &[u32] = bytemuck::cast_slice(std::slice::from_ref(raw));
    let fault = if words[0] as usize >= bone_count {
        "is on a bone that `mq_bone` has not made"
    } else if !words[1..].iter().all(|&word| f32::from_bits(word).abs() < 1e6) {
        "is NaN (not a number) or huge. Look in `rig` for a division by zero, or the root of a \
         negative number"
    } else {
        return Ok(());
    };
    Err(Diagnostic::error(format!("The {kind} `{name}` {fault}.")))
}

impl Skeleton {
    pub(super) fn new(
        (bones, bone_names): (&[RawBone], &[MemberName]),
        (sockets, socket_names): (&[RawSocket], &[MemberName]),
    ) -> Fallible<Self> {
        if bones.len().max(sockets.len()) > limits::BONES {
            let most = limits::BONES;
            let message = format!("`rig` may make at most {most} bones, and as many sockets.");
            return Err(Diagnostic::error(message));
        }
        let mut skeleton = Self::default();
        if bones.is_empty() && sockets.is_empty() {
            return Ok(skeleton);
        }
        let bone_names = names("bone", bones.len(), bone_names, &[ROOT])?;
        for (name, raw) in
            bone_names.into_iter().zip([None].into_iter().chain(bones.iter().map(Some)))
        {
            raw.map_or(Ok(()), |raw| check("bone", &name, raw, skeleton.bones.len()))?;
            let RawBone { parent, position_m, tip_m, side } =
                raw.copied().unwrap_or(Zeroable::zeroed());
            skeleton.bones.push(Bone {
                name,
                parent: raw.map(|_| parent as usize),
                position_m,
                rotation: rotation_from(tip_m - position_m, side),
                length_m: position_m.distance(tip_m),
                is_worn: false,
            });
        }
        let socket_names = names("socket", sockets.len(), socket_names, &[])?;
        for (name, raw) in socket_names.into_iter().zip(sockets) {
            check("socket", &name, raw, skeleton.bones.len())?;
            let &RawSocket { bone, position_m, up, forward, scale } = raw;
            if scale < 1e-6 {
                return Err(Diagnostic::error(format!(
                    "The scale of the socket `{name}` must be above 0."
                )));
            }
            let (bone, rotation) = (bone as usize, rotation_from(up, up.cross(forward)));
            skeleton.sockets.push(Socket { name, bone, position_m, rotation, scale });
        }
        Ok(skeleton)
    }

    /// Whether there is any bone besides the root.
    pub fn has_bones(&self) -> bool {
        self.bones.len() > 1
    }

    pub fn without_parts(&self) -> Self {
        let bones = self.bones.iter().filter(|bone| !bone.is_worn).cloned().collect();
        Self { bones, sockets: self.sockets.clone() }
    }

    /// Returns only the bones with these indexes, which must be in order and start with the root.
    /// Each is a child of its nearest ancestor among them.
    pub fn subset(&self, kept: &[usize]) -> Self {
        let bone = |&index: &usize| {
            let mut ancestors =
                std::iter::successors(self.bones[index].parent, |&it| self.bones[it].parent);
            let parent = ancestors.find_map(|ancestor| kept.binary_search(&ancestor).ok());
            Bone { parent, ..self.bones[index].clone() }
        };
        Self { bones: kept.iter().map(bone).collect(), sockets: Vec::new() }
    }

    /// Returns the nearest of the wearer's own bones, which is the root only if there is no other.
    pub fn nearest_bone(&self, point_m: Vec3) -> usize {
        let away_m = |&bone: &usize| self.bones[bone].nearest_m(point_m).distance(point_m);
        (1..self.bones.len())
            .filter(|&bone| !self.bones[bone].is_worn)
            .min_by(|a, b| away_m(a).total_cmp(&away_m(b)))
            .unwrap_or(0)
    }

    /// Whether both have the same bones with the same parents, whatever their poses.
    pub fn has_same_bones(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&Bone, &Bone)| (&a.name, a.parent) == (&b.name, b.parent);
        self.bones.len() == other.bones.len() && self.bones.iter().zip(&other.bones).all(is_same)
    }
}
