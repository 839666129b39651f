//! Fits a subject to the outline in a picture file, and records the result in its session.

use std::path::Path;

use crate::diagnostic::{Fallible, Place};
use crate::render::Renderer;
use crate::shaping::FreeKnobs;
use crate::shaping::fit::{FitProgress, OutlineFit};
use crate::view::Reference;
use crate::workbench::LoadedSubject;
use crate::{limits, text};

/// Reads a picture to fit to, and refuses one that has no outline. Any warning about the file is
/// added to the subject's.
pub fn read_reference(path: &Path, subject: &mut LoadedSubject) -> Fallible<Reference> {
    let place = Place::from_path(path);
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let bytes = text::read_bytes(path, limits::REFERENCE_BYTES)?;
    let reference = Reference::new(name, bytes, 1.0).map_err(|error| error.or_at(&place))?;
    subject.warnings.extend(reference.warning.clone().map(|warning| warning.or_at(&place)));
    reference.outlines().map_err(|cause| place.error(cause))?;
    Ok(reference)
}

/// Changes the `free` knobs of `subject` to match `reference`. Its session then has the earlier
/// draft as its before, the picture as its reference, and the angles from which it was fitted.
pub fn fit_subject(
    renderer: &mut Renderer,
    subject: &mut LoadedSubject,
    reference: &Reference,
    free: &FreeKnobs,
    progress: &dyn Fn(FitProgress),
) -> Fallible<OutlineFit> {
    let LoadedSubject { draft, session, .. } = subject;
    let fit = OutlineFit::run(renderer, draft, &session.settings, reference, free, progress)?;
    session.pin(draft);
    session.apply_changes(draft, &fit.draft);
    let view = &mut session.settings.view;
    view.turn_to(view.angles(&draft.figure));
    session.settings.reference = Some(fit.reference.clone());
    *draft = fit.draft.clone();
    Ok(fit)
}
