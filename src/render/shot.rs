//! The description of a picture to draw.

use std::sync::Arc;
use std::time::Duration;

use glam::UVec2;
use serde::{Deserialize, Serialize};

use crate::color::Rgb;
use crate::picture::Picture;
use crate::view::{Camera, Lighting, Pass};

/// How much care a picture is drawn with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Quality {
    /// One sample a pixel, as soon as possible. It uses whichever kernels are compiled, and looks
    /// for the figure only near where it last was.
    Interactive,
    /// One sample a pixel, after a full survey of the figure.
    OneSample,
    /// Up to 16 samples a pixel, where there are edges.
    Antialiased,
}

/// Everything but the draft that decides a picture.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shot {
    pub camera: Camera,
    pub size_px: UVec2,
    /// About how long the figure is on the screen. It sets how sensitive the search for edges is,
    /// so pictures that will be compared must share it.
    pub span_px: u32,
    pub lighting: Lighting,
    pub pass: Pass,
    /// Where the cross-section of [`Pass::Slice`] lies, from -1 at the figure's far side to 1 at
    /// the side nearest to the camera.
    pub slice: f32,
    pub phase: f32,
    pub quality: Quality,
    /// Whether the picture will be magnified. Its tubes are then at least a pixel wide.
    pub is_coarse: bool,
    /// The colour of a ground to stand the figure on. With one, every pixel's colour is final, and
    /// alpha only tells where the figure is.
    pub ground: Option<Rgb>,
}

/// An earlier picture from the same camera, whose pixels are reused wherever nothing has changed.
#[derive(Clone, Serialize, Deserialize)]
pub struct BaselineFrame {
    /// Where the baseline's top left corner lies in the new picture.
    pub corner_px: glam::IVec2,
    /// The baseline at one sample a pixel, which new samples are compared with.
    pub one_sample: Arc<Picture>,
    /// The baseline at its final quality, which unchanged pixels are copied from.
    pub finished: Arc<Picture>,
    /// Whether to draw more pixels of each tile if the first few show no change.
    pub expects_change: bool,
}

/// What each pixel of a picture holds in place of a lit colour. A pixel's last byte is 0 where its
/// ray missed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum PixelData {
    /// Three bytes of the painter's unlit colour, and then the material plus 1.
    Swatches,
    /// One byte of the cube root of the lit luminance, two of the depth in sixteenths of `wire_m`,
    /// and then the material plus 1. That last byte has 128 added on a thin tube that is narrower
    /// than `wire_m`.
    Inks { wire_m: f32 },
    /// The normals, as [`Pass::Normals`] shows them.
    Normals,
}

/// A request for a picture of data, such as sprites are made from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sampling {
    pub data: PixelData,
    /// The figure's own tubes are left out if their `part` number is one of these. The tubes of
    /// what it wears are always drawn.
    pub omitted_parts: Vec<u32>,
}

impl From<PixelData> for Sampling {
    fn from(data: PixelData) -> Self {
        Self { data, omitted_parts: Vec::new() }
    }
}

/// A picture that takes no longer than this seems to follow the pointer at once.
pub const INSTANT_FRAME_TIME: Duration = Duration::from_millis(22);

/// The figure covers about half of so many pixels, which the CPU paints in under 0.1 s.
const SKETCH_PIXELS: f32 = 40_000.0;

/// Returns how many times smaller each side of a picture must be for it to take about
/// [`INSTANT_FRAME_TIME`], given the time that it takes at full size.
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub fn downscale_factor(full_size_time: Duration) -> u32 {
    (full_size_time.div_duration_f32(INSTANT_FRAME_TIME).sqrt().round() as u32).clamp(1, 6)
}

/// Returns how many times smaller each side of the first picture of new code is on a software adapter.
/// The CPU can then paint it, which is sooner than compiling the painter.
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub fn sketch_downscale_factor(pixels: u32) -> u32 {
    ((pixels as f32 / SKETCH_PIXELS).sqrt().ceil() as u32).clamp(1, 6)
}

impl Shot {
    /// Returns whether edges get more samples. They never do in the passes that show material
    /// numbers and step counts, since an average of those would mean nothing.
    pub fn is_antialiased(&self) -> bool {
        self.quality == Quality::Antialiased && !matches!(self.pass, Pass::Materials | Pass::Steps)
    }

    /// Returns the same view with the pixels along each side divided by `times`.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn coarser(self, times: u32) -> Self {
        Self {
            camera: self.camera.scaled(1.0 / times as f32),
            size_px: self.size_px.map(|side| side.div_ceil(times)),
            is_coarse: times > 1,
            ..self
        }
    }
}
