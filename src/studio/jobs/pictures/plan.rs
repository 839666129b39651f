//! What is wanted, what has been made, and so what each lane should do next.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use indexmap::IndexMap;

use super::pace::Pace;
use super::request::{Builds, Product, Progress, RenderRequest, Slot};
use super::{Finish, PictureSlot};
use crate::child::Interrupt;
use crate::diagnostic::Diagnostic;
use crate::draft::{Draft, Figure};
use crate::render::{Method, Report};
use crate::studio::model::SubjectId;

/// How long things must stay as they are to count as at rest.
pub const REST: Duration = Duration::from_millis(150);
/// A useless job is given this long to stop by itself. Ending its child loses every program there.
const PATIENCE: Duration = Duration::from_millis(4500);
/// Products that nobody has asked for lately are dropped beyond this many.
const MOST_PRODUCTS: usize = 128;
const LISTING: Slot = (SubjectId::Now, PictureSlot::Listing);
const KERNELS: Slot = (SubjectId::Now, PictureSlot::Kernels);
const PRESENT_SURVEY: Slot = (SubjectId::Now, PictureSlot::Survey);

#[derive(Clone)]
pub struct Job {
    pub slot: Slot,
    pub request: RenderRequest,
    lane: Method,
    pub finish: Finish,
    pub coarseness: u32,
    /// The first answer to a change is never cancelled, or a drag would show nothing.
    is_first: bool,
    pub started: Instant,
}

struct Made {
    request: RenderRequest,
    finish: Finish,
    product: Product,
}

#[derive(Default)]
pub struct Plan {
    pub closed: bool,
    requests: IndexMap<Slot, RenderRequest>,
    /// Newer requests, which wait until each of the present ones has had a first answer.
    waiting: Option<IndexMap<Slot, RenderRequest>>,
    moving: bool,
    changed: Option<Instant>,
    listing_changed: Option<Instant>,
    made: HashMap<Slot, Made>,
    failures: Vec<(Draft, Diagnostic)>,
    /// The draft that was last drawn folded, and the warnings from folding it.
    folded: Option<(Draft, Vec<Diagnostic>)>,
    /// The present figure, once the live lane has surveyed it.
    live_figure: Option<Arc<Figure>>,
    /// The draft that it last worked on, while that program has only its first kernels.
    half_built: Option<RenderRequest>,
    live_lane_compiles: bool,
    pace: Pace,
    tally: Progress,
}

impl Plan {
    pub fn product(&self, slot: Slot) -> Option<&Product> {
        self.made.get(&slot).map(|made| &made.product)
    }

    /// The newest product for `slot`. A picture of an earlier request is not final, however fine.
    pub fn product_for(&self, slot: Slot, request: &RenderRequest) -> Option<Product> {
        let made = self.made.get(&slot)?;
        let mut product = made.product.clone();
        if let Product::Drawn(drawn) = &mut product {
            drawn.is_final &= made.request == *request;
        }
        Some(product)
    }

    pub fn requested_draft(&self, slot: Slot) -> Option<Draft> {
        self.requests.get(&slot).map(|request| request.draft.clone())
    }

    /// Returns whether anything differs.
    pub fn set_requests(&mut self, requests: IndexMap<Slot, RenderRequest>, moving: bool) -> bool {
        if (&requests, moving) == (self.waiting.as_ref().unwrap_or(&self.requests), self.moving) {
            return false;
        }
        (self.waiting, self.moving) = (Some(requests), moving);
        self.take_up_waiting();
        true
    }

    /// While things move, every place shows the same moment, which also shares the work of a pose.
    fn take_up_waiting(&mut self) {
        let is_mid_round =
            self.open().any(|(slot, _, finish)| finish.is_none() && slot.1 != PictureSlot::Listing);
        let has_same_figures = |waiting: &IndexMap<Slot, RenderRequest>| {
            self.requests.iter().all(|(slot, old)| {
                waiting.get(slot).is_some_and(|new| new.draft.figure.is_like(&old.draft.figure))
            })
        };
        let Some(requests) =
            self.waiting.take_if(|new| !(self.moving && is_mid_round && has_same_figures(new)))
        else {
            return;
        };
        if requests.get(&LISTING) != self.requests.get(&LISTING) {
            self.listing_changed = Some(Instant::now());
        }
        (self.requests, self.changed) = (requests, Some(Instant::now()));
        self.failures
            .retain(|(draft, _)| self.requests.values().any(|request| request.draft == *draft));
        if self.made.len() > MOST_PRODUCTS {
            self.made.retain(|slot, _| self.requests.contains_key(slot));
            self.pace.retain(|slot| self.requests.contains_key(slot));
        }
    }

