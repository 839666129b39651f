//! Puts a set of files in place, all or none.
//!
//! Each is first written and synced under a temporary name beside its target, so that a full disk or
//! a read-only folder shows before anything has changed. Only renames and removals remain, and if one
//! of those fails, the earlier ones are undone. They are listed in a journal first, so that the next
//! run can complete a set that was killed among them.

mod journal;

use std::collections::BTreeSet;
use std::fs::{self, File, Metadata, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use backon::{BlockingRetryable, ExponentialBuilder};
use tempfile::{NamedTempFile, TempPath};

use crate::diagnostic::{Diagnostic, Fallible, Logged, Place};
pub use journal::Journals;
use journal::PlannedMove;

const TEMPORARY_PREFIX: &str = ".saving-";
const RANDOM_LETTERS: usize = 6;
/// A temporary file's lock does not show on every network drive, so a young one is left alone too.
const LITTER_AGE: Duration = Duration::from_secs(60);
/// 2.5 s in all: a virus scanner or a sync client holds a file that it has just seen change.
const RETRIES: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(10))
    .with_factor(2.0)
    .with_max_times(8);

/// One file of a set.
#[derive(Clone, Copy)]
pub enum FileChange<'a> {
    /// Creates or replaces a file. A link is followed.
    Write {
        path: &'a Path,
        bytes: &'a [u8],
    },
    /// Writes a copy of `original`'s earlier bytes, with `original`'s permissions.
    Backup {
        path: &'a Path,
        bytes: &'a [u8],
        original: &'a Path,
    },
    Remove {
        path: &'a Path,
    },
}

/// The moments at which a save can fail.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Step {
    Create,
    Write,
    Sync,
    Rename,
}

/// Makes `changes` from the last to the first, so whoever sees the first finds the others made.
pub fn all(changes: &[FileChange], journals: &Journals) -> Fallible<()> {
    Replacement::run(changes, Some(journals), &mut |_| Ok(()))
}

/// Creates or replaces a single file, which needs no journal.
pub fn one(path: &Path, bytes: &[u8]) -> Fallible<()> {
    Replacement::run(&[FileChange::Write { path, bytes }], None, &mut |_| Ok(()))
}

/// Reads a file that is about to be replaced, and waits if another program holds it.
pub fn read_patiently(path: &Path) -> Fallible<Vec<u8>> {
    let read = (|| fs::read(path)).retry(RETRIES).when(may_be_held).call();
    read.map_err(|cause| unwritten(path, &cause))
}

struct Staged {
    target: PathBuf,
    /// `None` if the target is to be removed.
    new: Option<NamedTempFile>,
    /// A copy of what it replaces, if that may have to be put back.
    old: Option<NamedTempFile>,
}

struct Replacement<'a> {
    /// Where tests make a step fail.
    before: &'a mut dyn FnMut(Step) -> io::Result<()>,
    staged: Vec<Staged>,
    new_folders: BTreeSet<PathBuf>,
}

impl<'a> Replacement<'a> {
    fn run(
        changes: &[FileChange],
        journals: Option<&Journals>,
        before: &'a mut dyn FnMut(Step) -> io::Result<()>,
    ) -> Fallible<()> {
        let mut replacement = Self { before, staged: Vec::new(), new_folders: BTreeSet::new() };
        // A file and its backups are in order at every moment, so they need no journal.
        let members = changes.iter().filter(|change| !matches!(change, FileChange::Backup { .. }));
        let journals = journals.filter(|_| members.count() > 1);
        let result = replacement.stage_all(changes).and_then(|()| replacement.commit(journals));
        if result.is_err() {
            replacement.staged.clear();
            // Only an empty folder goes.
            for folder in replacement.new_folders.iter().rev() {
                fs::remove_dir(folder).or_log("take a new folder away again");
            }
        }
        result
    }

    fn stage_all(&mut self, changes: &[FileChange]) -> Fallible<()> {
        let (mut special, mut swept) = (Vec::new(), BTreeSet::new());
        for &change in changes {
            let (path, staged) = match change {
                // A pipe or a device cannot be replaced, and a folder refuses by itself.
                FileChange::Write { path, bytes }
                    if path.metadata().is_ok_and(|found| !found.is_file()) =>
                {
                    special.push((path, bytes));
                    continue;
                }
                FileChange::Write { path, bytes } => {
                    let target = through_links(path);
                    if swept.insert(folder_of(&target).to_owned()) {
                        sweep(folder_of(&target));
                    }
                    (path, self.stage_if_writable(target, Some(bytes)))
                }
                FileChange::Backup { path, bytes, original } => {
                    (path, self.stage(original.metadata().ok().as_ref(), path.into(), Some(bytes)))
                }
                FileChange::Remove { path } => (path, self.stage_if_writable(path.into(), None)),
            };
            staged.map_err(|cause| unwritten(path, &cause))?;
        }
        special.into_iter().try_for_each(|(path, bytes)| {
            fs::write(path, bytes).map_err(|cause| unwritten(path, &cause))
        })
    }

