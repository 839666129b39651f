// Builds the boots. Their toes are turned out by 0.3 radians, which makes him look settled.

const sole_top = 0.024;

// Returns the distance to one boot. `by_foot` and `by_shin` are the same point, taken back to the
// rest pose with the foot and with the shin.
fn one_boot(by_foot: vec3f, by_shin: vec3f) -> f32 {
    let b = rotate_y(by_foot - heel_point(), -0.3);
    let foot = sd_round_cone(b, vec3f(0.0, 0.04, 0.0), vec3f(0.0, 0.04, 0.17), 0.066, 0.076);
    let shaft = sd_capsule(rotate_y(by_shin - heel_point(), -0.3), vec3f(0.0, 0.06, 0.0), vec3f(0.0, 0.22 - 0.07 * boot_tuck(), -0.005), 0.064);
    let welt = 0.005 * saturate((sole_top + 0.006 - b.y) * 100.0);
    // The sole is cut level, so that he stands on the ground and not in it.
    return smooth_intersection(smooth_union(foot, shaft, 0.04) - welt, -b.y, 0.008);
}

fn boot_part(p: vec3f) -> f32 {
    let limbs = rest_transforms().limbs;
    var nearest = one_boot(to_left_rest_pose(limbs[1].foot, p), to_left_rest_pose(limbs[1].shin, p));
    if is_posed() {
        nearest = min(nearest, one_boot(from_frame(limbs[0].foot, p), from_frame(limbs[0].shin, p)));
    }
    if shows_trousers() {
        nearest = min(nearest, trousers_part(p));
    }
    return nearest;
}
