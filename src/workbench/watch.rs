//! Tells when something in the workbench folder may have changed. What changed is for the caller
//! to find out, by loading again and comparing.
//!
//! Folders are watched, not files, since editors save by renaming; and watches are set anew after
//! every change, since a folder may have been deleted and made again.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::diagnostic::{Fallible, Place};

/// Long enough for an editor's rename and write to arrive as one change.
const QUIET: Duration = Duration::from_millis(30);
/// A folder that never goes quiet is still reported this often.
const LONGEST_WAIT: Duration = Duration::from_millis(250);
/// Deeper than any real folder of shaders, and the end of a circle of links.
const DEEPEST: usize = 12;

enum Signal {
    Changed,
    Stop,
}

/// Watches until it is dropped.
pub struct Watcher(Sender<Signal>);

impl Watcher {
    pub fn start(root: &Path, on_change: impl Fn() + Send + 'static) -> Fallible<Self> {
        let (sender, signals) = mpsc::channel();
        let events = sender.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if !event.is_ok_and(|event| matches!(event.kind, EventKind::Access(_))) {
                events.send(Signal::Changed).ok();
            }
        });
        let mut watcher = watcher.map_err(|cause| {
            Place::of_path(root)
                .warning(format!("Saved files will not reload by themselves: {cause}."))
        })?;
        let root = std::path::absolute(root).unwrap_or_else(|_| root.into());
        arm(&mut watcher, &root);
        std::thread::spawn(move || {
            while settled_change(&signals) {
                arm(&mut watcher, &root);
                on_change();
            }
        });
        Ok(Self(sender))
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.0.send(Signal::Stop).ok();
    }
}

/// Waits for a change and for the quiet after it. False means stop.
fn settled_change(signals: &Receiver<Signal>) -> bool {
    let Ok(Signal::Changed) = signals.recv() else { return false };
    let start = Instant::now();
    while start.elapsed() < LONGEST_WAIT {
        match signals.recv_timeout(QUIET) {
            Ok(Signal::Changed) => {}
            Ok(Signal::Stop) => return false,
            Err(_) => break,
        }
    }
    true
}

fn arm(watcher: &mut RecommendedWatcher, root: &Path) {
    let mut folders: BTreeSet<PathBuf> = nearest_folder(root).into_iter().collect();
    for room in ["grounds", "knobs", "shaders", "sessions"] {
        gather(&root.join(room), 0, &mut folders);
    }
    for folder in folders {
        // A folder that has just gone is reported by its parent.
        watcher.watch(&folder, RecursiveMode::NonRecursive).ok();
    }
}

fn nearest_folder(path: &Path) -> Option<PathBuf> {
    path.ancestors().find(|folder| folder.is_dir())?.canonicalize().ok()
}

/// Adds `path` and the folders under it, and the folders of the files that it links to.
fn gather(path: &Path, depth: usize, folders: &mut BTreeSet<PathBuf>) {
    if path.is_dir() {
        if depth < DEEPEST && path.canonicalize().is_ok_and(|real| folders.insert(real)) {
            for entry in path.read_dir().into_iter().flatten().flatten() {
                gather(&entry.path(), depth + 1, folders);
            }
        }
    } else if let Ok(target) = path.read_link() {
        let real = path.canonicalize().unwrap_or_else(|_| path.with_file_name(target));
        folders.extend(nearest_folder(&real));
    }
}
