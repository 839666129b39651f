//! Lets an author's names win over those of a built-in figure that hers extends, so that a release may add any name.
//!
//! The built-in name gets a prefix, in the built-in sources themselves. A take or a copy stores those changed texts, in
//! which nothing tells built-in files from others. There the prefixed name alone shows that a knob has given way.

use std::collections::HashSet;

use super::{Figure, FigureFile, FileOrigin};
use crate::knob::{Knob, name};
use crate::lexer::{self, Token, TokenClass};
use crate::text::TextFile;

const PREFIX: &str = "built_in_";

/// A word of a source that is no member of a struct.
struct NameToken<'a> {
    token: Token<'a>,
    /// Whether it declares the name at the top level.
    is_declaration: bool,
}

fn name_tokens(text: &str) -> Vec<NameToken<'_>> {
    let tokens = Vec::from_iter(lexer::code(text));
    let (mut found, mut depth, mut is_in_struct) = (Vec::new(), 0, false);
    for (at, token) in tokens.iter().enumerate() {
        let text_at = |at: usize| tokens.get(at).map_or("", |it| it.text);
        let (last, next) = (text_at(at.wrapping_sub(1)), text_at(at + 1));
        depth += lexer::nesting(token.text);
        is_in_struct = token.text == "struct" || (is_in_struct && token.text != "}");
        let is_member = last == "." || (is_in_struct && next == ":");
        if token.class == TokenClass::Word && !is_member {
            let follows_keyword = matches!(last, "fn" | "struct" | "const" | "alias" | "var" | ">");
            let is_result_type = last == ">" && text_at(at.wrapping_sub(2)) == "-";
            let is_declaration = depth == 0 && follows_keyword && !is_result_type;
            found.push(NameToken { token: *token, is_declaration });
        }
    }
    found
}

impl Figure {
    /// Renames each knob and each top-level name of its built-in files that its other files declare and use.
    pub(super) fn give_way_to_own_names(&mut self) {
        let taken = self.taken_names();
        let built_in = self.sources.iter_mut().filter(|(path, stored)| {
            !taken.is_empty() && stored.origin == FileOrigin::BuiltIn && !path.is_library()
        });
        for (_, FigureFile { file, .. }) in built_in {
            let (mut text, names) = (file.text.to_string(), name_tokens(&file.text));
            for NameToken { token, .. } in
                names.iter().rev().filter(|it| taken.contains(it.token.text))
            {
                text.insert_str(token.offset, PREFIX);
            }
            *file = TextFile::new(&file.label, &text);
        }
        let changed = self.sources.values().filter(|it| it.file.text.contains(PREFIX));
        let words = Vec::from_iter(changed.flat_map(|it| name_tokens(&it.file.text)));
        let prefixed = |is_declaration: bool| {
            let words = words.iter().filter(|it| it.is_declaration == is_declaration);
            HashSet::<String>::from_iter(
                words.filter_map(|it| Some(it.token.text.strip_prefix(PREFIX)?.into())),
            )
        };
        // A prefixed name that no source declares is a knob's.
        for name in &prefixed(false) - &prefixed(true) {
            self.prefix_first_knob(&name);
        }
    }

    /// Returns the names that built-in files declare, and that the author's files both declare and use.
    fn taken_names(&self) -> HashSet<String> {
        let is_built_in = |it: &FigureFile| it.origin == FileOrigin::BuiltIn;
        let files = || self.knob_files.values();
        if files().all(is_built_in) || !files().any(is_built_in) {
            return HashSet::new();
        }
        let (mut theirs, mut own, mut used) = (HashSet::new(), HashSet::new(), HashSet::new());
        for Knob { name, declared, .. } in &self.knobs {
            let is_theirs = files().any(|it| is_built_in(it) && it.file.label == declared.file);
            if is_theirs { &mut theirs } else { &mut own }.insert(name.as_str());
        }
        for (_, stored) in self.sources.iter().filter(|(path, _)| !path.is_library()) {
            for NameToken { token, is_declaration } in name_tokens(&stored.file.text) {
                match (is_built_in(stored), is_declaration) {
                    (true, true) => theirs.insert(token.text),
                    (false, true) => own.insert(token.text),
                    (false, false) => used.insert(token.text),
                    (true, false) => continue,
                };
            }
        }
        let is_taken = |it: &&&str| used.contains(**it) && name::why_invalid(it).is_none();
        theirs.intersection(&own).filter(is_taken).map(|it| it.to_string()).collect()
    }

    /// Gives the prefix to the first knob called `name`, unless a knob has that prefixed name already.
    fn prefix_first_knob(&mut self, name: &str) {
        let prefixed = format!("{PREFIX}{name}");
        let is_free = self.knobs.iter().all(|knob| knob.name != prefixed);
        let Some(first) = self.knobs.iter().position(|knob| is_free && knob.name == name) else {
            return;
        };
        let file = self.knobs[first].declared.file.clone();
        let beside = self.knobs.iter_mut().filter(|knob| knob.declared.file == file);
        let conditions = beside.flat_map(|knob| &mut knob.conditions);
        conditions
            .filter(|it| it.other.name == name)
            .for_each(|it| it.other.name.clone_from(&prefixed));
        self.knobs[first].name = prefixed;
    }
}
