//! The temporary files in which a save is staged. Each is locked while its save runs.

use std::fs::{self, File, Metadata, TryLockError};
use std::io;
use std::path::Path;
use std::time::Duration;

use tempfile::NamedTempFile;

use crate::diagnostic::Logged;

const PREFIX: &str = ".saving-";
const RANDOM_LETTERS: usize = 6;
/// [`sweep`] spares a file that is younger than this, since some network drives hide its lock.
pub const SWEEP_AGE: Duration = Duration::from_secs(60);

/// Creates an empty, locked file in `folder`, with the permissions of `template`.
pub fn create(folder: &Path, template: Option<&Metadata>) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(PREFIX).rand_bytes(RANDOM_LETTERS);
    let file = builder.make_in(folder, |path| create_like(template, path))?;
    file.as_file().try_lock().or_log("lock a temporary file");
    Ok(file)
}

/// Creates a file with the group and permissions of `template`. It starts private, since whoever
/// opened it before it had those permissions could go on reading it.
#[cfg(unix)]
fn create_like(template: Option<&Metadata>, path: &Path) -> io::Result<File> {
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
    let Some(template) = template else { return File::create_new(path) };
    let file = File::options().write(true).create_new(true).mode(0o600).open(path)?;
    // Some file systems have no groups or permissions to copy.
    fchown(&file, None, Some(template.gid())).or_log("keep a file's group");
    file.set_permissions(template.permissions()).or_log("keep a file's permissions");
    Ok(file)
}

#[cfg(not(unix))]
fn create_like(_: Option<&Metadata>, path: &Path) -> io::Result<File> {
    File::create_new(path)
}

/// Recovers from a `sync_all` that failed with `cause`, if the drive only lacks that kind of sync.
///
/// On a Mac, `sync_all` asks for `F_FULLFSYNC`, which network shares and some drives refuse. They
/// get a plain `fsync`, and a file system that lacks that too is taken as it is.
#[cfg(unix)]
pub fn sync_plainly(file: &File, cause: io::Error) -> io::Result<()> {
    use rustix::io::Errno;
    let refusals = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOTTY, Errno::INVAL, Errno::NOSYS];
    if !Errno::from_io_error(&cause).is_some_and(|errno| refusals.contains(&errno)) {
        return Err(cause);
    }
    rustix::fs::fsync(file)
        .or_else(|errno| if refusals.contains(&errno) { Ok(()) } else { Err(errno.into()) })
}

#[cfg(not(unix))]
pub fn sync_plainly(_: &File, cause: io::Error) -> io::Result<()> {
    const INVALID_FUNCTION_AND_NOT_SUPPORTED: [Option<i32>; 2] = [Some(1), Some(50)];
    let is_lacking = INVALID_FUNCTION_AND_NOT_SUPPORTED.contains(&cause.raw_os_error());
    if is_lacking { Ok(()) } else { Err(cause) }
}

/// Removes the temporary files of saves that were killed. If that fails, the next save tries again.
pub fn sweep(folder: &Path) {
    for entry in crate::workbench::folder::entries(folder) {
        let name = entry.file_name();
        let random = name.to_str().and_then(|name| name.strip_prefix(PREFIX));
        let is_random = |letters: &str| {
            letters.len() == RANDOM_LETTERS
                && letters.bytes().all(|byte| byte.is_ascii_alphanumeric())
        };
        let is_old = |found: Metadata| {
            let age = found.modified().ok().and_then(|time| time.elapsed().ok());
            found.is_file() && age > Some(SWEEP_AGE)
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
