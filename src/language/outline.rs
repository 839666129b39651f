//! Finds what a WGSL or GLSL source declares, and where each name can be seen. It accepts any text.

use std::ops::Range;

use super::symbol::{CodeSymbol, SymbolKind, SymbolPlace};
use crate::draft::FigureFile;
use crate::lexer::{self, Token, TokenClass};

/// A declaration is read for at most this many tokens, so that unfinished ones do not take quadratic time.
const MAX_HEAD_TOKENS: usize = 400;
const MAX_SIGNATURE_CHARS: usize = 400;
/// The words after which a name in GLSL is used, and not declared.
const GLSL_STATEMENTS: [&str; 9] =
    ["return", "else", "do", "case", "if", "ifdef", "ifndef", "undef", "precision"];

pub struct SourceOutline {
    pub stored: FigureFile,
    pub entries: Vec<OutlineEntry>,
}

/// One declaration. Its ranges are bytes of the source.
pub struct OutlineEntry {
    pub kind: SymbolKind,
    pub name: Range<usize>,
    /// All of it, but for a function's body.
    pub head: Range<usize>,
    /// The type that it states, which for a function is its result's. It is empty if there is none.
    pub stated_type: Range<usize>,
    pub initializer: Range<usize>,
    /// The index of the function or the struct that it lies in.
    pub parent: Option<usize>,
    /// Where a local can be used.
    pub visible: Range<usize>,
}

/// The state of one pass over a source's tokens.
#[derive(Default)]
struct OutlineReader {
    entries: Vec<OutlineEntry>,
    parent: Option<usize>,
    /// The locals of each open block.
    blocks: Vec<Vec<usize>>,
    /// The parameters and loop variables, which belong to the block that opens next.
    for_next_block: Vec<usize>,
    parentheses: u32,
    /// In GLSL, the entry that a comma at this depth of parentheses goes on from, as in `float a, b;`.
    list: Option<(usize, u32)>,
}

impl SourceOutline {
    pub fn new(stored: FigureFile, is_glsl: bool) -> Self {
        let text = &*stored.file.text;
        let (tokens, mut reader) = (Vec::from_iter(lexer::code(text)), OutlineReader::default());
        for (at, token) in tokens.iter().enumerate() {
            if token.class != TokenClass::Word {
                reader.pass(token);
            } else if let Some(entry) =
                if is_glsl { reader.glsl_entry(text, &tokens, at) } else { wgsl_entry(&tokens, at) }
            {
                reader.add(entry, is_glsl);
            }
        }
        Self { entries: reader.entries, stored }
    }

    pub fn text(&self, range: &Range<usize>) -> &str {
        &self.stored.file.text[range.clone()]
    }

    pub fn top_level(&self) -> impl DoubleEndedIterator<Item = &OutlineEntry> {
        self.entries.iter().filter(|entry| entry.parent.is_none())
    }

    /// Returns the locals that can be used at `offset`, the latest first.
    pub fn locals_at(&self, offset: usize) -> impl Iterator<Item = &OutlineEntry> {
        let is_local =
            |entry: &&OutlineEntry| entry.parent.is_some() && entry.kind != SymbolKind::Field;
        self.entries
            .iter()
            .rev()
            .filter(is_local)
            .filter(move |it| (it.visible.start..=it.visible.end).contains(&offset))
    }

    pub fn members_of<'a>(
        &'a self,
        owner: &OutlineEntry,
    ) -> impl Iterator<Item = &'a OutlineEntry> + use<'a> {
        let index = self.entries.partition_point(|entry| entry.name.start < owner.name.start);
        self.entries.iter().skip(index + 1).take_while(move |entry| entry.parent == Some(index))
    }

    pub fn symbol(&self, entry: &OutlineEntry) -> CodeSymbol {
        let (mut signature, mut last_end) = (String::new(), 0);
        for token in lexer::code(self.text(&entry.head)) {
            signature.extend((token.offset > last_end && !signature.ends_with('(')).then_some(' '));
            signature.push_str(token.text);
            last_end = token.end();
        }
        if let Some((cut, _)) = signature.char_indices().nth(MAX_SIGNATURE_CHARS) {
            signature.replace_range(cut.., "…");
        }
        let place = Some(SymbolPlace { stored: self.stored.clone(), offset: entry.name.start });
        CodeSymbol {
            name: self.text(&entry.name).into(),
            kind: entry.kind,
            signature,
            help: self.comment_of(entry),
            place,
        }
    }

    /// Returns the comment just above a declaration that starts its line, or else the one that ends its line.
    fn comment_of(&self, entry: &OutlineEntry) -> String {
        let text = &*self.stored.file.text;
        let above = text[..entry.head.start]
            .trim_end_matches([' ', '\t'])
            .strip_suffix('\n')
            .unwrap_or_default();
        let mut lines =
            Vec::from_iter(above.rsplit('\n').map_while(|line| line.trim().strip_prefix("//")));
        lines.reverse();
        if let Some((_, block)) = above.strip_suffix("*/").and_then(|it| it.rsplit_once("/*")) {
            lines = block.lines().collect();
        }
        let rest = text[entry.head.end..].lines().next().unwrap_or_default();
        let trailing = rest.trim_start_matches([' ', ',', ';', '{']).strip_prefix("//");
        lines.extend(trailing.filter(|_| lines.is_empty()));
        let words = lines
            .iter()
            .flat_map(|line| line.trim_start_matches(['/', '*', ' ']).split_whitespace());
        Vec::from_iter(words).join(" ")
    }
}

