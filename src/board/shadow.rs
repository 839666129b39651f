//! The soft contact shadow under a figure. It is darkest where the field on the ground is smallest,
//! so it does not depend on the light.

use glam::{IVec2, UVec2, Vec2, Vec3, Vec3Swizzles};
use image::{ImageBuffer, Luma};

use crate::draft::Draft;
use crate::picture::PixelBox;
use crate::render::{Method, Renderer, Stop};
use crate::view::{Camera, Measure};

/// The side of a shadow map, in samples.
const SIDE: u32 = 96;
/// A tight shadow and a wide one, each as (reach, darkness). The reach is a share of the figure's
/// breadth.
const LAYERS: [(f32, f32); 2] = [(0.045, 0.5), (0.45, 0.36)];
/// Beyond its picture, a shadow fades out within this share of the picture's longer side, and
/// within `MAX_SPILL_PX`.
const SPILL_SHARE: f32 = 0.2;
const MAX_SPILL_PX: f32 = 160.0;

/// How dark the ground is, over a rectangle in x and z under the figure. It is not a depth map from
/// a light.
pub struct ShadowMap {
    min_m: Vec2,
    size_m: Vec2,
    darkness: ImageBuffer<Luma<f32>, Vec<f32>>,
}

/// A shadow map as one camera sees it.
pub struct TileShadow {
    /// The box that holds all darkened pixels, in the camera's pixels.
    pub area: PixelBox,
    darkness: Vec<u8>,
}

impl ShadowMap {
    pub fn new(
        renderer: &mut Renderer,
        draft: &Draft,
        phase: f32,
        measure: &Measure,
    ) -> Result<Self, Stop> {
        // The reach follows the breadth and not the height, or a taller hat would darken the boots.
        let bounds = measure.framed_bounds();
        let radius_m = (0.7 * bounds.size_m().xz().length()).max(1e-4);
        let margin_m = 0.16 * radius_m;
        let (min_m, size_m) = (bounds.min_m.xz() - margin_m, bounds.size_m().xz() + 2.0 * margin_m);
        let share =
            |index: u32| (UVec2::new(index % SIDE, index / SIDE).as_vec2() + 0.5) / SIDE as f32;
        let point = |index| (min_m + size_m * share(index)).extend(0.0).xzy();
        let points_m: Vec<Vec3> = (0..SIDE * SIDE).map(point).collect();
        let distances_m = renderer.probe(draft, Method::Folded, phase, points_m)?.product;
        let darkness = ImageBuffer::from_fn(SIDE, SIDE, |x, y| {
            let index = y * SIDE + x;
            let away = distances_m[index as usize].max(0.0) / radius_m;
            let dark: f32 = LAYERS.iter().map(|(reach, dark)| dark * (-away / reach).exp()).sum();
            let inward = (1.0 - (2.0 * share(index) - 1.0).powf(4.0).element_sum()).clamp(0.0, 1.0);
            Luma([dark * inward * inward])
        });
        Ok(Self { min_m, size_m, darkness: imageproc::filter::gaussian_blur_f32(&darkness, 1.2) })
    }

    /// Returns `None` if none of the shadow is seen. It fades out a little beyond `room`, so that
    /// it has no edge even where it reaches far toward the camera.
    pub fn project(&self, camera: &Camera, room: PixelBox) -> Option<TileShadow> {
        if camera.eye_m.y <= 0.0 {
            return None;
        }
        let spill_px = (SPILL_SHARE * room.size_px().max_element() as f32 + 4.0).min(MAX_SPILL_PX);
        let corner = |share: Vec2| (self.min_m + self.size_m * share).extend(0.0).xzy();
        let corners_m = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(corner);
        let reach_px = Vec2::splat(2.0 * crate::limits::CELL_REACH_PX);
        let pixel = |corner_m| {
            let at_px = camera.project_px(corner_m).clamp(-reach_px, reach_px);
            PixelBox::at(at_px.as_ivec2(), UVec2::ONE)
        };
        let area = corners_m.map(pixel).into_iter().reduce(PixelBox::union)?.grown(1);
        let at = |at_px: Vec2| {
            let ray = camera.point_m(at_px, 1.0) - camera.eye_m;
            let depth_m = Some(-camera.eye_m.y / ray.y).filter(|depth_m| *depth_m > 0.0)?;
            let Vec2 { x, y } = ((camera.eye_m + ray * depth_m).xz() - self.min_m) / self.size_m;
            Some(image::imageops::sample_bilinear(&self.darkness, x, y)?.0[0])
        };
        // From far off the whole map falls into a few rows, so each row takes several samples.
        let rows = (64 / area.size_px().y).clamp(1, 8);
        let area = area.intersection(room.grown(spill_px as i32));
        let dark = |pixel: IVec2| {
            let beyond_px = (room.min - pixel).max(pixel - room.max).max(IVec2::ZERO).as_vec2();
            let left = (1.0 - beyond_px.length() / spill_px).max(0.0);
            let fade = left * left * (3.0 - 2.0 * left);
            let within = |row| Vec2::new(0.5, (row as f32 + 0.5) / rows as f32);
            let sum: f32 = (0..rows).filter_map(|row| at(pixel.as_vec2() + within(row))).sum();
            (255.0 * fade * sum / rows as f32) as u8
        };
        TileShadow { area, darkness: area.points().map(dark).collect() }.trimmed()
    }
}

impl TileShadow {
    fn trimmed(self) -> Option<Self> {
        let darkened = self.area.points().filter(|&at| self.at(at) > 0);
        let area = darkened.map(|at| PixelBox::at(at, UVec2::ONE)).reduce(PixelBox::union)?;
        Some(Self { area, darkness: area.points().map(|at| self.at(at)).collect() })
    }

    pub fn at(&self, at: IVec2) -> u8 {
        self.area.index_of(at).map_or(0, |index| self.darkness[index])
    }
}
