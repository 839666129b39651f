//! Measures the studio's memory in a real window, on a tour of every page, the wardrobe and every
//! built-in session. The tour is made twice, to show whether the memory has levelled off.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use strum::VariantArray;

use super::state::Studio;
use super::window::in_window;
use crate::diagnostic::{Diagnostic, Fallible, Logged};
use crate::studio::model::{Action, Page, Start};
use crate::usage;
use crate::workbench::WorkbenchFolder;

/// The tour moves on once the studio has had no work but a study for this long.
const SETTLE_TIME: Duration = Duration::from_millis(700);
const POLL_INTERVAL: Duration = Duration::from_millis(200);
const ROUNDS: usize = 2;

#[derive(Clone)]
enum TourStop {
    Page(Page),
    Session(String),
    Wardrobe,
    /// The studio is left alone until its study is done and its background children have ended.
    Rest,
}

/// The memory of the studio and its children, once it had settled at each stop of each round. The
/// last stop is the rest.
pub type TourBytes = [Vec<u64>; ROUNDS];

struct TourBench {
    studio: Studio,
    stops: Vec<TourStop>,
    /// How many stops have been begun, in all rounds.
    begun: usize,
    busy_at: Instant,
    found: TourBytes,
    results: mpsc::Sender<TourBytes>,
}

/// Makes the tour, in a temporary workbench with its own state folder.
pub fn bench_tour() -> Fallible<TourBytes> {
    let folder = tempfile::tempdir().map_err(Diagnostic::error)?;
    let workbench = WorkbenchFolder::locate(Some(folder.path()), None);
    let mut stops = Vec::from_iter(Page::VARIANTS.iter().rev().copied().map(TourStop::Page));
    stops.extend(workbench.session_names().into_iter().map(TourStop::Session));
    stops.extend([TourStop::Wardrobe, TourStop::Rest]);
    let start = Start::Exactly(Box::new(workbench.subject(&workbench.first_figure())?));
    let (results, outcome) = mpsc::channel();
    let wrap = |studio, _: &eframe::CreationContext| {
        let (busy_at, found) = (Instant::now(), TourBytes::default());
        Box::new(TourBench { studio, stops, begun: 0, busy_at, found, results }) as _
    };
    in_window(workbench, start, folder.path().join("state"), wrap)?;
    outcome
        .try_recv()
        .map_err(|_| Diagnostic::error("The window was closed before the tour was done."))
}

impl TourBench {
    fn advance(&mut self) {
        let is_drawing =
            self.studio.view.page == Page::Figure && !self.studio.pictures.progress().finished;
        let (pool, count) = (&self.studio.jobs.pool, self.stops.len());
        let is_resting = self.begun > 0 && self.begun.is_multiple_of(count);
        if is_drawing || pool.is_busy() || (is_resting && !pool.is_at_rest()) {
            self.busy_at = Instant::now();
        }
        if self.busy_at.elapsed() < SETTLE_TIME || self.begun > ROUNDS * count {
            return;
        }
        if let Some(ended) = self.begun.checked_sub(1) {
            let bytes = usage::with_children().bytes;
            log::info!("After stop {ended} of the tour, the studio has {} MB.", bytes >> 20);
            self.found[ended / count].push(bytes);
        }
        match self.stops[self.begun % count].clone() {
            _ if self.begun == ROUNDS * count => {
                self.results.send(self.found.clone()).or_log("hand over the results");
                self.studio.jobs.window.send_viewport_cmd(egui::ViewportCommand::Close);
            }
            TourStop::Page(page) => {
                self.studio.panels.sidebar = Default::default();
                self.studio.view.page = page;
            }
            TourStop::Session(name) => {
                self.studio.apply(Action::OpenSession(name)).or_log("open a session");
            }
            TourStop::Wardrobe => self.studio.panels.sidebar.show_wardrobe(),
            TourStop::Rest => {}
        }
        (self.begun, self.busy_at) = (self.begun + 1, Instant::now());
    }
}

impl eframe::App for TourBench {
    fn logic(&mut self, context: &egui::Context, frame: &mut eframe::Frame) {
        self.studio.logic(context, frame);
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.studio.frame(ui);
        self.advance();
        ui.ctx().request_repaint_after(POLL_INTERVAL);
    }

    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        self.studio.clear_color(visuals)
    }
}
