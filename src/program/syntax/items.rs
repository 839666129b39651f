//! The table of what a WGSL source declares, found from its tokens alone.

use std::collections::HashSet;
use std::ops::Range;

use crate::lexer::{self, Token, TokenClass, until};

/// The search for the `>` that closes a template list gives up after this many tokens.
const MAX_TEMPLATE_TOKENS: usize = 256;

/// The tokens of one WGSL source, and an index of what they declare.
#[derive(Default)]
pub struct ItemTable<'a> {
    pub tokens: Vec<Token<'a>>,
    /// The bytes of each `enable`, `requires` or `diagnostic` directive.
    pub directives: Vec<Range<usize>>,
    rows: Vec<ItemRow>,
    /// The ranges of tokens that [`Self::constant_expressions`] returns.
    constant_ranges: Vec<Range<usize>>,
}

/// A declaration, by the indexes of its keyword and its name among the tokens.
struct ItemRow {
    keyword: usize,
    name: usize,
    is_local: bool,
}

/// A top-level declaration, or a `const` inside a function.
#[derive(Clone, Copy)]
pub struct WgslItem<'a> {
    /// One of `fn`, `struct`, `const`, `var`, `override` and `alias`.
    pub keyword: Token<'a>,
    pub name: Token<'a>,
    /// Whether the declaration is inside a function.
    pub is_local: bool,
    /// Every token from after the name to the end of the source.
    pub tail: &'a [Token<'a>],
}

impl<'a> ItemTable<'a> {
    pub fn from_text(text: &'a str) -> Self {
        Self::new(lexer::code(text).collect())
    }

    /// Indexes `tokens`, which hold no comments.
    pub fn new(tokens: Vec<Token<'a>>) -> Self {
        let (mut table, mut depth) = (Self::default(), 0);
        for (index, token) in tokens.iter().enumerate() {
            depth += lexer::nesting(token.text);
            let (next, rest) = (index + 1, &tokens[index + 1..]);
            let mut needs_constant = |count| table.constant_ranges.push(next..next + count);
            match (token.text, depth) {
                ("const_assert", _) | ("override" | "alias", 0) => {
                    needs_constant(until(rest, &[";"]).len())
                }
                ("case", _) => needs_constant(until(rest, &[":", "{"]).len()),
                ("array", _) => needs_constant(template_length(rest)),
                // After an `@`, `diagnostic` is an attribute.
                ("enable" | "requires" | "diagnostic", 0)
                    if index == 0 || tokens[index - 1].text != "@" =>
                {
                    let last = rest.get(until(rest, &[";"]).len()).unwrap_or(token);
                    table.directives.push(token.offset..last.end());
                }
                _ => {}
            }
            if let ("const", _) | ("fn" | "struct" | "var" | "override" | "alias", 0) =
                (token.text, depth)
                && let name = next + template_length(rest)
                && tokens.get(name).is_some_and(|name| name.class == TokenClass::Word)
            {
                table.rows.push(ItemRow { keyword: index, name, is_local: depth != 0 });
            }
        }
        Self { tokens, ..table }
    }

    /// Returns the top-level items and the local `const`s, in the order of the source.
    pub fn declarations(&self) -> impl Iterator<Item = WgslItem<'_>> {
        self.rows.iter().map(|&ItemRow { keyword, name, is_local }| {
            let tail = &self.tokens[name + 1..];
            WgslItem { keyword: self.tokens[keyword], name: self.tokens[name], is_local, tail }
        })
    }

    pub fn top_level(&self) -> impl Iterator<Item = WgslItem<'_>> {
        self.declarations().filter(|item| !item.is_local)
    }

    pub fn find(&self, name: &str) -> Option<WgslItem<'_>> {
        self.top_level().find(|item| item.name.text == name)
    }

    /// Returns the offsets at which the source declares or uses a `wanted` name. A local that hides such a
    /// name is included, and a struct's member is not.
    pub fn offsets_of(&self, wanted: impl Fn(&str) -> bool) -> Vec<usize> {
        let structs = self.top_level().filter(|item| item.keyword.text == "struct");
        let members =
            structs.flat_map(|item| item.fields().windows(2)).filter(|it| it[1].text == ":");
        let members: HashSet<usize> = members.map(|pair| pair[0].offset).collect();
        let own = lexer::identifiers(&self.tokens).filter(|name| wanted(name.text));
        own.map(|name| name.offset).filter(|offset| !members.contains(offset)).collect()
    }

    /// Returns the code in which WGSL accepts only constants, apart from the initialisers of
    /// `const` and `var`: assertions, overrides, aliases, case labels and array types.
    pub fn constant_expressions(&self) -> impl Iterator<Item = &[Token<'_>]> {
        self.constant_ranges.iter().map(|range| &self.tokens[range.clone()])
    }
}

impl<'a> WgslItem<'a> {
    /// Whether this is a `const` or a `var`.
    pub fn is_value(&self) -> bool {
        matches!(self.keyword.text, "const" | "var")
    }

    /// Returns a value's `: type` and what follows its `=`. Either may be empty.
    pub fn type_and_initializer(&self) -> [&'a [Token<'a>]; 2] {
        let all = until(self.tail, &[";"]);
        let annotation = until(all, &["="]);
        [annotation, all.get(annotation.len() + 1..).unwrap_or_default()]
    }

    /// Returns the `name: type, ...` list of a function's parameters or a struct's members.
    pub fn fields(&self) -> &'a [Token<'a>] {
        let closer = if self.keyword.text == "fn" { ")" } else { "}" };
        until(self.tail.get(1..).unwrap_or_default(), &[closer])
    }

    /// Returns what follows a function's `->`.
    pub fn result_type(&self) -> Option<&'a [Token<'a>]> {
        let signature = until(self.tail, &["{", ";"]);
        signature.get(signature.iter().position(|token| token.text == "-")? + 2..)
    }
}

/// Returns how many tokens the `<...>` at the start of `tokens` has, or 0 if there is none.
fn template_length(tokens: &[Token]) -> usize {
    let (mut angles, mut brackets) = (0, 0);
    for (index, token) in tokens.iter().enumerate().take(MAX_TEMPLATE_TOKENS) {
        match token.text {
            "(" => brackets += 1,
            ")" => brackets -= 1,
            "<" if brackets == 0 => angles += 1,
            ">" if brackets == 0 => angles -= 1,
            _ => {}
        }
        if angles <= 0 {
            return if index == 0 { 0 } else { index + 1 };
        }
    }
    0
}
