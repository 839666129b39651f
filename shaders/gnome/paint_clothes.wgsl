// Paints the clothes. `wear` is a broad mottle from -1 to 1, which all of them share, and `pixel`
// is the width of a pixel in figure units.

// Returns 1 on a running stitch along the line where `offset` is 0. The stitch fades out before it
// is thinner than a pixel.
fn stitches(offset: f32, along: f32, pixel: f32) -> f32 {
    let thread = ease(0.005, 0.001, abs(offset)) * ease(-0.6, 0.2, wave(36.0 * along));
    return thread * ease(0.012, 0.004, pixel);
}

// Dye bleaches where the sun falls on it.
fn bleached(color: vec3f, normal: vec3f, wear: f32) -> vec3f {
    let pale = 1.15 * color + 0.1 * max(color.r, max(color.g, color.b));
    return mix(0.82 * color, pale, saturate(0.3 + 0.35 * normal.y + 0.5 * wear));
}

fn robe_paint(p: vec3f, normal: vec3f, on_sleeve: bool, wear: f32, pixel: f32) -> vec3f {
    let from_edge = select(p.y - hem_height(robe_fold(p)), -past_cuff(p), on_sleeve);
    // The shoulder may also lie beyond the plane of the cuff, and must get no trim.
    let near_edge = !on_sleeve || distance(mirror_x(p), hand_point()) < 0.16;
    var trim = select(0.0, ease(0.036, 0.03, from_edge), near_edge);
    if !wears_beard && !on_sleeve {
        trim = max(trim, ease(0.008, 0.004, collar_part(p)) * ease(0.752, 0.758, p.y + 0.16 * (p.z - stoop())));
    }
    let along = select(0.3 * bearing(p.xz), p.y + p.x, on_sleeve);
    let seam = select(0.0, stitches(from_edge - 0.048, along, pixel), near_edge);
    let cloth = mix(0.8 * robe_color, mitten_color, max(0.7 * trim, 0.6 * seam));
    // The hem is soiled, since he kneels in the flower beds.
    let soil = ease(0.34, 0.1, p.y - 0.07 * wear) * min(0.18 * grain, 0.6);
    return mix(bleached(cloth, normal, wear), 0.7 * boot_color, soil);
}

fn hat_paint(p: vec3f, normal: vec3f, wear: f32, pixel: f32) -> vec3f {
    let b = hat_space(p);
    // A patch is sewn on askew, on the side that the usual view shows.
    let on_cone = vec2f(b.z - 0.06, b.y - 0.17);
    let askew = on_cone + 0.25 * vec2f(on_cone.y, -on_cone.x);
    let past_patch = select(1.0, max(abs(askew.x), abs(askew.y)) - 0.052, b.x < 0.0);
    let band = ease(0.08, 0.074, b.y) * ease(0.026, 0.032, b.y)
        * ease(hat_flare + 0.03, hat_flare + 0.02, length(b.xz));
    // The brim's edge is rubbed pale by his thumb.
    let rubbed = ease(-0.03, 0.02, length(b.xz) - brim_radius());
    // The felt starts darker than the knob, since sun and bleaching both lighten it.
    var felt = hat_color * vec3f(0.6, 0.52, 0.44);
    felt = mix(felt, 0.55 * mitten_color, 0.4 * ease(0.003, -0.003, past_patch));
    felt = mix(felt, mitten_color, stitches(past_patch + 0.008, askew.x + askew.y, pixel));
    return bleached(mix(felt, 0.6 * boot_color, band), normal, wear + rubbed);
}

// The mittens are knitted in ribs that run toward the fingers.
fn mitten_paint(p: vec3f, normal: vec3f, wear: f32, pixel: f32) -> vec3f {
    let across = p.y - forearm_direction().y * past_cuff(p);
    let ribs = wave(62.0 * across) * ease(0.006, 0.002, pixel);
    return bleached(0.85 * mitten_color, normal, wear) * (1.0 + 0.035 * grain * ribs);
}

fn leather_paint(p: vec3f, normal: vec3f, wear: f32, pixel: f32) -> vec3f {
    let sole = ease(sole_top + 0.006, sole_top, p.y);
    let scuff = saturate(0.3 * normal.y + 0.3 * normal.z + 0.55 * wear);
    let hide = boot_color * mix(vec3f(0.7, 0.6, 0.5), vec3f(1.5, 1.2, 0.9), scuff);
    let from_seam = min(abs(abs(p.y - belt_y) - 0.019), abs(p.y - sole_top - 0.016));
    let seam = stitches(from_seam, 0.45 * bearing(p.xz), pixel);
    return mix(hide * (1.0 - 0.55 * sole), mitten_color, 0.4 * seam);
}
