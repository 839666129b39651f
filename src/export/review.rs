//! The export of a review page.

use std::path::Path;

use super::request::{ExportContext, ExportFiles, ExportRequest};
use crate::diagnostic::{Diagnostic, Fallible, Place};
use crate::limits;
use crate::review::{ReviewPage, ReviewedSubject};
use crate::session::Take;
use crate::workbench::LoadedSubject;

pub struct ReviewExport<'a> {
    /// Each subject, with what it is compared with.
    pub subjects: &'a [(LoadedSubject, Take)],
}

impl ExportRequest for ReviewExport<'_> {
    type Facts = ReviewPage;

    fn check_path(&self, path: &Path) -> Fallible<()> {
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        let advice = "A browser opens a review page only if its name ends in .html.";
        (ending == "html" || ending == "htm")
            .then_some(())
            .ok_or_else(|| Place::from_path(path).error(advice))
    }

    fn make(&self, cx: &mut ExportContext) -> Fallible<ReviewPage> {
        let count = self.subjects.len();
        if count > limits::REVIEWED {
            let most = limits::REVIEWED;
            return Err(Diagnostic::error(format!(
                "A review page has room for {most} figures, and these are {count}."
            )));
        }
        let mut subjects = Vec::new();
        for (index, (subject, before)) in self.subjects.iter().enumerate() {
            let progress = |share: f32| (cx.progress)((index as f32 + share) / count as f32);
            subjects.push(ReviewedSubject::new(
                cx.renderer,
                subject,
                before,
                &mut cx.warnings,
                &progress,
            )?);
        }
        let names = Vec::from_iter(self.subjects.iter().map(|(subject, _)| subject.caption()));
        Ok(ReviewPage { title: names.join(", "), subjects })
    }

    fn encode(&self, page: &ReviewPage, path: &Path) -> Fallible<ExportFiles> {
        Ok(vec![(path.into(), page.to_html()?.into_bytes())])
    }
}
