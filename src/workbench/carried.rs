//! Makes the files that a session carries, or that its takes hold, win over the workbench folder's.

use super::WorkbenchFolder;
use crate::diagnostic::Diagnostic;
use crate::draft::{Figure, FileOrigin, FrozenFiles};
use crate::session::{CarriedFiles, Session, Take};

impl WorkbenchFolder {
    /// Returns a workbench that prefers a session's own files to the folder's. For a shared
    /// session, those are the files that it carries. For any other, they are a take's copy of a
    /// figure or a part that this workbench lacks.
    pub fn for_session(&self, session: &Session) -> Self {
        let from_take = || {
            let (take, missing) = self.fallback_take(session)?;
            let mut figure = FrozenFiles::from_draft(&take.draft);
            if *missing != session.figure {
                let present = self.figure_names();
                figure.knob_files.retain(|name, _| !present.contains(name));
            }
            Some(CarriedFiles::for_figure(figure))
        };
        Self { carried: session.carried.clone().or_else(from_take), ..self.clone() }
    }

    /// The warning for a session that is drawn from the files in one of its takes.
    pub fn fallback_warning(&self, session: &Session) -> Option<Diagnostic> {
        let (take, missing) = self.fallback_take(session)?;
        Some(Diagnostic::warning(format!(
            "There is no figure `{missing}` here, so it is drawn from the files in the take `{}`.",
            take.name
        )))
    }

    /// If the session's figure or one of its parts is missing here, returns the newest take that
    /// has it, and the missing name.
    fn fallback_take<'s>(&self, session: &'s Session) -> Option<(&'s Take, &'s String)> {
        if session.carried.is_some() || session.takes.is_empty() {
            return None;
        }
        let present = self.figure_names();
        let is_missing = |name: &&String| {
            !present.contains(*name)
                && (**name == session.figure || !self.session_names().contains(*name))
        };
        let wanted =
            [&session.figure].into_iter().chain(session.wears.iter().map(|wear| &wear.part));
        wanted.filter(is_missing).find_map(|name| {
            let has_it = |take: &&Take| take.draft.figure.knob_files.contains_key(name);
            Some((session.takes.iter().rfind(has_it)?, name))
        })
    }

    /// Returns a workbench for loading `figure` again. Those of its files that came from a session
    /// are preferred to the folder's.
    pub(super) fn for_figure(&self, figure: &Figure) -> Self {
        let mut frozen = FrozenFiles::from_figure(figure);
        frozen.knob_files.retain(|name, _| figure.knob_files[name].origin == FileOrigin::Session);
        frozen.clips.clear();
        for (option, _) in
            figure.clips.iter().filter(|(_, it)| it.stored.origin == FileOrigin::Session)
        {
            frozen.add_clip(figure, option);
        }
        Self { carried: Some(CarriedFiles::for_figure(frozen)), ..self.clone() }
    }
}
