// Builds the head, in head lengths from the back of the skull: a wedge of a skull, a lower jaw, and
// on each side a cheek, a brow and an eye.

const eye_in_head = vec3f(0.158, 0.062, 0.4);
const jaw_hinge = vec3f(0.0, -0.1, 0.25);

// The young have a short muzzle under a round forehead.
fn muzzle_shortening() -> f32 {
    return 1.0 - 0.24 * animal.calf;
}

fn on_face(p: vec3f) -> vec3f {
    return vec3f(p.xy, min(p.z, 0.42) + max(p.z - 0.42, 0.0) * muzzle_shortening());
}

fn jaw_open(pose_option: u32) -> f32 {
    return select(0.0, 0.2, pose_option == pose_bugle);
}

fn on_jaw(pose_option: u32, p: vec3f) -> vec3f {
    return jaw_hinge + rotate_x(on_face(p) - jaw_hinge, jaw_open(pose_option));
}

// The muzzle narrows toward the line of the mouth.
fn muzzle_taper(z: f32) -> f32 {
    return mix(1.0, muzzle_size * (1.0 - 0.08 * animal.calf), ease(0.35, 0.85, z));
}

fn lay_head(now: Skeleton, rest: Skeleton, skull: mq_Bone, jaw: mq_Bone) {
    // Each row is a distance along the head, the top, the bottom and the half-width there.
    var cuts = array(
        vec4f(0.05, 0.13, -0.12, 0.12), vec4f(0.18, 0.21, -0.19, 0.18), vec4f(0.35, 0.2, -0.21, 0.183),
        vec4f(0.54, 0.152, -0.18, 0.138), vec4f(0.73, 0.114, -0.14, 0.11), vec4f(0.88, 0.088, -0.13, 0.112),
        vec4f(0.95, 0.06, -0.115, 0.094),
        // The other rows are the lower jaw, which is deep at its angle and ends in a chin.
        vec4f(0.17, -0.08, -0.2, 0.07), vec4f(0.34, -0.05, -0.3, 0.13), vec4f(0.6, -0.09, -0.24, 0.092),
        vec4f(0.8, -0.095, -0.2, 0.08), vec4f(0.91, -0.1, -0.19, 0.068),
    );
    for (var index = 0u; index < 12u; index++) {
        let is_jaw = index >= 7u;
        if index == 0u || index == 7u {
            let bone = array(skull, jaw)[u32(is_jaw)];
            mq_follow(bone, bone);
            start_tube(material_face, part_head, select(0.03, 0.012, is_jaw), false);
        }
        let cut = cuts[index];
        let taper = muzzle_taper(cut.x);
        let middle = vec3f(0.0, -0.1 + (0.5 * (cut.y + cut.z) + 0.1) * taper, cut.x);
        let shown = on_jaw(select(pose_stand, now.pose_option, is_jaw), middle);
        let radii = animal.head * taper * vec2f(0.5 * (cut.y - cut.z), cut.w);
        add_station(from_frame(now.head, shown), from_frame(rest.head, on_face(middle)), radii, forward_of(now.head));
    }

    // Each feature has three stations, given as a position and a radius.
    var features = array(
        // The cheek runs out into the muzzle.
        vec4f(0.105, -0.1, 0.24, 0.06), vec4f(0.105, -0.1, 0.35, 0.085), vec4f(0.06, -0.07, 0.62, 0.04),
        // The brow arches over the eye, as its upper lid.
        vec4f(0.125, 0.095, 0.27, 0.035), vec4f(0.148, 0.112, 0.385, 0.043), vec4f(0.09, 0.065, 0.54, 0.024),
        // The eye is an almond that looks out and a little ahead.
        vec4f(eye_in_head + vec3f(0.008, 0.005, -0.04), 0.024), vec4f(eye_in_head, 0.044),
        vec4f(eye_in_head + vec3f(-0.018, -0.008, 0.045), 0.02),
    );
    mq_follow(skull, skull);
    for (var index = 0u; index < 18u; index++) {
        let row = index % 9u;
        if row % 3u == 0u {
            start_tube(material_face, part_head, animal.head * select(0.045, 0.012, row == 6u), false);
        }
        let p = on_side(index / 9u, on_face(features[row].xyz));
        let radii = animal.head * features[row].w * vec2f(select(1.0, 1.45, row < 3u), 1.0);
        add_station(from_frame(now.head, p), from_frame(rest.head, p), radii, vec3f(0.0));
    }
}
