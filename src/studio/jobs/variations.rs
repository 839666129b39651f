//! The job that makes one set of variations for the Vary page, and draws them one by one.

use std::sync::mpsc;

use glam::UVec2;

use super::{Jobs, PortraitSubject, Priority, Task};
use crate::board::stage::Stage;
use crate::board::{CellFraming, Look, height_label};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::Draft;
use crate::picture::Picture;
use crate::render::{Method, Renderer};
use crate::shaping::vary::VariationSettings;
use crate::view::Settings;

#[derive(Clone, PartialEq)]
pub struct VariationRequest {
    /// The draft that is varied.
    pub parent: Draft,
    pub settings: Settings,
    pub variation: VariationSettings,
    pub portrait_px: UVec2,
    /// The distance from which each variation is also shown as small as a player sees it.
    pub far_m: f32,
}

/// A variation, or the parent, with its pictures.
pub struct DrawnVariation {
    pub draft: Draft,
    pub portrait: Picture,
    /// The figure as a player sees it from `far_m`.
    pub from_afar: Picture,
    /// The figure's height, as text for a label.
    pub height: String,
}

/// The running job. Dropping it cancels the job.
pub struct VariationJob {
    pub request: VariationRequest,
    pub failure: Option<Diagnostic>,
    drawn: mpsc::Receiver<DrawnVariation>,
    task: Option<Task<Fallible<()>>>,
}

impl VariationRequest {
    fn draw(&self, renderer: &mut Renderer, draft: Draft) -> Fallible<DrawnVariation> {
        let (look, board) = (Look::new(&self.settings, &draft.figure), &self.settings.board);
        let subject = PortraitSubject::new(draft.clone(), &self.settings);
        let portrait = subject.portrait(renderer, Method::Live, self.portrait_px)?;
        let measure = renderer.measure(&draft, Method::Live, look.phase)?.product;
        let framing = CellFraming::new(&measure, look.angles, self.far_m, board);
        let from_afar = renderer.draw(&draft, Method::Live, &framing.shot(&look))?.product;
        let shadow = board.cast_shadow(renderer, Method::Live, &draft, &look, &measure)?;
        let from_afar = Stage::new(board, &framing, shadow.as_ref()).on_worst(from_afar).opaque();
        let portrait = board.vision.seen_picture(portrait);
        Ok(DrawnVariation { draft, portrait, from_afar, height: height_label(&measure) })
    }
}

impl VariationJob {
    pub fn start(jobs: &Jobs, request: VariationRequest) -> Self {
        let ((send, drawn), own) = (jobs.channel(), request.clone());
        // This priority gives it the child that has already compiled the figure's live program.
        let task = jobs.start(Priority::Interactive, move |renderer, progress| {
            send(own.draw(renderer, own.parent.clone())?);
            let drafts =
                own.variation.variations(renderer, &own.parent, &own.settings, progress)?;
            drafts.into_iter().try_for_each(|draft| own.draw(renderer, draft).map(&send))
        });
        Self { request, failure: None, drawn, task: Some(task) }
    }

    /// Returns what has been drawn since the last call. The parent comes before its variations.
    pub fn take_drawn(&mut self) -> impl Iterator<Item = DrawnVariation> {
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