impl OutlineReader {
    fn pass(&mut self, token: &Token) {
        match token.text {
            "(" | "[" => self.parentheses += 1,
            ")" | "]" => self.parentheses = self.parentheses.saturating_sub(1),
            "{" => {
                self.blocks.push(std::mem::take(&mut self.for_next_block));
                (self.parentheses, self.list) = (0, None);
            }
            "}" => self.close_blocks(1, token.offset),
            ";" if self.blocks.is_empty() => self.close_blocks(0, token.offset),
            ";" => self.list = None,
            _ => {}
        }
    }

    fn close_blocks(&mut self, count: usize, offset: usize) {
        let closed = self.blocks.split_off(self.blocks.len().saturating_sub(count));
        for index in closed.into_iter().flatten().chain(self.for_next_block.drain(..)) {
            self.entries[index].visible.end = offset;
        }
        self.parent.take_if(|_| self.blocks.is_empty());
        (self.parentheses, self.list) = (0, None);
    }

    fn add(&mut self, mut entry: OutlineEntry, is_glsl: bool) {
        let index = self.entries.len();
        if matches!(entry.kind, SymbolKind::Function | SymbolKind::Struct) {
            // Neither can lie in another, so whatever is still open was left unfinished.
            self.close_blocks(usize::MAX, entry.head.start);
            self.parent = Some(index);
            return self.entries.push(entry);
        }
        entry.parent = self.parent;
        match self.parent.map(|parent| self.entries[parent].kind) {
            Some(SymbolKind::Struct) => entry.kind = SymbolKind::Field,
            Some(_) if self.blocks.is_empty() => entry.kind = SymbolKind::Parameter,
            _ if entry.kind == SymbolKind::Parameter => return,
            _ => {}
        }
        match self.blocks.last_mut() {
            _ if self.parentheses > 0 => self.for_next_block.push(index),
            Some(block) => block.push(index),
            None => {}
        }
        self.list =
            (is_glsl && entry.kind != SymbolKind::Parameter).then_some((index, self.parentheses));
        self.entries.push(entry);
    }

    /// Returns the declaration whose name is the word at `at`, if there is one.
    fn glsl_entry(&self, text: &str, tokens: &[Token], at: usize) -> Option<OutlineEntry> {
        let (before, name, after) = (tokens[at.checked_sub(1)?], tokens[at], &tokens[at + 1..]);
        let next = after.first().map_or("", |it| it.text);
        if before.text == "define" {
            let line = text[name.end()..].lines().next().unwrap_or_default();
            let end = name.end() + line.split("//").next().unwrap_or_default().trim_end().len();
            let start = tokens[at.saturating_sub(2)].offset;
            return Some(OutlineEntry {
                head: start..end,
                ..bare_entry(SymbolKind::Constant, &name)
            });
        }
        let listed =
            self.list.filter(|(_, depth)| before.text == "," && *depth == self.parentheses);
        let has_type = before.class == TokenClass::Word && !GLSL_STATEMENTS.contains(&before.text);
        let is_on_one_line = !text[before.end()..name.offset].contains('\n');
        let kind = match next {
            "{" if before.text == "struct" => SymbolKind::Struct,
            // In a function's body, two words on two lines are an unfinished statement and a call.
            "(" if has_type && (self.blocks.is_empty() || is_on_one_line) => SymbolKind::Function,
            "=" | ";" | "," | "[" | ")" if (has_type && is_on_one_line) || listed.is_some() => {
                SymbolKind::Variable
            }
            _ => return None,
        };
        let is_qualifier =
            |it: &&Token| ["const", "in", "out", "inout", "uniform"].contains(&it.text);
        let qualifier = tokens[..at - 1].last().filter(is_qualifier);
        let head = match kind {
            SymbolKind::Struct => braced(after),
            SymbolKind::Function => reach(after, &["{", ";"]),
            _ => reach(after, &[",", ";"]),
        };
        let start =
            if listed.is_some() { name.offset } else { qualifier.unwrap_or(&before).offset };
        Some(OutlineEntry {
            head: start..head.last().unwrap_or(&name).end(),
            stated_type: listed
                .map_or(before.range(), |(first, _)| self.entries[first].stated_type.clone()),
            ..bare_entry(
                if qualifier.is_some_and(|it| it.text == "const") {
                    SymbolKind::Constant
                } else {
                    kind
                },
                &name,
            )
        })
    }
}

