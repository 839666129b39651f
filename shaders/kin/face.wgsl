// Finds where the features lie on the skull. This runs once, in `rig`, so it can afford to search.

// The head's place in the figure, and the places of its features in head space.
struct Face {
    centre: vec3f,
    // The length of one unit of head space.
    unit_m: f32,
    // No part of the head is further than this from its centre.
    reach: f32,
    socket: vec3f,
    eye: vec3f,
    // The middle and the corner of the line between the lips.
    lips: vec3f,
    corner: vec3f,
    nose: vec3f,
    tusk_root: vec3f,
    tusk_bend: vec3f,
    tusk_tip: vec3f,
    ear: vec3f,
    ear_along: vec3f,
    ear_facing: vec3f,
}

// Returns where a ray from inside the skull leaves it, with the jaw shut.
fn find_skin(start: vec3f, toward: vec3f) -> vec3f {
    var at = start;
    for (var turn = 0; turn < 28; turn++) {
        at -= toward * clamp(0.9 * skull(at, at), -1.0, 3.0);
    }
    return at;
}

fn find_face(centre: vec3f, unit_m: f32) -> Face {
    var face: Face;
    face.centre = centre;
    face.unit_m = unit_m;
    let forward = vec3f(0.0, 0.0, 1.0);

    let outward = rotate_y(forward, radians(eye_spread));
    face.socket = find_skin(vec3f(0.0, -1.3 - 0.4 * eye_size, 0.0), outward);
    face.eye = face.socket - eye_facing() * (0.45 + 0.5 * eye_radius());

    let level = on_face(0.0, 0.25 * femininity - 8.2, 2.0, 0.0);
    face.lips = find_skin(level, forward);
    // A mouth is never wider than the jaw that holds it.
    let widest = find_skin(level, vec3f(1.0, 0.0, 0.0)).x - 0.8;
    let half_width = min((2.5 - 0.2 * femininity) * mouth_width, widest);
    let moved = mouth_corner_move();
    face.corner = find_skin(level + vec3f(min(half_width + moved.x, widest), moved.y - 0.5 * frown, 0.0), forward);
    face.nose = vec3f(0.0, -5.0 * net_face_length() - 0.7 * net_nose_hook(), face.lips.z - 0.6 + 1.5 * net_nose_length());

    // Tusks rise from behind the lower lip; fangs hang from behind the upper one.
    let lip = find_skin(level + vec3f(min(0.76 * half_width, 2.1 * snout_width), -0.3 * frown, 0.0), forward);
    face.tusk_root = lip + vec3f(-0.1, -0.5, -0.55);
    face.tusk_bend = lip + tusk_length * vec3f(0.14, 0.42, 0.22);
    face.tusk_tip = lip + tusk_length * vec3f(0.2, 1.0, 0.22);
    if tusks_hang {
        let out = normalize(vec3f(lip.x, 0.0, 2.0));
        let edge = find_skin(lip - vec3f(0.0, above_mouth(lip, face), 0.0) - out, out) - tusk_girth() * out;
        face.tusk_root = edge + vec3f(0.0, 0.3, 0.0) - 0.4 * out;
        face.tusk_bend = edge + tusk_length * (vec3f(0.0, -0.4, 0.0) + 0.04 * out);
        face.tusk_tip = edge + tusk_length * (vec3f(0.0, -1.0, 0.0) + 0.2 * out);
    }

    let climb = radians(ear_height);
    face.ear = find_skin(vec3f(0.0, -1.0, -1.0), vec3f(cos(climb), sin(climb), 0.0));
    face.ear_along = normalize(rotate_z(vec3f(0.0, 1.0, -0.3), -radians(ear_splay)));
    let facing = rotate_y(vec3f(1.0, 0.0, 0.0), -radians(ear_turn));
    face.ear_facing = normalize(facing - face.ear_along * dot(facing, face.ear_along));
    face.ear += 0.25 * ear_width * (1.0 - fur) * face.ear_facing.z * vec3f(1.0, 0.0, 0.0);

    face.reach = max(max(length(face.nose) + 4.0, 18.0 + 2.0 * net_beard()), length(face.ear) + ear_length + 1.0);
    face.reach = max(face.reach, max(length(face.lips) + 4.0 + beak_length, 11.0 + 2.0 * hair_knot));
    face.reach = max(face.reach, hair_fall + 6.0);
    return face;
}

fn head_space(p: vec3f, face: Face) -> vec3f {
    return mirror_x(p - face.centre) / face.unit_m;
}

// Takes a point from head space to the figure's. `side` is 1 for its left and -1 for its right.
fn from_head(h: vec3f, side: f32, face: Face) -> vec3f {
    return face.centre + vec3f(side * h.x, h.yz) * face.unit_m;
}

fn tusk_point(side: f32, face: Face) -> vec3f {
    return from_head(jaw_space(face.tusk_tip, select(-jaw_drop(), 0.0, tusks_hang)), side, face);
}
