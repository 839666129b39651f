//! Work that takes long enough to be done aside: it shows its progress, and stops when dropped.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::Priority;
use super::pool::Pool;
use crate::child::{Interrupt, Launch};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::Draft;
use crate::render::Renderer;
use crate::view::Settings;

/// A job that nobody wants any more is given this long to stop, and so leave its child warm.
const GRACE: Duration = Duration::from_millis(1500);

/// The pool, and the window to wake when there is news.
#[derive(Clone)]
pub struct Jobs {
    pub pool: Pool,
    pub window: egui::Context,
    /// The panics that the artist has not been told of yet.
    faults: Arc<Mutex<Vec<Diagnostic>>>,
}

pub struct Task<T> {
    result: Option<JoinHandle<T>>,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    percent: AtomicU32,
    dropped_at: OnceLock<Instant>,
    done: OnceLock<()>,
}

impl Jobs {
    pub fn new(launch: &Launch, window: &egui::Context) -> Self {
        Self { pool: Pool::new(launch), window: window.clone(), faults: Arc::default() }
    }

    /// Runs `work`. A panic in it becomes its error, and is also kept for [`Self::take_faults`], so that
    /// it is shown even where the job's own errors are not.
    pub fn catching_panics<T>(&self, work: impl FnOnce() -> T) -> Fallible<T> {
        catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
            let fault = Diagnostic::error(format!(
                "Something that Maquette was doing in the background stopped on a fault of its own: \
                 {}. Your work is safe. Please report this, with the log from the Help menu.",
                panic_message(&*panic).trim_end_matches('.')
            ));
            self.faults.lock().unwrap_or_else(PoisonError::into_inner).push(fault.clone());
            self.window.request_repaint();
            fault
        })
    }

    pub fn take_faults(&self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.faults.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// `work` gets a renderer, and a function to tell the share done.
    pub fn start<T: Send + 'static>(
        &self,
        priority: Priority,
        work: impl FnOnce(&mut Renderer, &dyn Fn(f32)) -> Fallible<T> + Send + 'static,
    ) -> Task<Fallible<T>> {
        let (shared, jobs) = (Arc::new(Shared::default()), self.clone());
        let (watched, told) = (shared.clone(), shared.clone());
        let mut renderer = self.pool.renderer(priority, move |_| match watched.dropped_at.get() {
            None => Interrupt::CarryOn,
            Some(since) if since.elapsed() < GRACE => Interrupt::Cancel,
            Some(_) => Interrupt::Kill,
        });
        let thread = std::thread::spawn(move || {
            let progress = |share: f32| {
                let percent = (share * 100.0) as u32;
                if told.percent.swap(percent, Relaxed) != percent {
                    // Each repaint costs a frame, so quick steps share one.
                    jobs.window.request_repaint_after(Duration::from_millis(700));
                }
            };
            let result = jobs.catching_panics(|| work(&mut renderer, &progress)).flatten();
            told.done.get_or_init(|| ());
            jobs.window.request_repaint();
            result
        });
        Task { result: Some(thread), shared }
    }
}

fn panic_message(panic: &(dyn Any + Send)) -> &str {
    let owned = panic.downcast_ref().map(String::as_str);
    owned.or_else(|| panic.downcast_ref().copied()).unwrap_or("no cause was given")
}

impl<T> Task<T> {
    pub fn percent(&self) -> u32 {
        self.shared.percent.load(Relaxed)
    }

    pub fn is_done(&self) -> bool {
        self.shared.done.get().is_some()
    }

    pub fn wait(mut self) -> T {
        let thread = self.result.take().expect("only `wait` takes the thread");
        thread.join().expect("a job catches its own panics")
    }

    /// Takes the result, and the task with it, once there is one.
    pub fn finish(task: &mut Option<Self>) -> Option<T> {
        task.take_if(|task| task.is_done()).map(Self::wait)
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.shared.dropped_at.get_or_init(Instant::now);
    }
}

/// The result of some long work on a figure, made again whenever that or its settings change.
pub struct Preview<T, Of = Draft> {
    wanted: Option<(Of, Settings)>,
    making: Option<Task<Fallible<T>>>,
    /// The newest result, which may be of an earlier draft.
    pub made: Option<Fallible<T>>,
    made_of: Option<(Of, Settings)>,
}

impl<T, Of> Default for Preview<T, Of> {
    fn default() -> Self {
        Self { wanted: None, making: None, made: None, made_of: None }
    }
}

type Making<T, Of> = fn(&mut Renderer, &Of, &Settings, &dyn Fn(f32)) -> Fallible<T>;

impl<T: Send + 'static, Of: Clone + PartialEq + Send + 'static> Preview<T, Of> {
    /// Starts the work, unless it is done or under way, or something is still being dragged.
    pub fn want(&mut self, jobs: &Jobs, subject: Of, settings: Settings, make: Making<T, Of>) {
        if let Some(result) = Task::finish(&mut self.making) {
            (self.made, self.made_of) = (Some(result), self.wanted.clone());
        }
        let before = self.wanted.replace((subject.clone(), settings.clone()));
        self.making.take_if(|_| before != self.wanted);
        if self.made_of != self.wanted
            && self.making.is_none()
            && jobs.window.dragged_id().is_none()
        {
            let work = move |renderer: &mut _, progress: &dyn Fn(f32)| {
                make(renderer, &subject, &settings, progress)
            };
            self.making = Some(jobs.start(Priority::Asked, work));
        }
    }

    pub fn percent(&self) -> Option<u32> {
        self.making.as_ref().map(Task::percent)
    }
}
