//! How large a figure is. The renderer measures this by searching space for the figure's surface.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub min_m: Vec3,
    pub max_m: Vec3,
}

impl Bounds {
    /// The box that contains nothing, from which [`Self::with`] starts.
    pub const NOTHING: Self = Self { min_m: Vec3::INFINITY, max_m: Vec3::NEG_INFINITY };

    /// Returns this box grown to hold the cube that reaches `reach_m` each way from a point. A
    /// negative `reach_m` stops each side that far short of the point.
    pub fn with(self, point_m: Vec3, reach_m: f32) -> Self {
        Self { min_m: self.min_m.min(point_m - reach_m), max_m: self.max_m.max(point_m + reach_m) }
    }

    pub fn joined(self, other: Self) -> Self {
        Self { min_m: self.min_m.min(other.min_m), max_m: self.max_m.max(other.max_m) }
    }

    /// How far outside a point is, along the axis on which it is farthest out. It is negative
    /// inside.
    pub fn distance_m(self, point_m: Vec3) -> f32 {
        (self.min_m - point_m).max(point_m - self.max_m).max_element()
    }

    pub fn size_m(self) -> Vec3 {
        self.max_m - self.min_m
    }

    pub fn middle_m(self) -> Vec3 {
        (self.min_m + self.max_m) / 2.0
    }

    pub fn corners_m(self) -> [Vec3; 8] {
        std::array::from_fn(|corner| {
            let high = glam::BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
            Vec3::select(high, self.max_m, self.min_m)
        })
    }
}

/// Makes a signed distance field that is not exact safe to ray-march: multiply its value by
/// `scale`, and subtract `swell_m`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DistanceCorrection {
    pub scale: f32,
    pub swell_m: f32,
}

impl DistanceCorrection {
    pub const NONE: Self = Self { scale: 1.0, swell_m: 0.0 };
}

/// A figure's bounding box and convex hull, from which cameras frame it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measure {
    /// The box is tight to about a thousandth of the figure's size. A figure with no surface has
    /// none.
    pub bounds: Option<Bounds>,
    /// Points on the convex hull, from which any camera can tell what the figure covers.
    pub hull_m: Vec<Vec3>,
    /// How far the figure may stand out between the hull's points.
    pub hull_slack_m: f32,
}

impl Measure {
    /// The box that cameras frame when the figure has no surface.
    const EMPTY_FIGURE: Bounds =
        Bounds { min_m: Vec3::new(-0.25, 0.0, -0.25), max_m: Vec3::new(0.25, 0.5, 0.25) };

    /// The measure of a figure that has no surface.
    pub fn empty() -> Self {
        Self { bounds: None, ..Self::from_bounds(Self::EMPTY_FIGURE) }
    }

    pub fn from_bounds(bounds: Bounds) -> Self {
        Self { bounds: Some(bounds), hull_m: bounds.corners_m().into(), hull_slack_m: 0.0 }
    }

    /// The box that cameras frame, which even an empty figure has.
    pub fn framed_bounds(&self) -> Bounds {
        self.bounds.unwrap_or(Self::EMPTY_FIGURE)
    }

    /// A guess at where the head is, for a close-up: a fifth of the way down from the highest
    /// point.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fn head_m(&self) -> Vec3 {
        let top_m =
            self.hull_m.iter().copied().max_by(|a, b| a.y.total_cmp(&b.y)).unwrap_or_default();
        top_m.lerp(self.framed_bounds().middle_m(), 0.4)
    }

    /// The measure of both figures together.
    pub fn joined(&self, other: &Self) -> Self {
        Self {
            bounds: Some(self.framed_bounds().joined(other.framed_bounds())),
            hull_m: [self.hull_m.as_slice(), &other.hull_m].concat(),
            hull_slack_m: self.hull_slack_m.max(other.hull_slack_m),
        }
    }

    /// The radius of a ball about the bounds' middle that holds the figure.
    pub fn radius_m(&self) -> f32 {
        let middle_m = self.framed_bounds().middle_m();
        let reach_m = self.hull_m.iter().map(|point| point.distance(middle_m)).fold(0.0, f32::max);
        (reach_m + self.hull_slack_m).max(1e-4)
    }
}

/// Unit vectors spread evenly over the sphere, from straight up to straight down.
pub fn spread_directions(count: usize) -> impl Iterator<Item = Vec3> {
    (0..count).map(move |index| {
        let y = 1.0 - 2.0 * index as f32 / (count - 1) as f32;
        // Each is turned from the last by the golden angle, which makes a Fibonacci lattice.
        let across = Vec2::from_angle(index as f32 * 2.399_963) * (1.0 - y * y).max(0.0).sqrt();
        Vec3::new(across.x, y, across.y)
    })
}
