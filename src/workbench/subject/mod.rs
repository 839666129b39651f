//! A *subject* is what a command or the studio is pointed at: a figure, a session, or one take of a
//! session, written `SESSION@TAKE`.
//!
//! `lookup` decides what a name means, and finds its file. This file then loads that into a
//! `LoadedSubject`: a session, with the draft that it describes.

mod lookup;

use std::hash::{BuildHasher, BuildHasherDefault};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{WorkbenchFolder, names};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::draft::{Draft, Figure, FrozenFiles, Requester, built_in};
use crate::knob::Value;
use crate::knob::file::KnobFile;
use crate::knob::name::QualifiedName;
use crate::knob::wearing::Wear;
use crate::limits;
use crate::session::{LineUpMember, ParsedSession, Session};
use crate::text::TextFile;
use crate::view::Game;

/// A subject that has been loaded. The library's public `Subject` wraps one.
#[derive(Clone)]
pub struct LoadedSubject {
    /// The subject as the user named it.
    pub label: String,
    pub session: Session,
    pub draft: Draft,
    /// The session's file. A built-in session and a bare figure have none.
    pub file: Option<SessionFile>,
    pub warnings: Vec<Diagnostic>,
}

/// A session's path, with a hash of its text as it was last read or written. The hash tells whether
/// another program has changed the file since.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SessionFile {
    pub path: PathBuf,
    fingerprint: u64,
}

impl SessionFile {
    pub fn new(path: &Path, text: &str) -> Self {
        // Autosaves store this hash, so its algorithm must not change with the version of Rust.
        let fingerprint =
            BuildHasherDefault::<siphasher::sip::SipHasher13>::default().hash_one(text);
        Self { path: std::path::absolute(path).unwrap_or_else(|_| path.into()), fingerprint }
    }

    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn read(&self) -> Fallible<Session> {
        Ok(Session::parse(&TextFile::read(&self.path, limits::SESSION_BYTES)?)?.session)
    }

    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn encoding_warning(&self) -> Option<Diagnostic> {
        TextFile::read(&self.path, limits::SESSION_BYTES).ok()?.encoding_warning()
    }

    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn changed_on_disk(&self) -> bool {
        let now = TextFile::read(&self.path, limits::SESSION_BYTES);
        now.is_ok_and(|now| Self::new(&self.path, &now.text) != *self)
    }
}

impl WorkbenchFolder {
    /// Loads the session in `text`, or the take in it that `take` names. `path` is the session's
    /// file.
    pub fn open(
        &self,
        text: &TextFile,
        path: Option<PathBuf>,
        take: Option<&str>,
    ) -> Fallible<LoadedSubject> {
        let parsed =
            Session::parse(text).map_err(|error| knob_file_advice(text).unwrap_or(error))?;
        let ParsedSession { mut session, figure_place, game_place, mut entries } = parsed;
        let photo_warning = session.settings.reference.iter().flat_map(|it| it.warning.clone());
        let mut warnings = Vec::from_iter(photo_warning.map(|it| it.or_at(&text.whole())));
        warnings.extend(text.encoding_warning());
        warnings
            .extend(self.load_game_of(&mut session).into_iter().map(|it| it.or_at(&game_place)));
        let draft = if let Some(name) = take {
            let draft =
                session.take(name).map_err(|error| error.or_at(&text.whole()))?.draft.clone();
            session.take_figure_of(&draft);
            session.values = draft.values();
            session.release_recolored_knobs();
            if let Some(carried) = &mut session.carried {
                Arc::make_mut(carried).figure = FrozenFiles::from_draft(&draft);
            }
            draft
        } else {
            warnings.extend(self.fallback_warning(&session).map(|it| it.or_at(&figure_place)));
            let figure = self.for_session(&session).figure_of(&session);
            let figure = figure.map_err(|error| error.or_at(&figure_place))?;
            warnings.extend(figure.file_warnings());
            warnings.extend(figure.outfit.warnings().map(|warning| warning.or_at(&text.whole())));
            // A part that could not be worn has its warning, so its knobs need none of their own.
            let is_whole = figure.outfit.refused.is_empty();
            entries.retain(|entry| is_whole || QualifiedName::parse(&entry.name).part.is_none());
            warnings.extend(figure.warnings_for(&entries));
            Draft::new(&figure, &session.values)
        };
        let file = path.map(|path| SessionFile::new(&path, &text.text));
        Ok(LoadedSubject { label: text.label.clone(), session, draft, file, warnings })
    }

    /// Loads a member of a subject's line-up.
    pub fn lined_up(
        &self,
        owner: &LoadedSubject,
        member: &LineUpMember,
    ) -> Fallible<LoadedSubject> {
        let found = match &member.values {
            Some(values) => {
                LoadedSubject { draft: Draft::new(&owner.draft.figure, values), ..owner.clone() }
            }
            None => self.for_session(&owner.session).linked_session(&member.name)?,
        };
        Ok(LoadedSubject { label: member.name.clone(), file: None, ..found })
    }

