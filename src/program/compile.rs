//! The steps that turn a plan into a program: check each piece alone, link them with the engine,
//! limit the size, lower what runs on the CPU, and give the loops a budget.

use naga::Module;
use naga::valid::ModuleInfo;

use super::host::calls::HostCall;
use super::host::program::Program;
use super::link::fold::{self, Binding, ProgramMode};
use super::link::live_literals::{self, LiveLiterals};
use super::link::parts::{LinkedPart, PLACED_WORDS};
use super::link::piece::PieceLinker;
use super::link::rig_struct::{self, RigStruct};
use super::link::{contract, engine, loops, name_space};
use super::lints::{divisions::DivisionLint, units};
use super::messages::common::blame;
use super::plan::CompilePlan;
use super::syntax::{engine_names, ir, listing::Listing};
use crate::diagnostic::{Diagnostic, Fallible, Logged};
use crate::draft::Figure;
use crate::draft::outfit::ROOT;
use crate::interpreter::{Bytecode, Unsupported};
use crate::knob::name::ENGINE_PREFIX;
use crate::knob::wearing::WornSettings;
use crate::knob::{Knob, KnobKind};
use crate::limits;

/// What checking and linting each piece by itself has found.
#[derive(Default)]
struct CheckedPieces {
    /// What the wearer's rigs return, if it has any.
    rig: Option<RigStruct>,
    parts: Vec<LinkedPart>,
    /// The division lint of each piece, the wearer's first.
    divisions: Vec<DivisionLint>,
    warnings: Vec<Diagnostic>,
}

impl CheckedPieces {
    /// Returns what the linked module calls each piece's rigs.
    fn rig_names(&self) -> Vec<String> {
        let mut names =
            Vec::from_iter(self.rig.iter().flat_map(RigStruct::function_names).cloned());
        for LinkedPart { piece, rig, .. } in &self.parts {
            names.extend(rig.function_names().map(|name| name_space::prefix(*piece) + name));
        }
        names
    }
}

/// The rigs, the whole field and the whole painter as marked bytecode, with the listing that its marks point into.
pub(super) struct TracedCode {
    pub bytecode: Bytecode,
    pub listing: Listing,
}

impl TracedCode {
    pub const FIELD: &str = "mq_figure";
    pub const PAINT: &str = "mq_paint_at";
}

/// Every piece and the engine's kernels, as one valid module.
struct LinkedModule {
    module: Module,
    info: ModuleInfo,
    listing: Listing,
    /// How each of the wearer's knobs reaches the shader.
    bindings: Vec<Binding>,
    live_literals: LiveLiterals,
}

