// Works out what `smile`, `anger` and `fear` do to the brows, lids, cheeks and mouth.

// Returns how happy the face looks, from 0 to 1. A negative `frown` counts as a smile, unless the
// eyes slant too far for it.
fn happiness() -> f32 {
    return max(smile, 0.7 * saturate(-frown) * ease(14.0, 11.0, eye_slant));
}

fn is_expressive() -> bool {
    return happiness() + anger + fear > 0.0;
}

fn jaw_drop() -> f32 {
    return min(jaw_open + 10.0 * fear, 24.0);
}

// Returns how far the corner of the mouth moves outward and up.
fn mouth_corner_move() -> vec2f {
    return happiness() * vec2f(0.55, 0.0) + vec2f(0.0, 0.35 * smile + 0.55 * happiness()) + anger * vec2f(0.25, -0.4)
        + fear * vec2f(0.25, -0.5);
}

// Returns how far the upper and the lower lip are drawn off the teeth. A snarl is squarer than a
// smile.
fn lips_drawn(h: vec3f, face: Face) -> vec2f {
    let out = saturate(h.x / face.corner.x);
    let round = 1.0 - out * out;
    return min(smile * smile * round * vec2f(0.4, 0.42) + anger * round * (1.0 + 2.0 * out * out) * vec2f(0.5, 0.42),
        vec2f(0.75));
}

// Returns where the skin at `h` lay before the brows moved.
fn before_brows_moved(h: vec3f) -> vec3f {
    if !is_expressive() {
        return h;
    }
    let inner = happiness() * (0.4 - 0.35 * femininity + 0.03 * eye_slant) - 0.75 * anger + (1.25 + 0.04 * eye_slant) * fear;
    let outer = (0.1 + 0.1 * femininity) * happiness() + 0.35 * anger + 0.15 * fear;
    let share = ease(-3.2, -0.6, h.y) * ease(6.5, 1.0, h.y) * ease(2.0, 6.0, h.z);
    return h - vec3f(0.0, share * mix(inner, outer, ease(0.8, 5.0, h.x)), 0.0);
}

// Returns how far the upper and the lower lid turn, in radians. `e` is in eye space.
fn lids_moved(e: vec3f) -> vec2f {
    let inward = clamp(-e.x, -1.0, 1.0);
    return happiness() * vec2f(-0.02, 0.17) + anger * vec2f(-0.1 - 0.2 * inward, 0.1)
        + fear * vec2f(0.22 + 0.08 * inward, -0.05);
}

// Returns how far the skin bulges: the cheeks in a smile, and the brow and the sides of the nose in
// a snarl.
fn skin_bulge(h: vec3f, face: Face) -> f32 {
    if !is_expressive() {
        return 0.0;
    }
    let cheek = ease(3.0, 0.0, distance(h, vec3f(face.corner.x + 0.8, face.corner.y + 2.6, face.eye.z + 0.6)));
    let dimple = ease(1.6, 0.0, distance(h, face.corner + vec3f(0.2, 0.1, 0.0)));
    let knit = ease(2.2, 0.0, distance(h, vec3f(1.4, -0.4, face.socket.z + 0.8)));
    let sneer = ease(2.0, 0.0, distance(h, vec3f(2.2, -4.2 * net_face_length(), face.eye.z + 1.4)));
    return happiness() * (0.6 * cheek - 0.3 * dimple) + anger * 0.4 * (knit + sneer) - 0.3 * fear * cheek;
}

// Returns how far `h` is behind the arch of the shut lips. For the lower lip, pass a point in jaw
// space.
fn behind_lips(h: vec3f, face: Face) -> f32 {
    let curve = (face.lips.z - face.corner.z) / (face.corner.x * face.corner.x);
    return (face.lips.z - curve * h.x * h.x - h.z) / length(vec2f(1.0, 2.0 * curve * h.x));
}
