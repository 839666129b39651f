//! One drag of a spot on the skin, as turns of as few dials as can follow it.

use glam::{Mat2, Vec2};

use super::dial::Dial;
use super::feel::{Pull, Spot};
use crate::draft::Draft;

/// Shares of a [`Grab`]'s `hand_px`. A drag has no way until it is this long.
const DEAD_ZONE: f32 = 0.2;
/// The pointer must stray this far from its first line to bring in a second dial.
const STRAY: f32 = 2.5;
/// A dial that suits a drag less than this is left alone: it would move everything but the spot.
const LEAST_SUITABILITY: f32 = 0.02;

pub struct Grab {
    spot: Spot,
    /// How far a hand goes before it means its way. Until then, the dial may still change.
    hand_px: f32,
    first: Option<Pull>,
    /// The way in which the drag set out, once that is settled.
    way: Option<Vec2>,
    second: Option<Pull>,
}

impl Grab {
    pub fn new(spot: Spot, hand_px: f32) -> Self {
        Self { spot, hand_px, first: None, way: None, second: None }
    }

    /// Where the spot was in the view.
    pub fn start_px(&self) -> Vec2 {
        self.spot.at_px
    }

    /// The knobs that it has turned, by index, the chief one first.
    pub fn knobs(&self) -> Vec<usize> {
        let mut knobs: Vec<usize> =
            self.first.iter().chain(&self.second).map(|pull| pull.dial.knob).collect();
        knobs.dedup();
        knobs
    }

    fn best(&self, way: Vec2, is_allowed: impl Fn(&Pull) -> bool) -> Option<Pull> {
        let allowed = self.spot.pulls.iter().filter(|pull| is_allowed(pull));
        let rated = allowed.map(|pull| (pull.suitability(way), pull));
        let (suitability, best) = rated.max_by(|a, b| a.0.total_cmp(&b.0))?;
        (suitability >= LEAST_SUITABILITY).then(|| best.clone())
    }

    /// The figure with the spot as near as it can come to `by_px` from where it was.
    pub fn drag(&mut self, by_px: Vec2) -> Draft {
        match (self.way, &self.first) {
            (Some(way), Some(first)) if self.second.is_none() => {
                let strayed_px = by_px.reject_from_normalized(way);
                if strayed_px.length() > (STRAY * self.hand_px).max(0.5 * by_px.length()) {
                    let own_way = first.travel_px.normalize();
                    let is_across =
                        |pull: &Pull| pull.travel_px.normalize().perp_dot(own_way).abs() > 0.6;
                    self.second = self.best(strayed_px.normalize(), is_across);
                }
            }
            (None, _) if by_px.length() >= DEAD_ZONE * self.hand_px => {
                self.first = self.best(by_px.normalize(), |_| true);
                let is_settled = self.first.is_some() && by_px.length() >= self.hand_px;
                self.way = is_settled.then(|| by_px.normalize());
            }
            _ => {}
        }
        Dial::turn_all(&self.spot.draft, self.turns(by_px))
    }

    fn turns(&self, by_px: Vec2) -> Vec<(Dial, f32)> {
        match (&self.first, &self.second) {
            (Some(first), Some(second)) => {
                let both = Mat2::from_cols(first.travel_px, second.travel_px).inverse() * by_px;
                let of_second = second.within_room(both.y * second.following());
                let of_first = first.share_for(by_px - second.travel_px * of_second);
                vec![(first.dial, of_first), (second.dial, of_second)]
            }
            (Some(first), None) => vec![(first.dial, first.share_for(by_px))],
            (None, _) => Vec::new(),
        }
    }
}
