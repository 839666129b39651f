// Builds the head: a skull, a lower jaw, and on each side a cheek, a lip, a nostril, a brow and an eye.
// Its tables are an elk's, in head lengths from the back of the skull. `on_face` reshapes them for this animal.

const jaw_hinge = vec3f(0.0, -0.1, 0.25);
// The skull and the muzzle swell about this line, which runs along the mouth.
const mouth_line = vec2f(0.0, -0.1);

// Returns the factors for the width and the depth at `z` of the tables.
fn face_scale(face: Face, z: f32) -> vec2f {
    return mix(face.skull, face.muzzle, ease(face.stop.x, face.stop.y, z));
}

fn on_face(p: vec3f) -> vec3f {
    let across = mouth_line + (p.xy - mouth_line) * face_scale(animal.face, p.z);
    return vec3f(across, min(p.z, 0.42) + max(p.z - 0.42, 0.0) * animal.face.reach);
}

// Undoes `on_face`.
fn in_tables(face: Face, p: vec3f) -> vec3f {
    let z = min(p.z, 0.42) + max(p.z - 0.42, 0.0) / face.reach;
    return vec3f(mouth_line + (p.xy - mouth_line) / face_scale(face, z), z);
}

fn jaw_open(pose_option: u32) -> f32 {
    return select(0.0, 0.2, pose_option == pose_bugle) + select(radians(jaw_drop), 0.0, pose_option == pose_bind);
}

fn on_jaw(pose_option: u32, p: vec3f) -> vec3f {
    return jaw_hinge + rotate_x(on_face(p) - jaw_hinge, jaw_open(pose_option));
}

// A grazer's eye looks out sideways, and a hunter's looks ahead.
fn eye_in_tables() -> vec3f {
    return mix(vec3f(0.156, 0.066, 0.4), vec3f(0.108, 0.078, 0.445), forward_eyes);
}

fn eye_gaze() -> vec3f {
    return normalize(mix(vec3f(0.94, 0.0, 0.35), vec3f(0.66, 0.0, 0.75), forward_eyes));
}

// Adds a station whose middle is `p` of the tables. The jaw is shut in the rest pose.
fn add_to_head(now: Skeleton, rest: Skeleton, p: vec3f, radii: vec2f, is_on_jaw: bool, axis: vec3f) {
    let shown = select(on_face(p), on_jaw(now.pose_option, p), is_on_jaw);
    add_station(from_frame(now.head, shown), from_frame(rest.head, on_face(p)), animal.head * radii, axis);
}

fn lay_head(now: Skeleton, rest: Skeleton, skull: mq_Bone, jaw: mq_Bone) {
    // Each row is a distance along the head, the top, the bottom and the half-width there.
    var cuts = array(
        vec4f(0.05, 0.13, -0.12, 0.12), vec4f(0.18, 0.21, -0.19, 0.178), vec4f(0.35, 0.205, -0.2, 0.18),
        vec4f(0.47, 0.17, -0.18, 0.148), vec4f(0.6, 0.135, -0.155, 0.112), vec4f(0.76, 0.118, -0.135, 0.096),
        vec4f(0.89, 0.1, -0.125, 0.1), vec4f(0.945, 0.072, -0.11, 0.09),
        // The other rows are the lower jaw, which is deep at its angle and ends in a chin.
        vec4f(0.14, -0.08, -0.2, 0.07), vec4f(0.32, -0.05, -0.305, 0.128), vec4f(0.58, -0.09, -0.238, 0.086),
        vec4f(0.78, -0.1, -0.2, 0.074), vec4f(0.89, -0.1, -0.202, 0.07),
    );
    for (var index = 0u; index < 13u; index++) {
        let is_jaw = index >= 8u;
        if index == 0u || index == 8u {
            let bone = array(skull, jaw)[u32(is_jaw)];
            mq_follow(bone, bone);
            start_tube(select(material_face, material_muzzle, is_jaw), part_head, select(0.04, 0.012, is_jaw), false);
        }
        var cut = cuts[index];
        // A pig's lower jaw ends well behind its snout.
        cut.x -= 0.09 * snout_disc * f32(is_jaw) * ease(0.5, 0.9, cut.x);
        cut.z -= 0.1 * (jowl - 1.0) * f32(index == 9u) + 0.03 * fangs * f32(index > 9u);
        let radii = face_scale(animal.face, cut.x).yx * vec2f(0.5 * (cut.y - cut.z), cut.w);
        add_to_head(now, rest, vec3f(0.0, 0.5 * (cut.y + cut.z), cut.x), radii, is_jaw, forward_of(now.head));
    }
    mq_follow(skull, skull);
    lay_features(now, rest);
    lay_snout(now, rest);
    lay_teeth(now, rest, skull, jaw);
}

