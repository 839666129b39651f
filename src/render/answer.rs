//! What comes back for a request: an [`Answer`], or the reason why the work stopped.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;
use crate::rig::RigLayout;
use crate::view::{Bounds, DistanceCorrection};

/// A job's result, with a report of how it was made.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answer<T> {
    pub product: T,
    pub report: Report,
}

/// What the executor learnt while it did a job. A field that the job had no need for keeps its
/// default.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Report {
    pub warnings: Vec<Diagnostic>,
    /// The knobs that WGSL needs as constants, so that every change of one compiles the live
    /// program again.
    pub pinned_knobs: Vec<String>,
    /// Whether this request needed a program that was not in the cache.
    pub new_program: bool,
    pub kernels_compiled: u32,
    /// The time that was spent in naga and in the driver's compiler.
    pub compiling: Duration,
    /// Whether the program's fastest kernels are ready to draw.
    pub has_all_kernels: bool,
    /// Whether the picture was made from the hits of an earlier frame, with no march.
    pub reused_geometry: bool,
    /// How often the CPU waited for the GPU.
    pub waits: u32,
    /// The name of the graphics adapter.
    pub adapter: String,
    /// Whether the adapter is a CPU that imitates a GPU.
    pub is_software: bool,
    /// What the figure's rig made, if it has a rig.
    pub layout: Option<Arc<RigLayout>>,
    /// A box that holds the figure with room to spare.
    pub loose_bounds: Option<Bounds>,
    /// Whether the figure reaches past the searched space, so that only its middle is drawn.
    pub is_endless: bool,
    /// What is done to a field that is no true distance, so that it can be drawn.
    pub correction: Option<DistanceCorrection>,
}

/// Why a job ended without a result.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Stop {
    Cancelled,
    Failed(Diagnostic),
}

impl From<Diagnostic> for Stop {
    fn from(error: Diagnostic) -> Self {
        Self::Failed(error)
    }
}

impl From<Stop> for Diagnostic {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Cancelled => Self::error("Cancelled."),
            Stop::Failed(error) => error,
        }
    }
}
