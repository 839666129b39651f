//! The job that fits the figure to the reference picture.

use std::sync::{Arc, mpsc};

use super::{Jobs, Priority, Task};
use crate::diagnostic::Fallible;
use crate::draft::Draft;
use crate::shaping::Free;
use crate::shaping::fit::{Fit, Progress};
use crate::view::{Reference, Settings};

/// The running job. Dropping it cancels the job.
// RENAME Fitting FitJob
pub struct Fitting {
    /// The draft that the fit started from.
    pub from: Draft,
    pub settings: Settings,
    pub progress: Option<Arc<Progress>>,
    updates: mpsc::Receiver<Progress>,
    task: Option<Task<Fallible<Fit>>>,
}

impl Fitting {
    pub fn start(jobs: &Jobs, draft: Draft, settings: Settings, reference: Reference) -> Self {
        let (send, updates) = jobs.channel();
        let (from, kept) = (draft.clone(), settings.clone());
        let task = jobs.start(Priority::Asked, move |renderer, _| {
            let free = Free::AllBut(settings.locked.clone());
            Ok(Fit::run(renderer, &draft, &settings, &reference, &free, &send)?)
        });
        Self { from, settings: kept, progress: None, updates, task: Some(task) }
    }

    /// Updates `progress`. Returns the fit's outcome, once, when it has ended.
    pub fn advance(&mut self) -> Option<Fallible<Fit>> {
        self.progress = self.updates.try_iter().last().map(Arc::new).or(self.progress.take());
        Task::finish(&mut self.task)
    }

    pub fn is_over(&self) -> bool {
        self.task.is_none()
    }
}
