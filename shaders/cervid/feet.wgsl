// Builds a foot: a pastern and a hoof, or a paw with toes. In the foot's frame, the origin is the middle of the sole.

fn add_to_foot(leg: Leg, rest: Leg, p: vec3f, radii: vec2f, axis: vec3f) {
    add_station(from_frame(leg.hoof, p), from_frame(rest.hoof, p), radii, axis);
}

// `bone` is the hoof's. The pastern goes with the bones above it.
fn lay_foot(leg: Leg, rest: Leg, is_hind: bool, bone: mq_Bone) {
    start_tube(material_leg, part_leg, 0.004 + 0.02 * paws, true);
    let stout = animal.shank * (1.0 + 0.26 * heft());
    let broad = mix(1.0, hoof_size, 0.6);
    let raised_by = vec3f(0.0, max(1.2 * least_shank - leg.fetlock.y, 0.0), 0.0);
    add_station(leg.fetlock + raised_by, rest.fetlock + raised_by, stocky(stout * vec2f(0.021, 0.018)), vec3f(0.0));
    let coronet = vec3f(0.0, 0.032, -0.006) * vec3f(1.0, mix(broad, 1.0, paws), 1.0);
    let pastern = mix(stout * broad * vec2f(0.019, 0.0175), vec2f(0.02 * animal.shank), paws);
    add_to_foot(leg, rest, coronet, pastern, vec3f(0.0));
    mq_follow(bone, bone);
    if paws < 0.9 {
        lay_hoof(leg, rest, stout);
    }
    if paws > 0.1 {
        lay_paw(leg, rest, is_hind);
    }
}

fn lay_hoof(leg: Leg, rest: Leg, stout: f32) {
    // Each row has a height, a shift forward and two radii. The last narrows sharply, which makes its cap a flat sole.
    var horn = array(vec4f(0.034, -0.005, 0.02, 0.018), vec4f(0.008, 0.007, 0.03, 0.018), vec4f(0.0035, 0.007, 0.024, 0.012));
    let size = hoof_size * ease(1.0, 0.4, paws);
    start_tube(material_hoof, part_leg, 0.0, true);
    for (var index = 0u; index < 3u; index++) {
        let row = horn[index];
        // A single hoof is round.
        let radii = vec2f(row.z, mix(0.9 * row.z, row.w, cloven));
        let p = vec3f(0.0, row.x * select(1.0, mix(1.0, size, 0.6), index == 0u), row.y);
        add_to_foot(leg, rest, p, stout * size * radii, quarter_turn_up(forward_of(leg.hoof)));
    }
}

fn lay_paw(leg: Leg, rest: Leg, is_hind: bool) {
    // Lengths here are in H, and the foot's frame is scaled by the leg's thickness.
    let to_foot = 1.0 / animal.shank;
    let wide = paw_half_width();
    let high = 0.01 + 0.45 * wide;
    let reach = 0.9 * wide + select(0.0, 1.2 * max(wide - 0.05, 0.0), is_hind);
    start_tube(material_leg, part_leg, 0.012, false);
    add_to_foot(leg, rest, to_foot * vec3f(0.0, high, -0.3 * wide), vec2f(high, 0.8 * wide), forward_of(leg.hoof));
    add_to_foot(leg, rest, to_foot * vec3f(0.0, high, 0.45 * reach), vec2f(high, wide), forward_of(leg.hoof));
    for (var toe = -1.5; toe < 2.0; toe += 1.0) {
        let radius = 0.31 * wide;
        let knuckle = vec3f(0.4 * wide * toe, 1.15 * high, 0.75 * reach - 0.25 * wide * abs(toe));
        let pad = vec3f(0.5 * wide * toe, radius, knuckle.z + 0.75 * wide);

        start_tube(material_leg, part_leg, 0.002, false);
        add_to_foot(leg, rest, to_foot * knuckle, vec2f(radius), vec3f(0.0));
        add_to_foot(leg, rest, to_foot * pad, vec2f(radius), vec3f(0.0));
        start_tube(material_hoof, part_leg, 0.0, false);
        add_to_foot(leg, rest, to_foot * (pad + vec3f(0.0, 0.3, 0.6) * radius), vec2f(0.45, 0.3) * radius, vec3f(0.0));
        add_to_foot(leg, rest, to_foot * (pad + vec3f(0.0, -0.65, 1.1 + 16.0 * wide) * radius), vec2f(0.14 * radius), vec3f(0.0));
    }
}
