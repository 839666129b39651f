//! What the window asks the scheduler for, and what it gets.

use std::sync::Arc;
use std::time::Duration;

use crate::board::Pixels;
use crate::draft::Draft;
use crate::picture::Picture;
use crate::render::{Report, Shot};
use crate::studio::model::SubjectId;
use crate::view::Measure;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PictureSlot {
    /// The figure's measure, which also proves that its program compiles and draws.
    Survey,
    /// No picture: the rest of the live program, which is compiled behind the first pictures.
    Kernels,
    Listing,
    Viewport,
    Cell(usize),
    /// Of the pixel ladder, and the same merely averaged down.
    Rung(usize),
    Averaged(usize),
    /// Small, to hold against the reference picture's outline.
    Silhouette,
}

pub type Slot = (SubjectId, PictureSlot);

#[derive(Clone, PartialEq)]
pub struct RenderRequest {
    pub draft: Draft,
    pub shot: Option<Shot>,
    pub pixels: Option<Pixels>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Finish {
    Coarse,
    Full,
    Smooth,
    Folded,
}

#[derive(Clone)]
pub struct Drawn {
    pub picture: Arc<Picture>,
    /// As it was asked for. The picture is `coarseness` times smaller along each side.
    pub shot: Shot,
    pub coarseness: u32,
    /// Whether it is the finished picture of the draft and the shot that are wanted now.
    pub is_final: bool,
    pub technique: Option<crate::pixel::Technique>,
    pub layout: Option<Arc<crate::rig::Layout>>,
}

#[derive(Clone)]
pub struct Surveyed {
    pub draft: Draft,
    pub measure: Arc<Measure>,
    pub report: Arc<Report>,
}

#[derive(Clone)]
pub enum Product {
    Nothing,
    Drawn(Drawn),
    Surveyed(Surveyed),
    Listed(Arc<str>),
}

#[derive(Clone, Copy, Default)]
pub struct Builds {
    pub count: u32,
    pub last_cost: Duration,
}

#[derive(Clone, Default)]
pub struct Progress {
    /// The least finished of the pictures on show.
    pub finish: Option<Finish>,
    /// Whether every request has had at least a first answer, and whether each has had its last.
    pub up_to_date: bool,
    pub finished: bool,
    /// Whether the present figure's first picture waits for a compiler.
    pub is_building: bool,
    pub live: Builds,
    pub folded: Builds,
    pub adapter: String,
    /// How many pictures have come for the viewport, and how many of those were coarse.
    pub viewports: u32,
    pub coarse_viewports: u32,
}