fn bare_entry(kind: SymbolKind, name: &Token) -> OutlineEntry {
    let (stated_type, initializer, parent) = Default::default();
    OutlineEntry {
        kind,
        name: name.range(),
        head: name.range(),
        stated_type,
        initializer,
        parent,
        visible: name.end()..usize::MAX,
    }
}

/// Returns the declaration whose name is the word at `at`, if there is one. Any name that has a type after it
/// counts as a parameter.
fn wgsl_entry(tokens: &[Token], at: usize) -> Option<OutlineEntry> {
    let (name, after) = (tokens[at], &tokens[at + 1..]);
    let has_address_space =
        at >= 4 && lexer::texts(&tokens[at - 4..]) == ["var", "<", tokens[at - 2].text, ">"];
    let keyword = if has_address_space { tokens[at - 4] } else { tokens[at.saturating_sub(1)] };
    let (kind, head) = match keyword.text {
        _ if at == 0 => return None,
        "fn" => (SymbolKind::Function, reach(after, &["{", ";"])),
        "struct" => (SymbolKind::Struct, braced(after)),
        "const" | "override" | "alias" => (SymbolKind::Constant, reach(after, &[";"])),
        "let" | "var" => (SymbolKind::Variable, reach(after, &[";"])),
        "(" | "," | "{" | ")" if after.first()?.text == ":" => {
            (SymbolKind::Parameter, typed(after))
        }
        _ => return None,
    };
    let equals = head.iter().position(|it| it.text == "=").unwrap_or(head.len());
    let stated = match kind {
        SymbolKind::Function => {
            head.iter().rposition(|it| it.text == "-").map_or(&[][..], |arrow| &head[arrow..])
        }
        SymbolKind::Struct => &[],
        _ if keyword.text == "alias" => head,
        _ => &head[..equals],
    };
    let start = if kind == SymbolKind::Parameter { name.offset } else { keyword.offset };
    let end = head.last().unwrap_or(&name).end();
    Some(OutlineEntry {
        head: start..end,
        stated_type: lexer::span(stated).unwrap_or_default(),
        initializer: head.get(equals + 1..).and_then(lexer::span).unwrap_or_default(),
        visible: end + 1..usize::MAX,
        ..bare_entry(kind, &name)
    })
}

/// Returns the tokens before the first of `ends` that lies in no brackets. A bracket that closes an earlier one
/// ends them too, as does the start of another declaration.
fn reach<'t, 'a>(tokens: &'t [Token<'a>], ends: &[&str]) -> &'t [Token<'a>] {
    let (tokens, mut depth) = (&tokens[..tokens.len().min(MAX_HEAD_TOKENS)], 0);
    let is_end = |token: &Token| {
        let is_listed =
            ends.contains(&token.text) && (depth == 0 || matches!(token.text, ";" | "{"));
        depth += lexer::nesting(token.text);
        is_listed || depth < 0 || ["fn", "struct", "let", "var", "return"].contains(&token.text)
    };
    &tokens[..tokens.iter().position(is_end).unwrap_or(tokens.len())]
}

/// Returns the tokens up to and with the first closing brace.
fn braced<'t, 'a>(tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let tokens = reach(tokens, &[]);
    &tokens[..tokens.iter().position(|it| it.text == "}").map_or(tokens.len(), |at| at + 1)]
}

/// Returns the `: type` that starts `tokens`.
fn typed<'t, 'a>(tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let mut angles = 0;
    let is_end = |token: &Token| {
        angles += i32::from(token.text == "<") - i32::from(token.text == ">");
        angles <= 0 && matches!(token.text, "," | ")" | "{" | "}" | ";" | "fn")
    };
    let tokens = &tokens[..tokens.len().min(MAX_HEAD_TOKENS)];
    &tokens[..tokens.iter().position(is_end).unwrap_or(tokens.len())]
}
