//! The parent's side, which starts the child when it is needed and replaces it if it hangs or dies.

use std::sync::Arc;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use super::process::{ExitCause, LaunchOptions, RunningChild};
use super::protocol::{ToChild, ToParent};
use super::silence::SilenceTimer;
use crate::diagnostic::Diagnostic;
use crate::draft::Figure;
use crate::gpu::{Activity, MAX_TRIES};
use crate::limits;
use crate::render::{Answer, Executor, Product, Request, Stop};

const POLL_INTERVAL: Duration = Duration::from_millis(4);

/// Why one try at a request gave no answer.
enum FailedTry {
    Final(Stop),
    Retryable(Diagnostic),
}

/// What the caller wants done with the current request. The caller is asked every few milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interrupt {
    Continue,
    /// Stops after the GPU's current batch of work, and keeps the child and its compiled programs.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    Cancel,
    /// Stops now, even in the middle of a compile, by ending the child.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    Kill,
}

/// An executor that hands each request to a child process.
pub struct ChildProcess {
    launch: LaunchOptions,
    child: Option<RunningChild>,
    /// Whether new children try Vulkan first, because Direct3D's compiler has crashed one.
    prefers_vulkan: bool,
}

impl Executor for ChildProcess {
    fn answer(&mut self, request: Request) -> Result<Answer<Product>, Stop> {
        self.answer_interruptibly(request, &|_| Interrupt::Continue)
    }
}

impl ChildProcess {
    pub fn new(launch: LaunchOptions) -> Self {
        Self { launch, child: None, prefers_vulkan: false }
    }

    /// Ends the child if it has more memory than this, and returns whether it did. The next request
    /// starts another.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn end_if_larger_than(&mut self, bytes: u64) -> bool {
        self.child.take_if(|child| child.memory_bytes().is_some_and(|used| used > bytes)).is_some()
    }

    /// Ends the child, if there is one. The next request starts another.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn end(&mut self) {
        self.child = None;
    }

    /// Answers the request, unless `interrupt` stops it first. `interrupt` is told what the child
    /// is doing.
    pub fn answer_interruptibly(
        &mut self,
        request: Request,
        interrupt: &dyn Fn(Activity) -> Interrupt,
    ) -> Result<Answer<Product>, Stop> {
        let (figure, values) = request.draft.into_parts();
        let message = ToChild::Run { values, method: request.method, job: request.job.into() };
        let mut tries = 1;
        loop {
            match self.try_once(&message, &figure, interrupt) {
                Ok(answer) => return Ok(answer),
                Err(FailedTry::Retryable(error)) if tries < MAX_TRIES => log::warn!("{error}"),
                Err(FailedTry::Retryable(error)) => return Err(error.into()),
                Err(FailedTry::Final(stop)) => return Err(stop),
            }
            tries += 1;
        }
    }

    /// Decides what follows a crash. On Windows, a crash while compiling earns a try with Vulkan.
    /// If that crashes too, the fault is the figure's, and Direct3D goes first again.
    fn should_retry_on_vulkan(&mut self, activity: Activity) -> bool {
        if cfg!(windows) && matches!(activity, Activity::Compiling { .. }) {
            self.prefers_vulkan = !self.prefers_vulkan;
            return self.prefers_vulkan;
        }
        false
    }

    /// Sends the request to the child, which is started if need be, and waits for its answer. The
    /// child is kept only if it answers.
    fn try_once(
        &mut self,
        message: &ToChild,
        figure: &Arc<Figure>,
        interrupt: &dyn Fn(Activity) -> Interrupt,
    ) -> Result<Answer<Product>, FailedTry> {
        let blame_figure =
            |error: Diagnostic| FailedTry::Final(error.or_at(&figure.main_source()).into());
        let alive = self.child.take().and_then(|mut child| child.is_alive().then_some(child));
        let started =
            alive.map_or_else(|| RunningChild::start(&self.launch, self.prefers_vulkan), Ok);
        let mut child = started.map_err(|error| FailedTry::Final(error.into()))?;
        child.set_figure(figure);
        child.send(message);
        let (mut activity, mut silence, mut cancelled) =
            (Activity::ReadingCode, SilenceTimer::default(), false);
        loop {
            let waiting_since = Instant::now();
            match child.replies.recv_timeout(POLL_INTERVAL) {
                Ok(ToParent::Done(result)) => {
                    self.child = Some(child);
                    return result.map_err(FailedTry::Final);
                }
                Ok(ToParent::Heartbeat(next)) => (activity, silence) = (next, Default::default()),
                Ok(ToParent::DeviceLost(error)) => return Err(FailedTry::Retryable(error)),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(match child.exit_cause() {
                        ExitCause::Killed(error) => FailedTry::Retryable(error),
                        ExitCause::Crashed(error) if self.should_retry_on_vulkan(activity) => {
                            FailedTry::Retryable(error.or_at(&figure.main_source()))
                        }
                        ExitCause::Crashed(error) => blame_figure(error),
                    });
                }
                // Each wait is capped, so that the time for which a laptop slept does not count.
                Err(RecvTimeoutError::Timeout) => {
                    let may_starve = self.launch.in_background && activity != Activity::Drawing;
                    silence.add(waiting_since.elapsed().min(100 * POLL_INTERVAL), || {
                        may_starve.then(|| child.cpu_time()).flatten()
                    })
                }
            }
            if let Some(error) = timeout_error(activity, silence.length()) {
                return Err(blame_figure(error));
            }
            match interrupt(activity) {
                Interrupt::Kill => return Err(FailedTry::Final(Stop::Cancelled)),
                Interrupt::Cancel if !cancelled => {
                    cancelled = true;
                    child.send(&ToChild::Cancel);
                }
                _ => {}
            }
        }
    }
}

/// Returns the error to report if the child has been silent for too long.
fn timeout_error(activity: Activity, silence: Duration) -> Option<Diagnostic> {
    let is_usual_compile = activity == Activity::Compiling { is_enormous: false };
    let timeout = if is_usual_compile { limits::COMPILE_TIMEOUT } else { limits::WORK_TIMEOUT };
    let seconds = timeout.as_secs();
    (silence > timeout).then(|| {
        Diagnostic::error(match activity {
            Activity::ReadingCode => format!(
                "Reading this figure's code was given up after {seconds} s. Look for a very long \
                 expression."
            ),
            Activity::Compiling { .. } => format!(
                "The graphics driver was still compiling this figure after {seconds} s. It copies \
                 a function into each of its callers, so look for a very long expression, or for \
                 many calls of a large function."
            ),
            Activity::Drawing => format!(
                "The graphics driver gave no answer for {seconds} s. This figure may be too heavy \
                 for it."
            ),
        })
    })
}

#[test]
fn a_slow_compile_is_waited_for_and_is_never_blamed_on_a_loop() {
    let (minute, hour) = (Duration::from_secs(60), Duration::from_secs(3600));
    assert_eq!(timeout_error(Activity::Compiling { is_enormous: false }, minute), None);
    for (is_enormous, silence) in [(true, minute), (false, hour)] {
        let message = timeout_error(Activity::Compiling { is_enormous }, silence).unwrap().message;
        assert!(message.contains("still compiling") && !message.contains("loop"));
    }
}
