//! What can be told of a figure's sources from their tokens alone, one file at a time.
//!
//! Each file must close what it opens, or the compiler would blame the file after it.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::diagnostic::{Fallible, Place, suggestion};
use crate::draft::{Figure, SourcePath};
use crate::knob::name::{ENGINE_PREFIX, is_built_in};
use crate::program::glsl::Glsl;
use crate::program::syntax::engine_names;
use crate::program::syntax::foreign;
use crate::program::syntax::lexer::{self, Class, Token};
use crate::program::syntax::listing::{Edit, Listing, OWN_PREFIX};
use crate::text::{TextFile, one_line};

pub struct Outline<'a> {
    pub figure: &'a Figure,
    sources: Vec<Source<'a>>,
    pub glsl: Option<Glsl<'a>>,
    declared: HashMap<String, Declaration>,
    /// Each `rig` that a later source has followed with its own.
    earlier_rigs: Vec<Declaration>,
    /// Each `glyph` that a later source has replaced.
    earlier_glyphs: Vec<Declaration>,
    words: HashSet<&'a str>,
    /// Names used where WGSL takes only constants.
    pub needed_as_constants: HashSet<&'a str>,
}

struct Source<'a> {
    path: &'a SourcePath,
    file: &'a TextFile,
    tokens: Vec<Token<'a>>,
    /// `enable` and its kin, which must come before everything else in the program.
    directives: Vec<Range<usize>>,
    /// Lines for other programs' preprocessors, which mean nothing here.
    ignored: Vec<Range<usize>>,
}

#[derive(Clone, Copy)]
struct Declaration {
    source: usize,
    offset: usize,
}

/// What the listing calls one `rig`, and what it returns.
#[derive(Clone)]
pub struct RigNames {
    pub function: String,
    pub variable: String,
}

impl RigNames {
    fn earlier(source: usize) -> Self {
        Self {
            function: format!("mq_run_rig_of_{source}"),
            variable: format!("mq_rig_of_{source}"),
        }
    }
}

impl<'a> Outline<'a> {
    pub fn of(figure: &'a Figure) -> Fallible<Self> {
        let (declared, earlier_rigs, earlier_glyphs, words, needed_as_constants) =
            Default::default();
        let mut outline = Self {
            figure,
            sources: Vec::new(),
            glsl: None,
            declared,
            earlier_rigs,
            earlier_glyphs,
            words,
            needed_as_constants,
        };
        for (path, stored) in &figure.sources {
            let file = &stored.file;
            let mut tokens: Vec<Token> =
                lexer::code(if path.is_glsl() { "" } else { &file.text }).collect();
            let ignored = foreign::harmless_lines(path, file, &mut tokens)?;
            check_closed(file, &tokens)?;
            check_engine_names(file, &tokens)?;
            outline.sources.push(Source {
                path,
                file,
                tokens: Vec::new(),
                directives: Vec::new(),
                ignored,
            });
            let words = tokens.iter().filter(|token| token.class == Class::Word);
            outline.words.extend(words.map(|token| token.text));
            outline.read_items(&tokens)?;
            outline.sources.last_mut().expect("just pushed").tokens = tokens;
        }
        let written: Vec<&[Token]> = outline.tokens().collect();
        let glsl = Glsl::of(figure, &written, &|name| outline.declares(name))?;
        for (name, source, offset) in glsl.iter().flat_map(Glsl::exports) {
            outline.declare(&Token { class: Class::Word, text: name, offset }, source)?;
        }
        outline.glsl = glsl;
        for knob in &figure.knobs {
            for name in knob.wgsl_names() {
                if let Some(place) = outline.place_of(&name) {
                    return Err(place.error(format!(
                        "`{name}` is declared twice: here, and by the knob `{}` at {}.",
                        knob.name, knob.declared
                    )));
                }
            }
        }
        Ok(outline)
    }

    /// Of each source.
    pub fn tokens(&self) -> impl Iterator<Item = &[Token<'a>]> {
        self.sources.iter().map(|source| &source.tokens[..])
    }

    pub fn declares(&self, name: &str) -> bool {
        self.declared.contains_key(name)
    }

    pub fn declared_names(&self) -> impl Iterator<Item = &str> {
        self.declared.keys().map(String::as_str).chain(self.glsl.iter().flat_map(Glsl::names))
    }

    pub fn mentions(&self, names: &[&str]) -> bool {
        let in_glsl = |name: &str| self.glsl.as_ref().is_some_and(|glsl| glsl.mentions(name));
        names.iter().any(|name| self.words.contains(name) || in_glsl(name))
    }

    /// For a figure with no `shape`: the function that looks like one, and a line that would call it.
    pub fn likely_shape(&self) -> Option<(Place, String)> {
        let in_wgsl = || {
            let takes_a_point = |words: &&[Token]| {
                let [keyword, _, open, _, _, ty, close, _, _, result] =
                    std::array::from_fn(|at| words[at].text);
                (keyword, open, ty, close, result) == ("fn", "(", "vec3f", ")", "f32")
            };
            let source = self.sources.last().filter(|source| !source.path.is_library())?;
            let name = source.tokens.windows(10).rfind(takes_a_point)?[1];
            let line = format!("fn shape(p: vec3f) -> f32 {{ return {}(p); }}", name.text);
            Some((source.file.place(name.offset), line))
        };
        self.glsl.as_ref().and_then(Glsl::likely_shape).or_else(in_wgsl)
    }

