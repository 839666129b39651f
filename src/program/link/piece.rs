//! One piece of a figure: how its knobs are bound, its text in the listing, and its check by naga.

use naga::Module;
use naga::valid::ModuleInfo;

use super::fold::{self, Binding, ProgramMode};
use super::live_literals::{self, LiteralRewrite, LiveLiterals};
use super::parts::{LinkedPart, PLACED_WORDS};
use super::rig_struct::RigStruct;
use super::source_index::SourceIndex;
use super::{contract, engine, name_space};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::{Draft, SourcePath};
use crate::program::messages::{recovery, wgsl_errors};
use crate::program::syntax::{ir, listing::Listing};

/// Writes and checks the WGSL of the wearer or of one part.
///
/// The methods that take a `draft` want [`Self::draft`], or a copy of it in which the division lint
/// has replaced the zeros that are divided by.
pub struct PieceLinker<'a> {
    /// The draft of the figure with all its parts.
    whole: &'a Draft,
    mode: ProgramMode,
    /// The draft of this piece alone.
    pub draft: Draft,
    /// The slot of the piece's first knob.
    pub first_slot: usize,
    pub sources: SourceIndex<'a>,
    /// The path that each of its sources has in the whole figure.
    source_keys: Vec<SourcePath>,
    /// For each knob, whether WGSL needs it as a constant.
    pub is_pinned: Vec<bool>,
}

/// A piece's own code, without the engine's kernels, once it has compiled and kept the contract.
pub struct CheckedPiece {
    pub module: Module,
    pub info: ModuleInfo,
    pub listing: Listing,
    pub rig: Option<RigStruct>,
}

impl<'a> PieceLinker<'a> {
    /// Scans the piece at `index`. `worn` is `whole` with the values that its parts impose.
    pub fn new(whole: &'a Draft, worn: &Draft, index: usize, mode: ProgramMode) -> Fallible<Self> {
        let piece = whole.figure.outfit.pieces.get(index);
        let sources = SourceIndex::new(piece.map_or(&whole.figure, |piece| &piece.figure))?;
        let (first_slot, is_pinned) = (piece.map_or(0, |it| it.first_knob), sources.pinned_knobs());
        let source_keys = piece.map_or_else(
            || whole.figure.sources.keys().cloned().collect(),
            |it| it.source_keys.clone(),
        );
        Ok(Self {
            source_keys,
            whole,
            mode,
            draft: worn.piece(index),
            first_slot,
            sources,
            is_pinned,
        })
    }

    /// Returns the bindings that the mode asks for.
    pub fn bindings(&self) -> Vec<Binding> {
        let is_live = self.mode == ProgramMode::Live;
        self.unpinned_as(if is_live { Binding::Buffer } else { Binding::Constant })
    }

    /// Returns the bindings that the mode asks for. If those are folded and do not compile, every
    /// knob that is not pinned becomes a variable instead.
    pub fn bindings_as_part(&self, draft: &Draft) -> Vec<Binding> {
        let compiles =
            self.mode == ProgramMode::Live || self.check(draft, &self.bindings()).is_ok();
        if compiles { self.bindings() } else { self.unpinned_as(Binding::Variable) }
    }

    fn unpinned_as(&self, binding: Binding) -> Vec<Binding> {
        let bind = |&is_pinned: &bool| if is_pinned { Binding::Constant } else { binding };
        self.is_pinned.iter().map(bind).collect()
    }

    /// Returns bindings that fold as many knobs as naga accepts, and warns of each other knob.
    pub fn fold_where_possible(
        &self,
        draft: &Draft,
        warnings: &mut Vec<Diagnostic>,
    ) -> Vec<Binding> {
        let mut bindings = self.unpinned_as(Binding::Variable);
        let unpinned = Vec::from_iter((0..bindings.len()).filter(|&knob| !self.is_pinned[knob]));
        // This is a bisection: a group of knobs that does not fold is tried again as two halves.
        let mut groups = vec![&unpinned[..]];
        while let Some(group) = groups.pop() {
            group.iter().for_each(|&index| bindings[index] = Binding::Constant);
            let Err(error) = self.check(draft, &bindings) else { continue };
            group.iter().for_each(|&index| bindings[index] = Binding::Variable);
            let [index] = *group else {
                groups.extend(group.chunks(group.len().div_ceil(2).max(1)).rev());
                continue;
            };
            let (knob, value) = self.draft.knob(index);
            warnings.push(error.place.as_ref().unwrap_or(&knob.declared).warning(format!(
                "The knob `{}` is left unfolded, because as the constant {value} it is refused here: {}",
                knob.name, error.message
            )));
        }
        bindings
    }

