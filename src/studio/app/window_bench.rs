//! The benchmark in a real window: the studio idles, is dragged, and reloads, all by itself.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use egui::{Event, Modifiers, PointerButton, Pos2};

use super::state::Studio;
use super::window::in_window;
use crate::diagnostic::{Diagnostic, Fallible, Logged};
use crate::studio::model::{Action, Start};
use crate::usage;
use crate::workbench::save;
use crate::workbench::{Subject, Workbench};

const CALM: Duration = Duration::from_secs(2);
const IDLE: Duration = Duration::from_secs(30);
const DRAG: Duration = Duration::from_secs(6);
const RELOADS: u32 = 500;
/// Until then, caches are still filling.
const WARM_RELOADS: u32 = 50;
const RELOADED: &str = "reloaded";

#[derive(Clone, Default)]
pub struct Rehearsed {
    /// In a drag: the mean time between frames of the window, and between new pictures of the figure.
    pub frame: Duration,
    pub picture: Duration,
    pub frames_per_s: f64,
    pub full_per_s: f64,
    pub coarse_per_s: f64,
    pub idle: Duration,
    pub idle_work: Duration,
    pub most_bytes: u64,
    /// Once warm, and at the end.
    pub reloaded_bytes: [u64; 2],
}

enum Act {
    Settle,
    Idle { work: Duration },
    Drag { frames: u32, viewports: u32, coarse: u32 },
    Reload { count: u32, builds: u32 },
}

struct WindowBench {
    studio: Studio,
    act: Act,
    since: Instant,
    found: Rehearsed,
    results: mpsc::Sender<Rehearsed>,
}

/// Everything that it writes goes to a folder of its own.
pub fn rehearse(subject: Subject) -> Fallible<Rehearsed> {
    let folder = tempfile::tempdir().map_err(Diagnostic::error)?;
    let workbench = Workbench::locate(Some(folder.path()), None);
    workbench.new_figure(&subject.draft.figure.name, Some(&subject.draft.figure))?;
    let file = format!(r#"(version: 1, sources: ["{RELOADED}.wgsl"])"#);
    save::write_state(&workbench.knob_path(RELOADED), file.as_bytes())?;
    edit(&workbench, 0);
    let (results, outcome) = mpsc::channel();
    let wrap = |studio, _: &eframe::CreationContext| {
        Box::new(WindowBench {
            studio,
            act: Act::Settle,
            since: Instant::now(),
            found: Rehearsed::default(),
            results,
        }) as _
    };
    in_window(workbench, Start::Exactly(Box::new(subject)), folder.path().join("state"), wrap)?;
    outcome
        .try_recv()
        .map_err(|_| Diagnostic::error("The window was closed before the benchmark was done."))
}

fn edit(workbench: &Workbench, count: u32) {
    // A new float would compile nothing.
    let source = format!(
        "fn shape(p: vec3f) -> f32 {{ return length(p - vec3f(0.0, 0.5, 0.0)) - 0.3 - 1e-4 * {count}; }}"
    );
    save::write_state(
        &workbench.root().join(format!("shaders/{RELOADED}.wgsl")),
        source.as_bytes(),
    )
    .or_log("save the benchmark's figure");
}

impl WindowBench {
    fn begin(&mut self, act: Act) {
        (self.act, self.since) = (act, Instant::now());
    }

    /// Returns how long until it must be called again, if nothing else happens.
    fn advance(&mut self) -> Duration {
        let (progress, gone) = (self.studio.pictures.progress(), self.since.elapsed());
        match self.act {
            Act::Settle => {
                self.found.most_bytes = self.found.most_bytes.max(usage::of_family().bytes);
                if !progress.finished
                    || progress.viewports == 0
                    || self.studio.studies.percent().is_some()
                {
                    self.begin(Act::Settle);
                } else if gone > CALM {
                    self.begin(Act::Idle { work: usage::of_family().work });
                    return IDLE;
                }
                return CALM;
            }
            Act::Idle { .. } if gone < IDLE => return IDLE - gone,
            Act::Idle { work } => {
                (self.found.idle, self.found.idle_work) =
                    (gone, usage::of_family().work.saturating_sub(work));
                self.begin(Act::Drag {
                    frames: 0,
                    viewports: progress.viewports,
                    coarse: progress.coarse_viewports,
                });
            }
            Act::Drag { frames, viewports, coarse } if gone < DRAG => {
                self.act = Act::Drag { frames: frames + 1, viewports, coarse }
            }
            Act::Drag { frames, viewports, coarse } => {
                let (all, coarse) =
                    (progress.viewports - viewports, progress.coarse_viewports - coarse);
                let found = &mut self.found;
                (found.frame, found.picture) = (gone / frames.max(1), gone / all.max(1));
                [found.frames_per_s, found.full_per_s, found.coarse_per_s] =
                    [frames, all - coarse, coarse]
                        .map(|count| f64::from(count) / gone.as_secs_f64());
                self.studio
                    .apply(Action::OpenFigure(RELOADED.into()))
                    .or_log("open the benchmark's figure");
                self.begin(Act::Reload { count: 0, builds: progress.live.count });
            }
            Act::Reload { builds, .. } if progress.live.count == builds || !progress.up_to_date => {
                return CALM;
            }
            Act::Reload { count, .. } => {
                let bytes = usage::of_family().bytes;
                self.found.most_bytes = self.found.most_bytes.max(bytes);
                self.found.reloaded_bytes[usize::from(count > WARM_RELOADS)] = bytes;
                if count == RELOADS {
                    self.results.send(self.found.clone()).or_log("hand over the results");
                    self.studio.jobs.window.send_viewport_cmd(egui::ViewportCommand::Close);
                }
                edit(&self.studio.document.workbench, count + 1);
                self.begin(Act::Reload { count: count + 1, builds: progress.live.count });
            }
        }
        Duration::ZERO
    }
}

impl eframe::App for WindowBench {
    /// The pointer presses on the first knob, and swings from side to side.
    fn raw_input_hook(&mut self, context: &egui::Context, input: &mut egui::RawInput) {
        const FIRST_KNOB: Pos2 = Pos2::new(150.0, 130.0);
        let button = |pressed| Event::PointerButton {
            pos: FIRST_KNOB,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        input.events.extend(match self.act {
            Act::Drag { frames: 1, .. } => Some(button(true)),
            Act::Drag { frames, .. } => Some(Event::PointerMoved(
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