    fn failure(&self, draft: &Draft) -> Option<&Diagnostic> {
        self.failures.iter().find(|(failed, _)| failed == draft).map(|(_, error)| error)
    }

    pub fn failure_of(&self, who: SubjectId) -> Option<Diagnostic> {
        let mut own = self.requests.iter().filter(|(slot, _)| slot.0 == who);
        own.find_map(|(_, request)| self.failure(&request.draft)).cloned()
    }

    pub fn folding_warnings(&self) -> Vec<Diagnostic> {
        let is_wanted =
            |draft: &Draft| self.requests.values().any(|request| request.draft == *draft);
        self.folded
            .iter()
            .filter(|(draft, _)| is_wanted(draft))
            .flat_map(|(_, warnings)| warnings.clone())
            .collect()
    }

    fn finish(&self, slot: &Slot, request: &RenderRequest) -> Option<Finish> {
        self.made.get(slot).filter(|made| made.request == *request).map(|made| made.finish)
    }

    /// Every request that could still be bettered, with how far it has come.
    fn open(&self) -> impl Iterator<Item = (Slot, &RenderRequest, Option<Finish>)> {
        let all = self
            .requests
            .iter()
            .map(|(slot, request)| (*slot, request, self.finish(slot, request)));
        all.filter(|(slot, request, finish)| {
            let last = if matches!(slot.1, PictureSlot::Survey | PictureSlot::Silhouette) {
                Finish::Smooth
            } else {
                Finish::Folded
            };
            *finish < Some(last) && self.failure(&request.draft).is_none()
        })
    }

    /// The present survey, while the live lane has yet to make it. The folded lane may have finished
    /// every picture by then, but a drag would still have to wait for a compile.
    fn owed_by_live_lane(&self) -> Option<&RenderRequest> {
        let request = self.requests.get(&PRESENT_SURVEY);
        request
            .filter(|request| self.is_new_code(request) && self.failure(&request.draft).is_none())
    }

    fn is_new_code(&self, request: &RenderRequest) -> bool {
        self.live_figure.as_ref().is_none_or(|live| !live.is_like(&request.draft.figure))
    }

    fn is_wanted(&self, figure: &Figure) -> bool {
        self.requests.values().any(|request| request.draft.figure.is_like(figure))
    }

    fn awaits_kernels(&self) -> Option<&RenderRequest> {
        self.half_built.as_ref().filter(|request| self.is_wanted(&request.draft.figure))
    }

    fn is_building(&self) -> bool {
        let is_unproven = |request: &RenderRequest| {
            let proven = self.made.get(&PRESENT_SURVEY).map(|made| &made.request.draft.figure);
            proven.is_none_or(|proven| !proven.is_like(&request.draft.figure))
        };
        self.owed_by_live_lane().is_some_and(is_unproven) || self.live_lane_compiles
    }

    pub fn troubles(&self) -> impl PartialEq + use<> {
        (self.failures.len(), self.is_building())
    }

    /// Returns whether that is news.
    pub fn hear_of_compile(&mut self, job: &Job) -> bool {
        let is_awaited = job.lane == Method::Live
            && job.slot.0 == SubjectId::Now
            && job.is_first
            && self.finish(&job.slot, &job.request).is_none();
        is_awaited && !std::mem::replace(&mut self.live_lane_compiles, true)
    }

    pub fn progress(&self) -> Progress {
        let shown = self.requests.iter().filter(|(slot, _)| {
            matches!(
                slot.1,
                PictureSlot::Viewport
                    | PictureSlot::Cell(_)
                    | PictureSlot::Rung(_)
                    | PictureSlot::Averaged(_)
            )
        });
        let finish =
            shown.map(|(slot, request)| self.finish(slot, request).unwrap_or(Finish::Coarse)).min();
        let up_to_date =
            self.waiting.is_none() && self.open().all(|(_, _, finish)| finish.is_some());
        Progress {
            finish,
            up_to_date,
            finished: up_to_date
                && self.open().next().is_none()
                && self.owed_by_live_lane().or(self.awaits_kernels()).is_none(),
            is_building: self.is_building(),
            ..self.tally.clone()
        }
    }

