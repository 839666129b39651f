// Builds a hood: a shell round the head, open in front, that runs down into a layer on the
// shoulders.

fn head_space(p: vec3f) -> vec3f {
    return anchor_space(p, mq_rig.head) / mq_rig.head.size;
}

// Returns a distance that is positive in front of the hood's opening.
fn past_opening(h: vec3f) -> f32 {
    return 0.93 * (h.z - 0.025 - 0.05 * drawn - 0.36 * h.y - 0.25 * max(0.05 - abs(h.x), 0.0) * ease(0.0, 0.05, h.y));
}

fn past_hem(p: vec3f) -> f32 {
    let n = anchor_space(p, mq_rig.Neck);
    return (length(n * vec3f(0.78, 1.0, 0.85)) - cape * mq_rig.chest.size) / mq_rig.scale;
}

fn shape(p: vec3f) -> f32 {
    let h = head_space(p);
    let round = sd_ellipsoid(h - vec3f(0.0, -0.02, -0.004), vec3f(0.112, 0.148, 0.13));
    let point = sd_round_cone(h, vec3f(0.0, 0.04, -0.05), vec3f(0.0, 0.05 - 0.6 * peak, -0.11 - peak), 0.07, 0.012);
    let folds = 0.003 * sin(75.0 * (h.y + 0.8 * h.z)) * ease(0.06, -0.06, h.y);
    let shell = smooth_cut(smooth_union(round, point, 0.02) + folds, round + 0.02, 0.004);
    let hood = mq_rig.head.size * smooth_intersection(shell, past_opening(h), 0.008);
    let n = anchor_space(p, mq_rig.Neck);
    let pleats = 0.002 * sin(13.0 * atan2(n.x, n.z + 1e-5)) * ease(0.08, 0.2, length(n.xz));
    return smooth_union(hood, layer(0.029 + pleats, max(past_hem(p), past_collar(p, 0.0)), min(to_trunk(), to_arms())), 0.02);
}

fn paint(hit: mq_Hit) -> mq_Surface {
    let h = head_space(hit.position);
    let is_cape = length(h * vec3f(1.0, 0.75, 0.8)) > 0.135 && h.y < -0.05;
    let is_trim = select(past_opening(h) > -0.014, past_hem(hit.position) > -0.016, is_cape);
    return finished(cloth(select(cloth_color, trim_color, is_trim), u32(is_trim)), select(h, mq_host.rest, is_cape), hit);
}
