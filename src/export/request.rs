//! What every export has in common: the trait of a request, and the function that carries one out.

use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Fallible};
use crate::render::Renderer;

/// The path and the contents of each file of an export. The main file is first.
pub type ExportFiles = Vec<(PathBuf, Vec<u8>)>;

pub trait ExportRequest {
    /// What the export makes, before it is encoded, with whatever was measured on the way.
    type Facts;

    /// Refuses a path that this export must not be written to.
    fn check_path(&self, _: &Path) -> Fallible<()> {
        Ok(())
    }

    fn make(&self, cx: &mut ExportContext) -> Fallible<Self::Facts>;

    /// Encodes the main file, which is to be written to `path`, and any that go with it.
    fn encode(&self, facts: &Self::Facts, path: &Path) -> Fallible<ExportFiles>;
}

/// What a request works with while it makes its facts.
pub struct ExportContext<'a> {
    pub renderer: &'a mut Renderer,
    /// A callback that takes the share of the work that is done, from 0 to 1.
    pub progress: &'a dyn Fn(f32),
    pub warnings: Vec<Diagnostic>,
}

pub struct ExportOutput<Facts> {
    pub files: ExportFiles,
    pub warnings: Vec<Diagnostic>,
    pub facts: Facts,
}

impl<Facts> ExportOutput<Facts> {
    /// Keeps only what `pick` takes from the facts.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn map<T>(self, pick: impl FnOnce(Facts) -> T) -> ExportOutput<T> {
        ExportOutput { files: self.files, warnings: self.warnings, facts: pick(self.facts) }
    }
}

/// Carries out a request. Without a `path`, as for a preview or the clipboard, no file is encoded.
pub fn run<R: ExportRequest>(
    request: &R,
    path: Option<&Path>,
    renderer: &mut Renderer,
    progress: &dyn Fn(f32),
) -> Fallible<ExportOutput<R::Facts>> {
    path.map_or(Ok(()), |path| request.check_path(path))?;
    let mut cx = ExportContext { renderer, progress, warnings: Vec::new() };
    let facts = request.make(&mut cx)?;
    let files = path.map_or(Ok(Vec::new()), |path| request.encode(&facts, path))?;
    Ok(ExportOutput { files, warnings: cx.warnings, facts })
}
