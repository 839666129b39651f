//! A figure's GLSL sources as one unit: what is compiled of them, and what WGSL sees of that.

use std::cell::OnceCell;
use std::collections::HashSet;

use super::errors::is_texture;
use super::imports::{self, Imports};
use super::items::{self, GlslItem, ItemKind, NameGraph, Signature};
use super::page_setup::{SETUP, page_setup};
use super::preprocess::{self, GlslWord, in_glsl, place};
use super::to_wgsl::{self, WgslLine};
use super::{arrange, idioms};
use crate::diagnostic::{Diagnostic, Fallible, Place};
use crate::draft::Figure;
use crate::knob::name::why_invalid;
use crate::lexer;
use crate::program::syntax::items::ItemTable;
use crate::program::syntax::listing::{EditsBySource, Listing, OWN_PREFIX, SourceByte};

/// The hooks that may be written in GLSL, each with its result type and its argument type.
const HOOKS: [[&str; 3]; 2] = [["shape", "float", "vec3"], ["paint", "mq_Surface", "mq_Hit"]];
/// What pages call their distance function, the likeliest first.
const USUAL_NAMES: [&str; 8] =
    ["map", "scene", "scenesdf", "sdscene", "getdist", "sdf", "de", "dist"];

/// The GLSL of one piece, preprocessed and split into items, and ready to be translated.
pub struct GlslSources<'a> {
    figure: &'a Figure,
    /// Every item that the sources declare.
    written: Vec<GlslItem>,
    /// The items that are compiled: the used ones, with the polyfills and page inputs they need.
    items: Vec<GlslItem>,
    /// The indexes of the items that WGSL sees.
    exports: Vec<usize>,
    /// The names of the `const`s that stay constants. The other ones become variables.
    constants: HashSet<String>,
    imports: Imports,
    pub warnings: Vec<Diagnostic>,
    /// The cached translation of the sources without edits.
    unedited: OnceCell<Fallible<Vec<WgslLine>>>,
}

