// The trunk, the neck and the muscles over them.
//
// Welds depend on their order, so a left and a right tube that met would not be mirror images. Each
// pair that meets is therefore one tube that crosses the midline.

const part_trunk = 0u;
const part_neck = 1u;
const part_arm = 2u;
const part_hand = 3u;
const part_leg = 4u;
const part_gear = 5u;

// A section fixed to a bone. Radii are (deep, wide), and wide lies along `side` in the bone's space.
fn section(joint: Joint, offset: vec3f, radii: vec2f, side: vec3f) -> mq_Station {
    var it = tube_station(on_bone(joint, offset), radii * length(joint.turn[1]),
        joint.rest_at + joint.rest_turn * offset);
    it.side = joint.turn * side;
    it.rest_side = joint.rest_turn * side;
    return it;
}

fn flesh(joint: Joint, offset: vec3f, radii: vec2f) {
    mq_station(section(joint, offset, radii, vec3f(1.0, 0.0, 0.0)));
}

// For a tube that runs from side to side, whose radii are (deep, tall).
fn band(joint: Joint, offset: vec3f, radii: vec2f) {
    mq_station(section(joint, offset, radii, vec3f(0.0, 1.0, 0.0)));
}

// A slice of the trunk stays square to its bone. Deep slices are levelled, or a stoop would cross them.
fn slice(joint: Joint, y: f32, z: f32, radii: vec2f) {
    var it = section(joint, vec3f(0.0, y * spine_length, z), radii, vec3f(1.0, 0.0, 0.0));
    it.axis = mix(joint.turn[1], length(joint.turn[1]) * hips_moved[1], 0.6 * saturate(own_fat()));
    mq_station(it);
}

fn hip_radii() -> vec2f {
    return vec2f(0.098 * own_bulk() + 0.04 * own_fat(), 0.075 * (own_hip_breadth() + own_bulk()) + 0.025 * own_fat()
        + 0.008 * femininity);
}

fn chest_radii() -> vec2f {
    return vec2f(0.116 * own_bulk() * chest_depth + 0.012 * own_fat(),
        0.078 * (own_shoulder_breadth() + own_bulk()) + 0.012 * own_fat());
}

fn lay_trunk(spine: Spine) {
    let ribs = chest_radii();
    let waist = own_bulk() * (vec2f(0.093, 0.128) - femininity * vec2f(0.008, 0.016)) + own_fat() * vec2f(0.075, 0.06);
    tube(material_skin, part_trunk, 0.0, false);
    slice(spine.pelvis, -0.08, -0.01 - 0.022 * femininity, vec2f(0.07, 0.07));
    slice(spine.pelvis, -0.02, -0.022 * femininity, hip_radii() * vec2f(0.92 + 0.12 * femininity, 1.0));
    slice(spine.pelvis, 0.07, 0.015 * own_fat(), hip_radii() * (0.98 - femininity * vec2f(0.0, 0.03)));
    slice(spine.waist, 0.02 * femininity, 0.008 + 0.05 * own_fat(), waist);
    slice(spine.waist, 0.08 + 0.01 * femininity, 0.008 + 0.04 * own_fat(),
        mix(waist, ribs, 0.45 - 0.15 * femininity) + 0.01 * own_fat());
    slice(spine.chest, 0.0, 0.002 + 0.015 * own_fat(), ribs * vec2f(1.0, 0.96) + 0.012 * own_fat());
    slice(spine.chest, 0.1, -0.004, ribs * vec2f(0.96, 1.0));
    slice(spine.chest, 0.18, -0.014, ribs * vec2f(0.8, 0.92));
    slice(spine.chest, 0.228, -0.02, ribs * vec2f(0.52, 0.62));
    // It runs out inside the neck, since a flat top would leave a hairline in the welds round it.
    slice(spine.neck, 0.06, 0.0, vec2f(0.012));
}

fn lay_neck(spine: Spine) {
    let girth = 0.053 * own_neck_girth() * head_size * (1.0 + 0.08 * build);
    tube(material_skin, part_neck, 0.024 * spine.scale, false);
    flesh(spine.neck, vec3f(0.0, -0.05, 0.0), vec2f(1.12 * girth));
    flesh(spine.head, head_size * vec3f(0.0, -0.05, -0.024), vec2f(0.93 * girth));
    // The cords from behind the ears to the breastbone, which stop short of each other.
    for (var side = -1.0; side <= 1.0; side += 2.0) {
        tube(material_skin, part_neck, 0.016 * spine.scale, false);
        flesh(sided(spine.head, side), vec3f(0.6 * girth, head_size * vec2f(-0.055, -0.022)),
            vec2f((0.3 - 0.08 * femininity) * girth));
        flesh(sided(spine.chest, side), vec3f(0.024, 0.212 * spine_length,
            0.56 * chest_radii().x - 0.024 - 0.01 * femininity),
            vec2f(0.01));
    }
}
