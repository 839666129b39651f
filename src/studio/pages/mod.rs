//! The pages, of which one at a time fills the middle of the window.
//!
//! Each keeps its own state from frame to frame, and has a `show` that takes a `Context`. Slow work
//! goes to a job, and the page shows what it has until the result comes.
//!
//! - `figure` is the main page: the viewport, beside the size board or the pixel ladder.
//! - `meadow` shows a herd of the figure as sprites in a landscape, from near to very far.
//! - `mesh` and `sprites` set up and preview those two exports.
//! - `shelf` is the browser of saved sessions.
//! - `study` shows how much each knob changes the figure.
//! - `vary` offers random variations of the knobs.

pub mod cast;
pub mod figure;
pub mod meadow;
pub mod mesh;
pub mod shelf;
pub mod sprites;
pub mod study;
pub mod vary;
