// Colours for what he wears. `wear` is a broad mottle from -1 to 1, shared by all of them.

// A running stitch along the line where `offset` is 0. It fades before it is a pixel thin.
fn stitches(offset: f32, along: f32, pixel: f32) -> f32 {
    let thread = ease(0.005, 0.001, abs(offset)) * ease(-0.6, 0.2, wave(36.0 * along));
    return thread * ease(0.012, 0.004, pixel);
}

// Dye bleaches where the sun falls on it.
fn bleached(color: vec3f, normal: vec3f, wear: f32) -> vec3f {
    let pale = 1.15 * color + 0.1 * max(color.r, max(color.g, color.b));
    return mix(0.82 * color, pale, saturate(0.25 + 0.3 * normal.y + 0.35 * wear));
}

fn robe_paint(p: vec3f, normal: vec3f, on_sleeve: bool, wear: f32, pixel: f32) -> vec3f {
    let from_edge = select(p.y - hem_height(robe_fold(p)), -past_cuff(p), on_sleeve);
    // The shoulder may lie beyond the plane of the cuff, too.
    let near_edge = !on_sleeve || distance(mirror_x(p), hand_point()) < 0.16;
    let trim = select(0.0, ease(0.036, 0.03, from_edge), near_edge);
    let along = select(0.3 * bearing(p.xz), p.y + p.x, on_sleeve);
    let seam = select(0.0, stitches(from_edge - 0.048, along, pixel), near_edge);
    return bleached(mix(robe_color, mitten_color, max(0.8 * trim, 0.7 * seam)), normal, wear);
}

fn hat_paint(p: vec3f, normal: vec3f, wear: f32, pixel: f32) -> vec3f {
    let b = hat_space(p);
    return bleached(hat_color * vec3f(0.9, 0.72, 0.64), normal, wear);
}

fn leather_paint(p: vec3f, normal: vec3f, wear: f32) -> vec3f {
    let sole = ease(sole_top + 0.006, sole_top, p.y);
    let scuff = saturate(0.3 * normal.y + 0.3 * normal.z + 0.4 * wear);
    return boot_color * mix(vec3f(0.7, 0.6, 0.5), vec3f(1.5, 1.2, 0.9), scuff) * (1.0 - 0.55 * sole);
}
