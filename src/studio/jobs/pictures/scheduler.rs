//! The window's side of the queue: it collects each frame's requests, and gives the results so far.

use std::sync::Arc;

use indexmap::IndexMap;

use super::request::{PictureProgress, PictureRequest, SlotContent, SlotKey, Surveyed};
use super::worker::SharedQueue;
use super::{DrawnPicture, PictureSlot, worker};
use crate::board::PixelArtRule;
use crate::diagnostic::Diagnostic;
use crate::draft::Draft;
use crate::render::{Method, Shot};
use crate::studio::jobs::Jobs;
use crate::studio::model::SubjectId;

pub struct Scheduler {
    shared: Arc<SharedQueue>,
    /// The requests of the frame that is being built.
    requests: IndexMap<SlotKey, PictureRequest>,
    /// Whether something is being dragged or played. Meanwhile, no picture is folded.
    pub moving: bool,
    /// Whether a drag is under way, during which a figure is not surveyed again, so that its
    /// camera holds still.
    pub is_dragging: bool,
}

impl Scheduler {
    pub fn new(jobs: &Jobs) -> Self {
        let shared = Arc::new(SharedQueue::default());
        for method in [Method::Live, Method::Folded] {
            let (jobs, shared) = (jobs.clone(), shared.clone());
            std::thread::spawn(move || worker::run(method, &jobs, &shared));
        }
        Self { shared, requests: IndexMap::new(), moving: false, is_dragging: false }
    }

    fn request(&mut self, key: SlotKey, request: PictureRequest) -> Option<SlotContent> {
        let content = self.shared.lock().content_for(key, &request);
        self.requests.insert(key, request);
        content
    }

    /// Requests a survey. Returns the subject's newest one, which may be of an earlier draft.
    pub fn survey(&mut self, subject: SubjectId, draft: &Draft) -> Option<Surveyed> {
        let key = SlotKey { subject, slot: PictureSlot::Survey };
        let may_hold = self.is_dragging && self.failure(subject).is_none();
        let held = self.shared.lock().requested_draft(key);
        let held = held.filter(|held| may_hold && held.figure.has_same_code(&draft.figure));
        let draft = held.unwrap_or_else(|| draft.clone());
        match self.request(key, PictureRequest { draft, shot: None, pixels: None })? {
            SlotContent::Surveyed(surveyed) => Some(surveyed),
            _ => None,
        }
    }

    /// Returns the rig's layout from the subject's last survey, without requesting one.
    pub fn layout(&self, subject: SubjectId) -> Option<Arc<crate::rig::RigLayout>> {
        match self.shared.lock().content(SlotKey { subject, slot: PictureSlot::Survey })? {
            SlotContent::Surveyed(surveyed) => surveyed.report.layout.clone(),
            _ => None,
        }
    }

    /// Requests a picture. Returns the slot's newest, which may be of an earlier draft or shot.
    pub fn picture(
        &mut self,
        subject: SubjectId,
        slot: PictureSlot,
        draft: &Draft,
        shot: &Shot,
    ) -> Option<DrawnPicture> {
        self.cell(subject, slot, draft, shot, None)
    }

    /// Does as [`Self::picture`] does, but gives pixel art if `pixels` calls for that.
    pub fn cell(
        &mut self,
        subject: SubjectId,
        slot: PictureSlot,
        draft: &Draft,
        shot: &Shot,
        pixels: Option<PixelArtRule>,
    ) -> Option<DrawnPicture> {
        crate::picture::check_size(shot.size_px).ok()?;
        let request = PictureRequest { draft: draft.clone(), shot: Some(*shot), pixels };
        match self.request(SlotKey { subject, slot }, request)? {
            SlotContent::Drawn(drawn) => Some(drawn),
            _ => None,
        }
    }

    /// Requests the folded program's WGSL. Returns the newest, which may be of an earlier draft.
    pub fn listing(&mut self, draft: &Draft) -> Option<Arc<str>> {
        let request = PictureRequest { draft: draft.clone(), shot: None, pixels: None };
        match self.request(SlotKey::present(PictureSlot::Listing), request)? {
            SlotContent::Listed(text) => Some(text),
            _ => None,
        }
    }

    /// Returns the error of a draft that is requested for this subject and cannot be drawn.
    pub fn failure(&self, subject: SubjectId) -> Option<Diagnostic> {
        self.shared.lock().failure_for(subject)
    }

    /// Returns the warnings from folding the present draft.
    pub fn folding_warnings(&self) -> Vec<Diagnostic> {
        self.shared.lock().folding_warnings()
    }

    pub fn progress(&self) -> PictureProgress {
        self.shared.lock().progress()
    }

    /// Hands this frame's requests to the workers. Returns whether that changed the errors or
    /// [`PictureProgress::is_building`], in which case the frame must be drawn again.
    pub fn end_frame(&mut self) -> bool {
        let mut queue = self.shared.lock();
        let shown = queue.status();
        if queue.set_requests(std::mem::take(&mut self.requests), self.moving) {
            self.shared.changed.notify_all();
        }
        shown != queue.status()
    }
}

impl Drop for Scheduler {
    fn drop(&mut self) {
        self.shared.lock().is_closed = true;
        self.shared.changed.notify_all();
    }
}
