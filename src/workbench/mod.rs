//! The *workbench* is the user's project folder. This module finds its files by name, falls back on
//! those that are built into the program, and does all the writing of files.
//!
//! | Subfolder | Contents |
//! |---|---|
//! | `knobs/` | A *knob file* for each figure, which declares its knobs and lists its sources |
//! | `shaders/` | The *sources*, in WGSL or GLSL |
//! | `sessions/` | *Sessions*: knob values, settings and named snapshots (*takes*) of one figure |
//! | `clips/` | *Keyed clips*, which are poses and animations as data |
//! | `games/` | *Games*, which say how a player sees figures, and their backdrops |
//! | `grounds/` | *Grounds*, which paint the meadow's terrain, and are loaded like figures |
//!
//! 1. [`WorkbenchFolder::locate`] chooses the folder.
//! 2. `subject` turns a name or a path into a *subject*: a figure, a session or a take, ready to
//!    draw. A file is looked for among the *carried* files, which are the copies that a session
//!    brings along (`carried`, `sharing`); then in the folder; then among the built-in files. A
//!    knob file may lie in any subfolder of `knobs/`, and its figure is named after the file alone.
//!    `catalogue` lists the figures.
//! 3. `save`, `new_figure`, `new_knob`, `new_source` and `defaults` decide what to write. `writer` decides which
//!    backups to keep, from the `ledger` of what Maquette itself wrote, and `replace` swaps in a
//!    whole set of files or none.
//! 4. `watch` tells the studio when the folder has changed.
//! 5. `build_list` holds the commands of `maquette build`, and `build_record` what they last made.
//!
//! The *state folder* belongs to the user's account, and not to any workbench. It holds the ledger,
//! the journals of `replace`, unsaved work and the log.

#[cfg(feature = "cli")]
pub mod build_list;
#[cfg(feature = "cli")]
pub mod build_record;
mod carried;
#[cfg(feature = "cli")]
pub mod catalogue;
mod clips;
mod content_hash;
#[cfg(feature = "window")]
mod defaults;
mod folder;
#[cfg(feature = "window")]
mod from_shapes;
mod games;
mod ledger;
mod names;
#[cfg(feature = "cli")]
mod new_clips;
mod new_figure;
#[cfg(feature = "window")]
mod new_knob;
#[cfg(feature = "window")]
mod new_source;
mod replace;
mod riders;
pub mod save;
#[cfg(feature = "window")]
mod sharing;
mod subject;
#[cfg(feature = "window")]
pub mod watch;
mod writer;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Fallible, Logged, Place, suggestion};
use crate::draft::{Figure, FigureFile, FigureFiles, FileOrigin, SourcePath, built_in};
use crate::knob::wearing::Wear;
use crate::limits::{self, FOLDER_ENTRIES, SUBFOLDERS};
use crate::session::CarriedFiles;
use crate::text::TextFile;
use folder::FolderTree;
pub use names::{check_new_name, is_plain_name};
#[cfg(feature = "window")]
pub use new_knob::NewKnob;
pub use subject::{LoadedSubject, SessionFile};
pub use writer::WritePurpose;
#[cfg(feature = "cli")]
pub use writer::WriteReport;

#[cfg_attr(not(feature = "window"), expect(dead_code))]
const BUILT_IN_IS_FIXED: &str =
    "A built-in figure cannot be changed. Make a copy of it to edit first.";

/// A workbench folder, with the rules for finding files in it. It caches nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct WorkbenchFolder {
    /// The folder, which need not exist until something is saved.
    root: PathBuf,
    state_folder: PathBuf,
    /// The files that the open session carries, which win over the folder's.
    carried: Option<Arc<CarriedFiles>>,
    unsaved: UnsavedTexts,
}

/// The texts that an editor holds, by their files' absolute paths. They are read in place of those files.
pub type UnsavedTexts = BTreeMap<PathBuf, Arc<str>>;

impl WorkbenchFolder {
    /// Chooses the folder `given`; else the nearest with `knobs/`, upward from the session file
    /// that `subject` names or from the current directory; else `Maquette` in the user's documents.
    pub fn locate(given: Option<&Path>, subject: Option<&str>) -> Self {
        let here = std::env::current_dir().or_log("find the current folder").unwrap_or_default();
        let session_files = subject.into_iter().flat_map(names::session_take_splits);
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
        let (carried, unsaved) = Default::default();
        Self {
            root: root.unwrap_or_else(documents),
            state_folder: state_folder(),
            carried,
            unsaved,
        }
    }

