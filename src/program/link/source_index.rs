//! The index of all the sources of one piece, made from their tokens alone, and the writing of
//! those sources into a listing.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::diagnostic::{Diagnostic, Fallible, Place};
use crate::draft::Figure;
use crate::knob::name::{ENGINE_PREFIX, is_built_in};
use crate::lexer::{self, Token, TokenClass};
use crate::program::glsl::GlslSources;
use crate::program::syntax::engine_names::{REPAINT, RESHAPE};
use crate::program::syntax::items::{ItemTable, WgslItem};
use crate::program::syntax::listing::{
    EditsBySource, LIBRARY_PREFIX, Listing, OWN_PREFIX, SourceByte, SourceEdit,
};
use crate::program::syntax::{checks, hash_lines};
use crate::text::one_line;

/// What the sources of one piece declare and mention.
pub struct SourceIndex<'a> {
    pub figure: &'a Figure,
    /// The table of each source. That of a GLSL source is empty.
    pub tables: Vec<ItemTable<'a>>,
    pub glsl: Option<GlslSources<'a>>,
    /// For each source, the `#` lines that are left out of the listing.
    hash_lines: Vec<Vec<Range<usize>>>,
    /// Where each top-level name that WGSL sees is declared. For `rig` and `glyph`, which several
    /// sources may declare, this is the last one.
    declared: HashMap<String, SourceByte>,
    /// The library's names that the author has taken for something else.
    hidden: HashSet<String>,
    /// Every word that occurs in the WGSL sources.
    words: HashSet<&'a str>,
    /// The wrong uses of the engine's names. They do not keep naga from looking for other errors.
    pub name_errors: Vec<Diagnostic>,
}

/// What the listing calls one `rig` function, and the variable that holds its result.
#[derive(Clone)]
pub struct RigNames {
    pub function: String,
    pub variable: String,
}

impl<'a> SourceIndex<'a> {
    /// Scans the figure's sources, and refuses any name that is declared twice.
    pub fn new(figure: &'a Figure) -> Fallible<Self> {
        let (tables, glsl, hash_lines, declared, hidden, words, name_errors) = Default::default();
        let mut this =
            Self { figure, tables, glsl, hash_lines, declared, hidden, words, name_errors };
        for (source, (path, stored)) in figure.sources.iter().enumerate() {
            let file = &stored.file;
            let mut tokens = lexer::code(if path.is_glsl() { "" } else { &file.text }).collect();
            this.hash_lines.push(hash_lines::strip(path, file, &mut tokens)?);
            checks::check_closed(file, &tokens)?;
            this.name_errors.extend(checks::engine_name_errors(file, &tokens));
            let words = tokens.iter().filter(|token| token.class == TokenClass::Word);
            this.words.extend(words.map(|token| token.text));
            let table = ItemTable::new(tokens);
            for WgslItem { name, .. } in table.top_level() {
                this.declare(name.text, SourceByte { source, offset: name.offset })?;
            }
            this.tables.push(table);
        }
        let glsl = GlslSources::read(figure, &this.tables)?;
        for (name, origin) in glsl.iter().flat_map(GlslSources::exports) {
            this.declare(name, origin)?;
        }
        for knob in &figure.knobs {
            for name in knob.wgsl_names() {
                match this.declared.remove(&name) {
                    Some(origin) if this.is_in_library(origin) => drop(this.hidden.insert(name)),
                    Some(origin) => {
                        return Err(origin.place(figure).error(format!(
                            "`{name}` is declared twice: here, and by the knob `{}` at {}.",
                            knob.name, knob.declared
                        )));
                    }
                    None => {}
                }
            }
        }
        Ok(Self { glsl, ..this })
    }

    fn is_in_library(&self, origin: SourceByte) -> bool {
        self.figure.sources.get_index(origin.source).is_some_and(|(path, _)| path.is_library())
    }

    fn declare(&mut self, name: &str, origin: SourceByte) -> Fallible<()> {
        let message = match self.declared.insert(name.into(), origin) {
            _ if name.starts_with(ENGINE_PREFIX) && ![RESHAPE, REPAINT].contains(&name) => {
                "Names that start with `mq_` are the engine's to declare.".into()
            }
            None => return Ok(()),
            // A later source's `rig` runs after an earlier one's, and its `glyph` replaces it.
            Some(first) if first.source < origin.source && matches!(name, "rig" | "glyph") => {
                return Ok(());
            }
            Some(first) if self.is_in_library(first) != self.is_in_library(origin) => {
                self.declared
                    .insert(name.into(), if self.is_in_library(first) { origin } else { first });
                self.hidden.insert(name.into());
                return Ok(());
            }
            Some(first) => {
                format!("`{name}` is declared twice: here, and at {}.", first.place(self.figure))
            }
        };
        Err(origin.place(self.figure).error(message))
    }

    pub fn declares(&self, name: &str) -> bool {
        self.declared.contains_key(name)
    }

    /// Returns every top-level name, including those that are private to GLSL.
    pub fn names(&self) -> Vec<&str> {
        let in_glsl = self.glsl.iter().flat_map(GlslSources::names);
        self.declared.keys().map(String::as_str).chain(in_glsl).collect()
    }

    /// Whether the code uses any of `names`.
    pub fn mentions(&self, names: &[&str]) -> bool {
        let in_glsl = |name: &str| self.glsl.as_ref().is_some_and(|glsl| glsl.mentions(name));
        names.iter().any(|name| self.words.contains(name) || in_glsl(name))
    }

