//! The reference picture: opening it, scaling it, and fitting the figure to it.

use std::path::Path;

use super::state::Studio;
use crate::diagnostic::{Diagnostic, Fallible, Place};
use crate::draft::changes::knob_changes;
use crate::knob::{KnobKind, Span};
use crate::studio::jobs::FitJob;
use crate::studio::model::Page;
use crate::studio::pages::figure::tools::required_reference;
use crate::view::{Reference, ReferencePlacement};
use crate::{limits, text};

impl Studio {
    pub(super) fn set_reference(&mut self, path: &Path) -> Fallible<()> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let file = text::read_bytes(path, limits::REFERENCE_BYTES)?;
        let reference = Reference::new(name, file, self.pages.figure.viewport.figure_height_m());
        let reference = reference.map_err(|error| error.or_at(&Place::from_path(path)))?;
        self.panels.notices.set_status("");
        if let Some(warning) = &reference.warning {
            self.panels.notices.show_error(warning.clone());
        }
        self.document.session_mut().settings.reference = Some(reference.with_outline_on_ground());
        self.panels.sidebar.show_judging();
        Ok(())
    }

    /// Scales the picture so that a line that is now `shown_m` long has the length that was typed.
    pub(super) fn scale_reference(&mut self, shown_m: f32, typed: &str) -> Fallible<()> {
        let (least_m, most_m) = ReferencePlacement::HEIGHTS_M.into_inner();
        let span = Span { min: least_m.into(), max: most_m.into() };
        let length = KnobKind::Number { span, step: None, unit: "m".into() }.parse_typed(typed);
        let length = length.map_err(|why| Diagnostic::error(format!("Not accepted: {why}.")))?;
        let reference = required_reference(&self.document)?;
        let factor = length.as_number().unwrap_or_default() as f32 / shown_m;
        let placement = reference.placement.scaled(factor);
        placement.check().map_err(|_| {
            Diagnostic::error(format!("The picture must stay from {least_m} to {most_m} m high."))
        })?;
        self.document.session_mut().settings.reference = Some(reference.placed(placement));
        Ok(())
    }

    pub(super) fn start_fit(&mut self) -> Fallible<()> {
        let reference = required_reference(&self.document)?.clone();
        reference.outline().map_err(Diagnostic::error)?;
        let settings = self.view.steady_settings(&self.document);
        self.fitting = Some(FitJob::start(&self.jobs, self.draft()?, settings, reference));
        self.view.show_the_present();
        (self.view.page, self.view.is_playing) = (Page::Figure, false);
        Ok(())
    }

    /// Takes in a running fit's progress, and its result once it has ended. The result must be an
    /// undo step of its own, so it waits for any drag to end.
    pub(super) fn advance_fit(&mut self) -> Fallible<()> {
        let is_pressing = self.jobs.window.input(|input| input.pointer.any_down());
        let outcome = self.fitting.as_mut().filter(|_| !is_pressing).and_then(FitJob::advance);
        let ended = self.fitting.take_if(|fitting| fitting.is_over());
        let Some((FitJob { from, settings, .. }, fit)) = ended.zip(outcome) else { return Ok(()) };
        let (fit, session) = (fit?, self.document.session_mut());
        session.apply_changes(&from, &fit.draft);
        session.settings.view.turn_to(settings.view.angles(&from.figure));
        session.settings.view.phase = settings.view.phase;
        let is_fitted = |reference: &&mut Reference| reference.file == fit.reference.file;
        if let Some(reference) = session.settings.reference.as_mut().filter(is_fitted) {
            reference.placement = fit.reference.placement;
        }
        let was_to_scale = settings.reference.is_some_and(|photo| photo.placement.to_scale);
        let remark = if was_to_scale && !fit.reference.placement.to_scale {
            " No knob gives it the picture's size, so the picture is scaled to it."
        } else {
            ""
        };
        let corrections: String = fit.corrections().iter().map(|it| format!(" {it}")).collect();
        let summary = format!(
            "Fitted: overlap {:.0}% to {:.0}%. Knobs turned: {}.{remark}{corrections}",
            100.0 * fit.overlap_before,
            100.0 * fit.overlap_after,
            knob_changes(&from, &fit.draft).len()
        );
        let warnings = fit.warnings("Choose another in the menu beside Cut out, and fit again.");
        if warnings.is_empty() {
            self.panels.notices.set_status(summary);
        } else {
            // Only one error notice shows at a time, so the summary and the warnings share it.
            let lines = [summary].into_iter().chain(warnings.into_iter().map(|it| it.message));
            self.panels.notices.show_error(Diagnostic::warning(Vec::from_iter(lines).join("\n")));
        }
        Ok(())
    }
}
