//! The export of a figure as a shader that compiles alone, with its knobs as constants.

use std::path::Path;

use super::request::{ExportContext, ExportFiles, ExportRequest};
use crate::diagnostic::Fallible;
use crate::render::ShaderFormat;
use crate::workbench::{LoadedSubject, save};

pub struct ShaderExport<'a> {
    pub subject: &'a LoadedSubject,
    pub language: ShaderFormat,
}

impl ExportRequest for ShaderExport<'_> {
    type Facts = String;

    fn check_path(&self, path: &Path) -> Fallible<()> {
        save::check_shader_path(path)
    }

    fn make(&self, cx: &mut ExportContext) -> Fallible<String> {
        self.subject.check_whole()?;
        let LoadedSubject { draft, session, .. } = self.subject;
        let listing = self.language.write(cx.renderer, draft, &session.settings.view)?;
        cx.warnings.extend(listing.report.warnings);
        Ok(listing.product)
    }

    fn encode(&self, code: &String, path: &Path) -> Fallible<ExportFiles> {
        Ok(vec![(path.into(), code.as_bytes().into())])
    }
}
