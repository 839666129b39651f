// Builds the trunk and the neck, and defines the ways to add a station to a tube.
//
// Welds depend on their order, so a left and a right tube that met would not be mirror images. Each
// pair that meets is therefore one tube that crosses the midline.

// The painter and the wardrobe tell the tubes apart by these numbers.
const part_trunk = 0u;
const part_neck = 1u;
const part_arm = 2u;
const part_hand = 3u;
const part_leg = 4u;
const part_gear = 5u;

// Returns a station that is fixed to a joint. Radii are (deep, wide), and wide lies along `side` in
// the joint's space.
fn joint_station(joint: Joint, offset: vec3f, radii: vec2f, side: vec3f) -> mq_Station {
    var it = tube_station(on_bone(joint, offset), radii * length(joint.turn[1]),
        joint.rest_at + joint.rest_turn * offset);
    it.side = joint.turn * side;
    it.rest_side = joint.rest_turn * side;
    return it;
}

// Adds a station to a tube that runs along a bone.
fn add_station(joint: Joint, offset: vec3f, radii: vec2f) {
    mq_station(joint_station(joint, offset, radii, vec3f(1.0, 0.0, 0.0)));
}

// Adds a station to a tube that runs from side to side. Its radii are (deep, tall).
fn add_cross_station(joint: Joint, offset: vec3f, radii: vec2f) {
    mq_station(joint_station(joint, offset, radii, vec3f(0.0, 1.0, 0.0)));
}

// Adds a station to the trunk, square to its bone. Deep ones are partly levelled, or a stoop would
// make them cross.
fn add_trunk_station(joint: Joint, y: f32, z: f32, radii: vec2f) {
    var it = joint_station(joint, vec3f(0.0, y * spine_length, z), radii, vec3f(1.0, 0.0, 0.0));
    it.axis = mix(joint.turn[1], length(joint.turn[1]) * hips_moved[1], 0.6 * saturate(net_fat()));
    mq_station(it);
}

fn hip_radii() -> vec2f {
    return vec2f(0.098 * net_bulk() + 0.04 * net_fat(), 0.075 * (net_hip_breadth() + net_bulk()) + 0.025 * net_fat()
        + 0.008 * femininity);
}

fn chest_radii() -> vec2f {
    return vec2f(0.116 * net_bulk() * chest_depth + 0.012 * net_fat(),
        0.078 * (net_shoulder_breadth() + net_bulk()) + 0.012 * net_fat());
}

fn lay_trunk(spine: Spine) {
    let ribs = chest_radii();
    let waist = net_bulk() * (vec2f(0.093, 0.128) - femininity * vec2f(0.008, 0.016)) + net_fat() * vec2f(0.075, 0.06);
    tube(material_skin, part_trunk, 0.0, false);
    add_trunk_station(spine.pelvis, -0.08, -0.01 - 0.022 * femininity, vec2f(0.07, 0.07));
    add_trunk_station(spine.pelvis, -0.02, -0.022 * femininity, hip_radii() * vec2f(0.92 + 0.12 * femininity, 1.0));
    add_trunk_station(spine.pelvis, 0.07, 0.015 * net_fat(), hip_radii() * (0.98 - femininity * vec2f(0.0, 0.03)));
    add_trunk_station(spine.waist, 0.02 * femininity, 0.008 + 0.05 * net_fat(), waist);
    add_trunk_station(spine.waist, 0.08 + 0.01 * femininity, 0.008 + 0.04 * net_fat(),
        mix(waist, ribs, 0.45 - 0.15 * femininity) + 0.01 * net_fat());
    add_trunk_station(spine.chest, 0.0, 0.002 + 0.015 * net_fat(), ribs * vec2f(1.0, 0.96) + 0.012 * net_fat());
    add_trunk_station(spine.chest, 0.1, -0.004, ribs * vec2f(0.96, 1.0));
    add_trunk_station(spine.chest, 0.18, -0.014, ribs * vec2f(0.8, 0.92));
    add_trunk_station(spine.chest, 0.228, -0.02, ribs * vec2f(0.52, 0.62));
    // The trunk runs out inside the neck, since a flat top would leave a fine line in the welds
    // round it.
    add_trunk_station(spine.neck, 0.06, 0.0, vec2f(0.012));
}

fn lay_neck(spine: Spine) {
    let girth = 0.053 * net_neck_girth() * head_size * (1.0 + 0.08 * build);
    tube(material_skin, part_neck, 0.024 * spine.scale, false);
    add_station(spine.neck, vec3f(0.0, -0.05, 0.0), vec2f(1.12 * girth));
    add_station(spine.head, head_size * vec3f(0.0, -0.05, -0.024), vec2f(0.93 * girth));
    // Two cords run from behind the ears to the breastbone, and stop short of each other.
    for (var side = -1.0; side <= 1.0; side += 2.0) {
        tube(material_skin, part_neck, 0.016 * spine.scale, false);
        add_station(mirrored(spine.head, side), vec3f(0.6 * girth, head_size * vec2f(-0.055, -0.022)),
            vec2f((0.3 - 0.08 * femininity) * girth));
        add_station(mirrored(spine.chest, side), vec3f(0.024, 0.212 * spine_length,
            0.56 * chest_radii().x - 0.024 - 0.01 * femininity),
            vec2f(0.01));
    }
}
