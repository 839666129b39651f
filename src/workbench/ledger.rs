//! The record of what Maquette has written, by which it later knows a file as its own and unchanged.
//!
//! The ledger is a text file in the user's state folder, with one hash a line. A hash
//! covers a file's name and bytes but not its folder, so a project can be moved, while a copy under
//! another name is the user's. If the ledger is lost, Maquette merely keeps more backups.

use std::cell::OnceCell;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::content_hash::ContentHash;
use crate::diagnostic::Logged;

/// A longer ledger, of about 120,000 files, becomes the older half, and the half before is forgotten.
const LONGEST_BYTES: u64 = 4 << 20;

/// Who decided what a file holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Maker {
    /// An export, a command's session, or a backup that may be replaced.
    Program,
    /// A save from the studio.
    Artist,
}

pub struct Ledger {
    newer: PathBuf,
    older: PathBuf,
    /// Both halves, read when they are first needed.
    lines: OnceCell<String>,
}

impl Ledger {
    pub fn within(state_folder: &Path) -> Self {
        let [newer, older] = ["written.txt", "written.old"].map(|name| state_folder.join(name));
        Self { newer, older, lines: OnceCell::new() }
    }

    pub fn entry(maker: Maker, path: &Path, bytes: &[u8]) -> ContentHash {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        // Git changes a text file's line ends on Windows, and that is nobody's edit.
        let text = str::from_utf8(bytes).map(|text| text.replace("\r\n", "\n"));
        let bytes = text.as_ref().map_or(bytes, String::as_bytes);
        ContentHash::of_parts(&[&[maker as u8], name.as_bytes(), bytes])
    }

    pub fn has(&self, maker: Maker, path: &Path, bytes: &[u8]) -> bool {
        let read = |half| fs::read_to_string(half).unwrap_or_default();
        let lines = self.lines.get_or_init(|| read(&self.newer) + &read(&self.older));
        lines.contains(&Self::entry(maker, path, bytes).to_string())
    }

    pub fn record(&self, entries: &[ContentHash]) {
        let append = || -> io::Result<()> {
            fs::create_dir_all(self.newer.with_file_name(""))?;
            if self.newer.metadata().is_ok_and(|file| file.len() > LONGEST_BYTES) {
                fs::rename(&self.newer, &self.older)?;
            }
            let lines: String = entries.iter().map(|entry| format!("{entry}\n")).collect();
            File::options().create(true).append(true).open(&self.newer)?.write_all(lines.as_bytes())
        };
        append().or_log("note what was written");
    }
}
