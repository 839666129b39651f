//! What each parameter does to one grabbed point, and how well that suits a drag.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use glam::{Vec2, Vec3};

use crate::draft::Draft;
use crate::shaping::parameter::Parameter;

/// The ceiling on *locality*, which is how many times as fast a parameter moves the grabbed point
/// as it moves the whole visible surface.
const MOST_LOCALITY: f32 = 14.0;
/// The score of a knob that is off is multiplied by this, so that knobs in use come first.
const OFF_PENALTY: f32 = 0.3;
/// Knobs that score less than this share of the best are not highlighted.
const LEAST_HIGHLIGHTED: f32 = 0.12;

/// A point on the surface, and the parameters that move it.
#[derive(Clone)]
pub struct GrabPoint {
    pub at_px: Vec2,
    pub point_m: Vec3,
    pub(super) draft: Draft,
    pub(super) influences: Vec<Influence>,
}

/// What one parameter does to a point. Its motions are on the screen, over the parameter's range.
#[derive(Clone)]
pub(super) struct Influence {
    pub parameter: Parameter,
    pub velocity_px: Vec2,
    pub headroom: RangeInclusive<f32>,
    /// The root mean square of the outward motion of the whole visible surface.
    pub rms_px: f32,
    /// The share of the pointer's motion that the point follows. It is below 1 if following fully
    /// would take another part of the surface too far past the pointer.
    pub follow_ratio: f32,
    /// How far a useful parameter should be able to take the point.
    pub wanted_reach_px: f32,
    /// Whether the parameter would add a feature that the figure does not have now.
    pub is_off: bool,
}

impl Influence {
    /// Returns the share that takes the point nearest to `by_px` from its start, within the limits
    /// of `follow_ratio` and `headroom`.
    pub fn share_for(&self, by_px: Vec2) -> f32 {
        self.limited(by_px.dot(self.velocity_px) / self.velocity_px.length_squared())
    }

    /// Applies `follow_ratio` and `headroom` to the share that would follow the pointer fully.
    pub fn limited(&self, share: f32) -> f32 {
        (share * self.follow_ratio).clamp(*self.headroom.start(), *self.headroom.end())
    }

    /// Rates the parameter for a drag along the unit vector `direction`, from 0 up:
    ///
    /// `score = penalty * alignment * (locality * follow_ratio)² * reach / (reach + wanted_reach)`
    ///
    /// - `speed` is the size of the point's velocity along `direction`.
    /// - `alignment` is the squared cosine of the angle between that velocity and `direction`.
    /// - `locality` is `speed / rms`, levelling off at `MOST_LOCALITY`.
    /// - `reach` is how far the point can go that way before the parameter meets its limit.
    /// - `penalty` is `OFF_PENALTY` for a knob that is off, and 1 otherwise.
    pub fn score(&self, direction: Vec2) -> f32 {
        let along_px = self.velocity_px.dot(direction);
        let headroom = if along_px > 0.0 { *self.headroom.end() } else { -self.headroom.start() };
        let speed_px = along_px.abs();
        let alignment = (speed_px / self.velocity_px.length()).powi(2);
        let locality = speed_px / (self.rms_px + speed_px / MOST_LOCALITY).max(1e-6);
        let reach_px = speed_px * headroom;
        let penalty = if self.is_off { OFF_PENALTY } else { 1.0 };
        penalty * alignment * (locality * self.follow_ratio).powi(2) * reach_px
            / (reach_px + self.wanted_reach_px)
    }
}

impl GrabPoint {
    /// Returns the knobs to highlight, by index. Each has its score for the direction that suits
    /// it, as a share of the best knob's.
    pub fn knobs(&self) -> BTreeMap<usize, f32> {
        let mut knobs = BTreeMap::new();
        for influence in &self.influences {
            let direction = influence.velocity_px.normalize();
            let best: &mut f32 = knobs.entry(influence.parameter.knob).or_default();
            *best = best.max(influence.score(direction)).max(influence.score(-direction));
        }
        let best = knobs.values().copied().fold(1e-6, f32::max);
        let shares = knobs.into_iter().map(|(knob, score)| (knob, score / best));
        shares.filter(|(_, share)| *share >= LEAST_HIGHLIGHTED).collect()
    }
}
