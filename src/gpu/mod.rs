//! The renderer itself: the device, and the kernels in `shaders/engine/` that it runs.

mod device;
mod drawing;
mod frame;
mod in_process;
mod pipelines;
mod redraw;
mod runner;
mod sketch;
mod slice;
mod survey;
mod tracer;
mod tube_grid;

pub use in_process::InProcess;
pub use pipelines::STACK_BYTES;
pub use runner::Activity;
