//! The studio's exports: the same sheets and shaders as the commands write, made aside.

use std::path::PathBuf;

use super::app::Studio;
use super::task::Task;
use crate::board::compare::{Side, compare};
use crate::board::size_board::{Arrangement, size_board};
use crate::diagnostic::Fallible;
use crate::picture::Picture;
use crate::render::Renderer;
use crate::workbench::Subject;
use crate::workbench::save::{self, Previous};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Export {
    Board,
    Comparison,
    Wgsl,
}

pub enum Exported {
    File(PathBuf),
    Clipboard(egui::ColorImage),
}

enum Made {
    Sheet(Picture),
    Text(String),
}

/// Everything that an export may need, copied so that the artist can work on.
struct Order {
    now: Subject,
    before: Subject,
    /// What the board shows, when that is more than the present.
    others: Vec<Subject>,
    arrangement: Arrangement,
}

impl Export {
    pub fn extensions(self) -> &'static [&'static str] {
        if self == Self::Wgsl { &["wgsl"] } else { &["png"] }
    }

    pub fn file_name(self, subject: &str) -> String {
        match self {
            Self::Board => format!("{subject}-board.png"),
            Self::Comparison => format!("{subject}-comparison.png"),
            Self::Wgsl => format!("{subject}.wgsl"),
        }
    }

    fn make(self, renderer: &mut Renderer, order: Order) -> Fallible<Made> {
        let Order { now, before, mut others, arrangement } = order;
        let settings = &now.session.settings;
        Ok(match self {
            Self::Board => {
                others.push(now.clone());
                Made::Sheet(size_board(renderer, &others, &settings.board, arrangement)?.picture)
            }
            Self::Comparison => {
                let sides = [&before, &now]
                    .map(|side| Side { label: side.label.clone(), draft: &side.draft });
                Made::Sheet(compare(renderer, sides, settings, &now.session.note)?.picture)
            }
            Self::Wgsl => Made::Text(renderer.listing(&now.draft, settings.view.phase)?.product),
        })
    }
}

impl Studio {
    /// With no path, the sheet goes to the clipboard.
    pub(super) fn start_export(&mut self, export: Export, path: Option<PathBuf>) -> Fallible<()> {
        let session = self.document.session();
        let seen_alike = |label: &str, draft| Subject {
            session: session.clone(),
            ..Subject::of_draft(label, draft)
        };
        let now = seen_alike(self.document.name(), self.draft()?);
        let before = self
            .staging
            .before(&self.document)
            .map_or_else(|| now.clone(), |it| seen_alike(&it.name, it.draft));
        let others: Vec<Subject> =
            self.staging.company(session).map(|(_, it)| seen_alike(&it.name, it.draft)).collect();
        let arrangement =
            if others.is_empty() { Arrangement::RowPerSubject } else { Arrangement::LineUp };
        let order = Order { now, before, others, arrangement };
        self.export = Some(Task::start(&self.context, &self.launch, move |renderer, _| {
            let (bytes, path) = match (export.make(renderer, order)?, path) {
                (Made::Sheet(sheet), None) => {
                    let size = sheet.size_px().to_array().map(|side| side as usize);
                    return Ok(Exported::Clipboard(egui::ColorImage::from_rgba_unmultiplied(
                        size,
                        sheet.bytes(),
                    )));
                }
                (Made::Sheet(sheet), Some(path)) => (sheet.to_png()?, path),
                (Made::Text(text), path) => (text.into_bytes(), path.unwrap_or_default()),
            };
            save::write(&path, &bytes, Previous::Discard)?;
            Ok(Exported::File(path))
        }));
        Ok(())
    }
}