    /// Checks the piece with its knobs as variables, so that the lints can follow them by name. Its error
    /// holds all that can be found.
    pub fn check_unfolded(&self) -> Fallible<CheckedPiece> {
        let bindings = self.unpinned_as(Binding::Variable);
        let checked = match self.check(&self.draft, &bindings) {
            // Tokens do not always show that WGSL needs a knob as a constant.
            Err(error) if self.mode == ProgramMode::Folded => {
                self.check(&self.draft, &self.bindings()).map_err(|_| error)
            }
            checked => checked,
        };
        let SourceIndex { figure, name_errors, .. } = &self.sources;
        let all_from = |first: &Diagnostic| match self.write_alone(&self.draft, &bindings) {
            Ok(listing) => recovery::all_errors(listing, figure, first.clone(), |it, listing| {
                self.explain(it, listing)
            }),
            Err(_) => first.clone().each().collect(),
        };
        let mut errors = checked.as_ref().err().map(all_from).unwrap_or_default();
        let line = |it: &Diagnostic| {
            (it.place.as_ref().map(|it| it.file.clone()), it.position().map(|it| it.line))
        };
        errors.retain(|error| name_errors.iter().all(|known| line(known) != line(error)));
        errors.extend_from_slice(name_errors);
        recovery::sort_by_place(&mut errors, figure);
        Diagnostic::joined(errors).map_or(checked, Err)
    }

    fn write_alone(&self, draft: &Draft, bindings: &[Binding]) -> Fallible<Listing> {
        let mut listing = self.write_preamble(draft, bindings, &[&self.sources], None);
        self.sources.write_sources(&mut listing, &[], &Default::default())?;
        listing.push_generated(&engine::stubs(&[&self.sources], true, None));
        Ok(listing)
    }

    /// Compiles the piece without the kernels, so that every error lies in a file of the author's.
    fn check(&self, draft: &Draft, bindings: &[Binding]) -> Fallible<CheckedPiece> {
        let listing = self.write_alone(draft, bindings)?;
        let mut module = self.parse(&listing)?;
        module.entry_points.clear();
        let rig = contract::check(&module, &listing, &self.sources)?;
        Ok(CheckedPiece { info: self.validate(&module, &listing)?, module, listing, rig })
    }

    /// Starts a listing with all that comes before this piece's sources. `indexes` has one entry
    /// for each piece that the listing will hold, and `fixed` is given for an export.
    pub fn write_preamble(
        &self,
        draft: &Draft,
        bindings: &[Binding],
        indexes: &[&SourceIndex],
        fixed: Option<&engine::FixedPose>,
    ) -> Listing {
        let mut listing = Listing::default();
        listing.push_generated(&fold::header(self.whole, self.mode));
        indexes.iter().for_each(|sources| sources.write_directives(&mut listing));
        listing.declarations_start = listing.text.len();
        if fixed.is_none() {
            listing.push_generated(&engine::budget());
        }
        let is_wanted = |option: &str| fixed.is_some() || self.sources.mentions(&[option]);
        fold::declare(&mut listing, draft, bindings, 0, is_wanted);
        listing.push_generated(&engine::contract(indexes, fixed.map(|fixed| fixed.phase)));
        let rig = fixed.and_then(|fixed| Some((fixed.rig?, fixed.words)));
        listing.push_generated(&engine::rig_variables(&self.sources, rig));
        listing
    }

    /// Appends this piece to its wearer's `listing`, in a name space of its own. Given the layout's
    /// `words`, what its rigs return is compiled in. Without them it gets loaders.
    pub fn write_as_part(
        &self,
        listing: &mut Listing,
        part: &LinkedPart,
        draft: &Draft,
        words: Option<&[u32]>,
        rewrite: &LiteralRewrite,
    ) -> Fallible<()> {
        let (mut own, first_word) = (Listing::default(), part.first_word + PLACED_WORDS);
        let is_wanted = |option: &str| self.sources.mentions(&[option]);
        fold::declare(&mut own, draft, &part.bindings, self.first_slot, is_wanted);
        let rig = words.map(|words| (&part.rig, &words[first_word..]));
        own.push_generated(&engine::rig_variables(&self.sources, rig));
        self.sources.write_sources(&mut own, &[], &rewrite.edits)?;
        if words.is_none() {
            let load_literals = format!("    {}();\n", live_literals::LOADER);
            own.push_generated(&rewrite.wgsl());
            own.push_generated(&fold::loader(
                draft,
                &part.bindings,
                self.first_slot,
                &load_literals,
            ));
            own.push_generated(&part.rig.loader(first_word, ""));
        }
        let offsets = name_space::own_name_offsets(&own.text);
        listing.push_prefixed(&own, &name_space::prefix(part.piece), &offsets);
        Ok(())
    }

    /// Returns the changes that make this piece read the `live` literals from the knob buffer.
    pub fn literal_rewrite(&self, live: &mut LiveLiterals) -> LiteralRewrite {
        LiteralRewrite::new(&self.sources, &self.source_keys, live)
    }

    pub fn parse(&self, listing: &Listing) -> Fallible<Module> {
        naga::front::wgsl::parse_str(&listing.text).map_err(|error| self.explain(&error, listing))
    }

    fn explain(&self, error: &naga::front::wgsl::ParseError, listing: &Listing) -> Diagnostic {
        let (is_declared, names) = (|it: &str| self.sources.declares(it), self.sources.names());
        wgsl_errors::parse_error(error, listing, self.sources.figure, is_declared, names)
    }

    pub fn validate(&self, module: &Module, listing: &Listing) -> Fallible<ModuleInfo> {
        let figure = &self.draft.figure;
        ir::validate(module)
            .map_err(|it| wgsl_errors::validation_error(&it, module, listing, figure))
    }
}
