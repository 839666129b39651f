//! Reports that something in the workbench folder may have changed. The caller finds out what did,
//! by loading again and comparing.
//!
//! Folders are watched, not files, since editors save by renaming. The watches are set anew after
//! every change, since a folder may have been deleted and made again. A Mac allows a program about
//! 21 watches, so `clips`, `games`, `grounds`, `knobs`, `sessions` and `shaders` each take one recursive watch. The
//! workbench folder's own watch is not recursive, since it may hold a whole game besides.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use notify::{ErrorKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::folder::FolderTree;
use crate::diagnostic::{Diagnostic, Fallible, Logged, Place};

/// A change is reported after this much quiet, so that an editor's rename and write count as one.
const QUIET: Duration = Duration::from_millis(30);
/// A folder that never goes quiet is still reported this often.
const LONGEST_WAIT: Duration = Duration::from_millis(250);

enum Signal {
    Changed,
    Failed(notify::Error),
    Stop,
}

/// Folders by their canonical paths. None lies inside one that is watched recursively.
type Folders = BTreeMap<PathBuf, RecursiveMode>;

/// Watches a workbench folder from a thread of its own, until it is dropped.
pub struct Watcher {
    signals: Sender<Signal>,
    problems: Receiver<Diagnostic>,
}

impl Watcher {
    /// Starts watching `root`. `on_change` is called after a change, and after a new entry in
    /// [`Self::problems`].
    pub fn start(root: &Path, on_change: impl Fn() + Send + 'static) -> Fallible<Self> {
        let ((signals, received), (reports, problems)) = (mpsc::channel(), mpsc::channel());
        let events = signals.clone();
        let forward = move |event: notify::Result<notify::Event>| {
            let signal = event.map_or_else(Signal::Failed, |_| Signal::Changed);
            events.send(signal).or_log("pass on a change");
        };
        let config = notify::Config::default()
            .with_event_kinds(EventKindMask::CORE)
            .with_follow_symlinks(false);
        let mut thread = WatchThread {
            system: RecommendedWatcher::new(forward, config)
                .map_err(|error| watch_warning(error, root))?,
            root: std::path::absolute(root).unwrap_or_else(|_| root.into()),
            watched: Folders::new(),
            signals: signals.clone(),
            reported: HashSet::new(),
            reports,
        };
        thread.renew();
        std::thread::spawn(move || {
            while thread.wait(&received) {
                thread.renew();
                on_change();
            }
        });
        Ok(Self { signals, problems })
    }

    /// Returns what has gone wrong with watching since the last call. Each problem comes once.
    pub fn problems(&self) -> Vec<Diagnostic> {
        self.problems.try_iter().collect()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.signals.send(Signal::Stop).or_log("stop watching");
    }
}

/// The state of the watching thread.
struct WatchThread {
    system: RecommendedWatcher,
    root: PathBuf,
    watched: Folders,
    signals: Sender<Signal>,
    reported: HashSet<String>,
    reports: Sender<Diagnostic>,
}

impl WatchThread {
    /// Waits for a change or a new problem, and for the quiet after it. Returns false to stop.
    fn wait(&mut self, signals: &Receiver<Signal>) -> bool {
        let mut first: Option<Instant> = None;
        while first.is_none_or(|first| first.elapsed() < LONGEST_WAIT) {
            let is_news = match signals.recv_timeout(first.map_or(Duration::MAX, |_| QUIET)) {
                Ok(Signal::Changed) => true,
                Ok(Signal::Failed(error)) => self.report(error),
                Ok(Signal::Stop) => return false,
                Err(_) => break,
            };
            first = first.or(is_news.then(Instant::now));
        }
        true
    }

    /// Passes on `error` if it is new, and returns whether it was. [`Self::renew`] meets the same
    /// error after every change.
    fn report(&mut self, error: notify::Error) -> bool {
        let problem = watch_warning(error, &self.root);
        self.reported.insert(problem.to_string()) && self.reports.send(problem).is_ok()
    }

    /// Sets the watches that the folders now call for, and removes the others.
    fn renew(&mut self) {
        let wanted = folders_to_watch(&self.root);
        for folder in self.watched.keys().filter(|folder| !wanted.contains_key(*folder)) {
            // This fails harmlessly for a deleted folder, whose watch has gone with it.
            self.system.unwatch(folder).ok();
        }
        for (folder, &mode) in &wanted {
            if let Err(error) = self.system.watch(folder, mode)
                && !matches!(error.kind, ErrorKind::PathNotFound)
            {
                self.signals.send(Signal::Failed(error.add_path(folder.clone()))).or_log("report");
            }
        }
        // A folder may have come or gone before the watch that would have told of it was set.
        if wanted != self.watched && wanted != folders_to_watch(&self.root) {
            self.signals.send(Signal::Changed).or_log("pass on a change");
        }
        self.watched = wanted;
    }
}

fn watch_warning(mut error: notify::Error, root: &Path) -> Diagnostic {
    let paths = std::mem::take(&mut error.paths);
    let cause = match error.kind {
        ErrorKind::MaxFilesWatch => "the system lets no more folders be watched".into(),
        _ => error.to_string(),
    };
    Place::from_path(paths.first().map_or(root, PathBuf::as_path)).warning(format!(
        "Files saved here may not reload by themselves: {}.",
        cause.trim_end_matches('.')
    ))
}

