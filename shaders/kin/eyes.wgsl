// Builds an eye: a ball under two lids, in a socket.

fn eye_radius() -> f32 {
    return 1.4 * eye_size;
}

// A man's eyes face nearly forward. Eyes set far round the head must face outward too.
fn eye_turn() -> f32 {
    return radians(8.0 + 1.2 * max(eye_spread - 24.0, 0.0));
}

fn eye_facing() -> vec3f {
    return rotate_y(vec3f(0.0, 0.0, 1.0), eye_turn());
}

// Eye space is measured in eye radii, with x toward the outer corner and z out between the lids. A
// point in it is called `e`.
fn eye_space(h: vec3f, face: Face) -> vec3f {
    return rotate_z(rotate_y(h - face.eye, -eye_turn()), -radians(eye_slant)) / eye_radius();
}

// Returns where the pupil points, in eye space. Head space is mirrored, so the gaze needs `side`.
fn eye_aim(side: f32) -> vec3f {
    let aim = rotate_y(vec3f(0.0, 0.04, 1.0), side * radians(gaze) - min(eye_turn() - 0.04, 0.2 - 0.35 * birdness()));
    return normalize(rotate_z(aim, -radians(eye_slant)));
}

// Returns a distance that is negative between the lids. Each lid ends on a plane through both
// corners, which makes an almond.
fn eye_opening(e: vec3f) -> f32 {
    let upper = mix(0.42 * net_eye_open() + lids_moved(e).x, -0.42, blink);
    let lower = mix(-0.36 * net_eye_open() + lids_moved(e).y, -0.22, blink);
    return max(e.y * cos(upper) - e.z * sin(upper), e.z * sin(lower) - e.y * cos(lower));
}

// The cornea stands out 0.10 and the lids 0.17, so a blink covers it.
fn eyeball(e: vec3f, side: f32) -> f32 {
    return eye_radius() * min(length(e) - 1.0, distance(e, 0.5 * eye_aim(side)) - 0.6);
}

fn eyelids(e: vec3f) -> f32 {
    return eye_radius() * smooth_cut(length(e) - 1.17, eye_opening(e), 0.08);
}

fn with_socket(skin: f32, e: vec3f) -> f32 {
    let floor_z = 0.42 - 0.1 * eye_size;
    let socket = sd_ellipsoid(e - vec3f(0.05, 0.0, floor_z + 1.15), vec3f(1.45, 0.95, 1.05));
    return smooth_cut(skin, eye_radius() * socket, 0.9);
}
