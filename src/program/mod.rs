//! From a draft to a checked shader module. Nothing here needs a device.
//!
//! One draft gives two programs. The *folded* one has its knobs as constants. The *live* one reads
//! the same names from a buffer, so its text does not change while a knob moves. It reads the float
//! literals of its *loose* sources there too.
//!
//! [`Plan::new`] only reads tokens, and is cheap and safe anywhere. [`Plan::compile`] runs naga on
//! the author's code, which can exhaust a stack, so only the child process calls it.

mod advice;
pub mod back_ends;
mod checked;
mod compiled;
mod contract;
mod divisions;
mod engine;
mod engine_names;
mod explain;
mod flow;
pub mod fold;
mod foreign;
mod glsl;
mod glsl_gaps;
pub mod kernel;
pub mod lexer;
mod listing;
pub mod literal;
mod loops;
mod loose;
pub mod numbers;
mod outline;
mod painter;
mod repair;
mod rewording;
mod rig_struct;
#[cfg(test)]
mod tests;
mod translate;
mod units;
mod walk;
mod wording;

use std::collections::BTreeSet;

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use crate::diagnostic::{Diagnostic, Fallible, Logged};
use crate::draft::{Draft, SourcePath};
use crate::interpreter::{Bytecode, Unsupported};
use crate::knob::name::ENGINE_PREFIX;
use crate::limits;
use crate::rig::Layout;
use checked::Checked;
pub use compiled::{GlyphCanvas, Program, Stroke};
use divisions::Divisions;
pub use engine::picture_kernels;
use fold::Binding;
pub use fold::Mode;
use listing::Listing;
use loose::Loosening;
use outline::Outline;
pub use painter::PaintRecord;
pub use translate::{Language, translate};

pub struct Plan<'a> {
    draft: &'a Draft,
    mode: Mode,
    outline: Outline<'a>,
    /// For each knob, whether WGSL needs it as a constant.
    pinned: Vec<bool>,
    loose: BTreeSet<SourcePath>,
}

impl<'a> Plan<'a> {
    pub fn new(draft: &'a Draft, mode: Mode) -> Fallible<Self> {
        let outline = Outline::of(&draft.figure)?;
        let knobs = draft.figure.knobs.iter();
        let pinned = knobs.map(|knob| outline.needed_as_constants.contains(knob.name.as_str()));
        Ok(Self { draft, mode, pinned: pinned.collect(), outline, loose: BTreeSet::new() })
    }

    /// For a live program that is to follow `last`, the one that drew this figure before. A source
    /// stays loose, and becomes so when its numbers alone have changed.
    pub fn following(self, last: &Program) -> Self {
        let sources = &self.draft.figure.sources;
        let retuned = last.draft.figure.sources.iter().filter(|(path, old)| {
            sources.get(*path).is_some_and(|new| {
                numbers::is_same_code(&old.file.text, &new.file.text)
                    && !last.loose.covers(path, &old.file.text, &new.file.text)
            })
        });
        let loose = last.loose.paths().chain(retuned.map(|(path, _)| path)).cloned().collect();
        Self { loose, ..self }
    }

    fn pinned_knobs(&self) -> Vec<String> {
        let knobs = self.draft.figure.knobs.iter().zip(&self.pinned);
        knobs.filter(|(_, pinned)| **pinned).map(|(knob, _)| knob.name.clone()).collect()
    }

    pub fn compile(&self) -> Fallible<Program> {
        let variables = self.unpinned_as(Binding::Variable);
        let mut bindings = self.bindings();
        let checked = match self.check(self.draft, &variables) {
            // Tokens may not show that WGSL needs a knob as a constant.
            Err(error) if self.mode == Mode::Folded => {
                self.check(self.draft, &bindings).map_err(|_| error)
            }
            checked => checked,
        }?;
        let (rig, mut warnings) =
            (checked.rig.clone(), units::warnings(&checked, &self.draft.figure));
        let divisions = Divisions::of(checked);
        let draft = divisions.eased(self.draft);
        let build = |bindings: &[Binding], loosening: Loosening| -> Fallible<_> {
            let mut listing = self.listing(&draft, bindings, None, &loosening)?;
            let loaders = fold::loader(self.draft, bindings) + &loosening.loader();
            listing.push_generated(&engine::kernels(&self.outline, rig.as_ref(), &loaders));
            let mut module = self.parse(&listing)?;
            module.entry_points.retain(|entry| entry.name.starts_with(ENGINE_PREFIX));
            Ok((self.validate(&module, &listing)?, module, listing, loosening.loose))
        };
        // A literal may stand where only a constant will do, in a way that tokens do not show.
        let loosened = (!self.loose.is_empty()).then(|| Loosening::of(&self.outline, &self.loose));
        let loosened =
            loosened.and_then(|text| build(&bindings, text).or_log("read numbers from the buffer"));
        let mut built = loosened.map_or_else(|| build(&bindings, Loosening::default()), Ok);
        if built.is_err() && self.mode == Mode::Folded {
            // Folding can find faults, such as a division by zero, in code that never runs.
            bindings = variables;
            let loose: Vec<usize> = (0..bindings.len()).filter(|&i| !self.pinned[i]).collect();
            self.fold_what_folds(&draft, &mut bindings, &loose, &mut warnings);
            built = build(&bindings, Loosening::default());
        }
        let (info, mut module, listing, loose) = built?;
        let rigs = rig.iter().flat_map(|rig| &rig.results).map(|rig| rig.names.function.as_str());
        let entries = Vec::from_iter(rigs.chain(["mq_load_knobs", "glyph"]));
        let bytecode = Bytecode::of(&module, &info, &entries, compiled::HANDED_OVER);
        let bytecode = bytecode.map_err(|Unsupported { what, span }| {
            let message =
                format!("`rig` and `glyph` run on the processor, where {what} cannot be used.");
            explain::blame([span], &listing, &self.draft.figure).error(message)
        })?;
        let painter = Bytecode::of(&module, &info, &["mq_load_knobs", engine::PAINT], &[]).ok();
        let loops = loops::impose_budget(&mut module, &listing);
        if !loops.is_empty() {
            loops::move_continuing_blocks(&mut module, |span| loops.contains(&span));
            // A `continue` may have skipped a `let` that its `continuing` block reads.
            self.validate(&module, &listing)?;
        }
        naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
        Ok(Program {
            draft: self.draft.clone(),
            mode: self.mode,
            pinned_knobs: self.pinned_knobs(),
            is_enormous: walk::inlined_size(&module) > limits::ENORMOUS_EXPRESSIONS,
            has_tubes: self.outline.mentions_tubes(),
            module: module.into(),
            bytecode,
            painter: painter.filter(|painter| loops.is_empty() && painter.suits_a_crowd()),
            rig,
            bindings,
            loose,
            listing,
            loops,
            divisions,
            warnings,
        })
    }

