//! A *game* says how a player sees figures: the screen, the camera, the light and the backdrops. It
//! also has *swatches*, which are named colours that knobs can follow, and *teams*, each of which
//! gives some swatches other colours. This file reads and writes a game's file.

use std::ops::RangeInclusive;

use indexmap::IndexMap;
use ron::value::RawValue;
use serde::{Deserialize, Serialize};

use super::{Backdrop, BadSetting, BoardSettings, Light, all_within, within};
use crate::color::Rgb;
use crate::diagnostic::{Diagnostic, Fallible, Place, Severity, suggestion};
use crate::limits;
use crate::ron_file::{self, RawEntries, RonFile, quoted};
use crate::text::TextFile;

const VERSION: u32 = 1;

pub type Swatches = IndexMap<String, Rgb>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Game {
    pub view: GameView,
    /// The names that the file lists, and the backdrops among them that could be read.
    pub backdrop_names: Vec<String>,
    pub backdrops: Vec<Backdrop>,
    pub swatches: Swatches,
    pub teams: IndexMap<String, Swatches>,
}

/// The settings that a game decides. Each that is `None` is left to the session.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GameView {
    pub view_height_px: Option<u32>,
    pub field_deg: Option<f32>,
    pub pitch_deg: Option<f32>,
    pub distances_m: Option<Vec<f32>>,
    pub light: Option<Light>,
    pub background: Option<Rgb>,
}

#[derive(Deserialize)]
#[serde(rename = "Game", deny_unknown_fields)]
struct StoredGame<'a> {
    #[serde(rename = "version")]
    _version: u32,
    #[serde(borrow)]
    view_height_px: Option<&'a RawValue>,
    field_deg: Option<&'a RawValue>,
    pitch_deg: Option<&'a RawValue>,
    distances_m: Option<&'a RawValue>,
    light: Option<Light>,
    background: Option<Rgb>,
    #[serde(default)]
    backdrops: Vec<&'a RawValue>,
    #[serde(default)]
    swatches: RawEntries<'a>,
    #[serde(default)]
    teams: RawEntries<'a>,
}

impl GameView {
    pub const PITCHES_DEG: RangeInclusive<f32> = -90.0..=90.0;
}

impl Game {
    /// Reads a game, and has `read_backdrop` fetch each of its pictures. One that cannot be read is
    /// left out, with a warning.
    pub fn parse(
        text: &TextFile,
        read_backdrop: impl Fn(&str) -> Fallible<Vec<u8>>,
    ) -> Fallible<(Self, Vec<Diagnostic>)> {
        let file = RonFile(text);
        let stored: StoredGame = file.root(VERSION)?;
        let view = GameView {
            view_height_px: parse_checked(file, stored.view_height_px, |&px| {
                within("view_height_px", px, BoardSettings::VIEW_HEIGHTS_PX)
            })?,
            field_deg: parse_checked(file, stored.field_deg, |&deg| {
                within("field_deg", deg, BoardSettings::FIELDS_DEG)
            })?,
            pitch_deg: parse_checked(file, stored.pitch_deg, |&deg| {
                within("pitch_deg", deg, GameView::PITCHES_DEG)
            })?,
            distances_m: parse_checked(file, stored.distances_m, |all: &Vec<f32>| {
                within("the number of distances", all.len(), 1..=limits::DISTANCES)?;
                all_within("a distance in metres", all.clone(), BoardSettings::DISTANCES_M)
            })?,
            light: stored.light,
            background: stored.background,
        };
        let swatches =
            parse_named(file, &stored.swatches, limits::SWATCHES, |raw| file.parse(raw))?;
        let teams = parse_named(file, &stored.teams, limits::TEAMS, |raw| {
            let entries: RawEntries = file.parse(raw)?;
            for &(key, _) in &entries.0 {
                let name: String = file.parse(key)?;
                swatch_named(&swatches, &name).map_err(|error| error.or_at(&file.place(key)))?;
            }
            parse_named(file, &entries, limits::SWATCHES, |raw| file.parse(raw))
        })?;
        let mut game = Self { view, swatches, teams, ..Self::default() };
        let mut warnings = Vec::from_iter(text.encoding_warning());
        for raw in stored.backdrops {
            let (name, place): (String, _) = (file.parse(raw)?, file.place(raw));
            check_room(game.backdrop_names.len(), limits::BACKDROPS, &place)?;
            match read_backdrop(&name).and_then(|bytes| Backdrop::new(name.clone(), bytes)) {
                Ok(backdrop) => game.backdrops.push(backdrop),
                Err(error) => warnings.push(Diagnostic {
                    severity: Severity::Warning,
                    message: format!("The backdrop `{name}` cannot be shown. {}", error.message),
                    place: Some(place),
                    ..error
                }),
            }
            game.backdrop_names.push(name);
        }
        Ok((game, warnings))
    }

