//! A compiled figure, and which drafts it can draw.

use std::sync::{Arc, OnceLock};

use crate::diagnostic::{Diagnostic, Place};
use crate::draft::Draft;
use crate::interpreter::{Bytecode, EndlessLoop, Machine};
use crate::limits;
use crate::program::export::back_ends::BackEnd;
use crate::program::link::fold::{self, Binding, KnobSlot, ProgramMode};
use crate::program::link::kernel::{self, Kernel, UntakenBranches};
use crate::program::link::layers::Layers;
use crate::program::link::live_literals::LiveLiterals;
use crate::program::link::parts::LinkedPart;
use crate::program::link::rig_struct::RigStruct;
use crate::program::lints::divisions::DivisionLint;
use crate::program::messages::naga_text::describe;
use crate::program::optimize::figure::OptimizedFigure;
use crate::program::syntax::listing::Listing;
use crate::rig::RigLayout;

/// A compiled figure: a module for the GPU, and bytecode for what runs on the CPU.
pub struct Program {
    /// The draft that the program was compiled from. It [serves](Self::serves) others too.
    pub draft: Draft,
    pub mode: ProgramMode,
    /// The figure's code as it is written, and the engine's kernels.
    pub module: Arc<naga::Module>,
    /// The names of the knobs whose every change compiles the live program anew.
    pub pinned_knobs: Vec<String>,
    /// Whether there is so much code that a driver's compiler may never get through it.
    pub is_enormous: bool,
    pub has_tubes: bool,
    pub(in crate::program) layers: Layers,
    /// The rigs and the glyph, for the interpreter.
    pub(in crate::program) bytecode: Bytecode,
    /// `paint` for the interpreter, if it can run there and the figure has no budgeted loop.
    pub(in crate::program) painter: Option<Bytecode>,
    /// The wrappers round the `shape`s, for the optimizer, which runs when it is first needed.
    pub(in crate::program) wrappers: Option<Bytecode>,
    pub(in crate::program) optimized: OnceLock<Option<OptimizedFigure>>,
    /// The slots of the knobs that no `shape` reads.
    pub(in crate::program) slots_without_shape: Vec<usize>,
    /// What the wearer's rigs return, if it has any.
    pub(in crate::program) rig: Option<RigStruct>,
    pub(in crate::program) parts: Vec<LinkedPart>,
    /// How each knob of the draft reaches the shader.
    pub(in crate::program) bindings: Vec<Binding>,
    pub(in crate::program) live_literals: LiveLiterals,
    pub(in crate::program) listing: Listing,
    /// The author's loops that have a budget, in the order of their numbers.
    pub(in crate::program) loops: Vec<naga::Span>,
    /// The division lint of each piece, the wearer's first.
    pub(in crate::program) divisions: Vec<DivisionLint>,
    /// The warnings that hold for every draft that the program serves.
    pub(in crate::program) warnings: Vec<Diagnostic>,
}

impl Program {
    /// Returns the optimized code, which the first call makes. A figure may have none.
    pub fn optimized(&self) -> Option<&OptimizedFigure> {
        let optimize = || {
            // The optimized module holds no code of the author's as it is written.
            let wrappers = self.wrappers.as_ref().filter(|_| !self.layers.reshapes)?;
            OptimizedFigure::new(&self.module, wrappers, &self.parts, self.has_tubes, self.layers)
        };
        self.optimized.get_or_init(optimize).as_ref()
    }

    /// Returns the module from which a kernel is compiled.
    pub fn module_for(&self, kernel: Kernel, branches: UntakenBranches) -> Arc<naga::Module> {
        let optimized = matches!(kernel, Kernel::Walk(_)).then(|| self.optimized()).flatten();
        optimized.map_or(&self.module, |optimized| optimized.module(branches)).clone()
    }

    /// Returns a module for each kernel, as it would be compiled.
    pub fn kernel_modules(&self) -> Vec<naga::Module> {
        let extracted = |entry: &naga::EntryPoint| {
            let is_walk = entry.name == Kernel::WALK.entry_point();
            let module = if is_walk {
                self.module_for(Kernel::WALK, UntakenBranches::Skipped)
            } else {
                self.module.clone()
            };
            kernel::extract_entry_point(&module, &entry.name)
        };
        self.module.entry_points.iter().map(extracted).collect()
    }

    /// Returns those of a frame's inputs that the code as it is written may need for the field.
    pub fn field_inputs(&self, frame_words: &[u32]) -> Vec<u32> {
        let mut words = frame_words.to_vec();
        self.slots_without_shape.iter().for_each(|slot| words[4 * slot..][..4].fill(0));
        words
    }

