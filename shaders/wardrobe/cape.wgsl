// Builds a cape. It lies over the shoulders, hangs straight down from the back in widening folds, and swings on
// three bones. Its space has the base of the neck as its origin, and lengths in metres.

struct Wearer {
    Root: mq_Anchor, Neck: mq_Anchor, Hips: mq_Anchor, back: mq_Anchor,
    LeftUpperArm: mq_Anchor, RightUpperArm: mq_Anchor, LeftFoot: mq_Anchor, RightFoot: mq_Anchor,
}

struct Cape {
    Top: mq_Bone, Middle: mq_Bone, Hem: mq_Bone,
    origin: vec3f,
    axes: mat3x3f,
    // The half-width and the depth at the shoulders, and the length.
    sizes: vec3f,
    // How far the hem has swung sideways and back.
    swing: vec2f,
    // How far the front is drawn in.
    tuck: f32,
}

// Returns how far the cloth has swung at this share of its length.
fn swung(swing: vec2f, share: f32) -> vec3f {
    return vec3f(swing.x, 0.0, -swing.y) * share * (0.35 + 0.65 * share);
}

fn rig(wearer: Wearer) -> Cape {
    var it: Cape;
    it.origin = wearer.Neck.position;
    // The cape hangs plumb, unless the back leans into it.
    let side = wearer.back.axes[0];
    let up = normalize(mix(wearer.back.axes[1], wearer.Root.axes[1], 0.15));
    it.axes = mat3x3f(normalize(cross(up, cross(side, up))), up, normalize(cross(side, up)));
    let half_width = 0.5 * distance(wearer.LeftUpperArm.position, wearer.RightUpperArm.position);
    let depth = -dot(wearer.back.position - it.origin, wearer.back.axes[2]);
    let trunk = distance(it.origin, wearer.Hips.position);
    it.sizes = vec3f(half_width + 0.025 + 0.5 * armour_depth, depth + 0.035 + armour_depth, full_length * trunk);
    // A short, round wearer has no neck, so over armour the cloth would pass in front of his beard.
    it.tuck = 1.6 * armour_depth * ease(0.45, 0.6, depth / trunk);
    // A stride lifts the cloth, and rocks it from side to side.
    let stride = (wearer.LeftFoot.position - wearer.RightFoot.position) * it.axes;
    it.swing = sway * vec2f(0.08 * stride.z, 0.3 * sqrt(stride.z * stride.z + 0.01) - 0.03);
    var joints: array<vec3f, 4>;
    for (var index = 0; index < 4; index++) {
        let share = mix(0.15, 1.0, f32(index) / 3.0);
        joints[index] = it.origin + it.axes * (vec3f(0.0, -share * it.sizes.z, -it.sizes.y) + swung(it.swing, share));
    }
    it.Top = mq_bone(mq_Bone(), joints[0], joints[1], it.axes[0]);
    it.Middle = mq_bone(it.Top, joints[1], joints[2], it.axes[0]);
    it.Hem = mq_bone(it.Middle, joints[2], joints[3], it.axes[0]);
    return it;
}

// Returns `p` in the cape's space, as if it did not swing.
fn cape_space(p: vec3f) -> vec3f {
    let q = (p - mq_rig.origin) * mq_rig.axes;
    return q - swung(mq_rig.swing, clamp(-q.y / mq_rig.sizes.z, 0.0, 1.1));
}

// Returns the distance to the solid that the cloth is the skin of: a dome over the shoulders, on a widening cone.
fn drape(q: vec3f) -> f32 {
    let down = clamp(-q.y / mq_rig.sizes.z, 0.0, 1.1);
    let radii = mq_rig.sizes.xy + flare * mq_rig.sizes.z * down * vec2f(0.5, 0.3);
    let shoulders = 0.75 * mq_rig.sizes.x;
    let across = length(q.xz);
    let turn = atan2(q.x, 1e-5 - q.z);
    let folds = 0.09 * min(across, radii.y) * down * sin(9.0 * turn + 1.3 * sin(4.0 * turn));
    let over_dome = vec3f(q.x, max(q.y + shoulders - 0.035, 0.0), q.z + mq_rig.tuck * saturate(q.z / radii.y));
    let hanging = sd_ellipsoid(over_dome, vec3f(radii.x, shoulders + 0.5 * armour_depth, radii.y)) + folds;
    // Where the shoulders are fuller than the dome, the cloth lies on them.
    let off_shoulders = 0.6 * length(max(vec3f(abs(q.x) - 0.75 * mq_rig.sizes.x, q.y - 0.02, q.z + 0.1 * mq_rig.sizes.y), vec3f(0.0)))
        + 0.2 * max(-q.y - shoulders, 0.0);
    return 0.75 * smooth_union(hanging, mq_host.distance - 0.016 - armour_depth + off_shoulders, 0.03);
}

// Returns how far `q` is past the hem or the front edges. These meet at the throat.
fn past_edges(q: vec3f) -> f32 {
    let front = q.z + 0.3 * mq_rig.sizes.y - 1.3 * mq_rig.sizes.y * ease(-0.6 * mq_rig.sizes.x, 0.0, q.y);
    return max(0.5 * front, -q.y - mq_rig.sizes.z);
}

fn shape(p: vec3f) -> f32 {
    let q = cape_space(p);
    return smooth_intersection(abs(drape(q)) - 0.006, past_edges(q), 0.005);
}

fn paint(hit: mq_Hit) -> mq_Surface {
    let q = cape_space(hit.position);
    let is_trim = past_edges(q) > -0.016;
    return finished(cloth(select(select(cloth_color, lining_color, drape(q) < -0.002), trim_color, is_trim), u32(is_trim)), q, hit);
}
