// Boots, with the toes turned out, as one stands who means to stay a while.

const sole_top = 0.024;

fn boot_part(p: vec3f) -> f32 {
    // A stout gnome stands wider and further forward, so that his toes still show.
    let ankle = vec3f(0.04 + 0.3 * belly, 0.0, stoop() - 0.02);
    let b = rotate_y(mirror_x(p) - ankle, -0.3);
    let foot = sd_round_cone(b, vec3f(0.0, 0.04, 0.0), vec3f(0.0, 0.04, 0.17), 0.066, 0.076);
    let shaft = sd_capsule(b, vec3f(0.0, 0.06, 0.0), vec3f(0.0, 0.22, -0.005), 0.064);
    let welt = 0.005 * saturate((sole_top + 0.006 - p.y) * 100.0);
    // Cut level, so that he stands on the ground and not in it.
    return smooth_intersection(smooth_union(foot, shaft, 0.04) - welt, -p.y, 0.008);
}
