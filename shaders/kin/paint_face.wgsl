// Paints the skin of the head: its creases, its flush, the lips and the hair.

// Returns how deeply the skin is creased, from 0 to about 1. Age adds lines and deepens the rest.
fn creases(h: vec3f, face: Face) -> f32 {
    let wing = nostril_point(face).xy + vec2f(0.75, 0.3);
    let cheek = vec2f(face.corner.x + 0.55, mix(wing.y, face.corner.y, 0.68));
    let jowl = face.corner.xy + vec2f(0.7, -0.7 - 1.6 * age);
    var deep = (0.4 + 0.6 * age + 0.7 * max(happiness(), anger))
        * max(stroke(h.xy, wing, cheek, 0.5), 0.7 * stroke(h.xy, cheek, jowl, 0.42));
    deep += 0.45 * stroke(h.xy, face.lips.xy - vec2f(0.0, 1.8), face.lips.xy + vec2f(1.3, -2.0), 0.5);
    deep += 0.25 * stroke(h.xy, face.lips.xy + vec2f(0.0, 0.8), face.lips.xy + vec2f(0.0, 1.7), 0.45);
    deep *= (1.0 - fur) * (1.0 - 0.7 * femininity * saturate(1.0 - age));
    deep += (age * (1.0 - happiness()) + 0.8 * anger) * 0.8 * stroke(h.xy, vec2f(0.5, -0.5), vec2f(0.8, 1.5), 0.3);

    let forehead = blot(h, vec3f(0.0, 3.0, 8.0), vec3f(7.5, 2.7, 6.0));
    deep += max(age, 0.9 * fear) * 0.8 * forehead * ease(0.2, 1.0,
        sin(5.6 * (h.y + 0.03 * h.x * h.x) + 0.7 * sin(1.3 * h.x)));
    let e = eye_space(h, face);
    let bag = ease(0.22, 0.0, abs(length(e.xy * vec2f(0.8, 1.0)) - 1.2)) * ease(-0.3, -0.9, e.y);
    let crow = blot(e, vec3f(1.7, -0.1, 0.0), vec3f(0.9, 0.9, 2.0))
        * ease(0.0, 1.0, cos(9.0 * e.y / max(e.x - 0.6, 0.3)));
    let pursed = blot(h, face.lips, vec3f(3.2, 2.2, 3.0)) * ease(0.2, 1.0, cos(10.0 * h.x));
    deep += (age + 0.3 * happiness()) * (0.6 * bag + 0.8 * crow) + 0.4 * ease(0.7, 1.0, age) * pursed;
    // A bird has none of these, but slack folds round its neck, and a gape that runs back under the eye.
    let slack = ease(-4.0, -7.5, h.y + 0.25 * h.z)
        * ease(-0.2, 1.0, sin(4.2 * (h.y + 0.45 * h.z) + 1.5 * sin(0.7 * h.z + h.x)));
    let gape = 1.4 * ease(3.0, 7.0, h.z)
        * ease(0.45, 0.0, abs(h.y - face.lips.y - 0.035 * (h.z - 10.0) * (h.z - 10.0) + 0.45));
    return mix(deep * ease(2.0, 4.5, h.z), 0.5 * age * slack + gape, birdness());
}

