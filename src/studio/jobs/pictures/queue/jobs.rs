//! Decides which job each worker does next, and whether a running job should go on.

use std::time::{Duration, Instant};

use super::{KERNELS, LISTING, OpenRequest, PRESENT_SURVEY, PictureQueue, SETTLE_TIME};
use crate::child::Interrupt;
use crate::render::Method;
use crate::studio::jobs::pictures::PictureSlot::{Ghost, Listing, Shadow, Silhouette, Survey};
use crate::studio::jobs::pictures::Refinement;
use crate::studio::jobs::pictures::request::{PictureRequest, SlotKey};
use crate::studio::model::SubjectId;

/// A job that is of no use any more is killed only after it has run this long, since its child then
/// loses every compiled program.
const KILL_AFTER: Duration = Duration::from_millis(4500);

/// One request, to be refined to one level by one worker.
#[derive(Clone)]
pub struct PictureJob {
    pub key: SlotKey,
    pub request: PictureRequest,
    pub(super) worker: Method,
    pub level: Refinement,
    /// How many times smaller than requested each side of the picture is drawn.
    pub coarseness: u32,
    /// Whether this is the first answer to a change. A newer request does not cancel that, or a
    /// drag would show nothing.
    pub(super) is_first: bool,
    pub(super) started: Instant,
}

impl OpenRequest<'_> {
    fn pixel_count(&self) -> u32 {
        self.request.shot.map_or(0, |shot| shot.size_px.element_product())
    }
}

impl PictureQueue {
    /// Whether the folded worker may have a job once some time has passed.
    pub fn is_waiting_to_settle(&self) -> bool {
        self.open_requests().any(|open| !self.is_moving || open.key == LISTING)
    }

    /// Returns a worker's next job.
    ///
    /// The live worker's order is: the survey of new code, first answers, the fast kernels, and
    /// then refinements. The folded worker gives first answers for new code, and otherwise final
    /// pictures.
    pub fn next_job(&mut self, worker: Method) -> Option<PictureJob> {
        self.accept_waiting();
        let is_live = worker == Method::Live;
        self.is_compiling_live &= !is_live;
        let job = |key, request: &PictureRequest, level, coarseness, is_first| {
            let (request, started) = (request.clone(), Instant::now());
            Some(PictureJob { key, request, worker, level, coarseness, is_first, started })
        };
        if is_live && let Some(request) = self.due_live_survey() {
            return job(PRESENT_SURVEY, request, Refinement::Smooth, 1, true);
        }
        if !is_live && !self.open_requests().any(|open| self.is_first_of_new_code(&open)) {
            let OpenRequest { key, request, .. } = self.next_to_fold()?;
            return job(key, request, Refinement::Folded, 1, false);
        }
        let next = self.next_to_refine(is_live);
        let is_refinement = next.as_ref().is_none_or(|open| open.level.is_some());
        if let Some(request) = self.due_kernels().filter(|_| is_live && is_refinement) {
            return job(KERNELS, request, Refinement::Smooth, 1, false);
        }
        let next @ OpenRequest { key, request, level } = next?;
        match (key.slot, level) {
            (Survey | Silhouette | Shadow | Ghost(_), _) => {
                job(key, request, Refinement::Smooth, 1, true)
            }
            (_, None) => match self.draw_times.downscale(
                key,
                next.pixel_count(),
                request.shot.map_or(0, |shot| shot.span_px),
                !is_live || self.lacking_kernels.is_some(),
            ) {
                1 => job(key, request, Refinement::Full, 1, true),
                coarseness => job(key, request, Refinement::Coarse, coarseness, true),
            },
            (_, Some(Refinement::Coarse)) => job(key, request, Refinement::Full, 1, false),
            _ => job(key, request, Refinement::Smooth, 1, false),
        }
    }

    /// Whether the folded worker should give this first answer, while the live program compiles.
    fn is_first_of_new_code(&self, open: &OpenRequest) -> bool {
        let is_present = open.key.subject == SubjectId::Now && open.key.slot != Listing;
        is_present && open.level.is_none() && !self.is_moving && self.is_new_code(open.request)
    }

    /// Whether this request's draft is the one that was last folded.
    fn is_folded(&self, open: &OpenRequest) -> bool {
        self.folded.as_ref().is_some_and(|(draft, _)| *draft == open.request.draft)
    }

    /// Returns a request for the folded worker, once nothing has changed for `SETTLE_TIME`. One
    /// draft's pictures go together, so that it is folded only once. Otherwise the present figure
    /// comes first, and then the smallest picture.
    fn next_to_fold(&self) -> Option<OpenRequest<'_>> {
        let is_settled =
            |since: Option<Instant>| since.is_some_and(|at| at.elapsed() >= SETTLE_TIME);
        let ready = self.open_requests().filter(|open| match open.key.slot {
            // The listing does not depend on the phase, so it need not wait for an animation to
            // stop.
            Listing => is_settled(self.listing_changed_at),
            Silhouette | Shadow | Ghost(_) => false,
            _ => open.level.is_some() && !self.is_moving && is_settled(self.changed_at),
        });
        ready.min_by_key(|it| {
            (!self.is_folded(it), it.key.subject != SubjectId::Now, it.pixel_count())
        })
    }

    /// Returns the least refined request that this worker may draw, and of those the smallest.
    fn next_to_refine(&self, is_live: bool) -> Option<OpenRequest<'_>> {
        let is_due = |open: &OpenRequest| {
            // Antialiasing is left to the folded worker if that already has the draft's program.
            let is_picture = !matches!(open.key.slot, Survey | Silhouette | Shadow | Ghost(_));
            let is_left_to_folded = is_picture && !self.is_moving && self.is_folded(open);
            let last = if is_left_to_folded { Refinement::Full } else { Refinement::Smooth };
            open.key.slot != Listing && open.level < Some(last)
        };
        let own = self.open_requests().filter(|open| is_live || self.is_first_of_new_code(open));
        own.filter(is_due).min_by_key(|open| (open.level, open.pixel_count()))
    }

    /// Decides whether a running job should go on, stop at its next chance, or have its child
    /// killed.
    pub fn interrupt_for(&self, job: &PictureJob) -> Interrupt {
        let draft = &job.request.draft;
        let is_figure_gone = !self.wants_figure(&draft.figure);
        // A live program serves every value of the knobs, so even a slow compile is worth
        // finishing.
        let is_useless =
            is_figure_gone || (job.worker == Method::Folded && !self.wants_draft(draft));
        let is_superseded = job.key != KERNELS && self.requests.get(&job.key) != Some(&job.request);
        let is_in_the_way = || job.level != Refinement::Folded && self.awaits_first_answer();
        if self.is_closed || (is_useless && job.started.elapsed() > KILL_AFTER) {
            Interrupt::Kill
        } else if is_figure_gone || (!job.is_first && (is_superseded || is_in_the_way())) {
            Interrupt::Cancel
        } else {
            Interrupt::Continue
        }
    }
}
