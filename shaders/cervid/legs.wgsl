// Builds the flesh of the legs: a blade of muscle above, and tendon and bone below.

// Each row is a share of the way between two joints, a shift forward, and the two radii. Sections
// stay square to that line, so they cannot cross however the leg folds.
fn leg_row(index: u32) -> vec4f {
    var rows = array(
        // The shoulder runs from the blade's top, past the point of the shoulder, to under the
        // elbow.
        vec4f(-0.05, 0.0, 0.03, 0.02), vec4f(0.28, 0.004, 0.095, 0.058), vec4f(0.66, 0.008, 0.135, 0.074),
        vec4f(1.0, -0.018, 0.1, 0.06), vec4f(1.3, -0.005, 0.03, 0.02),
        // These rows are the forearm.
        vec4f(-0.2, 0.0, 0.03, 0.025), vec4f(0.16, 0.002, 0.08, 0.05), vec4f(0.46, 0.008, 0.061, 0.04),
        vec4f(0.84, 0.0, 0.03, 0.023), vec4f(0.99, 0.0, 0.025, 0.022),
        // These are the knee, the cannon and the fetlock.
        vec4f(0.0, 0.002, 0.0275, 0.0245), vec4f(0.26, 0.0, 0.021, 0.017), vec4f(0.72, 0.0, 0.019, 0.0155),
        vec4f(0.98, -0.002, 0.024, 0.02),
        // The ham runs from hip to hock. Its rear edge carries on from the buttock.
        vec4f(0.0, -0.01, 0.03, 0.025), vec4f(0.2, -0.002, 0.142, 0.084), vec4f(0.46, 0.042, 0.165, 0.088),
        vec4f(0.69, 0.03, 0.094, 0.052), vec4f(0.87, 0.003, 0.05, 0.028), vec4f(1.0, -0.004, 0.036, 0.023),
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

// Thickens the thinnest parts of a leg, which makes a column of it.
fn stocky(radii: vec2f) -> vec2f {
    return sqrt(radii * radii + least_shank * least_shank * vec2f(1.0, 0.85));
}

// `top` and `hoof` are the first and the last of its bones.
fn lay_leg(leg: Leg, rest: Leg, is_hind: bool, top: mq_Bone, hoof: mq_Bone) {
    mq_follow(top, hoof);
    var first_rows = array(0u, 5u, 10u, 14u, 20u, 25u);
    var blends = array(0.03, 0.03, 0.004, 0.032, 0.008);
    for (var piece = select(0u, 3u, is_hind); piece < select(3u, 5u, is_hind); piece++) {
        let is_muscle = piece % 3u == 0u;
        let material = select(material_leg, material_body, is_muscle);
        start_tube(material, select(part_leg, part_muscle, piece == 0u), blends[piece] + 0.15 * least_shank, piece == 2u || piece == 4u);
        let ends = piece_ends(leg, piece);
        let axis = normalize(ends[1] - ends[0]);
        var reached = -1e3;
        for (var index = first_rows[piece]; index < first_rows[piece + 1u]; index++) {
            var row = leg_row(index);
            // Fur hides the knobs of the knee and the hock, and a leg that ends in a paw is slender above them and has no step at the wrist.
            let slim = 0.14 * shagginess * f32(index == 10u || index == 21u) + 0.22 * paws * f32(index == 6u || index == 7u || index == 16u || index == 17u)
                + paws * (0.2 * f32(index == 9u || index == 10u) + 0.1 * f32(index == 8u) - 0.14 * f32(index == 11u || index == 12u))
                + 0.07 * (1.0 - maleness()) * f32(index == 15u || index == 16u);
            row = vec4f(row.xy, row.zw * (1.0 - slim));
            // The thick rows are muscle and follow the body; the thin ones are bone.
            let flesh = ease(0.04, 0.12, row.z);
            let brawn = vec2f(sqrt(animal.torso) * animal.torso, animal.width * (0.85 + 0.15 * muscle));
            // Weight goes most to the shoulder and the forearm, and least to the ham.
            let load = mix(0.26, select(0.36, 0.03, is_hind), ease(0.025, select(0.06, 0.13, is_hind), row.z));
            let radii = stocky(row.zw * mix(vec2f(animal.shank * (1.0 + 0.1 * animal.bull)), min(brawn, vec2f(1.15, 2.0)), flesh)
                * (1.0 + load * heft()));
            let out = flesh * animal.width * (0.018 + 0.02 * muscle * (1.0 - 0.7 * shagginess));
            var position = piece_point(ends, row, out);
            // Flesh that meets the ground is pushed up.
            position.y = max(position.y, max(radii.x * abs(axis.z), 1.1 * least_shank) + 0.25 * blends[piece] + 0.006);
            // On a short bone, that could push a section past the next, which would turn the tube inside out.
            position += axis * max(reached + 0.005 - dot(position, axis), 0.0);
            reached = dot(position, axis);
            add_station(position, piece_point(piece_ends(rest, piece), row, out), radii, axis);
        }
    }
    lay_foot(leg, rest, is_hind, hoof);
}
