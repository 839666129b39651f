// Builds a bare foot, in `foot_space`: its heel, arch, ball, ankle bones and five toes.

// Returns the middle of a toe's end, and its radius. The big toe is number 0.
fn toe_tip(toe: i32) -> vec4f {
    let tip = array(vec3f(-0.022, 0.169, 0.0145), vec3f(0.0, 0.172, 0.0105), vec3f(0.016, 0.165, 0.01),
        vec3f(0.031, 0.155, 0.0097), vec3f(0.044, 0.141, 0.0093))[toe];
    let girth = mix(1.0, net_bulk(), 0.8);
    return vec4f(girth * vec2f(tip.x, 0.85 * tip.z), tip.y, girth * tip.z);
}

// The toes touch, so that a coarse mesh makes one pad of them.
fn toe_shape(f: vec3f, toe: i32) -> f32 {
    let tip = toe_tip(toe);
    return sd_capsule(f, tip.xyz + vec3f(-0.08 * tip.x, 0.009, -0.04), tip.xyz, tip.w);
}

fn bare_foot(f: vec3f) -> f32 {
    // From afar a cheap rod stands in for the foot.
    let rod = sd_capsule(f, vec3f(0.0, 0.04, -0.01), vec3f(0.01, 0.015, 0.14), 0.055);
    if rod > 0.16 {
        return rod;
    }
    let girth = mix(1.0, net_bulk(), 0.8);
    let ankle_y = ankle_m / net_foot_size();
    let edge = sd_round_cone(f, vec3f(0.002, 0.024, -0.03), vec3f(0.029 * girth, 0.012, 0.104), 0.031, 0.019 * girth);
    let instep = sd_round_cone(f, vec3f(-0.001, ankle_y - 0.014, 0.004), vec3f(-0.016 * girth, 0.016, 0.12), 0.031,
        0.021 * girth);
    let ankle_bones = sd_capsule(f, vec3f(-0.019 * girth, ankle_y + 0.004, 0.004),
        vec3f(0.02 * girth, ankle_y - 0.008, -0.006), 0.015);
    var toes = 1.0;
    for (var toe = 0; toe < 5; toe++) {
        toes = min(toes, toe_shape(f, toe));
    }
    let flesh = smooth_union(smooth_union(smooth_union(edge, instep, 0.024), ankle_bones, 0.008), toes, 0.008);
    return mix(smooth_intersection(flesh, -f.y, 0.006), rod, ease(0.03, 0.16, rod));
}
