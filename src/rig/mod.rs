//! What a figure's `rig()` laid out for one pose: its tubes, its landmarks and its numbers.

mod named;
mod recorder;
mod segment;

use glam::{Mat3, Quat, Vec3};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::view::Bounds;
pub use recorder::Recorder;
use recorder::{GivenStation, GivenTube};
pub use segment::{SEGMENT_TEXELS, Segment};

/// Thinner than this, a tube's distance would divide by nothing.
const LEAST_RADIUS_M: f32 = 1e-4;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    pub tubes: Vec<Tube>,
    /// The `vec3f` members of the author's struct.
    pub landmarks_m: IndexMap<String, Vec3>,
    /// Its `f32` members.
    pub numbers: IndexMap<String, f32>,
    /// All of it, scalar by scalar.
    pub words: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tube {
    pub material: u32,
    pub part: u32,
    pub thin: bool,
    pub blend_m: f32,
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
    fn new(given: GivenTube, mut records: Vec<GivenStation>) -> Self {
        for record in &mut records {
            record.rest_m =
                if record.rest_m == Vec3::ZERO { record.position_m } else { record.rest_m };
        }
        records.dedup_by(|a, b| a.position_m.distance(b.position_m) < LEAST_RADIUS_M);
        if let [only] = records[..] {
            // One station is a tube of no length: its two caps.
            let step_m = only.axis.normalize_or(Vec3::Z) * 2.0 * LEAST_RADIUS_M;
            records.push(GivenStation {
                position_m: only.position_m + step_m,
                rest_m: only.rest_m + step_m,
                ..only
            });
        }
        let path = Frames::along(&records, |record| (record.position_m, record.side));
        let rest_side = |it: &GivenStation| {
            if it.rest_m == it.position_m && it.rest_side == Vec3::ZERO {
                it.side
            } else {
                it.rest_side
            }
        };
        let rest = Frames::along(&records, |record| (record.rest_m, rest_side(record)));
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
            material: given.material,
            part: given.part,
            thin: given.thin != 0,
            blend_m: given.blend_m.max(0.0),
            stations: records.iter().zip(path.0).zip(rest.0).map(station).collect(),
        }
    }
}

/// Side, up and tangent at each station of a path.
struct Frames(Vec<Mat3>);

impl Frames {
    fn along(
        records: &[GivenStation],
        position_and_side: impl Fn(&GivenStation) -> (Vec3, Vec3),
    ) -> Self {
        let position_m = |index: usize| position_and_side(&records[index.min(records.len() - 1)]).0;
        let mut frames: Vec<Mat3> = Vec::new();
        for (index, record) in records.iter().enumerate() {
            let behind = position_m(index) - position_m(index.saturating_sub(1));
            let ahead = position_m(index + 1) - position_m(index);
            // The shorter chord knows the direction here better.
            let weighed = |chord: Vec3| chord / chord.length_squared().max(1e-12);
            let tangent =
                (weighed(behind) + weighed(ahead)).normalize_or(ahead.normalize_or(Vec3::Z));
            let side = square_to(tangent, position_and_side(record).1.normalize_or(Vec3::X));
            let side = side * frames.last().map_or(1.0, |last| last.x_axis.dot(side).signum());
            frames.push(Mat3::from_cols(side, tangent.cross(side), tangent));
        }
        Self(frames)
    }
}

/// The unit vector nearest to `wanted` that is square to `normal`.
fn square_to(normal: Vec3, wanted: Vec3) -> Vec3 {
    let rejected = wanted.reject_from_normalized(normal);
    if rejected.length() > 1e-3 { rejected.normalize() } else { normal.any_orthonormal_vector() }
}

impl Layout {
    pub fn segments(&self) -> Vec<Segment> {
        (0..).zip(&self.tubes).flat_map(|(index, tube)| segment::all_of(tube, index)).collect()
    }

    /// A box round every section. `None` if there are no tubes.
    pub fn tube_bounds(&self) -> Option<Bounds> {
        let stations = self.tubes.iter().flat_map(|tube| &tube.stations);
        let bounds = stations
            .fold(Bounds::NOTHING, |all, it| all.with(it.position_m, it.wide_m.max(it.deep_m)));
        (bounds != Bounds::NOTHING).then_some(bounds)
    }
}
