//! Turns a figure into a game mesh within a budget of triangles, and writes it as glTF.
//!
//! `Mesh::from_figure`, in `pipeline`, runs these stages, with `plan` doing the work for each shell.
//! All of them are deterministic:
//!
//! 1. `shell` sorts the pieces of the outfit into shells.
//! 2. `narrow_band` and `dense` sample the field near its surface, and extract a dense mesh.
//! 3. `morph` follows each morph knob to the ends of its range, and `armature` makes rough skin
//!    weights. Both are optional.
//! 4. `simplify` brings each shell within its budget, `thin` and `collapse` keep its thin parts, `visible` drops
//!    what cannot be seen from any side, and `manifold` repairs the topology.
//! 5. `morph` adds its targets, `armature` fits the final skin weights, and `accuracy` measures the
//!    result.
//! 6. The shells and their levels of detail are joined. `bake` gives them a material, for which
//!    `atlas` unwraps them and `maps` fills the textures with their `paint`.
//!
//! `glb` writes the file, with the `names`. `shading` and `viewing` draw the mesh on the CPU. The
//! stages share `field`, which queries the figure, `surface`, the plain triangle mesh, and `geometry`,
//! which adds its attributes.
//!
//! Terms:
//!
//! - A *draft* is a figure with a value for each knob. A *phase* is a time in its animation, from 0
//!   to 1.
//! - The *field* is the figure's signed distance function, which is negative inside. Its *paint* is
//!   the colour, gloss, metalness and glow on its surface.
//! - A *landmark* is a point that the figure's rig names. A *socket* is a named frame on a bone, to
//!   which a game can attach things.
//! - A *piece* is the wearer of an outfit, or one part that it wears. A *shell* is a piece with
//!   those that lie on it, meshed as one closed surface.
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
mod collapse;
mod dense;
mod field;
mod geometry;
mod glb;
mod manifold;
mod maps;
mod morph;
mod names;
mod narrow_band;
mod nearest;
mod paint;
mod pipeline;
mod plan;
mod raster;
mod shading;
mod shell;
mod simplify;
mod surface;
mod tangents;
mod thin;
mod tuck;
#[cfg(feature = "window")]
pub mod viewing;
mod visible;
mod weights;

use crate::diagnostic::Diagnostic;
use crate::draft::Draft;
use crate::rig::Socket;
pub use accuracy::MeshAccuracy;
pub use armature::Armature;
#[cfg(feature = "cli")]
pub use armature::ClipPlayback;
#[cfg(feature = "window")]
pub use armature::{bind_pose, clip_options};
use bake::{BakedMaterial, MeshColors};
use geometry::Geometry;
pub use maps::UvLayout;
pub use names::NamedPiece;

/// The finished mesh of a figure and all that it wears.
pub struct Mesh {
    /// The figure in the pose that was meshed.
    pub draft: Draft,
    pub phase: f32,
    /// Every piece, at every level of detail.
    geometry: Geometry,
    /// The meshes into which the file divides each level.
    pub pieces: Vec<NamedPiece>,
    /// The full mesh, and then any coarser levels.
    pub levels: Vec<DetailLevel>,
    material: BakedMaterial,
    sockets: Vec<Socket>,
    /// `None` unless the mesh is skinned.
    pub armature: Option<Armature>,
    has_root_motion: bool,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub morphs: Vec<KnobMorph>,
    /// Whether one half of the wearer's shell was meshed, and then mirrored in x = 0.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub is_symmetric: bool,
    pub accuracy: MeshAccuracy,
    pub warnings: Vec<Diagnostic>,
}

pub struct DetailLevel {
    pub triangles: usize,
    /// The distance from which the size board cannot tell it from the figure, once that is measured.
    pub from_m: Option<f32>,
}

/// A morph target that stands for one end of a knob's range.
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub struct KnobMorph {
    pub name: String,
    /// The 98th percentile of the morphed mesh's distance from the field.
    pub distance_m: f32,
}

impl Mesh {
    /// Returns the height that errors are reported as shares of.
    pub fn height_m(&self) -> f32 {
        self.armature
            .as_ref()
            .map_or_else(|| self.geometry.surface.height_m(), |armature| armature.height_m)
    }

    /// Counts the triangles of the full mesh.
    pub fn triangles(&self) -> usize {
        self.levels[0].triangles
    }

    /// Counts the vertices of the full mesh, as the file has them.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn vertices(&self) -> usize {
        self.pieces
            .iter()
            .map(|piece| self.geometry.subset(&self.triangles_of(piece, 0)).1.len())
            .sum()
    }

    fn triangles_of(&self, named: &NamedPiece, level: usize) -> Vec<u32> {
        self.geometry.triangles_where(|tag| {
            tag.level == level && named.piece.is_none_or(|it| it == tag.piece)
        })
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

    /// Describes for the user each level of detail that has been measured.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn level_summaries(&self) -> impl Iterator<Item = String> {
        self.levels.iter().enumerate().filter_map(|(level, DetailLevel { triangles, from_m })| {
            Some(format!(
                "Level {level} has {triangles} triangles, and looks like the figure from {:.1} m",
                (*from_m)?
            ))
        })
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
