//! What the window asks the scheduler for, and what it gets.

use std::sync::Arc;
use std::time::Duration;

use crate::board::PixelArtRule;
use crate::draft::Draft;
use crate::picture::Picture;
use crate::render::{Report, Shot};
use crate::studio::model::SubjectId;
use crate::view::Measure;

/// A place for one result about a subject. Most hold a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PictureSlot {
    /// The figure's measurements. Taking them also proves that its program compiles and draws.
    Survey,
    /// No result: this job compiles the live program's faster kernels, after the first pictures.
    Kernels,
    /// The folded program's WGSL, for the code pane.
    Listing,
    Viewport,
    /// A cell of the size board.
    Cell(usize),
    /// A sprite of the pixel ladder, which is the board's row of sprite sizes.
    Rung(usize),
    /// An ordinary picture that is averaged down to the size of the `Rung` with this index.
    Averaged(usize),
    /// A small silhouette, to compare with the reference picture's outline.
    Silhouette,
    /// A small silhouette as the sun sees it, from which the shadow on a backdrop is made.
    Shadow,
    /// A small silhouette of the figure at the key before the playhead (0), or the one after it (1).
    Ghost(usize),
}

/// One slot of one subject.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SlotKey {
    pub subject: SubjectId,
    pub slot: PictureSlot,
}

impl SlotKey {
    /// Returns a slot of the figure that is being edited.
    pub const fn present(slot: PictureSlot) -> Self {
        Self { subject: SubjectId::Now, slot }
    }
}

#[derive(Clone, PartialEq)]
pub struct PictureRequest {
    pub draft: Draft,
    /// The picture to draw. It is `None` for a survey or a listing.
    pub shot: Option<Shot>,
    /// How to show the picture as pixel art, if at all.
    pub pixels: Option<PixelArtRule>,
}

/// How far a picture has been refined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Refinement {
    /// The picture is smaller than was asked, and has one sample a pixel.
    Coarse,
    /// The picture has its full size, and one sample a pixel.
    Full,
    /// The picture is antialiased, and is the best that the live program gives.
    Smooth,
    /// The picture is from the folded program, and final.
    Folded,
}

#[derive(Clone)]
pub struct DrawnPicture {
    pub picture: Arc<Picture>,
    /// The shot that was asked for. The picture is `coarseness` times smaller along each side.
    pub shot: Shot,
    pub coarseness: u32,
    /// Whether this is the final picture of the draft and the shot that are wanted now.
    pub is_final: bool,
    /// How the picture was made, if it is a sprite.
    pub technique: Option<crate::pixel::Technique>,
    pub layout: Option<Arc<crate::rig::RigLayout>>,
}

/// A draft that has been measured, and is known to draw.
#[derive(Clone)]
pub struct Surveyed {
    pub draft: Draft,
    pub measure: Arc<Measure>,
    pub report: Arc<Report>,
}

#[derive(Clone)]
pub enum SlotContent {
    Nothing,
    Drawn(DrawnPicture),
    Surveyed(Surveyed),
    Listed(Arc<str>),
}

/// How many programs a worker has compiled, and how long the last has taken.
#[derive(Clone, Copy, Default)]
pub struct CompileCounts {
    pub count: u32,
    pub last_cost: Duration,
}

/// The state of all the requests, for the status bar and the benchmark.
#[derive(Clone, Default)]
pub struct PictureProgress {
    /// The least refinement among the pictures on the screen.
    pub refinement: Option<Refinement>,
    /// Whether every request has had at least a first answer.
    pub up_to_date: bool,
    /// Whether the workers have nothing left to do.
    pub finished: bool,
    /// Whether the present figure's first picture is waiting for a compiler.
    pub is_building: bool,
    pub live: CompileCounts,
    pub folded: CompileCounts,
    pub adapter: String,
    /// How many pictures have arrived for the viewport.
    pub viewports: u32,
    /// How many of those were coarse.
    pub coarse_viewports: u32,
}
