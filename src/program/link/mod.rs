//! Joins a figure's sources, its knobs, its parts and the engine into one listing.

pub mod contract;
pub mod dressing;
pub mod engine;
pub mod fold;
pub mod kernel;
pub mod loops;
pub mod loose;
pub mod name_space;
pub mod outline;
pub mod rig_struct;
