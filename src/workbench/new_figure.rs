//! Starts a figure in the folder: a commented starter, or a copy of another figure to edit.

use std::path::PathBuf;

use super::{WorkbenchFolder, WritePurpose, check_new_name, is_plain_name};
use crate::diagnostic::{Diagnostic, Fallible, Place};
use crate::draft::{Figure, SourcePath};
use crate::knob::{self, file::KnobFile};
use crate::ron_file::quoted;

pub(super) struct NewFile {
    pub path: PathBuf,
    pub text: String,
}

impl WorkbenchFolder {
    /// Writes a copy of `from`, or else the starter, and returns the paths written. If one of them
    /// exists, or any subfolder has a knob file of the same name, nothing is written.
    pub fn new_figure(&self, name: &str, from: Option<&Figure>) -> Fallible<Vec<PathBuf>> {
        check_figure_name(name)?;
        self.write_new(match from {
            Some(figure) => self.copy_of(figure.undressed(), name)?,
            None => self.starter(name)?,
        })
    }

    /// Copies the ground `original` as `name`, with those of its sources that lie in the subfolder
    /// of `shaders/` that is named after it.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn new_ground(&self, name: &str, original: &Figure) -> Fallible<Vec<PathBuf>> {
        check_figure_name(name)?;
        let (old, new) = (format!("{}/", original.name), format!("{name}/"));
        let opening = |folder: &str| quoted(folder).trim_end_matches('"').to_owned();
        let text =
            self.ground_file(&original.name)?.file.text.replace(&opening(&old), &opening(&new));
        let sources = original.sources.iter().filter_map(|(path, stored)| {
            let path = self.root.join("shaders").join(name).join(path.as_str().strip_prefix(&old)?);
            Some(NewFile { path, text: stored.file.text.to_string() })
        });
        let own = NewFile { path: self.ron_path("grounds", name), text };
        self.write_new([own].into_iter().chain(sources).collect())
    }

    pub(super) fn write_new(&self, files: Vec<NewFile>) -> Fallible<Vec<PathBuf>> {
        if let Some(file) = files.iter().find(|file| file.path.symlink_metadata().is_ok()) {
            let message = "This file exists already, so nothing was written. Choose another name.";
            return Err(Place::from_path(&file.path).error(message));
        }
        // The first file of a set is put in place last. That is the figure's own knob file, so a
        // watching studio never sees half a figure.
        let set: Vec<_> = files.iter().map(|file| (&*file.path, file.text.as_bytes())).collect();
        self.writer().write(&set, &[], WritePurpose::SaveAs)?;
        Ok(files.into_iter().map(|file| file.path).collect())
    }

    fn starter(&self, name: &str) -> Fallible<Vec<NewFile>> {
        let source = format!("{name}/{name}.wgsl");
        let knobs = include_str!("starter.ron")
            .replace("\"TITLE\"", &quoted(&knob::name::label(name)))
            .replace("\"SOURCE\"", &quoted(&source));
        let shader = include_str!("starter.wgsl").into();
        Ok(vec![
            NewFile { path: self.locate_knob_file(name)?, text: knobs },
            NewFile { path: self.root.join("shaders").join(source), text: shader },
        ])
    }

    /// Returns the files of a copy that shares only the library's sources with `figure`. The knob
    /// files that it extends or includes are copied too, as `NAME-OTHER`.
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
            // A take's knob files have whatever names its session gives them, even `../x`.
            if *member != figure.name && !is_plain_name(member) {
                let message = format!("`{member}` cannot be a file's name, so nothing was copied.");
                return Err(stored.file.whole().error(message));
            }
            let file = KnobFile::parse(&stored.file)?;
            let others = file.extends.into_iter().chain(file.includes);
            let mut edits = Vec::from_iter(others.map(|it| (it.range, renamed(&it.name))));
            for source in file.sources {
                let path = SourcePath::new(&source.name).map_err(Diagnostic::error)?;
                edits.push((source.range, moved(&path)));
            }
            if name != figure.name {
                let title = knob::name::label(&renamed(member));
                edits.extend(file.title.map(|old| (old.range, title)));
            }
            // Editing from the end keeps the earlier ranges valid.
            edits.sort_by_key(|(range, _)| range.start);
            let mut text = stored.file.text.to_string();
            for (range, new) in edits.into_iter().rev() {
                text.replace_range(range, &quoted(&new));
            }
            files.push(NewFile { path: self.locate_knob_file(&renamed(member))?, text });
        }
        files.extend(own.iter().map(|(path, stored)| NewFile {
            path: self.root.join("shaders").join(moved(path)),
            text: stored.file.text.to_string(),
        }));
        Ok(files)
    }
}

pub(super) fn check_figure_name(name: &str) -> Fallible<()> {
    check_new_name(name)?;
    if name.contains('@') {
        return Err(Diagnostic::error(format!(
            "`{name}` cannot be a name: `@` stands between a session and its take. Choose another."
        )));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::TextFile;

    #[test]
    fn a_copy_of_a_received_take_cannot_write_outside_the_folder() {
        let session = r#"(version: 1, figure: "toad",
            takes: [(name: "sent", figure: "toad", knob_files: {"toad": "1", "/../../../out": "2"}, sources: {})],
            texts: {"1": "(version: 1, extends: \"/../../../out\")", "2": "(version: 1)"})"#;
        let scratch = tempfile::tempdir().unwrap();
        let workbench = WorkbenchFolder::locate(Some(&scratch.path().join("own")), None);
        let sent = workbench.open(&TextFile::new("sent", session), None, None).unwrap();
        let refusal = workbench.new_figure("mine", Some(&sent.draft.figure)).unwrap_err();
        assert!(refusal.message.contains("cannot be a file's name"), "{refusal}");
        assert_eq!(scratch.path().read_dir().unwrap().count(), 0);
    }
}
