//! The parent's side: starts the child when it is needed, and replaces it when it sticks or dies.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::protocol::{self, Answer, Job, Order, Product, Reply, Request, Stop};
use super::{Method, Plots, Sampling, Shot, Spot, worker};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::Draft;
use crate::limits;
use crate::picture::{self, Picture};
use crate::program::{GlyphCanvas, Language, Stroke};
use crate::view::Measure;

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
        // This link still leads to our own binary after an upgrade has replaced the file.
        let link = Some(PathBuf::from("/proc/self/exe")).filter(|link| link.exists());
        Self::of(link.or_else(|| std::env::current_exe().ok()).unwrap_or_else(|| "maquette".into()))
    }

    pub fn in_background(&self) -> Self {
        Self { in_background: true, ..self.clone() }
    }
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

pub struct Renderer {
    launch: Launch,
    child: Option<Running>,
    requests: u64,
    programs: u32,
    kernels: u32,
    interrupt: Box<dyn Fn() -> Interrupt + Send>,
}

struct Running {
    process: Child,
    orders: ChildStdin,
    replies: Receiver<Reply>,
    last_words: Option<JoinHandle<String>>,
}

impl Renderer {
    pub fn new(launch: Launch) -> Self {
        Self::interruptible(launch, || Interrupt::CarryOn)
    }

    pub fn interruptible(
        launch: Launch,
        interrupt: impl Fn() -> Interrupt + Send + 'static,
    ) -> Self {
        Self {
            launch,
            child: None,
            requests: 0,
            programs: 0,
            kernels: 0,
            interrupt: Box::new(interrupt),
        }
    }

    /// The folded figure as a shader that compiles alone. This needs no graphics adapter.
    pub fn listing(
        &mut self,
        draft: &Draft,
        phase: f32,
        language: Language,
    ) -> Result<Answer<String>, Stop> {
        match self.ask(draft, Method::Folded, Job::Listing { phase, language })? {
            Answer { product: Product::Listing(product), report } => Ok(Answer { product, report }),
            _ => Err(out_of_step()),
        }
    }

    pub fn measure(
        &mut self,
        draft: &Draft,
        method: Method,
        phase: f32,
    ) -> Result<Answer<Measure>, Stop> {
        match self.ask(draft, method, Job::Measure { phase })? {
            Answer { product: Product::Measure(product), report } => Ok(Answer { product, report }),
            _ => Err(out_of_step()),
        }
    }

    /// The field at each point.
    pub fn probe(
        &mut self,
        draft: &Draft,
        method: Method,
        phase: f32,
        points_m: Vec<glam::Vec3>,
    ) -> Result<Answer<Vec<f32>>, Stop> {
        match self.ask(draft, method, Job::Probe { phase, points_m })? {
            Answer { product: Product::Distances(product), report } => {
                Ok(Answer { product, report })
            }
            _ => Err(out_of_step()),
        }
    }

    pub fn draw(
        &mut self,
        draft: &Draft,
        method: Method,
        shot: &Shot,
    ) -> Result<Answer<Picture>, Stop> {
        self.picture(draft, method, shot, None)
    }

    /// Moves each spot onto the skin, and fills in what is there.
    pub fn inspect(
        &mut self,
        draft: &Draft,
        method: Method,
        phase: f32,
        spots: &[Spot],
    ) -> Result<Vec<Spot>, Stop> {
        let spots = bytemuck::cast_slice::<_, u8>(spots).to_vec().into();
        match self.ask(draft, method, Job::Inspect { phase, spots })?.product {
            Product::Bytes(bytes) => Ok(bytemuck::pod_collect_to_vec(&bytes)),
            _ => Err(out_of_step()),
        }
    }

    /// The palette indexes of each plot of a ground, one after another.
    pub fn land(&mut self, ground: &Draft, plots: Plots) -> Result<Vec<u8>, Stop> {
        match self.ask(ground, Method::Folded, Job::Land(plots))?.product {
            Product::Bytes(bytes) => Ok(bytes.into_vec()),
            _ => Err(out_of_step()),
        }
    }

    pub fn sample(
        &mut self,
        draft: &Draft,
        method: Method,
        shot: &Shot,
        sampling: Sampling,
    ) -> Result<Picture, Stop> {
        Ok(self.picture(draft, method, shot, Some(sampling))?.product)
    }

    pub fn glyph(
        &mut self,
        draft: &Draft,
        method: Method,
        canvas: GlyphCanvas,
    ) -> Result<Answer<Vec<Stroke>>, Stop> {
        match self.ask(draft, method, Job::Glyph(canvas))? {
            Answer { product: Product::Strokes(product), report } => Ok(Answer { product, report }),
            _ => Err(out_of_step()),
        }
    }