fn with_colouring(under: mq_Surface, h: vec3f, parts: HeadParts, face: Face) -> mq_Surface {
    var look = under;
    let on_ear = ease(0.5, 0.1, parts.ear) * ease(0.0, 0.6, parts.skull);
    let blood = blot(h, on_face(4.3, -4.6, 7.0, 0.0), vec3f(3.4, 2.8, 4.0))
        + blot(h, face.nose, vec3f(2.8)) + 0.7 * on_ear;
    look.color = mix(look.color, flush_color, 0.6 * (1.0 - fur) * saturate(blood));

    // A pale muzzle, throat and eyebrow spots under a dark cap are what make a dog out of a few
    // pixels.
    let pale = ease(-2.2, -4.4, h.y + 0.25 * h.x + 3.0 * under.bump.x)
        * ease(-3.0, 2.0, h.z - 0.5 * h.x + 8.0 * under.bump.x) * ease(-26.0, -18.0, h.y)
        + 1.6 * blot(h, face.socket + vec3f(-0.5, 2.1, 0.5), vec3f(1.7, 1.3, 3.0));
    look.color *= mix(vec3f(1.0), muzzle_color / max(skin_color, vec3f(0.01)), fur * saturate(pale));

    look.color *= 1.0 - 0.7 * fur * ease(-3.0, 4.0, h.y - 0.45 * h.z + 0.5) * (1.0 - saturate(pale));

    let e = ear_space(h, face);
    let outline = ear_outline(e) / ear_width;
    let hollow = on_ear * ease(-0.13, -0.24, outline) * ease(-0.3 - 0.17 * ear_width, -0.17 * ear_width, e.z);
    let ridge = ease(0.07, 0.0, abs(outline + 0.3)) * (1.0 - fur);
    look.color = mix(look.color, mix(0.55 * flush_color, 0.5 * muzzle_color, fur), hollow * (0.7 - 0.55 * ridge));

    look.color *= 1.0 - 0.6 * on_ear * blot(e, vec3f(-0.2, -0.4, -0.5), vec3f(1.1, 1.4, 1.2));

    let shadow = blot(eye_space(h, face), vec3f(-0.15, -0.05, 0.6), vec3f(2.1, 1.7, 2.5));
    look.color *= mix(vec3f(1.0), vec3f(0.55, 0.47, 0.5), shadow * (0.55 - 0.15 * femininity + 0.45 * min(age, 1.0)));
    let daub = max(stroke(h.xy, face.eye.xy + vec2f(0.2, 5.0), face.eye.xy + vec2f(0.9, -4.6), 0.95),
        stroke(h.xy, face.eye.xy + vec2f(1.8, -1.2), face.eye.xy + vec2f(2.1, -3.8), 0.5));
    look.color = mix(look.color, war_paint_color, war_paint
        * ease(0.1, 0.4, daub * (1.0 + 9.0 * under.bump.y)) * ease(2.0, 4.0, h.z));
    return look;
}

fn with_lips(under: mq_Surface, h: vec3f, parts: HeadParts, face: Face) -> mq_Surface {
    var look = under;
    let j = jaw_space(h, jaw_drop());
    let full = lip_fullness(h, face);
    let bow = 1.0 - 0.25 * ease(0.6, 0.0, h.x);
    let drawn = lips_drawn(h, face);
    let apart = max((above_mouth(h, face) - drawn.x) / bow, -0.8 * (above_mouth(j, face) + drawn.y));
    // Fur hides a dog's lips in front. Toward the corner the lower one hangs out, bare and ragged.
    let slack = ease(5.0, 1.2, h.z - face.corner.z) * ease(0.1, -0.1, above_mouth(h, face));
    let width = mix((0.25 + 0.42 * net_lip_size()) * mix(sqrt(full), 0.95 * full, femininity),
        0.05 + 1.1 * slack * sqrt(full) + 1.6 * under.bump.x, fur);
    let soft = 0.15 - 0.05 * femininity + 0.2 * fur;
    let lip = ease(soft, -soft, apart - width) * ease(0.0, 0.15, full);
    look.color = mix(look.color, lip_color, 0.85 * lip);
    look.gloss += 0.12 * lip;
    look.color *= 1.0 - (0.8 - 0.4 * fur) * ease(0.2, 0.06, apart) * ease(0.0, 0.12, full);
    look.material = select(look.material, material_lip, lip > 0.5);
    // A dog's upper lip is split under the nose.
    look.color *= 1.0 - 0.85 * nose_pad * stroke(h.xy, face.lips.xy, face.nose.xy, 0.25)
        * ease(-2.0, -1.0, h.z - face.lips.z);
    // A dog's muzzle is smoky round the nose, and dotted with the roots of whiskers.
    let pad = blot(h, face.lips + vec3f(1.5, 0.9, -1.0), vec3f(4.0, 2.6, 5.5));
    let roots = ease(0.75, 0.95, sin(6.5 * (h.z - h.x + 0.5 * h.y)) * sin(5.5 * above_mouth(h, face)))
        * ease(0.4, 0.7, above_mouth(h, face));
    look.color *= 1.0 - nose_pad * pad * (0.55 + 0.4 * roots);
    let inside = ease(-0.3, -0.7, parts.skull + overbite(h, j, face)) * ease(0.7, 0.4, mouth_gap(h, j, face));
    look.color = mix(look.color, mouth_lining(h, j, face), inside);
    look.material = select(look.material, material_mouth, inside > 0.5);
    let nostril = mix(nostril_point(face), face.nose, 0.4) + vec3f(0.1, -0.75 - 0.1 * femininity, 0.25 - 0.15 * femininity);
    look.color *= 1.0 - (0.85 - 0.25 * femininity) * (1.0 - nose_pad) * ease(0.0, 0.5,
        blot(h, nostril, vec3f(0.6 * net_nose_width(), 0.5, 0.9)));
    return look;
}

