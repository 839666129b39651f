//! Carries a RON file's comments over to a rewritten version of it, since the `ron` crate drops
//! them.
//!
//! An *entry* is a field, a map's pair or a list's item, and its *path* is the keys and indexes
//! that lead to it. A comment belongs to the entry whose line it ends, or else to the entry below
//! it. It goes to the same path in the new text, or to the nearest enclosing entry that is still
//! there.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum EntryKey<'a> {
    Name(&'a str),
    Index(usize),
}

type EntryPath<'a> = Vec<EntryKey<'a>>;

#[derive(Clone, Copy, PartialEq)]
enum CommentSide {
    Above,
    EndOfLine,
    /// The comment has its own line after the entry, as the last one of a list or of the file does.
    Below,
}

struct RonComment<'a> {
    text: &'a str,
    path: EntryPath<'a>,
    side: CommentSide,
}

/// Where a text's entries and comments are. The whole value has the empty path.
#[derive(Default)]
struct EntryMap<'a> {
    entries: HashMap<EntryPath<'a>, Range<usize>>,
    comments: Vec<RonComment<'a>>,
}

/// Returns `new` with the comments of `old`. Both must be valid RON.
pub fn carry_over(old: &str, new: &str) -> String {
    let comments = EntryMap::read(old).comments;
    if comments.is_empty() {
        return new.into();
    }
    let target = EntryMap::read(new);
    // A value that was copied verbatim into `new` has its comments already.
    let present: HashSet<_> = target.comments.iter().map(|it| (it.text, &it.path)).collect();
    let line_start = |offset: usize| new[..offset].rfind('\n').map_or(0, |newline| newline + 1);
    let line_end = |offset: usize| new[offset..].find('\n').map_or(new.len(), |rest| offset + rest);
    let mut insertions: BTreeMap<usize, String> = BTreeMap::new();
    for RonComment { text, path, side } in &comments {
        let enclosing = (0..=path.len()).rev().find_map(|n| target.entries.get(&path[..n]));
        let Some(entry) = enclosing.filter(|_| !present.contains(&(*text, path))) else {
            continue;
        };
        let (start, end) = (line_start(entry.start), line_end(entry.end));
        let indent = &new[start..new.len() - new[start..].trim_start_matches(' ').len()];
        let (offset, inserted) = match side {
            CommentSide::Below => (end, format!("\n{indent}{text}")),
            CommentSide::EndOfLine if !insertions.contains_key(&end) && !text.contains('\n') => {
                (end, format!(" {text}"))
            }
            _ => (start, format!("{indent}{text}\n")),
        };
        insertions.entry(offset).or_default().push_str(&inserted);
    }
    let (mut merged, mut copied) = (String::new(), 0);
    for (offset, inserted) in insertions {
        merged.extend([&new[copied..offset], &inserted]);
        copied = offset;
    }
    merged + &new[copied..]
}

impl<'a> EntryMap<'a> {
    fn read(text: &'a str) -> Self {
        let mut map = Self::default();
        // `path` leads to the current entry, and `counts` counts the entries of each open bracket.
        let (mut path, mut counts) = (EntryPath::new(), Vec::<usize>::new());
        // `last` is the entry to which the last token belonged, and where that token ended.
        let mut last: Option<(EntryPath, usize)> = None;
        // These comments wait for the entry below them.
        let mut waiting: Vec<&str> = Vec::new();
        let mut expects_entry = true;
        for range in tokens(text) {
            let token = &text[range.clone()];
            if token.starts_with("//") || token.starts_with("/*") {
                match last.as_ref().filter(|(_, end)| !text[*end..range.start].contains('\n')) {
                    Some((path, _)) => map.add([token], path, CommentSide::EndOfLine),
                    None => waiting.push(token),
                }
                continue;
            }
            match token {
                // An attribute, such as `#![enable(implicit_some)]`, comes before the value.
                _ if token.starts_with('#') => continue,
                ")" | "]" | "}" => {
                    if counts.pop() == Some(0) {
                        map.add(waiting.drain(..), &path, CommentSide::Above);
                    } else {
                        map.add(waiting.drain(..), &path, CommentSide::Below);
                        path.pop();
                    }
                }
                "," => {}
                _ if expects_entry => {
                    if let Some(count) = counts.last_mut() {
                        path.truncate(path.len() - usize::from(*count > 0));
                        let is_key = text[range.end..].trim_start().starts_with(':');
                        let key = is_key.then_some(EntryKey::Name(token));
                        path.push(key.unwrap_or(EntryKey::Index(*count)));
                        *count += 1;
                    }
                    map.add(waiting.drain(..), &path, CommentSide::Above);
                }
                _ => {}
            }
            let opens = matches!(token, "(" | "[" | "{");
            counts.extend(opens.then_some(0));
            expects_entry = opens || token == ",";
            map.entries.entry(path.clone()).or_insert(range.clone()).end = range.end;
            // A comment after an opening bracket is about what follows.
            last = (!opens).then(|| (path.clone(), range.end));
        }
        map.add(waiting, &[], CommentSide::Below);
        map
    }

