// The shoulder girdle and the seat. Each tube runs from the right side, through the midline, to the left.

struct Swell { joint: Joint, offset: vec3f, radii: vec2f }

// `right` and `left` each run from the midline outward.
fn lay_pair(right: array<Swell, 4>, left: array<Swell, 4>, blend_m: f32) {
    tube(material_skin, part_trunk, blend_m, false);
    for (var at = -3; at <= 3; at++) {
        var swell = left[abs(at)];
        if at < 0 {
            swell = right[-at];
        }
        band(swell.joint, swell.offset, swell.radii);
    }
}

fn pectoral(chest: Joint, arm: Arm) -> array<Swell, 4> {
    let ribs = chest_radii();
    let thick = 0.02 + 0.012 * muscle + 0.008 * fat;
    let y = 0.108 * spine_length - 0.015 * fat;
    return array(
        Swell(chest, vec3f(0.0, y, ribs.x - 0.034), vec2f(0.024, 0.058)),
        Swell(chest, vec3f(0.36 * ribs.y, y - 0.004, ribs.x - 0.034), vec2f(thick, 0.07)),
        Swell(chest, vec3f(0.76 * ribs.y, y + 0.008, 0.74 * ribs.x - 0.028), vec2f(thick, 0.062)),
        Swell(arm.collar, vec3f(0.16 * shoulder_breadth, -0.06, 0.012), vec2f(0.018, 0.026)));
}

// The shoulder blade and the broad muscle under it, with the groove of the spine between the pair.
fn back_muscle(chest: Joint, arm: Arm) -> array<Swell, 4> {
    let ribs = chest_radii();
    let thick = 0.024 + 0.012 * muscle;
    return array(
        Swell(chest, vec3f(0.0, 0.08, 0.042 - ribs.x), vec2f(0.024, 0.1)),
        Swell(chest, vec3f(0.4 * ribs.y, 0.08, 0.034 - ribs.x), vec2f(thick, 0.125)),
        Swell(chest, vec3f(0.82 * ribs.y, 0.095, 0.026 - 0.68 * ribs.x), vec2f(thick, 0.095)),
        Swell(arm.collar, vec3f(0.16 * shoulder_breadth, -0.06, -0.035), vec2f(0.02, 0.035)));
}

fn trapezius(chest: Joint, arm: Arm) -> array<Swell, 4> {
    let thick = 0.028 * bulk + 0.009 * muscle;
    return array(
        Swell(chest, vec3f(0.0, 0.24 * spine_length, -0.055), vec2f(thick, 0.05 + 0.015 * muscle)),
        Swell(arm.collar, vec3f(0.04 * shoulder_breadth, 0.02, -0.045), vec2f(thick, 0.04 + 0.012 * muscle)),
        Swell(arm.collar, vec3f(0.1 * shoulder_breadth, 0.002, -0.03), vec2f(thick)),
        Swell(arm.collar, vec3f(0.16 * shoulder_breadth, -0.004, -0.015), vec2f(0.02)));
}

fn collarbone(chest: Joint, arm: Arm) -> array<Swell, 4> {
    let front = 0.58 * chest_radii().x - 0.022;
    return array(
        Swell(chest, vec3f(0.0, 0.205 * spine_length, front - 0.002), vec2f(0.006)),
        Swell(arm.collar, vec3f(0.012, -0.002, front + 0.003), vec2f(0.011)),
        Swell(arm.collar, vec3f(0.08 * shoulder_breadth, 0.002, 0.65 * front), vec2f(0.01)),
        Swell(arm.collar, vec3f(0.155 * shoulder_breadth, 0.008, 0.0), vec2f(0.011)));
}

fn buttock(pelvis: Joint) -> array<Swell, 4> {
    let hips = hip_radii();
    return array(
        Swell(pelvis, vec3f(0.0, -0.01, 0.05 - hips.x), vec2f(0.045, 0.055)),
        Swell(pelvis, vec3f(0.4 * hips.y, -0.025, 0.045 - hips.x), bulk * vec2f(0.062, 0.078)),
        Swell(pelvis, vec3f(0.68 * hips.y, -0.015, 0.06 - hips.x), bulk * vec2f(0.052, 0.068)),
        Swell(pelvis, vec3f(0.84 * hips.y, 0.0, 0.08 - hips.x), vec2f(0.02)));
}

fn lay_muscles(spine: Spine, right: Arm, left: Arm) {
    let other = sided(spine.chest, -1.0);
    lay_pair(back_muscle(other, right), back_muscle(spine.chest, left), 0.025 * spine.scale);
    lay_pair(trapezius(other, right), trapezius(spine.chest, left), 0.022 * spine.scale);
    lay_pair(pectoral(other, right), pectoral(spine.chest, left), 0.014 * spine.scale);
    lay_pair(collarbone(other, right), collarbone(spine.chest, left), 0.014 * spine.scale);
    lay_pair(buttock(sided(spine.pelvis, -1.0)), buttock(spine.pelvis), 0.02 * spine.scale);
}
