// Paints a broadleaf tree in winter: boughs that fork outward from the trunk, within the summer
// crown's outline.

// `q` is measured from the foot in crown radii, and `tone` is the summer crown's there.
fn bare_ink(q: vec2f, radius: f32, random: u32, tone: i32, ramp: i32) -> i32 {
    let d = random4(random * 0x2c1b3c6du);
    let pixel = pixel_width() / radius;
    let out = q + vec2f(0.0, 0.42);
    let reach = length(out);
    // Boughs spread low down and then turn up, and wander a little.
    var turn = atan2(out.x, -out.y) * (1.25 + 0.1 * reach);
    turn += 0.06 * sin(8.0 * reach + 6.0 * d.x + 2.0 * turn);
    // Each fork folds the angle about a bough, and its two halves then draw apart.
    // Far off, fewer boughs keep daylight between them.
    var spacing = max(0.62, 3.4 * pixel);
    let bough = round(turn / spacing + 0.5 * d.y - 0.25);
    let is_upward = abs(bough) * spacing < 1.55;
    var aside = turn - (bough - 0.5 * d.y + 0.25) * spacing;
    var fork = 0.6 + 0.3 * fract(0.618 * bough + d.z);
    for (var n = 0; n < 3 - i32(here.level); n++) {
        spacing *= 0.5;
        let side = select(-1.0, 1.0, aside > 0.0);
        aside -= side * 0.5 * spacing * saturate((reach - fork) / 0.3);
        fork += 0.3 + 0.07 * side;
    }
    let half = max(0.09 - 0.06 * reach, 0.5 * pixel);
    let across = aside * reach / (1.25 + 0.1 * reach);
    let is_on = abs(across) < half && is_upward && (tone != NO_INK || reach < 0.75);
    let twig = ramp + i32(across < 0.0 || half < pixel) + i32(across < -0.3 * half && half > pixel) + i32(reach > 1.5);
    return select(NO_INK, twig, is_on);
}
