//! Runs the study of which knobs matter, in the background, whenever the artist leaves things
//! alone.

use std::cell::Cell;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use super::{Jobs, Priority, Task};
use crate::board::Look;
use crate::board::study::{Finding, Study};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::Draft;
use crate::view::{BoardSettings, Settings};

/// How long the artist must leave things alone before a study starts by itself.
const START_DELAY: Duration = Duration::from_millis(2500);

/// How often a running study sends its partial results.
const PARTIAL_EVERY: Duration = Duration::from_millis(1000);

/// Everything that a study's results depend on.
#[derive(Clone, PartialEq)]
struct StudyInput {
    draft: Draft,
    look: Look,
    board: BoardSettings,
}

/// The results of one study, which may be partial.
pub struct StudyResults {
    input: StudyInput,
    pub is_complete: bool,
    pub study: Arc<Study>,
}

impl StudyResults {
    pub fn distances_m(&self) -> &[f32] {
        &self.input.board.distances_m
    }
}

#[derive(Default)]
pub struct Studies {
    /// What should be studied now, and since when.
    input: Option<(StudyInput, Instant)>,
    /// Whether the study of the present input has ended, failed or been cancelled.
    pub is_settled: bool,
    was_page_shown: bool,
    task: Option<Task<Fallible<StudyResults>>>,
    partial: Option<mpsc::Receiver<StudyResults>>,
    /// The newest results: those of the last study, or the partial ones of the running study.
    pub results: Option<StudyResults>,
    /// The last complete results, kept while the newest are partial.
    earlier: Option<StudyResults>,
    pub failure: Option<Diagnostic>,
}

impl Studies {
    pub fn percent(&self) -> Option<u32> {
        self.task.as_ref().map(Task::percent)
    }

    pub fn cancel(&mut self) {
        (self.task, self.partial, self.is_settled) = (None, None, true);
    }

    /// Whether the results are for the figure as it is now.
    pub fn is_current(&self) -> bool {
        let studied = self.results.as_ref().map(|found| &found.input);
        self.input.as_ref().map(|(input, _)| input) == studied
    }

    /// Returns the newest finding about a knob, with the results that it is from, and whether those
    /// are for the figure as it is now.
    pub fn newest_for(&self, knob: &str) -> Option<(&StudyResults, &Finding, bool)> {
        let newest_first = [(&self.results, self.is_current()), (&self.earlier, false)];
        newest_first.into_iter().find_map(|(found, is_current)| {
            let found = found.as_ref()?;
            let finding = found.study.findings.iter().find(|it| it.knob.name == knob)?;
            finding.is_begun().then_some((found, finding, is_current))
        })
    }

    /// Call this each frame. A study starts only while the renderer `is_idle`: after a pause, or at
    /// once if the Study page is shown. Opening that page also restarts a study that was cancelled.
    pub fn advance(
        &mut self,
        jobs: &Jobs,
        draft: Draft,
        settings: Settings,
        is_idle: bool,
        is_page_shown: bool,
    ) {
        let look = Look::new(&settings, &draft.figure);
        let input = StudyInput { look, draft, board: settings.board.clone() };
        let is_reopened = is_page_shown && !self.was_page_shown && self.task.is_none();
        self.was_page_shown = is_page_shown;
        if is_reopened || self.input.as_ref().is_none_or(|(known, _)| *known != input) {
            self.set_input(&input);
        }
        self.receive();
        if self.is_settled || self.task.is_some() || !is_idle {
            return;
        }
        let waited = self.input.as_ref().map_or(Duration::ZERO, |(_, since)| since.elapsed());
        if waited < START_DELAY && !is_page_shown {
            jobs.window.request_repaint_after(START_DELAY - waited);
        } else {
            self.start(jobs, input, settings);
        }
    }

    /// Cancels the running study. Old results stay on show, unless they are of another figure.
    fn set_input(&mut self, input: &StudyInput) {
        for kept in [&mut self.results, &mut self.earlier] {
            kept.take_if(|found| found.input.draft.figure.name != input.draft.figure.name);
        }
        self.cancel();
        self.is_settled =
            self.results.as_ref().is_some_and(|it| it.is_complete && it.input == *input);
        (self.failure, self.input) = (None, Some((input.clone(), Instant::now())));
    }

    fn receive(&mut self) {
        let finished = Task::finish(&mut self.task);
        if let Some(newest) = self.partial.iter().flat_map(mpsc::Receiver::try_iter).last() {
            let replaced = self.results.replace(newest);
            self.earlier = replaced.filter(|found| found.is_complete).or(self.earlier.take());
        }
        self.is_settled |= finished.is_some();
        match finished {
            Some(Ok(found)) => (self.results, self.earlier) = (Some(found), None),
            Some(Err(error)) => self.failure = Some(error),
            None => {}
        }
    }

    fn start(&mut self, jobs: &Jobs, input: StudyInput, settings: Settings) {
        let (sender, partial) = mpsc::channel();
        self.partial = Some(partial);
        self.task = Some(jobs.start(Priority::Study, move |renderer, progress| {
            let results =
                |study, is_complete| StudyResults { input: input.clone(), is_complete, study };
            let sent_at = Cell::new(None::<Instant>);
            let on_progress = |share: f32, so_far: &Study| {
                let is_due = sent_at.get().is_none_or(|at| at.elapsed() > PARTIAL_EVERY);
                if is_due && !so_far.ranked().is_empty() {
                    // Sending fails only if the study has been cancelled.
                    sender.send(results(so_far.clone().into(), false)).ok();
                    sent_at.set(Some(Instant::now()));
                }
                progress(share);
            };
            Ok(results(Study::run(renderer, &input.draft, &settings, &on_progress)?.into(), true))
        }));
        jobs.window.request_repaint();
    }
}
