//! Turns a drag on the figure's surface into changes of as few parameters as can follow it.
//!
//! 1. `map` measures a whole view once, so that hovering and dragging need no renderer.
//! 2. For the point under the pointer, it gives each parameter's `influence`: its velocity on the
//!    screen, and a score for a drag in a given direction. The distance field shows only motion
//!    along the normal, so on a rig `anchor` adds how the point slides with its tube.
//! 3. [`Grab`] picks the parameter with the best score when the drag sets out, and a second one if
//!    the pointer later turns aside.
//!
//! A parameter scores well if it moves the point much and the rest of the figure little. That idea
//! is from Michel and Boubekeur, "DAG Amendment for Inverse Control of Parametric Shapes" (2021),
//! and Riso and others, "Direct Manipulation of Procedural Implicit Surfaces" (2024).

mod anchor;
mod influence;
mod map;
#[cfg(test)]
mod tests;

use glam::{Mat2, Vec2};

use super::parameter::Parameter;
use crate::draft::Draft;
pub use influence::GrabPoint;
use influence::Influence;
pub use map::GrabMap;

/// A drag has no direction until it is this many times `commit_px` long.
const DEAD_ZONE: f32 = 0.2;
/// A second parameter joins when the pointer is this many times `commit_px` off its first line.
const SIDEWAYS_THRESHOLD: f32 = 2.5;
/// A parameter that scores less than this is left alone: it would move everything but the point.
const LEAST_SCORE: f32 = 0.02;

/// One drag, from the press to the release.
pub struct Grab {
    point: GrabPoint,
    /// The length at which the drag's direction counts as meant. Until then, `first` may change.
    commit_px: f32,
    first: Option<Influence>,
    /// The direction in which the drag set out, once it is `commit_px` long.
    direction: Option<Vec2>,
    second: Option<Influence>,
}

impl Grab {
    pub fn new(point: GrabPoint, commit_px: f32) -> Self {
        Self { point, commit_px, first: None, direction: None, second: None }
    }

    /// Returns where the grabbed point was in the view.
    pub fn start_px(&self) -> Vec2 {
        self.point.at_px
    }

    /// Returns the indexes of the knobs that the drag has changed, the main one first.
    pub fn knobs(&self) -> Vec<usize> {
        let mut knobs =
            Vec::from_iter(self.first.iter().chain(&self.second).map(|it| it.parameter.knob));
        knobs.dedup();
        knobs
    }

    fn best(&self, direction: Vec2, is_allowed: impl Fn(&Influence) -> bool) -> Option<Influence> {
        let allowed = self.point.influences.iter().filter(|it| is_allowed(it));
        let rated = allowed.map(|it| (it.score(direction), it));
        let (score, best) = rated.max_by(|a, b| a.0.total_cmp(&b.0))?;
        (score >= LEAST_SCORE).then(|| best.clone())
    }

    /// Returns the draft in which the grabbed point is as near as it can be to `by_px` from its
    /// start.
    pub fn drag(&mut self, by_px: Vec2) -> Draft {
        match (self.direction, &self.first) {
            (Some(direction), Some(first)) if self.second.is_none() => {
                let sideways_px = by_px.reject_from_normalized(direction);
                let least_px = (SIDEWAYS_THRESHOLD * self.commit_px).max(0.5 * by_px.length());
                if sideways_px.length() > least_px {
                    // The second parameter must move the point at more than about 37° to the first.
                    let across = first.velocity_px.normalize().perp();
                    let is_across =
                        |it: &Influence| it.velocity_px.normalize().dot(across).abs() > 0.6;
                    self.second = self.best(sideways_px.normalize(), is_across);
                }
            }
            (None, _) if by_px.length() >= DEAD_ZONE * self.commit_px => {
                self.first = self.best(by_px.normalize(), |_| true);
                let is_settled = self.first.is_some() && by_px.length() >= self.commit_px;
                self.direction = is_settled.then(|| by_px.normalize());
            }
            _ => {}
        }
        Parameter::apply_all(&self.point.draft, self.shares(by_px))
    }

    /// Returns each chosen parameter's share. With two, it solves the 2 × 2 system for the
    /// second's, limits that, and leaves the rest of the way to the first.
    fn shares(&self, by_px: Vec2) -> Vec<(Parameter, f32)> {
        match (&self.first, &self.second) {
            (Some(first), Some(second)) => {
                let both = Mat2::from_cols(first.velocity_px, second.velocity_px).inverse() * by_px;
                let second_share = second.limited(both.y);
                let first_share = first.share_for(by_px - second.velocity_px * second_share);
                vec![(first.parameter, first_share), (second.parameter, second_share)]
            }
            (Some(first), None) => vec![(first.parameter, first.share_for(by_px))],
            (None, _) => Vec::new(),
        }
    }
}
