//! Finds the knob that scales the whole figure, and sets it to give a wanted size.

use glam::UVec2;

use super::descent::Descent;
use crate::draft::Draft;
use crate::render::{Method, Stop};
use crate::shaping::depth_map::DepthMap;
use crate::shaping::parameter::Parameter;
use crate::shaping::sensitivity::{Scaling, Sensitivities};
use crate::view::{Camera, Measure};

/// The side of the picture whose pixels give the points to measure.
const SIDE_PX: u32 = 96;

impl Descent<'_> {
    /// Finds the parameter that sizes the figure, and removes it from the descent's. An outline
    /// says nothing about size, so a fit changes it only for a picture that is to scale.
    pub fn take_size_parameter(&mut self, measure: &Measure) -> Result<Option<Scaling>, Stop> {
        let Self { renderer, start, look, parameters, .. } = self;
        let size_px = UVec2::splat(SIDE_PX);
        let shot = look.shot(Camera::fitted(measure, look.angles, size_px), size_px);
        let depths = DepthMap::render(renderer, start, &shot, measure.framed_bounds())?;
        let points_m = depths.hits().map(|(_, point_m)| point_m).collect();
        let pixel_m = measure.radius_m() / SIDE_PX as f32;
        let jacobian =
            Sensitivities::measure(renderer, start, look.phase, points_m, pixel_m, parameters)?;
        let scalings = jacobian.scalings(measure.radius_m()).into_iter();
        let size = scalings.filter(Scaling::is_size).max_by(|a, b| a.growth.total_cmp(&b.growth));
        parameters.retain(|it| size.is_none_or(|size| size.parameter != *it));
        Ok(size)
    }

    /// Returns `draft` at about `factor` times the size in `measure`, and the factor that it
    /// reached.
    pub fn resize(
        &mut self,
        Scaling { parameter, growth }: Scaling,
        draft: &Draft,
        measure: &Measure,
        factor: f32,
    ) -> Result<(Draft, f32), Stop> {
        let size_m = |measure: &Measure| measure.framed_bounds().size_m().length();
        let headroom = parameter.headroom(draft);
        let mut resize = |growth: f32| {
            let share = ((factor - 1.0) / growth).clamp(*headroom.start(), *headroom.end());
            let resized = Parameter::apply_all(draft, [(parameter, share)]);
            let now = self.renderer.measure(&resized, Method::Live, self.look.phase)?.product;
            Ok::<_, Stop>((share, resized, size_m(&now) / size_m(measure)))
        };
        // The first try shows the true rate of growth, unless it hardly changed the size.
        let (share, _, reached) = resize(growth)?;
        let growth = if (reached - 1.0).abs() > 0.02 { (reached - 1.0) / share } else { growth };
        resize(growth).map(|(_, resized, reached)| (resized, reached))
    }
}
