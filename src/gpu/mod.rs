//! The renderer itself: the device, and the kernels in `shaders/engine/` that it runs.

mod adapter;
mod compiler_lock;
mod device;
mod drawing;
mod frame;
mod in_process;
mod pacing;
mod pipelines;
mod redraw;
mod runner;
mod sketch;
mod slice;
mod survey;
#[cfg(test)]
mod tests;
mod tracer;
mod tube_grid;

#[cfg(feature = "window")]
pub use device::backend_that_compiles;
pub use in_process::{InProcess, TRIES};
pub use pipelines::STACK_BYTES;
pub use runner::Activity;
