//! Lets the live program read a source's float literals from the knob buffer, as it does knobs.
//!
//! Each such *live literal* becomes a variable. So does every `const` that is worked out from one,
//! unless WGSL needs it as a constant, in which case its literals stay as they are written.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use super::fold::{CURVES_SLOT, KnobSlot};
use super::source_index::SourceIndex;
use crate::draft::{Figure, SourcePath};
use crate::limits;
use crate::program::syntax::items::WgslItem;
use crate::program::syntax::lexer::{self, Token, identifiers};
use crate::program::syntax::listing::{EditsBySource, SourceEdit};
use crate::program::syntax::numbers::{self, FloatLiteral};

/// The name of the loader that fills the variables. It does nothing but call a *setter* function
/// for each slot and each item, so that a kernel can drop the setters that it does not need.
pub const LOADER: &str = "mq_load_numbers";
/// The prefix of an original `const`, which stays only to give its variable a type.
const ORIGINAL_PREFIX: &str = "mq_first_";
/// Each source takes a multiple of this many slots, so that a new literal in one source seldom
/// moves the literals of the next.
const SLOT_STRIDE: usize = 16;

/// Where the live literals of each source are in the knob buffer.
#[derive(Default)]
pub struct LiveLiterals(Vec<LiveSource>);

struct LiveSource {
    path: SourcePath,
    first_slot: usize,
    /// For each literal, its value if it has to be compiled in after all.
    compiled_in: Vec<Option<f32>>,
}

/// The changes to a listing that make literals live.
#[derive(Default)]
pub struct LiteralRewrite {
    pub literals: LiveLiterals,
    pub edits: EditsBySource,
    /// The variables and their setters, which go after the sources.
    pub declarations: String,
    setter_calls: String,
}

/// A `const` or a top-level `var` that has an initialiser.
struct InitializedItem<'a> {
    source: usize,
    item: WgslItem<'a>,
    value: &'a [Token<'a>],
    /// The bytes of `value`.
    span: Range<usize>,
}

/// For each source, the bytes in which WGSL needs constants.
type ConstantSpans = Vec<Vec<Range<usize>>>;

impl LiveLiterals {
    pub fn paths(&self) -> impl Iterator<Item = &SourcePath> {
        self.0.iter().map(|source| &source.path)
    }

    /// Whether a program that was compiled from the text `old` of a source can draw its text `new`.
    pub fn covers(&self, path: &SourcePath, old: &str, new: &str) -> bool {
        let values = |text| numbers::float_literals(text).into_iter().map(|number| number.value);
        let has_same_constants = || match self.0.iter().find(|source| source.path == *path) {
            Some(source) => values(new)
                .zip(&source.compiled_in)
                .all(|(new, old)| old.is_none_or(|it| it == new)),
            None => values(old).eq(values(new)),
        };
        old == new || (numbers::is_same_code(old, new) && has_same_constants())
    }

    /// Writes the values that the live literals have in `figure` into `slots`.
    pub fn fill(&self, figure: &Figure, slots: &mut Vec<KnobSlot>) {
        for source in &self.0 {
            let end = source.first_slot + source.compiled_in.len().div_ceil(4);
            slots.resize(slots.len().max(end), [0; 4]);
            let words = slots[source.first_slot..].as_flattened_mut();
            let numbers = numbers::float_literals(&figure.sources[&source.path].file.text);
            words.iter_mut().zip(numbers).for_each(|(word, new)| *word = new.value.to_bits());
        }
    }
}

impl LiteralRewrite {
    /// Makes live the literals of each source in `paths` that fits in the slots from `free_slot` on.
    pub fn new(sources: &SourceIndex, paths: &BTreeSet<SourcePath>, mut free_slot: usize) -> Self {
        let (mut this, items) = (Self::default(), initialized_items(sources));
        let constant_spans = constant_spans(sources, &items);
        let end_slot = CURVES_SLOT.min(free_slot + limits::LIVE_LITERALS / 4);
        let files = sources.figure.sources.iter().enumerate();
        for (index, (path, stored)) in files.filter(|(_, (path, _))| paths.contains(*path)) {
            let numbers = numbers::float_literals(&stored.file.text);
            let slots = numbers.len().div_ceil(4);
            if slots > 0 && free_slot + slots <= end_slot {
                let compiled_in =
                    this.rewrite_literals(index, &numbers, free_slot, &constant_spans);
                let source = LiveSource { path: path.clone(), first_slot: free_slot, compiled_in };
                this.literals.0.push(source);
                free_slot += slots.next_multiple_of(SLOT_STRIDE);
            }
        }
        let free = items.iter().filter(|it| !is_within(&constant_spans[it.source], it.span.start));
        this.rewrite_items(sources.figure, free.collect());
        this
    }

    pub fn loader(&self) -> String {
        format!("fn {LOADER}() {{\n{}}}\n", self.setter_calls)
    }

    fn add_setter(&mut self, name: &str, body: &str) {
        self.declarations += &format!("fn mq_set_{name}() {{\n{body}}}\n");
        self.setter_calls += &format!("    mq_set_{name}();\n");
    }

