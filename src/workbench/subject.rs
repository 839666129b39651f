//! What a command is pointed at: a figure, a session, or one take of a session.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Workbench, is_plain_name, names};
use crate::diagnostic::{Diagnostic, Fallible, Place, Severity, suggestion};
use crate::draft::{Asker, Draft, Figure, FrozenFiles, SourcePath, built_in};
use crate::knob::file::KnobFile;
use crate::knob::wearing::Wear;
use crate::limits;
use crate::session::{Carried, Opened, Session};
use crate::text::TextFile;

const MOST_NAMES_LISTED: usize = 40;

#[derive(Clone)]
pub struct Subject {
    /// As the user named it.
    pub label: String,
    pub session: Session,
    pub draft: Draft,
    /// Where the session came from, unless it is built in or a bare figure.
    pub file: Option<SessionFile>,
    pub warnings: Vec<Diagnostic>,
}

/// A session's file as it was last read or written, to tell whether someone else has changed it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SessionFile {
    pub path: PathBuf,
    fingerprint: u64,
}

impl SessionFile {
    pub fn new(path: &Path, text: &str) -> Self {
        let fingerprint = BuildHasherDefault::<DefaultHasher>::default().hash_one(text);
        Self { path: std::path::absolute(path).unwrap_or_else(|_| path.into()), fingerprint }
    }

    pub fn read(&self) -> Fallible<Session> {
        Ok(Session::parse(&TextFile::read(&self.path, limits::SESSION_BYTES)?)?.session)
    }

    pub fn encoding_warning(&self) -> Option<Diagnostic> {
        TextFile::read(&self.path, limits::SESSION_BYTES).ok()?.encoding_warning()
    }

    pub fn changed_on_disk(&self) -> bool {
        let now = TextFile::read(&self.path, limits::SESSION_BYTES);
        now.is_ok_and(|now| Self::new(&self.path, &now.text) != *self)
    }
}

/// Its text, and its path unless it is built in.
type FoundSession = (TextFile, Option<PathBuf>);

/// Who gave a name, and so which files it may lead to.
#[derive(Clone, Copy, PartialEq)]
enum NamedBy {
    /// Any file, from the current directory.
    User,
    /// A session may come from anyone: only the RON files in the workbench folder.
    Session,
}

impl Workbench {
    /// What a user means by a name or a path. Her own figure comes first, then her own session, and
    /// only then a built-in figure or session.
    pub fn subject(&self, written: &str) -> Fallible<Subject> {
        let loose = self.loose_session(written);
        self.subject_named(loose.as_deref().unwrap_or(written), NamedBy::User)
    }

    /// Whether [`Self::subject`] takes `written` for a figure.
    pub fn means_figure(&self, written: &str) -> bool {
        self.loose_session(written).is_none() && self.is_figure_rather_than_session(written)
    }

    fn is_figure_rather_than_session(&self, name: &str) -> bool {
        self.names_in("knobs").contains(name)
            || (self.is_built_in("knobs", name) && !self.session_path(name).is_file())
    }

    fn is_built_in(&self, room: &str, name: &str) -> bool {
        built_in::names_in(room).any(|other| other == name)
    }

    /// `written` with `.ron` after its name, if it is a built-in name and also that of a session in the
    /// current directory. A game's own RON file of that name does not count.
    fn loose_session(&self, written: &str) -> Option<String> {
        let (name, take) = names::readings(written).find(|(name, _)| {
            (self.is_built_in("knobs", name) || self.is_built_in("sessions", name))
                && !self.knob_path(name).exists()
                && !self.session_path(name).exists()
        })?;
        let file = TextFile::read(format!("{name}.ron").as_ref(), limits::SESSION_BYTES).ok()?;
        let take = take.map(|take| format!("@{take}")).unwrap_or_default();
        file.text.contains("figure:").then(|| format!("{name}.ron{take}"))
    }

    /// What a new session at `path` would hide, as a warning.
    pub fn hiding_warning(&self, path: &Path) -> Option<Diagnostic> {
        let name = path.file_name()?.to_str()?.strip_suffix(".ron")?;
        let is_hidden =
            |room: &&str| built_in::names_in(room).any(|other| other.eq_ignore_ascii_case(name));
        let room = ["knobs", "sessions"].into_iter().find(is_hidden)?;
        let kind = if room == "knobs" { "figure" } else { "session" };
        (!path.exists() && !self.knob_path(name).exists()).then(|| {
            Place::of_path(path).warning(format!(
                "A built-in {kind} is called {name}. If your session has that name too, asking for \
                 {name} opens yours and no longer the built-in one."
            ))
        })
    }

    fn subject_named(&self, written: &str, named_by: NamedBy) -> Fallible<Subject> {
        if self.carried_session(written, named_by).is_none()
            && self.is_figure_rather_than_session(written)
        {
            return self.figure_subject(written);
        }
        self.session_named(written, named_by)
    }

