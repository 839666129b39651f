//! Unsaved work, kept in the user's state folder so that it outlives a crash, a kill or a quit.
//!
//! Each studio writes to a slot of its own: an ordinary session file, a note about it, and a lock
//! that it holds for as long as it runs. A slot whose lock is free is an orphan, for the next studio
//! on the same workbench folder to bring back.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant, SystemTime};

use serde::{Deserialize, Serialize};

use super::{Edits, is_same_place};
use crate::diagnostic::{Diagnostic, Fallible, Logged, Place};
use crate::limits;
use crate::session::Session;
use crate::text::TextFile;
use crate::workbench::SessionFile;
use crate::workbench::save;

/// A change is written this long after it is made, along with any that follow it by then.
const DELAY: Duration = Duration::from_millis(400);

#[derive(Clone, PartialEq)]
pub struct Unsaved {
    pub session: Session,
    pub name: Option<String>,
    pub file: Option<SessionFile>,
    pub code: Edits,
}

#[derive(Serialize, Deserialize)]
struct About {
    workbench: String,
    name: Option<String>,
    file: Option<SessionFile>,
    code: Edits,
    /// The artist went on to other work, so this is offered but not brought back unasked.
    set_aside: bool,
}

pub struct Orphan {
    /// The slot's session file.
    pub path: PathBuf,
    pub unsaved: Unsaved,
    pub set_aside: bool,
    pub written: SystemTime,
}

enum Order {
    /// `None` when all is saved.
    Keep(Option<Box<Unsaved>>),
    SetAside,
    /// Delete this orphan, once what is to be kept has been written.
    Absorb(PathBuf),
    /// Write at once, and say how it went.
    Flush(Sender<Fallible<()>>),
}

pub struct Recovery {
    folder: PathBuf,
    workbench: String,
    kept: Option<Unsaved>,
    orders: Option<Sender<Order>>,
    pub errors: Receiver<Diagnostic>,
    autosaver: Option<JoinHandle<()>>,
}

impl Recovery {
    /// `on_change` is called when the list of orphans may have changed, or an error waits.
    pub fn start(
        state_folder: &Path,
        workbench: &Path,
        on_change: impl Fn() + Send + 'static,
    ) -> Self {
        let folder = state_folder.join("unsaved");
        let real = workbench.canonicalize().or_else(|_| std::path::absolute(workbench));
        let workbench = real.unwrap_or_else(|_| workbench.into()).display().to_string();
        let ((orders, inbox), (complaints, errors)) = (mpsc::channel(), mpsc::channel());
        let mut autosaver = Autosaver {
            folder: folder.clone(),
            workbench: workbench.clone(),
            slot: None,
            work: None,
        };
        let autosaver = std::thread::spawn(move || {
            while let Ok(first) = inbox.recv() {
                let due = Instant::now() + DELAY;
                let mut orders = vec![first];
                while !matches!(orders.last(), Some(Order::Flush(_)))
                    && let Ok(next) =
                        inbox.recv_timeout(due.saturating_duration_since(Instant::now()))
                {
                    orders.push(next);
                }
                let moves_orphans =
                    orders.iter().any(|order| matches!(order, Order::SetAside | Order::Absorb(_)));
                let complained =
                    autosaver.carry_out(orders).is_err_and(|error| complaints.send(error).is_ok());
                if complained || moves_orphans {
                    on_change();
                }
            }
        });
        Self {
            folder,
            workbench,
            kept: None,
            orders: Some(orders),
            errors,
            autosaver: Some(autosaver),
        }
    }

    fn order(&self, order: Order) {
        self.orders.as_ref().map(|orders| orders.send(order).or_log("reach the autosave"));
    }

    pub fn keep(&mut self, unsaved: Option<Unsaved>) {
        if unsaved != self.kept {
            self.kept.clone_from(&unsaved);
            self.order(Order::Keep(unsaved.map(Box::new)));
        }
    }

