// The usual dress form: what a garment needs to know of `body`, or of a figure that extends it.
// A garment is a layer on the wearer's own skin, so it fits every build.
//
// *Model metres* are those of a man of 1.8 m: true metres divided by the wearer's `scale`.

// What `mq_rig` holds in a garment that has no `rig` of its own.
struct Wearer {
    Hips: mq_Anchor, Neck: mq_Anchor,
    LeftUpperArm: mq_Anchor, LeftLowerArm: mq_Anchor, RightUpperArm: mq_Anchor, RightLowerArm: mq_Anchor,
    LeftUpperLeg: mq_Anchor, LeftLowerLeg: mq_Anchor, RightUpperLeg: mq_Anchor, RightLowerLeg: mq_Anchor,
    LeftToes: mq_Anchor, RightToes: mq_Anchor,
    head: mq_Anchor, chest: mq_Anchor, back: mq_Anchor, shoulder_left: mq_Anchor, shoulder_right: mq_Anchor,
    // This is 1 for a man of 1.8 m.
    scale: f32,
}

fn rig(wearer: Wearer) -> Wearer {
    return wearer;
}

// The part numbers here are those in `kin/trunk.wgsl`.

// Returns the distance to the wearer's trunk alone.
fn to_trunk() -> f32 { return min(mq_host.part_distances[0], mq_host.part_distances[1]); }
// Returns the distance to the wearer's arms alone.
fn to_arms() -> f32 { return mq_host.part_distances[2]; }
// Returns the distance to the wearer's legs alone.
fn to_legs() -> f32 { return mq_host.part_distances[4]; }
// Returns the distance to the wearer's feet. It is sound only near them.
fn to_feet() -> f32 { return mq_host.shape_distance; }

// Returns a point, in model metres, that moves with the skin, so that a pattern which is taken from it does not slide.
fn cloth_space() -> vec3f { return mq_host.rest / mq_rig.scale; }

// Returns `by_limb` for the nearer arm.
fn by_arms(p: vec3f) -> vec2f {
    return nearer(by_limb(p, mq_rig.LeftUpperArm, mq_rig.LeftLowerArm), by_limb(p, mq_rig.RightUpperArm, mq_rig.RightLowerArm));
}

// Returns `by_limb` for the nearer leg.
fn by_legs(p: vec3f) -> vec2f {
    return nearer(by_limb(p, mq_rig.LeftUpperLeg, mq_rig.LeftLowerLeg), by_limb(p, mq_rig.RightUpperLeg, mq_rig.RightLowerLeg));
}

// Returns how far `p` is above the belt, in model metres.
fn over_belt(p: vec3f) -> f32 {
    return (dot(p - mq_rig.Hips.position, mq_rig.Hips.axes[1]) - 0.55 * mq_rig.Hips.size) / mq_rig.scale;
}

// Returns a distance that is positive on the neck and the head. With `dip`, the neckline comes to a
// point on the breastbone.
fn past_collar(p: vec3f, dip: f32) -> f32 {
    let n = (p - mq_rig.Neck.position) * mq_rig.chest.axes / mq_rig.scale;
    let neck = length((n.xz - vec2f(0.0, 0.012 + 0.5 * max(n.y, 0.0))) * vec2f(1.0, 0.85)) - 0.052 * mq_rig.chest.size / mq_rig.scale - 0.02;
    let collar = min(-2.0 * neck + dip * 2.0 * ease(0.02, 0.08, n.z) * max(0.045 - abs(n.x), 0.0), n.y + 0.075 + 0.03 * dip - 1.3 * dip * abs(n.x));
    // A collar stands only a little way up the neck.
    let over_collar = 0.8 * (n.y - 0.025 - 0.5 * max(neck, 0.0)) - 2.0 * max(neck - 0.08, 0.0);
    return max(max(0.5 * collar, over_collar), 0.018 - mq_host.shape_distance / mq_rig.scale);
}

// Returns the distance to a layer of `thickness` on the skin, wherever `past_edge` is negative.
// Both are in model metres. `to_covered` is the distance to the limbs that it covers, so that a
// hand that comes near gets no layer.
fn layer(thickness: f32, past_edge: f32, to_covered: f32) -> f32 {
    let skin = max(mq_host.distance / mq_rig.scale, min(to_covered / mq_rig.scale, 1.0) - 0.007);
    return mq_rig.scale * smooth_intersection(skin - thickness, past_edge, 0.004);
}

