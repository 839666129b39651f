//! Turns knobs for the artist: to follow a grab, to fit an outline, or at random.
//!
//! None of it knows a figure. It learns what a knob does by turning it a little and feeling the
//! field again.

mod dial;
mod feel;
pub mod fit;
mod grab;
mod motion;
mod skin;
#[cfg(test)]
mod tests;
mod tracking;
pub mod vary;

pub use dial::Free;
pub use feel::{Feel, Spot};
pub use grab::Grab;
