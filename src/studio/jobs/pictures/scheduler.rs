//! The window's side: takes each frame's requests, and gives the best there is so far.

use std::sync::Arc;

use indexmap::IndexMap;

use super::request::{Product, Progress, RenderRequest, Slot, Surveyed};
use super::worker_thread::SharedPlan;
use super::{Drawn, PictureSlot, worker_thread};
use crate::board::Pixels;
use crate::diagnostic::Diagnostic;
use crate::draft::Draft;
use crate::render::{Method, Shot};
use crate::studio::jobs::Jobs;
use crate::studio::model::SubjectId;

pub struct Scheduler {
    shared: Arc<SharedPlan>,
    requests: IndexMap<Slot, RenderRequest>,
    /// While something is being dragged or played, nothing is folded.
    pub moving: bool,
    /// During a drag, each figure keeps the measure that it had when the drag began.
    pub is_dragging: bool,
}

impl Scheduler {
    pub fn new(jobs: &Jobs) -> Self {
        let shared = Arc::new(SharedPlan::default());
        for method in [Method::Live, Method::Folded] {
            let (jobs, shared) = (jobs.clone(), shared.clone());
            std::thread::spawn(move || worker_thread::run(method, &jobs, &shared));
        }
        Self { shared, requests: IndexMap::new(), moving: false, is_dragging: false }
    }

    fn request(
        &mut self,
        slot: Slot,
        draft: &Draft,
        picture: Option<(Shot, Option<Pixels>)>,
    ) -> Option<Product> {
        let (shot, pixels) = picture.unzip();
        let request = RenderRequest { draft: draft.clone(), shot, pixels: pixels.flatten() };
        let product = self.shared.plan().product_for(slot, &request);
        self.requests.insert(slot, request);
        product
    }

    /// The newest draft of `who` that has been measured and drawn.
    pub fn survey(&mut self, who: SubjectId, draft: &Draft) -> Option<Surveyed> {
        let slot = (who, PictureSlot::Survey);
        let may_hold = self.is_dragging && self.failure(who).is_none();
        let held = self.shared.plan().requested_draft(slot);
        let held = held.filter(|held| may_hold && held.figure.is_like(&draft.figure));
        let Product::Surveyed(surveyed) =
            self.request(slot, held.as_ref().unwrap_or(draft), None)?
        else {
            return None;
        };
        Some(surveyed)
    }

    /// Of the last survey, which this does not ask for.
    pub fn layout(&self, who: SubjectId) -> Option<Arc<crate::rig::Layout>> {
        match self.shared.plan().product((who, PictureSlot::Survey))? {
            Product::Surveyed(surveyed) => surveyed.report.layout.clone(),
            _ => None,
        }
    }

    /// The newest picture for this place, which may be of an earlier draft or shot.
    pub fn picture(
        &mut self,
        who: SubjectId,
        spot: PictureSlot,
        draft: &Draft,
        shot: &Shot,
    ) -> Option<Drawn> {
        self.cell(who, spot, draft, shot, None)
    }

    /// The same, as pixel art if `pixels` calls for that.
    pub fn cell(
        &mut self,
        who: SubjectId,
        spot: PictureSlot,
        draft: &Draft,
        shot: &Shot,
        pixels: Option<Pixels>,
    ) -> Option<Drawn> {
        crate::picture::check_size(shot.size_px).ok()?;
        let Product::Drawn(drawn) = self.request((who, spot), draft, Some((*shot, pixels)))? else {
            return None;
        };
        Some(drawn)
    }

    /// The folded WGSL.
    pub fn listing(&mut self, draft: &Draft) -> Option<Arc<str>> {
        let Product::Listed(text) =
            self.request((SubjectId::Now, PictureSlot::Listing), draft, None)?
        else {
            return None;
        };
        Some(text)
    }

    /// Why something that is wanted of `who` cannot be drawn.
    pub fn failure(&self, who: SubjectId) -> Option<Diagnostic> {
        self.shared.plan().failure_of(who)
    }

    /// What folding had to say of the present draft.
    pub fn folding_warnings(&self) -> Vec<Diagnostic> {
        self.shared.plan().folding_warnings()
    }

    pub fn progress(&self) -> Progress {
        self.shared.plan().progress()
    }

    /// Hands this frame's requests to the lanes. Returns whether what it showed of errors and of
    /// building is out of date already.
    pub fn end_frame(&mut self) -> bool {
        let mut plan = self.shared.plan();
        let shown = plan.troubles();
        if plan.set_requests(std::mem::take(&mut self.requests), self.moving) {
            self.shared.news.notify_all();
        }
        shown != plan.troubles()
    }
}

impl Drop for Scheduler {
    fn drop(&mut self) {
        self.shared.plan().closed = true;
        self.shared.news.notify_all();
    }
}
