//! Reads a session file.
//!
//! The types whose names start with `Stored` mirror the file, and their serde names are part of its
//! format. A field that is a `RawValue` is parsed in a second step, so that an error in it can name
//! its own line.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use base64::Engine;
use indexmap::IndexMap;
use ron::value::RawValue;
use serde::Deserialize;

use super::{CarriedFiles, CompareSettings, LineUpMember, Session, Take, VERSION};
use crate::diagnostic::{Diagnostic, Fallible, Place, Severity};
use crate::draft::{Draft, Figure, FrozenFiles, SourcePath};
use crate::knob::wearing::Wear;
use crate::knob::{KnobEntry, shape_file};
use crate::limits;
use crate::ron_file::{PlaceFinder, RawEntries, RonFile};
use crate::text::TextFile;
use crate::view::{
    BadSetting, BoardSettings, Game, GameLink, Light, MeadowSettings, MeshSettings, PixelSettings,
    Reference, ReferencePlacement, Settings, View,
};

/// A session that has been read, with the places in its file to which later messages may point.
pub struct ParsedSession {
    pub session: Session,
    pub figure_place: Place,
    /// Where the session names its game, or else the whole file.
    pub game_place: Place,
    /// The knob values as the file spells them, each with its place.
    pub entries: Vec<KnobEntry>,
}

#[derive(Deserialize)]
#[serde(rename = "Session", deny_unknown_fields)]
struct StoredSession<'a> {
    #[serde(rename = "version")]
    _version: u32,
    #[serde(borrow)]
    figure: &'a RawValue,
    #[serde(default)]
    wears: Vec<Wear>,
    #[serde(default)]
    shapes: Vec<&'a RawValue>,
    #[serde(default)]
    note: String,
    view: Option<&'a RawValue>,
    #[serde(default)]
    light: Light,
    board: Option<&'a RawValue>,
    pixels: Option<&'a RawValue>,
    mesh: Option<&'a RawValue>,
    meadow: Option<&'a RawValue>,
    knobs: Option<&'a RawValue>,
    #[serde(default)]
    locked: BTreeSet<String>,
    before: Option<&'a RawValue>,
    compare: Option<CompareSettings>,
    #[serde(default)]
    line_up: Vec<StoredMember<'a>>,
    #[serde(default)]
    takes: Vec<StoredTake<'a>>,
    carried: Option<StoredCarried<'a>>,
    #[serde(default)]
    texts: RawEntries<'a>,
    #[serde(default)]
    packed_texts: RawEntries<'a>,
    #[serde(default)]
    follows_defaults: bool,
    reference: Option<StoredReference<'a>>,
    game: Option<&'a RawValue>,
    carried_game: Option<StoredCarriedGame<'a>>,
    #[serde(default)]
    follows: IndexMap<String, String>,
    #[serde(default)]
    comments: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(rename = "CarriedGame", deny_unknown_fields)]
struct StoredCarriedGame<'a> {
    text: String,
    #[serde(borrow)]
    backdrops: RawEntries<'a>,
}

#[derive(Deserialize)]
#[serde(rename = "Member", deny_unknown_fields)]
struct StoredMember<'a> {
    #[serde(borrow)]
    name: &'a RawValue,
    knobs: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(rename = "Take", deny_unknown_fields)]
struct StoredTake<'a> {
    #[serde(borrow)]
    name: &'a RawValue,
    figure: String,
    #[serde(default)]
    wears: Vec<Wear>,
    #[serde(default)]
    shapes: Vec<&'a RawValue>,
    knobs: Option<&'a RawValue>,
    knob_files: RawEntries<'a>,
    sources: RawEntries<'a>,
    #[serde(default)]
    clips: RawEntries<'a>,
}

#[derive(Deserialize)]
#[serde(rename = "Carried", deny_unknown_fields)]
struct StoredCarried<'a> {
    #[serde(borrow)]
    figure: StoredFiles<'a>,
    #[serde(default)]
    sessions: Vec<StoredTake<'a>>,
    #[serde(default)]
    ground: StoredFiles<'a>,
}

#[derive(Default, Deserialize)]
#[serde(rename = "Files", deny_unknown_fields)]
struct StoredFiles<'a> {
    #[serde(borrow)]
    knob_files: RawEntries<'a>,
    sources: RawEntries<'a>,
    #[serde(default)]
    clips: RawEntries<'a>,
}

#[derive(Deserialize)]
#[serde(rename = "Reference", deny_unknown_fields)]
struct StoredReference<'a> {
    name: String,
    #[serde(borrow)]
    placement: &'a RawValue,
    base64: &'a RawValue,
}

