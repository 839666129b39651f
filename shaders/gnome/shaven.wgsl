// Builds what the beard hides: the jaw, chin, lips and neck, in head space, and the robe's collar.

fn shaven_face(face: f32, h: vec3f) -> f32 {
    let drop = jaw_drop() * vec3f(0.0, -1.0, -0.35);
    let chin = vec3f(0.0, -0.86 + 0.04 * youth(), 0.6 + 0.04 * age) + drop;
    let jaw = sd_round_cone(h, vec3f(0.42, -0.52, 0.06) + 0.3 * drop, chin - vec3f(-0.04, -0.02, 0.14), 0.25, 0.16);
    let muzzle = sd_ellipsoid(h - vec3f(0.0, -0.55, 0.4) - 0.5 * drop, vec3f(0.45, 0.31 - 0.6 * drop.y, 0.4));
    let jowl = sd_sphere(h - vec3f(0.37, -0.58 - 0.12 * old_age() + 0.12 * smile, 0.33) - 0.3 * drop, 0.22);
    var flesh = smooth_union(face, smooth_union(jaw, muzzle, 0.1), 0.12);
    flesh = smooth_union(smooth_union(flesh, jowl, 0.14), sd_ellipsoid(h - chin, vec3f(0.24, 0.16, 0.16)), 0.09);

    // The neck is rooted in the chest, wherever the head has gone.
    let root = (vec3f(0.0, 0.7, stoop() - 0.025) - head_centre()) / head_size;
    let girth = 0.44 - 0.05 * old_age();
    flesh = smooth_union(flesh, sd_capsule(h, vec3f(0.0, -0.4, -0.1), root, girth), 0.08);

    let m = mouth_space(h);
    let plump = 1.0 - 0.2 * age;
    let corner = vec3f(mouth_half_width(), 0.012, -0.04);
    let upper = 0.8 * sd_round_cone(m, vec3f(0.04, 0.038 * plump, -0.005), corner, 0.043 * plump, 0.02);
    return cut_mouth(smooth_union(flesh, min(upper, lower_lip(m, 0.054 * plump)), 0.03), m);
}

// The collar is a roll of cloth, which dips at the throat.
fn collar_part(p: vec3f) -> f32 {
    let c = rotate_x(p - vec3f(0.0, 0.762, stoop() - 0.012 + 0.012 * old_age()), -0.16);
    return sd_torus(vec3f(c.x, max(c.y, min(c.y + 0.05, 0.0)), c.z), 0.44 * head_size + 0.008, 0.022);
}
