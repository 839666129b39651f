//! Keeps the session's game and that game's file in step.
//!
//! The game is part of each state of the history, so undo takes an edit of it back. Its file is written as
//! soon as a gesture has changed it, since other sessions follow it too. A change that another program
//! makes to the file goes into every state, so that undo never writes an older game over it.

use std::sync::Arc;

use super::Document;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::session::{Session, unused_name};
use crate::view::{Game, GameLink};
use crate::workbench::{WriteReport, check_new_name};

/// The name of the game that is made when the artist needs one, and has chosen none.
const FIRST_GAME: &str = "my-game";

impl Document {
    /// Returns the link to the session's game, unless that is a copy which the session carries.
    fn filed_game(&self) -> Option<GameLink> {
        self.state.session.settings.game.clone().filter(|link| !link.is_carried)
    }

    pub(super) fn reload_game(&mut self) {
        let mut read = self.state.session.clone();
        self.game_warnings = self.workbench.load_game_of(&mut read);
        let Some((link, read)) = self.filed_game().zip(read.settings.game) else { return };
        let is_news = self.stored_games.insert(link.name.clone(), read.game.clone())
            != Some(read.game.clone());
        let follow = |session: &mut Session| {
            let own =
                session.settings.game.clone().filter(|it| it.name == link.name && !it.is_carried);
            if let Some(own) = own.filter(|own| is_news || own.game.is_none()) {
                session.follow(Some(own.with_game(read.game.clone())));
            }
        };
        for state in self.history.states_mut().iter_mut().chain([&mut self.state]) {
            [&mut state.session, &mut state.saved].into_iter().for_each(follow);
        }
    }

    pub fn choose_game(&mut self, name: Option<&str>) {
        self.state.session.follow(name.map(|name| GameLink::new(name, None)));
        self.reload_game();
    }

    /// Writes a new game, which starts as the present one or else from the session's settings, and follows it.
    pub fn new_game(&mut self, name: &str) -> Fallible<WriteReport> {
        check_new_name(name)?;
        if self.workbench.game_names().iter().any(|it| it.to_lowercase() == name.to_lowercase()) {
            return Err(Diagnostic::error(format!(
                "There is a game `{name}` already. Choose another name."
            )));
        }
        let settings = &self.state.session.settings;
        let pitch_deg = self.figure.as_ref().map(|figure| settings.view.angles(figure).pitch_deg);
        let mut game = settings
            .loaded_game()
            .cloned()
            .unwrap_or_else(|| Game::from_settings(settings, pitch_deg));
        if self.filed_game().is_none() {
            let copies = game.backdrops.iter().map(|it| self.workbench.write_backdrop(it.clone()));
            game.backdrops = copies.collect::<Fallible<_>>()?;
            game.backdrop_names = game.backdrops.iter().map(|it| it.name.clone()).collect();
        }
        let report = self.workbench.write_game(name, &game)?;
        self.choose_game(Some(name));
        Ok(report)
    }

    /// Returns the session's game. If it follows none, a new one is made first.
    pub fn game_to_edit(&mut self) -> Fallible<Game> {
        if self.state.session.settings.game.is_none() {
            let names = self.workbench.game_names();
            self.new_game(&unused_name(FIRST_GAME, "-", |name| {
                names.iter().any(|it| it.eq_ignore_ascii_case(name))
            }))?;
        }
        let advice = "The game's file cannot be read, so it is left as it is. Mend it, or choose another game.";
        self.state.session.settings.loaded_game().cloned().ok_or_else(|| Diagnostic::error(advice))
    }

    pub fn set_game(&mut self, game: Game) {
        let link = self.state.session.settings.game.as_ref();
        let link = link.map(|link| link.with_game(Some(Arc::new(game))));
        self.state.session.follow(link);
    }

    /// Writes the game, if it has been edited. An edit that cannot be written is taken back.
    pub fn save_game(&mut self) -> Fallible<Option<WriteReport>> {
        let Some(GameLink { name, game: Some(game), .. }) = self.filed_game() else {
            return Ok(None);
        };
        if self.stored_games.insert(name.clone(), Some(game.clone())).flatten().as_ref()
            == Some(&game)
        {
            return Ok(None);
        }
        let written = self.workbench.write_game(&name, &game);
        self.reload_game();
        written.map(Some)
    }
}
