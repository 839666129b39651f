//! Follows a point on a tube's surface from one layout of a rig to another. The distance field
//! alone cannot show that a limb has slid along itself.

use glam::{Mat3, Vec3};

use crate::rig::{RigLayout, Station, Tube};

/// A point in the coordinates of a tube.
pub struct TubeAnchor {
    /// The point's position in the layout that it was anchored in.
    origin_m: Vec3,
    part: u32,
    /// The tube's number of stations. This and `part` identify the tube in another layout.
    stations: usize,
    /// The station that the point lies after.
    station: usize,
    /// How far the point lies toward the next station, from 0 to 1.
    along: f32,
    /// The offset from the section's middle: x and y in its radii, and z in metres along the tube.
    offset: Vec3,
}

/// Returns the middle and the scaled axes of the cross-section between two stations.
fn section(from: &Station, to: &Station, along: f32) -> (Vec3, Mat3) {
    let axes = |at: &Station| Mat3::from_cols(at.side * at.wide_m, at.up() * at.deep_m, at.normal);
    (from.position_m.lerp(to.position_m, along), axes(from) * (1.0 - along) + axes(to) * along)
}

impl TubeAnchor {
    /// Anchors a point to the tube whose surface is nearest. Returns `None` if no tube's surface is
    /// within its blend distance plus `slack_m`.
    pub fn near(layout: &RigLayout, point_m: Vec3, slack_m: f32) -> Option<Self> {
        let mut nearest: Option<(f32, Self)> = None;
        for tube in &layout.tubes {
            for (station, [from, to]) in tube.stations.array_windows().enumerate() {
                let past_m = |at: &Station| (point_m - at.position_m).dot(at.normal);
                let along = (past_m(from) / (past_m(from) - past_m(to)).max(1e-6)).clamp(0.0, 1.0);
                let (middle_m, axes) = section(from, to, along);
                let offset = axes.inverse() * (point_m - middle_m);
                // The distance to the surface is estimated as for an ellipsoid, which rounds off
                // the ends.
                let cap_m = axes.x_axis.length().min(axes.y_axis.length());
                let radii = offset.with_z(offset.z / cap_m).length();
                let away_m = (point_m.distance(middle_m) * (1.0 - 1.0 / radii)).abs();
                let is_nearest = nearest.as_ref().is_none_or(|(least_m, _)| away_m < *least_m);
                if away_m < tube.blend_m + slack_m && is_nearest {
                    let (origin_m, part, stations) = (point_m, tube.part, tube.stations.len());
                    let anchor = Self { origin_m, part, stations, station, along, offset };
                    nearest = Some((away_m, anchor));
                }
            }
        }
        nearest.map(|(_, anchor)| anchor)
    }

    /// Returns the point's position in another layout. A rig may list its tubes in another order
    /// there, so of the tubes that could be this one, the one that moves the point least is taken.
    pub fn point_m(&self, layout: &RigLayout) -> Option<Vec3> {
        let is_alike =
            |tube: &&Tube| tube.part == self.part && tube.stations.len() == self.stations;
        let alike = layout.tubes.iter().filter(is_alike);
        let on = |tube: &Tube| {
            let (middle_m, axes) =
                section(&tube.stations[self.station], &tube.stations[self.station + 1], self.along);
            middle_m + axes * self.offset
        };
        alike.map(on).min_by(|a, b| a.distance(self.origin_m).total_cmp(&b.distance(self.origin_m)))
    }
}
