// Builds the hair as masses: a cap, a knot, a beard and a ruff. The strands are only paint.

// Returns a value that is positive on the scalp, whose edge runs high on the forehead, over the
// ears, and low on the nape.
fn scalp(h: vec3f) -> f32 {
    let temples = 1.3 * ease(0.5, 4.5, h.x) * ease(4.0, 6.5, h.z);
    let sideburn = (0.6 + 2.0 * saturate(2.0 * net_beard())) * ease(2.2, 0.0, abs(h.z - 2.0));
    let edge = mix(-7.0, 0.2, ease(-7.5, 0.0, h.z)) + (4.9 * skull_dome + hairline) * ease(2.0, 7.0, h.z)
        + temples - sideburn;
    // A crest narrows to a point on the nape.
    let crest = hair_width - 0.5 * max(-1.0 - h.y, 0.0) * ease(8.0, 4.0, hair_width);
    return min(0.45 * (h.y - edge), crest - h.x);
}

fn knot_point() -> vec3f {
    let toward = vec3f(0.0, sin(radians(knot_angle)) * 0.95 * skull_dome, -cos(radians(knot_angle)));
    return vec3f(0.0, 0.0, -0.7) + toward * (9.4 + 0.6 * hair_knot);
}

fn hair(h: vec3f) -> f32 {
    // The hair is short at the sides, and in a few broad locks on top, or it would look like a
    // helmet.
    let locks = 0.1 * (cos(1.9 * h.x + 0.25 * h.z) - 1.0) * ease(8.0, 3.0, h.x);
    let depth = select(1.0, 0.2, hair_fall > 0.0) * hair_depth * mix(0.55, 1.0 + locks, ease(0.0, 6.0, h.y));
    var d = smooth_intersection(0.85 * (braincase(h) - depth), -scalp(h), 0.3 + 0.6 * hair_depth);
    if hair_knot > 0.0 {
        d = smooth_union(d, sd_ellipsoid(h - knot_point(), hair_knot * vec3f(1.1, 1.0, 0.9)), 0.5);
    }
    return d;
}

fn beard_mass(j: vec3f) -> f32 {
    let chin = vec3f(0.0, chin_point().yz);
    return sd_round_cone(j, chin + vec3f(0.0, 1.0, -2.6), chin + net_beard() * vec3f(0.0, -1.3, 0.3), 3.2, 2.2);
}

// The ruff is a collar of feathers, low at the throat and high on the nape, in locks that lie down
// over the shoulders.
fn ruff_mass(h: vec3f) -> f32 {
    let at = rotate_x(h - vec3f(0.0, -15.0, -2.8), -0.3);
    let out = vec3f(length(at.xz), at.y, 0.0);
    let angle = atan2(at.x + 1e-4, at.z);
    let locks = ease(2.0, 11.0, out.x) * (0.2 * cos(15.0 * angle + 0.3 * at.y)
        + 0.12 * cos(26.0 * angle - 0.5 * at.y));
    let neck = 4.8 * net_neck_girth();
    let cape = sd_round_cone(out, vec3f(neck + 0.45 * ruff, 0.45 * ruff, 0.0),
        vec3f(neck + 1.55 * ruff, -1.35 * ruff, 0.0), ruff, 0.75 * ruff);
    return 0.85 * (cape + 0.2 * ruff * locks);
}
