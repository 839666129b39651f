//! Replaces a set of files, all or none.
//!
//! 1. *Staging* writes and syncs each file under a temporary name beside its *target*, so that a
//!    full disk or a read-only folder shows before anything has changed.
//! 2. The renames and removals that remain are listed in a `journal`, so that the next run can
//!    complete a set whose writer was killed among them.
//! 3. *Committing* carries them out. If one fails, the earlier ones are undone.
//!
//! `temporary` creates and syncs the temporary files, and sweeps away those of killed saves.

mod journal;
mod temporary;

use std::collections::BTreeSet;
use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use backon::{BlockingRetryable, ExponentialBuilder};
use tempfile::{NamedTempFile, TempPath};

use crate::diagnostic::{Diagnostic, Fallible, Logged, Place};
pub use journal::Journals;
use journal::PlannedMove;

/// The delays between attempts on a file that is in use, which come to 2.5 s. A virus scanner or a
/// sync client briefly holds a file that changes.
const RETRIES: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(10))
    .with_factor(2.0)
    .with_max_times(8);

/// What is to happen to one file of a set.
#[derive(Clone, Copy)]
pub enum FileChange<'a> {
    /// Creates or replaces a file. A link is followed.
    Write { path: &'a Path, bytes: &'a [u8] },
    /// Writes a copy of `original`'s earlier bytes, with `original`'s permissions.
    Backup { path: &'a Path, bytes: &'a [u8], original: &'a Path },
    /// Removes a file.
    Remove { path: &'a Path },
}

/// The moments at which a save can fail.
#[derive(Clone, Copy, Debug, PartialEq)]
enum SaveStep {
    Create,
    Write,
    Sync,
    Rename,
}

/// Makes `changes` from the last to the first, so that once the first shows, all are in place.
pub fn apply_all(changes: &[FileChange], journals: &Journals) -> Fallible<()> {
    Replacement::run(changes, Some(journals), &mut |_| Ok(()))
}

/// Creates or replaces a single file, which needs no journal.
pub fn write_one(path: &Path, bytes: &[u8]) -> Fallible<()> {
    Replacement::run(&[FileChange::Write { path, bytes }], None, &mut |_| Ok(()))
}

/// Reads a file that is about to be replaced, and waits if another program holds it.
pub fn read_with_retries(path: &Path) -> Fallible<Vec<u8>> {
    let read = (|| fs::read(path)).retry(RETRIES).when(may_be_in_use).call();
    read.map_err(|cause| write_error(path, &cause))
}

struct StagedFile {
    target: PathBuf,
    /// The target's new contents, or `None` if it is to be removed.
    new: Option<NamedTempFile>,
    /// A copy of the target's old contents, if those may have to be put back.
    old: Option<NamedTempFile>,
}

/// One set of changes, on its way through staging and committing.
struct Replacement<'a> {
    /// This hook is called before each step, so that tests can make that step fail.
    hook: &'a mut dyn FnMut(SaveStep) -> io::Result<()>,
    staged: Vec<StagedFile>,
    /// The folders that were created for the set, which a failure removes again.
    new_folders: BTreeSet<PathBuf>,
}

impl<'a> Replacement<'a> {
    fn run(
        changes: &[FileChange],
        journals: Option<&Journals>,
        hook: &'a mut dyn FnMut(SaveStep) -> io::Result<()>,
    ) -> Fallible<()> {
        let mut replacement = Self { hook, staged: Vec::new(), new_folders: BTreeSet::new() };
        // One file needs no journal, since its backups are renamed into place before it is.
        let members = changes.iter().filter(|change| !matches!(change, FileChange::Backup { .. }));
        let journals = journals.filter(|_| members.count() > 1);
        let result = replacement.stage_all(changes).and_then(|()| replacement.commit(journals));
        if result.is_err() {
            replacement.staged.clear();
            // `remove_dir` refuses a folder that something else has filled meanwhile.
            for folder in replacement.new_folders.iter().rev() {
                fs::remove_dir(folder).or_log("take a new folder away again");
            }
        }
        result
    }

    fn stage_all(&mut self, changes: &[FileChange]) -> Fallible<()> {
        let (mut not_files, mut swept) = (Vec::new(), BTreeSet::new());
        for &change in changes {
            let (path, staged) = match change {
                // A pipe or a device is written in place, and writing to a folder fails by itself.
                FileChange::Write { path, bytes }
                    if path.metadata().is_ok_and(|found| !found.is_file()) =>
                {
                    not_files.push((path, bytes));
                    continue;
                }
                FileChange::Write { path, bytes } => {
                    let target = follow_links(path);
                    if swept.insert(folder_of(&target).to_owned()) {
                        temporary::sweep(folder_of(&target));
                    }
                    (path, self.stage_if_writable(target, Some(bytes)))
                }
                FileChange::Backup { path, bytes, original } => {
                    (path, self.stage(original.metadata().ok().as_ref(), path.into(), Some(bytes)))
                }
                FileChange::Remove { path } => (path, self.stage_if_writable(path.into(), None)),
            };
            staged.map_err(|cause| write_error(path, &cause))?;
        }
        not_files.into_iter().try_for_each(|(path, bytes)| {
            fs::write(path, bytes).map_err(|cause| write_error(path, &cause))
        })
    }

    fn stage_if_writable(&mut self, target: PathBuf, bytes: Option<&[u8]>) -> io::Result<()> {
        let found = target.metadata().ok();
        if found.as_ref().is_some_and(|found| found.permissions().readonly()) {
            return Err(io::Error::other("it is read-only"));
        }
        self.stage(found.as_ref(), target, bytes)
    }

