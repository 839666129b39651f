//! A copy of a figure's files that a session holds, so that the figure can be drawn on any machine.

use indexmap::IndexMap;

use super::{Figure, FigureFile, FigureFiles, FileOrigin, SourcePath};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::text::TextFile;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FrozenFiles {
    /// The knob files, by the name of the figure, part or ground that each defines.
    pub knob_files: IndexMap<String, TextFile>,
    pub sources: IndexMap<SourcePath, TextFile>,
}

impl FrozenFiles {
    /// Copies the files of `figure` and of all that it wears.
    pub fn from_figure(figure: &Figure) -> Self {
        fn texts<K: Clone + Eq + std::hash::Hash>(
            files: &IndexMap<K, FigureFile>,
        ) -> IndexMap<K, TextFile> {
            files.iter().map(|(key, stored)| (key.clone(), stored.file.clone())).collect()
        }
        Self { knob_files: texts(&figure.knob_files), sources: texts(&figure.sources) }
    }

    /// Whether both have the same texts under the same names, wherever those were read from.
    pub fn has_same_texts(&self, other: &Self) -> bool {
        fn are_same<K: Eq + std::hash::Hash>(
            own: &IndexMap<K, TextFile>,
            others: &IndexMap<K, TextFile>,
        ) -> bool {
            own.len() == others.len()
                && own
                    .iter()
                    .all(|(key, file)| others.get(key).is_some_and(|it| it.text == file.text))
        }
        are_same(&self.knob_files, &other.knob_files) && are_same(&self.sources, &other.sources)
    }
}

fn found(file: Option<&TextFile>, path: &str) -> Fallible<FigureFile> {
    let lacking = || Diagnostic::error(format!("The session lacks its copy of {path}."));
    Ok(FigureFile { origin: FileOrigin::Session, file: file.cloned().ok_or_else(lacking)? })
}

impl FigureFiles for FrozenFiles {
    fn knob_file(&self, figure: &str) -> Fallible<FigureFile> {
        found(self.knob_files.get(figure), &format!("knobs/{figure}.ron"))
    }

    fn source(&self, _: FileOrigin, path: &SourcePath) -> Fallible<FigureFile> {
        found(self.sources.get(path), &path.in_folder())
    }
}
