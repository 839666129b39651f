//! Starts an export of what the window shows.

use std::path::PathBuf;

use super::state::Studio;
use crate::diagnostic::Fallible;
use crate::session::Take;
use crate::studio::jobs::ExportSnapshot;
use crate::studio::model::ExportKind;
use crate::workbench::{LoadedSubject, save};

impl Studio {
    /// Starts an export to `path`. Without a path, a board or a comparison goes to the clipboard.
    pub(super) fn start_export(&mut self, kind: ExportKind, path: Option<PathBuf>) -> Fallible<()> {
        // A wrong name is refused at once, so that the dialog stays open.
        if let (ExportKind::Shader(_), Some(path)) = (kind, &path) {
            save::check_shader_path(path)?;
        }
        let (document, view) = (&self.document, &self.view);
        let (name, session) = (document.name(), document.session());
        // Every subject is seen with the open session's settings.
        let as_subject = |Take { name, draft }| LoadedSubject {
            session: session.clone(),
            ..LoadedSubject::from_draft(&name, draft)
        };
        let others =
            Vec::from_iter(view.others_on_board(document).into_iter().map(|it| as_subject(it.1)));
        // A board or a comparison has what the window shows, which may be a take or a blend.
        let is_sheet =
            matches!(kind, ExportKind::Board | ExportKind::Comparison | ExportKind::Review);
        let shown_take = view.shown_take.and_then(|index| session.takes.get(index));
        let current = match (shown_take, view.working_draft(document)) {
            (Some(take), _) if is_sheet && others.is_empty() => {
                Take { name: format!("{name}@{}", take.name), draft: take.draft.clone() }
            }
            (_, Some(draft)) if is_sheet => Take { name: name.into(), draft },
            _ => Take { name: name.into(), draft: self.draft()? },
        };
        let before = view.before(document).unwrap_or_else(|| current.clone());
        let (subject, workbench, columns) =
            (as_subject(current), document.workbench.clone(), view.board_scales());
        let export = ExportSnapshot { kind, path, workbench, subject, before, others, columns };
        self.exports.start(&self.jobs, export);
        Ok(())
    }
}
