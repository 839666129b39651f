//! The executor that renders in this process: a GPU, and the kernels of `shaders/engine/` on it.
//!
//! A request passes through these stages:
//!
//! 1. `in_process` takes it, and recovers from a GPU that fails. `program_cache` finds or builds
//!    its program, and `handler` does its job.
//! 2. `tracer` uploads the knobs and the rig, and `survey` finds the figure in space.
//! 3. `draw` chooses how to draw the picture, and which kernels to run.
//! 4. `runner` has `pipelines` compile each kernel, and runs it in slices that `pacing` sizes.
//! 5. `queue` records the dispatches, submits them and reads back the results. `device`, `buffers`
//!    and `uniforms` hold what it works with.
//!
//! Terms, besides those of `render`:
//! - An *item* is one kernel invocation's work, such as a probe, a tile or a sample of a pixel.
//! - A *dispatch* runs one kernel over a range of items, and a *submit* hands dispatches to the
//!   GPU.
//! - A *slice* is as many of a kernel's items as take about 40 ms.
//! - A *pose* is a figure at one set of knob values and one phase.
//! - The *prepass* marches one cone for each tile of the picture. A tile is *active* if its cone
//!   meets the figure, and only active tiles are drawn.
//! - The *sketch* is a slow way to draw that compiles quickly, for the first picture of new code.
//! - *Loop work* counts the iterations of the author's loops, so that a slow submit can be stopped.

mod adapter;
mod buffers;
mod compiler_lock;
mod device;
mod draw;
mod failure;
mod handler;
mod in_process;
mod pacing;
mod pipelines;
mod program_cache;
mod queue;
mod runner;
mod survey;
#[cfg(test)]
mod tests;
mod tracer;
mod tube_grid;
mod uniforms;

#[cfg(feature = "window")]
pub use device::backend_that_compiles;
pub use in_process::{InProcess, MAX_TRIES};
pub use pipelines::STACK_BYTES;
pub use runner::Activity;
