//! The executor that renders in a child process. The child is this same binary, started with a
//! hidden command, and it runs `gpu`.
//!
//! A figure's code may crash or stall the shader compiler or the driver. In a child, that costs
//! only an error message and a new child.
//!
//! 1. `parent` takes a request, and has `process` start a child if none is running.
//! 2. The request crosses a pipe as a message of `protocol`.
//! 3. In the child, `serve` answers it, and sends *heartbeats* meanwhile. A heartbeat says that the
//!    work has moved on, and which [`Activity`] comes next.
//! 4. `parent` waits for the answer. It retries if the child was killed or lost its GPU, and gives
//!    up if the *silence*, the time since the last heartbeat, grows too long.

mod parent;
mod process;
mod protocol;
mod serve;
mod silence;

#[cfg(feature = "window")]
pub use crate::gpu::Activity;
pub use parent::ChildProcess;
#[cfg(feature = "window")]
pub use parent::Interrupt;
pub use process::LaunchOptions;
pub use protocol::{COMMAND, IN_BACKGROUND};
pub use serve::serve;
