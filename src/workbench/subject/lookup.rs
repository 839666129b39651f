//! Decides which figure or session a name means, and finds its file.

use std::path::{Path, PathBuf};

use super::LoadedSubject;
use crate::diagnostic::{Diagnostic, Fallible, Place, Severity, suggestion};
use crate::draft::{Draft, FrozenFiles, SourcePath, built_in};
use crate::limits;
use crate::session::{CarriedFiles, Session};
use crate::text::TextFile;
use crate::workbench::{WorkbenchFolder, is_plain_name, names};

/// The error for an unknown name lists at most this many that exist.
const MOST_NAMES_LISTED: usize = 40;

/// A session's text, and its path unless it is built in.
type FoundSession = (TextFile, Option<PathBuf>);

/// Who gave a name, and so which files it may lead to.
#[derive(Clone, Copy, PartialEq)]
enum NamedBy {
    /// A user may name any file, relative to the current directory.
    User,
    /// A session may come from anyone, so it may name only RON files in the workbench folder.
    Session,
}

impl WorkbenchFolder {
    /// Loads what a user means by a name or a path. The user's own figure comes first, then their
    /// own session, and only then a built-in figure or session.
    pub fn subject(&self, written: &str) -> Fallible<LoadedSubject> {
        let local = self.session_in_current_folder(written);
        self.find_subject(local.as_deref().unwrap_or(written), NamedBy::User)
    }

    /// Whether [`Self::subject`] takes `written` for a figure.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn means_figure(&self, written: &str) -> bool {
        self.session_in_current_folder(written).is_none()
            && self.is_figure_rather_than_session(written)
    }

    pub(in crate::workbench) fn is_figure_rather_than_session(&self, name: &str) -> bool {
        self.names_in("knobs").contains(name)
            || (is_built_in("knobs", name) && !self.session_path(name).is_file())
    }

    /// Returns `written` with `.ron` after its name, if that name is built in and also belongs to a
    /// session in the current directory. A game's own RON file of that name does not count.
    fn session_in_current_folder(&self, written: &str) -> Option<String> {
        let (name, take) = names::session_take_splits(written).find(|(name, _)| {
            (is_built_in("knobs", name) || is_built_in("sessions", name))
                && !self.knob_path(name).exists()
                && !self.session_path(name).exists()
        })?;
        let file = TextFile::read(format!("{name}.ron").as_ref(), limits::SESSION_BYTES).ok()?;
        let take = take.map(|take| format!("@{take}")).unwrap_or_default();
        file.text.contains("figure:").then(|| format!("{name}.ron{take}"))
    }

    /// Warns if a new session at `path` would hide a built-in figure or session of the same name.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn hiding_warning(&self, path: &Path) -> Option<Diagnostic> {
        let name = path.file_name()?.to_str()?.strip_suffix(".ron")?;
        let is_hidden = |folder: &&str| {
            built_in::names_in(folder).any(|other| other.eq_ignore_ascii_case(name))
        };
        let folder = ["knobs", "sessions"].into_iter().find(is_hidden)?;
        let kind = if folder == "knobs" { "figure" } else { "session" };
        (!path.exists() && !self.knob_path(name).exists()).then(|| {
            Place::from_path(path).warning(format!(
                "A built-in {kind} is called {name}. If your session has that name too, asking for \
                 {name} opens yours and no longer the built-in one."
            ))
        })
    }

    fn find_subject(&self, written: &str, named_by: NamedBy) -> Fallible<LoadedSubject> {
        let is_carried = self.carried_session(written, named_by).is_some();
        if !is_carried && self.is_figure_rather_than_session(written) {
            return self.figure_subject(written);
        }
        self.find_session_subject(written, named_by)
    }

    /// Loads the figure of this name at its defaults, even if a session has the name too.
    pub fn figure_subject(&self, name: &str) -> Fallible<LoadedSubject> {
        let figure = self.without_carried().figure(name)?;
        let subject = LoadedSubject::from_draft(name, Draft::new(&figure, &[].into()));
        Ok(LoadedSubject { warnings: figure.file_warnings().collect(), ..subject })
    }

    /// Returns a shared session's own copy of another session that it names.
    fn carried_session(&self, name: &str, named_by: NamedBy) -> Option<LoadedSubject> {
        let carried = self.carried.as_ref().filter(|_| named_by == NamedBy::Session)?;
        let found = carried.sessions.iter().find(|session| session.name == name)?;
        let figure = &found.draft.figure;
        let session = Session {
            wears: figure.outfit.added.clone(),
            shapes: found.draft.added_shapes(),
            values: found.draft.values(),
            carried: Some(CarriedFiles::for_figure(FrozenFiles::from_draft(&found.draft))),
            ..Session::for_figure(&figure.name)
        };
        Some(LoadedSubject { session, ..LoadedSubject::from_draft(name, found.draft.clone()) })
    }

    /// Loads the other sessions of a meadow's herds, with a warning for each that cannot be loaded.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn load_company(&self, names: &[String]) -> (Vec<LoadedSubject>, Vec<Diagnostic>) {
        let (mut subjects, mut warnings) = (Vec::new(), Vec::new());
        for name in names {
            match self.find_subject(name, NamedBy::Session) {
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

    /// Loads a session that another session names, as in its line-up.
    pub fn linked_session(&self, written: &str) -> Fallible<LoadedSubject> {
        self.find_session_subject(written, NamedBy::Session)
    }

    /// Loads a session that a user names, even if a figure has the same name.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn session(&self, written: &str) -> Fallible<LoadedSubject> {
        self.find_session_subject(written, NamedBy::User)
    }

    fn find_session_subject(&self, written: &str, named_by: NamedBy) -> Fallible<LoadedSubject> {
        if let Some(carried) = self.carried_session(written, named_by) {
            return Ok(carried);
        }
        for (name, take) in names::session_take_splits(written) {
            let Some((text, path)) = self.read_session_text(name, named_by)? else { continue };
            return match path.as_deref().and_then(|path| self.figure_of_knob_file(path)) {
                Some(figure) => self.figure_subject(&figure),
                None => {
                    Ok(LoadedSubject { label: written.into(), ..self.open(&text, path, take)? })
                }
            };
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
            let is_part = |name| self.figure(name).is_ok_and(|it| it.settings.worn.is_some());
            let figures = self.figure_names();
            let whole = figures.iter().map(String::as_str).filter(|&name| !is_part(name));
            let sessions = names.difference(&figures).map(String::as_str);
            let listed = Vec::from_iter(whole.chain(sessions).take(MOST_NAMES_LISTED));
            hint = format!(" There are, among others: {}.", listed.join(", "));
        }
        Err(Diagnostic::error(format!(
            "`{written}` is no figure or session, in {} or built in, and no session file.{hint}",
            self.root.display()
        )))
    }

    /// The name of the figure whose knob file is at `path`, if there is one.
    fn figure_of_knob_file(&self, path: &Path) -> Option<String> {
        let name = path.file_stem()?.to_str()?;
        same_file::is_same_file(path, self.knob_path(name)).ok()?.then(|| name.into())
    }

    /// Reads the workbench's session called `name`, else the built-in one, else the file at that
    /// path.
    fn read_session_text(&self, name: &str, named_by: NamedBy) -> Fallible<Option<FoundSession>> {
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
}

fn is_built_in(folder: &str, name: &str) -> bool {
    built_in::names_in(folder).any(|other| other == name)
}
