//! Answers an editor's questions about one place in a source.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use super::outline::SourceOutline;
use super::scope::{CodeScope, ScopeEntry};
use super::symbol::{CodeSymbol, SymbolKind};
use crate::draft::FigureFile;
use crate::knob::name::ENGINE_PREFIX;
use crate::lexer::{self, Token, TokenClass};

const MAX_COMPLETIONS: usize = 200;
/// A variable's type is followed through at most this many initializers.
const MAX_INFERENCE_DEPTH: usize = 12;
const WGSL_KEYWORDS: &str =
    "break case const continue else false fn for if let loop return struct switch true var while";
const GLSL_KEYWORDS: &str = "bool break case const continue else false for if inout out return struct switch true void while";

/// One source as it now reads, in its scope.
pub struct CodeAssistant {
    scope: Arc<CodeScope>,
    own: SourceOutline,
}

pub struct Completions {
    /// The bytes of the word that a chosen name replaces.
    pub word: Range<usize>,
    /// The likeliest comes first.
    pub symbols: Vec<CodeSymbol>,
}

/// The call that a place lies in.
pub struct CallHelp {
    pub callee: CodeSymbol,
    /// How many arguments come before the place.
    pub argument: usize,
}

/// The type of a value, as far as that decides its members.
#[derive(Clone, Copy)]
enum MemberOwner<'a> {
    Struct(ScopeEntry<'a>),
    Vector { length: usize },
}

impl CodeAssistant {
    pub fn new(scope: Arc<CodeScope>, stored: FigureFile) -> Self {
        Self { own: SourceOutline::new(stored, scope.is_glsl), scope }
    }

    /// Returns the names that could finish the word before `offset`.
    pub fn completions(&self, offset: usize) -> Completions {
        let mut tokens = self.tokens_before(offset);
        let touches = |token: &mut Token| token.end() == offset;
        let is_in_comment =
            |it: &Token| matches!(it.class, TokenClass::Comment | TokenClass::UnclosedComment);
        let is_text = tokens.last().is_some_and(|it| {
            it.end() == offset && (is_in_comment(it) || it.class == TokenClass::Number)
        });
        tokens.retain(|token| !is_in_comment(token));
        let typed = tokens.pop_if(|it| touches(it) && it.class == TokenClass::Word);
        let (word, typed) = typed
            .map_or((offset..offset, String::new()), |it| (it.range(), it.text.to_lowercase()));
        let last = tokens.last().map_or("", |it| it.text);
        let is_new_name = self.own.entries.iter().any(|entry| entry.name.start == word.start)
            || ["let", "var", "fn", "struct"].contains(&last);
        let fits = |name: &str| name.to_lowercase().contains(&typed);
        let mut symbols = Vec::new();
        if last == "." && !is_text {
            symbols.extend(
                self.owner_of(&tokens[..tokens.len() - 1], 0)
                    .map(|owner| self.members(owner))
                    .unwrap_or_default(),
            );
            symbols.retain(|member| fits(&member.name));
        } else if !is_text && !is_new_name {
            let (locals, rest) = (
                self.locals(offset).filter(|it| fits(it.name())),
                self.globals().filter(|it| fits(it.name())),
            );
            symbols.extend(locals.take(MAX_COMPLETIONS).map(|it| it.symbol()));
            symbols.extend(self.scope.knobs.iter().filter(|knob| fits(&knob.name)).cloned());
            let (starting, rest): (Vec<_>, Vec<_>) =
                rest.partition(|it| it.name().to_lowercase().starts_with(&typed));
            symbols.extend(
                starting.iter().chain(&rest).take(4 * MAX_COMPLETIONS).map(ScopeEntry::symbol),
            );
            let keywords = if self.scope.is_glsl { GLSL_KEYWORDS } else { WGSL_KEYWORDS };
            symbols.extend(
                keywords
                    .split(' ')
                    .filter(|it| it.starts_with(&typed))
                    .map(|it| plain_symbol(it, SymbolKind::Keyword)),
            );
        }
        let mut seen = HashSet::new();
        symbols.retain(|symbol| seen.insert(symbol.name.clone()));
        let written = self.own.text(&word);
        symbols.sort_by_cached_key(|it| {
            (it.name != written, !it.name.to_lowercase().starts_with(&typed))
        });
        symbols.truncate(MAX_COMPLETIONS);
        Completions { word, symbols }
    }

