// What a garment asks of one of the kin. It is a layer on the wearer's own skin, so it fits every build.

struct Wearer {
    Hips: mq_Anchor, Spine: mq_Anchor, Neck: mq_Anchor,
    LeftUpperArm: mq_Anchor, LeftLowerArm: mq_Anchor, RightUpperArm: mq_Anchor, RightLowerArm: mq_Anchor,
    LeftUpperLeg: mq_Anchor, LeftLowerLeg: mq_Anchor, RightUpperLeg: mq_Anchor, RightLowerLeg: mq_Anchor,
    LeftToes: mq_Anchor, RightToes: mq_Anchor,
    head: mq_Anchor, chest: mq_Anchor, back: mq_Anchor, shoulder_left: mq_Anchor, shoulder_right: mq_Anchor,
    // 1 for a man of 1.8 m.
    scale: f32,
}

fn rig(wearer: Wearer) -> Wearer {
    return wearer;
}

// These go by the kin's numbers for their tubes.
fn on_arm() -> bool { return mq_host.part == 2u || mq_host.part == 3u; }
fn on_leg() -> bool { return mq_host.part == 4u; }

fn within(p: vec3f, anchor: mq_Anchor) -> vec3f {
    return (p - anchor.position) * anchor.axes;
}

// From the bone, and the share of the way along it.
fn by_bone(p: vec3f, bone: mq_Anchor) -> vec2f {
    let along = dot(p - bone.position, bone.axes[1]);
    return vec2f(distance(p, bone.position + clamp(along, 0.0, bone.size) * bone.axes[1]), along / bone.size);
}

fn nearer(a: vec2f, b: vec2f) -> vec2f {
    return select(b, a, a.x < b.x);
}

// The same for the nearer of two limbs: 0 at the top, 1 at the middle joint and 2 at the end.
fn by_arms(p: vec3f) -> vec2f {
    return nearer(nearer(by_bone(p, mq_rig.LeftUpperArm), by_bone(p, mq_rig.RightUpperArm)),
        nearer(by_bone(p, mq_rig.LeftLowerArm), by_bone(p, mq_rig.RightLowerArm)) + vec2f(0.0, 1.0));
}

fn by_legs(p: vec3f) -> vec2f {
    return nearer(nearer(by_bone(p, mq_rig.LeftUpperLeg), by_bone(p, mq_rig.RightUpperLeg)),
        nearer(by_bone(p, mq_rig.LeftLowerLeg), by_bone(p, mq_rig.RightLowerLeg)) + vec2f(0.0, 1.0));
}

// In a man's metres.
fn over_belt(p: vec3f) -> f32 {
    return (dot(p - mq_rig.Hips.position, mq_rig.Hips.axes[1]) - 0.55 * mq_rig.Hips.size) / mq_rig.scale;
}

// Positive on the neck and the head. It dips to a point on the breastbone.
fn past_collar(p: vec3f, dip: f32) -> f32 {
    let n = within(p, mq_rig.Neck) / mq_rig.scale;
    let collar = n.y - 0.012 - 1.6 * max(min(abs(n.x), 0.14) - 0.075, 0.0) + dip * ease(0.0, 0.08, n.z) * max(0.07 - abs(n.x), 0.0);
    return max(0.5 * collar, (0.125 * mq_rig.head.size - distance(p, mq_rig.head.position - 0.035 * mq_rig.head.size * mq_rig.head.axes[1])) / mq_rig.scale);
}

// `thickness` on the skin, where `past_edge` is negative. Both are in a man's metres.
fn layer(thickness: f32, past_edge: f32, is_covered: bool) -> f32 {
    let covering = smooth_intersection(mq_host.distance / mq_rig.scale - thickness, past_edge, 0.004);
    return mq_rig.scale * select(max(covering, abs(mq_host.distance) / mq_rig.scale + 0.01), covering, is_covered);
}

// Loose cloth round one bone, as far as `share` of the way along it.
fn hanging_on(p: vec3f, bone: mq_Anchor, share: f32, radii: vec2f, fold: f32) -> f32 {
    let along = dot(p - bone.position, bone.axes[1]);
    let down = clamp(along / bone.size, 0.0, 1.0);
    let out = distance(p, bone.position + down * bone.size * bone.axes[1]);
    return max(0.9 * (out - mix(radii.x, radii.y, down) - fold * down), along - share * bone.size);
}

// From the hips to `hem`, which is 1 at the knees and 2 at the ankles. `slack` is in a man's metres.
fn skirt(p: vec3f, hem: f32, slack: f32) -> f32 {
    let hips = within(p, mq_rig.Hips);
    let thigh = 0.088 * mq_rig.shoulder_left.size;
    let radii = thigh * vec3f(0.9, 1.0, 0.9) + mq_rig.scale * slack * vec3f(0.0, 1.0, 2.0);
    let fold = 0.011 * mq_rig.scale * sin((52.0 * hips.x + 44.0 * abs(hips.z)) / mq_rig.scale);
    var sides = vec2f(hanging_on(p, mq_rig.LeftUpperLeg, min(hem, 1.3), radii.xy, fold),
        hanging_on(p, mq_rig.RightUpperLeg, min(hem, 1.3), radii.xy, fold));
    if hem > 1.0 {
        sides = min(sides, vec2f(hanging_on(p, mq_rig.LeftLowerLeg, hem - 1.0, radii.yz, fold),
            hanging_on(p, mq_rig.RightLowerLeg, hem - 1.0, radii.yz, fold)));
    }
    return smooth_union(sides.x, sides.y, 0.07 * mq_rig.scale);
}
