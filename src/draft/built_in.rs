//! The built-in figures, sessions, clips, games and grounds (terrain shaders): the repository's own workbench
//! folder, embedded in the binary.

use include_dir::{Dir, File, include_dir};

use super::{FigureFile, FileOrigin, SourcePath};
use crate::text::TextFile;

/// What comes before its path in the label of a built-in file.
pub const LABEL_PREFIX: &str = "(built in) ";

static FOLDERS: [(&str, Dir); 6] = [
    ("clips", include_dir!("$CARGO_MANIFEST_DIR/clips")),
    ("games", include_dir!("$CARGO_MANIFEST_DIR/games")),
    ("grounds", include_dir!("$CARGO_MANIFEST_DIR/grounds")),
    ("knobs", include_dir!("$CARGO_MANIFEST_DIR/knobs")),
    ("sessions", include_dir!("$CARGO_MANIFEST_DIR/sessions")),
    ("shaders", include_dir!("$CARGO_MANIFEST_DIR/shaders")),
];

fn top_folder(name: &str) -> Option<&'static Dir<'static>> {
    FOLDERS.iter().find(|(own, _)| *own == name).map(|(_, folder)| folder)
}

/// Returns the files in `folder` and in all of its subfolders.
fn files_under(folder: &'static Dir) -> Vec<&'static File<'static>> {
    folder.files().chain(folder.dirs().flat_map(files_under)).collect()
}

/// Returns the file at `path`, which starts at the workbench folder: `sessions/NAME.ron`.
pub fn bytes(path: &str) -> Option<&'static [u8]> {
    let (top, within) = path.split_once('/')?;
    Some(top_folder(top)?.get_file(within)?.contents())
}

pub fn text(path: &str) -> Option<TextFile> {
    Some(TextFile::decode(format!("{LABEL_PREFIX}{path}"), bytes(path)?))
}

pub fn figure_file(path: &str) -> Option<FigureFile> {
    Some(FigureFile { origin: FileOrigin::BuiltIn, file: text(path)? })
}

/// Returns the knob file of the figure `name`, in whichever subfolder of `knobs/` it lies.
pub fn knob_file(name: &str) -> Option<FigureFile> {
    let file = files_under(top_folder("knobs")?).into_iter().find(|it| stem(it) == Some(name))?;
    figure_file(&format!("knobs/{}", file.path().to_str()?))
}

/// Returns the name and the file of each keyed clip.
pub fn clip_files() -> impl Iterator<Item = (String, FigureFile)> {
    let named = |file| {
        Some((stem(file)?.into(), figure_file(&format!("clips/{}", file.path().to_str()?))?))
    };
    top_folder("clips").into_iter().flat_map(files_under).filter_map(named)
}

/// Returns the names of the RON files under the top folder `folder`.
pub fn names_in(folder: &str) -> impl Iterator<Item = String> {
    top_folder(folder).into_iter().flat_map(files_under).filter_map(stem).map(String::from)
}

fn stem(file: &File<'static>) -> Option<&'static str> {
    file.path().file_name()?.to_str()?.strip_suffix(".ron")
}

/// Returns the figures that `featured.ron` lists. There is at least one.
pub fn featured_figures() -> Vec<String> {
    ron::from_str(include_str!("../../featured.ron")).expect("featured.ron is a list of names")
}

/// Returns the files that declare the shader library's names.
pub fn library_files() -> impl Iterator<Item = (SourcePath, FigureFile)> {
    let paths = top_folder("shaders").into_iter().flat_map(files_under);
    let paths = paths.filter_map(|file| SourcePath::new(file.path().to_str()?).ok());
    paths
        .filter(|path| path.is_library() && !path.is_other_form())
        .filter_map(|path| Some((path.clone(), figure_file(&path.in_folder())?)))
}