    /// In the order in which they run, each with the type that it returns, as that is written.
    pub fn rigs(&self) -> Vec<(RigNames, Option<&str>)> {
        let earlier = self.earlier_rigs.iter().map(|rig| (RigNames::earlier(rig.source), rig));
        let names = RigNames { function: "rig".into(), variable: "mq_rig".into() };
        let last = self.declared.get("rig").map(|rig| (names, rig));
        earlier.chain(last).map(|(names, &rig)| (names, self.result_of(rig))).collect()
    }

    fn result_of(&self, Declaration { source, offset }: Declaration) -> Option<&str> {
        let Source { tokens, file, .. } = &self.sources[source];
        let signature =
            until(&tokens[tokens.partition_point(|token| token.offset < offset)..], &["{", ";"]);
        let result = &signature[signature.iter().position(|token| token.text == "-")?..];
        Some(&file.text[result.get(2)?.offset..result.last()?.end()])
    }

    fn place_of(&self, name: &str) -> Option<Place> {
        self.declared.get(name).map(|found| self.sources[found.source].file.place(found.offset))
    }

    /// Reads the newest source's top-level items, and notes where it needs constants.
    fn read_items(&mut self, tokens: &[Token<'a>]) -> Fallible<()> {
        let source = self.sources.len() - 1;
        let mut depth = 0;
        for (index, token) in tokens.iter().enumerate() {
            let rest = &tokens[index + 1..];
            depth += i32::from(matches!(token.text, "{" | "(" | "["));
            depth -= i32::from(matches!(token.text, "}" | ")" | "]"));
            let constant = match (token.text, depth) {
                ("enable" | "requires" | "diagnostic", 0) if !follows(tokens, index, "@") => {
                    let end = rest.get(until(rest, &[";"]).len()).map_or(token.end(), Token::end);
                    self.sources[source].directives.push(token.offset..end);
                    continue;
                }
                ("const" | "const_assert", _) | ("var" | "override" | "alias", 0) => {
                    until(rest, &[";"])
                }
                ("case", _) => until(rest, &[":", "{"]),
                ("array", _) => template(rest),
                _ => &[],
            };
            let is_name =
                |at: &usize| constant[*at].class == Class::Word && !follows(constant, *at, ".");
            let used = (0..constant.len()).filter(is_name).map(|at| constant[at].text);
            self.needed_as_constants.extend(used);

            let is_item =
                matches!(token.text, "fn" | "struct" | "const" | "var" | "override" | "alias");
            if depth == 0 && is_item {
                let name = rest.get(template(rest).len()).filter(|name| name.class == Class::Word);
                name.map_or(Ok(()), |name| self.declare(name, source))?;
            }
        }
        Ok(())
    }

    fn declare(&mut self, name: &Token, source: usize) -> Fallible<()> {
        let here = || self.sources[source].file.place(name.offset);
        if name.text.starts_with(ENGINE_PREFIX) {
            return Err(here().error("Names that start with `mq_` are the engine's to declare."));
        }
        let earlier = self.declared.get(name.text).filter(|earlier| earlier.source < source);
        if let (Some(&earlier), "rig") = (earlier, name.text) {
            self.earlier_rigs.push(earlier);
        } else if let (Some(&earlier), "glyph") = (earlier, name.text) {
            self.earlier_glyphs.push(earlier);
        } else if let Some(first) = self.place_of(name.text) {
            let message = format!("`{}` is declared twice: here, and at {first}.", name.text);
            return Err(here().error(message));
        }
        self.declared.insert(name.text.into(), Declaration { source, offset: name.offset });
        Ok(())
    }

    pub fn write_directives(&self, listing: &mut Listing) {
        for source in &self.sources {
            for directive in &source.directives {
                listing.push_source(source.file, directive.clone());
                listing.push_generated("\n");
            }
        }
    }

    /// The author's declarations of `set_aside` are renamed, as those that hide a built-in are.
    /// `edits` are by the index of the source.
    pub fn write_sources(
        &self,
        listing: &mut Listing,
        set_aside: &[&str],
        edits: &HashMap<usize, Vec<Edit>>,
    ) -> Fallible<()> {
        let hiding: HashMap<&str, usize> = (self.declared.iter())
            .filter(|(name, _)| is_built_in(name) || set_aside.contains(&name.as_str()))
            .map(|(name, declaration)| (name.as_str(), declaration.source))
            .collect();
        for (index, source) in
            self.sources.iter().enumerate().filter(|(_, source)| !source.path.is_glsl())
        {
            listing.push_generated(&format!("\n// ---- {}\n\n", one_line(source.path.as_str())));
            let sees = |&home: &usize| home == index || !source.path.is_library();
            let renamed =
                source.tokens.iter().filter(|token| hiding.get(token.text).is_some_and(sees));
            let given = edits.get(&index).into_iter().flatten();
            let mut edits: Vec<_> = given.map(|edit| (edit.range.clone(), &*edit.text)).collect();
            edits.extend(renamed.map(|token| (token.offset..token.offset, OWN_PREFIX)));
            edits.extend(
                source.directives.iter().chain(&source.ignored).map(|range| (range.clone(), "")),
            );
            let names = RigNames::earlier(index);
            if let Some(rig) = self.earlier_rigs.iter().find(|rig| rig.source == index) {
                edits.push((rig.offset..rig.offset + "rig".len(), &names.function));
                let readers = source.tokens.iter().filter(|token| token.text == "mq_rig");
                edits.extend(readers.map(|token| (token.offset..token.end(), &*names.variable)));
            }
            let unused = format!("mq_glyph_of_{index}");
            let replaced = self.earlier_glyphs.iter().filter(|glyph| glyph.source == index);
            edits.extend(replaced.map(|it| (it.offset..it.offset + "glyph".len(), &*unused)));
            edits.sort_by_key(|(range, _)| range.start);
            let mut copied = 0;
            for (range, replacement) in edits {
                listing.push_source(source.file, copied..range.start.max(copied));
                listing.push_in_place_of(replacement, source.file, range.start);
                copied = range.end.max(copied);
            }
            listing.push_source(source.file, copied..source.file.text.len());
            listing.push_generated("\n");
        }
        self.glsl.iter().try_for_each(|glsl| glsl.write(listing, set_aside, edits))
    }
}

pub fn follows(tokens: &[Token], index: usize, text: &str) -> bool {
    index > 0 && tokens[index - 1].text == text
}

pub fn until<'t, 'a>(tokens: &'t [Token<'a>], ends: &[&str]) -> &'t [Token<'a>] {
    // An item keyword ends the search too, so that a file of unended items is not read squared.
    let ends = |token: &Token| {
        ends.contains(&token.text) || ["fn", "const", "var", "case", "alias"].contains(&token.text)
    };
    &tokens[..tokens.iter().position(ends).unwrap_or(tokens.len())]
}

