//! What the parent and the child say to each other: postcard messages, each after its length.
//!
//! Drivers print to standard output, even in the middle of a message, and safe code cannot redirect
//! that on every system. So the child's two streams are the other way round: it reads orders from
//! its standard output, and writes replies to its standard input. What a driver prints then goes
//! to the reading end of a pipe, which refuses it.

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
pub const IN_BACKGROUND: &str = "--in-background";
/// Above the largest picture. A longer message is a sign that the stream is out of step.
const LONGEST_MESSAGE_BYTES: u32 = 1 << 29;

#[derive(Serialize, Deserialize)]
pub enum Order {
    /// The figure of the requests that follow.
    Know(Arc<Figure>),
    Do {
        values: Arc<Vec<Value>>,
        method: Method,
        job: Box<Job>,
    },
    /// Drop the last request at the end of the slice in hand.
    Cancel,
    /// Try Vulkan before Direct3D. It comes before the first request.
    PreferVulkan,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// Still working, and not stuck.
    Beat(Activity),
    /// The request is worth another try, in a new child.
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
    if length > LONGEST_MESSAGE_BYTES {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let mut bytes = vec![0; length as usize];
    stream.read_exact(&mut bytes)?;
    postcard::from_bytes(&bytes).map_err(io::Error::other)
}
