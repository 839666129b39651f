// Paints what mood and age add to the face: the mouth, the creases and the complexion. `h` is in
// head space.

fn paint_mouth(skin: vec3f, h: vec3f) -> vec3f {
    let m = mouth_space(h);
    let out = m.x / mouth_half_width();
    let half = 0.5 * lip_gap(m.x);
    let from_gap = abs(m.y + half) - half;
    let in_front = ease(-0.5, -0.4, m.z) * ease(0.1, 0.07, m.z);
    let thick = select(0.075, 0.1, m.y < -half) * (1.0 - 0.2 * age) * (1.0 - 0.7 * out * out);
    let lips = ease(thick + 0.01, thick - 0.03, from_gap) * ease(1.1, 0.9, out) * in_front;
    var color = skin * mix(vec3f(1.0), vec3f(0.86, 0.56, 0.56), lips);

    let tongue = ease(0.1, 0.05, m.y + lip_drop() + 0.8 * m.x * m.x) * ease(0.15, 0.25, lip_drop());
    var inside = mix(vec3f(0.045, 0.01, 0.01), vec3f(0.36, 0.07, 0.07), tongue);
    let enamel = ease(0.016, 0.008, teeth_part(m)) * ease(-0.004, -0.014, m.y) * ease(0.0, 0.015, -from_gap) * ease(0.03, 0.06, lip_drop());
    inside = mix(inside, vec3f(0.8, 0.74, 0.6) * (1.0 - 0.4 * pow(zigzag(11.0 * m.x), 8.0)) * (1.0 - 0.5 * out * out), enamel);
    return mix(color, inside, ease(0.016, 0.003, from_gap) * ease(1.08, 0.96, out) * in_front);
}

// Returns about 1 in a crease, and 0 on smooth skin. `from_eye` is roughly in radians.
fn face_creases(h: vec3f, from_eye: vec2f) -> f32 {
    let in_front = ease(0.3, 0.5, h.z);
    let frown = ease(0.03, 0.0, abs(h.x - 0.05 - 0.12 * (h.y - 0.2))) * ease(0.1, 0.2, h.y) * ease(0.5, 0.34, h.y);
    let bags = groove(10.0 * (from_eye.y - 2.0 * from_eye.x * from_eye.x) + 0.6) * face_mark(from_eye + vec2f(-0.03, 0.19), vec2f(0.24, 0.13), 0.6);
    var creases = frown * (1.6 * anger + old_age()) + 1.3 * bags * old_age();
    if !wears_beard {
        // This fold runs from the nostril round the corner of the mouth.
        let down = -0.3 - h.y;
        let fold = h.x - 0.27 - (0.72 + 0.75 * smile) * down + (0.95 + 1.5 * smile) * down * down;
        creases += ease(0.04, 0.0, abs(fold)) * ease(0.0, 0.06, down) * ease(0.52, 0.25, down) * max(0.7 + 0.6 * age + 0.4 * max(smile, anger), 0.0);
    }
    return creases * in_front;
}

fn complexion(skin: vec3f, h: vec3f) -> vec3f {
    var color = skin * mix(vec3f(1.0), vec3f(1.06, 0.74, 0.7), 0.7 * anger) * mix(vec3f(1.0), vec3f(1.0, 1.14, 1.22), fear);
    color *= 1.0 + vec3f(0.08, 0.1, 0.08) * youth();
    if age > 0.0 {
        let spots = ease(0.72, 0.86, noise(15.0 * rotate_x(h.yzx, 0.6))) * ease(0.45, 0.7, max(h.y, h.x));
        color *= 1.0 + age * (vec3f(-0.05, 0.02, 0.05) - vec3f(0.17, 0.24, 0.28) * spots);
    }
    if !wears_beard {
        let stubble = ease(-0.36, -0.56, h.y - 0.3 * h.x * h.x) * ease(-1.15, -0.95, h.y) * ease(-0.1, 0.15, h.z);
        color *= 1.0 - vec3f(0.15, 0.09, 0.04) * stubble * (1.0 - youth());
    }
    return color;
}
