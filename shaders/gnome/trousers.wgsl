// Builds the trousers, which are tucked into the boots.

// Long legs show them under the robe, and so may any keyed clip.
fn shows_trousers() -> bool {
    return leg_length > 1.0 || !wears_robe || mq_is_posed;
}

// Returns how far the boots' shafts are turned down, from 0 to 1.
fn boot_tuck() -> f32 {
    return select(1.0, saturate(leg_lift() / 0.06), wears_robe);
}

// Returns the distance to one leg. Both points are taken back to the rest pose with the shin.
fn trouser_leg(by_shin: vec3f, hip: vec3f) -> f32 {
    let cuff = heel_point() + vec3f(0.0, 0.215, 0.0);
    let knee = knee_point() + vec3f(0.0, 0.0, 0.004);
    let full = 0.025 + 0.29 * belly;
    let at_knee = 0.5 * (full + 0.072);
    let calf = sd_round_cone(by_shin, cuff, knee, 0.083, at_knee);
    let thigh = sd_round_cone(by_shin, knee, hip, at_knee, full);
    // The cloth gathers over the boot and behind the knee.
    let q = by_shin - knee;
    let slack = max(saturate(1.2 - 9.0 * abs(by_shin.y - cuff.y)), saturate(0.7 - 6.0 * abs(q.y) - 5.0 * q.z));
    let creases = 0.008 * slack * (groove(15.0 * q.y + 6.0 * q.z + 0.3 * wave(5.0 * q.x + 3.0 * q.z)) - 0.4);
    return 0.9 * (min(calf, thigh) + creases) + 0.03 * (1.0 - boot_tuck());
}

fn trousers_part(p: vec3f) -> f32 {
    let to_rest = rest_transforms();
    let trunk = inverse_frame(to_rest.trunk);
    let hip = heel_point() + vec3f(0.0, 0.33, 0.0);
    let left = to_rest.limbs[1].shin;
    let right = to_rest.limbs[0].shin;
    return min(
        trouser_leg(from_frame(left, p), from_frame(left, from_frame(trunk, hip))),
        trouser_leg(from_frame(right, p), from_frame(right, from_frame(trunk, hip * vec3f(-1.0, 1.0, 1.0)))),
    );
}
