// Boots, with the toes turned out, as one stands who means to stay a while.

const sole_top = 0.024;

// The point, as the foot and as the shin have it.
fn one_boot(by_foot: vec3f, by_shin: vec3f) -> f32 {
    let b = rotate_y(by_foot - gnome_heel(), -0.3);
    let foot = sd_round_cone(b, vec3f(0.0, 0.04, 0.0), vec3f(0.0, 0.04, 0.17), 0.066, 0.076);
    let shaft = sd_capsule(rotate_y(by_shin - gnome_heel(), -0.3), vec3f(0.0, 0.06, 0.0), vec3f(0.0, 0.22 - 0.07 * gnome_tuck(), -0.005), 0.064);
    let welt = 0.005 * saturate((sole_top + 0.006 - b.y) * 100.0);
    // Cut level, so that he stands on the ground and not in it.
    return smooth_intersection(smooth_union(foot, shaft, 0.04) - welt, -b.y, 0.008);
}

fn boot_part(p: vec3f) -> f32 {
    let limbs = gnome_carriers().limbs;
    var nearest = one_boot(as_his_left_stands(limbs[1].foot, p), as_his_left_stands(limbs[1].shin, p));
    if gnome_is_posed() {
        nearest = min(nearest, one_boot(gnome_at(limbs[0].foot, p), gnome_at(limbs[0].shin, p)));
    }
    if leg_length > 1.0 {
        nearest = min(nearest, gnome_trousers(p));
    }
    return nearest;
}
