//! Measures the CPU time and the memory of this process and its children, for the benchmark.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::diagnostic::Logged;

const SAMPLE_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub cpu_time: Duration,
    /// The resident memory. Libraries that the processes share are counted in each.
    pub bytes: u64,
}

/// Returns the sum over this process and its direct children.
pub fn with_children() -> Usage {
    let (own, mut usage) = (Pid::from_u32(std::process::id()), Usage::default());
    let Some(mut system) = System::new().or_log("look at the processes") else { return usage };
    // With tasks, Linux would list each thread as a child.
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_cpu().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::All, false, wanted);
    for (&id, process) in system.processes() {
        if id == own || process.parent() == Some(own) {
            usage.cpu_time += Duration::from_millis(process.accumulated_cpu_time());
            usage.bytes += process.memory();
        }
    }
    usage
}

/// Returns the result of `work`, and the most memory that was in use while it ran or at its end.
pub fn with_peak_bytes<T>(work: impl FnOnce() -> T) -> (T, u64) {
    let (working, ended) = mpsc::channel::<()>();
    let sampler = std::thread::spawn(move || {
        let goes_on = || ended.recv_timeout(SAMPLE_INTERVAL) == Err(RecvTimeoutError::Timeout);
        std::iter::from_fn(|| goes_on().then(|| with_children().bytes)).fold(0, u64::max)
    });
    let result = work();
    drop(working);
    (result, sampler.join().expect("sampling does not panic").max(with_children().bytes))
}
