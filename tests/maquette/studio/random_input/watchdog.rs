//! Ends the process when any thread panics or a gesture never returns, and says what led there.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// This only tells a hang from a slow machine; it measures nothing.
const LONGEST_SILENCE: Duration = Duration::from_secs(100);
const MOST_GESTURES_KEPT: usize = 25;

struct Trail {
    stage: String,
    gestures: VecDeque<String>,
    noted_at: Option<Instant>,
}

static TRAIL: Mutex<Trail> =
    Mutex::new(Trail { stage: String::new(), gestures: VecDeque::new(), noted_at: None });

fn trail() -> std::sync::MutexGuard<'static, Trail> {
    TRAIL.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Names the seed and the page or dialog that the next gestures belong to.
pub fn begin(stage: String) {
    let mut trail = trail();
    (trail.stage, trail.noted_at) = (stage, Some(Instant::now()));
}

pub fn note(gesture: String) {
    let mut trail = trail();
    if trail.gestures.len() == MOST_GESTURES_KEPT {
        trail.gestures.pop_front();
    }
    trail.gestures.push_back(gesture);
    trail.noted_at = Some(Instant::now());
}

fn fail(cause: &str) -> ! {
    let Trail { stage, gestures, .. } = &mut *trail();
    eprintln!("{stage}: {cause} after these gestures:\n{}", gestures.make_contiguous().join("\n"));
    std::process::exit(1)
}

pub fn start() {
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report_panic(panic);
        fail("a thread panicked");
    }));
    std::thread::spawn(|| {
        while trail().noted_at.is_none_or(|at| at.elapsed() < LONGEST_SILENCE) {
            std::thread::sleep(Duration::from_secs(1));
        }
        fail("the studio hung");
    });
}
