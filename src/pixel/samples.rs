//! Decodes the renderer's samples of a sprite, several to a pixel, and groups those of each pixel
//! into fragments.

use glam::{IVec2, UVec2, Vec3};

use super::palette::{RampId, TintTable};
use crate::limits;
use crate::picture::Picture;
use crate::view::{Camera, PixelBox};

/// A thin tube that is narrower than this is a wire, and is drawn as a line.
pub const WIRE_PX: f32 = 1.7;

/// The supersampled pictures of one shot. `render::PixelData` describes how each is packed.
pub struct SampleBuffers {
    /// The tone, the depth and the material of each sample.
    pub shading: Picture,
    /// The painter's unlit colour at each sample.
    pub albedo: Picture,
    pub normals: Option<Picture>,
}

#[derive(Clone, Copy)]
struct SpriteSample {
    ramp: RampId,
    is_wire: bool,
    /// The cube root of the lit luminance.
    tone: f32,
    depth_px: f32,
    normal: Vec3,
}

/// The samples of one ramp within one pixel.
#[derive(Clone, Copy)]
pub struct Fragment {
    pub ramp: RampId,
    /// The share of the pixel that the samples cover.
    pub area_px: f32,
    /// Where its shade lies on the ramp, from 0 to 5, before rounding.
    pub step: f32,
    pub depth_px: f32,
    /// The mean normal in the figure's space, which is zero unless normals were asked for.
    pub normal: Vec3,
    /// The position of one of the samples, in the figure's space.
    pub point_m: Vec3,
}

/// What the samples of one pixel have hit.
pub struct PixelHits {
    /// The share of the pixel that the figure covers, wires aside. What lies behind a wire is taken
    /// to be like the rest of the pixel.
    pub coverage: f32,
    /// The fragments of everything but wires, the largest first.
    pub fragments: Vec<Fragment>,
    /// The ramp of the wire that has the most samples here.
    pub wire: Option<RampId>,
}

/// What the samples of each pixel of a sprite have hit.
pub struct HitGrid {
    pub canvas: PixelBox,
    /// The camera at the sprite's own scale, without the supersampling.
    pub camera: Camera,
    pub px_per_m: f32,
    pixels: Vec<PixelHits>,
}

impl SampleBuffers {
    /// Unpacks one sample. Returns `None` if its ray missed the figure.
    fn sample(&self, at: IVec2, tints: &TintTable) -> Option<SpriteSample> {
        let packed = self.shading.at(at);
        let [tone, low, high] = packed.color.0;
        let material = (packed.alpha & 127).checked_sub(1)?.min(limits::MATERIALS as u8 - 1);
        let unpacked = |all: &Picture| Vec3::from(all.at(at).color.0.map(f32::from)) / 127.5 - 1.0;
        Some(SpriteSample {
            ramp: tints.nearest(material, self.albedo.at(at).color),
            is_wire: packed.alpha >= 128,
            tone: f32::from(tone) / 255.0,
            depth_px: f32::from(i16::from_le_bytes([low, high])) / 16.0 * WIRE_PX,
            normal: self.normals.as_ref().map_or(Vec3::ZERO, unpacked),
        })
    }
}

impl HitGrid {
    /// Groups the samples of each pixel of `canvas` into fragments.
    pub fn new(
        buffers: &SampleBuffers,
        tints: &TintTable,
        canvas: PixelBox,
        camera: Camera,
        px_per_m: f32,
    ) -> Self {
        let per_side = buffers.shading.size_px().x / canvas.size_px().x;
        let all = per_side.pow(2) as f32;
        let fragment = |own: &[(IVec2, SpriteSample)]| {
            let (count, (at, middle)) = (own.len() as f32, own[own.len() / 2]);
            let mean_tone = own.iter().map(|it| it.1.tone).sum::<f32>() / count;
            let at_px = canvas.min.as_vec2() + (at.as_vec2() + 0.5) / per_side as f32;
            let depth_m = middle.depth_px / px_per_m + camera.depth_m(Vec3::ZERO);
            Fragment {
                ramp: middle.ramp,
                area_px: count / all,
                step: tints.step_for(middle.ramp, mean_tone),
                depth_px: own.iter().map(|it| it.1.depth_px).sum::<f32>() / count,
                normal: own.iter().map(|it| it.1.normal).sum::<Vec3>().normalize_or_zero(),
                point_m: camera.point_m(at_px, depth_m),
            }
        };
        let fragments = |mut samples: Vec<(IVec2, SpriteSample)>| {
            samples.sort_by_key(|(_, sample)| sample.ramp);
            let groups = samples.chunk_by(|a, b| a.1.ramp == b.1.ramp);
            let mut fragments = Vec::from_iter(groups.map(fragment));
            fragments.sort_by(|a, b| b.area_px.total_cmp(&a.area_px));
            fragments
        };
        let pixel = |at: IVec2| {
            let block = PixelBox::at((at - canvas.min) * per_side as i32, UVec2::splat(per_side));
            let samples = block.points().filter_map(|at| Some((at, buffers.sample(at, tints)?)));
            let (wires, rest): (Vec<_>, Vec<_>) = samples.partition(|(_, sample)| sample.is_wire);
            PixelHits {
                coverage: rest.len() as f32 / (all - wires.len() as f32).max(per_side as f32),
                fragments: fragments(rest),
                wire: fragments(wires).first().map(|fragment| fragment.ramp),
            }
        };
        Self { canvas, camera, px_per_m, pixels: canvas.points().map(pixel).collect() }
    }

    pub fn at(&self, at: IVec2) -> &PixelHits {
        static NOTHING: PixelHits = PixelHits { coverage: 0.0, fragments: Vec::new(), wire: None };
        self.canvas.index_of(at).map_or(&NOTHING, |index| &self.pixels[index])
    }

    /// Returns how much of a ramp shows in the square that reaches `reach_px` from `at`.
    pub fn area_near_px(&self, at: IVec2, reach_px: i32, ramp: RampId) -> f32 {
        let around = PixelBox::at(at, UVec2::ONE).grown(reach_px).points();
        let fragments = around.flat_map(|at| &self.at(at).fragments);
        fragments.filter(|fragment| fragment.ramp == ramp).map(|fragment| fragment.area_px).sum()
    }
}

impl PixelHits {
    /// Returns the largest fragment of the material that covers most of the pixel.
    pub fn dominant(&self) -> Option<Fragment> {
        let all = || self.fragments.iter();
        let material_px = |own: &Fragment| {
            let alike = all().filter(|it| it.ramp.material == own.ramp.material);
            alike.map(|it| it.area_px).sum::<f32>()
        };
        // `max_by` takes the last of equals, so the fragments go in with the largest last.
        all().rev().max_by(|a, b| material_px(a).total_cmp(&material_px(b))).copied()
    }
}
