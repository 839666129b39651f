//! Starts jobs on their own threads, and lets the window poll, await or cancel them.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, mpsc};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::Priority;
use super::pool::Pool;
use crate::child::{Interrupt, LaunchOptions};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::render::Renderer;

/// A cancelled job has this long to stop. Then its child is killed, and loses its compiled
/// programs.
const GRACE: Duration = Duration::from_millis(1500);

/// What every job needs: the pool, and the window to wake when it has something to show.
#[derive(Clone)]
pub struct Jobs {
    pub pool: Pool,
    pub window: egui::Context,
    /// The panics that the artist has not been told of yet.
    panics: Arc<Mutex<Vec<Diagnostic>>>,
}

/// A handle to a running job. Dropping it cancels the job.
pub struct Task<T> {
    thread: Option<JoinHandle<T>>,
    state: Arc<TaskState>,
}

/// What a job's thread and its [`Task`] both see.
#[derive(Default)]
struct TaskState {
    percent: AtomicU32,
    dropped_at: OnceLock<Instant>,
    done: OnceLock<()>,
}

impl Jobs {
    pub fn new(launch: &LaunchOptions, window: &egui::Context) -> Self {
        Self { pool: Pool::new(launch), window: window.clone(), panics: Arc::default() }
    }

    /// Runs `work`. A panic in it becomes its error, and is also kept for [`Self::take_panics`], so
    /// that it is shown even where the job's own errors are not.
    pub fn catching_panics<T>(&self, work: impl FnOnce() -> T) -> Fallible<T> {
        catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
            let fault = Diagnostic::error(format!(
                "Something that Maquette was doing in the background stopped on a fault of its own: \
                 {}. Your work is safe. Please report this, with the log from the Help menu.",
                panic_message(&*panic).unwrap_or("no cause was given").trim_end_matches('.')
            ));
            self.panics.lock().unwrap_or_else(PoisonError::into_inner).push(fault.clone());
            self.window.request_repaint();
            fault
        })
    }

    pub fn take_panics(&self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.panics.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Makes a channel for a job's partial results. The function sends one and wakes the window. It
    /// does nothing once the receiver is gone, which means that the job has been cancelled.
    pub fn channel<T: Send>(&self) -> (impl Fn(T) + Send + use<T>, mpsc::Receiver<T>) {
        let ((sender, receiver), window) = (mpsc::channel(), self.window.clone());
        (move |update| sender.send(update).map_or((), |()| window.request_repaint()), receiver)
    }

    /// Starts a job. `work` gets a renderer, and a function to call with its progress, from 0 to 1.
    pub fn start<T: Send + 'static>(
        &self,
        priority: Priority,
        work: impl FnOnce(&mut Renderer, &dyn Fn(f32)) -> Fallible<T> + Send + 'static,
    ) -> Task<Fallible<T>> {
        let (state, jobs) = (Arc::new(TaskState::default()), self.clone());
        let (polled, reported) = (state.clone(), state.clone());
        let mut renderer = self.pool.renderer(priority, move |_| match polled.dropped_at.get() {
            None => Interrupt::Continue,
            Some(since) if since.elapsed() < GRACE => Interrupt::Cancel,
            Some(_) => Interrupt::Kill,
        });
        let thread = std::thread::spawn(move || {
            let progress = |share: f32| {
                let percent = (share * 100.0) as u32;
                if reported.percent.swap(percent, Relaxed) != percent {
                    // Each repaint costs a frame, so quick steps share one.
                    jobs.window.request_repaint_after(Duration::from_millis(700));
                }
            };
            let result = jobs.catching_panics(|| work(&mut renderer, &progress)).flatten();
            reported.done.get_or_init(|| ());
            jobs.window.request_repaint();
            result
        });
        Task { thread: Some(thread), state }
    }
}

/// Returns the message that a panic was raised with.
pub fn panic_message(panic: &(dyn Any + Send)) -> Option<&str> {
    panic.downcast_ref().map(String::as_str).or_else(|| panic.downcast_ref().copied())
}

impl<T> Task<T> {
    pub fn percent(&self) -> u32 {
        self.state.percent.load(Relaxed)
    }

    pub fn is_done(&self) -> bool {
        self.state.done.get().is_some()
    }

    pub fn wait(mut self) -> T {
        let thread = self.thread.take().expect("only `wait` takes the thread");
        thread.join().expect("a job catches its own panics")
    }

    /// If the task is done, removes it from the option and returns its result.
    pub fn finish(task: &mut Option<Self>) -> Option<T> {
        task.take_if(|task| task.is_done()).map(Self::wait)
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.state.dropped_at.get_or_init(Instant::now);
    }
}