    /// Puts a variable in place of each of a source's literals that may vary, and returns the
    /// values of the others.
    fn rewrite_literals(
        &mut self,
        source: usize,
        numbers: &[FloatLiteral],
        first_slot: usize,
        constant_spans: &ConstantSpans,
    ) -> Vec<Option<f32>> {
        let mut compiled_in = Vec::new();
        for (slot, four) in (first_slot..).zip(numbers.chunks(4)) {
            let mut body = format!("    let words = bitcast<vec4f>(mq_knob_slot({slot}u));\n");
            for (lane, FloatLiteral { range, value }) in four.iter().enumerate() {
                let is_constant = is_within(&constant_spans[source], range.start);
                compiled_in.push(is_constant.then_some(*value));
                if !is_constant {
                    let name = format!("mq_number_{slot}_{lane}");
                    self.declarations += &format!("var<private> {name}: f32;\n");
                    body += &format!("    {name} = words[{lane}];\n");
                    let edit = SourceEdit::replace(range.clone(), format!(" {name} "));
                    self.edits.entry(source).or_default().push(edit);
                }
            }
            self.add_setter(&format!("mq_{slot}"), &body);
        }
        compiled_in
    }

    /// Turns into variables those `items` that hold a live literal or depend on one that does.
    fn rewrite_items(&mut self, figure: &Figure, items: Vec<&InitializedItem>) {
        let (mut live, mut rest): (Vec<_>, Vec<_>) = items.into_iter().partition(|item| {
            let mut edits = self.edits.get(&item.source).into_iter().flatten();
            edits.any(|edit| item.span.contains(&edit.range.start))
        });
        let mut next = 0;
        while let Some(name) = live.get(next).map(|it| it.item.name.text) {
            live.extend(
                rest.extract_if(.., |it| identifiers(it.value).any(|used| used.text == name)),
            );
            next += 1;
        }
        for InitializedItem { source, item, .. } in live.extract_if(.., |it| it.item.is_local) {
            let edit = SourceEdit::replace(item.keyword.range(), "let");
            self.edits.entry(*source).or_default().push(edit);
        }
        let variables: HashSet<&str> = live.iter().map(|it| it.item.name.text).collect();
        let mut unset = variables.clone();
        // Each variable is set after those that it depends on.
        while let Some(ready) =
            live.iter().position(|it| identifiers(it.value).all(|used| !unset.contains(used.text)))
        {
            let ready = live.remove(ready);
            unset.remove(ready.item.name.text);
            self.set_at_run_time(ready, &figure.sources[ready.source].file.text, &variables);
        }
    }

    /// Moves the edited initialiser of a top-level item into a setter. The item itself stays where
    /// it is, with its literals as they are written, so that WGSL still works out its type.
    fn set_at_run_time(&mut self, item: &InitializedItem, text: &str, variables: &HashSet<&str>) {
        let (WgslItem { keyword, name, .. }, span) = (&item.item, &item.span);
        let edits = self.edits.entry(item.source).or_default();
        let (mut value, mut copied) = (String::new(), span.start);
        for edit in edits.extract_if(.., |edit| span.contains(&edit.range.start)) {
            value.extend([&text[copied..edit.range.start], &edit.text]);
            copied = edit.range.end;
        }
        value += &text[copied..span.end];
        let is_const = keyword.text == "const";
        let used = identifiers(item.value).filter(|used| variables.contains(used.text));
        let renamed = used.chain(is_const.then_some(name));
        edits.extend(renamed.map(|it| SourceEdit::replace(it.offset..it.offset, ORIGINAL_PREFIX)));
        let name = name.text;
        if is_const {
            self.declarations += &format!("var<private> {name} = {ORIGINAL_PREFIX}{name};\n");
        }
        self.add_setter(name, &format!("    {name} = {value};\n"));
    }
}

fn initialized_items<'a>(sources: &'a SourceIndex) -> Vec<InitializedItem<'a>> {
    let mut items = Vec::new();
    for (source, table) in sources.tables.iter().enumerate() {
        for item in table.declarations().filter(WgslItem::is_value) {
            let [_, value] = item.type_and_initializer();
            let Some(span) = lexer::span(value) else { continue };
            items.push(InitializedItem { source, item, value, span });
        }
    }
    items
}

/// Finds the code in which WGSL needs constants, and the initialisers that such code depends on.
fn constant_spans(sources: &SourceIndex, items: &[InitializedItem]) -> ConstantSpans {
    let mut by_name: HashMap<&str, Vec<&InitializedItem>> = HashMap::new();
    items.iter().for_each(|it| by_name.entry(it.item.name.text).or_default().push(it));
    let (mut spans, mut pending) = (vec![Vec::new(); sources.tables.len()], Vec::new());
    for (source, table) in sources.tables.iter().enumerate() {
        pending.extend(table.constant_expressions().map(|tokens| (source, tokens)));
    }
    while let Some((source, tokens)) = pending.pop() {
        spans[source].extend(lexer::span(tokens));
        let needed = identifiers(tokens).filter_map(|name| by_name.remove(name.text)).flatten();
        pending.extend(needed.map(|item| (item.source, item.value)));
    }
    for word in sources.glsl.iter().flat_map(|glsl| glsl.constant_words()) {
        spans[word.source].push(word.offset..word.offset + 1);
    }
    spans
}

fn is_within(spans: &[Range<usize>], offset: usize) -> bool {
    spans.iter().any(|span| span.contains(&offset))
}
