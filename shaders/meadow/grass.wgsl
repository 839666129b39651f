// Paints the turf, as broad patches of similar tones. A tone counts up the grass ramp, and tone 5
// is hay.

// Returns the height of a row of blades, a few pixels high. Raising an edge by it makes the edge
// look like grass.
fn blade_height() -> f32 {
    if here.level > 1u {
        return 0.0;
    }
    let random = random4(cell_hash(vec2i(here.px.x >> 1u, here.at.y >> 5u), 32u));
    return random.x * select(3.0, 7.0, (here.px.x & 1) == 0);
}

// Returns how dry the ground is. Patches are wider than deep, as if foreshortened.
fn dryness() -> f32 {
    let at = here.at + vec2i(0, i32(blade_height()));
    let flat = at * vec2i(2, 3);
    // Each finer octave fades out as its patches shrink to a few pixels.
    let level = f32(here.level);
    var sum = 0.5 * gradient_noise(at, 18u, 33u) + 0.42 * saturate((10.0 - level) / 3.0) * gradient_noise(flat, 17u, 34u);
    // The herd at the origin stands on the middle tones, whatever the seed.
    sum *= smoothstep(0.0, 250.0, length(vec2f(at)) / METRE);
    sum += 0.4 * saturate((8.0 - level) / 3.0) * gradient_noise(flat, 15u, 35u);
    if here.level < 6u {
        sum += 0.32 * saturate((6.0 - level) / 3.5) * gradient_noise(flat, 13u, 36u);
    }
    if here.level < 4u {
        sum += 0.17 * saturate((4.0 - level) / 2.5) * gradient_noise(flat, 11u, 37u);
    }
    return sum;
}

// Grass is lush and dark by water and under trees.
fn turf_tone(dry: f32, wood: f32, ashore: f32) -> i32 {
    let damp = 0.3 * saturate(1.0 - ashore / max(6.0 * METRE, 5.0 * pixel_width())) + 0.6 * smoothstep(-0.08, 0.2, wood);
    let value = dry - damp;
    return 2 + i32(value > -0.36) + i32(value > -0.02) + i32(value > 0.3);
}

// Returns the ink for `tone`, made lighter or darker by `lift`, which is 1, 0 or -1.
fn grass_ink(tone: i32, lift: i32) -> i32 {
    if tone == 5 {
        return select(ink_grass + 4 + lift, ink_hay, lift == 0);
    }
    // Step 4 is too near to step 3 for a blade of one to show on the other.
    let lifted = tone + lift;
    return ink_grass + select(lifted, lifted + lift, tone + lifted == 7);
}
