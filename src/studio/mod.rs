//! The studio: Maquette's window, and the only room that knows egui.
//!
//! Its own rooms import one way, each only from those above it here.
//!
//! - `model` holds the open work, how it is being viewed, and the actions that change them.
//! - `jobs` does slow work in the background.
//! - `widgets` has the theme and the controls.
//! - `context` is what a panel or a page may see during one frame.
//! - `panels` are the menus, the knobs and all else round the middle of the window.
//! - `pages` fill the middle, one at a time.
//! - `app` owns all of this, runs each frame and carries out the actions.
//!
//! A panel or a page changes only its own state. For anything else it asks for an `Action`.
//!
//! A *take* is a frozen copy of the knobs and the code, and the *present* is the draft that is
//! being edited. A comparison sets a take or the figure's defaults, the *before*, against the
//! *after*, which is the present or the take on show. The *line-up* is other sessions and
//! variations that stand beside the present on the board. Pictures are *stale* while the files
//! have an error, and then show the last figure that could be drawn. Lengths in *points* are in
//! egui's units, which follow the display's scale; those in `px` are physical pixels.

mod app;
mod context;
mod jobs;
mod model;
mod pages;
mod panels;
mod widgets;

#[cfg(feature = "under-test")]
pub use app::HeadlessStudio;
pub use app::{bench_window, open};
pub use jobs::panic_message;
pub use model::Start;
