// A kilt of hide strips, a belt and a loincloth. They are not welded, so each keeps a clean edge.

// Half the thickness of any cloth. A thinner sheet leaves holes in a mesh.
const cloth_m = 0.016;

fn belt_y() -> f32 {
    return 0.056 * spine_length;
}

// On the skin under the belt, `angle` round from the front. It rides low under a belly.
fn on_belt(angle: f32) -> vec3f {
    let hips = hip_radii();
    return vec3f(hips.y * sin(angle), belt_y() - (0.012 + 0.012 * own_fat()) * cos(angle),
        0.015 * own_fat() + hips.x * cos(angle));
}

// A section of cloth that lies flat against the body, `angle` round from the front. Any depth over the
// cloth's own goes inward, and fills the gap behind it.
fn padded(joint: Joint, offset: vec3f, angle: f32, radii: vec2f) -> mq_Station {
    let inward = (cloth_m - radii.x) * vec3f(sin(angle), 0.0, cos(angle));
    return section(joint, offset + inward, radii, vec3f(cos(angle), 0.0, -sin(angle)));
}

fn drape(joint: Joint, offset: vec3f, angle: f32, wide: f32) {
    mq_station(padded(joint, offset, angle, vec2f(cloth_m, wide)));
}

fn on_thigh(angle: f32, down: f32, radii: vec2f) -> vec3f {
    return vec3f(radii.x * sin(angle), -down, 0.006 + radii.y * cos(angle));
}

// The strips hang from the belt and lie on the thigh, so they follow it. Each is turned a little, to lap the next.
fn lay_kilt(pelvis: Joint, leg: Leg) {
    let full = thigh_radii();
    for (var strip = 0; strip < 4; strip++) {
        let top = radians(array(42.0, 78.0, 116.0, 158.0)[strip]);
        let angle = radians(array(4.0, 62.0, 120.0, 182.0)[strip]);
        let long = array(0.58, 0.7, 0.56, 0.68)[strip] * thigh_m();
        // The tips are off centre, or the hem would be a row of petals.
        let torn = angle + array(-0.3, 0.3, -0.25, 0.3)[strip];
        let wide = 0.68 * full.y;
        tube(material_cloth, part_gear, 0.0, false);
        // Cut level, so that no corner comes up through the belt.
        var tucked = padded(pelvis, on_belt(top) * vec3f(0.98, 0.8, 0.98), top, vec2f(0.024, 0.85 * wide));
        tucked.axis = pelvis.turn[1];
        mq_station(tucked);
        mq_station(padded(leg.thigh, on_thigh(angle, 0.34 * long, full + 0.002), mix(angle, top, 0.2) + 0.1,
            vec2f(0.028, wide)));
        mq_station(padded(leg.thigh, on_thigh(angle, 0.74 * long, full - 0.002), angle + 0.1,
            vec2f(0.03, 0.92 * wide)));
        mq_station(padded(leg.thigh, on_thigh(torn, long, 0.9 * full), torn, vec2f(0.02, cloth_m)));
    }
}

fn lay_belt(spine: Spine) {
    tube(material_leather, part_gear, 0.0, false);
    for (var at = -5; at <= 5; at++) {
        band(spine.pelvis, on_belt(radians(36.0 * f32(at))) * vec3f(1.04, 1.0, 1.04), vec2f(cloth_m, 0.034));
    }
    // A round boss for a buckle.
    let front = on_belt(0.0);
    tube(material_metal, part_gear, 0.0, false);
    flesh(spine.pelvis, front + vec3f(0.0, 0.0, 0.016), vec2f(0.036 * own_bulk()));
    flesh(spine.pelvis, front + vec3f(0.0, 0.0, 0.026), vec2f(0.026 * own_bulk()));
}

// How far forward, in degrees, a cloth that hangs from the buckle must swing to clear a thigh.
fn clearing(thigh_turn: mat3x3f, scale: f32) -> f32 {
    let front = thigh_turn * vec3f(0.0, -0.6 * thigh_m(), thigh_radii().y + 0.02) / scale - on_belt(0.0);
    return max(degrees(atan2(front.z, -front.y)), 0.0);
}

// Two tails and a longer one over them. The leading thigh pushes them all, and its own tail furthest.
fn lay_loincloth(spine: Spine, right: Leg, left: Leg) {
    let pushes = vec2f(clearing(right.thigh.turn, spine.scale), clearing(left.thigh.turn, spine.scale));
    let resting = 0.8 * clearing(left.thigh.rest_turn, spine.scale);
    for (var fold = 0; fold < 3; fold++) {
        let side = array(0.0, -1.0, 1.0)[fold];
        let push = 0.8 * max(pushes.x, pushes.y) + 0.07 * side * (pushes.y - pushes.x);
        let hinge = child(spine.pelvis, on_belt(0.0), vec3f(push, 0.0, 0.0), vec3f(resting, 0.0, 0.0));
        let out = side * own_bulk();
        let long = leg_length * (0.4 - 0.035 * abs(side));
        let proud = 0.012 - 0.005 * abs(side);
        // Past the knee nothing holds it out, and it falls.
        let fall = proud - cloth_droop(push);
        tube(material_cloth, part_trunk, 0.0, false);
        mq_station(padded(hinge, vec3f(0.032 * out, 0.005, -0.004), 0.25 * side, vec2f(0.028, 0.04 * own_bulk())));
        drape(hinge, vec3f(0.034 * out, -0.4 * long, proud), 0.1 * side, 0.042 * own_bulk());
        drape(hinge, vec3f(0.04 * out, -0.82 * long, mix(proud, fall, 0.5)), 0.0, 0.044 * own_bulk());
        drape(hinge, vec3f(0.066 * out, -long, fall), 0.0, cloth_m);
    }
}
