//! The files that the editor has open, and the figure that each belongs to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::protocol::FileUri;
use crate::diagnostic::Fallible;
use crate::draft::{Draft, FigureFiles, SourcePath};
use crate::knob::file::KnobFile;
use crate::meadow::Ground;
use crate::text::TextFile;
use crate::workbench::WorkbenchFolder;

#[derive(Clone, Default)]
pub struct OpenDocuments {
    /// The workbench that `-C` has named.
    pub folder: Option<PathBuf>,
    pub by_path: BTreeMap<PathBuf, OpenDocument>,
}

#[derive(Clone)]
pub struct OpenDocument {
    pub uri: FileUri,
    pub text: Arc<str>,
}

/// The figure or the ground that a file belongs to.
#[derive(PartialEq)]
pub struct FileOwner {
    workbench: WorkbenchFolder,
    name: String,
    is_ground: bool,
}

impl FileOwner {
    pub fn load(&self) -> Fallible<Draft> {
        Ok(match self.is_ground {
            true => Ground::load(&self.workbench, &self.name)?.draft.clone(),
            false => Draft::new(&self.workbench.figure(&self.name)?, &Default::default()),
        })
    }

    /// Whether its own knob file lists `source`. A file that cannot be parsed need only mention it.
    fn lists(&self, source: &SourcePath) -> bool {
        let stored = if self.is_ground {
            self.workbench.ground_file(&self.name)
        } else {
            self.workbench.knob_file(&self.name)
        };
        stored.is_ok_and(|stored| match KnobFile::parse(&stored.file) {
            Ok(file) => file
                .sources
                .iter()
                .any(|it| SourcePath::new(&it.name).is_ok_and(|it| it == *source)),
            Err(_) => stored.file.text.contains(source.as_str()),
        })
    }
}

impl OpenDocuments {
    pub fn set(&mut self, path: PathBuf, uri: FileUri, text: &str) {
        self.by_path
            .insert(path, OpenDocument { uri, text: TextFile::decode("", text.as_bytes()).text });
    }

    /// Returns the editor's own spelling of a file's address, if it has the file open.
    pub fn uri_of(&self, path: &Path) -> FileUri {
        self.by_path.get(path).map_or_else(|| FileUri::new(path), |open| open.uri.clone())
    }

    /// Returns the workbench that holds `path`, with the editor's texts in place of its files.
    fn workbench_of(&self, path: &Path) -> Option<WorkbenchFolder> {
        let has_knobs =
            |folder: &&Path| ["knobs", "grounds"].iter().any(|it| folder.join(it).is_dir());
        let named = self.folder.as_deref().filter(|folder| path.starts_with(folder));
        let root = named.or_else(|| path.ancestors().find(has_knobs))?;
        let texts = self.by_path.iter().map(|(path, open)| (path.clone(), open.text.clone()));
        Some(WorkbenchFolder::locate(Some(root), None).with_unsaved(texts.collect()))
    }

    /// Returns the name that `path` has among a workbench's sources.
    pub fn source_at(&self, path: &Path) -> Option<SourcePath> {
        let within = path.strip_prefix(self.workbench_of(path)?.root().join("shaders")).ok()?;
        SourcePath::new(within.to_str()?).ok()
    }

    /// Returns the figure of a knob file, or else one that lists the source at `path`. The figure that is named
    /// as the source's folder comes first.
    pub fn owner_of(&self, path: &Path) -> Option<FileOwner> {
        let workbench = self.workbench_of(path)?;
        let owner = |top: &str, name: String| FileOwner {
            workbench: workbench.clone(),
            name,
            is_ground: top == "grounds",
        };
        let tops = ["knobs", "grounds"].into_iter();
        let Some(source) = self.source_at(path) else {
            let top = tops.clone().find(|top| path.starts_with(workbench.root().join(top)))?;
            return Some(owner(top, path.file_name()?.to_str()?.strip_suffix(".ron")?.into()));
        };
        let mut all = Vec::from_iter(
            tops.flat_map(|top| workbench.names_in(top).into_iter().map(move |name| (top, name))),
        );
        all.sort_by_key(|(_, name)| name != source.folder());
        all.into_iter().map(|(top, name)| owner(top, name)).find(|owner| owner.lists(&source))
    }
}
