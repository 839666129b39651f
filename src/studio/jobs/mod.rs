//! The studio's background work, which keeps the window from ever waiting.
//!
//! A *job* is a function that runs on a thread of its own and is given a renderer. [`Jobs::start`]
//! starts one, and returns a [`Task`], which the window polls each frame. Dropping the task cancels
//! the job. Each request to the renderer borrows a child process from the `pool`, by the job's
//! [`Priority`].
//!
//! `task` and `pool` hold that machinery, and `pictures` keeps the viewport and the board up to
//! date. Every other file is one kind of job, with the state that the window keeps about it.
//!
//! Terms:
//!
//! - A *child* is a process that compiles and runs a figure's code, so that a crash or a hang there
//!   spares the window.
//! - A figure's *live* program reads its knobs at run time, so one compile serves every value. A
//!   *folded* program has one draft's values compiled in as constants, as an export does.
//! - Drafts, takes, the present and the board are explained in `model`.

mod exports;
mod fitting;
mod meadow_loader;
mod motion_check;
mod part_trial;
pub mod pictures;
mod pool;
mod preview;
mod study;
mod task;
mod thumbnails;
mod variations;

pub use exports::{ExportDestination, ExportSnapshot, Exported, Exports};
pub use fitting::FitJob;
pub use meadow_loader::MeadowLoader;
pub use motion_check::MotionCheck;
pub use part_trial::{PartTrial, PartTrialRequest, default_wear};
pub use pool::Priority;
pub use preview::Preview;
pub use study::{Studies, StudyResults};
pub use task::{Jobs, Task, panic_message};
pub use thumbnails::{PortraitSubject, Thumbnails};
pub use variations::{DrawnVariation, VariationJob, VariationRequest};
