//! Writing files so that a crash, a kill or a full disk leaves the old one or the new one, whole.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::SessionFile;
use crate::diagnostic::{Fallible, Place};
use crate::limits;
use crate::session::Session;
use crate::text::TextFile;

/// In the first line of every exported shader.
pub const EXPORT_MARK: &str = "from Maquette";

#[derive(Clone, Copy, PartialEq)]
pub enum Previous {
    Discard,
    /// As `NAME.bak`, beside the file.
    Keep,
}

/// The moments at which a save can fail.
#[derive(Clone, Copy, Debug)]
enum Step {
    Create,
    Write,
    Sync,
    Rename,
    SyncFolder,
}

pub fn write(path: &Path, bytes: &[u8], previous: Previous) -> Fallible<()> {
    write_in_steps(path, bytes, previous, &mut |_| Ok(())).map_err(|cause| {
        Place::of_path(path).error(format!("This file cannot be written: {cause}."))
    })
}

/// Whether `path` is a knob file, a session or a source, rather than something that was exported.
fn is_someones_work(path: &Path) -> bool {
    let Ok(path) = path.canonicalize() else { return false };
    let is_in_shaders =
        |folder: &Path| folder.ends_with("shaders") && folder.with_file_name("knobs").is_dir();
    let is_export =
        |it: TextFile| it.text.lines().next().is_some_and(|it| it.contains(EXPORT_MARK));
    match path.extension().and_then(|it| it.to_str()) {
        Some("ron") => true,
        Some("wgsl") => {
            path.ancestors().any(is_in_shaders)
                && !TextFile::read(&path, limits::TEXT_BYTES).is_ok_and(is_export)
        }
        _ => false,
    }
}

/// Writes an export's files. If one fails, those that are new are taken away again.
pub fn write_export(files: &[(PathBuf, Vec<u8>)]) -> Fallible<()> {
    if let Some((path, _)) = files.iter().find(|(path, _)| is_someones_work(path)) {
        let message =
            "An export does not replace a knob file, a session or a source. Choose another name.";
        return Err(Place::of_path(path).error(message));
    }
    let new: Vec<_> = files.iter().filter(|(path, _)| path.symlink_metadata().is_err()).collect();
    let written =
        files.iter().rev().try_for_each(|(path, bytes)| write(path, bytes, Previous::Discard));
    written.inspect_err(|_| new.iter().for_each(|(path, _)| drop(fs::remove_file(path))))
}

/// Writes a session, unless that would replace a file that cannot be opened as one.
pub fn write_session(path: &Path, session: &Session) -> Fallible<SessionFile> {
    if path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0) {
        let existing = TextFile::read(path, limits::SESSION_BYTES);
        existing.and_then(|text| Session::parse(&text)).map_err(|mut error| {
            error.message += " This file is left as it is: save under another name.";
            error
        })?;
    }
    let text = session.to_ron();
    if text.len() as u64 > limits::SESSION_BYTES {
        let limit_mib = limits::SESSION_BYTES >> 20;
        let message = format!("This session is over the limit of {limit_mib} MiB. Delete a take.");
        return Err(Place::of_path(path).error(message));
    }
    write(path, text.as_bytes(), Previous::Keep)?;
    Ok(SessionFile::new(path, &text))
}

fn write_in_steps(
    path: &Path,
    bytes: &[u8],
    previous: Previous,
    before: &mut dyn FnMut(Step) -> io::Result<()>,
) -> io::Result<()> {
    match path.metadata() {
        // A pipe or a device cannot be replaced, and a folder refuses by itself.
        Ok(found) if !found.is_file() => return fs::write(path, bytes),
        Ok(found) if found.permissions().readonly() => {
            return Err(io::Error::other("it is read-only"));
        }
        _ => {}
    }
    let target = through_links(path);
    if previous == Previous::Keep
        && let Ok(old) = fs::read(&target)
        && old != bytes
    {
        replace(&target.with_added_extension("bak"), &old, before)?;
    }
    replace(&target, bytes, before)
}

/// Where `path` leads, even if nothing is there yet. A rename would replace the link itself.
fn through_links(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.into()), follow).take(40).last().unwrap_or_default()
}

fn replace(
    path: &Path,
    bytes: &[u8],
    before: &mut dyn FnMut(Step) -> io::Result<()>,
) -> io::Result<()> {
    let folder = path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."));
    before(Step::Create)?;
    fs::create_dir_all(folder)?;
    let create = |path: &Path| fs::File::create_new(path);
    let mut fresh = tempfile::Builder::new().prefix(".saving-").make_in(folder, create)?;
    if let Ok(old) = path.metadata() {
        // Some file systems have no permissions to copy.
        fresh.as_file().set_permissions(old.permissions()).ok();
    }
    before(Step::Write)?;
    fresh.as_file_mut().write_all(bytes)?;
    before(Step::Sync)?;
    fresh.as_file().sync_all()?;
    before(Step::Rename)?;
    fresh.persist(path)?;
    before(Step::SyncFolder)?;
    // Windows and some network drives cannot sync a folder; the file is in place all the same.
    fs::File::open(folder).and_then(|folder| folder.sync_all()).ok();
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_each_step_failed_in_turn_the_file_is_old_or_new_and_whole() {
        for failing in 0.. {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("work.ron");
            fs::write(&path, "old").unwrap();
            let mut steps = 0;
            let result = write_in_steps(&path, b"new", Previous::Keep, &mut |step| {
                steps += 1;
                if steps > failing { Err(io::Error::other(format!("{step:?}"))) } else { Ok(()) }
            });
            let now = fs::read_to_string(&path).unwrap();
            let kept = fs::read_to_string(folder.path().join("work.ron.bak")).ok();
            assert!(now == "old" || (now == "new" && kept.as_deref() == Some("old")), "{result:?}");
            let files = fs::read_dir(folder.path()).unwrap().count();
            assert_eq!(files, 1 + usize::from(kept.is_some()), "litter after {result:?}");
            if result.is_ok() {
                assert_eq!((failing, now.as_str()), (10, "new"));
                break;
            }
        }
    }

    #[cfg(unix)]
    #[test]
    fn a_link_stays_a_link() {
        let folder = tempfile::tempdir().unwrap();
        let (link, real) = (folder.path().join("link"), folder.path().join("real"));
        std::os::unix::fs::symlink("real", &link).unwrap();
        write(&link, b"text", Previous::Keep).unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(real).unwrap(), b"text");
    }
}
