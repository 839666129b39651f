// Paths for `rig()`. In each, `t` runs from 0 to 1.

// From `a` to `c`, pulled toward `b`.
fn bezier(a: vec3f, b: vec3f, c: vec3f, t: f32) -> vec3f {
    return mix(mix(a, b, t), mix(b, c, t), t);
}

// The direction in which `bezier` runs at `t`.
fn bezier_direction(a: vec3f, b: vec3f, c: vec3f, t: f32) -> vec3f {
    return normalize(mix(b - a, c - b, t) + 1e-9);
}

// From `b` to `c`, on a smooth path that also passes `a` before and `d` after.
fn spline(a: vec3f, b: vec3f, c: vec3f, d: vec3f, t: f32) -> vec3f {
    let chord = c - b;
    return b + t * chord + t * (1.0 - t) * mix(0.5 * (c - a) - chord, chord - 0.5 * (d - b), t);
}

// The direction in which `spline` runs at `t`.
fn spline_direction(a: vec3f, b: vec3f, c: vec3f, d: vec3f, t: f32) -> vec3f {
    return normalize(spline(a, b, c, d, t + 0.01) - spline(a, b, c, d, t - 0.01) + 1e-9);
}

// The unit vector that points forward (+z), raised `degrees` above level.
fn raised(degrees: f32) -> vec3f {
    return vec3f(0.0, sin(radians(degrees)), cos(radians(degrees)));
}
