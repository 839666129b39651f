//! Carries out what changes the session's game: its backdrops, its swatches and its teams.

use super::state::Studio;
use crate::color::Rgb;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::knob::Value;
use crate::limits;
use crate::view::{Backdrop, Game};

/// The colour of a new swatch that comes from no knob.
const NEW_SWATCH: Rgb = Rgb([0x20, 0x50, 0xc0]);

/// Refuses a name that is in use, and one more than `most`. `what` names the kind of thing.
fn check_new<'a>(
    name: &str,
    mut names: impl ExactSizeIterator<Item = &'a String>,
    most: usize,
    what: &str,
) -> Fallible<()> {
    if names.len() >= most {
        Err(Diagnostic::error(format!("A game has room for {most} {what}s.")))
    } else if names.any(|other| other == name) {
        Err(Diagnostic::error(format!("The game has a {what} `{name}` already.")))
    } else {
        Ok(())
    }
}

impl Studio {
    fn edit_game(&mut self, edit: impl FnOnce(&mut Game) -> Fallible<()>) -> Fallible<()> {
        let mut game = self.document.game_to_edit()?;
        edit(&mut game)?;
        self.document.set_game(game);
        Ok(())
    }

    /// Writes the game if it has changed, and says so.
    pub(super) fn save_game(&mut self) {
        match self.document.save_game() {
            Ok(Some(report)) => {
                let name =
                    self.document.session().settings.game.as_ref().map_or("", |link| &link.name);
                let message =
                    format!("Saved the game {name}. Every session that names it follows.");
                self.panels.notices.report_written(message, report);
            }
            Ok(None) => {}
            Err(error) => self.panels.notices.show_error(error),
        }
    }

    /// Copies a picture into the folder of games, and stands the figure on it.
    pub(super) fn add_backdrop(&mut self, wanted: Backdrop) -> Fallible<()> {
        let workbench = self.document.workbench.clone();
        self.edit_game(|game| {
            check_new("", game.backdrop_names.iter(), limits::BACKDROPS, "backdrop")?;
            let backdrop = workbench.write_backdrop(wanted)?;
            check_new(&backdrop.name, game.backdrop_names.iter(), limits::BACKDROPS, "backdrop")?;
            game.backdrop_names.push(backdrop.name.clone());
            game.backdrops.push(backdrop);
            Ok(())
        })?;
        self.view.backdrop = self
            .document
            .session()
            .settings
            .board
            .backdrops
            .len()
            .checked_sub(1)
            .filter(|&it| it > 0);
        self.panels.sidebar.show_game();
        Ok(())
    }

    /// Adds a swatch. If it comes from a colour `knob`, that knob follows it.
    pub(super) fn add_swatch(&mut self, name: &str, knob: Option<&str>) -> Fallible<()> {
        let color =
            match knob.zip(self.document.draft()).and_then(|(knob, it)| it.value(knob).cloned()) {
                Some(Value::Color(color)) => color,
                _ => NEW_SWATCH,
            };
        self.edit_game(|game| {
            check_new(name, game.swatches.keys(), limits::SWATCHES, "swatch")?;
            game.swatches.insert(name.into(), color);
            Ok(())
        })?;
        knob.map_or(Ok(()), |knob| self.document.session_mut().follow_swatch(knob, name))
    }

    /// Adds a team, which starts with every swatch's own colour.
    pub(super) fn add_team(&mut self, name: &str) -> Fallible<()> {
        self.edit_game(|game| {
            check_new(name, game.teams.keys(), limits::TEAMS, "team")?;
            game.teams.insert(name.into(), Default::default());
            Ok(())
        })
    }
}
