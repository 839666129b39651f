//! What crosses the seam, each way.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::shot::{Method, Plots, Precedent, Sampling, Shot};
use crate::diagnostic::Diagnostic;
use crate::draft::Draft;
use crate::knob::Value;
use crate::picture::Picture;
use crate::program::{GlyphCanvas, Language, Stroke};
use crate::view::{Bounds, Measure};

#[derive(Serialize, Deserialize)]
pub struct Request {
    pub draft: Draft,
    pub method: Method,
    pub job: Job,
}

#[derive(Serialize, Deserialize)]
pub enum Job {
    Listing {
        phase: f32,
        language: Language,
    },
    /// Warns of each system on which the figure would not draw.
    BackEnds,
    /// The answer is the report's layout.
    LayOut {
        phase: f32,
    },
    Prepare(Kernels),
    Measure {
        phase: f32,
    },
    RoughMeasure {
        phase: f32,
    },
    Probe {
        phase: f32,
        points_m: Vec<glam::Vec3>,
    },
    /// The same with no survey, and so with no correction.
    RoughProbe {
        phase: f32,
        points_m: Vec<glam::Vec3>,
    },
    /// The same probes once for each turn, with no survey between.
    Sway {
        phase: f32,
        points_m: Vec<glam::Vec3>,
        turns: Vec<Turn>,
    },
    /// `SurfaceSample`s, as bytes.
    Inspect {
        phase: f32,
        samples: serde_bytes::ByteBuf,
    },
    Land(Plots),
    Draw(Shot, Option<Sampling>),
    Redraw(Shot, Option<Precedent>),
    Glyph(GlyphCanvas),
}

/// Another value for one knob, which is given by its index.
#[derive(Clone, Serialize, Deserialize)]
pub struct Turn {
    pub knob: usize,
    pub value: Value,
}

/// The figure after a [`Turn`].
#[derive(Serialize, Deserialize)]
pub struct Swayed {
    pub distances_m: Vec<f32>,
    pub layout: Option<std::sync::Arc<crate::rig::Layout>>,
}

/// Which of a program's kernels to compile ahead of their need.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Kernels {
    /// The cheapest that can measure a figure and give a glimpse of it.
    First,
    /// Those that draw fastest.
    All,
}

#[derive(Serialize, Deserialize)]
pub enum Product {
    Nothing,
    Listing(String),
    Measure(Measure),
    Distances(Vec<f32>),
    Swayed(Vec<Option<Swayed>>),
    Picture(Picture),
    Bytes(serde_bytes::ByteBuf),
    Strokes(Vec<Stroke>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answer<T> {
    pub product: T,
    pub report: Report,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Report {
    pub warnings: Vec<Diagnostic>,
    /// The knobs whose every change compiles the live program anew.
    pub pinned_knobs: Vec<String>,
    /// Whether this request needed a program that was not kept.
    pub new_program: bool,
    pub kernels_compiled: u32,
    /// Spent in naga and in the driver's compiler.
    pub compiling: Duration,
    pub has_all_kernels: bool,
    /// How often the device was waited for.
    pub waits: u32,
    pub adapter: String,
    pub is_software: bool,
    pub layout: Option<std::sync::Arc<crate::rig::Layout>>,
    /// A box that surely holds the figure.
    pub loose_bounds: Option<Bounds>,
    pub is_endless: bool,
    pub correction: Option<crate::view::Correction>,
}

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