// Returns the distance to the trunk as stiff cloth would span it: straight from the chest to the belt, with no muscles.
// `taper` is the share by which it is narrower at the belt.
fn round_trunk(p: vec3f, taper: f32) -> f32 {
    let belt = mq_rig.Hips.position + 0.55 * mq_rig.Hips.size * mq_rig.Hips.axes[1];
    let rise = 0.5 * (mq_rig.chest.position + mq_rig.back.position) - belt;
    let up = dot(p - belt, rise) / dot(rise, rise);
    let q = (p - belt - min(up, 1.0) * rise) * mq_rig.chest.axes;
    let deep = 0.5 * distance(mq_rig.chest.position, mq_rig.back.position) + 0.014 * mq_rig.scale;
    let radii = vec2f(0.16 * mq_rig.chest.size, deep) * (1.0 - taper * ease(0.9, -0.1, up));
    return sd_ellipsoid(q - vec3f(0.0, 0.0, 0.01 * mq_rig.scale), vec3f(radii.x, 0.11 * mq_rig.scale, radii.y));
}

// Returns the share of the way down a bone that lies `across` of the way from the right one to the left.
fn down_between(p: vec3f, left: mq_Anchor, right: mq_Anchor, across: f32) -> f32 {
    let way = mix(right.axes[1], left.axes[1], across);
    return dot(p - mix(right.position, left.position, across), way) / (left.size * max(dot(way, way), 0.3));
}

// Returns the points at this share of the way down the right bone and the left.
fn both_at(left: mq_Anchor, right: mq_Anchor, share: f32) -> mat2x3f {
    let down = left.size * saturate(share);
    return mat2x3f(right.position + down * right.axes[1], left.position + down * left.axes[1]);
}

// Cloth that is stretched round a pair of bones, as seen from one point.
struct Drape {
    distance: f32,
    // The share of the way down the bones.
    along: f32,
    // A stride shears the cloth, and distances in it must be divided by this.
    shear: f32,
}

// The cloth goes from the right bone to the left as skin weights would blend them. So a hem rises with
// the leg under it, and a skinned mesh can follow.
fn round_both(p: vec3f, left: mq_Anchor, right: mq_Anchor, radii: vec2f) -> Drape {
    let side = mq_rig.Hips.axes[0];
    let rough = both_at(left, right, down_between(p, left, right, 0.5));
    let span = rough[1] - rough[0];
    let wide = max(dot(span, side), 1.5 * radii.y);
    let aside = dot(2.0 * p - rough[0] - rough[1], side) / wide;
    let across = 0.5 + 0.5 * aside * inverseSqrt(sqrt(1.0 + aside * aside * aside * aside));
    let along = down_between(p, left, right, across);
    let ends = both_at(left, right, along);
    let outside = distance(p, mix(ends[0], ends[1], across)) - mix(radii.x, radii.y, saturate(along));
    return Drape(outside, along, max(1.0, (length(span) + 0.5 * left.size * distance(left.axes[1], right.axes[1])) / wide));
}

// Returns the distance to one length of a skirt, which ends at `hem` along its bones, and how far above
// that the point is.
fn hemmed(drape: Drape, hem: f32, fold: f32) -> vec2f {
    // Far under the hem, `along` changes too fast to be a distance.
    let over_hem = max(0.42 * (hem - drape.along), -0.1);
    return vec2f(smooth_intersection(0.8 * (drape.distance - fold), -0.8 * mq_rig.scale * over_hem, 0.005) / drape.shear, over_hem);
}

// Returns the distance to a skirt, and how far `p` is above its hem. `hem` is 1 at the knees and 2
// at the ankles. The height and `slack` are in model metres.
fn skirt(p: vec3f, hem: f32, slack: f32) -> vec2f {
    let hips = anchor_space(p, mq_rig.Hips) / mq_rig.scale;
    let thigh = 0.06 * mq_rig.shoulder_left.size + 0.056 * mq_rig.scale;
    let radii = thigh * vec3f(0.9, 1.0, 0.85) + mq_rig.scale * slack * vec3f(0.5, 1.0, 1.6);
    let thighs = round_both(p, mq_rig.LeftUpperLeg, mq_rig.RightUpperLeg, radii.xy);
    let turn = atan2(hips.x, hips.z + 1e-5);
    let fold = 0.009 * mq_rig.scale * sin(11.0 * turn + 1.5 * sin(3.0 * turn)) * ease(-0.1, 0.7, thighs.along) * ease(0.0, 0.1, length(hips.xz));
    let upper = hemmed(thighs, hem, fold);
    if hem <= 1.0 {
        return upper;
    }
    let lower = hemmed(round_both(p, mq_rig.LeftLowerLeg, mq_rig.RightLowerLeg, radii.yz), hem - 1.0, fold);
    return vec2f(smooth_union(upper.x, lower.x, 0.012), nearer(upper, lower).y);
}
