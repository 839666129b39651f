//! Lists a folder or a tree of folders, and finds a free name for a backup.

use std::collections::HashSet;
use std::fs::DirEntry;
use std::path::{Path, PathBuf};

use crate::diagnostic::Logged;
use crate::limits::{FOLDER_ENTRIES, SUBFOLDERS};

/// Lists `folder`. One that does not exist has no entries.
pub fn entries(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    let what = format!("list {}", folder.display());
    let listed = folder.is_dir().then(|| folder.read_dir().or_log(&what));
    listed.flatten().into_iter().flatten().filter_map(move |entry| entry.or_log(&what))
}

/// What lies under one folder, apart from the contents of hidden subfolders.
pub struct FolderTree {
    /// The top folder and then its subfolders, the shallowest first.
    pub folders: Vec<PathBuf>,
    /// The files, links and folders in those.
    pub entries: Vec<PathBuf>,
    /// Whether the listing stopped at [`SUBFOLDERS`] or [`FOLDER_ENTRIES`].
    pub is_cut_short: bool,
}

impl FolderTree {
    /// Follows links, but enters no folder twice, and none that contains `top`.
    pub fn list(top: &Path) -> Self {
        let real_top = top.canonicalize().unwrap_or_default();
        let mut seen: HashSet<PathBuf> = real_top.ancestors().map(Into::into).collect();
        let mut tree = Self { folders: vec![top.into()], entries: Vec::new(), is_cut_short: false };
        let mut listed = 0;
        while let Some(folder) = tree.folders.get(listed) {
            listed += 1;
            for entry in entries(folder) {
                let path = entry.path();
                let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
                // `file_type` rules out a plain file without the system call that `is_dir` makes.
                let is_folder = !entry.file_type().is_ok_and(|it| it.is_file()) && path.is_dir();
                if is_folder && !is_hidden && path.canonicalize().is_ok_and(|it| seen.insert(it)) {
                    tree.folders.push(path.clone());
                }
                tree.entries.push(path);
                if tree.folders.len() - 1 > SUBFOLDERS || tree.entries.len() > FOLDER_ENTRIES {
                    return Self { is_cut_short: true, ..tree };
                }
            }
        }
        tree
    }
}

/// Returns the first of `NAME.2.bak`, `NAME.3.bak` and so on that is not in use.
pub fn unused_backup_path(path: &Path) -> PathBuf {
    let mut numbered = (2u64..).map(|number| path.with_added_extension(format!("{number}.bak")));
    numbered.find(|path| path.symlink_metadata().is_err()).expect("numbers do not run out")
}