    /// How many programs the children have compiled.
    pub fn programs(&self) -> u32 {
        self.programs
    }

    /// How many of the figures' kernels the driver has compiled.
    pub fn kernels(&self) -> u32 {
        self.kernels
    }

    fn picture(
        &mut self,
        draft: &Draft,
        method: Method,
        shot: &Shot,
        sampling: Option<Sampling>,
    ) -> Result<Answer<Picture>, Stop> {
        picture::check_size(shot.size_px)?;
        match self.ask(draft, method, Job::Draw(*shot, sampling))? {
            Answer { product: Product::Picture(product), report } => Ok(Answer { product, report }),
            _ => Err(out_of_step()),
        }
    }

    fn ask(&mut self, draft: &Draft, method: Method, job: Job) -> Result<Answer<Product>, Stop> {
        self.requests += 1;
        let number = self.requests;
        // A child that something else has ended since the last request is not this draft's fault.
        let alive = self
            .child
            .take()
            .and_then(|mut child| matches!(child.process.try_wait(), Ok(None)).then_some(child));
        let mut child = alive.map_or_else(|| Running::start(&self.launch), Ok)?;
        child.order(&Order::Do(Box::new(Request { number, draft: draft.clone(), method, job })));
        let mut heard = Instant::now();
        let mut cancelled = false;
        loop {
            match child.replies.recv_timeout(Duration::from_millis(4)) {
                Ok(Reply::Done { number: answered, result }) if answered == number => {
                    self.child = Some(child);
                    if let Ok(Answer { report, .. }) = &*result {
                        self.programs += u32::from(report.new_program);
                        self.kernels += report.kernels_compiled;
                    }
                    return *result;
                }
                Ok(_) => heard = Instant::now(),
                Err(RecvTimeoutError::Disconnected) => return Err(child.obituary(draft).into()),
                Err(RecvTimeoutError::Timeout) if heard.elapsed() > limits::PATIENCE => {
                    return Err(Stop::Failed(draft.figure.main_source().error(format!(
                        "The shader was stopped after {} s without a result. Look for a loop that \
                         never ends, or for a very long expression.",
                        limits::PATIENCE.as_secs()
                    ))));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
            match (self.interrupt)() {
                Interrupt::Kill => return Err(Stop::Cancelled),
                Interrupt::Cancel if !cancelled => {
                    cancelled = true;
                    child.order(&Order::Cancel(number));
                }
                _ => {}
            }
        }
    }
}

fn out_of_step() -> Stop {
    Diagnostic::error("The renderer answered a different question. Start Maquette again.").into()
}

impl Running {
    fn start(launch: &Launch) -> Fallible<Self> {
        let mut command = Command::new(&launch.program);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::arg0(&mut command, "maquette");
        command.arg(worker::COMMAND).args(launch.in_background.then_some(worker::IN_BACKGROUND));
        if launch.without_shader_cache {
            command.env("MESA_SHADER_CACHE_DISABLE", "true").env("__GL_SHADER_DISK_CACHE", "0");
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = command.spawn().map_err(|cause| {
            Diagnostic::error(format!(
                "The renderer {} cannot start: {cause}.",
                launch.program.display()
            ))
        })?;
        let (Some(orders), Some(mut output), Some(errors)) =
            (process.stdin.take(), process.stdout.take(), process.stderr.take())
        else {
            unreachable!("all three streams are piped");
        };
        // With the usual 64 KiB, a large picture takes hundreds of trips through the scheduler.
        #[cfg(target_os = "linux")]
        rustix::pipe::fcntl_setpipe_size(&output, 1 << 20).ok();
        let (sender, replies) = mpsc::channel();
        std::thread::spawn(move || {
            while protocol::receive(&mut output).is_ok_and(|reply| sender.send(reply).is_ok()) {}
        });
        let last_words = std::thread::spawn(move || {
            let lines = BufReader::new(errors).lines().map_while(Result::ok);
            lines
                .filter(|line| !line.is_empty() && !line.starts_with("note:"))
                .last()
                .unwrap_or_default()
        });
        Ok(Self { process, orders, replies, last_words: Some(last_words) })
    }

    /// A child that cannot be written to has died, which its closed replies then tell.
    fn order(&mut self, order: &Order) {
        protocol::send(&mut self.orders, order).ok();
    }

    fn obituary(mut self, draft: &Draft) -> Diagnostic {
        self.process.kill().ok();
        let status = self.process.wait().map(|status| status.to_string()).unwrap_or_default();
        let words = self.last_words.take().and_then(|words| words.join().ok()).unwrap_or_default();
        let words: String = words.chars().take(300).collect();
        draft.figure.main_source().error(format!(
            "The shader compiler or the driver crashed on this figure ({status}). A very long \
             expression or a very large array can do that. {words}"
        ))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}