    /// Returns this workbench with another state folder than the system's usual one.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn with_state_folder(self, state_folder: PathBuf) -> Self {
        Self { state_folder, ..self }
    }

    /// Returns this workbench with only the folder's files and the built-in ones.
    pub fn without_carried(&self) -> Self {
        Self { carried: None, ..self.clone() }
    }

    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn with_unsaved(&self, unsaved: UnsavedTexts) -> Self {
        Self { unsaved, ..self.clone() }
    }

    /// Reads a knob file or a source, or the unsaved text that stands for it.
    fn read_code(&self, path: &Path) -> Fallible<FigureFile> {
        let typed = std::path::absolute(path).ok().and_then(|path| self.unsaved.get(&path));
        let Some(text) = typed else { return read_user_file(path) };
        Ok(FigureFile {
            origin: FileOrigin::Folder,
            file: TextFile::from_shared(Place::from_path(path).file, text.clone()),
        })
    }

    pub fn carried(&self) -> Option<&Arc<CarriedFiles>> {
        self.carried.as_ref()
    }

    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn figure(&self, name: &str) -> Fallible<Arc<Figure>> {
        Figure::load(name, self).map(Arc::new)
    }

    /// Loads the figure `name`, wearing `wears` besides what its knob file lists.
    pub fn dressed(&self, name: &str, wears: &[Wear]) -> Fallible<Arc<Figure>> {
        Figure::load_wearing(name, wears, self).map(Arc::new)
    }

    /// Loads a session's figure, with its parts and its shapes.
    pub fn figure_of(&self, session: &crate::session::Session) -> Fallible<Arc<Figure>> {
        Figure::load_wearing(&session.figure, &session.wears, self)?
            .with_shapes(&session.shapes)
            .map(Arc::new)
    }

    /// Returns the names of the folder's figures and of the built-in ones.
    pub fn figure_names(&self) -> BTreeSet<String> {
        self.names_in("knobs").into_iter().chain(built_in::names_in("knobs")).collect()
    }

    /// Returns the names of the folder's sessions and of the built-in ones.
    pub fn session_names(&self) -> BTreeSet<String> {
        self.names_in("sessions").into_iter().chain(built_in::names_in("sessions")).collect()
    }

    /// Returns the names of the user's own RON files in one of the top folders. Only
    /// `knobs` has subfolders.
    pub fn names_in(&self, top_folder: &str) -> BTreeSet<String> {
        let path = self.root.join(top_folder);
        let paths = match top_folder {
            "knobs" => FolderTree::list(&path).entries,
            _ => folder::entries(&path).map(|entry| entry.path()).collect(),
        };
        paths.iter().filter_map(|path| ron_stem(path)).collect()
    }

    /// Returns the figure to show when none is asked for. That is the first in `featured.ron`, if
    /// the folder is empty or has a figure of that name, and otherwise the folder's first in the
    /// alphabet.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn first_figure(&self) -> String {
        let (featured, own) = (built_in::featured_figures().remove(0), self.names_in("knobs"));
        own.first().filter(|_| !own.contains(&featured)).cloned().unwrap_or(featured)
    }

    /// Returns the figures that `maquette bench` measures by default: those in `featured.ron`, if
    /// the folder is empty or has all of them, as the repository does.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn benched_figures(&self) -> Option<Vec<String>> {
        let (featured, own) = (built_in::featured_figures(), self.names_in("knobs"));
        (own.is_empty() || featured.iter().all(|name| own.contains(name))).then_some(featured)
    }

    /// Reads a ground's source. `listed_by` is where the ground's own file came from.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn ground_source(&self, listed_by: FileOrigin, path: &SourcePath) -> Fallible<FigureFile> {
        match self.carried().filter(|_| listed_by == FileOrigin::Session) {
            Some(carried) => carried.ground.source(listed_by, path),
            None => self.source(listed_by, path),
        }
    }

    /// Reads a ground's file: the carried one, else the folder's, else the built-in one.
    pub fn ground_file(&self, name: &str) -> Fallible<FigureFile> {
        if let Some(Ok(file)) = self.carried().map(|carried| carried.ground.knob_file(name)) {
            return Ok(file);
        }
        let path = self.ron_path("grounds", name);
        if is_plain_name(name) && path.symlink_metadata().is_ok() {
            return self.read_code(&path);
        }
        let message =
            format!("There is no ground `{name}`, in {} or built in.", self.root.display());
        built_in::figure_file(&format!("grounds/{name}.ron")).ok_or(Diagnostic::error(message))
    }

    fn ron_path(&self, top_folder: &str, name: &str) -> PathBuf {
        self.root.join(top_folder).join(format!("{name}.ron"))
    }

    pub fn session_path(&self, name: &str) -> PathBuf {
        self.ron_path("sessions", name)
    }

    /// Returns the path of the user's knob file for `figure`, in whichever subfolder it lies, or
    /// else the path that a new one would get. It fails if two files have that name, or if none
    /// was found in a tree that is too large to search whole.
    fn locate_knob_file(&self, figure: &str) -> Fallible<PathBuf> {
        let (top, file_name) = (self.root.join("knobs"), format!("{figure}.ron"));
        let tree = FolderTree::list(&top);
        // The file system is asked about each path, so that its rules for case and accents apply.
        let paths = tree.folders.iter().map(|folder| folder.join(&file_name));
        let mut found: Vec<_> = paths.filter(|path| path.symlink_metadata().is_ok()).collect();
        found.sort();
        found.dedup_by(|a, b| {
            a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
        });
        match &found[..] {
            [] if tree.is_cut_short => Err(Place::from_path(&top).error(format!(
                "This folder has over {SUBFOLDERS} subfolders or {FOLDER_ENTRIES} files, which \
                 is too many to search for `{figure}`. Move out what is not a knob file."
            ))),
            [] => Ok(top.join(file_name)),
            [path] => Ok(path.clone()),
            [first, second, ..] => Err(Place::from_path(first).error(format!(
                "Two knob files are called `{figure}`: this one and {}. A figure is named after \
                 its file, whatever the subfolder, so rename one or move it out of `knobs`.",
                Place::from_path(second)
            ))),
        }
    }

    /// Returns the path of the user's knob file for `figure`, for messages and comparisons. To read
    /// or write it, use [`Self::locate_knob_file`], which reports an ambiguous name.
    pub fn knob_path(&self, figure: &str) -> PathBuf {
        self.locate_knob_file(figure).unwrap_or_else(|_| self.ron_path("knobs", figure))
    }

    pub fn source_path(&self, source: &SourcePath) -> PathBuf {
        self.root.join(source.in_folder())
    }
}