    fn stage_if_writable(&mut self, target: PathBuf, bytes: Option<&[u8]>) -> io::Result<()> {
        let found = target.metadata().ok();
        if found.as_ref().is_some_and(|found| found.permissions().readonly()) {
            return Err(io::Error::other("it is read-only"));
        }
        self.stage(found.as_ref(), target, bytes)
    }

    /// The file gets the permissions of `model`. With no bytes, it is to be removed.
    fn stage(
        &mut self,
        model: Option<&Metadata>,
        target: PathBuf,
        bytes: Option<&[u8]>,
    ) -> io::Result<()> {
        let folder = folder_of(&target);
        let missing = folder.ancestors().take_while(|folder| !folder.exists());
        self.new_folders.extend(missing.map(PathBuf::from));
        fs::create_dir_all(folder)?;
        let new = bytes.map(|bytes| self.temporary(folder, bytes, model)).transpose()?;
        // The last rename is never undone.
        let old = match target.metadata() {
            Ok(found) if found.is_file() && !self.staged.is_empty() => {
                let bytes = self.patiently(None, || fs::read(&target))?;
                Some(self.temporary(folder, &bytes, Some(&found))?)
            }
            _ => None,
        };
        self.staged.push(Staged { target, new, old });
        Ok(())
    }

    fn temporary(
        &mut self,
        folder: &Path,
        bytes: &[u8],
        model: Option<&Metadata>,
    ) -> io::Result<NamedTempFile> {
        (self.before)(Step::Create)?;
        let mut file = tempfile::Builder::new()
            .prefix(TEMPORARY_PREFIX)
            .rand_bytes(RANDOM_LETTERS)
            .make_in(folder, |path| create_like(model, path))?;
        // Where there are no locks, its youth protects it from `sweep`.
        file.as_file().try_lock().or_log("lock a temporary file");
        (self.before)(Step::Write)?;
        file.as_file_mut().write_all(bytes)?;
        let synced = (self.before)(Step::Sync).and_then(|()| file.as_file().sync_all());
        synced.or_else(|cause| sync_plainly(file.as_file(), cause))?;
        Ok(file)
    }

    fn commit(&mut self, journals: Option<&Journals>) -> Fallible<()> {
        fn path(file: &Option<NamedTempFile>) -> Option<&Path> {
            file.as_ref().map(NamedTempFile::path)
        }
        let journal = journals.and_then(|journals| {
            let moves =
                self.staged.iter().rev().map(|Staged { target, new, old }| {
                    PlannedMove::new(target, path(new), path(old))
                });
            journals.begin(moves).or_log("note which files are being replaced")
        });
        let mut done: Vec<(PathBuf, Option<NamedTempFile>)> = Vec::new();
        while let Some(Staged { target, new, old }) = self.staged.pop() {
            let moved = match new {
                Some(new) => self.rename(&mut new.into_temp_path(), &target),
                None => self.patiently(Some(Step::Rename), || fs::remove_file(&target)),
            };
            if let Err(cause) = moved {
                drop(journal);
                let mut error = unwritten(&target, &cause);
                let failures = done.into_iter().filter_map(|(target, old)| self.undo(&target, old));
                error.message.extend(failures);
                return Err(error);
            }
            done.push((target, old));
        }
        let folders: BTreeSet<&Path> = done.iter().map(|(target, _)| folder_of(target)).collect();
        for folder in folders.into_iter().filter(|_| cfg!(unix)) {
            // Windows and some network drives cannot sync a folder; its files are in place all the same.
            File::open(folder).and_then(|folder| folder.sync_all()).or_log("sync a folder");
        }
        Ok(())
    }

