//! Packs all that a session needs from its sender's folder into the session itself.

use std::sync::Arc;

use super::Workbench;
use crate::draft::{Draft, Figure, FrozenFiles};
use crate::session::{Carried, Session, Take};

impl Workbench {
    /// `session` as a file that looks the same on any machine. `draft` is what the sender sees, and
    /// `ground` is her meadow's. What she does not see, because its file is missing, is left out.
    pub fn shared(&self, session: &Session, draft: &Draft, ground: Option<&Figure>) -> Session {
        let mut shared = session.completed(draft);
        shared.keep("after", draft);
        let is_drawn = |index| draft.figure.outfit.refused.iter().all(|(other, _)| *other != index);
        let wears = session.wears.iter().enumerate().filter(|(index, _)| is_drawn(*index));
        shared.wears = wears.map(|(_, wear)| wear.clone()).collect();

        let mut sessions: Vec<Take> = Vec::new();
        let mut carry = |name: &str, found: Option<Draft>| {
            let is_new = sessions.iter().all(|other| other.name != name);
            let take = found.map(|draft| Take { name: name.into(), draft });
            let is_found = take.is_some();
            sessions.extend(take.filter(|_| is_new));
            is_found
        };
        shared.line_up.retain(|member| {
            let found = || self.fellow_session(&member.name).ok().map(|subject| subject.draft);
            member.values.is_some() || carry(&member.name, found())
        });
        shared.settings.meadow.company.retain(|name| {
            let (mut found, _) = self.company(std::slice::from_ref(name));
            carry(name, found.pop().map(|subject| subject.draft))
        });
        let figure = FrozenFiles::of_figure(&draft.figure);
        let ground = ground.map(FrozenFiles::of_figure).unwrap_or_default();
        shared.carried = Some(Arc::new(Carried { figure, sessions, ground }));
        shared
    }

    /// Those of the carried figures, sessions and ground for which this folder has none of the same name.
    pub fn lacking_of(&self, carried: &Carried) -> Option<Carried> {
        let (folder, figures) = (self.without_carried(), self.figure_names());
        let mut lacking = carried.clone();
        lacking.figure.knob_files.retain(|name, _| !figures.contains(name));
        lacking.sessions.retain(|session| folder.fellow_session(&session.name).is_err());
        lacking.ground.knob_files.retain(|name, _| folder.ground_file(name).is_err());
        for files in [&mut lacking.figure, &mut lacking.ground] {
            if files.knob_files.is_empty() {
                files.sources.clear();
            }
        }
        Some(lacking).filter(|lacking| *lacking != Carried::default())
    }
}
