// The gnome's dress form, which takes the place of `wardrobe/fitting.wgsl` in whatever he wears. That file says what each
// function is for. He has no tubes, so this gives the plain solids that lie just outside his robe, in figure units.

struct Measurements {
    Hips: mq_Anchor, Neck: mq_Anchor,
    LeftUpperArm: mq_Anchor, LeftLowerArm: mq_Anchor, RightUpperArm: mq_Anchor, RightLowerArm: mq_Anchor,
    LeftUpperLeg: mq_Anchor, LeftLowerLeg: mq_Anchor, RightUpperLeg: mq_Anchor, RightLowerLeg: mq_Anchor,
    LeftFoot: mq_Anchor, RightFoot: mq_Anchor, head: mq_Anchor, back: mq_Anchor,
    stature: f32, belly: f32, shoulder: f32, leg_length: f32, chest_rise: f32, chest_shift: f32, chest_depth: f32,
}

struct Wearer {
    Hips: mq_Anchor, Neck: mq_Anchor,
    LeftUpperArm: mq_Anchor, LeftLowerArm: mq_Anchor, RightUpperArm: mq_Anchor, RightLowerArm: mq_Anchor,
    LeftUpperLeg: mq_Anchor, LeftLowerLeg: mq_Anchor, RightUpperLeg: mq_Anchor, RightLowerLeg: mq_Anchor,
    LeftToes: mq_Anchor, RightToes: mq_Anchor,
    head: mq_Anchor, chest: mq_Anchor, back: mq_Anchor, shoulder_left: mq_Anchor, shoulder_right: mq_Anchor,
    scale: f32,
    // The metres in a figure unit.
    unit: f32,
    belly: f32, leg_length: f32, chest_middle: vec3f, chest_radii: vec3f,
}

fn anchor_at(position: vec3f, axes: mat3x3f, size: f32) -> mq_Anchor {
    var it: mq_Anchor;
    it.position = position;
    it.axes = axes;
    it.size = size;
    return it;
}

// The foot's bone slopes down toward the toe, and the anchor of the toes must be level.
fn toes_of(foot: mq_Anchor, unit: f32) -> mq_Anchor {
    let level = foot.axes * mat3x3f(1.0, 0.0, 0.0, 0.0, 0.9945, -0.1047, 0.0, 0.1047, 0.9945);
    return anchor_at(foot.position + level * (unit * vec3f(0.0, 0.13, 0.034)), level, 0.075 * unit);
}

// His hair and beard hide the joint itself, so the shoulder is taken a little way down the arm.
fn shoulder_of(arm: mq_Anchor, trunk: mq_Anchor, unit: f32) -> mq_Anchor {
    let up = normalize(0.6 * trunk.axes[1] - arm.axes[1]);
    let side = normalize(cross(up, trunk.axes[2]));
    return anchor_at(arm.position + 0.05 * unit * arm.axes[1], mat3x3f(side, up, cross(side, up)), 1.4 * unit);
}

fn rig(it: Measurements) -> Wearer {
    let unit = it.stature;
    let paunch = it.belly + 0.016;
    // The `back` socket lies 0.85 of `belly` and 0.016 behind his axis, at the height 0.62.
    let axis = it.back.position + unit * (0.85 * it.belly + 0.016) * it.back.axes[2];
    let breadth = unit * paunch / 0.2;
    let chest = anchor_at(axis + unit * (0.85 * paunch * it.back.axes[2] - 0.04 * it.back.axes[1]), it.back.axes, breadth);
    return Wearer(it.Hips, it.Neck, it.LeftUpperArm, it.LeftLowerArm, it.RightUpperArm, it.RightLowerArm,
        it.LeftUpperLeg, it.LeftLowerLeg, it.RightUpperLeg, it.RightLowerLeg,
        toes_of(it.LeftFoot, unit), toes_of(it.RightFoot, unit), it.head, chest, it.back,
        shoulder_of(it.LeftUpperArm, it.back, unit), shoulder_of(it.RightUpperArm, it.back, unit),
        0.8 * unit, unit, it.belly, it.leg_length,
        vec3f(0.0, 0.66, it.chest_shift), vec3f(it.shoulder + 0.05, it.chest_rise, it.chest_depth));
}

// Returns `p` as it lies in the trunk's rest pose, in figure units.
fn trunk_space(p: vec3f) -> vec3f {
    let by_hips = anchor_space(p, mq_rig.Hips) / mq_rig.unit + vec3f(0.0, 0.37, 0.0);
    let by_chest = anchor_space(p, mq_rig.back) / mq_rig.unit + vec3f(0.0, 0.62, -0.85 * mq_rig.belly - 0.016);
    return mix(by_hips, by_chest, ease(0.36, 0.72, by_hips.y));
}

fn round_trunk(p: vec3f, taper: f32) -> f32 {
    let t = trunk_space(p);
    let paunch = sd_ellipsoid(t - vec3f(0.0, 0.47, 0.0), vec3f(mq_rig.belly + 0.016, 0.25, mq_rig.belly + 0.016));
    return mq_rig.unit * smooth_union(paunch, sd_ellipsoid(t - mq_rig.chest_middle, mq_rig.chest_radii), 0.08);
}

fn to_trunk() -> f32 { return round_trunk(mq_host.position, 0.0); }

