//! Gives a part's WGSL a name space of its own, by a prefix on every name that it declares.

use std::collections::HashSet;

use super::outline::{follows, template};
use crate::program::syntax::lexer::{self, Class, Token};

/// What goes before the names of the *n*th piece.
pub fn prefix(piece: usize) -> String {
    format!("mq_part{piece}_")
}

/// Where `text` declares or uses a name of its own top level. A local that hides one counts too.
pub fn own_names(text: &str) -> Vec<usize> {
    let tokens: Vec<Token> = lexer::code(text).collect();
    let (mut declared, mut members) = (HashSet::new(), HashSet::new());
    let (mut depth, mut item) = (0, "");
    for (index, token) in tokens.iter().enumerate() {
        let rest = &tokens[index + 1..];
        depth +=
            i32::from(matches!(token.text, "{" | "(")) - i32::from(matches!(token.text, "}" | ")"));
        if depth == 0
            && matches!(token.text, "fn" | "struct" | "const" | "var" | "override" | "alias")
        {
            item = token.text;
            declared.extend(rest.get(template(rest).len()).map(|name| name.text));
        } else if item == "struct" && rest.first().is_some_and(|next| next.text == ":") {
            members.insert(index);
        }
    }
    let is_own = |&index: &usize| {
        tokens[index].class == Class::Word
            && declared.contains(tokens[index].text)
            && !members.contains(&index)
            && !follows(&tokens, index, ".")
            && !follows(&tokens, index, "@")
    };
    (0..tokens.len()).filter(is_own).map(|index| tokens[index].offset).collect()
}
