//! The interface through which a figure's files are read, wherever they are kept.

use serde::{Deserialize, Serialize};

use super::SourcePath;
use crate::diagnostic::{Fallible, Place};
use crate::text::TextFile;

/// Where one of a figure's files was read from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FileOrigin {
    /// The user's workbench folder.
    Folder,
    BuiltIn,
    /// A copy within a session: a take's, or one that a shared session carries.
    Session,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FigureFile {
    pub origin: FileOrigin,
    pub file: TextFile,
}

impl FigureFile {
    /// Returns where the file first has this string in quotes, or else its start.
    pub fn place_of(&self, string: &str) -> Place {
        self.file.place(self.file.text.find(&crate::ron_file::quoted(string)).unwrap_or(0))
    }
}

/// A supplier of knob files, sources and clips: either a workbench folder, which falls back on the built-in
/// files, or the copies in a session.
pub trait FigureFiles {
    fn knob_file(&self, figure: &str) -> Fallible<FigureFile>;

    /// Returns the source at `path`. Where it is looked for depends on `listed_by`, the origin of
    /// the knob file that lists it.
    fn source(&self, listed_by: FileOrigin, path: &SourcePath) -> Fallible<FigureFile>;

    /// Returns the user's sources in one folder under `shaders/`.
    fn sources_in(&self, _folder: &str) -> Vec<SourcePath> {
        Vec::new()
    }

    /// Returns the knob file of something that is worn, which a workbench may make from a session.
    fn part_file(&self, part: &str) -> Fallible<FigureFile> {
        self.knob_file(part)
    }

    /// Returns the name and the file of every keyed clip, whichever figure it is for. An earlier one wins
    /// over a later one of its name.
    fn clip_files(&self) -> Vec<(String, Fallible<FigureFile>)> {
        Vec::new()
    }
}
