//! The workbench folder, with the binary's own figures and sessions behind it.

mod carried;
mod content_hash;
mod defaults;
mod folder;
mod ledger;
mod names;
mod new_figure;
mod new_knob;
mod replace;
pub mod save;
mod sharing;
mod subject;
#[cfg(feature = "window")]
pub mod watch;
mod writer;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Fallible, Logged, Place, suggestion};
use crate::draft::{Figure, FigureFile, Files, Origin, SourcePath, built_in};
use crate::limits;
use crate::session::Carried;
use crate::text::TextFile;
pub use names::{check_new_name, is_plain_name};
pub use new_knob::NewKnob;
pub use subject::{SessionFile, Subject};
pub use writer::{Purpose, WriteReport};

#[derive(Clone, Debug, PartialEq)]
pub struct Workbench {
    /// It need not exist until something is saved.
    root: PathBuf,
    /// Where the record of what has been written is kept.
    state_folder: PathBuf,
    /// The files that the session in hand brings along, which win over the folder's.
    carried: Option<Arc<Carried>>,
}

impl Workbench {
    /// The folder `given`; else the nearest with `knobs/`, upward from the session file that
    /// `subject` names or from the current directory; else `Maquette` in the user's documents.
    pub fn locate(given: Option<&Path>, subject: Option<&str>) -> Self {
        let here = std::env::current_dir().or_log("find the current folder").unwrap_or_default();
        let session_files = subject.into_iter().flat_map(names::readings);
        let mut starts = session_files
            .map(|(stem, _)| here.join(stem))
            .filter(|path| path.is_file())
            .filter_map(|path| path.canonicalize().or_log("find a session's folder"))
            .chain([here.clone()]);
        let nearest = |start: PathBuf| {
            start.ancestors().find(|folder| folder.join("knobs").is_dir()).map(Path::to_path_buf)
        };
        let documents = || {
            let home = || dirs::home_dir().map(|home| home.join("Documents"));
            dirs::document_dir().or_else(home).unwrap_or_default().join("Maquette")
        };
        let root = given.map(Path::to_path_buf).or_else(|| starts.find_map(nearest));
        Self { root: root.unwrap_or_else(documents), state_folder: state_folder(), carried: None }
    }

    /// The same workbench, for a user whose state folder is not the system's usual one.
    pub fn with_state_folder(self, state_folder: PathBuf) -> Self {
        Self { state_folder, ..self }
    }

    /// The folder's files and the built-in ones, without any that a session brings along.
    pub fn without_carried(&self) -> Self {
        Self { carried: None, ..self.clone() }
    }

