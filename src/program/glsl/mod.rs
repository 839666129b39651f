//! A figure's GLSL sources, which are read together and join its listing as WGSL.
//!
//! Each language sees the other's names. What WGSL does not ask for is renamed, so a pasted page
//! clashes with nothing.

mod arrange;
mod explain;
mod idioms;
mod imports;
mod items;
mod macro_growth;
mod to_wgsl;
mod words;

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use crate::diagnostic::{Fallible, Place};
use crate::draft::Figure;
use crate::knob::name::objection;
use crate::program::syntax::lexer::{self, Token};
use crate::program::syntax::listing::{Edit, Listing, OWN_PREFIX};
use imports::Imports;
use items::{Item, Kind, Signature};
use to_wgsl::Line;
use words::{Origin, Word};

/// Each with its result and its argument.
const HOOKS: [[&str; 3]; 2] = [["shape", "float", "vec3"], ["paint", "mq_Surface", "mq_Hit"]];
/// What pages call their distance function, the likeliest first.
const USUAL_NAMES: [&str; 8] =
    ["map", "scene", "scenesdf", "sdscene", "getdist", "sdf", "de", "dist"];

pub struct Glsl<'a> {
    figure: &'a Figure,
    /// All that the sources declare.
    written: Vec<Item>,
    /// Those that are compiled.
    items: Vec<Item>,
    /// The indexes of the items that WGSL sees.
    exports: Vec<usize>,
    constants: HashSet<String>,
    imports: Imports,
    unedited: OnceCell<Fallible<Vec<Line>>>,
}

impl<'a> Glsl<'a> {
    /// `None` if no source is GLSL.
    pub fn of(
        figure: &'a Figure,
        wgsl: &[&[Token]],
        is_wgsls: &dyn Fn(&str) -> bool,
    ) -> Fallible<Option<Self>> {
        if !figure.sources.keys().any(|path| path.is_glsl()) {
            return Ok(None);
        }
        let written = items::read(&idioms::respelled(words::read(figure)?), figure)?;
        let own: HashSet<&str> = written.iter().map(|item| &*item.name.text).collect();
        for knob in &figure.knobs {
            if let Some(item) =
                written.iter().find(|item| item.name.text == words::in_glsl(&knob.name))
            {
                return Err(Origin::place(item.name.origin, figure).error(format!(
                    "`{0}` is declared twice: here, and by the knob `{0}` at {1}. Delete this one.",
                    knob.name, knob.declared
                )));
            }
        }
        let is_page = own.contains("mainImage") || own.contains("main");
        let in_wgsl: HashSet<&str> =
            wgsl.iter().copied().flatten().map(|token| token.text).collect();
        let is_asked_for =
            |name: &str| in_wgsl.contains(name) && objection(name).is_none() && !is_wgsls(name);
        let inputs = items::of_ours(&(imports::page_inputs(figure) + idioms::STAND_INS), figure);
        let is_free = |item: &Item| {
            !own.contains(&*item.name.text)
                && crate::knob::find(&figure.knobs, &item.name.text).is_none()
        };
        let all: Vec<Item> = inputs.into_iter().filter(is_free).chain(written.clone()).collect();
        // A page's own renderer, with its textures and its screen, is left out.
        let is_root = |item: &Item| {
            let name = &*item.name.text;
            item.name.origin.is_some()
                && (!is_page || is_asked_for(name) || HOOKS.iter().any(|hook| hook[0] == name))
        };
        let items = reached(all, is_root);
        items.iter().try_for_each(|item| item.check_length(figure))?;

        let constants = arrange::true_constants(&items);
        let mut exports = Vec::new();
        for [name, result, argument] in HOOKS {
            let named = || {
                (0..items.len()).filter(|&index| {
                    items[index].name.text == name && items[index].signature().is_some()
                })
            };
            let is_it = |own: Signature| own.result == result && own.arguments == [[argument]];
            let exact = named().find(|&index| items[index].signature().is_some_and(is_it));
            exports.extend(exact.or(named().next().filter(|_| !is_page && !is_wgsls(name))));
        }
        let mut seen = HashSet::new();
        for (index, Item { name, kind }) in items.iter().enumerate() {
            let is_shareable = matches!(kind, Kind::Function { .. } | Kind::Struct(_))
                || constants.contains(&name.text);
            let is_export = is_shareable && name.origin.is_some() && is_asked_for(&name.text);
            exports.extend((is_export && seen.insert(&name.text)).then_some(index));
        }
        let used: HashSet<&str> = items.iter().flat_map(Item::uses).collect();
        let imports = Imports::of(figure, wgsl, &|name| used.contains(name) && !own.contains(name));
        Ok(Some(Self {
            figure,
            written,
            items,
            exports,
            constants,
            imports,
            unedited: OnceCell::new(),
        }))
    }

