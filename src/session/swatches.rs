//! The colour knobs that *follow* a swatch of the session's game.
//!
//! Such a knob has the swatch's colour among the session's values too. So a take, and a session whose
//! game is missing, keep the last colour.

use super::Session;
use crate::color::Rgb;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::Draft;
use crate::knob::{self, Value, Values};
use crate::view::{GameLink, Swatches, swatch_named};

/// Returns the colour that a stored value stands for, if it is one.
fn as_color(value: &Value) -> Option<Rgb> {
    match value {
        Value::Color(color) => Some(*color),
        Value::Text(text) => text.parse().ok(),
        _ => None,
    }
}

impl Session {
    /// Follows another game, or none, and gives the knobs that follow its swatches their colours.
    pub fn follow(&mut self, link: Option<GameLink>) {
        self.settings.follow(link);
        if let Some(game) = self.settings.loaded_game() {
            self.values = self.recolored(self.values.clone(), &game.swatches);
        }
    }

    /// Gives each knob that follows one of `swatches` its colour. A value that is no colour stays.
    fn recolored(&self, mut values: Values, swatches: &Swatches) -> Values {
        for (knob, swatch) in &self.settings.follows {
            let Some(&color) = swatches.get(swatch) else { continue };
            let spelt = values.keys().find(|name| knob::name::same(name, knob)).unwrap_or(knob);
            let value = values.entry(spelt.clone()).or_insert(Value::Color(color));
            if as_color(value).is_some() {
                *value = Value::Color(color);
            }
        }
        values
    }

    /// Makes a colour knob follow a swatch.
    pub fn follow_swatch(&mut self, knob: &str, swatch: &str) -> Fallible<()> {
        let no_game = || Diagnostic::error("A swatch belongs to a game, and no game is chosen.");
        swatch_named(&self.settings.loaded_game().ok_or_else(no_game)?.swatches, swatch)?;
        self.settings.follows.insert(knob.into(), swatch.into());
        self.values
            .retain(|name, value| as_color(value).is_some() || !knob::name::same(name, knob));
        self.values = self.recolored(self.values.clone(), &self.swatches());
        Ok(())
    }

    /// Moves the values of the shapes' knobs into the shapes. One that follows a swatch stays a value too.
    pub fn fold_shapes(&mut self) {
        let is_following = |name: &String| self.settings.follows.contains_key(name);
        let mut kept = self.values.clone();
        kept.retain(|name, _| is_following(name));
        knob::shape_file::fold_in(&mut self.shapes, &mut self.values);
        self.values.extend(kept);
    }

    fn swatches(&self) -> Swatches {
        self.settings.loaded_game().map(|game| game.swatches.clone()).unwrap_or_default()
    }

    /// Stops each knob that has been given another colour from following its swatch.
    pub fn release_recolored_knobs(&mut self) {
        let (swatches, values) = (self.swatches(), &self.values);
        self.settings.follows.retain(|knob, swatch| {
            let value = values.iter().find(|(name, _)| knob::name::same(name, knob));
            swatches.get(swatch).is_none_or(|&it| value.and_then(|it| as_color(it.1)) == Some(it))
        });
    }

    /// Returns a warning for each swatch that a knob follows, and the game lacks.
    pub fn swatch_warnings(&self) -> Vec<Diagnostic> {
        let Some(game) = self.settings.loaded_game() else { return Vec::new() };
        let warning = |(knob, swatch): (&String, &String)| {
            let cause = swatch_named(&game.swatches, swatch).err()?.message;
            Some(Diagnostic::warning(format!("`{knob}` keeps its last colour. {cause}")))
        };
        self.settings.follows.iter().filter_map(warning).collect()
    }

    /// Returns `draft`, which is this session's, in a team's colours.
    pub fn in_colors(&self, draft: &Draft, team: &Swatches) -> Draft {
        Draft::new(&draft.figure, &self.recolored(draft.values(), team))
    }

    /// Returns the session without what it has from its game's file, to tell whether it has changed.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn without_game(&self) -> Self {
        let mut own = Self { settings: self.settings.as_stored(), ..self.clone() };
        let follows = &self.settings.follows;
        own.values.retain(|name, _| !follows.keys().any(|knob| knob::name::same(name, knob)));
        own
    }
}
