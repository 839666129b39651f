// Flowers grow in drifts of one kind. Each has a head and a stem on level 0, is a cross on level 1
// and a speck on levels 2 and 3, and after that only tints its drift.

struct Drift {
    // From 0 outside to 1 in the thick of it.
    thickness: f32,
    // Daisy, buttercup, lupin or poppy.
    kind: i32,
}

fn drift_at(at: vec2i) -> Drift {
    let flat = at * vec2i(2, 3);
    // One kind grows on the crests of this noise and another in its troughs, so they never meet.
    let beds = swell(flat, 14u, 42u);
    let country = swell(at, 16u, 43u);
    var plenty = array(0.05, 0.0, -0.1, -0.22);
    let edge = 0.22 * swell(flat, 12u, 44u) + plenty[here.season];
    let thickness = saturate(2.6 * (abs(beds) + edge - 0.3)) * saturate(0.3 + 8.0 * abs(country));
    return Drift(thickness, i32(beds > 0.0) + 2 * i32(country > 0.0));
}

// Whether a stamp five pixels wide and six high, with its foot at `to` = 0, covers a pixel.
fn is_stamped(stamp: u32, to: vec2i) -> bool {
    return abs(to.x) <= 2 && to.y >= 0 && to.y < 6 && ((stamp >> u32(to.y * 5 + to.x + 2)) & 1u) == 1u;
}

fn flower_ink() -> i32 {
    if here.level > 6u {
        return NO_INK;
    }
    let plot = plot_at(here.at, vec2u(4u), 45u);
    let luck = dice(plot.luck);
    let head = plot.corner + vec2i(vec2f(3.0, 6.0) + vec2f(9.9, 5.9) * luck.xy);
    let to = (here.px - (head >> vec2u(here.level))) * vec2i(1, -1);
    if here.level < 4u && (abs(to.x) > 2 || luck.z > 0.75) {
        return NO_INK;
    }
    let drift = drift_at(select(head, here.at, here.level >= 4u));
    if here.level >= 4u {
        let is_tinted = drift.thickness > 0.3 + 0.06 * f32(here.level - 4u) + luck.z * select(0.35, 1.1, here.level == 4u);
        return select(NO_INK, ink_drift + drift.kind, is_tinted);
    }
    if luck.z > 0.003 + 0.7 * drift.thickness {
        return NO_INK;
    }
    let shade = ink_petal + 2 * drift.kind;
    if here.level >= 2u {
        let is_bright = luck.w < select(0.7, 0.25, here.level == 3u) * (0.4 + drift.thickness);
        return select(NO_INK, select(ink_drift + drift.kind, shade + 1, is_bright), all(to == vec2i(0)));
    }
    // Lit petals, then shaded ones: four kinds in full, then four as buds or from level 1.
    var lit = array(0x0003b64u, 0x0033d60u, 0x8431040u, 0x0057d40u, 0x0001140u, 0x00000c0u, 0x0001080u, 0x00000c0u);
    var dark = array(0x000000au, 0x000008eu, 0x0042184u, 0x000022eu, 0x0000004u, 0x0000004u, 0x0000004u, 0x0000006u);
    let stamp = drift.kind + select(0, 4, here.level == 1u || luck.w > 0.7);
    let from_base = to + vec2i(0, 1);
    if is_stamped(lit[stamp], from_base) {
        return shade + 1;
    }
    if is_stamped(dark[stamp], from_base) {
        return shade;
    }
    if all(to == vec2i(0)) {
        return select(ink_bark, ink_petal + 3, drift.kind == 0);
    }
    // The stem, with one leaf.
    let is_stem = to.x == 0 && to.y < 0 && to.y >= -4 + 2 * i32(here.level);
    let is_leaf = here.level == 0u && to.y == -3 && to.x == select(-1, 1, luck.x > 0.5);
    return select(NO_INK, ink_grass + 2 - i32(here.level == 0u && to.y == -2), is_stem || is_leaf);
}
