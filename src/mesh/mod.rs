//! Turns a figure into a game mesh within a budget of triangles, and writes it as glTF.
//!
//! `Mesh::from_figure`, in `pipeline`, runs these stages, with `piece` doing the work for each
//! piece. All of them are deterministic:
//!
//! 1. `narrow_band` and `dense` sample the field near its surface, and extract a dense mesh.
//! 2. `morph` follows each morph knob to the ends of its range, and `armature` makes rough skin
//!    weights. Both are optional.
//! 3. `covered` drops the triangles that lie under another piece of the outfit.
//! 4. `simplify` brings each piece within its budget, `visible` drops what cannot be seen from any
//!    side, and `manifold` repairs the topology.
//! 5. `armature` fits the final skin weights, and `accuracy` measures the result.
//! 6. `atlas` unwraps the mesh, `bake` fills its maps, and `morph` adds its targets.
//!
//! `glb` writes the file. `shading` and `viewing` draw the mesh on the CPU. The stages share
//! `field`, which queries the figure, and `surface`, the plain triangle mesh.
//!
//! Terms:
//!
//! - A *draft* is a figure with a value for each knob. A *phase* is a time in its animation, from 0
//!   to 1.
//! - The *field* is the figure's signed distance function, which is negative inside. Its *paint* is
//!   the colour, gloss, metalness and glow on its surface.
//! - A *landmark* is a point that the figure's rig names. A *socket* is a named frame on a bone, to
//!   which a game can attach things.
//! - A *piece* is the wearer of an outfit, or one part that it wears. Each gets its own mesh.
//! - A *bind pose* is the pose in which a skinned mesh is made. A *clip* is one animation.
//! - *Skin weights* say how much each bone moves each vertex.
//! - A *morph target* is an offset for each vertex, which stands for one end of a knob's range.
//! - A *UV island* is a connected patch of triangles that lies flat in the texture.
//! - A triangle is *folded* if it has turned over. That has nothing to do with the *folded
//!   program*, which is the figure's shader with its knobs compiled in as constants.

mod accuracy;
mod armature;
mod atlas;
mod bake;
mod covered;
mod dense;
mod field;
mod glb;
mod manifold;
mod morph;
mod narrow_band;
mod nearest;
mod piece;
mod pipeline;
mod raster;
mod shading;
mod simplify;
mod surface;
mod tangents;
#[cfg(feature = "window")]
pub mod viewing;
mod visible;

use glam::Vec3;

use crate::diagnostic::Diagnostic;
use crate::draft::Draft;
use crate::rig::Socket;
pub use accuracy::MeshAccuracy;
pub use armature::Armature;
#[cfg(feature = "cli")]
pub use armature::ClipPlayback;
#[cfg(feature = "window")]
pub use armature::{bind_pose, clip_options};
pub use bake::UvLayout;
use bake::{BakedMaterial, MeshColors};
use surface::Surface;

/// The finished mesh of one piece. The wearer's mesh owns those of the parts.
pub struct Mesh {
    pub name: String,
    /// The meshes of the parts that it wears. Each has the same bones and clips as this one.
    pub worn: Vec<Mesh>,
    /// The figure in the pose that was meshed. For the wearer, it includes the whole outfit.
    pub draft: Draft,
    pub phase: f32,
    surface: Surface,
    normals: Vec<Vec3>,
    material: BakedMaterial,
    sockets: Vec<Socket>,
    /// `None` unless the mesh is skinned.
    pub armature: Option<Armature>,
    pub morphs: Vec<MorphTargetDeltas>,
    /// Whether one half was meshed, and then mirrored in x = 0.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub is_symmetric: bool,
    pub accuracy: MeshAccuracy,
    pub warnings: Vec<Diagnostic>,
}

/// A morph target: how each vertex's position and normal change at one end of a knob's range.
pub struct MorphTargetDeltas {
    pub name: String,
    pub position_deltas_m: Vec<Vec3>,
    pub normal_deltas: Vec<Vec3>,
    /// The 98th percentile of the morphed mesh's distance from the field.
    pub distance_m: f32,
}

impl Mesh {
    /// Returns this mesh, and then the mesh of each part that it wears.
    pub fn pieces(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(&self.worn)
    }

    /// Returns the height that errors are reported as shares of.
    pub fn height_m(&self) -> f32 {
        self.armature.as_ref().map_or_else(|| self.surface.height_m(), |armature| armature.height_m)
    }

    /// Counts the triangles of all the pieces.
    pub fn triangles(&self) -> usize {
        self.pieces().map(|piece| piece.surface.triangles.len()).sum()
    }

    /// Counts the vertices of all the pieces.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn vertices(&self) -> usize {
        self.pieces().map(|piece| piece.surface.positions_m.len()).sum()
    }

    /// Returns `None` if the mesh has vertex colours instead of maps.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn uv_layout(&self) -> Option<&UvLayout> {
        match &self.material.colors {
            MeshColors::PerVertex(_) => None,
            MeshColors::Baked(maps) => Some(&maps.layout),
        }
    }

    /// Describes for the user the worst errors over all clips. Returns `None` unless the mesh is
    /// skinned.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn skin_summary(&self) -> Option<String> {
        let armature = self.armature.as_ref()?;
        let percent = |error_m: fn(&armature::ClipError) -> f32| {
            100.0 * armature.clip_errors.iter().map(error_m).fold(0.0, f32::max) / self.height_m()
        };
        Some(format!(
            "{} bones and {} clip{}; in its worst pose it is {:.2}% of its height from the figure \
             on average, and 98% of it is within {:.2}%",
            armature.bind.bones.len(),
            armature.clips.len(),
            if armature.clips.len() == 1 { "" } else { "s" },
            percent(|it| it.mean_m),
            percent(|it| it.p98_m)
        ))
    }

    /// Describes for the user the size of the mesh, and how far it is from the field.
    pub fn summary(&self) -> String {
        let [largest_mm, mean_mm] =
            [self.accuracy.largest_m, self.accuracy.mean_m].map(|m| 1000.0 * m);
        format!(
            "{} triangles; at most {largest_mm:.1} mm from the figure, and {mean_mm:.2} mm on average",
            self.triangles()
        )
    }
}
