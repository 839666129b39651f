//! The export of a sprite sheet with its side files, or of an animated GIF. The path's extension
//! chooses between them.

use std::path::Path;

use super::request::{ExportContext, ExportFiles, ExportRequest};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::Draft;
use crate::pixel::{SheetKind, SpriteSheet};
use crate::view::Settings;
use crate::workbench::{LoadedSubject, WorkbenchFolder};

pub struct SpriteSheetExport<'a> {
    /// The subjects, of which there is at least one. The first one's session gives the settings,
    /// and if those ask for it, its *line-up* (the other sessions and sets of knob values that it
    /// shows side by side) follows the subjects on the sheet.
    pub subjects: &'a [LoadedSubject],
    /// The workbench in which the line-up's sessions are found.
    pub workbench: &'a WorkbenchFolder,
    pub kind: SheetKind,
}

impl SpriteSheetExport<'_> {
    fn settings(&self) -> &Settings {
        &self.subjects[0].session.settings
    }
}

impl ExportRequest for SpriteSheetExport<'_> {
    type Facts = SpriteSheet;

    fn check_path(&self, path: &Path) -> Fallible<()> {
        SpriteSheet::check_path(path, &self.settings().pixels.sheet, self.kind)
    }

    fn make(&self, cx: &mut ExportContext) -> Fallible<SpriteSheet> {
        let (first, settings) = (&self.subjects[0], self.settings());
        settings.pixels.check().map_err(Diagnostic::error)?;
        let named = self.subjects.iter().map(|subject| (subject.caption(), subject.draft.clone()));
        let (mut drafts, workbench) = (named.collect::<Vec<_>>(), self.workbench);
        for member in first.session.line_up.iter().filter(|_| settings.pixels.sheet.line_up) {
            let draft = match &member.values {
                Some(values) => Draft::new(&first.draft.figure, values),
                None => workbench.for_session(&first.session).linked_session(&member.name)?.draft,
            };
            drafts.push((member.name.clone(), draft));
        }
        let mut sheet = SpriteSheet::paint(cx.renderer, &drafts, settings, self.kind, cx.progress)?;
        cx.warnings.append(&mut sheet.warnings);
        if sheet.is_still && sheet.frames > 1 {
            cx.warnings.push(Diagnostic::warning(format!(
                "The {} frames are alike, since nothing moves here. Set the frames to 1, or \
                 choose a pose that moves.",
                sheet.frames
            )));
        }
        Ok(sheet)
    }

    fn encode(&self, sheet: &SpriteSheet, path: &Path) -> Fallible<ExportFiles> {
        sheet.files(path, &self.settings().pixels.sheet)
    }
}
