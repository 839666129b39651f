//! The records that kernels read and write for other things than pictures: samples of the figure's
//! surface, and plots of the meadow, which is the terrain on which figures are previewed.

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::color::Rgb;
use crate::view::Season;

/// A point of the figure's surface and what is there, laid out as `shaders/engine/inspect.wgsl`
/// writes it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct SurfaceSample {
    pub position_m: Vec3,
    /// The size of the finest detail that the painter should show.
    pub grain_m: f32,
    normal: [i8; 3],
    metal: i8,
    pub color: Rgb,
    openness: u8,
    pub glow: f32,
    bumped_normal: [i8; 3],
    gloss: i8,
}

impl SurfaceSample {
    /// Returns a blank sample, for `Renderer::inspect` to move onto the surface and fill in.
    pub fn near(position_m: Vec3, grain_m: f32) -> Self {
        Self { position_m, grain_m, ..Zeroable::zeroed() }
    }

    pub fn normal(&self) -> Vec3 {
        Vec3::from(self.normal.map(f32::from)).normalize_or(Vec3::Y)
    }

    /// Returns the normal with the painter's bump added.
    pub fn bumped_normal(&self) -> Vec3 {
        Vec3::from(self.bumped_normal.map(f32::from)).normalize_or(self.normal())
    }

    pub fn gloss(&self) -> f32 {
        f32::from(self.gloss) / 127.0
    }

    pub fn metal(&self) -> f32 {
        f32::from(self.metal) / 127.0
    }

    /// Returns the ambient occlusion: 1 in the open, and 0 deep in a crease.
    pub fn openness(&self) -> f32 {
        f32::from(self.openness) / 255.0
    }
}

/// The side of a [`Plot`], and so of the chunk of terrain that is painted for it.
pub const CHUNK_PX: u32 = 128;

/// The place and zoom level of one square of the meadow, laid out as `shaders/engine/land.wgsl`
/// reads it.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Pod, Zeroable)]
pub struct Plot {
    pub corner_px: IVec2,
    pub level: u32,
}

/// A batch of plots to paint, with the settings that they share.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plots {
    pub plots: Vec<Plot>,
    pub seed: u32,
    pub season: Season,
}