impl Session {
    pub fn parse(text: &TextFile) -> Fallible<ParsedSession> {
        let file = RonFile(text);
        let stored: StoredSession = file.root(VERSION)?;
        let places = &PlaceFinder::new(file);
        let entries = KnobEntry::read_map(places, stored.knobs)?;
        let mut session = Self {
            figure: file.parse(stored.figure)?,
            wears: stored.wears,
            shapes: shape_file::read(file, &stored.shapes, Vec::new())?,
            note: stored.note,
            follows_defaults: stored.follows_defaults,
            settings: Settings {
                view: parse_checked(file, stored.view, View::check)?,
                light: stored.light,
                board: parse_checked(file, stored.board, BoardSettings::check)?,
                pixels: parse_checked(file, stored.pixels, PixelSettings::check)?,
                mesh: parse_checked(file, stored.mesh, MeshSettings::check)?,
                meadow: parse_checked(file, stored.meadow, MeadowSettings::check)?,
                reference: stored
                    .reference
                    .map(|stored| parse_reference(file, stored))
                    .transpose()?,
                locked: stored.locked,
                game: None,
                follows: stored.follows,
            },
            values: KnobEntry::values(&entries),
            compare: stored.compare,
            ..Self::default()
        };
        for StoredMember { name, knobs } in stored.line_up {
            if session.line_up.len() == limits::LINE_UP {
                let message = format!("A line-up has room for {}.", limits::LINE_UP);
                return Err(file.place(name).error(message));
            }
            let values = knobs.and(Some(KnobEntry::values(&KnobEntry::read_map(places, knobs)?)));
            session.line_up.push(LineUpMember { name: file.parse(name)?, values });
        }
        let (read_key, mut room_bytes) = (|key: &str| Ok(key.to_owned()), limits::SESSION_BYTES);
        let mut by_key = parse_text_map(file, &stored.texts, read_key, |raw| file.parse(raw))?;
        by_key.extend(parse_text_map(file, &stored.packed_texts, read_key, |raw| {
            let text = super::packing::unpack(&file.parse::<String>(raw)?, &mut room_bytes);
            Ok(text.map_err(|cause| file.place(raw).error(cause))?.into())
        })?);
        let texts = TextResolver { places, by_key };
        session.carried = stored.carried.map(|it| texts.carried(&it).map(Arc::new)).transpose()?;
        let mut names = HashSet::new();
        for stored in &stored.takes {
            let take = texts.take(stored, &format!("{}@", text.label))?;
            if !names.insert(take.name.clone()) {
                let message = format!("Two takes are called `{}`.", take.name);
                return Err(file.place(stored.name).error(message));
            }
            session.takes.push(take);
        }
        if let Some(raw) = stored.before {
            let name: String = file.parse(raw)?;
            session.take(&name).map_err(|error| error.or_at(&file.place(raw)))?;
            session.before = Some(name);
        }
        for raw in stored.comments {
            let added = session.add_comment(file.parse(raw)?);
            added.map_err(|error| error.or_at(&file.place(raw)))?;
        }
        if let Some(raw) = stored.game {
            let name: String = file.parse(raw)?;
            let carried = stored.carried_game.map(|it| parse_carried_game(file, &name, it));
            let is_carried = carried.is_some();
            session.follow(Some(GameLink::new(&name, carried.transpose()?).carried(is_carried)));
        }
        let game_place = stored.game.map_or_else(|| text.whole(), |raw| file.place(raw));
        Ok(ParsedSession { session, figure_place: file.place(stored.figure), game_place, entries })
    }
}

/// Parses a group of settings and checks their ranges. A group that is left out has its defaults.
fn parse_checked<'a, T: Default + Deserialize<'a>>(
    file: RonFile<'a>,
    raw: Option<&RawValue>,
    check: fn(&T) -> Result<(), BadSetting>,
) -> Fallible<T> {
    let Some(raw) = raw else { return Ok(T::default()) };
    let settings = file.parse(raw)?;
    check(&settings).map_err(|cause| file.place(raw).error(cause))?;
    Ok(settings)
}

fn parse_reference(file: RonFile, stored: StoredReference) -> Fallible<Reference> {
    let placement = parse_checked(file, Some(stored.placement), ReferencePlacement::check)?;
    let place = file.place(stored.base64);
    let bytes = parse_base64(file, stored.base64, "The reference picture")?;
    let reference = Reference::new(stored.name, bytes, 1.0).map_err(|error| error.or_at(&place))?;
    Ok(reference.placed(placement))
}

/// `what` starts the sentence of the error.
fn parse_base64(file: RonFile, raw: &RawValue, what: &str) -> Fallible<Vec<u8>> {
    let mut digits: String = file.parse(raw)?;
    digits.retain(|c| !c.is_whitespace());
    let decoded = base64::prelude::BASE64_STANDARD.decode(digits);
    decoded.map_err(|cause| file.place(raw).error(format!("{what} is damaged: {cause}")))
}

