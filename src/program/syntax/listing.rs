//! The listing: generated WGSL, with a source map from each of its bytes to the author's files.

use std::collections::HashMap;
use std::ops::Range;

use super::ir;
use crate::diagnostic::Place;
use crate::draft::Figure;
use crate::text::TextFile;

/// The prefix that moves an author's name out of the way: one that would hide a built-in from the
/// engine and the library, a hook that an export replaces, or a name that is private to GLSL.
pub const OWN_PREFIX: &str = "mq_own_";
/// The prefix that moves a name of the library's out of the way of the author's.
pub const LIBRARY_PREFIX: &str = "mq_lib_";

/// A byte of one of a figure's sources: the index of the source, and the offset in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SourceByte {
    pub source: usize,
    pub offset: usize,
}

impl SourceByte {
    pub fn place(self, figure: &Figure) -> Place {
        figure.sources[self.source].file.place(self.offset)
    }
}

/// Text that takes the place of some of a source's bytes in the listing.
#[derive(Clone)]
pub struct SourceEdit {
    pub range: Range<usize>,
    pub text: String,
}

/// The edits of each source, by its index among the figure's sources.
pub type EditsBySource = HashMap<usize, Vec<SourceEdit>>;

impl SourceEdit {
    pub fn replace(range: Range<usize>, text: impl Into<String>) -> Self {
        Self { range, text: text.into() }
    }
}

/// The WGSL that naga compiles. It remembers where each run of its text came from, so that an error
/// can be shown in the author's file.
#[derive(Default)]
pub struct Listing {
    pub text: String,
    /// The offset at which the directives end, and so the first place for a declaration.
    pub declarations_start: usize,
    runs: Vec<ListingRun>,
}

/// A run of the listing's text that has one provenance. It ends where the next one starts.
struct ListingRun {
    start: usize,
    from: Provenance,
}

#[derive(Clone)]
enum Provenance {
    Generated,
    /// The text is copied from a file, starting at this offset.
    Source(TextFile, usize),
    /// The text is translated from the GLSL statement at this offset of a file.
    Translated(TextFile, usize),
    /// The text is generated for a knob that is declared at this place.
    Declared(Place),
}

impl Listing {
    pub fn push_generated(&mut self, text: &str) {
        self.push(text, Provenance::Generated);
    }

    pub fn push_declared(&mut self, text: &str, place: &Place) {
        self.push(text, Provenance::Declared(place.clone()));
    }

    pub fn push_source(&mut self, file: &TextFile, range: Range<usize>) {
        // Code pasted from a web page has no-break spaces. Two plain ones keep every offset.
        let text = file.text[range.clone()].replace('\u{a0}', "  ");
        self.push(&text, Provenance::Source(file.clone(), range.start));
    }

    /// Appends the whole of `file` with `edits` applied.
    pub fn push_edited(&mut self, file: &TextFile, mut edits: Vec<SourceEdit>) {
        edits.sort_by_key(|edit| edit.range.start);
        let mut copied = 0;
        for SourceEdit { range, text } in edits {
            self.push_source(file, copied..range.start.max(copied));
            self.push(&text, Provenance::Source(file.clone(), range.start));
            copied = range.end.max(copied);
        }
        self.push_source(file, copied..file.text.len());
    }

    pub fn push_translated(&mut self, text: &str, file: &TextFile, offset: usize) {
        self.push(text, Provenance::Translated(file.clone(), offset));
    }

    /// Appends all of `other`, with `prefix` inserted at each of `offsets`, which are ascending.
    pub fn push_prefixed(&mut self, other: &Self, prefix: &str, offsets: &[usize]) {
        for (index, run) in other.runs.iter().enumerate() {
            let end = other.runs.get(index + 1).map_or(other.text.len(), |next| next.start);
            let from = |at: usize| match &run.from {
                Provenance::Source(file, offset) => {
                    Provenance::Source(file.clone(), offset + at - run.start)
                }
                from => from.clone(),
            };
            let count_before = |end: usize| offsets.partition_point(|&at| at < end);
            let mut copied = run.start;
            for &at in &offsets[count_before(run.start)..count_before(end)] {
                self.push(&other.text[copied..at], from(copied));
                self.push(prefix, from(at));
                copied = at;
            }
            self.push(&other.text[copied..end], from(copied));
        }
    }

    /// Puts generated `text` in place of a range.
    pub fn replace(&mut self, range: Range<usize>, text: &str) {
        let resumed = self.provenance(range.end).map(|(from, within)| match from {
            Provenance::Source(file, start) => Provenance::Source(file.clone(), start + within),
            from => from.clone(),
        });
        let end = range.start + text.len();
        self.runs.retain(|run| run.start < range.start || run.start > range.end);
        let at = self.runs.partition_point(|run| run.start < range.start);
        self.runs[at..].iter_mut().for_each(|run| run.start = run.start - range.end + end);
        let inserted = [ListingRun { start: range.start, from: Provenance::Generated }].into_iter();
        self.runs
            .splice(at..at, inserted.chain(resumed.map(|from| ListingRun { start: end, from })));
        self.text.replace_range(range, text);
    }

    fn push(&mut self, text: &str, from: Provenance) {
        self.runs.push(ListingRun { start: self.text.len(), from });
        self.text += text;
    }

    /// Returns the provenance of the run that holds `offset`, and how far into it that lies.
    fn provenance(&self, offset: usize) -> Option<(&Provenance, usize)> {
        let count = self.runs.partition_point(|run| run.start <= offset);
        self.runs[..count].last().map(|run| (&run.from, offset - run.start))
    }

    /// Whether `span` starts in WGSL that is copied from one of the author's files.
    pub fn is_verbatim(&self, span: naga::Span) -> bool {
        let found = ir::start(span).and_then(|offset| self.provenance(offset));
        matches!(found, Some((Provenance::Source(..), _)))
    }

    /// Whether `span` starts in the author's code, be that WGSL or translated GLSL.
    pub fn is_authored(&self, span: naga::Span) -> bool {
        let found = ir::start(span).and_then(|offset| self.provenance(offset));
        matches!(found, Some((Provenance::Source(..) | Provenance::Translated(..), _)))
    }

    /// Returns where the author wrote the code at which `span` starts, or `None` for the engine's.
    pub fn place(&self, span: naga::Span) -> Option<Place> {
        self.place_at(ir::start(span)?)
    }

    /// Returns the author's file, and the offset in it, at which `span` starts.
    pub fn origin(&self, span: naga::Span) -> Option<(&TextFile, usize)> {
        match self.provenance(ir::start(span)?)? {
            (Provenance::Source(file, start), within) => Some((file, start + within)),
            (Provenance::Translated(file, start), _) => Some((file, *start)),
            _ => None,
        }
    }

    pub fn place_at(&self, offset: usize) -> Option<Place> {
        match self.provenance(offset)? {
            (Provenance::Generated, _) => None,
            (Provenance::Source(file, start), within) => Some(file.place(start + within)),
            (Provenance::Translated(file, start), _) => Some(file.place(*start)),
            (Provenance::Declared(place), _) => Some(place.clone()),
        }
    }
}
