//! A compiled figure, and the calls of its functions that run on the processor.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Fallible, Place};
use crate::draft::Draft;
use crate::interpreter::{Bytecode, Machine, NeverEnds};
use crate::limits;
use crate::program::export::back_ends::BackEnd;
use crate::program::link::dressing::Part;
use crate::program::link::fold::{self, Binding, Mode, Slot};
use crate::program::link::kernel;
use crate::program::link::loose::Loose;
use crate::program::link::rig_struct::{RigResult, RigStruct};
use crate::program::lints::divisions::Divisions;
use crate::program::syntax::listing::Listing;
use crate::rig::Layout;
use crate::view::{Angles, Camera};

/// The engine's functions whose calls come back to it.
pub const HANDED_OVER: &[&str] = &[
    "mq_tube",
    "mq_station",
    "mq_record_bone",
    "mq_record_socket",
    "mq_line",
    "mq_shadow",
    "mq_omit",
    "mq_dye",
    "mq_attach",
];

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct GlyphCanvas {
    pub angles: Angles,
    pub phase: f32,
    pub size_px: u32,
    pub px_per_m: f32,
    pub is_dot: bool,
    pub is_over_render: bool,
}

/// Places are in pixels from the feet, with y up and the figure heading toward +x.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Stroke {
    Line {
        ends_px: [Vec2; 2],
        material: u32,
        step: u32,
    },
    Shadow(Vec2),
    Omit {
        part: u32,
    },
    /// The colour of a material's later lines.
    Dye {
        material: u32,
        linear: Vec3,
    },
    /// Later lines are carried by the bone that is nearest to this point, in metres.
    Attach(Vec3),
}

pub struct Program {
    /// What it was compiled from.
    pub draft: Draft,
    pub mode: Mode,
    /// The figure and the engine's kernels.
    pub module: Arc<naga::Module>,
    /// The names of the knobs whose every change compiles the live program anew.
    pub pinned_knobs: Vec<String>,
    /// Whether it is so much code that a driver's compiler may never get through it.
    pub is_enormous: bool,
    pub has_tubes: bool,
    /// What runs on the processor.
    pub(in crate::program) bytecode: Bytecode,
    /// The same for `paint`, if it can run there and has no loop whose turns must be counted.
    pub(in crate::program) painter: Option<Bytecode>,
    pub(in crate::program) rig: Option<RigStruct>,
    pub(in crate::program) parts: Vec<Part>,
    pub(in crate::program) bindings: Vec<Binding>,
    pub(in crate::program) loose: Loose,
    pub(in crate::program) listing: Listing,
    /// The author's loops that have a budget, in the order of their numbers.
    pub(in crate::program) loops: Vec<naga::Span>,
    pub(in crate::program) divisions: Divisions,
    pub(in crate::program) warnings: Vec<Diagnostic>,
}

impl Program {
    /// Loops are numbered from 1.
    pub fn place_of_loop(&self, number: u32) -> Option<Place> {
        self.listing.place(*self.loops.get((number as usize).checked_sub(1)?)?)
    }

    /// For a draft that it serves.
    pub fn warnings_for(&self, draft: &Draft) -> Vec<Diagnostic> {
        let draft = &draft.as_worn();
        let each = self.divisions().flat_map(|(piece, own)| own.warnings(&draft.piece(piece)));
        each.chain(self.warnings.clone()).collect()
    }

    /// Of each piece.
    fn divisions(&self) -> impl Iterator<Item = (usize, &Divisions)> {
        [(0, &self.divisions)]
            .into_iter()
            .chain(self.parts.iter().map(|part| (part.piece, &part.divisions)))
    }

    /// The sketch's kernels know nothing of parts.
    pub fn can_sketch(&self) -> bool {
        self.parts.is_empty()
    }

    /// Whether it draws `draft` too, given [`Self::slots`].
    pub fn serves(&self, draft: &Draft, mode: Mode) -> bool {
        let (own, other) = (&self.draft.figure, &draft.figure);
        let has_its_code = || {
            let mut pairs = own.sources.iter().zip(other.sources.values());
            pairs.all(|((path, old), new)| match mode {
                Mode::Live => self.loose.covers(path, &old.file.text, &new.file.text),
                Mode::Folded => old.file == new.file,
            })
        };
        (self.mode, own.kind) == (mode, other.kind)
            && (own.settings.cycle_s == other.settings.cycle_s
                || !own.sources.keys().any(|path| path.is_glsl()))
            && own.outfit.is_like(&other.outfit)
            && fold::agree(&self.draft, draft, &self.bindings)
            && (Arc::ptr_eq(own, other)
                || (own.sources.keys().eq(other.sources.keys()) && has_its_code()))
    }