/// The `<...>` at the start of `tokens`, if there is one.
pub fn template<'t, 'a>(tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let (mut angles, mut brackets) = (0, 0);
    for (index, token) in tokens.iter().enumerate().take(256) {
        match token.text {
            "(" => brackets += 1,
            ")" => brackets -= 1,
            "<" if brackets == 0 => angles += 1,
            ">" if brackets == 0 => angles -= 1,
            _ => {}
        }
        if angles <= 0 {
            return &tokens[..if index == 0 { 0 } else { index + 1 }];
        }
    }
    &[]
}

fn check_closed(file: &TextFile, tokens: &[Token]) -> Fallible<()> {
    let fault = |token: &Token, message: String| Err(file.place(token.offset).error(message));
    let unclosed = |open: &Token| fault(open, format!("This `{}` is never closed.", open.text));
    let mut open: Vec<&Token> = Vec::new();
    for token in tokens {
        let opener = match token.text {
            _ if token.class == Class::UnclosedComment => {
                return fault(token, "This comment is never closed.".into());
            }
            "{" | "(" | "[" => {
                open.push(token);
                continue;
            }
            "fn" | "struct" if !open.is_empty() => return unclosed(open[open.len() - 1]),
            "}" => "{",
            ")" => "(",
            "]" => "[",
            _ => continue,
        };
        match open.pop() {
            Some(last) if last.text == opener => {}
            Some(last) if last.text != "{" => return unclosed(last),
            _ => return fault(token, format!("This `{}` has no `{opener}` to close.", token.text)),
        }
    }
    match (open.pop(), tokens.last()) {
        (Some(last), _) => unclosed(last),
        (_, Some(last)) if !matches!(last.text, ";" | "}") => {
            fault(last, "The file ends in the middle of a declaration: expected `;` or `}`.".into())
        }
        _ => Ok(()),
    }
}

fn check_engine_names(file: &TextFile, tokens: &[Token]) -> Fallible<()> {
    for (index, token) in tokens.iter().enumerate() {
        let name = token.text;
        if !name.starts_with(ENGINE_PREFIX) {
            continue;
        }
        let ahead = |count: usize| tokens.get(index + count).map(|token| token.text);
        if !engine_names::contains(name) {
            let hint = suggestion(name, engine_names::all());
            return Err(file.place(token.offset).error(format!(
                "`{name}` is not one of the engine's names, and no others may start with `mq_`.{hint}"
            )));
        }
        let is_struct = name[ENGINE_PREFIX.len()..].starts_with(char::is_uppercase);
        if is_struct && ahead(1) == Some("(") && ahead(2) != Some(")") {
            return Err(file.place(token.offset).error(format!(
                "`{name}` gains fields from release to release, so it cannot be built from a list. \
                 Write `var it: {name};` and set its fields by name."
            )));
        }
    }
    Ok(())
}