impl FigureFiles for WorkbenchFolder {
    fn knob_file(&self, figure: &str) -> Fallible<FigureFile> {
        if let Some(Ok(file)) = self.carried().map(|carried| carried.figure.knob_file(figure)) {
            return Ok(file);
        }
        let path = is_plain_name(figure).then(|| self.locate_knob_file(figure)).transpose()?;
        if let Some(path) = path.filter(|path| path.symlink_metadata().is_ok()) {
            return self.read_code(&path);
        }
        built_in::knob_file(figure).ok_or_else(|| {
            let hint = suggestion(figure, self.figure_names().iter().map(String::as_str));
            let root = self.root.display();
            Diagnostic::error(format!(
                "There is no figure `{figure}`, in {root} or built in.{hint}"
            ))
        })
    }

    fn part_file(&self, part: &str) -> Fallible<FigureFile> {
        let is_carried = self.carried().is_some_and(|it| it.figure.knob_files.contains_key(part));
        let is_session = !is_carried
            && !self.is_figure_rather_than_session(part)
            && self.session_names().contains(part);
        if is_session { self.rider_file(part) } else { self.knob_file(part) }
    }

    fn sources_in(&self, folder: &str) -> Vec<SourcePath> {
        let names = folder::entries(&self.root.join("shaders").join(folder))
            .filter_map(|it| it.file_name().into_string().ok());
        let paths = names.filter_map(|name| SourcePath::new(&format!("./{folder}/{name}")).ok());
        let sources = BTreeSet::from_iter(
            paths.filter(|path| path.is_glsl() || path.as_str().ends_with(".wgsl")),
        );
        sources.into_iter().take(limits::SOURCES_BESIDE).collect()
    }

    fn clip_files(&self) -> Vec<(String, Fallible<FigureFile>)> {
        let carried = self.carried().into_iter().flat_map(|carried| carried.figure.clip_files());
        let own = self.clip_paths().into_iter().map(|(name, path)| (name, read_user_file(&path)));
        carried.chain(own).chain(built_in::clip_files().map(|(name, it)| (name, Ok(it)))).collect()
    }

    fn source(&self, listed_by: FileOrigin, source: &SourcePath) -> Fallible<FigureFile> {
        if let Some(carried) = self.carried().filter(|_| listed_by == FileOrigin::Session) {
            return carried.figure.source(listed_by, source);
        }
        let path = self.source_path(source);
        let is_built_in = listed_by == FileOrigin::BuiltIn;
        if !is_built_in && names::is_taken_literally(source.as_str()) && path.exists() {
            return self.read_code(&path);
        }
        let fallback = built_in::figure_file(&source.in_folder());
        fallback.filter(|_| is_built_in || source.is_library()).ok_or_else(|| {
            Diagnostic::error(format!("The source {} does not exist.", Place::from_path(&path)))
        })
    }
}

/// Returns the system's usual place for the state folder.
pub fn state_folder() -> PathBuf {
    let state = dirs::state_dir().or_else(dirs::data_local_dir).unwrap_or_else(std::env::temp_dir);
    state.join("maquette")
}

#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub fn log_path() -> PathBuf {
    state_folder().join("maquette.log")
}

fn read_user_file(path: &Path) -> Fallible<FigureFile> {
    Ok(FigureFile { origin: FileOrigin::Folder, file: TextFile::read(path, limits::TEXT_BYTES)? })
}

/// Returns `NAME` for a path that ends in `NAME.ron`, if that can name a figure or a session.
fn ron_stem(path: &Path) -> Option<String> {
    let stem = path.file_name()?.to_str()?.strip_suffix(".ron")?;
    is_plain_name(stem).then(|| stem.into())
}