// Paints the hair of the scalp, the brows and the beard.
fn with_head_hair(under: mq_Surface, h: vec3f, pixel: f32, parts: HeadParts, face: Face) -> mq_Surface {
    // Locks run from the forehead to the nape, so they are told apart by their angle round z.
    // Long hair runs down from the crown.
    let comb = vec3f(9.0 * select(atan2(h.x, h.y + 7.0), atan2(h.x + 1.5, h.z - 0.5 * max(h.y, 0.0)),
        hair_fall > 0.0), h.yz);
    let locks = 0.6 * noise_grain(comb, vec3f(1.5, 0.12, 0.12), pixel)
        + 0.6 * noise_grain(comb, vec3f(4.5, 0.3, 0.3), pixel);
    let bristle = noise_grain(h, vec3f(4.5, 1.1, 2.0), pixel);
    let off_ear = max(ease(0.1, 0.4, parts.ear), ease(0.3, 0.0, parts.skull));
    let knot = ease(0.6, 0.2, distance(h, knot_point()) - 1.1 * hair_knot) * f32(hair_knot > 0.0);
    var cap = ease(-0.2, 0.15, scalp(h) + 0.22 * locks) * off_ear;
    if hair_fall > 0.0 {
        let near = 0.3 + 0.4 * ease(0.5, 1.5, parts.skin);
        cap = ease(near, near - 0.18, tresses(h) + 0.05 * locks);
    }
    cap = max(cap, knot) * f32(hair_depth > 0.0);

    let out = (h.x - face.eye.x) / 2.3;
    let arch = face.eye.y + 1.15 * eye_radius() + 0.3 + 0.15 * femininity
        - (0.45 - 0.05 * femininity) * out * out + (0.2 - 0.3 * femininity + 0.04 * eye_slant) * out;
    let brow = ease(0.12, -0.12, abs(before_brows_moved(h).y - arch + (0.12 - 0.1 * femininity) * bristle)
            - eyebrows * (0.36 - 0.14 * femininity - 0.12 * out))
        * ease(1.1, 0.85, abs(out - 0.12 * femininity))
        * ease(3.0, 4.0, h.z) * min(3.0 * eyebrows, 0.9);

    let j = jaw_space(h, jaw_drop());
    let cheek_line = face.lips.y + 2.5 - 0.9 * ease(1.0, 3.4, h.x) + 6.5 * ease(5.2, 1.8, h.z) - 0.6;
    let bearded = ease(0.5, -0.5, h.y - cheek_line + 0.25 * bristle) * ease(0.2, 1.4, h.z) * off_ear
        * ease(1.3, 0.5, min(parts.skull, beard_mass(j)) + 0.2 * bristle) * ease(0.0, 0.25, nose(h, face))
        * (1.0 - 0.8 * blot(j, face.lips - vec3f(0.0, 1.0, 0.0), vec3f(2.8, 1.2, 3.0))) * min(1.6 * net_beard(), 0.92);
    return with_hair(under, max(cap, max(brow, bearded)), mix(bristle, locks, cap));
}
