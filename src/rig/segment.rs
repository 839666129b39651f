//! Packs each segment of a tube into the form that `shaders/engine/tubes.wgsl` reads.
//!
//! A segment's radii and its path are cubics. Neighbouring segments share their slopes, so a tube
//! shows no crease at a station.

use glam::{Vec2, Vec3, Vec4};

use super::tube::{Station, Tube};
use crate::knob::curve::monotone_slope;

/// A segment takes six texels for the distance field, and five more that only the painter reads.
pub const SEGMENT_TEXELS: usize = 11;
pub type Segment = [[u32; 4]; SEGMENT_TEXELS];

/// The least cosine of the angle between a station's normal and the path. It is a divisor, so a
/// station that is tilted further is treated as if it were tilted this far.
const LEAST_TILT_COSINE: f32 = 0.2;

fn radii_m(station: &Station) -> Vec2 {
    Vec2::new(station.wide_m, station.deep_m)
}

fn float_texel(vector: Vec3, last: f32) -> [u32; 4] {
    vector.extend(last).to_array().map(f32::to_bits)
}

/// Packs two numbers from -1 to 1 into one word, as WGSL's `pack2x16snorm` does.
fn pack_snorm(low: f32, high: f32) -> u32 {
    let half = |number: f32| {
        u32::from(((number.clamp(-1.0, 1.0) * 32767.0).round() as i16).cast_unsigned())
    };
    half(low) | half(high) << 16
}

/// Packs a station's orientation into three words of a texel, and `last` into the fourth.
fn frame_texel(station: &Station, last: u32) -> [u32; 4] {
    let Station { normal, side, .. } = station;
    [pack_snorm(normal.x, side.x), pack_snorm(normal.y, side.y), pack_snorm(normal.z, side.z), last]
}

/// Packs the segments of `tube`. Each carries `tag`, which says whose it is.
pub fn pack(tube: &Tube, tag: u32) -> Vec<Segment> {
    let stations = &tube.stations;
    let last = stations.len() - 2;
    let lengths_m: Vec<f32> =
        stations.windows(2).map(|ends| thickness_m(&ends[0], &ends[1])).collect();
    let growth = |index: usize| {
        (radii_m(&stations[index + 1]) - radii_m(&stations[index])) / lengths_m[index]
    };
    let growth_at = |station: usize| {
        let (behind, ahead) = (station.saturating_sub(1), station.min(last));
        let slope = |axis: usize| {
            let chord = |index: usize| [lengths_m[index], growth(index)[axis]].map(f64::from);
            monotone_slope(chord(behind), chord(ahead)) as f32
        };
        Vec2::new(slope(0), slope(1))
    };
    // An end that is already narrowing gets a flatter cap, so that the cap meets the side smoothly.
    // The result is the cap's height as a share of the radius, or -1 for a flat end.
    let cap_share = |widening: Vec2| {
        let narrowing = (-widening.element_sum() / 2.0).max(0.0);
        if tube.flat_ends { -1.0 } else { (narrowing.hypot(1.0) - narrowing).max(0.15) }
    };
    let total_m: f32 = lengths_m.iter().sum();
    let mut start_along_m = 0.0;
    let segment = |index: usize| {
        let (a, b, length_m) = (&stations[index], &stations[index + 1], lengths_m[index]);
        let chord_m = b.position_m - a.position_m;
        // At one end of the segment, this gives the slopes of the two radii, and then how fast the
        // path leaves its chord sideways and upwards. Each is per whole length of the segment.
        let slopes_m = |station: &Station, at: usize| {
            let cosine = station.tangent.dot(station.normal).max(LEAST_TILT_COSINE);
            let bow_m = station.tangent * chord_m.dot(station.normal) / cosine - chord_m;
            let growth_m = growth_at(at) * length_m;
            Vec4::new(growth_m.x, growth_m.y, bow_m.dot(station.side), bow_m.dot(station.up()))
        };
        let (start_m, end_m) = (slopes_m(a, index), slopes_m(b, index + 1));
        let scale_m = start_m.abs().max(end_m.abs()).max_element().max(1e-9);
        let caps = pack_snorm(
            if index == 0 { cap_share(-growth_at(0)) } else { 0.0 },
            if index == last { cap_share(growth_at(last + 1)) } else { 0.0 },
        );
        let along = [start_along_m / total_m, (start_along_m + length_m) / total_m];
        start_along_m += length_m;
        [
            float_texel(a.position_m, tube.blend_m),
            float_texel(b.position_m, scale_m),
            [a.wide_m, a.deep_m, b.wide_m, b.deep_m].map(f32::to_bits),
            frame_texel(a, caps),
            frame_texel(b, tag),
            [0, 1, 2, 3].map(|axis| pack_snorm(start_m[axis] / scale_m, end_m[axis] / scale_m)),
            float_texel(a.rest_m, along[0]),
            float_texel(b.rest_m, along[1]),
            a.rest_from_pose.to_array().map(f32::to_bits),
            b.rest_from_pose.to_array().map(f32::to_bits),
            [tube.material, tube.part, tube.thin.into(), 0],
        ]
    };
    (0..=last).map(segment).collect()
}

/// Returns the distance between the planes of two stations.
fn thickness_m(a: &Station, b: &Station) -> f32 {
    let chord_m = b.position_m - a.position_m;
    (chord_m.dot(a.normal + b.normal) / 2.0).max(LEAST_TILT_COSINE * chord_m.length())
}