impl<'a> GlslSources<'a> {
    /// Reads the figure's GLSL sources, if it has any. `wgsl` has the table of each source.
    pub fn read(figure: &'a Figure, wgsl: &[ItemTable]) -> Fallible<Option<Self>> {
        if !figure.sources.keys().any(|path| path.is_glsl()) {
            return Ok(None);
        }
        let written = items::read(&idioms::respell(preprocess::read(figure)?), figure)?;
        check_knob_clashes(&written, figure)?;
        let own: HashSet<&str> = written.iter().map(GlslItem::name).collect();
        let is_page = own.contains("mainImage") || own.contains("main");
        let tables = figure.sources.keys().zip(wgsl);
        let (library, authored): (Vec<_>, Vec<_>) = tables.partition(|(path, _)| path.is_library());
        let authored_tables = || authored.iter().map(|(_, table)| *table);
        let in_wgsl: HashSet<&str> =
            authored_tables().flat_map(|table| &table.tokens).map(|token| token.text).collect();
        // A library file that a knob file lists counts as WGSL that the author has chosen.
        let is_listed =
            |path: &str| figure.knob_files.values().any(|it| it.file.text.contains(path));
        let listed =
            library.iter().filter(|(path, _)| is_listed(path.as_str())).map(|(_, table)| *table);
        let declared_in_wgsl: HashSet<&str> = authored_tables()
            .chain(listed)
            .flat_map(ItemTable::top_level)
            .map(|item| item.name.text)
            .collect();
        let is_asked_for = |name: &str| {
            in_wgsl.contains(name)
                && why_invalid(name).is_none()
                && !declared_in_wgsl.contains(name)
        };

        let supplied = GlslWord::lex(&(imports::page_inputs(figure) + idioms::POLYFILLS));
        let mut items = items::read(&supplied, figure)?;
        let is_knob = |name: &str| crate::knob::find(&figure.knobs, name).is_some();
        items.retain(|item| !own.contains(item.name()) && !is_knob(item.name()));
        items.extend_from_slice(&written);
        // A page's own renderer, with its textures and its screen, is left out. So is any other unused code that
        // has a texture.
        let uses = NameGraph::new(&written);
        let textured = uses.leading_to(is_texture);
        let is_root = |name: &&str| {
            (!is_page && !textured.contains(name))
                || is_asked_for(name)
                || HOOKS.iter().any(|hook| hook[0] == *name)
        };
        let roots = Vec::from_iter(own.iter().copied().filter(is_root));
        let (setup, warnings) =
            page_setup(&written, &uses.reached(roots.clone()), |names| uses.reached(names), figure);
        items.extend(items::read(&setup, figure)?);
        let used = NameGraph::new(&items).reached([&roots[..], &[SETUP]].concat());
        let used = HashSet::<String>::from_iter(used.into_iter().map(Into::into));
        items.retain(|item| used.contains(item.name()));
        items.iter().try_for_each(|item| item.check_length(figure))?;

        let constants = arrange::foldable_constants(&items);
        let mut exports = hook_indexes(&items, |name| !is_page && !declared_in_wgsl.contains(name));
        let mut seen = HashSet::new();
        for (index, GlslItem { name, kind }) in items.iter().enumerate() {
            let is_shareable = matches!(kind, ItemKind::Function { .. } | ItemKind::Struct(_))
                || constants.contains(&name.text);
            let is_export = is_shareable && name.origin.is_some() && is_asked_for(&name.text);
            // WGSL has no overloads, so it sees only the first.
            exports.extend((is_export && seen.insert(&name.text)).then_some(index));
        }
        let used: HashSet<&str> = items.iter().flat_map(GlslItem::uses).collect();
        // The author's WGSL comes first, so that its names win over the library's.
        let tables = Vec::from_iter(authored.iter().chain(&library).map(|(_, table)| *table));
        let imports =
            Imports::new(figure, &tables, |name| used.contains(name) && !own.contains(name));
        let unedited = OnceCell::new();
        Ok(Some(Self { figure, written, items, exports, constants, imports, warnings, unedited }))
    }

    /// Returns each name that WGSL sees, with where it is declared.
    pub fn exports(&self) -> impl Iterator<Item = (&str, SourceByte)> {
        let items = self.exports.iter().map(|&index| &self.items[index]);
        items.filter_map(|item| Some((item.name(), item.name.origin?)))
    }

