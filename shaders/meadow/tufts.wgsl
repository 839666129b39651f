// Paints tufts and tussocks. They have no inks of their own, and only lift or lower the turf's
// tone.

// Returns how thick the tufts are, from 0 to 1. They gather in some places and leave others smooth.
fn roughness(foot: vec2i) -> f32 {
    return smoothstep(-0.25, 0.4, gradient_noise(foot * vec2i(2, 3), 12u, 38u));
}

// Returns -1 on a tuft's dark blades, 1 on its lit ones, and 0 elsewhere.
fn tuft_lift() -> i32 {
    let plot = plot_at(here.at, vec2u(5u, 4u), 40u);
    let random = random4(plot.random);
    let foot = plot.corner + vec2i(vec2f(7.0, 8.0) + vec2f(18.0, 7.9) * random.xy);
    let to = (here.px - (foot >> vec2u(here.level))) * vec2i(1, -1);
    // Far off, only the tallest show.
    let thick = 0.08 + 0.55 * roughness(foot);
    let shown = vec4f(1.25, 1.0, 0.42, 0.12);
    if random.z > thick * shown[here.level] || to.y < 0 {
        return 0;
    }
    let lift = select(-1, 1, random.w > 0.62);
    if here.level > 0u {
        // These bitmaps have five bits a row, from the foot up: four tufts for level 1, a tick and
        // a dash for level 2, and a dot for level 3.
        let near = vec4u(0x0944u, 0x12aau, 0x2126u, 0x014au)[(plot.random >> 5u) & 3u];
        let stamp = vec4u(0u, near, select(0x0144u, 0x0006u, random.z > 0.07), 0x0004u)[here.level];
        let is_on = abs(to.x) <= 2 && to.y < 3 && ((stamp >> u32(to.y * 5 + to.x + 2)) & 1u) == 1u;
        return select(0, lift, is_on);
    }
    let blades = select(1, 2, random.z < 0.2);
    for (var blade = -blades; blade <= blades; blade++) {
        let height = 2 + 2 * blades - abs(blade) + i32((plot.random >> u32(2 * blade + 6)) % 3u) - 1;
        let x = f32(blade) * (1.6 + 0.035 * f32(to.y * to.y)) + (random.x - 0.3) * 0.3 * f32(to.y);
        if to.y < height && to.x == i32(round(x)) {
            return select(lift, 1, blades == 2 && to.y > 2 && blade <= 0);
        }
    }
    return 0;
}

// A tussock is a knee-high clump: dark at the root, with lit tips on its sunny side.
fn tussock_lift() -> i32 {
    let plot = plot_at(here.at, vec2u(6u, 5u), 41u);
    let random = random4(plot.random);
    let foot = plot.corner + vec2i(vec2f(16.0, 16.0) + vec2f(32.0, 15.0) * random.xy);
    let to = vec2f(here.px - (foot >> vec2u(here.level))) * vec2f(1.0, -1.0) * pixel_width();
    let half = 6.0 + 6.0 * random.w;
    // Blades fan out from a point below the ground.
    let fan = to.x / (half * (0.62 + 0.04 * to.y));
    let blade = fan * half / vec4f(4.2, 5.5, 9.0, 9.0)[here.level] + random.x;
    let tip = 1.0 - abs(2.0 * fract(blade) - 1.0);
    let height = (2.0 + half) * (1.0 - 0.45 * fan * fan) * (0.3 + 0.75 * tip);
    let is_grown = random.z < 0.03 + 0.7 * saturate(2.0 * roughness(foot) - 1.0);
    let root = floor(2.0 * fan * fan) * f32(here.level == 0u);
    let is_on = is_grown && abs(fan) < 1.0 && to.y >= root && to.y < height;
    return select(0, select(-1, 1, to.y > 3.0 + 0.35 * half + 3.0 * fan), is_on);
}
