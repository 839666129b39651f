//! Adds a source to the open figure.

use super::state::Studio;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::{FileOrigin, SourcePath};

impl Studio {
    pub(super) fn list_source(&mut self, figure: &str, source: &SourcePath) -> Fallible<()> {
        let report = self.document.add_source(figure, source)?;
        self.panels.notices.report_written(format!("{figure}.ron now lists {source}."), report);
        Ok(())
    }

    /// Lists and shows the source that the user has named. A bare name means one beside the figure's other sources.
    pub(super) fn add_source(&mut self, typed: &str) -> Fallible<()> {
        let figure = self.draft()?.figure.undressed().clone();
        let mut own = figure
            .sources
            .iter()
            .filter(|(path, it)| it.origin == FileOrigin::Folder && !path.is_library());
        let folder = own.next_back().map_or(figure.name.as_str(), |(path, _)| path.folder());
        let typed = typed.trim_matches(['"', '\'']).trim_start_matches("shaders/");
        let mut name =
            if typed.contains(['/', '\\']) { typed.into() } else { format!("./{folder}/{typed}") };
        if !name.ends_with(".wgsl") && !SourcePath::new(&name).is_ok_and(|it| it.is_glsl()) {
            name += ".wgsl";
        }
        let source = SourcePath::new(&name).map_err(Diagnostic::error)?;
        self.list_source(&figure.name, &source)?;
        let file = self.document.code_file_at(&self.document.workbench.source_path(&source));
        let end = file.map(|it| it.stored.file.place(it.stored.file.text.len()));
        if let Some(end) = end {
            self.panels.code.editor.awaits_focus = self.panels.code.go_to(&end, &self.document);
        }
        Ok(())
    }
}
