//! One lane: takes the plan's next job to the pool, for as long as the scheduler lasts.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::plan::{Job, Plan, REST};
use super::request::{Product, Surveyed};
use super::{Drawn, Finish, PictureSlot};
use crate::board::{Portrait, trial};
use crate::child::Activity;
use crate::pixel::Inkers;
use crate::render::{Answer, Kernels, Method, Quality, Renderer, Report, Shot, Stop};
use crate::studio::jobs::{Jobs, Priority};

#[derive(Default)]
pub struct SharedPlan {
    plan: Mutex<Plan>,
    pub news: Condvar,
}

impl SharedPlan {
    pub fn plan(&self) -> MutexGuard<'_, Plan> {
        self.plan.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub fn run(method: Method, jobs: &Jobs, shared: &Arc<SharedPlan>) {
    let priority = if method == Method::Live { Priority::UnderTheHand } else { Priority::OnShow };
    let mut inkers = Inkers::default();
    while let Some(job) = next_job(shared, method) {
        let (watched, in_hand, window) = (shared.clone(), job.clone(), jobs.window.clone());
        let mut renderer = jobs.pool.renderer(priority, move |activity| {
            let mut plan = watched.plan();
            if matches!(activity, Activity::Compiling { .. }) && plan.hear_of_compile(&in_hand) {
                window.request_repaint();
            }
            plan.verdict(&in_hand)
        });
        let outcome = jobs.catching_panics(|| carry_out(&mut renderer, &mut inkers, method, &job));
        match outcome.map_err(Stop::Failed).flatten() {
            Ok((product, report)) => shared.plan().deliver(job, product, &report),
            Err(Stop::Failed(error)) => shared.plan().fail(job, error),
            Err(Stop::Cancelled) => continue,
        }
        shared.news.notify_all();
        jobs.window.request_repaint();
    }
}

fn next_job(shared: &SharedPlan, method: Method) -> Option<Job> {
    let mut plan = shared.plan();
    while !plan.closed {
        if let Some(job) = plan.next_job(method) {
            return Some(job);
        }
        plan = if method == Method::Folded && plan.awaits_rest() {
            shared.news.wait_timeout(plan, REST / 3).unwrap_or_else(PoisonError::into_inner).0
        } else {
            shared.news.wait(plan).unwrap_or_else(PoisonError::into_inner)
        };
    }
    None
}

fn carry_out(
    renderer: &mut Renderer,
    inkers: &mut Inkers,
    method: Method,
    job: &Job,
) -> Result<(Product, Report), Stop> {
    let draft = &job.request.draft;
    if job.slot.1 == PictureSlot::Kernels {
        return Ok((Product::Nothing, renderer.prepare(draft, method, Kernels::All)?.report));
    }
    if let (Some(shot), Some(pixels)) = (job.request.shot, job.request.pixels)
        && let Some(Portrait { picture, technique }) =
            pixels.portrait(renderer, inkers, method, draft, &shot)?
    {
        let drawn = Drawn {
            picture: picture.into(),
            shot,
            coarseness: 1,
            is_final: true,
            technique,
            layout: None,
        };
        return Ok((Product::Drawn(drawn), Report::default()));
    }
    if let Some(shot) = job.request.shot {
        let quality = if job.finish <= Finish::Full { Quality::Glimpse } else { shot.quality };
        let rough = Shot { quality, ..shot.coarser(job.coarseness) };
        let answer = renderer.draw(draft, method, &rough)?;
        let drawn = Drawn {
            picture: answer.product.into(),
            shot,
            coarseness: job.coarseness,
            is_final: job.finish == Finish::Folded,
            technique: None,
            layout: answer.report.layout.clone(),
        };
        return Ok((Product::Drawn(drawn), answer.report));
    }
    if job.slot.1 == PictureSlot::Listing {
        let answer = renderer.listing(draft, 0.0, crate::program::Language::Wgsl)?;
        return Ok((Product::Listed(answer.product.into()), answer.report));
    }
    let Answer { product, report } = trial(renderer, draft, method)?;
    let (draft, measure) = (draft.clone(), product.into());
    Ok((Product::Surveyed(Surveyed { draft, measure, report: report.clone().into() }), report))
}
