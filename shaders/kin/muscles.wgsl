// The muscles that tie the arms to the trunk.

struct Swell { joint: Joint, offset: vec3f, radii: vec2f }

// One tube from the right side, through the midline, to the left. `right` and `left` each run from the
// midline outward. `lean` tips the tops of the sections forward, so that they lie on the ribs and leave no shelf.
fn lay_pair(right: array<Swell, 4>, left: array<Swell, 4>, lean: f32, blend_m: f32) {
    tube(material_skin, part_trunk, blend_m, false);
    for (var at = -3; at <= 3; at++) {
        var swell = left[abs(at)];
        if at < 0 {
            swell = right[-at];
        }
        var it = section(swell.joint, swell.offset, swell.radii, vec3f(0.0, 1.0, lean));
        // Tall sections that followed the path would cross each other, and throw out fins.
        it.axis = swell.joint.turn[0];
        mq_station(it);
    }
}

// A point of the arm's bone, with the collarbone's bearing. The chest and the back both end there, and so
// web the armpit as it opens.
fn on_arm(arm: Arm, down: f32) -> Joint {
    var joint = child(arm.collar, vec3f(0.0), vec3f(0.0, 0.0, 18.0 * arm.lift), vec3f(0.0));
    joint.at = on_bone(arm.upper, vec3f(0.0, -down, 0.0));
    joint.rest_at = arm.upper.rest_at + arm.upper.rest_turn * vec3f(0.0, -down, 0.0);
    return joint;
}

// A point of the ribs, tipped to face along a muscle that climbs to a lifted arm.
fn toward_arm(chest: Joint, offset: vec3f, arm: Arm) -> Joint {
    return child(chest, offset, vec3f(0.0, 0.0, 18.0 * arm.lift), vec3f(0.0));
}

fn pectoral(chest: Joint, arm: Arm) -> array<Swell, 4> {
    let ribs = chest_radii();
    let thick = 0.018 + 0.013 * own_muscle() + 0.008 * own_fat();
    let y = 0.112 * spine_length - 0.012 * own_fat();
    let rise = 0.036 * arm.lift;
    return array(
        Swell(chest, vec3f(0.0, y + 0.004, ribs.x - 0.046), vec2f(0.028 + 0.007 * own_muscle(), 0.072)),
        Swell(chest, vec3f(0.34 * ribs.y, y + 0.6 * rise, ribs.x - 0.048 - 0.15 * rise),
            vec2f(thick + 0.014, 0.08 + 0.5 * rise)),
        Swell(toward_arm(chest, vec3f(0.7 * ribs.y, y + 0.014 + 1.4 * rise, 0.8 * ribs.x - 0.05 - 0.3 * rise), arm),
            vec3f(0.0), vec2f(thick + 0.02 - 0.12 * rise, 0.076 + 0.5 * rise)),
        Swell(on_arm(arm, 0.02 + 0.03 * arm.lift), vec3f(0.0, 0.0, 0.018 - 0.012 * arm.lift),
            limb_girth() * vec2f(0.03, 0.042 + 0.004 * arm.lift)));
}

// The shoulder blades, with the groove of the spine between them.
fn shoulder_blade(chest: Joint, arm: Arm) -> array<Swell, 4> {
    let ribs = chest_radii();
    let thick = 0.024 + 0.012 * own_muscle();
    let rise = 0.04 * arm.lift;
    return array(
        Swell(chest, vec3f(0.0, 0.12, 0.05 - ribs.x), vec2f(0.036, 0.1)),
        Swell(chest, vec3f(0.38 * ribs.y, 0.12, 0.05 - ribs.x), vec2f(thick + 0.014, 0.115)),
        Swell(toward_arm(chest, vec3f(0.74 * ribs.y, 0.13 + rise, 0.044 - 0.76 * ribs.x), arm), vec3f(0.0),
            vec2f(thick + 0.018, 0.09)),
        Swell(on_arm(arm, 0.02 + 0.03 * arm.lift), vec3f(0.0, 0.0, 0.012 * arm.lift - 0.018),
            limb_girth() * vec2f(0.03, 0.042 - 0.01 * arm.lift)));
}

