//! The commands that choose knob values for the artist, and write sessions: `fit` and `vary`.

use super::args;
use super::invocation::{Invocation, blame_flag};
use super::output::{self, decimal};
use super::progress::with_progress;
use crate::diagnostic::{Diagnostic, Fallible, Place};
use crate::draft::changes::knob_changes;
use crate::export;
use crate::knob::KnobKind;
use crate::session::{Session, unused_name};
use crate::shaping::{FreeKnobs, fit::FitProgress, vary::VariationSettings};
use crate::workbench::LoadedSubject;

/// Returns the knobs of `--only`, or else those that the session has not locked.
fn free_knobs(subject: &LoadedSubject, only: &[String]) -> Fallible<FreeKnobs> {
    if only.is_empty() {
        return Ok(FreeKnobs::AllBut(subject.session.settings.locked.clone()));
    }
    FreeKnobs::only(&subject.draft.figure, only).map_err(blame_flag("--only".into()))
}

impl Invocation<'_> {
    pub fn fit(&mut self, flags: &args::FitArgs) -> Fallible<()> {
        let mut subject = self.subject(&flags.subject)?;
        let free = free_knobs(&subject, &flags.only)?;
        let before = subject.draft.clone();
        let is_discrete =
            |kind: &KnobKind| !matches!(kind, KnobKind::Number { .. } | KnobKind::Curve { .. });
        let mut knobs = before.figure.knobs.iter();
        if let Some(knob) = knobs.find(|knob| free.lists(knob) && is_discrete(&knob.kind)) {
            let name = &knob.name;
            return Err(Diagnostic::error(format!(
                "--only: a fit turns numbers and curves, and `{name}` is neither. Give it a value \
                 with --set."
            )));
        }
        flags.view.apply(&mut subject.session.settings);
        let place = Place::from_path(&flags.picture);
        let reference = export::read_reference(&flags.picture, &mut subject);
        self.output.warn(subject.warnings.drain(..));
        let mut reference = reference?;
        let views = reference.outlines().map_or(1, |outlines| outlines.views.len().max(1));
        if let Some(view) = flags.picture_view {
            if view > views {
                let cause = format!("--view: there is no view {view}. This picture shows {views}.");
                return Err(place.error(cause));
            }
            (reference.placement.view, reference.placement.view_is_chosen) = (view, true);
        }

        let fit = with_progress("Fitting", |progress| {
            export::fit_subject(
                self.renderer,
                &mut subject,
                &reference,
                &free,
                &|it: FitProgress| progress(it.share),
            )
        })?;
        let advice = format!("Choose with --view, from 1 to {views}, or `all`.");
        self.output.warn(fit.warnings(&advice).into_iter().map(|warning| warning.or_at(&place)));
        self.write_session(&flags.output, &subject.session.with_all_values(&fit.draft))?;

        let changes = knob_changes(&before, &fit.draft);
        let [before, after] = [fit.overlap_before, fit.overlap_after];
        fit.corrections().iter().for_each(|correction| self.output.line(correction));
        self.output.line(format!("Overlap: {:.1}% to {:.1}%", 100.0 * before, 100.0 * after));
        changes.iter().for_each(|change| self.output.line(format!("  {change}")));
        self.output.key("views", views);
        self.output.key("view", fit.reference.placement.view);
        self.output.key("iou_before", decimal(before));
        self.output.key("iou_after", decimal(after));
        self.output.key("knobs", output::knob_changes(&changes));
        Ok(())
    }

    pub fn vary(&mut self, flags: &args::VaryArgs) -> Fallible<()> {
        let subject = self.subject(&flags.subject)?;
        let request = VariationSettings {
            count: flags.count as usize,
            seed: flags.seed as u64,
            amount: flags.amount,
            free: free_knobs(&subject, &flags.only)?,
            colors: false,
            apart_at_m: flags.apart_at,
        };
        if flags.output.exists() && !flags.output.is_dir() {
            return Err(Place::from_path(&flags.output).error("This is a file. Name a folder."));
        }
        let (note, stem) = (format!("A variation of {}.", subject.caption()), subject.stem());
        let LoadedSubject { draft, mut session, .. } = subject;
        flags.view.apply(&mut session.settings);
        let variations = with_progress("Trying", |progress| {
            request.variations(self.renderer, &draft, &session.settings, progress)
        })?;

        session.pin(&draft);
        let digits = flags.count.to_string().len();
        let mut files = Vec::new();
        for (number, variation) in (1..).zip(&variations) {
            let mut own = Session { note: note.clone(), ..session.clone() };
            own.apply_changes(&draft, variation);
            let own = own.with_all_values(variation);
            // A file that differs is not replaced, since someone may have worked on it.
            let path = |name: &str| flags.output.join(format!("{name}.ron"));
            let is_taken = |name: &str| {
                std::fs::read(path(name)).is_ok_and(|held| held != own.to_ron().as_bytes())
            };
            let path = path(&unused_name(&format!("{stem}-{number:0digits$}"), "-", is_taken));
            self.write_session(&path, &own)?;
            files.push(path.display().to_string());
        }
        self.output.key("file", flags.output.display().to_string());
        self.output.key("files", files);
        Ok(())
    }
}
