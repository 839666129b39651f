//! The child's side: answers requests one at a time, with a beat between slices of work.

use std::cell::Cell;
use std::fs::File;
use std::io;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use super::protocol::{self, Order, Reply};
use crate::diagnostic::Logged;
use crate::draft::{Draft, Figure};
use crate::gpu::{Activity, InProcess, STACK_BYTES};
use crate::render::{Request, Stop};

const BEAT: Duration = Duration::from_millis(200);

static CANCELLED: AtomicBool = AtomicBool::new(false);
static PREFERS_VULKAN: AtomicBool = AtomicBool::new(false);

pub fn serve(in_background: bool) -> ExitCode {
    // On Windows the parent sets the priority, as it starts the child.
    if in_background {
        #[cfg(unix)]
        rustix::process::nice(12).or_log("lower the priority");
    }
    // `protocol` says why these two are crossed.
    let streams = file_of(io::stdout()).and_then(|orders| Ok((orders, file_of(io::stdin())?)));
    let Some((mut orders, replies)) = streams.or_log("reach the parent") else {
        return ExitCode::from(3);
    };
    let (sender, requests) = mpsc::channel();
    let work = move || {
        // After a panic nothing here can be trusted. The parent reports it, and starts afresh.
        if std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(&requests, &replies)))
            .is_err()
        {
            std::process::abort();
        }
    };
    if std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work).or_log("start").is_none() {
        return ExitCode::from(3);
    }
    let mut figure = Arc::new(Figure::bare(""));
    while let Ok(order) = protocol::receive(&mut orders) {
        CANCELLED.store(matches!(order, Order::Cancel), Relaxed);
        match order {
            Order::Know(next) => figure = next,
            Order::Do { values, method, job } => {
                let draft = Draft::from_parts(figure.clone(), values);
                sender.send(Request { draft, method, job: *job }).or_log("pass on a request");
            }
            Order::Cancel => {}
            Order::PreferVulkan => PREFERS_VULKAN.store(true, Relaxed),
        }
    }
    // The orders end when the parent goes, however it goes.
    end_now()
}

/// An orderly exit would wait for the driver, which may be stuck.
fn end_now() -> ! {
    #[cfg(unix)]
    rustix::process::kill_process(rustix::process::getpid(), rustix::process::Signal::KILL)
        .or_log("end");
    std::process::exit(1)
}

fn work(requests: &Receiver<Request>, replies: &File) {
    let reply = |reply: &Reply| protocol::send(&mut &*replies, reply).unwrap_or_else(|_| end_now());
    let mut engine = InProcess::default();
    for request in requests {
        if PREFERS_VULKAN.swap(false, Relaxed) {
            engine.prefer_vulkan();
        }
        let last_beat = Cell::new((Instant::now(), Activity::ReadingCode));
        let result = engine.answer_in_slices(&request, &|activity| {
            let (told_at, told) = last_beat.get();
            if let Some(activity) =
                activity.filter(|&next| told_at.elapsed() > BEAT || told != next)
            {
                last_beat.set((Instant::now(), activity));
                reply(&Reply::Beat(activity));
            }
            if CANCELLED.load(Relaxed) { Err(Stop::Cancelled) } else { Ok(()) }
        });
        reply(&match result {
            Err(Stop::Failed(error)) if engine.has_lost_its_device() => Reply::DeviceLost(error),
            result => Reply::Done(result.into()),
        });
    }
}

#[cfg(unix)]
fn file_of(stream: impl std::os::fd::AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

#[cfg(windows)]
fn file_of(stream: impl std::os::windows::io::AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}
