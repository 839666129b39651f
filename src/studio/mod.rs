//! The studio: Maquette's window, and the only module that uses egui.
//!
//! Each of its modules imports only from those above it in this list.
//!
//! - `model` holds the open work, how it is being viewed, and the actions that change them.
//! - `jobs` does slow work in the background.
//! - `widgets` has the theme and the controls.
//! - `context` is what a panel or a page may see during one frame.
//! - `panels` are the menus, the knobs and everything else around the middle of the window.
//! - `pages` fill the middle, one at a time.
//! - `app` owns all of this, runs each frame and carries out the actions.
//!
//! A panel or a page changes only its own state. For anything else it queues an `Action`.
//!
//! Terms:
//!
//! - A *figure* is a model written as a shader, and its *knobs* are its named parameters. A *draft*
//!   is a figure with a value for each knob. A *session* is the document that the user saves.
//! - The *present* is the draft that is being edited, and a *take* is a named snapshot of it.
//! - A comparison sets the *before*, a take or the figure's defaults, against the *after*, which is
//!   the present or the take on show.
//! - The *size board*, or *board*, shows the figure at the sizes at which a player would see it
//!   from several *distances*. The *line-up* is the other sessions and variations that stand beside
//!   the present there.
//! - Pictures are *stale* while the files have an error, and then show the last figure that could
//!   be drawn.
//! - Lengths in *points* are in egui's units, which follow the display's scale. Those in `px` are
//!   physical pixels.

mod app;
mod context;
mod jobs;
mod model;
mod pages;
mod panels;
mod widgets;

#[cfg(feature = "under-test")]
pub use app::HeadlessStudio;
pub use app::{bench_tour, bench_typing, bench_window, open};
pub use jobs::panic_message;
pub use model::Start;