    /// Whether the folded lane has work that only waits for time to pass.
    pub fn awaits_rest(&self) -> bool {
        self.open().any(|(slot, ..)| !self.moving || slot == LISTING)
    }

    pub fn next_job(&mut self, lane: Method) -> Option<Job> {
        self.take_up_waiting();
        self.live_lane_compiles &= lane != Method::Live;
        let job = |slot, request: &RenderRequest, finish, coarseness, is_first| Job {
            slot,
            request: request.clone(),
            lane,
            finish,
            coarseness,
            is_first,
            started: Instant::now(),
        };
        if let Some(request) = self.owed_by_live_lane().filter(|_| lane == Method::Live) {
            return Some(job(PRESENT_SURVEY, request, Finish::Smooth, 1, true));
        }
        let pixels =
            |request: &RenderRequest| request.shot.map_or(0, |shot| shot.size_px.element_product());
        let is_folded = |request: &RenderRequest| {
            self.folded.as_ref().is_some_and(|(draft, _)| *draft == request.draft)
        };
        // A folded program compiles sooner, so after a save it draws first, while the live one builds.
        let is_new_code = |(slot, request, finish): &(Slot, &RenderRequest, Option<Finish>)| {
            let is_shown = slot.0 == SubjectId::Now && slot.1 != PictureSlot::Listing;
            is_shown && finish.is_none() && !self.moving && self.is_new_code(request)
        };
        if lane == Method::Folded && !self.open().any(|open| is_new_code(&open)) {
            let has_rested = |since: Option<Instant>| since.is_some_and(|at| at.elapsed() >= REST);
            let ready = self.open().filter(|(slot, _, finish)| match slot.1 {
                // It does not follow the phase, so it need not wait for an animation.
                PictureSlot::Listing => has_rested(self.listing_changed),
                PictureSlot::Silhouette => false,
                _ => finish.is_some() && !self.moving && has_rested(self.changed),
            });
            // One draft's pictures go together, so that it is folded once.
            let (slot, request, _) = ready.min_by_key(|(slot, request, _)| {
                (!is_folded(request), slot.0 != SubjectId::Now, pixels(request))
            })?;
            return Some(job(slot, request, Finish::Folded, 1, false));
        }
        let open = self.open().filter(|open| lane == Method::Live || is_new_code(open)).filter(
            |(slot, request, finish)| {
                let left_to_folded =
                    !self.moving && slot.1 != PictureSlot::Silhouette && is_folded(request);
                let last = if left_to_folded && slot.1 != PictureSlot::Survey {
                    Finish::Full
                } else {
                    Finish::Smooth
                };
                slot.1 != PictureSlot::Listing && *finish < Some(last)
            },
        );
        let next = open.min_by_key(|(_, request, finish)| (*finish, pixels(request)));
        if let Some(request) = self.awaits_kernels().filter(|_| lane == Method::Live)
            && next.is_none_or(|(.., finish)| finish.is_some())
        {
            return Some(job(KERNELS, request, Finish::Smooth, 1, false));
        }
        let (slot, request, finish) = next?;
        Some(match (slot.1, finish) {
            (PictureSlot::Survey | PictureSlot::Silhouette, _) => {
                job(slot, request, Finish::Smooth, 1, true)
            }
            (_, None) => {
                let coarseness = self.pace.coarseness(slot, pixels(request));
                job(
                    slot,
                    request,
                    if coarseness > 1 { Finish::Coarse } else { Finish::Full },
                    coarseness,
                    true,
                )
            }
            (_, Some(Finish::Coarse)) => job(slot, request, Finish::Full, 1, false),
            _ => job(slot, request, Finish::Smooth, 1, false),
        })
    }

    pub fn verdict(&self, job: &Job) -> Interrupt {
        let is_requested = || self.requests.values().any(|other| other.draft == job.request.draft);
        let figure_is_gone = !self.is_wanted(&job.request.draft.figure);
        let is_superseded =
            job.slot != KERNELS && self.requests.get(&job.slot) != Some(&job.request);
        // A live program serves every value of the knobs, so even a slow compile is worth finishing.
        let is_useless = figure_is_gone || (job.lane == Method::Folded && !is_requested());
        if self.closed || (job.started.elapsed() > PATIENCE && is_useless) {
            Interrupt::Kill
        } else if figure_is_gone
            || (!job.is_first && (is_superseded || self.awaits_first_picture(job)))
        {
            Interrupt::Cancel
        } else {
            Interrupt::CarryOn
        }
    }

