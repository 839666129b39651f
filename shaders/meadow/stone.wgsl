// Paints boulders: a few flat faces, with a small stone beside them. `p` is measured from the foot.

fn boulder_tone(p: vec2f, radius: f32, cut: vec4f) -> i32 {
    let q = p / radius;
    let shoulders = max(dot(q, vec2f(-0.75, -0.66)) - 0.8 - 0.2 * cut.x, dot(q, vec2f(0.8, -0.6)) - 0.75 - 0.3 * cut.y);
    let top = -q.y + 0.3 * (cut.z - 0.5) * q.x - 0.9;
    let outside = max(max(shoulders, top), max(abs(q.x) - 1.0, q.y - 0.25 + 0.25 * q.x * q.x));
    if outside > 0.0 {
        return NO_INK;
    }
    // Three faces meet at this corner.
    let c = q - vec2f(0.3 * cut.w, -0.38);
    let tone = select(select(1, 2, c.x < 0.25 * c.y), 3, c.y < -0.35 * abs(c.x) - 0.3 * min(c.x, 0.0));
    let is_rim = here.level < 3u && outside * radius > -pixel_width();
    return select(tone, i32(q.x + q.y < -0.6), is_rim);
}

fn stone_ink(p: vec2f, radius: f32, random: u32) -> i32 {
    let cut = random4(random * 0x2c1b3c6du);
    var tone = boulder_tone(p - radius * vec2f(select(-1.0, 0.95, cut.x > 0.5), 0.3), 0.45 * radius, cut.wzyx);
    if tone == NO_INK || here.level > 1u {
        tone = boulder_tone(p, radius, cut);
    }
    return select(NO_INK, ink_stone + tone, tone != NO_INK);
}
