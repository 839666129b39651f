// Chooses the part of the head that was hit, and paints the hard ones.

fn hard_surface(color: vec3f, gloss: f32, material: u32) -> mq_Surface {
    var look: mq_Surface;
    look.color = color;
    look.gloss = gloss;
    look.material = material;
    return look;
}

fn paint_eye(e: vec3f, side: f32) -> mq_Surface {
    let off = distance(normalize(e), eye_aim(side)) / (iris_size * (1.0 + 0.06 * femininity - 0.1 * fear));
    // The upper lid's shadow is painted. It is too small for the lighting to find, and without it
    // the eye stares.
    let shade = mix(0.45, 1.0, ease(0.0, -0.25, eye_opening(e) + 0.15 * max(e.y, 0.0)));
    if off > 0.47 {
        return hard_surface(sclera_color * shade, 0.8, material_sclera);
    }
    if off < 0.18 || off > 0.41 {
        return hard_surface(select(0.12 * iris_color, vec3f(0.005), off < 0.18), 0.95, material_pupil);
    }
    var look = hard_surface(iris_color * mix(1.15, 0.7, ease(0.18, 0.41, off)), 0.95, material_iris);
    look.glow = eye_glow;
    return look;
}

// Paints rows of pointed feathers. Each is dark where it comes out from under the last, and the
// lower ones are brown.
fn paint_ruff(under: mq_Surface, h: vec3f, pixel: f32) -> mq_Surface {
    let around = 4.2 * atan2(h.x, h.z + 2.8);
    let down = 0.6 * length(vec2f(h.x, h.z + 2.8)) - h.y - 0.25 * h.z;
    let barbs = noise_grain(vec3f(around, down, 0.0), vec3f(5.0, 0.5, 1.0), pixel);
    let row = 0.36 * down + 1.5 * abs(fract(around) - 0.5) + noise_hash(vec3i(i32(around), 0, 0));
    var look = with_hair(under, 1.0, 0.4 * barbs + (1.2 * sqrt(fract(row)) - 0.85) * ease(0.9, 0.3, pixel));
    look.color *= mix(vec3f(1.0), vec3f(0.2, 0.15, 0.11), ease(21.0, 24.0, down + 2.5 * (0.5 - fract(row))));
    return look;
}

fn paint_skin_of_head(under: mq_Surface, hit: mq_Hit, parts: HeadParts, face: Face) -> mq_Surface {
    let h = head_space(hit.position, face);
    let pixel = hit.pixel_m / face.unit_m;
    var look = with_colouring(under, h, parts, face);

    let deep = creases(h, face);
    let rise = vec2f(creases(h + vec3f(0.06, 0.0, 0.0), face), creases(h + vec3f(0.0, 0.06, 0.0), face)) - deep;
    look.bump += vec3f(sign(hit.position.x - face.centre.x) * rise.x, rise.y, 0.0) * 2.0 * ease(0.6, 0.15, pixel);
    look.color *= mix(vec3f(1.0), vec3f(0.66, 0.58, 0.56), saturate(deep));

    look = with_head_hair(look, h, pixel, parts, face);
    if beak_length == 0.0 {
        look = with_lips(look, h, parts, face);
    }
    let e = eye_space(h, face);
    let on_lid = ease(1.32, 1.2, length(e));
    let lashes = on_lid * ease(0.17, 0.06, -0.12 * femininity * ease(-0.1, 0.2, e.y + 0.2 * e.x)
        + mix(eye_opening(e), abs(e.y + 0.32 * e.z), ease(0.8, 1.0, blink)));
    look.color *= 1.0 - lashes * mix(0.4, 0.85 + 0.1 * femininity, max(ease(-0.1, 0.1, e.y), blink));
    look.material = select(look.material, material_lid, on_lid > 0.5);
    return look;
}

// Paints the head. `under` is the bare skin at the hit.
fn paint_head(under: mq_Surface, hit: mq_Hit, face: Face) -> mq_Surface {
    let h = head_space(hit.position, face);
    let parts = head_parts(hit.position, face);
    // On the neck every part is some way off, and the nearest of them must not claim it.
    let skin = min(parts.skin, 0.25);
    let streak = noise_grain(h, vec3f(2.2, 0.5, 0.5), hit.pixel_m / face.unit_m);
    if parts.eye < skin {
        return paint_eye(eye_space(h, face), sign(hit.position.x - face.centre.x));
    }
    if parts.tusk < skin {
        let worn = ease(1.1 * tusk_length, 0.3 * tusk_length,
            distance(select(jaw_space(h, jaw_drop()), h, tusks_hang), face.tusk_tip));
        return hard_surface(tooth_color * mix(vec3f(0.75, 0.6, 0.38), vec3f(1.0), worn), 0.55, material_tusk);
    }
    if parts.teeth < skin {
        return paint_teeth(h, parts.skull, face);
    }
    if parts.pad < skin {
        let nostril = blot(h, face.nose + nose_pad * vec3f(0.8, -0.1, 1.1), vec3f(0.8));
        return hard_surface(vec3f(0.022, 0.018, 0.018) * ease(0.6, 0.1, nostril), 0.6 - 0.5 * nostril,
            material_nose);
    }
    if parts.beak < skin {
        let j = jaw_space(h, jaw_drop());
        let out = (select(h.z, j.z, h.y + j.y < 2.0 * face.lips.y) - 6.8) / beak_length;
        var horn = mix(vec3f(0.06, 0.055, 0.06), beak_color, ease(0.3, 0.42, out + 0.03 * streak));
        horn *= mix(vec3f(1.0), vec3f(0.5, 0.33, 0.2), ease(0.85, 1.1, out)) * (1.0 + 0.12 * streak);
        horn *= ease(0.6, 0.2, blot(h, vec3f(2.0, face.lips.y + 3.4, 6.8 + 0.45 * beak_length),
            vec3f(2.0, 0.6, 1.2)));
        return hard_surface(horn, 0.5, material_beak);
    }
    if parts.ruff < skin {
        return paint_ruff(under, h, hit.pixel_m / face.unit_m);
    }
    return paint_skin_of_head(under, hit, parts, face);
}
