// Builds the sleeves and the mittens. He rests his hands on his paunch, so the joints are placed
// from the robe's radii, and no girth swallows an arm.

fn elbow_point() -> vec3f {
    let clear = max(max(belly + 0.06, shoulder + 0.12) + 0.7 * armour_depth, mitten_reach + 0.01);
    return vec3f(clear, 0.55, stoop() - 0.025);
}

fn hand_point() -> vec3f {
    let orbit = belly + 0.062 + armour_depth;
    let forward = sqrt(max(orbit * orbit - mitten_reach * mitten_reach, 0.02));
    return vec3f(mitten_reach, 0.44, forward);
}

fn forearm_direction() -> vec3f {
    return normalize(hand_point() - elbow_point());
}

// A haft passes through this point, which is given from `hand_point`.
const haft_in_hand = vec3f(-0.012, 0.0, 0.0);

fn haft_direction() -> vec3f {
    return aimed_axes(forearm_direction(), vec3f(0.0, 1.0, 0.0))[0];
}

// Returns how far `p` lies beyond the sleeve's opening.
fn past_cuff(p: vec3f) -> f32 {
    return dot(mirror_x(p) - hand_point(), forearm_direction()) + 0.05;
}

// Returns the distance to one sleeve. `by_upper` and `m` are the same point, taken back to the rest
// pose with the upper arm and with the forearm.
fn one_sleeve(by_upper: vec3f, m: vec3f) -> f32 {
    let upper = sd_round_cone(by_upper, shoulder_point() + vec3f(-0.012, 0.012, 0.0), elbow_point(), 0.08, 0.075);
    let bell = sd_round_cone(m, elbow_point(), hand_point(), 0.074, 0.084);
    let past = dot(m - hand_point(), forearm_direction()) + 0.05;
    // The cloth bunches at the elbow, and lies smooth again at the cuff.
    let bunch = saturate(1.3 - 8.0 * distance(m, elbow_point()));
    let creases = 0.009 * bunch * (groove(12.0 * past - 11.0 * m.y) - 0.4);
    return min(upper, smooth_intersection(bell, past, 0.015)) + creases;
}

// In the rest pose one mirrored sleeve serves for both, which halves the work.
fn sleeve_part(p: vec3f) -> f32 {
    let limbs = rest_transforms().limbs;
    var nearest = one_sleeve(to_left_rest_pose(limbs[1].upper, p), to_left_rest_pose(limbs[1].fore, p));
    if is_posed() {
        nearest = min(nearest, one_sleeve(from_frame(limbs[0].upper, p), from_frame(limbs[0].fore, p)));
    }
    return nearest;
}

// The two mittens are never near each other, so only the nearer one is measured.
fn mitten_part(p: vec3f) -> f32 {
    let limbs = rest_transforms().limbs;
    let left = to_left_rest_pose(limbs[1].hand, p) - hand_point();
    let right = from_frame(limbs[0].hand, p) - hand_point();
    let is_right = is_posed() && dot(right, right) < dot(left, left);
    let m = select(left, right, is_right);
    let grip = select(left_grip, right_grip, is_right);
    let along = forearm_direction();
    // Open fingers curl in toward the buckle. Closed ones make a roll round the haft, with the thumb over its top.
    let haft = haft_direction();
    let fingers = mix(0.035 * along + vec3f(-0.032, -0.01, 0.0), haft_in_hand - 0.022 * haft + 0.006 * along, grip);
    let knuckles = mix(fingers, haft_in_hand + 0.014 * haft + 0.006 * along, grip);
    let palm = sd_round_cone(m, -0.07 * along, mix(fingers, knuckles, 0.5), 0.052, 0.046);
    let thumb_tip = mix(vec3f(-0.042, 0.052, 0.016), haft_in_hand + 0.05 * haft + 0.012 * along - 0.036 * cross(haft, along), grip);
    let thumb = sd_capsule(m, -0.03 * along + 0.025 * grip * haft, thumb_tip, 0.022);
    var hand = palm;
    if left_grip + right_grip > 0.0 {
        hand = min(palm, sd_capsule(m, fingers, knuckles, 0.046 + 0.004 * grip));
    }
    return smooth_union(hand, thumb, 0.012);
}