    /// Returns the bytes of the name that touches `offset`, and what it means.
    pub fn symbol_at(&self, offset: usize) -> Option<(Range<usize>, CodeSymbol)> {
        let text = &self.own.stored.file.text;
        let rest = text.get(offset..)?;
        let end =
            offset + rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        let mut tokens = self.tokens_before(end);
        let word = tokens.pop().filter(|it| it.end() == end && it.class == TokenClass::Word)?;
        tokens.retain(|token| token.class != TokenClass::Comment);
        let declared = self.own.entries.iter().find(|entry| entry.name == word.range());
        let mut symbol = match (declared, tokens.split_last()) {
            (Some(entry), _) => self.own.symbol(entry),
            (_, Some((dot, owner))) if dot.text == "." => self
                .members(self.owner_of(owner, 0)?)
                .into_iter()
                .find(|it| it.name == word.text && it.place.is_some())?,
            _ => self.symbol_named(word.text, word.offset)?,
        };
        if symbol.help.is_empty() && symbol.kind == SymbolKind::Function {
            symbol.help = CodeScope::hook_help(&symbol.name).unwrap_or_default();
        }
        Some((word.range(), symbol))
    }

    pub fn call_at(&self, offset: usize) -> Option<CallHelp> {
        let tokens = self.tokens_before(offset);
        let code = Vec::from_iter(tokens.iter().filter(|it| it.class != TokenClass::Comment));
        let (mut depth, mut argument) = (0, 0);
        for pair in
            code.windows(2).rev().take_while(|pair| !matches!(pair[1].text, ";" | "{" | "}"))
        {
            depth -= lexer::nesting(pair[1].text);
            argument += usize::from(depth == 0 && pair[1].text == ",");
            if depth < 0 {
                let is_declared =
                    self.own.entries.iter().any(|entry| entry.name == pair[0].range());
                let callee = (pair[1].text == "(" && !is_declared)
                    .then(|| self.symbol_named(pair[0].text, pair[0].offset));
                match callee.flatten().filter(|it| !it.parameters().is_empty()) {
                    Some(callee) => return Some(CallHelp { callee, argument }),
                    None => (depth, argument) = (0, 0),
                }
            }
        }
        None
    }

