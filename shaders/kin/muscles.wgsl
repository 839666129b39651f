// The shoulder girdle and the seat. Each tube runs from the right side, through the midline, to the left.

struct Swell { joint: Joint, offset: vec3f, radii: vec2f }

// `right` and `left` each run from the midline outward. `lean` tips the tops of the sections forward,
// so that they lie on the ribs and leave no shelf.
fn lay_pair(right: array<Swell, 4>, left: array<Swell, 4>, lean: f32, blend_m: f32) {
    tube(material_skin, part_trunk, blend_m, false);
    for (var at = -3; at <= 3; at++) {
        var swell = left[abs(at)];
        if at < 0 {
            swell = right[-at];
        }
        var it = section(swell.joint, swell.offset, swell.radii, vec3f(0.0, 1.0, lean));
        // Tall sections that followed the path would cross each other, and throw out fins.
        it.axis = vec3f(1.0, 0.0, 0.0);
        mq_station(it);
    }
}

// The chest and the back both end on the arm's bone, and so web the armpit as it opens.
fn armpit(arm: Arm, z: f32) -> Swell {
    var joint = arm.collar;
    joint.at = on_bone(arm.upper, vec3f(0.004, -0.022, 0.0));
    joint.rest_at = arm.upper.rest_at + arm.upper.rest_turn * vec3f(0.004, -0.022, 0.0);
    return Swell(joint, vec3f(0.0, 0.0, z), limb_girth() * vec2f(0.032, 0.046));
}

fn pectoral(chest: Joint, arm: Arm) -> array<Swell, 4> {
    let ribs = chest_radii();
    let thick = 0.02 + 0.012 * muscle + 0.008 * fat;
    let y = 0.108 * spine_length - 0.015 * fat;
    let rise = 0.03 * arm.lift;
    return array(
        Swell(chest, vec3f(0.0, y, ribs.x - 0.042), vec2f(0.028 + 0.004 * muscle, 0.066)),
        Swell(chest, vec3f(0.36 * ribs.y, y + 0.002 + 0.4 * rise, ribs.x - 0.044), vec2f(thick + 0.01, 0.074 + 0.4 * rise)),
        Swell(chest, vec3f(0.76 * ribs.y, y + 0.014 + rise, 0.74 * ribs.x - 0.042), vec2f(thick + 0.016, 0.07 + 0.6 * rise)),
        armpit(arm, 0.016));
}

// The shoulder blade and the broad muscle under it, with the groove of the spine between the pair.
fn back_muscle(chest: Joint, arm: Arm) -> array<Swell, 4> {
    let ribs = chest_radii();
    let thick = 0.024 + 0.012 * muscle;
    return array(
        Swell(chest, vec3f(0.0, 0.09, 0.05 - ribs.x), vec2f(0.034, 0.1)),
        Swell(chest, vec3f(0.4 * ribs.y, 0.09, 0.05 - ribs.x), vec2f(thick + 0.014, 0.12)),
        Swell(chest, vec3f(0.8 * ribs.y, 0.105, 0.044 - 0.7 * ribs.x), vec2f(thick + 0.016, 0.1)),
        armpit(arm, -0.016));
}

fn trapezius(chest: Joint, arm: Arm) -> array<Swell, 4> {
    let thick = 0.028 * bulk + 0.009 * muscle;
    return array(
        Swell(chest, vec3f(0.0, 0.25 * spine_length, -0.052), vec2f(thick, 0.05 + 0.015 * muscle)),
        Swell(arm.collar, vec3f(0.04 * shoulder_breadth, 0.022, -0.036),
            vec2f(thick + 0.006, 0.04 + 0.012 * muscle)),
        Swell(arm.collar, vec3f(0.1 * shoulder_breadth, -0.006, 0.012 * arm.lift - 0.012), vec2f(thick + 0.018, thick + 0.01)),
        Swell(arm.collar, vec3f(0.16 * shoulder_breadth, -0.018, -0.012), limb_girth() * vec2f(0.04, 0.034)));
}

fn collarbone(chest: Joint, arm: Arm) -> array<Swell, 4> {
    let front = 0.62 * chest_radii().x - 0.025;
    return array(
        Swell(chest, vec3f(0.0, 0.205 * spine_length, front - 0.002), vec2f(0.006)),
        Swell(arm.collar, vec3f(0.012, -0.002, front + 0.003), vec2f(0.011)),
        Swell(arm.collar, vec3f(0.08 * shoulder_breadth, -0.002, (0.62 - 0.1 * arm.lift) * front), vec2f(0.01)),
        Swell(arm.collar, vec3f(0.155 * shoulder_breadth, -0.004, 0.008), vec2f(0.008)));
}

fn buttock(pelvis: Joint) -> array<Swell, 4> {
    let hips = hip_radii();
    return array(
        Swell(pelvis, vec3f(0.0, -0.025, 0.06 - hips.x), vec2f(0.064, 0.075)),
        Swell(pelvis, vec3f(0.36 * hips.y, -0.038, 0.06 - hips.x), vec2f(0.072, 0.088)),
        Swell(pelvis, vec3f(0.66 * hips.y, -0.036, 0.062 - 0.86 * hips.x), vec2f(0.064, 0.08)),
        Swell(pelvis, vec3f(0.92 * hips.y, -0.036, -0.01), vec2f(0.035, 0.05)));
}

fn lay_muscles(spine: Spine, right: Arm, left: Arm) {
    let other = sided(spine.chest, -1.0);
    lay_pair(back_muscle(other, right), back_muscle(spine.chest, left), 0.12, 0.025 * spine.scale);
    lay_pair(trapezius(other, right), trapezius(spine.chest, left), 0.0, 0.022 * spine.scale);
    lay_pair(pectoral(other, right), pectoral(spine.chest, left), -0.36, 0.016 * spine.scale);
    lay_pair(collarbone(other, right), collarbone(spine.chest, left), 0.0, 0.016 * spine.scale);
    lay_pair(buttock(sided(spine.pelvis, -1.0)), buttock(spine.pelvis), 0.0, 0.02 * spine.scale);
}
