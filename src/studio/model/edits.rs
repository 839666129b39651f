//! Source text that has been typed in the studio and not yet written.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::same_place::spelt_within;
use crate::diagnostic::{Fallible, Place};
use crate::draft::{Figure, Origin};
use crate::limits;
use crate::text::{self, TextFile};
use crate::workbench::{Workbench, WriteReport};

/// By absolute path, since figures share sources.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Edits(BTreeMap<PathBuf, Edit>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Edit {
    text: Arc<str>,
    /// What the file held when the typing began.
    base: Arc<str>,
}

fn key(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.into())
}

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn text(&self, path: &Path) -> Option<&Arc<str>> {
        self.0.get(&key(path)).map(|edit| &edit.text)
    }

    pub fn set(&mut self, path: &Path, on_disk: &Arc<str>, text: &str) {
        if text == &**on_disk {
            self.discard(path);
        } else {
            let fresh = Edit { text: on_disk.clone(), base: on_disk.clone() };
            self.0.entry(key(path)).or_insert(fresh).text = text.into();
        }
    }

    /// The same edits, by the paths that this run has for the files in `workbench`.
    pub fn spelt_within(self, workbench: &Path) -> Self {
        let respelt = |path: PathBuf| spelt_within(&key(workbench), &path).unwrap_or(path);
        Self(self.0.into_iter().map(|(path, edit)| (respelt(path), edit)).collect())
    }

    pub fn discard(&mut self, path: &Path) {
        self.0.remove(&key(path));
    }

    /// Whether something else has written the file since the typing began.
    pub fn conflicts(&self, path: &Path, on_disk: &str) -> bool {
        self.0.get(&key(path)).is_some_and(|edit| *edit.base != *on_disk && *edit.text != *on_disk)
    }

    /// Lets the next write replace what is on disk now.
    pub fn overrule(&mut self, path: &Path, on_disk: &Arc<str>) {
        if let Some(edit) = self.0.get_mut(&key(path)) {
            edit.base = on_disk.clone();
        }
    }

    /// Takes those of `other`'s edits that are of `paths` and replace none. Returns whether that was all.
    pub fn adopt(&mut self, mut other: Self, paths: impl Iterator<Item = PathBuf>) -> bool {
        for path in paths.map(|path| key(&path)) {
            if self.0.get(&path).is_none_or(|own| other.0.get(&path) == Some(own)) {
                self.0.extend(other.0.remove_entry(&path));
            }
        }
        other.is_empty()
    }

    /// Writes every edit, and names the files. One that conflicts is kept unwritten, and is the error.
    pub fn write_all(&mut self, workbench: &Workbench) -> Fallible<(Vec<String>, WriteReport)> {
        let names = self.0.keys().map(|path| Place::of_path(path).file).collect();
        let (mut all, mut result) = (WriteReport::default(), Ok(()));
        for (path, edit) in self.0.clone() {
            let on_disk = text::read_bytes(&path, limits::TEXT_BYTES).ok();
            let written = if on_disk
                .as_ref()
                .is_some_and(|bytes| self.conflicts(&path, &TextFile::decode("", bytes).text))
            {
                Err(Place::of_path(&path).error(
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

    /// `figure` as it would be if every edit were written.
    pub fn over(&self, figure: &Arc<Figure>, workbench: &Workbench) -> Arc<Figure> {
        let mut edited = figure.clone();
        for (path, source) in
            figure.sources.iter().filter(|(_, source)| source.origin == Origin::Folder)
        {
            if let Some(text) = self.text(&workbench.source_path(path)) {
                let file = TextFile::sharing(&source.file.label, text.clone());
                Arc::make_mut(&mut edited).set_source(path, &file);
            }
        }
        edited
    }
}
