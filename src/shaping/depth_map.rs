//! Finds the point of the figure's surface that each pixel of a view shows.

use glam::{IVec2, Vec3};

use crate::draft::Draft;
use crate::picture::PixelBox;
use crate::render::{Method, PixelData, Quality, Renderer, Shot, Stop};
use crate::view::{Bounds, Camera};

/// A depth is rendered as an `i16`. This many steps span the depths on each side of the origin.
const DEPTH_STEPS: f32 = 30_000.0;

pub struct DepthMap {
    pub camera: Camera,
    pub area: PixelBox,
    points_m: Vec<Option<Vec3>>,
}

impl DepthMap {
    /// Renders the depths. `bounds` only set their range, and need hold the figure only roughly.
    pub fn render(
        renderer: &mut Renderer,
        draft: &Draft,
        shot: &Shot,
        bounds: Bounds,
    ) -> Result<Self, Stop> {
        let reach_m = 2.0 * bounds.min_m.abs().max(bounds.max_m.abs()).length();
        let step_m = reach_m.max(1e-4) / DEPTH_STEPS;
        // The renderer has no pass for depth alone. The one that sprites are inked from stores the
        // depth in its green and blue bytes, in sixteenths of `wire_m`.
        let inks = PixelData::Inks { wire_m: 16.0 * step_m }.into();
        let shot = Shot { quality: Quality::OneSample, ground: None, ..*shot };
        let picture = renderer.sample(draft, Method::Live, &shot, inks)?;
        let (camera, area) = (shot.camera, picture.area());
        let point = |(at, pixel): (IVec2, &crate::picture::Pixel)| {
            let [_, low, high] = pixel.color.0;
            let along_m = f32::from(i16::from_le_bytes([low, high])) * step_m;
            let depth_m = along_m - camera.eye_m.dot(camera.forward);
            (pixel.alpha > 0).then(|| camera.point_m(at.as_vec2() + 0.5, depth_m))
        };
        let points_m = area.points().zip(picture.pixels()).map(point).collect();
        Ok(Self { camera, area, points_m })
    }

    /// Returns each pixel that shows the figure, with its point.
    pub fn hits(&self) -> impl Iterator<Item = (IVec2, Vec3)> {
        self.area.points().filter_map(|at| Some((at, self.point_m(at)?)))
    }

    pub fn point_m(&self, at: IVec2) -> Option<Vec3> {
        self.points_m[self.area.index_of(at)?]
    }
}
