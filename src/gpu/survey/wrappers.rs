//! Two wrappers round a field that may be no true distance. One records what its probes find, and
//! the other divides it by its own slope.

use glam::Vec3;

use super::level::FieldFn;
use crate::render::Stop;
use crate::view::Bounds;

/// No true distance within the searched space is anywhere near this.
pub const ABSURD_M: f32 = 1e4;

/// A summary of all the probes of a field so far.
#[derive(Clone, Copy)]
pub struct FieldStats {
    /// The box round every probed point that was not outside the figure.
    pub inside: Bounds,
    /// The lowest value, and the point that gave it.
    pub min_m: f32,
    pub min_at_m: Vec3,
    /// Of the points that gave NaN, this is the nearest to the origin.
    pub nan_at_m: Option<Vec3>,
    /// Whether any value was NaN or beyond [`ABSURD_M`].
    pub has_absurd: bool,
}

/// Passes probes on to a field, and keeps [`FieldStats`] of them.
pub struct RecordingField<'a> {
    pub inner: &'a mut dyn FieldFn,
    pub stats: FieldStats,
}

impl<'a> RecordingField<'a> {
    pub fn new(field: &'a mut dyn FieldFn) -> Self {
        let (inside, min_m, min_at_m) = (Bounds::NOTHING, f32::INFINITY, Vec3::ZERO);
        let stats = FieldStats { inside, min_m, min_at_m, nan_at_m: None, has_absurd: false };
        Self { inner: field, stats }
    }
}

impl FieldFn for RecordingField<'_> {
    fn distances_m(&mut self, points_m: &[Vec3]) -> Result<Vec<f32>, Stop> {
        let (distances_m, stats) = (self.inner.distances_m(points_m)?, &mut self.stats);
        for (&point_m, &distance_m) in points_m.iter().zip(&distances_m) {
            if distance_m <= 0.0 {
                stats.inside = stats.inside.with(point_m, 0.0);
            }
            if distance_m < stats.min_m {
                (stats.min_m, stats.min_at_m) = (distance_m, point_m);
            }
            if distance_m.is_nan() && stats.nan_at_m.is_none_or(|at| point_m.length() < at.length())
            {
                stats.nan_at_m = Some(point_m);
            }
            stats.has_absurd |= distance_m.is_nan() || distance_m.abs() > ABSURD_M;
        }
        Ok(distances_m)
    }
}

/// A field divided by its own slope, which near the surface gives the true distance.
pub struct NormalizedField<'a, F> {
    pub field: &'a mut F,
    /// The estimate is good only this near to the surface, and is clamped to that.
    pub reach_m: f32,
}

impl<F: FieldFn> NormalizedField<'_, F> {
    /// Returns the field's value and its slope at each point.
    pub fn slopes(&mut self, points_m: &[Vec3]) -> Result<Vec<(f32, f32)>, Stop> {
        let step_m = self.reach_m / 200.0;
        let stencil = |&point_m: &Vec3| {
            [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z].map(|axis| point_m + axis * step_m)
        };
        let probed = self.field.distances_m(&Vec::from_iter(points_m.iter().flat_map(stencil)))?;
        let sloped =
            |&[here, x, y, z]: &[f32; 4]| (here, (Vec3::new(x, y, z) - here).length() / step_m);
        Ok(probed.as_chunks().0.iter().map(sloped).collect())
    }
}

impl<F: FieldFn> FieldFn for NormalizedField<'_, F> {
    fn distances_m(&mut self, points_m: &[Vec3]) -> Result<Vec<f32>, Stop> {
        let reach_m = self.reach_m;
        let normalized = |(here, slope): (f32, f32)| match here / slope {
            distance_m if distance_m.is_finite() && slope.is_finite() => {
                distance_m.clamp(-reach_m, reach_m)
            }
            _ if here <= 0.0 => -reach_m,
            _ => reach_m,
        };
        Ok(self.slopes(points_m)?.into_iter().map(normalized).collect())
    }
}
