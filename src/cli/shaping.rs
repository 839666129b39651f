//! The commands that turn knobs for the artist, and write sessions.

use super::output::{self, decimal};
use super::{args, invocation::Invocation};
use crate::diagnostic::{Diagnostic, Fallible, Place};
use crate::draft::changes::knob_changes;
use crate::knob::Kind;
use crate::session::{Session, unused_name};
use crate::shaping::Free;
use crate::shaping::fit::{Fit, Progress};
use crate::shaping::vary::Breeding;
use crate::view::Reference;
use crate::workbench::Subject;
use crate::{limits, text};

/// The knobs of `--only`, or else those that the session has not locked.
fn free_knobs(subject: &Subject, only: &[String]) -> Fallible<Free> {
    if only.is_empty() {
        return Ok(Free::AllBut(subject.session.settings.locked.clone()));
    }
    Free::only(&subject.draft.figure, only)
        .map_err(|error| Diagnostic { message: format!("--only: {}", error.message), ..error })
}

impl Invocation<'_> {
    pub fn fit(&mut self, flags: &args::Fit) -> Fallible<()> {
        let subject = self.subject(&flags.subject)?;
        let free = free_knobs(&subject, &flags.only)?;
        let Subject { draft, mut session, .. } = subject;
        let is_stiff = |kind: &Kind| !matches!(kind, Kind::Number { .. } | Kind::Curve { .. });
        let mut knobs = draft.figure.knobs.iter();
        if let Some(knob) = knobs.find(|knob| free.names(knob) && is_stiff(&knob.kind)) {
            let name = &knob.name;
            return Err(Diagnostic::error(format!(
                "--only: a fit turns numbers and curves, and `{name}` is neither. Give it a value \
                 with --set."
            )));
        }
        flags.view.apply(&mut session.settings);
        let place = Place::of_path(&flags.picture);
        let name = flags.picture.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let bytes = text::read_bytes(&flags.picture, limits::REFERENCE_BYTES)?;
        let mut reference =
            Reference::new(name, bytes, 1.0).map_err(|error| error.or_at(&place))?;
        self.output.warn(reference.warning.clone().map(|warning| warning.or_at(&place)));
        let views = reference.outlines().map_err(|cause| place.error(cause))?.views.len().max(1);
        if let Some(view) = flags.picture_view {
            if view > views {
                let cause = format!("--view: there is no view {view}. This picture shows {views}.");
                return Err(place.error(cause));
            }
            (reference.placement.view, reference.placement.view_is_chosen) = (view, true);
        }

        let progress = |progress: Progress| output::show_progress("Fitting", progress.share);
        let fit =
            Fit::run(&mut self.renderer, &draft, &session.settings, &reference, &free, &progress)?;
        output::end_progress();
        let advice = format!("Choose with --view, from 1 to {views}, or `all`.");
        self.output.warn(fit.warnings(&advice).into_iter().map(|warning| warning.or_at(&place)));
        session.pin(&draft);
        session.adopt(&draft, &fit.draft);
        let view = &mut session.settings.view;
        view.turn_to(view.angles(&draft.figure));
        session.settings.reference = Some(fit.reference.clone());
        self.write_session(&flags.output, &session.completed(&fit.draft))?;

        let changes = knob_changes(&draft, &fit.draft);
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

    pub fn vary(&mut self, flags: &args::Vary) -> Fallible<()> {
        let subject = self.subject(&flags.subject)?;
        let breeding = Breeding {
            count: flags.count as usize,
            seed: flags.seed as u64,
            amount: flags.amount,
            free: free_knobs(&subject, &flags.only)?,
            colors: false,
            apart_at_m: flags.apart_at,
        };
        if flags.output.exists() && !flags.output.is_dir() {
            return Err(Place::of_path(&flags.output).error("This is a file. Name a folder."));
        }
        let (note, stem) = (format!("A variation of {}.", subject.caption()), subject.stem());
        let Subject { draft, mut session, .. } = subject;
        flags.view.apply(&mut session.settings);
        let progress = |share| output::show_progress("Trying", share);
        let variations =
            breeding.variations(&mut self.renderer, &draft, &session.settings, &progress)?;
        flags.apart_at.inspect(|_| output::end_progress());

        session.pin(&draft);
        let digits = flags.count.to_string().len();
        let mut files = Vec::new();
        for (number, variation) in (1..).zip(&variations) {
            let mut own = Session { note: note.clone(), ..session.clone() };
            own.adopt(&draft, variation);
            let own = own.completed(variation);
            // An earlier variation may have been worked on since.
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
