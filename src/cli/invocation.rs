//! What every command works with, and how it gets its subjects and writes its files.

use std::path::{Path, PathBuf};

use super::args::{Arguments, Assignment};
use super::output::{self, Output};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::render::Renderer;
use crate::session::Session;
use crate::workbench::{Purpose, Subject, Workbench, WriteReport};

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
        let workbench = self.workbench(None);
        let hiding = workbench.hiding_warning(path).filter(|_| is_found_by_name(&workbench, path));
        let (_, report) = workbench.write_session(path, session, Purpose::CommandSave)?;
        self.output.wrote(path);
        self.output.warn(hiding);
        self.tell_of(report);
        Ok(())
    }

    /// The first file is the main one.
    pub fn write_all(&mut self, files: &[(PathBuf, Vec<u8>)]) -> Fallible<()> {
        let report = self.workbench(None).write_export(files)?;
        files.iter().rev().for_each(|(path, _)| self.output.wrote(path));
        self.tell_of(report);
        Ok(())
    }

    fn tell_of(&mut self, report: WriteReport) {
        report.notes.iter().for_each(output::tell);
        self.output.warn(report.warnings);
    }
}

/// Whether a command that is run here would find the session at `path` by its bare name.
fn is_found_by_name(workbench: &Workbench, path: &Path) -> bool {
    let absolute = |path: &Path| std::path::absolute(path).ok();
    let folder = absolute(path).map(|path| path.with_file_name(""));
    [&workbench.root().join("sessions"), Path::new(".")].map(absolute).contains(&folder)
}
