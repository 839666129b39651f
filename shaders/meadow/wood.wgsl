// Decides where the woods are, and what grows in them.

// Returns a value that is positive in a wood and negative in the open. Its octaves run from forests
// 2 km across to bays 25 m across. `fine` weighs the last two, and trees always ask with both.
fn woodland(at: vec2i, fine: vec2f) -> f32 {
    // The widest octave fades out near the origin, so that no seed starts in a bare plain.
    let p_m = vec2f(at) / METRE;
    let forests = mix(0.06, 0.65 * gradient_noise(at, 19u, 24u), smoothstep(200.0, 1400.0, length(p_m)));
    var sum = -0.07 + forests + 0.55 * gradient_noise(at, 17u, 55u) - 0.42 * gradient_noise(at, 16u, 26u);
    sum += fine.x * 0.26 * gradient_noise(at, 14u, 27u) + fine.y * 0.16 * gradient_noise(at, 13u, 28u);
    // The glade at the origin has a wood to its north-west, whatever the seed.
    let bays = 0.05 * sin(0.21 * p_m.x - 0.1 * p_m.y + f32(here.seed & 7u));
    let home = clamp(dot(p_m, vec2f(-0.011, -0.0125)) - 0.27, -0.3, 0.3) + bays;
    return mix(home + 0.2 * sum, sum, smoothstep(42.0, 120.0, length(p_m)));
}

// Returns a value that is positive where firs take over from broadleaves: in stands, and in the
// depths of a wood.
fn fir_land(at: vec2i, wood: f32) -> f32 {
    let stands = gradient_noise(at, 16u, 30u) * smoothstep(30.0, 150.0, length(vec2f(at)) / METRE);
    return 0.7 * stands + 0.8 * wood - 0.22;
}

// Returns a value that is positive where the broadleaves are aspens, and not oaks.
fn aspen_land(at: vec2i) -> f32 {
    return gradient_noise(at, 14u, 31u) - 0.15;
}

// Returns 1 within a copse, which is a knot of trees in the open. About one plot of 20 m in thirty
// has one.
fn copse(at: vec2i) -> f32 {
    let plot = plot_at(at, vec2u(9u), 4u);
    let reach = 110.0 + 130.0 * random4(plot.random).y;
    return f32((plot.random & 255u) < 8u && length(vec2f(at - plot.corner - 256) * vec2f(1.0, 1.4)) < reach);
}

// Returns the chance that a tree stands in its cell. It never falls to 0, which leaves lone trees.
fn tree_chance(wood: f32) -> f32 {
    let lone = 0.001 + 0.014 * smoothstep(-0.2, 0.0, wood);
    return lone + 0.88 * smoothstep(-0.03, 0.09, wood);
}

// Bushes fringe a wood.
fn bush_chance(wood: f32) -> f32 {
    return 0.02 + 0.9 * smoothstep(-0.19, -0.03, wood);
}
