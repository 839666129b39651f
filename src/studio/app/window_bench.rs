//! Benchmarks the studio in a real window. It waits for the studio to settle, and then measures it
//! while it idles, while a knob is dragged, and while a source file is saved again and again.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use egui::{Event, Modifiers, PointerButton, Pos2};

use super::state::Studio;
use super::window::in_window;
use crate::diagnostic::{Diagnostic, Fallible, Logged};
use crate::studio::model::{Action, Start};
use crate::usage;
use crate::workbench::{LoadedSubject, WorkbenchFolder, save};

/// The studio has settled once it has had no work for this long.
const SETTLE_TIME: Duration = Duration::from_secs(2);
const IDLE: Duration = Duration::from_secs(30);
const DRAG: Duration = Duration::from_secs(6);
const RELOADS: u32 = 500;
/// Memory is first measured after this many reloads, when the caches have filled.
const WARM_RELOADS: u32 = 50;
/// The name of the small figure whose source is saved again and again.
const RELOADED: &str = "reloaded";

/// The benchmark's results. Processor time and memory include the child processes.
#[derive(Clone, Default)]
pub struct WindowBenchResults {
    /// The mean time between frames of the window, during the drag.
    pub frame: Duration,
    /// The mean time between new pictures of the figure, during the drag.
    pub picture: Duration,
    pub frames_per_s: f64,
    /// How many full-size pictures arrived each second, during the drag.
    pub full_per_s: f64,
    pub coarse_per_s: f64,
    /// How long the studio was left idle.
    pub idle: Duration,
    /// The processor time that was used during `idle`.
    pub idle_cpu_time: Duration,
    pub most_bytes: u64,
    /// The memory in use after `WARM_RELOADS` reloads, and after all of them.
    pub reloaded_bytes: [u64; 2],
}

/// The stages, in order. `frames` and `count` count up within a stage, and the other fields are the
/// totals at its start (for `compiles`, at the last save).
enum BenchStage {
    Settle,
    Idle { cpu_time: Duration },
    Drag { frames: u32, viewports: u32, coarse: u32 },
    Reload { count: u32, compiles: u32 },
}

struct WindowBench {
    studio: Studio,
    stage: BenchStage,
    since: Instant,
    found: WindowBenchResults,
    results: mpsc::Sender<WindowBenchResults>,
}

