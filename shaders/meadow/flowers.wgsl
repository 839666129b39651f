// Paints the flowers, which grow in drifts of one kind. A flower has a head and a stem on level 0,
// is a cross on level 1 and a speck on levels 2 and 3, and after that only tints its drift.

struct Drift {
    // This is 1 in the thick of the drift, 0 at its edge, and negative outside.
    thickness: f32,
    // From 0 to 3, the kinds are daisy, buttercup, lupin and poppy.
    kind: i32,
}

fn drift_at(at: vec2i) -> Drift {
    let flat = at * vec2i(2, 3);
    // One kind grows on the crests of this noise and another in its troughs, so they never meet.
    let beds = gradient_noise(flat, 15u, 42u);
    let country = gradient_noise(at, 17u, 43u);
    let plenty = vec4f(0.04, 0.0, -0.1, -0.4);
    let edge = 0.42 * gradient_noise(flat, 12u, 44u) + plenty[here.season];
    // The cap leaves gaps in even the richest bed, and wild beds keep clear of the herd at the origin.
    let p_m = vec2f(at) / METRE;
    let richness = min(abs(beds) - 0.44, 0.02) - 0.3 * saturate(2.0 - length(p_m) / 12.0);
    let thickness = min(5.0 * (richness + edge), min(10.0 * abs(country), 1.0));
    // Whatever the seed, two drifts lie in the first view.
    let is_east = p_m.x > 0.0;
    let home = 1.0 - length((p_m - select(vec2f(-12.0, 9.0), vec2f(12.0, -8.0), is_east)) / vec2f(7.0, 4.0));
    let planted = min(1.4 * (home + 2.0 * edge), 1.0);
    let kind = i32(beds > 0.0) + 2 * i32(country > 0.0);
    return Drift(max(thickness, planted), select(kind, i32(is_east), planted > thickness));
}

// Returns whether a bitmap five pixels wide and six high, with its foot at `to` = 0, covers a
// pixel.
fn is_stamped(stamp: u32, to: vec2i) -> bool {
    return abs(to.x) <= 2 && to.y >= 0 && to.y < 6 && ((stamp >> u32(to.y * 5 + to.x + 2)) & 1u) == 1u;
}

// Two lattices of flowers are laid half a row apart, so that neither one's rows show.
fn flower_ink() -> i32 {
    var ink = NO_INK;
    let drift = drift_at(here.at);
    if here.level >= 4u {
        // Far off, a drift is short dashes, which never close up into a blot.
        let fleck = random4(plot_at(here.px, vec2u(1u, 0u), 47u).random).x;
        let is_tinted = fleck < 0.7 * drift.thickness - 0.15 * f32(here.level - 4u);
        ink = select(NO_INK, ink_daisy_drift + drift.kind, is_tinted);
    } else {
        let is_near_drift = drift.thickness > -0.5;
        for (var layer = 0; layer < 2; layer++) {
            let plot = plot_at(here.at + 8 * layer, vec2u(4u), 45u + u32(layer));
            let random = random4(plot.random);
            let head = plot.corner - 8 * layer + vec2i(vec2f(3.0, 6.0) + vec2f(9.9, 5.9) * random.xy);
            let to = (here.px - (head >> vec2u(here.level))) * vec2i(1, -1);
            // The drift is asked again at the head, so that a flower is whole or absent.
            if abs(to.x) <= 2 - i32(here.level) / 2 * 2 && random.z < select(0.003, 0.6, is_near_drift) {
                ink = max(ink, one_flower(to, drift_at(head), random));
            }
        }
    }
    return ink;
}

// `to` runs from the flower's head to this pixel, with y up.
fn one_flower(to: vec2i, drift: Drift, random: vec4f) -> i32 {
    if random.z > 0.003 * f32(here.season != 3u) + 0.55 * saturate(1.3 * drift.thickness) {
        return NO_INK;
    }
    let shade = ink_daisy + 2 * drift.kind;
    if here.level >= 2u {
        let is_bright = random.w < select(0.5, 0.1, here.level == 3u) * (0.4 + drift.thickness);
        return select(NO_INK, select(ink_daisy_drift + drift.kind, shade + 1, is_bright), all(to == vec2i(0)));
    }
    // These are bitmaps of the lit petals and the shaded ones, for each of the four kinds: first in
    // full, and then as buds or as seen on level 1.
    let is_small = here.level == 1u || random.w > 0.7;
    let lit = select(vec4u(0x3b64u, 0x33d60u, 0x8431040u, 0x57d40u), vec4u(0x1140u, 0xc0u, 0x1080u, 0xc0u), is_small);
    let dark = select(vec4u(0xau, 0x8eu, 0x42184u, 0x22eu), vec4u(0x4u, 0x4u, 0x4u, 0x6u), is_small);
    let from_base = to + vec2i(0, 1);
    if is_stamped(lit[drift.kind], from_base) {
        return shade + 1;
    }
    if is_stamped(dark[drift.kind], from_base) {
        return shade;
    }
    if all(to == vec2i(0)) {
        return select(ink_bark, ink_buttercup + 1, drift.kind == 0);
    }
    // The stem has one leaf.
    let is_stem = to.x == 0 && to.y < 0 && to.y >= -4 + 2 * i32(here.level);
    let is_leaf = here.level == 0u && to.y == -3 && to.x == select(-1, 1, random.x > 0.5);
    return select(NO_INK, ink_grass + 2 - i32(here.level == 0u && to.x == 0), is_stem || is_leaf);
}
