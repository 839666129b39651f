//! What is asked of a renderer: how to draw, and a picture, samples of the skin or plots of ground.

use std::sync::Arc;

use glam::UVec2;
use serde::{Deserialize, Serialize};

use crate::color::Rgb;
use crate::picture::Picture;
use crate::program::Mode;
use crate::view::{Camera, Lighting, Pass};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::IntoStaticStr,
    strum::EnumMessage,
)]
#[strum(serialize_all = "snake_case")]
pub enum Method {
    /// The tuned renderer, with the knobs as constants
    Folded,
    /// The tuned renderer, with the knobs in a buffer
    Live,
    /// The textbook sphere tracer
    Plain,
    /// The same with the knobs in a buffer, to check many values against it without compiling.
    PlainLive,
}

impl Method {
    pub fn mode(self) -> Mode {
        if matches!(self, Self::Live | Self::PlainLive) { Mode::Live } else { Mode::Folded }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Quality {
    /// One sample a pixel, as soon as may be: by whichever kernels are compiled, and with the
    /// figure looked for only round where it last was.
    Glimpse,
    OneSample,
    Antialiased,
}

/// Everything but the draft that decides a picture.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shot {
    pub camera: Camera,
    pub size_px: UVec2,
    /// About how long the figure is on the screen. It sets how keenly edges are looked for, so it is
    /// the same for pictures that are to be compared.
    pub span_px: u32,
    pub lighting: Lighting,
    pub pass: Pass,
    /// For [`Pass::Slice`]: from -1 at the figure's back to 1 at its front.
    pub slice: f32,
    pub phase: f32,
    pub quality: Quality,
    /// With a ground of this colour, every pixel's colour is final, and alpha only tells where the
    /// figure is.
    pub ground: Option<Rgb>,
}

/// An earlier picture from the same camera, whose pixels serve wherever nothing has changed.
#[derive(Serialize, Deserialize)]
pub struct Precedent {
    /// Where it lies in the new picture.
    pub corner_px: glam::IVec2,
    pub one_sample: Arc<Picture>,
    pub finished: Arc<Picture>,
    /// Whether to look harder, if no change is found at first.
    pub expects_change: bool,
}

/// What each pixel of a picture holds, in place of a lit colour. Its last byte is 0 for a miss.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Sampled {
    /// The painter's colour, and one more than the material.
    Swatches,
    /// The cube root of the lit luminance; two bytes of depth, in sixteenths of `wire_m`; and one
    /// more than the material, plus 128 on a thin tube that is narrower than `wire_m`.
    Inks { wire_m: f32 },
    /// As [`Pass::Normals`] shows them.
    Normals,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sampling {
    pub what: Sampled,
    /// The wearer's tubes with these parts are left out.
    pub omitted_parts: Vec<u32>,
}

impl From<Sampled> for Sampling {
    fn from(what: Sampled) -> Self {
        Self { what, omitted_parts: Vec::new() }
    }
}

/// A place on the skin, as `shaders/engine/inspect.wgsl` writes it.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct SurfaceSample {
    pub position_m: glam::Vec3,
    /// The finest detail that is wanted of the painter.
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
    pub fn near(position_m: glam::Vec3, grain_m: f32) -> Self {
        Self { position_m, grain_m, ..bytemuck::Zeroable::zeroed() }
    }

    pub fn normal(&self) -> glam::Vec3 {
        glam::Vec3::from(self.normal.map(f32::from)).normalize_or(glam::Vec3::Y)
    }

    /// With the painter's bump.
    pub fn bumped_normal(&self) -> glam::Vec3 {
        glam::Vec3::from(self.bumped_normal.map(f32::from)).normalize_or(self.normal())
    }

    pub fn gloss(&self) -> f32 {
        f32::from(self.gloss) / 127.0
    }

    pub fn metal(&self) -> f32 {
        f32::from(self.metal) / 127.0
    }

    /// 1 in the open, 0 deep in a crease.
    pub fn openness(&self) -> f32 {
        f32::from(self.openness) / 255.0
    }
}

pub const CHUNK_PX: u32 = 128;

/// A square of the meadow, [`CHUNK_PX`] a side, as `shaders/engine/land.wgsl` reads it.
#[repr(C)]
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    bytemuck::Pod,
    bytemuck::Zeroable,
)]
pub struct Plot {
    pub corner_px: glam::IVec2,
    pub level: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plots {
    pub plots: Vec<Plot>,
    pub seed: u32,
    pub season: crate::view::Season,
}

pub const AT_ONCE: std::time::Duration = std::time::Duration::from_millis(22);

/// How many times smaller along each side a first picture must be to come at once, given what a
/// whole one takes.
pub fn coarseness(whole: std::time::Duration) -> u32 {
    (whole.div_duration_f32(AT_ONCE).sqrt().round() as u32).clamp(1, 6)
}

impl Shot {
    /// Numbers do not average.
    pub fn is_antialiased(&self) -> bool {
        self.quality == Quality::Antialiased && !matches!(self.pass, Pass::Materials | Pass::Steps)
    }

    pub fn coarser(self, times: u32) -> Self {
        Self {
            camera: self.camera.scaled(1.0 / times as f32),
            size_px: self.size_px.map(|side| side.div_ceil(times)),
            ..self
        }
    }
}
