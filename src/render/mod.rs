//! The seam between those who want pictures and measurements of drafts and whatever makes them.
//!
//! A [`Renderer`] hands each [`Request`] to an [`Executor`]: `gpu` answers in this process, and
//! `child` in another.

mod renderer;
mod request;
mod shader;
mod shot;

pub use renderer::{Executor, Renderer};
pub use request::{Answer, Job, Kernels, Product, Report, Request, Stop, Swayed, Turn};
pub use shader::Form;
pub use shot::{
    AT_ONCE, CHUNK_PX, Method, Plot, Plots, Precedent, Quality, Sampled, Sampling, Shot,
    SurfaceSample, coarseness,
};
