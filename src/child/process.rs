//! One child process: how it is started and spoken to, and what its end means.

use std::io::{self, BufRead, BufReader, PipeWriter};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread::JoinHandle;
use std::time::Duration;

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use super::protocol::{self, Order, Reply};
use crate::diagnostic::{Diagnostic, Fallible, Logged};
use crate::draft::Figure;

/// How to start a child.
#[derive(Clone, Debug)]
pub struct Launch {
    pub program: PathBuf,
    /// Yields the processor to whatever the artist is waiting for.
    pub in_background: bool,
    pub without_shader_cache: bool,
}

impl Launch {
    pub fn of(program: PathBuf) -> Self {
        Self { program, in_background: false, without_shader_cache: false }
    }

    pub fn of_this_program() -> Self {
        // On Linux this link still leads to our own binary after an upgrade has replaced the file.
        let link = Some(PathBuf::from("/proc/self/exe"))
            .filter(|link| cfg!(target_os = "linux") && link.exists());
        Self::of(link.or_else(|| std::env::current_exe().ok()).unwrap_or_else(|| "maquette".into()))
    }
}

pub struct Running {
    process: Child,
    orders: Option<PipeWriter>,
    /// The last that it was sent.
    figure: Option<Arc<Figure>>,
    pub replies: Receiver<Reply>,
    last_words: Option<JoinHandle<String>>,
}

pub enum Death {
    /// Something else ended it, so the figure is not to blame.
    Killed(Diagnostic),
    Crashed(Diagnostic),
}

impl Running {
    pub fn start(launch: &Launch) -> Fallible<Self> {
        let mut command = Command::new(&launch.program);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::arg0(&mut command, "maquette");
        #[cfg(windows)]
        {
            const CREATE_NO_WINDOW: u32 = 0x0800_0000;
            const BELOW_NORMAL_PRIORITY_CLASS: u32 = 0x4000;
            let priority = if launch.in_background { BELOW_NORMAL_PRIORITY_CLASS } else { 0 };
            std::os::windows::process::CommandExt::creation_flags(
                &mut command,
                CREATE_NO_WINDOW | priority,
            );
        }
        command
            .arg(protocol::COMMAND)
            .args(launch.in_background.then_some(protocol::IN_BACKGROUND));
        if launch.without_shader_cache {
            command.env("MESA_SHADER_CACHE_DISABLE", "true").env("__GL_SHADER_DISK_CACHE", "0");
        }
        // A backtrace would bury the last words of a child that panics.
        command.env("RUST_BACKTRACE", "0");
        // glibc would give each compiling thread a heap of its own, and keep them all.
        command.env("MALLOC_ARENA_MAX", "2");
        let cannot_start = |cause: io::Error| {
            Diagnostic::error(format!(
                "The renderer {} cannot start: {cause}.",
                launch.program.display()
            ))
        };
        let (orders_to_read, orders) = io::pipe().map_err(cannot_start)?;
        let (mut output, replies_to_write) = io::pipe().map_err(cannot_start)?;
        // `protocol` says why these two are crossed.
        command.stdin(replies_to_write).stdout(orders_to_read).stderr(Stdio::piped());
        let mut process = command.spawn().map_err(cannot_start)?;
        let errors = process.stderr.take().expect("a stream that is piped");
        // With the usual 64 KiB, a large picture takes hundreds of trips through the scheduler.
        #[cfg(target_os = "linux")]
        rustix::pipe::fcntl_setpipe_size(&output, 1 << 20).or_log("enlarge the pipe");
        let (sender, replies) = mpsc::channel();
        std::thread::spawn(move || {
            while protocol::receive(&mut output).is_ok_and(|reply| sender.send(reply).is_ok()) {}
        });
        let last_words = std::thread::spawn(move || {
            let lines = BufReader::new(errors)
                .split(b'\n')
                .map_while(Result::ok)
                .map(|line| String::from_utf8_lossy(&line).trim_end().to_owned())
                .inspect(|line| log::info!("{line}"));
            lines
                .filter(|line| !line.is_empty() && !line.starts_with("note:"))
                .last()
                .unwrap_or_default()
        });
        Ok(Self {
            process,
            orders: Some(orders),
            figure: None,
            replies,
            last_words: Some(last_words),
        })
    }

    /// A child that cannot be written to has died, which its closed replies then tell.
    pub fn order(&mut self, order: &Order) {
        self.orders.as_mut().map(|orders| protocol::send(orders, order).or_log("reach a child"));
    }

    pub fn introduce(&mut self, figure: &Arc<Figure>) {
        if !self.figure.replace(figure.clone()).is_some_and(|known| Arc::ptr_eq(&known, figure)) {
            self.order(&Order::Know(figure.clone()));
        }
    }

    /// How long its threads have run for, in all.
    pub fn processor_time(&self) -> Option<Duration> {
        let (id, wanted) =
            (Pid::from_u32(self.process.id()), ProcessRefreshKind::nothing().with_cpu());
        let mut system = System::new().or_log("look at the renderer")?;
        system.refresh_processes_specifics(
            ProcessesToUpdate::Some(&[id]),
            false,
            wanted.without_tasks(),
        );
        Some(Duration::from_millis(system.process(id)?.accumulated_cpu_time()))
    }

    pub fn is_alive(&mut self) -> bool {
        matches!(self.process.try_wait(), Ok(None))
    }

    /// Call this once its replies have closed.
    pub fn death(mut self) -> Death {
        // One that has only fallen out of step is still running. Without orders, it ends itself.
        drop(self.orders.take());
        let status = self.process.wait().unwrap_or_default();
        if was_killed(status) {
            return Death::Killed(Diagnostic::error(format!(
                "Something outside Maquette keeps ending its renderer ({status}). The system may \
                 be out of memory."
            )));
        }
        let words = self.last_words.take().and_then(|words| words.join().ok()).unwrap_or_default();
        let words: String = words.chars().take(300).collect();
        Death::Crashed(Diagnostic::error(format!(
            "The shader compiler or the driver crashed on this figure ({status}). A very long \
             expression or a very large array can do that. {words}"
        )))
    }
}

#[cfg(unix)]
fn was_killed(status: ExitStatus) -> bool {
    use rustix::process::Signal;
    let sent = [Signal::KILL, Signal::TERM, Signal::INT, Signal::HUP].map(Signal::as_raw).map(Some);
    sent.contains(&std::os::unix::process::ExitStatusExt::signal(&status))
}

/// Task Manager and `taskkill` leave 1, and PowerShell -1. A crash leaves an exception's code.
#[cfg(not(unix))]
fn was_killed(status: ExitStatus) -> bool {
    matches!(status.code(), Some(1 | -1))
}

impl Drop for Running {
    fn drop(&mut self) {
        self.process.kill().or_log("end a child");
        self.process.wait().or_log("wait for a child");
    }
}
