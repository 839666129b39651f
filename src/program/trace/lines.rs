//! The line of a figure's sources that each mark of its traced bytecode lies on.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::draft::Figure;
use crate::interpreter::{MarkKind, Tape};
use crate::program::compile::TracedCode;

/// A line of one of a dressed figure's sources: the index of the source, and the line's number from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SourceLine {
    pub source: u32,
    pub line: u32,
}

pub struct MarkedCode {
    pub code: TracedCode,
    lines: Vec<Option<SourceLine>>,
    /// For each source, whether it is in the library.
    is_library: Vec<bool>,
}

impl MarkedCode {
    pub fn new(code: TracedCode, figure: &Figure) -> Self {
        let files = (0..).zip(figure.sources.values()).map(|(source, stored)| {
            let line_ends = Vec::from_iter(stored.file.text.match_indices('\n').map(|(at, _)| at));
            (&*stored.file.label, (source, line_ends))
        });
        let files = HashMap::<_, _>::from_iter(files);
        let line = |span| {
            let (file, offset) = code.listing.origin(span)?;
            // Two pieces that have the same source share the first one's copy of it, whatever its label.
            let same_text = || figure.sources.values().find(|it| it.file.text == file.text);
            let (source, line_ends) =
                files.get(&*file.label).or_else(|| files.get(&*same_text()?.file.label))?;
            Some(SourceLine {
                source: *source,
                line: line_ends.partition_point(|&end| end < offset) as u32 + 1,
            })
        };
        let lines = code.bytecode.marks.iter().map(|mark| line(mark.span)).collect();
        Self {
            code,
            lines,
            is_library: figure.sources.keys().map(|path| path.is_library()).collect(),
        }
    }

    /// Returns `None` for the engine's code.
    pub fn line(&self, mark: u32) -> Option<SourceLine> {
        self.lines[mark as usize]
    }

    pub fn kind(&self, mark: u32) -> &MarkKind {
        &self.code.bytecode.marks[mark as usize].kind
    }

    /// Returns the variable that a mark's statement stores a value in, or `return`.
    pub fn assigned_name(&self, mark: u32) -> Option<&str> {
        let mark = Some(&self.code.bytecode.marks[mark as usize])
            .filter(|it| matches!(it.kind, MarkKind::Stored { .. }))?;
        let before = &self.code.listing.text[..mark.span.to_range()?.start];
        let statement =
            &self.code.listing.text[before.rfind([';', '{', '}']).map_or(0, |at| at + 1)..];
        crate::lexer::code(statement).map(|token| token.text).find(|word| *word != "var")
    }

    /// Returns what the linked module calls the function of a frame.
    pub fn function_name(&self, tape: &Tape, frame: u32) -> &str {
        match self.kind(tape.frames[frame as usize].function_mark) {
            MarkKind::Function { name } => name,
            _ => "",
        }
    }

    /// Returns the line of `mark`, and those of the calls that led to its `frame`, innermost first. The library's
    /// are left out.
    pub fn calls(&self, tape: &Tape, frame: u32, mark: Option<u32>) -> Vec<SourceLine> {
        let calls =
            tape.stack(frame).filter(|(_, it)| it.caller.is_some()).map(|(_, it)| it.call_mark);
        let lines = mark.into_iter().chain(calls).filter_map(|mark| self.line(mark));
        let mut lines = Vec::from_iter(lines.filter(|line| !self.is_library[line.source as usize]));
        lines.dedup();
        lines
    }

    /// Returns the lines of these nodes and frames, of the calls that led to them, and of the heads of their functions.
    pub fn lines_of(&self, tape: &Tape, nodes: &[usize], frames: &[u32]) -> Vec<SourceLine> {
        let (mut is_seen, mut lines) = (vec![false; tape.frames.len()], Vec::new());
        for frame in nodes.iter().map(|&node| tape.nodes[node].frame).chain(frames.iter().copied())
        {
            let unseen = tape
                .stack(frame)
                .take_while(|(frame, _)| !std::mem::replace(&mut is_seen[*frame as usize], true));
            lines.extend(
                unseen
                    .flat_map(|(_, it)| [it.call_mark, it.function_mark])
                    .filter_map(|mark| self.line(mark)),
            );
        }
        let computed = nodes
            .iter()
            .map(|&node| &tape.nodes[node])
            .filter(|it| !it.is_coordinate || it.inputs().next().is_some());
        lines.extend(computed.filter_map(|node| self.line(node.mark)));
        lines.sort();
        lines.dedup();
        lines
    }
}
