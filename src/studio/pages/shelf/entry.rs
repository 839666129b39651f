//! What is on the shelf, in the order in which it is shown.

use std::cmp::Reverse;
use std::time::SystemTime;

use crate::diagnostic::Fallible;
use crate::draft::Draft;
use crate::studio::model::{Orphan, Recovery};
use crate::workbench::{LoadedSubject, WorkbenchFolder};

#[derive(Clone, Copy, PartialEq)]
pub enum ShelfSection {
    Unsaved,
    Own,
    BuiltIn,
}

pub struct ShelfEntry {
    pub name: String,
    pub section: ShelfSection,
    pub written: Option<SystemTime>,
    /// The autosave, if this is unsaved work.
    pub unsaved: Option<Box<Orphan>>,
    /// The figure's names and the note in lower case, once a search has needed them.
    pub searched_text: Option<String>,
}

impl ShelfSection {
    pub const ALL: [Self; 3] = [Self::Unsaved, Self::Own, Self::BuiltIn];

    pub fn heading(self) -> &'static str {
        match self {
            Self::Unsaved => "Unsaved work",
            Self::Own => "Your sessions",
            Self::BuiltIn => "Examples",
        }
    }
}

impl ShelfEntry {
    /// Lists unsaved work and then the user's sessions, each newest first, and then the built-in
    /// ones by name. No session is read for this.
    pub fn all(workbench: &WorkbenchFolder, recovery: &Recovery) -> Vec<Self> {
        let unsaved = recovery.orphans().into_iter().map(|orphan| Self {
            name: orphan.unsaved.name.as_ref().unwrap_or(&orphan.unsaved.session.figure).clone(),
            section: ShelfSection::Unsaved,
            written: Some(orphan.written),
            unsaved: Some(orphan.into()),
            searched_text: None,
        });
        let own = workbench.names_in("sessions");
        let session = |name: String| Self {
            section: if own.contains(&name) { ShelfSection::Own } else { ShelfSection::BuiltIn },
            written: workbench.session_path(&name).metadata().and_then(|file| file.modified()).ok(),
            name,
            unsaved: None,
            searched_text: None,
        };
        let mut sessions = Vec::from_iter(workbench.session_names().into_iter().map(session));
        sessions
            .sort_by_key(|entry| (entry.section == ShelfSection::BuiltIn, Reverse(entry.written)));
        unsaved.chain(sessions).collect()
    }

    pub fn read(&self, workbench: &WorkbenchFolder) -> Fallible<LoadedSubject> {
        let Some(orphan) = &self.unsaved else { return workbench.session(&self.name) };
        let session = orphan.unsaved.session.clone();
        let figure = workbench.figure_of(&session)?;
        let draft = Draft::new(&figure, &session.values);
        Ok(LoadedSubject { session, ..LoadedSubject::from_draft("", draft) })
    }

    /// Reads the text that a search looks in. An entry that cannot be read is found by its name
    /// alone, and its card shows the error.
    pub fn read_for_search(&mut self, workbench: &WorkbenchFolder) {
        let text = self.read(workbench).map(|LoadedSubject { session, draft, .. }| {
            format!("{} {} {}", session.figure, draft.figure.title, session.note).to_lowercase()
        });
        self.searched_text = Some(text.unwrap_or_default());
    }

    /// Returns whether each word of `search`, in lower case, is in the name, figure or note.
    pub fn matches(&self, search: &str) -> bool {
        let (name, text) = (self.name.to_lowercase(), self.searched_text.as_deref().unwrap_or(""));
        search.split_whitespace().all(|word| name.contains(word) || text.contains(word))
    }

    /// Returns when the file was written, as in "3 days ago".
    pub fn age(&self) -> Option<String> {
        const DAY: u64 = 24 * 60;
        const UNITS: [(&str, u64); 6] = [
            ("year", 365 * DAY),
            ("month", 30 * DAY),
            ("week", 7 * DAY),
            ("day", DAY),
            ("hour", 60),
            ("minute", 1),
        ];
        let minutes = self.written?.elapsed().unwrap_or_default().as_secs() / 60;
        Some(match UNITS.into_iter().find(|(_, length)| minutes >= *length) {
            None => "just now".into(),
            Some((unit, length)) if minutes < 2 * length => format!("1 {unit} ago"),
            Some((unit, length)) => format!("{} {unit}s ago", minutes / length),
        })
    }
}
