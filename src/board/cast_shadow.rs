//! The shadow that a figure casts on a backdrop. It is the figure's silhouette as the sun sees it,
//! projected onto the ground.

use glam::{UVec2, Vec2, Vec3};
use image::{ImageBuffer, Luma};

use super::Look;
use crate::picture::Picture;
use crate::render::{Quality, Shot};
use crate::view::{Angles, Camera, Measure, Pass};

const SIDE_PX: u32 = 128;
/// A lower sun would throw the shadow far out of its cell.
const LEAST_ELEVATION_DEG: f32 = 40.0;
/// The share of the light that a shadow takes away.
const DARKNESS: f32 = 0.58;

pub struct CastShadow {
    sun: Camera,
    coverage: ImageBuffer<Luma<f32>, Vec<f32>>,
}

impl CastShadow {
    /// Returns the shot of the figure from the sun.
    pub fn shot(look: &Look, measure: &Measure) -> Shot {
        let to_sun = look.lighting.to_sun;
        let angles = Angles {
            yaw_deg: (-to_sun.x).atan2(to_sun.z).to_degrees(),
            pitch_deg: to_sun.y.asin().to_degrees().max(LEAST_ELEVATION_DEG),
        };
        // The margin leaves room for the blur, and for a figure that grows in a drag.
        let (middle_m, radius_m) = (measure.framed_bounds().middle_m(), 1.25 * measure.radius_m());
        let camera = Camera::orbiting(middle_m, angles, 1.0, SIDE_PX as f32 / (2.0 * radius_m));
        let center_px = Vec2::splat(SIDE_PX as f32 / 2.0);
        let camera = Camera { center_px, ..camera.orthographic(middle_m, radius_m) };
        let shot = look.shot(camera, UVec2::splat(SIDE_PX));
        Shot { pass: Pass::Silhouette, quality: Quality::OneSample, ..shot }
    }

    /// Makes the shadow from the picture of [`Self::shot`].
    pub fn new(shot: &Shot, silhouette: &Picture) -> Self {
        let UVec2 { x: width, y: height } = silhouette.size_px();
        let alpha =
            |x, y| Luma([f32::from(silhouette.at(UVec2::new(x, y).as_ivec2()).alpha) / 255.0]);
        // A softer sun, as under cloud, blurs it more.
        let blur_px = 0.4 + 6.0 * shot.lighting.penumbra;
        let sharp = ImageBuffer::from_fn(width, height, alpha);
        Self { sun: shot.camera, coverage: imageproc::filter::gaussian_blur_f32(&sharp, blur_px) }
    }

    /// Returns the share of the light that is taken from the ground that `camera` sees at `at_px`.
    pub fn darkness(&self, camera: &Camera, at_px: Vec2) -> f32 {
        let ray = camera.point_m(at_px, 1.0) - camera.eye_m;
        if camera.eye_m.y <= 0.0 || ray.y >= 0.0 {
            return 0.0;
        }
        let ground_m: Vec3 = camera.eye_m - ray * (camera.eye_m.y / ray.y);
        let Vec2 { x, y } = self.sun.project_px(ground_m) / SIDE_PX as f32;
        image::imageops::sample_bilinear(&self.coverage, x, y).map_or(0.0, |it| DARKNESS * it.0[0])
    }
}
