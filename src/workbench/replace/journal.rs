//! Completes a set of files whose writer was killed between two of its renames.
//!
//! A *journal* lists the renames and removals of one set. Its writer holds a lock on it, and
//! deletes it when the set is in place, so a journal whose lock is free belongs to a killed writer.
//! Journals lie in the user's state folder, since one that came with someone else's folder could
//! name any file.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::diagnostic::{Diagnostic, Logged, Place};
use crate::workbench::content_hash::ContentHash;
use crate::workbench::folder;

/// How long a journal that cannot be carried out is kept, as its drive may be plugged in again.
const EXPIRY: Duration = Duration::from_secs(7 * 24 * 3600);

/// The folder that holds the journals.
pub struct Journals(PathBuf);

/// One rename or removal in a journal. The field names are stored there as JSON.
#[derive(Serialize, Deserialize)]
pub struct PlannedMove {
    target: PathBuf,
    /// The temporary file that is to become the target. With none, the target is to be removed.
    new: Option<PathBuf>,
    /// A temporary copy of the old target, for undoing the move. It is deleted after the move.
    spare: Option<PathBuf>,
    /// The hash of what the target held, if it existed. It shows whether someone has edited it
    /// since.
    replaces: Option<ContentHash>,
}

fn hash_of_file(path: &Path) -> Option<ContentHash> {
    fs::read(path).ok().map(|bytes| ContentHash::from_parts(&[&bytes]))
}

impl PlannedMove {
    pub fn new(target: &Path, new: Option<&Path>, spare: Option<&Path>) -> io::Result<Self> {
        Ok(Self {
            target: std::path::absolute(target)?,
            new: new.map(std::path::absolute).transpose()?,
            spare: spare.map(std::path::absolute).transpose()?,
            replaces: hash_of_file(target),
        })
    }

    /// Makes the move, unless the killed writer had made it. Returns what to tell the user.
    fn complete(&self) -> io::Result<Option<Diagnostic>> {
        // If the folder is missing, this fails, and the journal is kept for a later try.
        self.target.parent().map(fs::metadata).transpose()?;
        let found = hash_of_file(&self.target);
        let done = match &self.new {
            Some(new) if new.exists() => {
                let mut done = String::from("has now been written.");
                if found.is_some() && found != self.replaces {
                    let kept = folder::unused_backup_path(&self.target);
                    fs::rename(&self.target, &kept)?;
                    done += &format!(" Your changes since then are in {}.", kept.display());
                }
                fs::rename(new, &self.target)?;
                Some(done)
            }
            None if found.is_some() && found == self.replaces => {
                fs::remove_file(&self.target)?;
                Some("has now been removed, as it was out of date.".into())
            }
            _ => None,
        };
        self.spare.iter().filter(|spare| spare.exists()).try_for_each(fs::remove_file)?;
        Ok(done.map(|done| {
            Place::from_path(&self.target).warning(format!(
                "Maquette was stopped while it wrote a set of files. This one {done}"
            ))
        }))
    }
}

impl Journals {
    pub fn new(state_folder: &Path) -> Self {
        Self(state_folder.join("journals"))
    }

    /// Writes a journal, which is deleted when the result is dropped.
    pub(super) fn begin(
        &self,
        moves: impl Iterator<Item = io::Result<PlannedMove>>,
    ) -> io::Result<NamedTempFile> {
        let text = serde_json::to_vec(&moves.collect::<io::Result<Vec<_>>>()?)?;
        fs::create_dir_all(&self.0)?;
        let mut journal = NamedTempFile::new_in(&self.0)?;
        journal.as_file().lock()?;
        journal.write_all(&text)?;
        journal.as_file().sync_all().or_log("sync a journal");
        Ok(journal)
    }

    /// Completes every set that a killed writer left, and returns a warning for each changed file.
    pub fn complete_abandoned(&self) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for entry in folder::entries(&self.0) {
            let opened = File::options().read(true).write(true).open(entry.path());
            let Some(journal) = opened.ok().filter(|file| file.try_lock().is_ok()) else {
                continue;
            };
            let is_done = complete(&journal, &mut warnings).or_log("complete a set of files");
            let age = entry.metadata().and_then(|found| found.modified()).map(|at| at.elapsed());
            if is_done.is_some() || matches!(age, Ok(Ok(age)) if age > EXPIRY) {
                fs::remove_file(entry.path()).or_log("remove a journal");
            }
        }
        warnings
    }
}

fn complete(mut journal: &File, warnings: &mut Vec<Diagnostic>) -> io::Result<()> {
    let mut text = Vec::new();
    journal.read_to_end(&mut text)?;
    for planned in serde_json::from_slice::<Vec<PlannedMove>>(&text)? {
        warnings.extend(planned.complete()?);
    }
    Ok(())
}
