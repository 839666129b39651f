// The turf: broad patches of near tones, with tufts on them. A tone counts up the grass ramp, and
// tone 5 is hay.

// A row of blades, a few pixels high. Raising an edge by it makes the edge look like grass.
fn blade_height() -> f32 {
    if here.level > 1u {
        return 0.0;
    }
    let luck = dice(cell_hash(vec2i(here.px.x >> 1u, here.at.y >> 5u), 32u));
    return luck.x * select(3.0, 7.0, (here.px.x & 1) == 0);
}

// How dry the ground is. Patches are wider than deep, as if foreshortened.
fn dryness() -> f32 {
    let at = here.at + vec2i(0, i32(blade_height()));
    let flat = at * vec2i(2, 3);
    var sum = 0.5 * swell(at, 18u, 33u) + 0.42 * swell(flat, 17u, 34u);
    // Each finer octave fades out as its patches shrink to a few pixels.
    let level = f32(here.level);
    sum += 0.4 * saturate((8.0 - level) / 3.0) * swell(flat, 15u, 35u);
    if here.level < 6u {
        sum += 0.32 * saturate((6.0 - level) / 3.5) * swell(flat, 13u, 36u);
    }
    if here.level < 4u {
        sum += 0.17 * saturate((4.0 - level) / 2.5) * swell(flat, 11u, 37u);
    }
    return sum;
}

// Grass is lush and dark by water and under trees.
fn turf_tone(dry: f32, wood: f32, ashore: f32) -> i32 {
    let damp = 0.3 * saturate(1.0 - ashore / max(6.0 * METRE, 5.0 * pixel_width())) + 0.6 * smoothstep(-0.08, 0.2, wood);
    // The herd at the origin stands on the two middle tones.
    let calm = mix(0.8, 1.0, smoothstep(20.0, 80.0, length(vec2f(here.at)) / METRE));
    let value = dry * calm - damp;
    return 2 + i32(value > -0.36) + i32(value > -0.02) + i32(value > 0.3);
}

// -1 on a tuft's dark blades, 1 on its lit ones, and 0 elsewhere.
fn tuft_lift(dry: f32) -> i32 {
    let plot = plot_at(here.at, vec2u(5u, 4u), 40u);
    let luck = dice(plot.luck);
    let foot = plot.corner + vec2i(vec2f(7.0, 8.0) + vec2f(18.0, 7.9) * luck.xy);
    let to = (here.px - (foot >> vec2u(here.level))) * vec2i(1, -1);
    // Tufts gather in some belts and leave others smooth. Far off, only the tallest show.
    let thick = 0.08 + 0.55 * smoothstep(0.1, 0.9, abs(2.0 * fract(dry * 3.0) - 1.0));
    let shown = vec4f(1.25, 1.0, 0.42, 0.12);
    if luck.z > thick * shown[here.level] || to.y < 0 {
        return 0;
    }
    let lift = select(-1, 1, luck.w > 0.62);
    if here.level > 0u {
        // Five bits a row, from the foot up: four tufts for level 1, a tick and a dash for level 2,
        // and a dot for level 3.
        let near = vec4u(0x0944u, 0x12aau, 0x2126u, 0x014au)[(plot.luck >> 5u) & 3u];
        let stamp = vec4u(0u, near, select(0x0144u, 0x0006u, luck.z > 0.07), 0x0004u)[here.level];
        let is_on = abs(to.x) <= 2 && to.y < 3 && ((stamp >> u32(to.y * 5 + to.x + 2)) & 1u) == 1u;
        return select(0, lift, is_on);
    }
    let blades = select(1, 2, luck.z < 0.2);
    for (var blade = -blades; blade <= blades; blade++) {
        let height = 2 + 2 * blades - abs(blade) + i32((plot.luck >> u32(2 * blade + 6)) % 3u) - 1;
        let x = f32(blade) * (1.6 + 0.035 * f32(to.y * to.y)) + (luck.x - 0.3) * 0.3 * f32(to.y);
        if to.y < height && to.x == i32(round(x)) {
            return select(lift, 1, blades == 2 && to.y > 2 && blade <= 0);
        }
    }
    return 0;
}

fn grass_ink(tone: i32, lift: i32) -> i32 {
    if tone == 5 {
        return select(ink_grass + 4 + lift, ink_hay, lift == 0);
    }
    // Step 4 is too near to step 3 for a blade of one to show on the other.
    let lifted = tone + lift;
    return ink_grass + select(lifted, lifted + lift, tone + lifted == 7);
}