    /// Each name that WGSL sees, with its source and its offset there.
    pub fn exports(&self) -> impl Iterator<Item = (&str, usize, usize)> {
        self.exports.iter().filter_map(|&index| {
            let Word { text, origin } = &self.items[index].name;
            origin.map(|Origin { source, offset }| (text.as_str(), source, offset))
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.written.iter().map(|item| item.name.text.as_str())
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.imports.names.contains(name)
    }

    /// The source and the offset of each word that must stay a constant.
    pub fn constant_words(&self) -> impl Iterator<Item = (usize, usize)> {
        let words = self.items.iter().flat_map(|item| match &item.kind {
            Kind::Variable { value, .. } if self.constants.contains(&item.name.text) => &value[..],
            _ => &[],
        });
        words.filter_map(|word| word.origin).map(|origin| (origin.source, origin.offset))
    }

    /// The function that looks most like a distance function, and a `shape` that would call it.
    pub fn likely_shape(&self) -> Option<(Place, String)> {
        let line = |item: &Item| {
            let Signature { result, arguments } = item.signature()?;
            let member = match result {
                "float" => String::new(),
                "vec2" | "vec3" | "vec4" => ".x".into(),
                _ => format!(".{}", self.first_float_of(result)?),
            };
            let (_, others) =
                arguments.split_first().filter(|(first, _)| first.last() == Some(&"vec3"))?;
            let declared = others
                .iter()
                .zip(1..)
                .map(|(words, number)| format!("{} a{number}; ", words[words.len() - 1]));
            let given = (1..=others.len()).map(|number| format!(", a{number}"));
            let (declared, given) = (declared.collect::<String>(), given.collect::<String>());
            let name = &item.name.text;
            let usual = USUAL_NAMES.iter().rev().position(|usual| name.eq_ignore_ascii_case(usual));
            let line =
                format!("float shape(vec3 p) {{ {declared}return {name}(p{given}){member}; }}");
            Some((
                (usual, result == "float", others.is_empty()),
                Origin::place(item.name.origin, self.figure),
                line,
            ))
        };
        self.written
            .iter()
            .filter_map(line)
            .max_by_key(|(rank, ..)| *rank)
            .map(|(_, place, line)| (place, line))
    }

    fn first_float_of(&self, name: &str) -> Option<&str> {
        let Kind::Struct(words) = &self.written.iter().find(|item| item.name.text == name)?.kind
        else {
            return None;
        };
        words.windows(2).find(|pair| pair[0].text == "float").map(|pair| pair[1].text.as_str())
    }

    /// `edits` put names in place of numbers, by the index of the source.
    pub fn write(
        &self,
        listing: &mut Listing,
        set_aside: &[&str],
        edits: &HashMap<usize, Vec<Edit>>,
    ) -> Fallible<()> {
        let lines = if edits.is_empty() {
            self.unedited.get_or_init(|| self.translated(edits)).clone()
        } else {
            self.translated(edits)
        }?;
        listing.push_generated("\n// ---- From GLSL\n\n");
        for Line { mut text, origin } in lines {
            let hooks: Vec<usize> = Vec::from_iter(lexer::code(&text))
                .windows(2)
                .filter(|pair| set_aside.contains(&pair[0].text) && pair[1].text == "(")
                .map(|pair| pair[0].offset)
                .collect();
            hooks.into_iter().rev().for_each(|offset| text.insert_str(offset, OWN_PREFIX));
            match origin {
                Some(Origin { source, offset }) => {
                    listing.push_translated(&text, &self.figure.sources[source].file, offset)
                }
                None => listing.push_generated(&text),
            }
        }
        Ok(())
    }

    fn translated(&self, edits: &HashMap<usize, Vec<Edit>>) -> Fallible<Vec<Line>> {
        let mut imports = Imports {
            declarations: self.imports.declarations.clone(),
            names: self.imports.names.clone(),
        };
        let mut words = arrange::arranged(&self.items, &self.constants, &self.exports);
        words.retain_mut(|word| {
            let edit = |Origin { source, offset }| {
                Some((
                    edits.get(&source)?.iter().find(|edit| edit.range.contains(&offset))?,
                    offset,
                ))
            };
            let Some((edit, offset)) = word.origin.and_then(edit) else { return true };
            word.text = edit.text.trim().into();
            imports.add(&word.text, format!("float {};", word.text));
            // A number's minus sign is a word of its own.
            offset == edit.range.start
        });
        let exports: Vec<Origin> =
            self.exports.iter().filter_map(|&index| self.items[index].name.origin).collect();
        to_wgsl::translate(self.figure, &imports, &words, &exports)
    }
}

/// The roots, and all that they use at any remove.
fn reached(mut items: Vec<Item>, is_root: impl Fn(&Item) -> bool) -> Vec<Item> {
    let mut by_name: HashMap<&str, Vec<&Item>> = HashMap::new();
    items.iter().for_each(|item| by_name.entry(&item.name.text).or_default().push(item));
    let mut waiting: Vec<&str> =
        items.iter().filter(|item| is_root(item)).map(|item| &*item.name.text).collect();
    while let Some(name) = waiting.pop() {
        waiting.extend(by_name.remove(name).into_iter().flatten().flat_map(Item::uses));
    }
    let unused: HashSet<String> = by_name.into_keys().map(Into::into).collect();
    items.retain(|item| !unused.contains(&item.name.text));
    items
}
