// Builds the mouth: lips that swell out of the skin, the gap between them, teeth and tusks.

// Returns how far `h` is above the line of the shut mouth. For the lower lip, pass a point in jaw
// space.
fn above_mouth(h: vec3f, face: Face) -> f32 {
    let out = min(h.x / face.corner.x, 1.3);
    // A dog's upper lip hangs between the nose and the corner.
    let back = saturate((face.lips.z - h.z) / max(face.lips.z - face.corner.z, 3.0));
    let flews = 3.6 * nose_pad * min(snout_length, 1.0) * back * (1.0 - back) * ease(0.0, 2.2, h.x);
    return h.y + flews - mix(face.lips.y, face.corner.y, out * out);
}

// Returns 1 at the middle of the mouth, and 0 past its corners.
fn lip_fullness(h: vec3f, face: Face) -> f32 {
    let out = h.x / (face.corner.x + 0.3);
    return saturate(1.0 - out * out) * ease(face.corner.z - 3.0, face.corner.z - 1.0, h.z);
}

// Returns the distance from the mouth's outline as seen from above. It is negative over the tongue
// and everywhere in front of it.
fn mouth_plan(h: vec3f, face: Face) -> f32 {
    return length(vec2f(h.x, min(h.z - face.corner.z + 0.5, 0.0))) - face.corner.x;
}

// While the jaw is shut the gap has no inside, and only draws the lips in to a crease.
fn mouth_gap(h: vec3f, j: vec3f, face: Face) -> f32 {
    let drawn = lips_drawn(h, face);
    let wedge = max(above_mouth(h, face) - drawn.x, -above_mouth(j, face) - drawn.y) + 0.14;
    return smooth_intersection(wedge, mouth_plan(h, face), 0.2 + 0.06 * jaw_drop());
}

// Returns how far the lower lip is drawn in, so that fangs and a dog's upper lip hang over it.
fn overbite(h: vec3f, j: vec3f, face: Face) -> f32 {
    let depth = max(0.45 * nose_pad, select(0.0, 0.4 * min(tusk_length, 1.0), tusks_hang));
    if depth == 0.0 {
        return 0.0;
    }
    let under = -above_mouth(j, face);
    return depth * ease(-0.5, 0.4, under) * ease(3.0 + 0.5 * nose_pad, 1.0, under)
        * ease(0.0, 0.5, lip_fullness(h, face));
}

fn with_mouth(skin: f32, h: vec3f, j: vec3f, face: Face) -> f32 {
    let drawn = lips_drawn(h, face);
    let upper = ease(1.2, 0.0, abs(above_mouth(h, face) - drawn.x - 0.3));
    let lower = ease(1.2, 0.0, abs(above_mouth(j, face) + drawn.y + 0.5));
    let swollen = skin - 0.3 * net_lip_size() * lip_fullness(h, face) * max(upper, lower) + overbite(h, j, face);
    return smooth_cut(swollen, mouth_gap(h, j, face), 0.5);
}

// The two rows of teeth are set a lip's thickness inside the skull, so that they fit any snout. A
// dog's are pointed. They are the rims of the palate and the tongue, so no hollow hides behind
// them.
fn teeth(skull_cm: f32, h: vec3f, j: vec3f, face: Face) -> f32 {
    let front = skull_cm + overbite(h, j, face) + 0.62 - 0.22 * max(smile, anger);
    let tall = 0.4 - 1.2 * nose_pad * (abs(fract(0.8 * (h.z - h.x)) - 0.5) - 0.25);
    let deep = mix(vec2f(behind_lips(h, face), behind_lips(j, face)), vec2f(0.62 - front), nose_pad);
    let upper = -above_mouth(h, face) - tall * ease(1.7, 1.0, deep.x);
    let lower = above_mouth(j, face) - mix(0.6, 1.0, nose_pad) * tall * ease(1.7, 1.0, deep.y);
    // The mouth is never much deeper than it is open.
    let throat = 0.85 + (0.00026 * jaw_drop() * jaw_drop() + 0.3 * snout_length) * jaw_drop() - behind_lips(h, face);
    let rows = smooth_union(smooth_union(upper, lower, 0.6), throat, 0.6);
    let gums = max(above_mouth(h, face), -above_mouth(j, face)) - 1.4;
    return max(smooth_intersection(front, rows, 0.2), max(gums, mouth_plan(h, face) - 0.3));
}

fn tusk_girth() -> f32 {
    return 0.2 + 0.155 * tusk_length;
}

fn tusk(h: vec3f, j: vec3f, face: Face) -> f32 {
    let at = select(j, h, tusks_hang);
    let girth = tusk_girth();
    let base = sd_round_cone(at, face.tusk_root, face.tusk_bend, girth, 0.8 * girth);
    return min(base, sd_round_cone(at, face.tusk_bend, face.tusk_tip, 0.8 * girth, 0.16));
}
