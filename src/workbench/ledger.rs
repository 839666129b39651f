//! The *ledger* records what Maquette has written, so that it later knows a file as its own and
//! unchanged.
//!
//! It is a text file in the user's state folder, with one hash a line. A hash covers a file's name
//! and bytes but not its folder, so a project can be moved, while a copy under another name is the
//! user's. If the ledger is lost, Maquette merely keeps more backups.

use std::cell::OnceCell;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::content_hash::ContentHash;
use crate::diagnostic::Logged;

/// The ledger is rotated like a log. When the newer of its two files is this large, which is about
/// 120,000 entries, it replaces the older.
const ROTATION_BYTES: u64 = 4 << 20;

/// Who decided what a file holds. The variants' numbers go into the stored hashes.
#[derive(Clone, Copy, PartialEq)]
pub enum WrittenBy {
    /// An export, a session that a command wrote, or a backup that may be replaced.
    Program,
    /// A save from the studio, or a file of a new figure or ground.
    Artist,
}

pub struct Ledger {
    newer: PathBuf,
    older: PathBuf,
    /// The text of both files, which is read when it is first needed.
    lines: OnceCell<String>,
}

impl Ledger {
    pub fn new(state_folder: &Path) -> Self {
        let [newer, older] = ["written.txt", "written.old"].map(|name| state_folder.join(name));
        Self { newer, older, lines: OnceCell::new() }
    }

    /// The hash by which the ledger knows a file.
    pub fn entry(written_by: WrittenBy, path: &Path, bytes: &[u8]) -> ContentHash {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        // Git changes a text file's line ends on Windows, and that is nobody's edit.
        let text = str::from_utf8(bytes).map(|text| text.replace("\r\n", "\n"));
        let bytes = text.as_ref().map_or(bytes, String::as_bytes);
        ContentHash::from_parts(&[&[written_by as u8], name.as_bytes(), bytes])
    }

    pub fn contains(&self, written_by: WrittenBy, path: &Path, bytes: &[u8]) -> bool {
        let read = |path| fs::read_to_string(path).unwrap_or_default();
        let lines = self.lines.get_or_init(|| read(&self.newer) + &read(&self.older));
        lines.contains(&Self::entry(written_by, path, bytes).to_string())
    }

    /// Appends `entries`. A failure is only logged, since it costs no more than an extra backup.
    pub fn record(&self, entries: &[ContentHash]) {
        let append = || -> io::Result<()> {
            fs::create_dir_all(self.newer.with_file_name(""))?;
            if self.newer.metadata().is_ok_and(|file| file.len() > ROTATION_BYTES) {
                fs::rename(&self.newer, &self.older)?;
            }
            let lines: String = entries.iter().map(|entry| format!("{entry}\n")).collect();
            File::options().create(true).append(true).open(&self.newer)?.write_all(lines.as_bytes())
        };
        append().or_log("note what was written");
    }
}