    /// What the knob buffer must hold for a draft that it serves.
    pub fn slots(&self, draft: &Draft) -> Vec<Slot> {
        let ease = |whole: Draft, (piece, own): (usize, &Divisions)| {
            let eased = own.eased(&whole.piece(piece));
            whole.with_piece(piece, &eased)
        };
        let mut slots = fold::slots(&self.divisions().fold(draft.as_worn(), ease));
        self.loose.fill(&draft.figure, &mut slots);
        slots
    }

    /// A sentence for each system's back end that cannot take one of the kernels.
    pub fn back_end_faults(&self) -> Vec<String> {
        let kernels = kernel::modules_of_each(&self.module);
        let fault = |back_end: BackEnd| {
            let error = kernels.iter().find_map(|kernel| back_end.write(kernel).err())?;
            let cause = crate::program::messages::wording::causes(&*error);
            Some(format!("This figure would not draw on {}. {cause}", back_end.name()))
        };
        BackEnd::ALL.into_iter().filter_map(fault).collect()
    }

    pub(in crate::program) fn start<'a>(
        &self,
        bytecode: &'a Bytecode,
        draft: &Draft,
        phase: f32,
    ) -> Machine<'a> {
        let mut machine = bytecode.start();
        machine.set("mq_knobs", self.slots(draft).as_flattened());
        machine.set("mq_phase", &[phase.rem_euclid(1.0).to_bits()]);
        machine.call("mq_load_knobs", &[], &mut |_, _| {}).expect("the loader has no loop");
        machine
    }

    pub(in crate::program) fn load_rig(&self, machine: &mut Machine, layout: Option<&Layout>) {
        let Some((rig, layout)) = self.rig.as_ref().zip(layout) else { return };
        for RigResult { names, scalars, .. } in &rig.results {
            machine.set(&names.variable, &layout.words[scalars.clone()]);
        }
    }

    /// What `glyph` draws: nothing, if there is none.
    pub fn glyph(
        &self,
        draft: &Draft,
        layout: Option<&Layout>,
        canvas: &GlyphCanvas,
    ) -> Fallible<Vec<Stroke>> {
        let Camera { right, up, forward, .. } =
            Camera::orbiting(Vec3::ZERO, canvas.angles, 1.0, 1.0);
        let heading = if right.z < 0.0 { -right } else { right };
        let mut machine = self.start(&self.bytecode, draft, canvas.phase);
        let view = [heading, up, -forward].map(|axis| axis * canvas.px_per_m);
        machine.set("mq_view", bytemuck::cast_slice(&view));
        self.load_rig(&mut machine, layout);
        // `mq_Canvas`, scalar by scalar.
        let argument = [
            (canvas.size_px as f32).to_bits(),
            canvas.px_per_m.to_bits(),
            canvas.is_dot.into(),
            canvas.is_over_render.into(),
            heading.z.to_bits(),
            (-forward.x).signum().to_bits(),
            (-forward.z).to_bits(),
        ];
        let mut strokes = Vec::new();
        let mut record = |function: usize, words: &[u32]| {
            let point =
                |at: usize| Vec2::new(f32::from_bits(words[at]), f32::from_bits(words[at + 1]));
            let triple = |at: usize| point(at).extend(f32::from_bits(words[at + 2]));
            if strokes.len() <= limits::GLYPH_STROKES {
                strokes.push(match HANDED_OVER[function] {
                    "mq_line" => Stroke::Line {
                        ends_px: [point(0), point(2)],
                        material: words[4],
                        step: words[5],
                    },
                    "mq_shadow" => Stroke::Shadow(point(0)),
                    "mq_dye" => Stroke::Dye { material: words[0], linear: triple(1) },
                    "mq_attach" => Stroke::Attach(triple(0)),
                    _ => Stroke::Omit { part: words[0] },
                });
            }
        };
        let place = || draft.figure.place_of_function("glyph");
        let drawn = machine.call("glyph", &argument, &mut record);
        drawn.map_err(|stuck| self.never_ends("glyph", &stuck).or_at(&place()))?;
        if strokes.len() > limits::GLYPH_STROKES {
            let message = format!("`glyph` may draw at most {} times.", limits::GLYPH_STROKES);
            return Err(place().error(message));
        }
        Ok(strokes)
    }

    pub(in crate::program) fn never_ends(&self, function: &str, stuck: &NeverEnds) -> Diagnostic {
        let error = Diagnostic::error(format!(
            "This loop never ends, or takes too long: `{function}` was stopped after {} million steps.",
            limits::SCRIPT_STEPS / 1_000_000
        ));
        Diagnostic { place: self.listing.place(stuck.0), ..error }
    }
}
