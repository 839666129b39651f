//! Names the nodes of a file. No two names are the same, whatever their case, since some importers
//! would take those for one node.

use std::collections::{BTreeSet, HashSet};

use super::geometry::Geometry;
use super::shell::piece_name;
use crate::draft::Draft;
use crate::rig::{Bone, Socket};

/// One named mesh of the file.
pub struct NamedPiece {
    pub name: String,
    /// Its index in the outfit, or `None` if it is the whole outfit.
    pub piece: Option<usize>,
}

/// Renames what has to be renamed, and returns the meshes. Bones have the first claim to a name, and
/// then sockets.
pub fn name_nodes(
    draft: &Draft,
    geometry: &Geometry,
    is_merged: bool,
    bones: &mut [Bone],
    sockets: &mut [Socket],
) -> Vec<NamedPiece> {
    let mut taken = HashSet::new();
    let mut unique = |name: &str, kind: &str| {
        let numbered = (2..).map(|number| format!("{name}_{kind}_{number}"));
        let mut choices = [name.into(), format!("{name}_{kind}")].into_iter().chain(numbered);
        choices.find(|choice| taken.insert(choice.to_lowercase())).unwrap_or_default()
    };
    bones.iter_mut().for_each(|bone| bone.name = unique(&bone.name, "bone"));
    sockets.iter_mut().for_each(|socket| socket.name = unique(&socket.name, "socket"));
    let pieces =
        BTreeSet::from_iter(geometry.tags.iter().map(|tag| Some(tag.piece).filter(|_| !is_merged)));
    let named = |piece: Option<usize>| NamedPiece {
        name: unique(piece_name(draft, piece.unwrap_or(0)), "mesh"),
        piece,
    };
    pieces.into_iter().map(named).collect()
}
