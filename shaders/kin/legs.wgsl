// Builds both legs as one tube that arches through the pelvis, and places the feet, which need a
// flat sole and so are part of `shape`.

// Radii are (wide, deep) here. The stations take z as their side, which the arch never follows.
fn add_leg_station(joint: Joint, offset: vec3f, radii: vec2f) {
    mq_station(joint_station(joint, offset, radii, vec3f(0.0, 0.0, 1.0)));
}

fn thigh_radii() -> vec2f {
    return mix(limb_girth(), net_bulk(), 0.3) * vec2f(0.08, 0.088) + 0.008 * net_fat() + 0.016 * femininity;
}

// Returns a leg's sections, from the hip down.
fn leg_profile(leg: Leg) -> array<Section, 9> {
    let thigh = thigh_m();
    let shin = shin_m();
    let girth = limb_girth();
    let bone = mix(1.0, net_bulk(), 0.9);
    return array(
        Section(leg.thigh, vec3f(-0.012, 0.0, 0.0), 0.88 * thigh_radii()),
        Section(leg.thigh, vec3f(0.003, -0.28 * thigh, 0.006), thigh_radii()),
        Section(leg.thigh, vec3f(0.002, -0.66 * thigh, 0.008), girth * vec2f(0.068, 0.074) + 0.011 * femininity),
        Section(leg.thigh, vec3f(-0.002, -0.94 * thigh, 0.005), bone * vec2f(0.053, 0.057)),
        Section(leg.shin, vec3f(0.0, -0.11 * shin, -0.002), bone * vec2f(0.049, 0.052)),
        Section(leg.shin, vec3f(0.002, -0.33 * shin, -0.014),
            mix(girth, bone, 0.35) * vec2f(0.055, 0.061) + 0.004 * femininity),
        Section(leg.shin, vec3f(0.0, -0.64 * shin, -0.006), bone * vec2f(0.04, 0.044)),
        Section(leg.shin, vec3f(0.0, -0.88 * shin, -0.002), bone * vec2f(0.031, 0.035)),
        Section(leg.shin, vec3f(0.0, -shin, 0.0), vec2f(0.029 * mix(bone, net_foot_size(), 0.5))));
}

fn lay_legs(spine: Spine, right: Leg, left: Leg) {
    let profiles = array(leg_profile(right), leg_profile(left));
    tube(material_skin, part_leg, 0.022 * spine.scale, false);
    for (var at = -9; at <= 9; at++) {
        if at == 0 {
            add_leg_station(spine.pelvis, vec3f(0.0, 0.055, 0.0), vec2f(0.05));
        } else {
            let swell = profiles[i32(at > 0)][abs(at) - 1];
            add_leg_station(swell.joint, swell.offset, swell.radii);
        }
    }
}

// What `shape` needs of a leg: the ankle, the foot's axes, and the kneecap.
struct Foot { ankle: vec3f, turn: mat3x3f, knee: vec3f }

fn foot_of(leg: Leg, scale: f32) -> Foot {
    return Foot(leg.foot.at, leg.foot.turn * (1.0 / (scale * scale)),
        on_bone(leg.shin, vec3f(0.0, 0.008, 0.03 * mix(1.0, net_bulk(), 0.9))));
}

// Foot space starts on the ground under the ankle, with x outward and z toward the toes. It is in
// model metres, at a `foot_size` of 1.
fn foot_space(p: vec3f, foot: Foot) -> vec3f {
    return ((p - foot.ankle) * foot.turn + vec3f(0.0, ankle_m, 0.0)) / net_foot_size();
}

fn foot_shape(p: vec3f, foot: Foot, scale: f32) -> f32 {
    return min(scale * net_foot_size() * bare_foot(foot_space(p, foot)), distance(p, foot.knee) - 0.024 * scale);
}
