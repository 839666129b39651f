//! Autosaves unsaved work to the user's state folder, so that it outlives a crash, a kill or a
//! quit.
//!
//! Each studio writes to a *slot* of its own, which is three files: an ordinary session (`.ron`),
//! its metadata (`.json`), and a lock that the studio holds while it uses the slot (`.lock`). A
//! slot whose lock is free is an *orphan*, which the next studio on the same workbench can restore.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant, SystemTime};

use serde::{Deserialize, Serialize};

use super::{CodeEdits, is_same_place};
use crate::diagnostic::{Diagnostic, Fallible, Logged, Place};
use crate::limits;
use crate::session::Session;
use crate::text::TextFile;
use crate::workbench::{SessionFile, save};

/// A change is written this long after it is made, along with any that follow it by then.
const DELAY: Duration = Duration::from_millis(400);

/// All that is needed to restore a document that has unsaved work.
#[derive(Clone, PartialEq)]
pub struct Unsaved {
    pub session: Session,
    pub name: Option<String>,
    pub file: Option<SessionFile>,
    pub code: CodeEdits,
}

/// The contents of a slot's `.json` file.
#[derive(Serialize, Deserialize)]
struct SlotMetadata {
    workbench: String,
    name: Option<String>,
    file: Option<SessionFile>,
    code: CodeEdits,
    /// Whether the artist went on to other work. Then the shelf offers the slot, but a new studio
    /// does not restore it by itself.
    set_aside: bool,
}

/// Autosaved work that no running studio is using.
pub struct Orphan {
    /// The slot's session file.
    pub path: PathBuf,
    pub unsaved: Unsaved,
    pub set_aside: bool,
    pub written: SystemTime,
}

/// A message to the autosave thread.
enum SlotCommand {
    /// Store this work, or empty the slot if there is none.
    Keep(Option<Box<Unsaved>>),
    /// Leave the slot as an orphan, and use a new one from now on.
    SetAside,
    /// Delete this orphan, once the present work has been written.
    DeleteOrphan(PathBuf),
    /// Write at once, and reply with the outcome.
    Flush(Sender<Fallible<()>>),
}

/// The window's handle to the autosave thread.
pub struct Recovery {
    folder: PathBuf,
    workbench: String,
    /// The work that was last sent to the thread.
    kept: Option<Unsaved>,
    sender: Option<Sender<SlotCommand>>,
    pub errors: Receiver<Diagnostic>,
    thread: Option<JoinHandle<()>>,
}

impl Recovery {
    /// Starts the thread. It calls `on_change` when the orphans may have changed, or it has an
    /// error.
    pub fn start(
        state_folder: &Path,
        workbench: &Path,
        on_change: impl Fn() + Send + 'static,
    ) -> Self {
        let folder = state_folder.join("unsaved");
        let real = workbench.canonicalize().or_else(|_| std::path::absolute(workbench));
        let workbench = real.unwrap_or_else(|_| workbench.into()).display().to_string();
        let ((sender, inbox), (error_sender, errors)) = (mpsc::channel(), mpsc::channel());
        let saver = Autosaver {
            folder: folder.clone(),
            workbench: workbench.clone(),
            ..Default::default()
        };
        let thread = Some(std::thread::spawn(move || saver.run(inbox, error_sender, on_change)));
        Self { folder, workbench, kept: None, sender: Some(sender), errors, thread }
    }

    fn send(&self, message: SlotCommand) {
        self.sender.as_ref().map(|sender| sender.send(message).or_log("reach the autosave"));
    }

    /// Has this work autosaved soon, if it differs from the last. `None` means that all is saved.
    pub fn keep(&mut self, unsaved: Option<Unsaved>) {
        if unsaved != self.kept {
            self.kept.clone_from(&unsaved);
            self.send(SlotCommand::Keep(unsaved.map(Box::new)));
        }
    }

    /// Waits until the work that was last kept is on the disk, or has failed to be written.
    pub fn flush(&self) -> Fallible<()> {
        let (reply, outcome) = mpsc::channel();
        self.send(SlotCommand::Flush(reply));
        outcome.recv().unwrap_or_else(|_| Err(Diagnostic::error("Autosave has stopped.")))
    }

    /// Leaves the work that was last kept as an orphan, and goes on in a new slot.
    pub fn set_aside(&mut self) {
        self.kept = None;
        self.send(SlotCommand::SetAside);
    }

    /// Deletes an orphan. To restore one safely, first give its work to [`Self::keep`]: the orphan
    /// is deleted only after that has been written.
    pub fn delete_orphan(&self, orphan: &Path) {
        self.send(SlotCommand::DeleteOrphan(orphan.into()));
    }

    /// Returns this workbench's orphans, the newest first.
    pub fn orphans(&self) -> Vec<Orphan> {
        let paths = self.folder.read_dir().into_iter().flatten().flatten().map(|it| it.path());
        let sessions = paths.filter(|path| path.extension().is_some_and(|ending| ending == "ron"));
        let mut orphans: Vec<Orphan> = sessions.filter_map(|path| self.orphan(path)).collect();
        orphans.sort_by_key(|orphan| std::cmp::Reverse(orphan.written));
        orphans
    }

