//! Finds the parts that do not fit a figure, by laying out its rig with them on. Nothing is drawn.

use std::sync::Arc;

use super::{Jobs, Priority, Task};
use crate::diagnostic::{Diagnostic, Fallible, Logged};
use crate::draft::{Draft, Figure};
use crate::knob::wearing::Wear;
use crate::render::Renderer;
use crate::workbench::WorkbenchFolder;

/// One figure, and the parts to try on it.
#[derive(Clone, PartialEq)]
pub struct PartTrialRequest {
    pub wearer: Arc<Figure>,
    pub parts: Vec<Arc<Figure>>,
}

pub struct PartTrial {
    pub request: PartTrialRequest,
    running: Option<Task<Fallible<Vec<String>>>>,
    misfits: Option<Vec<String>>,
}

impl PartTrial {
    /// Until it ends, the answer of the `last` trial stands if that had the same wearer.
    pub fn start(
        jobs: &Jobs,
        workbench: &WorkbenchFolder,
        request: PartTrialRequest,
        last: Option<Self>,
    ) -> Self {
        let last = last.filter(|last| last.request.wearer.name == request.wearer.name);
        let (workbench, wearer) = (workbench.clone(), request.wearer.name.clone());
        let wears = Vec::from_iter(request.parts.iter().map(|part| default_wear(part)));
        let running = jobs.start(Priority::Requested, move |renderer, _| {
            Ok(misfits(renderer, &workbench, &wearer, &wears))
        });
        Self { request, running: Some(running), misfits: last.and_then(|last| last.misfits) }
    }

    /// Returns the names of the parts that do not fit, once they are known.
    pub fn misfits(&mut self) -> Option<&[String]> {
        self.misfits =
            Task::finish(&mut self.running).map(Result::unwrap_or_default).or(self.misfits.take());
        self.misfits.as_deref()
    }
}

/// Returns how a part is worn by default: in its own place, or on the root if it names none.
pub fn default_wear(part: &Figure) -> Wear {
    let has_place = part.settings.worn.as_ref().is_some_and(|worn| worn.at.is_some());
    Wear { part: part.name.clone(), at: (!has_place).then(|| crate::draft::outfit::ROOT.into()) }
}

/// Returns the parts for which the wearer has no place.
///
/// All the parts go on at once, which takes one program. If that exceeds a limit or a part is
/// broken, each half is tried by itself. A broken part does not count as a misfit, so that its
/// author can wear it and see the error.
fn misfits(
    renderer: &mut Renderer,
    workbench: &WorkbenchFolder,
    wearer: &str,
    wears: &[Wear],
) -> Vec<String> {
    let dressed = workbench.dressed(wearer, wears).or_log("dress a figure to try parts");
    let found = dressed.filter(|figure| figure.outfit.refused.is_empty()).and_then(|figure| {
        let layout = renderer.lay_out(&Draft::new(&figure, &[].into()), 0.0);
        let layout = layout.map_err(Diagnostic::from).or_log("try parts on")?;
        // The first piece is the wearer, which nothing carries.
        let pieces = figure.outfit.pieces.iter().skip(1).zip(&layout.carriers);
        let left_off = pieces.filter(|(_, carrier)| carrier.is_none());
        Some(left_off.filter_map(|(piece, _)| Some(wears[piece.added?].part.clone())).collect())
    });
    match found {
        None if wears.len() > 1 => {
            let halves = wears.chunks(wears.len().div_ceil(2));
            halves.flat_map(|half| misfits(renderer, workbench, wearer, half)).collect()
        }
        found => found.unwrap_or_default(),
    }
}
