// Paints firs: a stack of skirts with toothed hems, each shading the one below. `p` is measured
// from the foot, with y down the screen.

const FIR_TIERS = 5;

fn fir_ink(p: vec2f, leaf: vec2f, radius: f32, random: u32) -> i32 {
    let pixel = pixel_width() / radius;
    let q = vec2f(p.x + 0.3 * leaf.x, -p.y) / radius;
    if here.level >= 4u {
        // The fir is too small for tiers, and is drawn as one cone.
        let half = 0.34 * (2.85 - q.y);
        let tone = 1 + i32(q.x < 0.3 * half) + i32(q.x < -0.1 * half && q.y > 0.9);
        return select(NO_INK, ink_leaf_fir + tone, abs(q.x) < half && q.y > 0.3);
    }
    // `below` is how far the pixel lies below the hem of the tier above.
    var below = 1.0;
    for (var tier = 0; tier < FIR_TIERS; tier++) {
        let n = f32(tier);
        let jitter = random4(random * (0x2c1b3c6du + 0x9e3779b2u * u32(tier)));
        let top = 2.85 - 0.36 * n + 0.1 * min(n, 1.0);
        let drop = 0.52 + 0.095 * n;
        let spread = 0.25 + 0.15 * n + 0.08 * select(jitter.z, jitter.w, q.x > 0.0) - 0.04;
        let t = (top - q.y) / drop;
        // Boughs fan out from the stem, so the teeth of the hem point outward.
        let fan = q.x / (spread * max(t, 0.2));
        let tooth = abs(2.0 * fract(fan * (1.0 + 0.42 * n) + jitter.y) - 1.0);
        let hem = 1.12 - 0.2 * fan * fan - select(0.24, 0.1, here.level == 3u) * tooth;
        let aside = abs(q.x) - spread * t * (0.72 + 0.33 * t) - 0.3 * pixel;
        if t > 0.0 && t < hem && aside < 0.0 {
            let light = -0.95 * fan + 1.5 * (t - 0.6) - 1.1 * (tooth - 0.5) - 0.12 * n - 0.1 * leaf.y;
            var tone = clamp(i32(2.9 + light), 1, 4);
            if below < 0.11 + 0.06 * fan {
                tone = i32(fan < 0.0);
            }
            if here.level < 3u && (aside > -pixel || (tier == FIR_TIERS - 1 && (hem - t) * drop < pixel)) {
                tone = i32(fan < 0.0 && t < hem - 0.1);
            }
            return ink_leaf_fir + tone;
        }
        below = select(1.0, (t - hem) * drop, t >= hem && abs(q.x) < spread * 1.1);
    }
    return trunk_ink(p, 0.1 * radius, 0.6 * radius, 0.0);
}
