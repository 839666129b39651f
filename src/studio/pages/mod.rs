//! The pages, of which one at a time fills the middle of the window.
//!
//! Each keeps its own state from frame to frame, and has a `show` that takes a `Context`. Slow work
//! goes to a job, and the page shows what it has until the result comes.

pub mod figure;
pub mod meadow;
pub mod mesh;
pub mod shelf;
pub mod sprites;
pub mod study;
pub mod vary;
