//! Stage 2 turns naga's errors into messages that name the author's line and say what to write.
//!
//! `wgsl_errors` is the entry. It takes the first explanation that fits:
//!
//! 1. a mistake that it recognises itself, such as assigning to a knob or misspelling a name;
//! 2. a habit from another shader language, from `advice`;
//! 3. a missing type conversion, which `conversions` finds by trial;
//! 4. naga's own message, reworded or tidied by `naga_text`.
//!
//! `recovery` goes on to the errors after the first. `common` holds the sentences that the GLSL stage and the contract check share with it. To
//! *blame* is to choose the place in the author's files at which a message is shown.

mod advice;
pub mod common;
mod conversions;
pub mod naga_text;
pub mod recovery;
pub mod wgsl_errors;
