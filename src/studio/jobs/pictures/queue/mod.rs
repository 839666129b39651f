//! The requests and the results so far, which the window and both workers share.
//!
//! This file takes the window's requests and answers its questions. `jobs` decides what each worker
//! does next, and `results` takes in what the workers have done.
//!
//! Two figures are *alike* ([`Figure::has_same_code`]) if one live program serves both.

mod jobs;
mod results;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use indexmap::IndexMap;

use super::PictureSlot::{
    Averaged, Cell, Ghost, Kernels, Listing, Rung, Shadow, Silhouette, Survey, Viewport,
};
use super::Refinement;
use super::draw_times::DrawTimes;
use super::request::{PictureProgress, PictureRequest, SlotContent, SlotKey};
use crate::diagnostic::Diagnostic;
use crate::draft::{Draft, Figure};
use crate::studio::model::SubjectId;
pub use jobs::PictureJob;

/// How long the requests must stay the same before the folded worker starts on them.
pub const SETTLE_TIME: Duration = Duration::from_millis(150);
/// Beyond this many results, those that are no longer requested are dropped.
const MOST_RESULTS: usize = 128;
const LISTING: SlotKey = SlotKey::present(Listing);
const KERNELS: SlotKey = SlotKey::present(Kernels);
const PRESENT_SURVEY: SlotKey = SlotKey::present(Survey);

type PictureRequests = IndexMap<SlotKey, PictureRequest>;

/// The newest result for a slot, and the request that it answers.
struct SlotResult {
    request: PictureRequest,
    level: Refinement,
    content: SlotContent,
}

/// A request whose result could still be improved.
struct OpenRequest<'a> {
    key: SlotKey,
    request: &'a PictureRequest,
    /// How far it has been refined, or `None` before its first answer.
    level: Option<Refinement>,
}

#[derive(Default)]
pub struct PictureQueue {
    /// Whether the scheduler is gone, so that the workers should end.
    pub is_closed: bool,
    requests: PictureRequests,
    /// Newer requests, which may have to wait until each of the current ones has a first answer.
    waiting: Option<PictureRequests>,
    is_moving: bool,
    changed_at: Option<Instant>,
    listing_changed_at: Option<Instant>,
    results: HashMap<SlotKey, SlotResult>,
    failures: Vec<(Draft, Diagnostic)>,
    /// The draft that was last drawn folded, and the warnings from folding it.
    folded: Option<(Draft, Vec<Diagnostic>)>,
    /// The present figure as the live worker last surveyed it, whose live program is compiled.
    live_figure: Option<Arc<Figure>>,
    /// The live worker's last request for the present figure, if that program lacks its fast
    /// kernels.
    lacking_kernels: Option<PictureRequest>,
    /// Whether the live worker is compiling for a first picture of the present figure.
    is_compiling_live: bool,
    draw_times: DrawTimes,
    /// The counters and the adapter's name. [`Self::progress`] works out the other fields.
    counters: PictureProgress,
}

impl PictureQueue {
    pub fn content(&self, key: SlotKey) -> Option<&SlotContent> {
        self.results.get(&key).map(|result| &result.content)
    }

    /// Returns a slot's newest result. A picture for an earlier request is never marked as final.
    pub fn content_for(&self, key: SlotKey, request: &PictureRequest) -> Option<SlotContent> {
        let mut content = self.content(key)?.clone();
        if let SlotContent::Drawn(drawn) = &mut content {
            drawn.is_final &= self.level(key, request).is_some();
        }
        Some(content)
    }

    pub fn requested_draft(&self, key: SlotKey) -> Option<Draft> {
        self.requests.get(&key).map(|request| request.draft.clone())
    }

    /// Takes one frame's requests. Returns whether anything differs from the last frame.
    pub fn set_requests(&mut self, requests: PictureRequests, is_moving: bool) -> bool {
        let newest = self.waiting.as_ref().unwrap_or(&self.requests);
        if (&requests, is_moving) == (newest, self.is_moving) {
            return false;
        }
        (self.waiting, self.is_moving) = (Some(requests), is_moving);
        self.accept_waiting();
        true
    }

    /// Makes the waiting requests the current ones. While things move and the figures stay alike,
    /// that waits until every slot has been drawn once. So all slots show the same moment, and
    /// share the work of posing it.
    fn accept_waiting(&mut self) {
        let is_drawing_first = self.is_moving && self.awaits_first_answer();
        let has_same_figures = |waiting: &PictureRequests| {
            self.requests.iter().all(|(key, old)| {
                waiting
                    .get(key)
                    .is_some_and(|new| new.draft.figure.has_same_code(&old.draft.figure))
            })
        };
        let accepted = self.waiting.take_if(|new| !(is_drawing_first && has_same_figures(new)));
        let Some(requests) = accepted else { return };
        if requests.get(&LISTING) != self.requests.get(&LISTING) {
            self.listing_changed_at = Some(Instant::now());
        }
        self.failures.retain(|(draft, _)| requests.values().any(|it| it.draft == *draft));
        if self.results.len() > MOST_RESULTS {
            self.results.retain(|key, _| requests.contains_key(key));
            self.draw_times.retain(|key| requests.contains_key(key));
        }
        (self.requests, self.changed_at) = (requests, Some(Instant::now()));
    }

