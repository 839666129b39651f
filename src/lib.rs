//! Maquette is a live-coding shader and knob workbench: tune a figure, and see it at the sizes at
//! which a player will.
//!
//! This library holds all of the `maquette` command, and gives a game's build script the same
//! exports. Open a [`Workbench`], load a [`Subject`], set its knobs, and take what you need:
//!
//! ```
//! let mut gnome = maquette::Workbench::open(".")?.subject("gnome")?;
//! gnome.set("hat_height", 1.25)?;
//! assert!(gnome.wgsl()?.contains("const hat_height: f32 = 1.25;"));
//! # Ok::<(), maquette::Message>(())
//! ```
//!
//! With `default-features = false` it builds without the window (`window`) and the command line
//! (`cli`). Unlike those, the library runs a figure's code in the calling process, so a figure that
//! crashes the graphics driver takes the build script with it. `maquette check` finds such a
//! figure.

#![warn(missing_docs)]

mod board;
#[cfg(feature = "cli")]
mod child;
#[cfg(feature = "cli")]
mod cli;
mod color;
mod diagnostic;
mod draft;
mod export;
#[cfg(test)]
mod fuzz;
mod gpu;
#[cfg(feature = "cli")]
mod import;
mod interpreter;
mod knob;
#[cfg(feature = "cli")]
mod language;
mod lexer;
mod library;
mod limits;
#[cfg(feature = "cli")]
mod meadow;
mod mesh;
mod picture;
mod pixel;
mod program;
mod render;
#[cfg(feature = "cli")]
mod review;
mod rig;
mod ron_comments;
mod ron_file;
mod session;
mod shaping;
#[cfg(feature = "window")]
mod studio;
mod text;
#[cfg(feature = "under-test")]
#[doc(hidden)]
#[allow(missing_docs)]
pub mod under_test;
#[cfg(feature = "cli")]
mod usage;
mod view;
mod workbench;

pub use library::{Message, Subject, Workbench};

/// Runs the `maquette` command on this process's arguments.
///
/// Call it first thing in `main`: the renderer starts this same executable again as its child.
#[cfg(feature = "cli")]
pub fn run() -> std::process::ExitCode {
    cli::run()
}

/// Does as [`run`] does, for a program with no terminal: a failure is shown in a message box.
#[cfg(feature = "window")]
pub fn run_from_desktop() -> std::process::ExitCode {
    cli::desktop::run()
}
