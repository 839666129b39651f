// Paints the skin that head and body share, so that no seam shows at the neck.

// Returns 1 on the line from `a` to `b`, and 0 from `width` away.
fn stroke(at: vec2f, a: vec2f, b: vec2f, width: f32) -> f32 {
    return ease(width, 0.0, sd_capsule(vec3f(at, 0.0), vec3f(a, 0.0), vec3f(b, 0.0), 0.0));
}

// Returns 1 at `centre`, and 0 on the ellipsoid round it.
fn blot(at: vec3f, centre: vec3f, radii: vec3f) -> f32 {
    return ease(1.0, 0.0, length((at - centre) / radii));
}

fn bare_skin(rest: vec3f, pixel_m: f32) -> mq_Surface {
    var look: mq_Surface;
    let blotch = noise_grain(rest, vec3f(16.0), pixel_m);
    // This noise is rotated, or its cells would show as squares on a flat chest.
    let mottle = noise_grain(rotate_y(rotate_z(rest, 0.6), 0.7), vec3f(75.0), pixel_m);
    // Fur is the same grain as pores, drawn out downward.
    let grain = noise_grain(rest, vec3f(380.0, mix(380.0, 70.0, fur), mix(380.0, 150.0, fur)), pixel_m);
    look.color = mix(skin_color, flush_color, weathering * 0.3 * saturate(blotch + 0.3));
    look.color *= 1.0 + weathering * (0.1 * mottle + 0.08 * blotch) + (0.04 + 0.2 * fur) * grain;
    look.color *= 1.0 - 0.15 * age * ease(0.5, 0.9, mottle);
    look.bump = vec3f(grain, mottle, -grain) * (0.03 + 0.03 * weathering + 0.08 * fur);
    look.gloss = mix(0.3, 0.15, fur) + 0.05 * mottle;
    look.scatter = 0.55;
    look.rim = 0.25 * fur * skin_color;
    look.material = material_skin;
    return look;
}

// Lays hair over `under`, by the share `cover`. `strand` runs from -1 to 1 across the locks.
fn with_hair(under: mq_Surface, cover: f32, strand: f32) -> mq_Surface {
    var look = under;
    look.color = mix(look.color, net_hair_color() * (1.0 + 0.45 * strand), cover);
    look.bump += cover * strand * vec3f(0.22, 0.12, 0.0);
    look.gloss = mix(look.gloss, 0.22, cover);
    look.material = select(look.material, material_hair, cover > 0.6);
    return look;
}
