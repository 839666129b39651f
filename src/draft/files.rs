//! The interface through which a figure's files are read, wherever they are kept.

use serde::{Deserialize, Serialize};

use super::SourcePath;
use crate::diagnostic::Fallible;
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

/// A supplier of knob files and sources: either a workbench folder, which falls back on the built-in
/// files, or the copies in a session.
pub trait FigureFiles {
    fn knob_file(&self, figure: &str) -> Fallible<FigureFile>;

    /// Returns the source at `path`. Where it is looked for depends on `listed_by`, the origin of
    /// the knob file that lists it.
    fn source(&self, listed_by: FileOrigin, path: &SourcePath) -> Fallible<FigureFile>;
}
