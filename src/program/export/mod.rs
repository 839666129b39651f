//! Writes a figure in other shader languages.

pub mod back_ends;
pub mod glsl_gaps;
pub mod translate;
