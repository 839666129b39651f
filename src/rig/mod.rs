//! The result of running a figure's `rig()` function for one pose.
//!
//! `rig()` is WGSL that runs on the CPU, once for each pose and each set of knob values. It makes:
//!
//! - *tubes*, which are limbs, necks and antlers. A tube is swept through *stations*, each of which
//!   is an elliptical cross-section, and the stretch between two stations is a *segment*;
//! - *bones*, which make the skeleton of a skinned mesh, and *sockets*, at which parts are worn;
//! - a struct of the author's own. Its `vec3f` members are the figure's *landmarks*.
//!
//! A *part* is another figure that this one wears, and a *piece* is the wearer or one of its parts.
//! (A tube's `part` field is unrelated.) The *painter* is the figure's `paint` function. Names that
//! start with `mq_` are the engine's WGSL, and names that end in `_m` are in metres.
//!
//! `recorder` collects what `rig()` passes to the engine, and `tube` and `bones` check that and turn
//! it into a [`RigLayout`]. `segment` then packs the tubes for the GPU, and `placing` moves a part's
//! layout onto its wearer. While a keyed clip plays, `posing` turns the bones, bending the `limbs` that are
//! pinned, and `carrying` moves the tubes with them. `handling` and `mirroring` make poses as an artist
//! drags. `shapes` puts the shapes that were made by hand on their bones, and `solids` measures them.
//! `references` and `profile` relate a layout to what the knob file says.

mod bones;
mod carrying;
#[cfg(feature = "window")]
mod handling;
mod limbs;
#[cfg(feature = "window")]
mod mirroring;
mod placing;
mod posing;
#[cfg(feature = "window")]
mod profile;
mod recorder;
mod references;
mod segment;
mod shapes;
mod solids;
mod tube;

use glam::Vec3;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::view::Bounds;
pub use bones::twin_names;
pub use bones::{Bone, MemberName, PartBones, Skeleton, Socket};
pub use carrying::Carrier;
#[cfg(feature = "window")]
pub use handling::{HandPosing, PoseHandle};
pub use limbs::Limb;
pub use placing::Transform;
pub use posing::Poser;
#[cfg(feature = "cli")]
pub use posing::arc;
#[cfg(feature = "window")]
pub use profile::CurveOnFigure;
pub use recorder::Recorder;
pub use segment::{SEGMENT_TEXELS, Segment};
pub use shapes::PlacedShape;
#[cfg(feature = "window")]
pub use shapes::ShapePlace;
pub use solids::Solid;
pub use tube::{Station, Tube};

/// Everything that `rig()` made for one pose, in the figure's space.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RigLayout {
    pub tubes: Vec<Tube>,
    pub skeleton: Skeleton,
    /// The wearer's skeleton as the rig made it, if a keyed clip has posed it since.
    pub unposed: Option<Skeleton>,
    /// The `vec3f` members of the author's struct.
    pub landmarks_m: IndexMap<String, Vec3>,
    /// The `f32` members of the author's struct.
    pub numbers: IndexMap<String, f32>,
    /// The whole of the author's struct as 32-bit scalars, which is how the GPU receives it.
    pub words: Vec<u32>,
    /// For each part, the bones that move it, or `None` if it could not be put on.
    pub carriers: Vec<Option<PartBones>>,
    /// Where each part that is on lies, by its name.
    pub placements: IndexMap<String, Transform>,
    /// The shapes that are drawn, in their order, each followed by any twin.
    pub shapes: Vec<PlacedShape>,
    /// Warnings about likely mistakes in `rig()`, and about parts that had to be left off.
    pub warnings: Vec<crate::diagnostic::Diagnostic>,
}

impl RigLayout {
    /// Packs every tube for the GPU. Each segment has a tag that says whose it is: the piece from
    /// bit 16, whether it is hidden in bit 15, whether it is a dressed rider's in bit 14, the tube from
    /// bit 3, and the tube's `part` below.
    pub fn segments(&self) -> Vec<Segment> {
        (0..)
            .zip(&self.tubes)
            .flat_map(|(index, tube)| {
                let owner = tube.piece << 16
                    | u32::from(tube.is_hidden) << 15
                    | u32::from(tube.is_dressed_rider) << 14;
                segment::pack(tube, owner | index << 3 | tube.part.min(7))
            })
            .collect()
    }

    /// Returns the wearer's own bones as the rig made them.
    pub fn base_skeleton(&self) -> Skeleton {
        self.unposed.clone().unwrap_or_else(|| self.skeleton.without_parts())
    }

    /// Returns a box round every station, or `None` if there are no tubes.
    pub fn tube_bounds(&self) -> Option<Bounds> {
        let stations = self.tubes.iter().flat_map(|tube| &tube.stations);
        let grow =
            |all: Bounds, at: &tube::Station| all.with(at.position_m, at.wide_m.max(at.deep_m));
        let bounds = stations.fold(Bounds::NOTHING, grow);
        (bounds != Bounds::NOTHING).then_some(bounds)
    }
}
