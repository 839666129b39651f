//! A tube's sections, worked out from what `rig()` gave.

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};

/// Thinner than this, a tube's distance would divide by nothing.
const LEAST_RADIUS_M: f32 = 1e-4;

/// `mq_Tube`, scalar by scalar.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct GivenTube {
    pub material: u32,
    pub part: u32,
    pub thin: u32,
    pub blend_m: f32,
    pub flat_ends: u32,
}

/// `mq_Station`, scalar by scalar.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct GivenStation {
    pub position_m: Vec3,
    pub deep_m: f32,
    pub wide_m: f32,
    pub side: Vec3,
    pub axis: Vec3,
    pub rest_m: Vec3,
    pub rest_side: Vec3,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tube {
    /// Of the outfit. The wearer is 0.
    pub piece: u32,
    /// It is not drawn, and is there for a fitted part to ask about.
    pub is_hidden: bool,
    pub material: u32,
    pub part: u32,
    pub thin: bool,
    pub blend_m: f32,
    pub flat_ends: bool,
    /// At least two.
    pub stations: Vec<Station>,
}

/// An elliptical section. `side` and `normal` are unit vectors at right angles.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Station {
    pub position_m: Vec3,
    pub wide_m: f32,
    pub deep_m: f32,
    pub side: Vec3,
    pub normal: Vec3,
    /// Of the path, which need not be square to the section.
    pub tangent: Vec3,
    pub rest_m: Vec3,
    pub rest_from_pose: Quat,
}

impl Station {
    /// The direction of `deep_m`.
    pub fn up(&self) -> Vec3 {
        self.normal.cross(self.side)
    }
}

impl Tube {
    pub(super) fn new(given: GivenTube, mut records: Vec<GivenStation>) -> Self {
        for record in records.iter_mut().filter(|record| record.rest_m == Vec3::ZERO) {
            record.rest_m = record.position_m;
        }
        records.dedup_by(|a, b| a.position_m.distance(b.position_m) < LEAST_RADIUS_M);
        if let [only] = records[..] {
            // One station is a tube of no length: its two caps.
            let step_m = only.axis.normalize_or(Vec3::Z) * 2.0 * LEAST_RADIUS_M;
            let (position_m, rest_m) = (only.position_m + step_m, only.rest_m + step_m);
            records.push(GivenStation { position_m, rest_m, ..only });
        }
        let path = frames_along(records.iter().map(|at| (at.position_m, at.side)).collect());
        let at_rest = |&GivenStation { position_m, side, rest_m, rest_side, .. }| {
            (rest_m, if rest_m == position_m && rest_side == Vec3::ZERO { side } else { rest_side })
        };
        let rest = frames_along(records.iter().map(at_rest).collect());
        let station = |((record, posed), rest): ((&GivenStation, Mat3), Mat3)| {
            let tangent = posed.z_axis;
            let normal = record.axis.normalize_or(tangent);
            let normal = normal * normal.dot(tangent).signum();
            Station {
                position_m: record.position_m,
                wide_m: record.wide_m.max(LEAST_RADIUS_M),
                deep_m: record.deep_m.max(LEAST_RADIUS_M),
                side: square_to(normal, posed.x_axis),
                rest_m: record.rest_m,
                rest_from_pose: Quat::from_mat3(&(rest * posed.transpose())).normalize(),
                normal,
                tangent,
            }
        };
        Self {
            piece: 0,
            is_hidden: false,
            material: given.material,
            part: given.part,
            thin: given.thin != 0,
            flat_ends: given.flat_ends != 0,
            blend_m: given.blend_m.max(0.0),
            stations: records.iter().zip(path).zip(rest).map(station).collect(),
        }
    }
}

/// Side, up and tangent at each station of a path of positions and wanted sides.
fn frames_along(path: Vec<(Vec3, Vec3)>) -> Vec<Mat3> {
    let position_m = |index: usize| path[index.min(path.len() - 1)].0;
    let mut frames: Vec<Mat3> = Vec::new();
    for (index, (_, side)) in path.iter().enumerate() {
        let behind = position_m(index) - position_m(index.saturating_sub(1));
        let ahead = position_m(index + 1) - position_m(index);
        // The shorter chord knows the direction here better.
        let weighed = |chord: Vec3| chord / chord.length_squared().max(1e-12);
        let tangent = (weighed(behind) + weighed(ahead)).normalize_or(ahead.normalize_or(Vec3::Z));
        let side = square_to(tangent, side.normalize_or(Vec3::X));
        let side = side * frames.last().map_or(1.0, |last| last.x_axis.dot(side).signum());
        frames.push(Mat3::from_cols(side, tangent.cross(side), tangent));
    }
    frames
}

/// The unit vector nearest to `wanted` that is square to `normal`.
pub(super) fn square_to(normal: Vec3, wanted: Vec3) -> Vec3 {
    let rejected = wanted.reject_from_normalized(normal);
    if rejected.length() > 1e-3 { rejected.normalize() } else { normal.any_orthonormal_vector() }
}
