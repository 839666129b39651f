//! Fits a subject to the outline in a picture file, and records the result in its session.

use std::path::Path;

use crate::diagnostic::{Fallible, Place};
use crate::render::Renderer;
use crate::shaping::Free;
use crate::shaping::fit::{Fit, Progress};
use crate::view::Reference;
use crate::workbench::Subject;
use crate::{limits, text};

/// Reads a picture to fit to, and refuses one that has no outline. Any warning about the file is
/// added to the subject's.
pub fn read_reference(path: &Path, subject: &mut Subject) -> Fallible<Reference> {
    let place = Place::of_path(path);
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
    subject: &mut Subject,
    reference: &Reference,
    free: &Free,
    progress: &dyn Fn(Progress),
) -> Fallible<Fit> {
    let Subject { draft, session, .. } = subject;
    let fit = Fit::run(renderer, draft, &session.settings, reference, free, progress)?;
    session.pin(draft);
    session.adopt(draft, &fit.draft);
    let view = &mut session.settings.view;
    view.turn_to(view.angles(&draft.figure));
    session.settings.reference = Some(fit.reference.clone());
    *draft = fit.draft.clone();
    Ok(fit)
}
