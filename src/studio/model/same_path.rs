//! Compares paths by what they lead to. One file can have many paths: through a link, in another
//! case, or with Windows' `\\?\` in front.

use std::path::{Path, PathBuf};

/// Whether two paths lead to the same file or folder, or will once it is made.
pub fn is_same_place(one: &Path, other: &Path) -> bool {
    // Only files and folders are opened. Opening anything else, such as a pipe, could wait for
    // ever.
    let is_there = |path: &Path| path.is_file() || path.is_dir();
    if is_there(one) && is_there(other) {
        return one == other || same_file::is_same_file(one, other).unwrap_or(false);
    }
    match (one.parent(), other.parent()) {
        (Some(ones), Some(others)) => {
            one.file_name() == other.file_name() && is_same_place(ones, others)
        }
        _ => one == other,
    }
}

/// If `path` leads into `folder`, returns the path to the same place that begins with `folder`.
pub fn respelt_within(folder: &Path, path: &Path) -> Option<PathBuf> {
    let same = path.ancestors().find(|ancestor| is_same_place(ancestor, folder))?;
    Some(folder.join(path.strip_prefix(same).ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_the_same_before_and_after_it_is_made() {
        let scratch = tempfile::tempdir().unwrap();
        std::fs::create_dir(scratch.path().join("aside")).unwrap();
        let roundabout = scratch.path().join("aside/../new/bench");
        let real = scratch.path().canonicalize().unwrap().join("new").join("bench");
        for _ in 0..2 {
            assert!(is_same_place(&roundabout, &real));
            assert!(!is_same_place(&roundabout, &real.with_file_name("other")));
            assert!(!is_same_place(&scratch.path().join("aside/new/bench"), &real));
            assert_eq!(
                respelt_within(&real, &roundabout.join("a.wgsl")),
                Some(real.join("a.wgsl"))
            );
            std::fs::create_dir_all(&real).unwrap();
        }
    }
}
