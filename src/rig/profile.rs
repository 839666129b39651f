//! Finds where a curve knob lies on the figure, so that the viewport can put its handles there.
//!
//! Other knobs may move the surface away from where the curve alone would put it. So the handles go
//! on the edge of whichever tube runs closest to the curve.

use glam::{Affine3A, Vec2, Vec3};

use super::{RigLayout, Station, Tube};
use crate::knob::CurveAxes;
use crate::knob::curve::Curve;

/// An edge is matched to a curve only if their mean distance is below this share of the curve's
/// length.
const FARTHEST_SHARE: f32 = 0.2;

pub struct CurveOnFigure {
    /// The transform to the figure's space from the curve's, in which the curve lies at z = 0.
    pub space_from_curve: Affine3A,
    /// The matched edge in the curve's plane, sorted by x. It is empty if no tube follows the curve.
    edge: Vec<Vec2>,
}

impl CurveOnFigure {
    /// Returns `None` if the curve's landmarks are missing or lie on one line.
    pub fn locate(layout: &RigLayout, axes: &CurveAxes, curve: &Curve) -> Option<Self> {
        let landmark_m = |name: &String| layout.landmarks_m.get(name).copied();
        let origin_m = landmark_m(&axes.origin)?;
        let [x_m, y_m] =
            [landmark_m(&axes.x_unit)? - origin_m, landmark_m(&axes.y_unit)? - origin_m];
        let normal = x_m.cross(y_m).try_normalize()?;
        let space_from_curve =
            Affine3A::from_cols(x_m.into(), y_m.into(), normal.into(), origin_m.into());
        let curve_from_space = space_from_curve.inverse();

        let edge_of = |tube: &Tube, side: f32| {
            let on_edge = |station: &Station| {
                let rim_m = station.position_m + side * rim_offset_m(station, y_m.normalize());
                curve_from_space.transform_point3(rim_m).truncate()
            };
            let mut edge: Vec<Vec2> = tube.stations.iter().map(on_edge).collect();
            edge.sort_by(|a, b| a.x.total_cmp(&b.x));
            edge
        };
        let gap_m = |edge: &[Vec2]| {
            let gaps_m = curve.points().iter().map(|point| {
                let gap =
                    point_at_x(edge, point.x as f32) - Vec2::new(point.x as f32, point.y as f32);
                (x_m * gap.x + y_m * gap.y).length()
            });
            gaps_m.sum::<f32>() / curve.points().len() as f32
        };
        let farthest_m = FARTHEST_SHARE * x_m.length() * curve.x_span().width() as f32;
        // The candidates are the top edge, the centre line and the bottom edge of each tube.
        let edges =
            layout.tubes.iter().flat_map(|tube| [1.0, 0.0, -1.0].map(|side| edge_of(tube, side)));
        let near = edges.map(|edge| (gap_m(&edge), edge)).filter(|(gap_m, _)| *gap_m < farthest_m);
        let nearest = near.min_by(|a, b| a.0.total_cmp(&b.0));
        Some(Self { space_from_curve, edge: nearest.map(|(_, edge)| edge).unwrap_or_default() })
    }

    /// Returns the point on the figure that shows the curve's height at `x`.
    pub fn point_m(&self, curve: &Curve, x: f64) -> Vec3 {
        let own = Vec2::new(x as f32, curve.at(x) as f32);
        let seen = if self.edge.is_empty() { own } else { point_at_x(&self.edge, own.x) };
        self.space_from_curve.transform_point3(seen.extend(0.0))
    }
}

/// Returns the offset from a station's centre to the furthest point of its rim along `direction`.
fn rim_offset_m(station: &Station, direction: Vec3) -> Vec3 {
    let (wide_m, deep_m) = (station.side * station.wide_m, station.up() * station.deep_m);
    let round = Vec2::new(wide_m.dot(direction), deep_m.dot(direction)).normalize_or_zero();
    wide_m * round.x + deep_m * round.y
}

/// Returns the point of `edge` at `x`, or its nearer end if it does not reach that far.
fn point_at_x(edge: &[Vec2], x: f32) -> Vec2 {
    let next = edge.partition_point(|point| point.x <= x);
    let (from, to) = (edge[next.saturating_sub(1)], edge[next.min(edge.len() - 1)]);
    if to.x > from.x { from.lerp(to, (x - from.x) / (to.x - from.x)) } else { from }
}
