//! From a draft to a checked shader module. Nothing here needs a device.
//!
//! One draft gives two programs. The *folded* one has its knobs as constants. The *live* one reads
//! the same names from a buffer, so its text does not change while a knob moves. It reads the float
//! literals of its *loose* sources there too.
//!
//! [`Plan::new`] only reads tokens, and is cheap and safe anywhere. [`Plan::compile`] runs naga on
//! the author's code, which can exhaust a stack, so only the child process calls it.

mod export;
mod glsl;
mod host;
mod link;
mod lints;
mod messages;
mod syntax;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

use crate::diagnostic::{Diagnostic, Fallible, Logged};
use crate::draft::{Draft, SourcePath};
use crate::interpreter::{Bytecode, Unsupported};
use crate::knob::name::ENGINE_PREFIX;
use crate::limits;
use crate::rig::Layout;
pub use export::back_ends;
pub use export::translate::{Language, translate};
use host::compiled;
pub use host::compiled::{GlyphCanvas, Program, Stroke};
pub use host::painter::PaintRecord;
use link::dressing::Part;
pub use link::engine::picture_kernels;
use link::fold::Binding;
pub use link::fold::Mode;
use link::loose::Loosening;
use link::outline::Outline;
use link::{contract, dressing, engine, loops, name_space};
pub use link::{fold, kernel};
use lints::checked::Checked;
use lints::divisions::Divisions;
use lints::units;
use messages::{explain, size};
use syntax::listing::Listing;
use syntax::{engine_names, walk};
pub use syntax::{lexer, literal, numbers};

pub struct Plan<'a> {
    whole: &'a Draft,
    /// The wearer alone, or one part.
    draft: Draft,
    /// Of that piece's first knob.
    first_slot: usize,
    parts: Vec<Plan<'a>>,
    mode: Mode,
    outline: Outline<'a>,
    /// For each knob, whether WGSL needs it as a constant.
    pinned: Vec<bool>,
    loose: BTreeSet<SourcePath>,
}

impl<'a> Plan<'a> {
    pub fn new(whole: &'a Draft, mode: Mode) -> Fallible<Self> {
        let (pieces, worn) = (&whole.figure.outfit.pieces, whole.as_worn());
        let of_piece = |index: usize| -> Fallible<Self> {
            let piece = pieces.get(index);
            let outline = Outline::of(piece.map_or(&whole.figure, |piece| &piece.figure))?;
            let knobs = outline.figure.knobs.iter();
            let pinned = knobs
                .map(|knob| outline.needed_as_constants.contains(knob.name.as_str()))
                .collect();
            let (draft, first_slot) =
                (worn.piece(index), piece.map_or(0, |piece| piece.first_knob));
            Ok(Self {
                whole,
                draft,
                first_slot,
                parts: Vec::new(),
                mode,
                pinned,
                outline,
                loose: BTreeSet::new(),
            })
        };
        let own = of_piece(0)?;
        Ok(Self { parts: (1..pieces.len()).map(of_piece).collect::<Fallible<_>>()?, ..own })
    }

    fn pieces(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(&self.parts)
    }

