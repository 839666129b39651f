//! The one rule for writing files: a file is replaced without a backup only if Maquette wrote it,
//! and nobody has changed it since.
//!
//! Any other file is first copied to `NAME.bak`, and the user is told so. The rule holds for that
//! backup too, so one that is the only copy of someone's work moves on to `NAME.2.bak`,
//! `NAME.3.bak` and so on, which are never replaced. Except in an export, Maquette's own files also
//! get a `NAME.bak`. That is a *routine* backup, which is made silently and which the next may
//! replace.
//!
//! Everything that Maquette writes outside its state folder passes through [`FileWriter::write`].
//! `ledger` tells who wrote a file, and `replace` does the writing.

use std::path::{Path, PathBuf};

use super::folder::unused_backup_path;
use super::ledger::{Ledger, WrittenBy};
use super::replace::{self, FileChange, Journals};
use crate::diagnostic::{Diagnostic, Fallible, Place};
use crate::limits::BACKUP_BYTES;

/// Why a file is written, which decides whether the file that it replaces is kept.
#[derive(Clone, Copy, PartialEq)]
pub enum WritePurpose {
    /// An export can be made again, so an earlier run's unchanged output gets no backup.
    Export,
    /// A command writes a session.
    CommandSave,
    /// The studio saves a session under a new name, or a new figure or ground is created.
    SaveAs,
    /// The studio saves a new version of a file that it has open.
    Revision,
}

/// What a write did besides writing its files.
#[derive(Debug, Default)]
pub struct WriteReport {
    /// Each file that was kept because it was not Maquette's to replace, and where it is now.
    pub warnings: Vec<Diagnostic>,
    /// Remarks on backups and removals that need no warning.
    pub notes: Vec<String>,
}

struct Backup {
    path: PathBuf,
    bytes: Vec<u8>,
    original: PathBuf,
    /// Whether the backup holds only Maquette's own output, so that a later one may replace it.
    is_routine: bool,
}

/// Writes sets of files, with the backups that this module's rule calls for.
pub struct FileWriter {
    ledger: Ledger,
    journals: Journals,
}

impl FileWriter {
    pub fn new(state_folder: &Path) -> Self {
        Self { ledger: Ledger::new(state_folder), journals: Journals::new(state_folder) }
    }

    /// Completes the sets of files that killed runs have left half replaced, with a warning for
    /// each file.
    pub fn complete_abandoned(&self) -> Vec<Diagnostic> {
        self.journals.complete_abandoned()
    }

    /// Whether the file at `path` is just as an export or a command left it.
    pub fn is_own_output(&self, path: &Path) -> bool {
        let path = &replace::follow_links(path);
        matches!(bytes_to_keep(path), Ok(Some(bytes)) if self.ledger.contains(WrittenBy::Program, path, &bytes))
    }

    /// Writes all of `files` or none. Each of `outdated` is removed if it is Maquette's own output.
    pub fn write(
        &self,
        files: &[(&Path, &[u8])],
        outdated: &[PathBuf],
        purpose: WritePurpose,
    ) -> Fallible<WriteReport> {
        let mut report = WriteReport { warnings: self.complete_abandoned(), notes: Vec::new() };
        let written_by = match purpose {
            WritePurpose::Export | WritePurpose::CommandSave => WrittenBy::Program,
            WritePurpose::SaveAs | WritePurpose::Revision => WrittenBy::Artist,
        };
        let (mut backups, mut entries) = (Vec::new(), Vec::new());
        for &(path, bytes) in files {
            let target = replace::follow_links(path);
            backups.extend(self.backups_for(&target, bytes, purpose, &mut report)?);
            entries.push(Ledger::entry(written_by, &target, bytes));
        }
        let routine = backups.iter().filter(|backup| backup.is_routine);
        entries.extend(routine.map(|it| Ledger::entry(WrittenBy::Program, &it.path, &it.bytes)));

        let mut changes: Vec<FileChange> =
            files.iter().map(|&(path, bytes)| FileChange::Write { path, bytes }).collect();
        for path in outdated.iter().filter(|path| self.is_own_output(path)) {
            changes.push(FileChange::Remove { path });
            report.notes.push(format!("Removed {}, which was out of date.", path.display()));
        }
        changes.extend(backups.iter().map(|Backup { path, bytes, original, .. }| {
            FileChange::Backup { path, bytes, original }
        }));
        // The ledger comes first, so that a kill cannot leave a file that is not in it.
        self.ledger.record(&entries);
        replace::apply_all(&changes, &self.journals)?;
        Ok(report)
    }

    /// Plans the copies that must be made before `target` gets the bytes `new`.
    fn backups_for(
        &self,
        target: &Path,
        new: &[u8],
        purpose: WritePurpose,
        report: &mut WriteReport,
    ) -> Fallible<Vec<Backup>> {
        let Some(old) = bytes_to_keep(target)?.filter(|old| old != new) else {
            return Ok(Vec::new());
        };
        let is_routine = self.ledger.contains(WrittenBy::Program, target, &old)
            || (purpose == WritePurpose::Revision
                && self.ledger.contains(WrittenBy::Artist, target, &old));
        if is_routine && purpose == WritePurpose::Export {
            return Ok(Vec::new());
        }
        let path = target.with_added_extension("bak");
        let mut tell = |message: String| match purpose {
            // Saving an open file is meant to replace it, so that needs no warning.
            WritePurpose::Revision => report.notes.push(message),
            _ => report.warnings.push(Place::from_path(target).warning(message)),
        };
        if !is_routine {
            tell(format!("The file that was there is kept as {}.", path.display()));
        }
        let is_only_copy = |earlier: &Vec<u8>| {
            *earlier != old && !self.ledger.contains(WrittenBy::Program, &path, earlier)
        };
        let displaced = bytes_to_keep(&path)?.filter(is_only_copy).map(|bytes| {
            let numbered = unused_backup_path(target);
            tell(format!("The earlier backup is now {}.", numbered.display()));
            Backup { path: numbered, bytes, original: path.clone(), is_routine: false }
        });
        let backup = Backup { path, bytes: old, original: target.into(), is_routine };
        Ok([backup].into_iter().chain(displaced).collect())
    }
}

/// Reads a file that is about to be replaced. An empty file, a pipe or a device has nothing to
/// keep.
fn bytes_to_keep(path: &Path) -> Fallible<Option<Vec<u8>>> {
    let length = path.metadata().ok().filter(|found| found.is_file()).map_or(0, |file| file.len());
    if length > BACKUP_BYTES {
        return Err(Place::from_path(path).error(
            "This file is too large to keep a copy of, so it is left as it is. Choose another name.",
        ));
    }
    (length > 0).then(|| replace::read_with_retries(path)).transpose()
}
