//! A figure as a game mesh, of one pose or skinned, within a budget of triangles.
//!
//! A dense surface is sampled from the field, simplified, cleared of what cannot be seen, and given
//! the field's normals and the painter's colours. Every step is deterministic.

mod armature;
mod atlas;
mod bake;
mod dense;
mod document;
mod field;
mod fit;
mod glb;
mod making;
mod manifold;
mod morph;
mod nearest;
mod preview;
mod raster;
mod shell;
mod simplify;
mod skin_glb;
mod surface;
mod tangents;
pub mod viewing;
mod visible;

use glam::Vec3;

use crate::diagnostic::Diagnostic;
use crate::draft::Draft;
use crate::rig::Socket;
pub use armature::{Armature, Playing, bind_pose, clip_options};
pub use bake::UvLayout;
use bake::{Bake, Colors};
pub use fit::Fit;
use surface::Surface;

pub struct Mesh {
    pub name: String,
    /// Each with the same bones and clips.
    pub worn: Vec<Mesh>,
    /// The pose that was meshed, with all that it wears.
    pub draft: Draft,
    pub phase: f32,
    surface: Surface,
    normals: Vec<Vec3>,
    bake: Bake,
    sockets: Vec<Socket>,
    pub armature: Option<Armature>,
    pub morphs: Vec<Morph>,
    pub is_symmetric: bool,
    pub fit: Fit,
    pub warnings: Vec<Diagnostic>,
}

pub struct Morph {
    pub name: String,
    /// For each corner.
    pub moves_m: Vec<Vec3>,
    pub turns: Vec<Vec3>,
    /// From the field, at the 98th percentile.
    pub distance_m: f32,
}

impl Mesh {
    /// Itself, and then each part that it wears.
    pub fn pieces(&self) -> impl Iterator<Item = &Self> {
        [self].into_iter().chain(&self.worn)
    }

    pub fn height_m(&self) -> f32 {
        self.armature.as_ref().map_or_else(|| self.surface.height_m(), |armature| armature.height_m)
    }

    pub fn triangles(&self) -> usize {
        self.pieces().map(|piece| piece.surface.triangles.len()).sum()
    }

    pub fn vertices(&self) -> usize {
        self.pieces().map(|piece| piece.surface.positions_m.len()).sum()
    }

    /// `None` if its colour is at its corners.
    pub fn layout(&self) -> Option<&UvLayout> {
        match &self.bake.colors {
            Colors::AtCorners(_) => None,
            Colors::Baked(maps) => Some(&maps.layout),
        }
    }

    /// Of all its clips, at their worst. `None` if it has no skin.
    pub fn skin_summary(&self) -> Option<String> {
        let armature = self.armature.as_ref()?;
        let percent = |of: fn(&armature::ClipLikeness) -> f32| {
            100.0 * armature.likenesses.iter().map(of).fold(0.0, f32::max) / self.height_m()
        };
        Some(format!(
            "{} bones and {} clip{}; in its worst pose it is {:.2}% of its height from the field on average, \
             and {:.2}% at the 98th percentile",
            armature.bind.bones.len(),
            armature.clips.len(),
            if armature.clips.len() == 1 { "" } else { "s" },
            percent(|it| it.mean_m),
            percent(|it| it.p98_m)
        ))
    }

    pub fn summary(&self) -> String {
        let [largest_mm, mean_mm] = [self.fit.largest_m, self.fit.mean_m].map(|m| 1000.0 * m);
        format!(
            "{} triangles; at most {largest_mm:.1} mm from the field, and {mean_mm:.2} mm on average",
            self.triangles()
        )
    }
}