    fn failure(&self, draft: &Draft) -> Option<&Diagnostic> {
        self.failures.iter().find(|(failed, _)| failed == draft).map(|(_, error)| error)
    }

    pub fn failure_for(&self, subject: SubjectId) -> Option<Diagnostic> {
        let mut own = self.requests.iter().filter(|(key, _)| key.subject == subject);
        own.find_map(|(_, request)| self.failure(&request.draft)).cloned()
    }

    pub fn folding_warnings(&self) -> Vec<Diagnostic> {
        let current = self.folded.iter().filter(|(draft, _)| self.wants_draft(draft));
        current.flat_map(|(_, warnings)| warnings.clone()).collect()
    }

    fn wants_draft(&self, draft: &Draft) -> bool {
        self.requests.values().any(|request| request.draft == *draft)
    }

    fn wants_figure(&self, figure: &Figure) -> bool {
        self.requests.values().any(|request| request.draft.figure.has_same_code(figure))
    }

    /// Returns how far this very request has been refined, or `None` if it has had no answer.
    fn level(&self, key: SlotKey, request: &PictureRequest) -> Option<Refinement> {
        self.results.get(&key).filter(|it| it.request == *request).map(|result| result.level)
    }

    fn open_requests(&self) -> impl Iterator<Item = OpenRequest<'_>> {
        self.requests.iter().filter_map(|(&key, request)| {
            let is_never_folded = matches!(key.slot, Survey | Silhouette | Shadow | Ghost(_));
            let last = if is_never_folded { Refinement::Smooth } else { Refinement::Folded };
            let level = self.level(key, request);
            let is_open = level < Some(last) && self.failure(&request.draft).is_none();
            is_open.then_some(OpenRequest { key, request, level })
        })
    }

    /// Whether some picture or survey has had no answer yet.
    fn awaits_first_answer(&self) -> bool {
        self.open_requests().any(|open| open.level.is_none() && open.key.slot != Listing)
    }

    /// Whether the live worker has yet to compile this request's figure.
    fn is_new_code(&self, request: &PictureRequest) -> bool {
        self.live_figure.as_ref().is_none_or(|live| !live.has_same_code(&request.draft.figure))
    }

    /// Returns the present figure's survey, if the live worker has yet to compile that figure. It
    /// is due even if the folded worker has finished every picture, since a drag needs the live
    /// program.
    fn due_live_survey(&self) -> Option<&PictureRequest> {
        let survey = self.requests.get(&PRESENT_SURVEY);
        survey.filter(|it| self.is_new_code(it) && self.failure(&it.draft).is_none())
    }

    /// Returns the request whose fast kernels are still to be compiled, if its figure is wanted.
    fn due_kernels(&self) -> Option<&PictureRequest> {
        self.lacking_kernels.as_ref().filter(|request| self.wants_figure(&request.draft.figure))
    }

    /// Whether the present figure's first picture is waiting for a compile.
    fn is_building(&self) -> bool {
        let surveyed = self.results.get(&PRESENT_SURVEY).map(|it| &it.request.draft.figure);
        let is_unsurveyed =
            |it: &PictureRequest| surveyed.is_none_or(|by| !by.has_same_code(&it.draft.figure));
        self.due_live_survey().is_some_and(is_unsurveyed) || self.is_compiling_live
    }

    /// Returns a value that changes when the number of errors or the compiling state does.
    pub fn status(&self) -> impl PartialEq + use<> {
        (self.failures.len(), self.is_building())
    }

    pub fn progress(&self) -> PictureProgress {
        let is_shown =
            |key: &SlotKey| matches!(key.slot, Viewport | Cell(_) | Rung(_) | Averaged(_));
        let shown = self.requests.iter().filter(|(key, _)| is_shown(key));
        let finish =
            shown.map(|(&key, it)| self.level(key, it).unwrap_or(Refinement::Coarse)).min();
        let up_to_date =
            self.waiting.is_none() && self.open_requests().all(|it| it.level.is_some());
        let is_compiled = self.due_live_survey().or(self.due_kernels()).is_none();
        let finished = up_to_date && is_compiled && self.open_requests().next().is_none();
        let (is_building, counters) = (self.is_building(), self.counters.clone());
        PictureProgress { refinement: finish, up_to_date, finished, is_building, ..counters }
    }
}
