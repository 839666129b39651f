//! Builds a tube from the stations that `rig()` gave, finding the orientation of each.

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};

/// No radius is smaller than this, because a tube's distance function divides by its radii.
const LEAST_RADIUS_M: f32 = 1e-4;

/// An `mq_Tube`, as `rig()` passed it.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct RawTube {
    pub material: u32,
    pub part: u32,
    pub thin: u32,
    pub blend_m: f32,
    pub flat_ends: u32,
}

/// An `mq_Station`, as `rig()` passed it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct RawStation {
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
    /// The piece of the outfit that it belongs to. The wearer is piece 0.
    pub piece: u32,
    /// Whether it is left out of the picture. A garment can still measure its distance to it.
    pub is_hidden: bool,
    /// Whether it is a part's, and that part's own garments measure their distance to it.
    pub is_dressed_rider: bool,
    pub material: u32,
    /// The author's number for a group of tubes, such as the legs. It has no link to worn parts.
    pub part: u32,
    /// Whether the author has marked it as thin, so that a small sprite draws it as a line.
    pub thin: bool,
    /// The width of its smooth union with `shape` and with the tubes before it.
    pub blend_m: f32,
    pub flat_ends: bool,
    /// A tube has at least two stations.
    pub stations: Vec<Station>,
}

/// An elliptical cross-section of a tube, with the radii `wide_m` along `side` and `deep_m` along
/// [`Self::up`]. `side` and `normal` are unit vectors at right angles.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Station {
    pub position_m: Vec3,
    pub wide_m: f32,
    pub deep_m: f32,
    pub side: Vec3,
    pub normal: Vec3,
    /// The direction of the tube's path, which may differ from `normal`.
    pub tangent: Vec3,
    /// The station's position in the rest pose, in which the tube is painted.
    pub rest_m: Vec3,
    pub rest_from_pose: Quat,
}

impl Station {
    /// Whether two stations in a row are so near that the second is left out.
    pub fn coincide(a_m: Vec3, b_m: Vec3) -> bool {
        a_m.distance(b_m) < LEAST_RADIUS_M
    }

    /// Returns the direction in which `deep_m` is measured.
    pub fn up(&self) -> Vec3 {
        self.normal.cross(self.side)
    }
}

impl Tube {
    pub(super) fn new(raw: RawTube, mut records: Vec<RawStation>) -> Self {
        for record in records.iter_mut().filter(|record| record.rest_m == Vec3::ZERO) {
            record.rest_m = record.position_m;
        }
        records.dedup_by(|a, b| Station::coincide(a.position_m, b.position_m));
        if let [only] = records[..] {
            // A single station becomes a tube of almost no length, which is just its two caps.
            let step_m = only.axis.normalize_or(Vec3::Z) * 2.0 * LEAST_RADIUS_M;
            let (position_m, rest_m) = (only.position_m + step_m, only.rest_m + step_m);
            records.push(RawStation { position_m, rest_m, ..only });
        }
        let path = frames_along(records.iter().map(|at| (at.position_m, at.side)).collect());
        let at_rest = |&RawStation { position_m, side, rest_m, rest_side, .. }| {
            (rest_m, if rest_m == position_m && rest_side == Vec3::ZERO { side } else { rest_side })
        };
        let rest = frames_along(records.iter().map(at_rest).collect());
        let station = |((record, posed), rest): ((&RawStation, Mat3), Mat3)| {
            let tangent = posed.z_axis;
            let normal = record.axis.normalize_or(tangent);
            let normal = normal * normal.dot(tangent).signum();
            Station {
                position_m: record.position_m,
                wide_m: record.wide_m.max(LEAST_RADIUS_M),
                deep_m: record.deep_m.max(LEAST_RADIUS_M),
                side: orthonormal_to(normal, posed.x_axis),
                rest_m: record.rest_m,
                rest_from_pose: Quat::from_mat3(&(rest * posed.transpose())).normalize(),
                normal,
                tangent,
            }
        };
        Self {
            piece: 0,
            is_hidden: false,
            is_dressed_rider: false,
            material: raw.material,
            part: raw.part,
            thin: raw.thin != 0,
            flat_ends: raw.flat_ends != 0,
            blend_m: raw.blend_m.max(0.0),
            stations: records.iter().zip(path).zip(rest).map(station).collect(),
        }
    }
}

/// Takes the position and the preferred side of each station, and returns a frame for each, whose
/// columns are its side, up and tangent.
fn frames_along(path: Vec<(Vec3, Vec3)>) -> Vec<Mat3> {
    let position_m = |index: usize| path[index.min(path.len() - 1)].0;
    let mut frames: Vec<Mat3> = Vec::new();
    for (index, (_, side)) in path.iter().enumerate() {
        let behind = position_m(index) - position_m(index.saturating_sub(1));
        let ahead = position_m(index + 1) - position_m(index);
        // The shorter chord is the better estimate of the tangent, so it gets more weight.
        let weighed = |chord: Vec3| chord / chord.length_squared().max(1e-12);
        let tangent = (weighed(behind) + weighed(ahead)).normalize_or(ahead.normalize_or(Vec3::Z));
        let side = orthonormal_to(tangent, side.normalize_or(Vec3::X));
        let side = side * frames.last().map_or(1.0, |last| last.x_axis.dot(side).signum());
        frames.push(Mat3::from_cols(side, tangent.cross(side), tangent));
    }
    frames
}

/// Returns the unit vector nearest to `wanted` that is perpendicular to `normal`.
pub(super) fn orthonormal_to(normal: Vec3, wanted: Vec3) -> Vec3 {
    let rejected = wanted.reject_from_normalized(normal);
    if rejected.length() > 1e-3 { rejected.normalize() } else { normal.any_orthonormal_vector() }
}
