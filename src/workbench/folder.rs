//! Lists a folder, and finds a free name in it.

use std::fs::DirEntry;
use std::path::{Path, PathBuf};

use crate::diagnostic::Logged;

/// A folder that is not there has none.
pub fn entries(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    let what = format!("list {}", folder.display());
    let listed = folder.is_dir().then(|| folder.read_dir().or_log(&what));
    listed.flatten().into_iter().flatten().filter_map(move |entry| entry.or_log(&what))
}

/// The first of `NAME.2.bak`, `NAME.3.bak` and so on that is not in use.
pub fn unused_backup_path(path: &Path) -> PathBuf {
    let mut numbered = (2u64..).map(|number| path.with_added_extension(format!("{number}.bak")));
    numbered.find(|path| path.symlink_metadata().is_err()).expect("numbers do not run out")
}