    /// Returns once what was last kept is on the disk, or cannot be.
    pub fn flush(&self) -> Fallible<()> {
        let (reply, outcome) = mpsc::channel();
        self.order(Order::Flush(reply));
        outcome.recv().unwrap_or_else(|_| Err(Diagnostic::error("Autosave has stopped.")))
    }

    /// Leaves what was last kept as an orphan, and goes on in a new slot.
    pub fn set_aside(&mut self) {
        self.kept = None;
        self.order(Order::SetAside);
    }

    /// Call this after [`Self::keep`] has been given the orphan's work, or to discard it.
    pub fn absorb(&self, orphan: &Path) {
        self.order(Order::Absorb(orphan.into()));
    }

    /// Newest first.
    pub fn orphans(&self) -> Vec<Orphan> {
        let paths =
            self.folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let sessions = paths.filter(|path| path.extension().is_some_and(|ending| ending == "ron"));
        let mut orphans: Vec<Orphan> = sessions.filter_map(|path| self.orphan(path)).collect();
        orphans.sort_by_key(|orphan| std::cmp::Reverse(orphan.written));
        orphans
    }

    fn orphan(&self, path: PathBuf) -> Option<Orphan> {
        const READ: &str = "read an autosave";
        if File::open(path.with_extension("lock")).is_ok_and(|lock| lock.try_lock_shared().is_err())
        {
            return None;
        }
        let about: About =
            serde_json::from_slice(&std::fs::read(path.with_extension("json")).or_log(READ)?)
                .or_log(READ)?;
        let About { name, file, code, set_aside, .. } = Some(about)
            .filter(|about| is_same_place(about.workbench.as_ref(), self.workbench.as_ref()))?;
        let session = Session::parse(&TextFile::read(&path, limits::SESSION_BYTES).or_log(READ)?)
            .or_log(READ)?
            .session;
        let written = path.metadata().and_then(|file| file.modified()).or_log(READ)?;
        Some(Orphan { path, unsaved: Unsaved { session, name, file, code }, set_aside, written })
    }
}

/// Waits for the last change to reach the disk.
impl Drop for Recovery {
    fn drop(&mut self) {
        self.orders = None;
        self.autosaver.take().map(JoinHandle::join);
    }
}

struct Autosaver {
    folder: PathBuf,
    workbench: String,
    slot: Option<(PathBuf, File)>,
    work: Option<Box<Unsaved>>,
}

impl Autosaver {
    fn carry_out(&mut self, orders: Vec<Order>) -> Fallible<()> {
        let (mut absorbed, mut waiting) = (Vec::new(), None);
        let mut result = Ok(());
        for order in orders {
            match order {
                Order::Keep(work) => self.work = work,
                Order::Absorb(orphan) => absorbed.push(orphan),
                Order::Flush(reply) => waiting = Some(reply),
                Order::SetAside => {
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
        match waiting {
            // Whoever waits tells the artist.
            Some(reply) if written.is_err() => {
                reply.send(written).or_log("tell of the autosave");
                return result.map_err(failed);
            }
            Some(reply) => drop(reply.send(Ok(())).or_log("tell of the autosave")),
            None => written?,
        }
        result.map_err(failed)?;
        absorbed.iter().for_each(|orphan| delete(orphan));
        Ok(())
    }

    fn write(&mut self, set_aside: bool) -> Fallible<()> {
        let Some(work) = &self.work else {
            self.slot.take().inspect(|(path, _)| delete(path));
            return Ok(());
        };
        let text = work.session.to_ron();
        if text.len() as u64 > limits::SESSION_BYTES {
            return Err(Diagnostic::error("The session is too large to read back. Delete a take."));
        }
        let (path, _) = match &self.slot {
            Some(slot) => slot,
            None => self
                .slot
                .insert(new_slot(&self.folder).map_err(|e| Place::of_path(&self.folder).error(e))?),
        };
        let Unsaved { name, file, code, .. } = (**work).clone();
        let about = About { workbench: self.workbench.clone(), name, file, code, set_aside };
        let about = serde_json::to_vec_pretty(&about).map_err(Diagnostic::error)?;
        save::write_state(&path.with_extension("json"), &about)?;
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