    pub fn to_ron(&self) -> String {
        fn line(name: &str, value: Option<impl Serialize>) -> Option<String> {
            Some(format!("    {name}: {},\n", ron_file::on_one_line(&value?)))
        }
        fn block<T: Serialize>(name: &str, map: &IndexMap<String, T>) -> Option<String> {
            let entry = |(key, value): (&String, &T)| {
                format!("        {}: {},\n", quoted(key), ron_file::on_one_line(value))
            };
            let entries: String = map.iter().map(entry).collect();
            (!map.is_empty()).then(|| format!("    {name}: {{\n{entries}    }},\n"))
        }
        let Self { view, backdrop_names, .. } = self;
        let fields = [
            line("version", Some(VERSION)),
            line("view_height_px", view.view_height_px),
            line("field_deg", view.field_deg),
            line("pitch_deg", view.pitch_deg),
            line("distances_m", view.distances_m.as_ref()),
            line("light", view.light),
            line("background", view.background),
            line("backdrops", Some(backdrop_names).filter(|names| !names.is_empty())),
            block("swatches", &self.swatches),
            block("teams", &self.teams),
        ];
        format!("(\n{})\n", String::from_iter(fields.into_iter().flatten()))
    }
}

/// Finds a swatch. The error suggests a near name.
pub fn swatch_named(swatches: &Swatches, name: &str) -> Fallible<Rgb> {
    swatches.get(name).copied().ok_or_else(|| {
        let hint = suggestion(name, swatches.keys().map(String::as_str));
        Diagnostic::error(format!("The game has no swatch `{name}`.{hint}"))
    })
}

fn parse_checked<'a, T: Deserialize<'a>>(
    file: RonFile<'a>,
    raw: Option<&RawValue>,
    check: impl Fn(&T) -> Result<(), BadSetting>,
) -> Fallible<Option<T>> {
    let Some(raw) = raw else { return Ok(None) };
    let value = file.parse(raw)?;
    check(&value).map_err(|cause| file.place(raw).error(cause))?;
    Ok(Some(value))
}

/// Parses a map of up to `most` entries, and refuses a name that comes twice.
fn parse_named<T>(
    file: RonFile,
    entries: &RawEntries,
    most: usize,
    parse: impl Fn(&RawValue) -> Fallible<T>,
) -> Fallible<IndexMap<String, T>> {
    let mut map = IndexMap::new();
    for &(key, raw) in &entries.0 {
        let (name, place): (String, _) = (file.parse(key)?, file.place(key));
        check_room(map.len(), most, &place)?;
        if map.insert(name.clone(), parse(raw)?).is_some() {
            return Err(place.error(format!("`{name}` is listed twice.")));
        }
    }
    Ok(map)
}

fn check_room(count: usize, most: usize, place: &Place) -> Fallible<()> {
    let refusal = || place.error(format!("This list has room for {most}, and this is one more."));
    (count < most).then_some(()).ok_or_else(refusal)
}
