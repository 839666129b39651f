//! The export of a sprite sheet with its side files, or of an animated GIF. The path's extension
//! chooses between them.

use std::path::Path;

use super::request::{ExportContext, ExportFiles, ExportRequest};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::pixel::{NamedDrafts, SheetKind, SpriteSheet};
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

/// Names each subject, once for each team if the first one's sheet has teams.
pub fn sheet_drafts(subjects: &[LoadedSubject]) -> Fallible<NamedDrafts> {
    let (settings, mut drafts) = (&subjects[0].session.settings, NamedDrafts::new());
    for subject in subjects {
        if settings.pixels.sheet.teams {
            let teams = subject.in_teams(settings.loaded_game())?.into_iter();
            drafts.extend(teams.map(|(team, it)| (format!("{}_{team}", subject.caption()), it)));
        } else {
            drafts.push((subject.caption(), subject.draft.clone()));
        }
    }
    Ok(drafts)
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
        let mut subjects = self.subjects.to_vec();
        for member in first.session.line_up.iter().filter(|_| settings.pixels.sheet.line_up) {
            subjects.push(self.workbench.lined_up(first, member)?);
        }
        subjects.iter().try_for_each(LoadedSubject::check_whole)?;
        let drafts = sheet_drafts(&subjects)?;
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