    /// `program`'s figure alone, as WGSL that compiles by itself. A rig needs its `layout`.
    pub fn standalone(
        &self,
        program: &Program,
        phase: f32,
        layout: Option<&Layout>,
    ) -> Fallible<Listing> {
        let fixed = engine::Fixed { phase, rig: program.rig.as_ref().zip(layout) };
        let mut listing = self.listing(
            &program.divisions.eased(self.draft),
            &program.bindings,
            Some(&fixed),
            &Loosening::default(),
        )?;
        listing.push_generated(&engine::stand_ins(&self.outline, false));
        listing.push_generated(&layout.filter(|_| program.has_tubes).map_or_else(
            || engine::missing_paint(&self.outline),
            |layout| engine::baked(&self.outline, layout),
        ));
        Ok(listing)
    }

    fn bindings(&self) -> Vec<Binding> {
        self.unpinned_as(if self.mode == Mode::Live { Binding::Buffer } else { Binding::Constant })
    }

    fn unpinned_as(&self, binding: Binding) -> Vec<Binding> {
        self.pinned.iter().map(|&pinned| if pinned { Binding::Constant } else { binding }).collect()
    }

    /// Folds as many of `knobs` as it can, by halves, and warns of each that it cannot.
    fn fold_what_folds(
        &self,
        draft: &Draft,
        bindings: &mut [Binding],
        knobs: &[usize],
        warnings: &mut Vec<Diagnostic>,
    ) {
        knobs.iter().for_each(|&index| bindings[index] = Binding::Constant);
        let Err(error) = self.check(draft, bindings) else { return };
        knobs.iter().for_each(|&index| bindings[index] = Binding::Variable);
        if let [index] = *knobs {
            let (knob, value) = self.draft.knobs().nth(index).expect("the index of a knob");
            warnings.push(error.place.as_ref().unwrap_or(&knob.declared).warning(format!(
                "The knob `{}` is left unfolded, because as the constant {value} it is refused here: {}",
                knob.name, error.message
            )));
        } else {
            for half in knobs.chunks(knobs.len().div_ceil(2).max(1)) {
                self.fold_what_folds(draft, bindings, half, warnings);
            }
        }
    }

    fn listing(
        &self,
        draft: &Draft,
        bindings: &[Binding],
        fixed: Option<&engine::Fixed>,
        loosening: &Loosening,
    ) -> Fallible<Listing> {
        let mut listing = Listing::default();
        listing.push_generated(&fold::header(self.draft, self.mode));
        self.outline.write_directives(&mut listing);
        listing.declarations_start = listing.text.len();
        if fixed.is_none() {
            listing.push_generated(&engine::budget());
        }
        fold::declare(&mut listing, draft, bindings, |option| {
            fixed.is_some() || self.outline.mentions(&[option])
        });
        listing.push_generated(&engine::contract(&self.outline, fixed));
        let is_baked =
            fixed.is_some_and(|fixed| fixed.rig.is_some()) && self.outline.mentions_tubes();
        let set_aside: &[_] = if is_baked { &["shape", "paint"] } else { &[] };
        self.outline.write_sources(&mut listing, set_aside, &loosening.edits)?;
        listing.push_generated(&loosening.declarations);
        Ok(listing)
    }

    /// Checks the figure without the engine, so that every fault is in a file of the author's.
    fn check(&self, draft: &Draft, bindings: &[Binding]) -> Fallible<Checked> {
        let mut listing = self.listing(draft, bindings, None, &Loosening::default())?;
        listing.push_generated(&engine::stand_ins(&self.outline, true));
        let mut module = self.parse(&listing)?;
        module.entry_points.clear();
        let rig = contract::check(&module, &listing, &self.outline)?;
        Ok(Checked { info: self.validate(&module, &listing)?, module, listing, rig })
    }

    fn parse(&self, listing: &Listing) -> Fallible<naga::Module> {
        naga::front::wgsl::parse_str(&listing.text)
            .map_err(|error| explain::parse_error(&error, listing, &self.outline))
    }

    fn validate(&self, module: &naga::Module, listing: &Listing) -> Fallible<ModuleInfo> {
        let checked = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module);
        checked.map_err(|error| explain::invalid(&error, module, listing, &self.draft.figure))
    }
}