fn to_arms() -> f32 {
    let arm = by_arms(mq_host.position);
    return arm.x - mq_rig.unit * (0.079 + 0.009 * ease(0.6, 0.0, arm.y) + 0.003 * ease(1.0, 2.0, arm.y));
}

fn by_leg_bones(p: vec3f) -> vec2f {
    return nearer(by_limb(p, mq_rig.LeftUpperLeg, mq_rig.LeftLowerLeg), by_limb(p, mq_rig.RightUpperLeg, mq_rig.RightLowerLeg));
}

fn to_legs() -> f32 {
    let leg = by_leg_bones(mq_host.position);
    let thigh = 0.029 + 0.29 * mq_rig.belly;
    let over_ankle = (2.0 - leg.y) * mq_rig.LeftLowerLeg.size / mq_rig.unit;
    let shin = mix(0.068, 0.5 * (thigh + 0.076), ease(0.03, 0.14, over_ankle));
    return leg.x - mq_rig.unit * mix(thigh, shin, ease(0.0, 1.0, leg.y));
}

fn one_foot(p: vec3f, toes: mq_Anchor) -> f32 {
    return mq_rig.unit * sd_round_cone(anchor_space(p, toes) / mq_rig.unit, vec3f(0.0, -0.13, -0.014), vec3f(0.0, 0.04, -0.014), 0.071, 0.081);
}

fn nearer_foot(p: vec3f) -> f32 {
    return min(one_foot(p, mq_rig.LeftToes), one_foot(p, mq_rig.RightToes));
}

fn to_feet() -> f32 {
    return smooth_union(nearer_foot(mq_host.position), to_legs(), 0.04 * mq_rig.unit);
}

// On a limb, this is the point as if the limb hung straight down at his side.
fn cloth_space() -> vec3f {
    let p = mq_host.position;
    let t = trunk_space(p);
    let is_left = t.x > 0.0;
    let is_arm = to_arms() < to_legs();
    let arm = select(anchor_space(p, mq_rig.RightLowerArm), anchor_space(p, mq_rig.LeftLowerArm), is_left);
    let leg = select(anchor_space(p, mq_rig.RightLowerLeg), anchor_space(p, mq_rig.LeftLowerLeg), is_left);
    let joint = select(vec3f(0.04 + 0.3 * mq_rig.belly, 0.22, 0.0), vec3f(mq_rig.belly + 0.2, 0.55, 0.0), is_arm);
    let on_limb = joint * vec3f(sign(t.x), 1.0, 1.0) + select(leg, arm, is_arm) * vec3f(1.0, -1.0, -1.0) / mq_rig.unit;
    let is_on_limb = min(to_arms(), to_legs()) < min(to_trunk(), 0.035 * mq_rig.unit);
    return select(t, on_limb, is_on_limb) * mq_rig.unit / mq_rig.scale;
}

fn by_arms(p: vec3f) -> vec2f {
    return nearer(by_limb(p, mq_rig.LeftUpperArm, mq_rig.LeftLowerArm), by_limb(p, mq_rig.RightUpperArm, mq_rig.RightLowerArm));
}

// His feet are longer than his shins, so all of a foot counts as the end of a leg, however the leg leans over it.
fn by_legs(p: vec3f) -> vec2f {
    let leg = by_leg_bones(p);
    let off_foot = nearer_foot(p) - 0.02 * mq_rig.unit;
    return vec2f(leg.x, max(leg.y, 2.0 - 10.0 * clamp(off_foot / mq_rig.unit, 0.0, 0.2)));
}

fn over_belt(p: vec3f) -> f32 {
    return anchor_space(p, mq_rig.Hips).y / mq_rig.scale;
}

fn past_collar(p: vec3f, dip: f32) -> f32 {
    let t = trunk_space(p) - mq_rig.chest_middle;
    let opening = 0.05 * mq_rig.head.size / mq_rig.unit - length(t.xz - vec2f(0.0, 0.02));
    let point = min(0.5 * (t.y - 0.09 + 0.05 * dip - 1.3 * abs(t.x)), t.z);
    return max(min(opening, t.y), min(point, dip - 0.5)) * mq_rig.unit / mq_rig.scale;
}

// The layer lies on the form alone, and so it passes under his beard and his hands.
fn layer(thickness: f32, past_edge: f32, to_covered: f32) -> f32 {
    return mq_rig.scale * smooth_intersection(to_covered / mq_rig.scale - thickness, past_edge, 0.004);
}

// His legs are too short to push a skirt about, so it is a cone that hangs from the belt.
fn skirt(p: vec3f, hem: f32, slack: f32) -> vec2f {
    let t = anchor_space(p, mq_rig.Hips) / mq_rig.unit;
    let long = 0.075 + hem * (0.094 + 0.17 * (mq_rig.leg_length - 1.0));
    let drop = clamp(-t.y, 0.0, long);
    let turn = atan2(t.x, t.z + 1e-5);
    let fold = 0.15 * min(drop, 0.24) * min(length(t.xz), 0.28) * sin(13.0 * turn + 1.5 * sin(3.0 * turn));
    let flank = 0.85 * (length(t.xz) - mq_rig.belly + 0.012 - 0.24 * drop - 0.7 * slack * ease(-0.03, 0.1, drop) - fold);
    let cone = smooth_intersection(max(flank, t.y), -t.y - long, 0.012);
    return vec2f(mq_rig.unit * cone, (t.y + long) * mq_rig.unit / mq_rig.scale);
}
