//! The render interface: how the other rooms ask for pictures and measurements of a draft, without
//! knowing which process or device makes them.
//!
//! 1. A caller calls a method of [`Renderer`], such as [`Renderer::draw`].
//! 2. That method wraps its arguments in a [`Job`], and the job in a [`Request`].
//! 3. An [`Executor`] answers the request: `gpu` in this process, or `child` in another.
//! 4. The caller gets an [`Answer`], which holds the result and a [`Report`] of how it was made.
//!
//! Terms:
//! - The *field* is the figure's signed distance function, which is negative inside the figure.
//! - A *probe* is one evaluation of the field at a point.
//! - The *survey* is the search for the figure in space, which comes before most jobs.
//! - A *kernel* is a compute shader. A compiled *program* is a figure's code with its kernels.
//! - A [`Shot`] is everything but the draft that decides a picture.

mod answer;
mod job;
mod renderer;
mod request;
mod samples;
mod shader;
mod shot;

pub use answer::{Answer, Report, Stop};
pub use job::{ChangedField, Job, JobHandler, KernelSet, KnobOverride, Product};
pub use renderer::{Executor, Renderer};
pub use request::{Method, Request};
pub use samples::{CHUNK_PX, Plot, Plots, SurfaceSample};
pub use shader::ShaderFormat;
pub use shot::{
    BaselineFrame, INSTANT_FRAME_TIME, PixelData, Quality, Sampling, Shot, downscale_factor,
};
