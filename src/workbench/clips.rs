//! Finds the files of keyed clips. One may lie in any subfolder of `clips/`, and is named after
//! its file alone.

use std::path::PathBuf;

use super::folder::FolderTree;
use super::{WorkbenchFolder, ron_stem};

impl WorkbenchFolder {
    /// Returns the name and the path of each of the user's clips, the shallowest first.
    pub(super) fn clip_paths(&self) -> Vec<(String, PathBuf)> {
        let mut paths = FolderTree::list(&self.root.join("clips")).entries;
        paths.sort_by_cached_key(|path| (path.components().count(), path.clone()));
        paths.into_iter().filter_map(|path| Some((ron_stem(&path)?, path))).collect()
    }

    #[cfg(feature = "window")]
    pub(super) fn clip_names(&self) -> Vec<String> {
        let built_in = crate::draft::built_in::names_in("clips");
        self.clip_paths().into_iter().map(|(name, _)| name).chain(built_in).collect()
    }
}
