//! The rules for the names of files. An existing file's name need only be safe on this system. A
//! new one must suit every system, since a workbench folder travels between them.

use crate::diagnostic::{Diagnostic, Fallible};

/// Most file systems allow 255 bytes, and `.ron.bak` takes 8 of them.
const LONGEST_NAME_BYTES: usize = 247;

fn is_forbidden(letter: char) -> bool {
    letter.is_control() || "/\\:*?\"<>|".contains(letter)
}

/// Whether `name` can be a file's stem here, and leads to no other folder and to no device.
pub fn is_plain_name(name: &str) -> bool {
    let is_unusable =
        name.trim().is_empty() || name.starts_with('.') || name.contains(is_forbidden);
    !(is_unusable || cfg!(windows) && windows_device(name).is_some())
}

/// Returns every way to split `written` into `SESSION` or `SESSION@TAKE`, the longest session name
/// first. There may be several, since either name may hold an `@`.
pub(super) fn session_take_splits(written: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    let split =
        written.rmatch_indices('@').map(|(at, _)| (&written[..at], Some(&written[at + 1..])));
    std::iter::once((written, None)).chain(split)
}

/// Whether this system opens the relative `path` as it is spelt. Windows alters some names, and
/// takes others for devices.
pub(super) fn is_taken_literally(path: &str) -> bool {
    !cfg!(windows) || path.split('/').all(|part| why_invalid_on_windows(part).is_none())
}

/// Refuses a name for a new figure, ground or session that some system would refuse or alter.
pub fn check_new_name(name: &str) -> Fallible<()> {
    if name.trim().is_empty() {
        return Err(Diagnostic::error("A name cannot be empty."));
    }
    check_new_file_name(name)?;
    if name.starts_with('.') {
        Err(refusal(name, "a dot at its start would hide the file"))
    } else if name.len() > LONGEST_NAME_BYTES {
        Err(refusal(name, "it is too long for a file"))
    } else {
        Ok(())
    }
}

/// Refuses a file's whole name, if Windows would refuse or alter it.
pub(super) fn check_new_file_name(name: &str) -> Fallible<()> {
    why_invalid_on_windows(name).map_or(Ok(()), |cause| Err(refusal(name, &cause)))
}

fn refusal(name: &str, cause: &str) -> Diagnostic {
    Diagnostic::error(format!("`{name}` cannot be a name: {cause}. Choose another."))
}

/// Returns why Windows would refuse or alter the file name `name`, if it would.
fn why_invalid_on_windows(name: &str) -> Option<String> {
    if let Some(letter) = name.chars().find(|&letter| is_forbidden(letter)) {
        Some(format!("not every system allows {letter:?} in a file's name"))
    } else if name.ends_with(['.', ' ']) {
        Some("Windows drops a dot or a space at the end of a name".into())
    } else {
        windows_device(name).map(|device| format!("Windows keeps the name {device} for a device"))
    }
}

/// Returns the device that Windows would open for `name`, whatever its case and its extensions.
fn windows_device(name: &str) -> Option<String> {
    let stem = name.split('.').next()?.trim_end_matches(' ').to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    let is_port = port
        .and_then(|number| number.parse().ok())
        .is_some_and(|digit: char| "0123456789¹²³".contains(digit));
    let is_device = is_port || ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&&*stem);
    is_device.then_some(stem)
}
