// Builds an arm, its deltoid and its hand, as tubes.

// Returns a factor for the radii of the limbs' muscles. Joints keep their size as muscle and fat
// come and go, and that contrast is what reads as strength.
fn limb_girth() -> f32 {
    return net_bulk() * (0.8 + 0.2 * net_muscle()) + 0.1 * net_fat();
}

// Adds a station that has made the share `turned` of the elbow's bend. If it simply followed the
// path, it would cut into the biceps.
fn add_elbow_station(arm: Arm, joint: Joint, offset: vec3f, radii: vec2f, turned: f32) {
    var it = joint_station(joint, offset, radii, vec3f(1.0, 0.0, 0.0));
    it.axis = -mix(arm.upper.turn[1], arm.fore.turn[1], turned);
    mq_station(it);
}

// Returns the angles that roll a joint of the forearm by half as much as the hand has rolled from rest.
fn half_roll(arm: Arm) -> vec3f {
    return vec3f(0.0, 0.5 * (twist_deg(arm.fore.turn, arm.hand.turn) - twist_deg(arm.fore.rest_turn, arm.hand.rest_turn)), 0.0);
}

fn lay_arm(arm: Arm, scale: f32) {
    let upper = upper_arm_m();
    let fore = forearm_m();
    let girth = limb_girth() * (1.0 - 0.05 * femininity);
    let wrist = mix(net_hand_size(), net_bulk(), 0.4) * (0.92 + 0.08 * net_muscle());
    let high = ease(0.45, 1.0, arm.lift);
    // A wide weld would web a hanging arm to the ribs, but a lifted one needs it.
    tube(material_skin, part_arm, (0.012 + 0.024 * arm.lift) * scale, false);
    add_station(arm.upper, vec3f(0.0, 0.01 + 0.1 * high, 0.0), vec2f(0.012 + 0.014 * high));
    add_station(arm.upper, vec3f(0.0, -0.24 * upper, -0.007), girth * vec2f(0.053, 0.045));
    add_elbow_station(arm, arm.upper, vec3f(0.0, -0.56 * upper, 0.001), girth * vec2f(0.058, 0.046), 0.0);
    add_elbow_station(arm, arm.upper, vec3f(0.0, -0.92 * upper, -0.003), mix(girth, net_bulk(), 0.5) * vec2f(0.04, 0.039), 0.3);
    add_elbow_station(arm, arm.fore, vec3f(0.004, -0.26 * fore, 0.001), girth * vec2f(0.048, 0.044), 0.85);
    add_station(child_joint(arm.fore, vec3f(0.0), half_roll(arm), vec3f(0.0)), vec3f(0.0, -0.64 * fore, 0.0),
        mix(girth, wrist, 0.4) * vec2f(0.037, 0.031));
    add_station(arm.hand, vec3f(0.0, 0.005, 0.0), wrist * vec2f(0.029, 0.022));
    add_station(arm.hand, net_hand_size() * vec3f(0.0, -0.045, 0.0), net_hand_size() * vec2f(0.041, 0.021));
    add_station(arm.hand, net_hand_size() * vec3f(0.005 * grip_of(arm.hand), -0.085, 0.0), net_hand_size() * vec2f(0.043, 0.015));

    // The deltoid is a tube of its own. As the arm rises its root is drawn out into the trunk,
    // since a blunt end would leave a ring in the weld.
    let ride = arm.lift * vec3f(0.008, -0.008, 0.0);
    tube(material_skin, part_arm, (0.02 + 0.014 * arm.lift) * scale, false);
    add_station(arm.upper, vec3f(0.03 * high - 0.006, 0.036 * girth + 0.08 * high, 0.0) + ride, vec2f(0.016 * girth));
    add_station(arm.upper, vec3f(0.008 * high - 0.002, 0.012 * girth + 0.036 * high, 0.0) + ride,
        girth * vec2f(0.046, 0.041));
    add_station(arm.upper, vec3f(0.004, -0.044 * girth, 0.0) + ride,
        girth * vec2f(0.061, 0.054) * (1.0 - 0.08 * arm.lift));
    add_station(arm.upper, vec3f(0.014, -0.38 * upper, 0.002) + 0.5 * ride, girth * vec2f(0.047, 0.041));
    add_station(arm.upper, vec3f(0.024 * girth, -0.58 * upper, 0.004), vec2f(0.012));

    // This small tube is the point of the elbow.
    tube(material_skin, part_arm, 0.016 * scale, false);
    add_station(arm.fore, vec3f(0.0, 0.0, -0.024 * net_bulk()), vec2f(0.016 * net_bulk()));
    add_station(arm.fore, vec3f(0.0, -0.06, -0.022 * net_bulk()), vec2f(0.01));
    lay_fingers(arm.hand, scale);
}

// Lays out four fingers and a thumb. The palm faces -x. The fingers touch, so that a coarse mesh
// makes a mitten of them and not a rake.
fn lay_fingers(hand: Joint, scale: f32) {
    let size = net_hand_size();
    let closed = grip_of(hand);
    for (var finger = 0; finger < 4; finger++) {
        let z = 0.031 - 0.0205 * f32(finger);
        let long = array(0.95, 1.03, 0.97, 0.82)[finger];
        // The little finger closes first.
        let curl = 0.25 + 0.85 * grip + 0.07 * f32(finger);
        var at = vec3f(0.003, -0.087, z);
        tube(material_skin, part_hand, 0.003 * scale, false);
        add_finger_station(hand, size * mix(at, fist_joint(finger, 0), closed), size * 0.0135);
        for (var bone = 0; bone < 3; bone++) {
            let bent = rotate_z(vec3f(0.0, -1.0, -1.2 * z), -curl * array(0.8, 1.9, 2.7)[bone]);
            at += long * array(0.042, 0.027, 0.019)[bone] * bent;
            add_finger_station(hand, size * mix(at, fist_joint(finger, bone + 1), closed), size * array(0.0118, 0.0104, 0.009)[bone]);
        }
    }
    tube(material_skin, part_hand, 0.01 * scale, false);
    add_station(hand, size * vec3f(-0.008, -0.028, 0.016), vec2f(size * 0.02));
    let tip = vec3f(-0.03 - 0.016 * grip, -0.1, 0.058 - 0.016 * grip);
    add_station(hand, size * mix(vec3f(-0.022, -0.06, 0.046), vec3f(-0.034, -0.05, 0.042), closed), vec2f(size * 0.0145));
    add_station(hand, size * mix(mix(vec3f(-0.02, -0.06, 0.051), tip, 0.55), vec3f(-0.059, -0.073, 0.048), closed),
        vec2f(size * 0.0128));
    add_station(hand, size * mix(tip, vec3f(-0.066, -0.1, 0.03), closed), vec2f(size * 0.0105));
}

// A finger curls toward -x, so its stations take z as their side, which the path never follows.
fn add_finger_station(joint: Joint, offset: vec3f, radius: f32) {
    mq_station(joint_station(joint, offset, vec2f(radius), vec3f(0.0, 0.0, 1.0)));
}
