//! Stage 7 holds the compiled `program`, and runs some of its functions on the CPU, in the
//! interpreter. The *host* is the Rust side of such a run.
//!
//! `rigs` runs `rig` to make a layout, and `glyph` runs `glyph` to make strokes. Both report
//! through the engine functions in `calls`. `painter` runs `paint` for a small picture.

pub mod calls;
pub mod glyph;
pub mod painter;
pub mod program;
mod rigs;
