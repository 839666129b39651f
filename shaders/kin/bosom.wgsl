// Builds a woman's breasts, and the band that binds them.

// Returns their height above the chest's joint.
fn bosom_y() -> f32 {
    return 0.072 * spine_length - 0.014 * net_fat() - 0.018 * old_age();
}

// One tube runs across the chest, and spans the cleavage as cloth would. With `femininity` it grows
// out from inside the ribs.
fn lay_bosom(spine: Spine) {
    let ribs = chest_radii();
    let full = 0.056 + 0.016 * net_fat();
    let z = ribs.x + 0.03 * net_fat() - mix(0.075, 0.014, femininity * (1.4 - 0.4 * femininity));
    tube(material_skin, part_trunk, 0.03 * femininity * spine.scale, false);
    for (var at = -3; at <= 3; at++) {
        let out = f32(sign(at)) * ribs.y * array(0.0, 0.36, 0.58, 0.74)[abs(at)];
        let place = vec3f(out, bosom_y() + array(0.0, 0.0, 0.0, 0.014)[abs(at)],
            z - array(0.014, 0.001, 0.008, 0.05)[abs(at)]);
        add_cross_station(spine.chest, place, full * array(0.72, 0.98, 0.9, 0.55)[abs(at)] * vec2f(1.0, 0.98));
    }
}

// Returns a distance in model metres that is negative on the band and its straps.
fn off_chest_band(p: vec3f) -> f32 {
    let at = mirror_x(chest_space(p));
    let ribs = chest_radii();
    let front = ease(-0.02, 0.08, at.z);
    let top = bosom_y() + 0.022 + front * (0.05 - 0.018 * ease(0.07, 0.0, at.x)) * ease(1.05, 0.65, at.x / ribs.y);
    let round_ribs = max(at.y - top, bosom_y() - 0.072 - at.y);
    let strap = max(abs(at.x - 0.58 * ribs.y) - 0.011 - 0.025 * front * ease(0.08, -0.03, at.y - top), bosom_y() - at.y);
    return smooth_union(round_ribs, max(strap, at.y - 0.3 * spine_length), 0.01);
}
