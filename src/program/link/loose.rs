//! A live program's *loose* sources: those whose float literals it reads from the knob buffer.
//!
//! Each such literal becomes a variable. So does every `const` that is worked out from one, unless
//! WGSL needs it as a constant, and then its literals stay as they are written.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::Write;
use std::ops::Range;

use super::fold::{CURVES_SLOT, Slot};
use super::outline::{Outline, follows, template, until};
use crate::draft::{Figure, SourcePath};
use crate::limits;
use crate::program::syntax::lexer::{Class, Token};
use crate::program::syntax::listing::Edit;
use crate::program::syntax::numbers::{self, Number};

/// The function that fills the variables. It only calls a setter for each.
pub const LOADER: &str = "mq_load_numbers";
/// Before the name of a constant that only gives a variable its type.
const FIRST: &str = "mq_first_";
/// A source starts on a multiple of this many slots, so that a new literal seldom moves the next.
const SLOTS_A_STEP: usize = 16;

/// Where each loose source's literals are in the buffer.
#[derive(Default)]
pub struct Loose(Vec<LooseSource>);

struct LooseSource {
    path: SourcePath,
    first_slot: usize,
    /// For each literal, its value if it is compiled in all the same.
    fixed: Vec<Option<f32>>,
}

/// What makes a program's text loose.
#[derive(Default)]
pub struct Loosening {
    pub loose: Loose,
    /// By the index of the source.
    pub edits: HashMap<usize, Vec<Edit>>,
    /// For after the sources.
    pub declarations: String,
    loader_calls: String,
}

/// A `const`, or a variable of the module, with its initialiser.
struct Item<'t, 'a> {
    source: usize,
    keyword: &'t Token<'a>,
    name: &'t Token<'a>,
    value: &'t [Token<'a>],
    is_local: bool,
}

impl Loose {
    pub fn paths(&self) -> impl Iterator<Item = &SourcePath> {
        self.0.iter().map(|source| &source.path)
    }

    /// Whether a program that was compiled from the text `old` can draw `new`.
    pub fn covers(&self, path: &SourcePath, old: &str, new: &str) -> bool {
        let has_its_numbers = || {
            let values = |text| numbers::numbers(text).into_iter().map(|number| number.value);
            match self.0.iter().find(|source| source.path == *path) {
                Some(source) => values(new)
                    .zip(&source.fixed)
                    .all(|(value, fixed)| fixed.is_none_or(|fixed| fixed == value)),
                None => values(old).eq(values(new)),
            }
        };
        old == new || (numbers::is_same_code(old, new) && has_its_numbers())
    }

    pub fn fill(&self, figure: &Figure, slots: &mut Vec<Slot>) {
        for source in &self.0 {
            let end = source.first_slot + source.fixed.len().div_ceil(4);
            slots.resize(slots.len().max(end), [0; 4]);
            let words = slots[source.first_slot..].as_flattened_mut();
            let numbers = numbers::numbers(&figure.sources[&source.path].file.text);
            words.iter_mut().zip(numbers).for_each(|(word, new)| *word = new.value.to_bits());
        }
    }
}

impl Loosening {
    pub fn of(outline: &Outline, paths: &BTreeSet<SourcePath>, mut free_slot: usize) -> Self {
        let mut this = Self::default();
        if paths.is_empty() {
            return this;
        }
        let (items, fixed_spans) = constants(outline);
        let last_slot = CURVES_SLOT.min(free_slot + limits::LOOSE_NUMBERS / 4);
        for (index, (path, stored)) in outline.figure.sources.iter().enumerate() {
            let numbers =
                numbers::numbers(if paths.contains(path) { &stored.file.text } else { "" });
            let slots = numbers.len().div_ceil(4);
            if slots > 0 && free_slot + slots <= last_slot {
                this.take_up(index, path, &numbers, free_slot, &fixed_spans[index]);
                free_slot += slots.next_multiple_of(SLOTS_A_STEP);
            }
        }
        this.loosen(outline, &items, &fixed_spans);
        this
    }

    pub fn loader(&self) -> String {
        format!("fn {LOADER}() {{\n{}}}\n", self.loader_calls)
    }

    fn setter(&mut self, name: &str, body: &str) {
        writeln!(self.declarations, "fn mq_set_{name}() {{\n{body}}}").expect("a string");
        writeln!(self.loader_calls, "    mq_set_{name}();").expect("a string");
    }

    fn take_up(
        &mut self,
        source: usize,
        path: &SourcePath,
        numbers: &[Number],
        first_slot: usize,
        fixed_spans: &[Range<usize>],
    ) {
        let mut fixed = Vec::new();
        for (slot, four) in (first_slot..).zip(numbers.chunks(4)) {
            let mut body = format!("    let words = bitcast<vec4f>(mq_knob_slot({slot}u));\n");
            for (lane, Number { range, value }) in four.iter().enumerate() {
                let is_fixed = holds(fixed_spans, range.start);
                fixed.push(is_fixed.then_some(*value));
                if !is_fixed {
                    let name = format!("mq_number_{slot}_{lane}");
                    self.declarations += &format!("var<private> {name}: f32;\n");
                    body += &format!("    {name} = words[{lane}];\n");
                    let edit = Edit { range: range.clone(), text: format!(" {name} ") };
                    self.edits.entry(source).or_default().push(edit);
                }
            }
            self.setter(&format!("mq_{slot}"), &body);
        }
        self.loose.0.push(LooseSource { path: path.clone(), first_slot, fixed });
    }

