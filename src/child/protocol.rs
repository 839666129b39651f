//! The messages between the parent and the child. Each is encoded with postcard, and sent after its
//! length.
//!
//! Drivers print to standard output, even in the middle of a message, and safe code cannot redirect
//! that on every system. So the child's two streams are swapped: it reads from its standard output,
//! and writes to its standard input. What a driver prints then goes to the reading end of a pipe,
//! which refuses it.

use std::io::{self, Read, Write};
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;
use crate::draft::Figure;
use crate::gpu::Activity;
use crate::knob::Value;
use crate::render::{Answer, Job, Method, Product, Stop};

/// The first argument that makes this binary a child.
pub const COMMAND: &str = "--render-worker";
/// The argument that makes a child lower its own priority.
pub const IN_BACKGROUND: &str = "--in-background";
/// The argument that makes a child try Vulkan before Direct3D.
pub const PREFER_VULKAN: &str = "--prefer-vulkan";
/// This is more than the largest picture needs. A greater length means that the stream is damaged.
const MAX_MESSAGE_BYTES: u32 = 1 << 29;

#[derive(Serialize, Deserialize)]
pub enum ToChild {
    /// Sets the figure of the requests that follow, so that moving a knob sends only the values.
    SetFigure(Arc<Figure>),
    /// Asks for a job on that figure.
    Run { values: Arc<Vec<Value>>, method: Method, job: Box<Job> },
    /// Stops the current request after the GPU's current batch of work.
    Cancel,
}

#[derive(Serialize, Deserialize)]
pub enum ToParent {
    /// The child is still making progress, and this activity comes next.
    Heartbeat(Activity),
    /// The child has lost its GPU, so the request is worth another try in a new child.
    DeviceLost(Diagnostic),
    Done(Box<Result<Answer<Product>, Stop>>),
}

pub fn send(stream: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let bytes = postcard::to_stdvec(message).map_err(io::Error::other)?;
    stream.write_all(&(bytes.len() as u32).to_le_bytes())?;
    stream.write_all(&bytes)?;
    stream.flush()
}

pub fn receive<T: DeserializeOwned>(stream: &mut impl Read) -> io::Result<T> {
    let mut length = [0; 4];
    stream.read_exact(&mut length)?;
    let length = u32::from_le_bytes(length);
    if length > MAX_MESSAGE_BYTES {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let mut bytes = vec![0; length as usize];
    stream.read_exact(&mut bytes)?;
    postcard::from_bytes(&bytes).map_err(io::Error::other)
}
