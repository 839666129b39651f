// Paints the muscles that are too shallow for tubes. They are a height over the side view, which
// tilts the normal and shades the hollows. Points are (forward, up) in the rest pose.

// Returns the height of a soft ridge from `a` to `b`, and its slope forward and up.
fn ridge(p: vec2f, a: vec2f, b: vec2f, width: f32, height: f32) -> vec3f {
    let along = saturate(dot(p - a, b - a) / dot(b - a, b - a));
    let offset = (p - mix(a, b, along)) / width;
    return height * exp(-dot(offset, offset)) * vec3f(1.0, -2.0 * offset / width);
}

fn relief(p: vec2f) -> vec3f {
    let fore = p - vec2f(chest_reach, 0.0);
    let hind = p + vec2f(rump_reach, 0.0);
    // Hollows lie behind the shoulder, under the blade, and where the neck leaves it.
    var sum = ridge(fore, vec2f(-0.31, 0.86), vec2f(-0.335, 0.64), 0.04, -0.006);
    sum += ridge(fore, vec2f(-0.26, 0.81), vec2f(-0.15, 0.69), 0.028, -0.0035);
    sum += ridge(fore, vec2f(-0.17, 0.92), vec2f(-0.05, 0.75), 0.035, -0.005);
    // Next come the hollow of the flank, the point of the hip, and the furrow down the ham.
    sum += ridge(hind, vec2f(0.39, 0.85), vec2f(0.36, 0.73), 0.06, -0.011);
    sum += ridge(hind, vec2f(0.29, 0.905), vec2f(0.26, 0.9), 0.04, 0.007);
    sum += ridge(hind, vec2f(0.15, 0.77), vec2f(0.17, 0.6), 0.028, -0.004);
    // One more hollow lies in front of the hamstring.
    sum += ridge(hind, vec2f(0.1, 0.5), vec2f(0.045, 0.41), 0.015, -0.004);
    // The ribs slant back, and barely show through the coat.
    let cage = oval(p - vec2f(-0.04, 0.73), vec2f(0.14, 0.1), 0.6);
    let rib = 95.0 * (p.x - 0.35 * p.y);
    return muscle * (sum + 0.00022 * cage * vec3f(sin(rib), 95.0 * cos(rib) * vec2f(1.0, -0.35)));
}
