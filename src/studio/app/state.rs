//! Everything that the studio holds.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use super::keys::TypedAhead;
use crate::child::LaunchOptions;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::Draft;
use crate::studio::context::Context;
use crate::studio::jobs::pictures::Scheduler;
use crate::studio::jobs::{Exports, FitJob, Jobs, MotionCheck, Studies, Thumbnails};
use crate::studio::model::{Action, Document, LastOpened, Recovery, Start, ViewState};
use crate::studio::pages::cast::CastPage;
use crate::studio::pages::figure::FigurePage;
use crate::studio::pages::meadow::MeadowPage;
use crate::studio::pages::mesh::MeshPage;
use crate::studio::pages::shelf::ShelfPage;
use crate::studio::pages::sprites::SpritePage;
use crate::studio::pages::study::StudyPage;
use crate::studio::pages::vary::VaryPage;
use crate::studio::panels::clip_import::ClipImportDialog;
use crate::studio::panels::code::CodePane;
use crate::studio::panels::data_loss::DataLossDialog;
use crate::studio::panels::dialog::Dialog;
use crate::studio::panels::figure_picker::FigurePicker;
use crate::studio::panels::notices::Notices;
use crate::studio::panels::sidebar::Sidebar;
use crate::studio::widgets::canvas::Canvas;
use crate::studio::widgets::theme;
use crate::workbench::WorkbenchFolder;
use crate::workbench::watch::Watcher;

/// What the studio needs from the program that opens it.
pub struct StudioSetup {
    pub workbench: WorkbenchFolder,
    /// How to start the renderer's child processes.
    pub launch: LaunchOptions,
    pub state_folder: PathBuf,
    /// The window's pixel format, or `None` if there is no window.
    pub target: Option<wgpu::TextureFormat>,
}

/// The whole application: the work, its background jobs, and the state of each panel and page.
pub struct Studio {
    pub document: Document,
    pub view: ViewState,
    pub recovery: Recovery,
    pub jobs: Jobs,
    pub pictures: Scheduler,
    pub studies: Studies,
    pub exports: Exports,
    pub fitting: Option<FitJob>,
    pub thumbnails: Thumbnails,
    pub last_opened: LastOpened,
    pub canvas: Canvas,
    pub panels: Panels,
    pub pages: Pages,
    pub quitting: QuitState,
    /// When code was last typed, until that code has been previewed.
    pub typed_at: Option<Instant>,
    /// When the phase was last moved on, while the animation plays.
    pub played_at: Option<Instant>,
    /// Other threads set this when the workbench's files or the autosaves have changed.
    pub files_changed: Arc<AtomicBool>,
    pub shown_title: String,
    pub watcher: Option<Watcher>,
    pub motion: MotionCheck,
    pub typed_ahead: TypedAhead,
    /// The test of random input sets this, to keep the studio inside that test's own folder.
    #[cfg(feature = "under-test")]
    pub is_allowed: fn(&Action) -> bool,
}

#[derive(Default)]
pub struct Panels {
    pub sidebar: Sidebar,
    pub figure_picker: FigurePicker,
    pub code: CodePane,
    pub notices: Notices,
    pub dialog: Option<Dialog>,
    pub data_loss: Option<DataLossDialog>,
    pub clip_import: Option<ClipImportDialog>,
}

impl Panels {
    /// Whether a dialog is open.
    pub fn is_asking(&self) -> bool {
        self.dialog.is_some() || self.data_loss.is_some() || self.clip_import.is_some()
    }
}

#[derive(Default)]
pub struct Pages {
    pub figure: FigurePage,
    pub shelf: ShelfPage,
    pub study: StudyPage,
    pub cast: CastPage,
    pub vary: VaryPage,
    pub sprites: SpritePage,
    pub mesh: MeshPage,
    pub meadow: MeadowPage,
}

#[derive(Default)]
pub struct QuitState {
    /// Whether the user has agreed to lose the unsaved work.
    pub accepts_loss: bool,
    /// Whether the window was asked to close, and does so when the exports are done.
    pub awaits_exports: bool,
}

impl Studio {
    pub fn new(window: &egui::Context, setup: StudioSetup, start: Start) -> Self {
        theme::apply(window);
        let StudioSetup { workbench, launch, state_folder, target } = setup;
        let workbench = workbench.with_state_folder(state_folder.clone());
        let files_changed = Arc::new(AtomicBool::new(false));
        let (flag, woken) = (files_changed.clone(), window.clone());
        let on_change = move || {
            flag.store(true, Relaxed);
            woken.request_repaint();
        };
        let (mut panels, jobs) = (Panels::default(), Jobs::new(&launch, window));
        let watcher = Watcher::start(workbench.root(), on_change.clone());
        let mut studio = Self {
            watcher: watcher.map_err(|error| panels.notices.show_error(error)).ok(),
            recovery: Recovery::start(&state_folder, workbench.root(), on_change),
            document: Document::new(workbench.clone(), &workbench.first_figure()),
            view: ViewState::default(),
            pictures: Scheduler::new(&jobs),
            studies: Studies::default(),
            exports: Exports::default(),
            fitting: None,
            thumbnails: Thumbnails::new(&state_folder),
            last_opened: LastOpened::read(&state_folder, workbench.root()),
            canvas: Canvas::new(target),
            pages: Pages::default(),
            quitting: QuitState::default(),
            typed_at: None,
            played_at: None,
            shown_title: String::new(),
            motion: MotionCheck::default(),
            typed_ahead: TypedAhead::default(),
            #[cfg(feature = "under-test")]
            is_allowed: |_| true,
            jobs,
            panels,
            files_changed,
        };
        studio.begin(start);
        studio
    }

    /// Returns the present draft, or the reason that there is none.
    pub fn draft(&self) -> Fallible<Draft> {
        let no_figure = || Diagnostic::error("No figure is open.");
        let cause = || self.document.load_error.clone().unwrap_or_else(no_figure);
        self.document.draft().ok_or_else(cause)
    }

    /// Calls `show` with the panels, the pages and a context that borrows the rest of the studio.
    /// `is_stale` says that the pictures are of the last good figure, because of an error.
    pub fn with_context<T>(
        &mut self,
        actions: &mut Vec<Action>,
        is_stale: bool,
        show: impl FnOnce(&mut Panels, &mut Pages, &mut Context) -> T,
    ) -> T {
        let Self { document, view, recovery, jobs, studies, exports, pictures, canvas, .. } = self;
        let mut context = Context {
            document,
            view,
            recovery,
            jobs,
            studies,
            exports,
            fitting: self.fitting.as_ref(),
            thumbnails: &mut self.thumbnails,
            pictures,
            canvas,
            is_stale,
            actions,
        };
        show(&mut self.panels, &mut self.pages, &mut context)
    }
}