    pub fn carried(&self) -> Option<&Arc<Carried>> {
        self.carried.as_ref()
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn figure(&self, name: &str) -> Fallible<Arc<Figure>> {
        Figure::load(name, self).map(Arc::new)
    }

    /// With these parts too.
    pub fn dressed(
        &self,
        name: &str,
        wears: &[crate::knob::wearing::Wear],
    ) -> Fallible<Arc<Figure>> {
        Figure::load_wearing(name, wears, self).map(Arc::new)
    }

    /// The folder's figures and the built-in ones, sorted.
    pub fn figure_names(&self) -> BTreeSet<String> {
        self.names_in("knobs").into_iter().chain(built_in::names_in("knobs")).collect()
    }

    /// The folder's sessions and the built-in ones, sorted.
    pub fn session_names(&self) -> BTreeSet<String> {
        self.names_in("sessions").into_iter().chain(built_in::names_in("sessions")).collect()
    }

    /// The stems of the RON files in one of the folder's own rooms.
    pub fn names_in(&self, room: &str) -> BTreeSet<String> {
        folder::entries(&self.root.join(room)).filter_map(|entry| ron_stem(&entry.path())).collect()
    }

    /// What to show when nothing is asked for: the folder's first figure, unless the folder is
    /// empty or holds the built-in figure that `knobs/first.txt` names.
    pub fn first_figure(&self) -> String {
        let first = built_in::text("knobs/first.txt").map(|file| file.text.trim().to_owned());
        let (first, own) = (first.unwrap_or_default(), self.names_in("knobs"));
        own.first().filter(|_| !own.contains(&first)).cloned().unwrap_or(first)
    }

    /// The figures that `knobs/bench.txt` lists: the folder's, or if that has no figures, the binary's.
    pub fn benched_figures(&self) -> Option<Vec<String>> {
        let path = self.root.join("knobs/bench.txt");
        let own = || TextFile::read(&path, limits::TEXT_BYTES).or_log("read a list to bench");
        let is_bare = self.names_in("knobs").is_empty();
        let list = if is_bare { built_in::text("knobs/bench.txt") } else { own() }?;
        Some(list.text.split_whitespace().map(Into::into).collect())
    }

    /// The source that a ground's file from `listed_by` means by `path`.
    pub fn ground_source(&self, listed_by: Origin, path: &SourcePath) -> Fallible<FigureFile> {
        match self.carried.as_ref().filter(|_| listed_by == Origin::Take) {
            Some(carried) => carried.ground.source(listed_by, path),
            None => self.source(listed_by, path),
        }
    }

    pub fn ground_file(&self, name: &str) -> Fallible<FigureFile> {
        if let Some(Ok(file)) = self.carried.as_ref().map(|carried| carried.ground.knob_file(name))
        {
            return Ok(file);
        }
        let root = self.root.display();
        let message = format!("There is no ground `{name}`, in {root} or built in.");
        self.own_or_built_in("grounds", name)?.ok_or_else(|| Diagnostic::error(message))
    }

    fn own_or_built_in(&self, room: &str, name: &str) -> Fallible<Option<FigureFile>> {
        let path = self.ron_path(room, name);
        if is_plain_name(name) && path.symlink_metadata().is_ok() {
            return from_folder(&path).map(Some);
        }
        Ok(built_in::figure_file(&format!("{room}/{name}.ron")))
    }

    fn ron_path(&self, room: &str, name: &str) -> PathBuf {
        self.root.join(room).join(format!("{name}.ron"))
    }

    pub fn session_path(&self, name: &str) -> PathBuf {
        self.ron_path("sessions", name)
    }

    pub fn knob_path(&self, figure: &str) -> PathBuf {
        self.ron_path("knobs", figure)
    }

    pub fn source_path(&self, source: &SourcePath) -> PathBuf {
        self.root.join(source.in_folder())
    }
}

impl Files for Workbench {
    fn knob_file(&self, figure: &str) -> Fallible<FigureFile> {
        if let Some(Ok(file)) =
            self.carried.as_ref().map(|carried| carried.figure.knob_file(figure))
        {
            return Ok(file);
        }
        self.own_or_built_in("knobs", figure)?.ok_or_else(|| {
            let hint = suggestion(figure, self.figure_names().iter().map(String::as_str));
            let root = self.root.display();
            Diagnostic::error(format!(
                "There is no figure `{figure}`, in {root} or built in.{hint}"
            ))
        })
    }

    fn source(&self, listed_by: Origin, source: &SourcePath) -> Fallible<FigureFile> {
        if let Some(carried) = self.carried.as_ref().filter(|_| listed_by == Origin::Take) {
            return carried.figure.source(listed_by, source);
        }
        let path = self.source_path(source);
        let from_binary = listed_by == Origin::BuiltIn;
        if !from_binary && names::is_taken_literally(source.as_str()) && path.exists() {
            return from_folder(&path);
        }
        let fallback = built_in::figure_file(&source.in_folder());
        fallback.filter(|_| from_binary || source.is_library()).ok_or_else(|| {
            Diagnostic::error(format!("The source {} does not exist.", Place::of_path(&path)))
        })
    }
}

/// For what belongs to the user and to no workbench: unsaved work, and the log.
pub fn state_folder() -> PathBuf {
    let state = dirs::state_dir().or_else(dirs::data_local_dir).unwrap_or_else(std::env::temp_dir);
    state.join("maquette")
}

pub fn log_path() -> PathBuf {
    state_folder().join("maquette.log")
}

fn from_folder(path: &Path) -> Fallible<FigureFile> {
    Ok(FigureFile { origin: Origin::Folder, file: TextFile::read(path, limits::TEXT_BYTES)? })
}

fn ron_stem(path: &Path) -> Option<String> {
    let stem = path.file_name()?.to_str()?.strip_suffix(".ron")?;
    is_plain_name(stem).then(|| stem.into())
}
