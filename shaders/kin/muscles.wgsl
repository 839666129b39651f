// Builds the muscles that tie the arms to the trunk.

// A cross-section of a muscle, at `offset` in the space of `joint`.
struct Section { joint: Joint, offset: vec3f, radii: vec2f }

// Lays one tube from the right side, through the midline, to the left. `right` and `left` each run
// from the midline outward. `lean` tips the tops of the sections forward, so that they lie on the
// ribs and leave no shelf.
fn lay_pair(right: array<Section, 4>, left: array<Section, 4>, lean: f32, blend_m: f32) {
    tube(material_skin, part_trunk, blend_m, false);
    for (var at = -3; at <= 3; at++) {
        var swell = left[abs(at)];
        if at < 0 {
            swell = right[-at];
        }
        var it = joint_station(swell.joint, swell.offset, swell.radii, vec3f(0.0, 1.0, lean));
        // Tall sections that followed the path would cross each other, and throw out fins.
        it.axis = swell.joint.turn[0];
        mq_station(it);
    }
}

// Returns a joint on the upper arm's bone, with the collarbone's axes. The chest and the back both
// end there, and so web the armpit as it opens.
fn on_arm(arm: Arm, down: f32) -> Joint {
    var joint = child_joint(arm.collar, vec3f(0.0), vec3f(0.0, 0.0, 18.0 * arm.lift), vec3f(0.0));
    joint.at = on_bone(arm.upper, vec3f(0.0, -down, 0.0));
    joint.rest_at = arm.upper.rest_at + arm.upper.rest_turn * vec3f(0.0, -down, 0.0);
    return joint;
}

// Returns a joint on the ribs, tipped to face along a muscle that climbs to a lifted arm.
fn toward_arm(chest: Joint, offset: vec3f, arm: Arm) -> Joint {
    return child_joint(chest, offset, vec3f(0.0, 0.0, 18.0 * arm.lift), vec3f(0.0));
}

fn pectoral(chest: Joint, arm: Arm) -> array<Section, 4> {
    let ribs = chest_radii();
    let thick = 0.018 + 0.013 * net_muscle() + 0.008 * net_fat();
    let y = 0.112 * spine_length - 0.012 * net_fat();
    let rise = 0.036 * arm.lift;
    return array(
        Section(chest, vec3f(0.0, y + 0.004, ribs.x - 0.046), vec2f(0.028 + 0.007 * net_muscle(), 0.072)),
        Section(chest, vec3f(0.34 * ribs.y, y + 0.6 * rise, ribs.x - 0.048 - 0.15 * rise),
            vec2f(thick + 0.014, 0.08 + 0.5 * rise)),
        Section(toward_arm(chest, vec3f(0.7 * ribs.y, y + 0.014 + 1.4 * rise, 0.8 * ribs.x - 0.05 - 0.3 * rise), arm),
            vec3f(0.0), vec2f(thick + 0.02 - 0.12 * rise, 0.076 + 0.5 * rise)),
        Section(on_arm(arm, 0.02 + 0.03 * arm.lift), vec3f(0.0, 0.0, 0.018 - 0.012 * arm.lift),
            limb_girth() * vec2f(0.03, 0.042 + 0.004 * arm.lift)));
}

// The two shoulder blades leave the groove of the spine between them.
fn shoulder_blade(chest: Joint, arm: Arm) -> array<Section, 4> {
    let ribs = chest_radii();
    let thick = 0.024 + 0.012 * net_muscle();
    let rise = 0.04 * arm.lift;
    return array(
        Section(chest, vec3f(0.0, 0.12, 0.05 - ribs.x), vec2f(0.036, 0.1)),
        Section(chest, vec3f(0.38 * ribs.y, 0.12, 0.05 - ribs.x), vec2f(thick + 0.014, 0.115)),
        Section(toward_arm(chest, vec3f(0.74 * ribs.y, 0.13 + rise, 0.044 - 0.76 * ribs.x), arm), vec3f(0.0),
            vec2f(thick + 0.018, 0.09)),
        Section(on_arm(arm, 0.02 + 0.03 * arm.lift), vec3f(0.0, 0.0, 0.012 * arm.lift - 0.018),
            limb_girth() * vec2f(0.03, 0.042 - 0.01 * arm.lift)));
}

