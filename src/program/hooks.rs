//! Calls the figure's functions that run on the processor.

use super::{Program, fold};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::Draft;
use crate::limits;
use crate::rig::{Layout, Recorder};
use crate::script::Run;

pub const ENTRIES: &[&str] = &["mq_load_knobs", "rig"];
/// The engine's functions whose calls come back to it. `lay_out` knows their order.
pub const HANDED_OVER: &[&str] = &["mq_tube", "mq_station"];

impl Program {
    fn start(&self, draft: &Draft, phase: f32) -> Run<'_> {
        let mut run = self.script.start();
        run.set("mq_knobs", fold::slots(draft).as_flattened());
        run.set("mq_phase", &[phase.rem_euclid(1.0).to_bits()]);
        run.call("mq_load_knobs", &[], &mut |_, _| {}).ok();
        run
    }

    /// `None` if the figure has no rig.
    pub fn lay_out(&self, draft: &Draft, phase: f32) -> Fallible<Option<Layout>> {
        let Some(rig) = &self.rig else { return Ok(None) };
        let mut recorder = Recorder::default();
        let mut tell = |function, words: &[u32]| match function {
            0 => recorder.tube(words),
            _ => recorder.station(words),
        };
        let words =
            self.start(draft, phase).call("rig", &[], &mut tell).map_err(|_| never_ends("rig"));
        let laid_out =
            words.and_then(|words| Ok(Layout { tubes: recorder.tubes()?, ..rig.layout(words) }));
        laid_out.map(Some).map_err(|error| error.or_at(&draft.figure.place_of_function("rig")))
    }
}

fn never_ends(function: &str) -> Diagnostic {
    Diagnostic::error(format!(
        "`{function}` was stopped after {} million steps. Look for a loop that never ends.",
        limits::SCRIPT_STEPS / 1_000_000
    ))
}
