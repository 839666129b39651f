// Builds the flesh of the legs: a blade of muscle above, tendon and bone below, and a wedge of a
// hoof.

// Each row is a share of the way between two joints, a shift forward, and the two radii. Sections
// stay square to that line, so they cannot cross however the leg folds.
fn leg_row(index: u32) -> vec4f {
    var rows = array(
        // The shoulder runs from the blade's top, past the point of the shoulder, to under the
        // elbow.
        vec4f(0.0, 0.0, 0.025, 0.02), vec4f(0.3, 0.012, 0.09, 0.05), vec4f(0.63, 0.012, 0.115, 0.058),
        vec4f(0.95, -0.008, 0.085, 0.046), vec4f(1.25, 0.0, 0.025, 0.02),
        // These rows are the forearm.
        vec4f(-0.2, 0.0, 0.03, 0.025), vec4f(0.16, 0.0, 0.072, 0.043), vec4f(0.48, 0.005, 0.055, 0.035),
        vec4f(0.84, 0.0, 0.028, 0.022), vec4f(0.99, 0.0, 0.025, 0.022),
        // These are the knee, the cannon and the fetlock.
        vec4f(0.0, 0.002, 0.029, 0.026), vec4f(0.26, 0.0, 0.021, 0.017), vec4f(0.72, 0.0, 0.019, 0.0155),
        vec4f(0.98, -0.002, 0.024, 0.02),
        // The ham runs from hip to hock. Its rear edge carries on from the buttock.
        vec4f(0.0, -0.01, 0.03, 0.025), vec4f(0.2, -0.005, 0.135, 0.072), vec4f(0.44, 0.03, 0.148, 0.07),
        vec4f(0.68, 0.022, 0.084, 0.044), vec4f(0.87, 0.002, 0.047, 0.026), vec4f(1.0, -0.004, 0.036, 0.023),
        // These are the point of the hock, the hock, the cannon and the fetlock.
        vec4f(-0.11, -0.024, 0.02, 0.014), vec4f(0.03, -0.007, 0.036, 0.025), vec4f(0.28, -0.002, 0.025, 0.018),
        vec4f(0.75, 0.0, 0.021, 0.016), vec4f(0.98, -0.002, 0.024, 0.02),
    );
    return rows[index];
}

// Returns the two joints that a piece of a leg runs between. Pieces 0 to 2 are fore, and 3 and 4
// hind.
fn piece_ends(leg: Leg, piece: u32) -> mat2x3f {
    if piece == 0u {
        return mat2x3f(leg.girdle, leg.top);
    }
    if piece == 1u {
        return mat2x3f(leg.top, leg.knee);
    }
    if piece == 3u {
        return mat2x3f(leg.girdle, leg.knee);
    }
    return mat2x3f(leg.knee, leg.fetlock);
}

fn piece_point(ends: mat2x3f, row: vec4f, out: f32) -> vec3f {
    let ahead = quarter_turn_up(normalize(ends[1] - ends[0]));
    return mix(ends[0], ends[1], row.x) + row.y * ahead + vec3f(out * sign(ends[0].x), 0.0, 0.0);
}

// `top` and `hoof` are the first and the last of its bones.
fn lay_leg(leg: Leg, rest: Leg, is_hind: bool, top: mq_Bone, hoof: mq_Bone) {
    mq_follow(top, hoof);
    var first_rows = array(0u, 5u, 10u, 14u, 20u, 25u);
    var blends = array(0.045, 0.035, 0.004, 0.05, 0.008);
    for (var piece = select(0u, 3u, is_hind); piece < select(3u, 5u, is_hind); piece++) {
        let is_muscle = piece % 3u == 0u;
        let material = select(material_leg, material_body, is_muscle);
        start_tube(material, select(part_leg, part_muscle, piece == 0u), blends[piece], piece == 2u || piece == 4u);
        let ends = piece_ends(leg, piece);
        let axis = normalize(ends[1] - ends[0]);
        for (var index = first_rows[piece]; index < first_rows[piece + 1u]; index++) {
            let row = leg_row(index);
            // The thick rows are muscle and follow the body; the thin ones are bone.
            let flesh = ease(0.04, 0.12, row.z);
            let brawn = vec2f(sqrt(animal.torso) * animal.torso, animal.width * (0.85 + 0.15 * muscle));
            // Weight goes most to the shoulder and the forearm, and least to the ham.
            let load = mix(0.26, select(0.36, 0.03, is_hind), ease(0.025, select(0.06, 0.13, is_hind), row.z));
            let radii = row.zw * mix(vec2f(leg_thickness * (1.0 + 0.1 * animal.bull)), min(brawn, vec2f(1.15, 2.0)), flesh)
                * (1.0 + load * heft());
            let out = flesh * animal.width * (0.016 + 0.014 * muscle);
            var position = piece_point(ends, row, out);
            // Flesh that meets the ground is pushed up.
            position.y = max(position.y, radii.x * abs(axis.z) + 0.25 * blends[piece] + 0.006);
            add_station(position, piece_point(piece_ends(rest, piece), row, out), radii, axis);
        }
    }

    start_tube(material_leg, part_leg, 0.004, true);
    let stout = leg_thickness * (1.0 + 0.26 * heft());
    let coronet = vec3f(0.0, 0.032, -0.006);
    for (var end = 0u; end < 2u; end++) {
        let at = f32(end);
        let radii = stout * mix(vec2f(0.021, 0.018), vec2f(0.019, 0.0175), at);
        add_station(mix(leg.fetlock, from_frame(leg.hoof, coronet), at), mix(rest.fetlock, from_frame(rest.hoof, coronet), at), radii, vec3f(0.0));
    }
    // Each row of the hoof has a height, a shift forward and two radii. The last narrows sharply,
    // which makes its cap a flat sole.
    var horn = array(vec4f(0.034, -0.005, 0.02, 0.018), vec4f(0.008, 0.007, 0.03, 0.018), vec4f(0.0035, 0.007, 0.024, 0.012));
    mq_follow(hoof, hoof);
    start_tube(material_hoof, part_leg, 0.0, true);
    for (var index = 0u; index < 3u; index++) {
        let p = vec3f(0.0, horn[index].xy);
        add_station(from_frame(leg.hoof, p), from_frame(rest.hoof, p), stout * horn[index].zw, quarter_turn_up(forward_of(leg.hoof)));
    }
}
