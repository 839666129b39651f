//! Finds, reads and writes games, and the backdrops that lie beside them.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{LoadedSubject, WorkbenchFolder, is_plain_name};
use crate::diagnostic::{Diagnostic, Fallible, Place, Severity, suggestion};
use crate::draft::{Draft, built_in};
use crate::limits;
use crate::session::Session;
use crate::text::{self, TextFile};
use crate::view::{Game, GameLink};

impl WorkbenchFolder {
    /// Returns the names of the folder's games and of the built-in ones.
    pub fn game_names(&self) -> BTreeSet<String> {
        self.names_in("games").into_iter().chain(built_in::names_in("games")).collect()
    }

    fn game_text(&self, name: &str) -> Fallible<TextFile> {
        if !is_plain_name(name) {
            return Err(Diagnostic::error(format!(
                "`{name}` cannot be a game's name. Put the game in {}, and give its name alone.",
                self.root.join("games").display()
            )));
        }
        let path = self.ron_path("games", name);
        if path.symlink_metadata().is_ok() {
            return TextFile::read(&path, limits::TEXT_BYTES);
        }
        built_in::text(&format!("games/{name}.ron")).ok_or_else(|| {
            let names = Vec::from_iter(self.game_names());
            Diagnostic::error(format!(
                "There is no game `{name}`, in {} or built in.{} There are: {}.",
                self.root.join("games").display(),
                suggestion(name, names.iter().map(String::as_str)),
                names.join(", ")
            ))
        })
    }

    /// Reads the folder's game of this name, or else the built-in one, with its warnings.
    pub fn game(&self, name: &str) -> Fallible<(Arc<Game>, Vec<Diagnostic>)> {
        let (game, warnings) = Game::parse(&self.game_text(name)?, |it| self.backdrop_file(it))?;
        Ok((game.into(), warnings))
    }

    fn backdrop_file(&self, name: &str) -> Fallible<Vec<u8>> {
        let folder = self.root.join("games");
        if !name.split('/').all(is_plain_name) {
            return Err(Diagnostic::error(format!(
                "A game cannot name a file outside its folder. Copy the picture into {}, and give \
                 its name alone.",
                folder.display()
            )));
        }
        let path = folder.join(name);
        if path.symlink_metadata().is_ok() {
            return text::read_bytes(&path, limits::REFERENCE_BYTES);
        }
        let missing = || Diagnostic::error(format!("{} does not exist.", Place::from_path(&path)));
        built_in::bytes(&format!("games/{name}")).map(Vec::from).ok_or_else(missing)
    }

    /// Makes a session follow the game that it names, unless it carries that game. Returns warnings,
    /// one of which says so if the game cannot be read. The session then has its own settings.
    pub fn load_game_of(&self, session: &mut Session) -> Vec<Diagnostic> {
        let Some(link) = session.settings.game.clone().filter(|link| !link.is_carried) else {
            return session.swatch_warnings();
        };
        let (game, mut warnings) = match self.game(&link.name) {
            Ok((game, warnings)) => (Some(game), warnings),
            Err(error) => {
                let message = format!("{} The session is shown without its game.", error.message);
                (None, vec![Diagnostic { severity: Severity::Warning, message, ..error }])
            }
        };
        session.follow(Some(link.with_game(game)));
        warnings.extend(session.swatch_warnings());
        warnings
    }

    /// Makes a subject follow the game of this name. It is an error if any of that cannot be read.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn choose_game(&self, subject: &mut LoadedSubject, name: &str) -> Fallible<()> {
        let (game, warnings) = self.game(name)?;
        if let Some(lost) =
            warnings.last().filter(|_| game.backdrops.len() < game.backdrop_names.len())
        {
            return Err(Diagnostic { severity: Severity::Error, ..lost.clone() });
        }
        subject.session.follow(Some(GameLink::new(name, Some(game))));
        subject.warnings.extend(warnings.into_iter().chain(subject.session.swatch_warnings()));
        subject.draft = Draft::new(&subject.draft.figure, &subject.session.values);
        Ok(())
    }
}

#[cfg(feature = "window")]
impl WorkbenchFolder {
    /// Writes a game into the folder, and keeps the comments of the file that it replaces. A file that
    /// cannot be read is left as it is.
    pub fn write_game(&self, name: &str, game: &Game) -> Fallible<super::WriteReport> {
        let (path, mut text) = (self.ron_path("games", name), game.to_ron());
        if path.symlink_metadata().is_err() {
            super::check_new_name(name)?;
        }
        if self.game_names().contains(name) {
            let earlier = self.game_text(name)?;
            Game::parse(&earlier, |_| Ok(Vec::new()))?;
            text = crate::ron_comments::carry_over(&earlier.text, &text);
        }
        self.write_revisions(&[(&path, text.as_bytes())])
    }

    /// Copies a picture into the folder of games, without its metadata. It gets the name of `wanted`, or
    /// that with a number if another picture has it.
    pub fn write_backdrop(&self, wanted: crate::view::Backdrop) -> Fallible<crate::view::Backdrop> {
        let format = image::guess_format(wanted.file()).unwrap_or(image::ImageFormat::Png);
        let named = |stem: &str| format!("{stem}.{}", format.extensions_str()[0]);
        let stem = wanted.name.rsplit_once('.').map_or(&*wanted.name, |(stem, _)| stem);
        let stem = if super::check_new_name(stem).is_ok() { stem } else { "backdrop" };
        let path = |name: &str| self.root.join("games").join(name);
        let is_taken = |stem: &str| match self.backdrop_file(&named(stem)) {
            Ok(file) => file != wanted.file(),
            Err(_) => path(&named(stem)).symlink_metadata().is_ok(),
        };
        let name = named(&crate::session::unused_name(stem, "-", is_taken));
        let file = [(&*path(&name), wanted.file())];
        self.writer().write(&file, &[], super::WritePurpose::SaveAs)?;
        crate::view::Backdrop::new(name, wanted.file().into())
    }
}