impl CompilePlan<'_> {
    /// Runs naga on the author's code, and returns the checked program or its errors.
    pub fn compile(&self) -> Fallible<Program> {
        let figure = self.pieces[0].sources.figure;
        let mut checked = self.check_pieces()?;
        let mut linked = self.link_with_fallbacks(&mut checked)?;
        contract::check_inlined_size(&linked.module, &linked.listing, figure)?;
        // The CPU has a limit on steps instead of loop budgets, so its code is lowered first.
        let bytecode = linked.lower_rigs_and_glyph(&checked, figure)?;
        let painter = linked.lower_painter();
        let wrappers = linked.lower_wrappers(&checked.parts);
        let loops = self.budget_loops(&mut linked)?;
        naga::compact::compact(&mut linked.module, naga::compact::KeepUnused::No);

        let largest_function = ir::inlined_sizes(&linked.module).into_iter().max();
        Ok(Program {
            slots_without_shape: self.slots_without_shape(&linked.module),
            wrappers,
            optimized: Default::default(),
            draft: self.draft.clone(),
            mode: self.mode,
            module: linked.module.into(),
            pinned_knobs: self.pinned_knobs(),
            is_enormous: largest_function > Some(limits::ENORMOUS_EXPRESSIONS),
            has_tubes: self.has_tubes(),
            layers: self.layers(),
            bytecode,
            painter: painter.filter(|_| loops.is_empty()),
            bindings: self.all_bindings(linked.bindings, &checked.parts),
            live_literals: linked.live_literals,
            listing: linked.listing,
            loops,
            rig: checked.rig,
            parts: checked.parts,
            divisions: checked.divisions,
            warnings: checked.warnings,
        })
    }

    /// Compiles the figure with no kernels, to be traced on the CPU.
    pub(super) fn compile_traced(&self) -> Fallible<TracedCode> {
        let (checked, figure) = (self.check_pieces()?, self.pieces[0].sources.figure);
        let linked = self.link(
            &checked,
            self.pieces[0].bindings(),
            LiveLiterals::default(),
            engine::traced,
        )?;
        let (rigs, is_authored) = (checked.rig_names(), |span| linked.listing.is_authored(span));
        let lower = |entries: &[&str]| {
            let loaders = [fold::LOADER, rig_struct::LOADER];
            let names = Vec::from_iter(
                rigs.iter().map(String::as_str).chain(loaders).chain(entries.iter().copied()),
            );
            Bytecode::lower_marked(
                &linked.module,
                &linked.info,
                &names,
                HostCall::NAMES,
                Some(&is_authored),
            )
        };
        // A painter that cannot run on the CPU costs only the trace of the colour.
        let bytecode =
            lower(&[TracedCode::FIELD, TracedCode::PAINT]).or_else(|_| lower(&[TracedCode::FIELD]));
        let bytecode = bytecode.map_err(|Unsupported { what, span }| {
            blame([span], &linked.listing, figure)
                .error(format!("A spot cannot be followed through {what}."))
        })?;
        Ok(TracedCode { bytecode, listing: linked.listing })
    }

    /// Checks and lints each piece alone, and gives each part its place among the layout's words.
    fn check_pieces(&self) -> Fallible<CheckedPieces> {
        let (mut all, mut words) = (CheckedPieces::default(), 0);
        let results = Vec::from_iter(self.pieces.iter().map(PieceLinker::check_unfolded));
        let errors = results.iter().filter_map(|result| result.as_ref().err().cloned());
        Diagnostic::joined(errors).map_or(Ok(()), Err)?;
        for (piece, (linker, checked)) in
            self.pieces.iter().zip(results.into_iter().flatten()).enumerate()
        {
            all.warnings.extend(linker.sources.glsl.iter().flat_map(|glsl| glsl.warnings.clone()));
            all.warnings.extend(units::warnings(&checked, &linker.draft.figure));
            let rig = checked.rig.clone();
            all.divisions.push(DivisionLint::new(checked));
            // One word, just after the wearer's own, says whether the wearer is drawn.
            let first_word = words + 1;
            words += rig.as_ref().map_or(0, RigStruct::words);
            if piece == 0 {
                all.rig = rig;
                continue;
            }
            words += PLACED_WORDS;
            if linker.sources.declares(engine_names::RESHAPE) {
                let place = linker.draft.figure.place_of_function(engine_names::RESHAPE);
                all.warnings.push(
                    place.warning(
                        "`mq_reshape` and `mq_repaint` do nothing in a figure that is worn.",
                    ),
                );
            }
            let draft = all.divisions[piece].with_safe_divisors(&linker.draft);
            let (rig, bindings) = (rig.unwrap_or_default(), linker.bindings_as_part(&draft));
            let [has_shape, has_paint] = ["shape", "paint"].map(|it| linker.sources.declares(it));
            let worn = &self.draft.figure.outfit.pieces[piece];
            let is_layer = |it: &WornSettings| it.fits.is_some() && !it.outermost;
            let is_garment =
                worn.at == ROOT && worn.figure.settings.worn.as_ref().is_some_and(is_layer);
            let wearer = worn.wearer;
            let rider = (wearer > 0 && linker.sources.mentions(&["mq_host"])).then_some(wearer);
            all.parts.push(LinkedPart {
                piece,
                rig,
                bindings,
                first_word,
                has_shape,
                has_paint,
                rider,
                garment_of: is_garment.then_some(wearer),
            });
        }
        if !all.parts.is_empty() && words >= limits::RIG_SCALARS {
            return Err(self.draft.figure.place().error(format!(
                "The rigs of a figure and its parts may return {} numbers in all.",
                limits::RIG_SCALARS
            )));
        }
        Ok(all)
    }

    /// Links the program as it was asked for, or else in the nearest form that naga accepts.
    fn link_with_fallbacks(&self, checked: &mut CheckedPieces) -> Fallible<LinkedModule> {
        let wearer = &self.pieces[0];
        if !self.live_sources.is_empty() {
            let free_slot = self.draft.figure.coded_knob_count();
            let live = LiveLiterals::new(&self.draft.figure, &self.live_sources, free_slot);
            // This fails if WGSL needs a literal as a constant, and the tokens did not show that.
            let linked = self.link(checked, wearer.bindings(), live, engine::kernels);
            if let Some(linked) = linked.or_log("read numbers from the buffer") {
                return Ok(linked);
            }
        }
        let linked =
            self.link(checked, wearer.bindings(), LiveLiterals::default(), engine::kernels);
        if linked.is_ok() || self.mode == ProgramMode::Live {
            return linked;
        }
        // Folding can expose an error, such as a division by zero, in code that never runs.
        let draft = checked.divisions[0].with_safe_divisors(&wearer.draft);
        let bindings = wearer.fold_where_possible(&draft, &mut checked.warnings);
        self.link(checked, bindings, LiveLiterals::default(), engine::kernels)
    }

    /// Joins the wearer, its parts and the engine's kernels into one listing, and compiles that.
    fn link(
        &self,
        checked: &CheckedPieces,
        bindings: Vec<Binding>,
        mut live_literals: LiveLiterals,
        engine_code: engine::EngineCode,
    ) -> Fallible<LinkedModule> {
        let CheckedPieces { rig, parts, divisions, .. } = checked;
        let (wearer, indexes) = (&self.pieces[0], self.source_indexes());
        let draft = divisions[0].with_safe_divisors(&wearer.draft);
        let mut listing = wearer.write_preamble(&draft, &bindings, &indexes, None);
        let rewrite = wearer.literal_rewrite(&mut live_literals);
        wearer.sources.write_sources(&mut listing, &[], &rewrite.edits)?;
        listing.push_generated(&rewrite.wgsl());
        self.write_parts(&mut listing, parts, divisions, None, &mut live_literals)?;

        let part_loaders = parts.iter().map(|part| name_space::prefix(part.piece) + fold::LOADER);
        let inner_loaders = part_loaders.chain([live_literals::LOADER.into()]);
        let calls = String::from_iter(inner_loaders.map(|name| format!("    {name}();\n")));
        let loaders = fold::loader(&draft, &bindings, 0, &calls);
        let worn = engine::WornParts { figure: &self.draft.figure, parts, words: None };
        listing.push_generated(&engine_code(&indexes, rig.as_ref(), worn, &loaders));

        let mut module = wearer.parse(&listing)?;
        module.entry_points.retain(|entry| entry.name.starts_with(ENGINE_PREFIX));
        let info = wearer.validate(&module, &listing)?;
        Ok(LinkedModule { module, info, listing, bindings, live_literals })
    }

    /// Makes the author's loops count their iterations, and returns where those loops are.
    fn budget_loops(&self, linked: &mut LinkedModule) -> Fallible<Vec<naga::Span>> {
        let budgeted = loops::impose_budget(&mut linked.module, &linked.listing);
        if !budgeted.is_empty() {
            loops::move_continuing_blocks(&mut linked.module, |span| budgeted.contains(&span));
            // A `continue` may have skipped a `let` that its `continuing` block reads.
            self.pieces[0].validate(&linked.module, &linked.listing)?;
        }
        Ok(budgeted)
    }

    /// Returns the slots of the colour knobs that no piece's `shape` can read.
    fn slots_without_shape(&self, module: &Module) -> Vec<usize> {
        let read = ir::globals_reached(module, "mq_figure");
        let mut slots = Vec::new();
        for (piece, linker) in self.pieces.iter().enumerate() {
            let prefix = if piece == 0 { String::new() } else { name_space::prefix(piece) };
            let is_unread = |knob: &Knob| {
                knob.kind == KnobKind::Color && !read.contains(&*(prefix.clone() + &knob.name))
            };
            let knobs = (linker.first_slot..).zip(&linker.draft.figure.knobs);
            slots.extend(knobs.filter(|(_, knob)| is_unread(knob)).map(|(slot, _)| slot));
        }
        slots
    }

    /// Extends the wearer's `bindings` to every knob of the draft.
    fn all_bindings(&self, mut bindings: Vec<Binding>, parts: &[LinkedPart]) -> Vec<Binding> {
        // The knobs that move, turn and scale a part reach no shader. They count as `Buffer`,
        // because changing them needs no compile.
        bindings.resize(self.draft.figure.coded_knob_count(), Binding::Buffer);
        for LinkedPart { piece, bindings: own, .. } in parts {
            bindings[self.pieces[*piece].first_slot..][..own.len()].copy_from_slice(own);
        }
        bindings
    }
}

