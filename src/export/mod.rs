//! The one way to export. The studio, the command line and the library each build a request, pass
//! it to [`run`], and show or write what comes back. Nothing here writes a file or prints.
//!
//! A *subject* is a figure with its knob values and its *session*, which holds the artist's settings
//! and *takes* (named snapshots). The *before* is the take that is pinned for comparisons.
//!
//! A *request* is a struct that implements [`ExportRequest`]. It borrows the subjects to export,
//! and takes its settings from their sessions, so a front end applies its flags or controls to the
//! session first. [`run`] then has three stages:
//!
//! 1. It checks the destination, so that a bad name is refused before any slow work.
//! 2. It has the request make its *facts*: the picture, sheet, mesh or text, with its measurements.
//! 3. It encodes those as files, and returns the files, the warnings and the facts together.
//!
//! A new kind of export is a new request, in a file of its own. A new option of an existing kind is
//! a session's setting or a field of its request, and so reaches every front end at once.
//!
//! `fit` is not a request, since it results in a changed session and not in files. It is here
//! because the command line and the library share it.

#[cfg(feature = "cli")]
mod cast;
mod fit;
mod mesh;
mod pictures;
mod request;
#[cfg(feature = "cli")]
mod review;
mod shader;
mod sprites;

#[cfg(feature = "cli")]
pub use cast::CastExport;
pub use fit::{fit_subject, read_reference};
pub use mesh::MeshExport;
pub use pictures::{BoardExport, ComparisonExport, Framing, PictureExport, before_or_defaults};
pub use request::{ExportOutput, ExportRequest, run};
#[cfg(feature = "cli")]
pub use review::ReviewExport;
pub use shader::ShaderExport;
pub use sprites::SpriteSheetExport;
#[cfg(feature = "window")]
pub use sprites::sheet_drafts;
