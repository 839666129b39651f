// A toadstool, to make into something else. Lengths are in metres, the ground is y = 0, and the
// figure faces +z. Each part is a function, so that `shape` can blend them and `paint` can ask
// which one is nearest.

fn stem_part(p: vec3f) -> f32 {
    let stem = sd_round_cone(p, vec3f(0.0, 0.08, 0.0), vec3f(0.0, stem_height, 0.0), 0.15, 0.09);
    let ring = sd_torus(p - vec3f(0.0, 0.7 * stem_height, 0.0), 0.11, 0.02);
    // The foot is cut level, so that it stands on the ground and not in it.
    return max(select(stem, smooth_union(stem, ring, 0.04), collar), -p.y);
}

fn cap_part(p: vec3f) -> f32 {
    // A choice is a number, with a constant for each of its options.
    let rise = select(0.3, 0.65, cap == cap_domed);
    let dome = sd_ellipsoid(p - vec3f(0.0, stem_height, 0.0), cap_radius * vec3f(1.0, rise, 1.0));
    return smooth_intersection(dome, stem_height - p.y, 0.06);
}

// Returns the distance from `p` to the surface, which is negative inside. The result may be too
// small, but never too large.
fn shape(p: vec3f) -> f32 {
    return smooth_union(stem_part(p), cap_part(p), 0.08);
}

// Returns the colour and finish of the surface at one point.
fn paint(hit: mq_Hit) -> mq_Surface {
    var look: mq_Surface;
    look.color = stem_color;
    if cap_part(hit.position) < stem_part(hit.position) && hit.normal.y > -0.5 {
        let spot = smoothstep(0.68, 0.72, noise(hit.position * f32(spots)));
        look.color = mix(cap_color, stem_color, spot);
        look.gloss = 0.5 * (1.0 - spot);
        look.material = 1u;
    }
    return look;
}