    /// Returns the place of the loop that a kernel reports by its `number`, which counts from 1.
    pub fn place_of_loop(&self, number: u32) -> Option<Place> {
        self.listing.place(*self.loops.get((number as usize).checked_sub(1)?)?)
    }

    /// Returns the warnings for a draft that the program serves.
    pub fn warnings_for(&self, draft: &Draft) -> Vec<Diagnostic> {
        let (worn, lints) = (draft.with_overrides(), self.divisions.iter().enumerate());
        let divisions = lints.flat_map(|(piece, lint)| lint.warnings(&worn.piece(piece)));
        divisions.chain(self.warnings.clone()).collect()
    }

    /// Whether the sketch, the kernels that compile quickly for a first picture, can draw the
    /// figure. Those kernels know nothing of parts or layers.
    pub fn can_sketch(&self) -> bool {
        self.parts.is_empty() && self.layers.is_empty()
    }

    /// Whether the program can draw `draft` in `mode` with no compile, given [`Self::slots`].
    pub fn serves(&self, draft: &Draft, mode: ProgramMode) -> bool {
        let (own, other) = (&self.draft.figure, &draft.figure);
        let has_same_code = || {
            let mut pairs = own.sources.iter().zip(other.sources.values());
            pairs.all(|((path, old), new)| match mode {
                ProgramMode::Live => {
                    self.live_literals.covers(path, &old.file.text, &new.file.text)
                }
                ProgramMode::Folded => old.file == new.file,
            })
        };
        // GLSL has the length of the cycle compiled in, as part of `iTime`.
        let has_glsl = || own.sources.keys().any(|path| path.is_glsl());
        (self.mode, own.kind) == (mode, other.kind)
            && (own.settings.cycle_s == other.settings.cycle_s || !has_glsl())
            && own.settings.places == other.settings.places
            && own.settings.posing == other.settings.posing
            && own.outfit.shares_program_with(&other.outfit)
            && fold::declares_alike(&self.draft, draft, &self.bindings)
            && (Arc::ptr_eq(own, other)
                || (own.sources.keys().eq(other.sources.keys()) && has_same_code()))
    }

    /// Returns the slots of the knob buffer that come before the layout's words, for a draft that
    /// the program serves.
    pub fn slots(&self, draft: &Draft) -> Vec<KnobSlot> {
        let mut worn = draft.with_overrides();
        for (piece, lint) in self.divisions.iter().enumerate() {
            let safe = lint.with_safe_divisors(&worn.piece(piece));
            worn = worn.with_piece(piece, &safe);
        }
        let mut slots = fold::slots(&worn);
        self.live_literals.fill(&draft.figure, &mut slots);
        slots
    }

    /// Returns a message for each system whose back end cannot take one of the kernels.
    pub fn back_end_errors(&self) -> Vec<String> {
        let kernels = self.kernel_modules();
        let message = |back_end: BackEnd| {
            let error = kernels.iter().find_map(|kernel| back_end.write(kernel).err())?;
            Some(format!(
                "This figure would not draw on {}. {}",
                back_end.name(),
                describe(&*error)
            ))
        };
        BackEnd::ALL.into_iter().filter_map(message).collect()
    }

    /// Starts the interpreter on `bytecode`, with the knobs, the phase and any `layout` loaded.
    pub(in crate::program) fn start<'a>(
        &self,
        bytecode: &'a Bytecode,
        draft: &Draft,
        phase: f32,
        layout: Option<&RigLayout>,
    ) -> Machine<'a> {
        let mut machine = bytecode.start();
        machine.set("mq_knobs", self.slots(draft).as_flattened());
        machine.set("mq_phase", &[phase.rem_euclid(1.0).to_bits()]);
        machine.call(fold::LOADER, &[], &mut |_, _| {}).expect("the loader has no loop");
        if let (Some(rig), Some(layout)) = (&self.rig, layout) {
            for function in &rig.functions {
                machine.set(&function.names.variable, &rig.result_of(function, &layout.words));
            }
        }
        machine
    }

    pub(super) fn endless_loop_error(&self, function: &str, stuck: &EndlessLoop) -> Diagnostic {
        let error = Diagnostic::error(format!(
            "This loop never ends, or takes too long: `{function}` was stopped after {} million steps.",
            limits::INTERPRETER_STEPS / 1_000_000
        ));
        Diagnostic { place: self.listing.place(stuck.0), ..error }
    }
}
