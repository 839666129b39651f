// Measures a point against a wearer's bones. Every dress form uses these functions.

// Returns `p` in the own space of one of the wearer's bones or sockets.
fn anchor_space(p: vec3f, anchor: mq_Anchor) -> vec3f {
    return (p - anchor.position) * anchor.axes;
}

// Returns the distance from the bone, and the share of the way along it.
fn by_bone(p: vec3f, bone: mq_Anchor) -> vec2f {
    let along = dot(p - bone.position, bone.axes[1]);
    return vec2f(distance(p, bone.position + clamp(along, 0.0, bone.size) * bone.axes[1]), along / bone.size);
}

// Returns the pair whose first number is the lesser.
fn nearer(a: vec2f, b: vec2f) -> vec2f {
    return select(b, a, a.x < b.x);
}

// Returns the distance from a limb, and the place along it: 0 at the top, 1 at the middle joint and
// 2 at the end. The whole outside of a bent joint counts as 1.
fn by_limb(p: vec3f, upper: mq_Anchor, lower: mq_Anchor) -> vec2f {
    let both = mat2x2f(by_bone(p, upper), by_bone(p, lower));
    let lowerness = ease(-0.02, 0.02, both[0].x - both[1].x);
    return vec2f(min(both[0].x, both[1].x), mix(min(both[0].y, 1.0), 1.0 + max(both[1].y, 0.0), lowerness));
}