impl LinkedModule {
    /// Lowers the functions that always run on the CPU to the interpreter's bytecode.
    fn lower_rigs_and_glyph(&self, checked: &CheckedPieces, figure: &Figure) -> Fallible<Bytecode> {
        let names = checked.rig_names();
        let names = Vec::from_iter(names.iter().map(String::as_str).chain([fold::LOADER, "glyph"]));
        let bytecode = Bytecode::lower(&self.module, &self.info, &names, HostCall::NAMES);
        bytecode.map_err(|Unsupported { what, span }| {
            let message =
                format!("`rig` and `glyph` run on the processor, where {what} cannot be used.");
            blame([span], &self.listing, figure).error(message)
        })
    }

    /// Lowers the wrappers round the `shape`s, for the optimizer.
    fn lower_wrappers(&self, parts: &[LinkedPart]) -> Option<Bytecode> {
        let wrappers = engine::shape_wrappers(parts);
        let names = wrappers.iter().map(String::as_str).chain([fold::LOADER, rig_struct::LOADER]);
        Bytecode::lower(&self.module, &self.info, &Vec::from_iter(names), &[]).ok()
    }

    /// Lowers `paint` to bytecode, if the interpreter can run it on many pixels at once.
    fn lower_painter(&self) -> Option<Bytecode> {
        let bytecode =
            Bytecode::lower(&self.module, &self.info, &[fold::LOADER, engine::PAINT], &[]);
        bytecode.ok().filter(Bytecode::fits_in_lanes)
    }
}