    /// Returns the tokens from the top-level declaration before `offset` up to there, with comments.
    fn tokens_before(&self, offset: usize) -> Vec<Token<'_>> {
        let starts =
            self.own.top_level().map(|entry| entry.head.start).take_while(|&start| start < offset);
        let start = starts.last().unwrap_or(0);
        let text = self.own.stored.file.text.get(start..offset).unwrap_or_default();
        lexer::tokens(text).map(|token| Token { offset: start + token.offset, ..token }).collect()
    }

    fn locals(&self, offset: usize) -> impl Iterator<Item = ScopeEntry<'_>> {
        self.own.locals_at(offset).map(|entry| ScopeEntry { outline: &self.own, entry })
    }

    fn globals(&self) -> impl Iterator<Item = ScopeEntry<'_>> {
        // In GLSL, a function's last declaration is the one with its body.
        let own = self.own.top_level().rev().map(|entry| ScopeEntry { outline: &self.own, entry });
        own.chain(self.scope.entries())
    }

    fn local(&self, name: &str, offset: usize) -> Option<ScopeEntry<'_>> {
        self.locals(offset).find(|it| it.name() == name)
    }

    fn global(&self, name: &str) -> Option<ScopeEntry<'_>> {
        self.globals().find(|it| it.name() == name)
    }

    fn symbol_named(&self, name: &str, offset: usize) -> Option<CodeSymbol> {
        let knob = || self.scope.knobs.iter().find(|knob| knob.name == name).cloned();
        self.local(name, offset)
            .map(|it| it.symbol())
            .or_else(knob)
            .or_else(|| Some(self.global(name)?.symbol()))
    }

    fn members(&self, owner: MemberOwner) -> Vec<CodeSymbol> {
        match owner {
            MemberOwner::Vector { length } => ["x", "y", "z", "w"]
                .iter()
                .take(length)
                .map(|it| plain_symbol(it, SymbolKind::Field))
                .collect(),
            MemberOwner::Struct(ScopeEntry { outline, entry }) => {
                let members = outline.members_of(entry).map(|entry| ScopeEntry { outline, entry });
                members
                    .filter(|it| !it.name().starts_with(ENGINE_PREFIX))
                    .map(|it| it.symbol())
                    .collect()
            }
        }
    }

    /// Returns the type of the expression that ends `tokens`, such as `legs[i].foot` or `skin(p)`.
    fn owner_of(&self, tokens: &[Token], depth: usize) -> Option<MemberOwner<'_>> {
        let (last, before) = tokens.split_last().filter(|_| depth < MAX_INFERENCE_DEPTH)?;
        if matches!(last.text, ")" | "]") {
            let mut open = 0;
            let start = tokens.iter().rposition(|token| {
                open += lexer::nesting(token.text);
                open == 0
            })?;
            let is_applied = tokens[..start].last().is_some_and(|it| {
                (it.class == TokenClass::Word && it.text != "return")
                    || matches!(it.text, ")" | "]")
            });
            return self.owner_of(
                if is_applied { &tokens[..start] } else { &before[start + 1..] },
                depth + 1,
            );
        }
        match before.split_last() {
            Some((dot, owner)) if dot.text == "." => match self.owner_of(owner, depth + 1)? {
                MemberOwner::Vector { .. } => Some(MemberOwner::Vector { length: last.text.len() })
                    .filter(|_| last.text.len() > 1),
                MemberOwner::Struct(ScopeEntry { outline, entry }) => {
                    let mut members =
                        outline.members_of(entry).map(|entry| ScopeEntry { outline, entry });
                    self.type_of(members.find(|it| it.name() == last.text)?, depth + 1)
                }
            },
            _ => self.owner_named(last, depth),
        }
    }

    fn owner_named(&self, name: &Token, depth: usize) -> Option<MemberOwner<'_>> {
        if let Some(local) = self.local(name.text, name.offset) {
            return self.type_of(local, depth + 1);
        }
        match self.scope.knobs.iter().find(|knob| knob.name == name.text) {
            Some(knob) => lexer::code(&knob.signature).last().and_then(|it| vector(it.text)),
            None if name.text == "mq_rig" => self.type_of(self.global("rig")?, depth + 1),
            None => vector(name.text).or_else(|| self.type_of(self.global(name.text)?, depth + 1)),
        }
    }

    /// Returns the type of a declared value, or of a function's result. An array counts as its element.
    fn type_of<'s>(&'s self, declared: ScopeEntry<'s>, depth: usize) -> Option<MemberOwner<'s>> {
        let ScopeEntry { outline, entry } =
            Some(declared).filter(|_| depth < MAX_INFERENCE_DEPTH)?;
        if entry.kind == SymbolKind::Struct {
            return Some(MemberOwner::Struct(declared));
        }
        let stated = lexer::code(outline.text(&entry.stated_type))
            .filter(|it| it.class == TokenClass::Word && it.text != "array");
        let is_type = |it: &ScopeEntry| {
            it.entry.kind == SymbolKind::Struct
                || it.outline.text(&it.entry.head).starts_with("alias")
        };
        let named = |word: Token| {
            vector(word.text)
                .or_else(|| self.type_of(self.global(word.text).filter(is_type)?, depth + 1))
        };
        let from_initializer = || {
            let start = entry.initializer.start;
            let tokens = lexer::code(outline.text(&entry.initializer))
                .map(|it| Token { offset: start + it.offset, ..it });
            self.owner_of(&Vec::from_iter(tokens), depth + 1)
        };
        stated.take(4).find_map(named).or_else(from_initializer)
    }
}

/// Returns the vector that a type's name means, as `vec3f` and `ivec2` do.
fn vector(name: &str) -> Option<MemberOwner<'static>> {
    let length = name
        .trim_start_matches(['i', 'u', 'b'])
        .strip_prefix("vec")?
        .trim_end_matches(['f', 'i', 'u', 'h']);
    Some(MemberOwner::Vector { length: length.parse().ok()? })
}

fn plain_symbol(name: &str, kind: SymbolKind) -> CodeSymbol {
    CodeSymbol { name: name.into(), kind, signature: name.into(), help: String::new(), place: None }
}
