//! What links the picture and the code: the spot that was picked on the figure, and the line that is tinted.

use std::sync::Arc;

use crate::diagnostic::Place;
use crate::draft::Figure;
use crate::program::{Reading, SourceLine, SpotTrace};
use crate::text::TextFile;

pub struct PickedSpot {
    /// The figure whose code was traced.
    pub figure: Arc<Figure>,
    pub trace: SpotTrace,
}

/// A line of the source that has this label, counted from 1.
#[derive(Clone, PartialEq)]
pub struct LabelledLine {
    pub label: String,
    pub line: u32,
}

impl LabelledLine {
    pub fn among(&self, figure: &Figure) -> Option<SourceLine> {
        let source = figure.sources.values().position(|it| it.file.label == self.label)?;
        Some(SourceLine { source: source as u32, line: self.line })
    }
}

impl PickedSpot {
    /// Returns the place of a line's first word.
    pub fn place_of(&self, line: SourceLine) -> Place {
        let file = &self.figure.sources[line.source as usize].file;
        let start: usize =
            file.text.split_inclusive('\n').take(line.line as usize - 1).map(str::len).sum();
        file.place(file.text.len() - file.text[start..].trim_start_matches([' ', '\t']).len())
    }

    /// Returns the innermost line that makes the spot's surface, or its colour.
    pub fn first_place(&self, of_color: bool) -> Option<Place> {
        let colored = self.trace.color_calls.first().filter(|_| of_color);
        Some(self.place_of(*colored.or(self.trace.calls.first())?))
    }

    /// Returns a line of `file`, if that still has the text that was traced.
    pub fn line_of(&self, file: &TextFile, line: u32) -> Option<SourceLine> {
        let is_same = |it: &TextFile| it.label == file.label && it.text == file.text;
        let source = self.figure.sources.values().position(|it| is_same(&it.file))?;
        Some(SourceLine { source: source as u32, line })
    }

    pub fn readings(&self, line: SourceLine) -> &[Reading] {
        self.trace.readings.get(&line).map_or(&[], Vec::as_slice)
    }
}
