//! A copy of a figure's files that a session holds, so that the figure can be drawn on any machine.

use indexmap::IndexMap;

use super::{Draft, Figure, FigureFile, FigureFiles, FileOrigin, SourcePath};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::knob::name;
use crate::text::TextFile;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FrozenFiles {
    /// The knob files, by the name of the figure, part or ground that each defines.
    pub knob_files: IndexMap<String, TextFile>,
    pub sources: IndexMap<SourcePath, TextFile>,
    /// The files of keyed clips, each by its figure's name, a slash and its own name.
    pub clips: IndexMap<String, TextFile>,
}

impl FrozenFiles {
    /// Copies the files of a draft's figure and of all that it wears, with the clips that they play.
    pub fn from_draft(draft: &Draft) -> Self {
        let mut frozen = Self::from_figure(&draft.figure);
        for (piece, _, clip_knob) in draft.figure.pieces_with_clips() {
            frozen.add_clip(piece, &draft.knob(clip_knob).1.plain());
        }
        frozen
    }

    /// Copies the file of the clip `option`, if `figure` has such a keyed clip.
    pub fn add_clip(&mut self, figure: &Figure, option: &str) {
        if let Some((_, own)) = figure.clips.iter().find(|(own, _)| name::same(own, option)) {
            self.clips.insert(format!("{}/{}", own.figure, own.clip.name), own.stored.file.clone());
        }
    }

    /// Copies the files of `figure` and of all that it wears, with the clips that they play by default.
    pub fn from_figure(figure: &Figure) -> Self {
        fn texts<K: Clone + Eq + std::hash::Hash>(
            files: &IndexMap<K, FigureFile>,
        ) -> IndexMap<K, TextFile> {
            files.iter().map(|(key, stored)| (key.clone(), stored.file.clone())).collect()
        }
        let (knob_files, sources) = (texts(&figure.knob_files), texts(&figure.sources));
        let mut frozen = Self { knob_files, sources, clips: IndexMap::new() };
        for (piece, _, clip_knob) in figure.pieces_with_clips() {
            frozen.add_clip(piece, &figure.knobs[clip_knob].default.plain());
        }
        frozen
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
        are_same(&self.knob_files, &other.knob_files)
            && are_same(&self.sources, &other.sources)
            && are_same(&self.clips, &other.clips)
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

    fn clip_files(&self) -> Vec<(String, Fallible<FigureFile>)> {
        let named = |(key, file): (&String, _)| {
            (key.rsplit('/').next().unwrap_or(key).into(), found(Some(file), key))
        };
        self.clips.iter().map(named).collect()
    }
}
