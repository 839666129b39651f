//! The studio's pool of three child processes, which keep their compiled programs from job to job.
//!
//! A job borrows a child for one request at a time. Interactive jobs have one child to themselves,
//! so they wait for no other kind, and starve none however long a drag goes on. The other two
//! children run at a low system priority, and serve only the most urgent of the other kinds that is
//! under way.
//!
//! A driver's compiler leaves memory behind that only the end of its process gives back. So a large
//! child is replaced when that costs least: as it gets a new figure, which it must compile anyway.
//! And a background child is ended once it has had no work for a while.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::child::{Activity, ChildProcess, Interrupt, LaunchOptions};
use crate::draft::Figure;
use crate::render::{Answer, Executor, Method, Product, Renderer, Request, Stop};

/// The kind of job that each child is meant for. Two children are in the background so that an
/// urgent job need not wait for a less urgent one's compile to end.
const CHILD_KINDS: [Priority; 3] = [Priority::Interactive, Priority::Visible, Priority::Requested];
/// How often a job that waits for a child checks whether it has been cancelled.
const POLL: Duration = Duration::from_millis(20);
/// How long a folded picture waits for its own child, which may have its program, before it takes
/// the other.
const OWN_CHILD_PATIENCE: Duration = Duration::from_millis(500);

/// A larger child is replaced when it gets a new figure. One with a few small figures has 220 to 280 MB.
const MAX_CHILD_BYTES: u64 = 320 << 20;
/// A child keeps the figures that it has worked with this lately, such as both sides of a comparison.
const IN_USE_TIME: Duration = Duration::from_secs(20);
/// It also keeps the last so many however long ago that was, so that going back a figure is always quick.
const ALWAYS_RECENT: usize = 2;
/// A background child is ended after so long without work. The interactive one never is, so that a
/// drag starts at once after any pause.
const MAX_IDLE_TIME: Duration = Duration::from_secs(30);

/// The kinds of job, the most urgent first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    /// Work that follows the pointer: live pictures, grabs, variations and the meadow's sprites.
    Interactive,
    /// Work that improves what is on the screen: folded pictures and the meadow's ground.
    Visible,
    /// Work that the artist waits for: previews, exports, fits and thumbnails.
    Requested,
    /// Work that nobody waits for.
    Study,
}

/// The pool's state, and the signal that a child has been returned or a job has ended.
#[derive(Clone)]
pub struct Pool(Arc<(Mutex<PoolState>, Condvar)>);

struct PoolState {
    idle: Vec<PooledChild>,
    /// The priority of each job that holds a renderer.
    under_way: Vec<Priority>,
}

struct PooledChild {
    child: ChildProcess,
    /// The kind of job that this child is meant for.
    kind: Priority,
    /// The program that it last worked with, and so has compiled.
    last: Option<(Arc<Figure>, Method)>,
    /// The figures that it and its predecessors have lately worked with, each with the last time.
    recent: Vec<(Arc<Figure>, Instant)>,
    /// When a background child is to be ended, if it is running.
    ends_at: Option<Instant>,
}

/// One job's executor, which borrows a child for each request.
struct PoolExecutor {
    pool: Pool,
    priority: Priority,
    interrupt: Box<dyn Fn(Activity) -> Interrupt + Send>,
}

impl Pool {
    /// Makes the pool. Each child's process starts only when it is first needed.
    pub fn new(launch: &LaunchOptions) -> Self {
        let pooled = |kind| {
            let in_background = kind != Priority::Interactive;
            let child = ChildProcess::new(LaunchOptions { in_background, ..launch.clone() });
            PooledChild { child, kind, last: None, recent: Vec::new(), ends_at: None }
        };
        let idle = CHILD_KINDS.map(pooled).into();
        let state = Mutex::new(PoolState { idle, under_way: Vec::new() });
        let shared = Arc::new((state, Condvar::new()));
        let watched = Arc::downgrade(&shared);
        std::thread::spawn(move || {
            let end_idle = |shared| Self(shared).state().end_idle_children(Instant::now());
            while let Some(wait) = watched.upgrade().map(end_idle) {
                std::thread::sleep(wait);
            }
        });
        Self(shared)
    }

    /// Returns whether no job is under way, and the background children have been ended.
    pub fn is_at_rest(&self) -> bool {
        let state = self.state();
        state.under_way.is_empty() && state.idle.iter().all(|pooled| pooled.ends_at.is_none())
    }

    /// Returns a renderer for one job, which counts as under way until that is dropped. `interrupt`
    /// is polled while a request waits or runs.
    pub fn renderer(
        &self,
        priority: Priority,
        interrupt: impl Fn(Activity) -> Interrupt + Send + 'static,
    ) -> Renderer {
        self.state().under_way.push(priority);
        Renderer::new(PoolExecutor { pool: self.clone(), priority, interrupt: Box::new(interrupt) })
    }

    /// Returns whether any job but a study is under way.
    pub fn is_busy(&self) -> bool {
        self.state().under_way.iter().any(|&priority| priority != Priority::Study)
    }

