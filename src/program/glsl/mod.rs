//! Stage 3 translates a figure's GLSL sources into WGSL, so that later stages compile only WGSL.
//!
//! 1. `preprocess` joins the sources and expands their macros, once `macro_growth` has found that
//!    this will end. The result is a list of *words*: tokens that remember where they were written.
//! 2. `idioms` respells what naga would misread, and `items` finds the top-level declarations.
//! 3. `sources` keeps the items that are used, and decides what each language sees of the other. An
//!    *export* is a GLSL item that WGSL sees. An *import* is a knob or a WGSL item that GLSL sees;
//!    `imports` declares a stub for each, which is dropped from the result.
//! 4. `arrange` puts the items in the order that naga needs.
//! 5. `to_wgsl` runs naga, and maps each line that it writes to a GLSL statement. `errors` words
//!    what naga refuses.
//!
//! A *page* is a whole shader pasted from Shadertoy or the like, with a `mainImage` or a `main`.
//! Every name that is not exported gets a prefix, so a page clashes with nothing. `page_setup` finds the
//! statements with which it sets the globals that the figure reads.

mod arrange;
mod errors;
mod idioms;
mod imports;
mod items;
mod macro_growth;
mod page_setup;
mod preprocess;
mod sources;
mod to_wgsl;

pub use sources::GlslSources;
