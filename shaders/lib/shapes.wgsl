// Signed distances to simple solids: negative inside. Each is centred on the origin unless it takes
// its own end points, so place one by passing `p - centre`. All of them are safe at size 0.

// A ball round the origin. Place it by passing `p - centre`.
fn sd_sphere(p: vec3f, radius: f32) -> f32 {
    return length(p) - radius;
}

// Exact on the surface and along the axes, and close elsewhere.
fn sd_ellipsoid(p: vec3f, radii: vec3f) -> f32 {
    let inverse = 1.0 / max(radii, vec3f(1e-5));
    // The nudge keeps the very centre from dividing 0 by 0.
    let unit = (abs(p) + 1e-7) * inverse;
    let reach = length(unit);
    return reach * (reach - 1.0) / length(unit * inverse);
}

// A rod from `a` to `b`, with round ends.
fn sd_capsule(p: vec3f, a: vec3f, b: vec3f, radius: f32) -> f32 {
    let axis = b - a;
    let along = saturate(dot(p - a, axis) / max(dot(axis, axis), 1e-12));
    return length(p - a - axis * along) - radius;
}

// A ball at `a`, a ball at `b`, and the cone that wraps them. If one ball swallows the other, the
// result is that ball.
fn sd_round_cone(p: vec3f, a: vec3f, b: vec3f, radius_a: f32, radius_b: f32) -> f32 {
    let span = max(distance(a, b), 1e-6);
    let axis = (b - a) / span;
    let height = dot(p - a, axis);
    let aside = length(p - a - axis * height);
    // The flank leans, so the nearest of the swept balls is not level with `p`.
    let lean = (radius_b - radius_a) / span;
    let shift = lean * inverseSqrt(max(1.0 - lean * lean, 1e-12));
    let nearest = clamp(height + (aside + 1e-5) * shift, 0.0, span);
    return length(vec2f(aside, height - nearest)) - radius_a - lean * nearest;
}

// `rounding` is the radius of its edges, and does not make it larger.
fn sd_box(p: vec3f, half_size: vec3f, rounding: f32) -> f32 {
    let past = abs(p) - half_size + rounding;
    return length(max(past, vec3f(0.0))) + min(max(past.x, max(past.y, past.z)), 0.0) - rounding;
}

// A ring that lies level, round the y axis.
fn sd_torus(p: vec3f, ring_radius: f32, tube_radius: f32) -> f32 {
    return length(vec2f(length(p.xz) - ring_radius, p.y)) - tube_radius;
}
