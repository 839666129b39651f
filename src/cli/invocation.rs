//! What every command works with, and how it gets its subjects and writes its files.

use std::path::{Path, PathBuf};

use super::args::{Arguments, Assignment};
use super::output::{self, Output};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::render::Renderer;
use crate::session::Session;
use crate::workbench::{Subject, Workbench, save};

pub struct Invocation<'a> {
    pub arguments: &'a Arguments,
    pub renderer: Renderer,
    pub output: Output,
}

impl Invocation<'_> {
    pub fn workbench(&self, subject: Option<&str>) -> Workbench {
        Workbench::locate(self.arguments.folder.as_deref(), subject)
    }

    pub fn stored_subject(&mut self, written: &str) -> Fallible<Subject> {
        let mut subject = self.workbench(Some(written)).subject(written)?;
        self.output.warn(subject.warnings.drain(..));
        Ok(subject)
    }

    /// Applies every `--wear` and `--set`.
    pub fn turned(&mut self, mut subject: Subject) -> Fallible<Subject> {
        for wear in &self.arguments.wear {
            self.workbench(Some(&subject.label)).wear(&mut subject, wear).map_err(|error| {
                Diagnostic { message: format!("--wear {}: {}", wear.part, error.message), ..error }
            })?;
        }
        for Assignment { name, typed } in &self.arguments.set {
            subject.set(name, typed).map_err(|error| Diagnostic {
                message: format!("--set {name}={typed}: {}", error.message),
                ..error
            })?;
        }
        self.output.warn(subject.warnings.drain(..));
        Ok(subject)
    }

    pub fn subject(&mut self, written: &str) -> Fallible<Subject> {
        self.stored_subject(written).and_then(|stored| self.turned(stored))
    }

    pub fn write(&mut self, path: &Path, bytes: Vec<u8>) -> Fallible<()> {
        self.write_all(&[(path.into(), bytes)])
    }

    pub fn write_session(&mut self, path: &Path, session: &Session) -> Fallible<()> {
        let text = || path.is_file().then(|| std::fs::read(path).ok());
        let old = text();
        save::write_session(path, session)?;
        self.output.wrote(path);
        if old.is_some() && old != text() {
            output::tell("It replaced an earlier session, which is kept beside it as a .bak file.");
        }
        Ok(())
    }

    /// The first file is the main one.
    pub fn write_all(&mut self, files: &[(PathBuf, Vec<u8>)]) -> Fallible<()> {
        save::write_export(files)?;
        files.iter().rev().for_each(|(path, _)| self.output.wrote(path));
        Ok(())
    }
}