    fn awaits_first_picture(&self, job: &Job) -> bool {
        job.finish != Finish::Folded
            && self
                .open()
                .any(|(slot, _, finish)| finish.is_none() && slot.1 != PictureSlot::Listing)
    }

    pub fn fail(&mut self, job: Job, error: Diagnostic) {
        log::info!("{error}");
        self.half_built.take_if(|_| job.slot == KERNELS);
        self.failures.push((job.request.draft, error));
    }

    pub fn deliver(&mut self, job: Job, product: Product, report: &Report) {
        // A sprite cannot be refined, and comes from the live program wherever it is shown.
        if matches!(&product, Product::Drawn(drawn) if drawn.technique.is_some()) {
            self.made
                .insert(job.slot, Made { request: job.request, finish: Finish::Folded, product });
            return;
        }
        let is_folded = job.finish == Finish::Folded;
        if job.lane == Method::Live && job.slot == PRESENT_SURVEY {
            self.live_figure = Some(job.request.draft.figure.clone());
        }
        if job.lane == Method::Live && job.slot.0 == SubjectId::Now {
            self.half_built = (!report.has_all_kernels).then(|| job.request.clone());
        }
        let builds: &mut Builds =
            if job.lane == Method::Folded { &mut self.tally.folded } else { &mut self.tally.live };
        if report.new_program {
            *builds = Builds { count: builds.count + 1, last_cost: Duration::ZERO };
        }
        builds.last_cost += report.compiling;
        if job.slot.1 != PictureSlot::Listing {
            self.tally.adapter.clone_from(&report.adapter);
            self.pace.is_software = report.is_software;
        }
        if is_folded {
            self.folded = Some((job.request.draft.clone(), report.warnings.clone()));
        }
        // The other lane may have got further with this request, or on to a newer one.
        let wanted = self.requests.get(&job.slot);
        let overtaken = wanted.is_some_and(|wanted| {
            self.finish(&job.slot, wanted)
                .is_some_and(|finish| *wanted != job.request || finish > job.finish)
        });
        if overtaken || job.slot == KERNELS || (is_folded && wanted != Some(&job.request)) {
            return;
        }
        if job.slot.1 == PictureSlot::Viewport {
            self.tally.viewports += 1;
            self.tally.coarse_viewports += u32::from(job.coarseness > 1);
        }
        if job.finish <= Finish::Full {
            let drawing = job.started.elapsed().saturating_sub(report.compiling);
            self.pace.learn(job.slot, job.coarseness, drawing);
        }
        self.made.insert(job.slot, Made { request: job.request, finish: job.finish, product });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workbench::Workbench;

    #[test]
    fn there_is_no_rest_until_the_live_program_is_built_however_quick_the_folded_lane_is() {
        let folder = tempfile::tempdir().unwrap();
        let draft = Workbench::locate(Some(folder.path()), None).subject("gnome").unwrap().draft;
        let mut plan = Plan::default();
        plan.set_requests(
            [(PRESENT_SURVEY, RenderRequest { draft, shot: None, pixels: None })].into(),
            false,
        );
        assert!(plan.progress().is_building);
        let work = |plan: &mut Plan, lane| {
            let job = plan.next_job(lane).expect("a job");
            let has_all_kernels = job.slot == KERNELS;
            let report =
                Report { new_program: !has_all_kernels, has_all_kernels, ..Report::default() };
            plan.deliver(job, Product::Nothing, &report);
            let progress = plan.progress();
            (progress.finished, [progress.live.count, progress.folded.count])
        };
        assert_eq!(work(&mut plan, Method::Folded), (false, [0, 1]));
        assert!(!plan.progress().is_building);
        assert_eq!(work(&mut plan, Method::Live), (false, [1, 1]));
        assert_eq!(work(&mut plan, Method::Live), (true, [1, 1]));
        assert!(plan.next_job(Method::Live).is_none() && plan.next_job(Method::Folded).is_none());
    }
}
