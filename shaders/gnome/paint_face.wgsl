// Paints the face, by direction from the head's centre. Every mark near the eye is placed from the
// eye, so that the expression moves as one.

// Returns how far `t` is above the upper lid and below the lower. Two arcs make an almond. A heavy
// upper lid looks grave, and a raised lower one smiles.
fn past_lids(t: vec2f) -> vec2f {
    let level = t.y + 0.1 * t.x;
    let arc = 1.0 - 0.72 * t.x * t.x;
    let upper = level - (0.5 + 0.42 * fear - 0.1 * anger - 0.13 * age) * arc - 0.26 * anger * t.x;
    let lower = -level - (0.38 + 0.28 * fear - 0.33 * smile - 0.06 * anger) * arc;
    return vec2f(mix(upper, -lower, blink), lower);
}

// `t` is the offset from the eye in eye radii, and `blur` is a pixel in the same measure.
fn paint_eye(skin: vec3f, t: vec2f, blur: f32) -> vec3f {
    let upper = past_lids(t).x;
    let lower = past_lids(t).y;
    let open = ease(blur, -blur, max(upper, lower)) * ease(1.0, 0.9, blink);

    let from_pupil = length(t - vec2f(-0.08, 0.1)) * (1.0 + 0.3 * fear);
    let iris = eye_color * ease(0.2, 0.45, from_pupil) * saturate(0.6 - t.y) + 0.006;
    // The white of the eye is greyed, since a pure white would stare.
    var ball = mix(iris, vec3f(0.55, 0.48, 0.42) + 0.25 * fear, ease(0.6 - blur, 0.6 + blur, from_pupil));
    ball *= 0.45 + 0.55 * ease(0.0, -0.4, upper);

    let span = ease(1.55, 1.1, abs(t.x));
    let lash = ease(0.18 + blur, 0.08, abs(upper - 0.04)) * span;
    let crease = ease(0.2, 0.0, abs(upper - 0.52 - 0.5 * blink)) + 0.7 * ease(0.22, 0.0, abs(lower - 0.5));
    let lids = skin * (1.0 - vec3f(0.3, 0.4, 0.42) * crease * span);
    return mix(mix(lids, ball, open), 0.09 * skin * skin, 0.9 * lash);
}

fn paint_face(p: vec3f, pixel: f32) -> mq_Surface {
    let h = head_space(p);
    let direction = face_direction(p, head_centre());
    let from_eye = face_offset(direction, eye_direction());
    let pixel_rad = pixel / (0.8 * head_size);

    let cheek = face_mark(face_offset(direction, vec3f(0.55, -0.22, 0.75)), vec2f(0.42, 0.3), 1.0);
    let nose = ease(1.6, 0.6, distance(h, nose_point()) / nose_radius());
    let ear = ease(0.78, 1.0, h.x);
    let lip = ease(-0.46, -0.5, h.y) * ease(0.3, 0.25, h.x) * ease(1.0, 0.98, h.z)
        * f32(wears_beard) * ease(0.07, 0.0, lip_drop());
    let flush = saturate(1.7 * blush * (1.0 - 0.7 * fear) * max(cheek, max(nose, 0.8 * ear)) + 0.3 * lip);
    // Years out of doors have tanned him.
    let tanned = skin_color * vec3f(0.76, 0.7, 0.65);
    var skin = complexion(tanned * mix(vec3f(1.0), vec3f(1.0, 0.45, 0.48), flush), h);
    // The shadow between lip and moustache stands in for a mouth.
    skin *= 1.0 - 0.7 * lip * ease(-0.58, -0.53, h.y - 0.2 * h.x);
    // This shade is what shows of the eye from far away.
    skin *= 1.0 - vec3f(0.25, 0.33, 0.33) * face_mark(from_eye, vec2f(0.28, 0.22), 0.8);

    let corner = from_eye - vec2f(0.06, -0.01);
    let crows_feet = groove(2.2 * corner.y / max(corner.x, 0.02))
        * face_mark(corner - vec2f(0.2, 0.0), vec2f(0.15, 0.14), 0.6);
    let furrows = groove(9.0 * direction.y + 0.2 * wave(1.6 * direction.x))
        * ease(0.3, 0.42, direction.y - eye_direction().y);
    // Furrows stop short of a bare crown.
    let forehead = select(ease(0.82, 0.68, direction.y) * ease(0.3, 0.55, direction.z), 1.0, wears_hat);
    let weathered = (crows_feet * (1.0 + 0.6 * smile) + (0.7 + 0.5 * fear) * furrows * forehead) * (1.0 + 0.85 * age);
    let lines = min(weathered + face_creases(h, from_eye), 1.7) * ease(0.05, 0.02, pixel_rad);
    skin *= 1.0 - vec3f(0.26, 0.34, 0.36) * lines;
    if !wears_beard || lip_drop() > 0.0 {
        let shown = select(1.0, ease(0.0, 0.07, lip_drop()), wears_beard);
        skin = mix(skin, paint_mouth(skin, h), shown * ease(0.9, 1.0, distance(h, nose_point()) / nose_radius()));
    }

    let radius = max(eye_size * (1.0 + 0.3 * youth()), 1e-3);
    let t = from_eye / radius;
    let blur = clamp(0.5 * pixel_rad / radius, 0.04, 0.3);
    // The glint is on the same side of both eyes, as light would put it.
    let from_glint = vec2f((t.x + 0.08) * sign(p.x), t.y) - vec2f(-0.2, 0.2);
    // The glint fades with distance, where it would only wash out the pupil.
    let glint = face_mark(from_glint, vec2f(0.15), 0.6) * ease(0.4, 0.15, pixel_rad / radius)
        * ease(0.0, -0.1, past_lids(t).x) * ease(1.0, 0.9, blink);

    var look: mq_Surface;
    look.color = mix(paint_eye(skin, t, blur), vec3f(0.9), glint);
    // A little light of its own keeps the face alive in the shade of the brim.
    look.glow = 0.16 + 0.7 * glint;
    look.gloss = (0.2 + 0.15 * nose) * (1.0 - lip);
    look.bump = vec3f(0.0, 0.3 * lines, 0.0);
    look.scatter = 0.8;
    return look;
}
