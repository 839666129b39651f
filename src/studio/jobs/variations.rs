//! The job that makes one set of variations for the Vary page, and draws them one by one.

use std::sync::mpsc;

use glam::UVec2;

use super::{Jobs, Priority, Sitter, Task};
use crate::board::{Look, Stage, height_label};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::Draft;
use crate::picture::Picture;
use crate::render::{Method, Renderer};
use crate::shaping::vary::Breeding;
use crate::view::Settings;

#[derive(Clone, PartialEq)]
// RENAME BroodOrder VariationRequest
pub struct BroodOrder {
    pub parent: Draft,
    pub settings: Settings,
    // RENAME breeding variation
    pub breeding: Breeding,
    pub portrait_px: UVec2,
    /// The distance from which each variation is also shown at its true size.
    pub far_m: f32,
}

/// A variation, or the parent, with its pictures.
// RENAME Offspring DrawnVariation
pub struct Offspring {
    pub draft: Draft,
    pub portrait: Picture,
    /// The figure at `far_m`, at its true size.
    pub from_afar: Picture,
    /// The figure's height, as the card labels it.
    pub height: String,
}

/// The running job. Dropping it cancels the job.
// RENAME Brood VariationJob
pub struct Brood {
    // RENAME order request
    pub order: BroodOrder,
    pub failure: Option<Diagnostic>,
    drawn: mpsc::Receiver<Offspring>,
    task: Option<Task<Fallible<()>>>,
}

impl BroodOrder {
    fn draw(&self, renderer: &mut Renderer, draft: Draft) -> Fallible<Offspring> {
        let (look, board) = (Look::of(&self.settings, &draft.figure), &self.settings.board);
        let subject = Sitter::new(draft.clone(), &self.settings);
        let portrait = subject.portrait(renderer, Method::Live, self.portrait_px)?;
        let measure = renderer.measure(&draft, Method::Live, look.phase)?.product;
        let shot = Stage::new(&measure, look.angles, self.far_m, board).shot(&look);
        let from_afar = renderer.draw(&draft, Method::Live, &shot)?.product;
        let from_afar = from_afar.flattened(board.shown_background());
        Ok(Offspring { draft, portrait, from_afar, height: height_label(&measure) })
    }
}

impl Brood {
    pub fn start(jobs: &Jobs, request: BroodOrder) -> Self {
        let ((send, drawn), own) = (jobs.channel(), request.clone());
        // The interactive child has the figure's live program already.
        let task = jobs.start(Priority::UnderTheHand, move |renderer, progress| {
            send(own.draw(renderer, own.parent.clone())?);
            let drafts = own.breeding.variations(renderer, &own.parent, &own.settings, progress)?;
            drafts.into_iter().try_for_each(|draft| own.draw(renderer, draft).map(&send))
        });
        Self { order: request, failure: None, drawn, task: Some(task) }
    }

    /// Returns what has been drawn since the last call. The parent comes before its variations.
    // RENAME newborn take_drawn
    pub fn newborn(&mut self) -> impl Iterator<Item = Offspring> {
        if let Some(Err(error)) = Task::finish(&mut self.task) {
            self.failure = Some(error);
        }
        self.drawn.try_iter()
    }

    /// Returns the progress of the search for the most different, or `None` once the job has ended.
    pub fn percent(&self) -> Option<u32> {
        self.task.as_ref().map(Task::percent)
    }
}
