//! Packs all that a session needs from its sender's folder into the session itself.

use std::sync::Arc;

use super::WorkbenchFolder;
use crate::draft::{Draft, Figure, FrozenFiles};
use crate::session::{CarriedFiles, Session, Take};
use crate::view::Game;

impl WorkbenchFolder {
    /// Returns a copy of `session` that looks the same on any machine. `draft` and `ground` are the
    /// figure and the meadow's ground that the sender sees. The copy also gets `draft` as a take
    /// called `after`. Parts, backdrops and other sessions that the sender cannot load are left out.
    pub fn pack_for_sharing(
        &self,
        session: &Session,
        draft: &Draft,
        ground: Option<&Figure>,
    ) -> Session {
        let mut shared = session.with_all_values(draft);
        shared.add_take("after", draft);
        shared.follow(session.settings.game.as_ref().and_then(|link| {
            let mut game = Game::clone(link.game.as_ref()?);
            game.backdrop_names = game.backdrops.iter().map(|it| it.name.clone()).collect();
            Some(link.with_game(Some(game.into())).carried(true))
        }));
        let is_drawn = |index| draft.figure.outfit.refused.iter().all(|(other, _)| *other != index);
        let wears = session.wears.iter().enumerate().filter(|(index, _)| is_drawn(*index));
        shared.wears = wears.map(|(_, wear)| wear.clone()).collect();

        let mut sessions: Vec<Take> = Vec::new();
        let mut carry = |name: &str, found: Option<Draft>| {
            let Some(draft) = found else { return false };
            if sessions.iter().all(|other| other.name != name) {
                sessions.push(Take { name: name.into(), draft });
            }
            true
        };
        shared.line_up.retain(|member| {
            let found = || self.linked_session(&member.name).ok().map(|subject| subject.draft);
            member.values.is_some() || carry(&member.name, found())
        });
        shared.settings.meadow.company.retain(|name| {
            let (mut found, _) = self.load_company(std::slice::from_ref(name));
            carry(name, found.pop().map(|subject| subject.draft))
        });
        let mut figure = FrozenFiles::from_draft(draft);
        let in_sheet = session.settings.pixels.sheet.each.iter().flat_map(|each| &each.values);
        for option in in_sheet.chain(&session.settings.mesh.clips) {
            figure.add_clip(&draft.figure, option);
        }
        let ground = ground.map(FrozenFiles::from_figure).unwrap_or_default();
        shared.carried = Some(Arc::new(CarriedFiles { figure, sessions, ground }));
        shared
    }

    /// Returns the carried figures, sessions and ground whose names this folder lacks, if there are
    /// any.
    pub fn missing_from_folder(&self, carried: &CarriedFiles) -> Option<CarriedFiles> {
        let (folder, figures) = (self.without_carried(), self.figure_names());
        let mut missing = carried.clone();
        missing.figure.knob_files.retain(|name, _| !figures.contains(name));
        missing.sessions.retain(|session| folder.linked_session(&session.name).is_err());
        missing.ground.knob_files.retain(|name, _| folder.ground_file(name).is_err());
        let clips = self.clip_names();
        missing
            .figure
            .clips
            .retain(|key, _| !clips.iter().any(|it| key.ends_with(&format!("/{it}"))));
        for files in [&mut missing.figure, &mut missing.ground] {
            if files.knob_files.is_empty() {
                files.sources.clear();
            }
        }
        Some(missing).filter(|missing| *missing != CarriedFiles::default())
    }
}
