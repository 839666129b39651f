//! Two ways of looking at a field that is no true distance.

use glam::Vec3;

use super::level::Field;
use crate::render::Stop;
use crate::view::Bounds;

/// No true distance within the searched space is anywhere near this.
pub const ABSURD_M: f32 = 1e4;

/// What a field has given, whatever it was asked for.
#[derive(Clone, Copy)]
pub struct Testimony {
    /// Round every point that was not outside.
    pub inside: Bounds,
    pub least_m: f32,
    pub least_at_m: Vec3,
    /// The one that is nearest to the origin.
    pub nan_at_m: Option<Vec3>,
    pub has_absurd: bool,
}

/// The field itself, with notes taken.
pub struct Witness<'a, F> {
    pub field: &'a mut F,
    pub seen: Testimony,
}

impl<'a, F> Witness<'a, F> {
    pub fn of(field: &'a mut F) -> Self {
        let (least_m, least_at_m) = (f32::INFINITY, Vec3::ZERO);
        let seen = Testimony {
            inside: Bounds::NOTHING,
            least_m,
            least_at_m,
            nan_at_m: None,
            has_absurd: false,
        };
        Self { field, seen }
    }
}

impl<F: Field> Field for Witness<'_, F> {
    fn distances_m(&mut self, points_m: &[Vec3]) -> Result<Vec<f32>, Stop> {
        let (distances_m, seen) = (self.field.distances_m(points_m)?, &mut self.seen);
        for (&point_m, &distance_m) in points_m.iter().zip(&distances_m) {
            if distance_m <= 0.0 {
                seen.inside = seen.inside.with(point_m, 0.0);
            }
            if distance_m < seen.least_m {
                (seen.least_m, seen.least_at_m) = (distance_m, point_m);
            }
            if distance_m.is_nan() && seen.nan_at_m.is_none_or(|at| point_m.length() < at.length())
            {
                seen.nan_at_m = Some(point_m);
            }
            seen.has_absurd |= distance_m.is_nan() || distance_m.abs() > ABSURD_M;
        }
        Ok(distances_m)
    }
}

/// The field over its own slope, which near the surface is the true distance.
pub struct Levelled<'a, F> {
    pub field: &'a mut F,
    /// It is of use only this near.
    pub reach_m: f32,
}

impl<F: Field> Levelled<'_, F> {
    /// The field and its slope at each point.
    pub fn slopes(&mut self, points_m: &[Vec3]) -> Result<Vec<(f32, f32)>, Stop> {
        let nudge_m = self.reach_m / 200.0;
        let round = |&point_m: &Vec3| {
            [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z].map(|axis| point_m + axis * nudge_m)
        };
        let probed = self.field.distances_m(&Vec::from_iter(points_m.iter().flat_map(round)))?;
        let sloped =
            |&[here, x, y, z]: &[f32; 4]| (here, (Vec3::new(x, y, z) - here).length() / nudge_m);
        Ok(probed.as_chunks().0.iter().map(sloped).collect())
    }
}

impl<F: Field> Field for Levelled<'_, F> {
    fn distances_m(&mut self, points_m: &[Vec3]) -> Result<Vec<f32>, Stop> {
        let reach_m = self.reach_m;
        let levelled = |(here, slope): (f32, f32)| match here / slope {
            distance_m if distance_m.is_finite() && slope.is_finite() => {
                distance_m.clamp(-reach_m, reach_m)
            }
            _ if here <= 0.0 => -reach_m,
            _ => reach_m,
        };
        Ok(self.slopes(points_m)?.into_iter().map(levelled).collect())
    }
}