    /// The figure of this name at its defaults, even if a session has the name too.
    pub fn figure_subject(&self, name: &str) -> Fallible<Subject> {
        let figure = self.without_carried().figure(name)?;
        let subject = Subject::of_draft(name, Draft::new(&figure, &[].into()));
        Ok(Subject { warnings: figure.encoding_warnings().collect(), ..subject })
    }

    /// The copy that a shared session carries of another session which it names.
    fn carried_session(&self, name: &str, named_by: NamedBy) -> Option<Subject> {
        let carried = self.carried.as_ref().filter(|_| named_by == NamedBy::Session)?;
        let found = carried.sessions.iter().find(|session| session.name == name)?;
        let figure = &found.draft.figure;
        let own = Carried { figure: FrozenFiles::of_figure(figure), ..Carried::default() };
        let session = Session {
            wears: figure.outfit.added.clone(),
            values: found.draft.values(),
            carried: Some(Arc::new(own)),
            ..Session::of_figure(&figure.name)
        };
        Some(Subject { session, ..Subject::of_draft(name, found.draft.clone()) })
    }

    /// The sessions that stand with one in the meadow, and a warning for each that cannot.
    pub fn company(&self, names: &[String]) -> (Vec<Subject>, Vec<Diagnostic>) {
        let (mut subjects, mut warnings) = (Vec::new(), Vec::new());
        for name in names {
            match self.subject_named(name, NamedBy::Session) {
                Ok(subject) => subjects.push(subject),
                Err(error) => warnings.push(Diagnostic {
                    severity: Severity::Warning,
                    message: format!("`{name}` is left out of the herd. {}", error.message),
                    ..error
                }),
            }
        }
        (subjects, warnings)
    }

    /// A session that another one names.
    pub fn fellow_session(&self, written: &str) -> Fallible<Subject> {
        self.session_named(written, NamedBy::Session)
    }

    /// As [`Self::subject`], but a figure of the same name does not count.
    pub fn session(&self, written: &str) -> Fallible<Subject> {
        self.session_named(written, NamedBy::User)
    }

    fn session_named(&self, written: &str, named_by: NamedBy) -> Fallible<Subject> {
        if let Some(carried) = self.carried_session(written, named_by) {
            return Ok(carried);
        }
        for (name, take) in names::readings(written) {
            if let Some((text, path)) = self.find_session(name, named_by)? {
                if let Some(figure) = path.as_deref().and_then(|path| self.figure_in(path)) {
                    return self.figure_subject(&figure);
                }
                return Ok(Subject { label: written.into(), ..self.open(&text, path, take)? });
            }
        }
        if named_by == NamedBy::Session && SourcePath::new(written).is_err() {
            return Err(Diagnostic::error(format!(
                "A session cannot name a file outside the workbench folder. Copy that session into {}, and choose it by its name.",
                self.root.join("sessions").display()
            )));
        }
        let names = &self.figure_names() | &self.session_names();
        let mut hint = suggestion(written, names.iter().map(String::as_str));
        if hint.is_empty() {
            let is_no_part =
                |name: &&str| !self.figure(name).is_ok_and(|it| it.settings.worn.is_some());
            let listed: Vec<&str> = names
                .iter()
                .map(String::as_str)
                .filter(is_no_part)
                .take(MOST_NAMES_LISTED)
                .collect();
            hint = format!(" There are, among others: {}.", listed.join(", "));
        }
        Err(Diagnostic::error(format!(
            "`{written}` is no figure or session, in {} or built in, and no session file.{hint}",
            self.root.display()
        )))
    }

    /// The name of the figure whose knob file this is.
    fn figure_in(&self, path: &Path) -> Option<String> {
        let name = path.file_stem()?.to_str()?;
        same_file::is_same_file(path, self.knob_path(name)).ok()?.then(|| name.into())
    }

    /// The session called `name`, else the file at that path.
    fn find_session(&self, name: &str, named_by: NamedBy) -> Fallible<Option<FoundSession>> {
        let read =
            |path: PathBuf| Ok(Some((TextFile::read(&path, limits::SESSION_BYTES)?, Some(path))));
        if is_plain_name(name) && self.session_path(name).exists() {
            read(self.session_path(name))
        } else if let Some(text) = built_in::text(&format!("sessions/{name}.ron")) {
            Ok(Some((text, None)))
        } else {
            let allowed = |written: String| match named_by {
                NamedBy::User => Some(PathBuf::from(written)),
                NamedBy::Session => {
                    let inside = SourcePath::new(&written).ok()?.to_string();
                    let is_safe = inside.ends_with(".ron") && names::is_taken_literally(&inside);
                    is_safe.then(|| self.root.join(inside))
                }
            };
            let paths = [name.into(), format!("{name}.ron"), format!("sessions/{name}.ron")];
            paths.into_iter().filter_map(allowed).find(|path| path.exists()).map_or(Ok(None), read)
        }
    }

