// The distance to one segment of a tube, which is the surface between two elliptical sections. A
// tube is the plain union of its segments, which meet without a crease. Only whole tubes are
// blended. `src/rig/segment.rs` packs the texels that are read here.

// The width of the tube that was last painted, if it is a thin one.
var<private> mq_thin_width_m = 1e9;
// No tube is thinner than this. A coarse picture raises it, so that thin tubes do not break up.
var<private> mq_least_radius_m = 1e-4;
// The plain renderer sets this, since it looks at every segment and Mesa limits the turns of a pixel's loops.
var<private> mq_takes_segments_in_pairs = false;

struct mq_SegmentDistance {
    distance_m: f32,
    // How far along the segment the point lies, from 0 at the first section to 1 at the second.
    share: f32,
    // Where the point lies round the section. At the surface, this is on the unit circle.
    across: vec2f,
    // This is roughly the direction in which the distance grows.
    away: vec3f,
    blend_m: f32,
    // Identifies the tube. The high half is the piece of the outfit, which is 0 for the wearer. The
    // low three bits are the tube's `part`, and bit 15 says that it is hidden.
    tube: u32,
}

fn mq_segment_distance(p: vec3f, segment: u32) -> mq_SegmentDistance {
    let a = bitcast<vec4f>(mq_segment_texel(segment, 0u));
    let b = bitcast<vec4f>(mq_segment_texel(segment, 1u));
    let radii = bitcast<vec4f>(mq_segment_texel(segment, 2u));
    let frame_a = mq_segment_texel(segment, 3u);
    let frame_b = mq_segment_texel(segment, 4u);
    let slopes = mq_segment_texel(segment, 5u);
    let normal_a = mq_low_halves(frame_a);
    let normal_b = mq_low_halves(frame_b);

    let past_a = dot(p - a.xyz, normal_a.xyz);
    let before_b = dot(b.xyz - p, normal_b.xyz);
    let t = saturate(past_a / max(past_a + before_b, 1e-7));
    let normal = normalize(mix(normal_a.xyz, normal_b.xyz, t));
    let caps = mq_high_halves(frame_a);
    let leaning = mix(caps.xyz, mq_high_halves(frame_b).xyz, t);
    let side = normalize(leaning - normal * dot(leaning, normal));
    let up = cross(normal, side);

    // The two radii, and the path's two offsets from its chord, are cubics in t.
    let rise = vec4f(radii.zw - radii.xy, 0.0, 0.0);
    let start = mq_low_halves(slopes) * b.w - rise;
    let end = rise - mq_high_halves(slopes) * b.w;
    let section = vec4f(radii.xy, 0.0, 0.0) + t * (rise + (1.0 - t) * mix(start, end, t));
    let size = max(section.xy, vec2f(mq_least_radius_m));

    let chord = b.xyz - a.xyz;
    let offset = p - a.xyz - t * chord;
    let past_ends = max(-past_a, -before_b);
    let beyond = max(past_ends, 0.0);
    // The depth of the end's cap is 0 where the tube goes on, and negative at a flat end.
    let cap = select(caps.w, normal_a.w, t < 0.5) * min(size.x, size.y);
    let local = vec3f(vec2f(dot(offset, side), dot(offset, up)) - section.zw + 1e-7, select(0.0, beyond, cap > 0.0));
    let inverse = 1.0 / vec3f(size, max(cap, 1e-6));
    let unit = local * inverse;
    let reach = length(unit);
    let steepness = inverseSqrt(dot(unit * inverse, unit * inverse));
    let radial = max(reach * (reach - 1.0) * steepness, length(local) - max(size.x, size.y));

    // The surface slopes where the tube tapers or bends, so its nearest point is not straight
    // inward.
    let outward = (unit * inverse).xy * steepness;
    let thickness = max(dot(chord, normal), 0.2 * length(chord));
    let weights = vec4f(unit.xy / reach * outward, outward);
    let chord_rise = dot(outward, vec2f(dot(chord, side), dot(chord, up)));
    let profile = vec3f(dot(weights, rise) + chord_rise, dot(weights, start), dot(weights, end));
    let here = mq_profile_at(profile, t);
    let along = (beyond - local.z) * select(1.0, -1.0, t < 0.5);
    let point = vec2f(t * thickness + along, here.x + max(radial, 0.0));
    let first = mq_toward_foot(point, thickness, t, here);
    let foot = mq_toward_foot(point, thickness, first, mq_profile_at(profile, first));
    let outside = distance(point, vec2f(foot * thickness, mq_profile_at(profile, foot).x));
    let inside = radial * thickness * inverseSqrt(thickness * thickness + here.y * here.y);

    var near: mq_SegmentDistance;
    near.distance_m = select(outside, max(inside, select(-1e9, past_ends, cap < 0.0)), radial < 0.0 && along == 0.0);
    near.share = t;
    near.across = unit.xy;
    near.away = normalize(offset + 1e-6);
    near.blend_m = a.w;
    near.tube = frame_b.w;
    return near;
}

// Returns the surface's height in a cut along the segment, and the first two derivatives of that.
// `profile` holds the whole rise, and how the curve leaves its chord at each end.
fn mq_profile_at(profile: vec3f, t: f32) -> vec3f {
    let bulge = mix(profile.y, profile.z, t);
    let twist = profile.z - profile.y;
    return vec3f(
        t * (profile.x + (1.0 - t) * bulge),
        profile.x + (1.0 - 2.0 * t) * bulge + t * (1.0 - t) * twist,
        2.0 * ((1.0 - 2.0 * t) * twist - bulge),
    );
}

// Takes one Newton step toward the place on that cut that is nearest to `point`.
fn mq_toward_foot(point: vec2f, thickness: f32, t: f32, height: vec3f) -> f32 {
    let gap = point - vec2f(t * thickness, height.x);
    let heading = vec2f(thickness, height.y);
    return saturate(t + dot(gap, heading) / (dot(heading, heading) + max(-gap.y * height.z, 0.0)));
}

// Unpacks the signed 16-bit fractions in the low half of each word.
fn mq_low_halves(words: vec4u) -> vec4f {
    return mq_high_halves(words << vec4u(16u));
}

fn mq_high_halves(words: vec4u) -> vec4f {
    return vec4f(bitcast<vec4i>(words) >> vec4u(16u)) / 32767.0;
}

// The entries of `mq_listed_segment` that matter at a point. For a point outside the space that the
// lists cover, they are those of `position`, the nearest point within it, which is `outside_m`
// away.
struct mq_SegmentList {
    first: u32,
    end: u32,
    position: vec3f,
    outside_m: f32,
}
