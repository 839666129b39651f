//! Generated WGSL, with a map from every byte of it back to where the author wrote it.

use std::ops::Range;

use crate::diagnostic::Place;
use crate::text::TextFile;

/// Put before an author's name that would hide a built-in from the engine and the library, or that
/// only GLSL knows.
pub const OWN_PREFIX: &str = "mq_own_";

/// Text that stands in a listing in place of some of a source's.
#[derive(Clone)]
pub struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

#[derive(Default)]
pub struct Listing {
    pub text: String,
    /// Where the directives end, and so the first place for a declaration.
    pub declarations_start: usize,
    pieces: Vec<Piece>,
}

struct Piece {
    start: usize,
    from: Provenance,
}

#[derive(Clone)]
enum Provenance {
    Generated,
    /// Copied from a file, from this offset on.
    Source(TextFile, usize),
    /// Translated from what stands at this offset of a file.
    Translated(TextFile, usize),
    /// Generated for something that is declared there.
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
        self.push_in_place_of(&text, file, range.start);
    }

    pub fn push_in_place_of(&mut self, text: &str, file: &TextFile, offset: usize) {
        self.push(text, Provenance::Source(file.clone(), offset));
    }

    pub fn push_translated(&mut self, text: &str, file: &TextFile, offset: usize) {
        self.push(text, Provenance::Translated(file.clone(), offset));
    }

    /// All of `other`, with `prefix` put in at each of `offsets`, which rise.
    pub fn push_prefixed(&mut self, other: &Self, prefix: &str, offsets: &[usize]) {
        for (index, piece) in other.pieces.iter().enumerate() {
            let end = other.pieces.get(index + 1).map_or(other.text.len(), |next| next.start);
            let from = |at: usize| match &piece.from {
                Provenance::Source(file, offset) => {
                    Provenance::Source(file.clone(), offset + at - piece.start)
                }
                from => from.clone(),
            };
            let [first, last] =
                [piece.start, end].map(|at| offsets.partition_point(|&own| own < at));
            let mut copied = piece.start;
            for &at in &offsets[first..last] {
                self.push(&other.text[copied..at], from(copied));
                self.push(prefix, from(at));
                copied = at;
            }
            self.push(&other.text[copied..end], from(copied));
        }
    }

    /// Whether `span` starts in WGSL that the author wrote as it stands.
    pub fn is_verbatim(&self, span: naga::Span) -> bool {
        matches!(self.piece(span), Some((Provenance::Source(..), _)))
    }

    fn push(&mut self, text: &str, from: Provenance) {
        self.pieces.push(Piece { start: self.text.len(), from });
        self.text += text;
    }

    /// The piece in which `span` starts, and how far into it.
    fn piece(&self, span: naga::Span) -> Option<(&Provenance, usize)> {
        let at = span.to_range()?.start;
        let piece = self.pieces[..self.pieces.partition_point(|piece| piece.start <= at)].last()?;
        Some((&piece.from, at - piece.start))
    }

    pub fn is_authors(&self, span: naga::Span) -> bool {
        matches!(self.piece(span), Some((Provenance::Source(..) | Provenance::Translated(..), _)))
    }

    pub fn place(&self, span: naga::Span) -> Option<Place> {
        match self.piece(span)? {
            (Provenance::Generated, _) => None,
            (Provenance::Source(file, offset), within) => Some(file.place(offset + within)),
            (Provenance::Translated(file, offset), _) => Some(file.place(*offset)),
            (Provenance::Declared(place), _) => Some(place.clone()),
        }
    }
}
