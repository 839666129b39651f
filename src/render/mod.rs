//! The render interface: how the rest of the crate asks for pictures and measurements, without
//! knowing which process or device makes them.
//!
//! 1. A caller calls a method of [`Renderer`], such as [`Renderer::draw`].
//! 2. That method wraps its arguments in a [`Job`], and the job in a [`Request`].
//! 3. An [`Executor`] answers the request: `gpu` in this process, or `child` in another.
//! 4. The caller gets an [`Answer`], which holds the result and a [`Report`] of how it was made.
//!
//! Terms:
//! - A *figure* is an author's model: shader code and its knobs. A *draft* is a figure with a value
//!   for each knob, and the *phase* is the time within its animation, from 0 to 1.
//! - The *painter* is the figure's `paint` function, which colours its surface. Its `rig` function
//!   runs on the CPU, and gives a *layout* of bones and of *tubes*, which are swept limbs.
//! - The *field* is the figure's signed distance function, which is negative inside the figure.
//! - A *probe* is one evaluation of the field at a point.
//! - The *survey* is the search for the figure in space, which comes before most jobs.
//! - A *kernel* is a compute shader. A compiled *program* is a figure's code with its kernels.
//!   The *folded* program has the knobs as constants. The *live* program reads them from a buffer,
//!   so that a knob can move without a compile.
//! - The *tuned* renderer is the optimised one. The *plain* renderer is the reference for it.
//! - A [`Shot`] is everything but the draft that decides a picture.

mod answer;
mod job;
mod renderer;
mod request;
mod samples;
mod shader;
mod shot;

pub use answer::{Answer, Report, Stop};
pub use job::{ChangedField, Job, JobHandler, KernelSet, KnobOverride, Product, WorkCounts};
pub use renderer::{Executor, Renderer};
pub use request::{Method, Request};
#[cfg(feature = "cli")]
pub use samples::Plot;
pub use samples::{CHUNK_PX, Plots, SurfaceSample};
pub use shader::ShaderFormat;
#[cfg(feature = "window")]
pub use shot::INSTANT_FRAME_TIME;
pub use shot::{BaselineFrame, PixelData, Quality, Sampling, Shot};
#[cfg(feature = "cli")]
pub use shot::{downscale_factor, sketch_downscale_factor};
