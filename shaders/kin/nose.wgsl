// Builds a nose of skin, and the two things that may take its place: a dog's pad and a beak.

fn nostril_point(face: Face) -> vec3f {
    return vec3f(1.15 * net_nose_width(), -5.35 * net_face_length(),
        mix(face.lips.z - 0.8, face.nose.z, 0.16) - 1.2 * nose_pad);
}

fn nose(h: vec3f, face: Face) -> f32 {
    let root = vec3f(0.0, -1.3, 7.7 - 0.9 * nose_pad);
    let hump = mix(root, face.nose, 0.5) + net_nose_hook() * vec3f(0.0, 0.45, 0.4);
    // Over a muzzle the bridge is as broad as the pad at its end.
    let girth = 0.5 + 0.5 * net_nose_width() + 1.3 * nose_pad;
    let tip = face.nose - nose_pad * vec3f(0.0, 0.7, 1.3);
    let upper = sd_round_cone(h, root, hump, 0.6 * girth, 0.72 * girth);
    let lower = sd_round_cone(h, hump, tip, 0.72 * girth, 0.88 * girth * (1.0 - 0.2 * nose_pad));
    let wing = sd_capsule(h, nostril_point(face), tip - vec3f(0.0, 0.2, 0.4), 0.42 + 0.25 * net_nose_width());
    // Without the flank, the bridge would span the face with daylight under it.
    let flank = sd_round_cone(h, vec3f(0.0, -3.9 * net_face_length(), 6.9),
        mix(hump, tip, 0.45) - vec3f(0.0, 0.55, 0.55), 1.6, 0.65 * girth);
    return smooth_union(smooth_union(min(upper, lower), flank, 0.3), wing, 0.45);
}

fn dog_nose(h: vec3f, face: Face) -> f32 {
    // The pad is wider above than below.
    let at = h - face.nose;
    let lobe = sd_capsule(at, vec3f(0.75, 0.15, 0.0) * nose_pad, vec3f(0.0, -0.6, 0.1) * nose_pad, 1.2 * nose_pad);
    return smooth_union(lobe, sd_sphere(at, 1.35 * nose_pad), 0.3 * nose_pad);
}

// The beak is deep and narrow. Its ridge carries on the slope of the crown, and curves down to a
// hook over the lower half.
fn beak(h: vec3f, j: vec3f, face: Face) -> f32 {
    let narrow = vec3f(1.25, 1.0, 1.0);
    let root = vec3f(0.0, face.lips.y + 2.7, 6.4);
    let crest = root + beak_length * vec3f(0.0, -0.07, 0.68);
    let turn = root + beak_length * vec3f(0.0, -0.2, 0.92);
    let hook = root + beak_length * vec3f(0.0, -0.48, 0.98);
    let q = h * narrow;
    var upper = smooth_union(sd_round_cone(q, root, crest, 3.5, 2.45),
        sd_round_cone(q, crest, turn, 2.45, 1.65), 0.1);
    upper = smooth_union(upper, sd_round_cone(q, turn, hook, 1.65, 0.25), 0.1);
    let lower = sd_round_cone(j * narrow, root - vec3f(0.0, 2.9, 0.8), crest - vec3f(0.0, 2.5, -1.0), 2.5, 0.9);
    return 0.88 * min(upper, lower);
}
