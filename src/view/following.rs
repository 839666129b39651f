//! How a session's settings *follow* a game: the game's values take the place of the session's own,
//! which are set aside, and are what the session's file stores.

use std::sync::Arc;

use super::{Game, GameView, Settings};

/// The game that a session names.
#[derive(Clone, Debug, PartialEq)]
pub struct GameLink {
    pub name: String,
    /// The game, unless its file has yet to be read, or cannot be.
    pub game: Option<Arc<Game>>,
    /// Whether the game is a copy inside a shared session, and not a file of the workbench.
    pub is_carried: bool,
    /// The session's own values. The pitch is that of its sprites.
    own: GameView,
}

impl GameLink {
    pub fn new(name: &str, game: Option<Arc<Game>>) -> Self {
        Self { name: name.into(), game, is_carried: false, own: GameView::default() }
    }

    pub fn with_game(&self, game: Option<Arc<Game>>) -> Self {
        Self { game, ..self.clone() }
    }

    pub fn carried(self, is_carried: bool) -> Self {
        Self { is_carried, ..self }
    }
}

impl GameView {
    /// Returns the values that are in force. The pitch is that of sprites.
    fn from_settings(Settings { board, light, pixels, .. }: &Settings) -> Self {
        Self {
            view_height_px: Some(board.view_height_px),
            field_deg: Some(board.field_deg),
            pitch_deg: Some(pixels.pitch_deg),
            distances_m: Some(board.distances_m.clone()),
            light: Some(*light),
            background: Some(board.background),
        }
    }

    fn apply(&self, Settings { board, light, pixels, .. }: &mut Settings) {
        board.view_height_px = self.view_height_px.unwrap_or(board.view_height_px);
        board.field_deg = self.field_deg.unwrap_or(board.field_deg);
        pixels.pitch_deg = self.pitch_deg.unwrap_or(pixels.pitch_deg);
        board.distances_m = self.distances_m.as_ref().unwrap_or(&board.distances_m).clone();
        *light = self.light.unwrap_or(*light);
        board.background = self.background.unwrap_or(board.background);
    }

    /// Takes each value from `self` where `a` and `b` agree on it, and otherwise from `b`.
    fn or_where_changed(&self, a: &Self, b: &Self) -> Self {
        fn pick<T: Clone + PartialEq>(own: &T, a: &T, b: &T) -> T {
            if a == b { own.clone() } else { b.clone() }
        }
        Self {
            view_height_px: pick(&self.view_height_px, &a.view_height_px, &b.view_height_px),
            field_deg: pick(&self.field_deg, &a.field_deg, &b.field_deg),
            pitch_deg: pick(&self.pitch_deg, &a.pitch_deg, &b.pitch_deg),
            distances_m: pick(&self.distances_m, &a.distances_m, &b.distances_m),
            light: pick(&self.light, &a.light, &b.light),
            background: pick(&self.background, &a.background, &b.background),
        }
    }
}

impl Game {
    /// Returns a game that shows figures as these settings do.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn from_settings(settings: &Settings, pitch_deg: Option<f32>) -> Self {
        let pitch_deg = pitch_deg.map(|deg| deg.round().clamp(-90.0, 90.0));
        Self {
            view: GameView { pitch_deg, ..GameView::from_settings(settings) },
            ..Self::default()
        }
    }
}

impl Settings {
    /// Returns the game that is followed, if it has been read.
    pub fn loaded_game(&self) -> Option<&Game> {
        self.game.as_ref()?.game.as_deref()
    }

    /// Follows another game, or none. Use `Session::follow`, which also recolours the knobs.
    pub fn follow(&mut self, link: Option<GameLink>) {
        let now = GameView::from_settings(self);
        if let Some(GameLink { game: Some(game), own, .. }) = self.game.take() {
            // A value that a flag has changed since is the session's own from now on.
            own.or_where_changed(&game.view, &now).apply(self);
            (self.board.pitch_deg, self.board.backdrops) = Default::default();
        }
        let mut own = GameView::default();
        if let Some(game) = link.as_ref().and_then(|link| link.game.as_ref()) {
            own = GameView::from_settings(self);
            game.view.apply(self);
            self.board.pitch_deg = game.view.pitch_deg;
            self.board.backdrops.clone_from(&game.backdrops);
        }
        self.game = link.map(|link| GameLink { own, ..link });
    }

    /// Returns the settings as the session's file has them: with its own values, and the game's name.
    /// A carried game stays whole.
    pub fn as_stored(&self) -> Self {
        let mut stored = self.clone();
        stored.follow(None);
        stored.game = self.game.as_ref().map(|link| {
            let game = link.game.clone().filter(|_| link.is_carried);
            GameLink::new(&link.name, game).carried(link.is_carried)
        });
        stored
    }

    /// Returns these settings, which were `before` an edit, with whatever a game can decide moved into the
    /// game that they follow.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn with_edits_in_game(mut self, before: &Self) -> Self {
        let Some((link, game)) = self.game.clone().zip(self.loaded_game().cloned()) else {
            return self;
        };
        let [old, new] = [before, &self].map(GameView::from_settings);
        let view = game.view.or_where_changed(&old, &new);
        if view != game.view {
            old.apply(&mut self);
            self.follow(Some(link.with_game(Some(Game { view, ..game }.into()))));
        }
        self
    }
}
