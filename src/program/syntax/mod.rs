//! Stage 1 reads source text without compiling it. It is cheap, and safe on any text.
//!
//! 1. `crate::lexer` cuts a source into tokens.
//! 2. `hash_lines` and `checks` refuse the mistakes that naga would report badly.
//! 3. `items` makes the table of what the source declares, which every later stage consults.
//!
//! An *item* is a declaration at the top level of a source. A `listing` is the WGSL text that later
//! stages assemble, with its source map. `numbers` finds all of a source's float literals, and
//! `literal` the one number or colour that an artist points at in the editor. `engine_names` lists
//! what the engine offers a figure, `figure_code` finds what a figure's sources use and define, and
//! `ir` has helpers for naga's intermediate representation.

pub mod checks;
pub mod engine_names;
mod figure_code;
pub mod hash_lines;
pub mod ir;
pub mod items;
pub mod listing;
#[cfg(feature = "window")]
pub mod literal;
pub mod numbers;
