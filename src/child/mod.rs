//! The renderer in a child process: this same binary, under a hidden command.
//!
//! A figure's code may crash or stall the compiler or the driver. In a child, that costs one message
//! and a new child.

mod parent;
mod process;
mod protocol;
mod serve;
mod silence;

pub use crate::gpu::Activity;
pub use parent::{ChildProcess, Interrupt};
pub use process::Launch;
pub use protocol::{COMMAND, IN_BACKGROUND};
pub use serve::serve;
