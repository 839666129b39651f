//! Runs the studio's exports in the background. Each becomes a request to `crate::export`, and
//! the files that come back are written here.

use std::{path::PathBuf, slice};

use super::{Jobs, Priority, Task};
use crate::board::cast::Cast;
use crate::board::compare::BoardScales;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::export::{self, BoardExport, ComparisonExport, MeshExport};
use crate::export::{CastExport, ReviewExport, ShaderExport, SpriteSheetExport};
use crate::picture::Picture;
use crate::pixel::SheetKind;
use crate::render::Renderer;
use crate::session::Take;
use crate::studio::model::ExportKind;
use crate::workbench::{LoadedSubject, WorkbenchFolder, WriteReport};

/// The exports that are under way, oldest first.
#[derive(Default)]
pub struct Exports {
    running: Vec<RunningExport>,
}

struct RunningExport {
    /// What the status line calls the export: its file's name, or "the sheet" for the clipboard.
    name: String,
    task: Task<Fallible<Exported>>,
}

/// A finished export, with the warnings that the command line would print for it.
pub struct Exported {
    pub destination: ExportDestination,
    pub report: WriteReport,
}

pub enum ExportDestination {
    File(PathBuf),
    Clipboard(Picture),
}

/// An export, with a copy of everything that it may need, so that the artist can work on.
pub struct ExportSnapshot {
    pub kind: ExportKind,
    /// The file to write. Without one, a board or a comparison goes to the clipboard.
    pub path: Option<PathBuf>,
    pub workbench: WorkbenchFolder,
    pub subject: LoadedSubject,
    pub before: Take,
    /// The takes and line-up members that the board shows beside the subject.
    pub others: Vec<LoadedSubject>,
    pub columns: BoardScales,
}

impl ExportSnapshot {
    fn run(self, renderer: &mut Renderer, progress: &dyn Fn(f32)) -> Fallible<Exported> {
        let Self { ref workbench, ref subject, ref before, columns, .. } = self;
        let path = self.path.as_deref();
        // Besides its files, each export returns facts of its own type. Only the picture of a board
        // or a comparison is kept from those, for the clipboard.
        let made = match self.kind {
            ExportKind::Board => {
                let subjects = &Vec::from_iter(self.others.iter().chain([subject]).cloned());
                let request = BoardExport { subjects, columns, is_line_up: subjects.len() > 1 };
                export::run(&request, path, renderer, progress)?.map(|board| Some(board.picture))
            }
            ExportKind::Comparison => {
                let request = ComparisonExport { before, after: subject, columns };
                export::run(&request, path, renderer, progress)?.map(|sheet| Some(sheet.picture))
            }
            ExportKind::Cast => {
                let named =
                    |it: &LoadedSubject| Take { name: it.caption(), draft: it.draft.clone() };
                let takes = &Vec::from_iter([subject].into_iter().chain(&self.others).map(named));
                let request = CastExport {
                    takes,
                    settings: &subject.session.settings,
                    visions: &Cast::VISIONS,
                };
                export::run(&request, path, renderer, progress)?.map(|_| None)
            }
            ExportKind::Review => {
                let request = ReviewExport { subjects: &[(subject.clone(), before.clone())] };
                export::run(&request, path, renderer, progress)?.map(|_| None)
            }
            ExportKind::Shader(language) => {
                let request = ShaderExport { subject, language };
                export::run(&request, path, renderer, progress)?.map(|_| None)
            }
            ExportKind::Mesh => {
                let request = MeshExport { subject, proof_path: None };
                export::run(&request, path, renderer, progress)?.map(|_| None)
            }
            ExportKind::Sprites(_) | ExportKind::Gif => {
                let kind =
                    if let ExportKind::Sprites(it) = self.kind { it } else { SheetKind::Colors };
                let request =
                    SpriteSheetExport { subjects: slice::from_ref(subject), workbench, kind };
                export::run(&request, path, renderer, progress)?.map(|_| None)
            }
        };
        let (mut report, destination) = match (self.path, made.facts) {
            (Some(path), _) => {
                (workbench.write_export(&made.files)?, ExportDestination::File(path))
            }
            (None, Some(picture)) => {
                (WriteReport::default(), ExportDestination::Clipboard(picture))
            }
            (None, None) => return Err(Diagnostic::error("Only a sheet can go to the clipboard.")),
        };
        report.warnings.extend(made.warnings);
        Ok(Exported { destination, report })
    }
}

impl Exports {
    pub fn are_running(&self) -> bool {
        !self.running.is_empty()
    }

    /// Returns the name of each export that is under way, and how far it has come in percent.
    pub fn progress(&self) -> impl Iterator<Item = (&str, u32)> {
        self.running.iter().map(|export| (export.name.as_str(), export.task.percent()))
    }

    pub fn cancel(&mut self) {
        *self = Self::default();
    }

    pub fn start(&mut self, jobs: &Jobs, export: ExportSnapshot) {
        let file_name = export.path.as_ref().and_then(|path| path.file_name());
        let name = file_name.map_or("the sheet".into(), |name| name.to_string_lossy().into_owned());
        let task =
            jobs.start(Priority::Requested, |renderer, progress| export.run(renderer, progress));
        self.running.push(RunningExport { name, task });
    }

    /// Takes the results of the exports that have ended. With `waits`, it waits for all of them.
    pub fn take_results(&mut self, waits: bool) -> Vec<Fallible<Exported>> {
        let ended = self.running.extract_if(.., |export| waits || export.task.is_done());
        let outcome = |RunningExport { name, task }| {
            task.wait().map_err(|error: Diagnostic| Diagnostic {
                message: format!("The export of {name} failed. {}", error.message),
                ..error
            })
        };
        ended.map(outcome).collect()
    }
}
