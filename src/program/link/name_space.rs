//! Gives a part's WGSL a name space of its own, by a prefix on every name that it declares.

use std::collections::HashSet;

use crate::program::syntax::items::ItemTable;

/// Returns the prefix of the names of the piece at an index.
pub fn prefix(piece: usize) -> String {
    format!("mq_part{piece}_")
}

/// Returns the index of the piece that a linked name belongs to, and the name without that piece's prefix.
pub fn piece_of(name: &str) -> (usize, &str) {
    let split = name.strip_prefix("mq_part").and_then(|rest| rest.split_once('_'));
    split.and_then(|(piece, own)| Some((piece.parse().ok()?, own))).unwrap_or((0, name))
}

/// Returns the offsets at which `text` declares or uses one of its own top-level names. A local
/// that hides such a name is included, and a struct's member is not.
pub fn own_name_offsets(text: &str) -> Vec<usize> {
    let table = ItemTable::from_text(text);
    let declared: HashSet<&str> = table.top_level().map(|item| item.name.text).collect();
    table.offsets_of(|name| declared.contains(name))
}