    fn outlines(&self) -> Vec<&Outline<'a>> {
        self.pieces().map(|plan| &plan.outline).collect()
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
        // A part has its numbers compiled in, so a source that it shares stays tight.
        let is_unshared = |path: &&SourcePath| {
            self.parts.iter().all(|part| !part.draft.figure.sources.contains_key(*path))
        };
        let loose = last
            .loose
            .paths()
            .chain(retuned.map(|(path, _)| path))
            .filter(is_unshared)
            .cloned()
            .collect();
        Self { loose, ..self }
    }

    fn pinned_knobs(&self) -> Vec<String> {
        let knobs = self
            .pieces()
            .flat_map(|plan| self.whole.figure.knobs[plan.first_slot..].iter().zip(&plan.pinned));
        knobs.filter(|(_, pinned)| **pinned).map(|(knob, _)| knob.name.clone()).collect()
    }

    fn check_unfolded(&self) -> Fallible<Checked> {
        match self.check(&self.draft, &self.unpinned_as(Binding::Variable)) {
            // Tokens may not show that WGSL needs a knob as a constant.
            Err(error) if self.mode == Mode::Folded => {
                self.check(&self.draft, &self.bindings()).map_err(|_| error)
            }
            checked => checked,
        }
    }

    /// Each by itself. The wearer's rig has `words`.
    fn check_parts(&self, mut words: usize, warnings: &mut Vec<Diagnostic>) -> Fallible<Vec<Part>> {
        let mut parts = Vec::new();
        for (piece, plan) in (1..).zip(&self.parts) {
            let checked = plan.check_unfolded()?;
            warnings.extend(units::warnings(&checked, &plan.draft.figure));
            let (rig, divisions) =
                (checked.rig.clone().unwrap_or_default(), Divisions::of(checked));
            let folds = self.mode == Mode::Live
                || plan.check(&divisions.eased(&plan.draft), &plan.bindings()).is_ok();
            let bindings =
                if folds { plan.bindings() } else { plan.unpinned_as(Binding::Variable) };
            let [has_shape, has_paint] = ["shape", "paint"].map(|hook| plan.outline.declares(hook));
            let first_word = words + 1;
            words += dressing::PLACED_WORDS + rig.words();
            parts.push(Part { piece, rig, divisions, bindings, first_word, has_shape, has_paint });
        }
        if !parts.is_empty() && words >= limits::RIG_SCALARS {
            let message = format!(
                "The rigs of a figure and its parts may return {} numbers in all.",
                limits::RIG_SCALARS
            );
            return Err(self.whole.figure.place().error(message));
        }
        Ok(parts)
    }

    /// Each in its own name space. With `words`, its rig has those for good, and else it has loaders.
    fn write_parts(
        &self,
        listing: &mut Listing,
        parts: &[Part],
        words: Option<&[u32]>,
    ) -> Fallible<()> {
        for (plan, part) in self.parts.iter().zip(parts) {
            let (mut own, draft) = (Listing::default(), part.divisions.eased(&plan.draft));
            let first_word = part.first_word + dressing::PLACED_WORDS;
            fold::declare(&mut own, &draft, &part.bindings, plan.first_slot, |option| {
                plan.outline.mentions(&[option])
            });
            own.push_generated(&engine::rig_variables(
                &plan.outline,
                words.map(|words| (&part.rig, &words[first_word..])),
            ));
            plan.outline.write_sources(&mut own, &[], &Default::default())?;
            if words.is_none() {
                own.push_generated(&fold::loader(&draft, &part.bindings, plan.first_slot, ""));
                own.push_generated(&part.rig.loader(first_word, ""));
            }
            listing.push_prefixed(
                &own,
                &name_space::prefix(part.piece),
                &name_space::own_names(&own.text),
            );
        }
        Ok(())
    }

    pub fn compile(&self) -> Fallible<Program> {
        let variables = self.unpinned_as(Binding::Variable);
        let (mut bindings, checked) = (self.bindings(), self.check_unfolded()?);
        let (rig, mut warnings) =
            (checked.rig.clone(), units::warnings(&checked, &self.draft.figure));
        let divisions = Divisions::of(checked);
        let draft = divisions.eased(&self.draft);
        let parts = self.check_parts(rig.as_ref().map_or(0, |rig| rig.words()), &mut warnings)?;
        let (outlines, outfit) = (
            self.outlines(),
            engine::Outfit { figure: &self.whole.figure, parts: &parts, words: None },
        );
        let more_knobs = parts
            .iter()
            .map(|part| format!("    {}mq_load_knobs();\n", name_space::prefix(part.piece)));
        let more_knobs = String::from_iter(more_knobs) + "    mq_load_numbers();\n";
        let build = |bindings: &[Binding], loosening: Loosening| -> Fallible<_> {
            let mut listing = self.listing(&draft, bindings, &outlines, None, &loosening)?;
            self.write_parts(&mut listing, &parts, None)?;
            let loaders = fold::loader(&self.draft, bindings, 0, &more_knobs) + &loosening.loader();
            listing.push_generated(&engine::kernels(&outlines, rig.as_ref(), outfit, &loaders));
            let mut module = self.parse(&listing)?;
            module.entry_points.retain(|entry| entry.name.starts_with(ENGINE_PREFIX));
            Ok((self.validate(&module, &listing)?, module, listing, loosening.loose))
        };
        // A literal may stand where only a constant will do, in a way that tokens do not show.
        let loosened = (!self.loose.is_empty())
            .then(|| Loosening::of(&self.outline, &self.loose, self.whole.figure.knobs.len()));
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
        size::check_calls(&module, &listing, &self.draft.figure)?;
        let rigs = rig.iter().flat_map(|rig| &rig.results).map(|rig| rig.names.function.as_str());
        let worn = Vec::from_iter(parts.iter().flat_map(|part| {
            part.rig.results.iter().map(|rig| name_space::prefix(part.piece) + &rig.names.function)
        }));
        let entries = Vec::from_iter(
            rigs.chain(worn.iter().map(String::as_str)).chain(["mq_load_knobs", "glyph"]),
        );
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
        // The knobs that nudge parts reach no shader.
        bindings.resize(self.whole.figure.knobs.len(), Binding::Buffer);
        for (plan, part) in self.parts.iter().zip(&parts) {
            bindings[plan.first_slot..][..part.bindings.len()].copy_from_slice(&part.bindings);
        }
        Ok(Program {
            draft: self.whole.clone(),
            mode: self.mode,
            pinned_knobs: self.pinned_knobs(),
            is_enormous: walk::inlined_sizes(&module)
                .into_iter()
                .any(|size| size > limits::ENORMOUS_EXPRESSIONS),
            has_tubes: self.has_tubes(),
            module: module.into(),
            bytecode,
            painter: painter.filter(|painter| loops.is_empty() && painter.suits_a_crowd()),
            rig,
            parts,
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
        let words = layout.map_or(&[][..], |layout| &layout.words);
        let (fixed, outlines) =
            (engine::Fixed { phase, rig: program.rig.as_ref(), words }, self.outlines());
        let draft = &program.divisions.eased(&self.draft);
        let mut listing =
            self.listing(draft, &program.bindings, &outlines, Some(&fixed), &Loosening::default())?;
        self.write_parts(&mut listing, &program.parts, Some(words))?;
        listing.push_generated(&engine::stand_ins(&outlines, false));
        let outfit = engine::Outfit {
            figure: &self.whole.figure,
            parts: &program.parts,
            words: Some(words),
        };
        listing.push_generated(&layout.filter(|_| self.has_tubes()).map_or_else(
            || engine::missing_paint(&self.outline),
            |layout| engine::baked(&self.outline, outfit, layout),
        ));
        Ok(listing)
    }

    /// An outfit is always drawn as if it had.
    fn has_tubes(&self) -> bool {
        !self.parts.is_empty()
            || (self.outline.declares("rig") && self.outline.mentions(engine_names::OF_TUBES))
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
        outlines: &[&Outline],
        fixed: Option<&engine::Fixed>,
        loosening: &Loosening,
    ) -> Fallible<Listing> {
        let mut listing = Listing::default();
        listing.push_generated(&fold::header(self.whole, self.mode));
        outlines.iter().for_each(|outline| outline.write_directives(&mut listing));
        listing.declarations_start = listing.text.len();
        if fixed.is_none() {
            listing.push_generated(&engine::budget());
        }
        fold::declare(&mut listing, draft, bindings, 0, |option| {
            fixed.is_some() || self.outline.mentions(&[option])
        });
        listing.push_generated(&engine::contract(outlines, fixed.map(|fixed| fixed.phase)));
        let rig = fixed.and_then(|fixed| Some((fixed.rig?, fixed.words)));
        listing.push_generated(&engine::rig_variables(&self.outline, rig));
        let is_baked = fixed.is_some() && self.has_tubes();
        let set_aside: &[_] = if is_baked { &["shape", "paint"] } else { &[] };
        self.outline.write_sources(&mut listing, set_aside, &loosening.edits)?;
        listing.push_generated(&loosening.declarations);
        Ok(listing)
    }

    /// Checks the figure without the engine, so that every fault is in a file of the author's.
    fn check(&self, draft: &Draft, bindings: &[Binding]) -> Fallible<Checked> {
        let mut listing =
            self.listing(draft, bindings, &[&self.outline], None, &Loosening::default())?;
        listing.push_generated(&engine::stand_ins(&[&self.outline], true));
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
