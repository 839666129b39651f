//! The kinds of job that a renderer does, each with its arguments and its own type of result.
//!
//! To add a kind, add a line to the table below, a method to `Renderer`, and a method to the
//! [`JobHandler`] in `gpu`. The compiler holds both ends to the types in the table.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::answer::Stop;
use super::samples::Plots;
use super::shot::{BaselineFrame, Sampling, Shot};
use crate::knob::Value;
use crate::picture::Picture;
use crate::program::{GlyphCanvas, Language, MadeLines, SpotTrace, Stroke};
use crate::rig::RigLayout;
use crate::view::Measure;

/// A job whose result has the type `T`.
pub(super) struct TypedJob<T> {
    pub job: Job,
    /// Takes the result out of the form in which it crosses between processes.
    pub unpack: fn(Product) -> Option<T>,
}

/// Declares both ends of the interface from lines of `method: Variant { arguments } -> Result;`.
macro_rules! jobs {
    ($($name:ident: $Variant:ident $({ $($arg:ident: $Arg:ty),* })? -> $Output:ty;)*) => {
        /// What a request asks for. The methods of `Renderer` describe each kind.
        #[derive(Clone, Serialize, Deserialize)]
        pub enum Job {
            $($Variant $({ $($arg: $Arg),* })?,)*
        }

        /// The result of any job, in the form in which it crosses between processes.
        #[derive(Serialize, Deserialize)]
        pub enum Product {
            $($Variant($Output),)*
        }

        /// Does the work of each kind of job.
        pub trait JobHandler {
            $(fn $name(&mut self $($(, $arg: $Arg)*)?) -> Result<$Output, Stop>;)*
        }

        impl Job {
            /// Calls the handler's method for this kind of job.
            pub fn run(self, handler: &mut impl JobHandler) -> Result<Product, Stop> {
                match self {
                    $(Self::$Variant $({ $($arg),* })? => {
                        handler.$name($($($arg),*)?).map(Product::$Variant)
                    })*
                }
            }

            $(pub(super) fn $name($($($arg: $Arg),*)?) -> TypedJob<$Output> {
                let unpack = |it| if let Product::$Variant(it) = it { Some(it) } else { None };
                TypedJob { job: Self::$Variant $({ $($arg),* })?, unpack }
            })*
        }
    };
}

jobs! {
    // These five need only the program.
    listing: Listing { phase: f32, language: Language } -> String;
    check_back_ends: BackEnds -> ();
    lay_out: LayOut { phase: f32 } -> Option<Arc<RigLayout>>;
    trace_spot: TraceSpot { phase: f32, point_m: Vec3, pixel_m: f32 } -> SpotTrace;
    trace_lines: TraceLines { phase: f32, points_m: Vec<Vec3>, pixel_m: f32 } -> MadeLines;

    // These three need the GPU too.
    prepare: Prepare { kernels: KernelSet } -> ();
    rough_probe: RoughProbe { phase: f32, points_m: Vec<Vec3> } -> Vec<f32>;
    paint_ground: PaintGround { plots: Plots } -> ByteBuf;

    // The rest also need a survey of the figure. Surface samples travel as bytes, for speed.
    measure: Measure { phase: f32 } -> Measure;
    rough_measure: RoughMeasure { phase: f32 } -> Measure;
    probe: Probe { phase: f32, points_m: Vec<Vec3> } -> Vec<f32>;
    probe_changes: ProbeChanges { phase: f32, points_m: Vec<Vec3>, changes: Vec<KnobOverride> }
        -> Vec<Option<ChangedField>>;
    inspect: Inspect { phase: f32, samples: ByteBuf } -> ByteBuf;
    draw: Draw { shot: Shot, sampling: Option<Sampling> } -> Picture;
    count_work: CountWork { shot: Shot } -> WorkCounts;
    redraw: Redraw { shot: Shot, baseline: Option<BaselineFrame> } -> Picture;
    glyph: Glyph { canvas: GlyphCanvas } -> Vec<Stroke>;
}

impl Job {
    /// Returns the phase at which the job looks at the figure.
    pub fn phase(&self) -> f32 {
        match self {
            Self::Listing { phase, .. }
            | Self::LayOut { phase }
            | Self::TraceSpot { phase, .. }
            | Self::TraceLines { phase, .. }
            | Self::RoughProbe { phase, .. }
            | Self::Measure { phase }
            | Self::RoughMeasure { phase }
            | Self::Probe { phase, .. }
            | Self::ProbeChanges { phase, .. }
            | Self::Inspect { phase, .. } => *phase,
            Self::Draw { shot, .. } | Self::CountWork { shot } | Self::Redraw { shot, .. } => {
                shot.phase
            }
            Self::Glyph { canvas } => canvas.phase,
            Self::BackEnds | Self::Prepare { .. } | Self::PaintGround { .. } => 0.0,
        }
    }
}

/// A new value for the knob that has the index `knob`.
#[derive(Clone, Serialize, Deserialize)]
pub struct KnobOverride {
    pub knob: usize,
    pub value: Value,
}

/// The field at the probed points, and the rig's layout, after one [`KnobOverride`].
#[derive(Serialize, Deserialize)]
pub struct ChangedField {
    pub distances_m: Vec<f32>,
    pub layout: Option<Arc<RigLayout>>,
}

/// What all the kernels of one picture have done. Only the lanes that take a branch count for it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct WorkCounts {
    pub field_calls: u32,
    /// The operations on scalars, and the reads of buffers.
    pub operations: u64,
}

/// Which of a program's kernels to compile before they are needed.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum KernelSet {
    /// The kernels that compile soonest, and can measure a figure and draw a first picture of it.
    First,
    /// The kernels that draw fastest.
    All,
}
