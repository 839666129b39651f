// Builds a kilt of hide strips, a belt and a loincloth. They are not welded, so each keeps a clean
// edge.

// This is half the thickness of any cloth. A thinner sheet leaves holes in a mesh.
const cloth_m = 0.016;

fn belt_y() -> f32 {
    return 0.056 * spine_length;
}

// Returns the point of the skin under the belt, `angle` round from the front. The belt rides low
// under a belly.
fn on_belt(angle: f32) -> vec3f {
    let hips = hip_radii();
    return vec3f(hips.y * sin(angle), belt_y() - (0.012 + 0.012 * net_fat()) * cos(angle),
        0.015 * net_fat() + hips.x * cos(angle));
}

// Returns a station of cloth that lies flat against the body, `angle` round from the front. Any
// depth beyond the cloth's own goes inward, and fills the gap behind it.
fn cloth_station(joint: Joint, offset: vec3f, angle: f32, radii: vec2f) -> mq_Station {
    let inward = (cloth_m - radii.x) * vec3f(sin(angle), 0.0, cos(angle));
    return joint_station(joint, offset + inward, radii, vec3f(cos(angle), 0.0, -sin(angle)));
}

fn add_cloth_station(joint: Joint, offset: vec3f, angle: f32, wide: f32) {
    mq_station(cloth_station(joint, offset, angle, vec2f(cloth_m, wide)));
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
        // The strip's top is level, so that no corner comes up through the belt.
        var tucked = cloth_station(pelvis, on_belt(top) * vec3f(0.98, 0.8, 0.98), top, vec2f(0.024, 0.85 * wide));
        tucked.axis = pelvis.turn[1];
        mq_station(tucked);
        mq_station(cloth_station(leg.thigh, on_thigh(angle, 0.34 * long, full + 0.002), mix(angle, top, 0.2) + 0.1,
            vec2f(0.028, wide)));
        mq_station(cloth_station(leg.thigh, on_thigh(angle, 0.74 * long, full - 0.002), angle + 0.1,
            vec2f(0.03, 0.92 * wide)));
        mq_station(cloth_station(leg.thigh, on_thigh(torn, long, 0.9 * full), torn, vec2f(0.02, cloth_m)));
    }
}

fn lay_belt(spine: Spine) {
    tube(material_leather, part_gear, 0.0, false);
    for (var at = -5; at <= 5; at++) {
        add_cross_station(spine.pelvis, on_belt(radians(36.0 * f32(at))) * vec3f(1.04, 1.0, 1.04), vec2f(cloth_m, 0.034));
    }
    // The buckle is a round boss.
    let front = on_belt(0.0);
    tube(material_metal, part_gear, 0.0, false);
    add_station(spine.pelvis, front + vec3f(0.0, 0.0, 0.016), vec2f(0.036 * net_bulk()));
    add_station(spine.pelvis, front + vec3f(0.0, 0.0, 0.026), vec2f(0.026 * net_bulk()));
}

// Returns how far forward, in degrees, a cloth that hangs from the buckle must swing to clear a
// thigh.
fn clearance_deg(thigh_turn: mat3x3f, scale: f32) -> f32 {
    let front = thigh_turn * vec3f(0.0, -0.6 * thigh_m(), thigh_radii().y + 0.02) / scale - on_belt(0.0);
    return max(degrees(atan2(front.z, -front.y)), 0.0);
}

// Lays out two tails of cloth, and a longer one over them. The thigh of `leading` pushes them all.
fn lay_loincloth(spine: Spine, leading: Leg) {
    let push = 0.8 * clearance_deg(leading.thigh.turn, spine.scale);
    let resting = 0.8 * clearance_deg(leading.thigh.rest_turn, spine.scale);
    for (var fold = 0; fold < 3; fold++) {
        let side = array(0.0, -1.0, 1.0)[fold];
        let hinge = child_joint(spine.pelvis, on_belt(0.0), vec3f(push, 0.0, 0.0), vec3f(resting, 0.0, 0.0));
        let out = side * net_bulk();
        let long = leg_length * (0.4 - 0.035 * abs(side));
        let proud = 0.012 - 0.005 * abs(side);
        // Past the knee nothing holds the cloth out, and it falls.
        let fall = proud - cloth_droop(push);
        tube(material_cloth, part_trunk, 0.0, false);
        mq_station(cloth_station(hinge, vec3f(0.032 * out, 0.005, -0.004), 0.25 * side, vec2f(0.028, 0.04 * net_bulk())));
        add_cloth_station(hinge, vec3f(0.034 * out, -0.4 * long, proud), 0.1 * side, 0.042 * net_bulk());
        add_cloth_station(hinge, vec3f(0.04 * out, -0.82 * long, mix(proud, fall, 0.5)), 0.0, 0.044 * net_bulk());
        add_cloth_station(hinge, vec3f(0.066 * out, -long, fall), 0.0, cloth_m);
    }
}
