//! Decides what may be written where: exports, sessions, edited sources, and the program's own
//! state.

use std::path::{Path, PathBuf};

use super::writer::{FileWriter, WritePurpose, WriteReport};
use super::{SessionFile, WorkbenchFolder, names, replace};
use crate::diagnostic::{Diagnostic, Fallible, Place};
use crate::limits;
use crate::ron_comments::carry_over;
use crate::session::Session;
use crate::text::{self, TextFile};

/// The extensions of *side files*, which describe a sprite sheet and lie beside its picture.
const SIDE_FILE_EXTENSIONS: [&str; 3] = ["json", "gpl", "tres"];
/// The extensions of meshes, and of those picture formats that the `image` crate does not know.
const MESH_AND_PICTURE_EXTENSIONS: &[&str] = &[
    "glb", "gltf", "obj", "fbx", "stl", "ply", "heic", "heif", "psd", "kra", "xcf", "ase",
    "aseprite",
];

/// Writes a file that is only ever Maquette's own, such as one in the state folder, and so needs no backup.
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub fn write_state(path: &Path, bytes: &[u8]) -> Fallible<()> {
    replace::write_one(path, bytes)
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The extension of `path` in lower case, if it is that of a picture or a mesh.
pub fn picture_or_mesh_extension(path: &Path) -> Option<String> {
    Some(extension(path)).filter(|extension| {
        MESH_AND_PICTURE_EXTENSIONS.contains(&extension.as_str())
            || image::ImageFormat::from_extension(extension).is_some()
    })
}

/// Refuses to export a shader under a picture's or a mesh's extension. Any other is allowed.
pub fn check_shader_path(path: &Path) -> Fallible<()> {
    let Some(extension) = picture_or_mesh_extension(path) else { return Ok(()) };
    Err(Place::from_path(path).error(format!(
        "A shader is text, and cannot be a .{extension} file. Choose another name."
    )))
}

/// Whether `path` exists and may be someone's work: any RON file, or a source in a workbench.
fn is_workbench_file(path: &Path) -> bool {
    let Ok(path) = path.canonicalize() else { return false };
    let is_shaders_folder =
        |folder: &Path| folder.ends_with("shaders") && folder.with_file_name("knobs").is_dir();
    match extension(&path).as_str() {
        "ron" => true,
        "wgsl" | "glsl" | "frag" => path.ancestors().any(is_shaders_folder),
        _ => false,
    }
}

impl WorkbenchFolder {
    pub fn writer(&self) -> FileWriter {
        FileWriter::new(&self.state_folder)
    }

    /// Writes all of an export's files, or none. The first is the main one.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn write_export(&self, files: &[(PathBuf, Vec<u8>)]) -> Fallible<WriteReport> {
        let writer = self.writer();
        let is_unchanged = |path: &Path, bytes: &[u8]| {
            text::read_bytes(path, limits::SESSION_BYTES).is_ok_and(|old| old == bytes)
        };
        for (path, bytes) in files.iter().filter(|(path, _)| is_workbench_file(path)) {
            let is_earlier_export = extension(path) != "ron" && writer.is_own_output(path);
            if !is_earlier_export && !is_unchanged(path, bytes) {
                return Err(Place::from_path(path).error(
                    "An export does not replace a knob file, a session or a source. Choose another name.",
                ));
            }
        }
        // The side files of a picture that is replaced would describe the wrong picture.
        let replaced = files.first().filter(|(path, _)| extension(path) == "png" && path.is_file());
        let outdated: Vec<PathBuf> = replaced
            .into_iter()
            .flat_map(|(path, _)| SIDE_FILE_EXTENSIONS.map(|side| path.with_extension(side)))
            .filter(|side| side.is_file() && files.iter().all(|(path, _)| path != side))
            .collect();
        let changed = replaced.filter(|(path, bytes)| !is_unchanged(path, bytes));
        let set: Vec<_> = files.iter().map(|(path, bytes)| (path.as_path(), &bytes[..])).collect();
        let mut report = writer.write(&set, &outdated, WritePurpose::Export)?;
        if let Some((picture, _)) = changed {
            let stale = outdated.iter().filter_map(|side| stale_side_file_warning(side, picture));
            report.warnings.extend(stale);
        }
        Ok(report)
    }

    /// Writes new versions of sources or knob files that the artist has changed in the studio.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn write_revisions(&self, files: &[(&Path, &[u8])]) -> Fallible<WriteReport> {
        for (path, _) in files.iter().filter(|(path, _)| path.is_file()) {
            TextFile::read(path, limits::TEXT_BYTES)?.check_rewritable()?;
        }
        self.writer().write(files, &[], WritePurpose::Revision)
    }

    /// Writes a session, unless that would replace a file that cannot be opened as one. The
    /// comments of the file that it replaces stay, and so do its takes if a command writes it.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn write_session(
        &self,
        path: &Path,
        session: &Session,
        purpose: WritePurpose,
    ) -> Fallible<(SessionFile, WriteReport)> {
        // A new name must suit Windows. On Windows itself every name is checked, since a device
        // such as `con` may seem to exist, and would swallow the session.
        let must_suit_windows = cfg!(windows) || path.symlink_metadata().is_err();
        if let Some(name) = path.file_name().filter(|_| must_suit_windows) {
            names::check_new_file_name(&name.to_string_lossy())
                .map_err(|error| error.or_at(&Place::from_path(path)))?;
        }
        let earlier = earlier_session(path)?;
        let text = match &earlier {
            None => session.to_ron(),
            Some((file, earlier)) if purpose == WritePurpose::CommandSave => {
                carry_over(&file.text, &session.with_takes_of(earlier).to_ron())
            }
            Some((file, _)) => carry_over(&file.text, &session.to_ron()),
        };
        if text.len() as u64 > limits::SESSION_BYTES {
            let limit_mib = limits::SESSION_BYTES >> 20;
            let message =
                format!("This session is over the limit of {limit_mib} MiB. Delete a take.");
            return Err(Place::from_path(path).error(message));
        }
        let mut report = self.writer().write(&[(path, text.as_bytes())], &[], purpose)?;
        if let Some((_, earlier)) = earlier.filter(|_| report.warnings.is_empty())
            && earlier.figure != session.figure
        {
            report.notes.push(format!(
                "It replaced a session of `{}`, which is kept beside it as a .bak file.",
                earlier.figure
            ));
        }
        Ok((SessionFile::new(path, &text), report))
    }
}

