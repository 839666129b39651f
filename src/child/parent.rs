//! The parent's side: starts the child when it is needed, and replaces it when it sticks or dies.

use std::sync::Arc;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use super::process::{Death, Launch, Running};
use super::protocol::{Order, Reply};
use super::silence::Silence;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::Figure;
use crate::gpu::{Activity, TRIES};
use crate::limits;
use crate::render::{Answer, Executor, Product, Request, Stop};

const POLL: Duration = Duration::from_millis(4);

enum Miss {
    Final(Stop),
    WorthAnotherTry(Diagnostic),
}

/// What the caller wants of the request in hand. It is asked every few milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interrupt {
    CarryOn,
    /// Stop after this slice, and keep the compiled programs.
    Cancel,
    /// Stop now, even in the middle of a compile, by ending the child.
    Kill,
}

pub struct ChildProcess {
    launch: Launch,
    child: Option<Running>,
    /// Whether Direct3D's compiler has crashed a child.
    prefers_vulkan: bool,
}

impl Executor for ChildProcess {
    fn answer(&mut self, request: Request) -> Result<Answer<Product>, Stop> {
        self.answer_unless(request, &|_| Interrupt::CarryOn)
    }
}

impl ChildProcess {
    pub fn new(launch: Launch) -> Self {
        Self { launch, child: None, prefers_vulkan: false }
    }

    pub fn answer_unless(
        &mut self,
        request: Request,
        interrupt: &dyn Fn(Activity) -> Interrupt,
    ) -> Result<Answer<Product>, Stop> {
        let (figure, values) = request.draft.into_parts();
        let order = Order::Do { values, method: request.method, job: request.job.into() };
        let mut tries = 1;
        loop {
            match self.try_once(&order, &figure, interrupt) {
                Ok(answer) => return Ok(answer),
                Err(Miss::WorthAnotherTry(error)) if tries < TRIES => log::warn!("{error}"),
                Err(Miss::WorthAnotherTry(error)) => return Err(error.into()),
                Err(Miss::Final(stop)) => return Err(stop),
            }
            tries += 1;
        }
    }

    fn start(&self) -> Fallible<Running> {
        let mut child = Running::start(&self.launch)?;
        if self.prefers_vulkan {
            child.order(&Order::PreferVulkan);
        }
        Ok(child)
    }

    /// After a crash. On Windows, one while compiling earns a try with the other API. If that
    /// crashes too, the fault is the figure's, and Direct3D goes first again.
    fn turns_to_vulkan(&mut self, activity: Activity) -> bool {
        if cfg!(windows) && matches!(activity, Activity::Compiling { .. }) {
            self.prefers_vulkan = !self.prefers_vulkan;
            return self.prefers_vulkan;
        }
        false
    }

    fn try_once(
        &mut self,
        order: &Order,
        figure: &Arc<Figure>,
        interrupt: &dyn Fn(Activity) -> Interrupt,
    ) -> Result<Answer<Product>, Miss> {
        let blamed = |error: Diagnostic| Miss::Final(error.or_at(&figure.main_source()).into());
        let alive = self.child.take().and_then(|mut child| child.is_alive().then_some(child));
        let started = alive.map_or_else(|| self.start(), Ok);
        let mut child = started.map_err(|error| Miss::Final(error.into()))?;
        child.introduce(figure);
        child.order(order);
        let (mut activity, mut silence, mut cancelled) =
            (Activity::ReadingCode, Silence::default(), false);
        loop {
            let waiting_since = Instant::now();
            match child.replies.recv_timeout(POLL) {
                Ok(Reply::Done(result)) => {
                    self.child = Some(child);
                    return result.map_err(Miss::Final);
                }
                Ok(Reply::Beat(next)) => (activity, silence) = (next, Silence::default()),
                Ok(Reply::DeviceLost(error)) => return Err(Miss::WorthAnotherTry(error)),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(match child.death() {
                        Death::Killed(error) => Miss::WorthAnotherTry(error),
                        Death::Crashed(error) if self.turns_to_vulkan(activity) => {
                            Miss::WorthAnotherTry(error.or_at(&figure.main_source()))
                        }
                        Death::Crashed(error) => blamed(error),
                    });
                }
                // The time for which a laptop has slept does not count.
                Err(RecvTimeoutError::Timeout) => {
                    let may_starve = self.launch.in_background && activity != Activity::Drawing;
                    silence.add(waiting_since.elapsed().min(100 * POLL), || {
                        may_starve.then(|| child.processor_time()).flatten()
                    })
                }
            }
            if let Some(error) = given_up(activity, silence.length()) {
                return Err(blamed(error));
            }
            match interrupt(activity) {
                Interrupt::Kill => return Err(Miss::Final(Stop::Cancelled)),
                Interrupt::Cancel if !cancelled => {
                    cancelled = true;
                    child.order(&Order::Cancel);
                }
                _ => {}
            }
        }
    }
}

/// What to say, if the child has been silent for too long.
fn given_up(activity: Activity, silence: Duration) -> Option<Diagnostic> {
    let is_usual_compile = activity == Activity::Compiling { is_enormous: false };
    let patience = if is_usual_compile { limits::COMPILE_PATIENCE } else { limits::PATIENCE };
    let seconds = patience.as_secs();
    (silence > patience).then(|| {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_compile_is_waited_for_and_is_never_blamed_on_a_loop() {
        let (minute, hour) = (Duration::from_secs(60), Duration::from_secs(3600));
        assert_eq!(given_up(Activity::Compiling { is_enormous: false }, minute), None);
        for (is_enormous, silence) in [(true, minute), (false, hour)] {
            let message = given_up(Activity::Compiling { is_enormous }, silence).unwrap().message;
            assert!(message.contains("still compiling") && !message.contains("loop"));
        }
    }
}
