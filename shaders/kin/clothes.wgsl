// Short breeches, a belt and a loincloth. They are barely welded, so each keeps a clean edge.

fn belt_y() -> f32 {
    return 0.062 * spine_length;
}

fn lay_breeches(spine: Spine, right: Leg, left: Leg) {
    let legs = array(right, left);
    let full = thigh_radii();
    let hem = limb_girth() * vec2f(0.066, 0.072);
    let sizes = array(0.86 * full, full + 0.005, mix(full, hem, 0.75) + 0.011, 0.9 * hem);
    tube(material_cloth, part_gear, 0.01 * spine.scale, false);
    for (var at = -4; at <= 4; at++) {
        if at == 0 {
            leg_section(spine.pelvis, vec3f(0.0, 0.055, 0.0), vec2f(0.05));
        } else {
            let down = array(0.0, 0.28, 0.59, 0.615)[abs(at) - 1];
            let offset = vec3f(select(0.003, -0.012, down == 0.0), -down * thigh_m(), 0.007 * min(4.0 * down, 1.0));
            leg_section(legs[i32(at > 0)].thigh, offset, sizes[abs(at) - 1]);
        }
    }
}

fn lay_belt(spine: Spine) {
    let hips = hip_radii() + 0.001;
    tube(material_leather, part_gear, 0.0, false);
    for (var at = -6; at <= 6; at++) {
        let angle = radians(30.0 * f32(at));
        band(spine.pelvis, vec3f(hips.y * sin(angle), belt_y(), 0.015 * fat + hips.x * cos(angle)),
            vec2f(0.011, 0.027));
    }
    let front = hips.x + 0.015 * fat;
    tube(material_metal, part_gear, 0.0, false);
    band(spine.pelvis, vec3f(-0.018, belt_y(), front + 0.009), vec2f(0.011, 0.03));
    band(spine.pelvis, vec3f(0.018, belt_y(), front + 0.009), vec2f(0.011, 0.03));
    tube(material_cloth, part_trunk, 0.0, false);
    flesh(spine.pelvis, vec3f(0.0, belt_y() - 0.01, front - 0.008), vec2f(0.012, 0.07));
    flesh(spine.pelvis, vec3f(0.0, -0.05, front + 0.001 + 0.0005 * stoop), vec2f(0.013, 0.072));
    flesh(spine.pelvis, vec3f(0.0, -0.27 * leg_length, front + 0.0016 * stoop), vec2f(0.011, 0.052));
}
