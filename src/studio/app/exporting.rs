//! Starts an export of what the window shows.

use std::path::{Path, PathBuf};

use super::state::Studio;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::pixel::SheetKind;
use crate::render::ShaderFormat;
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
        if let Some(path) = path.as_ref().filter(|_| self.view.lists_exports) {
            self.add_to_build_list(kind, path)?;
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

    /// Lists the command that makes an export from the saved session.
    fn add_to_build_list(&mut self, kind: ExportKind, output: &Path) -> Fallible<()> {
        let (workbench, session) = (&self.document.workbench, self.document.session());
        let unsaved =
            || Diagnostic::error("A build makes this from the saved session, so save first.");
        if self.document.has_unsaved_work() {
            return Err(unsaved());
        }
        let root = std::path::absolute(workbench.root()).unwrap_or_default();
        let within = |path: &Path| match path.strip_prefix(&root) {
            Ok(inner) => Vec::from_iter(inner.iter().map(|it| it.to_string_lossy())).join("/"),
            Err(_) => path.display().to_string(),
        };
        let subject =
            self.document.file().map_or(self.document.name().into(), |file| within(&file.path));
        let (format, sizes_px) = (
            kind.extensions()[0],
            Vec::from_iter(session.settings.pixels.sizes_px.iter().map(u32::to_string)).join(","),
        );
        let mut words = match kind {
            ExportKind::Board => vec!["board"],
            ExportKind::Comparison => vec!["compare"],
            ExportKind::Cast => vec!["cast"],
            ExportKind::Review => vec!["export", "review"],
            ExportKind::Mesh => vec!["export", "mesh"],
            ExportKind::Sprites(SheetKind::Normals) => {
                vec!["export", "sprites", "--pass", "normals"]
            }
            ExportKind::Sprites(_) | ExportKind::Gif => vec!["export", "sprites"],
            ExportKind::Shader(ShaderFormat::Shadertoy) => vec!["export", "shadertoy"],
            ExportKind::Shader(ShaderFormat::Msl) => vec!["export", "msl"],
            ExportKind::Shader(_) => vec!["export", format],
        };
        if kind == ExportKind::Board && !session.line_up.is_empty() {
            let is_stored = session.line_up.iter().all(|member| member.values.is_none());
            is_stored.then_some(()).ok_or_else(|| {
                Diagnostic::error("A build cannot line up a variation. Save it as a session.")
            })?;
            words.extend(
                ["--line-up"].into_iter().chain(session.line_up.iter().map(|it| &*it.name)),
            );
        }
        words.push(&subject);
        if matches!(kind, ExportKind::Board | ExportKind::Comparison) && self.view.shows_ladder {
            words.extend(["--px", &sizes_px]);
        }
        let report = workbench.add_to_build_list(&words, &within(output))?;
        self.panels.notices.report_written("Added it to build.ron.".into(), report);
        Ok(())
    }
}
