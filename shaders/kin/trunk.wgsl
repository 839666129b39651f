// The trunk, the neck and the muscles over them.
//
// Welds depend on their order, so a left and a right tube that met would not be mirror images. Each
// pair of muscles is therefore one tube that crosses the midline.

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
    it.axis = mix(joint.turn[1], vec3f(0.0, length(joint.turn[1]), 0.0), 0.6 * saturate(fat));
    mq_station(it);
}

fn hip_radii() -> vec2f {
    return vec2f(0.098 * bulk + 0.04 * fat, 0.075 * (hip_breadth + bulk) + 0.025 * fat);
}

fn chest_radii() -> vec2f {
    return vec2f(0.116 * bulk * chest_depth + 0.012 * fat, 0.078 * (shoulder_breadth + bulk) + 0.012 * fat);
}

fn lay_trunk(spine: Spine) {
    let ribs = chest_radii();
    let waist = bulk * vec2f(0.093, 0.128) + fat * vec2f(0.075, 0.06);
    tube(material_skin, part_trunk, 0.0, false);
    slice(spine.pelvis, -0.06, 0.0, vec2f(0.06, 0.06));
    slice(spine.pelvis, 0.0, 0.0, hip_radii() * vec2f(0.9, 0.95));
    slice(spine.pelvis, 0.07, 0.015 * fat, hip_radii());
    slice(spine.waist, 0.0, 0.008 + 0.05 * fat, waist);
    slice(spine.waist, 0.08, 0.008 + 0.04 * fat, mix(waist, ribs, 0.45) + 0.01 * fat);
    slice(spine.chest, 0.0, 0.002 + 0.015 * fat, ribs * vec2f(1.0, 0.96) + 0.012 * fat);
    slice(spine.chest, 0.1, -0.004, ribs * vec2f(0.96, 1.0));
    slice(spine.chest, 0.18, -0.014, ribs * vec2f(0.76, 0.98));
    slice(spine.chest, 0.225, -0.022, ribs * vec2f(0.5, 0.72));
    slice(spine.chest, 0.245, -0.025, vec2f(0.04, 0.06));
}

fn lay_neck(spine: Spine) {
    let girth = 0.053 * neck_girth * head_size;
    tube(material_skin, part_neck, 0.018 * spine.scale, false);
    flesh(spine.neck, vec3f(0.0, -0.05, 0.0), vec2f(1.15 * girth));
    flesh(spine.neck, vec3f(0.0, 0.04 * neck_length, 0.002), vec2f(1.02 * girth, girth));
    flesh(spine.head, head_size * vec3f(0.0, -0.05, -0.022), vec2f(0.95 * girth));
    tube(material_skin, part_neck, 0.012 * spine.scale, false);
    for (var at = -3; at <= 3; at++) {
        let side = select(1.0, -1.0, at < 0);
        if abs(at) == 3 {
            flesh(sided(spine.head, side), vec3f(0.75 * girth, -0.055 * head_size, -0.022 * head_size),
                vec2f(0.012));
        } else {
            let cord = array(vec4f(0.0, -0.045, 0.85, 0.008), vec4f(0.3, -0.015, 0.85, 0.009),
                vec4f(0.62, 0.045, 0.5, 0.014))[abs(at)];
            band(sided(spine.neck, side), vec3f(cord.x * girth, cord.y * neck_length, cord.z * girth),
                vec2f(cord.w));
        }
    }
}
