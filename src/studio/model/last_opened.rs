//! Remembers what was last open on each workbench, in the user's state folder, for the next start.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Document;
use crate::diagnostic::Logged;
use crate::workbench::save;

/// Something that the studio can open again. The variants' names are stored.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Reopenable {
    Figure(String),
    /// A built-in session, which has no file.
    Session(String),
    File(PathBuf),
}

pub struct LastOpened {
    path: PathBuf,
    pub stored: Option<Reopenable>,
}

impl LastOpened {
    pub fn read(state_folder: &Path, workbench: &Path) -> Self {
        let real = workbench.canonicalize().unwrap_or_else(|_| workbench.into());
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(real);
        let path = state_folder.join(format!("last/{hash:016x}.json"));
        let bytes = path.exists().then(|| std::fs::read(&path).or_log("read what was last open"));
        let stored =
            bytes.flatten().and_then(|bytes| serde_json::from_slice(&bytes).or_log("reopen"));
        Self { path, stored }
    }

    /// Records what `document` has open. The file is written only when that changes.
    pub fn record(&mut self, document: &Document) {
        let (name, figure) = (document.name(), &document.session().figure);
        let open = Some(match document.file() {
            Some(file) => Reopenable::File(file.path.clone()),
            None if name == figure => Reopenable::Figure(figure.clone()),
            None => Reopenable::Session(name.into()),
        });
        if open != self.stored {
            let bytes = serde_json::to_vec(&open).or_log("note what is open").unwrap_or_default();
            save::write_state(&self.path, &bytes).or_log("note what is open");
            self.stored = open;
        }
    }
}
