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

fn cowl(p: vec3f) -> f32 {
    let h = head_space(p);
    let round = sd_ellipsoid(h - vec3f(0.0, -0.02, -0.004), vec3f(0.112, 0.148, 0.13));
    let point = sd_round_cone(h, vec3f(0.0, 0.04, -0.05), vec3f(0.0, 0.05 - 0.6 * peak, -0.11 - peak), 0.07, 0.012);
    let folds = 0.004 * sin(75.0 * (h.y + 0.8 * h.z - 3.0 * h.x * h.x)) * ease(0.11, -0.04, h.y);
    // The cloth bulges over ears that would come through it.
    let over_ears = max(mq_host.shape_distance / mq_rig.head.size - 0.008, max(round - 0.016, abs(h.y + 0.005) - 0.05));
    let shell = smooth_cut(smooth_union(smooth_union(round, point, 0.02) + folds, over_ears, 0.012), round + 0.02, 0.004);
    return mq_rig.head.size * smooth_intersection(shell, past_opening(h), 0.008);
}

fn shoulder_cape(p: vec3f) -> f32 {
    let n = anchor_space(p, mq_rig.Neck);
    let pleats = 0.004 * sin(13.0 * atan2(n.x, n.z + 1e-5)) * ease(0.08, 0.2, length(n.xz));
    let on_skin = layer(0.029, -1.0, min(to_trunk(), to_arms())) / mq_rig.scale;
    let spanning = smooth_union(on_skin, round_trunk(p, 0.1) / mq_rig.scale - 0.03, 0.03) - pleats;
    return mq_rig.scale * smooth_intersection(spanning, max(past_hem(p), past_collar(p, 0.0)), 0.004);
}

fn shape(p: vec3f) -> f32 {
    return smooth_union(cowl(p), shoulder_cape(p), 0.02);
}

fn paint(hit: mq_Hit) -> mq_Surface {
    let h = head_space(hit.position);
    let is_cape = shoulder_cape(hit.position) < cowl(hit.position);
    let is_trim = select(past_opening(h) > -0.014, past_hem(hit.position) > -0.016, is_cape);
    return finished(cloth(select(cloth_color, trim_color, is_trim), u32(is_trim)), select(h, cloth_space(), is_cape), hit);
}
