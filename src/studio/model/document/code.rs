//! The files that the code pane shows, and what typing in them does to the document's figure.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Document;
use crate::diagnostic::{Diagnostic, Fallible, Logged, Place};
use crate::draft::{Figure, FigureFile, FileOrigin, SourcePath};
use crate::program::numbers::is_same_code;
use crate::studio::model::SelectedLiteral;
use crate::text::TextFile;
use crate::workbench::{NewKnob, WriteReport};
use crate::{lexer, limits};

/// A knob file or a source of the open figure.
#[derive(Clone, PartialEq)]
pub struct CodeFile {
    /// What the pane's menu calls it.
    pub title: String,
    /// The file as it is stored, without what has been typed.
    pub stored: FigureFile,
    /// Its name among the sources, unless it is a knob file.
    pub source: Option<SourcePath>,
    /// Where it lies, if it is the user's own and so can be edited.
    pub path: Option<PathBuf>,
}

impl Document {
    pub fn code_files(&self) -> &[CodeFile] {
        &self.code_files
    }

    pub fn code_file_at(&self, path: &Path) -> Option<&CodeFile> {
        self.code_files.iter().find(|file| file.path.as_deref() == Some(path))
    }

    /// Brings the figure up to date with what has been typed. If that cannot be loaded, the last figure stays.
    pub fn preview_code(&mut self) {
        let loaded = match self.code.is_empty() {
            true => self.disk_error.clone().map_or(Ok(self.on_disk.clone()), Err),
            false => {
                self.workbench.with_unsaved(self.code.texts()).figure_of(self.session()).map(Some)
            }
        };
        self.load_error = loaded.as_ref().err().cloned();
        let last = self.figure.clone().filter(|figure| figure.name == self.session().figure);
        let figure = loaded.unwrap_or(last.or(self.on_disk.clone()));
        if figure != self.figure {
            self.figure = figure;
        }
        self.code_files = self.list_code_files();
    }

    /// Records a file's typed text. If only its numbers or comments have changed, which needs no compile, the
    /// figure follows at once. Returns whether it did.
    pub fn type_code(&mut self, path: &Path, text: &str) -> bool {
        let Some(CodeFile { stored, source, .. }) = self.code_file_at(path).cloned() else {
            return true;
        };
        self.code.set(path, &stored.file.text, text);
        let Some((source, figure)) = source.zip(self.figure.as_mut()) else { return false };
        let is_same =
            figure.sources.get(&source).is_some_and(|old| is_still_same_code(&old.file.text, text));
        if is_same {
            let typed = self
                .code
                .text(path)
                .map(|text| TextFile::from_shared(&stored.file.label, text.clone()));
            Arc::make_mut(figure).set_source(&source, &typed.unwrap_or(stored.file));
        }
        is_same
    }

