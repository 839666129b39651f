//! The plan of a compile: every piece of a draft, scanned but not yet given to naga.

use std::collections::BTreeSet;

use super::host::program::Program;
use super::link::engine;
use super::link::fold::ProgramMode;
use super::link::layers::Layers;
use super::link::live_literals::LiveLiterals;
use super::link::parts::LinkedPart;
use super::link::piece::PieceLinker;
use super::link::source_index::SourceIndex;
use super::lints::divisions::DivisionLint;
use super::syntax::listing::Listing;
use super::syntax::{engine_names, numbers};
use crate::diagnostic::Fallible;
use crate::draft::{Draft, SourcePath};
use crate::rig::RigLayout;

/// A draft whose sources have been scanned, ready to be compiled or exported.
pub struct CompilePlan<'a> {
    pub(super) draft: &'a Draft,
    pub(super) mode: ProgramMode,
    /// The wearer, and then each part.
    pub(super) pieces: Vec<PieceLinker<'a>>,
    /// The sources whose float literals the live program is to read from the knob buffer.
    pub(super) live_sources: BTreeSet<SourcePath>,
}

impl<'a> CompilePlan<'a> {
    pub fn new(draft: &'a Draft, mode: ProgramMode) -> Fallible<Self> {
        let (count, worn) = (draft.figure.outfit.pieces.len().max(1), draft.with_overrides());
        let pieces = (0..count).map(|index| PieceLinker::new(draft, &worn, index, mode));
        let pieces = pieces.collect::<Fallible<_>>()?;
        Ok(Self { draft, mode, pieces, live_sources: BTreeSet::new() })
    }

    /// Prepares a live program to succeed `last`, which drew this figure before. A source whose
    /// literals were live stays so, and one in which nothing but literals has changed becomes so.
    pub fn succeeding(mut self, last: &Program) -> Self {
        let sources = &self.draft.figure.sources;
        let tweaked = last.draft.figure.sources.iter().filter(|(path, old)| {
            sources.get(*path).is_some_and(|new| {
                numbers::is_same_code(&old.file.text, &new.file.text)
                    && !last.live_literals.covers(path, &old.file.text, &new.file.text)
            })
        });
        let paths = last.live_literals.paths().chain(tweaked.map(|(path, _)| path));
        self.live_sources = paths.cloned().collect();
        self
    }

    /// Writes `program`'s figure at one `phase`, as WGSL that compiles without the engine's
    /// kernels and buffers. A figure with a rig needs its `layout` at that phase.
    pub fn standalone(
        &self,
        program: &Program,
        phase: f32,
        layout: Option<&RigLayout>,
    ) -> Fallible<Listing> {
        let (wearer, indexes) = (&self.pieces[0], self.source_indexes());
        let words = layout.map_or(&[][..], |layout| &layout.words);
        let fixed = engine::FixedPose { phase, rig: program.rig.as_ref(), words };
        let draft = program.divisions[0].with_safe_divisors(&wearer.draft);
        let mut listing = wearer.write_preamble(&draft, &program.bindings, &indexes, Some(&fixed));
        // The engine writes a `shape` and a `paint` that add the tubes and the layers to the author's.
        let is_wrapped = self.has_tubes() || !self.layers().is_empty();
        let replaced: &[_] = if is_wrapped { &engine_names::SURFACE_HOOKS } else { &[] };
        wearer.sources.write_sources(&mut listing, replaced, &Default::default())?;
        self.write_parts(
            &mut listing,
            &program.parts,
            &program.divisions,
            Some(words),
            &mut LiveLiterals::default(),
        )?;
        listing.push_generated(&engine::stubs(&indexes, false, Some(words)));
        let (figure, parts) = (&*self.draft.figure, &program.parts[..]);
        let worn = engine::WornParts { figure, parts, words: Some(words) };
        listing.push_generated(&match is_wrapped {
            true => engine::baked(
                &wearer.sources,
                worn,
                layout.unwrap_or(&RigLayout::default()),
                self.has_tubes(),
            ),
            false => engine::missing_paint(&wearer.sources),
        });
        Ok(listing)
    }

    /// Appends every part to `listing`. `words` are the layout's, if that is to be compiled in.
    pub(super) fn write_parts(
        &self,
        listing: &mut Listing,
        parts: &[LinkedPart],
        divisions: &[DivisionLint],
        words: Option<&[u32]>,
        live: &mut LiveLiterals,
    ) -> Fallible<()> {
        parts.iter().try_for_each(|part| {
            let linker = &self.pieces[part.piece];
            let draft = divisions[part.piece].with_safe_divisors(&linker.draft);
            linker.write_as_part(listing, part, &draft, words, &linker.literal_rewrite(live))
        })
    }

    pub(super) fn source_indexes(&self) -> Vec<&SourceIndex<'a>> {
        self.pieces.iter().map(|piece| &piece.sources).collect()
    }

    pub(super) fn layers(&self) -> Layers {
        Layers::of(&self.draft.figure, &self.pieces[0].sources)
    }

    /// Whether the distance field includes tubes. It always does if the figure wears parts.
    pub(super) fn has_tubes(&self) -> bool {
        let wearer = &self.pieces[0].sources;
        self.pieces.len() > 1
            || (wearer.declares("rig") && wearer.mentions(engine_names::TUBE_NAMES))
    }

    /// Returns the names of the knobs that WGSL needs as constants, even in the live program.
    pub(super) fn pinned_knobs(&self) -> Vec<String> {
        let knobs = &self.draft.figure.knobs;
        let all =
            self.pieces.iter().flat_map(|it| knobs[it.first_slot..].iter().zip(&it.is_pinned));
        all.filter(|(_, is_pinned)| **is_pinned).map(|(knob, _)| knob.name.clone()).collect()
    }
}