/// A backdrop that cannot be read is an error here, since saving again would lose it.
fn parse_carried_game(file: RonFile, name: &str, stored: StoredCarriedGame) -> Fallible<Arc<Game>> {
    let read_backdrop = |wanted: &str| {
        let is_wanted = |key| file.parse::<String>(key).is_ok_and(|name| name == wanted);
        let found = stored.backdrops.0.iter().find(|(key, _)| is_wanted(key));
        let (_, raw) = found.ok_or_else(|| Diagnostic::error("The session does not carry it."))?;
        parse_base64(file, raw, "It")
    };
    let text = TextFile::new(format!("{} (games/{name}.ron)", file.0.label), &stored.text);
    let (game, mut warnings) = Game::parse(&text, read_backdrop)?;
    let refusal = warnings.pop().map(|it| Diagnostic { severity: Severity::Error, ..it });
    refusal.map_or(Ok(game.into()), Err)
}

/// Parses a map from names to texts, and refuses a name that comes twice.
fn parse_text_map<K: Eq + std::hash::Hash>(
    file: RonFile,
    entries: &RawEntries,
    read_key: impl Fn(&str) -> Fallible<K>,
    mut read_text: impl FnMut(&RawValue) -> Fallible<Arc<str>>,
) -> Fallible<IndexMap<K, Arc<str>>> {
    let mut map = IndexMap::new();
    for &(key, value) in &entries.0 {
        let written: String = file.parse(key)?;
        let name = read_key(&written).map_err(|error| error.or_at(&file.place(key)))?;
        if map.insert(name, read_text(value)?).is_some() {
            return Err(file.place(key).error(format!("`{written}` is listed twice.")));
        }
    }
    Ok(map)
}

/// Builds takes and carried files, which refer by key to the entries of the session's `texts`.
struct TextResolver<'a> {
    places: &'a PlaceFinder<'a>,
    by_key: IndexMap<String, Arc<str>>,
}

impl TextResolver<'_> {
    /// Looks up the texts of a figure's files. Messages name each file as `label` and then its
    /// path.
    fn files(
        &self,
        [knob_files, sources, clips]: [&RawEntries; 3],
        label: &str,
    ) -> Fallible<FrozenFiles> {
        let file = self.places.file;
        let text = |raw: &RawValue| {
            let key: String = file.parse(raw)?;
            let missing = || file.place(raw).error(format!("The session has no text `{key}`."));
            self.by_key.get(&key).cloned().ok_or_else(missing)
        };
        let source_path = |path: &str| SourcePath::new(path).map_err(Diagnostic::error);
        let labelled = |path: String, text| TextFile::from_shared(format!("{label}{path}"), text);
        let knob_files =
            parse_text_map(file, knob_files, |name| Ok(name.to_owned()), text)?.into_iter();
        let sources = parse_text_map(file, sources, source_path, text)?.into_iter();
        let clips = parse_text_map(file, clips, |key| Ok(key.to_owned()), text)?.into_iter();
        Ok(FrozenFiles {
            clips: clips
                .map(|(key, text)| (key.clone(), labelled(format!("clips/{key}.ron"), text)))
                .collect(),
            knob_files: knob_files
                .map(|(name, text)| (name.clone(), labelled(format!("knobs/{name}.ron"), text)))
                .collect(),
            sources: sources
                .map(|(path, text)| (path.clone(), labelled(path.in_folder(), text)))
                .collect(),
        })
    }

    fn take(&self, stored: &StoredTake, label: &str) -> Fallible<Take> {
        let file = self.places.file;
        let name: String = file.parse(stored.name)?;
        let files = self.files(
            [&stored.knob_files, &stored.sources, &stored.clips],
            &format!("{label}{name}/"),
        )?;
        let figure = Figure::load_wearing(&stored.figure, &stored.wears, &files);
        let shapes = shape_file::read(file, &stored.shapes, Vec::new())?;
        let figure = figure.and_then(|figure| figure.with_shapes(&shapes));
        let figure = Arc::new(figure.map_err(|error| error.or_at(&file.place(stored.name)))?);
        let values = KnobEntry::values(&KnobEntry::read_map(self.places, stored.knobs)?);
        Ok(Take { name, draft: Draft::new(&figure, &values) })
    }

    fn carried(&self, stored: &StoredCarried) -> Fallible<CarriedFiles> {
        const LABEL: &str = "(shared) ";
        let files = |stored: &StoredFiles| {
            self.files([&stored.knob_files, &stored.sources, &stored.clips], LABEL)
        };
        let sessions = stored.sessions.iter().map(|session| self.take(session, LABEL));
        Ok(CarriedFiles {
            figure: files(&stored.figure)?,
            sessions: sessions.collect::<Fallible<_>>()?,
            ground: files(&stored.ground)?,
        })
    }
}
