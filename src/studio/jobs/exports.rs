//! The studio's exports: the same sheets and shaders as the commands write, made aside.

use std::path::PathBuf;

use super::{Jobs, Priority, Task};
use crate::board::compare::{Rungs, Side, compare};
use crate::board::ladder::ladder;
use crate::board::size_board::{Arrangement, size_board};
use crate::diagnostic::Fallible;
use crate::mesh::Mesh;
use crate::picture::Picture;
use crate::pixel::{SheetKind, SpriteSheet, Subjects};
use crate::render::Renderer;
use crate::studio::model::Export;
use crate::workbench::Subject;
use crate::workbench::save;

/// The exports that are under way.
#[derive(Default)]
pub struct Exports {
    running: Vec<Task<Fallible<Exported>>>,
}

pub enum Exported {
    File(PathBuf),
    Clipboard(Picture),
}

/// Everything that an export may need, copied so that the artist can work on.
pub struct ExportOrder {
    pub now: Subject,
    pub before: Subject,
    /// What the board shows, when that is more than the present.
    pub others: Vec<Subject>,
    /// Who is on a sprite sheet.
    pub cast: Subjects,
    pub rungs: Rungs,
}

impl ExportOrder {
    fn sheet(self, export: Export, renderer: &mut Renderer) -> Fallible<Picture> {
        let Self { now, before, mut others, rungs, .. } = self;
        let settings = &now.session.settings;
        if export == Export::Comparison {
            let sides =
                [&before, &now].map(|side| Side { label: side.label.clone(), draft: &side.draft });
            return Ok(compare(renderer, sides, settings, now.fitting_note(), rungs)?.picture);
        }
        let arrangement =
            if others.is_empty() { Arrangement::RowPerSubject } else { Arrangement::LineUp };
        others.push(now.clone());
        Ok(match rungs {
            Rungs::Distances => {
                size_board(renderer, &others, &settings.board, arrangement)?.picture
            }
            Rungs::Pixels => ladder(renderer, &others)?.picture,
        })
    }

    fn carry_out(
        self,
        export: Export,
        renderer: &mut Renderer,
        path: Option<PathBuf>,
    ) -> Fallible<Exported> {
        let Some(path) = path else { return self.sheet(export, renderer).map(Exported::Clipboard) };
        let (draft, settings) = (&self.now.draft, &self.now.session.settings);
        let alone = |bytes| vec![(path.clone(), bytes)];
        save::write_export(&match export {
            Export::Board | Export::Comparison => alone(self.sheet(export, renderer)?.to_png()?),
            Export::Shader(form) => {
                alone(form.write(renderer, draft, &settings.view)?.product.into())
            }
            Export::Mesh => {
                let mesh = Mesh::of(renderer, draft, settings.view.phase, &settings.mesh, &|_| {})?;
                alone(mesh.to_glb()?)
            }
            Export::Sprites(_) | Export::Gif => {
                let kind =
                    if let Export::Sprites(kind) = export { kind } else { SheetKind::Colors };
                let sheet =
                    SpriteSheet::paint(renderer, &self.cast, settings, (kind, true), &|_| {})?;
                sheet.files(&path, &settings.pixels.sheet)?
            }
        })?;
        Ok(Exported::File(path))
    }
}

impl Exports {
    pub fn are_running(&self) -> bool {
        !self.running.is_empty()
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
        self.running.push(
            jobs.start(Priority::Asked, move |renderer, _| order.carry_out(export, renderer, path)),
        );
    }

    /// Those that have ended, or with `all`, every one as it ends.
    pub fn ended(&mut self, all: bool) -> Vec<Fallible<Exported>> {
        self.running.extract_if(.., |task| all || task.is_done()).filter_map(Task::wait).collect()
    }
}
