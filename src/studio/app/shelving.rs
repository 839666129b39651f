//! Carries out the shelf's commands on the workbench's sessions: duplicate, rename and trash.

use std::collections::BTreeSet;
use std::path::Path;

use super::state::Studio;
use crate::diagnostic::{Diagnostic, Fallible, Place};
use crate::limits;
use crate::session::{ParsedSession, Session, unused_name};
use crate::studio::model::is_same_place;
use crate::text::TextFile;
use crate::workbench::{SessionFile, WritePurpose, check_new_name, save};

/// Whether `name` is one of `names`, ignoring case, as the file systems of Macs and Windows do.
pub fn is_among(names: &BTreeSet<String>, name: &str) -> bool {
    names.iter().any(|other| other.to_lowercase() == name.to_lowercase())
}

impl Studio {
    pub(super) fn duplicate(&mut self, name: &str) -> Fallible<()> {
        let workbench = &self.document.workbench;
        let names = workbench.session_names();
        let copy = unused_name(&format!("{name}-copy"), "-", |name| is_among(&names, name));
        let session = workbench.session(name)?.session;
        workbench.write_session(&workbench.session_path(&copy), &session, WritePurpose::SaveAs)?;
        self.pages.shelf.invalidate();
        Ok(())
    }

    /// Renames a session's file, and updates every session that refers to it.
    pub(super) fn rename(&mut self, old: &str, new: &str) -> Fallible<()> {
        let [from, to] = [old, new].map(|name| self.document.workbench.session_path(name));
        // If only the case changes, the new path may lead to this very file, which does not make it
        // taken. Some drives give each spelling its own file number, so only the folder's listing
        // can tell.
        let is_own_name = old.to_lowercase() == new.to_lowercase()
            && !self.document.workbench.names_in("sessions").contains(new);
        let is_taken = to.symlink_metadata().is_ok() && !is_own_name;
        check_new_name(new)?;
        if is_taken {
            return Err(Diagnostic::error(format!("`{new}` is taken. Choose another name.")));
        }
        let text = TextFile::read(&from, limits::SESSION_BYTES)?.text;
        let is_open = self.document.is_own_file(&from);
        std::fs::rename(&from, &to).map_err(|cause| {
            Place::from_path(&from).error(format!("It cannot be renamed: {cause}."))
        })?;
        if is_open {
            self.document.moved_to(SessionFile::new(&to, &text));
        }
        self.document.follow_rename(old, new);
        self.pages.shelf.invalidate();
        for name in self.document.workbench.names_in("sessions") {
            let path = self.document.workbench.session_path(&name);
            let failure = self.follow_rename_in(&path, old, new).err();
            self.panels.notices.report(failure);
        }
        Ok(())
    }

    /// Rewrites the session at `path` if it refers to the renamed one. Unreadable files are
    /// skipped.
    fn follow_rename_in(&mut self, path: &Path, old: &str, new: &str) -> Fallible<()> {
        let text = TextFile::read(path, limits::SESSION_BYTES);
        let Ok(ParsedSession { mut session, .. }) = text.and_then(|text| Session::parse(&text))
        else {
            return Ok(());
        };
        if session.follow_rename(old, new) {
            let is_open = self.document.is_own_file(path);
            let (file, report) =
                self.document.workbench.write_session(path, &session, WritePurpose::Revision)?;
            if is_open {
                self.document.moved_to(file);
            }
            let message = format!("The sessions that used “{old}” now use “{new}”.");
            self.panels.notices.report_written(message, report);
        }
        Ok(())
    }

    pub(super) fn trash(&mut self, name: &str) -> Fallible<()> {
        let path = self.document.workbench.session_path(name);
        let is_open = self.document.file().is_some_and(|file| is_same_place(&file.path, &path));
        save::trash(&path)?;
        if is_open {
            self.document.lose_file();
        }
        self.pages.shelf.invalidate();
        self.panels.notices.set_status(format!("“{name}” is in the trash."));
        Ok(())
    }
}
