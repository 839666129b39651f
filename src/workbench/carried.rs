//! Puts the files that a session brings along in front of the workbench folder's.

use std::sync::Arc;

use super::Workbench;
use crate::diagnostic::Diagnostic;
use crate::draft::{Figure, FrozenFiles, Origin};
use crate::session::{Carried, Session, Take};

impl Workbench {
    /// This workbench with the files that `session` brings along in front of its own: those that a
    /// shared session carries, or else those that a take has of a figure or a part that is missing here.
    pub fn for_session(&self, session: &Session) -> Self {
        let from_take = || {
            let (take, missing) = self.take_standing_in(session)?;
            let mut figure = FrozenFiles::of_figure(&take.draft.figure);
            if *missing != session.figure {
                let present = self.figure_names();
                figure.knob_files.retain(|name, _| !present.contains(name));
            }
            Some(Arc::new(Carried { figure, ..Carried::default() }))
        };
        Self { carried: session.carried.clone().or_else(from_take), ..self.clone() }
    }

    /// The warning for a session that is drawn from one of its takes.
    pub fn stand_in_warning(&self, session: &Session) -> Option<Diagnostic> {
        let (take, missing) = self.take_standing_in(session)?;
        Some(Diagnostic::warning(format!(
            "There is no figure `{missing}` here, so it is drawn from the files in the take `{}`.",
            take.name
        )))
    }

    /// The newest take that has the session's figure, or else one of its parts, if that is missing
    /// here, and the name of what is missing.
    fn take_standing_in<'s>(&self, session: &'s Session) -> Option<(&'s Take, &'s String)> {
        if session.carried.is_some() || session.takes.is_empty() {
            return None;
        }
        let present = self.figure_names();
        let wanted =
            [&session.figure].into_iter().chain(session.wears.iter().map(|wear| &wear.part));
        wanted.filter(|name| !present.contains(*name)).find_map(|name| {
            let has_it = |take: &&Take| take.draft.figure.knob_files.contains_key(name);
            Some((session.takes.iter().rfind(has_it)?, name))
        })
    }

    /// This workbench with those of `figure`'s files that came out of a session in front of its own.
    pub(super) fn for_figure(&self, figure: &Figure) -> Self {
        let mut frozen = FrozenFiles::of_figure(figure);
        frozen.knob_files.retain(|name, _| figure.knob_files[name].origin == Origin::Take);
        Self {
            carried: Some(Arc::new(Carried { figure: frozen, ..Carried::default() })),
            ..self.clone()
        }
    }
}
