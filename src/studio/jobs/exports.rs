//! The studio's exports: the same sheets and shaders as the commands write, made aside.

use std::path::PathBuf;

use super::{Jobs, Priority, Task};
use crate::board::compare::{Rungs, Side, compare};
use crate::board::ladder::ladder;
use crate::board::size_board::{Arrangement, size_board};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::mesh::Mesh;
use crate::picture::Picture;
use crate::pixel::{SheetKind, SpriteSheet, Subjects};
use crate::render::Renderer;
use crate::studio::model::Export;
use crate::workbench::{Subject, Workbench, WriteReport};

/// The exports that are under way, oldest first.
#[derive(Default)]
pub struct Exports {
    running: Vec<RunningExport>,
}

struct RunningExport {
    /// The file's name, or words for the clipboard.
    name: String,
    task: Task<Fallible<Exported>>,
}

/// A finished export, with the warnings that the command line would print for it.
pub struct Exported {
    pub destination: Destination,
    pub report: WriteReport,
}

pub enum Destination {
    File(PathBuf),
    Clipboard(Picture),
}

/// Everything that an export may need, copied so that the artist can work on.
pub struct ExportOrder {
    pub workbench: Workbench,
    pub now: Subject,
    pub before: Subject,
    /// What the board shows, when that is more than the present.
    pub others: Vec<Subject>,
    /// Who is on a sprite sheet.
    pub cast: Subjects,
    pub rungs: Rungs,
}

impl ExportOrder {
    fn sheet(
        &self,
        export: Export,
        renderer: &mut Renderer,
        progress: &dyn Fn(f32),
        warnings: &mut Vec<Diagnostic>,
    ) -> Fallible<Picture> {
        let Self { now, before, others, rungs, .. } = self;
        let settings = &now.session.settings;
        if export == Export::Comparison {
            let sides =
                [before, now].map(|side| Side { label: side.label.clone(), draft: &side.draft });
            let comparison =
                compare(renderer, sides, settings, now.fitting_note(), *rungs, progress)?;
            warnings.extend(comparison.warnings);
            return Ok(comparison.picture);
        }
        let arrangement =
            if others.is_empty() { Arrangement::RowPerSubject } else { Arrangement::LineUp };
        let subjects = Vec::from_iter(others.iter().chain([now]).cloned());
        let board = match rungs {
            Rungs::Distances => {
                size_board(renderer, &subjects, &settings.board, arrangement, progress)?
            }
            Rungs::Pixels => ladder(renderer, &subjects, progress)?,
        };
        warnings.extend(board.warnings);
        Ok(board.picture)
    }

    fn carry_out(
        self,
        export: Export,
        renderer: &mut Renderer,
        path: Option<PathBuf>,
        progress: &dyn Fn(f32),
    ) -> Fallible<Exported> {
        let mut warnings = Vec::new();
        let Some(path) = path else {
            let destination =
                Destination::Clipboard(self.sheet(export, renderer, progress, &mut warnings)?);
            return Ok(Exported {
                destination,
                report: WriteReport { warnings, notes: Vec::new() },
            });
        };
        let (draft, settings) = (&self.now.draft, &self.now.session.settings);
        let alone = |bytes| vec![(path.clone(), bytes)];
        let files = match export {
            Export::Board | Export::Comparison => {
                alone(self.sheet(export, renderer, progress, &mut warnings)?.to_png()?)
            }
            Export::Shader(form) => {
                let listing = form.write(renderer, draft, &settings.view)?;
                warnings.extend(listing.report.warnings);
                alone(listing.product.into())
            }
            Export::Mesh => {
                let mesh =
                    Mesh::of(renderer, draft, settings.view.phase, &settings.mesh, progress)?;
                warnings.extend(mesh.warnings.iter().cloned());
                alone(mesh.to_glb()?)
            }
            Export::Sprites(_) | Export::Gif => {
                let kind =
                    if let Export::Sprites(kind) = export { kind } else { SheetKind::Colors };
                let sheet =
                    SpriteSheet::paint(renderer, &self.cast, settings, (kind, true), progress)?;
                warnings.extend(sheet.warnings.iter().cloned());
                sheet.files(&path, &settings.pixels.sheet)?
            }
        };
        let mut report = self.workbench.write_export(&files)?;
        report.warnings.extend(warnings);
        Ok(Exported { destination: Destination::File(path), report })
    }
}

impl Exports {
    pub fn are_running(&self) -> bool {
        !self.running.is_empty()
    }

    /// The name of each export that is under way, and how far it has come in percent.
    pub fn progress(&self) -> impl Iterator<Item = (&str, u32)> {
        self.running.iter().map(|export| (export.name.as_str(), export.task.percent()))
    }

    pub fn cancel(&mut self) {
        *self = Self::default();
    }

    /// With no path, the sheet goes to the clipboard.
    pub fn start(
        &mut self,
        jobs: &Jobs,
        export: Export,
        order: ExportOrder,
        path: Option<PathBuf>,
    ) {
        let file_name = path.as_ref().and_then(|path| path.file_name());
        let name = file_name.map_or("the sheet".into(), |name| name.to_string_lossy().into_owned());
        let task = jobs.start(Priority::Asked, move |renderer, progress| {
            order.carry_out(export, renderer, path, progress)
        });
        self.running.push(RunningExport { name, task });
    }

    /// Those that have ended, or with `all`, every one as it ends.
    pub fn ended(&mut self, all: bool) -> Vec<Fallible<Exported>> {
        let ended = self.running.extract_if(.., |export| all || export.task.is_done());
        let outcome = |RunningExport { name, task }| {
            task.wait().map_err(|error: Diagnostic| Diagnostic {
                message: format!("The export of {name} failed. {}", error.message),
                ..error
            })
        };
        ended.map(outcome).collect()
    }
}