    /// Returns the figure's files. A knob file that keeps it from loading is among them, so that it can be mended.
    fn list_code_files(&self) -> Vec<CodeFile> {
        let read = |path: &Path| {
            let file =
                TextFile::read(path, limits::TEXT_BYTES).or_log("read a file for the code pane")?;
            Some(FigureFile { origin: FileOrigin::Folder, file })
        };
        let listed =
            |title: String, loaded: &FigureFile, source: Option<&SourcePath>, path: PathBuf| {
                let is_own = loaded.origin == FileOrigin::Folder
                    && Place::from_path(&path).file == loaded.file.label;
                let may_differ =
                    is_own && (self.code.text(&path).is_some() || self.load_error.is_some());
                let stored =
                    may_differ.then(|| read(&path)).flatten().unwrap_or_else(|| loaded.clone());
                CodeFile { title, stored, source: source.cloned(), path: is_own.then_some(path) }
            };
        let mut files = Vec::new();
        for (source, loaded) in self.figure.iter().flat_map(|figure| &figure.sources) {
            files.push(listed(
                source.to_string(),
                loaded,
                Some(source),
                self.workbench.source_path(source),
            ));
        }
        for (name, loaded) in self.figure.iter().flat_map(|figure| &figure.knob_files) {
            let is_own = loaded.origin == FileOrigin::Folder;
            let path = if is_own { self.workbench.knob_path(name) } else { PathBuf::new() };
            files.push(listed(format!("{name}.ron"), loaded, None, path));
        }
        let blamed = self
            .load_error
            .iter()
            .filter_map(|error| Path::new(&error.place.as_ref()?.file).file_stem()?.to_str());
        for name in self.load_error.iter().map(|_| self.session().figure.as_str()).chain(blamed) {
            let path = self.workbench.knob_path(name);
            let is_new =
                path.is_file() && files.iter().all(|file| file.path.as_ref() != Some(&path));
            let found = is_new.then(|| read(&path)).flatten();
            files.extend(found.map(|stored| listed(format!("{name}.ron"), &stored, None, path)));
        }
        // Text that was typed in a source stays in reach when the knob file stops listing that source.
        let is_listed = |old: &&CodeFile| files.iter().any(|file| file.path == old.path);
        let typed = self
            .code_files
            .iter()
            .filter(|old| old.path.as_ref().is_some_and(|path| self.code.text(path).is_some()));
        let left = Vec::from_iter(typed.filter(|old| !is_listed(old)).cloned());
        [files, left].concat()
    }

    /// Saves what has been typed in knob files, before Maquette makes an edit of its own to one.
    pub fn save_typed_knob_files(&mut self) -> Fallible<()> {
        self.preview_code();
        if self.load_error.is_some() && !self.code.is_empty() {
            return Err(Diagnostic::error(
                "Mend the error in the knob file first. Nothing has been written.",
            ));
        }
        let written =
            self.code.write(&self.workbench, |path| path.extension().is_some_and(|it| it == "ron"));
        self.reload();
        written.map(drop)
    }

    /// Lists a source in the knob file of the figure `name`, and makes the source if it is missing.
    pub fn add_source(&mut self, name: &str, source: &SourcePath) -> Fallible<WriteReport> {
        self.save_typed_knob_files()?;
        let written = self.workbench.add_source(name, source);
        self.reload();
        written
    }

    /// Turns the selected literal into a new knob, and saves that source's typed text too.
    /// Returns the place in the knob file that it changed.
    pub fn make_knob(
        &mut self,
        name: &str,
        selected: &SelectedLiteral,
    ) -> Fallible<(Place, WriteReport)> {
        let SelectedLiteral { source, text, literal } = selected;
        self.save_typed_knob_files()?;
        let path = self.workbench.source_path(source);
        let is_as_shown = |figure: &&Arc<Figure>| {
            figure.sources.get(source).map(|own| &own.file.text).is_some_and(|on_disk| {
                self.code.text(&path).unwrap_or(on_disk) == text
                    && !self.code.conflicts(&path, on_disk)
            })
        };
        let figure = self.on_disk.as_ref().filter(is_as_shown).ok_or_else(|| {
            Place::from_path(&path)
                .error("This file has changed on disk. Look at it in the code pane first.")
        })?;
        let knob = NewKnob { name, source, text, literal };
        let written = self.workbench.make_knob(figure.piece_with(source), &knob)?;
        self.code.discard(&path);
        self.reload();
        Ok(written)
    }
}

/// Does as `is_same_code` does. Most edits change the code of their own lines, and then the rest need not be read.
fn is_still_same_code(old: &str, new: &str) -> bool {
    let start = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
    let tails = old.as_bytes()[start..].iter().rev().zip(new.as_bytes()[start..].iter().rev());
    let tail = tails.take_while(|(a, b)| a == b).count();
    let [old_lines, new_lines] = [old, new].map(|text| {
        &text[lexer::lines_around(
            text,
            text.floor_char_boundary(start)..text.ceil_char_boundary(text.len() - tail),
        )]
    });
    is_same_code(old_lines, new_lines) && is_same_code(old, new)
}
