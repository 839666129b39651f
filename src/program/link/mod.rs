//! Stage 4 joins a figure's sources, its knobs, its parts and the engine into one module.
//!
//! 1. `source_index` finds which source declares each name of a piece, and writes the sources out.
//! 2. `fold` declares the knobs, and `live_literals` turns float literals into variables.
//! 3. `piece` compiles one piece alone. `contract` then checks its hooks, and `rig_struct` flattens
//!    what its rigs return. A piece can have several rigs, since each source may define one.
//! 4. `name_space` prefixes each part's names, and `parts` writes the code that puts it on.
//! 5. `engine` adds the engine's WGSL, with an entry point for each `kernel`. The *sketch* is a
//!    second set of kernels, which draw slowly but compile quickly. `layers` puts on the whole figure what
//!    comes last, such as the shapes that were made by hand, which `shape_code` can also spell out.
//! 6. `loops` gives the author's loops a budget of iterations. For the benchmark, `work_counts`
//!    makes a kernel count its work.
//!
//! The *knob buffer* is an array of *slots*, each of four 32-bit *words*. It holds the knobs, then
//! the live literals, then the curves' knots, and then the words of the layout that the rigs made.
//! A *loader* is a generated function that fills variables from it. A knob is *pinned* if WGSL
//! needs it as a constant, as for the size of an array: it is then folded in the live program too.

pub mod contract;
pub mod engine;
pub mod fold;
pub mod kernel;
pub mod layers;
pub mod live_literals;
pub mod loops;
pub mod name_space;
pub mod parts;
pub mod piece;
pub mod rig_struct;
pub mod shape_code;
pub mod source_index;
pub mod work_counts;
