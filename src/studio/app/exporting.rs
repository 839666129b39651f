//! Starts an export of what the window shows.

use std::path::PathBuf;

use super::state::Studio;
use crate::diagnostic::Fallible;
use crate::studio::jobs::ExportOrder;
use crate::studio::model::Export;
use crate::workbench::{Subject, save};

impl Studio {
    pub(super) fn start_export(&mut self, export: Export, path: Option<PathBuf>) -> Fallible<()> {
        let session = self.document.session();
        let seen_alike = |label: &str, draft| Subject {
            session: session.clone(),
            ..Subject::of_draft(label, draft)
        };
        let is_sheet = matches!(export, Export::Board | Export::Comparison);
        let shown = self.view.shown_take.and_then(|index| session.takes.get(index));
        let others: Vec<Subject> = self
            .view
            .company(&self.document)
            .into_iter()
            .map(|(_, take)| seen_alike(&take.name, take.draft))
            .collect();
        // A sheet is of what the board shows.
        let now = match (shown, self.view.working_draft(&self.document)) {
            (Some(take), _) if is_sheet && others.is_empty() => {
                seen_alike(&format!("{}@{}", self.document.name(), take.name), take.draft.clone())
            }
            (_, Some(draft)) if is_sheet => seen_alike(self.document.name(), draft),
            _ => seen_alike(self.document.name(), self.draft()?),
        };
        let before = self
            .view
            .before(&self.document)
            .map_or_else(|| now.clone(), |take| seen_alike(&take.name, take.draft));
        let cast = self.view.sprite_cast(&self.document, now.draft.clone());
        if let (Export::Shader(_), Some(path)) = (export, &path) {
            save::check_shader_path(path)?;
        }
        let workbench = self.document.workbench.clone();
        let order = ExportOrder { workbench, now, before, others, cast, rungs: self.view.rungs() };
        self.exports.start(&self.jobs, export, order, path);
        Ok(())
    }
}
