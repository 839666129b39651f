//! What a figure's `rig()` laid out for one pose: its tubes, its bones, its landmarks and its numbers.

mod bones;
mod placing;
mod profile;
mod recorder;
mod references;
mod segment;
mod tube;

use glam::Vec3;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::view::Bounds;
pub use bones::{Bone, Named, Skeleton, Socket};
pub use placing::Placement;
pub use profile::Profile;
pub use recorder::Recorder;
pub use segment::{SEGMENT_TEXELS, Segment};
pub use tube::{Station, Tube};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    pub tubes: Vec<Tube>,
    pub skeleton: Skeleton,
    /// The `vec3f` members of the author's struct.
    pub landmarks_m: IndexMap<String, Vec3>,
    /// Its `f32` members.
    pub numbers: IndexMap<String, f32>,
    /// All of it, scalar by scalar.
    pub words: Vec<u32>,
    /// For each part, the bone that carries it. `None` if it could not be put on.
    pub carriers: Vec<Option<usize>>,
    /// Of what `rig` did that its author can hardly have meant, and of parts that are left off.
    pub warnings: Vec<crate::diagnostic::Diagnostic>,
}

impl Layout {
    pub fn segments(&self) -> Vec<Segment> {
        (0..)
            .zip(&self.tubes)
            .flat_map(|(index, tube)| {
                let whose = tube.piece << 16 | u32::from(tube.is_hidden) << 15;
                segment::all_of(tube, whose | index << 3 | tube.part.min(7))
            })
            .collect()
    }

    /// A box round every section. `None` if there are no tubes.
    pub fn tube_bounds(&self) -> Option<Bounds> {
        let stations = self.tubes.iter().flat_map(|tube| &tube.stations);
        let grow =
            |all: Bounds, at: &tube::Station| all.with(at.position_m, at.wide_m.max(at.deep_m));
        let bounds = stations.fold(Bounds::NOTHING, grow);
        (bounds != Bounds::NOTHING).then_some(bounds)
    }
}
