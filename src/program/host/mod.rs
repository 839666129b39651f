//! Stage 7 holds the compiled `program`, and runs some of its functions on the CPU, in the
//! interpreter. The *host* is the Rust side of such a run. (In WGSL names such as `mq_host`, the
//! word means a part's wearer instead.)
//!
//! `rigs` runs `rig` to make a layout, and `glyph` runs `glyph` to make strokes. Both report
//! through the engine functions in `calls`. `painter` runs `paint` for a small picture.
//!
//! An *anchor* is a socket or a bone of a wearer, at which a part is placed. A part's *nudge* is
//! the move, turn and scale that the artist adds to that.

pub mod calls;
pub mod glyph;
pub mod painter;
pub mod program;
mod rigs;
