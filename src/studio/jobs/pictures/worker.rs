//! A worker thread, which runs the queue's jobs for as long as the scheduler exists.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::queue::{PictureJob, PictureQueue, SETTLE_TIME};
use super::request::{SlotContent, Surveyed};
use super::{DrawnPicture, PictureSlot, Refinement};
use crate::board::preflight;
use crate::child::Activity;
use crate::picture::Picture;
use crate::pixel::SpriteMakerCache;
use crate::render::{Answer, KernelSet, Method, Quality, Renderer, Report, Shot, Stop};
use crate::studio::jobs::{Jobs, Priority};

#[derive(Default)]
pub struct SharedQueue {
    queue: Mutex<PictureQueue>,
    /// The signal that there may be a new job.
    pub changed: Condvar,
}

impl SharedQueue {
    pub fn lock(&self) -> MutexGuard<'_, PictureQueue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Runs the worker for `method`, which is the live or the folded program.
pub fn run(method: Method, jobs: &Jobs, shared: &Arc<SharedQueue>) {
    let priority = if method == Method::Live { Priority::Interactive } else { Priority::Visible };
    let mut makers = SpriteMakerCache::default();
    while let Some(job) = next_job(shared, method) {
        let (watched, running, window) = (shared.clone(), job.clone(), jobs.window.clone());
        let mut renderer = jobs.pool.renderer(priority, move |activity| {
            let mut queue = watched.lock();
            if matches!(activity, Activity::Compiling { .. }) && queue.note_compiling(&running) {
                window.request_repaint();
            }
            queue.interrupt_for(&running)
        });
        let outcome = jobs.catching_panics(|| run_job(&mut renderer, &mut makers, method, &job));
        match outcome.map_err(Stop::Failed).flatten() {
            Ok((content, report)) => shared.lock().deliver(job, content, &report),
            Err(Stop::Failed(error)) => shared.lock().fail(job, error),
            Err(Stop::Cancelled) => continue,
        }
        shared.changed.notify_all();
        jobs.window.request_repaint();
    }
}

/// Waits for a job. Returns `None` once the scheduler is gone.
fn next_job(shared: &SharedQueue, method: Method) -> Option<PictureJob> {
    let mut queue = shared.lock();
    while !queue.is_closed {
        if let Some(job) = queue.next_job(method) {
            return Some(job);
        }
        queue = if method == Method::Folded && queue.is_waiting_to_settle() {
            let woken = shared.changed.wait_timeout(queue, SETTLE_TIME / 3);
            woken.unwrap_or_else(PoisonError::into_inner).0
        } else {
            shared.changed.wait(queue).unwrap_or_else(PoisonError::into_inner)
        };
    }
    None
}

fn run_job(
    renderer: &mut Renderer,
    makers: &mut SpriteMakerCache,
    method: Method,
    job: &PictureJob,
) -> Result<(SlotContent, Report), Stop> {
    let draft = &job.request.draft;
    if job.key.slot == PictureSlot::Kernels {
        return Ok((SlotContent::Nothing, renderer.prepare(draft, method, KernelSet::All)?.report));
    }
    if let Some(shot) = job.request.shot {
        let drawn = |picture: Picture, coarseness, is_final, technique, layout| {
            let picture = picture.into();
            SlotContent::Drawn(DrawnPicture {
                picture,
                shot,
                coarseness,
                is_final,
                technique,
                layout,
            })
        };
        if let Some(pixels) = job.request.pixels
            && pixels.applies(renderer, method, draft, &shot)?
        {
            let art = pixels.paint(renderer, makers, method, draft, &shot)?;
            return Ok((drawn(art.picture, 1, true, art.technique, None), Report::default()));
        }
        let quality =
            if job.level <= Refinement::Full { Quality::Interactive } else { shot.quality };
        let shot = Shot { quality, ..shot.coarser(job.coarseness) };
        let Answer { product, report } = renderer.draw(draft, method, &shot)?;
        let (is_final, layout) = (job.level == Refinement::Folded, report.layout.clone());
        return Ok((drawn(product, job.coarseness, is_final, None, layout), report));
    }
    if job.key.slot == PictureSlot::Listing {
        let answer = renderer.listing(draft, 0.0, crate::program::Language::Wgsl)?;
        return Ok((SlotContent::Listed(answer.product.into()), answer.report));
    }
    let Answer { product, report } = preflight(renderer, draft, method)?;
    let (draft, measure) = (draft.clone(), product.into());
    Ok((SlotContent::Surveyed(Surveyed { draft, measure, report: report.clone().into() }), report))
}