    fn state(&self) -> MutexGuard<'_, PoolState> {
        self.0.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl PoolState {
    /// Ends the children whose time has come, and returns how long it is until the next one's may.
    fn end_idle_children(&mut self, now: Instant) -> Duration {
        for pooled in &mut self.idle {
            if pooled.ends_at.take_if(|at| *at <= now).is_some() {
                pooled.child.end();
                pooled.last = None;
            }
        }
        let next = self.idle.iter().filter_map(|pooled| pooled.ends_at).min();
        next.map_or(MAX_IDLE_TIME, |at| at - now)
    }

    /// Takes the best idle child for a request, or returns `None` if the request must wait.
    ///
    /// Folded pictures prefer their own child. After that a job prefers a child that has its
    /// program, and then the one meant for the least urgent jobs.
    fn lend(
        &mut self,
        priority: Priority,
        request: &Request,
        waited: Duration,
    ) -> Option<PooledChild> {
        // A job waits for every more urgent one that is not interactive.
        if self.under_way.iter().any(|other| (Priority::Visible..priority).contains(other)) {
            return None;
        }
        let preference = |pooled: &PooledChild| {
            let is_warm = pooled.last.as_ref().is_some_and(|(figure, method)| {
                (figure, *method) == (&request.draft.figure, request.method)
            });
            (priority == Priority::Visible && pooled.kind == priority, is_warm, pooled.kind)
        };
        let eligible = (0..self.idle.len()).filter(|&at| match (priority, self.idle[at].kind) {
            (Priority::Visible, Priority::Requested) => waited >= OWN_CHILD_PATIENCE,
            (Priority::Requested, Priority::Visible) | (Priority::Study, Priority::Requested) => {
                true
            }
            (_, kind) => kind == priority,
        });
        let best = eligible.max_by_key(|&at| preference(&self.idle[at]))?;
        Some(self.idle.swap_remove(best))
    }
}

impl PooledChild {
    fn prepare_for(&mut self, Request { draft, method, .. }: &Request) {
        let figure = &draft.figure;
        let is_same =
            |other: &Arc<Figure>| Arc::ptr_eq(other, figure) || is_same_outfit(other, figure);
        let is_last = self.last.as_ref().is_some_and(|(last, _)| is_same(last));
        let older = self.recent.len().saturating_sub(ALWAYS_RECENT);
        self.recent.extract_if(..older, |(_, used)| used.elapsed() >= IN_USE_TIME).for_each(drop);
        let was_recent = self.recent.extract_if(.., |(other, _)| is_same(other)).count() > 0;
        if !is_last && !was_recent && self.child.end_if_larger_than(MAX_CHILD_BYTES) {
            log::info!("A renderer has grown large, and is replaced.");
        }
        self.recent.push((figure.clone(), Instant::now()));
        self.last = Some((figure.clone(), *method));
    }
}

/// Returns whether two figures have the same name and parts, whatever has been edited in their files.
fn is_same_outfit(a: &Figure, b: &Figure) -> bool {
    a.name == b.name && a.outfit.added == b.outfit.added
}

impl Executor for PoolExecutor {
    fn answer(&mut self, request: Request) -> Result<Answer<Product>, Stop> {
        let asked = Instant::now();
        let mut pooled = loop {
            if (self.interrupt)(Activity::ReadingCode) != Interrupt::Continue {
                return Err(Stop::Cancelled);
            }
            let mut state = self.pool.state();
            match state.lend(self.priority, &request, asked.elapsed()) {
                Some(pooled) => break pooled,
                None => drop(self.pool.0.1.wait_timeout(state, POLL)),
            }
        };
        pooled.prepare_for(&request);
        let answer = pooled.child.answer_interruptibly(request, &self.interrupt);
        let in_background = pooled.kind != Priority::Interactive;
        pooled.ends_at = in_background.then(|| Instant::now() + MAX_IDLE_TIME);
        self.pool.state().idle.push(pooled);
        self.pool.0.1.notify_all();
        answer
    }
}

impl Drop for PoolExecutor {
    fn drop(&mut self) {
        let under_way = &mut self.pool.state().under_way;
        let own = under_way.iter().position(|&priority| priority == self.priority);
        own.map(|index| under_way.swap_remove(index));
        self.pool.0.1.notify_all();
    }
}

#[test]
fn a_job_waits_for_more_urgent_ones_but_never_for_interactive_ones() {
    let pool = Pool::new(&LaunchOptions::new("never started".into()));
    let draft = crate::draft::Draft::new(&Figure::empty("any").into(), &[].into());
    let request = Request { draft, method: Method::Live, job: crate::render::Job::BackEnds };
    let lend = |priority| {
        let lent = pool.state().lend(priority, &request, Duration::ZERO);
        lent.map(|lent| lent.kind != Priority::Interactive)
    };
    let start = |priority| pool.renderer(priority, |_| Interrupt::Continue);
    let (_drag, export) = (start(Priority::Interactive), start(Priority::Requested));
    assert_eq!(lend(Priority::Study), None);
    drop(export);
    let lent = [Priority::Study, Priority::Requested, Priority::Interactive].map(lend);
    assert_eq!(lent, [Some(true), Some(true), Some(false)]);
}

#[test]
fn only_background_children_are_ended_and_only_after_a_pause() {
    let pool = Pool::new(&LaunchOptions::new("never started".into()));
    for priority in CHILD_KINDS {
        // Each job has a figure of its own, or it would prefer the child of the job before.
        let figure = Figure::empty(&format!("{priority:?}"));
        let draft = crate::draft::Draft::new(&figure.into(), &[].into());
        // The child cannot start, but it is lent and returned all the same.
        let mut renderer = pool.renderer(priority, |_| Interrupt::Continue);
        assert!(renderer.measure(&draft, Method::Live, 0.0).is_err());
    }
    let kept_after = |pause| {
        let mut state = pool.state();
        state.end_idle_children(Instant::now() + pause);
        state.idle.sort_by_key(|it| it.kind);
        Vec::from_iter(state.idle.iter().filter(|it| it.last.is_some()).map(|it| it.kind))
    };
    assert_eq!(kept_after(Duration::ZERO), CHILD_KINDS);
    assert!(!pool.is_at_rest());
    assert_eq!(kept_after(MAX_IDLE_TIME), [Priority::Interactive]);
    assert!(pool.is_at_rest());
}