fn lay_features(now: Skeleton, rest: Skeleton) {
    let eye = eye_in_tables();
    let along_eye = cross(eye_gaze(), vec3f(0.0, 1.0, 0.0));
    let big = animal.face.eye;
    // Each feature has three stations, given as a position and a radius.
    var features = array(
        // The cheek runs out into the muzzle.
        vec4f(0.105, -0.1, 0.22, 0.06 * jowl), vec4f(0.105, -0.1, 0.33, 0.085 * jowl), vec4f(0.06, -0.06, 0.58, 0.04),
        // The upper lip hangs over the lower, and squares the muzzle.
        vec4f(0.06, -0.08, 0.6, 0.03), vec4f(0.056, -0.068, 0.85, 0.058), vec4f(0.04, -0.072, 0.935, 0.052),
        // The brow arches over the eye, as its upper lid.
        vec4f(eye + vec3f(-0.033, 0.035, 0.0) - mix(0.12, 0.06, forward_eyes) * along_eye, 0.035), vec4f(eye + vec3f(-0.01, 0.05 - 0.012 * forward_eyes, -0.012), 0.043),
        vec4f(eye + vec3f(-0.025, 0.005, 0.0) + mix(0.14, 0.08, forward_eyes) * along_eye, 0.024),
        // The eye is an almond.
        vec4f(eye - 0.04 * big * along_eye, 0.024 * big), vec4f(eye - 0.03 * (big - 1.0) * eye_gaze(), 0.044 * big),
        vec4f(eye + 0.045 * big * along_eye - vec3f(0.0, 0.008, 0.0), 0.02 * big),
        // The wing of the nostril rises toward the back.
        vec4f(0.055, 0.055, 0.84, 0.022), vec4f(0.058, 0.03, 0.92, 0.042), vec4f(0.035, 0.005, 0.965, 0.036),
    );
    var blends = array(0.045, 0.03, 0.045, 0.012, 0.02);
    for (var index = 0u; index < 30u; index++) {
        let row = index % 15u;
        if row % 3u == 0u {
            start_tube(material_eye, part_head, animal.head * blends[row / 3u], false);
        }
        let is_round_eye = row >= 6u && row < 12u;
        let scale = select(face_scale(animal.face, features[row].z).yx, vec2f(1.0), is_round_eye);
        let radii = scale * features[row].w * vec2f(select(1.0, 1.45, row < 3u), 1.0);
        add_to_head(now, rest, on_side(index / 15u, features[row].xyz), radii, false, vec3f(0.0));
    }
}

// A pig's snout ends in a flat disc.
fn lay_snout(now: Skeleton, rest: Skeleton) {
    if snout_disc < 0.02 {
        return;
    }
    flat_tube(material_eye, part_head, 0.012 * animal.head * animal.unit_m, false);
    for (var index = 0u; index < 3u; index++) {
        let z = 0.86 + mix(0.04, 0.085, snout_disc) * f32(index);
        let radii = face_scale(animal.face, z).yx * snout_disc * vec2f(0.108, 0.108) * select(1.0, 1.12, index == 2u);
        add_to_head(now, rest, vec3f(0.0, -0.005, z), radii, false, forward_of(now.head));
    }
}