    /// Puts one more part on a subject. It is an error if that part cannot be worn.
    pub fn wear(&self, subject: &mut LoadedSubject, wear: &Wear) -> Fallible<()> {
        let refused_before = subject.draft.figure.outfit.refused.len();
        subject.session.wears.push(wear.clone());
        let files = self.for_figure(&subject.draft.figure);
        let mut figure =
            Figure::load_wearing(&subject.session.figure, &subject.session.wears, &files)?
                .with_shapes(&subject.session.shapes)?;
        subject.warnings.extend(figure.file_warnings());
        if let Some((_, error)) = figure.outfit.refused.get(refused_before) {
            return Err(error.clone());
        }
        // The new part, and the parts that it wears, come last among the pieces.
        let new_wear = Some(subject.session.wears.len() - 1);
        for piece in figure.outfit.pieces.iter_mut().skip_while(|piece| piece.added != new_wear) {
            piece.requested_by = Requester::Caller;
        }
        subject.draft = Draft::new(&figure.into(), &subject.session.values);
        Ok(())
    }
}

/// The error for a text that was opened as a session, if it is really a knob file.
fn knob_file_advice(text: &TextFile) -> Option<Diagnostic> {
    let file = KnobFile::parse(text).ok()?;
    let advice = "This is a knob file, not a session. Put it in the workbench's `knobs` folder, \
                  and ask for the figure by its name.";
    (!file.sources.is_empty() || file.extends.is_some()).then(|| text.whole().error(advice))
}

impl LoadedSubject {
    pub fn from_draft(label: &str, draft: Draft) -> Self {
        let session =
            Session { shapes: draft.added_shapes(), ..Session::for_figure(&draft.figure.name) };
        Self { label: label.into(), session, draft, file: None, warnings: Vec::new() }
    }

    /// Sets the knob that a user calls `name` to the value that they typed. A colour knob that is given
    /// `@NAME` follows the game's swatch of that name.
    pub fn set(&mut self, name: &str, typed: &str) -> Fallible<()> {
        let figure = self.draft.figure.clone();
        if let Some(swatch) = typed.trim().strip_prefix('@')
            && let Ok((knob, Value::Color(_))) = figure.parse_typed(name, "#000000")
        {
            self.session.follow_swatch(&knob.name, swatch)?;
        } else {
            let (knob, value) = figure.parse_typed(name, typed)?;
            self.warnings.extend(knob.range_notice(&value).map(Diagnostic::warning));
            figure.set(&mut self.session.values, &knob.name, Some(value));
            self.session.settings.follows.shift_remove(&knob.name);
        }
        self.draft = Draft::new(&figure, &self.session.values);
        Ok(())
    }

    /// Refuses a subject that lacks one of its parts, since a game would get the wrong character.
    pub fn check_whole(&self) -> Fallible<()> {
        let outfit = &self.draft.figure.outfit;
        let Some((index, cause)) = outfit.refused.first() else { return Ok(()) };
        let message = format!(
            "`{}` is not exported, since its part `{}` cannot be worn. Restore that part, or take it off. {}",
            self.caption(),
            outfit.added[*index].part,
            cause.message
        );
        Err(Diagnostic { message, ..cause.clone() })
    }

    /// Returns the name of each of a game's teams, with the draft in that team's colours.
    pub fn in_teams(&self, game: Option<&Game>) -> Fallible<Vec<(String, Draft)>> {
        let teams = game.map(|game| &game.teams).filter(|teams| !teams.is_empty());
        let advice = "There are no teams to show. Choose a game that has some.";
        let in_team = |(name, colors): (&String, _)| {
            (name.clone(), self.session.in_colors(&self.draft, colors))
        };
        Ok(teams.ok_or_else(|| Diagnostic::error(advice))?.iter().map(in_team).collect())
    }

    /// The label without a path's folders and extension, for a caption. A take's name is kept
    /// whole.
    pub fn caption(&self) -> String {
        if self.file.is_none() && !self.label.ends_with(".ron") {
            return self.label.clone();
        }
        let take = self.session.takes.iter().map(|take| format!("@{}", take.name));
        let take = take.filter(|take| self.label.ends_with(take)).max_by_key(String::len);
        let take = take.unwrap_or_default();
        let path = &self.label[..self.label.len() - take.len()];
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
        format!("{}{take}", name.strip_suffix(".ron").unwrap_or(name))
    }

    /// The session's note, unless it came with a built-in session whose knobs have since been
    /// changed. Such a note describes another figure.
    pub fn current_note(&self) -> &str {
        let stored = |name: String| built_in::text(&format!("sessions/{name}.ron"));
        let mut presets = built_in::names_in("sessions")
            .filter_map(|name| Some(Session::parse(&stored(name)?).ok()?.session));
        let is_stale = presets.any(|preset| {
            preset.note == self.session.note
                && Draft::new(&self.draft.figure, &preset.values) != self.draft
        });
        if is_stale { "" } else { &self.session.note }
    }

    /// The name, with no extension, for files that are exported from this subject.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn stem(&self) -> String {
        let caption = self.caption();
        if names::check_new_name(&caption).is_ok() && !caption.contains('@') {
            caption
        } else {
            self.draft.figure.name.clone()
        }
    }
}
