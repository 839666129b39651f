//! The child's side. One thread reads messages, so that a cancellation is seen at once, and another
//! answers the requests one at a time.

use std::cell::Cell;
use std::fs::File;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use super::protocol::{self, ToChild, ToParent};
use crate::diagnostic::Logged;
use crate::draft::{Draft, Figure};
use crate::gpu::{Activity, InProcess, STACK_BYTES};
use crate::render::{Request, Stop};

/// Heartbeats are at least this far apart, unless the activity changes.
const HEARTBEAT_INTERVAL: Duration = Duration::from_millis(200);
/// A request that takes longer, such as one that compiles, may have freed much memory.
const LONG_REQUEST_TIME: Duration = Duration::from_millis(300);

/// Whether the parent's latest message was a cancellation.
static CANCELLED: AtomicBool = AtomicBool::new(false);

/// Runs this process as a child, until the parent goes.
pub fn serve(in_background: bool) -> ExitCode {
    // On Windows the parent sets the priority, as it starts the child.
    if in_background {
        #[cfg(unix)]
        rustix::process::nice(12).or_log("lower the priority");
    }
    // The two streams are swapped on purpose, and `protocol` says why.
    let streams = as_file(io::stdout()).and_then(|input| Ok((input, as_file(io::stdin())?)));
    let Some((mut from_parent, replies)) = streams.or_log("reach the parent") else {
        return ExitCode::from(3);
    };
    let (sender, requests) = mpsc::channel();
    let work = move || {
        // After a panic nothing here can be trusted. The parent reports it, and starts afresh.
        let answer = AssertUnwindSafe(|| answer_all(&requests, &replies));
        catch_unwind(answer).unwrap_or_else(|_| std::process::abort());
    };
    if std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work).or_log("start").is_none() {
        return ExitCode::from(3);
    }
    let mut figure = Arc::new(Figure::empty(""));
    while let Ok(message) = protocol::receive(&mut from_parent) {
        CANCELLED.store(matches!(message, ToChild::Cancel), Relaxed);
        match message {
            ToChild::SetFigure(next) => figure = next,
            ToChild::Run { values, method, job } => {
                let draft = Draft::from_parts(figure.clone(), values);
                sender.send(Request { draft, method, job: *job }).or_log("pass on a request");
            }
            ToChild::Cancel => {}
        }
    }
    // The pipe closes when the parent ends, however it ends, so a child never outlives it.
    end_now()
}

/// Ends the process at once. An orderly exit would wait for the driver, which may be stuck.
fn end_now() -> ! {
    #[cfg(unix)]
    rustix::process::kill_process(rustix::process::getpid(), rustix::process::Signal::KILL)
        .or_log("end");
    std::process::exit(1)
}

/// Answers each request in turn, and sends heartbeats while it works.
fn answer_all(requests: &Receiver<Request>, replies: &File) {
    let reply =
        |reply: &ToParent| protocol::send(&mut &*replies, reply).unwrap_or_else(|_| end_now());
    let mut executor = InProcess::default();
    if std::env::args_os().any(|argument| argument == protocol::PREFER_VULKAN) {
        executor.prefer_vulkan();
    }
    for request in requests {
        let started = Instant::now();
        let last_heartbeat = Cell::new((started, Activity::ReadingCode));
        let result = executor.answer_with_progress(&request, &|activity| {
            let (sent_at, sent) = last_heartbeat.get();
            let is_due = |next: &Activity| sent_at.elapsed() > HEARTBEAT_INTERVAL || sent != *next;
            if let Some(activity) = activity.filter(is_due) {
                last_heartbeat.set((Instant::now(), activity));
                reply(&ToParent::Heartbeat(activity));
            }
            if CANCELLED.load(Relaxed) { Err(Stop::Cancelled) } else { Ok(()) }
        });
        reply(&match result {
            Err(Stop::Failed(error)) if executor.has_lost_device() => ToParent::DeviceLost(error),
            result => ToParent::Done(result.into()),
        });
        // The allocator gives memory back only while it is in use, and a child may now idle for hours.
        if started.elapsed() > LONG_REQUEST_TIME {
            mimalloc::collect(true);
        }
    }
}

#[cfg(unix)]
fn as_file(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

#[cfg(windows)]
fn as_file(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}