    /// Returns every name that the sources declare, exported or not.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.written.iter().map(GlslItem::name)
    }

    /// Whether `name` is among the imports.
    pub fn mentions(&self, name: &str) -> bool {
        self.imports.names.contains(name)
    }

    /// Returns where the author wrote each word of the values of the `const`s that stay constants.
    pub fn constant_words(&self) -> impl Iterator<Item = SourceByte> {
        let words = self.items.iter().flat_map(|item| match &item.kind {
            ItemKind::Variable { value, .. } if self.constants.contains(item.name()) => &value[..],
            _ => &[],
        });
        words.filter_map(|word| word.origin)
    }

    /// Returns the place of the function that looks most like a distance function, and the line of
    /// a `shape` that would call it.
    pub fn likely_shape(&self) -> Option<(Place, String)> {
        let candidate = |item: &GlslItem| {
            let Signature { result, arguments } = item.signature()?;
            let member = match result {
                "float" => String::new(),
                "vec2" | "vec3" | "vec4" => ".x".into(),
                _ => format!(".{}", self.first_float_member(result)?),
            };
            let (_, others) = arguments.split_first().filter(|it| it.0.ends_with(&["vec3"]))?;
            let (mut locals, mut passed, name) = (String::new(), String::new(), item.name());
            for (words, number) in others.iter().zip(1..) {
                locals += &format!("{} a{number}; ", words.last()?);
                passed += &format!(", a{number}");
            }
            let usual = USUAL_NAMES.iter().rev().position(|usual| name.eq_ignore_ascii_case(usual));
            let rank = (usual, result == "float", others.is_empty());
            Some((rank, item.name.origin, format!("{locals}return {name}(p{passed}){member};")))
        };
        let (_, origin, body) = self.written.iter().filter_map(candidate).max_by_key(|it| it.0)?;
        Some((place(origin, self.figure), format!("float shape(vec3 p) {{ {body} }}")))
    }

    fn first_float_member(&self, struct_name: &str) -> Option<&str> {
        let item = self.written.iter().find(|item| item.name() == struct_name)?;
        let ItemKind::Struct(words) = &item.kind else { return None };
        words.windows(2).find(|pair| pair[0].text == "float").map(|pair| pair[1].text.as_str())
    }

    /// Appends the translation to `listing`. The hooks that are `replaced` get [`OWN_PREFIX`], and
    /// `edits` put variables in place of float literals.
    pub fn write(
        &self,
        listing: &mut Listing,
        replaced: &[&str],
        edits: &EditsBySource,
    ) -> Fallible<()> {
        let lines = if edits.is_empty() {
            self.unedited.get_or_init(|| self.translate(edits)).clone()
        } else {
            self.translate(edits)
        }?;
        listing.push_generated("\n// ---- From GLSL\n\n");
        for WgslLine { mut text, origin } in lines {
            let tokens = Vec::from_iter(lexer::code(&text));
            let calls = tokens.windows(2).filter(|pair| pair[1].text == "(").map(|pair| pair[0]);
            let hooks = calls.filter(|name| replaced.contains(&name.text)).map(|name| name.offset);
            for offset in Vec::from_iter(hooks.rev()) {
                text.insert_str(offset, OWN_PREFIX);
            }
            match origin {
                Some(SourceByte { source, offset }) => {
                    listing.push_translated(&text, &self.figure.sources[source].file, offset)
                }
                None => listing.push_generated(&text),
            }
        }
        Ok(())
    }

    fn translate(&self, edits: &EditsBySource) -> Fallible<Vec<WgslLine>> {
        let mut imports = self.imports.clone();
        let mut words = arrange::arrange(&self.items, &self.constants, &self.exports);
        words.retain_mut(|word| {
            let Some(SourceByte { source, offset }) = word.origin else { return true };
            let mut edits = edits.get(&source).into_iter().flatten();
            let Some(edit) = edits.find(|edit| edit.range.contains(&offset)) else { return true };
            word.text = edit.text.trim().into();
            imports.add(&word.text, format!("float {};", word.text));
            // A negative number is two words, and the variable replaces both.
            offset == edit.range.start
        });
        let exports = Vec::from_iter(self.exports().map(|(_, origin)| origin));
        to_wgsl::translate(self.figure, &imports, words, &exports)
    }
}

fn check_knob_clashes(items: &[GlslItem], figure: &Figure) -> Fallible<()> {
    for knob in &figure.knobs {
        if let Some(item) = items.iter().find(|item| item.name() == in_glsl(&knob.name)) {
            return Err(place(item.name.origin, figure).error(format!(
                "`{0}` is declared twice: here, and by the knob `{0}` at {1}. Delete this one.",
                knob.name, knob.declared
            )));
        }
    }
    Ok(())
}

/// Returns the index of the function that is each hook. If no overload has the right signature and
/// `accepts_any` says so, the first is taken, so that the contract check can say what is wrong.
fn hook_indexes(items: &[GlslItem], accepts_any: impl Fn(&str) -> bool) -> Vec<usize> {
    let find = |[name, result, argument]: [&str; 3]| {
        let named = items.iter().enumerate().filter(|(_, item)| item.name() == name);
        let overloads = Vec::from_iter(named.filter_map(|(at, it)| Some((at, it.signature()?))));
        let exact =
            overloads.iter().find(|(_, it)| it.result == result && it.arguments == [[argument]]);
        Some(exact.or(overloads.first().filter(|_| accepts_any(name)))?.0)
    };
    HOOKS.into_iter().filter_map(find).collect()
}
