// An arm, its deltoid, and a relaxed hand.

// Joints keep their size as muscle and fat come and go; that contrast is what reads as strength.
fn limb_girth() -> f32 {
    return bulk * (0.8 + 0.2 * muscle) + 0.1 * fat;
}

fn lay_arm(arm: Arm, scale: f32) {
    let upper = upper_arm_m();
    let fore = forearm_m();
    let girth = limb_girth();
    tube(material_skin, part_arm, 0.014 * scale, false);
    flesh(arm.upper, vec3f(0.0, 0.0, 0.0), vec2f(0.034 * girth));
    flesh(arm.upper, vec3f(0.0, -0.3 * upper, -0.005), girth * vec2f(0.051, 0.044));
    flesh(arm.upper, vec3f(0.0, -0.6 * upper, 0.002), girth * vec2f(0.056, 0.044));
    flesh(arm.upper, vec3f(0.0, -0.92 * upper, -0.003), bulk * vec2f(0.036, 0.036));
    flesh(arm.fore, vec3f(0.003, -0.22 * fore, 0.002), girth * vec2f(0.047, 0.042));
    flesh(arm.fore, vec3f(0.0, -0.62 * fore, 0.0), mix(girth, bulk, 0.5) * vec2f(0.034, 0.028));
    flesh(arm.hand, vec3f(0.0, 0.005, 0.0), hand_size * vec2f(0.027, 0.019));
    flesh(arm.hand, hand_size * vec3f(0.0, -0.045, 0.0), hand_size * vec2f(0.04, 0.018));
    flesh(arm.hand, hand_size * vec3f(0.0, -0.088, 0.0), hand_size * vec2f(0.042, 0.014));

    // As the arm rises the deltoid rides up over the joint, or its top would hang in the armpit.
    let ride = arm.lift * vec3f(0.016, -0.004, 0.0);
    tube(material_skin, part_arm, 0.018 * scale, false);
    flesh(arm.upper, vec3f(-0.002, 0.006, 0.0) + ride, girth * vec2f(0.048, 0.043));
    flesh(arm.upper, vec3f(0.004, -0.04, 0.0) + 0.6 * ride, girth * vec2f(0.06, 0.053));
    flesh(arm.upper, vec3f(0.015, -0.28 * upper, 0.002), girth * vec2f(0.046, 0.038));
    flesh(arm.upper, vec3f(0.024 * girth, -0.5 * upper, 0.004), vec2f(0.012));

    // The point of the elbow.
    tube(material_skin, part_arm, 0.016 * scale, false);
    flesh(arm.fore, vec3f(0.0, 0.0, -0.024 * bulk), vec2f(0.014));
    flesh(arm.fore, vec3f(0.0, -0.06, -0.022 * bulk), vec2f(0.01));
    lay_fingers(arm.hand, scale);
}

// The palm faces -x. The fingers touch, so that a coarse mesh makes a mitten of them and not a rake.
fn lay_fingers(hand: Joint, scale: f32) {
    let size = hand_size;
    for (var finger = 0; finger < 4; finger++) {
        let z = 0.031 - 0.0205 * f32(finger);
        let long = array(0.95, 1.03, 0.97, 0.8)[finger];
        let curl = 0.8 + 0.16 * f32(finger);
        let knuckle = vec3f(0.002, -0.088, z);
        tube(material_skin, part_hand, 0.003 * scale, false);
        band_z(hand, size * knuckle, size * 0.0125);
        band_z(hand, size * (knuckle + long * vec3f(-0.012 * curl, -0.045, -0.04 * z)), size * 0.0112);
        band_z(hand, size * (knuckle + long * vec3f(-0.042 * curl, -0.076, -0.14 * z)), size * 0.009);
    }
    tube(material_skin, part_hand, 0.012 * scale, false);
    flesh(hand, size * vec3f(-0.006, -0.025, 0.016), vec2f(size * 0.018));
    flesh(hand, size * vec3f(-0.018, -0.06, 0.046), vec2f(size * 0.0135));
    flesh(hand, size * vec3f(-0.03, -0.105, 0.056), vec2f(size * 0.0105));
}

// A finger curls toward -x, so its sections take their bearing from z.
fn band_z(joint: Joint, offset: vec3f, radius: f32) {
    mq_station(section(joint, offset, vec2f(radius), vec3f(0.0, 0.0, 1.0)));
}
