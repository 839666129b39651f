// Hair as masses: a cap, a knot, a beard and a ruff. The strands are paint.

// Positive on the scalp: high on the forehead, over the ears, and low on the nape.
fn scalp(h: vec3f) -> f32 {
    let edge = mix(-7.0, 0.2, ease(-7.5, 0.0, h.z)) + (4.6 * skull_dome + hairline) * ease(1.0, 7.5, h.z);
    return min(0.6 * (h.y - edge), hair_width - h.x);
}

fn knot_point() -> vec3f {
    let toward = vec3f(0.0, sin(radians(knot_angle)) * 0.95 * skull_dome, -cos(radians(knot_angle)));
    return vec3f(0.0, 0.0, -0.7) + toward * (9.4 + 0.6 * hair_knot);
}

fn hair(h: vec3f) -> f32 {
    var d = smooth_intersection(braincase(h) - hair_depth, -scalp(h), 0.6 + hair_depth);
    if hair_knot > 0.0 {
        d = smooth_union(d, sd_ellipsoid(h - knot_point(), hair_knot * vec3f(1.1, 1.0, 0.9)), 0.5);
    }
    return d;
}

fn beard_mass(j: vec3f) -> f32 {
    let chin = vec3f(0.0, chin_point().yz);
    return sd_round_cone(j, chin + vec3f(0.0, 1.0, -2.6), chin + beard * vec3f(0.0, -1.3, 0.3), 3.2, 1.7);
}

// A collar of feathers, low at the throat and high on the nape, in locks that point outward.
fn ruff_mass(h: vec3f) -> f32 {
    let at = rotate_x(h - vec3f(0.0, -13.0, -2.6), -0.38);
    let ring = 4.6 * neck_girth + 0.7 * ruff;
    let locks = 0.07 * ruff * cos(13.0 * atan2(at.x + 1e-4, at.z) + 0.5 * at.y) * ease(0.5 * ring, 1.3 * ring, length(at.xz));
    return 0.88 * (sd_torus(at, ring, ruff) + locks);
}
