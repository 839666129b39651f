//! Takes in what the workers report: that they are compiling, have failed, or have a result.

use std::time::Duration;

use super::{KERNELS, PRESENT_SURVEY, PictureJob, PictureQueue, SlotResult};
use crate::diagnostic::Diagnostic;
use crate::render::{Method, Report};
use crate::studio::jobs::pictures::request::{CompileCounts, SlotContent};
use crate::studio::jobs::pictures::{PictureSlot, Refinement};
use crate::studio::model::SubjectId;

impl PictureQueue {
    /// Notes that a job has begun to compile. Returns whether the window must now show that.
    pub fn note_compiling(&mut self, job: &PictureJob) -> bool {
        let is_present = job.worker == Method::Live && job.key.subject == SubjectId::Now;
        let is_awaited = is_present && job.is_first && self.level(job.key, &job.request).is_none();
        is_awaited && !std::mem::replace(&mut self.is_compiling_live, true)
    }

    pub fn fail(&mut self, job: PictureJob, error: Diagnostic) {
        log::info!("{error}");
        self.lacking_kernels.take_if(|_| job.key == KERNELS);
        self.failures.push((job.request.draft, error));
    }

    /// Stores a job's result, unless a better one is there already.
    pub fn deliver(&mut self, job: PictureJob, content: SlotContent, report: &Report) {
        // A sprite cannot be refined, so it is final even though the live program drew it.
        if matches!(&content, SlotContent::Drawn(drawn) if drawn.technique.is_some()) {
            let result = SlotResult { request: job.request, level: Refinement::Folded, content };
            self.results.insert(job.key, result);
            return;
        }
        self.note_program(&job, report);
        let PictureJob { key, request, level, coarseness, started, .. } = job;
        // The other worker may have got further with this request, or have answered a newer one.
        let wanted = self.requests.get(&key);
        let is_outdated = wanted != Some(&request);
        let stored = wanted.and_then(|wanted| self.level(key, wanted));
        let is_overtaken = stored.is_some_and(|stored| is_outdated || stored > level);
        if is_overtaken || key == KERNELS || (level == Refinement::Folded && is_outdated) {
            return;
        }
        if key.slot == PictureSlot::Viewport {
            self.counters.viewports += 1;
            self.counters.coarse_viewports += u32::from(coarseness > 1);
        }
        if level <= Refinement::Full {
            let drawing = started.elapsed().saturating_sub(report.compiling);
            self.draw_times.learn(key, coarseness, drawing);
        }
        self.results.insert(key, SlotResult { request, level, content });
    }

    /// Records what a finished job shows about the programs that its child has compiled.
    fn note_program(&mut self, job: &PictureJob, report: &Report) {
        let is_live = job.worker == Method::Live;
        if is_live && job.key == PRESENT_SURVEY {
            self.live_figure = Some(job.request.draft.figure.clone());
        }
        if is_live && job.key.subject == SubjectId::Now {
            self.lacking_kernels = (!report.has_all_kernels).then(|| job.request.clone());
        }
        let compiles = if is_live { &mut self.counters.live } else { &mut self.counters.folded };
        if report.new_program {
            *compiles = CompileCounts { count: compiles.count + 1, last_cost: Duration::ZERO };
        }
        compiles.last_cost += report.compiling;
        if job.key.slot != PictureSlot::Listing {
            self.counters.adapter.clone_from(&report.adapter);
            self.draw_times.is_software = report.is_software;
        }
        if job.level == Refinement::Folded {
            self.folded = Some((job.request.draft.clone(), report.warnings.clone()));
        }
    }
}

#[test]
fn the_work_is_not_finished_until_the_live_program_is_built_however_quick_the_folded_worker_is() {
    let folder = tempfile::tempdir().unwrap();
    let workbench = crate::workbench::WorkbenchFolder::locate(Some(folder.path()), None);
    let draft = workbench.subject("gnome").unwrap().draft;
    let mut queue = PictureQueue::default();
    let survey = super::PictureRequest { draft, shot: None, pixels: None };
    queue.set_requests([(PRESENT_SURVEY, survey)].into(), false);
    assert!(queue.progress().is_building);
    let work = |queue: &mut PictureQueue, worker| {
        let job = queue.next_job(worker).expect("a job");
        let has_all_kernels = job.key == KERNELS;
        let report = Report { new_program: !has_all_kernels, has_all_kernels, ..Report::default() };
        queue.deliver(job, SlotContent::Nothing, &report);
        let progress = queue.progress();
        (progress.finished, [progress.live.count, progress.folded.count])
    };
    assert_eq!(work(&mut queue, Method::Folded), (false, [0, 1]));
    assert!(!queue.progress().is_building);
    assert_eq!(work(&mut queue, Method::Live), (false, [1, 1]));
    assert_eq!(work(&mut queue, Method::Live), (true, [1, 1]));
    assert!(queue.next_job(Method::Live).is_none() && queue.next_job(Method::Folded).is_none());
}