    fn add(
        &mut self,
        texts: impl IntoIterator<Item = &'a str>,
        path: &[EntryKey<'a>],
        side: CommentSide,
    ) {
        let comment = |text: &'a str| RonComment { text: text.trim_end(), path: path.into(), side };
        self.comments.extend(texts.into_iter().map(comment));
    }
}

/// The ranges of the comments, strings, words and punctuation of a RON text.
fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let rest = text[end..].trim_start();
        let start = text.len() - rest.len();
        end = start + token_length(rest.chars().next()?, rest).unwrap_or(rest.len());
        Some(start..end)
    })
}

/// The length of the token that starts `text` with `first`, or `None` if it runs to the end.
fn token_length(first: char, text: &str) -> Option<usize> {
    let after_prefix = text.strip_prefix('r').or(text.strip_prefix("br"));
    let fence = after_prefix.map(|rest| &rest[..rest.len() - rest.trim_start_matches('#').len()]);
    let raw_body = after_prefix.and_then(|rest| rest.trim_start_matches('#').strip_prefix('"'));
    match (first, raw_body.zip(fence)) {
        _ if text.starts_with("//") => text.find('\n'),
        _ if text.starts_with("/*") => block_comment_length(text),
        (_, Some((body, fence))) => body
            .find(&format!("\"{fence}"))
            .map(|at| text.len() - body.len() + at + 1 + fence.len()),
        ('"' | '\'', _) => {
            let mut is_escaped = false;
            let closes = |c: char| {
                let was_escaped = is_escaped;
                is_escaped = c == '\\' && !was_escaped;
                c == first && !was_escaped
            };
            text[1..].find(closes).map(|at| at + 2)
        }
        ('#', _) if text[1..].trim_start().starts_with('!') => text.find(']').map(|at| at + 1),
        _ if first.is_alphanumeric() => {
            text.find(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '#'))
        }
        _ => Some(first.len_utf8()),
    }
}

/// The length of the block comment that starts `text`. In RON, these nest.
fn block_comment_length(text: &str) -> Option<usize> {
    let (mut depth, mut at) = (0, 0);
    loop {
        match text.as_bytes().get(at..at + 2)? {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" if depth == 1 => return Some(at + 2),
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_comment_stays_with_its_entry_and_a_second_save_changes_nothing() {
        let old = r##"// Head
#![enable(implicit_some)]
(version: 1, note: "no // comment \" here", /* nested /* one */ */
  knobs: { // The knobs
    "gone": 1, // Was big
    // The belly
    "belly": 0.3, // Metres
    // The last
  },
  text: r#"fn f() {} // "code""#, view: (yaw: 1 /* left */),
)
// Foot
"##;
        let new = "(\n    note: \"\",\n    view: (yaw: 2),\n    knobs: {\n        \"arm\": 1,\n        \"belly\": 0.5,\n    },\n)\n";
        let wanted = r#"// Head
(
    note: "", /* nested /* one */ */
    view: (yaw: 2), /* left */
    // The knobs
    knobs: {
        "arm": 1,
        // The belly
        "belly": 0.5, // Metres
        // The last
    }, // Was big
)
// Foot
"#;
        assert_eq!(carry_over(old, new), wanted);
        assert_eq!(carry_over(wanted, new), wanted);
    }

    #[test]
    fn a_comment_within_a_value_that_is_kept_as_written_is_not_doubled() {
        let text = "(\n    \"gone\": [1, /* two */ 2],\n)\n";
        assert_eq!(carry_over(text, text), text);
    }
}
