//! Gives a part's WGSL a name space of its own, by a prefix on every name that it declares.

use std::collections::HashSet;

use crate::program::syntax::items::ItemTable;
use crate::program::syntax::lexer;

/// Returns the prefix of the names of the piece at an index.
pub fn prefix(piece: usize) -> String {
    format!("mq_part{piece}_")
}

/// Returns the offsets at which `text` declares or uses one of its own top-level names. A local
/// that hides such a name is included, and a struct's member is not.
pub fn own_name_offsets(text: &str) -> Vec<usize> {
    let table = ItemTable::from_text(text);
    let declared: HashSet<&str> = table.top_level().map(|item| item.name.text).collect();
    let structs = table.top_level().filter(|item| item.keyword.text == "struct");
    let members = structs.flat_map(|item| item.fields().windows(2)).filter(|it| it[1].text == ":");
    let members: HashSet<usize> = members.map(|pair| pair[0].offset).collect();
    let own = lexer::identifiers(&table.tokens).filter(|name| declared.contains(name.text));
    own.map(|name| name.offset).filter(|offset| !members.contains(offset)).collect()
}