fn folders_to_watch(root: &Path) -> Folders {
    let mut found = Folders::new();
    add_nearest_folder(root, &mut found);
    for top in
        ["clips", "games", "grounds", "knobs", "shaders", "sessions"].map(|name| root.join(name))
    {
        let tree = FolderTree::list(&top);
        let real_folders = tree.folders.iter().filter_map(|folder| folder.canonicalize().ok());
        found.extend(real_folders.map(|real| (real, RecursiveMode::Recursive)));
        // A linked file changes in its target's folder, and a missing target may come back there.
        for path in tree.entries.iter().chain([&top]) {
            if let Ok(target) = path.read_link() {
                let real = path.canonicalize().unwrap_or_else(|_| path.with_file_name(target));
                add_nearest_folder(&real, &mut found);
            }
        }
    }
    let is_covered = |folder: &Path| {
        folder.ancestors().skip(1).any(|above| found.get(above) == Some(&RecursiveMode::Recursive))
    };
    found.clone().into_iter().filter(|(folder, _)| !is_covered(folder)).collect()
}

/// Adds `path` if it is a folder, or else the nearest folder above it that exists.
fn add_nearest_folder(path: &Path, found: &mut Folders) {
    let nearest = path.ancestors().find(|folder| folder.is_dir());
    if let Some(real) = nearest.and_then(|folder| folder.canonicalize().or_log("watch a folder")) {
        found.entry(real).or_insert(RecursiveMode::NonRecursive);
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    /// This limit only keeps a failing test from hanging.
    const TIMEOUT: Duration = Duration::from_secs(60);

    fn started(root: &Path) -> (Watcher, Receiver<()>) {
        let (sender, changes) = mpsc::channel();
        (Watcher::start(root, move || sender.send(()).unwrap_or_default()).unwrap(), changes)
    }

    #[track_caller]
    fn assert_noticed(changes: &Receiver<()>, change: std::io::Result<()>) {
        change.unwrap();
        changes.recv_timeout(TIMEOUT).unwrap();
        while changes.recv_timeout(LONGEST_WAIT).is_ok() {}
    }

    #[test]
    fn forty_figures_beside_a_games_build_take_three_watches() {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().canonicalize().unwrap();
        for number in 0..40 {
            for top in ["shaders", "target", "knobs"] {
                fs::create_dir_all(root.join(format!("{top}/{number}/parts"))).unwrap();
            }
        }
        let tops = ["knobs", "shaders"].map(|top| (root.join(top), RecursiveMode::Recursive));
        let wanted = tops.into_iter().chain([(root.clone(), RecursiveMode::NonRecursive)]);
        assert_eq!(folders_to_watch(&root), wanted.collect());
    }

    #[test]
    fn a_workbench_is_followed_from_before_it_exists_and_after_it_is_restored() {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().join("Documents/Maquette");
        let (watcher, changes) = started(&root);
        for gone in [root.join("shaders/elk"), root.join("shaders"), root.clone(), root.clone()] {
            assert_noticed(&changes, fs::create_dir_all(root.join("shaders/elk/parts")));
            assert_noticed(&changes, fs::write(root.join("shaders/elk/parts/leg.wgsl"), "leg"));
            assert_noticed(&changes, fs::remove_dir_all(gone));
        }
        assert_eq!(watcher.problems(), []);
    }

    #[cfg(unix)]
    #[test]
    fn a_linked_folder_is_followed_even_round_a_circle_and_after_it_is_restored() {
        let scratch = tempfile::tempdir().unwrap();
        let (shaders, shared) =
            (scratch.path().join("own/shaders"), scratch.path().join("far/lib"));
        for folder in [&shaders, &shared.join("parts")] {
            fs::create_dir_all(folder).unwrap();
        }
        std::os::unix::fs::symlink(&shared, shaders.join("lib")).unwrap();
        std::os::unix::fs::symlink(&shaders, shared.join("back")).unwrap();
        let (watcher, changes) = started(&scratch.path().join("own"));
        for _ in 0..2 {
            assert_noticed(&changes, fs::write(shared.join("parts/leg.wgsl"), "leg"));
            assert_noticed(&changes, fs::remove_dir_all(&shared));
            assert_noticed(&changes, fs::create_dir_all(shared.join("parts")));
        }
        assert_eq!(watcher.problems(), []);
    }

    /// Linux cannot watch a folder whose path is over 4,096 bytes long.
    #[cfg(target_os = "linux")]
    #[test]
    fn a_folder_that_cannot_be_watched_is_reported_once_whenever_it_comes() {
        let scratch = tempfile::tempdir().unwrap();
        let (root, long) = (scratch.path(), format!("{}/", "x".repeat(250)).repeat(9));
        for top in ["shaders", "aside"] {
            fs::create_dir_all(root.join(top).join(&long)).unwrap();
        }
        let (early, changes) = started(root);
        assert_noticed(
            &changes,
            fs::rename(root.join("aside"), root.join("shaders").join(long).join("in")),
        );
        let (late, late_changes) = started(root);
        assert_noticed(&late_changes, Ok(()));
        for watcher in [&early, &late] {
            assert!(watcher.problems()[0].message.contains("may not reload"));
        }
        assert_noticed(&changes, fs::write(root.join("shaders/ball.wgsl"), "ball"));
        assert_eq!(early.problems(), []);
    }
}
