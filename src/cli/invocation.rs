//! One run of a command: how it loads its subjects, and how it writes its files.

use std::path::{Path, PathBuf};

use super::args::{Arguments, Assignment, SharedFlag, unused_warnings};
use super::output::{self, Output};
use super::progress::with_progress;
use crate::diagnostic::{Diagnostic, Fallible, Place};
use crate::export::{self, ExportRequest};
use crate::limits;
use crate::render::Renderer;
use crate::session::Session;
use crate::view::Backdrop;
use crate::workbench::{LoadedSubject, WorkbenchFolder, WritePurpose, WriteReport};

pub struct Invocation<'a> {
    pub arguments: &'a Arguments,
    pub renderer: &'a mut Renderer,
    pub output: Output,
}

impl Invocation<'_> {
    /// Returns the folder of `-C`, or else the nearest to the subject or to the current directory.
    pub fn workbench(&self, subject: Option<&str>) -> WorkbenchFolder {
        WorkbenchFolder::locate(self.arguments.folder.as_deref(), subject)
    }

    /// Loads a subject as it is stored, without `--wear` and `--set`, and stands it in its game.
    pub fn stored_subject(&mut self, name: &str) -> Fallible<LoadedSubject> {
        let (workbench, Arguments { game, backdrop, vision, .. }) =
            (self.workbench(Some(name)), self.arguments);
        let mut subject = workbench.subject(name)?;
        if let Some(game) = game {
            workbench.choose_game(&mut subject, game)?;
        }
        let board = &mut subject.session.settings.board;
        board.vision = vision.unwrap_or(board.vision);
        if backdrop.len() > limits::BACKDROPS {
            let most = limits::BACKDROPS;
            return Err(Diagnostic::error(format!("--backdrop may be given {most} times.")));
        } else if !backdrop.is_empty() {
            board.backdrops =
                backdrop.iter().map(|path| Backdrop::read(path)).collect::<Fallible<_>>()?;
        }
        self.output.warn(subject.warnings.drain(..));
        Ok(subject)
    }

    /// Warns of `--backdrop` and `--vision` if they are given, but not `used` in making `product`.
    pub fn warn_of_unused_staging(&mut self, used: &[SharedFlag], product: &str) {
        let Arguments { backdrop, vision, .. } = self.arguments;
        let given =
            [backdrop.first().map(|_| SharedFlag::Backdrop), vision.map(|_| SharedFlag::Vision)];
        self.output.warn(unused_warnings(given.into_iter().flatten().collect(), used, product));
    }

    /// Applies every `--wear` and `--set`.
    pub fn with_overrides(&mut self, mut subject: LoadedSubject) -> Fallible<LoadedSubject> {
        for wear in &self.arguments.wear {
            let worn = self.workbench(Some(&subject.label)).wear(&mut subject, wear);
            worn.map_err(blame_flag(format!("--wear {}", wear.part)))?;
        }
        for Assignment { name, typed } in &self.arguments.set {
            subject.set(name, typed).map_err(blame_flag(format!("--set {name}={typed}")))?;
        }
        self.output.warn(subject.warnings.drain(..));
        Ok(subject)
    }

    /// Loads a subject, and applies every `--wear` and `--set`.
    pub fn subject(&mut self, name: &str) -> Fallible<LoadedSubject> {
        self.stored_subject(name).and_then(|stored| self.with_overrides(stored))
    }

    pub fn subjects(&mut self, names: &[String]) -> Fallible<Vec<LoadedSubject>> {
        names.iter().map(|name| self.subject(name)).collect()
    }

    /// Carries out an export, reports its warnings and writes its files. Returns its facts.
    pub fn export<R: ExportRequest>(&mut self, request: R, path: &Path) -> Fallible<R::Facts> {
        self.output.stop_if_strict()?;
        let doing = format!("Making {}", path.display());
        let made = with_progress(&doing, |progress| {
            export::run(&request, Some(path), self.renderer, progress)
        })?;
        self.output.warn(made.warnings);
        self.write_all(&made.files).map(|()| made.facts)
    }

    pub fn write(&mut self, path: &Path, bytes: Vec<u8>) -> Fallible<()> {
        self.write_all(&[(path.into(), bytes)])
    }

    pub fn write_session(&mut self, path: &Path, session: &Session) -> Fallible<()> {
        let workbench = self.workbench(None);
        let hiding = workbench.hiding_warning(path).filter(|_| is_found_by_name(&workbench, path));
        self.output.warn(hiding);
        self.check_strictly([path])?;
        let (_, report) = workbench.write_session(path, session, WritePurpose::CommandSave)?;
        self.output.wrote(path);
        self.show_report(report);
        Ok(())
    }

    /// Writes all of the files or none. The first is the main one, which the JSON names as `file`.
    fn write_all(&mut self, files: &[(PathBuf, Vec<u8>)]) -> Fallible<()> {
        let is_new = |(path, bytes): &&(PathBuf, Vec<u8>)| {
            !self.arguments.strict || std::fs::read(path).ok().as_ref() != Some(bytes)
        };
        self.check_strictly(Vec::from_iter(files.iter().filter(is_new).map(|it| &*it.0)))?;
        let report = self.workbench(None).write_export(files)?;
        files.iter().rev().for_each(|(path, _)| self.output.wrote(path));
        self.show_report(report);
        Ok(())
    }

    /// Under `--strict`, fails if there has been a warning, or if replacing one of these files would give one.
    fn check_strictly<'p>(&mut self, paths: impl IntoIterator<Item = &'p Path>) -> Fallible<()> {
        let (writer, is_strict) = (self.workbench(None).writer(), self.arguments.strict);
        let foreign = paths
            .into_iter()
            .filter(|path| is_strict && path.is_file() && !writer.is_own_output(path));
        self.output.warn(foreign.map(|path| {
            Place::from_path(path).warning("This file is not as a command of Maquette's left it.")
        }));
        self.output.stop_if_strict()
    }

    pub fn show_report(&mut self, report: WriteReport) {
        report.notes.iter().for_each(output::print_message);
        self.output.warn(report.warnings);
    }
}

/// Returns a function that starts an error's message with the flag that caused it.
pub fn blame_flag(flag: String) -> impl FnOnce(Diagnostic) -> Diagnostic {
    move |error| Diagnostic { message: format!("{flag}: {}", error.message), ..error }
}

/// Whether a command that is run here would find the session at `path` by its bare name.
fn is_found_by_name(workbench: &WorkbenchFolder, path: &Path) -> bool {
    let absolute = |path: &Path| std::path::absolute(path).ok();
    let folder = absolute(path).map(|path| path.with_file_name(""));
    [&workbench.root().join("sessions"), Path::new(".")].map(absolute).contains(&folder)
}