/// Reads the session that is stored at `path`, if any. A file that cannot be read whole is an
/// error.
fn earlier_session(path: &Path) -> Fallible<Option<(TextFile, Session)>> {
    if !path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0) {
        return Ok(None);
    }
    let advise = |error: Diagnostic| Diagnostic {
        message: error.message + " This file is left as it is: save under another name.",
        ..error
    };
    let file = TextFile::read(path, limits::SESSION_BYTES).map_err(advise)?;
    let session = Session::parse(&file).map_err(advise)?.session;
    file.check_rewritable()?;
    Ok(Some((file, session)))
}

/// The warning for a side file that someone has edited, and whose picture has now been replaced.
fn stale_side_file_warning(side: &Path, picture: &Path) -> Option<Diagnostic> {
    let name = picture.file_name()?.to_str()?;
    let file = TextFile::read(side, limits::SESSION_BYTES).ok()?;
    file.text.contains(name).then(|| {
        file.whole().warning(format!(
            "This file describes the earlier {name}. It holds someone's work, so it is left as it is."
        ))
    })
}

/// Moves a file to the system's trash, from where it can be put back.
#[cfg(feature = "window")]
pub fn trash(path: &Path) -> Fallible<()> {
    #[allow(unused_mut)]
    let mut trash = trash::TrashContext::new();
    // The crate's default method would ask for permission to control the Finder.
    #[cfg(target_os = "macos")]
    trash::macos::TrashContextExtMacos::set_delete_method(
        &mut trash,
        trash::macos::DeleteMethod::NsFileManager,
    );
    trash.delete(path).map_err(|cause| {
        log::warn!("{cause}");
        Place::from_path(path).error("The system's trash did not take this file, so it stays.")
    })
}
