//! The studio as a whole: its state, its frame, and the one place where actions are carried out.
//!
//! `state` declares `Studio`, to which the other files add methods. In each `frame`, the studio
//!
//! 1. takes in what has changed outside it: files, typed code and finished jobs,
//! 2. turns keys and dropped files into actions, and applies them,
//! 3. shows the panels, and applies their actions, so that a drag reaches this frame's pictures,
//! 4. shows the page and any dialog, and applies their actions, and
//! 5. records an undo step if no gesture is under way, and updates the autosave.
//!
//! `apply` carries out an action, or hands it on:
//!
//! - `commands` runs the menus' commands.
//! - `opening` opens and restores work, and `files` saves it and acts on a dialog's answer.
//! - `shelving` duplicates, renames and trashes sessions.
//! - `takes`, `fitting` and `exporting` handle takes, the reference picture and exports.
//! - `clips` and `shapes` keep clips, and make parts and code of shapes.
//!
//! `window` opens the window, and `quitting` and `device_loss` keep the work safe when it closes.
//! `click_queue` keeps a slow frame from losing clicks.
//! `window_bench` times the studio, and `under_test` runs it without a window.
//!
//! Drafts, takes, the present and the shelf are explained in `model`.

mod apply;
mod click_queue;
mod clips;
mod commands;
mod comments;
mod device_loss;
mod exporting;
mod files;
mod fitting;
mod frame;
mod game;
mod keys;
mod opening;
mod quitting;
mod shapes;
mod shelving;
mod sources;
mod state;
mod takes;
mod tour_bench;
mod typing_bench;
#[cfg(feature = "under-test")]
mod under_test;
mod window;
mod window_bench;

pub use tour_bench::bench_tour;
pub use typing_bench::bench_typing;
#[cfg(feature = "under-test")]
pub use under_test::HeadlessStudio;
pub use window::open;
pub use window_bench::bench_window;