// On a strong, hunched back it climbs the neck nearly to the ears.
fn trapezius(chest: Joint, arm: Arm) -> array<Swell, 4> {
    let thick = 0.03 * own_bulk() + 0.009 * own_muscle();
    let heap = own_muscle() * own_bulk() * (0.007 + 0.016 * own_hunch());
    return array(
        Swell(chest, vec3f(0.0, 0.235 * spine_length + 0.6 * heap, 0.02 * own_hunch() - 0.05),
            vec2f(thick + 0.006, 0.056 + 0.9 * heap)),
        Swell(chest, vec3f(0.06 * own_shoulder_breadth(), 0.222 * spine_length + 0.55 * heap + 0.016 * arm.lift,
            0.018 * own_hunch() - 0.04 + 0.01 * arm.lift), vec2f(thick + 0.014 + 0.01 * arm.lift, 0.05 + 0.8 * heap)),
        Swell(arm.collar, vec3f(0.1 * own_shoulder_breadth(), 0.25 * heap - 0.018, 0.014 * arm.lift - 0.018),
            vec2f(thick + 0.02 + 0.014 * arm.lift, 0.046 + 0.45 * heap)),
        Swell(arm.collar, vec3f(0.155 * own_shoulder_breadth(), -0.026, -0.012), limb_girth() * vec2f(0.042, 0.034)));
}

// The broad muscle of the back rises from the waist and follows a lifted arm, so that flank and arm are one line.
fn lay_flank(waist: Joint, chest: Joint, arm: Arm, scale: f32) {
    let ribs = chest_radii();
    let girth = limb_girth();
    let end = on_arm(arm, 0.5 * upper_arm_m() * ease(0.5, 1.0, arm.lift));
    tube(material_skin, part_trunk, 0.03 * scale, false);
    flesh(waist, vec3f((0.45 - 0.15 * femininity) * ribs.y, 0.02, -0.02), vec2f(0.035));
    flesh(chest, vec3f((0.64 - 0.1 * femininity) * ribs.y, -0.01, -0.22 * ribs.x), girth * vec2f(0.055, 0.046));
    flesh(chest, vec3f((0.72 + 0.08 * arm.lift) * ribs.y, 0.09 + 0.05 * arm.lift, -0.22 * ribs.x),
        girth * vec2f(0.062, 0.052));
    flesh(end, vec3f(0.0), vec2f(0.012));
}

// A collarbone rises with its arm, and roofs the hollow between the pectoral and the neck.
fn collarbone(chest: Joint, arm: Arm) -> array<Swell, 4> {
    let ribs = chest_radii();
    let out = own_shoulder_breadth();
    let thick = own_bulk() * mix(0.012, 0.03, arm.lift);
    return array(
        Swell(chest, vec3f(0.0, 0.185 * spine_length, 0.3 * ribs.x), vec2f(0.012)),
        Swell(arm.collar, vec3f(0.025 * out, -0.024, mix(0.2, 0.3, arm.lift) * ribs.x), vec2f(thick)),
        Swell(arm.collar, vec3f(0.08 * out, -0.024, mix(0.1, 0.19, arm.lift) * ribs.x), vec2f(1.1 * thick)),
        Swell(arm.collar, vec3f(0.145 * out, -0.026, 0.0), vec2f(thick)));
}

fn lay_muscles(spine: Spine, right: Arm, left: Arm) {
    let lift = max(right.lift, left.lift);
    let other = sided(spine.chest, -1.0);
    lay_flank(sided(spine.waist, -1.0), other, right, spine.scale);
    lay_flank(spine.waist, spine.chest, left, spine.scale);
    lay_pair(shoulder_blade(other, right), shoulder_blade(spine.chest, left), 0.12, 0.025 * spine.scale);
    lay_pair(trapezius(other, right), trapezius(spine.chest, left), 0.0, 0.03 * spine.scale);
    lay_pair(pectoral(other, right), pectoral(spine.chest, left), -0.36, (0.018 + 0.014 * lift) * spine.scale);
    lay_pair(collarbone(other, right), collarbone(spine.chest, left), 0.0, (0.002 + 0.02 * lift) * spine.scale);
}
