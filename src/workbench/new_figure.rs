//! Starts a figure in the folder: a commented starter, or a copy of another figure to edit.

use std::ops::Range;
use std::path::PathBuf;

use super::save::{self, Previous};
use super::{Workbench, is_plain_name};
use crate::diagnostic::{Diagnostic, Fallible, Place};
use crate::draft::{Figure, SourcePath};
use crate::knob::{self, file::KnobFile};
use crate::ron_file::quoted;
use crate::text::TextFile;

struct NewFile {
    path: PathBuf,
    text: String,
}

impl Workbench {
    /// Returns the paths written. If any of them exists, nothing is written.
    pub fn new_figure(&self, name: &str, from: Option<&Figure>) -> Fallible<Vec<PathBuf>> {
        let files = match from {
            Some(figure) => self.copy_of(figure, name)?,
            None => self.starter(name),
        };
        Self::write_new(name, files)
    }

    /// Copies a ground's file, and those of its `sources` that lie in a folder of its own name.
    pub fn new_ground(&self, name: &str, original: &Figure) -> Fallible<Vec<PathBuf>> {
        let (old, new) = (format!("{}/", original.name), format!("{name}/"));
        let opening = |folder: &str| quoted(folder).trim_end_matches('"').to_owned();
        let text =
            self.ground_file(&original.name)?.file.text.replace(&opening(&old), &opening(&new));
        let sources = original.sources.iter().filter_map(|(path, stored)| {
            let path = self.root.join("shaders").join(name).join(path.as_str().strip_prefix(&old)?);
            Some(NewFile { path, text: stored.file.text.to_string() })
        });
        Self::write_new(
            name,
            [NewFile { path: self.ground_path(name), text }].into_iter().chain(sources).collect(),
        )
    }

    fn write_new(name: &str, files: Vec<NewFile>) -> Fallible<Vec<PathBuf>> {
        if !is_plain_name(name) || name.contains('@') {
            return Err(Diagnostic::error(format!(
                "`{name}` cannot be a name. Use letters, digits, spaces, `-` and `_`."
            )));
        }
        if let Some(file) = files.iter().find(|file| file.path.symlink_metadata().is_ok()) {
            let message = "This file exists already, so nothing was written. Choose another name.";
            return Err(Place::of_path(&file.path).error(message));
        }
        // The figure's own knob file is first in the list. It is written last, so that a watching
        // studio never sees half a figure.
        for (index, file) in files.iter().enumerate().rev() {
            save::write(&file.path, file.text.as_bytes(), Previous::Discard).inspect_err(|_| {
                for written in &files[index + 1..] {
                    std::fs::remove_file(&written.path).ok();
                }
            })?;
        }
        Ok(files.into_iter().map(|file| file.path).collect())
    }

    fn starter(&self, name: &str) -> Vec<NewFile> {
        let source = format!("{name}/{name}.wgsl");
        let knobs = include_str!("starter.ron")
            .replace("\"TITLE\"", &quoted(&knob::name::label(name)))
            .replace("\"SOURCE\"", &quoted(&source));
        let shader = include_str!("starter.wgsl").into();
        vec![
            NewFile { path: self.knob_path(name), text: knobs },
            NewFile { path: self.root.join("shaders").join(source), text: shader },
        ]
    }

    /// The copy shares nothing with the original but `lib/`. Its ancestors come along, renamed.
    fn copy_of(&self, figure: &Figure, name: &str) -> Fallible<Vec<NewFile>> {
        let own: Vec<_> = figure.sources.iter().filter(|(path, _)| !path.is_library()).collect();
        let top = |path: &SourcePath| path.as_str().split_once('/').map(|(top, _)| top.to_owned());
        let one_folder = own.iter().all(|(path, _)| top(path) == top(own[0].0));
        let moved = |path: &SourcePath| match path.as_str().split_once('/') {
            _ if path.is_library() => path.to_string(),
            Some((_, within)) if one_folder => format!("{name}/{within}"),
            _ => format!("{name}/{path}"),
        };
        let renamed = |member: &str| {
            if member == figure.name { name.to_owned() } else { format!("{name}-{member}") }
        };

        let mut files = Vec::new();
        for (member, stored) in &figure.knob_files {
            let file = KnobFile::parse(&stored.file)?;
            let mut edits: Vec<(Range<usize>, String)> = Vec::new();
            let others = file.extends.into_iter().chain(file.includes);
            edits.extend(others.map(|other| (other.range, renamed(&other.name))));
            for source in file.sources {
                let path = SourcePath::new(&source.name).map_err(Diagnostic::error)?;
                edits.push((source.range, moved(&path)));
            }
            if name != figure.name {
                let title = knob::name::label(&renamed(member));
                edits.extend(file.title.map(|old| (old.range, title)));
            }
            let text = with_strings_replaced(&stored.file, edits);
            files.push(NewFile { path: self.knob_path(&renamed(member)), text });
        }
        files.extend(own.iter().map(|(path, stored)| NewFile {
            path: self.root.join("shaders").join(moved(path)),
            text: stored.file.text.to_string(),
        }));
        Ok(files)
    }
}

fn with_strings_replaced(file: &TextFile, mut edits: Vec<(Range<usize>, String)>) -> String {
    edits.sort_by_key(|(range, _)| range.start);
    let mut text = file.text.to_string();
    for (range, string) in edits.into_iter().rev() {
        text.replace_range(range, &quoted(&string));
    }
    text
}
