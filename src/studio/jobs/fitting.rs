//! The job that fits the figure to the reference picture.

use std::sync::{Arc, mpsc};

use super::{Jobs, Priority, Task};
use crate::diagnostic::Fallible;
use crate::draft::Draft;
use crate::shaping::FreeKnobs;
use crate::shaping::fit::{FitProgress, OutlineFit};
use crate::view::{Reference, Settings};

/// The running job. Dropping it cancels the job.
pub struct FitJob {
    /// The draft that the fit started from.
    pub from: Draft,
    pub settings: Settings,
    pub progress: Option<Arc<FitProgress>>,
    updates: mpsc::Receiver<FitProgress>,
    task: Option<Task<Fallible<OutlineFit>>>,
}

impl FitJob {
    pub fn start(jobs: &Jobs, draft: Draft, settings: Settings, reference: Reference) -> Self {
        let (send, updates) = jobs.channel();
        let (from, kept) = (draft.clone(), settings.clone());
        let task = jobs.start(Priority::Requested, move |renderer, _| {
            let free = FreeKnobs::AllBut(settings.locked.clone());
            Ok(OutlineFit::run(renderer, &draft, &settings, &reference, &free, &send)?)
        });
        Self { from, settings: kept, progress: None, updates, task: Some(task) }
    }

    /// Updates `progress`. Returns the fit's outcome, once, when it has ended.
    pub fn advance(&mut self) -> Option<Fallible<OutlineFit>> {
        self.progress = self.updates.try_iter().last().map(Arc::new).or(self.progress.take());
        Task::finish(&mut self.task)
    }

    pub fn is_over(&self) -> bool {
        self.task.is_none()
    }
}