/// Runs the benchmark, in a temporary workbench with its own state folder.
pub fn bench_window(subject: LoadedSubject) -> Fallible<WindowBenchResults> {
    let folder = tempfile::tempdir().map_err(Diagnostic::error)?;
    let workbench = WorkbenchFolder::locate(Some(folder.path()), None);
    workbench.new_figure(&subject.draft.figure.name, Some(&subject.draft.figure))?;
    let file = format!(r#"(version: 1, sources: ["{RELOADED}.wgsl"])"#);
    save::write_state(&workbench.knob_path(RELOADED), file.as_bytes())?;
    save_source(&workbench, 0);
    let (results, outcome) = mpsc::channel();
    let wrap = |studio, _: &eframe::CreationContext| {
        let (stage, since, found) =
            (BenchStage::Settle, Instant::now(), WindowBenchResults::default());
        Box::new(WindowBench { studio, stage, since, found, results }) as _
    };
    in_window(workbench, Start::Exactly(Box::new(subject)), folder.path().join("state"), wrap)?;
    let closed = |_| Diagnostic::error("The window was closed before the benchmark was done.");
    outcome.try_recv().map_err(closed)
}

fn save_source(workbench: &WorkbenchFolder, count: u32) {
    // The source changes in an integer, since a changed float would need no compile.
    let source = format!(
        "fn shape(p: vec3f) -> f32 {{ return length(p - vec3f(0.0, 0.5, 0.0)) - 0.3 - 1e-4 * {count}; }}"
    );
    let path = workbench.root().join(format!("shaders/{RELOADED}.wgsl"));
    save::write_state(&path, source.as_bytes()).or_log("save the benchmark's figure");
}

impl WindowBench {
    fn begin(&mut self, stage: BenchStage) {
        (self.stage, self.since) = (stage, Instant::now());
    }

    /// Moves the benchmark on. Returns how soon it must be called again, if nothing else happens.
    fn advance(&mut self) -> Duration {
        let (progress, elapsed) = (self.studio.pictures.progress(), self.since.elapsed());
        let (all_now, coarse_now) = (progress.viewports, progress.coarse_viewports);
        match self.stage {
            BenchStage::Settle => {
                self.found.most_bytes = self.found.most_bytes.max(usage::with_children().bytes);
                let is_studying = self.studio.studies.percent().is_some();
                if !progress.finished || all_now == 0 || is_studying {
                    self.begin(BenchStage::Settle);
                } else if elapsed > SETTLE_TIME {
                    self.begin(BenchStage::Idle { cpu_time: usage::with_children().cpu_time });
                    return IDLE;
                }
                return SETTLE_TIME;
            }
            BenchStage::Idle { .. } if elapsed < IDLE => return IDLE - elapsed,
            BenchStage::Idle { cpu_time } => {
                self.found.idle = elapsed;
                self.found.idle_cpu_time = usage::with_children().cpu_time.saturating_sub(cpu_time);
                self.begin(BenchStage::Drag { frames: 0, viewports: all_now, coarse: coarse_now });
            }
            BenchStage::Drag { frames, viewports, coarse } if elapsed < DRAG => {
                self.stage = BenchStage::Drag { frames: frames + 1, viewports, coarse }
            }
            BenchStage::Drag { frames, viewports, coarse } => {
                let (all, coarse) = (all_now - viewports, coarse_now - coarse);
                let per_s = |count| f64::from(count) / elapsed.as_secs_f64();
                let found = &mut self.found;
                (found.frame, found.picture) = (elapsed / frames.max(1), elapsed / all.max(1));
                [found.frames_per_s, found.full_per_s, found.coarse_per_s] =
                    [frames, all - coarse, coarse].map(per_s);
                let open = Action::OpenFigure(RELOADED.into());
                self.studio.apply(open).or_log("open the benchmark's figure");
                self.begin(BenchStage::Reload { count: 0, compiles: progress.live.count });
            }
            BenchStage::Reload { compiles, .. }
                if progress.live.count == compiles || !progress.up_to_date =>
            {
                return SETTLE_TIME;
            }
            BenchStage::Reload { count, .. } => {
                let bytes = usage::with_children().bytes;
                self.found.most_bytes = self.found.most_bytes.max(bytes);
                self.found.reloaded_bytes[usize::from(count > WARM_RELOADS)] = bytes;
                if count == RELOADS {
                    self.results.send(self.found.clone()).or_log("hand over the results");
                    self.studio.jobs.window.send_viewport_cmd(egui::ViewportCommand::Close);
                }
                save_source(&self.studio.document.workbench, count + 1);
                self.begin(BenchStage::Reload { count: count + 1, compiles: progress.live.count });
            }
        }
        Duration::ZERO
    }
}

impl eframe::App for WindowBench {
    /// Fakes the drag: the pointer presses on the first knob, and swings from side to side.
    fn raw_input_hook(&mut self, context: &egui::Context, input: &mut egui::RawInput) {
        const FIRST_KNOB: Pos2 = Pos2::new(150.0, 130.0);
        let button = |pressed| Event::PointerButton {
            pos: FIRST_KNOB,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        input.events.extend(match self.stage {
            BenchStage::Drag { frames: 1, .. } => Some(button(true)),
            BenchStage::Drag { frames, .. } => Some(Event::PointerMoved(
                FIRST_KNOB + egui::vec2(8.0 * (frames as f32 / 2.0).sin(), 0.0),
            )),
            _ => context.input(|input| input.pointer.any_down()).then(|| button(false)),
        });
    }

    fn logic(&mut self, context: &egui::Context, frame: &mut eframe::Frame) {
        self.studio.logic(context, frame);
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.studio.frame(ui);
        ui.ctx().request_repaint_after(self.advance());
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        self.studio.clear_color(visuals)
    }
}