    /// Turns the items that hold a loose literal, or are made from such an item, into variables.
    fn loosen(&mut self, outline: &Outline, items: &[Item], fixed_spans: &[Vec<Range<usize>>]) {
        let is_free = |item: &&Item| !holds(&fixed_spans[item.source], item.value[0].offset);
        let has_a_literal = |item: &Item| {
            let mut edits = self.edits.get(&item.source).into_iter().flatten();
            edits.any(|edit| span_of(item.value).contains(&edit.range.start))
        };
        let (mut loosened, mut rest): (Vec<&Item>, Vec<&Item>) =
            items.iter().filter(is_free).partition(|item| has_a_literal(item));
        let mut next = 0;
        while let Some(name) = loosened.get(next).map(|item| item.name.text) {
            let uses_it = |item: &mut &Item| names(item.value).any(|used| used.text == name);
            loosened.extend(rest.extract_if(.., uses_it));
            next += 1;
        }
        let (locals, mut waiting): (Vec<&Item>, Vec<&Item>) =
            loosened.into_iter().partition(|item| item.is_local);
        for Item { source, keyword, .. } in locals {
            let edit = Edit { range: keyword.offset..keyword.end(), text: "let".into() };
            self.edits.entry(*source).or_default().push(edit);
        }
        let variables: HashSet<&str> = waiting.iter().map(|item| item.name.text).collect();
        let mut unset = variables.clone();
        // Each is set after those that it is made from.
        while let Some(ready) =
            waiting.iter().position(|item| names(item.value).all(|used| !unset.contains(used.text)))
        {
            let item = waiting.remove(ready);
            unset.remove(item.name.text);
            self.set_at_run_time(item, &outline.figure.sources[item.source].file.text, &variables);
        }
    }

    /// The item stays where it is, with its literals, so that WGSL works out its type.
    fn set_at_run_time(&mut self, item: &Item, text: &str, variables: &HashSet<&str>) {
        let (name, span) = (item.name.text, span_of(item.value));
        let edits = self.edits.entry(item.source).or_default();
        let (mut value, mut copied) = (String::new(), span.start);
        for edit in edits.extract_if(.., |edit| span.contains(&edit.range.start)) {
            value.extend([&text[copied..edit.range.start], &edit.text]);
            copied = edit.range.end;
        }
        value += &text[copied..span.end];
        let is_const = item.keyword.text == "const";
        let renamed = names(item.value).filter(|used| variables.contains(used.text));
        let prefix = |token: &Token| Edit { range: token.offset..token.offset, text: FIRST.into() };
        edits.extend(renamed.chain(is_const.then_some(item.name)).map(prefix));
        if is_const {
            self.declarations += &format!("var<private> {name} = {FIRST}{name};\n");
        }
        self.setter(name, &format!("    {name} = {value};\n"));
    }
}

/// Every item, and for each source the spans in which WGSL needs constants.
fn constants<'t, 'a>(outline: &'t Outline<'a>) -> (Vec<Item<'t, 'a>>, Vec<Vec<Range<usize>>>) {
    let (mut items, mut fixed) = (Vec::new(), Vec::<(usize, &[Token])>::new());
    for (source, tokens) in outline.tokens().enumerate() {
        let mut depth = 0;
        for (index, keyword) in tokens.iter().enumerate() {
            depth += i32::from(keyword.text == "{") - i32::from(keyword.text == "}");
            let rest = &tokens[index + 1..];
            match (keyword.text, depth) {
                ("const", _) | ("var", 0) => {
                    let declared = until(&rest[template(rest).len()..], &[";"]);
                    let value = declared.get(until(declared, &["="]).len() + 1..);
                    items.extend(value.filter(|value| !value.is_empty()).map(|value| Item {
                        source,
                        keyword,
                        name: &declared[0],
                        value,
                        is_local: depth > 0,
                    }));
                }
                ("const_assert" | "override" | "alias", _) => {
                    fixed.push((source, until(rest, &[";"])))
                }
                ("case", _) => fixed.push((source, until(rest, &[":", "{"]))),
                ("array", _) => fixed.push((source, template(rest))),
                _ => {}
            }
        }
    }
    let mut by_name: HashMap<&str, Vec<&Item>> = HashMap::new();
    items.iter().for_each(|item| by_name.entry(item.name.text).or_default().push(item));
    let mut spans = vec![Vec::new(); outline.figure.sources.len()];
    while let Some((source, tokens)) = fixed.pop() {
        spans[source].extend((!tokens.is_empty()).then(|| span_of(tokens)));
        let needed = names(tokens).filter_map(|name| by_name.remove(name.text)).flatten();
        fixed.extend(needed.map(|item| (item.source, item.value)));
    }
    for (source, offset) in outline.glsl.iter().flat_map(|glsl| glsl.constant_words()) {
        spans[source].push(offset..offset + 1);
    }
    (items, spans)
}

/// The words that are not members.
fn names<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t Token<'a>> {
    let is_name = |&at: &usize| tokens[at].class == Class::Word && !follows(tokens, at, ".");
    (0..tokens.len()).filter(is_name).map(|at| &tokens[at])
}

fn span_of(tokens: &[Token]) -> Range<usize> {
    tokens[0].offset..tokens[tokens.len() - 1].end()
}

fn holds(spans: &[Range<usize>], offset: usize) -> bool {
    spans.iter().any(|span| span.contains(&offset))
}
