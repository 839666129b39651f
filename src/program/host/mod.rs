//! Runs a compiled figure's functions on the CPU.

pub mod compiled;
pub mod laying_out;
pub mod painter;
