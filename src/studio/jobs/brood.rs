//! One generation of variations, whose pictures come one by one.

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
pub struct BroodOrder {
    pub parent: Draft,
    pub settings: Settings,
    pub breeding: Breeding,
    pub portrait_px: UVec2,
    pub far_m: f32,
}

pub struct Offspring {
    pub draft: Draft,
    pub portrait: Picture,
    /// At its true size.
    pub from_afar: Picture,
    pub height: String,
}

/// It stops when it is dropped.
pub struct Brood {
    pub order: BroodOrder,
    pub failure: Option<Diagnostic>,
    /// The parent comes first.
    born: mpsc::Receiver<Offspring>,
    task: Option<Task<Fallible<()>>>,
}

impl BroodOrder {
    fn pictured(&self, renderer: &mut Renderer, draft: Draft) -> Fallible<Offspring> {
        let (look, board) = (Look::of(&self.settings, &draft.figure), &self.settings.board);
        let sitter = Sitter::new(draft.clone(), &self.settings);
        let portrait = sitter.portrait(renderer, Method::Live, self.portrait_px)?;
        let measure = renderer.measure(&draft, Method::Live, look.phase)?.product;
        let shot = Stage::new(&measure, look.angles, self.far_m, board).shot(&look);
        let from_afar = renderer.draw(&draft, Method::Live, &shot)?.product;
        let from_afar = from_afar.flattened(board.shown_background());
        Ok(Offspring { draft, portrait, from_afar, height: height_label(&measure) })
    }
}

impl Brood {
    pub fn start(jobs: &Jobs, order: BroodOrder) -> Self {
        let ((tell, born), window, own) = (mpsc::channel(), jobs.window.clone(), order.clone());
        // That child has the figure's live program already.
        let task = jobs.start(Priority::UnderTheHand, move |renderer, progress| {
            let bear = |renderer: &mut Renderer, draft| -> Fallible<()> {
                // Nobody waits for a brood that has been given up.
                if tell.send(own.pictured(renderer, draft)?).is_ok() {
                    window.request_repaint();
                }
                Ok(())
            };
            bear(renderer, own.parent.clone())?;
            let drafts = own.breeding.variations(renderer, &own.parent, &own.settings, progress)?;
            drafts.into_iter().try_for_each(|draft| bear(renderer, draft))
        });
        Self { order, failure: None, born, task: Some(task) }
    }

    /// Those that have come since it was last asked.
    pub fn newborn(&mut self) -> impl Iterator<Item = Offspring> {
        if let Some(Err(error)) = Task::finish(&mut self.task) {
            self.failure = Some(error);
        }
        self.born.try_iter()
    }

    /// Of the search for the most unlike, while anything is still to come.
    pub fn percent(&self) -> Option<u32> {
        self.task.as_ref().map(Task::percent)
    }
}