// On a strong, hunched back the trapezius climbs the neck nearly to the ears.
fn trapezius(chest: Joint, arm: Arm) -> array<Section, 4> {
    let thick = 0.03 * net_bulk() + 0.009 * net_muscle();
    let heap = net_muscle() * net_bulk() * (0.007 + 0.016 * net_hunch());
    return array(
        Section(chest, vec3f(0.0, 0.235 * spine_length + 0.6 * heap, 0.02 * net_hunch() - 0.05),
            vec2f(thick + 0.006, 0.056 + 0.9 * heap)),
        Section(chest, vec3f(0.06 * net_shoulder_breadth(), 0.222 * spine_length + 0.55 * heap + 0.016 * arm.lift,
            0.018 * net_hunch() - 0.04 + 0.01 * arm.lift), vec2f(thick + 0.014 + 0.01 * arm.lift, 0.05 + 0.8 * heap)),
        Section(arm.collar, vec3f(0.1 * net_shoulder_breadth(), 0.25 * heap - 0.018, 0.014 * arm.lift - 0.018),
            vec2f(thick + 0.02 + 0.014 * arm.lift, 0.046 + 0.45 * heap)),
        Section(arm.collar, vec3f(0.155 * net_shoulder_breadth(), -0.026, -0.012), limb_girth() * vec2f(0.042, 0.034)));
}

// The broad muscle of the back rises from the waist and follows a lifted arm, so that flank and arm are one line.
fn lay_flank(waist: Joint, chest: Joint, arm: Arm, scale: f32) {
    let ribs = chest_radii();
    let girth = limb_girth();
    let end = on_arm(arm, 0.5 * upper_arm_m() * ease(0.5, 1.0, arm.lift));
    tube(material_skin, part_trunk, 0.03 * scale, false);
    add_station(waist, vec3f((0.45 - 0.15 * femininity) * ribs.y, 0.02, -0.02), vec2f(0.035));
    add_station(chest, vec3f((0.64 - 0.1 * femininity) * ribs.y, -0.01, -0.22 * ribs.x), girth * vec2f(0.055, 0.046));
    add_station(chest, vec3f((0.72 + 0.08 * arm.lift) * ribs.y, 0.09 + 0.05 * arm.lift, -0.22 * ribs.x),
        girth * vec2f(0.062, 0.052));
    add_station(end, vec3f(0.0), vec2f(0.012));
}

// A collarbone rises with its arm, and roofs the hollow between the pectoral and the neck.
fn collarbone(chest: Joint, arm: Arm) -> array<Section, 4> {
    let ribs = chest_radii();
    let out = net_shoulder_breadth();
    let thick = net_bulk() * mix(0.012, 0.03, arm.lift);
    return array(
        Section(chest, vec3f(0.0, 0.185 * spine_length, 0.3 * ribs.x), vec2f(0.012)),
        Section(arm.collar, vec3f(0.025 * out, -0.024, mix(0.2, 0.3, arm.lift) * ribs.x), vec2f(thick)),
        Section(arm.collar, vec3f(0.08 * out, -0.024, mix(0.1, 0.19, arm.lift) * ribs.x), vec2f(1.1 * thick)),
        Section(arm.collar, vec3f(0.145 * out, -0.026, 0.0), vec2f(thick)));
}

fn lay_muscles(spine: Spine, right: Arm, left: Arm) {
    let lift = max(right.lift, left.lift);
    let other = mirrored(spine.chest, -1.0);
    lay_flank(mirrored(spine.waist, -1.0), other, right, spine.scale);
    lay_flank(spine.waist, spine.chest, left, spine.scale);
    lay_pair(shoulder_blade(other, right), shoulder_blade(spine.chest, left), 0.12, 0.025 * spine.scale);
    lay_pair(trapezius(other, right), trapezius(spine.chest, left), 0.0, 0.03 * spine.scale);
    lay_pair(pectoral(other, right), pectoral(spine.chest, left), -0.36, (0.018 + 0.014 * lift) * spine.scale);
    lay_pair(collarbone(other, right), collarbone(spine.chest, left), 0.0, (0.002 + 0.02 * lift) * spine.scale);
}
