// Sleeves and mittens. He rests his hands on his paunch, so the joints are placed from the robe's
// radii, and no girth swallows an arm.

fn elbow_point() -> vec3f {
    let clear = max(max(belly + 0.045, shoulder + 0.11), mitten_reach + 0.01);
    return vec3f(clear, 0.55, stoop() - 0.025);
}

fn hand_point() -> vec3f {
    let orbit = belly + 0.055;
    let forward = sqrt(max(orbit * orbit - mitten_reach * mitten_reach, 0.02));
    return vec3f(mitten_reach, 0.44, forward);
}

fn forearm_direction() -> vec3f {
    return normalize(hand_point() - elbow_point());
}

// How far `p` lies beyond the sleeve's opening.
fn past_cuff(p: vec3f) -> f32 {
    return dot(mirror_x(p) - hand_point(), forearm_direction()) + 0.05;
}

// The point, as the upper arm and as the forearm have it.
fn one_sleeve(by_upper: vec3f, m: vec3f) -> f32 {
    let upper = sd_capsule(by_upper, gnome_shoulder(), elbow_point(), 0.076);
    let bell = sd_round_cone(m, elbow_point(), hand_point(), 0.074, 0.084);
    let past = dot(m - hand_point(), forearm_direction()) + 0.05;
    // The cloth bunches at the elbow, and lies smooth again at the cuff.
    let bunch = saturate(1.3 - 8.0 * distance(m, elbow_point()));
    let creases = 0.009 * bunch * (groove(12.0 * past - 11.0 * m.y) - 0.4);
    return min(upper, smooth_intersection(bell, past, 0.015)) + creases;
}

fn sleeve_part(p: vec3f) -> f32 {
    let limbs = gnome_carriers().limbs;
    var nearest = one_sleeve(as_his_left_stands(limbs[1].upper, p), as_his_left_stands(limbs[1].fore, p));
    if gnome_is_posed() {
        nearest = min(nearest, one_sleeve(gnome_at(limbs[0].upper, p), gnome_at(limbs[0].fore, p)));
    }
    return nearest;
}

// The two mittens are never near each other, so only the nearer is looked at.
fn mitten_part(p: vec3f) -> f32 {
    let limbs = gnome_carriers().limbs;
    let left = as_his_left_stands(limbs[1].fore, p) - hand_point();
    let right = gnome_at(limbs[0].fore, p) - hand_point();
    let m = select(left, right, gnome_is_posed() && dot(right, right) < dot(left, left));
    let along = forearm_direction();
    // The fingers curl in toward the buckle.
    let fingers = 0.035 * along + vec3f(-0.032, -0.01, 0.0);
    let palm = sd_round_cone(m, -0.07 * along, fingers, 0.052, 0.046);
    let thumb = sd_capsule(m, -0.03 * along, vec3f(-0.042, 0.052, 0.016), 0.022);
    return smooth_union(palm, thumb, 0.012);
}
