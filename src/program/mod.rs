//! Compiles a draft into a checked shader module. Nothing here needs a GPU.
//!
//! One draft gives two programs. The *folded* program has its knobs as constants. The *live*
//! program reads the same names from the knob buffer, so its text does not change while a knob
//! moves. A *piece* is the figure itself (the *wearer*, piece 0) or one of the parts that it wears.
//!
//! Each stage is a folder, and imports only from those before it:
//!
//! 1. `syntax`: tokens, the table of top-level items, and the listing with its source map.
//! 2. `messages`: naga's errors, in the author's terms.
//! 3. `glsl`: GLSL sources, translated to WGSL.
//! 4. `link`: sources, knobs, parts and the engine, joined into one module.
//! 5. `lints`: warnings about units and about divisions by zero.
//! 6. `export`: other shader languages, and each system's back end.
//! 7. `host`: the compiled [`Program`], and the functions of it that run on the CPU.
//!
//! `plan` and `compile` drive the stages. [`Plan::new`] only reads tokens, so it is cheap and safe
//! anywhere. [`Plan::compile`] runs naga on the author's code, which can overflow the stack, so the
//! studio and the commands call it only in the child process.

mod compile;
mod export;
mod glsl;
mod host;
mod link;
mod lints;
mod messages;
mod plan;
mod syntax;
#[cfg(test)]
mod tests;

pub use export::back_ends;
pub use export::translate::{Language, translate};
pub use host::glyph::{GlyphCanvas, Stroke};
pub use host::painter::PaintRecord;
pub use host::program::Program;
pub use link::engine::picture_kernels;
pub use link::fold::ProgramMode;
pub use link::{fold, kernel};
pub use plan::CompilePlan;
pub use syntax::{lexer, literal, numbers};