    pub fn open(
        &self,
        text: &TextFile,
        path: Option<PathBuf>,
        take: Option<&str>,
    ) -> Fallible<Subject> {
        let Opened { mut session, figure_place, mut entries } = Session::parse(text).map_err(|error| {
            let advice = "This is a knob file, not a session. Put it in the workbench's `knobs` folder, \
                          and ask for the figure by its name.";
            let is_knob_file = KnobFile::parse(text).is_ok_and(|file| !file.sources.is_empty() || file.extends.is_some());
            if is_knob_file { text.whole().error(advice) } else { error }
        })?;
        let about_photo =
            session.settings.reference.as_ref().and_then(|photo| photo.warning.clone());
        let mut warnings = Vec::from_iter(about_photo.map(|warning| warning.or_at(&text.whole())));
        warnings.extend(text.encoding_warning());
        let draft = if let Some(name) = take {
            let draft =
                session.take(name).map_err(|error| error.or_at(&text.whole()))?.draft.clone();
            session.figure.clone_from(&draft.figure.name);
            session.wears.clone_from(&draft.figure.outfit.added);
            session.values = draft.values();
            if let Some(carried) = &mut session.carried {
                Arc::make_mut(carried).figure = FrozenFiles::of_figure(&draft.figure);
            }
            draft
        } else {
            warnings.extend(self.stand_in_warning(&session).map(|it| it.or_at(&figure_place)));
            let figure = self.for_session(&session).dressed(&session.figure, &session.wears);
            let figure = figure.map_err(|error| error.or_at(&figure_place))?;
            warnings.extend(figure.encoding_warnings());
            warnings.extend(figure.outfit.warnings().map(|warning| warning.or_at(&text.whole())));
            // The knobs of a part that is left off need no warnings of their own.
            let is_whole = figure.outfit.refused.is_empty();
            entries.retain(|entry| {
                is_whole || crate::knob::name::QualifiedName::parse(&entry.name).part.is_none()
            });
            warnings.extend(figure.warnings_for(&entries));
            Draft::new(&figure, &session.values)
        };
        let file = path.map(|path| SessionFile::new(&path, &text.text));
        Ok(Subject { label: text.label.clone(), session, draft, file, warnings })
    }

    /// Puts one more part on a subject, which must then have it.
    pub fn wear(&self, subject: &mut Subject, wear: &Wear) -> Fallible<()> {
        let known = subject.draft.figure.outfit.refused.len();
        subject.session.wears.push(wear.clone());
        let files = self.for_figure(&subject.draft.figure);
        let mut figure =
            Figure::load_wearing(&subject.session.figure, &subject.session.wears, &files)?;
        subject.warnings.extend(figure.encoding_warnings());
        if let Some((_, error)) = figure.outfit.refused.get(known) {
            return Err(error.clone());
        }
        let last = Some(subject.session.wears.len() - 1);
        for piece in figure.outfit.pieces.iter_mut().skip_while(|piece| piece.added != last) {
            piece.asker = Asker::Caller;
        }
        subject.draft = Draft::new(&figure.into(), &subject.session.values);
        Ok(())
    }
}

impl Subject {
    pub fn of_draft(label: &str, draft: Draft) -> Self {
        let session = Session::of_figure(&draft.figure.name);
        Self { label: label.into(), session, draft, file: None, warnings: Vec::new() }
    }

    /// Turns the knob that a user calls `name` to what they typed.
    pub fn set(&mut self, name: &str, typed: &str) -> Fallible<()> {
        let figure = self.draft.figure.clone();
        let (knob, value) = figure.parse_typed(name, typed)?;
        self.warnings.extend(knob.range_notice(&value).map(Diagnostic::warning));
        figure.set(&mut self.session.values, &knob.name, Some(value));
        self.draft = Draft::new(&figure, &self.session.values);
        Ok(())
    }

    /// The label without a path's folders and extension, for a caption. A take's name is whole.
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

    /// The session's note, unless it came with a built-in session from which the knobs have been
    /// turned away: that tells of another figure.
    pub fn fitting_note(&self) -> &str {
        let stored = |name: String| built_in::text(&format!("sessions/{name}.ron"));
        let mut presets = built_in::names_in("sessions")
            .filter_map(|name| Some(Session::parse(&stored(name)?).ok()?.session));
        let is_outgrown = presets.any(|preset| {
            preset.note == self.session.note
                && Draft::new(&self.draft.figure, &preset.values) != self.draft
        });
        if is_outgrown { "" } else { &self.session.note }
    }

    /// What to call files that are made from it.
    pub fn stem(&self) -> String {
        let caption = self.caption();
        if names::check_new_name(&caption).is_ok() && !caption.contains('@') {
            caption
        } else {
            self.draft.figure.name.clone()
        }
    }
}
