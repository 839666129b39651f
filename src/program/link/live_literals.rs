//! Lets the live program read a source's float literals from the knob buffer, as it does knobs.
//!
//! Each such *live literal* becomes a variable. So does every `const` that is worked out from one,
//! unless WGSL needs it as a constant, in which case its literals stay as they are written.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use super::fold::{CURVES_SLOT, KnobSlot};
use super::source_index::SourceIndex;
use crate::draft::{Figure, SourcePath};
use crate::lexer::{self, Token, identifiers};
use crate::limits;
use crate::program::syntax::items::WgslItem;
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

/// The changes to one piece's listing that make literals live.
#[derive(Default)]
pub struct LiteralRewrite {
    pub edits: EditsBySource,
    declarations: String,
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
    /// Gives slots, from `free_slot` on, to the literals of each source in `paths` that has room.
    /// Pieces that share a source share its slots.
    pub fn new(figure: &Figure, paths: &BTreeSet<SourcePath>, mut free_slot: usize) -> Self {
        let (end_slot, mut live) =
            (CURVES_SLOT.min(free_slot + limits::LIVE_LITERALS / 4), Vec::new());
        for (path, stored) in figure.sources.iter().filter(|(path, _)| paths.contains(*path)) {
            let compiled_in = vec![None; numbers::float_literals(&stored.file.text).len()];
            let slots = compiled_in.len().div_ceil(4);
            if slots > 0 && free_slot + slots <= end_slot {
                live.push(LiveSource { path: path.clone(), first_slot: free_slot, compiled_in });
                free_slot += slots.next_multiple_of(SLOT_STRIDE);
            }
        }
        Self(live)
    }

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
    /// Rewrites the live sources of one piece, and notes in `live` which literals it compiles in.
    /// `keys` has the path of each of its sources in the whole figure.
    pub fn new(sources: &SourceIndex, keys: &[SourcePath], live: &mut LiveLiterals) -> Self {
        let mut this = Self::default();
        if !live.paths().any(|path| keys.contains(path)) {
            return this;
        }
        let items = initialized_items(sources);
        let constant_spans = constant_spans(sources, &items);
        for (index, (key, stored)) in keys.iter().zip(sources.figure.sources.values()).enumerate() {
            if let Some(source) = live.0.iter_mut().find(|source| source.path == *key) {
                let numbers = numbers::float_literals(&stored.file.text);
                this.rewrite_literals(index, &numbers, source, &constant_spans);
            }
        }
        let free = items.iter().filter(|it| !is_within(&constant_spans[it.source], it.span.start));
        this.rewrite_items(sources.figure, free.collect());
        this
    }

    /// Returns the variables, their setters and the loader, which go after the sources.
    pub fn wgsl(&self) -> String {
        format!("{}fn {LOADER}() {{\n{}}}\n", self.declarations, self.setter_calls)
    }

    fn add_setter(&mut self, name: &str, body: &str) {
        self.declarations += &format!("fn mq_set_{name}() {{\n{body}}}\n");
        self.setter_calls += &format!("    mq_set_{name}();\n");
    }

    /// Puts a variable in place of each of a source's literals that may vary, and notes the
    /// values of the others.
    fn rewrite_literals(
        &mut self,
        source: usize,
        numbers: &[FloatLiteral],
        live: &mut LiveSource,
        constant_spans: &ConstantSpans,
    ) {
        for ((slot, four), compiled_in) in
            (live.first_slot..).zip(numbers.chunks(4)).zip(live.compiled_in.chunks_mut(4))
        {
            let mut body = format!("    let words = bitcast<vec4f>(mq_knob_slot({slot}u));\n");
            for (lane, FloatLiteral { range, value }) in four.iter().enumerate() {
                if is_within(&constant_spans[source], range.start) {
                    compiled_in[lane] = Some(*value);
                } else {
                    let name = format!("mq_number_{slot}_{lane}");
                    self.declarations += &format!("var<private> {name}: f32;\n");
                    body += &format!("    {name} = words[{lane}];\n");
                    let edit = SourceEdit::replace(range.clone(), format!(" {name} "));
                    self.edits.entry(source).or_default().push(edit);
                }
            }
            self.add_setter(&format!("mq_{slot}"), &body);
        }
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