    /// Returns, for each knob, whether its name occurs where WGSL accepts only constants.
    pub fn pinned_knobs(&self) -> Vec<bool> {
        let items =
            || self.tables.iter().flat_map(ItemTable::declarations).filter(WgslItem::is_value);
        let expressions = self.tables.iter().flat_map(ItemTable::constant_expressions);
        let code = expressions.chain(items().flat_map(|item| item.type_and_initializer()));
        let names = code.flat_map(lexer::identifiers).copied().chain(items().map(|item| item.name));
        let names: HashSet<&str> = names.map(|name| name.text).collect();
        self.figure.knobs.iter().map(|knob| names.contains(&*knob.name)).collect()
    }

    /// For a figure with no `shape`, returns the place of the function that looks most like one,
    /// and the line of a `shape` that would call it.
    pub fn likely_shape(&self) -> Option<(Place, String)> {
        let in_wgsl = || {
            let is_field = |item: &WgslItem| {
                matches!(lexer::texts(item.tail), ["(", _, _, "vec3f", ")", _, _, "f32"])
            };
            let (_, stored) = self.figure.sources.last().filter(|(path, _)| !path.is_library())?;
            let name = self.tables.last()?.top_level().filter(is_field).last()?.name;
            let line = format!("fn shape(p: vec3f) -> f32 {{ return {}(p); }}", name.text);
            Some((stored.file.place(name.offset), line))
        };
        self.glsl.as_ref().and_then(GlslSources::likely_shape).or_else(in_wgsl)
    }

    /// Returns the rigs in the order in which they run, each with its result type as it is written.
    pub fn rigs(&self) -> Vec<(RigNames, Option<String>)> {
        let rig = |source: usize| {
            let result = self.tables[source].find("rig")?.result_type().and_then(lexer::span);
            let written = result.map(|span| &self.figure.sources[source].file.text[span]);
            let is_hidden = |name: &str| {
                self.hidden.contains(name) && self.is_in_library(SourceByte { source, offset: 0 })
            };
            let named =
                |name| format!("{}{name}", if is_hidden(name) { LIBRARY_PREFIX } else { "" });
            Some((self.rig_names(source), written.map(named)))
        };
        (0..self.tables.len()).filter_map(rig).collect()
    }

    /// Returns the names of `source`'s rig. The last rig keeps `rig` and `mq_rig`, and each earlier
    /// one is numbered after its source.
    fn rig_names(&self, source: usize) -> RigNames {
        let (function, variable) = match self.superseded("rig", source) {
            Some(_) => (format!("mq_run_rig_of_{source}"), format!("mq_rig_of_{source}")),
            None => ("rig".into(), "mq_rig".into()),
        };
        RigNames { function, variable }
    }

    /// Returns the name token of `source`'s declaration of `hook`, if a later source has one too.
    fn superseded(&self, hook: &str, source: usize) -> Option<Token<'_>> {
        let is_earlier = source < self.declared.get(hook)?.source;
        Some(self.tables[source].find(hook).filter(|_| is_earlier)?.name)
    }

    /// Appends the sources' directives, which WGSL wants ahead of every declaration.
    pub fn write_directives(&self, listing: &mut Listing) {
        for (table, stored) in self.tables.iter().zip(self.figure.sources.values()) {
            for directive in &table.directives {
                listing.push_source(&stored.file, directive.clone());
                listing.push_generated("\n");
            }
        }
    }

    /// Appends the sources with `edits` applied. The hooks that are `replaced` get [`OWN_PREFIX`],
    /// as do the author's names that would hide a built-in. A library name that the author has taken gets
    /// [`LIBRARY_PREFIX`] within the library.
    pub fn write_sources(
        &self,
        listing: &mut Listing,
        replaced: &[&str],
        edits: &EditsBySource,
    ) -> Fallible<()> {
        let declared = self.declared.iter().map(|(name, origin)| (name.as_str(), origin.source));
        let prefixed: HashMap<&str, usize> =
            declared.filter(|(name, _)| is_built_in(name) || replaced.contains(name)).collect();
        let sources = self.figure.sources.iter().enumerate();
        for (source, (path, stored)) in sources.filter(|(_, (path, _))| !path.is_glsl()) {
            let ItemTable { tokens, directives, .. } = &self.tables[source];
            let mut edits = edits.get(&source).cloned().unwrap_or_default();
            // A library file keeps the real built-in, unless it declares the name itself.
            let is_visible = |&home: &usize| home == source || !path.is_library();
            let renamed = tokens.iter().filter(|it| prefixed.get(it.text).is_some_and(is_visible));
            edits.extend(renamed.map(|it| SourceEdit::replace(it.offset..it.offset, OWN_PREFIX)));
            if path.is_library() && !self.hidden.is_empty() {
                let uses = self.tables[source].offsets_of(|name| self.hidden.contains(name));
                edits
                    .extend(uses.into_iter().map(|at| SourceEdit::replace(at..at, LIBRARY_PREFIX)));
            }
            let removed = directives.iter().chain(&self.hash_lines[source]);
            edits.extend(removed.map(|range| SourceEdit::replace(range.clone(), "")));
            if let Some(name) = self.superseded("rig", source) {
                let RigNames { function, variable } = self.rig_names(source);
                edits.push(SourceEdit::replace(name.range(), function));
                let readers = tokens.iter().filter(|token| token.text == "mq_rig");
                edits.extend(readers.map(|token| SourceEdit::replace(token.range(), &variable)));
            }
            if let Some(name) = self.superseded("glyph", source) {
                edits.push(SourceEdit::replace(name.range(), format!("mq_glyph_of_{source}")));
            }
            listing.push_generated(&format!("\n// ---- {}\n\n", one_line(path.as_str())));
            listing.push_edited(&stored.file, edits);
            listing.push_generated("\n");
        }
        self.glsl.iter().try_for_each(|glsl| glsl.write(listing, replaced, edits))
    }
}
