//! Compiles a draft into a checked shader module. Nothing here needs a GPU.
//!
//! A *figure* is a model that is written as shader sources, in WGSL or GLSL, with *knobs* for its
//! parameters. A *draft* is a figure with a value for each knob. The *engine* is Maquette's own
//! WGSL, which draws the figure, and all of whose names start with `mq_`. The compiler is naga.
//!
//! A *hook* is a function that a figure defines for the engine to call, and the *contract* is what
//! the two agree on: the hooks' signatures, and the types and functions that the engine offers.
//!
//! - `shape` returns the signed distance to the figure, and `paint` the surface at a point on it.
//! - `rig` runs on the CPU, once for each pose. It makes the *layout*: the bones, the *sockets* at
//!   which parts are worn, the *tubes* that are swept to make limbs, and a struct of the author's.
//!   The *phase*, which runs from 0 to 1 through an animation, chooses the pose.
//! - `glyph` runs on the CPU too, and draws the figure's smallest sprites pixel by pixel.
//! - `ground` is the only hook of a *ground*, which is a kind of figure that describes terrain.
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
//! 7. `optimize`: `shape`, rewritten to hoist what is uniform and to skip what is far.
//! 8. `host`: the compiled [`Program`], and the functions of it that run on the CPU.
//!
//! `plan` and `compile` drive the stages. [`CompilePlan::new`] only reads tokens, so it is cheap
//! and safe anywhere. [`CompilePlan::compile`] runs naga on the author's code, which can overflow
//! the stack, so the studio and the commands call it only in the child process that draws.
//!
//! `trace` comes after them all. It compiles a figure once more, to find the lines that make a point of its surface.

mod compile;
mod export;
mod glsl;
mod host;
mod link;
mod lints;
mod messages;
mod optimize;
mod plan;
mod syntax;
#[cfg(test)]
mod tests;
mod trace;

#[cfg(feature = "under-test")]
pub use export::back_ends;
pub use export::translate::{Language, translate};
pub use host::glyph::{GlyphCanvas, Stroke};
pub use host::painter::PaintRecord;
pub use host::program::Program;
pub use link::engine::shared_kernels_wgsl;
pub use link::fold::ProgramMode;
#[cfg(feature = "window")]
pub use link::shape_code;
pub use link::work_counts::count_work;
pub use link::{fold, kernel};
pub use optimize::figure::{HoistedValues, ProvenSkips};
pub use optimize::skip_grid::SkipDetail;
pub use plan::CompilePlan;
#[cfg(feature = "window")]
pub use syntax::literal;
#[cfg(feature = "window")]
pub use syntax::numbers;
#[cfg(feature = "window")]
pub use trace::Reading;
#[cfg(feature = "cli")]
pub use trace::SourceLine;
pub use trace::{CodeTracer, MadeLines, SpotTrace};