    /// Returns what to tell the user, if it cannot be done.
    fn undo(&mut self, target: &Path, old: Option<NamedTempFile>) -> Option<String> {
        let name = target.display();
        let Some(mut old) = old.map(NamedTempFile::into_temp_path) else {
            let cause = self.patiently(None, || fs::remove_file(target)).err()?;
            return Some(format!(" The new {name} cannot be taken away again: {cause}."));
        };
        let cause = self.rename(&mut old, target).err()?;
        // Under a name that is not swept.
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
        self.patiently(Some(Step::Rename), || fs::rename(&*from, to))?;
        from.disable_cleanup(true);
        Ok(())
    }

    fn patiently<T>(
        &mut self,
        step: Option<Step>,
        act: impl Fn() -> io::Result<T>,
    ) -> io::Result<T> {
        let attempt = || step.map_or(Ok(()), &mut self.before).and_then(|()| act());
        attempt.retry(RETRIES).when(may_be_held).call()
    }
}

/// Whether `cause` is what comes of another program having the file open.
fn may_be_held(cause: &io::Error) -> bool {
    const SHARING_AND_LOCK_VIOLATIONS: [Option<i32>; 2] = [Some(32), Some(33)];
    matches!(cause.kind(), io::ErrorKind::PermissionDenied | io::ErrorKind::ResourceBusy)
        || (cfg!(windows) && SHARING_AND_LOCK_VIOLATIONS.contains(&cause.raw_os_error()))
}

fn unwritten(path: &Path, cause: &io::Error) -> Diagnostic {
    let advice = " If another program has it open, close it there and try again.";
    let advice = if may_be_held(cause) && path.is_file() { advice } else { "" };
    Place::of_path(path).error(format!("This file cannot be written: {cause}.{advice}"))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
}

/// Where `path` leads, even if nothing is there yet. A rename would replace the link itself.
pub fn through_links(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.into()), follow).take(40).last().unwrap_or_default()
}

/// It starts private, since whoever opens it before it has its permissions could go on reading it.
#[cfg(unix)]
fn create_like(model: Option<&Metadata>, path: &Path) -> io::Result<File> {
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
    let Some(model) = model else { return File::create_new(path) };
    let file = File::options().write(true).create_new(true).mode(0o600).open(path)?;
    // Some file systems have no groups or permissions to copy.
    fchown(&file, None, Some(model.gid())).or_log("keep a file's group");
    file.set_permissions(model.permissions()).or_log("keep a file's permissions");
    Ok(file)
}

#[cfg(not(unix))]
fn create_like(_: Option<&Metadata>, path: &Path) -> io::Result<File> {
    File::create_new(path)
}

/// On a Mac, `sync_all` asks for `F_FULLFSYNC`, which network shares and some drives refuse. They get
/// a plain `fsync`, and a file system that lacks that too is taken as it is.
#[cfg(unix)]
fn sync_plainly(file: &File, cause: io::Error) -> io::Result<()> {
    use rustix::io::Errno;
    let refusals = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOTTY, Errno::INVAL, Errno::NOSYS];
    if !Errno::from_io_error(&cause).is_some_and(|errno| refusals.contains(&errno)) {
        return Err(cause);
    }
    rustix::fs::fsync(file)
        .or_else(|errno| if refusals.contains(&errno) { Ok(()) } else { Err(errno.into()) })
}

#[cfg(not(unix))]
fn sync_plainly(_: &File, cause: io::Error) -> io::Result<()> {
    const INVALID_FUNCTION_AND_NOT_SUPPORTED: [Option<i32>; 2] = [Some(1), Some(50)];
    let is_lacking = INVALID_FUNCTION_AND_NOT_SUPPORTED.contains(&cause.raw_os_error());
    if is_lacking { Ok(()) } else { Err(cause) }
}

/// Removes the temporary files of saves that were killed. One that resists waits for the next save.
fn sweep(folder: &Path) {
    for entry in super::folder::entries(folder) {
        let name = entry.file_name();
        let random = name.to_str().and_then(|name| name.strip_prefix(TEMPORARY_PREFIX));
        let is_random = |letters: &str| {
            letters.len() == RANDOM_LETTERS
                && letters.bytes().all(|byte| byte.is_ascii_alphanumeric())
        };
        let is_old = |found: Metadata| {
            let age = found.modified().ok().and_then(|time| time.elapsed().ok());
            found.is_file() && age > Some(LITTER_AGE)
        };
        let is_free = |file: File| !matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
        if random.is_some_and(is_random)
            && entry.metadata().is_ok_and(is_old)
            && File::open(entry.path()).is_ok_and(is_free)
        {
            fs::remove_file(entry.path()).or_log("remove an old temporary file");
        }
    }
}

#[cfg(test)]
mod tests;
