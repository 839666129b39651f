//! The repository's own workbench folder, embedded in the binary.

use include_dir::{Dir, File, include_dir};

use super::{FigureFile, Origin};
use crate::text::TextFile;

static GROUNDS: Dir = include_dir!("$CARGO_MANIFEST_DIR/grounds");
static KNOBS: Dir = include_dir!("$CARGO_MANIFEST_DIR/knobs");
static SESSIONS: Dir = include_dir!("$CARGO_MANIFEST_DIR/sessions");
static SHADERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/shaders");

fn room(name: &str) -> Option<&'static Dir<'static>> {
    match name {
        "grounds" => Some(&GROUNDS),
        "knobs" => Some(&KNOBS),
        "sessions" => Some(&SESSIONS),
        "shaders" => Some(&SHADERS),
        _ => None,
    }
}

/// `path` is from the workbench folder, as in `knobs/ball.ron`.
pub fn text(path: &str) -> Option<TextFile> {
    let (name, within) = path.split_once('/')?;
    let bytes = room(name)?.get_file(within)?.contents();
    Some(TextFile::decode(format!("(built in) {path}"), bytes))
}

pub fn figure_file(path: &str) -> Option<FigureFile> {
    Some(FigureFile { origin: Origin::BuiltIn, file: text(path)? })
}

pub fn names_in(name: &str) -> impl Iterator<Item = String> {
    let files = room(name).into_iter().flat_map(Dir::files);
    files.filter_map(|file| Some(file.path().to_str()?.strip_suffix(".ron")?.into()))
}

/// The path of the library file that declares a function, a constant or a struct.
pub fn library_file_of(function: &str) -> Option<&'static str> {
    let heads =
        [format!("fn {function}("), format!("\nconst {function} "), format!("struct {function} ")];
    let declares = |file: &&File| {
        file.contents_utf8().is_some_and(|text| heads.iter().any(|head| text.contains(head)))
    };
    SHADERS.get_dir("lib")?.files().find(declares)?.path().to_str()
}
