//! What a `Renderer` sends to an `Executor`.

use serde::{Deserialize, Serialize};

use super::job::Job;
use crate::draft::Draft;
use crate::program::ProgramMode;

/// One job to do on one draft.
pub struct Request {
    pub draft: Draft,
    pub method: Method,
    pub job: Job,
}

/// Which renderer draws, and from which of the figure's two programs. The command line shows the
/// variants' comments as help.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::IntoStaticStr,
    strum::EnumMessage,
)]
#[strum(serialize_all = "snake_case")]
pub enum Method {
    /// The tuned renderer, with the knobs as constants
    Folded,
    /// The tuned renderer, with the knobs in a buffer
    Live,
    /// The textbook sphere tracer
    Plain,
    /// The textbook sphere tracer with the knobs in a buffer, to check many values without
    /// compiling
    PlainLive,
}

impl Method {
    /// Returns which of the two programs this method runs.
    pub fn mode(self) -> ProgramMode {
        if matches!(self, Self::Live | Self::PlainLive) {
            ProgramMode::Live
        } else {
            ProgramMode::Folded
        }
    }
}
