//! The *build record* is the file `build.lock`. For each command of the build list, it has hashes of what that
//! command last read and wrote. They are of contents and not of times, so they hold in any copy of the project.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::content_hash::ContentHash;
use super::ledger::{Ledger, WrittenBy};
use super::{LoadedSubject, WorkbenchFolder, save};
use crate::diagnostic::{Fallible, Logged};
use crate::draft::FrozenFiles;
use crate::session::{CarriedFiles, Session};
use crate::text::{self, TextFile};
use crate::{limits, ron_file};

const FILE_NAME: &str = "build.lock";

#[derive(Default, Serialize, Deserialize)]
pub struct BuildRecord {
    /// The last result of each command that has succeeded, by its line.
    pub commands: BTreeMap<String, BuiltCommand>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct BuiltCommand {
    pub inputs: String,
    /// The hash of each file that it wrote, by its path.
    outputs: BTreeMap<String, String>,
    #[serde(default)]
    pub has_warnings: bool,
}

/// Gathers all that a command's result depends on.
#[derive(Default)]
pub struct BuildInputs(Vec<ContentHash>);

impl BuildInputs {
    pub fn add(&mut self, bytes: &[u8]) {
        self.0.push(ContentHash::from_parts(&[bytes]));
    }

    pub fn add_file(&mut self, path: &Path) -> Fallible<()> {
        text::read_bytes(path, limits::REFERENCE_BYTES)
            .map(|bytes| self.0.push(entry(path, &bytes)))
    }

    /// Adds a subject's values and settings, the files of its figure, its parts and its clips, and its game.
    pub fn add_subject(&mut self, LoadedSubject { session, draft, .. }: &LoadedSubject) {
        let mut frozen = FrozenFiles::from_draft(draft);
        for (figure, ..) in draft.figure.pieces_with_clips() {
            figure.clips.keys().for_each(|option| frozen.add_clip(figure, option));
        }
        let mut whole = Session {
            carried: Some(CarriedFiles::for_figure(frozen)),
            ..session.with_all_values(draft)
        };
        // Only the viewport is zoomed and panned.
        (whole.settings.view.zoom, whole.settings.view.pan_m) = (1.0, [0.0; 3]);
        self.add(whole.to_ron().as_bytes());
        session
            .settings
            .loaded_game()
            .into_iter()
            .for_each(|game| self.add(game.to_ron().as_bytes()));
        session.settings.board.backdrops.iter().for_each(|backdrop| self.add(backdrop.file()));
    }

    pub fn hash(&self) -> String {
        let all = String::from_iter(self.0.iter().map(ContentHash::to_string));
        ContentHash::from_parts(&[env!("CARGO_PKG_VERSION").as_bytes(), all.as_bytes()]).to_string()
    }
}

/// The ledger's hash takes no notice of line ends, which git may change.
fn entry(path: &Path, bytes: &[u8]) -> ContentHash {
    Ledger::entry(WrittenBy::Program, path, bytes)
}

fn entry_on_disk(path: &Path) -> Option<ContentHash> {
    text::read_bytes(path, limits::BACKUP_BYTES).ok().map(|bytes| entry(path, &bytes))
}

impl BuiltCommand {
    pub fn new(inputs: String, written: &[PathBuf], has_warnings: bool) -> Self {
        let output = |path: &PathBuf| {
            (
                path.to_string_lossy().replace('\\', "/"),
                entry_on_disk(path).map(|it| it.to_string()).unwrap_or_default(),
            )
        };
        Self { inputs, outputs: written.iter().map(output).collect(), has_warnings }
    }

    /// Returns the ledger's entry for each output that is still as it was written.
    fn unchanged(&self) -> impl Iterator<Item = ContentHash> {
        self.outputs.iter().filter_map(|(path, hash)| {
            entry_on_disk(path.as_ref()).filter(|it| it.to_string() == *hash)
        })
    }

    pub fn has_its_outputs(&self) -> bool {
        self.unchanged().count() == self.outputs.len()
    }

    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.outputs.keys()
    }
}

impl WorkbenchFolder {
    /// A record that is missing or damaged, as by a merge, counts as empty. Everything is then built again.
    pub fn build_record(&self) -> BuildRecord {
        let text = TextFile::read(&self.root.join(FILE_NAME), limits::SESSION_BYTES).ok();
        text.and_then(|it| ron_file::options().from_str(&it.text).or_log("read the build record"))
            .unwrap_or_default()
    }

    pub fn write_build_record(&self, record: &BuildRecord) -> Fallible<()> {
        let text = ron_file::options()
            .to_string_pretty(record, ron::ser::PrettyConfig::new().new_line("\n"))
            .expect("a record is plain data");
        save::write_state(
            &self.root.join(FILE_NAME),
            format!("// `maquette build` writes this file.\n{text}\n").as_bytes(),
        )
    }

    /// Notes that the unchanged outputs of a command are Maquette's own, though another computer may have made them.
    pub fn adopt_outputs(&self, built: &BuiltCommand) {
        Ledger::new(&self.state_folder).record(&Vec::from_iter(built.unchanged()));
    }
}
