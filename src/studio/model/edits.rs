//! The text of sources and knob files that has been typed in the studio and not yet saved.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::same_path::respelt_within;
use crate::diagnostic::{Fallible, Place};
use crate::limits;
use crate::text::{self, TextFile};
use crate::workbench::{UnsavedTexts, WorkbenchFolder, WriteReport};

/// The unsaved text of each file, by absolute path, since figures share sources.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CodeEdits(BTreeMap<PathBuf, FileEdit>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct FileEdit {
    text: Arc<str>,
    /// The text that the file held when the typing began.
    base: Arc<str>,
}

fn key(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.into())
}

impl CodeEdits {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn text(&self, path: &Path) -> Option<&Arc<str>> {
        self.0.get(&key(path)).map(|edit| &edit.text)
    }

    /// Records a file's typed text. Text that equals `on_disk` is no edit.
    pub fn set(&mut self, path: &Path, on_disk: &Arc<str>, text: &str) {
        if text == &**on_disk {
            self.discard(path);
        } else {
            let fresh = FileEdit { text: on_disk.clone(), base: on_disk.clone() };
            self.0.entry(key(path)).or_insert(fresh).text = text.into();
        }
    }

    /// Rewrites the path of each file in `workbench` so that it starts with `workbench`. An earlier
    /// run may have reached the same folder by another path.
    pub fn respelt_within(self, workbench: &Path) -> Self {
        let respelt = |path: PathBuf| respelt_within(&key(workbench), &path).unwrap_or(path);
        Self(self.0.into_iter().map(|(path, edit)| (respelt(path), edit)).collect())
    }

    pub fn discard(&mut self, path: &Path) {
        self.0.remove(&key(path));
    }

    /// Whether something else has written the file since the typing began.
    pub fn conflicts(&self, path: &Path, on_disk: &str) -> bool {
        self.0.get(&key(path)).is_some_and(|edit| *edit.base != *on_disk && *edit.text != *on_disk)
    }

    /// Resolves a conflict in favour of the typed text, which the next save will then write.
    pub fn overrule(&mut self, path: &Path, on_disk: &Arc<str>) {
        if let Some(edit) = self.0.get_mut(&key(path)) {
            edit.base = on_disk.clone();
        }
    }

    /// Takes over `other`'s edits of `paths`, but for those that would replace a different edit.
    /// Returns whether none of `other`'s edits were left behind.
    pub fn adopt(&mut self, mut other: Self, paths: impl Iterator<Item = PathBuf>) -> bool {
        for path in paths.map(|path| key(&path)) {
            if self.0.get(&path).is_none_or(|own| other.0.get(&path) == Some(own)) {
                self.0.extend(other.0.remove_entry(&path));
            }
        }
        other.is_empty()
    }

    /// Saves the edits of the files that are `wanted`, and returns the files' names. An edit that conflicts with the file on disk
    /// or cannot be written is kept, and gives the error. The others are still saved.
    pub fn write(
        &mut self,
        workbench: &WorkbenchFolder,
        wanted: impl Fn(&Path) -> bool,
    ) -> Fallible<(Vec<String>, WriteReport)> {
        let edits = Vec::from_iter(self.0.clone().into_iter().filter(|(path, _)| wanted(path)));
        let names = edits.iter().map(|(path, _)| Place::from_path(path).file).collect();
        let (mut all, mut result) = (WriteReport::default(), Ok(()));
        for (path, edit) in edits {
            let on_disk = text::read_bytes(&path, limits::TEXT_BYTES).ok();
            let conflicts = |bytes: &[u8]| self.conflicts(&path, &TextFile::decode("", bytes).text);
            let written = if on_disk.as_deref().is_some_and(conflicts) {
                Err(Place::from_path(&path).error(
                    "This file has changed on disk, so your text was not written. Choose between \
                     the two in the code pane.",
                ))
            } else {
                let text = text::with_line_ends_of(&on_disk.unwrap_or_default(), &edit.text);
                workbench.write_revisions(&[(&path, text.as_bytes())])
            };
            let written = written.map(|report| {
                all.warnings.extend(report.warnings);
                all.notes.extend(report.notes);
                self.discard(&path)
            });
            result = written.and(result);
        }
        result.map(|()| (names, all))
    }

    pub fn texts(&self) -> UnsavedTexts {
        self.0.iter().map(|(path, edit)| (path.clone(), edit.text.clone())).collect()
    }
}
