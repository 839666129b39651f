//! One child process: starting it, sending it messages, and finding out why it ended.

use std::io::{self, BufRead, BufReader, PipeWriter};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread::JoinHandle;
use std::time::Duration;

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use super::protocol::{self, ToChild, ToParent};
use crate::diagnostic::{Diagnostic, Fallible, Logged};
use crate::draft::Figure;

/// How to start a child.
#[derive(Clone, Debug)]
pub struct LaunchOptions {
    pub program: PathBuf,
    /// Whether the child runs at low priority, and so yields to what the artist is waiting for.
    pub in_background: bool,
    /// Whether the driver's shader cache is turned off, so that compiling can be timed.
    pub without_shader_cache: bool,
}

impl LaunchOptions {
    pub fn new(program: PathBuf) -> Self {
        Self { program, in_background: false, without_shader_cache: false }
    }

    /// Returns the options that start the running binary again.
    pub fn for_this_program() -> Self {
        // On Linux this link still leads to our own binary after an upgrade has replaced the file.
        let link = Some(PathBuf::from("/proc/self/exe"))
            .filter(|link| cfg!(target_os = "linux") && link.exists());
        Self::new(
            link.or_else(|| std::env::current_exe().ok()).unwrap_or_else(|| "maquette".into()),
        )
    }
}

/// A child that has been started. Dropping this ends it.
pub struct RunningChild {
    process: Child,
    to_child: Option<PipeWriter>,
    /// The last figure that the child was sent.
    figure: Option<Arc<Figure>>,
    pub replies: Receiver<ToParent>,
    /// The thread that logs the child's standard error, and returns the last line of it.
    last_error_line: Option<JoinHandle<String>>,
}

/// Why a child ended without answering.
pub enum ExitCause {
    /// Something else ended the child, so the figure is not to blame.
    Killed(Diagnostic),
    Crashed(Diagnostic),
}

impl RunningChild {
    pub fn start(launch: &LaunchOptions, prefers_vulkan: bool) -> Fallible<Self> {
        let mut command = Command::new(&launch.program);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::arg0(&mut command, "maquette");
        #[cfg(windows)]
        {
            const CREATE_NO_WINDOW: u32 = 0x0800_0000;
            const BELOW_NORMAL_PRIORITY_CLASS: u32 = 0x4000;
            let priority = if launch.in_background { BELOW_NORMAL_PRIORITY_CLASS } else { 0 };
            let flags = CREATE_NO_WINDOW | priority;
            std::os::windows::process::CommandExt::creation_flags(&mut command, flags);
        }
        command.arg(protocol::COMMAND).args(prefers_vulkan.then_some(protocol::PREFER_VULKAN));
        command.args(launch.in_background.then_some(protocol::IN_BACKGROUND));
        if launch.without_shader_cache {
            command.env("MESA_SHADER_CACHE_DISABLE", "true").env("__GL_SHADER_DISK_CACHE", "0");
        }
        // A backtrace would follow a panic's message, which must be the last line.
        command.env("RUST_BACKTRACE", "0");
        let program = launch.program.display();
        let cannot_start =
            |cause| Diagnostic::error(format!("The renderer {program} cannot start: {cause}."));
        let (child_reads, to_child) = io::pipe().map_err(cannot_start)?;
        let (mut from_child, child_writes) = io::pipe().map_err(cannot_start)?;
        // The two streams are swapped on purpose, and `protocol` says why.
        command.stdin(child_writes).stdout(child_reads).stderr(Stdio::piped());
        let mut process = command.spawn().map_err(cannot_start)?;
        let errors = process.stderr.take().expect("a stream that is piped");
        // With the usual 64 KiB, a large picture takes hundreds of trips through the scheduler.
        #[cfg(target_os = "linux")]
        rustix::pipe::fcntl_setpipe_size(&from_child, 1 << 20).or_log("enlarge the pipe");
        let (sender, replies) = mpsc::channel();
        std::thread::spawn(move || {
            while protocol::receive(&mut from_child).is_ok_and(|it| sender.send(it).is_ok()) {}
        });
        let last_error_line = std::thread::spawn(move || {
            let lines = BufReader::new(errors)
                .split(b'\n')
                .map_while(Result::ok)
                .map(|line| String::from_utf8_lossy(&line).trim_end().to_owned())
                .inspect(|line| log::info!("{line}"));
            let messages = lines.filter(|line| !line.is_empty() && !line.starts_with("note:"));
            messages.last().unwrap_or_default()
        });
        let (to_child, last_error_line) = (Some(to_child), Some(last_error_line));
        Ok(Self { process, to_child, figure: None, replies, last_error_line })
    }

    /// Sends a message. If that fails the child has died, and `replies` then closes to say so.
    pub fn send(&mut self, message: &ToChild) {
        self.to_child.as_mut().map(|pipe| protocol::send(pipe, message).or_log("reach a child"));
    }

    /// Sends the figure, unless it is the one that the child has.
    pub fn set_figure(&mut self, figure: &Arc<Figure>) {
        if !self.figure.replace(figure.clone()).is_some_and(|known| Arc::ptr_eq(&known, figure)) {
            self.send(&ToChild::SetFigure(figure.clone()));
        }
    }

    /// Returns the CPU time that all the child's threads have used.
    pub fn cpu_time(&self) -> Option<Duration> {
        self.inspect(|process| Duration::from_millis(process.accumulated_cpu_time()))
    }

    /// Returns the child's resident memory.
    pub fn memory_bytes(&self) -> Option<u64> {
        self.inspect(sysinfo::Process::memory)
    }

    fn inspect<T>(&self, read: impl Fn(&sysinfo::Process) -> T) -> Option<T> {
        let id = Pid::from_u32(self.process.id());
        let wanted = ProcessRefreshKind::nothing().with_cpu().with_memory().without_tasks();
        let mut system = System::new().or_log("look at the renderer")?;
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, wanted);
        system.process(id).map(read)
    }

    pub fn is_alive(&mut self) -> bool {
        matches!(self.process.try_wait(), Ok(None))
    }

    /// Waits for the child to end, and says why it did. Call this once `replies` has closed.
    pub fn exit_cause(mut self) -> ExitCause {
        // A child whose stream was only damaged is still running. It ends when this pipe closes.
        drop(self.to_child.take());
        let status = self.process.wait().unwrap_or_default();
        if was_killed(status) {
            return ExitCause::Killed(Diagnostic::error(format!(
                "Something outside Maquette keeps ending its renderer ({status}). The system may \
                 be out of memory."
            )));
        }
        let line = self.last_error_line.take().and_then(|thread| thread.join().ok());
        let line: String = line.unwrap_or_default().chars().take(300).collect();
        ExitCause::Crashed(Diagnostic::error(format!(
            "The shader compiler or the driver crashed on this figure ({status}). A very long \
             expression or a very large array can do that. {line}"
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

impl Drop for RunningChild {
    fn drop(&mut self) {
        self.process.kill().or_log("end a child");
        self.process.wait().or_log("wait for a child");
    }
}