    /// Stages a file with the permissions of `template`. With no bytes, the target is to be
    /// removed.
    fn stage(
        &mut self,
        template: Option<&Metadata>,
        target: PathBuf,
        bytes: Option<&[u8]>,
    ) -> io::Result<()> {
        let folder = folder_of(&target);
        let missing = folder.ancestors().take_while(|folder| !folder.exists());
        self.new_folders.extend(missing.map(PathBuf::from));
        fs::create_dir_all(folder)?;
        let new = bytes.map(|bytes| self.write_temporary(folder, bytes, template)).transpose()?;
        // The first file that is staged is renamed last and never undone, so it needs no copy.
        let old = match target.metadata() {
            Ok(found) if found.is_file() && !self.staged.is_empty() => {
                let bytes = self.with_retries(None, || fs::read(&target))?;
                Some(self.write_temporary(folder, &bytes, Some(&found))?)
            }
            _ => None,
        };
        self.staged.push(StagedFile { target, new, old });
        Ok(())
    }

    fn write_temporary(
        &mut self,
        folder: &Path,
        bytes: &[u8],
        template: Option<&Metadata>,
    ) -> io::Result<NamedTempFile> {
        (self.hook)(SaveStep::Create)?;
        let mut file = temporary::create(folder, template)?;
        (self.hook)(SaveStep::Write)?;
        file.as_file_mut().write_all(bytes)?;
        let synced = (self.hook)(SaveStep::Sync).and_then(|()| file.as_file().sync_all());
        synced.or_else(|cause| temporary::sync_plainly(file.as_file(), cause))?;
        Ok(file)
    }

    fn commit(&mut self, journals: Option<&Journals>) -> Fallible<()> {
        fn path(file: &Option<NamedTempFile>) -> Option<&Path> {
            file.as_ref().map(NamedTempFile::path)
        }
        let moves = self.staged.iter().rev();
        let moves =
            moves.map(|file| PlannedMove::new(&file.target, path(&file.new), path(&file.old)));
        let journal =
            journals.and_then(|it| it.begin(moves).or_log("note which files are being replaced"));
        let mut done: Vec<(PathBuf, Option<NamedTempFile>)> = Vec::new();
        while let Some(StagedFile { target, new, old }) = self.staged.pop() {
            let moved = match new {
                Some(new) => self.rename(&mut new.into_temp_path(), &target),
                None => self.with_retries(Some(SaveStep::Rename), || fs::remove_file(&target)),
            };
            if let Err(cause) = moved {
                drop(journal);
                let mut error = write_error(&target, &cause);
                let failures = done.into_iter().filter_map(|(target, old)| self.undo(&target, old));
                error.message.extend(failures);
                return Err(error);
            }
            done.push((target, old));
        }
        let folders: BTreeSet<&Path> = done.iter().map(|(target, _)| folder_of(target)).collect();
        for folder in folders.into_iter().filter(|_| cfg!(unix)) {
            // Windows and some network drives cannot sync a folder. The files are in place anyway.
            File::open(folder).and_then(|folder| folder.sync_all()).or_log("sync a folder");
        }
        Ok(())
    }

    /// Puts a target back as it was. If that fails, this returns what to tell the user.
    fn undo(&mut self, target: &Path, old: Option<NamedTempFile>) -> Option<String> {
        let name = target.display();
        let Some(mut old) = old.map(NamedTempFile::into_temp_path) else {
            let cause = self.with_retries(None, || fs::remove_file(target)).err()?;
            return Some(format!(" The new {name} cannot be taken away again: {cause}."));
        };
        let cause = self.rename(&mut old, target).err()?;
        // The copy gets a name that no sweep removes.
        let mut kept =
            target.with_added_extension(old.file_name()?.to_str()?.trim_start_matches('.'));
        old.disable_cleanup(true);
        if fs::rename(&old, &kept).is_err() {
            kept = old.to_path_buf();
        }
        let kept = kept.display();
        Some(format!(" The earlier {name} cannot be put back: {cause}. It is now {kept}."))
    }

    fn rename(&mut self, from: &mut TempPath, to: &Path) -> io::Result<()> {
        self.with_retries(Some(SaveStep::Rename), || fs::rename(&*from, to))?;
        from.disable_cleanup(true);
        Ok(())
    }

    fn with_retries<T>(
        &mut self,
        step: Option<SaveStep>,
        act: impl Fn() -> io::Result<T>,
    ) -> io::Result<T> {
        let attempt = || step.map_or(Ok(()), &mut self.hook).and_then(|()| act());
        attempt.retry(RETRIES).when(may_be_in_use).call()
    }
}

/// Whether `cause` may mean that another program has the file open.
fn may_be_in_use(cause: &io::Error) -> bool {
    const SHARING_AND_LOCK_VIOLATIONS: [Option<i32>; 2] = [Some(32), Some(33)];
    matches!(cause.kind(), io::ErrorKind::PermissionDenied | io::ErrorKind::ResourceBusy)
        || (cfg!(windows) && SHARING_AND_LOCK_VIOLATIONS.contains(&cause.raw_os_error()))
}

fn write_error(path: &Path, cause: &io::Error) -> Diagnostic {
    let advice = " If another program has it open, close it there and try again.";
    let advice = if may_be_in_use(cause) && path.is_file() { advice } else { "" };
    Place::from_path(path).error(format!("This file cannot be written: {cause}.{advice}"))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
}

/// Follows symbolic links from `path`, even to a file that does not exist yet. Renaming a file to
/// `path` would replace the link itself.
pub fn follow_links(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    // Linux too gives up after 40 links, which ends a circle of them.
    std::iter::successors(Some(path.into()), follow).take(40).last().unwrap_or_default()
}

#[cfg(test)]
mod tests;
