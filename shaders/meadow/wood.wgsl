// Where the woods are, and what grows in them.

// Positive in a wood and negative in the open. Trees ask with all five octaves, on every level.
fn woodland(at: vec2i, octaves: u32) -> f32 {
    var sum = -0.09;
    var weights = array(0.55, 0.6, 0.42, 0.26, 0.16);
    for (var octave = 0u; octave < octaves; octave++) {
        // From forests 2.5 km across to bays 25 m across in their edges.
        sum += weights[octave] * swell(at, 19u - (3u * octave + 1u) / 2u, 24u + octave);
    }
    // The glade at the origin has a wood to its north-west, whatever the seed.
    let p_m = vec2f(at) / METRE;
    let home = clamp(dot(p_m, vec2f(-0.011, -0.0125)) - 0.25, -0.3, 0.4) + 0.035 * sin(0.21 * p_m.x + f32(here.seed & 7u));
    return mix(home + 0.1 * sum, sum, smoothstep(45.0, 130.0, length(p_m)));
}

// Positive where firs take over from broadleaves: in stands, and in the depths of a wood.
fn fir_land(at: vec2i, wood: f32) -> f32 {
    let stands = swell(at, 16u, 30u) * smoothstep(30.0, 150.0, length(vec2f(at)) / METRE);
    return 0.7 * stands + 0.9 * wood - 0.2;
}

// Positive where the broadleaves are aspens, and not oaks.
fn aspen_land(at: vec2i) -> f32 {
    return swell(at, 14u, 31u) - 0.15;
}

// The chance that a tree stands in its cell. It never falls to nothing, which leaves lone trees.
fn tree_chance(wood: f32) -> f32 {
    let lone = 0.0012 + 0.02 * smoothstep(-0.25, 0.0, wood);
    return lone + 0.88 * smoothstep(-0.03, 0.09, wood);
}

// Bushes fringe a wood.
fn bush_chance(wood: f32) -> f32 {
    return 0.025 + 0.8 * smoothstep(-0.17, 0.0, wood);
}