    /// Reads a slot. Returns `None` if it is in use, unreadable, or of another workbench.
    fn orphan(&self, path: PathBuf) -> Option<Orphan> {
        const READ: &str = "read an autosave";
        let lock = File::open(path.with_extension("lock"));
        if lock.is_ok_and(|lock| lock.try_lock_shared().is_err()) {
            return None;
        }
        let json = std::fs::read(path.with_extension("json")).or_log(READ)?;
        let metadata: SlotMetadata = serde_json::from_slice(&json).or_log(READ)?;
        let SlotMetadata { workbench, name, file, code, set_aside } = metadata;
        is_same_place(workbench.as_ref(), self.workbench.as_ref()).then_some(())?;
        let text = TextFile::read(&path, limits::SESSION_BYTES).or_log(READ)?;
        let session = Session::parse(&text).or_log(READ)?.session;
        let written = path.metadata().and_then(|file| file.modified()).or_log(READ)?;
        Some(Orphan { path, unsaved: Unsaved { session, name, file, code }, set_aside, written })
    }
}

/// Waits for the last change to reach the disk.
impl Drop for Recovery {
    fn drop(&mut self) {
        self.sender = None;
        self.thread.take().map(JoinHandle::join);
    }
}

/// The state of the autosave thread.
#[derive(Default)]
struct Autosaver {
    folder: PathBuf,
    workbench: String,
    /// The slot's session file and its held lock, while there is work to keep.
    slot: Option<(PathBuf, File)>,
    work: Option<Box<Unsaved>>,
}

impl Autosaver {
    /// Handles the messages in batches, until the sender is dropped.
    fn run(
        mut self,
        inbox: Receiver<SlotCommand>,
        errors: Sender<Diagnostic>,
        on_change: impl Fn(),
    ) {
        while let Ok(first) = inbox.recv() {
            let (due, mut batch) = (Instant::now() + DELAY, vec![first]);
            while !matches!(batch.last(), Some(SlotCommand::Flush(_)))
                && let Ok(next) = inbox.recv_timeout(due.saturating_duration_since(Instant::now()))
            {
                batch.push(next);
            }
            let changes_orphans = batch
                .iter()
                .any(|it| matches!(it, SlotCommand::SetAside | SlotCommand::DeleteOrphan(_)));
            let has_failed = self.handle(batch).is_err_and(|error| errors.send(error).is_ok());
            if has_failed || changes_orphans {
                on_change();
            }
        }
    }

    /// Applies a batch, and writes the newest work once. After any failure, no orphan is deleted.
    fn handle(&mut self, messages: Vec<SlotCommand>) -> Fallible<()> {
        let (mut to_delete, mut waiting) = (Vec::new(), None);
        let mut result = Ok(());
        for message in messages {
            match message {
                SlotCommand::Keep(work) => self.work = work,
                SlotCommand::DeleteOrphan(orphan) => to_delete.push(orphan),
                SlotCommand::Flush(reply) => waiting = Some(reply),
                SlotCommand::SetAside => {
                    result = result.and(self.write(true));
                    (self.slot, self.work) = (None, None);
                }
            }
        }
        let failed = |error: Diagnostic| Diagnostic {
            message: format!("Autosave failed, so save your work yourself. {}", error.message),
            ..error
        };
        let written = self.write(false).map_err(failed);
        let is_written = written.is_ok();
        match waiting {
            // The caller of `flush` shows the error, so it is not reported here too.
            Some(reply) => drop(reply.send(written).or_log("tell of the autosave")),
            None => written?,
        }
        result.map_err(failed)?;
        to_delete.iter().filter(|_| is_written).for_each(|orphan| delete(orphan));
        Ok(())
    }

    /// Writes the work to the slot or, if there is no work, deletes the slot.
    fn write(&mut self, set_aside: bool) -> Fallible<()> {
        let Some(work) = &self.work else {
            self.slot.take().inspect(|(path, _)| delete(path));
            return Ok(());
        };
        let text = work.session.to_ron();
        if text.len() as u64 > limits::SESSION_BYTES {
            return Err(Diagnostic::error("The session is too large to read back. Delete a take."));
        }
        let slot = self.slot.take().map_or_else(|| new_slot(&self.folder), Ok);
        let (path, _) =
            self.slot.insert(slot.map_err(|it| Place::from_path(&self.folder).error(it))?);
        let Unsaved { name, file, code, .. } = (**work).clone();
        let metadata =
            SlotMetadata { workbench: self.workbench.clone(), name, file, code, set_aside };
        let metadata = serde_json::to_vec_pretty(&metadata).map_err(Diagnostic::error)?;
        save::write_state(&path.with_extension("json"), &metadata)?;
        save::write_state(path, text.as_bytes())
    }
}

fn new_slot(folder: &Path) -> std::io::Result<(PathBuf, File)> {
    std::fs::create_dir_all(folder)?;
    let mut names = tempfile::Builder::new();
    let (lock, path) = names.prefix("work-").suffix(".lock").tempfile_in(folder)?.keep()?;
    lock.lock()?;
    Ok((path.with_extension("ron"), lock))
}

fn delete(slot: &Path) {
    for extension in ["ron", "json", "lock"] {
        std::fs::remove_file(slot.with_extension(extension)).or_log("delete an autosave");
    }
}
